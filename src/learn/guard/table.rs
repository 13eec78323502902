//! Features evaluated for every row of a table, and the tests that can be made of them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use super::{features::Feature, group_cache::GroupCache};
use crate::{
    game::{
        Context, Expr,
        expr::{Function, Operator, Quantified, Quantifier},
    },
    learn::{
        corpus::{Corpus, DecisionPoint},
        priors::{Prior, bits},
    },
};

/// Values are sorted into this many bins at most, and thresholds lie between bins. Bin 0 is for
/// null.
pub(super) const BINS: usize = 256;

/// One feature's value at every row, binned for the threshold search.
pub(in crate::learn) struct Column {
    pub feature: Feature,
    /// NaN where the feature is null.
    values: Vec<f64>,
    pub(super) bins: Vec<u8>,
    /// The least and the greatest value in each bin.
    pub(super) ranges: Vec<[f64; 2]>,
}

/// A comparison of one column with a threshold. A flag is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::learn) struct Test {
    pub column: usize,
    pub threshold: f64,
    pub keeps_high: bool,
    pub keeps_null: bool,
    pub cost: f64,
}

impl Column {
    /// A column for each feature that varies, unless a cheaper one has the same values. A row that
    /// is `None` is null.
    pub fn table(
        corpus: &Corpus<'_>,
        mut features: Vec<Feature>,
        rows: &[Option<&DecisionPoint>],
    ) -> Vec<Self> {
        features.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let contexts: Vec<_> =
            rows.iter().map(|point| point.map(|point| corpus.context(point))).collect();
        let all_values = values(corpus, &features, &contexts);
        let (mut known, mut columns) = (FxHashSet::default(), Vec::new());
        for (mut feature, values) in features.into_iter().zip(all_values) {
            let patterns: Vec<u64> = values.iter().map(|value| value.to_bits()).collect();
            let mut present = patterns
                .iter()
                .zip(rows)
                .filter(|(_, row)| row.is_some())
                .map(|(pattern, _)| pattern);
            let first = present.next();
            if !present.any(|other| Some(other) != first) {
                continue;
            }
            if corpus.uses(Prior::Settings)
                && feature.is_level_wide()
                && is_steady_in_each_trace(&patterns, rows)
            {
                feature.cost += bits::SETTING;
            }
            // Duplicates are found by hash, since keeping a copy of each column would double the
            // memory.
            if known.insert((
                feature.only,
                BuildHasherDefault::<DefaultHasher>::new().hash_one(&patterns),
            )) {
                columns.push(Self::new(feature, values));
            }
        }
        columns
    }

    pub fn new(feature: Feature, values: Vec<f64>) -> Self {
        let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted.dedup();
        let per_bin = sorted.len().div_ceil(BINS - 1).max(1);
        let filled = sorted.chunks(per_bin).map(|bin| [bin[0], bin[bin.len() - 1]]);
        let ranges: Vec<[f64; 2]> = [[f64::NAN; 2]].into_iter().chain(filled).collect();
        let bin = |value: &f64| match value.is_nan() {
            true => 0,
            false => 1 + ranges[1..].partition_point(|[_, high]| high < value) as u8,
        };
        Self { feature, bins: values.iter().map(bin).collect(), values, ranges }
    }

    /// NaN where the feature is null.
    pub fn value(&self, row: usize) -> f64 {
        self.values[row]
    }

    /// Gives the first row of each pair the value of the second.
    pub fn copy_rows(&mut self, pairs: &[(usize, usize)]) {
        for (to, from) in pairs {
            self.values[*to] = self.values[*from];
            self.bins[*to] = self.bins[*from];
        }
    }
}

/// Whether the values are constant within each trace. With fewer than three rows a trace, that
/// cannot be judged.
fn is_steady_in_each_trace(patterns: &[u64], rows: &[Option<&DecisionPoint>]) -> bool {
    let present: Vec<(usize, u64)> =
        rows.iter().zip(patterns).filter_map(|(row, it)| Some(((*row)?.demo, *it))).collect();
    let traces = present.chunk_by(|a, b| a.0 == b.0).count();
    present.len() >= 3 * traces
        && present.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1)
}

/// For each feature, its value at each row.
fn values<'a>(
    corpus: &'a Corpus<'_>,
    features: &'a [Feature],
    rows: &[Option<Context<'a>>],
) -> Vec<Vec<f64>> {
    let of_actor: Vec<bool> = features.iter().map(Feature::depends_on_actor).collect();
    let mut all: Vec<Vec<f64>> = features.iter().map(|_| vec![f64::NAN; rows.len()]).collect();
    let (mut group_cache, mut last) = (GroupCache::of(corpus), None::<(usize, &Context<'a>)>);
    let mut rows: Vec<_> = rows
        .iter()
        .enumerate()
        .filter_map(|(row, context)| Some((row, context.as_ref()?)))
        .collect();
    // Sorting by address brings the rows of one state together, which the caches rely on.
    rows.sort_by_key(|(_, context)| std::ptr::from_ref(context.state));
    for (row, context) in rows {
        // Rows with the same state share the values of features that do not depend on the actor.
        let alike = last
            .replace((row, context))
            .filter(|(_, before)| std::ptr::eq(before.state, context.state));
        for ((feature, of_actor), values) in features.iter().zip(&of_actor).zip(&mut all) {
            values[row] = match alike {
                Some((before, _)) if !of_actor => values[before],
                _ => feature.value(context, &mut group_cache).unwrap_or(f64::NAN),
            };
        }
    }
    all
}

impl Feature {
    fn depends_on_actor(&self) -> bool {
        self.expr.contains(|part| match part {
            Expr::Actor | Expr::Chosen | Expr::Name(_) => true,
            Expr::Call(function, _) => {
                matches!(function, Function::Claimed | Function::Underway | Function::Doing)
            }
            _ => false,
        })
    }

    /// Whether it refers to neither the goal's parameters nor the step's target.
    fn is_level_wide(&self) -> bool {
        !self.expr.contains(|part| matches!(part, Expr::Chosen | Expr::Name(_)))
    }

    fn value<'a>(&'a self, context: &Context<'a>, group_cache: &mut GroupCache<'a>) -> Option<f64> {
        let number = match &self.query {
            Some(query) => group_cache.answer(query, context)?,
            None if self.is_flag => return Some(f64::from(context.holds(&self.expr))),
            None => context.eval(&self.expr).number()?,
        };
        let scale = self
            .scale
            .as_ref()
            .map_or(Some(1.0), |scale| context.eval(scale).number().filter(|it| *it > 0.0));
        Some(number / scale? + 0.0)
    }
}

impl Test {
    pub fn passes(&self, column: &Column, row: usize) -> bool {
        let value = column.values[row];
        if value.is_nan() { self.keeps_null } else { (value >= self.threshold) == self.keeps_high }
    }

    pub fn written(&self, column: &Column) -> Expr {
        let Feature { expr, is_flag, scale, .. } = &column.feature;
        let as_flag = match expr {
            _ if *is_flag => Some(expr.clone()),
            Expr::Quantified(count) if self.threshold == 1.0 && scale.is_none() => {
                Some(Expr::Quantified(Box::new(Quantified {
                    quantifier: Quantifier::Any,
                    ..(**count).clone()
                })))
            }
            Expr::Call(Function::Underway | Function::Claimed, _) if self.threshold == 1.0 => {
                Some(expr.clone())
            }
            _ => None,
        };
        if let Some(flag) = as_flag {
            return if self.keeps_high { flag } else { flag.negated() };
        }
        // A comparison with null is false, so the opposite one, negated, lets null through.
        match self.keeps_null {
            true => compared(expr, !self.keeps_high, self.threshold, scale.as_ref()).negated(),
            false => compared(expr, self.keeps_high, self.threshold, scale.as_ref()),
        }
    }
}

/// `measure >= threshold` or `measure < threshold`, where the threshold may be a multiple of
/// something.
pub(in crate::learn) fn compared(
    measure: &Expr,
    keeps_high: bool,
    threshold: f64,
    scale: Option<&Expr>,
) -> Expr {
    let limit = match scale {
        Some(scale) if threshold == 1.0 => scale.clone(),
        Some(scale) => scale.clone().binary(Operator::Multiply, Expr::constant(threshold)),
        None => Expr::constant(threshold),
    };
    measure.clone().binary(if keeps_high { Operator::AtLeast } else { Operator::Less }, limit)
}
