//! The search for the list of rules with the best score.
//!
//! It starts from the best rule for each step by itself, the surest on top. Then it takes out one rule at a time and
//! puts back the best that it can find, or none, tries two rules in the other order, and adds rules for what is still
//! missed, until nothing helps.

mod finishing;

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::list::{List, Rule};
use crate::learn::{
    distinct,
    generalise::{Lesson, decisions::Decisions},
    guard::{Column, Conjunction, Guess, Search, Stake, Test},
    score,
};

const MOST_SWEEPS: usize = 4;
/// The most rules for one step.
const MOST_RULES: usize = 4;
/// What a right start counts for the first of several rules, since a later one could cover it instead.
const FIRST_PART: f32 = 0.2;
/// Where a mistake costs fewer bits than this, more than a quarter of the orders are got wrong.
const NOISY: f64 = 3.0;
/// A longer list has each rule tried in only a few places.
const SHORT_LIST: usize = 12;

#[derive(Default)]
pub(super) struct Found {
    /// Most urgent first.
    pub rules: Vec<Rule>,
    /// The steps that were often cut short go on only while a rule for them holds.
    pub yielding: bool,
    /// In bits.
    pub length: f64,
}

pub(super) fn best_list(lesson: &Lesson<'_>, table: &Decisions<'_>) -> Found {
    // Whether what was cut short had lost its reason, or was only outranked, changes every rule, so both are tried.
    let may_yield = table.choices.iter().any(|choice| choice.may_yield);
    let mut found = vec![best_list_if(lesson, table, None)];
    if may_yield {
        found.push(best_list_if(lesson, table, Some(&found[0])));
    }
    let mistake = found
        .iter()
        .map(|it| List::new(table, &it.rules, it.yielding).mistake_bits())
        .fold(0.0, f64::max);
    let score = |it: &Found| it.length + mistake * List::new(table, &it.rules, it.yielding).wrong();
    found.into_iter().min_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or_default()
}

/// With `unyielding`, which is the best list in which no step yields, the best in which they do.
fn best_list_if(lesson: &Lesson<'_>, table: &Decisions<'_>, unyielding: Option<&Found>) -> Found {
    let yielding = unyielding.is_some();
    let columns = table
        .choices
        .iter()
        .map(|choice| choice.columns.iter().chain(&table.columns).collect())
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
    if let Some(Found { rules, .. }) = unyielding {
        search.start_from(rules);
    }
    search.improve(lesson);
    // A noisy demonstrator's lists have many local optima, so a second search begins from the other end.
    if search.mistake < NOISY && table.choices.len() <= SHORT_LIST {
        let first = std::mem::take(&mut search.rules);
        let mistake = search.mistake;
        search.start_by_covering();
        search.improve(lesson);
        search.mistake = mistake;
        search.keep_if_better(first);
    }
    search.prune();
    for choice in 0..table.choices.len() {
        search.widen(choice, Guess::Shortage);
        search.widen(choice, Guess::Nearness);
    }
    let length = search.list(&search.rules).length();
    Found { rules: search.rules, yielding, length }
}

struct ListSearch<'a> {
    table: &'a Decisions<'a>,
    /// For each choice, its own and then the table's.
    columns: Vec<Vec<&'a Column>>,
    yielding: bool,
    /// What a wrong decision costs, in bits.
    mistake: f64,
    rules: Vec<Rule>,
    /// The best rule for each choice and stakes, by their hash.
    found: FxHashMap<u64, Rule>,
}

impl ListSearch<'_> {
    fn list<'a>(&'a self, rules: &'a [Rule]) -> List<'a> {
        List::new(self.table, rules, self.yielding)
    }

    fn score(&self, rules: &[Rule]) -> f64 {
        let list = self.list(rules);
        list.length() + self.mistake * list.wrong()
    }

    /// Where steps yield, one that only calls them off is what follows when their reasons lapse. It needs none itself.
    fn ends_a_lapse(&self, choice: usize) -> bool {
        self.yielding && self.table.choices[choice].calls_off
    }

    fn start(&mut self) {
        let table = self.table;
        let all = table.rows.iter().map(|row| row.weight).sum();
        self.mistake = score::mistake_bits(all / 16.0, all);
        let mut rules = Vec::new();
        for (place, choice) in table.choices.iter().enumerate() {
            if self.ends_a_lapse(place) {
                rules.push((f32::NEG_INFINITY, self.rule(place, false, Conjunction::default())));
                continue;
            }
            let interrupts = choice.interruptions * 10 > choice.starts;
            let stakes = self.list(&[]).lone_stakes(place, interrupts, self.mistake);
            let rule = self.best_rule(place, interrupts, &stakes);
            let (right, all) = rule.tally(&stakes);
            rules.push((right / all.max(f32::EPSILON), rule));
        }
        let starts = |rule: &Rule| table.choices[rule.choice].starts;
        rules.sort_by(|a, b| b.0.total_cmp(&a.0).then(starts(&a.1).cmp(&starts(&b.1))));
        self.rules = rules.into_iter().map(|(_, rule)| rule).collect();
    }

    /// Tries what a list in which nothing yields says of when a step goes on: while its own guard holds, or while
    /// any test fails of the guard under which it was called off.
    fn start_from(&mut self, unyielding: &[Rule]) {
        let choices = &self.table.choices;
        let (stops, others): (Vec<&Rule>, Vec<&Rule>) =
            unyielding.iter().partition(|it| choices[it.choice].calls_off);
        let endings: Vec<Rule> =
            self.rules.iter().filter(|rule| self.ends_a_lapse(rule.choice)).cloned().collect();
        self.keep_if_better(others.iter().copied().chain(&endings).cloned().collect());
        for stop in stops {
            let mut rules = Vec::new();
            for rule in &others {
                if !choices[rule.choice].may_yield || !rule.conjunction.tests.is_empty() {
                    rules.push((*rule).clone());
                    continue;
                }
                for test in &stop.conjunction.tests {
                    let Some(shared) = test.column.checked_sub(choices[stop.choice].columns.len())
                    else {
                        continue;
                    };
                    let column = choices[rule.choice].columns.len() + shared;
                    let denial = Test {
                        column,
                        keeps_high: !test.keeps_high,
                        keeps_null: !test.keeps_null,
                        ..*test
                    };
                    rules.push(self.rule(
                        rule.choice,
                        rule.interrupts,
                        rule.conjunction.with_test(denial),
                    ));
                }
            }
            self.keep_if_better([rules, endings.clone()].concat());
        }
    }

    /// Puts the surest rule on top, then the surest for what that leaves, and so on, above a rule for each step.
    fn start_by_covering(&mut self) {
        let choices = &self.table.choices;
        let mut by_starts: Vec<usize> = (0..choices.len()).collect();
        by_starts.sort_by_key(|choice| std::cmp::Reverse(choices[*choice].starts));
        let mut sure: Vec<Rule> = Vec::new();
        loop {
            let mut best: Option<(f32, Rule)> = None;
            for choice in (0..choices.len())
                .filter(|it| sure.iter().filter(|rule| rule.choice == *it).count() < MOST_RULES)
            {
                let mut stakes = self.list(&[]).lone_stakes(choice, false, self.mistake);
                stakes.retain(|stake| sure.iter().all(|rule| !rule.fires(stake.row as usize)));
                let rule = self.best_rule(choice, false, &stakes);
                let (right, all) = rule.tally(&stakes);
                let is_worth_it =
                    f64::from(2.0 * right - all) > choices[choice].length_factor * rule.length;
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
        for choice in by_starts {
            self.rules = self.with_rule_at(&self.rules.clone(), self.rules.len(), choice, false);
        }
    }

    fn improve(&mut self, lesson: &Lesson<'_>) {
        for _ in 0..MOST_SWEEPS {
            // In halves of a bit, so that a search whose rows are the same need not be made again.
            self.mistake = (2.0 * self.list(&self.rules).mistake_bits()).round() / 2.0;
            let before = self.score(&self.rules);
            self.sweep();
            if self.score(&self.rules) > before - 0.1 || lesson.is_cancelled() {
                break;
            }
        }
    }

    fn sweep(&mut self) {
        // In a long list, the rules that nothing is held against are left as they are.
        let at_fault = self.list(&self.rules).choices_at_fault();
        let is_long = self.rules.len() > SHORT_LIST;
        let is_open: Vec<bool> = (0..at_fault.len())
            .map(|it| !self.ends_a_lapse(it) && (!is_long || at_fault[it]))
            .collect();
        let is_open = |choice: &usize| is_open[*choice];
        for rule in self.rules.clone().into_iter().filter(|rule| is_open(&rule.choice)) {
            let is_it =
                |other: &Rule| other.choice == rule.choice && other.conjunction == rule.conjunction;
            if let Some(place) = self.rules.iter().position(is_it) {
                let mut others = self.rules.clone();
                others.remove(place);
                let revised = self.with_best_rule(&others, rule.choice, Some(place));
                self.keep_if_better(others);
                self.keep_if_better(revised);
            }
        }
        for place in (1..self.rules.len()).filter(|_| !is_long) {
            if let Some(rules) = self.in_the_other_order(place) {
                self.keep_if_better(rules);
            }
        }
        for choice in (0..self.table.choices.len()).filter(is_open) {
            self.try_in_parts(choice);
            while self.rules.iter().filter(|rule| rule.choice == choice).count() < MOST_RULES
                && self.list(&self.rules).missed(choice) > 0.0
            {
                let longer = self.with_best_rule(&self.rules.clone(), choice, None);
                if !self.keep_if_better(longer) {
                    break;
                }
            }
        }
    }

    /// A step with two reasons is covered by neither alone, so a loose rule beats each and is never exchanged for
    /// one. This builds the step's rules anew, beginning with a short and sure one.
    fn try_in_parts(&mut self, choice: usize) {
        let Some(place) = self.rules.iter().position(|rule| rule.choice == choice) else { return };
        let interrupts = self.rules[place].interrupts;
        let mut rules: Vec<Rule> =
            self.rules.iter().filter(|rule| rule.choice != choice).cloned().collect();
        if self.score(&self.rules) - self.list(&self.rules).length() < self.mistake {
            return;
        }
        for part in 0..MOST_RULES {
            let mut stakes =
                self.list(&rules).stakes(place + part, choice, interrupts, self.mistake);
            for stake in stakes.iter_mut().filter(|it| part == 0 && it.firing + it.target > 0.0) {
                (stake.firing, stake.target) =
                    (FIRST_PART * stake.firing, FIRST_PART * stake.target);
            }
            let longer =
                inserted(&rules, place + part, self.best_rule(choice, interrupts, &stakes));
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

    /// Either of two rules can bear the guard that tells them apart, and neither can give it up by itself.
    fn in_the_other_order(&mut self, lower: usize) -> Option<Vec<Rule>> {
        let (first, second) = (self.rules[lower - 1].clone(), self.rules[lower].clone());
        let usual = self.table.choices[first.choice].targets.usual();
        if first.choice == second.choice || first.conjunction == usual {
            return None;
        }
        let mut rules = self.rules.clone();
        rules[lower - 1] = self.rule(first.choice, first.interrupts, usual);
        rules.remove(lower);
        rules = self.with_rule_at(&rules, lower - 1, second.choice, second.interrupts);
        rules.remove(lower);
        Some(self.with_rule_at(&rules, lower, first.choice, first.interrupts))
    }

    /// The other rules with the best one for a choice, in its best place. `was` is where it stood before.
    fn with_best_rule(&mut self, others: &[Rule], choice: usize, was: Option<usize>) -> Vec<Rule> {
        let choices = &self.table.choices;
        let may_starve =
            choices.iter().enumerate().any(|(other, it)| other != choice && it.never_ends);
        let manners = if choices[choice].interruptions > 0 || may_starve {
            &[false, true][..]
        } else {
            &[false]
        };
        let rival = self.list(others).rival_of(choice);
        let likely = distinct(was.into_iter().chain(rival).chain([0, others.len()]));
        let places = if others.len() < SHORT_LIST {
            distinct(likely.iter().copied().chain(0..others.len()))
        } else {
            likely.clone()
        };

        let mut found: Vec<Rule> = Vec::new();
        for (place, interrupts) in
            likely.iter().flat_map(|place| manners.iter().map(move |it| (*place, *it)))
        {
            let stakes = self.list(others).stakes(place, choice, interrupts, self.mistake);
            let rule = self.best_rule(choice, interrupts, &stakes);
            if found
                .iter()
                .all(|it| (&it.conjunction, it.interrupts) != (&rule.conjunction, interrupts))
            {
                found.push(rule);
            }
        }
        let lists = found
            .iter()
            .flat_map(|rule| places.iter().map(|place| inserted(others, *place, rule.clone())));
        let best =
            lists.map(|rules| (self.score(&rules), rules)).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or_else(|| others.to_vec(), |(_, rules)| rules)
    }

    fn with_rule_at(
        &mut self,
        others: &[Rule],
        place: usize,
        choice: usize,
        interrupts: bool,
    ) -> Vec<Rule> {
        let stakes = self.list(others).stakes(place, choice, interrupts, self.mistake);
        inserted(others, place, self.best_rule(choice, interrupts, &stakes))
    }

    fn best_rule(&mut self, choice: usize, interrupts: bool, stakes: &[Stake]) -> Rule {
        if self.ends_a_lapse(choice) {
            return self.rule(choice, false, Conjunction::default());
        }
        let mut hasher = FxHasher::default();
        choice.hash(&mut hasher);
        for stake in stakes {
            (stake.row, stake.firing.to_bits(), stake.target.to_bits()).hash(&mut hasher);
        }
        let known = self.found.get(&hasher.finish()).cloned();
        let rule = known
            .unwrap_or_else(|| self.rule(choice, interrupts, self.search(choice).best(stakes).0));
        self.found.insert(hasher.finish(), rule.clone());
        Rule { interrupts, ..rule }
    }

    fn rule(&self, choice: usize, interrupts: bool, conjunction: Conjunction) -> Rule {
        let search = self.search(choice);
        let credit = |row: usize| match search.passing(&conjunction, row) {
            0 => -1.0,
            passing => search.targets.credit(conjunction.rank, row, passing),
        };
        let credits = (0..self.table.rows.len()).map(credit).collect();
        Rule { choice, interrupts, length: search.length(&conjunction), credits, conjunction }
    }

    fn search(&self, choice: usize) -> Search<'_> {
        let own = &self.table.choices[choice];
        let (targets, length_factor) = (&own.targets, own.length_factor);
        Search {
            columns: &self.columns[choice],
            costs: &own.costs,
            targets,
            folds: &self.table.folds,
            length_factor,
        }
    }
}

fn inserted(rules: &[Rule], place: usize, rule: Rule) -> Vec<Rule> {
    [&rules[..place], &[rule], &rules[place..]].concat()
}
