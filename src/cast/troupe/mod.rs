//! Runs a cast. Each character has a stack of behaviors, of which the top one runs.
//!
//! A tick has four passes. Characters take in what they saw and carry on; those with a cue act on it; those with
//! nothing running resume or choose; and the game is told what changed.

mod character;
mod chart;
mod choose;
mod collaborate;
mod explain;
mod happening;
mod keys;
mod lull;
mod notice;
mod perform;
mod respond;
mod round;
mod saved;
mod watch;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use character::Cause;
pub use choose::{Choice, Obstacle, Weighing};
pub use explain::{Gauge, Layer, Portrait, Standing};
pub use happening::{Beat, Happening, Outcome};

use self::{
    character::{Character, Presence},
    chart::Chart,
    lull::Lull,
    round::Round,
};
use super::{
    Casting, Catalogue, Fault, Part,
    repertoire::{Repertoire, part_faults},
};
use crate::{
    game::{Error, Name, Tick},
    library::Library,
    planner::{Coach, Decision},
};

/// The characters of a cast, playing. Clones share the roles and the library.
#[derive(Clone, Debug)]
pub struct Troupe {
    repertoire: Arc<Repertoire>,
    library: Arc<Library>,
    coach: Coach,
    characters: Vec<Character>,
    /// One for each character.
    lulls: Vec<Lull>,
    chart: Chart,
    places: FxHashMap<Name, u32>,
    time: Option<f64>,
    /// Of the last tick.
    happenings: Vec<Happening>,
    keeps_choices: bool,
}

impl Troupe {
    /// Whatever [`super::faults`] finds is left out.
    pub fn new(library: Arc<Library>, casting: &Casting, catalogue: &Catalogue, seed: u64) -> Self {
        let mut troupe = Self {
            repertoire: Arc::new(Repertoire::new(casting, catalogue, &library, None).0),
            coach: Coach::new(library.clone(), seed),
            library,
            characters: Vec::with_capacity(casting.parts.len()),
            lulls: Vec::with_capacity(casting.parts.len()),
            chart: Chart::default(),
            places: FxHashMap::default(),
            time: None,
            happenings: Vec::new(),
            keeps_choices: false,
        };
        for part in &casting.parts {
            if !troupe.places.contains_key(&part.actor) {
                troupe.enrol(part);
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
        let fault = part_faults(&self.repertoire, part, None).into_iter().next();
        fault.map_or(Ok(()), |fault: Fault| Err(fault.into_error()))?;
        match self.character_mut(&part.actor) {
            Ok(character) => character.order = Some(Box::new(Some(part.clone()))),
            Err(_) => self.enrol(part),
        }
        Ok(())
    }

    fn enrol(&mut self, part: &Part) {
        let Some(character) = Character::new(part, &self.repertoire) else { return };
        let vacant = || {
            self.characters.iter().position(|character| character.presence == Presence::Dismissed)
        };
        let place = if self.places.len() < self.characters.len() { vacant() } else { None };
        self.places.insert(part.actor.clone(), place.unwrap_or(self.characters.len()) as u32);
        match place {
            Some(place) => {
                (self.characters[place], self.lulls[place]) = (character, Lull::default())
            }
            None => {
                self.characters.push(character);
                self.lulls.push(Lull::default());
            }
        }
    }

    /// Takes an actor out of the cast. The next decision cancels its action.
    pub fn dismiss(&mut self, actor: &Name) -> Result<(), Error> {
        self.character_mut(actor).map(|character| character.order = Some(Box::new(None)))
    }

    /// Leaves a character to someone else. Its behavior is interrupted, and its action is not cancelled.
    pub fn take_over(&mut self, actor: &Name) -> Result<(), Error> {
        self.character_mut(actor)
            .map(|character| (character.lent, character.told, character.motor) = (true, None, None))
    }

    pub fn hand_back(&mut self, actor: &Name) -> Result<(), Error> {
        self.character_mut(actor).map(|character| character.lent = false)
    }

    fn place(&self, actor: &Name) -> Result<usize, Error> {
        let place = self.places.get(actor).map(|place| *place as usize);
        place.ok_or_else(|| Error::new(format!("{actor} has no part in the cast")))
    }

    fn character_mut(&mut self, actor: &Name) -> Result<&mut Character, Error> {
        let place = self.place(actor)?;
        self.lulls[place] = Lull::default();
        Ok(&mut self.characters[place])
    }

    pub fn actors(&self) -> impl Iterator<Item = &Name> {
        self.places().flatten()
    }

    /// Who has each of the places that [`Self::tick_with`] passes on. A place that was vacated has nobody.
    pub fn places(&self) -> impl Iterator<Item = Option<&Name>> {
        self.characters.iter().map(|it| Some(&it.id).filter(|_| it.presence != Presence::Dismissed))
    }

    pub fn time(&self) -> Option<f64> {
        self.time
    }

    /// What began, ended or changed in the last tick.
    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// Takes in a moment that all characters know alike, and decides. A tick that is refused changes nothing.
    pub fn tick(&mut self, tick: &Tick) -> Result<Decision, Error> {
        self.tick_with(tick, &|_, _| None)
    }

    /// As [`Self::tick`], where `view` gives a character, by its place and id, the state and the events that it alone
    /// knows. Ended actions count from `common` and from their actor's own view. A character is on stage while it is
    /// in the state that it goes by.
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
        self.happenings = Vec::new();
        self.chart.follow(&common.state);
        self.coach.see(common);
        let (repertoire, library) = (self.repertoire.clone(), self.library.clone());
        let views: Vec<&Tick> = self
            .characters
            .iter()
            .enumerate()
            .map(|(place, it)| view(place, &it.id).unwrap_or(common))
            .collect();
        Ok(Round::new(self, &repertoire, &library, common, &views, before).play())
    }
}
