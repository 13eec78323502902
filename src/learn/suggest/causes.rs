//! Decides which action brought each goal about.

use std::collections::HashMap;

use super::{
    Proposal,
    effects::{Effects, arguments, involved},
    turns::Subjects,
};
use crate::{
    game::{Call, Name},
    learn::demo::Demo,
    trace::Ending,
};

/// An action that names nothing of a goal is its cause only if the two go together at least this well.
const RELIABLE: f64 = 0.3;

struct Turn {
    goal: Call,
    kind: usize,
    entry: usize,
    actor: Option<Name>,
}

/// A proposal for each goal that came to hold through an action, with that action alone.
pub(super) fn find(demo: &Demo<'_>, effects: &Effects) -> Vec<Proposal> {
    let root = demo.game.root_goal();
    let goals = demo.game.goals.iter().enumerate();
    let goals: Vec<_> = goals
        .filter(|(_, goal)| {
            root.as_ref().is_none_or(|root| root.name != goal.name || !root.args.is_empty())
        })
        .collect();
    let mut turns = Vec::new();
    // By the sort of action: how often it did something, and how often each goal then came to hold.
    let mut tally: HashMap<String, (usize, HashMap<usize, usize>)> = HashMap::new();
    for entry in (1..demo.len()).filter(|entry| demo.state(*entry) != demo.state(entry - 1)) {
        let subjects = Subjects::at(demo, effects, entry);
        let mut kinds = Vec::new();
        for (kind, goal) in &goals {
            let turned = subjects.turned(demo, goal, entry);
            kinds.extend((!turned.is_empty()).then_some(*kind));
            turns.extend(turned.into_iter().map(|(goal, actor)| Turn {
                goal,
                kind: *kind,
                entry,
                actor,
            }));
        }
        for act in effects.running[entry].iter().filter(|act| took_effect(demo, **act, entry)) {
            let (times, followed) = tally.entry(sort_of(demo, *act)).or_default();
            *times += 1;
            for kind in &kinds {
                *followed.entry(*kind).or_default() += 1;
            }
        }
    }
    let turned = |kind: usize| turns.iter().filter(|turn| turn.kind == kind).count();
    let turned: HashMap<usize, usize> =
        goals.iter().map(|(kind, _)| (*kind, turned(*kind))).collect();
    // The harmonic mean of how often the goal follows the action, and how often the action precedes the goal.
    let reliability = |act: usize, kind: usize| {
        tally.get(&sort_of(demo, act)).map_or(0.0, |(times, followed)| {
            2.0 * *followed.get(&kind).unwrap_or(&0) as f64 / (times + turned[&kind]) as f64
        })
    };
    let propose = |turn: Turn| {
        let acts = causes(demo, effects, &turn, |act| reliability(act, turn.kind));
        (!acts.is_empty()).then_some(Proposal {
            goal: turn.goal,
            kind: turn.kind,
            met: turn.entry,
            acts,
        })
    };
    turns.into_iter().filter_map(propose).collect()
}

fn causes(
    demo: &Demo<'_>,
    effects: &Effects,
    turn: &Turn,
    reliability: impl Fn(usize) -> f64,
) -> Vec<usize> {
    let (before, after) = (demo.state(turn.entry - 1), demo.state(turn.entry));
    let running = effects.running[turn.entry].iter().copied();
    let running = running
        .filter(|act| turn.actor.as_ref().is_none_or(|actor| actor == demo.acts[*act].actor()));
    let effective: Vec<usize> =
        running.clone().filter(|act| took_effect(demo, *act, turn.entry)).collect();
    let words = || turn.goal.args.iter().filter_map(|arg| arg.as_text());
    let names_it = |act: &usize| words().any(|word| demo.acts[*act].call.mentions(word));
    let reaches_it = |act: &usize| {
        involved(before, &demo.acts[*act]).iter().any(|entity| turn.goal.mentions(&entity.id))
    };
    let removes_its_target = |act: usize| {
        arguments(before, &demo.acts[act]).iter().any(|entity| after.entity(&entity.id).is_none())
    };
    let likely = |act: &usize| reliability(*act) >= RELIABLE || removes_its_target(*act);
    let best = |acts: &mut dyn Iterator<Item = usize>| {
        acts.max_by(|a, b| reliability(*a).total_cmp(&reliability(*b)))
    };
    // What was set going earlier can bear fruit by itself, as a loaf does in an oven.
    let set_going = || {
        let acts =
            words().filter_map(|id| effects.touching.get(id)).flat_map(|acts| acts.iter().copied());
        acts.filter(|act| {
            demo.acts[*act].end < turn.entry && demo.acts[*act].ending == Ending::Finished
        })
        .max()
    };
    let about_entity = words().any(|word| before.entity(word).is_some());
    let cause = best(&mut effective.iter().copied().filter(names_it))
        .or_else(|| best(&mut effective.iter().copied().filter(reaches_it)))
        .or_else(|| running.clone().find(|act| about_entity && names_it(act)))
        .or_else(|| {
            best(
                &mut effective
                    .iter()
                    .copied()
                    .filter(|act| likely(act) && !(about_entity && removes_its_target(*act))),
            )
        })
        .or_else(set_going);
    cause.into_iter().collect()
}

/// Whether the act finished at this entry, or changed its actor without moving it, as a load picked up does.
fn took_effect(demo: &Demo<'_>, act: usize, entry: usize) -> bool {
    let act = &demo.acts[act];
    let worked_in_place = match (demo.actor_at(act, entry - 1), demo.actor_at(act, entry)) {
        (Some(before), Some(after)) => {
            before.position == after.position && before.attributes != after.attributes
        }
        _ => false,
    };
    worked_in_place || (act.end == entry && act.ending == Ending::Finished)
}

/// An action's name with those of its arguments that are plain words.
fn sort_of(demo: &Demo<'_>, act: usize) -> String {
    let act = &demo.acts[act];
    let words = act
        .call
        .args
        .iter()
        .filter_map(|arg| arg.as_text())
        .filter(|text| demo.state(act.start).entity(text).is_none());
    words.fold(act.call.name.to_string(), |sort, word| sort + " " + word)
}
