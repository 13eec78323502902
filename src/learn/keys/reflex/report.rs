//! Runs the planner beside the keys that were shown, and adds the results to the library's report.
//! A held key counts as one decision, and so does a period with no key.

use std::{collections::BTreeMap, sync::Arc};

use super::FrameRange;
use crate::{
    game::{ActionType, Call, Game, Name, Tick, Value, controls::Skill},
    learn::{ShownDecision, distinct, sample_evenly},
    library::{Behavior, Divergence, Id, Library, Moment, Snapshot, Step, Task, script},
    planner::{Actors, Planner},
};

/// A decision is matched where the rules come to it at most this many entries sooner, or at any
/// time while it lasts.
const SOONER: usize = 4;
/// Two numbers agree where they differ by no more than this share of the greatest that was shown.
const CLOSE: f64 = 0.2;
/// How many of the moments that taught it a rule keeps.
const MAX_SOURCES: usize = 6;

/// One key, or none, on one channel.
struct KeyDecision<'a> {
    run: &'a FrameRange<'a>,
    entry: usize,
    shown: Option<Call>,
    wanted: Option<Call>,
    is_matched: bool,
}

/// `runs` are those of each behavior.
pub(super) fn add(library: &mut Library, placeholder: &Name, runs: &[Vec<FrameRange<'_>>]) {
    let steps: Vec<Id> =
        library.behaviors.iter().flat_map(|behavior| &behavior.steps).map(|step| step.id).collect();
    library.report.never_started.retain(|step| steps.contains(step));
    for fit in &mut library.report.traces {
        let is_about_keys = |it: &mut Divergence| {
            it.shown.iter().chain(&it.wanted).any(|call| call.name == *placeholder)
        };
        fit.divergence.take_if(is_about_keys);
    }
    for (index, runs) in runs.iter().enumerate().filter(|(_, runs)| !runs.is_empty()) {
        let game = library.game.clone();
        let decisions = decisions_of(library, &library.behaviors[index], runs);
        count_for_steps(library, index, &decisions);
        for decision in &decisions {
            let Some(fit) =
                library.report.traces.iter_mut().find(|fit| fit.trace == decision.run.played.name)
            else {
                continue;
            };
            (fit.decisions, fit.matched) =
                (fit.decisions + 1, fit.matched + usize::from(decision.is_matched));
            if !decision.is_matched
                && fit.divergence.as_ref().is_none_or(|known| known.moment.entry > decision.entry)
            {
                fit.divergence = Some(decision.divergence(&game, &library.behaviors[index]));
            }
        }
    }
}

/// Each decision of these runs, and whether the behavior's rules for keys come to it.
pub(super) fn judged(
    library: &Library,
    behavior: &Behavior,
    runs: &[FrameRange<'_>],
) -> Vec<(ShownDecision, bool)> {
    let judged = |it: KeyDecision<'_>| {
        let (moment, actor) = (it.moment(), it.run.track.actor.clone());
        (ShownDecision { moment, actor, shown: it.shown }, it.is_matched)
    };
    decisions_of(library, behavior, runs).into_iter().map(judged).collect()
}

fn decisions_of<'a>(
    library: &Library,
    behavior: &Behavior,
    runs: &'a [FrameRange<'a>],
) -> Vec<KeyDecision<'a>> {
    let (game, mut behavior) = (&library.game, behavior.clone());
    behavior.steps.retain(|step| action_of(game, step).is_some_and(ActionType::is_continuous));
    let alone = Arc::new(Library {
        nearest: library.nearest,
        behaviors: vec![behavior],
        ..Library::empty(game.clone())
    });
    runs.iter().flat_map(|run| decisions(&alone, run)).collect()
}

fn action_of<'a>(game: &'a Game, step: &Step) -> Option<&'a ActionType> {
    if let Task::Action(name) = &step.task { game.action(name) } else { None }
}

fn decisions<'a>(library: &Arc<Library>, run: &'a FrameRange<'a>) -> Vec<KeyDecision<'a>> {
    let (game, track, mut planner) = (&library.game, run.track, Planner::new(library.clone(), 0));
    if planner.start("", &run.case.goal, Actors::These(vec![track.actor.clone()])).is_err() {
        return Vec::new();
    }
    let inputs = |entry: usize| {
        let refused =
            planner.tick(&Tick::new(track.time(entry), track.state(entry).clone())).is_err();
        if refused { Vec::new() } else { planner.inputs(track.actor).to_vec() }
    };
    let wanted: Vec<Vec<Call>> = run.entries.clone().map(inputs).collect();
    let keys = || {
        track
            .presses
            .iter()
            .map(|it| &it.call)
            .filter(|it| game.action(&it.name).is_some_and(ActionType::is_key))
    };
    let greatest = keys()
        .flat_map(|call| &call.args)
        .filter_map(Value::as_number)
        .fold(0.0, |most, it| it.abs().max(most));
    let agree = |a: Option<&Call>, b: Option<&Call>| {
        let is_near = |(a, b): (&Value, &Value)| {
            a.as_number()
                .zip(b.as_number())
                .map_or(a == b, |(a, b)| (a - b).abs() <= CLOSE * greatest)
        };
        a.zip(b)
            .map_or(a == b, |(a, b)| a.name == b.name && a.args.iter().zip(&b.args).all(is_near))
    };
    let mut decisions = Vec::new();
    for channel in distinct(keys().map(|call| game.channel_of(&call.name))) {
        let is_on_it = |call: &&Call| game.channel_of(&call.name) == channel;
        let shown: Vec<Option<&Call>> = run
            .entries
            .clone()
            .map(|it| track.held(it).map(|it| &it.call).find(is_on_it))
            .collect();
        let mut start = 0;
        while let Some(first) = shown.get(start).copied() {
            let end =
                start + shown[start..].iter().take_while(|it| agree(first, **it)).count().max(1);
            let wanted = |index: usize| wanted[index].iter().find(is_on_it);
            let sooner = if first.is_some() { SOONER.min(end - start) } else { 0 };
            let is_matched = (start.saturating_sub(sooner)..start + (end - start).div_ceil(2))
                .any(|it| agree(first, wanted(it)));
            decisions.push(KeyDecision {
                run,
                entry: run.entries.start + start,
                shown: first.cloned(),
                wanted: wanted(start).cloned(),
                is_matched,
            });
            start = end;
        }
    }
    decisions
}

fn count_for_steps(library: &mut Library, behavior: usize, decisions: &[KeyDecision<'_>]) {
    let Library { game, behaviors, states, report, .. } = library;
    let (behavior, mut left_out) = (&mut behaviors[behavior], BTreeMap::new());
    let mut taught: Vec<Vec<&KeyDecision<'_>>> = vec![Vec::new(); behavior.steps.len()];
    for decision in decisions {
        let [own, other] = [&decision.shown, &decision.wanted]
            .map(|call| decision.step_for(game, behavior, call.as_ref()));
        match (decision.is_matched, own) {
            (true, Some(own)) => taught[own].push(decision),
            (false, _) => {
                for it in distinct(own.into_iter().chain(other)) {
                    behavior.steps[it].evidence.against += 1;
                }
            }
            _ => {}
        }
        if let Some(call) = decision.shown.as_ref().filter(|_| own.is_none()) {
            *left_out.entry(call.name.clone()).or_default() += 1;
        }
    }
    behavior.left_out.extend(left_out);
    for (step, taught) in behavior.steps.iter_mut().zip(taught) {
        if action_of(game, step).is_some_and(ActionType::is_continuous) {
            step.evidence.support = taught.len();
            step.sources =
                sample_evenly(&taught, MAX_SOURCES).map(|decision| decision.moment()).collect();
            report.never_started.extend(taught.is_empty().then_some(step.id));
        }
        for KeyDecision { run, entry, .. } in sample_evenly(&taught, MAX_SOURCES) {
            let snapshots = states.entry(run.played.name.to_string()).or_default();
            if let Err(index) = snapshots.binary_search_by_key(entry, |snapshot| snapshot.entry) {
                snapshots.insert(
                    index,
                    Snapshot { entry: *entry, state: run.track.state(*entry).clone() },
                );
            }
        }
    }
}

impl KeyDecision<'_> {
    /// The index of the rule that gives this key to this actor.
    fn step_for(&self, game: &Game, behavior: &Behavior, call: Option<&Call>) -> Option<usize> {
        let (name, kind) = (&call?.name, &self.run.track.entity(self.entry)?.kind);
        behavior.steps.iter().position(|step| {
            let steers = |it: &ActionType| {
                it.skill == Some(Skill::Steer)
                    && game.controls.moves.iter().any(|it| it.action == *name)
            };
            !matches!(&step.by, crate::library::Performer::Kinds(kinds) if !kinds.contains(kind))
                && action_of(game, step)
                    .is_some_and(|action| action.name == *name || steers(action))
        })
    }

    fn moment(&self) -> Moment {
        let track = self.run.track;
        let press = track.held(self.entry).find(|press| Some(&press.call) == self.shown.as_ref());
        let action = press.map_or(u32::MAX, |press| press.shown.id.0);
        Moment {
            trace: self.run.played.name.clone(),
            entry: self.entry,
            time: track.time(self.entry),
            action,
        }
    }

    fn divergence(&self, game: &Game, behavior: &Behavior) -> Divergence {
        let [own, other] =
            [&self.shown, &self.wanted].map(|call| self.step_for(game, behavior, call.as_ref()));
        let step = other.or(own).map(|index| &behavior.steps[index]);
        let why = match (step, other) {
            (Some(step), Some(_)) => {
                format!("that is what `{}` gives there", script::statement(step))
            }
            (Some(step), None) => format!("`{}` gives no key there", script::statement(step)),
            (None, _) => "no rule gives that key".into(),
        };
        Divergence {
            moment: self.moment(),
            actor: self.run.track.actor.clone(),
            shown: self.shown.clone(),
            wanted: self.wanted.clone(),
            kinds: BTreeMap::new(),
            step: step.map(|step| step.id),
            why,
        }
    }
}
