//! Pins, which are regression tests for a library: moments of any game, each with what one actor is
//! expected to do there.
//!
//! A pin carries the moments that led up to it, so it stays valid when its trace is trimmed or
//! removed, and a library reaches it with its goals as far along as they were.

mod check;
mod file;

use serde::{Deserialize, Serialize};

pub use check::{Cause, PinFailure};

use crate::{
    game::{Call, Error, Game, Name, Record, Tick},
    library::Library,
    planner::Actors,
    trace::{Entry, Trace},
};

pub const FOLDER: &str = "pins";
pub const ENDING: &str = ".pin.json";

/// How many entries before the pinned one are kept, of those at which something happened.
const MAX_LEAD_UP: usize = 300;

/// A moment of a game, what led up to it, and what one actor is expected to do there.
#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub terms: Terms,
    /// What led up to the pinned moment.
    pub lead_up: Vec<Entry>,
    pub moment: Tick,
}

/// What a pin asks, and of whom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Terms {
    pub game: Name,
    /// The name of the library that is held to it. Without one, every library of the game is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// The trace or run that it was taken from.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub from: String,
    /// What the side pursues, if not the library's top goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Call>,
    /// The side.
    pub actors: Actors,
    pub actor: Name,
    pub expect: Expected,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Expected {
    Nothing,
    /// An argument that is left out may be anything.
    Action {
        name: Name,
        #[serde(default)]
        args: Record,
    },
}

impl Pin {
    /// Pins an entry of a trace, expecting what the actor was doing once that entry was over.
    pub fn at(trace: &Trace, entry: usize, actor: &Name) -> Result<Self, Error> {
        let moment = trace.entries.get(entry).map(|entry| entry.tick.clone());
        let moment =
            moment.ok_or_else(|| Error::new(format!("{} has no such moment", trace.name)))?;
        if moment.state.entity(actor).is_none() {
            return Err(Error::new(format!("{actor} is not there at time {}", moment.time)));
        }
        let is_eventful = |it: &Entry| {
            !(it.actions.is_empty() && it.tick.ended.is_empty() && it.tick.events.is_empty())
        };
        let first = (0..entry)
            .rev()
            .filter(|it| is_eventful(&trace.entries[*it]))
            .nth(MAX_LEAD_UP)
            .unwrap_or(0);
        let mut lead_up = trace.excerpt(first..entry).entries;
        lead_up.retain(is_eventful);
        for entry in &mut lead_up {
            entry.image = None;
            for shown in &mut entry.actions {
                shown.annotations.clear();
            }
        }
        let mut actors: Vec<Name> = Vec::new();
        for id in trace.actions().map(|(_, shown)| &shown.action.actor).chain([actor]) {
            actors.extend((!actors.contains(id)).then(|| id.clone()));
        }
        let terms = Terms {
            game: trace.header.game.clone(),
            library: None,
            from: trace.name.clone(),
            goal: trace.header.correction.as_ref().and_then(|correction| correction.goal.clone()),
            actors: Actors::These(actors),
            actor: actor.clone(),
            expect: Expected::shown(trace, entry, std::slice::from_ref(actor))
                .pop()
                .unwrap_or(Expected::Nothing),
        };
        Ok(Self { terms, lead_up, moment })
    }

    /// Whether the pin applies to the library of this name.
    pub fn is_for(&self, name: &str, library: &Library) -> bool {
        self.terms.game == library.game.name
            && self.terms.library.as_ref().is_none_or(|own| own == name)
    }

    /// The error for a pin that applies to no library.
    pub fn orphaned(&self) -> Error {
        Error::new(match &self.terms.library {
            Some(name) => {
                format!(
                    "it is for the library {name}, and the project has none of that name for {}",
                    self.terms.game
                )
            }
            None => format!("the project has no library for {}; learn one first", self.terms.game),
        })
    }
}

impl Expected {
    /// What each of these actors was doing once an entry was over.
    pub fn shown(trace: &Trace, entry: usize, actors: &[Name]) -> Vec<Self> {
        let mut spans = trace.spans();
        spans.retain(|span| (span.start..span.end).contains(&entry));
        let doing =
            |actor: &Name| match spans.iter().rfind(|span| span.shown.action.actor == *actor) {
                Some(span) => Self::Action {
                    name: span.shown.action.name.clone(),
                    args: span.shown.action.args.clone(),
                },
                None => Self::Nothing,
            };
        actors.iter().map(doing).collect()
    }

    /// As `Build(Barracks, anything)`, or `nothing`.
    pub fn in_words(&self, game: &Game) -> String {
        let Self::Action { name, args } = self else { return "nothing".into() };
        let params = game.action(name).map_or(&[][..], |action| &action.params);
        let args = params
            .iter()
            .map(|param| args.value(&param.name).cloned().unwrap_or_else(|| "anything".into()));
        Call::new(name, args.collect()).to_string()
    }
}
