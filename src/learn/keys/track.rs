//! One actor's inputs through one trace, entry by entry.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::{
    game::{ActionType, Call, Entity, Game, Name, ParamType, Point, State, controls::Vector},
    trace::{ActionEnding, ShownAction, Trace},
};

/// One actor's inputs in one trace, indexed by entry.
pub(super) struct Track<'a> {
    pub trace: &'a Trace,
    pub actor: &'a Name,
    /// All that the actor was given, in order.
    pub presses: Vec<Press<'a>>,
    /// For each entry, the indices of the presses that are under way once it is over.
    held: Vec<SmallVec<[u32; 2]>>,
}

/// One input, with the entries for which it was held.
pub(super) struct Press<'a> {
    pub shown: &'a ShownAction,
    pub call: Call,
    /// The entries over which it ran, half-open and never empty.
    pub start: usize,
    pub end: usize,
    pub ending: ActionEnding,
}

/// Whether an action could be a key or a stick: it takes no entity and no position.
pub(super) fn is_plain(action: &ActionType) -> bool {
    let names_something =
        action.params.iter().any(|it| matches!(it.kind, ParamType::Entity | ParamType::Position));
    action.skill.is_none() && !names_something
}

impl<'a> Track<'a> {
    /// One for each actor that was given something.
    pub fn all(game: &Game, trace: &'a Trace) -> Vec<Self> {
        let mut presses: BTreeMap<&Name, Vec<Press<'_>>> = BTreeMap::new();
        for span in trace.spans_in(game) {
            if let Ok(call) = game.conform_action(&span.shown.action) {
                let (start, end) = (span.start, span.end.max(span.start + 1));
                let press = Press { shown: span.shown, call, start, end, ending: span.ending };
                presses.entry(&span.shown.action.actor).or_default().push(press);
            }
        }
        let track = |(actor, presses): (&'a Name, Vec<Press<'a>>)| {
            let mut held =
                vec![SmallVec::new(); presses.iter().map(|press| press.end).max().unwrap_or(0)];
            for (index, press) in (0..).zip(&presses) {
                for own in &mut held[press.start..press.end] {
                    own.push(index);
                }
            }
            Self { trace, actor, presses, held }
        };
        presses.into_iter().map(track).collect()
    }

    /// The entries from its first input to its last, as far as there is a next one to show their
    /// effect.
    pub fn active(&self) -> std::ops::Range<usize> {
        self.presses.first().map_or(0, |press| press.start)..self.held.len().min(self.last())
    }

    pub fn last(&self) -> usize {
        self.trace.entries.len().saturating_sub(1)
    }

    pub fn held(&self, entry: usize) -> impl Iterator<Item = &Press<'a>> + Clone {
        self.held.get(entry).into_iter().flatten().map(|index| &self.presses[*index as usize])
    }

    /// Past the last entry, this is the last one's state.
    pub fn state(&self, entry: usize) -> &'a State {
        &self.trace.entries[entry.min(self.last())].tick.state
    }

    pub fn time(&self, entry: usize) -> f64 {
        self.trace.entries[entry.min(self.last())].tick.time
    }

    pub fn entity(&self, entry: usize) -> Option<&'a Entity> {
        self.state(entry).entity(self.actor)
    }

    pub fn position(&self, entry: usize) -> Option<Point> {
        self.entity(entry)?.position
    }

    /// From this entry to the next.
    pub fn displacement(&self, entry: usize) -> Option<Vector> {
        Some(Vector::between(self.position(entry)?, self.position(entry + 1)?))
    }

    /// From this entry to the next.
    pub fn velocity(&self, entry: usize) -> Option<Vector> {
        let duration = self.time(entry + 1) - self.time(entry);
        self.displacement(entry).filter(|_| duration > 0.0).map(|by| by * (1.0 / duration))
    }

    /// All but the actor.
    pub fn others(&self, entry: usize) -> impl Iterator<Item = &'a Entity> + Clone + use<'a> {
        let actor = self.actor;
        self.state(entry).of_kind(None).filter(move |entity| entity.id != *actor)
    }
}
