//! One sort as one kind of actor did it: when it could have been begun, and what it cut short.

use std::collections::BTreeMap;

use super::{
    Lesson, order,
    rows::{self, Doings, Row},
    sorts::Sort,
    wrapping::Wrapping,
};
use crate::{
    game::{Call, Context, Param},
    learn::{
        corpus::Spot,
        describe::{Described, Example, picks_out},
        guard::{self, Column, Feature, Topic},
        hash_grouped, median, share,
    },
    library::Task,
};

pub(super) struct Habit<'a> {
    pub sort: usize,
    pub pieces: Vec<usize>,
    pub wrapping: Option<Wrapping<'a>>,
    /// Each row as this habit sees it; `None` where the actor could not have begun it.
    pub spots: Vec<Option<Spot>>,
    /// For the sampled rows, the features that are about this habit in particular.
    pub columns: Vec<Column>,
    /// At how many rows it was begun.
    pub starts: usize,
    /// How long it usually took.
    pub duration: f64,
    /// How long the actor usually stood idle before it.
    pub delay: f64,
    /// It draws on a shared stock.
    pub spends: bool,
    /// How often it cut each sort short.
    pub cuts: BTreeMap<usize, usize>,
    /// The demonstrator kept changing its target, so that going on with it says that it was still wanted.
    pub fickle: bool,
    /// It does nothing but call off what the actor is doing.
    pub calls_off: bool,
    /// It mostly goes on until something replaces it, or for much of a demonstration.
    pub lasting: bool,
}

impl<'a> Habit<'a> {
    pub fn new(
        lesson: &Lesson<'a>,
        sorts: &[Sort],
        sort_of: &[usize],
        place: usize,
        pieces: Vec<usize>,
        rows: &[Row],
        sample: &[(usize, f64)],
    ) -> Self {
        let (corpus, sort) = (lesson.corpus, &sorts[place]);
        let (descriptions, params) = (sort.descriptions(), sort.task.params(corpus.game).unwrap_or_default());
        // The goal's own behavior picks the entities that the goal is not told, and has one way to do so.
        let is_alone = sorts.iter().all(|other| {
            other.label == sort.label || lesson.pieces[other.pieces[0]].label != lesson.pieces[pieces[0]].label
        });
        let wrapping = Wrapping::of(lesson, &pieces, true)
            .filter(|it| is_alone || it.goal.params.iter().any(|it| it.kind == crate::game::ParamType::Entity));
        let cap = wrapping
            .as_ref()
            .filter(|it| it.is_capped())
            .map(|it| (Task::Goal(it.goal.name.clone()), it.descriptions(&descriptions)));
        let window = order::window(lesson, sorts, sort);
        let seen_by_it = |row: &Row| {
            let (own, mut spot) = match row.doings {
                Doings::Began { piece, .. } | Doings::Busy(piece) if sort_of[piece] == place => {
                    (Some(piece), row.spot.clone())
                }
                Doings::Began { .. } => {
                    (None, corpus.spot(lesson.cases[row.case], row.spot.entry, row.spot.actor.as_ref()))
                }
                _ => (None, row.spot.clone()),
            };
            let context = corpus.context(&spot);
            let call = match own {
                Some(piece) => lesson.pieces[piece].call.clone(),
                None if !window[row.case].contains(&spot.entry) => return None,
                None if cap.as_ref().is_some_and(|(goal, args)| rows::possible(&context, goal, args).is_none()) => {
                    return None;
                }
                None => {
                    rows::possible(&context, &sort.task, &descriptions).filter(|call| can_pay(lesson, &spot, call))?
                }
            };
            spot.chosen = Param::chosen(params, &call.args).cloned();
            Some(spot)
        };
        let spots: Vec<Option<Spot>> = rows.iter().map(seen_by_it).collect();
        let mut cuts = BTreeMap::new();
        for row in rows {
            if let Doings::Began { piece, cutting: Some(cut) } = row.doings
                && sort_of[piece] == place
            {
                *cuts.entry(sort_of[cut]).or_default() += 1;
            }
        }
        let starts = rows.iter().filter(|row| row.begun().is_some_and(|piece| sort_of[piece] == place)).count();
        let lasts = |piece: &usize| {
            let piece = &lesson.pieces[*piece];
            !piece.finished || 3 * piece.entries.len() > lesson.span(lesson.cases[piece.case]).len()
        };
        let lasting = lesson.team && share(&pieces, lasts) > 0.5;
        let topic = Topic {
            calls_off: params.is_empty() && cuts.values().sum::<usize>() * 10 >= starts * 9,
            lasting,
            ..sort.topic()
        };
        let others: Vec<Topic> = sorts.iter().filter(|other| other.label != sort.label).map(Sort::topic).collect();
        let mut features = guard::features(corpus, &spots.iter().flatten().collect::<Vec<_>>(), &topic, &others);
        features.retain(Feature::is_topical);
        let contexts: Vec<Option<Context<'_>>> =
            sample.iter().map(|(row, _)| Some(corpus.context(spots[*row].as_ref()?))).collect();
        let duration = |piece: &usize| {
            let (piece, demo) = (&lesson.pieces[*piece], &corpus.demos[lesson.pieces[*piece].spot.demo]);
            demo.time(piece.entries.end) - demo.time(piece.entries.start)
        };
        let searched = sort.args.iter().position(Described::searches);
        let keeps_to_a_worse_target = |row: &&Row| match (row.doings, searched) {
            (Doings::Busy(piece), Some(param)) if sort_of[piece] == place && lesson.pieces[piece].finished => {
                !picks_out(
                    corpus,
                    &descriptions[param],
                    &Example { spot: &row.spot, value: &lesson.pieces[piece].call.args[param] },
                )
            }
            _ => false,
        };
        let changes = cuts.get(&place).copied().filter(|_| searched.is_some()).unwrap_or(0);
        // Once may be no more than the time that it takes to notice.
        let steadfast = || {
            let runs = hash_grouped(rows.iter().filter(keeps_to_a_worse_target).map(|row| (row.run, ())));
            runs.iter().filter(|(_, moments)| moments.len() > 2).count()
        };
        let waits =
            rows.iter().filter(|row| row.doings == Doings::Idle && row.next.is_some_and(|next| sort_of[next] == place));
        let waits: BTreeMap<usize, f64> = waits.map(|row| (row.run, row.duration)).collect();
        let at_once = std::iter::repeat_n(0.0, starts.saturating_sub(waits.len()));
        Self {
            delay: median(waits.into_values().chain(at_once).collect()),
            spends: matches!(&sort.task, Task::Action(name) if corpus.game.action(name).is_some_and(|it| it.cost.is_some())),
            sort: place,
            wrapping,

            columns: Column::table(corpus, features, &contexts),
            starts,
            duration: median(pieces.iter().map(duration).collect()).max(corpus.demos[lesson.cases[0].demo].beat),
            fickle: changes >= 2 && (changes * 8 >= starts || changes * 2 >= steadfast()),
            cuts,
            calls_off: topic.calls_off,
            lasting,
            pieces,
            spots,
        }
    }
}

/// Whether the stock would still have covered an action after what others began at that entry.
fn can_pay(lesson: &Lesson<'_>, spot: &Spot, action: &Call) -> bool {
    let (corpus, context) = (lesson.corpus, lesson.corpus.context(spot));
    let Some((stock, amount)) = context.cost(action) else { return true };
    let begun = corpus.demos[spot.demo].trace.entries[spot.entry].actions.iter().map(|shown| &shown.action);
    let others = begun.filter(|action| Some(&action.actor) != spot.actor.as_ref());
    let spent = others
        .filter_map(|action| context.cost(&corpus.game.conform_action(action).ok()?))
        .filter(|(it, _)| *it == stock);
    rows::in_stock(&context, stock) - spent.map(|(_, amount)| amount).sum::<f64>() >= amount
}
