//! The motivation model: a seeded random choice among the proactive ambient behaviors, weighted by
//! their appeal.

use std::fmt;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{StartCause, character::Circumstances, tick::TroupeTick};
use crate::{
    cast::compiled::{CompiledRoleBehavior, NameSource},
    game::Name,
};

/// How a character weighed its behaviors when it last chose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Choice")]
pub struct BehaviorChoice {
    pub time: f64,
    pub chosen: Option<Name>,
    pub weighings: Vec<Weighing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Weighing {
    pub behavior: Name,
    pub appeal: f64,
    /// What each motive added to that.
    pub urges: Vec<(Name, f64)>,
    /// From 0 to 1, in the draw that decided.
    pub chance: f64,
    pub obstacle: Option<BehaviorObstacle>,
}

/// Why a behavior could not begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Obstacle")]
pub enum BehaviorObstacle {
    NoAppeal,
    Blank { option: Name },
    Cooling { until: f64 },
    Condition,
    NoPartner,
    NothingFits { goal: Name },
    AlreadyMet { goal: Name },
}

impl fmt::Display for BehaviorObstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAppeal => f.write_str("it had no appeal"),
            Self::Blank { option } => {
                write!(f, "the option {option} is unset, or names something unknown to it")
            }
            Self::Cooling { until } if *until == f64::MAX => f.write_str("it is done only once"),
            Self::Cooling { until } => write!(f, "it cannot begin again before {until}"),
            Self::Condition => f.write_str("its condition did not hold"),
            Self::NoPartner => f.write_str("no willing partner made eye contact"),
            Self::NothingFits { goal } => write!(f, "nothing that it knows of fits {goal}"),
            Self::AlreadyMet { goal } => write!(f, "{goal} was met already"),
        }
    }
}

struct WeightedBehavior {
    behavior: usize,
    appeal: f64,
    weight: f64,
    obstacle: Option<BehaviorObstacle>,
}

impl TroupeTick<'_> {
    /// What is costly to find out, such as whether there is a partner, is asked only of a behavior
    /// that is drawn. If that one cannot begin the draw is made again, which comes to the same as
    /// leaving it out.
    pub fn choose(&mut self, me: usize) {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let has_default = |unusable: &Name| {
            role.written.option(unusable).is_some_and(|option| option.default.is_some())
        };
        if character.unusable_options.iter().any(has_default) {
            self.fill_defaults(me);
        }
        let mut candidates = self.candidates(me);
        let urges = self
            .troupe
            .keeps_choices
            .then(|| candidates.iter().map(|it| self.urges(me, it.behavior)).collect());
        let chosen = loop {
            let total: f64 = candidates.iter().map(|candidate| candidate.weight).sum();
            if total <= 0.0 {
                break None;
            }
            let mut left =
                (self.troupe.planner.next_seed() >> 11) as f64 / (1u64 << 53) as f64 * total;
            let mut open =
                candidates.iter_mut().filter(|candidate| candidate.weight > 0.0).peekable();
            let drawn = loop {
                let Some(candidate) = open.next() else { return };
                left -= candidate.weight;
                if left < 0.0 || open.peek().is_none() {
                    break candidate;
                }
            };
            match self.begin(me, drawn.behavior, StartCause::Motives, Circumstances::default()) {
                Ok(()) => break Some(drawn.behavior),
                Err(obstacle) => (drawn.weight, drawn.obstacle) = (0.0, Some(obstacle)),
            }
        };
        let character = &mut self.troupe.characters[me];
        character.chose_at = if chosen.is_some() { self.now } else { character.chose_at };
        let Some::<Vec<_>>(urges) = urges else { return };
        let total =
            candidates.iter().map(|candidate| candidate.weight).sum::<f64>().max(f64::MIN_POSITIVE);
        let name = |behavior: usize| role.behaviors[behavior].written.name.clone();
        let weighing = |(WeightedBehavior { behavior, appeal, weight, obstacle }, urges)| {
            Weighing { behavior: name(behavior), appeal, urges, chance: weight / total, obstacle }
        };
        let weighings = candidates.into_iter().zip(urges).map(weighing).collect();
        character.choice =
            Some(Box::new(BehaviorChoice { time: self.now, chosen: chosen.map(name), weighings }));
    }

    fn candidates(&self, me: usize) -> SmallVec<[WeightedBehavior; 8]> {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let spontaneous = role
            .behaviors
            .iter()
            .enumerate()
            .filter(|(_, behavior)| behavior.written.is_spontaneous());
        let candidate = |(index, behavior): (usize, &CompiledRoleBehavior)| {
            let urges = behavior
                .urges
                .iter()
                .map(|(motive, urge)| urge * character.motive(role, *motive, self.now));
            let appeal = (behavior.written.base_appeal() + urges.sum::<f64>())
                .clamp(-MOST_APPEAL, MOST_APPEAL);
            let unusable = character
                .first_unusable(&behavior.needs)
                .map(|option| BehaviorObstacle::Blank { option: option.clone() });
            let cooldown = || {
                character
                    .cooldown_end(index, self.now)
                    .map(|until| BehaviorObstacle::Cooling { until })
            };
            let appeals = appeal > 0.0;
            let own = behavior
                .condition
                .as_ref()
                .filter(|it| it.names.iter().all(|(_, it)| *it != NameSource::Partner));
            let unmet = || (!self.holds(me, own, None)).then_some(BehaviorObstacle::Condition);
            let obstacle = unusable
                .or_else(cooldown)
                .or((!appeals).then_some(BehaviorObstacle::NoAppeal))
                .or_else(unmet);
            let focus = i32::from(role.written.focus.unwrap_or(1).min(MOST_FOCUS));
            let weight =
                if obstacle.is_none() { appeal.powi(focus).max(f64::MIN_POSITIVE) } else { 0.0 };
            WeightedBehavior {
                behavior: index,
                appeal: if appeal.is_nan() { 0.0 } else { appeal },
                weight,
                obstacle,
            }
        };
        spontaneous.map(candidate).collect()
    }

    fn urges(&self, me: usize, behavior: usize) -> Vec<(Name, f64)> {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let added = |(motive, urge): &(usize, f64)| {
            let added = urge * character.motive(role, *motive, self.now);
            (role.written.motives[*motive].name.clone(), added.clamp(-MOST_APPEAL, MOST_APPEAL))
        };
        role.behaviors[behavior].urges.iter().map(added).collect()
    }
}

// Together these keep the weights finite.
const MOST_APPEAL: f64 = 1e9;
const MOST_FOCUS: u8 = 32;
