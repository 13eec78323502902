//! Searches for the ways to pick out what the demonstrator picked.

mod entity;
mod filters;
mod named;
mod position;
mod scalar;
mod surprise;
mod template;

pub(super) use entity::picks_out;
pub(super) use template::templates;

use self::entity::Wanted;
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
const MOST_EXAMPLES: usize = 150;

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
    is_entity: bool,
    /// For each example, whether the description picks it out.
    pub hits: Vec<bool>,
    /// Another that fits as well, and what to demonstrate to tell them apart.
    pub rival: Option<(Expr, String)>,
}

pub(super) fn describe(corpus: &Corpus<'_>, kind: ParamType, examples: &[Example<'_>], hints: &Hints) -> Described {
    let terms = terms::at(corpus, &examples.iter().map(|example| example.spot).collect::<Vec<_>>());
    let sample: Vec<Example<'_>> = spread(examples, MOST_EXAMPLES).copied().collect();
    let (expr, rival, _) = search(corpus, kind, &sample, &terms, hints, Wanted::Best);
    let hit = |example: &Example<'_>| fits(corpus, kind, &expr, example);
    Described {
        hits: examples.iter().map(hit).collect(),
        is_entity: kind == ParamType::Entity || matches!(expr, Expr::Pick(_)),
        expr,
        rival,
    }
}

/// Descriptions that may fit: the best, those that the search passed over, and all that need no search.
pub(super) fn candidates(corpus: &Corpus<'_>, kind: ParamType, examples: &[Example<'_>], hints: &Hints) -> Vec<Expr> {
    let terms = terms::at(corpus, &examples.iter().map(|example| example.spot).collect::<Vec<_>>());
    let sample: Vec<Example<'_>> = spread(examples, MOST_EXAMPLES).copied().collect();
    let (best, _, others) = search(corpus, kind, &sample, &terms, hints, Wanted::WithOthers);
    // An id means nothing in another game.
    let usual = commonest(examples.iter().map(|example| example.value)).filter(|_| kind != ParamType::Entity);
    let plain = terms.into_iter().map(|term| term.expr).chain(usual.cloned().map(Expr::Const));
    [best].into_iter().chain(others).chain(plain).collect()
}

/// Whether the description gives what was shown.
pub(super) fn fits(corpus: &Corpus<'_>, kind: ParamType, description: &Expr, example: &Example<'_>) -> bool {
    match kind {
        ParamType::Entity => entity::picks_out(corpus, description, example),
        ParamType::Position => position::comes_close(corpus, description, example),
        _ => scalar::gives(corpus, description, example),
    }
}

/// The best description, its rival, and others that came near.
fn search(
    corpus: &Corpus<'_>,
    kind: ParamType,
    sample: &[Example<'_>],
    terms: &[Term],
    hints: &Hints,
    wanted: Wanted,
) -> (Expr, Option<(Expr, String)>, Vec<Expr>) {
    match kind {
        ParamType::Entity if let Some(named) = named::describe(corpus, sample, terms) => (named, None, Vec::new()),
        ParamType::Entity => {
            let found = entity::describe(corpus, sample, terms, hints, wanted);
            (found.expr, found.rival, found.others)
        }
        ParamType::Position => {
            let (best, others) = position::describe(corpus, sample, terms, hints);
            (best, None, others)
        }
        ParamType::Number => (scalar::number(corpus, sample, terms), None, Vec::new()),
        ParamType::Text | ParamType::Boolean => (scalar::plain(corpus, sample, terms), None, Vec::new()),
    }
}

impl Described {
    /// Whether it searches for an entity, where others follow a path or work something out.
    pub fn searches(&self) -> bool {
        self.is_entity && self.expr.contains(|part| matches!(part, Expr::Pick(_)))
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
