//! Learns a few competing sets of behaviors for each goal. `evaluate` chooses among them by replay.

use std::collections::BTreeSet;

use super::{Structure, TrainingSet, clusters, occurrences, variants};
use crate::{
    game::{
        GoalType, Name,
        workers::{DynWorkers, Workers},
    },
    learn::{
        corpus::{Corpus, DemoCase},
        grouped,
        keys::needs_reflexes,
    },
    library::{Behavior, Id, Step},
};

/// One set of behaviors that could explain a goal's cases.
pub(in crate::learn) struct Finalist {
    pub behaviors: Vec<Behavior>,
    /// Its description length, in bits.
    pub length: f64,
    /// It does its subgoals' actions itself, instead of calling the subgoals.
    pub is_flat: bool,
    /// It makes standing rules of steps that were never seen to recur.
    pub adds_loops: bool,
}

/// For each goal, its finalists. The first keeps closest to what was shown.
pub(in crate::learn) fn finalists(
    corpus: &Corpus<'_>,
    cases_off: &BTreeSet<Id>,
    workers: &DynWorkers<'_>,
) -> Vec<Vec<Finalist>> {
    let teaching = corpus.cases.iter().filter(|case| !cases_off.contains(&case.id));
    let by_goal = grouped(teaching.map(|case| (&case.goal.name, case)));
    let wrapper_goals = occurrences::find_wrapper_goals(corpus, &by_goal);
    let goals: Vec<(&GoalType, &[&DemoCase])> = by_goal
        .iter()
        .filter_map(|(name, cases)| Some((corpus.game.goal(name)?, &cases[..])))
        .collect();
    let top = goals.iter().position(|(goal, _)| goal.name == corpus.top.name);
    // One extra job learns the flat finalists of the top goal.
    let mut all = workers.map(goals.len() + usize::from(top.is_some()), |index| {
        let (goal, cases) =
            goals[if index < goals.len() { index } else { top.unwrap_or_default() }];
        let whole = training_set(
            corpus,
            goal,
            cases,
            &wrapper_goals,
            cases_off,
            index == goals.len(),
            workers,
        );
        whole
            .filter(|_| !workers.is_cancelled())
            .map_or_else(Vec::new, |whole| finalists_of(&whole, index == goals.len()))
    });
    if let Some(top) = top {
        let flat = all.pop().unwrap_or_default();
        all[top].extend(flat);
    }
    all.retain(|finalists| !finalists.is_empty());
    all
}

/// All of a goal's cases as one training set. With `is_flat`, `None` if its subgoals are absent or
/// must be kept.
fn training_set<'a>(
    corpus: &'a Corpus<'a>,
    goal: &'a GoalType,
    cases: &[&'a DemoCase],
    wrapper_goals: &BTreeSet<Name>,
    cases_off: &BTreeSet<Id>,
    is_flat: bool,
    workers: &'a DynWorkers<'a>,
) -> Option<TrainingSet<'a>> {
    let is_wrapper = wrapper_goals.contains(&goal.name);
    let cases: Vec<&DemoCase> = cases
        .iter()
        .copied()
        .filter(|case| !is_wrapper || occurrences::is_wrapper(corpus, case))
        .collect();
    let mut occurrences = occurrences::of(corpus, &cases, wrapper_goals);
    if is_flat {
        // A goal without a success condition cannot have been suggested, so the author chose it,
        // and it is kept.
        let subgoals =
            occurrences.iter().filter_map(|occurrence| corpus.game.goal(occurrence.task.goal()?));
        // Subgoals that are learned as reflexes are kept too, since one set of reflexes cannot
        // replace several.
        if needs_reflexes(corpus.game)
            || subgoals.clone().next().is_none()
            || subgoals.clone().any(|goal| goal.success.is_none())
        {
            return None;
        }
        occurrences = occurrences::flat(corpus, &cases, wrapper_goals, cases_off);
    }
    let is_ever_met = goal.success.is_some() && cases.iter().any(|case| case.met);
    Some(TrainingSet {
        is_ever_met,
        corpus,
        workers,
        goal,
        id: Id::default(),
        cases,
        occurrences,
        is_wrapper,
        team: false,
    })
}

/// The finalists for one goal: its cases as they were shown, and perhaps also as standing rules.
fn finalists_of(whole: &TrainingSet<'_>, is_flat: bool) -> Vec<Finalist> {
    let training_sets = variants::split(whole);
    let clustered: Vec<_> = training_sets.iter().map(clusters::of).collect();
    let mut as_shown = Vec::new();
    for (training, clusters) in training_sets.iter().zip(&clustered) {
        let (behavior, length) = training.behavior(clusters.clone(), Structure::AsShown);
        // If several steps have no guard to explain them, each demonstrated sequence becomes its
        // own behavior. A guard with one example counts as none, since almost anything separates
        // one case from the rest.
        let rests_on_one =
            |step: &Step| step.guard.is_some() && !step.waits && step.evidence.support < 2;
        let is_unexplained =
            |step: &&Step| !step.repeats() && (step.chance.is_some() || rests_on_one(step));
        if behavior.steps.iter().filter(is_unexplained).count() < 2 {
            as_shown.push((behavior, length, training.clone()));
            continue;
        }
        for training in variants::by_sequence(training) {
            let (behavior, length) = training.behavior(clusters::of(&training), Structure::AsShown);
            as_shown.push((behavior, length, training));
        }
    }
    let as_shown = finalist(as_shown, is_flat);
    if !may_be_rules(whole, &as_shown) {
        return vec![as_shown];
    }
    let as_rules = |training: TrainingSet<'_>, clusters| {
        let (behavior, length) = training.behavior(clusters, Structure::Rules);
        (behavior, length)
    };
    let rules: Vec<(Behavior, f64)> =
        if training_sets.len() == 1 || whole.goal.name == whole.corpus.top.name {
            training_sets
                .into_iter()
                .zip(clustered)
                .map(|(training, clusters)| as_rules(training, clusters))
                .collect()
        } else {
            // The rules' guards can tell the variants apart, so one behavior covers them all.
            let training = whole.of(&(0..whole.cases.len()).collect::<Vec<_>>());
            let clusters = clusters::of(&training);
            vec![as_rules(training, clusters)]
        };
    // If nothing loops, rules that leave a step out are just an incomplete sequence.
    let loops = as_shown.behaviors.iter().flat_map(|it| &it.steps).any(|step| step.repeats());
    if !loops && rules.iter().any(|(behavior, _)| !behavior.left_out.is_empty()) {
        return vec![as_shown];
    }
    let length = rules.iter().map(|(_, length)| length).sum();
    let behaviors = rules.into_iter().map(|(behavior, _)| behavior).collect();
    vec![as_shown, Finalist { behaviors, length, is_flat, adds_loops: !loops }]
}

fn finalist(mut variants: Vec<(Behavior, f64, TrainingSet<'_>)>, is_flat: bool) -> Finalist {
    variants::learn_preferences(&mut variants);
    let length = variants.iter().map(|(_, length, _)| length).sum();
    Finalist {
        behaviors: variants.into_iter().map(|(behavior, ..)| behavior).collect(),
        length,
        is_flat,
        adds_loops: false,
    }
}

/// Whether to try standing rules too: some step runs once, in a behavior that loops or branches.
fn may_be_rules(whole: &TrainingSet<'_>, as_shown: &Finalist) -> bool {
    let steps = || as_shown.behaviors.iter().flat_map(|behavior| &behavior.steps);
    let ends_by_itself = whole.goal.success.is_some() || whole.goal.ongoing;
    let branches = as_shown.behaviors.len() > 1
        || steps().any(|step| step.guard.is_some() || step.chance.is_some());
    let loops = steps().any(|step| step.repeats());
    !whole.is_wrapper
        && steps().any(|step| !step.repeats())
        && (loops || (ends_by_itself && branches))
}
