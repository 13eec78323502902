//! Writes a list of rules as the steps of a behavior.

use super::{
    list::{Rule, RuleList},
    search::BestList,
};
use crate::{
    game::{Expr, expr::Operator},
    learn::{
        describe::{Description, Example},
        generalise::{
            StepDraft, TrainingSet, calls, chance,
            clusters::StepCluster,
            decisions::{DecisionTable, RuleCandidate},
            wrapper::WrapperCall,
        },
    },
    library::{Evidence, Flag, Recurrence},
};

/// A step that replaces a rule's step this often, with no guard to explain when, is a random
/// choice.
const MIN_CHANCE: f64 = 0.15;

/// The steps for a rule list, each with the index of its cluster.
pub(super) fn written(
    training: &TrainingSet<'_>,
    clusters: &[StepCluster],
    table: &DecisionTable<'_>,
    found: &BestList,
) -> Vec<(usize, StepDraft)> {
    let BestList { rules, yielding, length } = found;
    let list = RuleList::new(table, rules, *yielding);
    let writer = Writer {
        training,
        clusters,
        table,
        rules,
        yielding: *yielding,
        winners: (0..table.rows.len()).map(|row| list.winner(row)).collect(),
    };
    let mut drafts: Vec<(usize, StepDraft)> = Vec::new();
    for (index, rule) in rules.iter().enumerate() {
        drafts.extend(writer.random_steps(index));
        let draft = writer.rule(index);
        match drafts.last_mut().filter(|(candidate, above)| {
            *candidate == rule.candidate && differ_only_in_guard(above, &draft)
        }) {
            Some((_, above)) => join(above, draft),
            None => drafts.push((rule.candidate, draft)),
        }
    }
    let share_of_length = length / drafts.len() as f64;
    let finished = |(candidate, mut draft): (usize, StepDraft)| {
        let candidate = &table.candidates[candidate];
        draft.step.guard = with_needs(&candidate.needs, draft.step.guard.take());
        writer.wrap(candidate, &mut draft);
        draft.length += share_of_length;
        (candidate.cluster, draft)
    };
    drafts.into_iter().map(finished).collect()
}

/// Converts each rule of a list to a step.
struct Writer<'a> {
    training: &'a TrainingSet<'a>,
    clusters: &'a [StepCluster],
    table: &'a DecisionTable<'a>,
    rules: &'a [Rule],
    yielding: bool,
    /// For each row, the index of the rule that wins it.
    winners: Vec<Option<usize>>,
}

impl Writer<'_> {
    fn rule(&self, index: usize) -> StepDraft {
        let Self { training, table, rules, .. } = self;
        let (rule, candidate) = (&rules[index], &table.candidates[rules[index].candidate]);
        let is_own = |other: &&Rule| other.candidate == rule.candidate;
        let won = table
            .rows
            .iter()
            .zip(&self.winners)
            .filter(|(row, winner)| **winner == Some(index) && row.takes(rule.candidate));
        let mut occurrences: Vec<usize> =
            won.filter_map(|(row, _)| Some(row.taken?.occurrence)).collect();
        occurrences.sort_unstable();
        let is_a_guess = occurrences.is_empty();
        if is_a_guess || rules.iter().filter(is_own).count() == 1 {
            occurrences.clone_from(&candidate.occurrences);
        }
        let mut args = self.clusters[candidate.cluster].args.clone();
        if let Some(description) = candidate.targets.written(&rule.conjunction) {
            let example = |occurrence: &usize| Example {
                point: &training.occurrences[*occurrence].point,
                value: &training.occurrences[*occurrence].call.args[0],
            };
            args[0] = args[0].replaced(
                training.corpus,
                description,
                &occurrences.iter().map(example).collect::<Vec<_>>(),
            );
        }
        let mut draft = self.draft(
            candidate,
            rules[..index].iter().filter(is_own).count(),
            &occurrences,
            &args,
        );

        let (step, mut tests) = (&mut draft.step, Vec::new());
        for test in &rule.conjunction.tests {
            match candidate.columns.iter().chain(&table.columns).nth(test.column) {
                _ if Some(test.column) == candidate.group_column => {
                    step.group = Some(test.threshold as u32)
                }
                column => tests.extend(column.map(|column| test.written(column))),
            }
        }
        step.guard = Expr::all(tests);
        if is_a_guess {
            step.evidence = Evidence::default();
        }
        step.interrupt = rule.interrupts;
        step.retarget = candidate.retargets && !step.is_random();
        let yields = self.yielding && candidate.may_yield && self.needs_to_yield(rule.candidate);
        step.set_flag(Flag::Yields, yields);
        draft.is_awaited = step.yields() || self.is_awaited(rule.candidate);
        draft
    }

    fn draft(
        &self,
        candidate: &RuleCandidate<'_>,
        number: usize,
        occurrences: &[usize],
        args: &[Description],
    ) -> StepDraft {
        let (training, cluster) = (self.training, &self.clusters[candidate.cluster]);
        let kind = training.occurrences[candidate.occurrences[0]].kind.clone().unwrap_or_default();
        let id = training.step_id(cluster, format_args!("rule {kind}{}", "+".repeat(number)));
        let mut draft = calls::draft(training, id, occurrences, args);
        draft.occurrences.clone_from(&candidate.occurrences);
        draft.step.recurrence = Recurrence::Rule;
        draft
    }

    fn needs_to_yield(&self, candidate: usize) -> bool {
        let mut list = RuleList::new(self.table, self.rules, true);
        list.yields[candidate] = false;
        let gives_way = |row: &usize| {
            self.table.rows[*row].runs(candidate) && self.table.rows[*row].taken.is_some()
        };
        (0..self.table.rows.len())
            .filter(gives_way)
            .any(|row| list.winner(row) != self.winners[row])
    }

    /// Whether actors often stood idle although the step was available, so that the waiting is
    /// deliberate.
    fn is_awaited(&self, candidate: usize) -> bool {
        let (mut waited, mut started) = (0.0, 0.0);
        for (index, row) in self.table.rows.iter().enumerate() {
            if row.takes(candidate) && !row.runs(candidate) {
                started += row.weight;
            } else if row.running.is_none() && row.taken.is_none() && self.winners[index].is_none()
            {
                waited += if self.table.candidates[candidate].targets.is_open(index) {
                    row.weight
                } else {
                    0.0
                };
            }
        }
        waited > MIN_CHANCE * started
    }

    /// The steps that have no rule, and were taken at random instead of the unguarded rule at this
    /// index.
    fn random_steps(&self, index: usize) -> Vec<(usize, StepDraft)> {
        let Self { table, rules, .. } = self;
        let (rule, mut drafts) = (&rules[index], Vec::new());
        let won = || (0..table.rows.len()).filter(|row| self.winners[*row] == Some(index));
        let mut rivals = won().filter(|row| table.rows[*row].takes(rule.candidate)).count();
        for (other, candidate) in table.candidates.iter().enumerate().rev() {
            let taken = won()
                .filter(|row| table.rows[*row].takes(other) && table.rows[*row].running.is_none())
                .count();
            let is_free = rules.iter().all(|it| it.candidate != other)
                && self.clusters[candidate.cluster].search().is_none();
            let is_common = taken >= 3
                && taken * 2 > candidate.starts
                && taken as f64 >= MIN_CHANCE * (taken + rivals) as f64;
            if is_free
                && is_common
                && rule.conjunction.tests.is_empty()
                && self.clusters[candidate.cluster].fit() > 0.5
            {
                let mut draft = self.draft(
                    candidate,
                    0,
                    &candidate.occurrences,
                    &self.clusters[candidate.cluster].args,
                );
                draft.step.chance = Some(chance(taken, rivals));
                draft.step.evidence = Evidence { support: taken, against: rivals };
                drafts.insert(0, (other, draft));
                rivals += taken;
            }
        }
        drafts
    }

    /// Makes the step call the wrapper goal that its action served.
    fn wrap(&self, candidate: &RuleCandidate<'_>, draft: &mut StepDraft) {
        let (training, cluster, step) =
            (self.training, &self.clusters[candidate.cluster], &mut draft.step);
        let Some(wrapper) = &candidate.wrapper else { return };
        // A goal for a fixed number of something gets one actor at a time, unless more were seen
        // working on it.
        let underway = cluster.traits().underway();
        let is_shared = candidate.occurrences.iter().any(|occurrence| {
            training.corpus.context(&training.occurrences[*occurrence].point).holds(&underway)
        });
        let is_said = step.guard.iter().any(|guard| guard.contains(|part| *part == underway));
        if WrapperCall::is_capped(wrapper) && training.team && !is_shared && !is_said {
            step.guard = Expr::all(step.guard.take().into_iter().chain([underway.negated()]));
        }
        let is_usual = step
            .args
            .iter()
            .map(|arg| &arg.description)
            .eq(cluster.args.iter().map(|arg| &arg.expr));
        if is_usual || wrapper.passes_on_a_target() {
            wrapper.apply(training, step);
        }
    }
}

fn with_needs(needs: &[Expr], guard: Option<Expr>) -> Option<Expr> {
    let is_said = |need: &&Expr| guard.iter().any(|guard| guard.conjuncts().contains(need));
    Expr::all(needs.iter().filter(|need| !is_said(need)).cloned().chain(guard.clone()))
}

fn differ_only_in_guard(a: &StepDraft, b: &StepDraft) -> bool {
    let without_guard = |StepDraft { step, .. }: &StepDraft| {
        let descriptions: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
        (descriptions, step.interrupt, step.group, step.chance, step.guard.is_some())
    };
    without_guard(a) == without_guard(b)
}

fn join(first: &mut StepDraft, second: StepDraft) {
    let (kept, other) = (&mut first.step, second.step);
    kept.guard = kept.guard.take().zip(other.guard).map(|(a, b)| a.binary(Operator::Or, b));
    kept.evidence.support += other.evidence.support;
    kept.sources.extend(other.sources);
    for (kept, other) in kept.args.iter_mut().zip(other.args) {
        kept.evidence.support += other.evidence.support;
        kept.evidence.against += other.evidence.against;
    }
}
