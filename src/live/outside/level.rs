//! The one level that a run hands to a game that asks for levels.

use crate::{
    game::Error,
    messages::{LevelReply, LevelRequest},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Unasked(u64),
    Playing,
    Over,
}

impl Level {
    /// `None` for a line of the level itself.
    pub fn answer(&mut self, line: &str) -> Option<Result<String, Error>> {
        let request = LevelRequest::read(line);
        let (next, reply) = match *self {
            Self::Unasked(level) if request.asks_for_next() => {
                (Self::Playing, LevelReply { level: Some(level), done: false })
            }
            _ if request.asks_for_next() => (Self::Over, LevelReply { level: None, done: true }),
            Self::Playing if request.result().is_some() => (Self::Over, LevelReply::default()),
            Self::Playing => return None,
            _ => return Some(Err(LevelRequest::no_level())),
        };
        *self = next;
        Some(reply.line())
    }
}
