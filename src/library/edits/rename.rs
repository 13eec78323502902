//! Gives a library the new names of goals, their parameters and actions.

use std::collections::BTreeMap;

use super::Change;
use crate::{
    game::{Call, Expr, GoalType, Name, Value, expr::Function},
    library::{Behavior, CaseTask, Id, Library, Performer, Step, Task},
};

/// From old names to new.
pub(super) type Names = BTreeMap<Name, Name>;

/// The new names of some goals, goal parameters and actions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renames {
    pub(super) goals: Names,
    pub(super) actions: Names,
    /// By the goal's old name.
    params: BTreeMap<Name, Names>,
}

impl Renames {
    /// Records how two versions of a goal differ in their names. A parameter that is gone is
    /// matched to the new one at its index, if that has the same type.
    pub fn add_goal(&mut self, old: &GoalType, new: &GoalType) {
        let lacks =
            |goal: &GoalType, name: &Name| goal.params.iter().all(|param| param.name != *name);
        let pairs = old.params.iter().zip(&new.params);
        let renamed = pairs.filter(|(was, is)| {
            was.kind == is.kind && lacks(new, &was.name) && lacks(old, &is.name)
        });
        let params: Names = renamed.map(|(was, is)| (was.name.clone(), is.name.clone())).collect();
        self.params.extend((!params.is_empty()).then(|| (old.name.clone(), params)));
        self.goals.extend((old.name != new.name).then(|| (old.name.clone(), new.name.clone())));
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn rename_goal(&self, goal: &mut Call) {
        rename(&self.goals, &mut goal.name);
    }

    /// Applies the renames to an expression that belongs to `goal`, which is given by its old name.
    pub fn expr(&self, goal: &Name, expr: &mut Expr) {
        if let Some(params) = self.params.get(goal) {
            rename_params(params, expr);
        }
        self.quoted_names(expr);
    }

    fn quoted_names(&self, expr: &mut Expr) {
        if let Expr::Call(Function::Underway | Function::Since | Function::Ever, args) = expr
            && let Some(Expr::Const(Value::Text(name))) = args.first_mut()
        {
            rename(if self.goals.contains_key(name) { &self.goals } else { &self.actions }, name);
        }
        for child in expr.children_mut() {
            self.quoted_names(child);
        }
    }

    fn behavior(&self, behavior: &mut Behavior) {
        let Behavior { goal, precondition, alive, suits, steps, questions, situations, .. } =
            behavior;
        let asked =
            questions.iter_mut().flat_map(|question| [&mut question.taken, &mut question.other]);
        for expr in [precondition, alive, suits].into_iter().flatten().chain(asked) {
            self.expr(goal, expr);
        }
        for step in steps.iter_mut() {
            self.step(goal, step);
        }
        if let Some(params) = self.params.get(goal) {
            let precedents = steps.iter_mut().flat_map(|step| &mut step.precedents);
            for situation in situations.iter_mut().chain(precedents) {
                situation.rename_params(params);
            }
        }
        rename(&self.goals, goal);
    }

    fn step(&self, goal: &Name, step: &mut Step) {
        let descriptions = step.args.iter_mut().map(|arg| &mut arg.description);
        let actor = if let Performer::Described(actor) = &mut step.by { Some(actor) } else { None };
        for it in descriptions.chain(&mut step.guard).chain(&mut step.unless).chain(actor) {
            self.expr(goal, it);
        }
        match &mut step.task {
            Task::Action(name) => rename(&self.actions, name),
            Task::Goal(name) => rename(&self.goals, name),
            Task::Wait(_) => {}
        }
    }

    fn change(&self, goal: &Name, change: &mut Change) {
        match change {
            Change::Write { behavior, .. } => self.behavior(behavior),
            Change::Add { step, .. } => self.step(goal, step),
            Change::Precondition(Some(expr))
            | Change::Alive(Some(expr))
            | Change::Suits(Some(expr))
            | Change::Guard(Some(expr))
            | Change::Unless(Some(expr))
            | Change::Actor(Performer::Described(expr))
            | Change::Description { to: expr, .. } => self.expr(goal, expr),
            _ => {}
        }
    }
}

impl Library {
    /// Changes the names in its behaviors, edits, outcomes and cases, and in its own copy of the
    /// game's goals.
    pub fn rename(&mut self, renames: &Renames) {
        let goals: BTreeMap<Id, Name> =
            self.known_behaviors().map(|it| (it.id, it.goal.clone())).collect();
        for edit in &mut self.edits.changes {
            if let Some(goal) = edit.behavior.and_then(|id| goals.get(&id)) {
                renames.change(goal, &mut edit.change);
            }
            if let Change::Term(named) = &mut edit.change {
                renames.quoted_names(&mut named.meaning);
            }
            if let Change::Control { learned, wanted } = &mut edit.change {
                let actions =
                    learned.iter_mut().chain(wanted).flat_map(|setting| setting.actions_mut());
                for action in actions {
                    rename(&renames.actions, action);
                }
            }
        }
        for outcome in &mut self.outcomes {
            let params = goals.get(&outcome.behavior).and_then(|goal| renames.params.get(goal));
            if let Some(params) = params {
                outcome.situation.rename_params(params);
            }
        }
        for behavior in self.behaviors.iter_mut().chain(&mut self.edits.lost) {
            renames.behavior(behavior);
        }
        for case in &mut self.cases {
            renames.rename_goal(&mut case.goal);
            for step in &mut case.steps {
                match &mut step.deed {
                    CaseTask::Action(action) => rename(&renames.actions, &mut action.name),
                    CaseTask::Subgoal { goal, .. } => renames.rename_goal(goal),
                }
            }
        }
        for goal in self.top.iter_mut().chain(&mut self.game.root) {
            renames.rename_goal(goal);
        }
        for GoalType { name, params, precondition, success, .. } in &mut self.game.goals {
            for expr in [precondition, success].into_iter().flatten() {
                renames.expr(name, expr);
            }
            if let Some(names) = renames.params.get(name) {
                for param in params.iter_mut() {
                    rename(names, &mut param.name);
                }
            }
            rename(&renames.goals, name);
        }
    }
}

/// Whether two versions of a goal behave the same, and differ only in their names.
pub(super) fn is_mere_rename(old: &GoalType, new: &GoalType) -> bool {
    let (mut renames, mut success) = (Renames::default(), old.success.clone());
    renames.add_goal(old, new);
    if let Some(success) = &mut success {
        renames.expr(&old.name, success);
    }
    success == new.success && old.ongoing == new.ongoing
}

pub(super) fn rename(names: &Names, name: &mut Name) {
    if let Some(new) = names.get(name) {
        *name = new.clone();
    }
}

fn rename_params(params: &Names, expr: &mut Expr) {
    let is_new = |name: &Name| params.values().any(|new| new == name);
    match expr {
        Expr::Name(name) if params.contains_key(name) => rename(params, name),
        // It meant an attribute of `it`, and a parameter of its name would hide that.
        Expr::Name(name) if is_new(name) => *expr = Expr::It.dot(name.clone()),
        Expr::Quantified(quantified) => {
            // A variable would shadow a parameter that is renamed to its name, so the variable is
            // renamed too.
            let mut inner = params.clone();
            if let Some(variable) = &mut quantified.variable {
                inner.remove(variable);
                inner.extend(
                    is_new(variable).then(|| (variable.clone(), format!("{variable}_").into())),
                );
                rename(&inner, variable);
            }
            rename_params(&inner, &mut quantified.condition);
        }
        _ => {
            for child in expr.children_mut() {
                rename_params(params, child);
            }
        }
    }
}
