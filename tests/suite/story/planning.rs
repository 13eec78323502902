use playact::internal::story::{Budget, Condition, Halt, Plan, Task};
use proptest::prelude::*;

use super::{
    fixture::{NEVER, budget, defined, mediator, plan, shipped, task},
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
