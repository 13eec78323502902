//! Decides which action brought each goal about.

use std::collections::HashMap;

use super::{
    Proposal,
    achievements::GoalArguments,
    effects::{Effects, arguments, involved},
};
use crate::{
    game::{Call, Name},
    learn::demo::Demo,
    trace::ActionEnding,
};

/// An action that mentions none of a goal's arguments is its cause only if their reliability is at
/// least this.
const RELIABLE: f64 = 0.3;

/// A goal that became true at an entry. `kind` is its index among the game's goals.
struct Achievement {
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
    let mut achievements = Vec::new();
    // By action key: how often it took effect, and how often each goal then became true.
    let mut counts: HashMap<String, (usize, HashMap<usize, usize>)> = HashMap::new();
    for entry in (1..demo.len()).filter(|entry| demo.state(*entry) != demo.state(entry - 1)) {
        let arguments = GoalArguments::at(demo, effects, entry);
        let mut kinds = Vec::new();
        for (kind, goal) in &goals {
            let achieved = arguments.achieved(demo, goal, entry);
            kinds.extend((!achieved.is_empty()).then_some(*kind));
            achievements.extend(achieved.into_iter().map(|(goal, actor)| Achievement {
                goal,
                kind: *kind,
                entry,
                actor,
            }));
        }
        for act in effects.running[entry].iter().filter(|act| took_effect(demo, **act, entry)) {
            let (times, followed) = counts.entry(action_key(demo, *act)).or_default();
            *times += 1;
            for kind in &kinds {
                *followed.entry(*kind).or_default() += 1;
            }
        }
    }
    let achieved =
        |kind: usize| achievements.iter().filter(|achievement| achievement.kind == kind).count();
    let achieved: HashMap<usize, usize> =
        goals.iter().map(|(kind, _)| (*kind, achieved(*kind))).collect();
    // The harmonic mean of how often the goal follows the action, and how often the action precedes
    // the goal.
    let reliability = |act: usize, kind: usize| {
        counts.get(&action_key(demo, act)).map_or(0.0, |(times, followed)| {
            2.0 * *followed.get(&kind).unwrap_or(&0) as f64 / (times + achieved[&kind]) as f64
        })
    };
    let propose = |achievement: Achievement| {
        let acts = causes(demo, effects, &achievement, |act| reliability(act, achievement.kind));
        (!acts.is_empty()).then_some(Proposal {
            goal: achievement.goal,
            kind: achievement.kind,
            met: achievement.entry,
            acts,
        })
    };
    achievements.into_iter().filter_map(propose).collect()
}

fn causes(
    demo: &Demo<'_>,
    effects: &Effects,
    achievement: &Achievement,
    reliability: impl Fn(usize) -> f64,
) -> Vec<usize> {
    let (before, after) = (demo.state(achievement.entry - 1), demo.state(achievement.entry));
    let running = effects.running[achievement.entry].iter().copied();
    let running = running.filter(|act| {
        achievement.actor.as_ref().is_none_or(|actor| actor == demo.acts[*act].actor())
    });
    let effective: Vec<usize> =
        running.clone().filter(|act| took_effect(demo, *act, achievement.entry)).collect();
    let words = || achievement.goal.args.iter().filter_map(|arg| arg.as_text());
    let names_it = |act: &usize| words().any(|word| demo.acts[*act].call.mentions(word));
    let reaches_it = |act: &usize| {
        involved(before, &demo.acts[*act])
            .iter()
            .any(|entity| achievement.goal.mentions(&entity.id))
    };
    let removes_its_target = |act: usize| {
        arguments(before, &demo.acts[act]).iter().any(|entity| after.entity(&entity.id).is_none())
    };
    let likely = |act: &usize| reliability(*act) >= RELIABLE || removes_its_target(*act);
    let best = |acts: &mut dyn Iterator<Item = usize>| {
        acts.max_by(|a, b| reliability(*a).total_cmp(&reliability(*b)))
    };
    // An earlier action can have a delayed effect, as putting a loaf in an oven does.
    let started_earlier = || {
        let acts =
            words().filter_map(|id| effects.touching.get(id)).flat_map(|acts| acts.iter().copied());
        acts.filter(|act| {
            demo.acts[*act].end < achievement.entry
                && demo.acts[*act].ending == ActionEnding::Finished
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
        .or_else(started_earlier);
    cause.into_iter().collect()
}

/// Whether the act finished at this entry, or changed its actor without moving it, as a load picked
/// up does.
fn took_effect(demo: &Demo<'_>, act: usize, entry: usize) -> bool {
    let act = &demo.acts[act];
    let worked_in_place = match (demo.actor_at(act, entry - 1), demo.actor_at(act, entry)) {
        (Some(before), Some(after)) => {
            before.position == after.position && before.attributes != after.attributes
        }
        _ => false,
    };
    worked_in_place || (act.end == entry && act.ending == ActionEnding::Finished)
}

/// An action's name with those of its arguments that are plain words.
fn action_key(demo: &Demo<'_>, act: usize) -> String {
    let act = &demo.acts[act];
    let words = act
        .call
        .args
        .iter()
        .filter_map(|arg| arg.as_text())
        .filter(|text| demo.state(act.start).entity(text).is_none());
    words.fold(act.call.name.to_string(), |key, word| key + " " + word)
}
