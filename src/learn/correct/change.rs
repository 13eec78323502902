//! One change to a behavior. It is made of ordinary steps and guards, so the script shows it and
//! the author can edit it.

use crate::{
    game::{Expr, Name, expr::Operator},
    learn::{distinct, generalise::shortened},
    library::{Behavior, Evidence, Id, Library, Moment, Question, Step, script},
};

/// A candidate change to one behavior: a step to add, replace or remove.
#[derive(Clone)]
pub(super) struct StepChange {
    pub behavior: Id,
    pub step: Step,
    pub placement: Placement,
    /// Its cost in bits, not counting the disputes that it leaves.
    pub bits: f64,
    /// The moments of the corrections that call for it.
    pub sources: Vec<Moment>,
    /// Its condition, and another that would do nearly as well.
    pub rivals: Option<(Expr, Expr)>,
}

/// Where the step goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    /// It replaces the step that has the same id.
    Replace,
    /// It is a standing rule, inserted at this index.
    Rule(usize),
    /// It is a standing rule just above this one, and follows the same steps.
    Above(Id),
    Before(Id),
    /// Before this step, which becomes its `otherwise`.
    InsteadOf(Id),
    Last,
    /// The step that has the same id is removed.
    Remove,
}

impl Placement {
    pub fn adds(self) -> bool {
        !matches!(self, Self::Replace | Self::Remove)
    }
}

impl StepChange {
    #[must_use]
    pub fn with_extra_cost(self, bits: f64) -> Self {
        Self { bits: self.bits + bits, ..self }
    }

    pub fn apply(&self, library: &mut Library) {
        let Some(behavior) =
            library.behaviors.iter_mut().find(|behavior| behavior.id == self.behavior)
        else {
            return;
        };
        let params = library.game.goal(&behavior.goal).into_iter().flat_map(|goal| &goal.params);
        let aliases =
            behavior.steps.iter().flat_map(|step| &step.args).filter_map(|arg| arg.alias.clone());
        let names: Vec<Name> = params.map(|param| param.name.clone()).chain(aliases).collect();
        let mut step = self.step.clone();
        let expressions =
            step.args.iter_mut().map(|arg| &mut arg.description).chain(&mut step.guard);
        for expr in expressions {
            *expr = shortened(expr, &names);
        }
        let duplicate = duplicate_before(behavior, &step, self.placement);
        let placement = if duplicate.is_some() { Placement::Replace } else { self.placement };
        if let Some(duplicate) = duplicate {
            let either = duplicate
                .guard
                .clone()
                .zip(step.guard)
                .map(|(own, new)| own.binary(Operator::Or, new));
            step = Step { guard: either, ..duplicate.clone() };
        }
        // A stalled behavior forces steps that have precedents, which would override the author's
        // correction.
        step.precedents.clear();
        if placement.adds() {
            (step.sources, step.corrections) = Default::default();
            step.evidence = Evidence { support: self.sources.len(), against: 0 };
        }
        for source in &self.sources {
            step.corrections
                .extend((!step.corrections.contains(&source.trace)).then(|| source.trace.clone()));
            step.sources.push(source.clone());
        }
        behavior.questions.retain(|question| question.step != step.id);
        behavior.questions.extend(self.rivals.iter().map(|(taken, other)| {
            let (taken, other) = (shortened(taken, &names), shortened(other, &names));
            let advice = format!(
                "Or does it turn on {other}? Take over once more where that and {taken} differ."
            );
            Question { step: step.id, taken, other, advice }
        }));
        insert(behavior, step, placement);
    }
}

/// A step that another correction inserted at the same position, and that differs only in its
/// guard.
fn duplicate_before<'a>(
    behavior: &'a Behavior,
    step: &Step,
    placement: Placement,
) -> Option<&'a Step> {
    let (Placement::Before(next) | Placement::InsteadOf(next)) = placement else { return None };
    let next = behavior
        .step(next)
        .filter(|it| it.otherwise == (placement == Placement::InsteadOf(next)))?;
    let earlier = behavior
        .step(*next.after.first()?)
        .filter(|it| !it.corrections.is_empty() && it.guard.is_some())?;
    (script::call(earlier) == script::call(step) && earlier.by == step.by).then_some(earlier)
}

fn insert(behavior: &mut Behavior, mut step: Step, placement: Placement) {
    let steps = &mut behavior.steps;
    let position = |id: Id| steps.iter().position(|step| step.id == id);
    match placement {
        Placement::Replace => {
            if let Some(at) = position(step.id) {
                steps[at] = step.clone();
            }
        }
        Placement::Rule(at) => {
            steps.insert(at.min(steps.len()), Step { after: Vec::new(), ..step })
        }
        Placement::Above(other) => {
            let Some(at) = position(other) else { return };
            step.after.clone_from(&steps[at].after);
            for it in steps.iter_mut().filter(|it| it.after.contains(&other)) {
                it.after.push(step.id);
            }
            steps.insert(at, step);
        }
        Placement::Before(other) | Placement::InsteadOf(other) => {
            let Some(mut at) = position(other) else { return };
            // A chain of `otherwise` steps must stay together, so the new step goes before the
            // first of them.
            let first_of =
                |at: usize| position(*steps[at].after.first().filter(|_| steps[at].otherwise)?);
            while let Some(earlier) = first_of(at)
                .filter(|earlier| *earlier < at && placement == Placement::Before(other))
            {
                at = earlier;
            }
            step.after = std::mem::replace(&mut steps[at].after, vec![step.id]);
            step.otherwise = std::mem::replace(
                &mut steps[at].otherwise,
                placement == Placement::InsteadOf(other),
            );
            steps.insert(at, step);
        }
        Placement::Remove => {
            steps.retain(|it| it.id != step.id);
            for later in steps.iter_mut().filter(|it| it.after.contains(&step.id)) {
                later.after = distinct(
                    later.after.iter().chain(&step.after).copied().filter(|it| *it != step.id),
                );
            }
            behavior.left_out.push((Name::new(step.task.name()), step.sources.len()));
        }
        Placement::Last => {
            let is_last = |it: &&Step| {
                !it.repeats() && steps.iter().all(|other| !other.after.contains(&it.id))
            };
            step.after = steps.iter().filter(is_last).map(|it| it.id).collect();
            steps.push(step);
        }
    }
}
