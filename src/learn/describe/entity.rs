//! Describes an entity: by a path that leads to it, or by a filter and a rank.

use std::ops::Range;

use smallvec::SmallVec;

use super::{
    Example, Hints,
    filters::{self, Filter},
    surprise::{Marks, NOISE, Ranking},
};
use crate::{
    game::{
        Context, Entity, Expr, Metric, Name, Record, Value,
        expr::{Function, Pick, Rank},
    },
    learn::{commonest, corpus::Corpus, distinct, median, share, terms::Term},
};

/// What having to search adds to a description's cost, in bits, over following a path.
const SEARCH: f64 = 2.5;
/// Examples close in time repeat one another, so with each of them a description's length counts this much more.
const CAUTION: f64 = 0.02;
/// What it adds to go by way of another entity.
const BY_HOLDER: f64 = 1.5;
/// A description that is no more than this many bits longer than the best is its rival.
const RIVALRY: f64 = 4.0;
const MOST_FILTERS: usize = 4;
const MOST_OTHERS: usize = 10;

/// Every entity that could have been picked at every example, in one list.
pub(super) struct Field<'a> {
    pub contexts: Vec<Context<'a>>,
    pub candidates: Vec<&'a Entity>,
    /// For each example, its stretch of the list and the place of the one that was picked.
    pub rounds: Vec<(Range<usize>, usize)>,
    /// From the actor, for each candidate.
    pub distances: Vec<f64>,
    pub kinds: Vec<Name>,
}

#[derive(Clone)]
struct Attempt {
    rank: Rank,
    filters: Vec<Expr>,
    bits: f64,
    hits: usize,
    /// Its rank told some candidates apart.
    ranks: bool,
}

/// A description with its cost in bits.
pub(super) struct Found {
    pub expr: Expr,
    pub rival: Option<(Expr, String)>,
    /// The best filter for each of the likeliest ranks.
    pub others: Vec<Expr>,
    bits: f64,
}

/// What a search is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// The best and its rival. Whatever is too long to be either, however well it fitted, is not tried.
    Best,
    WithOthers,
}

/// The entity itself, or else the one that holds it, as in `(nearest oven where ready).contains`.
pub(super) fn describe(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[Term],
    hints: &Hints,
    wanted: Wanted,
) -> Found {
    let by_holder = |(kind, attribute): (Name, Name), to_beat: f64| {
        let holder = |example: &Example<'_>| {
            let state = corpus.demos[example.spot.demo].state(example.spot.entry);
            let mut holders =
                state.of_kind(Some(&kind)).filter(|it| it.attributes.value(&attribute) == Some(example.value));
            holders.next().filter(|_| holders.next().is_none()).map(|holder| Value::Text(holder.id.clone()))
        };
        let holders: Vec<Value> = examples.iter().map(holder).collect::<Option<_>>()?;
        let examples: Vec<Example<'_>> =
            examples.iter().zip(&holders).map(|(it, value)| Example { value, ..*it }).collect();
        let found = directly(corpus, &examples, terms, &Hints::default(), wanted, to_beat - BY_HOLDER);
        let others = found.others.into_iter().map(|other| other.dot(&attribute)).collect();
        Some(Found { expr: found.expr.dot(attribute), rival: None, others, bits: found.bits + BY_HOLDER })
    };
    let direct = directly(corpus, examples, terms, hints, wanted, f64::INFINITY);
    filters::referrers(corpus).into_iter().fold(direct, |best, referrer| {
        let found = (BY_HOLDER < best.bits).then(|| by_holder(referrer, best.bits)).flatten();
        found.filter(|found| found.bits < best.bits).unwrap_or(best)
    })
}

/// A description of more than `to_beat` bits is of no use to the caller, and need not be the best.
fn directly(
    corpus: &Corpus<'_>,
    examples: &[Example<'_>],
    terms: &[Term],
    hints: &Hints,
    wanted: Wanted,
    to_beat: f64,
) -> Found {
    let picked = |example: &Example<'_>| corpus.entity(example.spot.demo, example.spot.entry, example.value.as_text()?);
    let examples: Vec<(Example<'_>, &Entity)> = examples.iter().filter_map(|it| Some((*it, picked(it)?))).collect();
    let kind = commonest(examples.iter().map(|(_, entity)| &entity.kind)).filter(|it| **it != Entity::UNKNOWN_KIND);
    let kind = kind.filter(|kind| share(&examples, |(_, entity)| entity.kind == **kind) >= 0.97).cloned();
    let required =
        |test: &&Expr| examples.iter().all(|(it, entity)| corpus.context(it.spot).eval_on(test, entity).holds());
    let required: Vec<Expr> = hints.required.iter().filter(required).cloned().collect();
    let field = Field::new(corpus, &examples, kind.as_ref(), &required);
    let path_bits = |term: &Term| {
        let misses = examples.iter().filter(|(example, _)| !picks_out(corpus, &term.expr, example)).count();
        let miss = -(NOISE * field.rounds.len() as f64 / field.candidates.len().max(1) as f64).log2() + 2.0;
        term.cost + misses as f64 * miss
    };
    let paths = terms.iter().filter(|term| term.is_entity()).map(|term| (term, path_bits(term)));
    let path = paths.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| !examples.is_empty());
    let mut least = path.map_or(to_beat, |(_, bits)| bits.min(to_beat));
    if let Some((path, bits)) = path.filter(|_| wanted == Wanted::Best && least < SEARCH) {
        return Found { expr: path.expr.clone(), rival: None, others: Vec::new(), bits };
    }
    let (pool, mut attempts) = (filters::pool(corpus, &field, terms, hints), Vec::<Attempt>::new());
    for (rank, cost) in ranks(corpus, &field, terms, hints) {
        if attempts.is_empty() || wanted == Wanted::WithOthers || field.length(cost) < least + RIVALRY {
            let attempt = field.attempt(rank, cost, &pool);
            least = least.min(attempt.bits);
            attempts.push(attempt);
        }
    }
    attempts.sort_by(|a, b| a.bits.total_cmp(&b.bits));

    // The game's own demands are said where they rule something out that the kind lets in.
    let rules_out = |test: &&Expr| {
        field
            .contexts
            .iter()
            .any(|context| context.state.of_kind(kind.as_ref()).any(|it| !context.eval_on(test, it).holds()))
    };
    let required: Vec<Expr> = required.iter().filter(rules_out).cloned().collect();
    let written = |attempt: &Attempt| -> Expr {
        let filter = Expr::all(distinct(required.iter().chain(&attempt.filters).cloned()));
        Pick { kind: kind.clone(), rank: attempt.rank.clone(), filter }.into()
    };
    let others = attempts.iter().take(MOST_OTHERS).map(written).collect();
    let best = &attempts[0];
    if let Some((path, bits)) = path.filter(|(_, bits)| *bits < best.bits) {
        return Found { expr: path.expr.clone(), rival: None, others, bits };
    }
    let had_choice = |attempt: &Attempt| !matches!(attempt.rank, Rank::Any | Rank::Like(_) | Rank::Random);
    let rival = attempts[1..].iter().find(|other| {
        let natural = matches!(
            other.rank,
            Rank::Nearest(Expr::Actor) | Rank::Least(Expr::Attribute(..)) | Rank::Greatest(Expr::Attribute(..))
        );
        had_choice(best)
            && natural
            && other.ranks
            && other.hits >= best.hits
            && other.filters == best.filters
            && other.bits < best.bits + RIVALRY
    });
    let advice =
        |other: &Attempt| format!("Or {}? Show a moment when that is not {}.", phrase(&other.rank), phrase(&best.rank));
    Found { expr: written(best), rival: rival.map(|other| (written(other), advice(other))), others, bits: best.bits }
}

fn phrase(rank: &Rank) -> String {
    match rank {
        Rank::Nearest(Expr::Actor) => "the nearest".into(),
        Rank::Least(Expr::Attribute(_, name)) => format!("the one with the least {name}"),
        Rank::Greatest(Expr::Attribute(_, name)) => format!("the one with the greatest {name}"),
        _ => "the one that it picks".into(),
    }
}

/// Whether the description gives the example's entity, or one that its rank cannot tell from it.
pub(in crate::learn) fn picks_out(corpus: &Corpus<'_>, description: &Expr, example: &Example<'_>) -> bool {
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
            let ties = !matches!(pick.rank, Rank::First | Rank::Last) && standings[0] == standings[1];
            ties && admits(pick)
        }
        (_, Some(best)) => best.id == shown.id,
    }
}

fn ranks(corpus: &Corpus<'_>, field: &Field<'_>, terms: &[Term], hints: &Hints) -> Vec<(Rank, f64)> {
    let mut ranks = vec![(Rank::Any, 0.0), (Rank::Nearest(Expr::Actor), 0.3), (Rank::First, 4.0), (Rank::Last, 6.0)];
    ranks.extend([(Rank::Farthest(Expr::Actor), 5.0), (Rank::Random, 1.0)]);
    let other_metric = if corpus.metric == Metric::Steps { Function::Distance } else { Function::Steps };
    ranks.push((Rank::Least(other_metric.of([Expr::Actor, Expr::It])), 6.0));
    let mut by = |measure: Expr, cost: f64| {
        ranks.extend([(Rank::Least(measure.clone()), cost), (Rank::Greatest(measure), cost)])
    };
    let attributes = corpus.vocabulary.attributes(&field.kinds);
    for (name, seen) in &attributes {
        if seen.is_varying_number() {
            by(Expr::It.dot(name), 2.5);
        }
        if seen.refers {
            let referred = field.contexts.iter().zip(&field.rounds).filter_map(|(context, (_, picked))| {
                Some(&context.entity(&context.attribute(field.candidates[*picked], name))?.kind)
            });
            let onward = corpus.vocabulary.attributes(distinct(referred));
            onward
                .iter()
                .filter(|(_, seen)| seen.is_varying_number())
                .for_each(|(next, _)| by(Expr::It.dot(name).dot(next), 5.0));
        }
    }
    hints.action.iter().for_each(|action| by(Function::Since.of([action.clone(), Expr::It]), 4.5));
    let anchors = terms.iter().filter(|term| term.is_entity() && term.expr != Expr::Actor).take(6);
    let anchors = anchors.map(|term| (term.expr.clone(), 2.5 + term.cost));
    let landmarks = corpus.vocabulary.groups.iter().filter(|group| {
        group.cost < 0.6 && group.kind.as_ref().is_some_and(|it| !field.kinds.contains(it) || field.kinds.len() > 1)
    });
    let landmarks = landmarks.take(16).map(|group| (group.pick(Rank::Nearest(Expr::Actor)), 7.5 + group.cost));
    for (anchor, cost) in anchors.chain(landmarks) {
        ranks.extend([(Rank::Nearest(anchor.clone()), cost), (Rank::Farthest(anchor), cost + 2.0)]);
    }
    let typical = |name: &Name| {
        let values = field
            .contexts
            .iter()
            .zip(&field.rounds)
            .map(|(context, (_, it))| context.attribute(field.candidates[*it], name).to_value());
        let values: Vec<Value> = values.collect();
        let numbers: Option<Vec<f64>> = values.iter().map(Value::as_number).collect();
        numbers.map(|numbers| median(numbers).into()).or_else(|| commonest(values)).unwrap_or_default()
    };
    let telling = attributes
        .iter()
        .filter(|(_, seen)| !seen.refers && (seen.is_flag() || seen.is_varying_number() || seen.words.len() > 1));
    let model: Record = telling.map(|(name, _)| (name, typical(name))).collect();
    if !model.is_empty() {
        ranks.push((Rank::Like(model), if field.rounds.len() == 1 { 0.8 } else { 9.0 }));
    }
    ranks
}

impl<'a> Field<'a> {
    fn new(
        corpus: &'a Corpus<'a>,
        examples: &[(Example<'a>, &'a Entity)],
        kind: Option<&Name>,
        required: &'a [Expr],
    ) -> Self {
        let mut field = Self {
            contexts: Vec::new(),
            candidates: Vec::new(),
            rounds: Vec::new(),
            distances: Vec::new(),
            kinds: Vec::new(),
        };
        for (example, picked) in examples {
            let context = corpus.context(example.spot);
            let admitted = |entity: &&'a Entity| required.iter().all(|test| context.eval_on(test, entity).holds());
            let own: Vec<&Entity> = context.state.of_kind(kind).filter(admitted).collect();
            let Some(place) = own.iter().position(|entity| entity.id == picked.id) else { continue };
            let first = field.candidates.len();
            field.distances.extend(context.standings(&Rank::Nearest(Expr::Actor), &own));
            field.rounds.push((first..first + own.len(), first + place));
            field.candidates.extend(own);
            field.contexts.push(context);
        }
        field.kinds = distinct(field.candidates.iter().map(|entity| entity.kind.clone()));
        field
    }

    /// The bits of a search whose parts cost this much, before those for what it gets wrong.
    fn length(&self, cost: f64) -> f64 {
        SEARCH + (1.0 + CAUTION * self.rounds.len() as f64) * cost
    }

    /// The rank with the filters that pay for themselves.
    fn attempt(&self, rank: Rank, cost: f64, pool: &[Filter]) -> Attempt {
        let ranking = Ranking::new(self, &rank);
        let passing = |chosen: &[usize]| -> SmallVec<[&Marks; MOST_FILTERS]> {
            chosen.iter().map(|filter| &pool[*filter].passes).collect()
        };
        let score = |chosen: &[usize]| {
            let (bits, hits) = ranking.surprise(&passing(chosen));
            (bits + self.length(cost + chosen.iter().map(|filter| pool[*filter].cost).sum::<f64>()), hits)
        };
        let mut chosen: Vec<usize> = Vec::new();
        let mut best = score(&chosen);
        // Adds, drops or swaps one filter at a time, while that helps.
        loop {
            let without = |place: usize| [&chosen[..place], &chosen[place + 1..]].concat();
            let bases =
                (chosen.len() < MOST_FILTERS).then(|| chosen.clone()).into_iter().chain((0..chosen.len()).map(without));
            let added = bases.flat_map(|base| (0..pool.len()).map(move |filter| [&base[..], &[filter]].concat()));
            let neighbours = added.chain((0..chosen.len()).map(without)).map(|set| (score(&set), set));
            match neighbours.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).filter(|((bits, _), _)| *bits < best.0 - 1e-9) {
                Some((better, set)) => (best, chosen) = (better, set),
                None => break,
            }
        }
        chosen.sort_unstable();
        let ranks = ranking.tells_apart(&passing(&chosen));
        Attempt {
            rank,
            filters: chosen.iter().map(|filter| pool[*filter].test.clone()).collect(),
            bits: best.0,
            hits: best.1,
            ranks,
        }
    }
}
