//! Which of a goal's behaviors is chosen.

use std::{collections::BTreeSet, sync::Arc};

use playact::internal::{
    game::{Call, Context, Expr, Tick, expr::Bound},
    library::{Library, Situation},
    planner::{Actors, Planner},
};

use super::depot::{Depot, Evidence, PORTER};

fn planner(library: &Library) -> Planner {
    Planner::new(Arc::new(library.clone()), 0)
}

/// The index of the behavior that is retrieved.
fn way(planner: &mut Planner, (goal, tick): &(Call, Tick)) -> Option<usize> {
    planner.start("porter", goal, Actors::These(vec![PORTER.into()])).unwrap();
    let decision = planner.tick(tick).unwrap();
    Some(decision.actions.first()?.args.get("way")?.as_number()? as usize)
}

#[test]
fn the_chosen_behavior_scores_best_or_ties_with_the_best() {
    for (evidence, tie) in [(Evidence::Situations, 0.02), (Evidence::Outcomes, 0.0)] {
        let Depot { mut library, requests } = Depot::new(evidence, 30, 100);
        // Some know nothing of the goal, and some share a situation.
        library.behaviors[7].situations[0] = Situation::default();
        library.behaviors[20].situations = library.behaviors[3].situations.clone();
        let (mut planner, mut runners_up) = (planner(&library), 0);
        for request in &requests {
            let chosen = library.behaviors[way(&mut planner, request).unwrap()].id;
            let considered =
                planner.explain(&PORTER.into(), &request.1.state).chain.remove(0).considered;
            let best = considered.iter().map(|it| it.score).fold(0.0, f64::max);
            let score = considered.iter().find(|it| it.behavior == chosen).unwrap().score;
            assert!(score >= best * (1.0 - tie) - 1e-6, "{evidence:?}: {score} of {best}");
            runners_up += usize::from(score < best);
        }
        assert_eq!(runners_up > 0, tie > 0.0, "{evidence:?}");
    }
}

#[test]
fn ties_are_drawn_in_proportion_to_the_demonstrations() {
    let Depot { mut library, requests } = Depot::new(Evidence::Nothing, 30, 1);
    // As many as all the others together.
    library.behaviors[20].demonstrations = 57;
    let mut planner = planner(&library);
    let ways: Vec<usize> = (0..1000).map(|_| way(&mut planner, &requests[0]).unwrap()).collect();
    assert!((450..550).contains(&ways.iter().filter(|way| **way == 20).count()));
    assert_eq!(BTreeSet::from_iter(ways).len(), 30);
}

#[test]
fn every_behavior_whose_precondition_holds_is_tried_in_turn() {
    let conditions = [
        "globals.hour > 3 and globals.hour <= 12 and item.fragile",
        "globals.hour >= 12",
        "item.colour == \"red\"",
        "item.colour != \"red\"",
        "item.missing > 0",
        "count(depot) < 3",
        "item == \"p0\"",
    ];
    let Depot { mut library, requests } = Depot::new(Evidence::Nothing, conditions.len(), 12);
    for (behavior, condition) in library.behaviors.iter_mut().zip(conditions) {
        behavior.precondition = Some(condition.parse::<Expr>().unwrap());
    }
    for request @ (goal, tick) in &requests {
        let params = Bound::all(&library.game.goals[0].params, &goal.args);
        let context = Context { params: &params, ..Context::new(&library.game, &tick.state) };
        let holds =
            |way: &usize| library.behaviors[*way].precondition.iter().all(|it| context.holds(it));
        // A behavior whose action fails gives way to the next, until none is left.
        let mut planner = planner(&library);
        let mut tried = BTreeSet::from_iter(way(&mut planner, request));
        let failed = Tick::new(0, tick.state.clone()).with_ended(PORTER, false);
        while let Some(action) = planner.tick(&failed).unwrap().actions.pop() {
            tried.insert(action.args.get("way").unwrap().as_number().unwrap() as usize);
        }
        assert_eq!(tried, (0..conditions.len()).filter(holds).collect());
    }
}
