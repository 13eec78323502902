//! Other descriptions, actors and guards that a step could have, each with its evidence in the
//! demonstrations.
//!
//! They are computed on demand from the traces, so this works for hand-written steps as well as for
//! learned ones.

mod examples;
mod guards;
mod named;

use std::borrow::Cow;

pub use named::prefer_named;

use self::examples::{StepExample, StepExamples};
use super::{
    corpus::{Corpus, DecisionPoint},
    describe::{self, Example, Hints},
    distinct,
    evaluate::Evaluator,
    fill_gaps,
    generalise::shortened,
};
use crate::{
    game::{
        Error, Expr, Name, Param, ParamType, Value,
        expr::{Pick, Rank},
        workers::{DynWorkers, Sequential},
    },
    library::{Behavior, Evidence, Id, Library, Named, Performer, Step, Task},
    trace::Trace,
};

/// How many are offered beside the one in use and the one that was learned.
const MAX_OFFERED: usize = 7;

/// One thing that a step could use, with how often the demonstrations agree and disagree.
#[derive(Clone, Debug, PartialEq)]
pub struct Alternative<T> {
    pub choice: T,
    pub evidence: Evidence,
}

/// What the author can choose among for one step. Each list has the best first, and includes what
/// the step uses, however badly that fits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alternatives {
    /// One list for each of the step's arguments.
    pub descriptions: Vec<Vec<Alternative<Expr>>>,
    pub actors: Vec<Alternative<Performer>>,
    pub guards: Vec<Alternative<Option<Expr>>>,
}

/// Finds the alternatives for a step of the edited library. Traces that the library was not learned
/// from are ignored. The result is empty if the step was never demonstrated.
pub fn alternatives(library: &Library, traces: &[&Trace], step: Id) -> Result<Alternatives, Error> {
    let behaviors = library.edited_behaviors();
    let found = behaviors.iter().find_map(|behavior| Some((behavior, behavior.step(step)?)));
    let (behavior, step) =
        found.ok_or_else(|| Error::new("that step is no longer in the library"))?;
    let Some(top) = library.top.as_ref().filter(|_| is_searchable(library, step)) else {
        return Ok(Alternatives::default());
    };
    let traces = training_traces(library, traces);
    let corpus =
        Corpus::new(&library.game, top, traces.iter().map(|trace| &**trace), library.suggested);
    let learned = library.behaviors.iter().find(|learned| learned.id == behavior.id);
    let step_examples = StepExamples::of(&corpus, behavior, learned, &library.cases_off());
    let taken: Vec<&StepExample> = step_examples.of_step(step.id).collect();
    if taken.is_empty() {
        return Ok(Alternatives::default());
    }
    let names = behavior.names(&library.game).into_iter().map(|param| param.name).collect();
    let known =
        [step].into_iter().chain(learned.and_then(|learned| learned.step(step.id))).collect();
    let named = &library.names();
    let search = AlternativeSearch { corpus: &corpus, behavior, step, known, names, taken, named };
    let params = step.task.params(&library.game).unwrap_or_default();
    Ok(Alternatives {
        descriptions: (0..params.len()).map(|index| search.descriptions(params, index)).collect(),
        actors: search.actors(),
        guards: guards::alternatives(
            &search,
            &Evaluator::new(&corpus, &library.cases_off(), &DynWorkers::new(&Sequential)),
            &behaviors,
        ),
    })
}

/// A rule that gives keys in every tick is a fitted sum, and has no discrete alternatives.
fn is_searchable(library: &Library, step: &Step) -> bool {
    let Task::Action(name) = &step.task else { return true };
    library.game.action(name).is_none_or(|action| !action.is_continuous())
}

/// The traces that the library was learned from, prepared as they were for learning.
fn training_traces<'a>(library: &Library, traces: &[&'a Trace]) -> Vec<Cow<'a, Trace>> {
    let taught = |trace: &&&Trace| {
        trace.header.correction.is_none()
            && library.cases.iter().any(|case| case.start.trace == trace.name.as_str())
            && trace.problems(&library.game).is_empty()
    };
    let as_orders = |trace: &&'a Trace| {
        super::lift(&library.game, trace)
            .map_or(Cow::Borrowed(*trace), |it| Cow::Owned(it.into_lesson(&library.game, trace)))
    };
    let mut training_traces: Vec<Cow<'_, Trace>> =
        traces.iter().filter(taught).map(as_orders).collect();
    for trace in training_traces.iter_mut().filter(|_| library.suggested) {
        fill_gaps(&library.game, trace.to_mut());
    }
    training_traces.sort_by(|a, b| a.name.cmp(&b.name));
    training_traces
}

/// The inputs of the search for one step's alternatives.
struct AlternativeSearch<'a> {
    corpus: &'a Corpus<'a>,
    behavior: &'a Behavior,
    step: &'a Step,
    /// The step with the author's edits, and then as it was learned.
    known: Vec<&'a Step>,
    names: Vec<Name>,
    taken: Vec<&'a StepExample>,
    named: &'a [Named],
}

impl AlternativeSearch<'_> {
    /// The decision points of the step's examples, as the argument at `index` sees them.
    fn points_before(&self, params: &[Param], index: usize) -> Vec<DecisionPoint> {
        let point = |it: &&StepExample| DecisionPoint {
            chosen: Param::chosen(params, &it.args[..index]).cloned(),
            ..it.point.clone()
        };
        self.taken.iter().map(point).collect()
    }

    fn examples<'a>(&'a self, points: &'a [DecisionPoint], index: usize) -> Vec<Example<'a>> {
        let example =
            |(it, point): (&&'a StepExample, _)| Example { point, value: &it.args[index] };
        self.taken.iter().zip(points).map(example).collect()
    }

    fn descriptions(&self, params: &[Param], index: usize) -> Vec<Alternative<Expr>> {
        let points = self.points_before(params, index);
        let examples = self.examples(&points, index);
        let action = matches!(self.step.task, Task::Action(_))
            .then(|| Expr::constant(self.step.task.name()));
        let known: Vec<Expr> =
            self.known.iter().map(|step| step.args[index].description.clone()).collect();
        let kind = params[index].kind;
        let mut found = describe::candidates(
            self.corpus,
            kind,
            &examples,
            &Hints { required: Vec::new(), action },
        );
        found.extend(reranked(&known[0], &found));
        let judge = |expr: &Expr| {
            count_evidence(examples.iter().map(|it| describe::fits(self.corpus, kind, expr, it)))
        };
        if kind == ParamType::Position {
            // One place can be measured from many landmarks, and the likeliest comes first.
            let mut seen = Vec::new();
            found.retain(|expr| {
                let places: Vec<_> = points
                    .iter()
                    .map(|point| self.corpus.context(point))
                    .map(|it| it.position(&it.eval(expr)))
                    .collect();
                let is_new = !seen.contains(&places);
                seen.push(places);
                is_new
            });
        }
        let named = self.named_descriptions(kind, &known[0]);
        let found = found.iter().map(|expr| shortened(expr, &self.names)).chain(named.clone());
        offered(known, found, judge, |expr| if named.contains(expr) { 0 } else { length(expr) })
    }

    fn actors(&self) -> Vec<Alternative<Performer>> {
        let actor = |it: &&StepExample| {
            self.corpus.entity(it.point.demo, it.point.entry, it.point.actor.as_ref()?)
        };
        let actors: Vec<_> = self.taken.iter().map(actor).collect();
        let mut kinds = distinct(actors.iter().flatten().map(|actor| actor.kind.clone()));
        kinds.sort();
        let mut found = vec![Performer::Anyone];
        found.extend(kinds.iter().map(|kind| Performer::Kinds(vec![kind.clone()])));
        found.extend((kinds.len() > 1).then_some(Performer::Kinds(kinds)));
        found.extend(self.step.task.goal().map(|_| Performer::Team));
        // The description that picks the actor cannot refer to `actor`.
        let points: Vec<DecisionPoint> =
            self.taken.iter().map(|it| DecisionPoint { actor: None, ..it.point.clone() }).collect();
        let ids: Vec<Value> =
            actors.iter().map(|actor| actor.map(|it| it.id.clone()).into()).collect();
        let examples: Vec<Example<'_>> =
            points.iter().zip(&ids).map(|(point, value)| Example { point, value }).collect();
        if self.behavior.team && !self.step.repeats() && actors.iter().all(Option::is_some) {
            let described =
                describe::candidates(self.corpus, ParamType::Entity, &examples, &Hints::default());
            found.extend(
                described.iter().map(|expr| Performer::Described(shortened(expr, &self.names))),
            );
        }
        let judge = |by: &Performer| {
            count_evidence(actors.iter().zip(&examples).map(|(actor, example)| match by {
                Performer::Anyone => actor.is_some(),
                Performer::Team => actor.is_none(),
                Performer::Kinds(kinds) => actor.is_some_and(|actor| kinds.contains(&actor.kind)),
                Performer::Described(expr) => describe::picks_out(self.corpus, expr, example),
            }))
        };
        let length =
            |by: &Performer| if let Performer::Described(expr) = by { length(expr) } else { 0 };
        offered(self.known.iter().map(|step| step.by.clone()).collect(), found, judge, length)
    }
}

/// Variants of the current description: with each rank that was found, and with each of its tests
/// left out.
fn reranked(description: &Expr, found: &[Expr]) -> Vec<Expr> {
    let Expr::Pick(own) = description else { return Vec::new() };
    let ranks = found
        .iter()
        .filter_map(|it| if let Expr::Pick(pick) = it { Some(pick.rank.clone()) } else { None });
    let tests = own.filter.as_ref().map_or_else(Vec::new, Expr::conjuncts);
    let without = |test: &&Expr| {
        Expr::all(tests.iter().filter(|other| *other != test).map(|other| (*other).clone()))
    };
    let looser = tests.iter().map(|test| Pick { filter: without(test), ..(**own).clone() });
    ranks.map(|rank| Pick { rank, ..(**own).clone() }).chain(looser).map(Expr::from).collect()
}

/// The size of an expression. A random pick fits any example, so it is made long enough to sort
/// last.
fn length(expr: &Expr) -> usize {
    let is_draw =
        expr.contains(|part| matches!(part, Expr::Pick(pick) if pick.rank == Rank::Random));
    let mut parts = 0;
    expr.walk(&mut |_| parts += 1);
    parts + 100 * usize::from(is_draw)
}

fn count_evidence(agreements: impl Iterator<Item = bool>) -> Evidence {
    agreements.fold(Evidence::default(), |Evidence { support, against }, agrees| Evidence {
        support: support + usize::from(agrees),
        against: against + usize::from(!agrees),
    })
}

/// All the `known` choices, and the best of those `found` that are right more often than wrong.
fn offered<T: PartialEq>(
    known: Vec<T>,
    found: impl IntoIterator<Item = T>,
    judge: impl Fn(&T) -> Evidence,
    length: impl Fn(&T) -> usize,
) -> Vec<Alternative<T>> {
    let judged = |choice: T| Alternative { evidence: judge(&choice), choice };
    let found = distinct(found).into_iter().filter(|choice| !known.contains(choice));
    let mut found: Vec<_> =
        found.map(judged).filter(|it| it.evidence.support > it.evidence.against).collect();
    found.sort_by_key(|it| (it.evidence.against, length(&it.choice)));
    let mut all: Vec<_> = distinct(known)
        .into_iter()
        .map(judged)
        .chain(found.into_iter().take(MAX_OFFERED))
        .collect();
    all.sort_by_key(|it| it.evidence.against);
    all
}
