//! The decision table: the training data for one kind of actor's rules. Each row is a point at
//! which the actor could have been given an order, with what it was given and a weight.
//!
//! A row holds what the planner would see. `timeline` finds the rows, `candidates` works out what
//! each step could have done in them, `groups` counts who was ready to act together, and
//! `saving` finds where the stock was kept for something dearer.

mod candidates;
mod groups;
mod saving;
mod timeline;

use rustc_hash::FxHashMap;

pub(super) use candidates::RuleCandidate;
pub(in crate::learn) use candidates::{in_stock, is_affordable, possible};
pub(super) use timeline::samples;

use self::timeline::{ActorStatus, Segment};
use super::{
    StepOccurrence, TrainingSet,
    clusters::{ClusterForm, StepCluster},
};
use crate::{
    game::{Entity, Name, Value},
    learn::{
        corpus::DecisionPoint,
        guard::{self, Column, Fold, StepTraits},
        median,
        priors::Prior,
        sample_evenly,
    },
    trace::ActionEnding,
};

/// About how many rows are sampled from one step's starts. `MAX_WAITS` is the same for the rows at
/// which a step, or no step, continued.
const MAX_STARTS: f64 = 2000.0;
const MAX_WAITS: f64 = 100.0;
/// A row's cost grows with the entities in its state. Above this many, proportionally fewer starts
/// are sampled, though never fewer than waits.
const FEW_ENTITIES: f64 = 12.0;
/// The weight of the end of a goal without a success condition. Such a goal ends only when no rule
/// starts, so its end is evidence against them all.
const ENDING: f64 = 2.0;
/// What each bit of naming an order adds to its weight. A mistake costs about five bits.
const RARITY: f64 = 0.2;
/// The weight of an order that makes the first actor of a kind.
const FIRST_OF_A_KIND: f64 = 3.0;

/// The examples from which the standing rules of one kind of actor are learned.
pub(super) struct DecisionTable<'a> {
    /// In the order of time.
    pub rows: Vec<DecisionRow>,
    /// The steps that may become rules.
    pub candidates: Vec<RuleCandidate<'a>>,
    /// The features that are the same whichever step is asked about.
    pub columns: Vec<Column>,
    /// Each row's fold for cross-validation. Empty if there is only one trace.
    pub folds: Vec<Fold>,
}

/// One actor at one decision point.
pub(super) struct DecisionRow {
    pub point: DecisionPoint,
    pub case: usize,
    /// The step that it was doing when the entry began.
    pub running: Option<RowStep>,
    /// What it was given.
    pub taken: Option<RowStep>,
    /// One ordinary decision weighs 1.
    pub weight: f64,
    /// How many rows it represents after sampling.
    pub sample_weight: f64,
    /// The weight of the wait that its order ended. A rule list that misses the order is charged
    /// this too.
    pub waited: f64,
    /// How many actors of its kind were busy then.
    pub busy: u32,
    /// How long the actor was idle in the segment that the row represents.
    pub idle_for: f64,
    /// The occurrence that it was about to be given, if the row falls within the reaction time.
    pub before: Option<usize>,
}

/// An occurrence that a row's actor was doing or was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RowStep {
    pub occurrence: usize,
    /// Its index among the table's candidates. `None` for a step that runs once.
    pub candidate: Option<usize>,
}

impl DecisionRow {
    pub fn takes(&self, candidate: usize) -> bool {
        self.taken.is_some_and(|step| step.candidate == Some(candidate))
    }

    pub fn runs(&self, candidate: usize) -> bool {
        self.running.is_some_and(|step| step.candidate == Some(candidate))
    }
}

impl<'a> DecisionTable<'a> {
    /// `ruled` are the clusters that may become rules. With no kind, the table is for a subgoal of
    /// the whole team.
    pub fn of(
        training: &TrainingSet<'a>,
        clusters: &[StepCluster],
        kind: Option<&Name>,
        ruled: &[usize],
    ) -> Self {
        let corpus = training.corpus;
        let is_own = |occurrence: &usize| training.occurrences[*occurrence].kind.as_ref() == kind;
        let ruled: Vec<usize> = ruled
            .iter()
            .copied()
            .filter(|cluster| clusters[*cluster].occurrences.iter().any(is_own))
            .collect();
        let mut steps = vec![None; training.occurrences.len()];
        for (index, cluster) in
            clusters.iter().enumerate().filter(|(_, cluster)| cluster.form != ClusterForm::Dropped)
        {
            let candidate = ruled.iter().position(|it| *it == index);
            for occurrence in &cluster.occurrences {
                steps[*occurrence] = Some(RowStep { occurrence: *occurrence, candidate });
            }
        }
        let segments = timeline::segments(training, kind, &clusters[ruled[0]].occurrences);
        let rows = rows(training, &segments, &steps);

        let points: Vec<&DecisionPoint> = rows.iter().map(|row| &row.point).collect();
        let mut features = guard::features(corpus, &points, &StepTraits::default(), &[]);
        features.retain(|feature| !feature.is_step_specific());
        let columns =
            Column::table(corpus, features, &points.iter().copied().map(Some).collect::<Vec<_>>());
        let mut candidates = training.map(ruled.len(), |candidate| {
            let occurrences =
                clusters[ruled[candidate]].occurrences.iter().copied().filter(is_own).collect();
            let mut own = RuleCandidate::new(
                training,
                clusters,
                ruled[candidate],
                candidate,
                occurrences,
                &rows,
                &columns,
            );
            own.add_group_column(training, &segments, &rows, candidate);
            own
        });
        for row in &rows {
            let [running, taken] = [row.running, row.taken].map(|step| step?.candidate);
            if let Some((running, taken)) =
                running.zip(taken).filter(|(running, taken)| running != taken)
            {
                candidates[running].may_yield |= candidates[taken].cancels;
            }
        }
        let is_checked = corpus.uses(Prior::HeldOut)
            && rows.iter().any(|row| row.point.demo != rows[0].point.demo);
        let fold = |DecisionRow { point, .. }: &DecisionRow| {
            Fold::of(point.demo, point.entry, corpus.demos[point.demo].len())
        };
        let folds = rows.iter().filter(|_| is_checked).map(fold).collect();
        Self { rows, candidates, columns, folds }
    }
}

/// Samples and weights the rows. `steps` has an item for each occurrence, which is `None` if its
/// cluster was dropped.
fn rows(
    training: &TrainingSet<'_>,
    segments: &[Segment<'_>],
    steps: &[Option<RowStep>],
) -> Vec<DecisionRow> {
    let corpus = training.corpus;
    let step = |occurrence: Option<usize>| steps[occurrence?];
    // If nothing is ever interrupted, a step that continues is no evidence.
    let may_interrupt =
        training.team || segments.iter().any(|it| it.status.running.and(it.status.taken).is_some());
    let counts = |segment: &&Segment<'_>| match segment.status {
        ActorStatus { taken: Some(occurrence), .. } => steps[occurrence].is_some(),
        ActorStatus { running: Some(occurrence), .. } => {
            may_interrupt && steps[occurrence].is_some()
        }
        _ => true,
    };
    let stratum = |ActorStatus { running, taken }: ActorStatus| {
        (taken.is_some(), step(taken.or(running)).map(|it| it.candidate))
    };
    let mut sizes: FxHashMap<_, f64> = FxHashMap::default();
    for segment in segments.iter().filter(counts) {
        *sizes.entry(stratum(segment.status)).or_default() += 1.0;
    }

    let (mut rows, mut waited) = (Vec::new(), FxHashMap::<usize, f64>::default());
    let idle = actor_counts(segments, |status| status == ActorStatus::default());
    let busy = actor_counts(segments, |status| status.running.is_some());
    let all_starts: f64 =
        sizes.iter().filter(|((is_start, _), _)| *is_start).map(|(_, size)| size).sum();
    let entities = |occurrence: &StepOccurrence| {
        corpus.demos[occurrence.point.demo].state(occurrence.point.entry).entity_count() as f64
    };
    let size_factor = (median(sample_evenly(&training.occurrences, 20).map(entities).collect())
        / FEW_ENTITIES)
        .max(1.0);
    let most_starts = (MAX_STARTS / size_factor).max(MAX_WAITS);
    for (index, segment) in segments.iter().filter(counts).enumerate() {
        let Segment { case, actor, status, .. } = *segment;
        let (demo, running) = (&corpus.demos[training.cases[case].demo], step(status.running));
        let stays_idle = || actor.is_some_and(|actor| demo.stays_idle(actor, segment.entries.end));
        let about_to_act = segment.next.is_some() || (running.is_none() && !stays_idle());
        let mut moments = if status.taken.is_some() {
            Vec::new()
        } else {
            samples(demo, segment.entries.clone(), demo.reaction_window(), about_to_act)
        };
        moments.retain(|moment| !moment.is_hesitation || segment.next.is_some());
        for moment in &mut moments {
            // Idle actors are often overlooked together, so they are not independent evidence.
            let crowd = if running.is_none() { idle[&(case, moment.entry)] } else { 1 };
            moment.weight *= case_weight(training, case)
                / f64::from(crowd).powf(if moment.is_hesitation { 1.0 } else { 0.5 });
        }
        if let Some(next) = segment.next.filter(|_| status == ActorStatus::default()) {
            waited.insert(next, moments.iter().map(|moment| moment.weight).sum());
        }
        let (size, most) =
            (sizes[&stratum(status)], if status.taken.is_some() { most_starts } else { MAX_WAITS });
        let sample_weight = (size / most).max(1.0);
        // Sampling by the golden ratio avoids aliasing with any periodic pattern of starts and
        // waits.
        if (index as f64 * 0.618_034).fract() * sample_weight >= 1.0 {
            continue;
        }
        if let Some(taken) = step(status.taken) {
            let occurrence = &training.occurrences[taken.occurrence];
            let act = &demo.acts[occurrence.acts[0]];
            // An order to a group weighs less than separate orders would. One that failed may not
            // have been meant.
            let discount = if act.ending == ActionEnding::Failed { 2.0 } else { 1.0 };
            let weight = sample_weight / (act.group_size as f64).sqrt() / discount
                * case_weight(training, case)
                * rarity(size, all_starts)
                * importance(training, occurrence);
            rows.push(DecisionRow {
                point: occurrence.point.clone(),
                case,
                running,
                taken: Some(taken),
                weight,
                sample_weight,
                waited: waited.remove(&taken.occurrence).unwrap_or(0.0) * sample_weight,
                busy: 0,
                idle_for: 0.0,
                before: None,
            });
            continue;
        }
        for sample in moments {
            rows.push(DecisionRow {
                point: corpus.point(training.cases[case], sample.entry, actor),
                case,
                running,
                taken: None,
                weight: sample_weight * sample.weight,
                sample_weight,
                waited: 0.0,
                busy: busy.get(&(case, sample.entry)).copied().unwrap_or(0),
                idle_for: if running.is_none() {
                    demo.time(segment.entries.end) - demo.time(segment.entries.start)
                } else {
                    0.0
                },
                before: segment.next.filter(|_| sample.is_hesitation),
            });
        }
    }
    rows.extend(endings(training, segments));
    rows.sort_by_key(|row| (row.point.demo, row.point.entry));
    rows
}

/// The weight factor for a rare order, which takes more bits to encode where the rules miss it. An
/// order that was given only once may be noise, and gets none.
fn rarity(starts: f64, all_starts: f64) -> f64 {
    1.0 + RARITY * (1.0 - 1.0 / starts) * (all_starts / starts).log2()
}

/// The weight factor for an order that makes the first actor of a kind, since all later orders to
/// that kind depend on it.
fn importance(training: &TrainingSet<'_>, occurrence: &StepOccurrence) -> f64 {
    let (corpus, context) = (training.corpus, training.corpus.context(&occurrence.point));
    let is_own =
        |entity: &Entity| corpus.own_side.iter().all(|side| context.eval_on(side, entity).holds());
    let is_first = |kind: &Name| {
        corpus.actor_kinds.contains(kind) && !context.state.of_kind(Some(kind)).any(is_own)
    };
    if corpus.uses(Prior::Shortage)
        && occurrence.call.args.iter().filter_map(Value::as_text).any(is_first)
    {
        FIRST_OF_A_KIND
    } else {
        1.0
    }
}

/// A demonstration that did not reach its goal, where others did, has half the weight.
fn case_weight(training: &TrainingSet<'_>, case: usize) -> f64 {
    if training.is_ever_met && !training.cases[case].met && training.cases[case].outermost {
        0.5
    } else {
        1.0
    }
}

/// How many actors' statuses pass a test, by case and entry.
fn actor_counts(
    segments: &[Segment<'_>],
    test: fn(ActorStatus) -> bool,
) -> FxHashMap<(usize, usize), u32> {
    let mut counts = FxHashMap::default();
    for segment in segments.iter().filter(|segment| test(segment.status)) {
        for entry in segment.entries.clone() {
            *counts.entry((segment.case, entry)).or_default() += 1;
        }
    }
    counts
}

/// For a goal without a success condition, a row for each actor at the end of each case.
fn endings(training: &TrainingSet<'_>, segments: &[Segment<'_>]) -> Vec<DecisionRow> {
    let mut rows = Vec::new();
    for own in segments.chunk_by(|a, b| (a.case, a.actor) == (b.case, b.actor)) {
        let (case, actor) = (training.cases[own[0].case], own[0].actor);
        let demo = &training.corpus.demos[case.demo];
        let entry = case.entries.end.min(demo.len() - 1);
        let is_there = actor.is_none_or(|actor| demo.state(entry).entity(actor).is_some());
        if training.goal.success.is_none()
            && !training.goal.ongoing
            && case.met
            && is_there
            && case.entries.end + 1 < demo.len()
        {
            let point = training.corpus.point_at_start(case, entry, actor);
            rows.push(DecisionRow {
                point,
                case: own[0].case,
                running: None,
                taken: None,
                weight: ENDING,
                sample_weight: 1.0,
                waited: 0.0,
                busy: 0,
                idle_for: 0.0,
                before: None,
            });
        }
    }
    rows
}
