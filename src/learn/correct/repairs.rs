//! The changes that might settle a dispute, and those among them that alter when a step starts. Their
//! costs say which read best.

use super::{
    brief::{Brief, frame_with, words},
    change::{Change, Place},
    likeness::{Caution, Likeness},
    replay::{Row, step_of},
    take::LAG,
    thresholds,
};
use crate::{
    game::{
        Context, Expr, Name, Param,
        expr::{Bound, Operator},
    },
    learn::{corpus::Spot, generalise::possible, guard::Topic, leads_to},
    library::{Id, Performer, Step},
    planner::Frame,
};

/// Where a step is added or swapped in.
pub(super) const CAUTION: Caution = Caution { bits: 2.5, allowed: 0.1 };
/// Where an actor is held back or called away, which does more harm if it is wrong.
pub(super) const GREAT_CAUTION: Caution = Caution { bits: 3.5, allowed: 0.05 };

const MOVING_A_LIMIT: f64 = 3.0;
/// Taking out a rule, and more for each time that it was right in the demonstrations, less those that it was wrong.
const REMOVING: f64 = 2.0;
const PROVEN: f64 = 4.0;
/// Dropping a test from a guard that kept its step from ever starting.
const REVIVING: f64 = 1.0;
const NARROWING: f64 = 1.5;
const WIDENING: f64 = 2.0;
/// What it adds to prefer the milder of two forms: a step added to one swapped, a rule to an interrupt.
pub(super) const FORCE: f64 = 0.5;
/// What it adds to blame a step that had long been under way, and one within a goal that need not have been begun.
const REMOTENESS: f64 = 6.0;
const BEGUN: f64 = 2.0;

impl Brief<'_> {
    pub fn changes(&self) -> Vec<Change> {
        let (frames, mut changes) = (&self.seed.intent.frames, self.redescriptions());
        let newly = self.new_steps();
        for (depth, frame) in frames.iter().enumerate() {
            let mut own = self.widenings(frame);
            if let Some(step) = step_of(&self.mending.library, frame) {
                let mut at_its_start: Vec<Change> =
                    newly.iter().flat_map(|new| self.insertions(frame, step, new)).collect();
                if frame.fresh || (self.shown.is_some() && self.seed.intent.was.is_some()) {
                    // A goal is better not begun than begun and left.
                    let begun =
                        BEGUN * frames[..depth].iter().filter(|outer| outer.fresh).count() as f64;
                    at_its_start.extend(
                        self.narrowings(frame, step).into_iter().map(|change| change.dearer(begun)),
                    );
                }
                let remoteness = self.remoteness(step);
                own.extend(at_its_start.into_iter().map(|change| change.dearer(remoteness)));
            }
            own.extend(newly.iter().flat_map(|new| self.rules(frame, new)));
            // A change further down is felt by every caller.
            changes.extend(own.into_iter().map(|change| change.dearer(0.1 * depth as f64)));
        }
        changes.extend(newly.iter().flat_map(|new| self.appendices(new)));
        changes
    }

    /// Keeps the step that had the actor from starting.
    fn narrowings(&self, frame: &Frame, step: &Step) -> Vec<Change> {
        let view = |row: &Row| self.as_started(row, step);
        let with = |guard, bits| {
            self.change(frame.behavior, Step { guard, ..step.clone() }, Place::Own, bits)
        };
        let spots: Vec<Spot> = self.rows(Some(step.id)).into_iter().filter_map(view).collect();
        let mut changes = self.limits_moved(frame, step, &spots, false);
        let caution = if self.shown.is_some() { CAUTION } else { GREAT_CAUTION };
        let likenesses = self.likenesses(Some(step.id), &view, &Topic::of(step), caution);
        let narrowed = |it: &Likeness| {
            with(Expr::all(step.guard.clone().into_iter().chain([it.denial.clone()])), NARROWING)
        };
        changes.extend(self.under(&likenesses, |likeness| Some(narrowed(likeness))));
        changes.extend(self.under(&likenesses, |likeness| {
            let step =
                filtered(step, &likeness.denial).filter(|it| it.repeat || self.shown.is_some())?;
            Some(self.change(frame.behavior, step, Place::Own, NARROWING - FORCE))
        }));
        if step.repeat && step.corrections.is_empty() {
            let proof = step.evidence.support.saturating_sub(step.evidence.against) as f64;
            changes.push(self.change(
                frame.behavior,
                step.clone(),
                Place::Nowhere,
                REMOVING + PROVEN * proof,
            ));
        }
        if !step.repeat && step.guard.is_none() {
            changes.extend(self.under(&likenesses, |likeness| {
                // Where the author went on to nothing else, the step was put off rather than left out.
                let mut change = narrowed(likeness);
                (change.step.waits, change.bits) =
                    (true, NARROWING + if self.shown.is_some() { FORCE } else { -FORCE });
                Some(change)
            }));
        }
        changes
    }

    /// Lets a step that leads to the author's action start, where its guard kept it back.
    fn widenings(&self, frame: &Frame) -> Vec<Change> {
        let (library, mut changes) = (&self.mending.library, Vec::new());
        let (Some(shown), Some(behavior)) = (self.shown, self.behavior(frame.behavior)) else {
            return changes;
        };
        let wording = words(self.corpus, self.seed, shown);
        for step in behavior.steps.iter().filter(|step| {
            self.is_for_the_actor(step) && leads_to(&library.behaviors, step, &shown.name)
        }) {
            let view = |row: &Row| self.as_it_would_start(row, frame.behavior, step);
            let is_other_use = !wording.is_empty()
                && !Topic::of(step).words.iter().all(|word| wording.contains(word));
            if is_other_use {
                continue;
            }
            let on_the_authors_choice = |row: &Row| {
                let (own, shown) = (
                    row.intent.frames.iter().rfind(|it| it.behavior == frame.behavior)?,
                    row.shown(self.corpus)?,
                );
                let chosen =
                    Param::chosen(&self.corpus.game.action(&shown.name)?.params, &shown.args)
                        .cloned();
                Some(Spot { chosen, ..row.spot(&own.params) })
            };
            let spots: Vec<Spot> =
                self.rows(None).into_iter().filter_map(on_the_authors_choice).collect();
            changes.extend(self.limits_moved(frame, step, &spots, true));
            let is_barred = |guard: &&Expr| {
                view(self.seed).is_some_and(|spot| !self.corpus.context(&spot).holds(guard))
            };
            let Some(guard) = step.guard.as_ref().filter(is_barred) else { continue };
            let with = |guard, bits| {
                self.change(frame.behavior, Step { guard, ..step.clone() }, Place::Own, bits)
            };
            let barred =
                |row: &Row| view(row).filter(|spot| !self.corpus.context(spot).holds(guard));
            // A guard that let the step start at none of the moments it was shown in is wrong, not just too narrow.
            let is_dead = step.evidence.support == 0 && step.corrections.is_empty();
            if is_dead {
                let tests = guard.conjuncts();
                let without = |test: &&Expr| {
                    Expr::all(tests.iter().filter(|it| *it != test).map(|it| (*it).clone()))
                };
                changes.extend(tests.iter().map(|test| with(without(test), REVIVING)));
            }
            let widened =
                |new: Expr| if is_dead { new } else { guard.clone().binary(Operator::Or, new) };
            changes.extend(self.under(
                &self.likenesses(None, &barred, &Topic::of(step), GREAT_CAUTION),
                |likeness| Some(with(likeness.condition.clone().map(widened), WIDENING)),
            ));
        }
        changes
    }

    fn limits_moved(
        &self,
        frame: &Frame,
        step: &Step,
        spots: &[Spot],
        starts: bool,
    ) -> Vec<Change> {
        let contexts: Vec<Context<'_>> =
            spots.iter().map(|spot| self.corpus.context(spot)).collect();
        let variants = thresholds::variants(step, &contexts, starts).into_iter();
        variants.map(|step| self.change(frame.behavior, step, Place::Own, MOVING_A_LIMIT)).collect()
    }

    /// What it adds to put a dispute down to a step's start. An author who cuts in long after is answering something new.
    fn remoteness(&self, step: &Step) -> f64 {
        let demo = &self.corpus.demos[self.seed.demo];
        let starts = self
            .rows(Some(step.id))
            .into_iter()
            .filter(|row| row.demo == self.seed.demo && row.actor() == self.seed.actor());
        let start =
            starts.map(|row| row.entry).min().unwrap_or(self.seed.entry).min(self.seed.entry);
        let is_long =
            demo.time(self.seed.entry) - demo.time(start) > self.mending.takes[self.take].patience;
        REMOTENESS * (f64::from(self.seed.entry - start > LAG) + f64::from(is_long))
    }

    fn is_for_the_actor(&self, step: &Step) -> bool {
        let actor = self.corpus.entity(self.seed.demo, self.seed.entry, self.seed.actor());
        !matches!((&step.by, actor), (Performer::Kinds(kinds), Some(actor)) if !kinds.contains(&actor.kind))
    }

    /// The moment as the guard of a step that has the actor sees it.
    pub fn as_started(&self, row: &Row, step: &Step) -> Option<Spot> {
        let frame = frame_with(row, step.id)?;
        let chosen =
            Param::chosen(step.task.params(self.corpus.game)?, &frame.step.as_ref()?.1.args)
                .cloned();
        let spot = Spot { chosen, ..row.spot(&without_own_names(frame, step)) };
        Some(if step.by == Performer::Team && self.mending.takes[self.take].actors.len() > 1 {
            Spot { actor: None, ..spot }
        } else {
            spot
        })
    }

    fn as_it_would_start(&self, row: &Row, behavior: Id, step: &Step) -> Option<Spot> {
        let frame = row.intent.frames.iter().rfind(|frame| frame.behavior == behavior)?;
        self.with_choice(row.spot(&frame.params), step)
    }

    /// The moment with what a step would choose there, if it could start.
    pub fn with_choice(&self, spot: Spot, step: &Step) -> Option<Spot> {
        let descriptions: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
        let call = possible(&self.corpus.context(&spot), &step.task, &descriptions)?;
        Some(Spot {
            chosen: Param::chosen(step.task.params(self.corpus.game)?, &call.args).cloned(),
            ..spot
        })
    }
}

/// A goal's parameters as they were before this step named its arguments.
pub(super) fn without_own_names(frame: &Frame, step: &Step) -> Vec<Bound> {
    let is_own = |name: &Name| step.args.iter().any(|arg| arg.alias.as_ref() == Some(name));
    frame.params.iter().filter(|bound| !is_own(&bound.name)).cloned().collect()
}

/// The step with a test of its chosen entity in its description, so that one which fails it is passed over for the next.
pub(super) fn filtered(step: &Step, test: &Expr) -> Option<Step> {
    let mut step = step.clone();
    let Expr::Pick(pick) = &mut step.args.first_mut()?.description else { return None };
    let reaches_out = |part: &Expr| matches!(part, Expr::Pick(_) | Expr::Quantified(_));
    let own = test.rewritten(&|part| (*part == Expr::Chosen).then_some(Expr::It));
    pick.filter = Expr::all(pick.filter.take().into_iter().chain([own.clone()]));
    (own != *test && !test.contains(reaches_out)).then_some(step)
}
