//! Chooses a behavior for a goal: by how like its cases the present is, weighted by how it has fared.

use rand::RngExt;

use super::{
    EventKind, Status,
    playbook::Play,
    tree::{Attempt, Failure, Node, StepRun},
    world::World,
};
use crate::{
    game::{Context, Entity},
    library::{Performer, Situation},
};

/// Scores this close are a tie, which a seeded choice settles in proportion to the demonstrations.
const TIE: f64 = 0.02;
/// How much less like the present an outcome's situation must be to count about a third as much.
const REACH: f64 = 0.03;
/// An untried behavior counts as this many runs that scored a half.
const PRIOR_RUNS: f64 = 1.0;

impl World<'_> {
    /// The behaviors that could be tried next.
    fn untried<'b>(&'b self, node: &'b Node) -> impl Iterator<Item = usize> {
        let context = self.own_context(node);
        let forced = self.forced.filter(|_| self.path.len() == 1);
        self.playbook.ways_to(&node.goal.name).iter().copied().filter(move |place| {
            let behavior = &self.playbook.plays[*place].behavior;
            !node.tried.contains(place)
                && node.attempt.as_ref().is_none_or(|attempt| attempt.play != *place)
                && forced.is_none_or(|forced| forced == behavior.id)
                && self.playbook.plays[*place].is_for(context.actor.filter(|_| node.actor.is_some()))
                && behavior.precondition.as_ref().is_none_or(|precondition| context.holds(precondition))
        })
    }

    pub fn has_untried(&self, node: &Node) -> bool {
        self.untried(node).next().is_some()
    }

    /// Begins the best untried behavior, or fails the goal if there is none.
    pub fn retrieve(&mut self, node: &mut Node) {
        let (plays, context) = (&self.playbook.plays, self.own_context(node));
        let mut places: Vec<usize> = self.untried(node).collect();
        if places.len() > 1 {
            let suitability = |place: &usize| plays[*place].suitability(&context);
            let best = places.iter().map(suitability).max();
            places.retain(|place| Some(suitability(place)) == best);
        }
        let remembered = self.shared.outcomes.is_some() && (places.len() > 1 || self.path.len() == 1);
        let situation = (places.len() > 1 || remembered).then(|| Situation::of(&context));
        let best = match &situation {
            Some(situation) if places.len() > 1 => self.choose(&places, situation),
            _ => places.first().copied(),
        };
        let Some(play) = best else {
            node.failure.get_or_insert_with(|| Failure::new(format!("no behavior fits {}", node.goal)));
            (node.status, self.changed) = (Status::Failed, true);
            return self.note_goal(EventKind::GoalFailed, node);
        };
        let behavior = &plays[play].behavior;
        node.attempt = Some(Attempt {
            play,
            steps: vec![StepRun::default(); behavior.steps.len()],
            situation: situation.filter(|_| remembered).map(|situation| Box::new((behavior.id, situation))),
            acted: false,
            setbacks: 0,
            stalled: 0,
            sight: self.sight(node, None),
        });
        self.note_goal(EventKind::GoalStarted, node);
        self.changed |= behavior.steps.is_empty();
    }

    fn choose(&mut self, places: &[usize], situation: &Situation) -> Option<usize> {
        let plays = &self.playbook.plays;
        let mut scored: Vec<(usize, f64)> =
            places.iter().map(|place| (*place, plays[*place].score(situation))).collect();
        let best = scored.iter().map(|(_, score)| *score).reduce(f64::max)?;
        // A record of outcomes is there to decide, however narrowly.
        let margin = if places.iter().any(|place| !plays[*place].outcomes.is_empty()) { 0.0 } else { TIE * best };
        scored.retain(|(_, score)| *score >= best - margin);
        let weight = |place: usize| plays[place].behavior.demonstrations.max(1) as f64;
        let mut left = self.shared.random.random::<f64>() * scored.iter().map(|(place, _)| weight(*place)).sum::<f64>();
        let drawn = scored.iter().find(|(place, _)| {
            left -= weight(*place);
            left < 0.0
        });
        drawn.or(scored.last()).map(|(place, _)| *place)
    }
}

impl Play {
    /// Whether it has a step for the one actor that pursues a goal, if there is one.
    pub fn is_for(&self, actor: Option<&Entity>) -> bool {
        let fits = |by: &Performer| match (by, actor) {
            (Performer::Kinds(kinds), Some(actor)) => kinds.contains(&actor.kind),
            _ => true,
        };
        self.behavior.steps.is_empty() || self.behavior.steps.iter().any(|step| fits(&step.by))
    }

    /// Highest where it is preferred, and lowest where it is preferred elsewhere.
    pub fn suitability(&self, context: &Context<'_>) -> u8 {
        self.behavior.suits.as_ref().map_or(1, |it| 2 * u8::from(context.holds(it)))
    }

    fn score(&self, situation: &Situation) -> f64 {
        let (similarity, score, runs) = self.experience(situation);
        similarity * score / runs
    }

    /// How like the nearest known situation this one is, and the score and runs of the record in situations like it.
    pub fn experience(&self, situation: &Situation) -> (f64, f64, f64) {
        // Having been run in a situation is experience of it, as much as having been shown there.
        let run: Vec<f64> = self.outcomes.iter().map(|outcome| outcome.situation.similarity(situation)).collect();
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
