//! Evaluates behaviors by running the planner beside the demonstrations. That chooses among each
//! goal's finalists, gives the counts in the script, and makes the report.

mod divergence;
mod evidence;
mod order;
mod replay;

use std::sync::Arc;

pub use evidence::leads_to;
pub(super) use evidence::{Attribution, attributions, evidence};
pub(super) use replay::{Equivalence, ReplayedDecision, is_near, step_of, with_enough_stock};

use self::replay::{Agreement, Replay};
use super::{
    ShownDecision,
    corpus::{Corpus, DemoCase},
    generalise::{Finalist, callers_first},
    sample_evenly, score,
};
use crate::{
    game::{
        Name,
        workers::{DynWorkers, Workers},
    },
    library::{Behavior, Id, Library, Moment, Performer, Report, Step, Task, TraceFit},
};

/// Finalists are run beside this many demonstrations at most.
const MAX_TRIALS: usize = 24;
/// About how many acts are replayed in all, taken from the start of each demonstration.
const MAX_TRIAL_ACTS: usize = 600;
/// The same, for judging a change that practice tries.
const MAX_JUDGED_ACTS: usize = 3000;
/// How many reorderings of the rules that share a stock are tried in each round.
const MAX_ORDERS: usize = 10;
/// How many wrong decisions a flat finalist must save to be preferred to one that keeps the
/// author's goals.
const FLAT_MARGIN: f64 = 1.0;
/// The penalty, in wrong decisions, for leaving out a step that was shown, since the author then
/// cannot edit it.
const LEAVING_OUT: f64 = 1.0;

/// Replays the corpus's demonstrations with candidate behaviors.
pub(super) struct Evaluator<'a> {
    corpus: &'a Corpus<'a>,
    workers: &'a DynWorkers<'a>,
    /// The outermost goals of the demonstrations.
    cases: Vec<&'a DemoCase>,
    /// As in [`Replay`].
    pub allows_for_reaction: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        corpus: &'a Corpus<'a>,
        cases_off: &std::collections::BTreeSet<Id>,
        workers: &'a DynWorkers<'a>,
    ) -> Self {
        let cases = corpus
            .cases
            .iter()
            .filter(|case| case.outermost && !cases_off.contains(&case.id))
            .collect();
        Self { corpus, workers, cases, allows_for_reaction: true }
    }

    /// The library that the planner needs, and no more.
    fn library(&self, behaviors: Vec<Behavior>) -> Arc<Library> {
        let (top, nearest) = (Some(self.corpus.top.clone()), self.corpus.metric);
        let mut library =
            Library { top, nearest, behaviors, ..Library::empty(self.corpus.game.clone()) };
        // The stall fallback is switched off, since it would hide steps that do not fit.
        for behavior in &mut library.behaviors {
            behavior.patience = None;
        }
        Arc::new(library)
    }

    /// Each case is followed as far as `most_acts` of its acts.
    fn replays(
        &self,
        library: &Arc<Library>,
        cases: &[&DemoCase],
        most_acts: usize,
        equivalence: Equivalence,
    ) -> Vec<Vec<ReplayedDecision>> {
        self.workers.map(cases.len(), |index| {
            let case = cases[index];
            let until = case
                .acts
                .get(most_acts)
                .map(|act| self.corpus.demos[case.demo].acts[*act].start + 1);
            let replay =
                Replay::new(self.corpus, library, case).filter(|_| !self.workers.is_cancelled());
            replay.map_or_else(Vec::new, |mut replay| {
                replay.equivalence = equivalence;
                replay.allows_for_reaction = self.allows_for_reaction;
                replay.run(until).decisions
            })
        })
    }

    /// Every decision of the demonstrations, as these behaviors would have made it.
    pub fn decisions(&self, behaviors: Vec<Behavior>) -> Vec<ReplayedDecision> {
        self.replays(&self.library(behaviors), &self.cases, usize::MAX, Equivalence::ByRank)
            .into_iter()
            .flatten()
            .collect()
    }

    /// The decisions of a sample of the demonstrations, each with whether these behaviors would
    /// have made it. An order to a group counts once.
    pub fn judged(&self, behaviors: Vec<Behavior>) -> Vec<(ShownDecision, bool)> {
        let cases: Vec<&DemoCase> = sample_evenly(&self.cases, MAX_TRIALS).copied().collect();
        let most_acts = MAX_JUDGED_ACTS / cases.len().max(1);
        let replays =
            self.replays(&self.library(behaviors), &cases, most_acts, Equivalence::ByRank);
        let judged = |it: &ReplayedDecision| {
            let demo = &self.corpus.demos[it.point.demo];
            let act = it.act.map(|act| &demo.acts[act]);
            let moment = Moment {
                trace: demo.name.clone(),
                entry: it.entry,
                time: demo.time(it.entry),
                action: act.map_or(u32::MAX, |act| act.shown.id.0),
            };
            let actor = act.map_or(&it.intent.actor, |act| act.actor()).clone();
            let decision = ShownDecision { moment, actor, shown: act.map(|act| act.call.clone()) };
            let is_counted = act.is_none_or(|act| act.leads_group);
            is_counted.then_some((decision, it.agreement == Agreement::Whole))
        };
        replays.iter().flatten().filter_map(judged).collect()
    }

    /// The behaviors of each goal's best finalist, callers first. Goals are settled one at a time,
    /// the others staying as they are.
    pub fn choose(&self, goals: Vec<Vec<Finalist>>) -> Vec<Behavior> {
        let trials: Vec<&DemoCase> = sample_evenly(&self.cases, MAX_TRIALS).copied().collect();
        let behaviors = |chosen: &[usize]| -> Vec<Behavior> {
            goals
                .iter()
                .zip(chosen)
                .flat_map(|(finalists, index)| finalists[*index].behaviors.clone())
                .collect()
        };
        let trial = |chosen: &[usize]| self.trial(&goals, chosen, behaviors(chosen), &trials);
        // Subgoals come later in the list, and are settled first. Flat finalists go last, so that
        // they must beat the best hierarchy.
        let mut rivals: Vec<(usize, usize)> = Vec::new();
        for (goal, finalists) in goals.iter().enumerate().rev() {
            rivals.extend((1..finalists.len()).map(|index| (goal, index)));
        }
        rivals.sort_by_key(|(goal, index)| goals[*goal][*index].is_flat);

        let (mut chosen, mut best) = (vec![0; goals.len()], None);
        for (goal, index) in rivals {
            let mut other = chosen.clone();
            other[goal] = index;
            if goals[goal][index].adds_loops
                && !self.fits_own_cases_better(
                    &goals[goal][index],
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

    /// Whether the first behaviors get more of a goal's cases right than the second. A caller may
    /// pass on other arguments than were shown, and rules can then fit by luck where the sequence
    /// is right.
    fn fits_own_cases_better(&self, finalist: &Finalist, both: [Vec<Behavior>; 2]) -> bool {
        let is_own =
            |case: &&DemoCase| finalist.behaviors.iter().any(|it| it.cases.contains(&case.id));
        let cases: Vec<&DemoCase> = self.corpus.cases.iter().filter(is_own).collect();
        let cases: Vec<&DemoCase> = sample_evenly(&cases, MAX_TRIALS).copied().collect();
        let [first, second] = both.map(|behaviors| self.replayed(behaviors, &cases).wrong);
        first < second
    }

    /// Moves the rules that share a stock while that makes more decisions right. `least` is how
    /// many are wrong now, if that is known.
    fn in_best_order(
        &self,
        mut behaviors: Vec<Behavior>,
        mut least: Option<f64>,
        cases: &[&DemoCase],
    ) -> Vec<Behavior> {
        loop {
            let others =
                order::reorderings(self.corpus.game, &behaviors).into_iter().take(MAX_ORDERS);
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
        cases: &[&DemoCase],
    ) -> TrialScore {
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
        for finalist in goals.iter().zip(chosen).map(|(finalists, index)| &finalists[*index]) {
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

    fn replayed(&self, behaviors: Vec<Behavior>, cases: &[&DemoCase]) -> TrialScore {
        let mut trial = TrialScore::default();
        // Any target that a random pick allows counts as right, since the draw says nothing about
        // the finalist.
        for decision in self
            .replays(&self.library(behaviors), cases, acts_each(cases), Equivalence::ByFilter)
            .iter()
            .flatten()
        {
            trial.decisions += self.weight(decision);
            trial.wrong += self.weight(decision) * decision.agreement.loss();
        }
        trial
    }

    /// An order to a group is one decision.
    fn weight(&self, decision: &ReplayedDecision) -> f64 {
        decision.act.map_or(1.0, |act| {
            1.0 / self.corpus.demos[decision.point.demo].acts[act].group_size as f64
        })
    }

    /// Gives each step the counts of its replay, and says how the whole fared.
    pub fn report(&self, behaviors: &mut [Behavior]) -> Report {
        let library = self.library(behaviors.to_vec());
        let replays = self.replays(&library, &self.cases, usize::MAX, Equivalence::ByRank);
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
            .map(self.cases.len(), |index| self.fit(&library, self.cases[index], &replays[index]));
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

    fn fit(
        &self,
        library: &Arc<Library>,
        case: &DemoCase,
        decisions: &[ReplayedDecision],
    ) -> TraceFit {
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

fn acts_each(trials: &[&DemoCase]) -> usize {
    MAX_TRIAL_ACTS / trials.len().max(1)
}

impl Step {
    /// Whether replay can give evidence for the step. A pause or a team's subgoal issues no order
    /// when it starts, and a chance predicts no single decision.
    pub(super) fn is_judged_by_replay(&self) -> bool {
        self.by != Performer::Team && !matches!(self.task, Task::Wait(_)) && self.chance.is_none()
    }
}

/// How one choice of finalists fared.
#[derive(Clone, Copy, Default)]
struct TrialScore {
    /// In bits.
    length: f64,
    decisions: f64,
    wrong: f64,
    /// `wrong` without the penalties.
    replayed_wrong: f64,
}
