//! A game in a program of its own, which connects to the window and speaks the line protocol.
//!
//! Each of its lines is a step. The game waits for its answer, so a pause in the window is a pause
//! in the game. Its lines are kept, and the past is seen by answering them again.

mod connection;
mod conversation;
mod inbox;
mod listener;
mod setup;
mod spool;
mod stand_in;

use std::rc::Rc;

pub use setup::{OutsideSetup, PACED_RATE};

use self::{connection::Connection, conversation::Conversation, spool::Cursor, stand_in::StandIn};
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
}

impl OutsideGame {
    fn start(connection: Connection, is_paced: bool) -> StartedGame {
        let (cursor, conversation) = Default::default();
        let game =
            Box::new(Self { connection: Rc::new(connection), cursor, conversation, is_paced });
        StartedGame { game, actors: Actors::These(Vec::new()), goal: None, seed: 0 }
    }
}

impl LiveGame for OutsideGame {
    fn time(&self) -> f64 {
        self.conversation.last.time
    }

    fn rate(&self) -> f32 {
        if self.is_paced { PACED_RATE } else { UNPACED_RATE }
    }

    fn step(&mut self, controller: &mut Controller) -> Result<bool, Error> {
        let is_new = self.connection.is_at_end(self.cursor);
        let Some(line) = self.connection.next_line(&mut self.cursor)? else { return Ok(false) };
        let answer = self.conversation.answer(&line, controller);
        if is_new {
            self.connection.reply(answer);
        }
        Ok(true)
    }

    fn state(&self) -> State {
        self.conversation.last.state.clone()
    }

    fn actors(&self) -> Vec<Name> {
        self.conversation.actors.clone()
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
        self.connection.notice()
    }

    fn set_mode(&self, mode: RemoteMode) {
        self.connection.inbox.set_mode(mode);
    }

    fn delegate(&self, controller: &Controller, breakpoints: &[Breakpoint]) {
        let inbox = &self.connection.inbox;
        inbox.withdraw_if(|stand_in| stand_in.breakpoints != breakpoints);
        if !self.is_paced {
            inbox.delegate(|| StandIn::new(&self.conversation, controller, breakpoints));
        }
    }

    fn withdraw(&self) {
        self.connection.inbox.withdraw_if(|_| true);
    }

    fn is_ahead(&self) -> bool {
        self.connection.inbox.is_ahead()
    }

    fn relaunched(&self) -> Option<StartedGame> {
        Some(Self::start(self.connection.take_next()?, self.is_paced))
    }
}
