//! Describes edits in words, for the author.

use super::{Change, Edit};
use crate::{
    game::{Expr, Game, Metric, Name},
    library::{Behavior, ExpressionSlot, Id, Library, Performer, Step, script},
};

/// How the description of an edit writes the parts of a library.
pub trait EditNotation {
    fn goal_name(&self, goal: &Name) -> String;
    /// What a step does.
    fn call(&self, behavior: &Behavior, step: &Step) -> String;
    /// A whole step.
    fn statement(&self, behavior: &Behavior, step: &Step) -> String;
    /// What to call one of a step's arguments.
    fn slot_name(&self, step: Option<&Step>, index: usize) -> String;
    fn expr(
        &self,
        behavior: &Behavior,
        step: Option<&Step>,
        slot: ExpressionSlot,
        expr: &Expr,
    ) -> String;
    fn performer(&self, by: &Performer, repeats: bool) -> String;
}

/// Writes them as the script does.
struct ScriptNotation<'a>(&'a Game);

impl EditNotation for ScriptNotation<'_> {
    fn goal_name(&self, goal: &Name) -> String {
        goal.to_string()
    }

    fn call(&self, _: &Behavior, step: &Step) -> String {
        script::call(step)
    }

    fn statement(&self, _: &Behavior, step: &Step) -> String {
        script::statement(step)
    }

    fn slot_name(&self, step: Option<&Step>, index: usize) -> String {
        let param = step.and_then(|step| step.task.params(self.0)?.get(index));
        param.map_or("argument", |param| param.name.as_str()).into()
    }

    fn expr(&self, _: &Behavior, _: Option<&Step>, _: ExpressionSlot, expr: &Expr) -> String {
        expr.to_string()
    }

    fn performer(&self, by: &Performer, repeats: bool) -> String {
        script::performer(by, repeats).to_string()
    }
}

impl Library {
    /// As `set the guard of Wrap(any bench) to item.fragile, in Deliver`.
    pub fn describe_edit(&self, edit: &Edit) -> String {
        self.describe_edit_in(edit, &ScriptNotation(&self.game))
    }

    pub fn describe_edit_in(&self, edit: &Edit, notation: &dyn EditNotation) -> String {
        let (goal, words) = (self.edited_goal(edit), self.edit_label(edit, notation));
        match (&edit.change, goal) {
            (Change::Write { .. }, _) | (_, None) => words,
            (Change::Remove, _) if edit.step.is_none() => words,
            (_, Some(behavior)) => format!("{words}, in {}", notation.goal_name(&behavior.goal)),
        }
    }

    fn edited_goal<'a>(&'a self, edit: &Edit) -> Option<&'a Behavior> {
        self.known_behaviors().find(|behavior| Some(behavior.id) == edit.behavior)
    }

    fn edited_step(&self, id: Id) -> Option<&Step> {
        let added = self.edits.changes.iter().filter_map(|edit| match &edit.change {
            Change::Add { step, .. } => Some(&**step),
            _ => None,
        });
        let learned = self.known_behaviors().flat_map(|behavior| &behavior.steps);
        learned.chain(added).find(|step| step.id == id)
    }

    fn edit_label(&self, edit: &Edit, notation: &dyn EditNotation) -> String {
        let unknown = Behavior::default();
        let behavior = self.edited_goal(edit).unwrap_or(&unknown);
        let step = edit.step.and_then(|id| self.edited_step(id));
        let it = match (edit.step, step) {
            (_, Some(step)) => notation.call(behavior, step),
            (Some(_), None) => "a step".into(),
            (None, None) => "the behavior".into(),
        };
        let names = |ids: &[Id]| {
            let names: Vec<&str> =
                ids.iter().filter_map(|id| Some(self.edited_step(*id)?.task.name())).collect();
            if names.is_empty() { "nothing".into() } else { names.join(", ") }
        };
        let param = |index: usize| notation.slot_name(step, index);
        let condition = |what: &str, condition: &Option<Expr>| match condition {
            Some(condition) => {
                let condition = notation.expr(behavior, step, ExpressionSlot::Guard, condition);
                format!("set the {what} of {it} to {condition}")
            }
            None => format!("drop the {what} of {it}"),
        };
        let switch = |on: bool, what: &str| {
            format!("switch {} \"{what}\" for {it}", if on { "on" } else { "off" })
        };
        match &edit.change {
            Change::Nearest { wanted: Metric::Straight, .. } => {
                "measure nearest in a straight line".into()
            }
            Change::Nearest { .. } => "measure nearest along the axes".into(),
            Change::Control { wanted: Some(wanted), .. } => {
                format!("set {}", script::setting(wanted))
            }
            Change::Control { learned, .. } => {
                format!(
                    "drop {}",
                    learned.as_deref().map_or_else(|| "a control".into(), script::setting)
                )
            }
            Change::Term(named) => format!("name a {} \"{}\"", named.kind.noun(), named.name),
            Change::Arrange(_) => "reorder the behaviors".into(),
            Change::CaseOff { shown, .. } => format!("switch off the case {shown}"),
            Change::Remove => match self.edited_goal(edit).filter(|_| edit.step.is_none()) {
                Some(behavior) => format!("remove a behavior for {}", behavior.goal),
                None => format!("remove {it}"),
            },
            Change::Note(note) => format!("comment on {it}: {}", note.replace('\n', " ")),
            Change::Write { behavior, .. } => format!("write a behavior for {}", behavior.goal),
            Change::Name(name) => format!("call the behavior \"{name}\""),
            Change::Precondition(to) => condition("precondition", to),
            Change::Alive(to) => condition("alive condition", to),
            Change::Suits(to) => condition("preference", to),
            Change::Team(on) => switch(*on, "as a team"),
            Change::EndsEarly(on) => switch(*on, "over when its steps are"),
            Change::Order { steps, .. } => format!("order the steps as {}", names(steps)),
            Change::InSequence => "run the steps from top to bottom".into(),
            Change::Add { step, .. } => format!("add {}", notation.statement(behavior, step)),
            Change::Description { index, to } => {
                let to = notation.expr(behavior, step, ExpressionSlot::Description(*index), to);
                format!("set the {} of {it} to {to}", param(*index))
            }
            Change::Alias { index, to: Some(alias) } => {
                format!("name the {} of {it} {alias}", param(*index))
            }
            Change::Alias { index, to: None } => {
                format!("drop the name for the {} of {it}", param(*index))
            }
            Change::Pause(time) => format!("change {it} to {time}"),
            Change::PauseRange { shortest, longest } => {
                format!("change {it} to between {shortest} and {longest}")
            }
            Change::Actor(by) => {
                format!(
                    "give {it} to {}",
                    notation.performer(by, step.is_some_and(|it| it.repeats()))
                )
            }
            Change::Guard(to) => condition("guard", to),
            Change::Unless(to) => condition("purpose", to),
            Change::Chance(chance) => {
                format!("take {it} {}% of the time", script::percent(chance.unwrap_or(1.0)))
            }
            Change::Group(Some(size)) => format!("start {it} in groups of {size}"),
            Change::Group(None) => format!("start {it} without waiting for a group"),
            Change::Flag(flag, on) => switch(*on, flag.meaning()),
            Change::After(steps) => format!("start {it} after {}", names(steps)),
        }
    }
}
