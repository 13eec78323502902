//! The window's end of the connection to an outside game, whose lines a thread reads.

use std::{
    cell::{Cell, RefCell},
    sync::Arc,
    thread,
    time::Duration,
};

use super::{
    inbox::{Inbox, Received},
    listener::Listener,
    spool::{Cursor, Spool},
};
use crate::{
    game::Error,
    live::{PlayMode, RemoteMode},
    messages,
    server::{STACK_BYTES, answer_every_line},
};

/// How long a frame waits for the line after an answer. A game that sends at once is thus not held
/// to the frame rate.
const NEXT_LINE_WAIT: Duration = Duration::from_micros(500);

pub struct Connection {
    listener: Arc<Listener>,
    pub inbox: Arc<Inbox>,
    purpose: PlayMode,
    /// The lines so far. `None` in a demonstration, which cannot be rewound.
    spool: Option<RefCell<Spool>>,
    /// The game waits for the answer to the line that was read last.
    owes_answer: Cell<bool>,
    just_answered: Cell<bool>,
    closed: Cell<bool>,
    /// Listens on the same port once this game has left.
    next: RefCell<Option<Box<Connection>>>,
    /// Why the last line was refused, if it was.
    refusal: RefCell<Option<Error>>,
}

impl Connection {
    pub fn open(listener: Listener, purpose: PlayMode) -> Result<Self, Error> {
        let is_run = purpose == PlayMode::Rehearse;
        let mode = if is_run { RemoteMode::Running } else { RemoteMode::Recording };
        let (listener, inbox) = (Arc::new(listener), Arc::new(Inbox::new(mode)));
        let theirs = (listener.clone(), inbox.clone());
        let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let (listener, inbox) = theirs;
            if let Some((stream, input)) = listener.accept_game(&|| inbox.wake()) {
                // However the connection ends, the game is over.
                let _ = answer_every_line(input, &stream, |line| {
                    Ok(inbox.reply_to(line.and_then(messages::trimmed)))
                });
            }
            inbox.close();
            inbox.wake();
        });
        started.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        let (owes_answer, just_answered, closed, next, refusal) = Default::default();
        let spool = is_run.then(RefCell::default);
        Ok(Self {
            listener,
            inbox,
            purpose,
            spool,
            owes_answer,
            just_answered,
            closed,
            next,
            refusal,
        })
    }

    pub fn is_closed(&self) -> bool {
        self.closed.get()
    }

    /// Whether the line at a cursor has not been read before.
    pub fn is_at_end(&self, cursor: Cursor) -> bool {
        self.spool.as_ref().is_none_or(|spool| spool.borrow().end() == cursor)
    }

    /// The line at a cursor, which moves on. `None` if the game has not sent it yet.
    pub fn next_line(&self, cursor: &mut Cursor) -> Result<Option<String>, Error> {
        if let Some(spool) = self.spool.as_ref().filter(|_| !self.is_at_end(*cursor)) {
            let line = spool.borrow().read(cursor);
            return line.map(Some).map_err(|error| {
                Error::new(format!("cannot read the game's lines again: {error}"))
            });
        }
        let received = self.inbox.receive(self.patience());
        self.owes_answer.set(matches!(received, Received::Waiting(_)));
        let line = match received {
            Received::Answered(line) | Received::Waiting(line) => line,
            Received::Nothing => return Ok(None),
            Received::Closed => return self.listen_again().map(|()| None),
        };
        if let Some(mut spool) = self.spool.as_ref().map(RefCell::borrow_mut) {
            let unkept = |error| {
                Error::new(format!("cannot keep the game's lines in a temporary file: {error}"))
            };
            spool
                .push(&line)
                .map_err(unkept)
                .inspect_err(|error| self.reply(Err(error.clone())))?;
            *cursor = spool.end();
        }
        Ok(Some(line))
    }

    /// The line that the game has sent and nobody has read.
    pub fn peek(&self) -> Received {
        self.inbox.peek(self.patience())
    }

    fn patience(&self) -> Duration {
        if self.just_answered.take() { NEXT_LINE_WAIT } else { Duration::ZERO }
    }

    /// Takes the answer to the newest line, and sends it unless a stand-in has.
    pub fn reply(&self, answer: Result<String, Error>) {
        self.refusal.replace(answer.as_ref().err().cloned());
        if self.owes_answer.take() {
            self.inbox.send(answer);
            self.just_answered.set(true);
        }
    }

    fn listen_again(&self) -> Result<(), Error> {
        if !self.closed.replace(true) {
            let next = Self::open(self.listener.hand_on(), self.purpose)?;
            if let Some(waker) = self.inbox.waker.get() {
                next.inbox.waker.get_or_init(|| waker.clone());
            }
            self.next.replace(Some(Box::new(next)));
        }
        Ok(())
    }

    /// The connection of the next game, once that has spoken.
    pub fn take_next(&self) -> Option<Self> {
        self.next.borrow_mut().take_if(|next| next.inbox.has_waiting_line()).map(|next| *next)
    }

    pub fn notice(&self, has_level: bool) -> Option<String> {
        if let Some(next) = &*self.next.borrow() {
            return next.notice(false);
        }
        if !self.listener.has_game() {
            let what = if has_level { " to ask for levels" } else { "" };
            return Some(format!("Waiting for your game{what} on {}", self.listener.address));
        }
        let refusal = self.refusal.borrow();
        refusal.as_ref().map(|error| format!("The game's last line was refused: {error}"))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.listener.close();
        self.inbox.close();
    }
}
