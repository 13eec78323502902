//! What the connection's thread and the window share.
//!
//! While the author only watches, the thread has a [`StandIn`], and answers each line at once. The
//! window answers the same lines again when it next draws, and so reaches the same state. At all
//! other times a line waits for the window.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError},
    time::Duration,
};

use super::stand_in::StandIn;
use crate::{game::Error, live::RemoteMode, messages, project::Waker};

/// The game waits once it is this many lines ahead of the window, so that catching up stays brief.
const MOST_AHEAD: usize = 256;

pub struct Inbox {
    contents: Mutex<Contents>,
    changed: Condvar,
    pub waker: OnceLock<Waker>,
}

struct Contents {
    mode: RemoteMode,
    stand_in: Option<StandIn>,
    /// The lines that a stand-in has answered and the window has not read.
    answered: VecDeque<String>,
    /// The line after those, which nobody has taken yet.
    waiting: Option<String>,
    /// The window's answer to the line that it took.
    answer: Option<Result<String, Error>>,
    is_closed: bool,
}

pub enum Received {
    /// The game has its answer already.
    Answered(String),
    Waiting(String),
    Nothing,
    Closed,
}

impl Inbox {
    pub fn new(mode: RemoteMode) -> Self {
        let (stand_in, answered, waiting, answer, is_closed) = Default::default();
        let contents = Contents { mode, stand_in, answered, waiting, answer, is_closed };
        Self { contents: Mutex::new(contents), changed: Condvar::new(), waker: OnceLock::new() }
    }

    pub fn wake(&self) {
        self.waker.get().inspect(|wake| wake());
    }

    /// The reply to a line, with the mode. It waits for as long as that takes.
    pub fn reply_to(&self, line: Result<&str, Error>) -> String {
        let answer = line.and_then(|line| self.answer(line));
        let mut reply = answer.unwrap_or_else(|error| messages::refusal(&error));
        // Every answer is an object.
        reply.pop();
        let comma = if reply.len() > 1 { "," } else { "" };
        format!("{reply}{comma}\"mode\":\"{}\"}}", self.lock().mode.name())
    }

    fn answer(&self, line: &str) -> Result<String, Error> {
        self.change(|contents| contents.waiting = Some(line.into()));
        self.wake();
        let mut guard = self.lock();
        loop {
            let contents = &mut *guard;
            if let Some(answer) = contents.answer.take() {
                return answer;
            }
            if contents.is_closed {
                return Err(Error::new("Playact has stopped this run"));
            }
            let is_stopped = |it: &mut StandIn| it.stops_before(line);
            if contents.stand_in.take_if(is_stopped).is_some() {
                self.wake();
            }
            if let Some(stand_in) = &mut contents.stand_in
                && let Some(line) =
                    contents.waiting.take_if(|_| contents.answered.len() < MOST_AHEAD)
            {
                let answer = stand_in.answer(&line);
                contents.stand_in.take_if(|it| it.is_done());
                contents.answered.push_back(line);
                drop(guard);
                self.wake();
                return answer;
            }
            guard = self.changed.wait(guard).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// The next line, which may come within `patience`.
    pub fn receive(&self, patience: Duration) -> Received {
        let mut contents = self.await_line(patience);
        if let Some(line) = contents.answered.pop_front() {
            self.changed.notify_all();
            return Received::Answered(line);
        }
        let is_the_windows = contents.stand_in.is_none();
        match contents.waiting.take_if(|_| is_the_windows) {
            Some(line) => Received::Waiting(line),
            None if contents.is_closed => Received::Closed,
            None => Received::Nothing,
        }
    }

    /// As [`Self::receive`], but the line stays where it is.
    pub fn peek(&self, patience: Duration) -> Received {
        let contents = self.await_line(patience);
        if let Some(line) = contents.answered.front() {
            return Received::Answered(line.clone());
        }
        match contents.waiting.clone() {
            Some(line) => Received::Waiting(line),
            None if contents.is_closed => Received::Closed,
            None => Received::Nothing,
        }
    }

    fn await_line(&self, patience: Duration) -> MutexGuard<'_, Contents> {
        let is_empty = |it: &mut Contents| it.waiting.is_none() && it.answered.is_empty();
        let waited = self.changed.wait_timeout_while(self.lock(), patience, is_empty);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn send(&self, answer: Result<String, Error>) {
        self.change(|contents| contents.answer = Some(answer));
    }

    pub fn set_mode(&self, mode: RemoteMode) {
        self.lock().mode = mode;
    }

    /// A stand-in is made only when the window has read all that the last one answered.
    pub fn delegate(&self, stand_in: impl FnOnce() -> StandIn) {
        self.change(|contents| {
            if contents.stand_in.is_none() && contents.answered.is_empty() {
                contents.stand_in = Some(stand_in());
            }
        });
    }

    pub fn withdraw_if(&self, is_outdated: impl FnOnce(&mut StandIn) -> bool) {
        self.lock().stand_in.take_if(is_outdated);
    }

    pub fn is_ahead(&self) -> bool {
        !self.lock().answered.is_empty()
    }

    pub fn has_waiting_line(&self) -> bool {
        self.lock().waiting.is_some()
    }

    pub fn close(&self) {
        self.change(|contents| (contents.is_closed, contents.stand_in) = (true, None));
    }

    fn change(&self, change: impl FnOnce(&mut Contents)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
