//! Other ways for the story to go on, and taking one of them.

use super::{Mediator, PlanStatus, decider::Decider};
use crate::story::{ActId, Budget, Halt, Plot};

impl Mediator {
    /// The search for other plans than the present one. It can be sent to another thread, and gives
    /// up to `count` plans, of which the present one is the first. It gives none if there is none.
    pub fn alternatives(
        &self,
        count: usize,
    ) -> impl FnOnce(&mut Budget) -> Result<Vec<Plot>, Halt> + Send + use<> {
        let moment = self.moment.clone();
        move |budget| {
            let Some(plan) = moment.course.plan().filter(|_| count > 0) else { return Ok(vec![]) };
            let (story, players) = (&moment.story, &moment.players);
            let mut banned = Decider::new(story, players).banned(&moment.seen, false);
            for act in &plan.steps {
                banned.remove(*act as usize);
            }
            players.plotter(story, &banned).alternatives(&moment.facts, plan.plot(), count, budget)
        }
    }

    /// The steps with their reasons, or why they cannot be the plan.
    pub fn explain(
        &self,
        steps: &[ActId],
        budget: &mut Budget,
    ) -> Result<Result<Plot, String>, Halt> {
        Decider::new(self.story(), self.players()).explain(self.facts(), steps, budget)
    }

    /// Makes this the plan, and says whether it still leads to the ending for good reasons.
    pub fn adopt(&mut self, plot: Plot) -> bool {
        let (story, facts) = (self.story(), self.facts());
        let course = PlanStatus::of(story, self.players(), facts, &plot.steps, &plot.known);
        course.map(|course| self.revise(self.facts().clone(), course)).is_some()
    }
}
