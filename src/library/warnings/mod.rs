//! Warnings about what is valid, but unlikely to do what its author meant.

mod logic;

use std::collections::BTreeSet;

use self::logic::{implies, never_holds};
use super::{Behavior, Id, Library, Performer, Revision, Step, script, terms::terms_of};
use crate::game::{
    Expr, Name, ParamType,
    expr::Function,
    vocabulary::{Term, Vocabulary},
};

/// Something in a library that is probably a mistake.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warning {
    /// The goal that has no behavior, if that is the matter.
    pub unlearned: Option<Name>,
    pub behavior: Option<Id>,
    pub step: Option<Id>,
    /// The index of the edit that could not be applied, if that is the matter.
    pub edit: Option<usize>,
    pub text: String,
}

impl Library {
    pub fn warnings(&self) -> Vec<Warning> {
        let Revision { behaviors, unapplied } = self.revision();
        let linter = Linter::of(self, &behaviors);
        let mut warnings =
            Vec::from_iter(self.top.as_ref().and_then(|top| linter.unlearned(&top.name)));
        for behavior in &behaviors {
            let at = |step, warning| Warning { behavior: Some(behavior.id), step, ..warning };
            let saying = |text| Warning { text, ..Warning::default() };
            warnings.extend(
                linter.of_behavior(behavior).into_iter().map(|text| at(None, saying(text))),
            );
            for (index, step) in behavior.steps.iter().enumerate() {
                let unlearned = step.task.goal().and_then(|goal| linter.unlearned(goal));
                let own = linter.of_step(behavior, index).into_iter().map(saying);
                warnings.extend(
                    unlearned.into_iter().chain(own).map(|warning| at(Some(step.id), warning)),
                );
            }
        }
        for (index, why) in unapplied {
            let edit = &self.edits.changes[index];
            let behavior = behaviors.iter().find(|behavior| Some(behavior.id) == edit.behavior);
            warnings.push(Warning {
                behavior: behavior.map(|behavior| behavior.id),
                step: edit
                    .step
                    .filter(|id| behavior.is_some_and(|behavior| behavior.step(*id).is_some())),
                edit: Some(index),
                text: format!(
                    "edit {} ({}) is kept but not made: {why}",
                    index + 1,
                    self.describe_edit(edit)
                ),
                unlearned: None,
            });
        }
        warnings
    }
}

/// Finds the warnings about a library's edited behaviors.
struct Linter<'a> {
    library: &'a Library,
    behaviors: &'a [Behavior],
    /// What the demonstrations had. `None` where there are none to go by.
    seen: Option<Vocabulary>,
    /// The terms that the learned behaviors use. They are known too, although the stored states may
    /// lack them.
    learned: BTreeSet<Term>,
}

impl<'a> Linter<'a> {
    fn of(library: &'a Library, behaviors: &'a [Behavior]) -> Self {
        let states = library.states.values().flatten().map(|snapshot| &snapshot.state);
        let is_wanted = !library.states.is_empty() && !library.edits.changes.is_empty();
        let expressions = library.behaviors.iter().flat_map(Behavior::expressions);
        Self {
            library,
            behaviors,
            seen: is_wanted.then(|| Vocabulary::of_states(states)),
            learned: expressions.flat_map(|expr| terms_of(expr, &[], &library.game)).collect(),
        }
    }

    fn unlearned(&self, goal: &Name) -> Option<Warning> {
        let lacks = self.library.game.goal(goal).is_some()
            && self.behaviors.iter().all(|it| it.goal != *goal);
        let text = format!("the goal {goal} has no behavior; demonstrate it");
        lacks.then(|| Warning { unlearned: Some(goal.clone()), text, ..Warning::default() })
    }

    fn of_behavior(&self, behavior: &Behavior) -> Vec<String> {
        let mut texts = Vec::new();
        for (condition, outcome) in [
            (&behavior.precondition, "is never tried"),
            (&behavior.alive, "fails at once"),
            (&behavior.suits, "is never preferred"),
        ] {
            let Some(condition) = condition else { continue };
            texts.extend(
                never_holds(condition)
                    .then(|| format!("it {outcome}, since \"{condition}\" cannot hold")),
            );
            texts.extend(self.unknown_terms(behavior, condition));
        }
        if behavior.steps.is_empty() && behavior.demonstrations == 0 {
            texts.push("it has no steps yet".into());
        }
        let off = self.library.cases_off();
        if behavior.cases.iter().any(|case| off.contains(case)) {
            texts.push(
                "it was drawn from a case that is now off; learn again to take that out".into(),
            );
        }
        texts
    }

    fn of_step(&self, behavior: &Behavior, index: usize) -> Vec<String> {
        let step = &behavior.steps[index];
        let mut texts = Vec::from_iter(
            self.never_starts(behavior, index).map(|why| format!("it can never start: {why}")),
        );
        texts.extend(step.expressions().flat_map(|expr| self.unknown_terms(behavior, expr)));
        if let Performer::Kinds(kinds) = &step.by {
            texts.extend(
                kinds.iter().filter_map(|kind| self.unknown_term(Term::Kind(kind.clone()))),
            );
        }
        let params = self.library.game.goal(&behavior.goal).map_or(&[][..], |goal| &goal.params);
        let own_arguments = params.iter().map(|param| Expr::Name(param.name.clone()));
        if step.task.goal() == Some(&behavior.goal)
            && step.by == Performer::Anyone
            && own_arguments.eq(step.args.iter().map(|arg| arg.description.clone()))
        {
            texts.push("it calls its own goal with the same arguments, which always fails".into());
        }
        texts.dedup();
        texts
    }

    fn never_starts(&self, behavior: &Behavior, index: usize) -> Option<String> {
        let step = &behavior.steps[index];
        if let Some(guard) = step.guard.as_ref().filter(|guard| never_holds(guard)) {
            return Some(format!("\"{guard}\" cannot hold"));
        }
        if let Some(purpose) =
            step.unless.as_ref().filter(|purpose| implies(step.guard.as_ref(), purpose))
        {
            return Some(format!(
                "it is skipped where \"{purpose}\" holds, which is wherever it would start"
            ));
        }
        if step.chance == Some(0.0) {
            return Some("it is taken 0% of the time".into());
        }
        if step.by == Performer::Kinds(Vec::new()) {
            return Some("it is given to nobody".into());
        }
        if let (Some(size), Performer::Described(_)) = (step.group, &step.by) {
            return Some(format!("it waits for a group of {size}, and is given to one actor"));
        }
        let earlier = earlier_steps(behavior, step);
        let waits_for_good = |step: &&&Step| {
            step.waits && !step.repeats() && step.guard.as_ref().is_some_and(never_holds)
        };
        if let Some(stuck) = earlier.iter().find(waits_for_good) {
            return Some(format!("it follows {}, which waits for ever", script::call(stuck)));
        }
        self.unfit_argument(behavior, step).or_else(|| shadowed(&behavior.steps[..index], step))
    }

    fn unfit_argument(&self, behavior: &Behavior, step: &Step) -> Option<String> {
        let game = &self.library.game;
        let is_param = |name: &Name| {
            game.goal(&behavior.goal).is_some_and(|it| it.params.iter().any(|it| it.name == *name))
        };
        let named_too_late = |name: &Name| {
            let mut givers = behavior
                .steps
                .iter()
                .filter(|it| it.args.iter().any(|arg| arg.alias.as_ref() == Some(name)));
            let is_later =
                |giver: &Step| earlier_steps(behavior, giver).iter().any(|it| it.id == step.id);
            !is_param(name) && givers.all(is_later)
        };
        step.args.iter().zip(step.task.params(game)?).find_map(|(arg, param)| {
            match &arg.description {
                // An id can be a number or text, and anything is true or false.
                Expr::Const(value)
                    if param.kind != ParamType::Boolean && param.kind.conform(value).is_none() =>
                {
                    Some(format!("its {} must be {}, and {value} is not", param.name, param.kind))
                }
                Expr::Pick(pick) if pick.filter.as_ref().is_some_and(never_holds) => {
                    Some(format!("nothing can fit \"{}\"", arg.description))
                }
                Expr::Name(name) if named_too_late(name) => {
                    Some(format!("{name} is named only by a later step"))
                }
                _ => None,
            }
        })
    }

    /// Warnings for terms that no demonstration has, which are most often misspellings.
    fn unknown_terms(&self, behavior: &Behavior, expr: &Expr) -> Vec<String> {
        let names: Vec<Name> =
            behavior.names(&self.library.game).into_iter().map(|param| param.name).collect();
        // The library keeps no events.
        let of_event = |part: &Expr| {
            matches!(part, Expr::Attribute(owner, _)
                if matches!(**owner, Expr::Call(Function::Latest, _)))
        };
        let expr = expr.rewritten(&|part| of_event(part).then_some(Expr::Actor));
        terms_of(&expr, &names, &self.library.game)
            .into_iter()
            .filter_map(|term| self.unknown_term(term))
            .collect()
    }

    fn unknown_term(&self, term: Term) -> Option<String> {
        let is_known = self.seen.as_ref()?.has(&term) || self.learned.contains(&term);
        (!is_known).then(|| format!("it speaks of {term}, which no demonstration has"))
    }
}

/// Those that it follows, directly or not.
fn earlier_steps<'a>(behavior: &'a Behavior, step: &'a Step) -> Vec<&'a Step> {
    let (mut found, mut pending) = (Vec::<&Step>::new(), step.after.clone());
    while let Some(id) = pending.pop() {
        if let Some(earlier) = behavior.step(id).filter(|_| found.iter().all(|it| it.id != id)) {
            pending.extend(&earlier.after);
            found.push(earlier);
        }
    }
    found
}

/// A rule gets no actor if a more urgent one does the same for the same actors, whenever it would.
fn shadowed(above: &[Step], rule: &Step) -> Option<String> {
    let covers = |other: &&Step| {
        let is_plain = other.repeats()
            && other.chance.is_none()
            && other.unless.is_none()
            && other.after.is_empty();
        is_plain
            && other.group.is_none()
            && (other.interrupt || !rule.interrupt)
            && (&other.by, script::call(other)) == (&rule.by, script::call(rule))
            && other.guard.as_ref().is_none_or(|guard| implies(rule.guard.as_ref(), guard))
    };
    let index =
        above.iter().position(|other| rule.repeats() && rule.after.is_empty() && covers(&other))?;
    Some(format!("step {} does the same whenever this would", index + 1))
}
