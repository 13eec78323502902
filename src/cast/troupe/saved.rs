//! Saving a troupe in mid-run, so that it goes on identically.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    StartCause, Troupe,
    character::{Character, Presence, StackFrame},
    idle::IdleCache,
};
use crate::{
    game::{
        Error,
        json::{self, Format},
    },
    library::Id,
    planner::SavedGoalRun,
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
    #[serde(rename = "pursuits")]
    goal_runs: Vec<Option<SavedGoalRun>>,
    #[cfg_attr(feature = "cli", schemars(schema_with = "crate::planner::Planner::save_schema"))]
    #[serde(rename = "coach")]
    planner: Box<RawValue>,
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
            shape: self.compiled.shape,
            time: self.time,
            characters: self.characters.clone(),
            goal_runs: frames
                .map(|frame| frame.goal_run.as_ref().map(|goal_run| goal_run.saved()))
                .collect(),
            planner: RawValue::from_string(self.planner.save()).unwrap_or_default(),
        })
    }

    /// Replaces all characters by those that were saved. A save that is refused changes nothing.
    pub fn restore(&mut self, text: &str) -> Result<(), Error> {
        let Saved { shape, time, mut characters, goal_runs, planner: saved_coach, .. } =
            FORMAT.parse(text)?;
        if shape != self.compiled.shape {
            return Err(Error::new(
                "this was saved with other roles than the cast has; start the cast again",
            ));
        }
        let mut planner = self.planner.clone();
        planner.restore(saved_coach.get())?;
        let damaged = |character: &Character| {
            Error::new(format!("what was saved of {} is damaged", character.id))
        };
        let (mut index_by_actor, mut goal_runs) = (FxHashMap::default(), goal_runs.into_iter());
        for index in 0..characters.len() {
            let character = &characters[index];
            let is_new = character.presence == Presence::Dismissed
                || index_by_actor.insert(character.id.clone(), index as u32).is_none();
            let revived = character.stack.iter().map(|_| match goal_runs.next()? {
                Some(saved) => {
                    planner.restore_goal_run(saved).map(|goal_run| Some(Box::new(goal_run)))
                }
                None => Some(None),
            });
            let revived = revived
                .collect::<Option<Vec<_>>>()
                .filter(|_| is_new && self.is_sound(&characters, index));
            let revived = revived.ok_or_else(|| damaged(character))?;
            for (frame, goal_run) in characters[index].stack.iter_mut().zip(revived) {
                frame.goal_run = goal_run;
            }
        }
        (self.characters, self.index_by_actor, self.planner, self.time) =
            (characters, index_by_actor, planner, time);
        self.idle_caches = vec![IdleCache::default(); self.characters.len()];
        self.happenings.clear();
        Ok(())
    }

    /// Whether all that a character points to is there, and its partners point back.
    fn is_sound(&self, characters: &[Character], me: usize) -> bool {
        let character = &characters[me];
        let Some(role) = self.compiled.roles.get(character.role as usize) else { return false };
        let is_cue = |cue: u32| (cue as usize) < role.cues.len();
        let is_mutual = |frame: &StackFrame, partner: usize| {
            let theirs =
                characters.get(partner).and_then(|it| it.stack.get(it.level_of(frame.rank)?));
            partner != me
                && theirs
                    .and_then(|it| it.partnership)
                    .is_some_and(|partnership| partnership.partner as usize == me)
        };
        let fits = |frame: &StackFrame| {
            role.behaviors
                .get(frame.behavior as usize)
                .is_some_and(|it| frame.turn as usize <= it.goals.len() + 1)
                && !matches!(frame.cause, StartCause::Cue(cue) if !is_cue(cue))
                && frame
                    .partnership
                    .is_none_or(|partnership| is_mutual(frame, partnership.partner as usize))
        };
        character.motives.len() == role.written.motives.len()
            && character.stack.is_sorted_by(|lower, upper| lower.rank < upper.rank)
            && character.stack.iter().all(fits)
            && character.pending.iter().all(|pending| is_cue(pending.cue))
    }
}
