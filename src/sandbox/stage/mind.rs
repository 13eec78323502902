//! What one character knows and feels.

use std::{collections::VecDeque, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Event, thing::Place};
use crate::game::{Entity, Name, Record, State};

/// A feeling at least this far from zero is love or hate.
pub const STRONG_FEELING: i32 = 50;

/// An inbox that is never read keeps at most this many events, and as many ended actions.
const MAX_UNREAD: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub enum Passion {
    Loves,
    Hates,
}

impl Passion {
    pub fn of(feeling: i32) -> Option<Self> {
        (feeling.abs() >= STRONG_FEELING).then_some(if feeling > 0 {
            Self::Loves
        } else {
            Self::Hates
        })
    }

    pub fn as_str(self) -> &'static str {
        if self == Self::Loves { "loves" } else { "hates" }
    }
}

/// What a character has heard or read of someone's heart. It may be a lie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Claim {
    pub who: Name,
    pub passion: Passion,
    pub toward: Name,
    /// The speaker, or the thing that was read.
    pub source: Name,
}

/// What has happened to a character since its last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct News {
    pub ended: bool,
    pub events: bool,
    /// Its view is no longer the same.
    pub changed: bool,
}

impl News {
    pub fn any(self) -> bool {
        self.ended || self.events || self.changed
    }
}

/// A thing as it was last seen or heard of.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Belief {
    pub thing: u32,
    pub place: Place,
    pub visible: bool,
    pub entity: Arc<Entity>,
}

/// The events and ended actions that wait for the character's next tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Inbox {
    pub ended: VecDeque<bool>,
    pub events: VecDeque<Arc<Event>>,
    pub changed: bool,
}

impl Inbox {
    pub fn news(&self) -> News {
        News {
            ended: !self.ended.is_empty(),
            events: !self.events.is_empty(),
            changed: self.changed,
        }
    }
}

fn post<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() >= MAX_UNREAD {
        list.pop_front();
    }
    list.push_back(item);
}

/// One character's beliefs, feelings and unread events.
#[derive(Clone, Debug, Default)]
pub(super) struct Mind {
    /// In the scene's order.
    pub known: Vec<Belief>,
    pub feelings: Vec<(u32, i32)>,
    pub claims: Vec<Claim>,
    pub private: Record,
    pub inbox: Inbox,
    /// A second inbox for a recording, which reads at its own pace.
    pub copy: Option<Box<Inbox>>,
    /// The last view, whose parts the next one shares.
    view: Option<State>,
    view_is_current: bool,
}

impl Mind {
    pub fn knows(&self, thing: u32) -> Option<&Belief> {
        self.known.binary_search_by_key(&thing, |known| known.thing).ok().map(|at| &self.known[at])
    }

    pub fn learn(&mut self, known: Belief) {
        match self.known.binary_search_by_key(&known.thing, |known| known.thing) {
            Ok(at)
                if Arc::ptr_eq(&self.known[at].entity, &known.entity)
                    || self.known[at] == known =>
            {
                return;
            }
            Ok(at) => self.known[at] = known,
            Err(at) => self.known.insert(at, known),
        }
        self.change();
    }

    pub fn forget(&mut self, thing: u32) {
        if let Ok(at) = self.known.binary_search_by_key(&thing, |known| known.thing) {
            self.known.remove(at);
            self.change();
        }
    }

    fn inboxes(&mut self) -> impl Iterator<Item = &mut Inbox> {
        [&mut self.inbox].into_iter().chain(self.copy.as_deref_mut())
    }

    fn change(&mut self) {
        self.view_is_current = false;
        for inbox in self.inboxes() {
            inbox.changed = true;
        }
    }

    pub fn witness(&mut self, event: &Arc<Event>) {
        for inbox in self.inboxes() {
            post(&mut inbox.events, event.clone());
        }
    }

    pub fn end(&mut self, ok: bool) {
        for inbox in self.inboxes() {
            post(&mut inbox.ended, ok);
        }
    }

    pub fn feeling(&self, toward: u32) -> Option<i32> {
        self.feelings.iter().find(|(other, _)| *other == toward).map(|(_, feeling)| *feeling)
    }

    /// Whom it most loves, or most hates.
    pub fn strongest(&self, passion: Passion) -> Option<u32> {
        let felt =
            self.feelings.iter().filter(|(_, feeling)| Passion::of(*feeling) == Some(passion));
        felt.rev().max_by_key(|(_, feeling)| feeling.abs()).map(|(toward, _)| *toward)
    }

    /// All that it knows, on the terrain of `empty`.
    pub fn view(&mut self, empty: &State) -> &State {
        let view = self.view.get_or_insert_with(|| empty.clone());
        if !std::mem::replace(&mut self.view_is_current, true) {
            *view = view.next(
                self.known.iter().map(|known| known.entity.clone()).collect(),
                empty.globals().clone(),
            );
        }
        view
    }
}
