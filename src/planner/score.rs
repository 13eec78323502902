//! How well one behavior suits a situation. [`super::retrieve`] compares behaviors by this.

use super::compiled::CompiledBehavior;
use crate::{
    game::{Context, Entity},
    library::{Performer, Situation},
};

/// An outcome counts about a third as much for each such drop in its situation's similarity.
const OUTCOME_DECAY: f64 = 0.03;
/// An untried behavior counts as this many runs that scored a half.
const PRIOR_RUNS: f64 = 1.0;

/// What a behavior's `suits` condition says of a situation. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Preference {
    Elsewhere,
    /// It has no such condition.
    Neutral,
    Here,
}

/// What is known of a behavior in situations like one.
pub(super) struct Experience {
    /// The similarity of the nearest situation in which it was shown or run, from 0 to 1.
    pub similarity: f64,
    /// The total score of its runs, each weighted by how like this one its situation was.
    points: f64,
    /// The number of those runs, weighted in the same way.
    runs: f64,
}

impl Experience {
    /// How it has fared, from 0 to 1. A half if it has never run.
    pub fn success_rate(&self) -> f64 {
        self.points / self.runs
    }

    pub fn score(&self) -> f64 {
        self.similarity * self.points / self.runs
    }
}

impl CompiledBehavior {
    /// Whether it has a step for the one actor that pursues a goal. `None` is the team.
    pub fn is_for(&self, actor: Option<&Entity>) -> bool {
        let Some(actor) = actor else { return true };
        let fits = |by: &Performer| match by {
            Performer::Kinds(kinds) => kinds.contains(&actor.kind),
            _ => true,
        };
        self.source.steps.is_empty() || self.source.steps.iter().any(|step| fits(&step.by))
    }

    pub fn preference(&self, context: &Context<'_>) -> Preference {
        match &self.source.suits {
            Some(condition) if context.holds(condition) => Preference::Here,
            Some(_) => Preference::Elsewhere,
            None => Preference::Neutral,
        }
    }

    /// Whether it was shown or run in any situation. If not, it scores the same in all.
    pub fn has_experience(&self) -> bool {
        !self.source.situations.is_empty() || !self.outcomes.is_empty()
    }

    pub fn experience(&self, situation: &Situation) -> Experience {
        // Having been run in a situation is experience of it, as much as having been shown there.
        let run: Vec<f64> =
            self.outcomes.iter().map(|outcome| outcome.situation.similarity(situation)).collect();
        let shown = self.source.situations.iter().map(|shown| shown.similarity(situation));
        let similarity = shown.chain(run.iter().copied()).reduce(f64::max).unwrap_or(1.0);
        let nearest = run.iter().copied().fold(0.0, f64::max);
        let (mut points, mut runs) = (PRIOR_RUNS / 2.0, PRIOR_RUNS);
        for (outcome, likeness) in self.outcomes.iter().zip(run) {
            let weight = ((likeness - nearest) / OUTCOME_DECAY).exp();
            points += weight * outcome.score;
            runs += weight * f64::from(outcome.runs);
        }
        Experience { similarity, points, runs }
    }
}
