//! The life of a behavior on a character's stack: it begins, runs, is interrupted, resumes and
//! finishes.

use super::{
    Beat, BehaviorObstacle, Outcome, StartCause,
    character::{Circumstances, Partnership, StackFrame},
    idle::NEARLY,
    tick::TroupeTick,
};
use crate::{
    cast::compiled::{CompiledGoal, CompiledRoleBehavior, CueTrigger},
    game::{Call, Expr},
    planner::{SoloPlanner, Status},
};

/// A behavior that achieved nothing cannot begin again for this share of the cast's patience.
const RETRY_DELAY: f64 = 0.1;

/// How a behavior's current goal stands.
enum GoalProgress {
    Running,
    Met,
    Failed,
}

impl<'a> TroupeTick<'a> {
    /// Begins a behavior on top of the stack, whose rank the caller has seen to be lower.
    pub fn begin(
        &mut self,
        me: usize,
        index: usize,
        cause: StartCause,
        mut given: Circumstances,
    ) -> Result<(), BehaviorObstacle> {
        let behavior = &self.role(me).behaviors[index];
        let agreement = match behavior.written.topic {
            Some(_) => {
                Some(self.find_partner(me, behavior, &given).ok_or(BehaviorObstacle::NoPartner)?)
            }
            None if self.holds(me, behavior.condition.as_ref(), Some(&given)) => None,
            None => return Err(BehaviorObstacle::Condition),
        };
        given.partner = agreement.as_ref().map(|it| self.troupe.characters[it.partner].id.clone());
        let mut frame = StackFrame::new(index, behavior.rank, cause, given, self.now);
        if let Some(call) = behavior.goals.first() {
            let lack = || BehaviorObstacle::NothingFits { goal: call.goal.clone() };
            let goal =
                self.evaluate_goal(me, call, frame.circumstances.as_deref()).ok_or_else(lack)?;
            let is_ongoing = self.library.game.goal(&goal.name).is_some_and(|goal| goal.ongoing);
            let is_all =
                cause == StartCause::Motives && agreement.is_none() && behavior.goals.len() == 1;
            if is_all && !is_ongoing && self.context(me).is_met(&goal) == Some(true) {
                return Err(BehaviorObstacle::AlreadyMet { goal: goal.name });
            }
            frame.goal_run = Some(Box::new(self.troupe.planner.begin(goal)));
        }
        let Some(agreement) = agreement else {
            self.interrupt(me);
            self.push(me, frame);
            self.run(me);
            return Ok(());
        };
        let given = Circumstances {
            partner: Some(self.troupe.characters[me].id.clone()),
            ..Circumstances::default()
        };
        let mut answer = StackFrame::new(
            agreement.behavior,
            behavior.rank,
            StartCause::Partner,
            given,
            self.now,
        );
        frame.partnership = Some(Partnership { partner: agreement.partner as u32, follows: false });
        answer.partnership =
            Some(Partnership { partner: me as u32, follows: !behavior.written.together });
        self.interrupt(me);
        self.interrupt(agreement.partner);
        self.push(me, frame);
        self.push(agreement.partner, answer);
        self.run(me);
        Ok(())
    }

    fn evaluate_goal(
        &mut self,
        me: usize,
        call: &CompiledGoal,
        given: Option<&Circumstances>,
    ) -> Option<Call> {
        let mut args = Vec::with_capacity(call.args.len());
        for (kind, formula) in &call.args {
            args.push(self.value(me, formula, *kind, given)?);
        }
        Some(Call::new(&call.goal, args))
    }

    fn push(&mut self, me: usize, frame: StackFrame) {
        let stack = &mut self.troupe.characters[me].stack;
        stack.reserve_exact(1);
        stack.push(frame);
        self.report_frame(me, self.troupe.characters[me].stack.len() - 1, Beat::Start, None);
    }

    fn report_frame(&mut self, me: usize, level: usize, beat: Beat, outcome: Option<Outcome>) {
        let frame = &self.troupe.characters[me].stack[level];
        let name = &self.role(me).behaviors[frame.behavior as usize].written.name;
        self.report(me, beat, name, frame.partner().cloned(), outcome);
    }

    /// The top frame, and its other side if it is a collaboration.
    fn sides(&self, me: usize) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let stack = &self.troupe.characters[me].stack;
        let sides = stack.last().map(|top| [Some((me, stack.len() - 1)), self.counterpart(top)]);
        sides.into_iter().flatten().flatten()
    }

    fn interrupt(&mut self, me: usize) {
        for (side, level) in self.sides(me) {
            let frame = &mut self.troupe.characters[side].stack[level];
            // A partner that is already waiting goes on losing patience.
            frame.idle_since.take_if(|_| side == me);
            if frame.interrupted_at.is_none() {
                (frame.interrupted_at, frame.idle_since) = (Some(self.now), None);
                self.report_frame(side, level, Beat::Interrupt, None);
            }
        }
    }

    /// Takes up the top behavior, if it was interrupted and whoever it needs is back.
    pub fn resume(&mut self, me: usize) {
        let is_back = |(side, level): (usize, usize)| {
            let character = &self.troupe.characters[side];
            character.is_free()
                && level + 1 == character.stack.len()
                && character.stack[level].interrupted_at.is_some()
        };
        if !self.sides(me).all(is_back) {
            return;
        }
        for (side, level) in self.sides(me) {
            let frame = &mut self.troupe.characters[side].stack[level];
            let away = frame.interrupted_at.take().map_or(0.0, |at| self.now - at);
            (frame.began, frame.idle_since, frame.resumed_at) =
                (frame.began + away, None, Some(self.now));
            if let Some(mut goal_run) = frame.goal_run.take() {
                self.troupe.planner.resume(&mut goal_run, away, &self.context(side));
                self.troupe.characters[side].stack[level].goal_run = Some(goal_run);
            }
            self.report_frame(side, level, Beat::Resume, None);
        }
        self.run(me);
    }

    /// Goes on with whatever is on top, and gives up on what has kept the character waiting for too
    /// long.
    #[inline]
    pub fn continue_behavior(&mut self, me: usize) {
        let action_ended = std::mem::take(&mut self.troupe.idle_caches[me].action_ended);
        let character = &self.troupe.characters[me];
        if character.taken_over {
            return self.interrupt(me);
        }
        // A character that its partner has already updated in this tick is left alone, unless its
        // action ended. That is what would happen if the cache had skipped it.
        let cache = &self.troupe.idle_caches[me];
        if (cache.touched && !action_ended) || cache.behavior_until.is_after(self.now) {
            return;
        }
        let Some(top) = character.stack.last() else { return self.touch(me) };
        let (level, behavior) = (character.stack.len() - 1, self.behavior_of(me, top));
        let limit = behavior.limit.as_ref().and_then(|limit| self.amount(me, limit));
        if top.interrupted_at.is_none() && limit.is_some_and(|limit| self.now - top.began >= limit)
        {
            return self.finish(me, level, Outcome::Done);
        }
        let goal_run = top.goal_run.as_ref().filter(|_| top.interrupted_at.is_none());
        match goal_run {
            Some(goal_run) if SoloPlanner::should_wake(goal_run, &self.context(me)) => self.run(me),
            Some(_) => {}
            None if top.interrupted_at.is_none() && self.has_the_turn(top) => self.run(me),
            None => {}
        }
        self.check_patience(me);
        self.touch(me);
    }

    /// The time before which only the end of its action, or another character, can move its top
    /// behavior on.
    pub fn behavior_idle_until(&self, me: usize) -> Option<f64> {
        let character = &self.troupe.characters[me];
        let top = character
            .stack
            .last()
            .filter(|top| top.interrupted_at.is_none() && character.is_free())?;
        let until = match (&top.goal_run, top.idle_since) {
            (Some(goal_run), None) => goal_run.idle_until()?,
            (None, Some(since)) if !self.has_the_turn(top) => since + self.compiled.patience / 2.0,
            _ => return None,
        };
        match self.behavior_of(me, top).limit.as_ref().map(|limit| &limit.expr) {
            None => Some(until),
            Some(Expr::Const(limit)) => Some(until.min(top.began + limit.as_number()? * NEARLY)),
            Some(_) => None,
        }
    }

    /// Ends a top behavior that has had nothing to do for longer than the cast's patience.
    fn check_patience(&mut self, me: usize) {
        let role = self.role(me);
        let stack = &mut self.troupe.characters[me].stack;
        let level = stack.len().saturating_sub(1);
        let Some(top) = stack.last_mut() else { return };
        let is_bounded = role.behaviors[top.behavior as usize].limit.is_some();
        let is_waiting = match (top.interrupted_at, &top.goal_run) {
            (Some(_), _) => top.partnership.is_some(),
            (None, Some(goal_run)) => {
                !is_bounded && goal_run.action().is_none() && !goal_run.is_busy()
            }
            (None, None) => !is_bounded || top.partnership.is_some(),
        };
        top.idle_since = is_waiting.then(|| top.idle_since.unwrap_or(self.now));
        if top.idle_since.is_some_and(|since| self.now - since > self.compiled.patience) {
            let outcome =
                if top.partnership.is_some() { Outcome::Abandoned } else { Outcome::Failed };
            self.finish(me, level, outcome);
        }
    }

    fn behavior_of(&self, me: usize, frame: &StackFrame) -> &'a CompiledRoleBehavior {
        &self.role(me).behaviors[frame.behavior as usize]
    }

    /// Moves the top behavior and its other side on, for as long as goals are met.
    fn run(&mut self, me: usize) {
        let sides = self.sides(me);
        while sides.clone().filter(|(side, level)| self.take_turn(*side, *level)).count() > 0 {}
    }

    /// Returns whether a turn ended.
    fn take_turn(&mut self, me: usize, level: usize) -> bool {
        let character = &self.troupe.characters[me];
        let is_running = |frame: &&StackFrame| {
            frame.interrupted_at.is_none() && level + 1 == character.stack.len()
        };
        let Some(frame) = character.stack.get(level).filter(is_running) else { return false };
        let behavior = self.behavior_of(me, frame);
        let stands_by =
            behavior.goals.is_empty() && behavior.limit.is_some() && frame.partnership.is_none();
        if !self.has_the_turn(frame) || stands_by {
            return false;
        }
        let call = behavior.goals.get(frame.turn as usize);
        self.touch(me);
        match call.map_or(GoalProgress::Met, |call| self.pursue(me, level, call)) {
            GoalProgress::Running => return false,
            GoalProgress::Failed => {
                self.finish(me, level, Outcome::Failed);
                return false;
            }
            GoalProgress::Met => {}
        }
        let frame = &mut self.troupe.characters[me].stack[level];
        (frame.turn, frame.goal_run, frame.idle_since, frame.resumed_at) =
            (frame.turn + 1, None, None, None);
        let turns = |(side, level): (usize, usize)| self.troupe.characters[side].stack[level].turn;
        let turn = turns((me, level));
        if self.sides(me).all(|side| turns(side) == turn) {
            // Both have had this turn, so whoever has no further goal can go.
            for (side, level) in self.sides(me) {
                let frame = &self.troupe.characters[side].stack[level];
                if turn as usize >= self.behavior_of(side, frame).goals.len() {
                    self.end_partnership(side, level);
                    self.finish(side, level, Outcome::Done);
                }
            }
        }
        true
    }

    /// Updates a behavior's current goal, which it first begins if need be.
    fn pursue(&mut self, me: usize, level: usize, call: &CompiledGoal) -> GoalProgress {
        let frame = &mut self.troupe.characters[me].stack[level];
        if frame.goal_run.is_none() {
            let given = frame.circumstances.clone();
            let Some(goal) = self.evaluate_goal(me, call, given.as_deref()) else {
                return GoalProgress::Failed;
            };
            self.troupe.characters[me].stack[level].goal_run =
                Some(Box::new(self.troupe.planner.begin(goal)));
        }
        let body = self.body(me);
        let character = &mut self.troupe.characters[me];
        let frame = &mut character.stack[level];
        let Some((goal_run, body)) = frame.goal_run.as_mut().zip(body) else {
            return GoalProgress::Failed;
        };
        self.troupe.planner.update(
            goal_run,
            body,
            self.views[me],
            self.now,
            character.history.as_deref_mut(),
            &self.team,
        );
        let progress = match goal_run.status() {
            Status::Succeeded => GoalProgress::Met,
            Status::Running if !goal_run.lacks_something() => {
                frame.acted |= goal_run.is_busy();
                GoalProgress::Running
            }
            _ => GoalProgress::Failed,
        };
        self.update_team(me);
        progress
    }

    /// Ends a behavior at any level. A collaboration ends for both sides.
    fn finish(&mut self, me: usize, level: usize, outcome: Outcome) {
        let other_side = self.end_partnership(me, level);
        self.report_frame(me, level, Beat::Finish, Some(outcome));
        let stack = &mut self.troupe.characters[me].stack;
        let frame = stack.remove(level);
        if !stack.is_empty() {
            stack.shrink_to_fit();
        }
        self.update_team(me);
        let came_to_nothing = match (frame.cause, outcome) {
            (StartCause::Cue(_), _) | (_, Outcome::Abandoned) => false,
            (cause, Outcome::Done) => {
                cause == StartCause::Motives && !frame.acted && frame.began == self.now
            }
            (_, Outcome::Failed) => true,
        };
        let retry_delay = if came_to_nothing { RETRY_DELAY * self.compiled.patience } else { 0.0 };
        self.after_finishing(me, frame.behavior as usize, outcome, retry_delay);
        if let Some((partner, level)) = other_side {
            self.finish(
                partner,
                level,
                if outcome == Outcome::Done { outcome } else { Outcome::Abandoned },
            );
        }
    }

    /// Starts and finishes a latent behavior that has only effects. It interrupts nothing.
    pub fn apply_effects_only(&mut self, me: usize, behavior: usize) {
        let name = &self.role(me).behaviors[behavior].written.name;
        self.report(me, Beat::Start, name, None, None);
        self.report(me, Beat::Finish, name, None, Some(Outcome::Done));
        self.after_finishing(me, behavior, Outcome::Done, 0.0);
    }

    /// Starts a behavior's cooldown. If it was done, applies its effects and fires the cues that
    /// wait for it.
    fn after_finishing(&mut self, me: usize, index: usize, outcome: Outcome, least_cooldown: f64) {
        let (role, is_done) = (self.role(me), outcome == Outcome::Done);
        let behavior = &role.behaviors[index];
        let cooldown = match &behavior.cooldown {
            _ if is_done && behavior.written.once => f64::MAX,
            cooldown => cooldown
                .as_ref()
                .and_then(|it| self.amount(me, it))
                .unwrap_or(0.0)
                .max(least_cooldown),
        };
        self.troupe.characters[me].start_cooldown(index, self.now, cooldown);
        if !is_done {
            return;
        }
        self.troupe.characters[me].apply_effects(role, &behavior.effects, self.now);
        for (index, cue) in role.cues.iter().enumerate() {
            if matches!(&cue.trigger, CueTrigger::Finished(name) if *name == behavior.written.name)
                && self.troupe.characters[me].first_unusable(&cue.needs).is_none()
                && self.holds(me, cue.condition.as_ref(), None)
            {
                self.fire(me, index, Circumstances::default());
            }
        }
    }

    pub fn abandon_all(&mut self, me: usize) {
        for level in (0..self.troupe.characters[me].stack.len()).rev() {
            self.finish(me, level, Outcome::Abandoned);
        }
        self.troupe.characters[me].pending.clear();
        self.touch(me);
    }
}
