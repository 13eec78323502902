use std::{collections::BTreeSet, sync::Arc};

use playact::internal::{
    game::{Call, Context, Expr, Tick, expr::Bound},
    library::{Library, Situation},
    planner::{Actors, Planner},
};

use super::depot::{Depot, PORTER, Sort};

fn planner(library: &Library) -> Planner {
    Planner::new(Arc::new(library.clone()), 0)
}

/// The place of the behavior that is retrieved.
fn way(planner: &mut Planner, (goal, tick): &(Call, Tick)) -> Option<usize> {
    planner.start("porter", goal, Actors::These(vec![PORTER.into()])).unwrap();
    let decision = planner.tick(tick).unwrap();
    Some(decision.actions.first()?.args.get("way")?.as_number()? as usize)
}

/// An explanation scores every behavior, one by one.
#[test]
fn the_index_finds_the_behaviors_that_score_best() {
    for (sort, tie) in [(Sort::Situations, 0.02), (Sort::Outcomes, 0.0)] {
        let Depot { mut library, questions } = Depot::new(sort, 300, 40);
        // Some know nothing of the goal, and some share a situation.
        library.behaviors[7].situations[0] = Situation::default();
        library.behaviors[200].situations = library.behaviors[3].situations.clone();
        let (mut planner, mut runners_up) = (planner(&library), 0);
        for question in &questions {
            let chosen = library.behaviors[way(&mut planner, question).unwrap()].id;
            let considered =
                planner.explain(&PORTER.into(), &question.1.state).chain.remove(0).considered;
            let best = considered.iter().map(|it| it.score).fold(0.0, f64::max);
            let score = considered.iter().find(|it| it.behavior == chosen).unwrap().score;
            assert!(score >= best * (1.0 - tie) - 1e-6, "{}: {score} of {best}", sort.about());
            runners_up += usize::from(score < best);
        }
        assert_eq!(runners_up > 0, tie > 0.0, "{}", sort.about());
    }
}

#[test]
fn ties_are_drawn_in_proportion_to_the_demonstrations() {
    let Depot { mut library, questions } = Depot::new(Sort::Nothing, 150, 1);
    library.behaviors[140].demonstrations = 297;
    let mut planner = planner(&library);
    let ways: Vec<usize> = (0..1000).map(|_| way(&mut planner, &questions[0]).unwrap()).collect();
    assert!((450..550).contains(&ways.iter().filter(|way| **way == 140).count()));
    assert!(BTreeSet::from_iter(ways).len() > 120);
}

#[test]
fn one_of_many_goals_finds_its_behavior() {
    let Depot { library, questions } = Depot::new(Sort::ALL[4], 100, 20);
    let mut planner = planner(&library);
    for question in &questions {
        assert_eq!(library.behaviors[way(&mut planner, question).unwrap()].goal, question.0.name);
    }
}

#[test]
fn preconditions_that_are_tested_together_hold_as_they_do_alone() {
    let probes =
        ["globals.hour", "item.colour", "item.fragile", "item.missing", "count(depot)", "item"];
    let constants = ["0", "3", "12", "\"red\"", "\"p0\"", "true", "null"];
    let mut conditions =
        vec!["globals.hour > 3 and globals.hour <= 12 and item.fragile".to_string()];
    for (probe, constant) in
        probes.iter().flat_map(|probe| constants.map(|constant| (probe, constant)))
    {
        for sign in ["<", "<=", "==", "!=", ">=", ">"] {
            conditions.extend([
                format!("{probe} {sign} {constant}"),
                format!("{constant} {sign} {probe}"),
            ]);
        }
    }
    let Depot { mut library, questions } = Depot::new(Sort::Nothing, conditions.len(), 12);
    for (behavior, condition) in library.behaviors.iter_mut().zip(&conditions) {
        behavior.precondition = Some(condition.parse::<Expr>().unwrap());
    }
    for question @ (goal, tick) in &questions {
        let params = Bound::all(&library.game.goals[0].params, &goal.args);
        let context = Context { params: &params, ..Context::new(&library.game, &tick.state) };
        let holds =
            |way: &usize| library.behaviors[*way].precondition.iter().all(|it| context.holds(it));
        // A behavior whose action fails gives way to the next, until none is left.
        let mut planner = planner(&library);
        let mut tried = BTreeSet::from_iter(way(&mut planner, question));
        let failed = Tick::new(0, tick.state.clone()).with_ended(PORTER, false);
        while let Some(action) = planner.tick(&failed).unwrap().actions.pop() {
            tried.insert(action.args.get("way").unwrap().as_number().unwrap() as usize);
        }
        assert_eq!(tried, (0..conditions.len()).filter(holds).collect());
    }
}
