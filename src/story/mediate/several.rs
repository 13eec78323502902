//! Several players in one story: joining, leaving, and acting at the same time.

use std::sync::{Arc, atomic::AtomicBool};

use super::{Mediator, PlanStatus, RulingOutcome, moment::Moment};
use crate::story::{ActId, Halt, Players, pddl::ObjectId};

impl Mediator {
    pub fn players(&self) -> &Arc<Players> {
        &self.moment.players
    }

    pub fn is_players(&self, act: ActId) -> bool {
        self.players().own(self.story(), act)
    }

    /// Makes a character a player, after all the others. Its steps are then no longer cued.
    pub fn join(&mut self, name: &str) -> Result<(), String> {
        let (player, players) = (self.story().playable(name)?, self.players().objects());
        if players.contains(&player) {
            return Err(format!("{} is a player already", name.trim()));
        }
        self.replace_players([players, &[player]].concat());
        Ok(())
    }

    /// Hands a player's character back to the story, where it needs reasons like any other.
    pub fn leave(&mut self, name: &str) -> Result<(), String> {
        let (player, mut players) =
            (self.story().playable(name)?, self.players().objects().to_vec());
        let rank = players.iter().position(|it| *it == player);
        players.remove(rank.ok_or_else(|| format!("{} is not a player", name.trim()))?);
        let story = self.story().clone();
        self.waiting.retain(|(act, _)| story.task.act(*act).actor() != Some(player));
        self.replace_players(players);
        Ok(())
    }

    fn replace_players(&mut self, objects: Vec<ObjectId>) {
        self.take_new_plan();
        let (players, old) = (Arc::new(self.players().replaced(objects)), &self.moment);
        let course = old.course.kept(&old.story, &players, &old.facts, None);
        self.enter(Moment::new(
            old.story.clone(),
            players,
            old.facts.clone(),
            old.seen.clone(),
            course,
        ));
    }

    /// Rules on acts that were tried at the same time, and gives each outcome with its index. They are
    /// settled in the order in which their players joined, each in the state that the last one left.
    /// `None` stands for an act that can never happen. If it is cancelled, none has happened.
    pub fn rule_together(
        &mut self,
        acts: &[Option<ActId>],
        cancel: &AtomicBool,
    ) -> Result<Vec<(usize, RulingOutcome)>, Halt> {
        let mut order: Vec<usize> = (0..acts.len()).collect();
        let rank = |act: ActId| self.players().rank(self.story(), act);
        order.sort_by_key(|index| acts[*index].and_then(rank).unwrap_or(usize::MAX));
        let (before, waiting, length) =
            (self.moment.clone(), self.waiting.clone(), self.history.len());
        let settle = |index: usize| {
            self.settle(cancel)?;
            let choice = acts[index].and_then(|act| self.choice_of(act));
            let outcome = choice.map_or(Ok(RulingOutcome::IMPOSSIBLE), |it| self.rule(it, cancel));
            Ok((index, outcome?))
        };
        let outcomes: Result<Vec<_>, Halt> = order.into_iter().map(settle).collect();
        if outcomes.is_err() {
            self.enter(before.revised(before.facts.clone(), PlanStatus::clone(&before.course)));
            self.history.truncate(length);
            self.waiting = waiting;
        }
        outcomes
    }
}
