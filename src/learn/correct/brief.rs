//! One dispute, and the moments that bear on each way of settling it.

use super::{
    Mending,
    change::{Change, Place},
    idle_moment,
    likeness::{self, Caution, Likeness, Moments, Stake},
    replay::{Row, Verdict},
    take::LAG,
};
use crate::{
    game::{Call, Expr, Name},
    learn::{
        corpus::{Corpus, Spot},
        grouped,
        guard::Topic,
        spread,
    },
    library::{Behavior, Id, Moment, Step},
    planner::Frame,
};

/// How many usual moments a condition is judged on, of the demonstrations and of the lead-ups each.
const MOST_USUAL: usize = 120;
/// How many moments of one correction are held for a condition, and how many against.
const MOST_OWN: usize = 16;
/// A lead-up is of the very level of its correction, so each of its moments counts for up to this many.
const LEAD_UP: f64 = 4.0;
/// What it costs, in bits, to go against a moment of this correction or a newer one, and against all of an older one.
const AGAINST: f64 = 12.0;
const AGAINST_OLDER: f64 = 5.0;
/// The same for the last moment, where the author may have been about to do it again.
const AGAINST_THE_END: f64 = 3.0;
/// A condition within this many bits of the best is worth asking the author about.
const RIVALRY: f64 = 1.0;

pub(super) struct Brief<'a> {
    pub mending: &'a Mending<'a>,
    pub corpus: &'a Corpus<'a>,
    pub take: usize,
    pub seed: &'a Row,
    /// What the author did there, if anything.
    pub shown: Option<&'a Call>,
    /// The disputed rows that one change may settle: those of this take and older ones that are like the seed.
    pub akin: Vec<&'a Row>,
}

/// The moment of a row as some step would see it, or `None` if the change would make no difference there.
pub(super) type Viewpoint<'a> = dyn Fn(&Row) -> Option<Spot> + 'a;

impl<'a> Brief<'a> {
    /// For all the disputes like the seed; then, if those are more, for this take's, and for the seed alone.
    pub fn all(mending: &'a Mending<'a>, take: usize, seed: &'a Row) -> Vec<Self> {
        let (corpus, shown) = (mending.corpus, seed.shown(mending.corpus));
        let kind =
            |row: &Row| corpus.entity(row.demo, row.entry, row.actor()).map(|actor| &actor.kind);
        let is_akin = |row: &&Row| {
            let same = match (shown, row.shown(corpus)) {
                (Some(own), Some(other)) => {
                    own.name == other.name && words(corpus, seed, own) == words(corpus, row, other)
                }
                (own, other) => own == other && row.steps().next() == seed.steps().next(),
            };
            same && kind(row) == kind(seed) && matches!(row.verdict, Verdict::Disputed { .. })
        };
        let rows = &mending.rows[take];
        let stretch =
            rows.iter().filter(|row| row.actor() == seed.actor() && row.entry > seed.entry);
        let stretch = stretch
            .take_while(|row| row.verdict == Verdict::Disputed { opens: false })
            .filter(is_akin);
        let mut circles: Vec<Vec<&Row>> = vec![
            mending.rows[take..].iter().flatten().filter(is_akin).collect(),
            rows.iter().filter(is_akin).collect(),
            [seed].into_iter().chain(stretch).collect(),
        ];
        circles.dedup_by_key(|circle| circle.len());
        circles.into_iter().map(|akin| Self { mending, corpus, take, seed, shown, akin }).collect()
    }

    pub fn behavior(&self, id: Id) -> Option<&'a Behavior> {
        self.mending.library.behaviors.iter().find(|behavior| behavior.id == id)
    }

    /// The disputed rows. With a step that was under way there, also the rows at which it had started.
    pub fn rows(&self, step: Option<Id>) -> Vec<&'a Row> {
        let by_take = grouped(self.akin.iter().map(|row| (row.demo, *row)));
        let mut rows: Vec<&Row> =
            by_take.iter().flat_map(|(_, rows)| spread(rows, MOST_OWN).copied()).collect();
        let start = |row: &&Row| {
            let is_fresh = |row: &Row| frame_with(row, step?).map(|frame| frame.fresh);
            let own = self
                .mending
                .rows
                .iter()
                .flatten()
                .filter(|it| it.demo == row.demo && it.actor() == row.actor());
            let earlier =
                own.rev().filter(|it| it.entry < row.entry && is_fresh(row) == Some(false));
            earlier.take_while(|it| is_fresh(it).is_some()).find(|it| is_fresh(it) == Some(true))
        };
        let starts: Vec<&Row> = rows.iter().filter_map(start).collect();
        rows.extend(starts);
        rows
    }

    /// The moments at which the author, in control, did as the planner wanted.
    pub fn agreed(&self) -> impl Iterator<Item = &'a Row> {
        self.mending.rows.iter().flatten().filter(|row| row.verdict == Verdict::Agreed)
    }

    /// The conditions under which a change is to apply: where `step` starts, or with none, at any moment.
    pub fn likenesses(
        &self,
        step: Option<Id>,
        view: &Viewpoint<'_>,
        topic: &Topic,
        caution: Caution,
    ) -> Vec<Likeness> {
        let rows = self.rows(step);
        let shown: Vec<Spot> = rows.iter().filter_map(|row| view(row)).collect();
        if shown.is_empty() || (step.is_some() && shown.len() < rows.len()) {
            return Vec::new();
        }
        let level = spread(&self.mending.rows[self.take], MOST_OWN)
            .chain(self.mending.rows[self.take].last());
        let mut moments = Moments {
            shown,
            level: level.map(|row| row.spot(&[])).collect(),
            ..Moments::default()
        };
        let is_apart = |row: &&Row| {
            let lag = if step.is_some() { 0 } else { LAG };
            let is_close =
                |own: &&Row| own.entry.saturating_sub(lag) <= row.entry && row.entry <= own.entry;
            !rows
                .iter()
                .filter(|own| own.demo == row.demo && own.actor() == row.actor())
                .any(is_close)
        };
        let takes = || self.mending.rows.iter().enumerate();
        let usual: Vec<&Row> =
            self.mending.usual.iter().filter(|row| self.may_bear(row, step)).collect();
        let lead_ups =
            takes().flat_map(|(_, rows)| rows).filter(|row| row.verdict == Verdict::Usual);
        let lead_ups: Vec<&Row> =
            lead_ups.filter(|row| self.may_bear(row, step)).filter(is_apart).collect();
        let ratio = usual.len().min(MOST_USUAL) as f64 / lead_ups.len().clamp(1, MOST_USUAL) as f64;
        for (rows, weight) in [(usual, 1.0), (lead_ups, ratio.clamp(1.0, LEAD_UP))] {
            for row in spread(&rows, MOST_USUAL) {
                match view(row) {
                    Some(spot) => moments.others.push((spot, Stake::Usual(weight))),
                    None => moments.unaffected += weight,
                }
            }
        }
        for (place, own) in takes() {
            let agreed =
                own.iter().filter(|row| matches!(row.verdict, Verdict::Agreed | Verdict::Near));
            let is_shown = |row: &&Row| rows.iter().any(|own| std::ptr::eq(*own, *row));
            let agreed = agreed.filter(|row| self.may_bear(row, step) && !is_shown(row));
            let spots: Vec<Spot> = agreed.filter_map(view).collect();
            let spots: Vec<Spot> = spread(&spots, MOST_OWN).cloned().collect();
            let stake = match self.mending.takes[place].demo.cmp(&self.seed.demo) {
                std::cmp::Ordering::Less => Stake::Newer(AGAINST),
                std::cmp::Ordering::Equal => Stake::Against(AGAINST),
                std::cmp::Ordering::Greater => {
                    Stake::Against(AGAINST_OLDER / spots.len().max(1) as f64)
                }
            };
            moments.others.extend(spots.into_iter().map(|spot| (spot, stake)));
        }
        let end = self.mending.rows[self.take].iter().rfind(|row| row.actor() == self.seed.actor());
        let end = end.filter(|row| {
            row.verdict == Verdict::Unsure && row.intent.was.is_none() && self.shown.is_some()
        });
        moments.others.extend(
            end.filter(|_| step.is_none())
                .and_then(view)
                .map(|it| (it, Stake::Against(AGAINST_THE_END))),
        );
        likeness::search(self.corpus, &moments, topic, caution)
    }

    /// Whether this step starts there, or with no step, whether the actor is of the seed's kind.
    fn may_bear(&self, row: &Row, step: Option<Id>) -> bool {
        let kind = |row: &Row| {
            self.corpus.entity(row.demo, row.entry, row.actor()).map(|actor| &actor.kind)
        };
        step.map_or_else(
            || kind(row) == kind(self.seed),
            |step| frame_with(row, step).is_some_and(|frame| frame.fresh),
        )
    }

    /// A change for each of these conditions.
    pub fn under(
        &self,
        likenesses: &[Likeness],
        change: impl Fn(&Likeness) -> Option<Change>,
    ) -> Vec<Change> {
        let overlap = |a: &Likeness, b: &Likeness| {
            let mut tests = a.condition.iter().flat_map(Expr::conjuncts);
            tests.any(|test| b.condition.iter().any(|other| other.conjuncts().contains(&test)))
        };
        let under = |likeness: &Likeness| {
            let others = likenesses
                .iter()
                .filter(|it| !overlap(it, likeness) && it.bits < likeness.bits + RIVALRY);
            let rival: Option<Expr> = others.filter_map(|other| other.condition.clone()).next();
            let change = change(likeness)?;
            Some(Change {
                bits: change.bits + likeness.bits,
                rivals: likeness.condition.clone().zip(rival),
                ..change
            })
        };
        likenesses.iter().filter_map(under).collect()
    }

    pub fn change(&self, behavior: Id, step: Step, place: Place, bits: f64) -> Change {
        let opening =
            self.akin.iter().filter(|row| row.verdict == Verdict::Disputed { opens: true });
        let moment = |row: &&Row| -> Moment {
            let demo = &self.corpus.demos[row.demo];
            row.act.map_or_else(|| idle_moment(demo, row.entry), |act| demo.moment(act))
        };
        let sources = opening.filter(|_| place != Place::Nowhere).map(moment).collect();
        let mut change = Change { behavior, step, place, bits, sources, rivals: None };
        if place.adds() {
            let (demo, steps) = (
                &self.corpus.demos[self.seed.demo],
                self.behavior(behavior).map_or(&[][..], |it| &it.steps),
            );
            let id = |turn| {
                Id::of(format_args!("{behavior} {} {} {turn}", demo.name, change.step.task.name()))
            };
            change.step.id = (0..=steps.len())
                .map(id)
                .find(|id| steps.iter().all(|it| it.id != *id))
                .unwrap_or_default();
        }
        change
    }
}

/// The goal in which this step has the actor.
pub(super) fn frame_with(row: &Row, step: Id) -> Option<&Frame> {
    row.intent.frames.iter().rfind(|frame| frame.step.as_ref().is_some_and(|(id, _)| *id == step))
}

/// The arguments that are words of the game's own choosing, which tell one use of an action from another.
pub(super) fn words(corpus: &Corpus<'_>, row: &Row, call: &Call) -> Vec<Name> {
    let texts = call.args.iter().filter_map(|arg| arg.as_text());
    texts
        .filter(|text| corpus.entity(row.demo, row.entry, text).is_none() && !text.contains(' '))
        .cloned()
        .collect()
}
