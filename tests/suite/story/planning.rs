use std::{collections::BTreeSet, sync::atomic::AtomicBool};

use fixedbitset::FixedBitSet;
use playact::internal::story::{ActId, Budget, Condition, Halt, Literal, Plan, Solver, Task};
use proptest::prelude::*;

use super::{
    fixture::{NEVER, budget, defined, mediator, plan, shipped, sources, task},
    random::{Problem, actions_of, acts_of, problem},
};

fn shipped_plan(name: &str) -> (Vec<String>, Vec<String>, Vec<(usize, usize)>) {
    let story = shipped(name);
    let task = &story.task;
    let plan =
        Plan::new(task, &task.start, &task.goal(), story.events(&mut budget()).unwrap().unwrap());
    let end = |step: Option<usize>, or: &str| step.map_or(or.into(), |step| step.to_string());
    let links = plan.links.iter().map(|it| {
        format!("{} {} {}", end(it.from, "start"), task.literal_text(it.literal), end(it.to, "end"))
    });
    (task.act_texts(&plan.steps), links.collect(), plan.orderings)
}

#[test]
fn the_island_has_the_plan_of_the_paper() {
    let (steps, links, orderings) = shipped_plan("island");
    assert_eq!(
        steps,
        [
            "(go bob beach drawbridge)",
            "(open-bridge bob coin drawbridge)",
            "(leave-island bob drawbridge)"
        ]
    );
    let expected = [
        "start (at bob beach) 0",
        "start (not (at bob drawbridge)) 0",
        "start (has bob coin) 1",
        "start (not (lowered drawbridge)) 1",
        "start (stranded bob) 2",
        "0 (at bob drawbridge) 1",
        "0 (at bob drawbridge) 2",
        "1 (lowered drawbridge) 2",
        "2 (not (stranded bob)) end",
    ];
    assert_eq!(links, expected);
    assert_eq!(orderings, [(0, 1), (1, 2)]);
}

#[test]
fn the_princess_is_rescued_before_she_marries() {
    let steps =
        ["(rescue prince princess)", "(fall-in-love princess prince)", "(marry princess prince)"];
    assert_eq!(shipped_plan("princess").0, steps);
}

#[test]
fn nobody_in_the_mystery_walks_twice_in_a_row() {
    let mediator = mediator(&shipped("mystery"));
    let steps = mediator.story().task.act_texts(mediator.course().steps());
    for who in ["julian", "ambrose", "edmund", "finch"] {
        let own: Vec<_> = steps.iter().filter(|step| step.split(' ').nth(1) == Some(who)).collect();
        assert!(
            !own.windows(2).any(|pair| pair.iter().all(|step| step.starts_with("(walk"))),
            "{steps:#?}"
        );
    }
}

#[test]
fn no_plan_names_only_the_goals_that_are_out_of_reach() {
    let domain =
        "(:action buy :parameters (?x) :precondition (and (coin) (sold ?x)) :effect (and (has ?x) (not (coin))))
        (:action sing :effect (happy))";
    let answer = |goal| {
        plan(&task(&defined(
            domain,
            &format!(
                "(:objects tea bun moon) (:init (coin) (sold tea) (sold bun)) (:goal (and {goal}))"
            ),
        )))
    };
    assert_eq!(answer("(happy) (has moon) (has tea)"), "(has moon) cannot be reached");
    assert_eq!(
        answer("(has tea) (happy) (has bun)"),
        "(has tea) and (has bun) cannot be reached together"
    );
}

#[test]
fn giving_up_is_not_the_answer_that_there_is_no_plan() {
    assert_eq!(shipped("mystery").events(&mut Budget::new(50, &NEVER)), Err(Halt::GaveUp));
}

/// A problem of one of the benchmark's domains.
fn benchmark(domain: &str, sections: &str) -> Task {
    let path = format!("{}/benches/planning/domains/{domain}.pddl", env!("CARGO_MANIFEST_DIR"));
    let problem = format!("(define (problem p) (:domain {domain}) {sections})");
    task(&sources(&std::fs::read_to_string(path).unwrap(), &problem, ""))
}

fn each(numbers: impl IntoIterator<Item = usize>, text: impl Fn(usize) -> String) -> String {
    numbers.into_iter().map(|number| text(number) + " ").collect()
}

/// A valid plan that is found within so many steps.
#[track_caller]
fn solved_within(task: &Task, steps: u64) -> Vec<ActId> {
    let acts = task.solve(|_| true, &mut Budget::new(steps, &NEVER)).unwrap().unwrap();
    assert!(task.goal().holds(&task.run(&task.start, &acts).unwrap()));
    acts
}

fn with_analysis(task: &Task, budget: &mut Budget) -> Result<Option<Vec<ActId>>, Halt> {
    let solver = Solver::new(task, task.goal(), |_| true);
    solver.plan_with_analysis(task, &task.start, &FixedBitSet::new(), budget)
}

/// A tower of 14 blocks, with block 0 at the bottom.
fn tower(goal: &str) -> Task {
    let (blocks, stacked) =
        (each(0..14, |it| format!("b{it}")), each(1..14, |it| format!("(on b{it} b{})", it - 1)));
    let start = format!("(:init (idle) (grounded b0) (top b13) {stacked})");
    benchmark("blocks", &format!("(:objects {blocks} - block) {start} (:goal (and {goal}))"))
}

#[test]
fn a_robot_with_two_hands_uses_both() {
    let lying = |room| each(0..10, |it| format!("(lies b{it} {room})"));
    let objects =
        format!("(:objects x y - room l r - hand {} - ball)", each(0..10, |it| format!("b{it}")));
    let start = format!("(:init (robot x) (empty l) (empty r) {})", lying("x"));
    let task = benchmark("gripper", &format!("{objects} {start} (:goal (and {}))", lying("y")));
    assert_eq!(solved_within(&task, 20_000).len(), 29);
}

#[test]
fn a_tower_that_is_right_but_for_its_foot_is_taken_down_first() {
    let task = tower(&(each(2..14, |it| format!("(on b{it} b{})", it - 1)) + "(on b0 b13)"));
    assert_eq!(solved_within(&task, 100_000).len(), 52);
    assert_eq!(with_analysis(&task, &mut Budget::new(100, &NEVER)), Err(Halt::GaveUp));
    let stop = AtomicBool::new(true);
    assert_eq!(with_analysis(&task, &mut Budget::new(u64::MAX, &stop)), Err(Halt::Cancelled));
}

#[test]
fn goals_that_exclude_each_other_are_found_without_trying_every_state() {
    let task = tower("(on b0 b1) (on b2 b1)");
    assert_eq!(with_analysis(&task, &mut Budget::new(500_000, &NEVER)), Ok(None));
}

#[test]
fn a_floor_is_painted_from_its_far_end() {
    let cells =
        format!("(:objects p - painter k - colour {} - cell)", each(0..18, |it| format!("c{it}")));
    let both = |name, a: usize, b: usize| format!("({name} c{a} c{b}) ({name} c{b} c{a})");
    let columns = each(3..18, |it| both("beside", it, it - 3) + &both("reaches", it, it - 3));
    let rows = each((0..18).filter(|it| it % 3 > 0), |it| both("beside", it, it - 1));
    let open = each(1..18, |it| format!("(open c{it})"));
    let goal = each(3..18, |it| format!("(painted c{it} k)"));
    let start = format!("(:init (at p c0) (uses p k) {columns} {rows} {open})");
    let task = benchmark("floortile", &format!("{cells} {start} (:goal (and {goal}))"));
    assert!(with_analysis(&task, &mut Budget::new(100_000, &NEVER)).unwrap().is_some());
}

#[test]
fn two_trips_to_one_place_become_one() {
    let task = benchmark(
        "logistics",
        "(:objects p q - parcel v - vehicle a b - stop) (:goal (and (at p b) (at q b)))
        (:init (parked v a) (serves v a) (serves v b) (at p a) (at q a))",
    );
    let steps = "load p v a,move v a b,unload p v b,move v b a,load q v a,move v a b,unload q v b";
    let acts = steps.split(',').map(|step| task.read_act(step).unwrap().unwrap()).collect();
    let solver = Solver::new(&task, task.goal(), |_| true);
    // Too little effort for a new search.
    let acts =
        solver.shortened(&task, &task.start, acts, &FixedBitSet::new(), 60, &mut budget()).unwrap();
    assert!(acts.len() == 5 && solver.solves(&task, &task.start, &acts), "{acts:?}");
}

/// The nodes that node 0 leads to.
fn reached(edges: &BTreeSet<(usize, usize)>) -> BTreeSet<usize> {
    (0..edges.len()).fold(BTreeSet::from([0]), |nodes, _| {
        let onward = edges.iter().filter(|(from, _)| nodes.contains(from)).map(|(_, to)| *to);
        onward.chain(nodes.iter().copied()).collect()
    })
}

/// Every order of so many steps that keeps the orderings.
fn orders(count: usize, orderings: &[(usize, usize)]) -> Vec<Vec<usize>> {
    (0..count).fold(vec![vec![]], |orders, _| {
        let longer = |order: &Vec<usize>| {
            let may_follow = |step: &usize| {
                !order.contains(step)
                    && orderings
                        .iter()
                        .all(|(earlier, later)| later != step || order.contains(earlier))
            };
            (0..count)
                .filter(may_follow)
                .map(|step| [&order[..], &[step]].concat())
                .collect::<Vec<_>>()
        };
        orders.iter().flat_map(longer).collect()
    })
}

/// The actions of a plan in each order that it allows.
fn sequences(task: &Task, plan: &Plan) -> Vec<Vec<usize>> {
    let actions = actions_of(task, &plan.steps);
    orders(actions.len(), &plan.orderings)
        .iter()
        .map(|order| order.iter().map(|step| actions[*step]).collect())
        .collect()
}

fn solved(problem: &Problem, task: &Task) -> Option<Plan> {
    let steps = task.solve(|_| true, &mut budget()).unwrap().ok();
    assert_eq!(steps.is_some(), problem.is_solvable());
    steps.map(|steps| Plan::new(task, &task.start, &task.goal(), steps))
}

proptest! {
    #![proptest_config(crate::seeded::config(1000))]

    #[test]
    fn a_plan_is_found_if_there_is_one_and_holds_in_every_order(problem in prop_oneof![problem(true), problem(false)]) {
        let task = task(&problem.sources());
        let Some(plan) = solved(&problem, &task) else { return Ok(()) };
        for sequence in sequences(&task, &plan) {
            prop_assert!(problem.is_solved_by(&sequence), "{sequence:?} of {plan:?}");
        }
        let actions = actions_of(&task, &plan.steps);
        for step in 0..actions.len() {
            prop_assert!(!problem.is_solved_by(&[&actions[..step], &actions[step + 1..]].concat()), "{step} is needless");
        }
    }

    #[test]
    fn the_analysis_for_hard_tasks_loses_no_plan(problem in prop_oneof![problem(true), problem(false)]) {
        let task = task(&problem.sources());
        let found = with_analysis(&task, &mut budget()).unwrap();
        prop_assert_eq!(found.is_some(), problem.is_solvable());
        prop_assert!(found.is_none_or(|acts| problem.is_solved_by(&actions_of(&task, &acts))));
    }

    /// A wandering sequence has far more threats and conditional effects at work than a short plan has.
    #[test]
    fn every_order_of_a_wandering_plan_is_valid(problem in problem(false), picks in prop::collection::vec(0..100usize, 7)) {
        let (task, walk) = (task(&problem.sources()), problem.walk(&picks));
        let is_won = problem.is_solved_by(&walk);
        let goal = if is_won { task.goal() } else { Condition::TRUE };
        let plan = Plan::new(&task, &task.start, &goal, acts_of(&task, &walk));
        for sequence in sequences(&task, &plan) {
            prop_assert!(problem.run(&sequence).is_some_and(|end| !is_won || problem.is_won(end)), "{sequence:?} of {plan:?}");
        }
    }

    #[test]
    fn every_ordering_carries_a_link_or_keeps_a_threat_from_one(problem in problem(true)) {
        let task = task(&problem.sources());
        let Some(plan) = solved(&problem, &task) else { return Ok(()) };
        let undoes = |step: usize, literal| task.act(plan.steps[step]).literals().any(|it| !it == literal);
        for (at, (earlier, later)) in plan.orderings.iter().copied().enumerate() {
            let has_reason = plan.links.iter().any(|link| match (link.from == Some(later), link.to == Some(earlier)) {
                (true, _) => undoes(earlier, link.literal),
                (_, true) => undoes(later, link.literal),
                _ => (link.from, link.to) == (Some(earlier), Some(later)),
            });
            prop_assert!(has_reason);
            let others = [&plan.orderings[..at], &plan.orderings[at + 1..]].concat();
            prop_assert!(orders(plan.steps.len(), &others).len() > orders(plan.steps.len(), &plan.orderings).len());
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded::config(200))]

    #[test]
    fn a_small_task_gets_its_cheapest_plan(problem in problem(false), costs in prop::collection::vec(0..20u32, 9)) {
        let mut task = task(&problem.sources());
        for act in &mut task.acts {
            act.cost = costs[act.action].into();
        }
        let mut least = [u32::MAX; 64];
        least[usize::from(problem.start)] = 0;
        for (world, action) in (0..20).flat_map(|_| 0..64).flat_map(|world| (0..problem.actions.len()).map(move |it| (world, it))) {
            let spent = least[usize::from(world)];
            if spent < u32::MAX && let Some(after) = problem.apply(world, action) {
                least[usize::from(after)] = least[usize::from(after)].min(spent + costs[action]);
            }
        }
        let cheapest = (0..).zip(least).filter(|(world, cost)| *cost < u32::MAX && problem.is_won(*world)).map(|it| it.1).min();
        let found = solved(&problem, &task).map(|plan| actions_of(&task, &plan.steps).iter().map(|it| costs[*it]).sum());
        prop_assert_eq!(found, cheapest);
    }

    /// Edges can be opened and closed from a node that is reached, and the goal is which nodes are.
    #[test]
    fn recursive_facts_agree_with_a_plain_graph_search(
        edges in prop::collection::btree_map((0..4usize, 0..4usize), any::<bool>(), 3..7),
        wanted in prop::collection::btree_map(1..4usize, any::<bool>(), 1..4),
    ) {
        let domain = "(:constants n0 n1 n2 n3) (:predicates (edge ?a ?b) (open ?a ?b) (lit ?a))
            (:derived (lit ?b) (or (= ?b n0) (exists (?a) (and (lit ?a) (open ?a ?b)))))
            (:action flip :parameters (?a ?b) :precondition (and (edge ?a ?b) (lit ?a))
              :effect (and (when (open ?a ?b) (not (open ?a ?b))) (when (not (open ?a ?b)) (open ?a ?b))))";
        let first: BTreeSet<_> = edges.iter().filter(|(_, is_open)| **is_open).map(|(edge, _)| *edge).collect();
        let facts = |name, edges: Vec<&(usize, usize)>| each(0..edges.len(), |it| format!("({name} n{} n{})", edges[it].0, edges[it].1));
        let start = facts("edge", edges.keys().collect()) + &facts("open", first.iter().collect());
        let goal = each(wanted.keys().copied(), |it| if wanted[&it] { format!("(lit n{it})") } else { format!("(not (lit n{it}))") });
        let task = task(&defined(domain, &format!("(:init {start}) (:goal (and {goal}))")));
        let is_won = |open: &BTreeSet<_>| wanted.iter().all(|(node, is_lit)| reached(open).contains(node) == *is_lit);
        let flipped = |open: &BTreeSet<_>, edge: (usize, usize)| reached(open).contains(&edge.0).then(|| open ^ &BTreeSet::from([edge]));
        let (mut states, mut pending) = (BTreeSet::from([first.clone()]), vec![first.clone()]);
        while let Some(open) = pending.pop() {
            pending.extend(edges.keys().filter_map(|edge| flipped(&open, *edge)).filter(|it| states.insert(it.clone())));
        }
        let found = task.solve(|_| true, &mut budget()).unwrap().ok();
        prop_assert_eq!(found.is_some(), states.iter().any(is_won));
        prop_assert_eq!(found.is_some(), with_analysis(&task, &mut budget()).unwrap().is_some());
        let Some(steps) = found else { return Ok(()) };
        let edge_of = |args: &[u32]| (args[0] as usize, args[1] as usize);
        let plan = Plan::new(&task, &task.start, &task.goal(), steps);
        for order in orders(plan.steps.len(), &plan.orderings) {
            let end = order.iter().try_fold(first.clone(), |open, step| flipped(&open, edge_of(&task.act(plan.steps[*step]).args)));
            prop_assert!(end.is_some_and(|open| is_won(&open)), "{order:?} of {plan:?}");
        }
        // A fact that is set from outside, as the mediator does, changes what is derived at once.
        for fact in 0..task.fact_count() as u32 {
            let (facts, mut open) = (task.changed(task.start.clone(), &[Literal::new(fact, false)]), first.clone());
            open.remove(&edge_of(task.fact(fact).1));
            prop_assert_eq!(task.goal().holds(&facts), is_won(&open));
        }
    }
}
