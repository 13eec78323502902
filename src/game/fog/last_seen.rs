//! Remembers things as they were when they were last seen.

use std::{hash::Hash, sync::Arc};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Sight;
use crate::game::{Entity, Name, Point};

/// A thing that can be recognised, and looked for where it was.
pub trait Located {
    type Id: Eq + Hash;

    fn id(&self) -> Self::Id;

    fn position(&self) -> Option<Point>;
}

impl Located for Arc<Entity> {
    type Id = Name;

    fn id(&self) -> Name {
        self.id.clone()
    }

    fn position(&self) -> Option<Point> {
        self.position
    }
}

/// The latest sighting of each thing that is in view or may still be where it was.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct LastSeen<T> {
    in_view: Vec<Sighting<T>>,
    /// In the order in which they went out of view.
    remembered: Vec<Sighting<T>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Sighting<T> {
    thing: T,
    time: f64,
}

impl<T> Default for LastSeen<T> {
    fn default() -> Self {
        Self { in_view: Vec::new(), remembered: Vec::new() }
    }
}

impl<T: Located> LastSeen<T> {
    /// Takes in what is in view now. Any other thing is forgotten if its place is in view, unless
    /// it was seen less than `linger` ago.
    pub fn update(&mut self, time: f64, in_view: Vec<T>, sight: &Sight<'_>, linger: f64) {
        let ids: FxHashSet<T::Id> = in_view.iter().map(T::id).collect();
        self.remembered.append(&mut self.in_view);
        self.remembered.retain(|Sighting { thing, time: seen }| {
            let may_be_at = |place| time - seen < linger || !sight.sees(place);
            !ids.contains(&thing.id()) && thing.position().is_some_and(may_be_at)
        });
        self.in_view.extend(in_view.into_iter().map(|thing| Sighting { thing, time }));
    }

    pub fn is_empty(&self) -> bool {
        self.in_view.is_empty() && self.remembered.is_empty()
    }

    /// The things that are out of view.
    pub fn remembered(&self) -> impl Iterator<Item = &T> + Clone {
        self.remembered.iter().map(|sighting| &sighting.thing)
    }
}
