//! Describes an entity: by a path that leads to it, or by a filter and a rank.

use super::{
    Example, Hints,
    field::Field,
    filters, ranks,
    search::{Attempt, RIVALRY, Search},
};
use crate::{
    game::{
        Entity, Expr, Name, Value,
        expr::{Operator, Pick, Rank},
    },
    learn::{corpus::Corpus, distinct, score, terms::Term},
};

/// What it adds to go by way of another entity.
const BY_HOLDER: f64 = 1.5;
const MOST_OTHERS: usize = 10;

/// The best description that a search found.
pub(super) struct Found {
    pub expr: Expr,
    pub rival: Option<(Expr, String)>,
    /// The best filter for each of the likeliest ranks.
    pub others: Vec<Expr>,
    /// The bits of the description itself, and of the picks given that.
    pub length: f64,
    pub surprise: f64,
}

/// What a search is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// The best and its rival. Whatever is too long to be either, however well it fitted, is not tried.
    Best,
    WithOthers,
}

impl Found {
    pub fn plain(expr: Expr) -> Self {
        Self { expr, rival: None, others: Vec::new(), length: 0.0, surprise: 0.0 }
    }

    fn bits(&self) -> f64 {
        self.length + self.surprise
    }
}

/// The entity itself, or else the one that holds it, as in `(nearest oven where ready).contains`.
pub(super) fn describe(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[Term],
    hints: &Hints,
    wanted: Wanted,
) -> Found {
    let mut best = directly(corpus, examples, terms, hints, wanted);
    for (kind, attribute) in filters::referrers(corpus) {
        let holder = |example: &Example<'_>| {
            let state = corpus.demos[example.spot.demo].state(example.spot.entry);
            let mut holders = state
                .of_kind(Some(&kind))
                .filter(|it| it.attributes.value(&attribute) == Some(example.value));
            holders
                .next()
                .filter(|_| holders.next().is_none())
                .map(|holder| Value::Text(holder.id.clone()))
        };
        let holders: Option<Vec<Value>> = examples.iter().map(holder).collect();
        let Some(holders) = holders.filter(|_| BY_HOLDER < best.bits()) else { continue };
        let examples: Vec<Example<'_>> =
            examples.iter().zip(&holders).map(|(it, value)| Example { value, ..*it }).collect();
        let found = directly(corpus, &examples, terms, &Hints::default(), wanted);
        if found.bits() + BY_HOLDER < best.bits() {
            let others = found.others.into_iter().map(|other| other.dot(&attribute)).collect();
            best = Found {
                expr: found.expr.dot(attribute),
                rival: None,
                others,
                length: found.length + BY_HOLDER,
                ..found
            };
        }
    }
    best
}

fn directly(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[Term],
    hints: &Hints,
    wanted: Wanted,
) -> Found {
    let picked = |example: &Example<'_>| {
        corpus.entity(example.spot.demo, example.spot.entry, example.value.as_text()?)
    };
    let examples: Vec<(Example<'_>, &Entity)> =
        examples.iter().filter_map(|it| Some((*it, picked(it)?))).collect();
    let kinds = distinct(examples.iter().map(|(_, entity)| entity.kind.clone()));
    // That all were of one kind is no reason to keep to it, where the goal says which kind it is about.
    let is_named = terms.iter().any(|term| filters::names_a_kind(term, &kinds));
    let kind = kinds
        .first()
        .filter(|kind| kinds.len() == 1 && !is_named && **kind != Entity::UNKNOWN_KIND)
        .cloned();
    let always_held = |test: &&Expr| {
        examples.iter().all(|(it, entity)| corpus.context(it.spot).eval_on(test, entity).holds())
    };
    let required: Vec<&Expr> = hints.required.iter().filter(always_held).collect();

    let mut field = Field::default();
    for (example, picked) in &examples {
        let context = corpus.context(example.spot);
        let is_admitted =
            |entity: &&Entity| required.iter().all(|test| context.eval_on(test, entity).holds());
        field.add(
            context,
            context.state.of_kind(kind.as_ref()).filter(is_admitted).collect(),
            Some(&picked.id),
            &kinds,
        );
    }
    let path = best_path(corpus, &field, &examples, terms);
    let to_beat = path.as_ref().map_or(f64::INFINITY, Found::bits);
    let search = Search::new(corpus, &field, terms, hints);
    let path = match path {
        Some(path) if wanted == Wanted::Best && to_beat < search.length(0.0) => return path,
        other => other,
    };
    let attempts = search.attempts(if wanted == Wanted::Best { Some(to_beat) } else { None });

    // The game's own demands are said where they rule something out that the kind lets in.
    let rules_out = |test: &&Expr| {
        let mut contexts = field.rounds.iter().map(|round| round.context);
        contexts.any(|context| {
            context.state.of_kind(kind.as_ref()).any(|it| !context.eval_on(test, it).holds())
        })
    };
    let required: Vec<&Expr> = required.iter().copied().filter(rules_out).collect();
    let written = |attempt: &Attempt| {
        let tests = required
            .iter()
            .copied()
            .chain(attempt.filters.iter().map(|filter| &search.pool()[*filter].test));
        pick(kind.clone(), attempt.rank.clone(), tests.cloned().collect())
    };
    let others = attempts.iter().take(MOST_OTHERS).map(written).collect();
    let best = &attempts[0];
    if let Some(path) = path.filter(|path| path.bits() < best.bits()) {
        return Found { others, ..path };
    }
    let advice = |other: &Attempt| {
        format!(
            "Or {}? Show a moment when that is not {}.",
            ranks::phrase(&other.rank),
            ranks::phrase(&best.rank)
        )
    };
    let rival = attempts[1..].iter().find(|other| is_rival(best, other));
    let rival = rival.map(|other| (written(&search.with_unbroken_matches(other)), advice(other)));
    Found {
        expr: written(&search.with_unbroken_matches(best)),
        rival,
        others,
        length: best.length,
        surprise: best.fit.bits,
    }
}

/// A search, with a test of the kind said as the kind.
pub(super) fn pick(kind: Option<Name>, rank: Rank, mut tests: Vec<Expr>) -> Expr {
    let kind_in = |test: &Expr| match test {
        Expr::Binary(Operator::Equal, left, right) if **left == Expr::It.dot("kind") => {
            match &**right {
                Expr::Const(Value::Text(kind)) => Some(kind.clone()),
                _ => None,
            }
        }
        _ => None,
    };
    let kind = kind.or_else(|| tests.iter().find_map(kind_in));
    tests.retain(|test| kind_in(test).is_none_or(|named| Some(named) != kind));
    Pick { kind, rank, filter: Expr::all(distinct(tests)) }.into()
}

fn best_path(
    corpus: &Corpus<'_>,
    field: &Field<'_>,
    examples: &[(Example<'_>, &Entity)],
    terms: &[Term],
) -> Option<Found> {
    let naming_one = (field.candidates.len() as f64 / field.rounds.len() as f64).log2().max(1.0);
    let found = |term: &Term| {
        let misses =
            examples.iter().filter(|(example, _)| !picks_out(corpus, &term.expr, example)).count()
                as f64;
        let surprise =
            score::exception_bits(examples.len() as f64 - misses, misses) + misses * naming_one;
        let is_mostly_right = 2.0 * misses < examples.len() as f64;
        is_mostly_right.then(|| Found {
            length: term.cost,
            surprise,
            ..Found::plain(term.expr.clone())
        })
    };
    terms
        .iter()
        .filter(|term| term.is_entity())
        .filter_map(found)
        .min_by(|a, b| a.bits().total_cmp(&b.bits()))
}

/// Whether another natural rank fits as well, so that the author should be asked.
fn is_rival(best: &Attempt, other: &Attempt) -> bool {
    // With no rank, the planner takes the nearest.
    let is_the_same = best.rank == Rank::Any && other.rank == Rank::Nearest(Expr::Actor);
    let had_choice = !matches!(best.rank, Rank::Like(_) | Rank::Random) && !is_the_same;
    let is_natural = matches!(
        other.rank,
        Rank::Nearest(Expr::Actor)
            | Rank::Least(Expr::Attribute(..))
            | Rank::Greatest(Expr::Attribute(..))
    );
    let fits_as_well = other.fit.hits >= best.fit.hits && other.bits() < best.bits() + RIVALRY;
    had_choice && is_natural && other.fit.ranks && fits_as_well && other.filters == best.filters
}

/// Whether the description gives the example's entity, or one that its rank cannot tell from it.
pub(in crate::learn) fn picks_out(
    corpus: &Corpus<'_>,
    description: &Expr,
    example: &Example<'_>,
) -> bool {
    let context = corpus.context(example.spot);
    let Some(shown) = context.entity(&example.value.into()) else { return false };
    let admits = |pick: &Pick| {
        pick.kind.iter().all(|kind| *kind == shown.kind)
            && pick.filter.iter().all(|test| context.eval_on(test, shown).holds())
    };
    // Where the rank tells none apart, no other candidate need be looked at.
    if let Expr::Pick(pick) = description
        && matches!(pick.rank, Rank::Any | Rank::Random)
    {
        return admits(pick);
    }
    match (description, context.entity(&context.eval(description))) {
        (_, None) => false,
        (Expr::Pick(pick), Some(best)) if best.id != shown.id => {
            let standings = context.standings(&pick.rank, &[best, shown]);
            let ties =
                !matches!(pick.rank, Rank::First | Rank::Last) && standings[0] == standings[1];
            ties && admits(pick)
        }
        (_, Some(best)) => best.id == shown.id,
    }
}
