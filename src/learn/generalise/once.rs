//! The steps that run once: lining them up across cases, and naming what later steps take from earlier ones.

use std::collections::HashSet;

use super::{
    Draft, Lesson, Piece, calls, order, purpose,
    sorts::{Form, Sort},
    timing,
    wrapping::Wrapping,
};
use crate::{
    game::{Expr, Name, ParamType, expr::Bound},
    learn::{describe::Described, spread},
    library::Id,
};

/// Each name is one more thing for every later search to try.
const MOST_NAMES: usize = 8;

/// The same step in each case that has it.
pub(super) struct Slot<'a> {
    pub sort: &'a Sort,
    pub id: Id,
    pub pieces: Vec<usize>,
    /// The parameter that it searches for, and what later steps call the entity found.
    alias: Option<(usize, Name)>,
}

/// In the order in which they were usually done.
pub(super) fn learn(lesson: &Lesson<'_>, sorts: &[Sort]) -> Vec<Draft> {
    let mut slots = in_usual_order(lesson, slots(lesson, sorts));
    name_aliases(lesson, &mut slots);
    loop {
        let drafts = drafts(lesson, sorts, &slots);
        // A step that was left out cannot name anything for the others.
        let is_left_out = |slot: &Slot<'_>| drafts.iter().all(|draft| draft.step.id != slot.id);
        let is_missed = |slot: &&mut Slot<'_>| {
            is_left_out(slot) && slot.alias.iter().any(|(_, name)| is_spoken_of(name, &drafts))
        };
        match slots.iter_mut().find(is_missed) {
            Some(slot) => slot.alias = None,
            None => return drafts,
        }
    }
}

fn drafts(lesson: &Lesson<'_>, sorts: &[Sort], slots: &[Slot<'_>]) -> Vec<Draft> {
    let pieces = with_aliases(lesson, slots);
    let (mut drafts, mut wrappings) = (Vec::new(), Vec::new());
    let (earlier, mut replaced) = (first_slots_after(lesson, sorts, slots), HashSet::new());
    for (place, slot) in slots.iter().enumerate() {
        let own: Vec<&Piece> = slot.pieces.iter().map(|piece| &pieces[*piece]).collect();
        let mut draft =
            calls::draft(lesson, slot.id, &slot.pieces, &calls::describe_all(lesson, &own));
        let step = &mut draft.step;
        if let Some((param, alias)) = &slot.alias {
            step.args[*param].alias = Some(alias.clone());
        }
        let goes_on = |place: &usize| {
            pieces.get(place + 1).is_some_and(|next| next.case == pieces[*place].case)
        };
        step.tentative = slot
            .pieces
            .iter()
            .any(|piece| pieces[*piece].has_failed(lesson.corpus) && goes_on(piece));
        if !lesson.thin {
            let is_earlier = |piece: usize| earlier[piece].is_some_and(|turn| turn <= place);
            let cases: HashSet<usize> =
                slot.pieces.iter().map(|piece| pieces[*piece].case).collect();
            // Steps that were each taken only where the one before was not are alternatives.
            if !is_alternative(lesson, &replaced, &cases) {
                replaced.clear();
            }
            draft.step.otherwise = !replaced.is_empty();
            if !timing::guard_against_skips(
                lesson, slot, &pieces, is_earlier, &replaced, &mut draft,
            ) {
                continue;
            }
            replaced.extend(cases);
            drafts.extend(timing::pause_before(lesson, slot, &pieces, place > 0, &mut draft));
            let guard = &draft.step.guard;
            let is_news = |purpose: &Expr| {
                !guard.iter().any(|it| it.conjuncts().contains(&&purpose.clone().negated()))
            };
            draft.step.unless = purpose::of(lesson, &own)
                .filter(|purpose| place + 1 < slots.len() && is_news(purpose));
        }
        let step = &mut draft.step;
        step.unless = step.unless.take().or_else(|| purpose::shared(lesson, &own));
        wrappings.extend(
            Wrapping::of(lesson, &slot.pieces, false).map(|wrapping| (drafts.len(), wrapping)),
        );
        drafts.push(draft);
    }
    for (place, wrapping) in wrappings {
        let mut wrapped = drafts[place].step.clone();
        wrapping.apply(lesson, &mut wrapped);
        // A goal that does not take the entity would leave other steps with a name for nothing.
        let is_lost =
            |alias: &&Name| wrapped.args.iter().all(|arg| arg.alias.as_ref() != Some(alias));
        let mut lost =
            drafts[place].step.args.iter().filter_map(|arg| arg.alias.as_ref()).filter(is_lost);
        if !lost.any(|alias| is_spoken_of(alias, &drafts)) {
            drafts[place].step = wrapped;
        }
    }
    drafts
}

/// For each piece, the place of the first slot that the planner comes to after it, if its place is known.
fn first_slots_after(
    lesson: &Lesson<'_>,
    sorts: &[Sort],
    slots: &[Slot<'_>],
) -> Vec<Option<usize>> {
    let mut after = vec![None; lesson.pieces.len()];
    for (place, slot) in slots.iter().enumerate() {
        for piece in &slot.pieces {
            after[*piece] = Some(place + 1);
        }
    }
    for sort in sorts.iter().filter(|sort| sort.form == Form::Rule) {
        let follower =
            slots.iter().position(|slot| order::always_before(lesson, &sort.pieces, &slot.pieces));
        for piece in &sort.pieces {
            after[*piece] = follower;
        }
    }
    after
}

/// Whether a step was taken in none of the cases that had those before it, and that can hardly be chance.
fn is_alternative(lesson: &Lesson<'_>, replaced: &HashSet<usize>, own: &HashSet<usize>) -> bool {
    let by_chance = (replaced.len() * own.len()) as f64 / lesson.cases.len() as f64;
    !lesson.team
        && replaced.is_disjoint(own)
        && (by_chance >= 2.0 || replaced.len() + own.len() == lesson.cases.len())
}

fn is_spoken_of(alias: &Name, drafts: &[Draft]) -> bool {
    let mut expressions = drafts.iter().flat_map(|draft| draft.step.expressions());
    expressions.any(|expr| expr.contains(|part| matches!(part, Expr::Name(name) if name == alias)))
}

fn slots<'a>(lesson: &Lesson<'_>, sorts: &'a [Sort]) -> Vec<Slot<'a>> {
    let mut slots: Vec<Slot<'_>> = Vec::new();
    for sort in sorts.iter().filter(|sort| sort.form == Form::Once) {
        let first = slots.len();
        for pieces in sort.pieces.chunk_by(|a, b| lesson.pieces[*a].case == lesson.pieces[*b].case)
        {
            // A goal that is kept up begins its behavior again, so one lap is enough.
            let call = |place: usize| &lesson.pieces[pieces[place]].call;
            let is_lap = |lap: &usize| {
                lesson.goal.ongoing
                    && (*lap..pieces.len()).all(|place| call(place) == call(place - lap))
            };
            let pieces = &pieces[..(1..pieces.len()).find(is_lap).unwrap_or(pieces.len())];
            let is_redone = |place: &usize| {
                pieces.get(place + 1).is_some_and(|next| {
                    lesson.pieces[pieces[*place]].is_redone_by(lesson, &lesson.pieces[*next])
                })
            };
            for (turn, place) in (0..pieces.len()).filter(|place| !is_redone(place)).enumerate() {
                if first + turn == slots.len() {
                    slots.push(Slot {
                        sort,
                        id: lesson.step_id(sort, turn),
                        pieces: Vec::new(),
                        alias: None,
                    });
                }
                slots[first + turn].pieces.push(pieces[place]);
            }
        }
    }
    slots
}

/// Each next is the one that the fewest of the rest were mostly seen to come before.
fn in_usual_order<'a>(lesson: &Lesson<'_>, mut slots: Vec<Slot<'a>>) -> Vec<Slot<'a>> {
    let case = |piece: &usize| lesson.pieces[*piece].case;
    let precedes = |a: &Slot<'_>, b: &Slot<'_>| {
        let pairs = spread(&a.pieces, 40).filter_map(|a| {
            Some((*a, b.pieces[b.pieces.binary_search_by_key(&case(a), case).ok()?]))
        });
        pairs.map(|(a, b)| b.cmp(&a) as i32).sum::<i32>() > 0
    };
    slots.sort_by_key(|slot| slot.pieces[0]);
    let mut ordered = Vec::new();
    while let Some(next) = (0..slots.len())
        .min_by_key(|it| slots.iter().filter(|other| precedes(other, &slots[*it])).count())
    {
        ordered.push(slots.remove(next));
    }
    ordered
}

fn name_aliases(lesson: &Lesson<'_>, slots: &mut [Slot<'_>]) {
    let mut taken: Vec<Name> = lesson.goal.params.iter().map(|param| param.name.clone()).collect();
    for slot in slots {
        let params = slot.sort.task.params(lesson.corpus.game).unwrap_or_default();
        if let Some(param) = slot
            .sort
            .args
            .iter()
            .position(Described::searches)
            .filter(|at| params[*at].kind == ParamType::Entity)
            .filter(|_| taken.len() < MOST_NAMES)
        {
            let name = &params[param].name;
            let mut names = [name.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{name}{number}").into()));
            slot.alias = names.find(|name| !taken.contains(name)).map(|name| (param, name));
            taken.extend(slot.alias.iter().map(|(_, name)| name.clone()));
        }
    }
}

/// The lesson's pieces, each knowing by name the entities of the steps before it.
fn with_aliases(lesson: &Lesson<'_>, slots: &[Slot<'_>]) -> Vec<Piece> {
    let mut pieces = lesson.pieces.clone();
    for (slot, (param, name)) in slots.iter().filter_map(|slot| Some((slot, slot.alias.as_ref()?)))
    {
        for source in &slot.pieces {
            let (case, bound) = (
                pieces[*source].case,
                Bound::new(name, ParamType::Entity, &pieces[*source].call.args[*param]),
            );
            for later in pieces[source + 1..].iter_mut().take_while(|later| later.case == case) {
                later.spot.params =
                    later.spot.params.iter().cloned().chain([bound.clone()]).collect();
            }
        }
    }
    pieces
}
