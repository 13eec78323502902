//! What one behavior has in its favour.

use crate::{
    game::{Context, Entity, Name},
    library::{Outcome, Performer, Situation},
    planner::playbook::Play,
};

/// How much less like the present an outcome's situation must be to count about a third as much.
const REACH: f64 = 0.03;
/// An untried behavior counts as this many runs that scored a half.
const PRIOR_RUNS: f64 = 1.0;

impl Play {
    /// Whether it has a step for the one actor that pursues a goal, if there is one.
    pub fn is_for(&self, actor: Option<&Entity>) -> bool {
        actor.is_none_or(|actor| self.is_for_kind(Some(&actor.kind)))
    }

    /// `None` is a kind that no step names.
    pub fn is_for_kind(&self, kind: Option<&Name>) -> bool {
        let fits = |by: &Performer| match by {
            Performer::Kinds(kinds) => kind.is_some_and(|kind| kinds.contains(kind)),
            _ => true,
        };
        self.behavior.steps.is_empty() || self.behavior.steps.iter().any(|step| fits(&step.by))
    }

    /// Highest where it is preferred, and lowest where it is preferred elsewhere.
    pub fn suitability(&self, context: &Context<'_>) -> u8 {
        self.behavior.suits.as_ref().map_or(1, |it| 2 * u8::from(context.holds(it)))
    }

    /// The best that its record can come to in any situation.
    pub fn best_record(&self) -> f64 {
        let mean = |outcome: &Outcome| outcome.score / f64::from(outcome.runs);
        let mut outcomes: Vec<&Outcome> =
            self.outcomes.iter().filter(|outcome| outcome.score > 0.0).collect();
        outcomes.sort_by(|a, b| mean(b).total_cmp(&mean(a)));
        let (mut score, mut runs) = (PRIOR_RUNS / 2.0, PRIOR_RUNS);
        for outcome in outcomes {
            if mean(outcome) > score / runs {
                (score, runs) = (score + outcome.score, runs + f64::from(outcome.runs));
            }
        }
        score / runs
    }

    /// The situations in which it was shown or run.
    pub fn situations(&self) -> impl Iterator<Item = &Situation> {
        self.behavior
            .situations
            .iter()
            .chain(self.outcomes.iter().map(|outcome| &outcome.situation))
    }

    pub fn score(&self, situation: &Situation) -> f64 {
        let (similarity, score, runs) = self.experience(situation);
        similarity * score / runs
    }

    /// How like the nearest known situation this one is, and the score and runs of the record in situations like it.
    pub fn experience(&self, situation: &Situation) -> (f64, f64, f64) {
        // Having been run in a situation is experience of it, as much as having been shown there.
        let run: Vec<f64> =
            self.outcomes.iter().map(|outcome| outcome.situation.similarity(situation)).collect();
        let shown = self.behavior.situations.iter().map(|shown| shown.similarity(situation));
        let similarity = shown.chain(run.iter().copied()).reduce(f64::max).unwrap_or(1.0);
        let nearest = run.iter().copied().fold(0.0, f64::max);
        let (mut score, mut runs) = (PRIOR_RUNS / 2.0, PRIOR_RUNS);
        for (outcome, likeness) in self.outcomes.iter().zip(run) {
            let weight = ((likeness - nearest) / REACH).exp();
            score += weight * outcome.score;
            runs += weight * f64::from(outcome.runs);
        }
        (similarity, score, runs)
    }
}
