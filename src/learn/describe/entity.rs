//! Describes an entity: by a path that leads to it, or by a filter and a rank.

use super::{
    Example, Hints,
    candidates::CandidateTable,
    filters, ranks,
    search::{DescriptionSearch, RIVAL_MARGIN, ScoredPick},
};
use crate::{
    game::{
        Entity, Expr, Name, Value,
        expr::{Operator, Pick, Rank},
    },
    learn::{corpus::Corpus, distinct, score, terms::PathTerm},
};

/// The extra cost of describing an entity through another that refers to it.
const BY_HOLDER: f64 = 1.5;
const MAX_OTHERS: usize = 10;

/// The best description that a search found.
pub(super) struct BestDescription {
    pub expr: Expr,
    pub rival: Option<(Expr, String)>,
    /// The best description for each of the likeliest ranks.
    pub others: Vec<Expr>,
    /// The bits to write the description. `surprise` is the bits to identify the picks, given the
    /// description.
    pub length: f64,
    pub surprise: f64,
}

/// How much a search must return.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchMode {
    /// Only the best description and its rival. Any that is too long to be either is skipped.
    Best,
    WithOthers,
}

impl BestDescription {
    pub fn plain(expr: Expr) -> Self {
        Self { expr, rival: None, others: Vec::new(), length: 0.0, surprise: 0.0 }
    }

    fn bits(&self) -> f64 {
        self.length + self.surprise
    }
}

/// Describes the entity directly, or through one that refers to it, as in `(nearest oven where
/// ready).contains`.
pub(super) fn describe(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[PathTerm],
    hints: &Hints,
    mode: SearchMode,
) -> BestDescription {
    let mut best = directly(corpus, examples, terms, hints, mode);
    for (kind, attribute) in filters::referrers(corpus) {
        let holder = |example: &Example<'_>| {
            let state = corpus.demos[example.point.demo].state(example.point.entry);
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
        let found = directly(corpus, &examples, terms, &Hints::default(), mode);
        if found.bits() + BY_HOLDER < best.bits() {
            let others = found.others.into_iter().map(|other| other.dot(&attribute)).collect();
            best = BestDescription {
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
    terms: &[PathTerm],
    hints: &Hints,
    mode: SearchMode,
) -> BestDescription {
    let picked = |example: &Example<'_>| {
        corpus.entity(example.point.demo, example.point.entry, example.value.as_text()?)
    };
    let examples: Vec<(Example<'_>, &Entity)> =
        examples.iter().filter_map(|it| Some((*it, picked(it)?))).collect();
    let kinds = distinct(examples.iter().map(|(_, entity)| entity.kind.clone()));
    // If a term names the kind, the description should follow that term, even though all the
    // examples are of one kind.
    let is_named = terms.iter().any(|term| filters::names_a_kind(term, &kinds));
    let kind = kinds
        .first()
        .filter(|kind| kinds.len() == 1 && !is_named && **kind != Entity::UNKNOWN_KIND)
        .cloned();
    let always_held = |test: &&Expr| {
        examples.iter().all(|(it, entity)| corpus.context(it.point).eval_on(test, entity).holds())
    };
    let required: Vec<&Expr> = hints.required.iter().filter(always_held).collect();

    let mut table = CandidateTable::default();
    for (example, picked) in &examples {
        let context = corpus.context(example.point);
        let is_admitted =
            |entity: &&Entity| required.iter().all(|test| context.eval_on(test, entity).holds());
        table.add(
            context,
            context.state.of_kind(kind.as_ref()).filter(is_admitted).collect(),
            Some(&picked.id),
            &kinds,
        );
    }
    let path = best_path(corpus, &table, &examples, terms);
    let to_beat = path.as_ref().map_or(f64::INFINITY, BestDescription::bits);
    let search = DescriptionSearch::new(corpus, &table, terms, hints);
    let path = match path {
        Some(path) if mode == SearchMode::Best && to_beat < search.length(0.0) => return path,
        other => other,
    };
    let attempts = search.attempts(if mode == SearchMode::Best { Some(to_beat) } else { None });

    // The game's own requirements are written only if they exclude some entity of the kind.
    let rules_out = |test: &&Expr| {
        let mut contexts = table.sets.iter().map(|set| set.context);
        contexts.any(|context| {
            context.state.of_kind(kind.as_ref()).any(|it| !context.eval_on(test, it).holds())
        })
    };
    let required: Vec<&Expr> = required.iter().copied().filter(rules_out).collect();
    let written = |attempt: &ScoredPick| {
        let tests = required
            .iter()
            .copied()
            .chain(attempt.filters.iter().map(|filter| &search.pool()[*filter].test));
        pick(kind.clone(), attempt.rank.clone(), tests.cloned().collect())
    };
    let others = attempts.iter().take(MAX_OTHERS).map(written).collect();
    let best = &attempts[0];
    if let Some(path) = path.filter(|path| path.bits() < best.bits()) {
        return BestDescription { others, ..path };
    }
    let advice = |other: &ScoredPick| {
        format!(
            "Or {}? Show a moment when that is not {}.",
            ranks::phrase(&other.rank),
            ranks::phrase(&best.rank)
        )
    };
    let rival = attempts[1..].iter().find(|other| is_rival(best, other));
    let rival = rival.map(|other| (written(&search.with_unbroken_matches(other)), advice(other)));
    BestDescription {
        expr: written(&search.with_unbroken_matches(best)),
        rival,
        others,
        length: best.length,
        surprise: best.fit.bits,
    }
}

/// Builds a pick, moving any test of `it.kind` into the pick's kind.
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
    table: &CandidateTable<'_>,
    examples: &[(Example<'_>, &Entity)],
    terms: &[PathTerm],
) -> Option<BestDescription> {
    let naming_one = (table.candidates.len() as f64 / table.sets.len() as f64).log2().max(1.0);
    let found = |term: &PathTerm| {
        let misses =
            examples.iter().filter(|(example, _)| !picks_out(corpus, &term.expr, example)).count()
                as f64;
        let surprise =
            score::exception_bits(examples.len() as f64 - misses, misses) + misses * naming_one;
        let is_mostly_right = 2.0 * misses < examples.len() as f64;
        is_mostly_right.then(|| BestDescription {
            length: term.cost,
            surprise,
            ..BestDescription::plain(term.expr.clone())
        })
    };
    terms
        .iter()
        .filter(|term| term.is_entity())
        .filter_map(found)
        .min_by(|a, b| a.bits().total_cmp(&b.bits()))
}

/// Whether another natural rank fits as well, so that the author should be asked.
fn is_rival(best: &ScoredPick, other: &ScoredPick) -> bool {
    // `any` and `nearest` are the same, since the planner breaks ties by distance.
    let is_the_same = best.rank == Rank::Any && other.rank == Rank::Nearest(Expr::Actor);
    let had_choice = !matches!(best.rank, Rank::Like(_) | Rank::Random) && !is_the_same;
    let is_natural = matches!(
        other.rank,
        Rank::Nearest(Expr::Actor)
            | Rank::Least(Expr::Attribute(..))
            | Rank::Greatest(Expr::Attribute(..))
    );
    let fits_as_well = other.fit.hits >= best.fit.hits && other.bits() < best.bits() + RIVAL_MARGIN;
    had_choice && is_natural && other.fit.ranks && fits_as_well && other.filters == best.filters
}

/// Whether the description gives the example's entity, or one that ties with it in rank.
pub(in crate::learn) fn picks_out(
    corpus: &Corpus<'_>,
    description: &Expr,
    example: &Example<'_>,
) -> bool {
    let context = corpus.context(example.point);
    let Some(shown) = context.entity(&example.value.into()) else { return false };
    let admits = |pick: &Pick| {
        pick.kind.iter().all(|kind| *kind == shown.kind)
            && pick.filter.iter().all(|test| context.eval_on(test, shown).holds())
    };
    // These ranks tie all candidates, so only the filter matters.
    if let Expr::Pick(pick) = description
        && matches!(pick.rank, Rank::Any | Rank::Random)
    {
        return admits(pick);
    }
    match (description, context.entity(&context.eval(description))) {
        (_, None) => false,
        (Expr::Pick(pick), Some(best)) if best.id != shown.id => {
            let keys = context.rank_keys(&pick.rank, &[best, shown]);
            let ties = !matches!(pick.rank, Rank::First | Rank::Last) && keys[0] == keys[1];
            ties && admits(pick)
        }
        (_, Some(best)) => best.id == shown.id,
    }
}
