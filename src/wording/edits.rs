//! The author's edits in words.

use super::Glossary;
use crate::{
    game::{Expr, Name},
    library::{Behavior, EditNotation, ExpressionSlot, Performer, Step},
};

impl EditNotation for Glossary {
    fn goal_name(&self, goal: &Name) -> String {
        format!("“{}”", self.goal(goal))
    }

    fn call(&self, behavior: &Behavior, step: &Step) -> String {
        format!("“{}”", self.deed(behavior, step))
    }

    fn statement(&self, behavior: &Behavior, step: &Step) -> String {
        format!("“{}”", self.step(behavior, step).to_string().trim_end_matches('.'))
    }

    fn slot_name(&self, step: Option<&Step>, index: usize) -> String {
        ExpressionSlot::Description(index).name(step, &self.game).into()
    }

    fn expr(
        &self,
        behavior: &Behavior,
        step: Option<&Step>,
        slot: ExpressionSlot,
        expr: &Expr,
    ) -> String {
        format!("“{}”", self.slot(behavior, step, slot, expr))
    }

    fn performer(&self, by: &Performer, repeats: bool) -> String {
        self.wording().performer(by, repeats)
    }
}
