//! Draws behaviors from cases.
//!
//! The cases of a goal are cut into `pieces`, and parted into `variants` that go about it in one way. Within a variant,
//! like pieces form one of the `sorts`. A sort becomes either standing `rules`, which are found on a table of
//! `decisions`, or `once` steps in a partial `order`. `calls` gives both their descriptions. Where it is unclear which,
//! there are several `finalists`.

mod calls;
mod decisions;
mod effects;
mod fallback;
mod finalists;
mod once;
mod order;
mod pieces;
mod purpose;
mod rules;
mod sorts;
mod tidy;
mod timing;
mod variants;
mod wrapping;

pub(super) use self::{
    calls::hints,
    decisions::{in_stock, is_affordable, possible},
    finalists::{Finalist, finalists},
    tidy::{callers_first, shortened},
};
use self::{
    pieces::Piece,
    sorts::{Form, Sort},
};
use super::{
    corpus::{Corpus, Pursuit},
    distinct,
    priors::bits,
    share, spread,
};
use crate::{
    game::{
        GoalType, Name,
        workers::{Shared, Workers},
    },
    library::{Behavior, Id, Question, Situation, Step},
    trace::Ending,
};

/// How many of its cases' situations a behavior keeps for retrieval.
const MOST_SITUATIONS: usize = 12;

/// The cases from which one behavior is drawn.
#[derive(Clone)]
struct Lesson<'a> {
    corpus: &'a Corpus<'a>,
    workers: &'a Shared<'a>,
    goal: &'a GoalType,
    id: Id,
    cases: Vec<&'a Pursuit>,
    /// In the order in which they start, case by case.
    pieces: Vec<Piece>,
    /// Its cases are each one action, perhaps repeated, and its caller decides when.
    thin: bool,
    /// Some case reached the goal.
    is_ever_met: bool,
    /// Some case has more than one actor.
    team: bool,
}

/// A step with the pieces that it came from.
struct Draft {
    step: Step,
    pieces: Vec<usize>,
    question: Option<Question>,
    /// In bits.
    length: f64,
    /// The demonstrator stood idle until it could start.
    is_awaited: bool,
}

/// What is made of a lesson's sorts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// Those that recur are rules, and the others keep their order.
    AsShown,
    Rules,
}

impl Lesson<'_> {
    /// The lesson of some of these cases, given in rising order.
    fn of(&self, cases: &[usize]) -> Self {
        let mut places = vec![None; self.cases.len()];
        for (place, case) in cases.iter().enumerate() {
            places[*case] = Some(place);
        }
        let pieces = self
            .pieces
            .iter()
            .filter_map(|piece| Some(Piece { case: places[piece.case]?, ..piece.clone() }));
        let cases: Vec<&Pursuit> = cases.iter().map(|case| self.cases[*case]).collect();
        let (id, team) = (
            Id::of(format_args!("behavior {}", cases[0].id)),
            cases.iter().any(|it| it.actors.len() > 1),
        );
        Self { id, team, cases, pieces: pieces.collect(), ..*self }
    }

    fn map<T: Send>(&self, count: usize, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.workers.map(count, work)
    }

    fn is_cancelled(&self) -> bool {
        self.workers.is_cancelled()
    }

    /// With its length in bits.
    fn behavior(&self, mut sorts: Vec<Sort>, reading: Reading) -> (Behavior, f64) {
        if reading == Reading::Rules {
            let is_one_actors = |sort: &&mut Sort| self.pieces[sort.pieces[0]].actor.is_some();
            for sort in sorts.iter_mut().filter(is_one_actors) {
                sort.form = Form::Rule;
            }
        }
        let mut rules = rules::learn(self, &sorts);
        // What no guard explains is no rule. It may still have its place in a sequence, around which rules differ.
        while !rules.unexplained.is_empty() {
            for sort in &rules.unexplained {
                sorts[*sort].form = if reading == Reading::Rules {
                    Form::Dropped
                } else {
                    sorts[*sort].form_if_no_rule(self)
                };
            }
            if rules.unexplained.iter().all(|sort| sorts[*sort].form == Form::Dropped) {
                break;
            }
            rules = rules::learn(self, &sorts);
        }
        let mut drafts = order::arrange(self, once::learn(self, &sorts), rules.drafts);
        let patience = fallback::prepare(self, &mut drafts);
        let is_rule =
            |id: &Id| drafts.iter().any(|draft| draft.step.id == *id && draft.step.repeat);
        let rule_links = drafts
            .iter()
            .flat_map(|it| it.step.after.iter().filter(|id| it.step.repeat || is_rule(id)))
            .count();
        let length =
            drafts.iter().map(|draft| draft.length).sum::<f64>() + bits::LINK * rule_links as f64;
        let situation = |case: &&Pursuit| {
            let actor = case.actors.first().filter(|_| case.actors.len() == 1);
            Situation::of(&self.corpus.context(&self.corpus.spot(
                case,
                self.span(case).start,
                actor,
            )))
        };
        let is_taught = |sort: &&Sort| {
            drafts.iter().any(|draft| sort.pieces.binary_search(&draft.pieces[0]).is_ok())
        };
        let dropped = sorts.iter().filter(|sort| !is_taught(sort));
        let mut behavior = Behavior {
            id: self.id,
            goal: self.goal.name.clone(),
            team: self.team,
            patience,
            ends_early: self.goal.success.is_some() && self.ends_early(),
            demonstrations: self.cases.len(),
            cases: self.cases.iter().map(|case| case.id).collect(),
            situations: distinct(spread(&self.cases, MOST_SITUATIONS).map(situation)),
            questions: drafts.iter().filter_map(|draft| draft.question.clone()).collect(),
            left_out: dropped.map(|sort| (sort.task.name().into(), sort.pieces.len())).collect(),
            steps: drafts.into_iter().map(|draft| draft.step).collect(),
            ..Behavior::default()
        };
        tidy::tidy(&mut behavior, self.goal);
        (behavior, length)
    }

    /// The entries at which a case's actors could have acted for it. The top goal holds for the whole demonstration.
    fn span(&self, case: &Pursuit) -> std::ops::Range<usize> {
        if case.goal == self.corpus.top {
            0..self.corpus.demos[case.demo].len()
        } else {
            case.entries.clone()
        }
    }

    /// Whether the demonstrator was done with the goal before it was met, and it was met later all the same.
    fn ends_early(&self) -> bool {
        let met_later = |case: &&Pursuit| {
            let demo = &self.corpus.demos[case.demo];
            let Some(last) = case.acts.last().map(|act| &demo.acts[*act]) else { return false };
            let is_met = |entry| demo.is_met(&case.goal, entry, last.actor());
            !case.met && last.ending == Ending::Finished && (last.end..demo.len()).any(is_met)
        };
        self.goal.name != self.corpus.top.name && share(spread(&self.cases, 30), met_later) > 0.5
    }

    /// The kinds of those who did these pieces.
    fn kinds(&self, pieces: &[usize]) -> Vec<Name> {
        let mut kinds =
            distinct(pieces.iter().filter_map(|piece| self.pieces[*piece].kind.clone()));
        kinds.sort();
        kinds
    }

    /// Whether a piece is a subgoal, so that the author has said something about its place among the others.
    fn is_deliberate(&self, piece: usize) -> bool {
        self.pieces[piece].subgoal.is_some()
    }

    fn step_id(&self, sort: &Sort, detail: impl std::fmt::Display) -> Id {
        Id::of(format_args!("{} {} {detail}", self.id, sort.label))
    }
}

/// A share, to the nearest twentieth and never nothing.
fn chance(taken: usize, passed: usize) -> f64 {
    (taken as f64 / (taken + passed) as f64 * 20.0).round().max(1.0) / 20.0
}
