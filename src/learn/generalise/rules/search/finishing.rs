//! What is done to a list once its search is over: chance fits are dropped, and the priors' guesses added.

use super::{List, ListSearch, Rule, SHORT_LIST};
use crate::learn::{
    guard::{Column, Guess, Test, threshold_between},
    score,
};

impl ListSearch<'_> {
    /// Drops the rules that later ones have made needless, and those that may fit by chance.
    pub(super) fn prune(&mut self) {
        let is_long = self.rules.len() > SHORT_LIST;
        if is_long && self.list(&self.rules).wrong() == 0.0 {
            return;
        }
        // A guard that only does the work of the order has the support of every trace, though one alone may prefer it.
        for place in (1..self.rules.len()).filter(|_| !is_long) {
            let Some(other) = self.in_the_other_order(place) else { continue };
            let (own, theirs) = (self.list(&self.rules), self.list(&other));
            let doubt = self.mistake * score::doubt(own.gains_over(&theirs).unconfirmed());
            if theirs.length() < own.length()
                && self.score(&other) - doubt < self.score(&self.rules)
            {
                self.rules = other;
            }
        }
        for choice in 0..self.table.choices.len() {
            self.keep_if_fairly_better(
                self.rules.iter().filter(|rule| rule.choice != choice).cloned().collect(),
                0.0,
            );
        }
        for place in (0..self.rules.len()).rev() {
            let others = [&self.rules[..place], &self.rules[place + 1..]].concat();
            if self.list(&self.rules).is_ever_right(place) {
                self.keep_if_fairly_better(others, 0.0);
            } else {
                self.rules = others;
            }
        }
    }

    /// A list that fits by chance makes the demonstrator look sure, and so its own mistakes dear. Here the two lists
    /// have an equal say in what a mistake costs.
    fn keep_if_fairly_better(&mut self, rules: Vec<Rule>, head_start: f64) {
        let (own, other) = (self.list(&self.rules), self.list(&rules));
        let mistake = (own.mistake_bits() + other.mistake_bits()) / 2.0;
        let score = |list: &List<'_>| list.length() + mistake * list.wrong();
        if score(&other) - head_start < score(&own) {
            self.rules = rules;
        }
    }

    /// Few lessons show a loss being made good or a foe at arm's length, so a guard that merely fits them may not
    /// provide for either. A guarded step therefore also starts where there is less of what it makes, or its target
    /// is nearer, than was ever put up with.
    pub(super) fn widen(&mut self, choice: usize, guess: Guess) {
        let (own, rows) = (&self.table.choices[choice], &self.table.rows);
        let own_rules = || self.rules.iter().filter(|rule| rule.choice == choice);
        let Some(last) = self.rules.iter().rposition(|rule| rule.choice == choice) else { return };
        if own.columns.iter().all(|column| column.feature.guess != Some(guess)) {
            return;
        }
        let interrupts = self.rules[last].interrupts;
        let stakes = self.list(&self.rules).stakes(last + 1, choice, interrupts, self.mistake);
        let passed_up =
            || stakes.iter().filter(|it| it.firing < 0.0 && rows[it.row as usize].before.is_none());
        let starts = || {
            (0..rows.len()).filter(|row| {
                rows[*row].takes(choice)
                    || (self.yielding && rows[*row].runs(choice) && rows[*row].taken.is_none())
            })
        };
        let test = |(place, column): (usize, &Column)| {
            let least =
                passed_up().map(|stake| column.value(stake.row as usize)).reduce(f64::min)?;
            let below = starts()
                .map(|row| column.value(row))
                .filter(|value| *value < least)
                .reduce(f64::max);
            let below =
                below.or((guess == Guess::Nearness && least > 0.0).then_some(0.01 * least))?;
            // A limit that the step has elsewhere is likelier than a new one.
            let tests = own_rules().flat_map(|rule| &rule.conjunction.tests);
            let mut known = tests
                .filter(|it| self.columns[choice][it.column].feature.scale == column.feature.scale);
            let threshold = match guess {
                Guess::Shortage => least,
                Guess::Nearness => known
                    .find(|it| it.threshold <= least)
                    .map_or(threshold_between(below, least), |it| it.threshold),
            };
            Some(Test { column: place, threshold, keeps_high: false, keeps_null: false, cost: 0.0 })
        };
        // Where levels differ in size, only a distance in proportion to that carries over.
        let tests = own
            .columns
            .iter()
            .enumerate()
            .filter(|(_, column)| column.feature.guess == Some(guess))
            .filter_map(test);
        let Some(test) = tests.max_by_key(|test| own.columns[test.column].feature.scale.is_some())
        else {
            return;
        };
        let is_said = |rule: &Rule| match &rule.conjunction.tests[..] {
            [] => guess == Guess::Nearness && own.targets.asks_for_nearness(&rule.conjunction),
            // Those who wait for each other are not waiting for the target to come.
            [only] if Some(only.column) == own.group_column => guess == Guess::Nearness,
            [only] => {
                let [said, guessed] =
                    [only, &test].map(|it| &self.columns[choice][it.column].feature);
                let is_as_wide = if guess == Guess::Nearness {
                    said.scale == guessed.scale
                } else {
                    only.threshold >= test.threshold
                };
                said.guess == Some(guess) && !only.keeps_high && is_as_wide
            }
            _ => false,
        };
        if own_rules().any(is_said) {
            return;
        }
        let rule = self.rule(choice, interrupts, own.targets.usual().with_test(test));
        self.rules.insert(last + 1, rule);
        // The guess may be all that an earlier guard was needed for.
        for place in
            (0..=last).rev().filter(|it| self.rules[*it].choice == choice).collect::<Vec<_>>()
        {
            let others = [&self.rules[..place], &self.rules[place + 1..]].concat();
            // What is left for it to explain may be one episode.
            let stakes = self.list(&others).stakes(
                place,
                choice,
                self.rules[place].interrupts,
                self.mistake,
            );
            let doubt = self.search(choice).doubt(&self.rules[place].conjunction, &stakes);
            self.keep_if_fairly_better(others, doubt);
        }
    }
}
