//! The few ways of reading each goal's cases, among which running the planner decides.

use std::collections::BTreeSet;

use super::{Lesson, Reading, pieces, sorts, variants};
use crate::{
    game::{
        GoalType, Name,
        workers::{Shared, Workers},
    },
    learn::{
        corpus::{Corpus, Pursuit},
        grouped,
    },
    library::{Behavior, Id, Step},
};

/// One reading of a goal's cases.
pub(in crate::learn) struct Finalist {
    pub behaviors: Vec<Behavior>,
    /// In bits.
    pub length: f64,
    /// It does the actions of its subgoals itself.
    pub is_flat: bool,
    /// It makes standing rules of steps that were never seen to recur.
    pub adds_loops: bool,
}

/// For each goal, its finalists. The first keeps closest to what was shown.
pub(in crate::learn) fn finalists(
    corpus: &Corpus<'_>,
    cases_off: &BTreeSet<Id>,
    workers: &Shared<'_>,
) -> Vec<Vec<Finalist>> {
    let teaching = corpus.pursuits.iter().filter(|pursuit| !cases_off.contains(&pursuit.id));
    let by_goal = grouped(teaching.map(|pursuit| (&pursuit.goal.name, pursuit)));
    let thin = pieces::thin_goals(corpus, &by_goal);
    let goals: Vec<(&GoalType, &[&Pursuit])> = by_goal
        .iter()
        .filter_map(|(name, cases)| Some((corpus.game.goal(name)?, &cases[..])))
        .collect();
    let top = goals.iter().position(|(goal, _)| goal.name == corpus.top.name);
    // The flat reading of the top goal is one more piece of work beside the goals.
    let mut all = workers.map(goals.len() + usize::from(top.is_some()), |place| {
        let (goal, cases) =
            goals[if place < goals.len() { place } else { top.unwrap_or_default() }];
        let whole =
            whole_lesson(corpus, goal, cases, &thin, cases_off, place == goals.len(), workers);
        whole
            .filter(|_| !workers.is_cancelled())
            .map_or_else(Vec::new, |whole| readings(&whole, place == goals.len()))
    });
    if let Some(top) = top {
        let flat = all.pop().unwrap_or_default();
        all[top].extend(flat);
    }
    all.retain(|finalists| !finalists.is_empty());
    all
}

/// `None` for a flat lesson that would be the same as the other.
fn whole_lesson<'a>(
    corpus: &'a Corpus<'a>,
    goal: &'a GoalType,
    cases: &[&'a Pursuit],
    thin: &BTreeSet<Name>,
    cases_off: &BTreeSet<Id>,
    is_flat: bool,
    workers: &'a Shared<'a>,
) -> Option<Lesson<'a>> {
    let is_thin = thin.contains(&goal.name);
    let cases: Vec<&Pursuit> =
        cases.iter().copied().filter(|case| !is_thin || pieces::is_thin(corpus, case)).collect();
    let mut pieces = pieces::of(corpus, &cases, thin);
    if is_flat {
        // A goal without a condition cannot have been suggested, so it is the author's word on how the work divides.
        let subgoals = pieces.iter().filter_map(|piece| corpus.game.goal(piece.task.goal()?));
        // Nor can one set of reflexes stand for those of several goals.
        let walks = corpus.game.actions.iter().any(|action| action.skill.is_some());
        let has_reflexes = !walks && corpus.game.actions.iter().any(|action| action.is_key());
        if has_reflexes
            || subgoals.clone().next().is_none()
            || subgoals.clone().any(|goal| goal.success.is_none())
        {
            return None;
        }
        pieces = pieces::flat(corpus, &cases, thin, cases_off);
    }
    let is_ever_met = goal.success.is_some() && cases.iter().any(|case| case.met);
    Some(Lesson {
        is_ever_met,
        corpus,
        workers,
        goal,
        id: Id::default(),
        cases,
        pieces,
        thin: is_thin,
        team: false,
    })
}

fn readings(whole: &Lesson<'_>, is_flat: bool) -> Vec<Finalist> {
    let lessons = variants::split(whole);
    let sorted: Vec<_> = lessons.iter().map(sorts::of).collect();
    let mut as_shown = Vec::new();
    for (lesson, sorts) in lessons.iter().zip(&sorted) {
        let (behavior, length) = lesson.behavior(sorts.clone(), Reading::AsShown);
        // Several steps that nothing tells when to take are better kept as the sequences that were shown.
        // Nearly anything tells one case from the others, so a guard that rests on one is no better than a chance.
        let rests_on_one =
            |step: &Step| step.guard.is_some() && !step.waits && step.evidence.support < 2;
        let is_unexplained =
            |step: &&Step| !step.repeat && (step.chance.is_some() || rests_on_one(step));
        if behavior.steps.iter().filter(is_unexplained).count() < 2 {
            as_shown.push((behavior, length, lesson.clone()));
            continue;
        }
        for lesson in variants::by_sequence(lesson) {
            let (behavior, length) = lesson.behavior(sorts::of(&lesson), Reading::AsShown);
            as_shown.push((behavior, length, lesson));
        }
    }
    let as_shown = finalist(as_shown, is_flat);
    if !may_be_rules(whole, &as_shown) {
        return vec![as_shown];
    }
    let as_rules = |lesson: Lesson<'_>, sorts| {
        let (behavior, length) = lesson.behavior(sorts, Reading::Rules);
        (behavior, length)
    };
    let rules: Vec<(Behavior, f64)> =
        if lessons.len() == 1 || whole.goal.name == whole.corpus.top.name {
            lessons.into_iter().zip(sorted).map(|(lesson, sorts)| as_rules(lesson, sorts)).collect()
        } else {
            // Rules can say for themselves what tells the ways apart.
            let lesson = whole.of(&(0..whole.cases.len()).collect::<Vec<_>>());
            let sorts = sorts::of(&lesson);
            vec![as_rules(lesson, sorts)]
        };
    // Where nothing loops, rules that leave a step out are only a sequence with a hole in it.
    let loops = as_shown.behaviors.iter().flat_map(|it| &it.steps).any(|step| step.repeat);
    if !loops && rules.iter().any(|(behavior, _)| !behavior.left_out.is_empty()) {
        return vec![as_shown];
    }
    let length = rules.iter().map(|(_, length)| length).sum();
    let behaviors = rules.into_iter().map(|(behavior, _)| behavior).collect();
    vec![as_shown, Finalist { behaviors, length, is_flat, adds_loops: !loops }]
}

fn finalist(mut variants: Vec<(Behavior, f64, Lesson<'_>)>, is_flat: bool) -> Finalist {
    variants::tell_apart(&mut variants);
    let length = variants.iter().map(|(_, length, _)| length).sum();
    Finalist {
        behaviors: variants.into_iter().map(|(behavior, ..)| behavior).collect(),
        length,
        is_flat,
        adds_loops: false,
    }
}

/// Whether some step runs once, in a behavior that may as well be answering to the state throughout.
fn may_be_rules(whole: &Lesson<'_>, as_shown: &Finalist) -> bool {
    let steps = || as_shown.behaviors.iter().flat_map(|behavior| &behavior.steps);
    let ends_by_itself = whole.goal.success.is_some() || whole.goal.ongoing;
    let branches = as_shown.behaviors.len() > 1
        || steps().any(|step| step.guard.is_some() || step.chance.is_some());
    let loops = steps().any(|step| step.repeat);
    !whole.thin && steps().any(|step| !step.repeat) && (loops || (ends_by_itself && branches))
}
