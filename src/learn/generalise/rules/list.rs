//! Simulates a list of rules on a decision table, as the planner would run it, and scores it.

use std::sync::Arc;

use crate::learn::{
    generalise::decisions::{DecisionRow, DecisionTable},
    guard::{Conjunction, FoldGains, RowPayoff},
    priors::bits,
    score,
};

/// What it costs to have a rule at all.
const RULE: f64 = 1.0;
/// The loss when a step that yields continued although none of its rules held. It is small, since
/// that alone starts nothing.
const LAPSE: f64 = 0.5;
/// A tiny cost that orders tied lists: interrupts first, then guarded rules, then the rest, and
/// rare steps before common ones.
const TIE_BREAK: f64 = 1e-3;
/// The cost of not interrupting for a rule above a step that never ends, since the rule might never
/// get an actor.
const NO_INTERRUPT: f64 = 0.3;

/// A guard and a description for one of the table's candidates, with its results on every row.
#[derive(Clone)]
pub(super) struct Rule {
    pub candidate: usize,
    pub conjunction: Conjunction,
    pub interrupts: bool,
    /// In bits, before the length factor.
    pub length: f64,
    /// For each row, its credit from 0 to 1 if its step was the one taken. Negative where it does
    /// not fire.
    pub credits: Arc<[f32]>,
}

impl Rule {
    /// Over the rows where it fires: the payoff that it earns, and the total that it could gain or
    /// lose.
    pub fn right_and_total(&self, payoffs: &[RowPayoff]) -> (f32, f32) {
        let fired = || payoffs.iter().filter(|payoff| self.fires(payoff.row as usize));
        let right = fired().map(|payoff| payoff.target * self.credits[payoff.row as usize]).sum();
        (right, fired().map(|payoff| payoff.target - payoff.firing.min(0.0)).sum())
    }

    #[inline]
    pub fn fires(&self, row: usize) -> bool {
        self.credits[row] >= 0.0
    }
}

/// Rules, most urgent first, on a decision table. In each row, the first rule that can start gets
/// the actor.
pub(super) struct RuleList<'a> {
    table: &'a DecisionTable<'a>,
    rules: &'a [Rule],
    /// For each candidate, the indices of its rules.
    indices: Vec<Vec<usize>>,
    /// For each candidate, whether it gives way once none of its rules holds.
    pub yields: Vec<bool>,
}

impl<'a> RuleList<'a> {
    pub fn new(table: &'a DecisionTable<'a>, rules: &'a [Rule], yielding: bool) -> Self {
        let mut indices = vec![Vec::new(); table.candidates.len()];
        for (index, rule) in rules.iter().enumerate() {
            indices[rule.candidate].push(index);
        }
        Self {
            table,
            rules,
            indices,
            yields: table
                .candidates
                .iter()
                .map(|candidate| yielding && candidate.may_yield)
                .collect(),
        }
    }

    /// The index of the rule that would get the actor at a row.
    pub fn winner(&self, row: usize) -> Option<usize> {
        let DecisionRow { running, taken, .. } = &self.table.rows[row];
        let running_candidate = running.and_then(|step| step.candidate);
        let own = running_candidate.map_or(&[][..], |candidate| &self.indices[candidate]);
        let is_held = match running_candidate {
            // The running step has no rule, so the planner would not have been doing it, and it
            // cannot block what was started instead.
            Some(_) if own.is_empty() => taken.is_none(),
            Some(candidate) => !self.has_lapsed(candidate, row),
            None => running.is_some(),
        };
        let reach = own.last().filter(|_| is_held).map_or(self.rules.len(), |last| last + 1);
        let wins = |rule: &Rule| {
            rule.fires(row)
                && (!is_held || rule.interrupts || Some(rule.candidate) == running_candidate)
        };
        self.rules[..reach].iter().position(wins)
    }

    /// Whether a step that yields has rules, and none of them holds.
    fn has_lapsed(&self, candidate: usize, row: usize) -> bool {
        let own = &self.indices[candidate];
        let has_its_target = self.table.candidates[candidate].targets.is_open(row);
        self.yields[candidate]
            && has_its_target
            && !own.is_empty()
            && own.iter().all(|index| !self.rules[*index].fires(row))
    }

    /// The loss at a row if this rule, or none, wins it.
    fn loss(&self, row: usize, winner: Option<usize>) -> f64 {
        let own = &self.table.rows[row];
        let rule = winner.map(|index| &self.rules[index]);
        match (rule, own.taken) {
            (Some(rule), _) if own.takes(rule.candidate) => {
                own.weight * f64::from(1.0 - rule.credits[row])
            }
            (Some(rule), None) if own.runs(rule.candidate) => 0.0,
            (Some(rule), None)
                if self.table.candidates[rule.candidate].cancels && !rule.interrupts =>
            {
                LAPSE * own.weight
            }
            (Some(rule), None) => self.table.candidates[rule.candidate].wrong_start_cost[row],
            (None, Some(step)) if step.candidate.is_none() => 0.0,
            (None, Some(_)) => own.weight + own.waited,
            (Some(_), Some(_)) => own.weight,
            (None, None) => match own.running.and_then(|step| step.candidate) {
                // The step continued, although none of its rules held.
                Some(candidate) if self.has_lapsed(candidate, row) => LAPSE * own.weight,
                _ => 0.0,
            },
        }
    }

    /// The total loss, as a weighted number of wrong decisions.
    pub fn wrong(&self) -> f64 {
        (0..self.table.rows.len()).map(|row| self.loss(row, self.winner(row))).sum()
    }

    /// For each candidate, whether it was taken or would be started in some row that the list gets
    /// wrong.
    pub fn candidates_at_fault(&self) -> Vec<bool> {
        let mut at_fault = vec![false; self.table.candidates.len()];
        for (index, row) in self.table.rows.iter().enumerate() {
            let winner = self.winner(index);
            if self.loss(index, winner) > 0.0 {
                let shown = row.taken.or(row.running).and_then(|step| step.candidate);
                for it in shown.into_iter().chain(winner.map(|it| self.rules[it].candidate)) {
                    at_fault[it] = true;
                }
            }
        }
        at_fault
    }

    /// Whether the rule at this index wins any row in which its step was taken or continued.
    pub fn is_ever_right(&self, index: usize) -> bool {
        let candidate = self.rules[index].candidate;
        let is_shown = |row: &DecisionRow| {
            row.takes(candidate)
                || (self.yields[candidate] && row.runs(candidate) && row.taken.is_none())
        };
        self.table
            .rows
            .iter()
            .enumerate()
            .any(|(row, it)| is_shown(it) && self.winner(row) == Some(index))
    }

    /// Whether a candidate wins any row in which it was not already running. If not, all that its
    /// rules explain is changes of target in a step that they would never have begun.
    pub fn ever_begins(&self, candidate: usize) -> bool {
        let wins = |row| self.winner(row).is_some_and(|it| self.rules[it].candidate == candidate);
        self.table.rows.iter().enumerate().any(|(index, row)| !row.runs(candidate) && wins(index))
    }

    /// How much less loss it has than another list, in each fold.
    pub fn gains_over(&self, other: &Self) -> FoldGains {
        let mut gains = FoldGains::default();
        for (row, fold) in self.table.folds.iter().enumerate() {
            gains.add(*fold, other.loss(row, other.winner(row)) - self.loss(row, self.winner(row)));
        }
        gains
    }

    /// What a wrong decision costs, given how many of the orders it gets wrong.
    pub fn mistake_bits(&self) -> f64 {
        let (mut wrong, mut all) = (0.0, 0.0);
        for (index, row) in
            self.table.rows.iter().enumerate().filter(|(_, row)| row.taken.is_some())
        {
            let weight = row.weight.min(row.sample_weight);
            wrong += weight * (self.loss(index, self.winner(index)) / row.weight).min(1.0);
            all += weight;
        }
        score::mistake_bits(wrong, all)
    }

    /// The bits of the rules themselves.
    pub fn length(&self) -> f64 {
        let mut length = 0.0;
        for (index, rule) in self.rules.iter().enumerate() {
            let candidate = &self.table.candidates[rule.candidate];
            let never_ends = |other: &Rule| {
                other.candidate != rule.candidate
                    && self.table.candidates[other.candidate].never_ends
            };
            let interrupt_cost =
                match (self.rules[index + 1..].iter().any(never_ends), rule.interrupts) {
                    (true, false) => NO_INTERRUPT,
                    (false, true) => bits::INTERRUPT,
                    _ => 0.0,
                };
            let further =
                if self.indices[rule.candidate][0] == index { 0.0 } else { bits::FURTHER_RULE };
            length += candidate.length_factor * (RULE + further + rule.length) + interrupt_cost;
            let is_guarded = rule.conjunction != candidate.targets.usual();
            let urgency = 4.0 * f64::from(rule.interrupts)
                + 2.0 * f64::from(is_guarded)
                + 1.0 / candidate.starts.max(1) as f64;
            length += TIE_BREAK * index as f64 * urgency;
        }
        length
    }

    /// The rule of another candidate that wins most of this candidate's starts.
    pub fn main_competitor(&self, candidate: usize) -> Option<usize> {
        let starts = self.table.rows.iter().enumerate().filter(|(_, row)| row.takes(candidate));
        crate::learn::commonest(
            starts
                .filter_map(|(row, _)| self.winner(row))
                .filter(|it| self.rules[*it].candidate != candidate),
        )
    }

    /// The loss over the rows at which a candidate was started.
    pub fn missed(&self, candidate: usize) -> f64 {
        let starts = self.table.rows.iter().enumerate().filter(|(_, row)| row.takes(candidate));
        starts.map(|(row, _)| self.loss(row, self.winner(row))).sum()
    }

    fn with_rules<'b>(&'b self, rules: &'b [Rule]) -> RuleList<'b> {
        RuleList { yields: self.yields.clone(), ..RuleList::new(self.table, rules, false) }
    }

    /// Each row's payoff for a new rule inserted at this index, where one wrong decision costs
    /// `mistake` bits.
    pub fn payoffs(
        &self,
        index: usize,
        candidate: usize,
        interrupts: bool,
        mistake: f64,
    ) -> Vec<RowPayoff> {
        let (table, others) = (self.table, self.rules);
        let [always, never] = [0.0, -1.0].map(|credit| {
            let credits = vec![credit; table.rows.len()].into();
            let probe = Rule {
                candidate,
                conjunction: Conjunction::default(),
                interrupts,
                length: 0.0,
                credits,
            };
            [&others[..index], &[probe], &others[index..]].concat()
        });
        let (always, never) = (self.with_rules(&always), self.with_rules(&never));
        let mut payoffs = Vec::new();
        for row in
            (0..table.rows.len()).filter(|row| table.candidates[candidate].targets.is_open(*row))
        {
            let winner = always.winner(row);
            let firing = never.loss(row, never.winner(row)) - always.loss(row, winner);
            let target = if winner == Some(index) && table.rows[row].takes(candidate) {
                table.rows[row].weight
            } else {
                0.0
            };
            if firing != 0.0 || target != 0.0 {
                payoffs.push(RowPayoff {
                    row: row as u32,
                    firing: (mistake * firing) as f32,
                    target: (mistake * target) as f32,
                });
            }
        }
        payoffs
    }

    /// The same for a rule on its own, for which every row without its step is a negative example.
    pub fn lone_payoffs(&self, candidate: usize, interrupts: bool, mistake: f64) -> Vec<RowPayoff> {
        let (table, own) = (self.table, &self.table.candidates[candidate]);
        let payoff = |(index, row): (usize, &DecisionRow)| {
            let [firing, target] = match row.running {
                _ if row.takes(candidate) => [row.waited, row.weight],
                Some(_) if row.runs(candidate) && self.yields[candidate] => {
                    [if row.taken.is_none() { LAPSE * row.weight } else { -row.weight }, 0.0]
                }
                Some(_) if !interrupts || row.runs(candidate) => return None,
                _ => [-own.wrong_start_cost[index], 0.0],
            };
            let payoff = RowPayoff {
                row: index as u32,
                firing: (mistake * firing) as f32,
                target: (mistake * target) as f32,
            };
            own.targets.is_open(index).then_some(payoff)
        };
        table.rows.iter().enumerate().filter_map(payoff).collect()
    }
}
