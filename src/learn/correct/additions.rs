//! Changes that add the author's action to a behavior, as a step or as a standing rule.

use super::{
    change::{Placement, StepChange},
    dispute::{Dispute, RowView, frame_with, words},
    repairs::{CAUTION, GREAT_CAUTION, STRONGER_FORM, filtered, without_own_aliases},
    replay::{ReplayRow, RowLabel},
    scope::{Caution, ChangeScope},
};
use crate::{
    game::{Expr, Name, ParamType, expr::Quantifier},
    learn::{corpus::DecisionPoint, guard::StepTraits},
    library::{Recurrence, Step, Task},
    planner::LiveGoal,
};

/// For giving work to an actor that was idle, which can do little harm.
const LITTLE_CAUTION: Caution = Caution { bits: 1.0, allowed: 0.25 };

/// The base costs of a change, in bits.
const ADDING_A_STEP: f64 = 3.0;
const ADDING_A_RULE: f64 = 5.0;

impl Dispute<'_> {
    /// Changes that insert the author's action before the step that had the actor, or in place of
    /// it.
    pub fn insertions(&self, frame: &LiveGoal, old: &Step, new: &Task) -> Vec<StepChange> {
        let params = |row: &ReplayRow| {
            frame_with(row, old.id).map(|frame| row.point(&without_own_aliases(frame, old)))
        };
        let Some(step) = self.step_for(new, &params) else { return Vec::new() };
        // A step that runs once is not due again after the author's action has ended.
        let is_due = |row: &ReplayRow| {
            old.repeats() || !row.follows_dispute || row.label != RowLabel::Agreed
        };
        let view = |row: &ReplayRow| self.with_choice(params(row).filter(|_| is_due(row))?, &step);
        let scopes = self.scopes(Some(old.id), &view, &StepTraits::of(&step), CAUTION);
        let bits = ADDING_A_STEP + self.task_cost(new);
        let needs = self.needs(&step, &params).filter(|_| !old.repeats());
        let guarded = |scope: &ChangeScope, also: Option<&Expr>| Step {
            guard: Expr::all(also.into_iter().chain(&needs).chain(&scope.condition).cloned()),
            ..step.clone()
        };
        // A step that replaces another keeps that step's guard.
        let reasons =
            old.guard.as_ref().filter(|guard| !guard.contains(|part| *part == Expr::Chosen));
        if old.repeats() {
            return self.per_scope(&scopes, |scope| {
                let step = Step {
                    recurrence: Recurrence::Rule,
                    interrupt: old.interrupt,
                    ..guarded(scope, reasons)
                };
                Some(self.change(
                    frame.behavior,
                    step,
                    Placement::Above(old.id),
                    bits + STRONGER_FORM,
                ))
            });
        }
        let mut changes = self.per_scope(&scopes, |it| {
            Some(self.change(frame.behavior, guarded(it, None), Placement::Before(old.id), bits))
        });
        // If the action is the same, the author more likely meant to replace the step than to add
        // one.
        let force = if old.task == *new { -STRONGER_FORM } else { STRONGER_FORM };
        changes.extend(self.per_scope(&scopes, |scope| {
            Some(self.change(
                frame.behavior,
                guarded(scope, reasons),
                Placement::InsteadOf(old.id),
                bits + force,
            ))
        }));
        changes
    }

    /// Changes that append the author's action to the behavior that the actor has just finished.
    pub fn appended_steps(&self, new: &Task) -> Vec<StepChange> {
        let Some(last) = &self.anchor.finished else { return Vec::new() };
        let id = |frame: &LiveGoal| frame.step.as_ref().map(|(id, _)| *id);
        let params = |row: &ReplayRow| {
            row.finished.as_ref().filter(|it| id(it) == id(last)).map(|it| row.point(&it.params))
        };
        let is_last = self
            .behavior(last.behavior)
            .and_then(|it| it.steps.last())
            .is_some_and(|it| Some(it.id) == id(last) && !it.repeats());
        let Some(step) = is_last.then(|| self.step_for(new, &params)).flatten() else {
            return Vec::new();
        };
        let view = |row: &ReplayRow| self.with_choice(params(row)?, &step);
        self.per_scope(&self.scopes(None, &view, &StepTraits::of(&step), CAUTION), |scope| {
            let guard =
                Expr::all(self.needs(&step, &params).into_iter().chain(scope.condition.clone()));
            let step = Step { guard, ..step.clone() };
            Some(self.change(
                last.behavior,
                step,
                Placement::Last,
                ADDING_A_STEP + self.task_cost(new) - STRONGER_FORM / 2.0,
            ))
        })
    }

    /// Changes that add the author's action as a standing rule, more urgent than all but those from
    /// newer corrections.
    pub fn rules(&self, frame: &LiveGoal, new: &Task) -> Vec<StepChange> {
        let Some(behavior) = self.behavior(frame.behavior) else { return Vec::new() };
        let is_top =
            self.anchor.intent.goals.first().is_some_and(|top| top.behavior == behavior.id);
        let own_params = self.corpus.game.goal(&behavior.goal).map_or(0, |goal| goal.params.len());
        let params = |row: &ReplayRow| {
            let frame = row.intent.goals.iter().find(|frame| frame.behavior == behavior.id)?;
            Some(row.point(&frame.params[..own_params.min(frame.params.len())]))
        };
        let Some(step) = (is_top || behavior.team).then(|| self.step_for(new, &params)).flatten()
        else {
            return Vec::new();
        };
        let is_at_it = |row: &ReplayRow| {
            let wanted = row
                .intent
                .wanted
                .as_ref()
                .zip(self.shown)
                .filter(|_| !self.similar.iter().any(|it| std::ptr::eq(*it, row)));
            wanted.is_some_and(|(it, shown)| {
                it.name == shown.name
                    && words(self.corpus, row, it) == words(self.corpus, self.anchor, shown)
            })
        };
        let view =
            |row: &ReplayRow| self.with_choice(params(row).filter(|_| !is_at_it(row))?, &step);
        let interrupts = self.similar.iter().any(|row| row.intent.was.is_some());
        let traits =
            StepTraits { cancels: interrupts && step.args.is_empty(), ..StepTraits::of(&step) };
        let spends = self
            .shown
            .and_then(|it| self.corpus.game.action(&it.name))
            .is_some_and(|it| it.cost.is_some());
        let is_harmless = !spends && self.similar.iter().all(|row| row.intent.wanted.is_none());
        let newer: Vec<&Name> =
            self.corpus.demos[..self.anchor.demo].iter().map(|demo| &demo.name).collect();
        let is_newer = |step: &&Step| {
            step.repeats() && step.corrections.iter().any(|name| newer.contains(&name))
        };
        let placement = Placement::Rule(behavior.steps.iter().take_while(is_newer).count());
        let rule = |interrupt: bool, placement: Placement, caution: Caution| {
            let (scopes, step) = (
                self.scopes(None, &view, &traits, caution),
                Step { recurrence: Recurrence::Rule, interrupt, ..step.clone() },
            );
            let bits = ADDING_A_RULE + self.task_cost(new) + STRONGER_FORM * f64::from(interrupt);
            let guarded = |it: &ChangeScope| {
                Some(self.change(
                    behavior.id,
                    Step { guard: it.condition.clone(), ..step.clone() },
                    placement,
                    bits,
                ))
            };
            let with_filter = |it: &ChangeScope| {
                Some(self.change(
                    behavior.id,
                    filtered(&step, it.condition.as_ref()?)?,
                    placement,
                    bits - STRONGER_FORM / 2.0,
                ))
            };
            [self.per_scope(&scopes, guarded), self.per_scope(&scopes, with_filter)].concat()
        };
        // A rule for an idle actor goes last, where it cannot take an actor from another step.
        let spare =
            is_harmless.then(|| rule(false, Placement::Rule(behavior.steps.len()), LITTLE_CAUTION));
        let plain = (!interrupts).then(|| rule(false, placement, GREAT_CAUTION));
        [spare, plain, Some(rule(true, placement, GREAT_CAUTION))]
            .into_iter()
            .flatten()
            .flatten()
            .collect()
    }

    /// A guard that the step's targets exist, if they sometimes did not. Without it, a step that
    /// runs once would wait for them.
    fn needs(&self, step: &Step, view: &RowView<'_>) -> Option<Expr> {
        let points: Vec<DecisionPoint> = self
            .corrector
            .usual
            .iter()
            .chain(self.corrector.rows.iter().flatten())
            .filter_map(view)
            .collect();
        let some = |description: &Expr| match description {
            Expr::Pick(pick) => {
                Some(Expr::quantified(Quantifier::Any, pick.kind.clone(), pick.filter.clone()))
            }
            _ => None,
        };
        let tests = step.args.iter().filter_map(|arg| some(&arg.description));
        Expr::all(
            tests.filter(|test| points.iter().any(|point| !self.corpus.context(point).holds(test))),
        )
    }

    /// What a new step could call: a goal that the author declared for the action, or the action
    /// itself.
    pub fn new_steps(&self) -> Vec<Task> {
        let Some(act) = self.anchor.act.map(|act| &self.corpus.demos[self.anchor.demo].acts[act])
        else {
            return Vec::new();
        };
        let library = &self.corrector.library;
        let is_live = |goal: &Name| {
            self.anchor
                .intent
                .goals
                .iter()
                .any(|it| self.behavior(it.behavior).is_some_and(|it| it.goal == *goal))
        };
        let declared = act.shown.goals().map(|goal| &goal.name);
        // A goal's numeric argument, such as how many to have, would not generalise from one
        // example.
        let counts = |goal: &Name| {
            self.corpus
                .game
                .goal(goal)
                .is_some_and(|it| it.params.iter().any(|it| it.kind == ParamType::Number))
        };
        let goal = declared
            .filter(|goal| {
                !is_live(goal) && !counts(goal) && library.behaviors_for(goal).next().is_some()
            })
            .take(1);
        goal.cloned().map(Task::Goal).chain([Task::Action(act.call.name.clone())]).collect()
    }

    /// A bonus for calling a goal that the author declared, which says more than its first action
    /// does.
    fn task_cost(&self, task: &Task) -> f64 {
        if task.goal().is_some() { -2.0 } else { 0.0 }
    }
}
