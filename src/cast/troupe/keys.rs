//! Characters whose behaviors use keys, channels or skills. A motor stands between each of them and
//! the game.

use super::{character::Character, tick::TroupeTick};
use crate::{
    game::Ended,
    planner::{GoalRun, SoloMotor},
};

impl TroupeTick<'_> {
    /// Tells a character's motor what the game ended, and its behavior what the motor has finished.
    #[inline]
    pub fn follow_inputs(&mut self, me: usize) {
        let (view, character) = (self.views[me], &mut self.troupe.characters[me]);
        let own_view = Some(view).filter(|view| !std::ptr::eq(*view, self.common));
        if self.troupe.planner.uses_velocity()
            && (own_view.is_some() || character.history.is_some())
        {
            character.history.get_or_insert_default().record_recent_state(self.now, &view.state);
        }
        let Some(mut motor) = character.motor.take() else { return };
        let all = self.common.ended.iter().chain(own_view.into_iter().flat_map(|view| &view.ended));
        let own: Vec<Ended> = all.filter(|ended| ended.actor == character.id).cloned().collect();
        for ended in self.troupe.planner.observe(&mut motor, &self.context(me), &own) {
            if let Some(action) =
                running_mut(&mut self.troupe.characters[me]).and_then(|it| it.end_named(&ended))
            {
                self.note_end(me, &ended, &action);
            }
        }
        self.troupe.characters[me].motor = Some(motor);
    }

    /// Tells the game which of a character's inputs have changed. Returns false for one who needs
    /// no motor.
    #[inline]
    pub fn give_inputs(&mut self, me: usize) -> bool {
        let character = &mut self.troupe.characters[me];
        let mut motor = match character.motor.take() {
            Some(motor) => motor,
            None if running(character)
                .is_some_and(|goal_run| self.troupe.planner.needs_motor(goal_run)) =>
            {
                Box::new(SoloMotor::new(&character.id, character.told.take()))
            }
            None => return false,
        };
        let character = &self.troupe.characters[me];
        let told = self.troupe.planner.drive(
            &mut motor,
            &self.context(me),
            &character.id,
            running(character),
        );
        self.decision.actions.extend(told.actions);
        self.decision.cancel.extend(told.cancel);
        self.decision.release.extend(told.release);
        let character = &mut self.troupe.characters[me];
        if let Some(goal_run) = running_mut(character) {
            goal_run.note_told();
        }
        (character.told, character.motor) =
            (running(character).and_then(GoalRun::action).cloned(), Some(motor));
        // A walk goes on from tick to tick without its behavior.
        self.troupe.idle_caches[me].must_wake |= character.told.is_some();
        true
    }
}

fn running(character: &Character) -> Option<&GoalRun> {
    character.stack.last().filter(|top| top.interrupted_at.is_none())?.goal_run.as_deref()
}

fn running_mut(character: &mut Character) -> Option<&mut GoalRun> {
    character.stack.last_mut().filter(|top| top.interrupted_at.is_none())?.goal_run.as_deref_mut()
}
