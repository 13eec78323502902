//! The state of a thing while a scene plays.

use std::sync::Arc;

use super::{Cell, Kind};
use crate::game::{Entity, Name, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// A room stands in itself, and a door in the first of its two.
    Floor {
        cell: Cell,
        room: u32,
    },
    /// In a container, or carried by a character.
    In(u32),
    Nowhere,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Thing {
    pub kind: Kind,
    /// The piece of the scene that it is, or is a copy of.
    pub piece: u32,
    pub place: Place,
    /// What is in it, latest last: a room's floor, a container's contents, a character's props.
    pub holds: Vec<u32>,
    /// What anyone who sees it knows. The memories of all who do share it.
    pub entity: Arc<Entity>,
}

impl Thing {
    pub fn value(&self, key: &Name) -> &Value {
        self.entity.attributes.value(key).unwrap_or(&Value::Null)
    }

    pub fn is(&self, key: &Name) -> bool {
        *self.value(key) == Value::Bool(true)
    }

    /// Says whether that changed it.
    pub fn set(&mut self, key: &Name, value: impl Into<Value>) -> bool {
        let value = value.into();
        let changes = *self.value(key) != value;
        if changes {
            Arc::make_mut(&mut self.entity).attributes.set(key, value);
        }
        changes
    }

    pub fn cell(&self) -> Option<Cell> {
        self.entity.position.map(|point| point.cell())
    }
}

macro_rules! keys {
    ($($key:ident),*) => {
        /// The attributes and words that the stage itself uses, each made once.
        #[derive(Debug)]
        pub(super) struct WellKnownNames { $(pub $key: Name),* }

        impl Default for WellKnownNames {
            fn default() -> Self {
                Self { $($key: stringify!($key).into()),* }
            }
        }
    };
}

keys!(
    name,
    look,
    room,
    visible,
    missing,
    area,
    open,
    locked,
    key,
    sitter,
    inside,
    holder,
    colours,
    health,
    down,
    seat,
    holding,
    carries,
    facing,
    saying,
    gesture,
    feeling,
    loves,
    hates,
    pace,
    damage,
    north,
    east,
    south,
    west,
    strike,
    catch_radius,
    reach_to_win
);
