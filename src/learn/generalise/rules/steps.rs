//! Writes a list of rules as the steps of a behavior.

use super::{
    list::{List, Rule},
    search::Found,
};
use crate::{
    game::{Expr, expr::Operator},
    learn::{
        describe::{Described, Example},
        generalise::{
            Draft, Lesson, calls, chance,
            decisions::{Choice, Decisions},
            sorts::Sort,
            wrapping::Wrapping,
        },
    },
    library::Evidence,
};

/// Something that is done this often in place of a rule's step, with nothing to tell when, is a free choice.
const LEAST_CHANCE: f64 = 0.15;

/// Each step with its sort.
pub(super) fn written(
    lesson: &Lesson<'_>,
    sorts: &[Sort],
    table: &Decisions<'_>,
    found: &Found,
) -> Vec<(usize, Draft)> {
    let Found { rules, yielding, length } = found;
    let list = List::new(table, rules, *yielding);
    let writer = Writer {
        lesson,
        sorts,
        table,
        rules,
        yielding: *yielding,
        winners: (0..table.rows.len()).map(|row| list.winner(row)).collect(),
    };
    let mut drafts: Vec<(usize, Draft)> = Vec::new();
    for (place, rule) in rules.iter().enumerate() {
        drafts.extend(writer.free_choices(place));
        let draft = writer.rule(place);
        match drafts
            .last_mut()
            .filter(|(choice, above)| *choice == rule.choice && differ_only_in_guard(above, &draft))
        {
            Some((_, above)) => join(above, draft),
            None => drafts.push((rule.choice, draft)),
        }
    }
    let share_of_length = length / drafts.len() as f64;
    let finished = |(choice, mut draft): (usize, Draft)| {
        let choice = &table.choices[choice];
        draft.step.guard = with_needs(&choice.needs, draft.step.guard.take());
        writer.wrap(choice, &mut draft);
        draft.length += share_of_length;
        (choice.sort, draft)
    };
    drafts.into_iter().map(finished).collect()
}

struct Writer<'a> {
    lesson: &'a Lesson<'a>,
    sorts: &'a [Sort],
    table: &'a Decisions<'a>,
    rules: &'a [Rule],
    yielding: bool,
    /// For each row, the place of the rule that wins it.
    winners: Vec<Option<usize>>,
}

impl Writer<'_> {
    fn rule(&self, place: usize) -> Draft {
        let Self { lesson, table, rules, .. } = self;
        let (rule, choice) = (&rules[place], &table.choices[rules[place].choice]);
        let is_own = |other: &&Rule| other.choice == rule.choice;
        let won = table
            .rows
            .iter()
            .zip(&self.winners)
            .filter(|(row, winner)| **winner == Some(place) && row.takes(rule.choice));
        let mut pieces: Vec<usize> = won.filter_map(|(row, _)| Some(row.taken?.piece)).collect();
        pieces.sort_unstable();
        let is_a_guess = pieces.is_empty();
        if is_a_guess || rules.iter().filter(is_own).count() == 1 {
            pieces.clone_from(&choice.pieces);
        }
        let mut args = self.sorts[choice.sort].args.clone();
        if let Some(description) = choice.targets.written(&rule.conjunction) {
            let example = |piece: &usize| Example {
                spot: &lesson.pieces[*piece].spot,
                value: &lesson.pieces[*piece].call.args[0],
            };
            args[0] = args[0].replaced(
                lesson.corpus,
                description,
                &pieces.iter().map(example).collect::<Vec<_>>(),
            );
        }
        let mut draft =
            self.draft(choice, rules[..place].iter().filter(is_own).count(), &pieces, &args);

        let (step, mut tests) = (&mut draft.step, Vec::new());
        for test in &rule.conjunction.tests {
            match choice.columns.iter().chain(&table.columns).nth(test.column) {
                _ if Some(test.column) == choice.group_column => {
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
        step.retarget = choice.retargets && !step.is_random();
        step.yields = self.yielding && choice.may_yield && self.needs_to_yield(rule.choice);
        draft.is_awaited = step.yields || self.is_awaited(rule.choice);
        draft
    }

    fn draft(
        &self,
        choice: &Choice<'_>,
        number: usize,
        pieces: &[usize],
        args: &[Described],
    ) -> Draft {
        let (lesson, sort) = (self.lesson, &self.sorts[choice.sort]);
        let kind = lesson.pieces[choice.pieces[0]].kind.clone().unwrap_or_default();
        let id = lesson.step_id(sort, format_args!("rule {kind}{}", "+".repeat(number)));
        let mut draft = calls::draft(lesson, id, pieces, args);
        draft.pieces.clone_from(&choice.pieces);
        draft.step.repeat = true;
        draft
    }

    fn needs_to_yield(&self, choice: usize) -> bool {
        let mut list = List::new(self.table, self.rules, true);
        list.yields[choice] = false;
        let gives_way = |row: &usize| {
            self.table.rows[*row].runs(choice) && self.table.rows[*row].taken.is_some()
        };
        (0..self.table.rows.len())
            .filter(gives_way)
            .any(|row| list.winner(row) != self.winners[row])
    }

    /// Whether actors often stood idle where the step was open, so that holding it back is part of the plan.
    fn is_awaited(&self, choice: usize) -> bool {
        let (mut waited, mut started) = (0.0, 0.0);
        for (place, row) in self.table.rows.iter().enumerate() {
            if row.takes(choice) && !row.runs(choice) {
                started += row.weight;
            } else if row.running.is_none() && row.taken.is_none() && self.winners[place].is_none()
            {
                waited += if self.table.choices[choice].targets.is_open(place) {
                    row.weight
                } else {
                    0.0
                };
            }
        }
        waited > LEAST_CHANCE * started
    }

    /// The steps that have no rule, and were taken by chance in place of an unguarded one.
    fn free_choices(&self, place: usize) -> Vec<(usize, Draft)> {
        let Self { table, rules, .. } = self;
        let (rule, mut drafts) = (&rules[place], Vec::new());
        let won = || (0..table.rows.len()).filter(|row| self.winners[*row] == Some(place));
        let mut rivals = won().filter(|row| table.rows[*row].takes(rule.choice)).count();
        for (other, choice) in table.choices.iter().enumerate().rev() {
            let taken = won()
                .filter(|row| table.rows[*row].takes(other) && table.rows[*row].running.is_none())
                .count();
            let is_free = rules.iter().all(|it| it.choice != other)
                && self.sorts[choice.sort].search().is_none();
            let is_common = taken >= 3
                && taken * 2 > choice.starts
                && taken as f64 >= LEAST_CHANCE * (taken + rivals) as f64;
            if is_free
                && is_common
                && rule.conjunction.tests.is_empty()
                && self.sorts[choice.sort].fit() > 0.5
            {
                let mut draft =
                    self.draft(choice, 0, &choice.pieces, &self.sorts[choice.sort].args);
                draft.step.chance = Some(chance(taken, rivals));
                draft.step.evidence = Evidence { support: taken, against: rivals };
                drafts.insert(0, (other, draft));
                rivals += taken;
            }
        }
        drafts
    }

    /// Makes the step call the thin goal that its action served.
    fn wrap(&self, choice: &Choice<'_>, draft: &mut Draft) {
        let (lesson, sort, step) = (self.lesson, &self.sorts[choice.sort], &mut draft.step);
        let Some(wrapping) = &choice.wrapping else { return };
        // A fixed number of something needs one actor at a time, unless more were seen at it.
        let underway = sort.topic().underway();
        let is_shared = choice
            .pieces
            .iter()
            .any(|piece| lesson.corpus.context(&lesson.pieces[*piece].spot).holds(&underway));
        let is_said = step.guard.iter().any(|guard| guard.contains(|part| *part == underway));
        if Wrapping::is_capped(wrapping) && lesson.team && !is_shared && !is_said {
            step.guard = Expr::all(step.guard.take().into_iter().chain([underway.negated()]));
        }
        let is_usual =
            step.args.iter().map(|arg| &arg.description).eq(sort.args.iter().map(|arg| &arg.expr));
        if is_usual || wrapping.passes_on_a_target() {
            wrapping.apply(lesson, step);
        }
    }
}

fn with_needs(needs: &[Expr], guard: Option<Expr>) -> Option<Expr> {
    let is_said = |need: &&Expr| guard.iter().any(|guard| guard.conjuncts().contains(need));
    Expr::all(needs.iter().filter(|need| !is_said(need)).cloned().chain(guard.clone()))
}

fn differ_only_in_guard(a: &Draft, b: &Draft) -> bool {
    let gist = |Draft { step, .. }: &Draft| {
        let descriptions: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
        (descriptions, step.interrupt, step.group, step.chance, step.guard.is_some())
    };
    gist(a) == gist(b)
}

fn join(first: &mut Draft, second: Draft) {
    let (kept, other) = (&mut first.step, second.step);
    kept.guard = kept.guard.take().zip(other.guard).map(|(a, b)| a.binary(Operator::Or, b));
    kept.evidence.support += other.evidence.support;
    kept.sources.extend(other.sources);
    for (kept, other) in kept.args.iter_mut().zip(other.args) {
        kept.evidence.support += other.evidence.support;
        kept.evidence.against += other.evidence.against;
    }
}
