//! Learns templates for text arguments: "Hi Tracy" becomes `"Hi " + who.name`.

use std::collections::{HashMap, HashSet};

use super::Example;
use crate::{
    game::{Context, Expr, Value, expr::Operator},
    learn::{
        corpus::Corpus,
        priors::bits,
        sample_evenly,
        terms::{self, PathTerm},
    },
};

/// For each example, the template that gives its text, or else the text itself. Examples with the
/// same template are the same line said to different people.
pub(in crate::learn) fn templates(corpus: &Corpus<'_>, examples: &[Example<'_>]) -> Vec<Expr> {
    let mut terms =
        terms::at(corpus, &examples.iter().map(|example| example.point).collect::<Vec<_>>());
    // Prefer `name`. An id or another attribute may have the same text in the examples, and differ
    // for other entities.
    let cost = |term: &PathTerm| {
        term.cost
            - if matches!(&term.expr, Expr::Attribute(_, name) if name == "name") {
                1.5 * bits::HOP
            } else {
                0.0
            }
    };
    terms.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    // Only terms that occur in some text count toward the limit. Otherwise a game with many
    // attributes would crowd out the longer paths.
    let fills = |term: &&PathTerm| {
        sample_evenly(examples, 40).any(|example| {
            let text = example.value.as_text().map_or("", |text| text.as_str());
            filler(&corpus.context(example.point), term)
                .is_some_and(|filler| find_word(text, &filler).is_some())
        })
    };
    let terms = terms.iter().filter(|term| term.is_word() || term.is_entity() || term.is_number());
    let terms: Vec<&PathTerm> = terms.filter(fills).take(40).collect();
    let candidates: Vec<Vec<(Expr, bool)>> =
        examples.iter().map(|example| candidates(corpus, example, &terms)).collect();
    // A template that produces several different texts is confirmed. One that produces a single
    // text may be chance.
    let mut texts: HashMap<String, (usize, HashSet<String>)> = HashMap::new();
    for (example, own) in examples.iter().zip(&candidates) {
        for (template, _) in own {
            let (uses, different) = texts.entry(template.to_string()).or_default();
            *uses += 1;
            different.insert(example.value.to_string());
        }
    }
    let best = |own: Vec<(Expr, bool)>| {
        let usefulness = |(template, plausible): &(Expr, bool)| {
            let (uses, different) = &texts[&template.to_string()];
            (*plausible || different.len() > 1).then_some(*uses)
        };
        own.into_iter().rev().max_by_key(usefulness).map_or(Expr::TRUE, |(template, _)| template)
    };
    candidates.into_iter().map(best).collect()
}

/// The templates that produce one text, most general first, each with whether this example alone
/// makes it plausible.
fn candidates(
    corpus: &Corpus<'_>,
    example: &Example<'_>,
    terms: &[&PathTerm],
) -> Vec<(Expr, bool)> {
    let context = corpus.context(example.point);
    let text = example.value.as_text().map_or("", |text| text.as_str());
    let fillers = terms.iter().filter_map(|term| {
        let filler = filler(&context, term)?;
        let is_parameter = matches!(term.expr, Expr::Name(_));
        let plausible =
            is_parameter || (!term.is_number() && filler != text && filler.chars().count() > 1);
        find_word(text, &filler).map(|_| (filler, &term.expr, plausible))
    });
    let fillers: Vec<(String, &Expr, bool)> = fillers.collect();
    let filled = |chosen: &[&(String, &Expr, bool)]| {
        let parts = parts(text, chosen);
        let needs_text =
            parts.len() > 1 && parts.iter().take(2).all(|part| !matches!(part, Expr::Const(_)));
        let lead = (needs_text || (parts.len() == 1 && text.parse::<f64>().is_ok()))
            .then(|| Expr::constant(""));
        let template =
            lead.into_iter().chain(parts).reduce(|left, right| left.binary(Operator::Add, right));
        template.map(|template| (template, chosen.iter().all(|(.., plausible)| *plausible)))
    };
    let plausible: Vec<_> = fillers.iter().filter(|(.., plausible)| *plausible).collect();
    let sets = [plausible, fillers.iter().collect()]
        .into_iter()
        .chain(fillers.iter().map(|filler| vec![filler]));
    let templates = sets.filter(|set| !set.is_empty()).filter_map(|set| filled(&set));
    crate::learn::distinct(templates.chain([(Expr::Const(example.value.clone()), true)]))
}

fn filler(context: &Context<'_>, term: &PathTerm) -> Option<String> {
    match context.eval(&term.expr).to_value() {
        Value::Text(word) => Some(word.to_string()),
        number @ Value::Number(_) => Some(number.to_string()),
        _ => None,
    }
}

fn parts(text: &str, fillers: &[&(String, &Expr, bool)]) -> Vec<Expr> {
    let found = fillers
        .iter()
        .filter_map(|(filler, expr, _)| Some((find_word(text, filler)?, filler.len(), *expr)));
    match found.min_by_key(|(start, length, _)| (*start, std::cmp::Reverse(*length))) {
        _ if text.is_empty() => Vec::new(),
        Some((start, length, expr)) if text.len() < 2000 => {
            let lead = (start > 0).then(|| Expr::constant(&text[..start]));
            lead.into_iter()
                .chain([expr.clone()])
                .chain(parts(&text[start + length..], fillers))
                .collect()
        }
        _ => vec![Expr::constant(text)],
    }
}

/// Where the filler stands in the text as a whole word.
fn find_word(text: &str, filler: &str) -> Option<usize> {
    // Writing systems without case, such as Chinese, have no spaces between words, so their letters
    // never join.
    let joins = |letter: char| {
        letter.is_alphanumeric()
            && (letter.is_numeric() || letter.is_lowercase() || letter.is_uppercase())
    };
    let stands_alone = |start: &usize| {
        !text[..*start].ends_with(joins) && !text[start + filler.len()..].starts_with(joins)
    };
    text.match_indices(filler)
        .map(|(start, _)| start)
        .find(stands_alone)
        .filter(|_| !filler.is_empty())
}
