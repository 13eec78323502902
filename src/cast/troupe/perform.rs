//! The life of a behavior on a character's stack: it begins, runs, is interrupted, resumes and finishes.

use super::{
    Beat, Cause, Obstacle, Outcome,
    character::{Bond, Circumstances, Frame},
    round::Round,
};
use crate::{
    cast::repertoire::{Aim, Routine, Trigger},
    game::Call,
    planner::{Coach, Status},
};

/// A behavior that came to nothing is left alone for this share of the cast's patience.
const SULK: f64 = 0.1;

/// How the goal in hand stands.
enum Headway {
    Running,
    Met,
    Failed,
}

impl<'a> Round<'a> {
    /// Begins a behavior on top of the stack, whose rank the caller has seen to be lower.
    pub fn begin(
        &mut self,
        me: usize,
        place: usize,
        cause: Cause,
        mut given: Circumstances,
    ) -> Result<(), Obstacle> {
        let routine = &self.role(me).routines[place];
        let agreement = match routine.written.topic {
            Some(_) => Some(self.find_partner(me, routine, &given).ok_or(Obstacle::NoPartner)?),
            None if self.holds(me, routine.condition.as_ref(), Some(&given)) => None,
            None => return Err(Obstacle::Condition),
        };
        given.partner = agreement.as_ref().map(|it| self.troupe.characters[it.partner].id.clone());
        let mut frame = Frame::new(place, routine.rank, cause, given, self.now);
        if let Some(aim) = routine.goals.first() {
            let lack = || Obstacle::NothingFits { goal: aim.goal.clone() };
            let goal = self.aimed(me, aim, frame.circumstances.as_deref()).ok_or_else(lack)?;
            let is_ongoing = self.library.game.goal(&goal.name).is_some_and(|goal| goal.ongoing);
            let is_all = cause == Cause::Motives && agreement.is_none() && routine.goals.len() == 1;
            if is_all && !is_ongoing && self.context(me).is_met(&goal) == Some(true) {
                return Err(Obstacle::AlreadyMet { goal: goal.name });
            }
            frame.pursuit = Some(Box::new(self.troupe.coach.begin(goal)));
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
        let mut answer =
            Frame::new(agreement.routine, routine.rank, Cause::Partner, given, self.now);
        frame.bond = Some(Bond { partner: agreement.partner as u32, follows: false });
        answer.bond = Some(Bond { partner: me as u32, follows: !routine.written.together });
        self.interrupt(me);
        self.interrupt(agreement.partner);
        self.push(me, frame);
        self.push(agreement.partner, answer);
        self.run(me);
        Ok(())
    }

    fn aimed(&mut self, me: usize, aim: &Aim, given: Option<&Circumstances>) -> Option<Call> {
        let mut args = Vec::with_capacity(aim.args.len());
        for (kind, term) in &aim.args {
            args.push(self.value(me, term, *kind, given)?);
        }
        Some(Call::new(&aim.goal, args))
    }

    fn push(&mut self, me: usize, frame: Frame) {
        let stack = &mut self.troupe.characters[me].stack;
        stack.reserve_exact(1);
        stack.push(frame);
        self.announce(me, self.troupe.characters[me].stack.len() - 1, Beat::Start, None);
    }

    fn announce(&mut self, me: usize, level: usize, beat: Beat, outcome: Option<Outcome>) {
        let frame = &self.troupe.characters[me].stack[level];
        let name = &self.role(me).routines[frame.routine as usize].written.name;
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
                self.announce(side, level, Beat::Interrupt, None);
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
            if let Some(mut pursuit) = frame.pursuit.take() {
                self.troupe.coach.resume(&mut pursuit, away, &self.context(side));
                self.troupe.characters[side].stack[level].pursuit = Some(pursuit);
            }
            self.announce(side, level, Beat::Resume, None);
        }
        self.run(me);
    }

    /// Goes on with whatever is on top, and gives up on what has kept the character waiting for too long.
    #[inline]
    pub fn carry_on(&mut self, me: usize) {
        let action_ended = std::mem::take(&mut self.troupe.lulls[me].action_ended);
        let character = &self.troupe.characters[me];
        if character.lent {
            return self.interrupt(me);
        }
        // One whom its partner has moved on is left as it is, just as if it were dozing. The end of its action
        // would have woken it.
        let lull = &self.troupe.lulls[me];
        if (lull.touched && !action_ended)
            || lull.behavior_until.is_some_and(|until| self.now < until)
        {
            return;
        }
        let Some(top) = character.stack.last() else { return self.touch(me) };
        let (level, routine) = (character.stack.len() - 1, self.routine_of(me, top));
        let limit = routine.limit.as_ref().and_then(|limit| self.amount(me, limit));
        if top.interrupted_at.is_none() && limit.is_some_and(|limit| self.now - top.began >= limit)
        {
            return self.finish(me, level, Outcome::Done);
        }
        let pursuit = top.pursuit.as_ref().filter(|_| top.interrupted_at.is_none());
        match pursuit {
            Some(pursuit) if Coach::stirs(pursuit, &self.context(me)) => self.run(me),
            Some(_) => {}
            None if top.interrupted_at.is_none() && self.has_the_turn(top) => self.run(me),
            None => {}
        }
        self.mind_patience(me);
        self.touch(me);
    }

    /// The time before which only the end of its action, or another character, can move its top behavior on.
    pub fn untroubled_until(&self, me: usize) -> Option<f64> {
        let character = &self.troupe.characters[me];
        let top = character
            .stack
            .last()
            .filter(|top| top.interrupted_at.is_none() && character.is_free())?;
        match (&top.pursuit, top.idle_since) {
            _ if self.routine_of(me, top).limit.is_some() => None,
            (Some(pursuit), None) => pursuit.sleeps_until(),
            (None, Some(since)) if !self.has_the_turn(top) => {
                Some(since + self.repertoire.patience / 2.0)
            }
            _ => None,
        }
    }

    fn mind_patience(&mut self, me: usize) {
        let role = self.role(me);
        let stack = &mut self.troupe.characters[me].stack;
        let level = stack.len().saturating_sub(1);
        let Some(top) = stack.last_mut() else { return };
        let is_bounded = role.routines[top.routine as usize].limit.is_some();
        let is_waiting = match (top.interrupted_at, &top.pursuit) {
            (Some(_), _) => top.bond.is_some(),
            (None, Some(pursuit)) => {
                !is_bounded && pursuit.action().is_none() && !pursuit.is_busy()
            }
            (None, None) => !is_bounded || top.bond.is_some(),
        };
        top.idle_since = is_waiting.then(|| top.idle_since.unwrap_or(self.now));
        if top.idle_since.is_some_and(|since| self.now - since > self.repertoire.patience) {
            let outcome = if top.bond.is_some() { Outcome::Abandoned } else { Outcome::Failed };
            self.finish(me, level, outcome);
        }
    }

    fn routine_of(&self, me: usize, frame: &Frame) -> &'a Routine {
        &self.role(me).routines[frame.routine as usize]
    }

    /// Moves the top behavior and its other side on, for as long as goals are met.
    fn run(&mut self, me: usize) {
        let sides = self.sides(me);
        while sides.clone().filter(|(side, level)| self.take_turn(*side, *level)).count() > 0 {}
    }

    /// Returns whether a turn ended.
    fn take_turn(&mut self, me: usize, level: usize) -> bool {
        let character = &self.troupe.characters[me];
        let is_running =
            |frame: &&Frame| frame.interrupted_at.is_none() && level + 1 == character.stack.len();
        let Some(frame) = character.stack.get(level).filter(is_running) else { return false };
        let routine = self.routine_of(me, frame);
        let stands_by = routine.goals.is_empty() && routine.limit.is_some() && frame.bond.is_none();
        if !self.has_the_turn(frame) || stands_by {
            return false;
        }
        let aim = routine.goals.get(frame.turn as usize);
        self.touch(me);
        match aim.map_or(Headway::Met, |aim| self.pursue(me, level, aim)) {
            Headway::Running => return false,
            Headway::Failed => {
                self.finish(me, level, Outcome::Failed);
                return false;
            }
            Headway::Met => {}
        }
        let frame = &mut self.troupe.characters[me].stack[level];
        (frame.turn, frame.pursuit, frame.idle_since, frame.resumed_at) =
            (frame.turn + 1, None, None, None);
        let turns = |(side, level): (usize, usize)| self.troupe.characters[side].stack[level].turn;
        let turn = turns((me, level));
        if self.sides(me).all(|side| turns(side) == turn) {
            // Both have had this turn, so whoever has no further goal can go.
            for (side, level) in self.sides(me) {
                let frame = &self.troupe.characters[side].stack[level];
                if turn as usize >= self.routine_of(side, frame).goals.len() {
                    self.cut_bond(side, level);
                    self.finish(side, level, Outcome::Done);
                }
            }
        }
        true
    }

    fn pursue(&mut self, me: usize, level: usize, aim: &Aim) -> Headway {
        let frame = &mut self.troupe.characters[me].stack[level];
        if frame.pursuit.is_none() {
            let given = frame.circumstances.clone();
            let Some(goal) = self.aimed(me, aim, given.as_deref()) else { return Headway::Failed };
            self.troupe.characters[me].stack[level].pursuit =
                Some(Box::new(self.troupe.coach.begin(goal)));
        }
        let body = self.body(me);
        let character = &mut self.troupe.characters[me];
        let frame = &mut character.stack[level];
        let Some((pursuit, body)) = frame.pursuit.as_mut().zip(body) else {
            return Headway::Failed;
        };
        self.troupe.coach.think(
            pursuit,
            body,
            self.views[me],
            self.now,
            character.history.as_deref_mut(),
        );
        match pursuit.status() {
            Status::Succeeded => Headway::Met,
            Status::Running if !pursuit.lacks_something() => {
                frame.acted |= pursuit.is_busy();
                Headway::Running
            }
            _ => Headway::Failed,
        }
    }

    /// Ends a behavior at any level. A collaboration ends for both sides.
    fn finish(&mut self, me: usize, level: usize, outcome: Outcome) {
        let other_side = self.cut_bond(me, level);
        self.announce(me, level, Beat::Finish, Some(outcome));
        let stack = &mut self.troupe.characters[me].stack;
        let frame = stack.remove(level);
        if !stack.is_empty() {
            stack.shrink_to_fit();
        }
        let came_to_nothing = match (frame.cause, outcome) {
            (Cause::Cue(_), _) | (_, Outcome::Abandoned) => false,
            (cause, Outcome::Done) => {
                cause == Cause::Motives && !frame.acted && frame.began == self.now
            }
            (_, Outcome::Failed) => true,
        };
        let sulk = if came_to_nothing { SULK * self.repertoire.patience } else { 0.0 };
        self.conclude(me, frame.routine as usize, outcome, sulk);
        if let Some((partner, level)) = other_side {
            self.finish(
                partner,
                level,
                if outcome == Outcome::Done { outcome } else { Outcome::Abandoned },
            );
        }
    }

    /// A latent behavior with only effects interrupts nothing.
    pub fn feel(&mut self, me: usize, routine: usize) {
        let name = &self.role(me).routines[routine].written.name;
        self.report(me, Beat::Start, name, None, None);
        self.report(me, Beat::Finish, name, None, Some(Outcome::Done));
        self.conclude(me, routine, Outcome::Done, 0.0);
    }

    fn conclude(&mut self, me: usize, place: usize, outcome: Outcome, least_cooldown: f64) {
        let (role, is_done) = (self.role(me), outcome == Outcome::Done);
        let routine = &role.routines[place];
        let cooldown = match &routine.cooldown {
            _ if is_done && routine.written.once => f64::MAX,
            cooldown => cooldown
                .as_ref()
                .and_then(|it| self.amount(me, it))
                .unwrap_or(0.0)
                .max(least_cooldown),
        };
        self.troupe.characters[me].cool(place, self.now, cooldown);
        if !is_done {
            return;
        }
        self.troupe.characters[me].stir_motives(role, &routine.effects, self.now);
        for (place, alert) in role.alerts.iter().enumerate() {
            if matches!(&alert.trigger, Trigger::Finished(name) if *name == routine.written.name)
                && self.troupe.characters[me].blank_among(&alert.needs).is_none()
                && self.holds(me, alert.condition.as_ref(), None)
            {
                self.fire(me, place, Circumstances::default());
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
