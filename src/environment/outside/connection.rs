//! One game's side of the conversation: `next`, the lines of a level, and `result`.

use std::time::Instant;

use serde_json::Value as Json;

use super::{Playing, Shared};
use crate::{
    environment::{Keep, Playthrough, Recording, score_by_goal},
    game::{Error, Tick},
    messages::{AgentsSession, LevelReply, LevelRequest, LevelResult},
    planner::{Decision, Planner, Status},
    trace::{ActionId, Entry, ShownAction},
};

pub(super) struct Connection<'a> {
    shared: &'a Shared,
    level: Option<Level>,
}

/// A level that is being played.
struct Level {
    /// Its attempt's number in the queue.
    number: u64,
    session: AgentsSession,
    notes: LevelNotes,
}

#[derive(Default)]
struct LevelNotes {
    is_recorded: bool,
    began: Option<f64>,
    time: f64,
    met_after: Option<f64>,
    recording: Option<Recording>,
    actions: u32,
}

impl<'a> Connection<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        shared.lock().connections += 1;
        Self { shared, level: None }
    }

    pub fn answer(&mut self, line: &str) -> Result<String, Error> {
        let is_wanted = self.note_line();
        let request = LevelRequest::read(line);
        if request.asks_for_next() {
            return self.next().line();
        }
        if let Some(result) = request.result() {
            let level = self.level.take().ok_or_else(LevelRequest::no_level)?;
            self.report(level.number, level.finished(result));
            return LevelReply::default().line();
        }
        let Level { session, notes, .. } =
            self.level.as_mut().ok_or_else(LevelRequest::no_level)?;
        if !is_wanted {
            return Err(Error::new("this level was given up; ask for the \"next\""));
        }
        session.answer_with(line, &mut |planner, tick| notes.tick(planner, tick))
    }

    /// Notes that the game is alive, and says whether its level's result is still awaited.
    fn note_line(&self) -> bool {
        let (mut queue, now) = (self.shared.lock(), Instant::now());
        let playing = self.level.as_ref().and_then(|level| queue.playing.get_mut(&level.number));
        let is_wanted = playing.map(|it| it.heard = now).is_some();
        // A game that goes on with a level that was given up must not keep the others waiting.
        if is_wanted || self.level.is_none() {
            queue.heard = Some(now);
        }
        is_wanted
    }

    /// Waits until there is a level to play, or there will be none.
    fn next(&mut self) -> LevelReply {
        self.lose_level("the game asked for the next level without a \"result\"");
        let mut queue = self.shared.lock();
        let (number, attempt) = loop {
            if queue.is_done {
                return LevelReply { level: None, done: true };
            }
            match queue.waiting.pop_front() {
                Some(next) => break next,
                None => queue = self.shared.wait(queue),
            }
        };
        queue.playing.insert(number, Playing { began: Instant::now(), heard: Instant::now() });
        drop(queue);
        let mut session = AgentsSession::new(&attempt.library, attempt.level);
        session.planner_mut().watch(attempt.keeps.watch_level());
        let is_recorded = attempt.keeps == Keep::Recording;
        let notes = LevelNotes { is_recorded, ..LevelNotes::default() };
        self.level = Some(Level { number, session, notes });
        LevelReply { level: Some(attempt.level), done: false }
    }

    fn lose_level(&mut self, cause: &str) {
        if let Some(level) = self.level.take() {
            self.report(level.number, Err(Error::new(cause)));
        }
    }

    fn report(&self, number: u64, result: Result<Playthrough, Error>) {
        let mut queue = self.shared.lock();
        if queue.playing.remove(&number).is_some() {
            queue.results.insert(number, result);
            self.shared.changed.notify_all();
        }
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        self.lose_level("the game went away in the middle of it");
        let mut queue = self.shared.lock();
        (queue.connections, queue.heard) = (queue.connections - 1, Some(Instant::now()));
        self.shared.changed.notify_all();
    }
}

impl Level {
    fn finished(mut self, result: &Json) -> Result<Playthrough, Error> {
        let LevelNotes { time, met_after, recording, .. } = self.notes;
        let score = LevelResult::read(result)?.score.unwrap_or_else(|| score_by_goal(met_after));
        let counts = self.session.planner_mut().run_counts().clone();
        Ok(Playthrough { score, time, counts, recording })
    }
}

impl LevelNotes {
    fn tick(&mut self, planner: &mut Planner, tick: &Tick) -> Result<Decision, Error> {
        let decision = planner.tick(tick)?;
        self.time = tick.time - *self.began.get_or_insert(tick.time);
        if planner.agents().all(|(_, status)| status == Status::Succeeded) {
            self.met_after = self.met_after.or(planner.agents().next().map(|_| self.time));
        }
        if self.is_recorded && self.recording.is_none() {
            self.recording = planner.agents().next().and_then(|(agent, _)| {
                let (goal, actors) = (planner.goal(agent)?.clone(), planner.actors(agent)?.clone());
                Some(Recording { goal, actors, entries: Vec::new() })
            });
        }
        if let Some(recording) = &mut self.recording {
            let actions = (self.actions..).zip(&decision.actions);
            let actions =
                actions.map(|(id, it)| ShownAction::new(ActionId(id), it.clone())).collect();
            self.actions += decision.actions.len() as u32;
            recording.entries.push(Entry { tick: tick.clone(), actions, ..Entry::default() });
        }
        Ok(decision)
    }
}
