//! Stands between the goal trees and a game that has keys, channels or skills. It turns what the
//! trees want into inputs, tells the game which of those changed, and tells the trees when a skill
//! is over.
//!
//! A key is wanted for as long as its step is. Whether the game ends it after each tick or keeps it
//! down, the game is told only the difference from what it has.

mod obstacles;
mod steer;
mod walk;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize, Serializer};
use smallvec::SmallVec;

use self::{obstacles::BlockedSteps, walk::Walk};
use super::{Decision, Release, compiled::CompiledLibrary};
use crate::game::{Call, Context, Ended, Name, Point, controls::Skill};

/// What one actor is to do, on all its channels.
type Inputs = SmallVec<[Call; 2]>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Motor {
    /// What the game has each actor doing.
    #[serde(serialize_with = "in_order")]
    #[cfg_attr(feature = "cli", schemars(with = "BTreeMap<Name, Vec<Call>>"))]
    told: FxHashMap<Name, Vec<Call>>,
    walks: BTreeMap<Name, Walk>,
    walls: BlockedSteps,
}

/// So that equal motors give equal saves.
fn in_order<S: Serializer>(told: &FxHashMap<Name, Vec<Call>>, to: S) -> Result<S::Ok, S::Error> {
    told.iter().collect::<BTreeMap<_, _>>().serialize(to)
}

impl Motor {
    /// Takes in what the game ended, and gives what has ended for the trees: orders, and skills
    /// that are over.
    pub fn observe(
        &mut self,
        library: &CompiledLibrary,
        context: &Context<'_>,
        ended: &[Ended],
    ) -> Vec<Ended> {
        let mut over = Vec::new();
        for Ended { actor, ok, only } in ended {
            let Some(told) = self.told.get_mut(actor) else { continue };
            for call in
                told.extract_if(.., |call| only.as_ref().is_none_or(|only| *only == call.name))
            {
                match self.walks.get_mut(actor).filter(|walk| walk.is_pressing(&call.name)) {
                    Some(walk) => walk.note_press(*ok),
                    None if library.action(&call.name).is_some_and(|action| action.is_key()) => {}
                    None => {
                        over.push(Ended { actor: actor.clone(), ok: *ok, only: Some(call.name) })
                    }
                }
            }
        }
        self.told.retain(|actor, _| context.state.entity(actor).is_some());
        self.walks.retain(|id, walk| {
            let Some(actor) = context.state.entity(id) else { return false };
            let result =
                walk.observe(library, &Context { actor: Some(actor), ..*context }, &mut self.walls);
            over.extend(result.map(|ok| Ended {
                actor: id.clone(),
                ok,
                only: Some(walk.order.name.clone()),
            }));
            result.is_none()
        });
        over
    }

    /// `wanted` is what the trees want of whom.
    pub fn decide<'a>(
        &mut self,
        library: &CompiledLibrary,
        context: &Context<'_>,
        wanted: impl Iterator<Item = (&'a Name, &'a Call)>,
    ) -> Decision {
        let (mut inputs, mut walkers) =
            (FxHashMap::<&Name, Inputs>::default(), FxHashSet::default());
        inputs.reserve(self.told.len());
        for (id, call) in wanted {
            let own = inputs.entry(id).or_default();
            let context = || Context { actor: context.state.entity(id), ..*context };
            match library.action(&call.name).and_then(|action| action.skill.as_ref()) {
                None => own.push(call.clone()),
                Some(Skill::Steer) => {
                    let pull =
                        call.args.first().and_then(|pull| pull.as_point()).unwrap_or_default();
                    own.extend(steer::inputs(library, &context(), pull.into(), Some(call)));
                }
                Some(Skill::Go { .. }) => {
                    let new = || Walk::new(call.clone());
                    let walk = self.walks.entry(id.clone()).or_insert_with(new);
                    if walk.order != *call {
                        *walk = new();
                    }
                    let mut inputs = walk.inputs(library, &context(), &mut self.walls);
                    steer::hold_steady(&mut inputs, self.told.get(id).map_or(&[], Vec::as_slice));
                    own.extend(inputs);
                    walkers.insert(id);
                }
            }
        }
        self.walks.retain(|id, _| walkers.contains(id));
        self.tell(library, inputs)
    }

    fn tell(
        &mut self,
        library: &CompiledLibrary,
        mut inputs: FxHashMap<&Name, Inputs>,
    ) -> Decision {
        let channel =
            |call: &Call| library.action(&call.name).and_then(|action| action.channel.as_ref());
        let mut decision = Decision::default();
        inputs.retain(|_, calls| !calls.is_empty());
        let idle = self.told.extract_if(|actor, _| !inputs.contains_key(actor));
        decision.cancel =
            idle.filter(|(_, told)| !told.is_empty()).map(|(actor, _)| actor).collect();
        for (actor, mut calls) in inputs {
            // A rule for a channel comes after a skill, and has the last word on it.
            for index in (0..calls.len() - 1).rev() {
                if calls[index + 1..].iter().any(|later| channel(later) == channel(&calls[index])) {
                    calls.remove(index);
                }
            }
            if self.inputs(actor) == &calls[..] {
                continue;
            }
            let told = self.told.entry(actor.clone()).or_default();
            let released =
                told.iter().filter(|old| calls.iter().all(|new| channel(new) != channel(old)));
            decision.release.extend(
                released.map(|old| Release { actor: actor.clone(), name: old.name.clone() }),
            );
            let new = calls.iter().filter(|call| !told.contains(call));
            decision.actions.extend(new.map(|call| library.action_for(actor, call)));
            told.clear();
            told.extend(calls);
        }
        // A hash table's order depends on its past, which a save does not keep.
        decision.cancel.sort_unstable();
        decision.release.sort_by(|a, b| a.actor.cmp(&b.actor));
        decision.actions.sort_by(|a, b| a.actor.cmp(&b.actor));
        decision
    }

    /// Notes an input that the author gave.
    pub fn note_external(&mut self, actor: &Name, call: Call) {
        self.told.insert(actor.clone(), vec![call]);
    }

    /// The route that an actor will take, from where it stands.
    pub fn course(&self, actor: &Name) -> &[Point] {
        self.walks.get(actor).map_or(&[], |walk| &walk.route)
    }

    pub fn walks(&self) -> impl Iterator<Item = (&Name, &Call)> {
        self.walks.iter().map(|(actor, walk)| (actor, &walk.order))
    }

    /// What the game has an actor doing.
    pub fn inputs(&self, actor: &Name) -> &[Call] {
        self.told.get(actor).map_or(&[], Vec::as_slice)
    }
}
