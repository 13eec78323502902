//! Searches for the ways to pick out what the demonstrator picked.

mod entity;
mod field;
mod filters;
mod named;
mod position;
mod ranks;
mod scalar;
mod search;
mod targets;
mod template;
mod weighted;

pub(super) use entity::picks_out;
pub(super) use field::Field;
pub(super) use targets::{Closeness, Targets};
pub(super) use template::templates;

use self::entity::{Found, Wanted};
use super::{
    commonest,
    corpus::{Corpus, Spot},
    share, spread,
    terms::{self, Term},
};
use crate::{
    game::{Expr, ParamType, Value},
    library::{Argument, Evidence},
};

/// The searches look at this many examples, and the result is then held against all.
const MOST_EXAMPLES: usize = 300;

/// One demonstrated argument.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    pub spot: &'a Spot,
    pub value: &'a Value,
}

/// What the game says of an argument, over `it`.
#[derive(Clone, Debug, Default)]
pub(super) struct Hints {
    /// Nothing else could have been picked.
    pub required: Vec<Expr>,
    /// The action, as text, for asking when it was last done to a candidate.
    pub action: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(super) struct Described {
    pub expr: Expr,
    /// The argument is an entity, and not the place where one stands.
    pub is_of_an_entity: bool,
    /// For each example, whether the description picks it out.
    pub hits: Vec<bool>,
    /// Another that fits as well, and what to demonstrate to tell them apart.
    pub rival: Option<(Expr, String)>,
    /// The bits of the description itself, and those that it then takes to name one example.
    pub length: f64,
    pub surprise: f64,
}

pub(super) fn describe(
    corpus: &Corpus<'_>,
    kind: ParamType,
    examples: &[Example<'_>],
    hints: &Hints,
) -> Described {
    let terms = terms::at(corpus, &examples.iter().map(|example| example.spot).collect::<Vec<_>>());
    let sample: Vec<Example<'_>> = spread(examples, MOST_EXAMPLES).copied().collect();
    let Found { expr, rival, length, surprise, .. } =
        search(corpus, kind, &sample, &terms, hints, Wanted::Best);
    let hit = |example: &Example<'_>| fits(corpus, kind, &expr, example);
    Described {
        hits: examples.iter().map(hit).collect(),
        is_of_an_entity: kind == ParamType::Entity,
        expr,
        rival,
        length,
        surprise: surprise / sample.len().max(1) as f64,
    }
}

/// Descriptions that may fit: the best, those that the search passed over, and all that need no search.
pub(super) fn candidates(
    corpus: &Corpus<'_>,
    kind: ParamType,
    examples: &[Example<'_>],
    hints: &Hints,
) -> Vec<Expr> {
    let terms = terms::at(corpus, &examples.iter().map(|example| example.spot).collect::<Vec<_>>());
    let sample: Vec<Example<'_>> = spread(examples, MOST_EXAMPLES).copied().collect();
    let Found { expr: best, others, .. } =
        search(corpus, kind, &sample, &terms, hints, Wanted::WithOthers);
    // An id means nothing in another game.
    let usual = commonest(examples.iter().map(|example| example.value))
        .filter(|_| kind != ParamType::Entity);
    let plain = terms.into_iter().map(|term| term.expr).chain(usual.cloned().map(Expr::Const));
    [best].into_iter().chain(others).chain(plain).collect()
}

/// How near a description comes to what was shown. A place that is no better than where the actor stood says nothing.
pub(super) fn closeness(
    corpus: &Corpus<'_>,
    kind: ParamType,
    description: &Expr,
    example: &Example<'_>,
) -> Closeness {
    let context = corpus.context(example.spot);
    let error = |expr: &Expr| {
        Some(
            corpus
                .metric
                .between(context.position(&context.eval(expr))?, example.value.as_point()?),
        )
    };
    match kind {
        ParamType::Position
            if error(description) >= error(&Expr::Actor) && error(&Expr::Actor).is_some() =>
        {
            Closeness::Unrelated
        }
        _ if fits(corpus, kind, description, example) => Closeness::Same,
        _ => Closeness::Near,
    }
}

/// Whether the description gives what was shown.
pub(super) fn fits(
    corpus: &Corpus<'_>,
    kind: ParamType,
    description: &Expr,
    example: &Example<'_>,
) -> bool {
    match kind {
        ParamType::Entity => entity::picks_out(corpus, description, example),
        ParamType::Position => position::comes_close(corpus, description, example),
        _ => scalar::gives(corpus, description, example),
    }
}

fn search(
    corpus: &Corpus<'_>,
    kind: ParamType,
    sample: &[Example<'_>],
    terms: &[Term],
    hints: &Hints,
    wanted: Wanted,
) -> Found {
    match kind {
        ParamType::Entity if let Some(named) = named::describe(corpus, sample, terms) => {
            Found::plain(named)
        }
        ParamType::Entity => entity::describe(corpus, sample, terms, hints, wanted),
        ParamType::Position => {
            let (best, others) = position::describe(corpus, sample, terms, hints);
            Found { others, ..Found::plain(best) }
        }
        ParamType::Number => Found::plain(scalar::number(corpus, sample, terms)),
        ParamType::Text | ParamType::Boolean => Found::plain(scalar::plain(corpus, sample, terms)),
    }
}

impl Described {
    /// Another description of the same entity, held against these examples.
    pub fn replaced(&self, corpus: &Corpus<'_>, expr: Expr, examples: &[Example<'_>]) -> Self {
        let hits = examples.iter().map(|example| picks_out(corpus, &expr, example)).collect();
        Self { rival: self.rival.clone().filter(|_| expr == self.expr), expr, hits, ..*self }
    }

    /// Whether it searches for an entity, where others follow a path or work something out.
    pub fn searches(&self) -> bool {
        matches!(self.expr, Expr::Pick(_))
            || (self.is_of_an_entity && self.expr.contains(|part| matches!(part, Expr::Pick(_))))
    }

    pub fn fit(&self) -> f64 {
        share(&self.hits, |hit| *hit)
    }

    pub fn argument(&self) -> Argument {
        let support = self.hits.iter().filter(|hit| **hit).count();
        Argument {
            description: self.expr.clone(),
            alias: None,
            evidence: Evidence { support, against: self.hits.len() - support },
        }
    }
}
