//! Answering the questions that the demonstrations leave open.

use super::{Change, Edit};
use crate::{
    game::{Error, Expr},
    library::{ExpressionSlot, Id, Library, Question, Step},
};

impl Question {
    /// The part of its step that it is about.
    pub fn slot(&self, step: &Step) -> ExpressionSlot {
        let has_it = |description: &Expr| description.contains(|part| *part == self.taken);
        let index = step.args.iter().position(|arg| has_it(&arg.description));
        index.map_or(ExpressionSlot::Guard, ExpressionSlot::Description)
    }

    /// Whether the other reading is that the step should not be there at all.
    pub fn asks_whether_ever(&self) -> bool {
        self.other == Expr::constant(false)
    }

    /// Whether the author has had their word on it by this edit.
    pub(super) fn is_settled_by(&self, edit: &Edit, step: &Step) -> bool {
        edit.step == Some(self.step)
            && match (&edit.change, self.slot(step)) {
                (Change::Description { index, .. }, ExpressionSlot::Description(own)) => {
                    *index == own
                }
                (change, slot) => {
                    matches!((change, slot), (Change::Guard(_), ExpressionSlot::Guard))
                }
            }
    }
}

impl Library {
    /// Takes the other reading, or keeps the one in use. Either is an edit, which holds when the
    /// library is learned again.
    pub fn answer(
        &mut self,
        behavior: Id,
        question: &Question,
        takes_other: bool,
    ) -> Result<(), Vec<Error>> {
        let gone = || vec![Error::new("that question is no longer open")];
        let behaviors = self.edited_behaviors();
        let asking =
            behaviors.iter().find(|it| it.id == behavior && it.questions.contains(question));
        let (asking, step) =
            asking.and_then(|it| Some((it, it.step(question.step)?))).ok_or_else(gone)?;
        let edit = |change| Edit::new(behavior, Some(step.id), change);
        if takes_other && question.asks_whether_ever() {
            return self.make(&edit(Change::Remove));
        }
        let slot = question.slot(step);
        let now = slot.expr(asking, Some(step)).ok_or_else(gone)?;
        if takes_other {
            let other =
                now.rewritten(&|part| (*part == question.taken).then(|| question.other.clone()));
            let other = if other == *now { question.other.clone() } else { other };
            return self.make(&edit(slot.change(Some(other)).ok_or_else(gone)?));
        }
        // It changes nothing today, so `make` would not record it.
        self.edits.changes.push(edit(slot.change(Some(now.clone())).ok_or_else(gone)?));
        Ok(())
    }
}
