//! A game in a program of its own, which connects to the window and speaks the line protocol.
//!
//! Each of its lines is a step. The game waits for its answer, so a pause in the window is a pause
//! in the game. Its lines are kept, and the past is seen by answering them again.

mod connection;
mod conversation;
mod inbox;
mod level;
mod listener;
mod setup;
mod spool;
mod stand_in;

use std::{cell::Cell, rc::Rc};

pub use setup::{OutsideSetup, PACED_RATE};

use self::{
    connection::Connection, conversation::Conversation, inbox::Received, spool::Cursor,
    stand_in::StandIn,
};
use super::{Breakpoint, Controller, GameEnding, LiveGame, Remote, RemoteMode, StartedGame};
use crate::{
    game::{Error, Name, State},
    planner::Actors,
    project::Waker,
};

/// The lines that the window itself answers in a second, at the usual speed.
const UNPACED_RATE: f32 = 2000.0;

#[derive(Clone)]
struct OutsideGame {
    connection: Rc<Connection>,
    cursor: Cursor,
    conversation: Conversation,
    is_paced: bool,
    /// The time of the tick that is not to be answered until the author goes on.
    stop: Cell<Option<f64>>,
    /// The conversation as that tick will leave it, so that its state can be shown meanwhile.
    stopped: Option<Conversation>,
}

impl OutsideGame {
    fn start(connection: Connection, is_paced: bool, level: Option<u64>) -> StartedGame {
        let (connection, conversation) = (Rc::new(connection), Conversation::new(level));
        let (cursor, stop, stopped) = Default::default();
        let game = Box::new(Self { connection, cursor, conversation, is_paced, stop, stopped });
        let seed = level.unwrap_or_default();
        StartedGame { game, actors: Actors::These(Vec::new()), goal: None, seed }
    }

    fn shown(&self) -> &Conversation {
        self.stopped.as_ref().unwrap_or(&self.conversation)
    }

    /// Whether the next line must not be read now: it is the tick to stop at, or might be.
    fn holds_back(&mut self, controller: &Controller) -> bool {
        let Some(time) = self.stop.get() else { return false };
        match self.connection.peek() {
            Received::Waiting(line) => {
                self.stopped = self.conversation.at_tick(&line, controller, time);
                self.stop.set(Some(time).filter(|_| self.stopped.is_none()));
                self.stopped.is_some()
            }
            Received::Nothing => true,
            Received::Answered(_) | Received::Closed => false,
        }
    }
}

impl LiveGame for OutsideGame {
    fn time(&self) -> f64 {
        self.shown().last.time
    }

    fn rate(&self) -> f32 {
        if self.is_paced { PACED_RATE } else { UNPACED_RATE }
    }

    fn step(&mut self, controller: &mut Controller) -> Result<bool, Error> {
        let is_new = self.connection.is_at_end(self.cursor);
        if is_new && self.holds_back(controller) {
            return Ok(false);
        }
        let Some(line) = self.connection.next_line(&mut self.cursor)? else { return Ok(false) };
        self.stopped = None;
        let answer = self.conversation.answer(&line, controller);
        if is_new {
            self.connection.reply(answer);
        }
        Ok(true)
    }

    fn state(&self) -> State {
        self.shown().last.state.clone()
    }

    fn actors(&self) -> Vec<Name> {
        self.shown().actors.clone()
    }

    fn snapshot(&self) -> Box<dyn LiveGame> {
        Box::new(self.clone())
    }

    fn ending(&self) -> Option<GameEnding> {
        (self.connection.is_closed() && self.connection.is_at_end(self.cursor))
            .then_some(GameEnding::Over)
    }

    fn remote(&self) -> Option<&dyn Remote> {
        Some(self)
    }
}

impl Remote for OutsideGame {
    fn wake_with(&self, waker: Waker) {
        self.connection.inbox.waker.get_or_init(|| waker);
    }

    fn notice(&self) -> Option<String> {
        self.connection.notice(self.conversation.level.is_some())
    }

    fn set_mode(&self, mode: RemoteMode) {
        self.connection.inbox.set_mode(mode);
    }

    fn delegate(&self, controller: &Controller, breakpoints: &[Breakpoint]) {
        let inbox = &self.connection.inbox;
        inbox.withdraw_if(|stand_in| stand_in.breakpoints != breakpoints);
        if !self.is_paced {
            inbox.delegate(|| {
                StandIn::new(&self.conversation, controller, breakpoints, self.stop.get())
            });
        }
    }

    fn withdraw(&self) {
        self.connection.inbox.withdraw_if(|_| true);
    }

    fn is_ahead(&self) -> bool {
        self.connection.inbox.is_ahead()
    }

    fn relaunched(&self) -> Option<StartedGame> {
        Some(Self::start(self.connection.take_next()?, self.is_paced, None))
    }

    fn stop_before(&self, time: Option<f64>) {
        self.stop.set(time);
    }

    fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }
}
