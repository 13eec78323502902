//! Puts a behavior's steps in their order of urgency, and finds the order in time that held in every case.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{
    Draft, Lesson, Piece,
    sorts::{Form, Sort},
};
use crate::{
    learn::spread,
    library::{Performer, Task},
    trace::{Ending, Link},
};

/// First the rules that break in on the steps that run once, then those steps, with the other rules among them.
pub(super) fn arrange(lesson: &Lesson<'_>, mut once: Vec<Draft>, rules: Vec<Draft>) -> Vec<Draft> {
    let mut urgent = rules;
    // What needs every actor takes each as soon as it is free, so the rules for single actors must have their turn first.
    urgent.sort_by_cached_key(|rule| {
        let subgoal = lesson.pieces[rule.pieces[0]].subgoal;
        subgoal.is_some_and(|subgoal| {
            super::pieces::own_part(lesson.corpus, &lesson.corpus.pursuits[subgoal]).is_some()
        })
    });
    let last_urgent = urgent
        .iter()
        .rposition(|rule| rule.step.interrupt && once.iter().any(|step| cuts(lesson, rule, step)));
    let rules = urgent.split_off(last_urgent.map_or(0, |last| last + 1));
    let after_a_loop =
        once.iter().position(|step| rules.iter().any(|rule| precedes(lesson, rule, step)));
    let closing = once.split_off(after_a_loop.filter(|_| !lesson.team).unwrap_or(once.len()));
    let first_ordered = if lesson.team { 0 } else { urgent.len() };
    let mut drafts: Vec<Draft> = [urgent, once, rules, closing].into_iter().flatten().collect();
    // A team's rule follows only the goals that the author put first. What else came first, came by chance.
    let is_free =
        |draft: &Draft| draft.step.repeat && lesson.team && draft.step.by != Performer::Team;
    let binds = |a: &Draft, b: &Draft| !is_free(a) || lesson.is_deliberate(b.pieces[0]);
    let mut earlier: Vec<Vec<usize>> = vec![Vec::new(); drafts.len()];
    // For each step, all that come before it by the links so far.
    let mut before = vec![FixedBitSet::with_capacity(drafts.len()); drafts.len()];
    for (b, second) in drafts.iter().enumerate().skip(first_ordered) {
        for (a, first) in drafts.iter().enumerate().skip(first_ordered) {
            let counts = a != b
                && !(first.step.repeat && second.step.repeat)
                && binds(first, second)
                && binds(second, first);
            // One actor does one thing at a time, so steps that were never seen together may as well keep their places.
            let follows = || {
                if lesson.team || a > b {
                    precedes(lesson, first, second)
                } else {
                    may_precede(lesson, first, second)
                }
            };
            if counts && follows() && !before[a].contains(b) {
                earlier[b].push(a);
            }
        }
        let mut gained = before_any(&before, &earlier[b]);
        gained.extend(earlier[b].iter().copied());
        for later in before.iter_mut().filter(|later| later.contains(b)) {
            later.union_with(&gained);
        }
        before[b] = gained;
    }
    for place in 0..drafts.len() {
        let implied = before_any(&before, &earlier[place]);
        let is_direct = |a: &&usize| !implied.contains(**a);
        drafts[place].step.after =
            earlier[place].iter().filter(is_direct).map(|a| drafts[*a].step.id).collect();
        let own = &drafts[place];
        let must_take_over = |other: &Draft| {
            is_free(other) && lesson.kinds(&other.pieces) == lesson.kinds(&own.pieces)
        };
        if !own.step.repeat
            && lesson.team
            && (drafts[place + 1..].iter().any(must_take_over) || is_called_away(lesson, own))
        {
            drafts[place].step.interrupt = true;
        }
    }
    drafts
}

/// The steps that come before any of these.
fn before_any(before: &[FixedBitSet], steps: &[usize]) -> FixedBitSet {
    let mut all = FixedBitSet::with_capacity(before.len());
    for step in steps {
        all.union_with(&before[*step]);
    }
    all
}

/// For each case that has both, the last of `a`'s pieces to end and the first of `b`'s.
fn meetings<'a>(
    lesson: &'a Lesson<'_>,
    a: &'a [usize],
    b: &'a [usize],
) -> impl Iterator<Item = (&'a Piece, &'a Piece)> {
    let same_case = |x: &usize, y: &usize| lesson.pieces[*x].case == lesson.pieces[*y].case;
    a.chunk_by(same_case).filter_map(move |own| {
        let case = lesson.pieces[own[0]].case;
        let first = b
            .get(b.partition_point(|piece| lesson.pieces[*piece].case < case))
            .map(|piece| &lesson.pieces[*piece]);
        own.iter()
            .map(|piece| &lesson.pieces[*piece])
            .max_by_key(|piece| piece.entries.end)
            .zip(first.filter(|it| it.case == case))
    })
}

fn is_over_before(lesson: &Lesson<'_>, a: &Piece, b: &Piece) -> bool {
    let corpus = lesson.corpus;
    let interval = |piece: &Piece| {
        piece.subgoal.or(piece.wrapping).map(|pursuit| corpus.pursuits[pursuit].interval)
    };
    let wish = interval(a)
        .zip(interval(b))
        .and_then(|(first, second)| corpus.outlines[a.spot.demo].overridden(first, second));
    match wish {
        Some(wish) => wish.link == Link::Sequence && Some(wish.first) == interval(a),
        // What only ends when it is replaced would keep the next step waiting for ever.
        None if lesson.team && matches!(&a.task, Task::Action(name) if corpus.is_endless(name)) => {
            false
        }
        None => a.entries.end <= b.entries.start,
    }
}

/// Whether all of `a` was over before any of `b` in every case that has both, of which there is at least one.
pub(super) fn always_before(lesson: &Lesson<'_>, a: &[usize], b: &[usize]) -> bool {
    meetings(lesson, a, b).next().is_some()
        && meetings(lesson, a, b).all(|(a, b)| is_over_before(lesson, a, b))
}

/// Whether `a` was over before `b` in every case that has both, of which there is at least one.
fn precedes(lesson: &Lesson<'_>, a: &Draft, b: &Draft) -> bool {
    meetings(lesson, &a.pieces, &b.pieces).next().is_some() && may_precede(lesson, a, b)
}

fn may_precede(lesson: &Lesson<'_>, a: &Draft, b: &Draft) -> bool {
    // A pause has the pieces of the step that it comes before.
    if a.pieces == b.pieces {
        return matches!(a.step.task, Task::Wait(_));
    }
    meetings(lesson, &a.pieces, &b.pieces).all(|(a, b)| is_over_before(lesson, a, b))
}

/// Whether a rule was seen to take its actor away from a step.
fn cuts(lesson: &Lesson<'_>, rule: &Draft, step: &Draft) -> bool {
    let label = &lesson.pieces[step.pieces[0]].label;
    spread(&rule.pieces, 60).any(|place| {
        let piece = &lesson.pieces[*place];
        let before =
            lesson.pieces[..*place].iter().rev().take_while(|it| it.case == piece.case).take(50);
        let mut theirs = before.filter(|it| it.label == *label && it.actor == piece.actor);
        theirs.any(|it| {
            it.last_act() > piece.acts[0] || (!it.finished && it.entries.end == piece.entries.start)
        })
    })
}

/// Whether its actor was called away from other work, as a builder is from hauling.
fn is_called_away(lesson: &Lesson<'_>, draft: &Draft) -> bool {
    spread(&draft.pieces, 60).any(|piece| {
        let piece = &lesson.pieces[*piece];
        let demo = &lesson.corpus.demos[piece.spot.demo];
        let before = piece.actor.as_ref().zip(piece.entries.start.checked_sub(1));
        let before =
            before.and_then(|(actor, entry)| lesson.corpus.act_of(piece.spot.demo, entry, actor));
        before.is_some_and(|act| demo.acts[act].ending == Ending::Replaced(piece.acts[0]))
    })
}

/// For each case, the entries between the steps that always come before a sort and those that always come after.
pub(super) fn window(lesson: &Lesson<'_>, sorts: &[Sort], sort: &Sort) -> Vec<Range<usize>> {
    let mut window: Vec<Range<usize>> = lesson.cases.iter().map(|case| lesson.span(case)).collect();
    let binds = |other: &&Sort| {
        other.form == Form::Once && (!lesson.team || lesson.is_deliberate(other.pieces[0]))
    };
    for other in sorts.iter().filter(binds) {
        let before = always_before(lesson, &other.pieces, &sort.pieces);
        let after = always_before(lesson, &sort.pieces, &other.pieces);
        for piece in other.pieces.iter().map(|piece| &lesson.pieces[*piece]) {
            let own = &mut window[piece.case];
            own.start = if before { own.start.max(piece.entries.end) } else { own.start };
            // The moment at which the loop was left is the one that tells when to leave it.
            own.end = if after { own.end.min(piece.entries.start + 1) } else { own.end };
        }
    }
    window
}
