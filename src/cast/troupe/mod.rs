//! Runs a cast. Each character has a stack of behaviors, of which the top one runs.
//!
//! A tick has four passes. Characters take in what they saw and carry on; those with a cue act on
//! it; those with nothing running resume or choose; and the game is told what changed.

mod character;
mod choose;
mod collaborate;
mod explain;
mod happening;
mod idle;
mod keys;
mod notice;
mod perform;
mod respond;
mod saved;
mod spatial;
mod tick;
mod watch;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use character::StartCause;
pub use choose::{BehaviorChoice, BehaviorObstacle, Weighing};
pub use explain::{BehaviorStatus, CharacterSnapshot, MotiveLevel, StackEntry};
pub use happening::{Beat, Happening, Outcome};

use self::{
    character::{Character, Presence},
    idle::IdleCache,
    spatial::SpatialIndex,
    tick::TroupeTick,
};
use super::{
    CastFault, Casting, Catalogue, Part,
    compiled::{CompiledCast, part_faults},
};
use crate::{
    game::{Error, Name, Tick},
    library::Library,
    planner::{Decision, SoloPlanner},
};

/// The characters of a cast, playing. Clones share the roles and the library.
#[derive(Clone, Debug)]
pub struct Troupe {
    compiled: Arc<CompiledCast>,
    library: Arc<Library>,
    planner: SoloPlanner,
    characters: Vec<Character>,
    /// One for each character.
    idle_caches: Vec<IdleCache>,
    spatial: SpatialIndex,
    index_by_actor: FxHashMap<Name, u32>,
    time: Option<f64>,
    /// Of the last tick.
    happenings: Vec<Happening>,
    keeps_choices: bool,
}

impl Troupe {
    /// Whatever [`super::faults`] finds is left out.
    pub fn new(library: Arc<Library>, casting: &Casting, catalogue: &Catalogue, seed: u64) -> Self {
        let mut troupe = Self {
            compiled: Arc::new(CompiledCast::new(casting, catalogue, &library, None).0),
            planner: SoloPlanner::new(library.clone(), seed),
            library,
            characters: Vec::with_capacity(casting.parts.len()),
            idle_caches: Vec::with_capacity(casting.parts.len()),
            spatial: SpatialIndex::default(),
            index_by_actor: FxHashMap::default(),
            time: None,
            happenings: Vec::new(),
            keeps_choices: false,
        };
        for part in &casting.parts {
            if !troupe.index_by_actor.contains_key(&part.actor) {
                troupe.add_character(part);
            }
        }
        troupe
    }

    pub fn library(&self) -> &Arc<Library> {
        &self.library
    }

    /// From now on, each character keeps how it weighed its last choice. This changes no decision.
    pub fn keep_choices(&mut self) {
        self.keeps_choices = true;
    }

    /// Gives an actor a role from the next tick on, in place of any that it has.
    pub fn cast(&mut self, part: &Part) -> Result<(), Error> {
        let fault = part_faults(&self.compiled, part, None).into_iter().next();
        fault.map_or(Ok(()), |fault: CastFault| Err(fault.into_error()))?;
        match self.character_mut(&part.actor) {
            Ok(character) => character.requested_part = Some(Box::new(Some(part.clone()))),
            Err(_) => self.add_character(part),
        }
        Ok(())
    }

    fn add_character(&mut self, part: &Part) {
        let Some(character) = Character::new(part, &self.compiled) else { return };
        let vacant = || {
            self.characters.iter().position(|character| character.presence == Presence::Dismissed)
        };
        let index = if self.index_by_actor.len() < self.characters.len() { vacant() } else { None };
        self.index_by_actor
            .insert(part.actor.clone(), index.unwrap_or(self.characters.len()) as u32);
        match index {
            Some(index) => {
                (self.characters[index], self.idle_caches[index]) =
                    (character, IdleCache::default())
            }
            None => {
                self.characters.push(character);
                self.idle_caches.push(IdleCache::default());
            }
        }
    }

    /// Takes an actor out of the cast. The next decision cancels its action.
    pub fn dismiss(&mut self, actor: &Name) -> Result<(), Error> {
        self.character_mut(actor).map(|character| character.requested_part = Some(Box::new(None)))
    }

    /// Leaves a character to someone else. Its behavior is interrupted, and its action is not
    /// cancelled.
    pub fn take_over(&mut self, actor: &Name) -> Result<(), Error> {
        self.character_mut(actor).map(|character| {
            (character.taken_over, character.told, character.motor) = (true, None, None)
        })
    }

    pub fn hand_back(&mut self, actor: &Name) -> Result<(), Error> {
        self.character_mut(actor).map(|character| character.taken_over = false)
    }

    fn index_of(&self, actor: &Name) -> Result<usize, Error> {
        let index = self.index_by_actor.get(actor).map(|index| *index as usize);
        index.ok_or_else(|| Error::new(format!("{actor} has no part in the cast")))
    }

    fn character_mut(&mut self, actor: &Name) -> Result<&mut Character, Error> {
        let index = self.index_of(actor)?;
        self.idle_caches[index] = IdleCache::default();
        Ok(&mut self.characters[index])
    }

    pub fn actors(&self) -> impl Iterator<Item = &Name> {
        self.actors_by_index().flatten()
    }

    /// The actor at each index that [`Self::tick_with`] passes on. `None` where one was dismissed.
    pub fn actors_by_index(&self) -> impl Iterator<Item = Option<&Name>> {
        self.characters.iter().map(|it| Some(&it.id).filter(|_| it.presence != Presence::Dismissed))
    }

    pub fn time(&self) -> Option<f64> {
        self.time
    }

    /// What began, ended or changed in the last tick.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// Takes in a moment that all characters know alike, and decides. A tick that is refused
    /// changes nothing.
    pub fn tick(&mut self, tick: &Tick) -> Result<Decision, Error> {
        self.tick_with(tick, &|_, _| None)
    }

    /// As [`Self::tick`], where `view` gives a character, by its index and id, the state and the
    /// events that it alone knows. Ended actions count from `common` and from their actor's own
    /// view. A character is on stage while it is in the state that it goes by.
    pub fn tick_with<'a>(
        &mut self,
        common: &'a Tick,
        view: &dyn Fn(usize, &Name) -> Option<&'a Tick>,
    ) -> Result<Decision, Error> {
        if !common.time.is_finite() {
            return Err(Error::new("the time is not a finite number"));
        }
        if let Some(before) = self.time.filter(|before| common.time < *before) {
            return Err(Error::new(format!(
                "time runs backwards, from {before} to {}",
                common.time
            )));
        }
        let before = self.time.replace(common.time).unwrap_or(common.time);
        // Room for as many as last time is kept, but not for a burst such as the first tick's.
        self.happenings.shrink_to(2 * self.happenings.len());
        self.happenings.clear();
        self.spatial.follow(&common.state);
        self.planner.see(common);
        let (compiled, library) = (self.compiled.clone(), self.library.clone());
        let views: Vec<&Tick> = self
            .characters
            .iter()
            .enumerate()
            .map(|(index, it)| view(index, &it.id).unwrap_or(common))
            .collect();
        Ok(TroupeTick::new(self, &compiled, &library, common, &views, before).decide())
    }
}
