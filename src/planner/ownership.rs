//! Which job owns each actor, found in constant time however many actors there are.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::assignments::JobLink;
use crate::game::Name;

/// Up to this many are as quickly searched one by one.
const FEW: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Duty")]
pub(super) struct Ownership {
    pub actor: Name,
    pub chain: Vec<JobLink>,
    /// Whether the action worked, from when it ends until its job has seen that.
    pub ended: Option<bool>,
    /// The index at which its action was last found in the list of wanted actions.
    #[serde(skip)]
    pub action_index: usize,
}

/// At most one for each actor, in no particular order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(transparent)]
#[serde(rename = "Duties")]
pub(super) struct OwnershipTable {
    list: Vec<Ownership>,
    /// Each actor's index in the list. Empty for as long as the list has been short.
    #[serde(skip)]
    by_actor: FxHashMap<Name, usize>,
}

impl OwnershipTable {
    #[inline]
    fn index_of(&self, actor: &Name) -> Option<usize> {
        if self.by_actor.is_empty() {
            self.list.iter().position(|it| it.actor == *actor)
        } else {
            self.by_actor.get(actor).copied()
        }
    }

    #[inline]
    pub fn of(&self, actor: &Name) -> Option<&Ownership> {
        self.index_of(actor).map(|index| &self.list[index])
    }

    pub fn of_mut(&mut self, actor: &Name) -> Option<&mut Ownership> {
        self.index_of(actor).map(|index| &mut self.list[index])
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Ownership> {
        self.list.iter()
    }

    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut JobLink> {
        self.list.iter_mut().flat_map(|ownership| &mut ownership.chain)
    }

    /// Sets an actor's owner, replacing any that it has.
    pub fn give(&mut self, actor: &Name, chain: Vec<JobLink>, ended: Option<bool>) {
        let ownership = Ownership { actor: actor.clone(), chain, ended, action_index: 0 };
        match self.index_of(actor) {
            Some(index) => self.list[index] = ownership,
            None => self.list.push(ownership),
        }
        if self.list.len() > FEW || !self.by_actor.is_empty() {
            let unlisted = self.list.iter().enumerate().skip(self.by_actor.len());
            self.by_actor
                .extend(unlisted.map(|(index, ownership)| (ownership.actor.clone(), index)));
        }
    }

    pub fn take(&mut self, actor: &Name) -> Option<Ownership> {
        self.index_of(actor).map(|index| self.remove(index))
    }

    pub fn pop(&mut self) -> Option<Ownership> {
        self.list.len().checked_sub(1).map(|index| self.remove(index))
    }

    fn remove(&mut self, index: usize) -> Ownership {
        let ownership = self.list.swap_remove(index);
        if self.by_actor.remove(&ownership.actor).is_some() {
            self.by_actor.extend(self.list.get(index).map(|moved| (moved.actor.clone(), index)));
        }
        ownership
    }

    /// `stays` may change all but the actor.
    pub fn retain(&mut self, mut stays: impl FnMut(&mut Ownership) -> bool) {
        for index in (0..self.list.len()).rev() {
            if !stays(&mut self.list[index]) {
                self.remove(index);
            }
        }
    }
}

impl Hash for OwnershipTable {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for Ownership { actor, chain, ended, .. } in &self.list {
            (actor, chain, ended).hash(hasher);
        }
    }
}
