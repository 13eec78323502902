//! What a step is for, read off what it changed, so that it can be skipped where that already holds.

use super::{Lesson, Piece};
use crate::{
    game::{
        Expr, Name,
        expr::{Function, Operator},
    },
    learn::{corpus::Spot, spread, terms},
    library::Task,
};

/// For an action that also served an earlier goal, that it has just been done for that one. So it is issued once.
pub(super) fn shared(lesson: &Lesson<'_>, pieces: &[&Piece]) -> Option<Expr> {
    let Task::Action(action) = &pieces[0].task else { return None };
    let gap = |piece: &&Piece| {
        let demo = &lesson.corpus.demos[piece.spot.demo];
        let end = lesson.corpus.end_of_earlier_claim(lesson.cases[piece.case], piece.last_act())?;
        Some(2.0 * (demo.time(end) - demo.time(piece.entries.end)) + demo.beat)
    };
    let longest = pieces.iter().filter_map(gap).reduce(f64::max)?;
    let since = Function::Since.of([Expr::constant(action.clone()), Expr::Actor]);
    Some(since.binary(Operator::AtMost, Expr::constant(longest)))
}

/// A condition about the goal's own entities that the action made true in every case.
pub(super) fn of(lesson: &Lesson<'_>, pieces: &[&Piece]) -> Option<Expr> {
    let corpus = lesson.corpus;
    if !matches!(pieces[0].task, Task::Action(_)) {
        return None;
    }
    let moments = |piece: &&Piece| {
        let before = piece.spot_for(corpus, piece.call.args.len());
        let entry = piece.entries.end.min(corpus.demos[before.demo].len() - 1);
        (Spot { entry, ..before.clone() }, before)
    };
    let (afters, befores): (Vec<Spot>, Vec<Spot>) =
        spread(pieces, 40).filter(|piece| piece.finished).map(moments).unzip();
    let terms = terms::at(corpus, &befores.iter().chain(&afters).collect::<Vec<_>>());
    // Not what it had to search for: a lit oven may hold another's loaf.
    let subjects: Vec<&Expr> =
        terms.iter().map(|term| &term.expr).filter(|it| matches!(it, Expr::Name(_))).collect();
    // What changed on bystanders too, every time, is a side effect: walking up to someone brings a whole room into view.
    let is_side_effect = |attribute: &Name| {
        befores.iter().zip(&afters).all(|(before, after)| {
            let [before, after] =
                [before, after].map(|spot| corpus.demos[spot.demo].state(spot.entry));
            let flipped = after.of_kind(None).filter(|now| {
                before.entity(&now.id).is_some_and(|was| {
                    was.attributes.value(attribute) != now.attributes.value(attribute)
                })
            });
            flipped.count() > 2
        })
    };
    let mut candidates = Vec::new();
    for term in &terms {
        let Expr::Attribute(owner, attribute) = &term.expr else { continue };
        let is = |other: &Expr| term.expr.clone().binary(Operator::Equal, other.clone());
        match (subjects.contains(&&**owner), term.is_entity()) {
            (true, true) => candidates.push(is(&Expr::Actor)),
            (true, false) if term.seen.truths == [true; 2] && !is_side_effect(attribute) => {
                candidates.extend([term.expr.clone(), term.expr.clone().negated()])
            }
            (false, true) if **owner == Expr::Actor => {
                candidates.extend(subjects.iter().map(|subject| is(subject)))
            }
            _ => {}
        }
    }
    let holds = |spots: &[Spot], test: &Expr, wanted: bool| {
        spots.iter().all(|spot| corpus.context(spot).holds(test) == wanted)
    };
    candidates.into_iter().find(|test| holds(&befores, test, false) && holds(&afters, test, true))
}
