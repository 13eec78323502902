//! Proposes goals for a trace's actions.
//!
//! A goal is proposed where its success condition turns from false to true. It covers the action
//! that brought that about, and extends back over the actions that this one depended on. The root
//! goal covers everything.

mod achievements;
mod causes;
mod effects;
mod extent;

use std::collections::{BTreeMap, HashSet};

use self::effects::Effects;
use super::{
    demo::Demo,
    keys::{Lifted, OrderView, with_controls},
};
use crate::{
    game::{Call, Game},
    trace::{ActionId, ShownAction, Status, Trace},
};

/// A goal to suggest, with the acts that served it.
struct Proposal {
    goal: Call,
    /// The goal's index in the game's list.
    kind: usize,
    /// The entry at which it came to hold.
    met: usize,
    acts: Vec<usize>,
}

/// Replaces the trace's suggestions, and returns how many there now are, counted once for each
/// action. What the author wrote or rejected stays as it is.
pub fn suggest(game: &Game, trace: &mut Trace) -> usize {
    suggest_where(game, trace, |_| true)
}

/// As [`suggest`], but only for the actions to which the author has given no goal but the game's
/// root.
pub fn fill_gaps(game: &Game, trace: &mut Trace) -> usize {
    let root = game.root_goal();
    suggest_where(game, trace, |shown| shown.goals().all(|goal| Some(goal) == root.as_ref()))
}

fn suggest_where(
    game: &Game,
    trace: &mut Trace,
    is_wanted: impl Fn(&ShownAction) -> bool,
) -> usize {
    let orders = OrderView::of(&with_controls(game, &[trace]));
    let mut proposed = match orders.lifted(trace) {
        Some(Lifted { trace, keys }) => {
            let proposed = propose(&Demo::new(&orders.game, &trace)).into_iter();
            let of_keys = |(id, goals): (ActionId, Vec<Call>)| {
                keys.get(&id)
                    .map_or(vec![id], Vec::clone)
                    .into_iter()
                    .map(move |key| (key, goals.clone()))
            };
            proposed.flat_map(of_keys).collect()
        }
        None => propose(&Demo::new(game, trace)),
    };
    let mut count = 0;
    for shown in trace.actions_mut().filter(|shown| is_wanted(shown)) {
        shown.annotations.retain(|annotation| annotation.status != Status::Suggested);
        for goal in proposed.remove(&shown.id).unwrap_or_default() {
            if !shown
                .annotations
                .iter()
                .any(|known| game.conform_goal(&known.goal).is_ok_and(|known| known == goal))
            {
                shown.annotate(goal, Status::Suggested);
                count += 1;
            }
        }
    }
    count
}

/// Each action's goals, outermost first.
fn propose(demo: &Demo<'_>) -> BTreeMap<ActionId, Vec<Call>> {
    let effects = Effects::of(demo);
    let mut proposals = extent::extend(demo, &effects, causes::find(demo, &effects));
    // A number that keeps rising under the same actions is one goal, with the last of them.
    let mut seen = HashSet::new();
    proposals.sort_by_key(|proposal| (proposal.kind, std::cmp::Reverse(proposal.met)));
    proposals.retain(|proposal| {
        let about: Vec<_> =
            proposal.goal.args.iter().filter_map(|arg| arg.as_text()).cloned().collect();
        let is_entity = |id| demo.state(proposal.met - 1).entity(id).is_some();
        // Of two goals about no entity that the same actions met, the game's first will do.
        let subject = about.iter().any(is_entity).then_some((proposal.kind, about.clone()));
        seen.insert((subject, proposal.acts.clone()))
    });
    proposals.sort_by_key(|proposal| {
        (std::cmp::Reverse(proposal.acts.len()), std::cmp::Reverse(proposal.met))
    });
    let root = demo.game.root_goal().and_then(|root| demo.game.conform_goal(&root).ok());
    let mut goals: BTreeMap<ActionId, Vec<Call>> =
        demo.acts.iter().map(|act| (act.shown.id, root.iter().cloned().collect())).collect();
    for proposal in proposals {
        for act in proposal.acts {
            let own = goals.entry(demo.acts[act].shown.id).or_default();
            if !own.contains(&proposal.goal) {
                own.push(proposal.goal.clone());
            }
        }
    }
    goals
}
