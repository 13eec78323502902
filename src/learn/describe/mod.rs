//! Learns descriptions: expressions that compute the argument that the demonstrator chose, such as
//! `nearest oven where ready`.
//!
//! There is a module for each type of argument. An `entity` is described by a path, or by a
//! `search` over `filters` and `ranks` on a table of `candidates`. The best description is the one
//! with the fewest bits, counting its length and the examples that it gets wrong.

mod candidates;
mod entity;
mod filters;
mod named;
mod position;
mod ranks;
mod scalar;
mod search;
mod targets;
mod template;
mod weighted;

pub(super) use candidates::CandidateTable;
pub(super) use entity::picks_out;
pub(super) use targets::{Closeness, Targets};
pub(super) use template::templates;

use self::entity::{BestDescription, SearchMode};
use super::{
    commonest,
    corpus::{Corpus, DecisionPoint},
    sample_evenly, share,
    terms::{self, PathTerm},
};
use crate::{
    game::{Expr, ParamType, Value},
    library::{Argument, Evidence},
};

/// A search uses at most this many examples. Its result is then checked against all of them.
const MAX_EXAMPLES: usize = 300;

/// One demonstrated argument.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    pub point: &'a DecisionPoint,
    pub value: &'a Value,
}

/// What the game says about an argument.
#[derive(Clone, Debug, Default)]
pub(super) struct Hints {
    /// Tests on `it` that every valid target passes.
    pub required: Vec<Expr>,
    /// The action's name as a constant, for use in `since` and `ever`.
    pub action: Option<Expr>,
}

/// A learned description of one argument, with how well it fits its examples.
#[derive(Clone, Debug)]
pub(super) struct Description {
    pub expr: Expr,
    /// The argument's type is entity, rather than the position of one.
    pub is_of_an_entity: bool,
    /// For each example, whether the description picks it out.
    pub hits: Vec<bool>,
    /// Another that fits as well, and what to demonstrate to tell them apart.
    pub rival: Option<(Expr, String)>,
    /// The bits to write the description. `surprise` is the mean bits to identify one example,
    /// given the description.
    pub length: f64,
    pub surprise: f64,
}

/// The best description of an argument of this type.
pub(super) fn describe(
    corpus: &Corpus<'_>,
    kind: ParamType,
    examples: &[Example<'_>],
    hints: &Hints,
) -> Description {
    let terms =
        terms::at(corpus, &examples.iter().map(|example| example.point).collect::<Vec<_>>());
    let sample: Vec<Example<'_>> = sample_evenly(examples, MAX_EXAMPLES).copied().collect();
    let BestDescription { expr, rival, length, surprise, .. } =
        search(corpus, kind, &sample, &terms, hints, SearchMode::Best);
    let hit = |example: &Example<'_>| fits(corpus, kind, &expr, example);
    Description {
        hits: examples.iter().map(hit).collect(),
        is_of_an_entity: kind == ParamType::Entity,
        expr,
        rival,
        length,
        surprise: surprise / sample.len().max(1) as f64,
    }
}

/// Descriptions that may fit: the best, the runners-up, and all that need no search.
pub(super) fn candidates(
    corpus: &Corpus<'_>,
    kind: ParamType,
    examples: &[Example<'_>],
    hints: &Hints,
) -> Vec<Expr> {
    let terms =
        terms::at(corpus, &examples.iter().map(|example| example.point).collect::<Vec<_>>());
    let sample: Vec<Example<'_>> = sample_evenly(examples, MAX_EXAMPLES).copied().collect();
    let BestDescription { expr: best, others, .. } =
        search(corpus, kind, &sample, &terms, hints, SearchMode::WithOthers);
    // An entity's id would mean nothing in another playthrough.
    let usual = commonest(examples.iter().map(|example| example.value))
        .filter(|_| kind != ParamType::Entity);
    let plain = terms.into_iter().map(|term| term.expr).chain(usual.cloned().map(Expr::Const));
    [best].into_iter().chain(others).chain(plain).collect()
}

/// How near a description comes to what was shown. A position that is no nearer than the actor's
/// own counts as unrelated.
pub(super) fn closeness(
    corpus: &Corpus<'_>,
    kind: ParamType,
    description: &Expr,
    example: &Example<'_>,
) -> Closeness {
    let context = corpus.context(example.point);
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
    terms: &[PathTerm],
    hints: &Hints,
    mode: SearchMode,
) -> BestDescription {
    match kind {
        ParamType::Entity if let Some(named) = named::describe(corpus, sample, terms) => {
            BestDescription::plain(named)
        }
        ParamType::Entity => entity::describe(corpus, sample, terms, hints, mode),
        ParamType::Position => {
            let (best, others) = position::describe(corpus, sample, terms, hints);
            BestDescription { others, ..BestDescription::plain(best) }
        }
        ParamType::Number => BestDescription::plain(scalar::number(corpus, sample, terms)),
        ParamType::Text | ParamType::Boolean => {
            BestDescription::plain(scalar::plain(corpus, sample, terms))
        }
    }
}

impl Description {
    /// A copy with another expression, checked against these examples.
    pub fn replaced(&self, corpus: &Corpus<'_>, expr: Expr, examples: &[Example<'_>]) -> Self {
        let hits = examples.iter().map(|example| picks_out(corpus, &expr, example)).collect();
        Self { rival: self.rival.clone().filter(|_| expr == self.expr), expr, hits, ..*self }
    }

    /// Whether it searches for an entity, rather than following a path or computing a value.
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
