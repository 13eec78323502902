//! Ranks by a short weighted sum, for choices that depend on several things at once.
//!
//! The weights are those of a softmax over each set of candidates, fitted by forward selection.

use super::candidates::CandidateTable;
use crate::{
    game::{
        Expr,
        expr::{Function, Operator, Rank},
    },
    learn::{corpus::Corpus, priors::bits},
};

const MAX_TERMS: usize = 3;
const NEWTON_STEPS: usize = 8;
/// Keeps the weights finite where a term separates the picks outright.
const RIDGE: f64 = 0.1;

/// A feature that the sum may include.
struct SumTerm {
    expr: Expr,
    is_flag: bool,
    /// Its standardised value for each candidate.
    values: Vec<f64>,
    std_dev: f64,
}

/// The indices of one decision's candidates, with the picked one first.
type CandidateList = Vec<usize>;

/// The sums of two or more terms that save more bits than they cost, each with its cost. Only the
/// `admitted` candidates take part.
pub(super) fn ranks(
    corpus: &Corpus<'_>,
    table: &CandidateTable<'_>,
    admitted: &[u64],
) -> Vec<(Rank, f64)> {
    let mut choices: Vec<CandidateList> = Vec::new();
    for (set, admitted) in table.sets.iter().zip(admitted) {
        if let Some(picked) =
            set.picked.filter(|it| admitted >> it & 1 == 1 && admitted.count_ones() > 1)
        {
            let others =
                (0..set.span.len()).filter(|index| *index != picked && admitted >> index & 1 == 1);
            choices.push(
                [picked].into_iter().chain(others).map(|index| set.span.start + index).collect(),
            );
        }
    }
    let terms = terms(corpus, table);
    let term_cost = bits::ATTRIBUTE_RANK + bits::WEIGHT;
    let (mut chosen, mut ranks) = (Vec::<&SumTerm>::new(), Vec::new());
    let mut least = fit(&choices, &chosen).1;
    while chosen.len() < MAX_TERMS {
        let unused = terms.iter().filter(|term| chosen.iter().all(|it| it.expr != term.expr));
        let fits = unused.map(|term| (term, fit(&choices, &[&chosen[..], &[term]].concat())));
        let best = fits.min_by(|(_, a), (_, b)| a.1.total_cmp(&b.1));
        let Some((term, (weights, bits))) = best.filter(|(_, (_, bits))| bits + term_cost < least)
        else {
            break;
        };
        chosen.push(term);
        least = bits;
        if chosen.len() > 1 {
            ranks.extend(
                written(&chosen, &weights)
                    .map(|rank| (rank, term_cost * chosen.len() as f64 - bits::WEIGHT)),
            );
        }
    }
    ranks
}

fn terms(corpus: &Corpus<'_>, table: &CandidateTable<'_>) -> Vec<SumTerm> {
    let mut measures = vec![(corpus.distance(Expr::Actor, Expr::It), false)];
    for (name, seen) in corpus.vocabulary().attributes(&table.kinds()) {
        if seen.is_varying_number() || seen.truths == [true; 2] {
            measures.push((Expr::It.dot(name), !seen.is_varying_number()));
        }
    }
    let term = |(expr, is_flag): (Expr, bool)| {
        let values = table.measured(&if is_flag { bonus(&expr, 1.0) } else { expr.clone() });
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let std_dev = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
            / values.len() as f64)
            .sqrt();
        let values = values.iter().map(|value| (value - mean) / std_dev).collect();
        // A sum with a null in it is null, so a term must have a value for every candidate.
        (std_dev.is_finite() && std_dev > 0.0).then_some(SumTerm { expr, is_flag, values, std_dev })
    };
    measures.into_iter().filter_map(term).collect()
}

/// The maximum-likelihood weights, by Newton's method on one weight at a time, and the bits to
/// identify the picks with them.
fn fit(choices: &[CandidateList], terms: &[&SumTerm]) -> (Vec<f64>, f64) {
    let mut weights = vec![0.0; terms.len()];
    let odds = |weights: &[f64], choice: &CandidateList, candidate: usize| {
        let lead = terms
            .iter()
            .zip(weights)
            .map(|(term, weight)| weight * (term.values[candidate] - term.values[choice[0]]));
        lead.sum::<f64>().min(50.0).exp()
    };
    for index in (0..NEWTON_STEPS).flat_map(|_| 0..terms.len()) {
        let (mut slope, mut curvature) = (-RIDGE * weights[index], RIDGE);
        for choice in choices {
            let [mut total, mut mean, mut square] = [0.0; 3];
            for candidate in choice {
                let (odds, value) =
                    (odds(&weights, choice, *candidate), terms[index].values[*candidate]);
                [total, mean, square] =
                    [total + odds, mean + odds * value, square + odds * value * value];
            }
            slope += terms[index].values[choice[0]] - mean / total;
            curvature += square / total - (mean / total).powi(2);
        }
        weights[index] += (slope / curvature).clamp(-2.0, 2.0);
    }
    let bits = choices
        .iter()
        .map(|choice| choice.iter().map(|it| odds(&weights, choice, *it)).sum::<f64>().log2())
        .sum();
    (weights, bits)
}

fn bonus(flag: &Expr, amount: f64) -> Expr {
    Function::Bonus.of([flag.clone(), Expr::constant(amount)])
}

/// The sum as a rank, scaled so that its first numeric term has weight 1, with the other weights
/// rounded to two digits.
fn written(terms: &[&SumTerm], weights: &[f64]) -> Option<Rank> {
    let mut parts: Vec<(&SumTerm, f64)> =
        terms.iter().zip(weights).map(|(term, it)| (*term, it / term.std_dev)).collect();
    parts.sort_by_key(|(term, _)| term.is_flag);
    let unit = Some(parts[0].1).filter(|unit| unit.is_normal())?;
    let mut sum: Option<Expr> = None;
    for (term, weight) in parts {
        let size: f64 = format!("{:.1e}", (weight / unit).abs()).parse().ok()?;
        let part = match size {
            _ if term.is_flag => bonus(&term.expr, size),
            1.0 => term.expr.clone(),
            _ => term.expr.clone().binary(Operator::Multiply, Expr::constant(size)),
        };
        let operator = if weight / unit < 0.0 { Operator::Subtract } else { Operator::Add };
        sum = Some(sum.map_or(part.clone(), |sum| sum.binary(operator, part)));
    }
    sum.map(if unit > 0.0 { Rank::Greatest } else { Rank::Least })
}
