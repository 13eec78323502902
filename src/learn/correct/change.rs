//! One change to a behavior. It is made of ordinary steps and guards, so the script shows it and the author can edit it.

use crate::{
    game::{Expr, Name, expr::Operator},
    learn::{distinct, generalise::shortened},
    library::{Behavior, Evidence, Id, Library, Moment, Question, Step, script},
};

#[derive(Clone)]
pub(super) struct Change {
    pub behavior: Id,
    pub step: Step,
    pub place: Place,
    /// How much it costs, beside the disputes that it leaves.
    pub bits: f64,
    /// The moments that call for it.
    pub sources: Vec<Moment>,
    /// Its condition, and another that would do nearly as well.
    pub rivals: Option<(Expr, Expr)>,
}

/// Where the step goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// In place of the step with its id.
    Own,
    /// A rule, more urgent than all but this many.
    Rule(usize),
    /// A rule just more urgent than this one, with the same turn.
    Above(Id),
    Before(Id),
    /// Before this step, which becomes its `otherwise`.
    InsteadOf(Id),
    Last,
    /// Nowhere: the step with its id is taken out.
    Nowhere,
}

impl Place {
    pub fn adds(self) -> bool {
        !matches!(self, Self::Own | Self::Nowhere)
    }
}

impl Change {
    #[must_use]
    pub fn dearer(self, bits: f64) -> Self {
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
        let twin = twin_before(behavior, &step, self.place);
        let place = if twin.is_some() { Place::Own } else { self.place };
        if let Some(twin) = twin {
            let either =
                twin.guard.clone().zip(step.guard).map(|(own, new)| own.binary(Operator::Or, new));
            step = Step { guard: either, ..twin.clone() };
        }
        // A stall must not force a step in the moments that it was shown in, once the author has said otherwise.
        step.precedents.clear();
        if place.adds() {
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
        insert(behavior, step, place);
    }
}

/// The step that another correction put in the same place to do the same, under another condition.
fn twin_before<'a>(behavior: &'a Behavior, step: &Step, place: Place) -> Option<&'a Step> {
    let (Place::Before(next) | Place::InsteadOf(next)) = place else { return None };
    let next =
        behavior.step(next).filter(|it| it.otherwise == (place == Place::InsteadOf(next)))?;
    let earlier = behavior
        .step(*next.after.first()?)
        .filter(|it| !it.corrections.is_empty() && it.guard.is_some())?;
    (script::call(earlier) == script::call(step) && earlier.by == step.by).then_some(earlier)
}

fn insert(behavior: &mut Behavior, mut step: Step, place: Place) {
    let steps = &mut behavior.steps;
    let position = |id: Id| steps.iter().position(|step| step.id == id);
    match place {
        Place::Own => {
            if let Some(at) = position(step.id) {
                steps[at] = step.clone();
            }
        }
        Place::Rule(at) => steps.insert(at.min(steps.len()), Step { after: Vec::new(), ..step }),
        Place::Above(other) => {
            let Some(at) = position(other) else { return };
            step.after.clone_from(&steps[at].after);
            for it in steps.iter_mut().filter(|it| it.after.contains(&other)) {
                it.after.push(step.id);
            }
            steps.insert(at, step);
        }
        Place::Before(other) | Place::InsteadOf(other) => {
            let Some(mut at) = position(other) else { return };
            // Alternatives stay together, so what comes before one comes before them all.
            let first_of =
                |at: usize| position(*steps[at].after.first().filter(|_| steps[at].otherwise)?);
            while let Some(earlier) =
                first_of(at).filter(|earlier| *earlier < at && place == Place::Before(other))
            {
                at = earlier;
            }
            step.after = std::mem::replace(&mut steps[at].after, vec![step.id]);
            step.otherwise =
                std::mem::replace(&mut steps[at].otherwise, place == Place::InsteadOf(other));
            steps.insert(at, step);
        }
        Place::Nowhere => {
            steps.retain(|it| it.id != step.id);
            for later in steps.iter_mut().filter(|it| it.after.contains(&step.id)) {
                later.after = distinct(
                    later.after.iter().chain(&step.after).copied().filter(|it| *it != step.id),
                );
            }
            behavior.left_out.push((Name::new(step.task.name()), step.sources.len()));
        }
        Place::Last => {
            let is_last =
                |it: &&Step| !it.repeat && steps.iter().all(|other| !other.after.contains(&it.id));
            step.after = steps.iter().filter(is_last).map(|it| it.id).collect();
            steps.push(step);
        }
    }
}
