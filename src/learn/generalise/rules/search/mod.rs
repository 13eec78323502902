//! Local search for the rule list with the best score.
//!
//! It starts from the best rule for each step on its own, with the most precise on top. Then, until
//! nothing helps, it replaces or removes one rule at a time, swaps neighbours, and adds rules for
//! starts that are still missed.

mod finishing;

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::list::{Rule, RuleList};
use crate::learn::{
    distinct,
    generalise::{TrainingSet, decisions::DecisionTable},
    guard::{Column, Conjunction, ConjunctionSearch, GuardPrior, RowPayoff, Test},
    score,
};

const MAX_SWEEPS: usize = 4;
/// The most rules for one step.
const MAX_RULES: usize = 4;
/// Scales the positive payoffs for the first of several rules. That favours precision, since a
/// later rule can cover the rest.
const FIRST_PART: f32 = 0.2;
/// Where a mistake costs fewer bits than this, more than a quarter of the orders are got wrong.
const NOISY: f64 = 3.0;
/// In a longer list, each rule is tried at only a few positions.
const SHORT_LIST: usize = 12;

/// The result of a search.
#[derive(Default)]
pub(super) struct BestList {
    /// Most urgent first.
    pub rules: Vec<Rule>,
    /// The steps that were often cut short continue only while one of their rules holds.
    pub yielding: bool,
    /// Its description length, in bits.
    pub length: f64,
}

pub(super) fn best_list(training: &TrainingSet<'_>, table: &DecisionTable<'_>) -> BestList {
    // A step may have been cut short because its guard ended, or because a more urgent rule
    // started. That affects every rule, so both are tried.
    let may_yield = table.candidates.iter().any(|candidate| candidate.may_yield);
    let mut found = vec![best_list_if(training, table, None)];
    if may_yield {
        found.push(best_list_if(training, table, Some(&found[0])));
    }
    let mistake = found
        .iter()
        .map(|it| RuleList::new(table, &it.rules, it.yielding).mistake_bits())
        .fold(0.0, f64::max);
    let score =
        |it: &BestList| it.length + mistake * RuleList::new(table, &it.rules, it.yielding).wrong();
    found.into_iter().min_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or_default()
}

/// The best list in which no step yields. Given that list as `unyielding`, the best in which steps
/// do.
fn best_list_if(
    training: &TrainingSet<'_>,
    table: &DecisionTable<'_>,
    unyielding: Option<&BestList>,
) -> BestList {
    let yielding = unyielding.is_some();
    let columns = table
        .candidates
        .iter()
        .map(|candidate| candidate.columns.iter().chain(&table.columns).collect())
        .collect();
    let mut search = ListSearch {
        table,
        columns,
        yielding,
        mistake: 0.0,
        rules: Vec::new(),
        found: FxHashMap::default(),
    };
    search.start();
    if let Some(BestList { rules, .. }) = unyielding {
        search.start_from(rules);
    }
    search.improve(training);
    // Noisy data has many local optima, so the search is run again from another start.
    if search.mistake < NOISY && table.candidates.len() <= SHORT_LIST {
        let first = std::mem::take(&mut search.rules);
        let mistake = search.mistake;
        search.start_by_covering();
        search.improve(training);
        search.mistake = mistake;
        search.keep_if_better(first);
    }
    for candidate in (0..table.candidates.len()).filter(|_| yielding) {
        search.rebuild_from_nearness(candidate);
    }
    search.prune();
    for candidate in 0..table.candidates.len() {
        search.add_prior_rule(candidate, GuardPrior::Shortage);
        search.add_prior_rule(candidate, GuardPrior::Nearness);
    }
    let length = search.list(&search.rules).length();
    BestList { rules: search.rules, yielding, length }
}

/// The state of the local search.
struct ListSearch<'a> {
    table: &'a DecisionTable<'a>,
    /// For each candidate, its own columns and then the table's.
    columns: Vec<Vec<&'a Column>>,
    yielding: bool,
    /// What a wrong decision costs, in bits.
    mistake: f64,
    rules: Vec<Rule>,
    /// A cache of the best rule, by a hash of the candidate and the payoffs.
    found: FxHashMap<u64, Rule>,
}

impl ListSearch<'_> {
    fn list<'a>(&'a self, rules: &'a [Rule]) -> RuleList<'a> {
        RuleList::new(self.table, rules, self.yielding)
    }

    fn score(&self, rules: &[Rule]) -> f64 {
        let list = self.list(rules);
        list.length() + self.mistake * list.wrong()
    }

    /// Whether the candidate only cancels other steps, in a list where steps yield. It then needs
    /// no guard, since it runs when theirs end.
    fn only_cancels(&self, candidate: usize) -> bool {
        self.yielding && self.table.candidates[candidate].cancels
    }

    fn start(&mut self) {
        let table = self.table;
        let all = table.rows.iter().map(|row| row.weight).sum();
        self.mistake = score::mistake_bits(all / 16.0, all);
        let mut rules = Vec::new();
        for (index, candidate) in table.candidates.iter().enumerate() {
            if self.only_cancels(index) {
                rules.push((f32::NEG_INFINITY, self.rule(index, false, Conjunction::default())));
                continue;
            }
            let interrupts = candidate.interruptions * 10 > candidate.starts;
            let payoffs = self.list(&[]).lone_payoffs(index, interrupts, self.mistake);
            let rule = self.best_rule(index, interrupts, &payoffs);
            let (right, all) = rule.right_and_total(&payoffs);
            rules.push((right / all.max(f32::EPSILON), rule));
        }
        let starts = |rule: &Rule| table.candidates[rule.candidate].starts;
        rules.sort_by(|a, b| b.0.total_cmp(&a.0).then(starts(&a.1).cmp(&starts(&b.1))));
        self.rules = rules.into_iter().map(|(_, rule)| rule).collect();
    }

    /// Tries starting points derived from the best list without yielding: a step continues while
    /// its own guard holds, or while some test fails of the guard that cancelled it.
    fn start_from(&mut self, unyielding: &[Rule]) {
        let candidates = &self.table.candidates;
        let (stops, others): (Vec<&Rule>, Vec<&Rule>) =
            unyielding.iter().partition(|it| candidates[it.candidate].cancels);
        let endings: Vec<Rule> =
            self.rules.iter().filter(|rule| self.only_cancels(rule.candidate)).cloned().collect();
        self.keep_if_better(others.iter().copied().chain(&endings).cloned().collect());
        for stop in stops {
            let mut rules = Vec::new();
            for rule in &others {
                if !candidates[rule.candidate].may_yield || !rule.conjunction.tests.is_empty() {
                    rules.push((*rule).clone());
                    continue;
                }
                for test in &stop.conjunction.tests {
                    let Some(shared) =
                        test.column.checked_sub(candidates[stop.candidate].columns.len())
                    else {
                        continue;
                    };
                    let column = candidates[rule.candidate].columns.len() + shared;
                    let negation = Test {
                        column,
                        keeps_high: !test.keeps_high,
                        keeps_null: !test.keeps_null,
                        ..*test
                    };
                    rules.push(self.rule(
                        rule.candidate,
                        rule.interrupts,
                        rule.conjunction.with_test(negation),
                    ));
                }
            }
            self.keep_if_better([rules, endings.clone()].concat());
        }
    }

    /// Builds a starting list by sequential covering: the most precise rule, then the most precise
    /// on the remaining rows, and so on. A rule for each step goes below them.
    fn start_by_covering(&mut self) {
        let candidates = &self.table.candidates;
        let mut by_starts: Vec<usize> = (0..candidates.len()).collect();
        by_starts.sort_by_key(|candidate| std::cmp::Reverse(candidates[*candidate].starts));
        let mut sure: Vec<Rule> = Vec::new();
        loop {
            let mut best: Option<(f32, Rule)> = None;
            for candidate in (0..candidates.len())
                .filter(|it| sure.iter().filter(|rule| rule.candidate == *it).count() < MAX_RULES)
            {
                let mut payoffs = self.list(&[]).lone_payoffs(candidate, false, self.mistake);
                payoffs.retain(|payoff| sure.iter().all(|rule| !rule.fires(payoff.row as usize)));
                let rule = self.best_rule(candidate, false, &payoffs);
                let (right, all) = rule.right_and_total(&payoffs);
                let is_worth_it = f64::from(2.0 * right - all)
                    > candidates[candidate].length_factor * rule.length;
                if is_worth_it
                    && best.as_ref().is_none_or(|(precision, _)| right / all > *precision)
                {
                    best = Some((right / all, rule));
                }
            }
            let Some((_, rule)) = best else { break };
            sure.push(rule);
        }
        self.rules = sure;
        for candidate in by_starts {
            self.rules = self.with_rule_at(&self.rules.clone(), self.rules.len(), candidate, false);
        }
    }

    fn improve(&mut self, training: &TrainingSet<'_>) {
        for _ in 0..MAX_SWEEPS {
            // Rounded to half a bit, so that the payoffs repeat and the cache of rules is hit.
            self.mistake = (2.0 * self.list(&self.rules).mistake_bits()).round() / 2.0;
            let before = self.score(&self.rules);
            self.sweep();
            if self.score(&self.rules) > before - 0.1 || training.is_cancelled() {
                break;
            }
        }
    }

    fn sweep(&mut self) {
        // In a long list, rules with no errors are left as they are.
        let at_fault = self.list(&self.rules).candidates_at_fault();
        let is_long = self.rules.len() > SHORT_LIST;
        let is_open: Vec<bool> = (0..at_fault.len())
            .map(|it| !self.only_cancels(it) && (!is_long || at_fault[it]))
            .collect();
        let is_open = |candidate: &usize| is_open[*candidate];
        for rule in self.rules.clone().into_iter().filter(|rule| is_open(&rule.candidate)) {
            let is_it = |other: &Rule| {
                other.candidate == rule.candidate && other.conjunction == rule.conjunction
            };
            if let Some(index) = self.rules.iter().position(is_it) {
                let mut others = self.rules.clone();
                others.remove(index);
                let revised = self.with_best_rule(&others, rule.candidate, Some(index));
                self.keep_if_better(others);
                self.keep_if_better(revised);
            }
        }
        for index in (1..self.rules.len()).filter(|_| !is_long) {
            if let Some(rules) = self.swapped(index) {
                self.keep_if_better(rules);
            }
        }
        for candidate in (0..self.table.candidates.len()).filter(is_open) {
            self.rebuild_rules(candidate);
            while self.rules.iter().filter(|rule| rule.candidate == candidate).count() < MAX_RULES
                && self.list(&self.rules).missed(candidate) > 0.0
            {
                let longer = self.with_best_rule(&self.rules.clone(), candidate, None);
                if !self.keep_if_better(longer) {
                    break;
                }
            }
        }
    }

    /// Rebuilds a step's rules, starting with a precise one. If a step has two separate reasons,
    /// one loose rule beats either precise rule alone, so single changes never find the pair.
    fn rebuild_rules(&mut self, candidate: usize) {
        let Some(index) = self.rules.iter().position(|rule| rule.candidate == candidate) else {
            return;
        };
        let interrupts = self.rules[index].interrupts;
        let mut rules: Vec<Rule> =
            self.rules.iter().filter(|rule| rule.candidate != candidate).cloned().collect();
        if self.score(&self.rules) - self.list(&self.rules).length() < self.mistake {
            return;
        }
        for part in 0..MAX_RULES {
            let mut payoffs =
                self.list(&rules).payoffs(index + part, candidate, interrupts, self.mistake);
            for payoff in payoffs.iter_mut().filter(|it| part == 0 && it.firing + it.target > 0.0) {
                (payoff.firing, payoff.target) =
                    (FIRST_PART * payoff.firing, FIRST_PART * payoff.target);
            }
            let longer =
                inserted(&rules, index + part, self.best_rule(candidate, interrupts, &payoffs));
            if part > 0 && self.score(&longer) >= self.score(&rules) {
                break;
            }
            rules = longer;
        }
        self.keep_if_better(rules);
    }

    fn keep_if_better(&mut self, rules: Vec<Rule>) -> bool {
        let is_better = self.score(&rules) < self.score(&self.rules) - 1e-6;
        if is_better {
            self.rules = rules;
        }
        is_better
    }

    /// Swaps a rule with the one above it, and refits both. Either can carry the guard that
    /// separates them, and changing one at a time cannot move it.
    fn swapped(&mut self, lower: usize) -> Option<Vec<Rule>> {
        let (first, second) = (self.rules[lower - 1].clone(), self.rules[lower].clone());
        let usual = self.table.candidates[first.candidate].targets.usual();
        if first.candidate == second.candidate || first.conjunction == usual {
            return None;
        }
        let mut rules = self.rules.clone();
        rules[lower - 1] = self.rule(first.candidate, first.interrupts, usual);
        rules.remove(lower);
        rules = self.with_rule_at(&rules, lower - 1, second.candidate, second.interrupts);
        rules.remove(lower);
        Some(self.with_rule_at(&rules, lower, first.candidate, first.interrupts))
    }

    /// The other rules with the best rule for a candidate inserted at its best position. `was` is
    /// its previous index.
    fn with_best_rule(
        &mut self,
        others: &[Rule],
        candidate: usize,
        was: Option<usize>,
    ) -> Vec<Rule> {
        let candidates = &self.table.candidates;
        let may_starve =
            candidates.iter().enumerate().any(|(other, it)| other != candidate && it.never_ends);
        let interrupt_options = if candidates[candidate].interruptions > 0 || may_starve {
            &[false, true][..]
        } else {
            &[false]
        };
        let rival = self.list(others).main_competitor(candidate);
        let likely = distinct(was.into_iter().chain(rival).chain([0, others.len()]));
        let indices = if others.len() < SHORT_LIST {
            distinct(likely.iter().copied().chain(0..others.len()))
        } else {
            likely.clone()
        };

        let mut found: Vec<Rule> = Vec::new();
        for (index, interrupts) in
            likely.iter().flat_map(|index| interrupt_options.iter().map(move |it| (*index, *it)))
        {
            let payoffs = self.list(others).payoffs(index, candidate, interrupts, self.mistake);
            let rule = self.best_rule(candidate, interrupts, &payoffs);
            if found
                .iter()
                .all(|it| (&it.conjunction, it.interrupts) != (&rule.conjunction, interrupts))
            {
                found.push(rule);
            }
        }
        let lists = found
            .iter()
            .flat_map(|rule| indices.iter().map(|index| inserted(others, *index, rule.clone())));
        let best =
            lists.map(|rules| (self.score(&rules), rules)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or_else(|| others.to_vec(), |(_, rules)| rules)
    }

    fn with_rule_at(
        &mut self,
        others: &[Rule],
        index: usize,
        candidate: usize,
        interrupts: bool,
    ) -> Vec<Rule> {
        let payoffs = self.list(others).payoffs(index, candidate, interrupts, self.mistake);
        inserted(others, index, self.best_rule(candidate, interrupts, &payoffs))
    }

    fn best_rule(&mut self, candidate: usize, interrupts: bool, payoffs: &[RowPayoff]) -> Rule {
        if self.only_cancels(candidate) {
            return self.rule(candidate, false, Conjunction::default());
        }
        let mut hasher = FxHasher::default();
        candidate.hash(&mut hasher);
        for payoff in payoffs {
            (payoff.row, payoff.firing.to_bits(), payoff.target.to_bits()).hash(&mut hasher);
        }
        let known = self.found.get(&hasher.finish()).cloned();
        let rule = known.unwrap_or_else(|| {
            self.rule(candidate, interrupts, self.search(candidate).best(payoffs).0)
        });
        self.found.insert(hasher.finish(), rule.clone());
        Rule { interrupts, ..rule }
    }

    fn rule(&self, candidate: usize, interrupts: bool, conjunction: Conjunction) -> Rule {
        let search = self.search(candidate);
        let credit = |row: usize| match search.passing(&conjunction, row) {
            0 => -1.0,
            passing => search.targets.credit(conjunction.rank, row, passing),
        };
        let credits = (0..self.table.rows.len()).map(credit).collect();
        Rule { candidate, interrupts, length: search.length(&conjunction), credits, conjunction }
    }

    fn search(&self, candidate: usize) -> ConjunctionSearch<'_> {
        let own = &self.table.candidates[candidate];
        let (targets, length_factor) = (&own.targets, own.length_factor);
        ConjunctionSearch {
            columns: &self.columns[candidate],
            costs: &own.costs,
            targets,
            folds: &self.table.folds,
            length_factor,
        }
    }
}

fn inserted(rules: &[Rule], index: usize, rule: Rule) -> Vec<Rule> {
    [&rules[..index], &[rule], &rules[index..]].concat()
}
