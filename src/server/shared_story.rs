//! `playact serve` for a story. All connections play in the same one.

use std::{
    io::{BufRead, Write},
    sync::{Arc, Mutex, PoisonError, atomic::AtomicBool, mpsc},
    thread,
};

use super::converse;
use crate::{
    embed::{Speculation, Story},
    game::Error,
    messages::StorySession,
};

/// Ctrl+C ends the whole process, so no search is cancelled.
static NEVER: AtomicBool = AtomicBool::new(false);

/// One mediator for any number of connections, with a thread that plans ahead.
pub struct SharedStory {
    session: Mutex<StorySession>,
    ahead: mpsc::Sender<Arc<Speculation>>,
}

impl SharedStory {
    pub fn new(story: &Story) -> Self {
        let (ahead, work) = mpsc::channel::<Arc<Speculation>>();
        thread::spawn(move || {
            for speculation in work {
                speculation.run(&NEVER);
            }
        });
        let shared = Self { session: Mutex::new(StorySession::new(story)), ahead };
        shared.with_session(|_| {});
        shared
    }

    fn with_session<T>(&self, work: impl FnOnce(&mut StorySession) -> T) -> T {
        let mut session = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        // Asking for the speculation also takes in a plan that it has found.
        let before = session.speculation();
        let result = work(&mut session);
        let after = session.speculation();
        for speculation in before.into_iter().chain(after) {
            // One that is done or past returns at once. Without the thread, `decide` still searches.
            let _ = self.ahead.send(speculation);
        }
        result
    }

    /// Answers one connection until it ends. The players that joined through it then leave.
    pub fn serve(&self, input: impl BufRead, output: impl Write) -> Result<(), Error> {
        let connection = self.with_session(StorySession::connect);
        let served = converse(input, output, |line| {
            self.with_session(|session| session.answer_from(connection, line, &NEVER))
        });
        self.with_session(|session| session.disconnect(connection));
        served
    }
}
