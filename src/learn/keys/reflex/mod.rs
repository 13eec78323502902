//! Writes the rules that give keys and sticks, for the behaviors whose cases had them.
//!
//! Every choice, whether of a key, a value or a direction, is a softmax over its options (`model`). `search` adds
//! `features` to it one at a time, `formula` rounds the weights, and `rules` writes them out,
//! with `options` and `amounts`. `report` then runs the
//! planner beside the keys that were shown.

mod amounts;
mod features;
mod formula;
mod model;
mod options;
mod remainder;
mod report;
mod rules;
mod search;
mod table;

use std::ops::Range;

use self::rules::Rule;
use super::{track::Track, unused_name};
use crate::{
    game::{
        ActionType, Context, Expr, Game, History, Name, Param, ParamType,
        controls::{Controls, Skill},
        expr::{Bound, Function},
        workers::Shared,
    },
    learn::{
        corpus::{Corpus, Pursuit},
        grouped, spread,
    },
    library::{Behavior, Deed, Id, Library, Performer, Step, Task},
    trace::Trace,
};

/// A kind's rules are learned from about this many frames at most, in runs of this length.
const MOST_FRAMES: usize = 3000;
const RUN: usize = 250;
/// So many frames before a run are kept, without weight, for what a late demonstrator was reacting to.
const LEAD: usize = 16;
/// The corrections together weigh this share of the demonstrations, unless a frame would then count more than so many.
const CORRECTIONS: f64 = 1.0;
const HEAVIEST: f64 = 20.0;

/// A trace as it was played.
struct Played<'a> {
    name: Name,
    trace: &'a Trace,
    tracks: Vec<Track<'a>>,
    history: History,
}

/// Some entries for which one actor's keys served a behavior.
#[derive(Clone)]
struct Run<'a> {
    played: &'a Played<'a>,
    track: &'a Track<'a>,
    entries: Range<usize>,
    case: &'a Pursuit,
}

/// One entry of a run.
#[derive(Clone, Copy)]
struct Frame<'a> {
    track: &'a Track<'a>,
    entry: usize,
    history: &'a History,
    params: &'a [Bound],
    /// How many frames of its run come before it.
    before: usize,
    weight: f64,
}

impl<'a> Frame<'a> {
    fn context(&self, game: &'a Game) -> Context<'a> {
        let (actor, now) = (self.track.entity(self.entry), self.track.time(self.entry));
        let context = Context::new(game, self.track.state(self.entry));
        Context { actor, now, params: self.params, history: Some(self.history), ..context }
    }
}

pub(in crate::learn) struct Reflexes<'a> {
    corpus: &'a Corpus<'a>,
    stand_in: &'a Name,
    played: Vec<Played<'a>>,
}

impl<'a> Reflexes<'a> {
    /// `traces` are those that teach, as they were played, each with the name under which it is learned.
    pub fn new(
        corpus: &'a Corpus<'a>,
        stand_in: &'a Name,
        traces: impl Iterator<Item = (&'a str, &'a Trace)>,
    ) -> Self {
        let played = |(name, trace): (&str, &'a Trace)| {
            let mut history = History::default();
            for entry in &trace.entries {
                history.saw(entry.tick.time, &entry.tick.state);
            }
            Played { name: name.into(), trace, tracks: Track::all(corpus.game, trace), history }
        };
        Self { corpus, stand_in, played: traces.map(played).collect() }
    }

    /// Puts rules in place of the stand-in, wherever the library has it.
    pub fn write(&self, library: &mut Library, workers: &Shared<'_>) {
        let game = Game { nearest: Some(library.nearest), ..self.corpus.game.clone() };
        library.game.actions.retain(|action| action.name != *self.stand_in);
        let runs: Vec<Vec<Run<'_>>> =
            library.behaviors.iter().map(|behavior| self.runs(behavior)).collect();
        let corrected = self.corrections(library, &runs);
        for (place, (runs, corrections)) in runs.iter().zip(&corrected).enumerate() {
            let kinds =
                grouped(runs.iter().chain(corrections).filter_map(|run| Some((run.kind()?, run))));
            let mut steps = Vec::new();
            for (kind, own) in &kinds {
                for rule in rules::learn(&game, &frames(own), workers) {
                    let mut step =
                        step_for(&mut library.game, library.behaviors[place].id, kind, rule);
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
            self.replace_stand_in(&mut library.behaviors[place], steps);
        }
        stop_what_never_ends(library);
        forget_unused_controls(library);
        self.restore_cases(library);
        report::add(library, self.stand_in, &runs);
    }

    fn runs(&'a self, behavior: &Behavior) -> Vec<Run<'a>> {
        let mut runs = Vec::new();
        for case in self.corpus.pursuits.iter().filter(|case| behavior.cases.contains(&case.id)) {
            let demo = &self.corpus.demos[case.demo];
            let Some(played) = self.played.iter().find(|played| played.name == demo.name) else {
                continue;
            };
            for act in case
                .own
                .iter()
                .map(|act| &demo.acts[*act])
                .filter(|act| act.call.name == *self.stand_in)
            {
                let Some(track) = played.tracks.iter().find(|track| track.actor == act.actor())
                else {
                    continue;
                };
                // One who had no key yet, while others had, was choosing to give none.
                let is_first = track.presses[0].start == act.start && case.outermost;
                let start = if is_first {
                    case.entries.start.max(demo.lifetime(act.actor()).start)
                } else {
                    act.start
                };
                runs.extend(
                    Run { played, track, entries: start..act.end.min(track.last()), case }
                        .in_parts(),
                );
            }
        }
        let some = |(_, own): (_, Vec<Run<'a>>)| {
            let frames: usize = own.iter().map(|run| run.entries.len()).sum();
            spread(&own, (own.len() * MOST_FRAMES).div_ceil(frames.max(1)))
                .cloned()
                .collect::<Vec<_>>()
        };
        grouped(runs.into_iter().map(|run| (run.kind(), run))).into_iter().flat_map(some).collect()
    }

    /// For each behavior, the runs in which the author took over. Keys that have no goal of their own are for the first
    /// behavior that has any.
    fn corrections(&'a self, library: &Library, runs: &[Vec<Run<'a>>]) -> Vec<Vec<Run<'a>>> {
        let mut all = vec![Vec::new(); runs.len()];
        for played in &self.played {
            let Some(correction) = &played.trace.header.correction else { continue };
            let from = crate::learn::correct::first_entry(played.trace);
            for track in played
                .tracks
                .iter()
                .filter(|it| correction.actors.is_empty() || correction.actors.contains(it.actor))
            {
                // It takes a moment to find the keys.
                let Some(first) = track.presses.iter().find(|press| press.start >= from) else {
                    continue;
                };
                let goal = first.shown.goals().last().or(correction.goal.as_ref());
                let keyed = || (0..runs.len()).filter(|place| !runs[*place].is_empty());
                let named = keyed().find(|place| {
                    goal.is_some_and(|goal| goal.name == library.behaviors[*place].goal)
                });
                let Some(place) = named.or_else(|| keyed().next()) else { continue };
                all[place].extend(
                    Run {
                        played,
                        track,
                        entries: first.start..track.last(),
                        case: runs[place][0].case,
                    }
                    .in_parts(),
                );
            }
        }
        all
    }

    fn replace_stand_in(&self, behavior: &mut Behavior, rules: Vec<Step>) {
        let is_stand_in = |step: &&Step| step.task == Task::Action(self.stand_in.clone());
        for id in behavior.steps.iter().filter(is_stand_in).map(|step| step.id).collect::<Vec<_>>()
        {
            behavior.remove_step(id);
        }
        behavior.left_out.retain(|(name, _)| name != self.stand_in);
        behavior.ends_early &= rules.is_empty();
        behavior.steps.extend(rules);
        behavior.patience = behavior
            .patience
            .filter(|_| behavior.steps.iter().any(|step| !step.precedents.is_empty()));
    }

    /// A case shows the first key of each stretch.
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
            if let Deed::Action(action) = &mut step.deed
                && action.name == *self.stand_in
                && let Some(shown) = entry()
                    .and_then(|entry| entry.actions.iter().find(|it| it.id.0 == step.moment.action))
            {
                action.clone_from(&shown.action);
            }
        }
    }
}

impl<'a> Run<'a> {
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

fn frames<'a>(runs: &[&Run<'a>]) -> Vec<Frame<'a>> {
    let count = |corrections: bool| {
        runs.iter()
            .filter(|it| it.is_correction() == corrections)
            .map(|it| it.entries.len())
            .sum::<usize>() as f64
    };
    let heavy = (CORRECTIONS * count(false) / count(true)).clamp(1.0, HEAVIEST);
    let mut frames = Vec::new();
    for Run { played, track, entries, case } in runs {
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
            frames.push(Frame {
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

/// Adds the skill of steering to the game, if the rule needs it.
fn step_for(game: &mut Game, behavior: Id, kind: &Name, rule: Rule) -> Step {
    let name = match rule.action {
        Some(name) if !rule.steers => name,
        host => steering_skill(game, host.as_ref()),
    };
    let id = Id::of(format_args!(
        "{behavior} {kind} {name} {}",
        rule.guard.as_ref().is_some_and(|it| matches!(it, Expr::Not(_)))
    ));
    Step { guard: rule.guard, repeat: true, ..Step::new(id, Task::Action(name), rule.args) }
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

/// Keys for a goal that has no condition go on until the caller's reason ends.
fn stop_what_never_ends(library: &mut Library) {
    let game = &library.game;
    let gives_keys = |step: &Step| matches!(&step.task, Task::Action(name) if game.action(name).is_some_and(ActionType::is_continuous));
    let is_endless = |it: &&Behavior| {
        it.steps.iter().any(gives_keys)
            && game.goal(&it.goal).is_some_and(|goal| goal.success.is_none())
    };
    let endless: Vec<Name> =
        library.behaviors.iter().filter(is_endless).map(|behavior| behavior.goal.clone()).collect();
    for step in library.behaviors.iter_mut().flat_map(|behavior| &mut behavior.steps) {
        if step.guard.is_some() && step.task.goal().is_some_and(|goal| endless.contains(goal)) {
            (step.stops, step.yields) = (true, false);
            step.interrupt |= step.repeat;
        }
    }
}

/// Where nothing steers, what the keys seemed to do has no bearing on play, and would only have to be read.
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
