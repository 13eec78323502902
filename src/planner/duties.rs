//! Which job has each actor, found at once however many actors there are.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::crew::Link;
use crate::game::Name;

/// Up to this many are as quickly searched one by one.
const FEW: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Duty {
    pub actor: Name,
    pub chain: Vec<Link>,
    /// Whether the action worked, from when it ends until its job has seen that.
    pub ended: Option<bool>,
    /// Where its action last stood in the team's list.
    #[serde(skip)]
    pub place: usize,
}

/// At most one for each actor, in no particular order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub(super) struct Duties {
    list: Vec<Duty>,
    /// Either empty, or the place of each.
    #[serde(skip)]
    index: FxHashMap<Name, usize>,
}

impl Duties {
    #[inline]
    fn place(&self, actor: &Name) -> Option<usize> {
        if self.index.is_empty() {
            self.list.iter().position(|it| it.actor == *actor)
        } else {
            self.index.get(actor).copied()
        }
    }

    #[inline]
    pub fn of(&self, actor: &Name) -> Option<&Duty> {
        self.place(actor).map(|place| &self.list[place])
    }

    pub fn of_mut(&mut self, actor: &Name) -> Option<&mut Duty> {
        self.place(actor).map(|place| &mut self.list[place])
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Duty> {
        self.list.iter()
    }

    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut Link> {
        self.list.iter_mut().flat_map(|duty| &mut duty.chain)
    }

    /// In place of any that the actor has.
    pub fn give(&mut self, actor: &Name, chain: Vec<Link>, ended: Option<bool>) {
        let duty = Duty { actor: actor.clone(), chain, ended, place: 0 };
        match self.place(actor) {
            Some(place) => self.list[place] = duty,
            None => self.list.push(duty),
        }
        if self.list.len() > FEW || !self.index.is_empty() {
            let unlisted = self.list.iter().enumerate().skip(self.index.len());
            self.index.extend(unlisted.map(|(place, duty)| (duty.actor.clone(), place)));
        }
    }

    pub fn take(&mut self, actor: &Name) -> Option<Duty> {
        self.place(actor).map(|place| self.remove(place))
    }

    pub fn pop(&mut self) -> Option<Duty> {
        self.list.len().checked_sub(1).map(|place| self.remove(place))
    }

    fn remove(&mut self, place: usize) -> Duty {
        let duty = self.list.swap_remove(place);
        if self.index.remove(&duty.actor).is_some() {
            self.index.extend(self.list.get(place).map(|moved| (moved.actor.clone(), place)));
        }
        duty
    }

    /// `stays` may change all but the actor.
    pub fn retain(&mut self, mut stays: impl FnMut(&mut Duty) -> bool) {
        for place in (0..self.list.len()).rev() {
            if !stays(&mut self.list[place]) {
                self.remove(place);
            }
        }
    }
}

impl Hash for Duties {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for Duty { actor, chain, ended, .. } in &self.list {
            (actor, chain, ended).hash(hasher);
        }
    }
}
