//! All that one character adds to the shared roles and library.

use serde::{Deserialize, Serialize};

use super::Choice;
use crate::{
    cast::{
        Motive, Part,
        repertoire::{Playable, Repertoire},
    },
    game::{Call, History, Name, ParamType, State, Value, expr::Bound, json::is_default},
    planner::{Pursuit, SoloMotor},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Character {
    pub id: Name,
    pub presence: Presence,
    /// Someone else has taken it over.
    pub lent: bool,
    /// What the game asked for between ticks: another part, or none.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub order: Option<Box<Option<Part>>>,
    pub role: u32,
    pub role_since: f64,
    /// The options that it was given, then the defaults of its present role.
    pub options: Vec<Bound>,
    pub given: u32,
    /// The options that are unset, or name something that it has never known. What speaks of them is switched off.
    pub blanks: Vec<Name>,
    /// The entities that its options name and that it has yet to know.
    pub strangers: Vec<Name>,
    /// Its role's motives, as they stood at `motives_at`.
    pub motives: Vec<f64>,
    pub motives_at: f64,
    pub stack: Vec<Frame>,
    /// The cues that held when last looked at, and so do not fire.
    pub holding: Vec<(u32, Option<Name>)>,
    pub pending: Vec<Pending>,
    /// Behaviors that cannot begin before a time.
    pub cooling: Vec<(u32, f64)>,
    /// When it last began a behavior of its own choice.
    pub chose_at: f64,
    /// The action that the game has it doing.
    pub told: Option<Call>,
    /// From when it first uses a key, a channel or a skill, all its actions go through this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motor: Option<Box<SoloMotor>>,
    pub history: Option<Box<History>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<Box<Choice>>,
}

/// Tells a `null` that was written from a field that was left out.
fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) enum Presence {
    /// It has yet to take its role.
    Awaited,
    Here,
    Away,
    /// Its place is vacant.
    Dismissed,
}

/// A behavior that has begun.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Frame {
    pub routine: u32,
    /// Both sides of a collaboration have its initiator's. Ranks rise up the stack.
    pub rank: u16,
    pub cause: Cause,
    /// How many of its goals are over.
    pub turn: u32,
    #[serde(skip)]
    pub pursuit: Option<Box<Pursuit>>,
    /// When it began, moved on by the time for which it was interrupted.
    pub began: f64,
    pub interrupted_at: Option<f64>,
    /// Since when it has had nothing to do.
    pub idle_since: Option<f64>,
    /// When the goal in hand was last taken up again.
    pub resumed_at: Option<f64>,
    /// It has given the game an action, or paused.
    pub acted: bool,
    pub bond: Option<Bond>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub circumstances: Option<Box<Circumstances>>,
}

/// Why a behavior began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Cause {
    Motives,
    /// By the cue's place among its role's.
    Cue(u32),
    Partner,
}

/// One side of a collaboration. The other is the partner's frame of the same rank.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Bond {
    pub partner: u32,
    /// It goes only once its partner has had the same turn.
    pub follows: bool,
}

/// What formulas can speak of, beside options and motives.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default)]
pub(super) struct Circumstances {
    #[serde(skip_serializing_if = "is_default")]
    pub who: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub partner: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub event: Vec<Bound>,
}

/// A cue that fired, and has yet to be acted on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Pending {
    pub alert: u32,
    pub at: f64,
    pub circumstances: Circumstances,
}

impl Character {
    /// `None` if there is no such role.
    pub fn new(part: &Part, repertoire: &Repertoire) -> Option<Self> {
        let role = repertoire.place_of(&part.role)?;
        let start = |motive: &Motive| {
            part.motives.value(&motive.name).and_then(Value::as_number).unwrap_or(motive.start)
        };
        let mut character = Self {
            id: part.actor.clone(),
            presence: Presence::Awaited,
            lent: false,
            order: None,
            role: role as u32,
            role_since: 0.0,
            options: Vec::new(),
            given: 0,
            blanks: Vec::new(),
            strangers: Vec::new(),
            motives: repertoire.roles[role].written.motives.iter().map(start).collect(),
            motives_at: 0.0,
            stack: Vec::new(),
            holding: Vec::new(),
            pending: Vec::new(),
            cooling: Vec::new(),
            chose_at: f64::MIN,
            told: None,
            motor: None,
            history: (!repertoire.remembered.is_empty()).then(Box::default),
            choice: None,
        };
        for (name, value) in part.options.iter().filter(|(_, value)| **value != Value::Null) {
            let roles = [&repertoire.roles[role]].into_iter().chain(&repertoire.roles);
            let mut declared = roles.filter_map(|role| role.written.option(name));
            let Some((option, value)) = declared.find_map(|it| Some((it, it.kind.conform(value)?)))
            else {
                continue;
            };
            character
                .strangers
                .extend(value.as_text().filter(|_| option.kind == ParamType::Entity).cloned());
            character.options.push(Bound::new(&option.name, option.kind, &value));
        }
        character.given = character.options.len() as u32;
        Some(character)
    }

    pub fn option(&self, name: &Name) -> Option<&Bound> {
        self.options.iter().find(|bound| bound.name == *name)
    }

    /// The first of these options that it cannot use.
    #[inline]
    pub fn blank_among<'a>(&self, needs: &'a [Name]) -> Option<&'a Name> {
        if self.blanks.is_empty() {
            None
        } else {
            needs.iter().find(|need| self.blanks.contains(need))
        }
    }

    /// Takes note of the strangers that it now knows, and says whether there were any. From then on it holds their
    /// ids as the game does, which take no room and compare at a glance.
    pub fn meet(&mut self, state: &State) -> bool {
        let before = self.strangers.len();
        self.strangers.retain(|id| state.entity(id).is_none());
        if self.strangers.len() == before {
            return false;
        }
        self.strangers.shrink_to_fit();
        for option in self.options.iter_mut().filter(|option| option.entity) {
            if let Some(entity) = option.value.as_text().and_then(|id| state.entity(id)) {
                option.value = entity.id.clone().into();
            }
        }
        true
    }

    pub fn find_blanks(&mut self, role: &Playable) {
        let is_stranger =
            |bound: &Bound| bound.value.as_text().is_some_and(|id| self.strangers.contains(id));
        let names = role.written.options.iter().map(|option| &option.name);
        self.blanks =
            names.filter(|name| self.option(name).is_none_or(is_stranger)).cloned().collect();
        self.blanks.shrink_to_fit();
    }

    #[inline]
    pub fn motive(&self, role: &Playable, place: usize, now: f64) -> f64 {
        let drift = role.written.motives[place].rate * (now - self.motives_at);
        (self.motives[place] + drift).clamp(0.0, Motive::FULL)
    }

    pub fn stir_motives(&mut self, role: &Playable, effects: &[(usize, f64)], now: f64) {
        for place in 0..self.motives.len() {
            self.motives[place] = self.motive(role, place, now);
        }
        self.motives_at = now;
        for (place, effect) in effects {
            self.motives[*place] = (self.motives[*place] + effect).clamp(0.0, Motive::FULL);
        }
    }

    /// The time until which a behavior cannot begin, if that is still to come.
    pub fn cools_until(&self, routine: usize, now: f64) -> Option<f64> {
        self.cooling
            .iter()
            .find(|(cooling, until)| *cooling as usize == routine && now < *until)
            .map(|it| it.1)
    }

    pub fn cool(&mut self, routine: usize, now: f64, time: f64) {
        self.cooling.retain(|(cooling, until)| *cooling as usize != routine && now < *until);
        if time > 0.0 {
            self.cooling.reserve_exact(1);
            self.cooling.push((routine as u32, (now + time).min(f64::MAX)));
        }
    }

    /// It is on stage and its own master.
    pub fn is_free(&self) -> bool {
        self.presence == Presence::Here && !self.lent
    }

    pub fn gives_way_to(&self, rank: u16) -> bool {
        self.stack.last().is_none_or(|top| top.rank < rank)
    }

    pub fn level_of(&self, rank: u16) -> Option<usize> {
        self.stack.iter().position(|frame| frame.rank == rank)
    }
}

impl Frame {
    pub fn new(
        routine: usize,
        rank: u16,
        cause: Cause,
        circumstances: Circumstances,
        now: f64,
    ) -> Self {
        Self {
            routine: routine as u32,
            rank,
            cause,
            turn: 0,
            pursuit: None,
            began: now,
            interrupted_at: None,
            idle_since: None,
            resumed_at: None,
            acted: false,
            bond: None,
            circumstances: (!is_default(&circumstances)).then(|| Box::new(circumstances)),
        }
    }

    pub fn partner(&self) -> Option<&Name> {
        self.circumstances.as_ref()?.partner.as_ref()
    }
}
