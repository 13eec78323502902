//! Collects the changes that might settle a dispute, and makes those that alter when a step starts.
//! The costs are in bits, and are lower for changes that read better.

use super::{
    change::{Placement, StepChange},
    dispute::{Dispute, frame_with, words},
    replay::{ReplayRow, step_of},
    run::LAG,
    scope::{Caution, ChangeScope},
    thresholds,
};
use crate::{
    game::{
        Context, Expr, Name, Param,
        expr::{Bound, Operator},
    },
    learn::{corpus::DecisionPoint, generalise::possible, guard::StepTraits, leads_to},
    library::{Flag, Id, Performer, Step},
    planner::LiveGoal,
};

/// For adding a step or replacing one.
pub(super) const CAUTION: Caution = Caution { bits: 2.5, allowed: 0.1 };
/// For holding an actor back or interrupting it, which does more harm if it is wrong.
pub(super) const GREAT_CAUTION: Caution = Caution { bits: 3.5, allowed: 0.05 };

/// The cost of moving one threshold.
const MOVING_A_LIMIT: f64 = 3.0;
/// The cost of removing a rule. `PER_SUPPORT` is added for each time that it was right in the
/// demonstrations, less those that it was wrong.
const REMOVING: f64 = 2.0;
const PER_SUPPORT: f64 = 4.0;
/// Dropping a test from a guard that kept its step from ever starting.
const DROPPING_A_TEST: f64 = 1.0;
/// The base costs of making a guard stricter, and of loosening it.
const NARROWING: f64 = 1.5;
const WIDENING: f64 = 2.0;
/// The extra cost of the stronger of two forms: replacing a step rather than adding one, or
/// interrupting rather than not.
pub(super) const STRONGER_FORM: f64 = 0.5;
/// The extra cost of blaming a step that started long ago. `INSIDE_NEW_GOAL` is that of blaming a
/// step within a goal that has just started.
const LATE_BLAME: f64 = 6.0;
const INSIDE_NEW_GOAL: f64 = 2.0;

impl Dispute<'_> {
    pub fn changes(&self) -> Vec<StepChange> {
        let (frames, mut changes) = (&self.anchor.intent.goals, self.redescriptions());
        let newly = self.new_steps();
        for (depth, frame) in frames.iter().enumerate() {
            let mut own = self.widenings(frame);
            if let Some(step) = step_of(&self.corrector.library, frame) {
                let mut at_its_start: Vec<StepChange> =
                    newly.iter().flat_map(|new| self.insertions(frame, step, new)).collect();
                if frame.fresh || (self.shown.is_some() && self.anchor.intent.was.is_some()) {
                    // It is better not to start a goal than to start it and block its step.
                    let begun = INSIDE_NEW_GOAL
                        * frames[..depth].iter().filter(|outer| outer.fresh).count() as f64;
                    at_its_start.extend(
                        self.narrowings(frame, step)
                            .into_iter()
                            .map(|change| change.with_extra_cost(begun)),
                    );
                }
                let lateness_cost = self.lateness_cost(step);
                own.extend(
                    at_its_start.into_iter().map(|change| change.with_extra_cost(lateness_cost)),
                );
            }
            own.extend(newly.iter().flat_map(|new| self.rules(frame, new)));
            // A change to a subgoal affects every caller.
            changes
                .extend(own.into_iter().map(|change| change.with_extra_cost(0.1 * depth as f64)));
        }
        changes.extend(newly.iter().flat_map(|new| self.appended_steps(new)));
        changes
    }

    /// Changes that keep the step that had the actor from starting.
    fn narrowings(&self, frame: &LiveGoal, step: &Step) -> Vec<StepChange> {
        let view = |row: &ReplayRow| self.as_started(row, step);
        let with = |guard, bits| {
            self.change(frame.behavior, Step { guard, ..step.clone() }, Placement::Replace, bits)
        };
        let points: Vec<DecisionPoint> =
            self.rows(Some(step.id)).into_iter().filter_map(view).collect();
        let mut changes = self.limits_moved(frame, step, &points, false);
        let caution = if self.shown.is_some() { CAUTION } else { GREAT_CAUTION };
        let scopes = self.scopes(Some(step.id), &view, &StepTraits::of(step), caution);
        let narrowed = |it: &ChangeScope| {
            with(Expr::all(step.guard.clone().into_iter().chain([it.negation.clone()])), NARROWING)
        };
        changes.extend(self.per_scope(&scopes, |scope| Some(narrowed(scope))));
        changes.extend(self.per_scope(&scopes, |scope| {
            let step = filtered(step, &scope.negation)
                .filter(|it| it.repeats() || self.shown.is_some())?;
            Some(self.change(frame.behavior, step, Placement::Replace, NARROWING - STRONGER_FORM))
        }));
        if step.repeats() && step.corrections.is_empty() {
            let proof = step.evidence.support.saturating_sub(step.evidence.against) as f64;
            changes.push(self.change(
                frame.behavior,
                step.clone(),
                Placement::Remove,
                REMOVING + PER_SUPPORT * proof,
            ));
        }
        if !step.repeats() && step.guard.is_none() {
            changes.extend(self.per_scope(&scopes, |scope| {
                // Where the author went on to nothing else, the step was put off rather than left
                // out.
                let mut change = narrowed(scope);
                change.step.set_flag(Flag::Waits, true);
                change.bits =
                    NARROWING + if self.shown.is_some() { STRONGER_FORM } else { -STRONGER_FORM };
                Some(change)
            }));
        }
        changes
    }

    /// Changes that loosen the guard of a step that leads to the author's action.
    fn widenings(&self, frame: &LiveGoal) -> Vec<StepChange> {
        let (library, mut changes) = (&self.corrector.library, Vec::new());
        let (Some(shown), Some(behavior)) = (self.shown, self.behavior(frame.behavior)) else {
            return changes;
        };
        let wording = words(self.corpus, self.anchor, shown);
        for step in behavior.steps.iter().filter(|step| {
            self.is_for_the_actor(step) && leads_to(&library.behaviors, step, &shown.name)
        }) {
            let view = |row: &ReplayRow| self.as_it_would_start(row, frame.behavior, step);
            let is_other_use = !wording.is_empty()
                && !StepTraits::of(step).words.iter().all(|word| wording.contains(word));
            if is_other_use {
                continue;
            }
            let on_the_authors_choice = |row: &ReplayRow| {
                let (own, shown) = (
                    row.intent.goals.iter().rfind(|it| it.behavior == frame.behavior)?,
                    row.shown(self.corpus)?,
                );
                let chosen =
                    Param::chosen(&self.corpus.game.action(&shown.name)?.params, &shown.args)
                        .cloned();
                Some(DecisionPoint { chosen, ..row.point(&own.params) })
            };
            let points: Vec<DecisionPoint> =
                self.rows(None).into_iter().filter_map(on_the_authors_choice).collect();
            changes.extend(self.limits_moved(frame, step, &points, true));
            let is_barred = |guard: &&Expr| {
                view(self.anchor).is_some_and(|point| !self.corpus.context(&point).holds(guard))
            };
            let Some(guard) = step.guard.as_ref().filter(is_barred) else { continue };
            let with = |guard, bits| {
                self.change(
                    frame.behavior,
                    Step { guard, ..step.clone() },
                    Placement::Replace,
                    bits,
                )
            };
            let barred = |row: &ReplayRow| {
                view(row).filter(|point| !self.corpus.context(point).holds(guard))
            };
            // A guard that never held in the demonstrations is replaced rather than widened.
            let is_dead = step.evidence.support == 0 && step.corrections.is_empty();
            if is_dead {
                let tests = guard.conjuncts();
                let without = |test: &&Expr| {
                    Expr::all(tests.iter().filter(|it| *it != test).map(|it| (*it).clone()))
                };
                changes.extend(tests.iter().map(|test| with(without(test), DROPPING_A_TEST)));
            }
            let widened =
                |new: Expr| if is_dead { new } else { guard.clone().binary(Operator::Or, new) };
            changes.extend(self.per_scope(
                &self.scopes(None, &barred, &StepTraits::of(step), GREAT_CAUTION),
                |scope| Some(with(scope.condition.clone().map(widened), WIDENING)),
            ));
        }
        changes
    }

    fn limits_moved(
        &self,
        frame: &LiveGoal,
        step: &Step,
        points: &[DecisionPoint],
        starts: bool,
    ) -> Vec<StepChange> {
        let contexts: Vec<Context<'_>> =
            points.iter().map(|point| self.corpus.context(point)).collect();
        let variants = thresholds::variants(step, &contexts, starts).into_iter();
        variants
            .map(|step| self.change(frame.behavior, step, Placement::Replace, MOVING_A_LIMIT))
            .collect()
    }

    /// The extra cost of blaming a dispute on a step's start. An author who takes over much later
    /// is reacting to something new.
    fn lateness_cost(&self, step: &Step) -> f64 {
        let demo = &self.corpus.demos[self.anchor.demo];
        let starts = self
            .rows(Some(step.id))
            .into_iter()
            .filter(|row| row.demo == self.anchor.demo && row.actor() == self.anchor.actor());
        let start =
            starts.map(|row| row.entry).min().unwrap_or(self.anchor.entry).min(self.anchor.entry);
        let is_long = demo.time(self.anchor.entry) - demo.time(start)
            > self.corrector.runs[self.run].patience;
        LATE_BLAME * (f64::from(self.anchor.entry - start > LAG) + f64::from(is_long))
    }

    fn is_for_the_actor(&self, step: &Step) -> bool {
        let actor = self.corpus.entity(self.anchor.demo, self.anchor.entry, self.anchor.actor());
        !matches!((&step.by, actor), (Performer::Kinds(kinds), Some(actor))
            if !kinds.contains(&actor.kind))
    }

    /// The decision point that the guard of a running step sees at this row.
    pub fn as_started(&self, row: &ReplayRow, step: &Step) -> Option<DecisionPoint> {
        let frame = frame_with(row, step.id)?;
        let chosen =
            Param::chosen(step.task.params(self.corpus.game)?, &frame.step.as_ref()?.1.args)
                .cloned();
        let point = DecisionPoint { chosen, ..row.point(&without_own_aliases(frame, step)) };
        Some(if step.by == Performer::Team && self.corrector.runs[self.run].actors.len() > 1 {
            DecisionPoint { actor: None, ..point }
        } else {
            point
        })
    }

    fn as_it_would_start(
        &self,
        row: &ReplayRow,
        behavior: Id,
        step: &Step,
    ) -> Option<DecisionPoint> {
        let frame = row.intent.goals.iter().rfind(|frame| frame.behavior == behavior)?;
        self.with_choice(row.point(&frame.params), step)
    }

    /// The decision point with `chosen` set to what the step would choose. `None` if the step could
    /// not start.
    pub fn with_choice(&self, point: DecisionPoint, step: &Step) -> Option<DecisionPoint> {
        let descriptions: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
        let call = possible(&self.corpus.context(&point), &step.task, &descriptions)?;
        Some(DecisionPoint {
            chosen: Param::chosen(step.task.params(self.corpus.game)?, &call.args).cloned(),
            ..point
        })
    }
}

/// A frame's parameters without the aliases that this step binds.
pub(super) fn without_own_aliases(frame: &LiveGoal, step: &Step) -> Vec<Bound> {
    let is_own = |name: &Name| step.args.iter().any(|arg| arg.alias.as_ref() == Some(name));
    frame.params.iter().filter(|bound| !is_own(&bound.name)).cloned().collect()
}

/// The step with a test on `chosen` moved into its description's filter, so that it picks another
/// target instead of not starting.
pub(super) fn filtered(step: &Step, test: &Expr) -> Option<Step> {
    let mut step = step.clone();
    let Expr::Pick(pick) = &mut step.args.first_mut()?.description else { return None };
    let reaches_out = |part: &Expr| matches!(part, Expr::Pick(_) | Expr::Quantified(_));
    let own = test.rewritten(&|part| (*part == Expr::Chosen).then_some(Expr::It));
    pick.filter = Expr::all(pick.filter.take().into_iter().chain([own.clone()]));
    (own != *test && !test.contains(reaches_out)).then_some(step)
}
