//! A list of rules as the planner would run it on a table of decisions, and its score.

use std::sync::Arc;

use crate::learn::{
    generalise::decisions::{Decisions, Row},
    guard::{Conjunction, Gains, Stake},
    priors::bits,
    score,
};

/// What it costs to have a rule at all.
const RULE: f64 = 1.0;
/// What it counts, in decisions, that a step went on without its reason. Nothing comes of that by itself.
const LAPSE: f64 = 0.5;
/// Breaks ties between orders in favour of interrupts above guarded rules, those above the others, and the rare
/// above the common.
const DEPTH: f64 = 1e-3;
/// Breaks ties in favour of interrupting, above work that never ends.
const STARVING: f64 = 0.3;

#[derive(Clone)]
pub(super) struct Rule {
    pub choice: usize,
    pub conjunction: Conjunction,
    pub interrupts: bool,
    /// In bits, before the length factor.
    pub length: f64,
    /// For each row, how much of the decision it gets right if that was its step. Negative where it does not fire.
    pub credits: Arc<[f32]>,
}

impl Rule {
    /// What it gets right of these stakes, and what is at stake wherever it fires.
    pub fn tally(&self, stakes: &[Stake]) -> (f32, f32) {
        let fired = || stakes.iter().filter(|stake| self.fires(stake.row as usize));
        let right = fired().map(|stake| stake.target * self.credits[stake.row as usize]).sum();
        (right, fired().map(|stake| stake.target - stake.firing.min(0.0)).sum())
    }

    #[inline]
    pub fn fires(&self, row: usize) -> bool {
        self.credits[row] >= 0.0
    }
}

/// Rules, most urgent first, on a table.
pub(super) struct List<'a> {
    table: &'a Decisions<'a>,
    rules: &'a [Rule],
    /// For each choice, the places of its rules.
    places: Vec<Vec<usize>>,
    /// For each choice, whether it gives way once none of its rules holds.
    pub yields: Vec<bool>,
}

impl<'a> List<'a> {
    pub fn new(table: &'a Decisions<'a>, rules: &'a [Rule], yielding: bool) -> Self {
        let mut places = vec![Vec::new(); table.choices.len()];
        for (place, rule) in rules.iter().enumerate() {
            places[rule.choice].push(place);
        }
        Self {
            table,
            rules,
            places,
            yields: table.choices.iter().map(|choice| yielding && choice.may_yield).collect(),
        }
    }

    /// The place of the rule that would have the actor at a row.
    pub fn winner(&self, row: usize) -> Option<usize> {
        let Row { running, taken, .. } = &self.table.rows[row];
        let running_choice = running.and_then(|step| step.choice);
        let own = running_choice.map_or(&[][..], |choice| &self.places[choice]);
        let is_held = match running_choice {
            // The planner would not have been at that, so it is no obstacle to what was begun in its place.
            Some(_) if own.is_empty() => taken.is_none(),
            Some(choice) => !self.has_lapsed(choice, row),
            None => running.is_some(),
        };
        let reach = own.last().filter(|_| is_held).map_or(self.rules.len(), |last| last + 1);
        let wins = |rule: &Rule| {
            rule.fires(row) && (!is_held || rule.interrupts || Some(rule.choice) == running_choice)
        };
        self.rules[..reach].iter().position(wins)
    }

    /// Whether a step that yields has rules, and none of them holds.
    fn has_lapsed(&self, choice: usize, row: usize) -> bool {
        let own = &self.places[choice];
        let has_its_target = self.table.choices[choice].targets.is_open(row);
        self.yields[choice]
            && has_its_target
            && !own.is_empty()
            && own.iter().all(|place| !self.rules[*place].fires(row))
    }

    /// How much of a row's decision is got wrong if this rule wins it.
    fn loss(&self, row: usize, winner: Option<usize>) -> f64 {
        let own = &self.table.rows[row];
        let rule = winner.map(|place| &self.rules[place]);
        match (rule, own.taken) {
            (Some(rule), _) if own.takes(rule.choice) => {
                own.weight * f64::from(1.0 - rule.credits[row])
            }
            (Some(rule), None) if own.runs(rule.choice) => 0.0,
            (Some(rule), None) if self.table.choices[rule.choice].calls_off && !rule.interrupts => {
                LAPSE * own.weight
            }
            (Some(rule), None) => self.table.choices[rule.choice].blame[row],
            (None, Some(step)) if step.choice.is_none() => 0.0,
            (None, Some(_)) => own.weight + own.waited,
            (Some(_), Some(_)) => own.weight,
            (None, None) => match own.running.and_then(|step| step.choice) {
                // It went on, though by these rules its reason had lapsed.
                Some(choice) if self.has_lapsed(choice, row) => LAPSE * own.weight,
                _ => 0.0,
            },
        }
    }

    /// The decisions that the list gets wrong.
    pub fn wrong(&self) -> f64 {
        (0..self.table.rows.len()).map(|row| self.loss(row, self.winner(row))).sum()
    }

    /// For each choice, whether it was taken or would be started in some row that the list gets wrong.
    pub fn choices_at_fault(&self) -> Vec<bool> {
        let mut at_fault = vec![false; self.table.choices.len()];
        for (place, row) in self.table.rows.iter().enumerate() {
            let winner = self.winner(place);
            if self.loss(place, winner) > 0.0 {
                let shown = row.taken.or(row.running).and_then(|step| step.choice);
                for it in shown.into_iter().chain(winner.map(|it| self.rules[it].choice)) {
                    at_fault[it] = true;
                }
            }
        }
        at_fault
    }

    /// Whether the rule at this place wins any row in which its step was taken, or went on.
    pub fn is_ever_right(&self, place: usize) -> bool {
        let choice = self.rules[place].choice;
        let is_shown = |row: &Row| {
            row.takes(choice) || (self.yields[choice] && row.runs(choice) && row.taken.is_none())
        };
        self.table
            .rows
            .iter()
            .enumerate()
            .any(|(row, it)| is_shown(it) && self.winner(row) == Some(place))
    }

    /// How many fewer it gets wrong than another list, in each fold.
    pub fn gains_over(&self, other: &Self) -> Gains {
        let mut gains = Gains::default();
        for (row, fold) in self.table.folds.iter().enumerate() {
            gains.add(*fold, other.loss(row, other.winner(row)) - self.loss(row, self.winner(row)));
        }
        gains
    }

    /// What a wrong decision costs, given how many of the orders it gets wrong.
    pub fn mistake_bits(&self) -> f64 {
        let (mut wrong, mut all) = (0.0, 0.0);
        for (place, row) in
            self.table.rows.iter().enumerate().filter(|(_, row)| row.taken.is_some())
        {
            let weight = row.weight.min(row.stands_for);
            wrong += weight * (self.loss(place, self.winner(place)) / row.weight).min(1.0);
            all += weight;
        }
        score::mistake_bits(wrong, all)
    }

    /// The bits of the rules themselves.
    pub fn length(&self) -> f64 {
        let mut length = 0.0;
        for (place, rule) in self.rules.iter().enumerate() {
            let choice = &self.table.choices[rule.choice];
            let never_ends = |other: &Rule| {
                other.choice != rule.choice && self.table.choices[other.choice].never_ends
            };
            let manner = match (self.rules[place + 1..].iter().any(never_ends), rule.interrupts) {
                (true, false) => STARVING,
                (false, true) => bits::INTERRUPT,
                _ => 0.0,
            };
            let further =
                if self.places[rule.choice][0] == place { 0.0 } else { bits::FURTHER_RULE };
            length += choice.length_factor * (RULE + further + rule.length) + manner;
            let is_guarded = rule.conjunction != choice.targets.usual();
            let urgency = 4.0 * f64::from(rule.interrupts)
                + 2.0 * f64::from(is_guarded)
                + 1.0 / choice.starts.max(1) as f64;
            length += DEPTH * place as f64 * urgency;
        }
        length
    }

    /// For each choice, the rule that takes most of its starts from it.
    pub fn rival_of(&self, choice: usize) -> Option<usize> {
        let starts = self.table.rows.iter().enumerate().filter(|(_, row)| row.takes(choice));
        crate::learn::commonest(
            starts
                .filter_map(|(row, _)| self.winner(row))
                .filter(|it| self.rules[*it].choice != choice),
        )
    }

    /// The weight of a choice's starts that the list does not get wholly right.
    pub fn missed(&self, choice: usize) -> f64 {
        let starts = self.table.rows.iter().enumerate().filter(|(_, row)| row.takes(choice));
        starts.map(|(row, _)| self.loss(row, self.winner(row))).sum()
    }

    fn with_rules<'b>(&'b self, rules: &'b [Rule]) -> List<'b> {
        List { yields: self.yields.clone(), ..List::new(self.table, rules, false) }
    }

    /// What each row is worth to a new rule at this place among the others, where a mistake costs this much.
    pub fn stakes(
        &self,
        place: usize,
        choice: usize,
        interrupts: bool,
        mistake: f64,
    ) -> Vec<Stake> {
        let (table, others) = (self.table, self.rules);
        let [always, never] = [0.0, -1.0].map(|credit| {
            let credits = vec![credit; table.rows.len()].into();
            let probe = Rule {
                choice,
                conjunction: Conjunction::default(),
                interrupts,
                length: 0.0,
                credits,
            };
            [&others[..place], &[probe], &others[place..]].concat()
        });
        let (always, never) = (self.with_rules(&always), self.with_rules(&never));
        let mut stakes = Vec::new();
        for row in (0..table.rows.len()).filter(|row| table.choices[choice].targets.is_open(*row)) {
            let winner = always.winner(row);
            let firing = never.loss(row, never.winner(row)) - always.loss(row, winner);
            let target = if winner == Some(place) && table.rows[row].takes(choice) {
                table.rows[row].weight
            } else {
                0.0
            };
            if firing != 0.0 || target != 0.0 {
                stakes.push(Stake {
                    row: row as u32,
                    firing: (mistake * firing) as f32,
                    target: (mistake * target) as f32,
                });
            }
        }
        stakes
    }

    /// The same for a rule that stands alone, and has all that is not its own step against it.
    pub fn lone_stakes(&self, choice: usize, interrupts: bool, mistake: f64) -> Vec<Stake> {
        let (table, own) = (self.table, &self.table.choices[choice]);
        let stake = |(place, row): (usize, &Row)| {
            let [firing, target] = match row.running {
                _ if row.takes(choice) => [row.waited, row.weight],
                Some(_) if row.runs(choice) && self.yields[choice] => {
                    [if row.taken.is_none() { LAPSE * row.weight } else { -row.weight }, 0.0]
                }
                Some(_) if !interrupts || row.runs(choice) => return None,
                _ => [-own.blame[place], 0.0],
            };
            let stake = Stake {
                row: place as u32,
                firing: (mistake * firing) as f32,
                target: (mistake * target) as f32,
            };
            own.targets.is_open(place).then_some(stake)
        };
        table.rows.iter().enumerate().filter_map(stake).collect()
    }
}
