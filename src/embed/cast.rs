use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    Library,
    level::LevelState,
    runtime::{check_ids, check_moment, follow},
};
use crate::{
    cast::{self, CastWithLibrary, Catalogue, Happening, Part},
    game::{
        Ended, Error, Name, Record, State, StateReader, Tick,
        json::{self, Format},
    },
    planner::Decision,
};

/// Roles, who plays them, and the library that they draw on. Clones share it.
#[derive(Clone, Debug)]
pub struct Cast(Arc<CastWithLibrary>);

impl Cast {
    /// Reads what `playact cast export` wrote.
    ///
    /// # Errors
    /// If the text is not a cast, is of a newer version, or holds a library that cannot be read.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        CastWithLibrary::from_json(text).map(|production| Self(Arc::new(production)))
    }

    /// What is wrong in its roles and parts, such as a goal that the library lacks. All else still
    /// runs.
    pub fn faults(&self) -> Vec<Error> {
        let faults = cast::faults(&self.0.casting, &Catalogue::default(), &self.0.library, None);
        faults.into_iter().map(cast::CastFault::into_error).collect()
    }

    /// Its library, to run agents beside the characters.
    pub fn library(&self) -> Library {
        Library(self.0.library.clone())
    }
}

/// Runs the characters of a [`Cast`] in one game: each chooses among its role's behaviors, answers
/// cues and takes up again what was interrupted.
///
/// A call that returns an error has changed nothing.
#[derive(Clone, Debug)]
pub struct Troupe {
    troupe: cast::Troupe,
    level: LevelState,
}

const FORMAT: Format = Format { kind: "troupe", version: 1 };

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Saved {
    format: String,
    level: LevelState,
    #[cfg_attr(feature = "cli", schemars(schema_with = "crate::cast::Troupe::save_schema"))]
    troupe: Box<RawValue>,
}

impl Troupe {
    /// Each character takes its role in the first tick whose state has it.
    pub fn new(cast: &Cast) -> Self {
        Self::with_seed(cast, 0)
    }

    /// The seed settles the choices that are left to chance.
    pub fn with_seed(cast: &Cast, seed: u64) -> Self {
        let troupe =
            cast::Troupe::new(cast.0.library.clone(), &cast.0.casting, &Catalogue::default(), seed);
        Self { troupe, level: LevelState::default() }
    }

    /// Makes [`Self::why`] tell how each behavior was weighed, at some hundred bytes a character.
    #[must_use]
    pub fn with_explanations(mut self) -> Self {
        self.troupe.keep_choices();
        self
    }

    /// Gives an actor a role with these options from the next tick on, in place of any that it has.
    ///
    /// # Errors
    /// If the cast has no such role, or an option is unknown, of the wrong type, or needed and not
    /// given.
    pub fn cast(&mut self, actor: &str, role: &str, options: Record) -> Result<(), Error> {
        self.cast_part(&Part { options, ..Part::new(actor, role) })
    }

    pub(crate) fn cast_part(&mut self, part: &Part) -> Result<(), Error> {
        self.troupe.cast(part)
    }

    /// Takes an actor out of the cast. The next decision cancels its action.
    ///
    /// # Errors
    /// If it has no part.
    pub fn dismiss(&mut self, actor: &str) -> Result<(), Error> {
        self.troupe.dismiss(&actor.into())
    }

    /// Leaves a character to the game, as for a cut scene. Its behavior is interrupted, and it is
    /// given no actions.
    ///
    /// # Errors
    /// If it has no part.
    pub fn take_over(&mut self, actor: &str) -> Result<(), Error> {
        self.troupe.take_over(&actor.into())
    }

    /// Lets a character that was taken over resume.
    ///
    /// # Errors
    /// If it has no part.
    pub fn hand_back(&mut self, actor: &str) -> Result<(), Error> {
        self.troupe.hand_back(&actor.into())
    }

    /// Takes in a moment that all characters know alike, and says what they are to start and to
    /// stop doing.
    ///
    /// # Errors
    /// If time runs backwards, two entities share an id, an event has no name, or `ended` names an
    /// action that the game lacks.
    pub fn tick(&mut self, tick: &Tick) -> Result<Decision, Error> {
        self.tick_with_views(tick, |_| None)
    }

    /// As [`Self::tick`], for characters who know only what they have seen or heard. A character
    /// for whom `view` gives a tick goes by that tick's state and events, and the others go by
    /// `common`. The time is that of `common`, and an action's end may be reported in either.
    ///
    /// # Errors
    /// As for [`Self::tick`], in `common` or in a view.
    pub fn tick_with_views<'a>(
        &mut self,
        common: &Tick,
        view: impl Fn(&str) -> Option<&'a Tick>,
    ) -> Result<Decision, Error> {
        self.tick_reading(
            common.time,
            &common.ended,
            &common.events,
            |states| follow(states, &common.state),
            view,
        )
    }

    /// As [`Self::tick_with_views`], for a common state that is still to be read.
    pub(crate) fn tick_reading<'a>(
        &mut self,
        time: f64,
        ended: &[Ended],
        events: &[Record],
        read: impl FnOnce(&mut StateReader) -> Result<State, Error>,
        view: impl Fn(&str) -> Option<&'a Tick>,
    ) -> Result<Decision, Error> {
        check_moment(self.troupe.time(), time, events)?;
        ended.iter().try_for_each(|ended| ended.check(&self.troupe.library().game))?;
        for (actor, seen) in self.troupe.actors().filter_map(|actor| Some((actor, view(actor)?))) {
            let checked =
                check_ids(&seen.state).and_then(|()| check_moment(None, time, &seen.events));
            checked.map_err(|error| error.at(format!("the view of {actor}")))?;
        }
        let state = self.level.advance(time, read, |_| Ok(()))?;
        let state = self.level.memory.recall(&self.troupe.library().game, time, state);
        let common = Tick { time, state, ended: ended.to_vec(), events: events.to_vec() };
        self.troupe.tick_with(&common, &|_, actor| view(actor))
    }

    /// The behaviors that began, stopped or went on in the last tick, and the roles that were
    /// taken.
    pub fn happenings(&self) -> &[Happening] {
        self.troupe.happenings()
    }

    /// The actors who have parts.
    pub fn actors(&self) -> impl Iterator<Item = &str> {
        self.troupe.actors().map(Name::as_str)
    }

    /// The role that an actor plays now; `None` if it has no part.
    pub fn role(&self, actor: &str) -> Option<Name> {
        Some(self.troupe.snapshot(&actor.into()).ok()?.role)
    }

    /// An actor's behaviors: the one on top, and then those that it interrupted.
    pub fn behaviors(&self, actor: &str) -> Vec<Name> {
        let stack =
            self.troupe.snapshot(&actor.into()).map(|portrait| portrait.stack).unwrap_or_default();
        stack.into_iter().map(|layer| layer.behavior).collect()
    }

    /// From 0 to 100; `None` if the actor's role has no such motive.
    pub fn motive(&self, actor: &str, motive: &str) -> Option<f64> {
        let motives = self.troupe.snapshot(&actor.into()).ok()?.motives;
        motives.into_iter().find(|gauge| gauge.name == motive).map(|gauge| gauge.level)
    }

    /// Why an actor is doing what it does, from its role down to its action. The wording is for
    /// people, and may change.
    ///
    /// # Errors
    /// If it has no part.
    pub fn why(&self, actor: &str) -> Result<String, Error> {
        self.troupe.why(&actor.into())
    }

    #[cfg(feature = "cli")]
    pub(crate) fn save_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Saved>(generator)
    }

    /// Everything about the characters, as one line of JSON to keep in the game's own save.
    pub fn save(&self) -> String {
        let troupe = RawValue::from_string(self.troupe.save()).unwrap_or_default();
        json::line(&Saved { format: FORMAT.tag(), level: self.level.clone(), troupe })
    }

    /// Replaces all characters by those that were saved. Given the same ticks, they go on exactly
    /// as they would have.
    ///
    /// # Errors
    /// If the text is not a troupe's save, or was saved with other roles or behaviors than this
    /// cast has.
    pub fn restore(&mut self, saved: &str) -> Result<(), Error> {
        let Saved { level, troupe, .. } = FORMAT.parse(saved)?;
        self.troupe.restore(troupe.get())?;
        self.level = level;
        Ok(())
    }

    /// The common state of the last tick.
    #[cfg(feature = "c")]
    pub(crate) fn state(&self) -> &State {
        self.level.state()
    }

    #[cfg(feature = "c")]
    pub(crate) fn portrait(&self, actor: &str) -> Result<cast::CharacterSnapshot, Error> {
        self.troupe.snapshot(&actor.into())
    }
}
