//! Generalises cases into behaviors.
//!
//! A goal's cases are cut into `occurrences` of actions and subgoals, and split into `variants`
//! that each follow one strategy. Within a variant, similar occurrences form `clusters`. A cluster
//! becomes either standing `rules`, which are learned from a table of `decisions`, or steps that
//! run `once` in a partial `order`. `calls` gives both their descriptions. Where the structure is
//! unclear, there are several `finalists`.

mod calls;
mod clusters;
mod decisions;
mod effects;
mod fallback;
mod finalists;
mod occurrences;
mod once;
mod order;
mod purpose;
mod replacements;
mod rules;
mod tidy;
mod timing;
mod variants;
mod wrapper;

pub(super) use self::{
    calls::hints,
    decisions::{in_stock, is_affordable, possible},
    finalists::{Finalist, finalists},
    replacements::add_replacements,
    tidy::{callers_first, shortened},
};
use self::{
    clusters::{ClusterForm, StepCluster},
    occurrences::StepOccurrence,
};
use super::{
    corpus::{Corpus, DemoCase},
    distinct,
    priors::bits,
    sample_evenly, share,
};
use crate::{
    game::{
        GoalType, Name,
        workers::{DynWorkers, Workers},
    },
    library::{Behavior, Id, Question, Situation, Step},
    trace::ActionEnding,
};

/// How many of its cases' situations a behavior keeps for retrieval.
const MAX_SITUATIONS: usize = 12;

/// The cases from which one behavior is learned, cut into step occurrences.
#[derive(Clone)]
struct TrainingSet<'a> {
    corpus: &'a Corpus<'a>,
    workers: &'a DynWorkers<'a>,
    goal: &'a GoalType,
    id: Id,
    cases: Vec<&'a DemoCase>,
    /// In the order in which they start, case by case.
    occurrences: Vec<StepOccurrence>,
    /// The goal is a wrapper: each case is one action, perhaps repeated, and the caller decides
    /// when.
    is_wrapper: bool,
    /// Some case reached the goal.
    is_ever_met: bool,
    /// Some case has more than one actor.
    team: bool,
}

/// A step being learned, with the occurrences that it came from.
struct StepDraft {
    step: Step,
    occurrences: Vec<usize>,
    question: Option<Question>,
    /// Its description length, in bits.
    length: f64,
    /// The demonstrator stood idle until it could start.
    is_awaited: bool,
}

/// How a training set's clusters are turned into steps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Structure {
    /// Clusters that recur become rules, and the others keep their order.
    AsShown,
    Rules,
}

impl TrainingSet<'_> {
    /// The training set of some of these cases, whose indices are sorted.
    fn of(&self, cases: &[usize]) -> Self {
        let mut indices = vec![None; self.cases.len()];
        for (index, case) in cases.iter().enumerate() {
            indices[*case] = Some(index);
        }
        let occurrences = self.occurrences.iter().filter_map(|occurrence| {
            Some(StepOccurrence { case: indices[occurrence.case]?, ..occurrence.clone() })
        });
        let cases: Vec<&DemoCase> = cases.iter().map(|case| self.cases[*case]).collect();
        let (id, team) = (
            Id::of(format_args!("behavior {}", cases[0].id)),
            cases.iter().any(|it| it.actors.len() > 1),
        );
        Self { id, team, cases, occurrences: occurrences.collect(), ..*self }
    }

    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.workers.map(count, work)
    }

    fn is_cancelled(&self) -> bool {
        self.workers.is_cancelled()
    }

    /// Learns the behavior, and returns it with its length in bits.
    fn behavior(&self, mut clusters: Vec<StepCluster>, structure: Structure) -> (Behavior, f64) {
        if structure == Structure::Rules {
            let is_one_actors = |cluster: &&mut StepCluster| {
                self.occurrences[cluster.occurrences[0]].actor.is_some()
            };
            for cluster in clusters.iter_mut().filter(is_one_actors) {
                cluster.form = ClusterForm::Rule;
            }
        }
        let mut rules = rules::learn(self, &clusters);
        // A cluster that no guard explains is not a rule. If it becomes a step that runs once, the
        // rules must be learned again around it.
        while !rules.unexplained.is_empty() {
            for cluster in &rules.unexplained {
                clusters[*cluster].form = if structure == Structure::Rules {
                    ClusterForm::Dropped
                } else {
                    clusters[*cluster].form_if_no_rule(self)
                };
            }
            if rules
                .unexplained
                .iter()
                .all(|cluster| clusters[*cluster].form == ClusterForm::Dropped)
            {
                break;
            }
            rules = rules::learn(self, &clusters);
        }
        let mut drafts = order::arrange(self, once::learn(self, &clusters), rules.drafts);
        let patience = fallback::prepare(self, &mut drafts);
        let is_rule =
            |id: &Id| drafts.iter().any(|draft| draft.step.id == *id && draft.step.repeats());
        let rule_links = drafts
            .iter()
            .flat_map(|it| it.step.after.iter().filter(|id| it.step.repeats() || is_rule(id)))
            .count();
        let length =
            drafts.iter().map(|draft| draft.length).sum::<f64>() + bits::LINK * rule_links as f64;
        let situation = |case: &&DemoCase| {
            let actor = case.actors.first().filter(|_| case.actors.len() == 1);
            Situation::of(&self.corpus.context(&self.corpus.point(
                case,
                self.span(case).start,
                actor,
            )))
        };
        let is_taught = |cluster: &&StepCluster| {
            drafts
                .iter()
                .any(|draft| cluster.occurrences.binary_search(&draft.occurrences[0]).is_ok())
        };
        let dropped = clusters.iter().filter(|cluster| !is_taught(cluster));
        let mut behavior = Behavior {
            id: self.id,
            goal: self.goal.name.clone(),
            team: self.team,
            patience,
            ends_early: self.goal.success.is_some() && self.ends_early(),
            demonstrations: self.cases.len(),
            cases: self.cases.iter().map(|case| case.id).collect(),
            situations: distinct(sample_evenly(&self.cases, MAX_SITUATIONS).map(situation)),
            questions: drafts.iter().filter_map(|draft| draft.question.clone()).collect(),
            left_out: dropped
                .map(|cluster| (cluster.task.name().into(), cluster.occurrences.len()))
                .collect(),
            steps: drafts.into_iter().map(|draft| draft.step).collect(),
            ..Behavior::default()
        };
        tidy::tidy(&mut behavior, self.goal);
        (behavior, length)
    }

    /// The entries at which a case's actors could have acted for it. The top goal holds for the
    /// whole demonstration.
    fn span(&self, case: &DemoCase) -> std::ops::Range<usize> {
        if case.goal == self.corpus.top {
            0..self.corpus.demos[case.demo].len()
        } else {
            case.entries.clone()
        }
    }

    /// Whether the demonstrator was done with the goal before it was met, and it was met later all
    /// the same.
    fn ends_early(&self) -> bool {
        let met_later = |case: &&DemoCase| {
            let demo = &self.corpus.demos[case.demo];
            let Some(last) = case.acts.last().map(|act| &demo.acts[*act]) else { return false };
            let is_met = |entry| demo.is_met(&case.goal, entry, last.actor());
            !case.met && last.ending == ActionEnding::Finished && (last.end..demo.len()).any(is_met)
        };
        self.goal.name != self.corpus.top.name
            && share(sample_evenly(&self.cases, 30), met_later) > 0.5
    }

    /// The kinds of the actors of these occurrences.
    fn kinds(&self, occurrences: &[usize]) -> Vec<Name> {
        let mut kinds = distinct(
            occurrences.iter().filter_map(|occurrence| self.occurrences[*occurrence].kind.clone()),
        );
        kinds.sort();
        kinds
    }

    /// Whether an occurrence is a subgoal. The author annotated it, so its position among the
    /// others is deliberate.
    fn is_deliberate(&self, occurrence: usize) -> bool {
        self.occurrences[occurrence].subgoal.is_some()
    }

    fn step_id(&self, cluster: &StepCluster, detail: impl std::fmt::Display) -> Id {
        Id::of(format_args!("{} {} {detail}", self.id, cluster.label))
    }
}

/// The share of times that a step was taken, rounded to a twentieth and never 0.
fn chance(taken: usize, passed: usize) -> f64 {
    (taken as f64 / (taken + passed) as f64 * 20.0).round().max(1.0) / 20.0
}
