//! The table of decisions: for one kind of actor, the moments at which it could have been given something, what was
//! open to it, what it was given, and how much each moment says.
//!
//! A row holds what the planner would see. `timeline` finds the rows, `choices` works out what each step could have
//! done in them, and `groups` who was ready to act together.

mod choices;
mod groups;
mod timeline;

use rustc_hash::FxHashMap;

pub(super) use choices::Choice;
pub(in crate::learn) use choices::{in_stock, is_affordable, possible};
pub(super) use timeline::samples;

use self::timeline::{Doings, Stretch};
use super::{
    Lesson, Piece,
    sorts::{Form, Sort},
};
use crate::{
    game::{Entity, Name, Value},
    learn::{
        corpus::Spot,
        guard::{self, Column, Fold, Topic},
        median,
        priors::Prior,
        spread,
    },
    trace::Ending,
};

/// About how many rows a table keeps of the starts of one step, and of the moments at which one step, or none, went on.
const MOST_STARTS: f64 = 2000.0;
const MOST_WAITS: f64 = 100.0;
/// A row costs as much as its state has entities. Of states with more than this, fewer starts are kept in proportion,
/// though never fewer than waits.
const FEW_ENTITIES: f64 = 12.0;
/// A goal without a condition is over when nothing more starts, so its end says this much, in decisions.
const ENDING: f64 = 2.0;
/// What each bit of naming an order adds to its weight. A mistake costs about five bits.
const RARITY: f64 = 0.2;
/// What the order weighs that makes the first of a kind of actor, in decisions.
const FIRST_OF_A_KIND: f64 = 3.0;

pub(super) struct Decisions<'a> {
    /// In the order of time.
    pub rows: Vec<Row>,
    /// The steps that may become rules.
    pub choices: Vec<Choice<'a>>,
    /// The features that are the same whichever step is asked about.
    pub columns: Vec<Column>,
    /// For each row. Empty if there is only one trace.
    pub folds: Vec<Fold>,
}

/// One actor at one moment.
pub(super) struct Row {
    pub spot: Spot,
    pub case: usize,
    /// What it was at as the moment began.
    pub running: Option<Step>,
    /// What it was given.
    pub taken: Option<Step>,
    /// In decisions.
    pub weight: f64,
    /// How many rows it was sampled from.
    pub stands_for: f64,
    /// The weight of the wait that its order ended. A list that would go on waiting has that wrong too.
    pub waited: f64,
    /// How many actors of its kind were at some step then.
    pub busy: u32,
    /// How long the actor stood idle, in the stretch that the row stands for.
    pub idle_for: f64,
    /// The piece that it was about to be given, if the moment may be no more than the time to react.
    pub before: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub piece: usize,
    /// Its place among the table's choices. `None` for a step that runs once.
    pub choice: Option<usize>,
}

impl Row {
    pub fn takes(&self, choice: usize) -> bool {
        self.taken.is_some_and(|step| step.choice == Some(choice))
    }

    pub fn runs(&self, choice: usize) -> bool {
        self.running.is_some_and(|step| step.choice == Some(choice))
    }
}

impl<'a> Decisions<'a> {
    /// `ruled` are the sorts that may become rules. With no kind, the table is the team's, for one subgoal.
    pub fn of(lesson: &Lesson<'a>, sorts: &[Sort], kind: Option<&Name>, ruled: &[usize]) -> Self {
        let corpus = lesson.corpus;
        let is_own = |piece: &usize| lesson.pieces[*piece].kind.as_ref() == kind;
        let ruled: Vec<usize> =
            ruled.iter().copied().filter(|sort| sorts[*sort].pieces.iter().any(is_own)).collect();
        let mut steps = vec![None; lesson.pieces.len()];
        for (place, sort) in sorts.iter().enumerate().filter(|(_, sort)| sort.form != Form::Dropped)
        {
            let choice = ruled.iter().position(|it| *it == place);
            for piece in &sort.pieces {
                steps[*piece] = Some(Step { piece: *piece, choice });
            }
        }
        let stretches = timeline::stretches(lesson, kind, &sorts[ruled[0]].pieces);
        let rows = rows(lesson, &stretches, &steps);

        let spots: Vec<&Spot> = rows.iter().map(|row| &row.spot).collect();
        let mut features = guard::features(corpus, &spots, &Topic::default(), &[]);
        features.retain(|feature| !feature.is_topical());
        let columns =
            Column::table(corpus, features, &spots.iter().copied().map(Some).collect::<Vec<_>>());
        let mut choices = lesson.map(ruled.len(), |choice| {
            let pieces = sorts[ruled[choice]].pieces.iter().copied().filter(is_own).collect();
            let mut own =
                Choice::new(lesson, sorts, ruled[choice], choice, pieces, &rows, &columns);
            own.add_group_column(lesson, &stretches, &rows, choice);
            own
        });
        for row in &rows {
            let [running, taken] = [row.running, row.taken].map(|step| step?.choice);
            if let Some((running, taken)) =
                running.zip(taken).filter(|(running, taken)| running != taken)
            {
                choices[running].may_yield |= choices[taken].calls_off;
            }
        }
        let is_checked = corpus.uses(Prior::HeldOut)
            && rows.iter().any(|row| row.spot.demo != rows[0].spot.demo);
        let fold =
            |Row { spot, .. }: &Row| Fold::of(spot.demo, spot.entry, corpus.demos[spot.demo].len());
        let folds = rows.iter().filter(|_| is_checked).map(fold).collect();
        Self { rows, choices, columns, folds }
    }
}

/// `steps` has what each piece is, or `None` if it teaches nothing.
fn rows(lesson: &Lesson<'_>, stretches: &[Stretch<'_>], steps: &[Option<Step>]) -> Vec<Row> {
    let corpus = lesson.corpus;
    let step = |piece: Option<usize>| steps[piece?];
    // What goes on says nothing where nothing is ever cut short.
    let may_interrupt =
        lesson.team || stretches.iter().any(|it| it.doings.running.and(it.doings.taken).is_some());
    let counts = |stretch: &&Stretch<'_>| match stretch.doings {
        Doings { taken: Some(piece), .. } => steps[piece].is_some(),
        Doings { running: Some(piece), .. } => may_interrupt && steps[piece].is_some(),
        _ => true,
    };
    let stratum = |Doings { running, taken }: Doings| {
        (taken.is_some(), step(taken.or(running)).map(|it| it.choice))
    };
    let mut sizes: FxHashMap<_, f64> = FxHashMap::default();
    for stretch in stretches.iter().filter(counts) {
        *sizes.entry(stratum(stretch.doings)).or_default() += 1.0;
    }

    let (mut rows, mut waited) = (Vec::new(), FxHashMap::<usize, f64>::default());
    let idle = head_counts(stretches, |doings| doings == Doings::default());
    let busy = head_counts(stretches, |doings| doings.running.is_some());
    let all_starts: f64 =
        sizes.iter().filter(|((is_start, _), _)| *is_start).map(|(_, size)| size).sum();
    let entities =
        |piece: &Piece| corpus.demos[piece.spot.demo].state(piece.spot.entry).entity_count() as f64;
    let crowding =
        (median(spread(&lesson.pieces, 20).map(entities).collect()) / FEW_ENTITIES).max(1.0);
    let most_starts = (MOST_STARTS / crowding).max(MOST_WAITS);
    for (place, stretch) in stretches.iter().filter(counts).enumerate() {
        let Stretch { case, actor, doings, .. } = *stretch;
        let (demo, running) = (&corpus.demos[lesson.cases[case].demo], step(doings.running));
        let stays_idle = || actor.is_some_and(|actor| demo.stays_idle(actor, stretch.entries.end));
        let about_to_act = stretch.next.is_some() || (running.is_none() && !stays_idle());
        let mut moments = if doings.taken.is_some() {
            Vec::new()
        } else {
            samples(demo, stretch.entries.clone(), demo.allowance(), about_to_act)
        };
        moments.retain(|moment| !moment.is_hesitation || stretch.next.is_some());
        for moment in &mut moments {
            // Idle actors are overlooked together.
            let crowd = if running.is_none() { idle[&(case, moment.entry)] } else { 1 };
            moment.weight *= trust(lesson, case)
                / f64::from(crowd).powf(if moment.is_hesitation { 1.0 } else { 0.5 });
        }
        if let Some(next) = stretch.next.filter(|_| doings == Doings::default()) {
            waited.insert(next, moments.iter().map(|moment| moment.weight).sum());
        }
        let (size, most) = (
            sizes[&stratum(doings)],
            if doings.taken.is_some() { most_starts } else { MOST_WAITS },
        );
        let stands_for = (size / most).max(1.0);
        // By the golden ratio, which falls in step with no rhythm of starts and waits.
        if (place as f64 * 0.618_034).fract() * stands_for >= 1.0 {
            continue;
        }
        if let Some(taken) = step(doings.taken) {
            let piece = &lesson.pieces[taken.piece];
            let act = &demo.acts[piece.acts[0]];
            // An order to a group is one decision, though a telling one. One that failed may not have been meant.
            let doubt = if act.ending == Ending::Failed { 2.0 } else { 1.0 };
            let weight = stands_for / (act.group_size as f64).sqrt() / doubt
                * trust(lesson, case)
                * rarity(size, all_starts)
                * consequence(lesson, piece);
            rows.push(Row {
                spot: piece.spot.clone(),
                case,
                running,
                taken: Some(taken),
                weight,
                stands_for,
                waited: waited.remove(&taken.piece).unwrap_or(0.0) * stands_for,
                busy: 0,
                idle_for: 0.0,
                before: None,
            });
            continue;
        }
        for sample in moments {
            rows.push(Row {
                spot: corpus.spot(lesson.cases[case], sample.entry, actor),
                case,
                running,
                taken: None,
                weight: stands_for * sample.weight,
                stands_for,
                waited: 0.0,
                busy: busy.get(&(case, sample.entry)).copied().unwrap_or(0),
                idle_for: if running.is_none() {
                    demo.time(stretch.entries.end) - demo.time(stretch.entries.start)
                } else {
                    0.0
                },
                before: stretch.next.filter(|_| sample.is_hesitation),
            });
        }
    }
    rows.extend(endings(lesson, stretches));
    rows.sort_by_key(|row| (row.spot.demo, row.spot.entry));
    rows
}

/// A rare order takes more bits to name where the rules miss it. One that was given only once may be a stray.
fn rarity(starts: f64, all_starts: f64) -> f64 {
    1.0 + RARITY * (1.0 - 1.0 / starts) * (all_starts / starts).log2()
}

/// The order that makes the first of a kind of actor is one on which all of their orders depend.
fn consequence(lesson: &Lesson<'_>, piece: &Piece) -> f64 {
    let (corpus, context) = (lesson.corpus, lesson.corpus.context(&piece.spot));
    let is_own =
        |entity: &Entity| corpus.own_side.iter().all(|side| context.eval_on(side, entity).holds());
    let is_first = |kind: &Name| {
        corpus.actor_kinds.contains(kind) && !context.state.of_kind(Some(kind)).any(is_own)
    };
    if corpus.uses(Prior::Shortage)
        && piece.call.args.iter().filter_map(Value::as_text).any(is_first)
    {
        FIRST_OF_A_KIND
    } else {
        1.0
    }
}

/// A demonstration that did not reach its goal, where others did, says half as much.
fn trust(lesson: &Lesson<'_>, case: usize) -> f64 {
    if lesson.is_ever_met && !lesson.cases[case].met && lesson.cases[case].outermost {
        0.5
    } else {
        1.0
    }
}

/// How many actors' doings pass a test, at each entry of each case.
fn head_counts(
    stretches: &[Stretch<'_>],
    test: fn(Doings) -> bool,
) -> FxHashMap<(usize, usize), u32> {
    let mut counts = FxHashMap::default();
    for stretch in stretches.iter().filter(|stretch| test(stretch.doings)) {
        for entry in stretch.entries.clone() {
            *counts.entry((stretch.case, entry)).or_default() += 1;
        }
    }
    counts
}

/// For a goal that has no condition, the moment at which each actor was done with it.
fn endings(lesson: &Lesson<'_>, stretches: &[Stretch<'_>]) -> Vec<Row> {
    let mut rows = Vec::new();
    for own in stretches.chunk_by(|a, b| (a.case, a.actor) == (b.case, b.actor)) {
        let (case, actor) = (lesson.cases[own[0].case], own[0].actor);
        let demo = &lesson.corpus.demos[case.demo];
        let entry = case.entries.end.min(demo.len() - 1);
        let is_there = actor.is_none_or(|actor| demo.state(entry).entity(actor).is_some());
        if lesson.goal.success.is_none()
            && !lesson.goal.ongoing
            && case.met
            && is_there
            && case.entries.end + 1 < demo.len()
        {
            let spot = lesson.corpus.spot_at_start(case, entry, actor);
            rows.push(Row {
                spot,
                case: own[0].case,
                running: None,
                taken: None,
                weight: ENDING,
                stands_for: 1.0,
                waited: 0.0,
                busy: 0,
                idle_for: 0.0,
                before: None,
            });
        }
    }
    rows
}
