//! Terms: the expressions that a step can use without a search. They are the actor, the parameters,
//! the globals, and attribute paths from those.

use super::{
    corpus::{Corpus, DecisionPoint},
    distinct,
    priors::bits,
    sample_evenly,
    statistics::Group,
};
use crate::game::{
    Context, Expr, Name,
    expr::{Datum, Function, Pick, Quantifier, Rank},
    vocabulary::SeenValues,
};

/// How many references a path follows.
const LONGEST_PATH: usize = 3;
/// Fewer numbers than this are too often the ids of one kind by chance.
const MIN_IDS: usize = 3;

/// A path such as `item.owner.name`, with its cost in bits and the values that it was seen to have.
#[derive(Clone, Debug)]
pub(super) struct PathTerm {
    pub expr: Expr,
    pub cost: f64,
    pub seen: SeenValues,
    /// The kinds of the entities that it stood for.
    pub kinds: Vec<Name>,
}

/// Every term that has a value at some of these decision points, cheapest first.
pub(super) fn at(corpus: &Corpus<'_>, points: &[&DecisionPoint]) -> Vec<PathTerm> {
    let contexts: Vec<_> = sample_evenly(points, 300).map(|point| corpus.context(point)).collect();
    let term = |expr: Expr, cost: f64| {
        let (mut seen, mut kinds) = (SeenValues::default(), Vec::new());
        for context in &contexts {
            let datum = context.eval(&expr);
            seen.add(&datum.to_value(), context.state);
            let entity = datum
                .name()
                .and_then(|id| context.state.entity(id))
                .filter(|it| !kinds.contains(&it.kind));
            kinds.extend(entity.map(|entity| entity.kind.clone()));
        }
        if seen.is_varying_number() && corpus.statistics.may_hold_ids(&expr) {
            kinds.extend(kind_named_by(
                contexts.iter().map(|context| (context, context.eval(&expr))),
            ));
        }
        let has_value = seen.truths != [false; 2]
            || seen.numbers.is_some()
            || seen.refers()
            || seen.lists
            || !seen.words.is_empty();
        has_value.then_some(PathTerm { expr, cost, seen, kinds })
    };
    let vocabulary = corpus.vocabulary();
    let params = distinct(
        sample_evenly(points, 300).flat_map(|point| point.params.iter().map(|bound| &bound.name)),
    );
    let events = vocabulary.events.iter().flat_map(|(event, attributes)| {
        let own = attributes.keys().filter(|attribute| *attribute != "name");
        own.map(|attribute| {
            (Function::Latest.of([Expr::constant(event.clone())]).dot(attribute), bits::GLOBAL)
        })
    });
    let roots = params.into_iter().map(|name| (Expr::Name(name.clone()), 0.0));
    let roots =
        roots.chain([(Expr::Actor, bits::ACTOR), (Expr::Chosen, bits::CHOSEN)]).chain(events);
    let roots = roots
        .chain(vocabulary.globals.keys().map(|name| (Expr::Global(name.clone()), bits::GLOBAL)));
    let mut terms: Vec<PathTerm> = roots.filter_map(|(expr, cost)| term(expr, cost)).collect();
    let mut reached = 0;
    for _ in 0..LONGEST_PATH {
        let onward = terms[reached..].iter().flat_map(|owner| {
            let kind = (owner.kinds.len() > 1).then(|| Name::new("kind"));
            let names = vocabulary.attributes(&owner.kinds).into_keys().chain(kind);
            let cost =
                owner.cost + bits::HOP + if owner.is_number() { bits::NUMERIC_ID } else { 0.0 };
            names.filter_map(move |name| term(owner.expr.clone().dot(name), cost))
        });
        let onward: Vec<PathTerm> = onward.take(300).collect();
        reached = terms.len();
        terms.extend(onward);
    }
    terms.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    terms
}

/// The one kind of entity whose ids these numbers are, if they are ids. Zero or less may stand for
/// none.
pub(super) fn kind_named_by<'a>(
    numbers: impl Iterator<Item = (&'a Context<'a>, Datum<'a>)>,
) -> Option<Name> {
    let mut named = Vec::new();
    for (context, number) in numbers {
        match context.entity(&number) {
            Some(entity) => named.push(entity),
            None if number.number().is_some_and(|number| number > 0.0) => return None,
            None => {}
        }
    }
    let first = named.first()?;
    let are_ids = named.iter().all(|it| it.kind == first.kind)
        && distinct(named.iter().map(|it| &it.id)).len() >= MIN_IDS;
    are_ids.then(|| first.kind.clone())
}

impl PathTerm {
    pub fn is_entity(&self) -> bool {
        !self.kinds.is_empty()
    }

    pub fn is_number(&self) -> bool {
        self.seen.numbers.is_some()
    }

    pub fn is_word(&self) -> bool {
        !self.seen.words.is_empty()
    }

    /// Whether it comes from the goal's parameters or the globals, which say what is asked for.
    pub fn is_given(&self) -> bool {
        self.expr.contains(|part| matches!(part, Expr::Name(_) | Expr::Global(_)))
    }

    /// The attribute that it ends in.
    pub fn attribute(&self) -> Option<&Name> {
        match &self.expr {
            Expr::Attribute(_, name) | Expr::Global(name) | Expr::Name(name) => Some(name),
            _ => None,
        }
    }
}

impl Group {
    pub fn count(&self) -> Expr {
        Expr::quantified(Quantifier::Count, self.kind.clone(), self.filter.clone())
    }

    pub fn pick(&self, rank: Rank) -> Expr {
        Pick { kind: self.kind.clone(), rank, filter: self.filter.clone() }.into()
    }
}
