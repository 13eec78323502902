//! Finds the demonstration that would teach most: a moment in play at which the library parts from
//! other readings that fit the demonstrations as well.

use std::sync::Arc;

use super::{Subject, propose, screen::Screen, tweak::Variant};
use crate::{
    environment::{Attempt, Environment, Keep, Recording},
    game::{
        Call, Error, Name,
        workers::{DynWorkers, Workers},
    },
    learn::with_judge,
    library::Library,
    planner::Planner,
};

/// How many levels are looked through, beginning with level 0.
const LEVELS: u64 = 6;
const MAX_RIVALS: usize = 40;

#[derive(Clone, Debug)]
pub struct Disagreement {
    pub level: u64,
    /// The game, as the library played it.
    pub recording: Recording,
    /// The moment's index among its entries.
    pub entry: usize,
    pub time: f64,
    pub actor: Name,
    /// What the library starts there. `None` is nothing new.
    pub own: Option<Call>,
    /// What other readings would start, each once.
    pub others: Vec<Option<Call>>,
    /// How many readings part from the library first at this moment.
    pub readings: usize,
}

/// What each actor was newly told at one moment.
type Orders = Vec<(Name, Call)>;

/// `None` if all readings that fit the demonstrations play these levels alike.
pub fn disagreement(
    subject: Subject<'_>,
    environment: &dyn Environment,
    workers: &DynWorkers<'_>,
) -> Result<Option<Disagreement>, Error> {
    let original = Variant::of(subject.library);
    let rivals: Vec<Variant> = with_judge(subject.library, subject.traces, workers, |judge| {
        let screen = Screen::new(judge, &original, subject.pins, 0.0);
        let entrants =
            screen.entrants(&original, propose::other_readings(subject, judge, workers), workers);
        let fitting = entrants.iter().filter(|it| it.misfit <= 0.0).take(MAX_RIVALS);
        fitting.filter_map(|it| original.edited(&original.edits_for([&it.tweak]))).collect()
    })?;
    let attempt =
        |level| Attempt { library: original.played.clone(), level, keeps: Keep::Recording };
    let attempts: Vec<Attempt> = (0..LEVELS).map(attempt).collect();
    let results = environment.play(&attempts, workers, &|| {}).map_err(Error::new)?;
    let recordings =
        (0..).zip(results).filter_map(|(level, it)| Some((level, it.ok()?.recording?)));
    let found =
        recordings.filter_map(|(level, it)| in_recording(&original, &rivals, level, it, workers));
    Ok(found.min_by_key(|it| std::cmp::Reverse(it.readings)))
}

/// The moment at which most rivals first part from the library. Until then the game is theirs too.
fn in_recording(
    original: &Variant,
    rivals: &[Variant],
    level: u64,
    recording: Recording,
    workers: &DynWorkers<'_>,
) -> Option<Disagreement> {
    let own: Vec<Orders> = orders(&original.played, level, &recording).collect();
    let partings = workers.map(rivals.len(), |index| {
        let mut both = orders(&rivals[index].played, level, &recording).zip(&own).enumerate();
        both.find_map(|(entry, (theirs, own))| {
            let mut all = own.iter().chain(&theirs).map(|(actor, _)| actor);
            let actor = all.find(|actor| order_of(own, actor) != order_of(&theirs, actor))?;
            Some(((entry, actor.clone()), order_of(&theirs, actor)))
        })
    });
    let mut partings: Vec<_> = partings.into_iter().flatten().collect();
    partings.sort_by(|a, b| a.0.cmp(&b.0));
    let most =
        partings.chunk_by(|a, b| a.0 == b.0).min_by_key(|same| std::cmp::Reverse(same.len()))?;
    let ((entry, actor), mut others) = (most[0].0.clone(), Vec::new());
    for (_, order) in most {
        others.extend((!others.contains(order)).then(|| order.clone()));
    }
    let (time, own) = (recording.entries[entry].tick.time, order_of(&own[entry], &actor));
    Some(Disagreement { level, recording, entry, time, actor, own, others, readings: most.len() })
}

fn order_of(orders: &Orders, actor: &Name) -> Option<Call> {
    orders.iter().find(|(own, _)| own == actor).map(|(_, call)| call.clone())
}

/// What a library starts at each moment of a recording. A walk stands for its keys.
fn orders<'a>(
    library: &'a Arc<Library>,
    seed: u64,
    recording: &'a Recording,
) -> impl Iterator<Item = Orders> + 'a {
    let mut planner = Planner::new(library.clone(), seed);
    let is_started = planner.start("", &recording.goal, recording.actors.clone()).is_ok();
    let mut walks = Orders::new();
    recording.entries.iter().take_while(move |_| is_started).map(move |entry| {
        let actions =
            planner.tick(&entry.tick).map(|decision| decision.actions).unwrap_or_default();
        let now = planner.walks().map(|(actor, order)| (actor.clone(), order.clone())).collect();
        let before = std::mem::replace(&mut walks, now);
        actions
            .iter()
            .filter(|it| order_of(&walks, &it.actor).is_none())
            .filter_map(|it| Some((it.actor.clone(), library.game.conform_action(it).ok()?)))
            .chain(walks.iter().filter(|walk| !before.contains(walk)).cloned())
            .collect()
    })
}
