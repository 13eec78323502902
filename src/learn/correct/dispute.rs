//! A dispute between the author and the planner, and the examples on which changes to settle it are
//! judged.

use super::{
    Corrector,
    change::{Placement, StepChange},
    idle_moment,
    replay::{ReplayRow, RowLabel},
    run::LAG,
    scope::{self, Caution, ChangeScope, Penalty, ScopeExamples},
};
use crate::{
    game::{Call, Expr, Name},
    learn::{
        corpus::{Corpus, DecisionPoint},
        grouped,
        guard::StepTraits,
        sample_evenly,
    },
    library::{Behavior, Id, Moment, Step},
    planner::LiveGoal,
};

/// How many usual rows a condition is judged on: this many from the demonstrations, and this many
/// from the lead-ups, which are the entries before the author took over.
const MAX_USUAL: usize = 120;
/// How many positive examples are sampled from one correction, and how many negative ones.
const MAX_OWN: usize = 16;
/// The greatest weight of a lead-up's row. It counts for more than a demonstration's because it is
/// from the same level as the correction.
const LEAD_UP: f64 = 4.0;
/// The cost, in bits, of contradicting one row of this or a newer correction, and of contradicting
/// all the rows of an older one.
const AGAINST: f64 = 12.0;
const AGAINST_OLDER: f64 = 5.0;
/// The cost of contradicting the last row. It is less, since the author may have been about to act
/// again.
const AGAINST_THE_END: f64 = 3.0;
/// A condition within this many bits of the best is worth asking the author about.
const RIVAL_MARGIN: f64 = 1.0;

/// A group of similar rows at which the author did something other than the planner wanted. Its
/// methods, here and in the sibling modules, propose changes that would settle it.
pub(super) struct Dispute<'a> {
    pub corrector: &'a Corrector<'a>,
    pub corpus: &'a Corpus<'a>,
    /// The index of its run in the corrector.
    pub run: usize,
    /// The disputed row that the group is built around.
    pub anchor: &'a ReplayRow,
    /// What the author did at the anchor. `None` is a wait.
    pub shown: Option<&'a Call>,
    /// The disputed rows that one change should settle: those like the anchor, in this run and in
    /// older ones.
    pub similar: Vec<&'a ReplayRow>,
}

/// Maps a row to the decision point that some step would see, or to `None` if the change would make
/// no difference there.
pub(super) type RowView<'a> = dyn Fn(&ReplayRow) -> Option<DecisionPoint> + 'a;

impl<'a> Dispute<'a> {
    /// Up to three disputes, from widest to narrowest: all rows like the anchor, those of this run,
    /// and the anchor with the rest of its wait.
    pub fn all(corrector: &'a Corrector<'a>, run: usize, anchor: &'a ReplayRow) -> Vec<Self> {
        let (corpus, shown) = (corrector.corpus, anchor.shown(corrector.corpus));
        let kind = |row: &ReplayRow| {
            corpus.entity(row.demo, row.entry, row.actor()).map(|actor| &actor.kind)
        };
        let is_similar = |row: &&ReplayRow| {
            let same = match (shown, row.shown(corpus)) {
                (Some(own), Some(other)) => {
                    own.name == other.name
                        && words(corpus, anchor, own) == words(corpus, row, other)
                }
                (own, other) => own == other && row.steps().next() == anchor.steps().next(),
            };
            same && kind(row) == kind(anchor) && matches!(row.label, RowLabel::Disputed { .. })
        };
        let rows = &corrector.rows[run];
        let stretch =
            rows.iter().filter(|row| row.actor() == anchor.actor() && row.entry > anchor.entry);
        let stretch = stretch
            .take_while(|row| row.label == RowLabel::Disputed { opens: false })
            .filter(is_similar);
        let mut groups: Vec<Vec<&ReplayRow>> = vec![
            corrector.rows[run..].iter().flatten().filter(is_similar).collect(),
            rows.iter().filter(is_similar).collect(),
            [anchor].into_iter().chain(stretch).collect(),
        ];
        groups.dedup_by_key(|group| group.len());
        groups
            .into_iter()
            .map(|similar| Self { corrector, corpus, run, anchor, shown, similar })
            .collect()
    }

    pub fn behavior(&self, id: Id) -> Option<&'a Behavior> {
        self.corrector.library.behaviors.iter().find(|behavior| behavior.id == id)
    }

    /// A sample of the disputed rows. If `step` was under way at them, also the rows at which it
    /// had started.
    pub fn rows(&self, step: Option<Id>) -> Vec<&'a ReplayRow> {
        let by_run = grouped(self.similar.iter().map(|row| (row.demo, *row)));
        let mut rows: Vec<&ReplayRow> =
            by_run.iter().flat_map(|(_, rows)| sample_evenly(rows, MAX_OWN).copied()).collect();
        let start = |row: &&ReplayRow| {
            let is_fresh = |row: &ReplayRow| frame_with(row, step?).map(|frame| frame.fresh);
            let own = self
                .corrector
                .rows
                .iter()
                .flatten()
                .filter(|it| it.demo == row.demo && it.actor() == row.actor());
            let earlier =
                own.rev().filter(|it| it.entry < row.entry && is_fresh(row) == Some(false));
            earlier.take_while(|it| is_fresh(it).is_some()).find(|it| is_fresh(it) == Some(true))
        };
        let starts: Vec<&ReplayRow> = rows.iter().filter_map(start).collect();
        rows.extend(starts);
        rows
    }

    /// The rows at which the author was in control and did what the planner wanted.
    pub fn agreed(&self) -> impl Iterator<Item = &'a ReplayRow> {
        self.corrector.rows.iter().flatten().filter(|row| row.label == RowLabel::Agreed)
    }

    /// The best conditions to limit a change to. They are evaluated where `step` starts, or with no
    /// step, at every row.
    pub fn scopes(
        &self,
        step: Option<Id>,
        view: &RowView<'_>,
        traits: &StepTraits,
        caution: Caution,
    ) -> Vec<ChangeScope> {
        let rows = self.rows(step);
        let shown: Vec<DecisionPoint> = rows.iter().filter_map(|row| view(row)).collect();
        if shown.is_empty() || (step.is_some() && shown.len() < rows.len()) {
            return Vec::new();
        }
        let level = sample_evenly(&self.corrector.rows[self.run], MAX_OWN)
            .chain(self.corrector.rows[self.run].last());
        let mut examples = ScopeExamples {
            shown,
            level: level.map(|row| row.point(&[])).collect(),
            ..ScopeExamples::default()
        };
        let is_apart = |row: &&ReplayRow| {
            let lag = if step.is_some() { 0 } else { LAG };
            let is_close = |own: &&ReplayRow| {
                own.entry.saturating_sub(lag) <= row.entry && row.entry <= own.entry
            };
            !rows
                .iter()
                .filter(|own| own.demo == row.demo && own.actor() == row.actor())
                .any(is_close)
        };
        let runs = || self.corrector.rows.iter().enumerate();
        let usual: Vec<&ReplayRow> =
            self.corrector.usual.iter().filter(|row| self.is_relevant(row, step)).collect();
        let lead_ups = runs().flat_map(|(_, rows)| rows).filter(|row| row.label == RowLabel::Usual);
        let lead_ups: Vec<&ReplayRow> =
            lead_ups.filter(|row| self.is_relevant(row, step)).filter(is_apart).collect();
        let ratio = usual.len().min(MAX_USUAL) as f64 / lead_ups.len().clamp(1, MAX_USUAL) as f64;
        for (rows, weight) in [(usual, 1.0), (lead_ups, ratio.clamp(1.0, LEAD_UP))] {
            for row in sample_evenly(&rows, MAX_USUAL) {
                match view(row) {
                    Some(point) => examples.others.push((point, Penalty::Usual(weight))),
                    None => examples.unaffected += weight,
                }
            }
        }
        for (index, own) in runs() {
            let agreed =
                own.iter().filter(|row| matches!(row.label, RowLabel::Agreed | RowLabel::Near));
            let is_shown = |row: &&ReplayRow| rows.iter().any(|own| std::ptr::eq(*own, *row));
            let agreed = agreed.filter(|row| self.is_relevant(row, step) && !is_shown(row));
            let points: Vec<DecisionPoint> = agreed.filter_map(view).collect();
            let points: Vec<DecisionPoint> = sample_evenly(&points, MAX_OWN).cloned().collect();
            let penalty = match self.corrector.runs[index].demo.cmp(&self.anchor.demo) {
                std::cmp::Ordering::Less => Penalty::Newer(AGAINST),
                std::cmp::Ordering::Equal => Penalty::Against(AGAINST),
                std::cmp::Ordering::Greater => {
                    Penalty::Against(AGAINST_OLDER / points.len().max(1) as f64)
                }
            };
            examples.others.extend(points.into_iter().map(|point| (point, penalty)));
        }
        let end =
            self.corrector.rows[self.run].iter().rfind(|row| row.actor() == self.anchor.actor());
        let end = end.filter(|row| {
            row.label == RowLabel::Unsure && row.intent.was.is_none() && self.shown.is_some()
        });
        examples.others.extend(
            end.filter(|_| step.is_none())
                .and_then(view)
                .map(|it| (it, Penalty::Against(AGAINST_THE_END))),
        );
        scope::search(self.corpus, &examples, traits, caution)
    }

    /// Whether this step starts at the row, or with no step, whether the row's actor is of the
    /// anchor's kind.
    fn is_relevant(&self, row: &ReplayRow, step: Option<Id>) -> bool {
        let kind = |row: &ReplayRow| {
            self.corpus.entity(row.demo, row.entry, row.actor()).map(|actor| &actor.kind)
        };
        step.map_or_else(
            || kind(row) == kind(self.anchor),
            |step| frame_with(row, step).is_some_and(|frame| frame.fresh),
        )
    }

    /// Makes a change for each scope, adding the scope's cost and noting any unrelated condition
    /// that fits nearly as well.
    pub fn per_scope(
        &self,
        scopes: &[ChangeScope],
        change: impl Fn(&ChangeScope) -> Option<StepChange>,
    ) -> Vec<StepChange> {
        let overlap = |a: &ChangeScope, b: &ChangeScope| {
            let mut tests = a.condition.iter().flat_map(Expr::conjuncts);
            tests.any(|test| b.condition.iter().any(|other| other.conjuncts().contains(&test)))
        };
        let scoped = |scope: &ChangeScope| {
            let others = scopes
                .iter()
                .filter(|it| !overlap(it, scope) && it.bits < scope.bits + RIVAL_MARGIN);
            let rival: Option<Expr> = others.filter_map(|other| other.condition.clone()).next();
            let change = change(scope)?;
            Some(StepChange {
                bits: change.bits + scope.bits,
                rivals: scope.condition.clone().zip(rival),
                ..change
            })
        };
        scopes.iter().filter_map(scoped).collect()
    }

    /// A change whose sources are the dispute's moments. A step that it adds gets a new id.
    pub fn change(&self, behavior: Id, step: Step, placement: Placement, bits: f64) -> StepChange {
        let opening =
            self.similar.iter().filter(|row| row.label == RowLabel::Disputed { opens: true });
        let moment = |row: &&ReplayRow| -> Moment {
            let demo = &self.corpus.demos[row.demo];
            row.act.map_or_else(|| idle_moment(demo, row.entry), |act| demo.moment(act))
        };
        let sources = opening.filter(|_| placement != Placement::Remove).map(moment).collect();
        let mut change = StepChange { behavior, step, placement, bits, sources, rivals: None };
        if placement.adds() {
            let (demo, steps) = (
                &self.corpus.demos[self.anchor.demo],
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

/// The planner's frame in which this step has the actor.
pub(super) fn frame_with(row: &ReplayRow, step: Id) -> Option<&LiveGoal> {
    row.intent.goals.iter().rfind(|frame| frame.step.as_ref().is_some_and(|(id, _)| *id == step))
}

/// The arguments that are fixed words of the game, which tell one use of an action from another.
pub(super) fn words(corpus: &Corpus<'_>, row: &ReplayRow, call: &Call) -> Vec<Name> {
    let texts = call.args.iter().filter_map(|arg| arg.as_text());
    texts
        .filter(|text| corpus.entity(row.demo, row.entry, text).is_none() && !text.contains(' '))
        .cloned()
        .collect()
}
