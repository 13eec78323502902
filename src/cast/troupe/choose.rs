//! The motivation model: a seeded draw among the proactive ambient behaviors, weighted by their appeal.

use std::fmt;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Cause, character::Circumstances, round::Round};
use crate::{
    cast::repertoire::{Routine, Source},
    game::Name,
};

/// How a character weighed its behaviors when it last chose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Choice {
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
    pub obstacle: Option<Obstacle>,
}

/// Why a behavior could not begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Obstacle {
    NoAppeal,
    Blank { option: Name },
    Cooling { until: f64 },
    Condition,
    NoPartner,
    NothingFits { goal: Name },
    AlreadyMet { goal: Name },
}

impl fmt::Display for Obstacle {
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

struct Candidate {
    routine: usize,
    appeal: f64,
    weight: f64,
    obstacle: Option<Obstacle>,
}

impl Round<'_> {
    /// What is costly to find out, such as whether there is a partner, is asked only of a behavior that is drawn. If
    /// that one cannot begin the draw is made again, which comes to the same as leaving it out.
    pub fn choose(&mut self, me: usize) {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let has_default = |blank: &Name| {
            role.written.option(blank).is_some_and(|option| option.default.is_some())
        };
        if character.blanks.iter().any(has_default) {
            self.fill_defaults(me);
        }
        let mut candidates = self.candidates(me);
        let urges = self
            .troupe
            .keeps_choices
            .then(|| candidates.iter().map(|it| self.urges(me, it.routine)).collect());
        let chosen = loop {
            let total: f64 = candidates.iter().map(|candidate| candidate.weight).sum();
            if total <= 0.0 {
                break None;
            }
            let mut left = (self.troupe.coach.luck() >> 11) as f64 / (1u64 << 53) as f64 * total;
            let mut open =
                candidates.iter_mut().filter(|candidate| candidate.weight > 0.0).peekable();
            let drawn = loop {
                let Some(candidate) = open.next() else { return };
                left -= candidate.weight;
                if left < 0.0 || open.peek().is_none() {
                    break candidate;
                }
            };
            match self.begin(me, drawn.routine, Cause::Motives, Circumstances::default()) {
                Ok(()) => break Some(drawn.routine),
                Err(obstacle) => (drawn.weight, drawn.obstacle) = (0.0, Some(obstacle)),
            }
        };
        let character = &mut self.troupe.characters[me];
        character.chose_at = if chosen.is_some() { self.now } else { character.chose_at };
        let Some::<Vec<_>>(urges) = urges else { return };
        let total =
            candidates.iter().map(|candidate| candidate.weight).sum::<f64>().max(f64::MIN_POSITIVE);
        let name = |routine: usize| role.routines[routine].written.name.clone();
        let weighing = |(Candidate { routine, appeal, weight, obstacle }, urges)| Weighing {
            behavior: name(routine),
            appeal,
            urges,
            chance: weight / total,
            obstacle,
        };
        let weighings = candidates.into_iter().zip(urges).map(weighing).collect();
        character.choice =
            Some(Box::new(Choice { time: self.now, chosen: chosen.map(name), weighings }));
    }

    fn candidates(&self, me: usize) -> SmallVec<[Candidate; 8]> {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let spontaneous = role
            .routines
            .iter()
            .enumerate()
            .filter(|(_, routine)| routine.written.is_spontaneous());
        let candidate = |(place, routine): (usize, &Routine)| {
            let urges = routine
                .urges
                .iter()
                .map(|(motive, urge)| urge * character.motive(role, *motive, self.now));
            let appeal = (routine.written.base_appeal() + urges.sum::<f64>())
                .clamp(-MOST_APPEAL, MOST_APPEAL);
            let blank = character
                .blank_among(&routine.needs)
                .map(|option| Obstacle::Blank { option: option.clone() });
            let cooling =
                || character.cools_until(place, self.now).map(|until| Obstacle::Cooling { until });
            let appeals = appeal > 0.0;
            let own = routine
                .condition
                .as_ref()
                .filter(|it| it.names.iter().all(|(_, it)| *it != Source::Partner));
            let unmet = || (!self.holds(me, own, None)).then_some(Obstacle::Condition);
            let obstacle =
                blank.or_else(cooling).or((!appeals).then_some(Obstacle::NoAppeal)).or_else(unmet);
            let focus = i32::from(role.written.focus.unwrap_or(1).min(MOST_FOCUS));
            let weight =
                if obstacle.is_none() { appeal.powi(focus).max(f64::MIN_POSITIVE) } else { 0.0 };
            Candidate {
                routine: place,
                appeal: if appeal.is_nan() { 0.0 } else { appeal },
                weight,
                obstacle,
            }
        };
        spontaneous.map(candidate).collect()
    }

    fn urges(&self, me: usize, routine: usize) -> Vec<(Name, f64)> {
        let (role, character) = (self.role(me), &self.troupe.characters[me]);
        let added = |(motive, urge): &(usize, f64)| {
            let added = urge * character.motive(role, *motive, self.now);
            (role.written.motives[*motive].name.clone(), added.clamp(-MOST_APPEAL, MOST_APPEAL))
        };
        role.routines[routine].urges.iter().map(added).collect()
    }
}

// Together these keep the weights finite.
const MOST_APPEAL: f64 = 1e9;
const MOST_FOCUS: u8 = 32;
