//! All that one character adds to the shared roles and library.

use serde::{Deserialize, Serialize};

use super::BehaviorChoice;
use crate::{
    cast::{
        Motive, Part,
        compiled::{CompiledCast, CompiledRole},
    },
    game::{Call, History, Name, ParamType, State, Value, expr::Bound, json::is_default},
    planner::{GoalRun, SoloMotor},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Character {
    pub id: Name,
    pub presence: Presence,
    /// Someone else has taken it over.
    #[serde(rename = "lent")]
    pub taken_over: bool,
    /// What the game asked for between ticks: another part, or none.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    #[serde(rename = "order")]
    pub requested_part: Option<Box<Option<Part>>>,
    pub role: u32,
    pub role_since: f64,
    /// The options that it was given, then the defaults of its present role.
    pub options: Vec<Bound>,
    pub given: u32,
    /// The options that are unset, or name something that it has never known. What speaks of them
    /// is switched off.
    #[serde(rename = "blanks")]
    pub unusable_options: Box<[Name]>,
    /// The entities that its options name and that it has yet to know.
    #[serde(rename = "strangers")]
    pub unknown_entities: Vec<Name>,
    /// Its role's motives, as they stood at `motives_at`.
    pub motives: Box<[f64]>,
    pub motives_at: f64,
    pub stack: Vec<StackFrame>,
    /// The cues that held when last checked, each with whom it held for. A cue fires only when it
    /// comes to hold.
    #[serde(rename = "holding")]
    pub true_cues: Vec<(u32, Option<Name>)>,
    pub pending: Vec<PendingCue>,
    /// Behaviors that cannot begin before a time.
    #[serde(rename = "cooling")]
    pub cooldowns: Vec<(u32, f64)>,
    /// When it last began a behavior of its own choice.
    pub chose_at: f64,
    /// The action that the game has it doing.
    pub told: Option<Call>,
    /// From when it first uses a key, a channel or a skill, all its actions go through this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motor: Option<Box<SoloMotor>>,
    pub history: Option<Box<History>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choice: Option<Box<BehaviorChoice>>,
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
    /// It has left the cast, and its slot can be used again.
    Dismissed,
}

/// A behavior that has begun.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Frame")]
pub(super) struct StackFrame {
    #[serde(rename = "routine")]
    pub behavior: u32,
    /// Both sides of a collaboration have its initiator's. Ranks rise up the stack.
    pub rank: u16,
    pub cause: StartCause,
    /// How many of its goals are over.
    pub turn: u32,
    #[serde(skip)]
    pub goal_run: Option<Box<GoalRun>>,
    /// When it began, moved on by the time for which it was interrupted.
    pub began: f64,
    pub interrupted_at: Option<f64>,
    /// Since when it has had nothing to do.
    pub idle_since: Option<f64>,
    /// When its current goal was last resumed.
    pub resumed_at: Option<f64>,
    /// It has given the game an action, or paused.
    pub acted: bool,
    #[serde(rename = "bond")]
    pub partnership: Option<Partnership>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub circumstances: Option<Box<Circumstances>>,
}

/// Why a behavior began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Cause")]
pub enum StartCause {
    Motives,
    /// The cue's index among those of its role.
    Cue(u32),
    Partner,
}

/// One side of a collaboration. The other is the partner's frame of the same rank.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Bond")]
pub(super) struct Partnership {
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
#[serde(rename = "Pending")]
pub(super) struct PendingCue {
    #[serde(rename = "alert")]
    pub cue: u32,
    pub at: f64,
    pub circumstances: Circumstances,
}

impl Character {
    /// `None` if there is no such role.
    pub fn new(part: &Part, compiled: &CompiledCast) -> Option<Self> {
        let role = compiled.role_index(&part.role)?;
        let start = |motive: &Motive| {
            part.motives.value(&motive.name).and_then(Value::as_number).unwrap_or(motive.start)
        };
        let mut character = Self {
            id: part.actor.clone(),
            presence: Presence::Awaited,
            taken_over: false,
            requested_part: None,
            role: role as u32,
            role_since: 0.0,
            options: Vec::new(),
            given: 0,
            unusable_options: Box::default(),
            unknown_entities: Vec::new(),
            motives: compiled.roles[role].written.motives.iter().map(start).collect(),
            motives_at: 0.0,
            stack: Vec::new(),
            true_cues: Vec::new(),
            pending: Vec::new(),
            cooldowns: Vec::new(),
            chose_at: f64::MIN,
            told: None,
            motor: None,
            history: (!compiled.remembered.is_empty()).then(Box::default),
            choice: None,
        };
        for (name, value) in part.options.iter().filter(|(_, value)| **value != Value::Null) {
            let roles = [&compiled.roles[role]].into_iter().chain(&compiled.roles);
            let mut declared = roles.filter_map(|role| role.written.option(name));
            let Some((option, value)) = declared.find_map(|it| Some((it, it.kind.conform(value)?)))
            else {
                continue;
            };
            character
                .unknown_entities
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
    pub fn first_unusable<'a>(&self, needs: &'a [Name]) -> Option<&'a Name> {
        if self.unusable_options.is_empty() {
            None
        } else {
            needs.iter().find(|need| self.unusable_options.contains(need))
        }
    }

    /// Drops from the unknown entities those that this state has, and says whether there were any.
    /// Its options then share the state's copies of their ids, which saves memory and makes
    /// comparing them quick.
    pub fn resolve_known_entities(&mut self, state: &State) -> bool {
        let before = self.unknown_entities.len();
        self.unknown_entities.retain(|id| state.entity(id).is_none());
        if self.unknown_entities.len() == before {
            return false;
        }
        self.unknown_entities.shrink_to_fit();
        for option in self.options.iter_mut().filter(|option| option.entity) {
            if let Some(entity) = option.value.as_text().and_then(|id| state.entity(id)) {
                option.value = entity.id.clone().into();
            }
        }
        true
    }

    pub fn find_unusable_options(&mut self, role: &CompiledRole) {
        let is_unknown = |bound: &Bound| {
            bound.value.as_text().is_some_and(|id| self.unknown_entities.contains(id))
        };
        let names = role.written.options.iter().map(|option| &option.name);
        self.unusable_options =
            names.filter(|name| self.option(name).is_none_or(is_unknown)).cloned().collect();
    }

    #[inline]
    pub fn motive(&self, role: &CompiledRole, index: usize, now: f64) -> f64 {
        let drift = role.written.motives[index].rate * (now - self.motives_at);
        (self.motives[index] + drift).clamp(0.0, Motive::FULL)
    }

    pub fn apply_effects(&mut self, role: &CompiledRole, effects: &[(usize, f64)], now: f64) {
        for index in 0..self.motives.len() {
            self.motives[index] = self.motive(role, index, now);
        }
        self.motives_at = now;
        for (index, effect) in effects {
            self.motives[*index] = (self.motives[*index] + effect).clamp(0.0, Motive::FULL);
        }
    }

    /// The time until which a behavior cannot begin, if that is still to come.
    pub fn cooldown_end(&self, behavior: usize, now: f64) -> Option<f64> {
        self.cooldowns
            .iter()
            .find(|(other, until)| *other as usize == behavior && now < *until)
            .map(|it| it.1)
    }

    pub fn start_cooldown(&mut self, behavior: usize, now: f64, time: f64) {
        self.cooldowns.retain(|(other, until)| *other as usize != behavior && now < *until);
        if time > 0.0 {
            self.cooldowns.reserve_exact(1);
            self.cooldowns.push((behavior as u32, (now + time).min(f64::MAX)));
        }
    }

    /// It is in the state, and has not been taken over.
    pub fn is_free(&self) -> bool {
        self.presence == Presence::Here && !self.taken_over
    }

    pub fn gives_way_to(&self, rank: u16) -> bool {
        self.stack.last().is_none_or(|top| top.rank < rank)
    }

    pub fn level_of(&self, rank: u16) -> Option<usize> {
        self.stack.iter().position(|frame| frame.rank == rank)
    }
}

impl StackFrame {
    pub fn new(
        behavior: usize,
        rank: u16,
        cause: StartCause,
        circumstances: Circumstances,
        now: f64,
    ) -> Self {
        Self {
            behavior: behavior as u32,
            rank,
            cause,
            turn: 0,
            goal_run: None,
            began: now,
            interrupted_at: None,
            idle_since: None,
            resumed_at: None,
            acted: false,
            partnership: None,
            circumstances: (!is_default(&circumstances)).then(|| Box::new(circumstances)),
        }
    }

    pub fn partner(&self) -> Option<&Name> {
        self.circumstances.as_ref()?.partner.as_ref()
    }
}
