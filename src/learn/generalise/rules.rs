//! Standing rules: for each kind of actor, an order of urgency and a guard for each thing that it does.
//!
//! A moment counts against a rule only if the actor could have begun it and was doing nothing more urgent. So the
//! guards depend on the order, and the order taken is the one under which they come out shortest.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    Draft, Lesson, calls, chance,
    habit::Habit,
    rows::{self, Doings, Row},
    sorts::{Form, Sort},
    tidy,
    wrapping::Wrapping,
};
use crate::{
    game::{Context, Expr, Name},
    learn::{
        corpus::Spot,
        distinct,
        guard::{self, Column, Guard, Topic},
    },
    library::Evidence,
};

/// What it costs, in bits, for a rule to stand below one that it was seen to cut short.
const GIVING_WAY: f64 = 4.0;

/// What a moment that a guard gets wrong adds, when orders are compared. A rule is followed as it stands, not as a bet.
const MISTAKE: f64 = 2.0;
/// What it costs for a rule to stand where it would never have had its turn.
const SHADOWED: f64 = 20.0;
/// How much worse it is to start what should not be started, where that takes from a stock that others need.
const WASTE: f64 = 1.6;
/// The most chances to act that one idle stretch stands for.
const MOST_CHANCES: f64 = 12.0;

pub(super) struct Rules {
    /// One list for each kind of actor, most urgent first.
    pub drafts: Vec<Vec<Draft>>,
    /// The sorts that gave no rule.
    pub doubts: Vec<(usize, Doubt)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    /// Nothing tells when it was done.
    Unexplained,
    /// It is a rare fidget among an actor's real work, and a rule for it would do more harm than good.
    Noise,
}

/// A habit's guard, with what it was found from.
struct Verdict {
    guard: Guard,
    weights: Vec<f64>,
    /// For each row, whether a more urgent rule would have had the idle actor.
    taken: Vec<bool>,
}

/// Everything about one kind of actor.
struct Conduct<'a> {
    lesson: &'a Lesson<'a>,
    sorts: &'a [Sort],
    sort_of: &'a [usize],
    rows: Vec<Row>,
    /// The rows that `columns` are for, each with how many it stands for.
    sample: Vec<(usize, f64)>,
    columns: Vec<Column>,
    habits: Vec<Habit<'a>>,
    /// The guards found so far, each with its habit and the weights that it was found for.
    guards: Vec<(usize, Vec<f64>, Guard)>,
}

pub(super) fn learn(lesson: &Lesson<'_>, sorts: &[Sort]) -> Rules {
    let mut sort_of = vec![0; lesson.pieces.len()];
    sorts.iter().enumerate().for_each(|(place, sort)| sort.pieces.iter().for_each(|piece| sort_of[*piece] = place));
    let ruled: Vec<usize> = (0..sorts.len()).filter(|sort| sorts[*sort].form == Form::Rule).collect();
    if lesson.thin {
        let plain = |sort: &Sort| {
            let mut draft = calls::draft(lesson, lesson.step_id(sort, "rule"), &sort.pieces, &sort.args);
            Wrapping::of(lesson, &sort.pieces, false)
                .iter()
                .for_each(|wrapping| wrapping.apply(lesson, &mut draft.step));
            draft.step.repeat = true;
            draft.step.unless =
                draft.step.unless.take().or_else(|| super::pieces::own_part(lesson.corpus, lesson.cases[0]));
            draft
        };
        return Rules { drafts: vec![ruled.iter().map(|sort| plain(&sorts[*sort])).collect()], doubts: Vec::new() };
    }
    // A team pursues its subgoals side by side, so each of those is a list of its own.
    let performers = ruled
        .iter()
        .flat_map(|sort| sorts[*sort].pieces.iter().map(move |piece| lesson.pieces[*piece].kind.as_ref().ok_or(*sort)));
    let (mut drafts, mut explained, mut doubts) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    for performer in distinct(performers) {
        let own = ruled.iter().copied().filter(|sort| performer.err().is_none_or(|only| only == *sort));
        let mut conduct = Conduct::new(lesson, sorts, &sort_of, performer.ok(), &own.collect::<Vec<_>>());
        let (order, mut own) = (conduct.best_order(), Vec::new());
        let verdicts = conduct.judge(&order);
        for place in 0..order.len() {
            let sort = conduct.habits[order[place]].sort;
            match conduct.draft(&order, place, &verdicts) {
                Ok(draft) => {
                    own.push(draft);
                    explained.insert(sort);
                }
                Err(doubt) => drop(doubts.insert(sort, doubt)),
            }
        }
        drafts.push(own);
    }
    Rules { drafts, doubts: doubts.into_iter().filter(|(sort, _)| !explained.contains(sort)).collect() }
}

impl<'a> Conduct<'a> {
    fn new(
        lesson: &'a Lesson<'a>,
        sorts: &'a [Sort],
        sort_of: &'a [usize],
        kind: Option<&Name>,
        own: &[usize],
    ) -> Self {
        let rows = rows::of(lesson, kind, &sorts[own[0]].pieces);
        let sample = rows::sample(&rows, sort_of);
        let spots: Vec<&Spot> = sample.iter().map(|(row, _)| &rows[*row].spot).collect();
        let contexts: Vec<Option<Context<'_>>> = spots.iter().map(|spot| Some(lesson.corpus.context(spot))).collect();
        let mut features = guard::features(lesson.corpus, &spots, &Topic::default(), &[]);
        features.retain(|feature| !feature.is_topical());
        let columns = Column::table(lesson.corpus, features, &contexts);
        let habit = |sort: &usize| {
            let pieces: Vec<usize> =
                sorts[*sort].pieces.iter().copied().filter(|it| lesson.pieces[*it].kind.as_ref() == kind).collect();
            (!pieces.is_empty()).then(|| Habit::new(lesson, sorts, sort_of, *sort, pieces, &rows, &sample))
        };
        let habits = own.iter().filter_map(habit).collect();
        Self { lesson, sorts, sort_of, rows, sample, columns, habits, guards: Vec::new() }
    }

    fn is_among(&self, sort: usize, habits: &[usize]) -> bool {
        habits.iter().any(|habit| self.habits[*habit].sort == sort)
    }

    /// Whether a habit was seen to cut short something that is less urgent than itself.
    fn interrupts(&self, habit: usize, above: &[usize]) -> bool {
        let own = &self.habits[habit];
        let below = own.cuts.iter().filter(|(sort, _)| **sort != own.sort && !self.is_among(**sort, above));
        let cuts: usize = below.map(|(_, count)| count).sum();
        cuts > 0 && cuts * 20 >= own.starts
    }

    /// Whether a habit was often cut short by one that is less urgent, which means that its reason had lapsed.
    fn gives_way(&self, habit: usize, above: &[usize]) -> bool {
        let mut below = self.habits.iter().enumerate().filter(|(other, _)| *other != habit && !above.contains(other));
        below.any(|(_, other)| other.cuts.get(&self.habits[habit].sort).is_some_and(|cuts| cuts * 10 >= other.starts))
    }

    /// How each row counts for or against a habit, if these stand above it and have `taken` those rows.
    fn weights(&self, habit: usize, above: &[usize], taken: &[bool], interrupts: bool) -> Vec<f64> {
        let own = &self.habits[habit];
        let is_own = |piece: usize| self.sort_of[piece] == own.sort;
        let is_above = |sort: usize| match self.sorts[sort].form {
            Form::Rule => self.is_among(sort, above),
            Form::Once => !own.cuts.contains_key(&sort) && self.lesson.team,
            Form::Dropped => true,
        };
        let weight = |(row, possible): (&Row, bool)| {
            let against = -row.weight_against(row.next.is_some_and(is_own));
            match row.doings {
                Doings::Began { piece, .. } if is_own(piece) => 1.0,
                Doings::Busy(piece) if is_own(piece) => {
                    f64::from(own.fickle || self.gives_way(habit, above)) * row.weight / 3.0
                }
                _ if !possible => 0.0,
                Doings::Idle => against,
                Doings::Began { piece, .. } | Doings::Busy(piece) if is_above(self.sort_of[piece]) => 0.0,
                Doings::Began { cutting, .. } => -f64::from(interrupts || cutting.is_none_or(is_own)),
                Doings::Busy(_) => f64::from(interrupts) * against,
            }
        };
        let mut weights: Vec<f64> = self
            .rows
            .iter()
            .zip(own.spots.iter().zip(taken).map(|(spot, taken)| spot.is_some() && !taken))
            .map(weight)
            .collect();
        // A run counts once even if the chance came at only a few of its moments. Standing idle far longer than
        // usual counts about as often as the thing could have been done meanwhile.
        let mut runs: HashMap<usize, f64> = HashMap::new();
        let is_firm = |row: &Row, weight: f64| -weight == row.weight;
        self.rows
            .iter()
            .zip(&weights)
            .filter(|(row, it)| is_firm(row, **it))
            .for_each(|(row, it)| *runs.entry(row.run).or_default() -= it);
        for (row, weight) in self.rows.iter().zip(&mut weights).filter(|(row, it)| is_firm(row, **it)) {
            let forgone = if row.doings == Doings::Idle { row.duration - 3.0 * own.delay } else { 0.0 };
            let chances = (forgone / own.duration).min(MOST_CHANCES) / 3.0;
            *weight *= chances.max(1.0) * if own.spends && row.begun().is_none() { WASTE } else { 1.0 }
                / runs[&row.run].min(1.0);
        }
        weights
    }

    /// Searches on the sample, and then holds the guard against every row.
    fn search(&self, habit: usize, weights: &[f64]) -> Guard {
        let own = &self.habits[habit];
        let columns: Vec<&Column> = own.columns.iter().chain(&self.columns).collect();
        let sampled: Vec<f64> = self.sample.iter().map(|(row, stands_for)| weights[*row] * stands_for).collect();
        let guard = guard::separate_with_urges(&columns, &sampled);
        let holds = |spot: &Spot| guard.condition.iter().all(|it| self.lesson.corpus.context(spot).holds(it));
        Guard { holds: own.spots.iter().map(|spot| spot.as_ref().is_some_and(holds)).collect(), ..guard }
    }

    /// The guard of each habit in turn, each knowing which rows those above it take.
    fn judge(&mut self, order: &[usize]) -> Vec<Verdict> {
        let (mut verdicts, mut taken) = (Vec::new(), vec![false; self.rows.len()]);
        for (place, habit) in order.iter().copied().enumerate() {
            let above = &order[..place];
            let interrupts = self.interrupts(habit, above);
            let weights = self.weights(habit, above, &taken, interrupts);
            let known = self.guards.iter().find(|(other, known, _)| *other == habit && *known == weights);
            let guard = known.map(|(.., guard)| guard.clone()).unwrap_or_else(|| {
                let guard = self.search(habit, &weights);
                self.guards.push((habit, weights.clone(), guard.clone()));
                guard
            });
            let before = taken.clone();
            for (row, taken) in taken.iter_mut().enumerate().filter(|(row, _)| self.rows[*row].doings == Doings::Idle) {
                *taken |= guard.explains && guard.holds[row];
            }
            verdicts.push(Verdict { guard, weights, taken: before });
        }
        verdicts
    }

    fn bits(&mut self, order: &[usize]) -> f64 {
        let cut_above = |(place, habit): (usize, &usize)| {
            self.habits[*habit].cuts.keys().filter(|sort| self.is_among(**sort, &order[..place])).count()
        };
        let giving_way = GIVING_WAY * order.iter().enumerate().map(cut_above).sum::<usize>() as f64;
        let verdicts = self.judge(order);
        let is_shadowed = |place: &usize| {
            let is_lost =
                |row: usize| verdicts[..*place].iter().any(|above| above.weights[row] < 0.0 && above.guard.holds[row]);
            let own = self.habits[order[*place]].sort;
            let starts =
                self.rows.iter().enumerate().filter(|(_, row)| row.begun().is_some_and(|it| self.sort_of[it] == own));
            starts.map(|(row, _)| row).all(is_lost)
        };
        giving_way
            + SHADOWED * (0..order.len()).filter(is_shadowed).count() as f64
            + verdicts.iter().map(|it| it.guard.bits + MISTAKE * it.guard.wrong(&it.weights)).sum::<f64>()
    }

    /// Starts with the rare above the common, and moves one habit at a time while that helps.
    fn best_order(&mut self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.habits.len()).collect();
        order.sort_by_key(|habit| (!self.interrupts(*habit, &[]), self.habits[*habit].pieces.len()));
        let (mut least, count) = (self.bits(&order), order.len());
        let reach = if count <= 5 { count } else { 2 };
        let moves = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
        let moves: Vec<(usize, usize)> = moves.filter(|(from, to)| (1..=reach).contains(&from.abs_diff(*to))).collect();
        for _ in 0..count {
            let before = least;
            for (from, to) in &moves {
                let mut moved = order.clone();
                let habit = moved.remove(*from);
                moved.insert(*to, habit);
                let bits = self.bits(&moved);
                if bits < least - 0.5 {
                    (order, least) = (moved, bits);
                }
            }
            if least == before {
                break;
            }
        }
        order
    }

    /// The rule at this place in the order.
    fn draft(&self, order: &[usize], place: usize, verdicts: &[Verdict]) -> Result<Draft, Doubt> {
        let (index, above) = (order[place], &order[..place]);
        let Verdict { guard, weights, taken } = &verdicts[place];
        let (lesson, habit) = (self.lesson, &self.habits[index]);
        let sort = &self.sorts[habit.sort];
        let begins = |row: &Row| row.begun().is_some_and(|piece| self.sort_of[piece] == habit.sort);
        let fired = || self.rows.iter().zip(weights).zip(&guard.holds).filter(|(_, holds)| **holds).map(|(row, _)| row);
        let support = fired().filter(|(row, _)| begins(row)).count();
        let objections: Vec<&Row> =
            fired().filter(|(row, weight)| -**weight >= row.weight).map(|(row, _)| row).collect();
        let rivals = objections.iter().filter(|row| row.begun().is_some()).count();
        let objections = objections.iter().map(|row| row.run).collect::<BTreeSet<usize>>().len();
        // Where another step took the turn and nothing tells the two apart, the demonstrator was choosing freely.
        let is_free_choice =
            guard.condition.is_none() && support >= 3 && rivals * 4 >= support && rivals * 4 >= objections * 3;
        let is_merely_late = guard.condition.is_none() && objections <= support + 1;
        let against = objections + habit.starts - support;
        if !guard.explains && !is_free_choice && !is_merely_late {
            return Err(Doubt::Unexplained);
        }
        let is_minor = habit.starts * 6 < self.habits.iter().map(|other| other.starts).sum();
        // A few halts are meant if the guards of what they halted say just when to leave off.
        let is_exact = |(other, verdict): (&usize, &Verdict)| {
            let other = &self.habits[*other];
            !habit.cuts.contains_key(&other.sort) || verdict.guard.wrong(&verdict.weights) < 0.1 * other.starts as f64
        };
        let is_meant = support >= 5 || (support >= 2 && order.iter().zip(verdicts).all(is_exact));
        let is_fidget = (habit.calls_off && !is_meant) || sort.is_shuffling(lesson);
        if is_minor && is_fidget {
            return Err(Doubt::Noise);
        }
        let kind = lesson.pieces[habit.pieces[0]].kind.clone().unwrap_or_default();
        let mut draft =
            calls::draft(lesson, lesson.step_id(sort, format_args!("rule {kind}")), &habit.pieces, &sort.args);
        let below = || order[place + 1..].iter().map(|other| &self.habits[*other]);
        let step = &mut draft.step;
        step.repeat = true;
        step.evidence = Evidence { support, against };
        step.chance = is_free_choice.then(|| chance(support, rivals));
        step.retarget = habit.fickle && !step.is_random();
        step.yields = self.gives_way(index, above);
        // It would never get its turn from a rule that does not end, unless it was seen to wait for one.
        let if_it_did = self.weights(index, above, taken, true);
        let waited = (0..weights.len())
            .any(|row| guard.holds[row] && weights[row] == 0.0 && -if_it_did[row] >= self.rows[row].weight);
        step.interrupt = self.interrupts(index, above) || (below().any(|other| other.lasting) && !waited);
        // A fixed number of something needs one actor at a time, unless more were seen at it.
        let underway = sort.topic().underway();
        let is_shared = self.rows.iter().any(|row| begins(row) && lesson.corpus.context(&row.spot).holds(&underway));
        let is_said = guard.condition.iter().any(|it| it.contains(|part| *part == underway));
        let singly = habit.wrapping.as_ref().is_some_and(Wrapping::is_capped) && lesson.team && !is_shared && !is_said;
        step.guard = Expr::all(guard.condition.clone().into_iter().chain(singly.then(|| underway.negated())));
        tidy::guard_into_filter(step);
        habit.wrapping.iter().for_each(|wrapping| wrapping.apply(lesson, step));
        Ok(draft)
    }
}
