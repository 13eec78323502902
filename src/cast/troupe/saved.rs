//! Saving a troupe in mid-run, so that it goes on identically.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    Cause, Troupe,
    character::{Character, Frame, Presence},
    lull::Lull,
};
use crate::{
    game::{
        Error,
        json::{self, Format},
    },
    library::Id,
    planner::SavedPursuit,
};

const FORMAT: Format = Format { kind: "troupe", version: 1 };

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Saved {
    format: String,
    shape: Id,
    time: Option<f64>,
    characters: Vec<Character>,
    /// One for each frame of each character.
    pursuits: Vec<Option<SavedPursuit>>,
    #[cfg_attr(feature = "cli", schemars(schema_with = "crate::planner::Planner::save_schema"))]
    coach: Box<RawValue>,
}

impl Troupe {
    #[cfg(feature = "cli")]
    pub(crate) fn save_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Saved>(generator)
    }

    /// One line of JSON.
    pub fn save(&self) -> String {
        let frames = self.characters.iter().flat_map(|character| &character.stack);
        json::line(&Saved {
            format: FORMAT.tag(),
            shape: self.repertoire.shape,
            time: self.time,
            characters: self.characters.clone(),
            pursuits: frames
                .map(|frame| frame.pursuit.as_ref().map(|pursuit| pursuit.saved()))
                .collect(),
            coach: RawValue::from_string(self.coach.save()).unwrap_or_default(),
        })
    }

    /// Replaces all characters by those that were saved. A save that is refused changes nothing.
    pub fn restore(&mut self, text: &str) -> Result<(), Error> {
        let Saved { shape, time, mut characters, pursuits, coach: saved_coach, .. } =
            FORMAT.parse(text)?;
        if shape != self.repertoire.shape {
            return Err(Error::new(
                "this was saved with other roles than the cast has; start the cast again",
            ));
        }
        let mut coach = self.coach.clone();
        coach.restore(saved_coach.get())?;
        let damaged = |character: &Character| {
            Error::new(format!("what was saved of {} is damaged", character.id))
        };
        let (mut places, mut pursuits) = (FxHashMap::default(), pursuits.into_iter());
        for place in 0..characters.len() {
            let character = &characters[place];
            let is_new = character.presence == Presence::Dismissed
                || places.insert(character.id.clone(), place as u32).is_none();
            let revived = character.stack.iter().map(|_| match pursuits.next()? {
                Some(saved) => coach.revive(saved).map(|pursuit| Some(Box::new(pursuit))),
                None => Some(None),
            });
            let revived = revived
                .collect::<Option<Vec<_>>>()
                .filter(|_| is_new && self.is_sound(&characters, place));
            let revived = revived.ok_or_else(|| damaged(character))?;
            for (frame, pursuit) in characters[place].stack.iter_mut().zip(revived) {
                frame.pursuit = pursuit;
            }
        }
        (self.characters, self.places, self.coach, self.time) = (characters, places, coach, time);
        self.lulls = vec![Lull::default(); self.characters.len()];
        self.happenings.clear();
        Ok(())
    }

    /// Whether all that a character points to is there, and its partners point back.
    fn is_sound(&self, characters: &[Character], me: usize) -> bool {
        let character = &characters[me];
        let Some(role) = self.repertoire.roles.get(character.role as usize) else { return false };
        let is_alert = |alert: u32| (alert as usize) < role.alerts.len();
        let is_mutual = |frame: &Frame, partner: usize| {
            let theirs =
                characters.get(partner).and_then(|it| it.stack.get(it.level_of(frame.rank)?));
            partner != me
                && theirs.and_then(|it| it.bond).is_some_and(|bond| bond.partner as usize == me)
        };
        let fits = |frame: &Frame| {
            role.routines
                .get(frame.routine as usize)
                .is_some_and(|it| frame.turn as usize <= it.goals.len() + 1)
                && !matches!(frame.cause, Cause::Cue(alert) if !is_alert(alert))
                && frame.bond.is_none_or(|bond| is_mutual(frame, bond.partner as usize))
        };
        character.motives.len() == role.written.motives.len()
            && character.stack.is_sorted_by(|lower, upper| lower.rank < upper.rank)
            && character.stack.iter().all(fits)
            && character.pending.iter().all(|pending| is_alert(pending.alert))
    }
}
