//! Lending actors to the author. To their goals it is an interrupt: those that had got somewhere
//! are taken up again.

use super::Planner;
use crate::game::{Action, Doing, Name};

impl Planner {
    /// Gives the actor nothing more to do until it is handed back. Its action is not cancelled, and
    /// is returned.
    pub fn take_over(&mut self, actor: &Name) -> Option<Doing> {
        self.idle.invalidate();
        self.shared.assignments.reserve(actor);
        self.shared.assignments.let_go_of_keys(actor, &self.library);
        self.shared.assignments.doing(actor).cloned()
    }

    /// The actor goes on with its action until some step has a use for it.
    pub fn hand_back(&mut self, actor: &Name) {
        if self.shared.assignments.is_reserved(actor) {
            self.idle.invalidate();
            self.shared.assignments.release(actor);
            self.shared.assignments.let_go_of_keys(actor, &self.library);
        }
    }

    pub fn taken_over(&self) -> Vec<Name> {
        self.shared.assignments.reserved().cloned().collect()
    }

    /// Notes an order that the author gave, so that team-mates reckon with it. It comes after the
    /// tick that reports the end of the actor's last action. One for an actor that is not taken
    /// over, or that the game lacks, is passed over.
    pub fn note_action(&mut self, action: &Action) {
        let call = self.library().game.conform_action(action).ok();
        if let Some(call) = call.filter(|_| self.shared.assignments.is_reserved(&action.actor)) {
            self.idle.invalidate();
            if self.library.has_controls {
                self.shared.motor.note_external(&action.actor, call.clone());
            }
            let doing = Doing { actor: action.actor.clone(), action: call, goals: Vec::new() };
            self.shared.assignments.note_external(&action.actor, Some(doing));
        }
    }

    /// What each busy actor is doing.
    pub fn team(&self) -> &[Doing] {
        self.shared.assignments.team()
    }
}
