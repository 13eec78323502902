//! Standing rules: for each kind of actor, a list in which the first rule that can start gets the actor.
//!
//! `list` says what a list would have done on the table of decisions, `search` finds the best, and `steps` writes it.

mod list;
mod search;
mod steps;

use super::{
    Draft, Lesson, calls,
    decisions::Decisions,
    pieces,
    sorts::{Form, Sort},
    wrapping::Wrapping,
};
use crate::learn::distinct;

pub(super) struct Rules {
    /// The list of each kind of actor in turn, most urgent first.
    pub drafts: Vec<Draft>,
    /// The sorts that gave no rule, since nothing tells when they were done.
    pub unexplained: Vec<usize>,
}

pub(super) fn learn(lesson: &Lesson<'_>, sorts: &[Sort]) -> Rules {
    let ruled: Vec<usize> =
        (0..sorts.len()).filter(|sort| sorts[*sort].form == Form::Rule).collect();
    if lesson.thin {
        let drafts = ruled.iter().map(|sort| plain(lesson, &sorts[*sort])).collect();
        return Rules { drafts, unexplained: Vec::new() };
    }
    // A team pursues its subgoals side by side, so each of those is a list of its own.
    let performers = ruled.iter().flat_map(|sort| {
        sorts[*sort].pieces.iter().map(move |it| lesson.pieces[*it].kind.as_ref().ok_or(*sort))
    });
    let performers = distinct(performers);
    let lists = lesson.map(performers.len(), |place| {
        let performer = performers[place];
        let own: Vec<usize> = ruled
            .iter()
            .copied()
            .filter(|sort| performer.err().is_none_or(|only| only == *sort))
            .collect();
        let table = Decisions::of(lesson, sorts, performer.ok(), &own);
        steps::written(lesson, sorts, &table, &search::best_list(lesson, &table))
    });
    let is_explained = |sort: &usize| lists.iter().flatten().any(|(own, _)| own == sort);
    let unexplained = ruled.iter().copied().filter(|sort| !is_explained(sort)).collect();
    let drafts = lists.into_iter().flatten().map(|(_, draft)| draft).collect();
    Rules { drafts, unexplained }
}

/// The rule of a thin goal, whose caller decides when.
fn plain(lesson: &Lesson<'_>, sort: &Sort) -> Draft {
    let mut draft = calls::draft(lesson, lesson.step_id(sort, "rule"), &sort.pieces, &sort.args);
    if let Some(wrapping) = Wrapping::of(lesson, &sort.pieces, false) {
        wrapping.apply(lesson, &mut draft.step);
    }
    draft.step.repeat = true;
    draft.step.unless = pieces::own_part(lesson.corpus, lesson.cases[0]);
    draft
}
