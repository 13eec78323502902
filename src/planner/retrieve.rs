//! Chooses a behavior for a goal: by how like its cases the present is, weighted by how it has fared.

use rand::RngExt;

use super::{
    EventKind, Status,
    group::Members,
    shelf::{Choice, Shelf},
    tree::{Attempt, Failure, Node, StepRun},
    world::World,
};
use crate::library::Situation;

impl<'a> World<'a> {
    /// The behaviors that could be tried next.
    fn untried(&self, node: &Node) -> Option<(&'a Shelf, Choice)> {
        let (shelf, plays) = (self.playbook.shelf(&node.goal.name)?, &self.playbook.plays);
        let context = self.own_context(node);
        let mut choice = shelf.for_actor(context.actor.filter(|_| node.actor.is_some()));
        let tried = node.tried.iter().chain(node.attempt.as_ref().map(|attempt| &attempt.play));
        for way in tried.filter_map(|play| shelf.ways.binary_search(play).ok()) {
            choice.remove(way);
        }
        if let Some(forced) = self.forced.filter(|_| self.path.len() == 1) {
            choice.retain(|way| plays[shelf.ways[way]].behavior.id == forced);
        }
        shelf.keep_allowed(&mut choice, &context, plays);
        Some((shelf, choice)).filter(|(_, choice)| !choice.is_empty())
    }

    pub fn has_untried(&self, node: &Node) -> bool {
        self.untried(node).is_some()
    }

    /// The place of the best untried behavior, with the situation if its outcome is to be remembered.
    fn best_untried(&mut self, node: &Node) -> Option<(usize, Option<Situation>)> {
        let (shelf, mut choice) = self.untried(node)?;
        let (plays, context) = (&self.playbook.plays, self.own_context(node));
        if choice.has_several() {
            shelf.keep_most_suited(&mut choice, &context, plays);
        }
        let is_open = choice.has_several();
        let remembered = self.shared.outcomes.is_some() && (is_open || self.path.len() == 1);
        let is_compared = is_open && shelf.has_experience(&choice);
        let situation = (remembered || is_compared).then(|| Situation::of(&context));
        if let Some(situation) = situation.as_ref().filter(|_| is_compared) {
            shelf.keep_best(&mut choice, situation, plays);
        }
        let way = if is_open {
            shelf.draw(&choice, self.shared.random.random())
        } else {
            choice.iter().next()
        };
        Some((shelf.ways[way?], situation.filter(|_| remembered)))
    }

    /// Begins the best untried behavior, or fails the goal if there is none.
    pub fn retrieve(&mut self, node: &mut Node) {
        let Some((play, situation)) = self.best_untried(node) else {
            node.failure
                .get_or_insert_with(|| Failure::new(format!("no behavior fits {}", node.goal)));
            (node.status, self.changed) = (Status::Failed, true);
            return self.note_goal(EventKind::GoalFailed, node);
        };
        let behavior = &self.playbook.plays[play].behavior;
        node.attempt = Some(Attempt {
            play,
            steps: vec![StepRun::default(); behavior.steps.len()],
            situation: situation.map(|situation| Box::new((behavior.id, situation))),
            acted: false,
            setbacks: 0,
            stalled: 0,
            members: Members::default(),
            stall: None,
            at_written_wait: false,
            sight: self.sight(node, None),
        });
        self.note_goal(EventKind::GoalStarted, node);
        self.changed |= behavior.steps.is_empty();
    }
}
