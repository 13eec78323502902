//! Draws behaviors from cases.
//!
//! The cases of a goal are cut into `pieces`, and parted into `variants` that go about it in one way. Within a variant,
//! like pieces form one of the `sorts`. A sort that recurs folds into standing `rules`; the others become the `once`
//! steps of a partial `order`. `calls` gives both their descriptions.

mod calls;
mod habit;
mod once;
mod order;
mod pieces;
mod purpose;
mod rows;
mod rules;
mod sorts;
mod tidy;
mod timing;
mod variants;
mod wrapping;

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicBool, Ordering},
};

pub(super) use self::{
    calls::hints,
    rows::{in_stock, possible},
    tidy::{callers_first, shortened},
};
use self::{
    pieces::Piece,
    rules::Doubt,
    sorts::{Form, Sort},
};
use super::{
    corpus::{Corpus, Pursuit},
    distinct, grouped, share, spread,
};
use crate::{
    game::{GoalType, Name},
    library::{Behavior, Id, Question, Situation, Step},
    trace::Ending,
};

/// How many of its cases' situations a behavior keeps for retrieval.
const MOST_SITUATIONS: usize = 12;

/// The cases from which one behavior is drawn.
struct Lesson<'a> {
    corpus: &'a Corpus<'a>,
    goal: &'a GoalType,
    id: Id,
    cases: Vec<&'a Pursuit>,
    /// In the order in which they start, case by case.
    pieces: Vec<Piece>,
    /// Its cases are each one action, perhaps repeated, and its caller decides when.
    thin: bool,
    /// Some case has more than one actor.
    team: bool,
}

/// A step with the pieces that it came from.
struct Draft {
    step: Step,
    pieces: Vec<usize>,
    question: Option<Question>,
}

/// Callers before those that they call.
pub(super) fn behaviors(corpus: &Corpus<'_>, cases_off: &BTreeSet<Id>, cancel: &AtomicBool) -> Vec<Behavior> {
    let teaching = corpus.pursuits.iter().filter(|pursuit| !cases_off.contains(&pursuit.id));
    let by_goal = grouped(teaching.map(|pursuit| (&pursuit.goal.name, pursuit)));
    let thin = pieces::thin_goals(corpus, &by_goal);
    let mut behaviors = Vec::new();
    for (name, cases) in &by_goal {
        let Some(goal) = corpus.game.goal(name).filter(|_| !cancel.load(Ordering::Relaxed)) else { continue };
        let is_stray = |case: &&Pursuit| thin.contains(*name) && !case.authored && !pieces::is_thin(corpus, case);
        let cases: Vec<&Pursuit> = cases.iter().copied().filter(|case| !is_stray(case)).collect();
        let (pieces, thin) = (pieces::of(corpus, &cases, &thin), thin.contains(*name));
        let whole = Lesson { corpus, goal, id: Id::default(), cases, pieces, thin, team: false };
        let mut variants: Vec<(Behavior, Lesson<'_>)> = Vec::new();
        for lesson in variants::split(&whole) {
            let behavior = lesson.behavior();
            // Several steps that nothing tells when to take are better kept as the sequences that were shown.
            match behavior.steps.iter().filter(|step| !step.repeat && step.chance.is_some()).count() {
                0 | 1 => variants.push((behavior, lesson)),
                _ => variants.extend(variants::by_sequence(&lesson).into_iter().map(|it| (it.behavior(), it))),
            }
        }
        variants::tell_apart(&mut variants);
        behaviors.extend(variants.into_iter().map(|(behavior, _)| behavior));
    }
    tidy::callers_first(behaviors, &corpus.top.name)
}

impl Lesson<'_> {
    /// The lesson of some of these cases, given in rising order.
    fn of(&self, cases: &[usize]) -> Self {
        let mut places = vec![None; self.cases.len()];
        cases.iter().enumerate().for_each(|(place, case)| places[*case] = Some(place));
        let pieces = self.pieces.iter().filter_map(|piece| Some(Piece { case: places[piece.case]?, ..piece.clone() }));
        let cases: Vec<&Pursuit> = cases.iter().map(|case| self.cases[*case]).collect();
        let (id, team) = (Id::of(format_args!("behavior {}", cases[0].id)), cases.iter().any(|it| it.actors.len() > 1));
        Self { id, team, cases, pieces: pieces.collect(), ..*self }
    }

    fn behavior(&self) -> Behavior {
        let mut sorts = sorts::of(self);
        let mut rules = rules::learn(self, &sorts);
        // What no guard explains is no rule. If it is rare, it is kept as the steps that were shown.
        while !rules.doubts.is_empty() {
            for (sort, doubt) in rules.doubts {
                match doubt {
                    Doubt::Unexplained => sorts[sort].demote(self),
                    Doubt::Noise => sorts[sort].form = Form::Dropped,
                }
            }
            rules = rules::learn(self, &sorts);
        }
        let drafts = order::arrange(self, once::learn(self, &sorts), rules.drafts);
        let situation = |case: &&Pursuit| {
            let actor = case.actors.first().filter(|_| case.actors.len() == 1);
            Situation::of(&self.corpus.context(&self.corpus.spot(case, self.span(case).start, actor)))
        };
        let dropped = sorts.iter().filter(|sort| sort.form == Form::Dropped);
        let mut behavior = Behavior {
            id: self.id,
            goal: self.goal.name.clone(),
            team: self.team,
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
        behavior
    }

    /// The entries at which a case's actors could have acted for it. The top goal holds for the whole demonstration.
    fn span(&self, case: &Pursuit) -> std::ops::Range<usize> {
        if case.goal == self.corpus.top { 0..self.corpus.demos[case.demo].len() } else { case.entries.clone() }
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
        let mut kinds = distinct(pieces.iter().filter_map(|piece| self.pieces[*piece].kind.clone()));
        kinds.sort();
        kinds
    }

    /// Whether a piece is a subgoal that the author wrote or accepted.
    fn is_authored_subgoal(&self, piece: usize) -> bool {
        self.pieces[piece].subgoal.is_some_and(|pursuit| self.corpus.pursuits[pursuit].authored)
    }

    fn step_id(&self, sort: &Sort, detail: impl std::fmt::Display) -> Id {
        Id::of(format_args!("{} {} {detail}", self.id, sort.label))
    }
}

/// A share, to the nearest twentieth and never nothing.
fn chance(taken: usize, passed: usize) -> f64 {
    (taken as f64 / (taken + passed) as f64 * 20.0).round().max(1.0) / 20.0
}
