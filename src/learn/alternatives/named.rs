//! Prefers the places, groups and conditions that the author has named.

use super::{
    AlternativeSearch, count_evidence, examples::StepExamples, guards, is_searchable,
    training_traces,
};
use crate::{
    game::{
        Expr, ParamType,
        expr::Pick,
        workers::{DynWorkers, Sequential},
    },
    learn::{corpus::Corpus, describe, evaluate::Evaluator},
    library::{Behavior, Evidence, Id, Library, Named, NamedKind, Step},
    trace::Trace,
};

/// Puts what is named in place of a learned description or guard, wherever it fits the
/// demonstrations at least as well. `library` has just been learned, without the cases in `off`.
pub fn prefer_named(
    library: &mut Library,
    traces: &[&Trace],
    named: &[Named],
    off: &std::collections::BTreeSet<Id>,
) {
    let Some(top) = library.top.as_ref().filter(|_| !named.is_empty()) else { return };
    let traces = training_traces(library, traces);
    let corpus = Corpus::new(&library.game, top, traces.iter().map(|it| &**it), library.suggested);
    let workers = DynWorkers::new(&Sequential);
    let evaluator = Evaluator::new(&corpus, off, &workers);
    let mut behaviors = library.behaviors.clone();
    for (index, learned) in library.behaviors.iter().enumerate() {
        let examples = StepExamples::of(&corpus, learned, Some(learned), off);
        for (number, step) in learned.steps.iter().enumerate() {
            let taken: Vec<_> = examples.of_step(step.id).collect();
            // A corrected step was also taught by moments that are not among the examples.
            if taken.is_empty() || !step.corrections.is_empty() || !is_searchable(library, step) {
                continue;
            }
            let names = learned.names(&library.game).into_iter().map(|it| it.name).collect();
            let known = vec![step];
            let search = AlternativeSearch {
                corpus: &corpus,
                behavior: learned,
                step,
                known,
                names,
                taken,
                named,
            };
            let preferred = search.preferred(&evaluator, &behaviors);
            behaviors[index].questions.retain(|question| {
                let is_in_use = |expr: &Expr| expr.contains(|part| *part == question.taken);
                question.step != step.id || preferred.expressions().any(is_in_use)
            });
            behaviors[index].steps[number] = preferred;
        }
    }
    if behaviors != library.behaviors {
        library.report = evaluator.report(&mut behaviors);
        library.behaviors = behaviors;
    }
}

fn is_no_worse(new: Evidence, old: Evidence) -> bool {
    new.support >= old.support && new.against <= old.against && new.support > new.against
}

impl AlternativeSearch<'_> {
    fn preferred(&self, evaluator: &Evaluator<'_>, behaviors: &[Behavior]) -> Step {
        let (mut step, corpus) = (self.step.clone(), self.corpus);
        let params = step.task.params(corpus.game).unwrap_or_default();
        for (index, (arg, param)) in step.args.iter_mut().zip(params).enumerate() {
            let points = self.points_before(params, index);
            let examples = self.examples(&points, index);
            let judge = |expr: &Expr| {
                count_evidence(
                    examples.iter().map(|it| describe::fits(corpus, param.kind, expr, it)),
                )
            };
            let (own, named) =
                (judge(&arg.description), self.named_descriptions(param.kind, &arg.description));
            // A parameter is what the caller asked for, and no name can stand in for that.
            if named.contains(&arg.description) || matches!(arg.description, Expr::Name(_)) {
                continue;
            }
            let judged = named.into_iter().map(|expr| (judge(&expr), expr));
            let best =
                judged.filter(|(it, _)| is_no_worse(*it, own)).min_by_key(|(it, _)| it.against);
            if let Some(best) = best {
                (arg.evidence, arg.description) = best;
            }
        }
        let conditions = self.named_conditions();
        let Some(guard) = self.step.guard.as_ref().filter(|_| step.is_judged_by_replay()) else {
            return step;
        };
        if conditions.is_empty() || guard.contains(|part| conditions.contains(part)) {
            return step;
        }
        let judge = |guard: &Expr| guards::judged(self, evaluator, behaviors, Some(guard.clone()));
        let own = judge(guard).evidence;
        if let Some(better) = conditions.iter().map(judge).find(|it| is_no_worse(it.evidence, own))
        {
            (step.guard, step.evidence) = (better.choice, better.evidence);
        }
        step
    }

    /// The names that mean something in this behavior.
    fn usable(&self, kind: NamedKind) -> impl Iterator<Item = &Named> {
        let is_usable =
            move |it: &&Named| it.kind == kind && it.meaning.unknown_names(&self.names).is_empty();
        self.named.iter().filter(is_usable)
    }

    /// Each named condition, and its negation.
    pub(super) fn named_conditions(&self) -> Vec<Expr> {
        let both = |it: &Named| [it.meaning.clone(), it.meaning.clone().negated()];
        self.usable(NamedKind::Condition).flat_map(both).collect()
    }

    /// For an argument, the named places, or the named groups ranked as its `own` description is.
    pub(super) fn named_descriptions(&self, kind: ParamType, own: &Expr) -> Vec<Expr> {
        match (kind, own) {
            (ParamType::Position, _) => {
                self.usable(NamedKind::Place).map(|it| it.meaning.clone()).collect()
            }
            (ParamType::Entity, Expr::Pick(pick)) => {
                let tests = pick.filter.as_ref().map_or_else(Vec::new, Expr::conjuncts);
                let ranked = |named: &Named| match named.tests_left(&pick.kind, &tests) {
                    Some(_) => Some(own.clone()),
                    None => {
                        Some(Pick { rank: pick.rank.clone(), ..named.members()?.clone() }.into())
                    }
                };
                self.usable(NamedKind::Group).filter_map(ranked).collect()
            }
            _ => Vec::new(),
        }
    }
}
