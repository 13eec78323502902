//! Learns reflexes: the rules that give keys and sticks in every tick.
//!
//! Every choice, whether of a key, a value or a direction, is a softmax over its options (`model`).
//! `search` adds `features` to it one at a time, `formula` rounds the weights, and `rules` writes
//! them out, with `options` and `amounts`. `report` then runs the planner beside the keys that were
//! shown.

mod amounts;
mod derivatives;
mod features;
mod formula;
mod model;
mod options;
mod report;
mod rules;
mod search;
mod table;

use std::ops::Range;

use self::rules::ReflexRule;
use super::{track::Track, unused_name};
use crate::{
    game::{
        ActionType, Context, Expr, Game, History, Name, Param, ParamType,
        controls::{Controls, Skill},
        expr::{Bound, Function},
        workers::DynWorkers,
    },
    learn::{
        ShownDecision,
        corpus::{Corpus, DemoCase},
        grouped, sample_evenly,
    },
    library::{Behavior, CaseTask, GuardEnd, Id, Library, Performer, Recurrence, Step, Task},
    trace::Trace,
};

/// A kind's rules are learned from about this many frames at most, in runs of this length.
const MAX_FRAMES: usize = 3000;
const RUN: usize = 250;
/// So many frames before a run are kept, without weight, for what a late demonstrator was reacting
/// to.
const LEAD: usize = 16;
/// The corrections together weigh this share of the demonstrations, unless a frame would then
/// exceed `MAX_FRAME_WEIGHT`.
const CORRECTIONS: f64 = 1.0;
const MAX_FRAME_WEIGHT: f64 = 20.0;

/// A trace with its original keys.
struct PlayedTrace<'a> {
    name: Name,
    trace: &'a Trace,
    tracks: Vec<Track<'a>>,
    history: History,
}

/// A run: consecutive entries in which one actor's keys served a behavior.
#[derive(Clone)]
struct FrameRange<'a> {
    played: &'a PlayedTrace<'a>,
    track: &'a Track<'a>,
    entries: Range<usize>,
    case: &'a DemoCase,
}

/// One entry of a run.
#[derive(Clone, Copy)]
struct ReflexFrame<'a> {
    track: &'a Track<'a>,
    entry: usize,
    history: &'a History,
    params: &'a [Bound],
    /// How many frames of its run come before it.
    before: usize,
    weight: f64,
}

impl<'a> ReflexFrame<'a> {
    fn context(&self, game: &'a Game) -> Context<'a> {
        let (actor, now) = (self.track.entity(self.entry), self.track.time(self.entry));
        let context = Context::new(game, self.track.state(self.entry));
        Context { actor, now, params: self.params, history: Some(self.history), ..context }
    }
}

/// Replaces the placeholder action in a learned library by reflexes.
pub(in crate::learn) struct Reflexes<'a> {
    corpus: &'a Corpus<'a>,
    placeholder: &'a Name,
    played: Vec<PlayedTrace<'a>>,
}

impl<'a> Reflexes<'a> {
    /// `traces` have their original keys. Each comes with its name in the corpus.
    pub fn new(
        corpus: &'a Corpus<'a>,
        placeholder: &'a Name,
        traces: impl Iterator<Item = (&'a str, &'a Trace)>,
    ) -> Self {
        let played = |(name, trace): (&str, &'a Trace)| {
            let mut history = History::default();
            for entry in &trace.entries {
                history.record_state(entry.tick.time, &entry.tick.state);
            }
            PlayedTrace {
                name: name.into(),
                trace,
                tracks: Track::all(corpus.game, trace),
                history,
            }
        };
        Self { corpus, placeholder, played: traces.map(played).collect() }
    }

    /// Replaces the placeholder by rules, in every behavior that has it.
    pub fn write(&self, library: &mut Library, workers: &DynWorkers<'_>) {
        let game = Game { nearest: Some(library.nearest), ..self.corpus.game.clone() };
        library.game.actions.retain(|action| action.name != *self.placeholder);
        let runs: Vec<Vec<FrameRange<'_>>> =
            library.behaviors.iter().map(|behavior| self.runs(behavior)).collect();
        let corrected = self.corrections(library, &runs);
        for (index, (runs, corrections)) in runs.iter().zip(&corrected).enumerate() {
            let kinds =
                grouped(runs.iter().chain(corrections).filter_map(|run| Some((run.kind()?, run))));
            let mut steps = Vec::new();
            for (kind, own) in &kinds {
                for rule in rules::learn(&game, &frames(own), workers) {
                    let mut step =
                        step_for(&mut library.game, library.behaviors[index].id, kind, rule);
                    step.by = if kinds.len() > 1 {
                        Performer::Kinds(vec![(*kind).clone()])
                    } else {
                        Performer::Anyone
                    };
                    step.corrections = crate::learn::distinct(
                        own.iter().filter(|it| it.is_correction()).map(|it| it.played.name.clone()),
                    );
                    steps.push(step);
                }
            }
            self.replace_placeholder(&mut library.behaviors[index], steps);
        }
        stop_endless_keys(library);
        forget_unused_controls(library);
        self.restore_cases(library);
        report::add(library, self.placeholder, &runs);
    }

    /// Each decision that was shown with keys, and whether the library's behaviors come to it.
    pub fn judged(&self, library: &Library) -> Vec<(ShownDecision, bool)> {
        let judged = |behavior: &Behavior| report::judged(library, behavior, &self.runs(behavior));
        library.behaviors.iter().flat_map(judged).collect()
    }

    fn runs(&'a self, behavior: &Behavior) -> Vec<FrameRange<'a>> {
        let mut runs = Vec::new();
        for case in self.corpus.cases.iter().filter(|case| behavior.cases.contains(&case.id)) {
            let demo = &self.corpus.demos[case.demo];
            let Some(played) = self.played.iter().find(|played| played.name == demo.name) else {
                continue;
            };
            for act in case
                .own
                .iter()
                .map(|act| &demo.acts[*act])
                .filter(|act| act.call.name == *self.placeholder)
            {
                let Some(track) = played.tracks.iter().find(|track| track.actor == act.actor())
                else {
                    continue;
                };
                // An actor that had no key yet, while others had, was choosing to give none.
                let is_first = track.presses[0].start == act.start && case.outermost;
                let start = if is_first {
                    case.entries.start.max(demo.lifetime(act.actor()).start)
                } else {
                    act.start
                };
                runs.extend(
                    FrameRange { played, track, entries: start..act.end.min(track.last()), case }
                        .in_parts(),
                );
            }
        }
        let some = |(_, own): (_, Vec<FrameRange<'a>>)| {
            let frames: usize = own.iter().map(|run| run.entries.len()).sum();
            sample_evenly(&own, (own.len() * MAX_FRAMES).div_ceil(frames.max(1)))
                .cloned()
                .collect::<Vec<_>>()
        };
        grouped(runs.into_iter().map(|run| (run.kind(), run))).into_iter().flat_map(some).collect()
    }

    /// For each behavior, the runs in which the author took over. Keys that have no goal of their
    /// own are for the first behavior that has any.
    fn corrections(
        &'a self,
        library: &Library,
        runs: &[Vec<FrameRange<'a>>],
    ) -> Vec<Vec<FrameRange<'a>>> {
        let mut all = vec![Vec::new(); runs.len()];
        for played in &self.played {
            let Some(correction) = &played.trace.header.correction else { continue };
            let from = crate::learn::correct::first_entry(played.trace);
            for track in played
                .tracks
                .iter()
                .filter(|it| correction.actors.is_empty() || correction.actors.contains(it.actor))
            {
                // The run starts at the first press, since the author needs a moment to find the
                // keys.
                let Some(first) = track.presses.iter().find(|press| press.start >= from) else {
                    continue;
                };
                let goal = first.shown.goals().last().or(correction.goal.as_ref());
                let keyed = || (0..runs.len()).filter(|index| !runs[*index].is_empty());
                let named = keyed().find(|index| {
                    goal.is_some_and(|goal| goal.name == library.behaviors[*index].goal)
                });
                let Some(index) = named.or_else(|| keyed().next()) else { continue };
                all[index].extend(
                    FrameRange {
                        played,
                        track,
                        entries: first.start..track.last(),
                        case: runs[index][0].case,
                    }
                    .in_parts(),
                );
            }
        }
        all
    }

    fn replace_placeholder(&self, behavior: &mut Behavior, rules: Vec<Step>) {
        let is_placeholder = |step: &&Step| step.task == Task::Action(self.placeholder.clone());
        for id in
            behavior.steps.iter().filter(is_placeholder).map(|step| step.id).collect::<Vec<_>>()
        {
            behavior.remove_step(id);
        }
        behavior.left_out.retain(|(name, _)| name != self.placeholder);
        behavior.ends_early &= rules.is_empty();
        behavior.steps.extend(rules);
        behavior.patience = behavior
            .patience
            .filter(|_| behavior.steps.iter().any(|step| !step.precedents.is_empty()));
    }

    /// Replaces the placeholder in the stored cases by the first key of each stretch.
    fn restore_cases(&self, library: &mut Library) {
        for step in library.cases.iter_mut().flat_map(|case| &mut case.steps) {
            let entry = || {
                self.played
                    .iter()
                    .find(|it| it.name == step.moment.trace)?
                    .trace
                    .entries
                    .get(step.moment.entry)
            };
            if let CaseTask::Action(action) = &mut step.deed
                && action.name == *self.placeholder
                && let Some(shown) = entry()
                    .and_then(|entry| entry.actions.iter().find(|it| it.id.0 == step.moment.action))
            {
                action.clone_from(&shown.action);
            }
        }
    }
}

impl<'a> FrameRange<'a> {
    fn kind(&self) -> Option<&'a Name> {
        Some(&self.track.entity(self.entries.start)?.kind)
    }

    fn is_correction(&self) -> bool {
        self.played.trace.header.correction.is_some()
    }

    fn in_parts(self) -> impl Iterator<Item = Self> {
        let (entries, parts) = (self.entries.clone(), self.entries.len().div_ceil(RUN));
        let end = move |part: usize| entries.start + entries.len() * part / parts;
        (0..parts).map(move |part| Self { entries: end(part)..end(part + 1), ..self.clone() })
    }
}

fn frames<'a>(runs: &[&FrameRange<'a>]) -> Vec<ReflexFrame<'a>> {
    let count = |corrections: bool| {
        runs.iter()
            .filter(|it| it.is_correction() == corrections)
            .map(|it| it.entries.len())
            .sum::<usize>() as f64
    };
    let heavy = (CORRECTIONS * count(false) / count(true)).clamp(1.0, MAX_FRAME_WEIGHT);
    let mut frames = Vec::new();
    for FrameRange { played, track, entries, case } in runs {
        let weight = if played.trace.header.correction.is_some() { heavy } else { 1.0 };
        let is_there = |entry: &usize| track.entity(*entry).is_some();
        let first = (0..entries.start)
            .rev()
            .take(LEAD)
            .take_while(is_there)
            .last()
            .unwrap_or(entries.start);
        for (before, entry) in (first..entries.end).take_while(is_there).enumerate() {
            let weight = if entry < entries.start { 0.0 } else { weight };
            frames.push(ReflexFrame {
                track,
                entry,
                history: &played.history,
                params: &case.params,
                before,
                weight,
            });
        }
    }
    frames
}

/// The step for a rule. This adds a steering skill to the game if the rule needs one.
fn step_for(game: &mut Game, behavior: Id, kind: &Name, rule: ReflexRule) -> Step {
    let name = match rule.action {
        Some(name) if !rule.steers => name,
        host => steering_skill(game, host.as_ref()),
    };
    let id = Id::of(format_args!(
        "{behavior} {kind} {name} {}",
        rule.guard.as_ref().is_some_and(|it| matches!(it, Expr::Not(_)))
    ));
    Step {
        guard: rule.guard,
        recurrence: Recurrence::Rule,
        ..Step::new(id, Task::Action(name), rule.args)
    }
}

/// `host` is the action whose other parameters are passed on.
fn steering_skill(game: &mut Game, host: Option<&Name>) -> Name {
    let is_passed_on = |param: &&Param| {
        game.controls
            .moves
            .iter()
            .all(|it| Some(&it.action) != host || it.param.as_ref() != Some(&param.name))
    };
    let others: Vec<Param> = host
        .and_then(|host| game.action(host))
        .iter()
        .flat_map(|it| &it.params)
        .filter(is_passed_on)
        .cloned()
        .collect();
    if let Some(known) = game
        .actions
        .iter()
        .find(|it| it.skill == Some(Skill::Steer) && it.params.get(1..) == Some(&others))
    {
        return known.name.clone();
    }
    let is_taken = |name: &Name| game.action(name).is_some() || game.goal(name).is_some();
    let name = unused_name(if is_taken(&"Steer".into()) { "Head" } else { "Steer" }, is_taken);
    let way = Param::new(
        unused_name("way", |name| others.iter().any(|it| it.name == *name)),
        ParamType::Position,
    );
    let (about, params) = (
        "Gives the keys that go most nearly this way.".into(),
        [way].into_iter().chain(others).collect(),
    );
    game.actions.push(ActionType {
        name: name.clone(),
        about,
        params,
        skill: Some(Skill::Steer),
        ..ActionType::default()
    });
    name
}

/// Keys for a goal without a success condition never end, so a guarded caller is made to stop when
/// its guard does.
fn stop_endless_keys(library: &mut Library) {
    let game = &library.game;
    let gives_keys = |step: &Step| {
        matches!(&step.task, Task::Action(name)
            if game.action(name).is_some_and(ActionType::is_continuous))
    };
    let is_endless = |it: &&Behavior| {
        it.steps.iter().any(gives_keys)
            && game.goal(&it.goal).is_some_and(|goal| goal.success.is_none())
    };
    let endless: Vec<Name> =
        library.behaviors.iter().filter(is_endless).map(|behavior| behavior.goal.clone()).collect();
    for step in library.behaviors.iter_mut().flat_map(|behavior| &mut behavior.steps) {
        if step.guard.is_some() && step.task.goal().is_some_and(|goal| endless.contains(goal)) {
            step.guard_end = GuardEnd::Stops;
            step.interrupt |= step.repeats();
        }
    }
}

/// Without skills, the learned controls do not affect play and would only clutter the script. The
/// heading is kept if an expression uses it.
fn forget_unused_controls(library: &mut Library) {
    if library.game.actions.iter().all(|action| action.skill.is_none()) {
        let bears =
            |expr: &Expr| expr.contains(|part| matches!(part, Expr::Call(Function::Bearing, _)));
        let heading = library
            .game
            .controls
            .heading
            .take()
            .filter(|_| library.behaviors.iter().flat_map(Behavior::expressions).any(bears));
        library.game.controls = Controls { heading, ..Controls::default() };
    }
}
