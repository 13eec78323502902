//! Proves behaviors by running the planner beside the demonstrations. That chooses among each goal's finalists, gives
//! the counts in the script, and makes the report.

mod divergence;
mod evidence;
mod order;
mod replay;

use std::sync::Arc;

pub use evidence::leads_to;
pub(super) use evidence::{Bearing, bearings, evidence};
pub(super) use replay::{Decision, Equals, funded, is_near, step_of};

use self::replay::{Agreement, Replay};
use super::{
    corpus::{Corpus, Pursuit},
    generalise::{Finalist, callers_first},
    score, spread,
};
use crate::{
    game::{
        Name,
        workers::{Shared, Workers},
    },
    library::{Behavior, Id, Library, Performer, Report, Step, Task, TraceFit},
};

/// Finalists are run beside this many demonstrations at most.
const MOST_TRIALS: usize = 24;
/// And beside about this many of their orders, the first of each.
const MOST_TRIAL_ACTS: usize = 600;
/// Of the orders in which rules could get a stock, this many are tried at a time.
const MOST_ORDERS: usize = 10;
/// How many wrong decisions a flat reading must save before the author's goals are left out of it.
const FLAT_MARGIN: f64 = 1.0;
/// How many more it counts to leave out a step that was shown, which the author can then not even edit.
const LEAVING_OUT: f64 = 1.0;

pub(super) struct Prover<'a> {
    corpus: &'a Corpus<'a>,
    workers: &'a Shared<'a>,
    /// The outermost goals of the demonstrations.
    cases: Vec<&'a Pursuit>,
}

impl<'a> Prover<'a> {
    pub fn new(
        corpus: &'a Corpus<'a>,
        cases_off: &std::collections::BTreeSet<Id>,
        workers: &'a Shared<'a>,
    ) -> Self {
        let cases = corpus
            .pursuits
            .iter()
            .filter(|case| case.outermost && !cases_off.contains(&case.id))
            .collect();
        Self { corpus, workers, cases }
    }

    /// The library that the planner needs, and no more.
    fn library(&self, behaviors: Vec<Behavior>) -> Arc<Library> {
        let (top, nearest) = (Some(self.corpus.top.clone()), self.corpus.metric);
        let mut library =
            Library { top, nearest, behaviors, ..Library::empty(self.corpus.game.clone()) };
        // What is asked is whether the steps fit, not whether the planner can get by without them.
        for behavior in &mut library.behaviors {
            behavior.patience = None;
        }
        Arc::new(library)
    }

    /// Each case is followed as far as `most_acts` of its acts.
    fn replays(
        &self,
        library: &Arc<Library>,
        cases: &[&Pursuit],
        most_acts: usize,
        equals: Equals,
    ) -> Vec<Vec<Decision>> {
        self.workers.map(cases.len(), |place| {
            let case = cases[place];
            let until = case
                .acts
                .get(most_acts)
                .map(|act| self.corpus.demos[case.demo].acts[*act].start + 1);
            let replay =
                Replay::new(self.corpus, library, case).filter(|_| !self.workers.is_cancelled());
            replay.map_or_else(Vec::new, |mut replay| {
                replay.equals = equals;
                replay.run(until).decisions
            })
        })
    }

    /// Every decision of the demonstrations, as these behaviors would have made it.
    pub fn decisions(&self, behaviors: Vec<Behavior>) -> Vec<Decision> {
        self.replays(&self.library(behaviors), &self.cases, usize::MAX, Equals::ByRank)
            .into_iter()
            .flatten()
            .collect()
    }

    /// The behaviors of each goal's best finalist, callers first. Goals are settled one at a time, the others staying
    /// as they are.
    pub fn choose(&self, goals: Vec<Vec<Finalist>>) -> Vec<Behavior> {
        let trials: Vec<&Pursuit> = spread(&self.cases, MOST_TRIALS).copied().collect();
        let behaviors = |chosen: &[usize]| -> Vec<Behavior> {
            goals
                .iter()
                .zip(chosen)
                .flat_map(|(finalists, place)| finalists[*place].behaviors.clone())
                .collect()
        };
        let trial = |chosen: &[usize]| self.trial(&goals, chosen, behaviors(chosen), &trials);
        // The goals that others call come later, and are settled first. A flat reading must beat the best hierarchy.
        let mut rivals: Vec<(usize, usize)> = Vec::new();
        for (goal, finalists) in goals.iter().enumerate().rev() {
            rivals.extend((1..finalists.len()).map(|place| (goal, place)));
        }
        rivals.sort_by_key(|(goal, place)| goals[*goal][*place].is_flat);

        let (mut chosen, mut best) = (vec![0; goals.len()], None);
        for (goal, place) in rivals {
            let mut other = chosen.clone();
            other[goal] = place;
            if goals[goal][place].adds_loops
                && !self.fits_own_cases_better(
                    &goals[goal][place],
                    [&other, &chosen].map(|it| behaviors(it)),
                )
            {
                continue;
            }
            let (own, theirs) = (*best.get_or_insert_with(|| trial(&chosen)), trial(&other));
            let mistake = score::mistake_bits(own.wrong.min(theirs.wrong), own.decisions);
            if theirs.length + mistake * theirs.wrong < own.length + mistake * own.wrong {
                (chosen, best) = (other, Some(theirs));
            }
        }
        let wrong = best.map(|trial| trial.replayed_wrong);
        callers_first(self.in_best_order(behaviors(&chosen), wrong, &trials), &self.corpus.top.name)
    }

    /// Whether the first behaviors get more of a goal's cases right than the second. A caller may pass on other
    /// arguments than were shown, and rules can then fit by luck where the sequence is right.
    fn fits_own_cases_better(&self, finalist: &Finalist, both: [Vec<Behavior>; 2]) -> bool {
        let is_own =
            |case: &&Pursuit| finalist.behaviors.iter().any(|it| it.cases.contains(&case.id));
        let cases: Vec<&Pursuit> = self.corpus.pursuits.iter().filter(is_own).collect();
        let cases: Vec<&Pursuit> = spread(&cases, MOST_TRIALS).copied().collect();
        let [first, second] = both.map(|behaviors| self.replayed(behaviors, &cases).wrong);
        first < second
    }

    /// Moves the rules that share a stock while that makes more decisions right. `least` is how many are wrong now, if
    /// that is known.
    fn in_best_order(
        &self,
        mut behaviors: Vec<Behavior>,
        mut least: Option<f64>,
        cases: &[&Pursuit],
    ) -> Vec<Behavior> {
        loop {
            let others =
                order::reorderings(self.corpus.game, &behaviors).into_iter().take(MOST_ORDERS);
            let best = others
                .map(|other| (self.replayed(other.clone(), cases).wrong, other))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            match best {
                Some((wrong, other))
                    if wrong
                        < *least.get_or_insert_with(|| {
                            self.replayed(behaviors.clone(), cases).wrong
                        }) - 0.5 =>
                {
                    (least, behaviors) = (Some(wrong), other);
                }
                _ => return behaviors,
            }
        }
    }

    fn trial(
        &self,
        goals: &[Vec<Finalist>],
        chosen: &[usize],
        behaviors: Vec<Behavior>,
        cases: &[&Pursuit],
    ) -> Trial {
        let mut called: Vec<&Name> = super::distinct(cases.iter().map(|case| &case.goal.name));
        let mut reached = 0;
        while let Some(goal) = called.get(reached).copied() {
            let subgoals = behaviors
                .iter()
                .filter(|behavior| behavior.goal == *goal)
                .flat_map(Behavior::subgoals);
            called = super::distinct(called.iter().copied().chain(subgoals));
            reached += 1;
        }
        let mut trial = self.replayed(behaviors.clone(), cases);
        trial.replayed_wrong = trial.wrong;
        let tried: usize = cases.iter().map(|case| case.acts.len().min(acts_each(cases))).sum();
        let share_tried =
            tried as f64 / self.cases.iter().map(|case| case.acts.len()).sum::<usize>() as f64;
        for finalist in goals.iter().zip(chosen).map(|(finalists, place)| &finalists[*place]) {
            if finalist.behaviors.iter().any(|behavior| called.contains(&&behavior.goal)) {
                trial.length += finalist.length * share_tried;
                trial.wrong += finalist
                    .behaviors
                    .iter()
                    .map(|it| it.left_out.len() as f64 * LEAVING_OUT)
                    .sum::<f64>();
                trial.wrong += if finalist.is_flat { FLAT_MARGIN } else { 0.0 };
            }
        }
        trial
    }

    fn replayed(&self, behaviors: Vec<Behavior>, cases: &[&Pursuit]) -> Trial {
        let mut trial = Trial::default();
        // How a choice by chance falls out says nothing about which finalist is better.
        for decision in self
            .replays(&self.library(behaviors), cases, acts_each(cases), Equals::ByFilter)
            .iter()
            .flatten()
        {
            trial.decisions += self.weight(decision);
            trial.wrong += self.weight(decision) * decision.agreement.loss();
        }
        trial
    }

    /// An order to a group is one decision.
    fn weight(&self, decision: &Decision) -> f64 {
        decision.act.map_or(1.0, |act| {
            1.0 / self.corpus.demos[decision.spot.demo].acts[act].group_size as f64
        })
    }

    /// Gives each step the counts of its replay, and says how the whole fared.
    pub fn report(&self, behaviors: &mut [Behavior]) -> Report {
        let library = self.library(behaviors.to_vec());
        let replays = self.replays(&library, &self.cases, usize::MAX, Equals::ByRank);
        let counts = evidence(self.corpus, behaviors, replays.iter().flatten());
        let mut never_started = Vec::new();
        for step in behaviors.iter_mut().flat_map(|behavior| &mut behavior.steps) {
            if let Some(count) = counts.get(&step.id).filter(|_| step.is_judged_by_replay()) {
                step.evidence = *count;
                never_started.extend((count.support == 0).then_some(step.id));
            }
        }
        let fits = self
            .workers
            .map(self.cases.len(), |place| self.fit(&library, self.cases[place], &replays[place]));
        let mut traces: Vec<TraceFit> = Vec::new();
        for fit in fits {
            match traces.last_mut().filter(|last| last.trace == fit.trace) {
                Some(last) => {
                    (last.decisions, last.matched) =
                        (last.decisions + fit.decisions, last.matched + fit.matched);
                    last.divergence = last.divergence.take().or(fit.divergence);
                }
                None => traces.push(fit),
            }
        }
        Report { traces, never_started }
    }

    fn fit(&self, library: &Arc<Library>, case: &Pursuit, decisions: &[Decision]) -> TraceFit {
        let demo = &self.corpus.demos[case.demo];
        let counted =
            || decisions.iter().filter(|it| it.act.is_none_or(|act| demo.acts[act].leads_group));
        let first =
            counted().filter(|it| it.agreement < Agreement::Whole).min_by_key(|it| it.entry);
        TraceFit {
            trace: demo.name.clone(),
            decisions: counted().count(),
            matched: counted().filter(|it| it.agreement == Agreement::Whole).count(),
            divergence: first
                .map(|decision| divergence::explained(self.corpus, library, case, decision)),
        }
    }
}

fn acts_each(trials: &[&Pursuit]) -> usize {
    MOST_TRIAL_ACTS / trials.len().max(1)
}

impl Step {
    /// A pause or a team's subgoal gives no order when it starts, and a chance is no claim about one moment.
    pub(super) fn is_judged_by_replay(&self) -> bool {
        self.by != Performer::Team && !matches!(self.task, Task::Wait(_)) && self.chance.is_none()
    }
}

/// How one choice of finalists fared.
#[derive(Clone, Copy, Default)]
struct Trial {
    /// In bits.
    length: f64,
    decisions: f64,
    wrong: f64,
    /// The part of that which the replay found.
    replayed_wrong: f64,
}
