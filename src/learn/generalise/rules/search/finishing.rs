//! Post-processing of a rule list: it drops rules that may fit by chance, and adds those that the
//! priors suggest.

use super::{ListSearch, Rule, RuleList, SHORT_LIST};
use crate::learn::{
    generalise::decisions::DecisionRow,
    guard::{Column, GuardPrior, RowPayoff, Test, threshold_between},
    priors::bits,
    quantile, score,
};

impl ListSearch<'_> {
    /// Drops the rules that later ones have made needless, and those that may fit by chance.
    pub(super) fn prune(&mut self) {
        let is_long = self.rules.len() > SHORT_LIST;
        if is_long && self.list(&self.rules).wrong() == 0.0 {
            return;
        }
        // A guard that a different order would make needless may be preferred by one trace only, so
        // its gain is cross-validated.
        for index in (1..self.rules.len()).filter(|_| !is_long) {
            let Some(other) = self.swapped(index) else { continue };
            let (own, theirs) = (self.list(&self.rules), self.list(&other));
            let overfit_cost =
                self.mistake * score::overfit_cost(own.gains_over(&theirs).unconfirmed());
            if theirs.length() < own.length()
                && self.score(&other) - overfit_cost < self.score(&self.rules)
            {
                self.rules = other;
            }
        }
        for candidate in 0..self.table.candidates.len() {
            let others =
                self.rules.iter().filter(|rule| rule.candidate != candidate).cloned().collect();
            if self.list(&self.rules).ever_begins(candidate) {
                self.keep_if_better_at_mean_cost(others, 0.0);
            } else {
                self.rules = others;
            }
        }
        for index in (0..self.rules.len()).rev() {
            let others = [&self.rules[..index], &self.rules[index + 1..]].concat();
            let own = self.list(&self.rules);
            if !own.is_ever_right(index) {
                self.rules = others;
                continue;
            }
            // A second reason for a step can be found for any few starts, so it is cross-validated.
            let candidate = self.rules[index].candidate;
            let unconfirmed = if others.iter().any(|rule| rule.candidate == candidate) {
                own.gains_over(&self.list(&others)).unconfirmed()
            } else {
                0.0
            };
            self.keep_if_better_at_mean_cost(others, score::overfit_cost(unconfirmed));
        }
    }

    /// Tries, for a step that was given up, a rule for a near target and then the best for the
    /// rest. Where it was given up only a few times, neither rule alone beats having no guard.
    pub(super) fn rebuild_from_nearness(&mut self, candidate: usize) {
        let (own, rows) = (&self.table.candidates[candidate], &self.table.rows);
        let index = self.rules.iter().position(|rule| rule.candidate == candidate);
        let Some(index) = index.filter(|_| own.may_yield) else { return };
        let interrupts = self.rules[index].interrupts;
        let others: Vec<Rule> =
            self.rules.iter().filter(|rule| rule.candidate != candidate).cloned().collect();
        let payoffs = self.list(&others).payoffs(index, candidate, interrupts, self.mistake);
        let passed_up: Vec<RowPayoff> = payoffs.into_iter().filter(|it| it.firing < 0.0).collect();
        for (column, values) in own.columns.iter().enumerate() {
            if values.feature.prior != Some(GuardPrior::Nearness) {
                continue;
            }
            let distances = passed_up.iter().map(|it| values.value(it.row as usize));
            let distances: Vec<f64> = distances.filter(|it| !it.is_nan()).collect();
            if distances.is_empty() {
                continue;
            }
            // The nearest of them may only be late reactions.
            for limit in [0.0, 0.25].map(|share| quantile(distances.clone(), share)) {
                let nearer = (0..rows.len()).map(|row| values.value(row)).filter(|it| *it < limit);
                let Some(below) = nearer.reduce(f64::max) else { continue };
                let threshold = threshold_between(below, limit);
                let cost = own.costs[column] + bits::THRESHOLD;
                let test = Test { column, threshold, keeps_high: false, keeps_null: false, cost };
                let near = self.rule(candidate, interrupts, own.targets.usual().with_test(test));
                let rules = super::inserted(&others, index, near);
                let rules = self.with_rule_at(&rules, index + 1, candidate, interrupts);
                self.keep_if_better(rules);
            }
        }
    }

    /// Takes `rules` if they score better. An overfitted list underestimates the noise, and so
    /// overprices mistakes, so the price is averaged over both lists. `head_start` is a number of
    /// their mistakes that do not count.
    fn keep_if_better_at_mean_cost(&mut self, rules: Vec<Rule>, head_start: f64) {
        let (own, other) = (self.list(&self.rules), self.list(&rules));
        let mistake = (own.mistake_bits() + other.mistake_bits()) / 2.0;
        let score = |list: &RuleList<'_>| list.length() + mistake * list.wrong();
        if score(&other) - mistake * head_start < score(&own) {
            self.rules = rules;
        }
    }

    /// Adds a rule that starts a guarded step wherever there is less of what it makes, or its
    /// target is nearer, than the demonstrator ever ignored. Few demonstrations show a loss being
    /// replaced or an enemy very close, so a fitted guard may not cover either.
    pub(super) fn add_prior_rule(&mut self, candidate: usize, prior: GuardPrior) {
        let (own, rows) = (&self.table.candidates[candidate], &self.table.rows);
        let own_rules = || self.rules.iter().filter(|rule| rule.candidate == candidate);
        let Some(last) = self.rules.iter().rposition(|rule| rule.candidate == candidate) else {
            return;
        };
        if own.columns.iter().all(|column| column.feature.prior != Some(prior)) {
            return;
        }
        let interrupts = self.rules[last].interrupts;
        let payoffs = self.list(&self.rules).payoffs(last + 1, candidate, interrupts, self.mistake);
        let starts = || {
            (0..rows.len()).filter(|row| {
                rows[*row].takes(candidate)
                    || (self.yielding && rows[*row].runs(candidate) && rows[*row].taken.is_none())
            })
        };
        let test = |(index, column): (usize, &Column)| {
            let least = least_passed_up(column, &payoffs, rows)?;
            let below = starts()
                .map(|row| column.value(row))
                .filter(|value| *value < least)
                .reduce(f64::max);
            let below =
                below.or((prior == GuardPrior::Nearness && least > 0.0).then_some(0.01 * least))?;
            // Prefer a threshold that the step already uses.
            let tests = own_rules().flat_map(|rule| &rule.conjunction.tests);
            let mut known = tests.filter(|it| {
                self.columns[candidate][it.column].feature.scale == column.feature.scale
            });
            let threshold = match prior {
                GuardPrior::Shortage => least,
                GuardPrior::Nearness => known
                    .find(|it| it.threshold <= least)
                    .map_or(threshold_between(below, least), |it| it.threshold),
            };
            Some(Test { column: index, threshold, keeps_high: false, keeps_null: false, cost: 0.0 })
        };
        // Levels differ in size, so a distance relative to that size generalises better.
        let tests = own
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.feature.prior == Some(prior))
            .filter_map(test);
        let Some(test) = tests.max_by_key(|test| own.columns[test.column].feature.scale.is_some())
        else {
            return;
        };
        let is_said = |rule: &Rule| match &rule.conjunction.tests[..] {
            [] => prior == GuardPrior::Nearness && own.targets.asks_for_nearness(&rule.conjunction),
            // Actors that wait for a group are not waiting for the target to come nearer.
            [only] if Some(only.column) == own.group_column => prior == GuardPrior::Nearness,
            [only] => {
                let [said, guessed] =
                    [only, &test].map(|it| &self.columns[candidate][it.column].feature);
                let is_as_wide = if prior == GuardPrior::Nearness {
                    said.scale == guessed.scale
                } else {
                    only.threshold >= test.threshold
                };
                said.prior == Some(prior) && !only.keeps_high && is_as_wide
            }
            _ => false,
        };
        if own_rules().any(is_said) {
            return;
        }
        let rule = self.rule(candidate, interrupts, own.targets.usual().with_test(test));
        self.rules.insert(last + 1, rule);
        // The new rule may make an earlier one needless.
        for index in
            (0..=last).rev().filter(|it| self.rules[*it].candidate == candidate).collect::<Vec<_>>()
        {
            let others = [&self.rules[..index], &self.rules[index + 1..]].concat();
            // What the earlier rule still explains may be a single episode, so its gain is
            // discounted.
            let payoffs = self.list(&others).payoffs(
                index,
                candidate,
                self.rules[index].interrupts,
                self.mistake,
            );
            let overfit_cost =
                self.search(candidate).overfit_cost(&self.rules[index].conjunction, &payoffs);
            let interrupts = self.rules[index].interrupts;
            self.keep_if_better_at_mean_cost(others.clone(), overfit_cost / self.mistake);
            if self.rules.len() > others.len() {
                // It may have been stretched over what the new rule covers, so it is fitted again.
                let refitted = self.with_rule_at(&others, index, candidate, interrupts);
                self.keep_if_better(refitted);
            }
        }
    }
}

/// The value from which on a step was passed up. A lower one at which it was too is an exception,
/// if more speaks for the step between the two.
fn least_passed_up(column: &Column, payoffs: &[RowPayoff], rows: &[DecisionRow]) -> Option<f64> {
    let mut valued: Vec<(f64, &RowPayoff)> =
        payoffs.iter().map(|it| (column.value(it.row as usize), it)).collect();
    valued.retain(|(value, _)| !value.is_nan());
    valued.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut best, mut gain) = (None::<(f64, f32)>, 0.0);
    for same in valued.chunk_by(|a, b| a.0 == b.0) {
        let is_passed_up =
            same.iter().any(|(_, it)| it.firing < 0.0 && rows[it.row as usize].before.is_none());
        if is_passed_up && best.is_none_or(|(_, most)| gain > most) {
            best = Some((same[0].0, gain));
        }
        gain += same.iter().map(|(_, it)| it.firing + it.target).sum::<f32>();
    }
    best.map(|(value, _)| value)
}
