//! What one step could have done in each row of a table of decisions.

use std::collections::HashMap;

use super::{Row, timeline::HESITATION};
use crate::{
    game::{
        Call, Context, Entity, Expr, Name, Param, ParamType, Value,
        expr::{Datum, Function, Pick},
    },
    learn::{
        corpus::Spot,
        describe::{Closeness, Example, Field, Targets, closeness, picks_out},
        distinct,
        generalise::{Lesson, Piece, calls, effects, order, sorts::Sort, wrapping::Wrapping},
        guard::{self, Column, Guess, Topic},
        median,
        priors::{Prior, bits},
        score, share, terms,
    },
    library::Task,
};

/// The most times that one wait counts as passing a step up.
const MOST_TIMES: f64 = 9.0;

/// One sort, as one kind of actor faced it.
pub(in crate::learn::generalise) struct Choice<'a> {
    pub sort: usize,
    pub pieces: Vec<usize>,
    pub wrapping: Option<Wrapping<'a>>,
    /// That there is enough of what it uses up, which every rule for it asks.
    pub needs: Vec<Expr>,
    pub targets: Targets,
    /// The features that are about this step in particular.
    pub columns: Vec<Column>,
    /// Of asking about each of those, and then about each of the table's own.
    pub costs: Vec<f64>,
    /// The place among its columns of how many actors were ready together.
    pub group_column: Option<usize>,
    /// For each row, how much it counts against starting the step there, where it was not.
    pub blame: Vec<f64>,
    /// How many times a rule's length counts.
    pub length_factor: f64,
    /// At how many rows it was begun, and at how many of those it cut another step short.
    pub starts: usize,
    pub interruptions: usize,
    /// It was called off, or often cut short, so it may go on only while its reason lasts.
    pub may_yield: bool,
    /// It does nothing but end what the actor is doing.
    pub calls_off: bool,
    /// The demonstrator kept changing its target.
    pub retargets: bool,
    /// It mostly goes on until something replaces it, so that the rules above it should interrupt.
    pub never_ends: bool,
}

impl<'a> Choice<'a> {
    /// `own` is its place among the table's choices, and `shared` are the table's columns.
    pub fn new(
        lesson: &Lesson<'a>,
        sorts: &[Sort],
        place: usize,
        own: usize,
        pieces: Vec<usize>,
        rows: &[Row],
        shared: &[Column],
    ) -> Self {
        let (corpus, sort) = (lesson.corpus, &sorts[place]);
        let count = |test: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| test(row)).count();
        let starts = count(&|row| row.takes(own));
        let interruptions = count(&|row| row.takes(own) && row.running.is_some() && !row.runs(own));
        let cut_short = count(&|row| row.runs(own) && row.taken.is_some() && !row.takes(own));
        // A change of target is no new decision to do the step.
        let is_fresh = |row: &Row| row.takes(own) && !row.runs(own);
        let lasts = |piece: &usize| {
            let piece = &lesson.pieces[*piece];
            !piece.finished || 3 * piece.entries.len() > lesson.span(lesson.cases[piece.case]).len()
        };
        let lasting = lesson.team && share(&pieces, lasts) > 0.5;
        let calls_off = sort.args.is_empty() && interruptions * 10 >= starts * 9;
        let moves = |kind: &Name| corpus.statistics.moves(kind);
        let pursues = sort.search().is_some_and(|pick| {
            pick.kind.as_ref().map_or(
                lesson.team
                    || pieces
                        .iter()
                        .filter_map(|it| lesson.pieces[*it].target(corpus))
                        .any(|it| moves(&it.kind)),
                moves,
            )
        });
        let topic = Topic { pursues, lasting, in_a_team: lesson.team, ..sort.topic() };

        let wrapping = Wrapping::of(lesson, &pieces, true)
            .filter(|wrapping| wrapping.suits_a_rule(lesson, sorts, sort));
        let mut opening = Opening::new(lesson, sorts, sort, own, wrapping.as_ref(), rows);
        let mut needs =
            if corpus.uses(Prior::Causes) { effects::needs(lesson, &pieces) } else { Vec::new() };
        needs.extend(calls_off.then(|| Function::Doing.of([Expr::Actor])));
        needs.retain(|need| opening.require(need));
        let (targets, spots) = match sort.search() {
            Some(pick) => opening.searched(pick, &pieces),
            None => opening.fixed(),
        };
        let others: Vec<Topic> =
            sorts.iter().filter(|other| other.label != sort.label).map(Sort::topic).collect();
        let columns =
            own_columns(lesson, &pieces, rows, &spots, &topic, &others, sort.search().is_some());
        let own_rows = || rows.iter().filter(|row| is_fresh(row));
        let decisions: f64 = own_rows().map(|row| (row.weight / row.stands_for).min(1.0)).sum();
        let stands_for = own_rows().next().map_or(1.0, |row| row.stands_for);
        Self {
            costs: costs(&columns, shared),
            blame: blame(lesson, &pieces, rows),
            // A sample's noise is as large as its own, times the rows that each stands for.
            length_factor: corpus.length_factor(decisions) * stands_for,
            may_yield: cut_short >= 2 && cut_short * 10 >= starts,
            calls_off,
            retargets: retargets(lesson, sort, own, rows, starts, pursues && lesson.team),
            sort: place,
            group_column: None,
            pieces,
            wrapping,
            needs,
            targets,
            columns,
            starts,
            interruptions,
            never_ends: lasting && corpus.uses(Prior::Preemption),
        }
    }
}

/// Where a step could have been started.
struct Opening<'a> {
    lesson: &'a Lesson<'a>,
    sort: &'a Sort,
    own: usize,
    rows: &'a [Row],
    /// For each row, whether nothing but the step's own arguments could have kept it from starting.
    in_turn: Vec<bool>,
}

impl<'a> Opening<'a> {
    fn new(
        lesson: &'a Lesson<'a>,
        sorts: &[Sort],
        sort: &'a Sort,
        own: usize,
        wrapping: Option<&Wrapping<'_>>,
        rows: &'a [Row],
    ) -> Self {
        let window = order::window(lesson, sorts, sort);
        let limit = wrapping.and_then(|wrapping| wrapping.limit(&sort.descriptions()));
        let starts = sort.pieces.iter().map(|piece| &lesson.pieces[*piece].spot);
        let starts: rustc_hash::FxHashSet<_> = starts.map(|spot| (spot.demo, spot.entry)).collect();
        let in_turn = |row: &Row| {
            // Whether it would have been started too, beside the one that was, depends on an order that is not known.
            let is_beside_a_start =
                row.taken.is_some() && starts.contains(&(row.spot.demo, row.spot.entry));
            let is_met = |(goal, args): &(Task, Vec<Expr>)| {
                possible(&lesson.corpus.context(&row.spot), goal, args).is_none()
            };
            window[row.case].contains(&row.spot.entry)
                && !is_beside_a_start
                && !limit.as_ref().is_some_and(is_met)
        };
        Self { lesson, sort, own, rows, in_turn: rows.iter().map(in_turn).collect() }
    }

    /// Closes the rows at which a condition fails, and says whether there were any.
    fn require(&mut self, condition: &Expr) -> bool {
        let mut is_needed = false;
        for (row, in_turn) in self.rows.iter().zip(&mut self.in_turn) {
            if !self.lesson.corpus.context(&row.spot).holds(condition) {
                (is_needed, *in_turn) = (true, false);
            }
        }
        is_needed
    }

    /// The step's own piece that was begun at a row, or else was going on.
    fn own_piece(&self, row: &Row) -> Option<&'a Piece> {
        let own = [row.taken, row.running]
            .into_iter()
            .flatten()
            .find(|step| step.choice == Some(self.own));
        own.map(|step| &self.lesson.pieces[step.piece])
    }

    /// With each row as the step's guard sees it, where the step was open.
    fn fixed(&self) -> (Targets, Vec<Option<Spot>>) {
        let Self { lesson, sort, .. } = self;
        let (corpus, descriptions) = (lesson.corpus, sort.descriptions());
        let params = sort.task.params(corpus.game).unwrap_or_default();
        let (mut spots, mut rows) = (Vec::new(), Vec::new());
        for (row, in_turn) in self.rows.iter().zip(&self.in_turn) {
            let own = self.own_piece(row);
            let would_call = || {
                possible(&corpus.context(&row.spot), &sort.task, &descriptions)
                    .filter(|it| self.can_pay(row, it))
            };
            let call = own.map(|piece| piece.call.clone()).or_else(|| in_turn.then(would_call)?);
            spots.push(call.map(|call| Spot {
                chosen: Param::chosen(params, &call.args).cloned(),
                ..row.spot.clone()
            }));
            let close = own
                .filter(|_| row.takes(self.own))
                .map_or(Closeness::Same, |piece| self.closeness(piece));
            rows.push(spots[spots.len() - 1].as_ref().map(|_| close));
        }
        (Targets::fixed(&rows), spots)
    }

    fn closeness(&self, piece: &Piece) -> Closeness {
        let corpus = self.lesson.corpus;
        let params = self.sort.task.params(corpus.game).unwrap_or_default();
        // Where to put something is a detail of doing it. Where to go is the whole of going.
        let telling = params
            .iter()
            .enumerate()
            .filter(|(_, param)| param.kind != ParamType::Position || params.len() == 1);
        let of_argument = |(place, param): (usize, &Param)| {
            let example =
                Example { spot: &piece.spot_for(corpus, place), value: &piece.call.args[place] };
            closeness(corpus, param.kind, unplaced(&self.sort.args[place].expr), &example)
        };
        telling.map(of_argument).min().unwrap_or(Closeness::Same)
    }

    /// The same for a step whose one argument is searched for.
    fn searched(&self, usual: &Pick, pieces: &[usize]) -> (Targets, Vec<Option<Spot>>) {
        let Self { lesson, sort, .. } = self;
        let (corpus, params) =
            (lesson.corpus, sort.task.params(lesson.corpus.game).unwrap_or_default());
        let likely = distinct(
            pieces
                .iter()
                .filter_map(|piece| Some(lesson.pieces[*piece].target(corpus)?.kind.clone())),
        );
        // A kind that the description names may have been all that was picked, or only most of it.
        let kind = usual.kind.as_ref().filter(|kind| likely.iter().all(|it| it == *kind));
        let action =
            sort.task.goal().map_or(corpus.game.action(&sort.task.name().into()), |_| None);
        let is_always_open = action.is_some_and(|it| {
            it.precondition.is_none() && it.cost.is_none() && params[0].kinds.is_empty()
        });
        let (mut field, mut spots) = (Field::default(), Vec::new());
        for (row, in_turn) in self.rows.iter().zip(&self.in_turn) {
            let context = corpus.context(&row.spot);
            let target = self.own_piece(row).and_then(|piece| piece.call.args[0].as_text());
            let picked = target.filter(|_| row.takes(self.own));
            let is_open = |entity: &&Entity| {
                let call = Call::new(sort.task.name(), vec![entity.id.clone().into()]);
                Some(&entity.id) == picked
                    || (is_of_use(&context, &sort.task, &call) && self.can_pay(row, &call))
            };
            let candidates: Vec<&Entity> = match target {
                Some(running) if picked.is_none() => Vec::from_iter(context.state.entity(running)),
                None if !in_turn => Vec::new(),
                _ if is_always_open => context.state.of_kind(kind).collect(),
                _ => context.state.of_kind(kind).filter(is_open).collect(),
            };
            let is_candidate =
                |entity: &Entity| candidates.iter().any(|it| std::ptr::eq(*it, entity));
            let chosen = target
                .filter(|_| picked.is_none())
                .or_else(|| Some(&context.pick(usual, is_candidate)?.id));
            spots.push(
                (!candidates.is_empty())
                    .then(|| Spot { chosen: chosen.cloned().map(Value::Text), ..row.spot.clone() }),
            );
            field.add(context, candidates, picked, &likely);
        }
        let named = usual.kind.clone().filter(|_| kind.is_none());
        let is_of_kind = named.map(|kind| {
            Expr::It.dot("kind").binary(crate::game::expr::Operator::Equal, Expr::constant(kind))
        });
        let filter = Expr::all(is_of_kind.into_iter().chain(usual.filter.clone()));
        let usual = Pick { kind: kind.cloned(), rank: usual.rank.clone(), filter };
        let terms = terms::at(
            corpus,
            &pieces.iter().map(|piece| &lesson.pieces[*piece].spot).collect::<Vec<_>>(),
        );
        let hints = calls::hints(corpus.game, &sort.task, params, &params[0]);
        let goes_on = |row: usize| self.rows[row].runs(self.own) && self.rows[row].taken.is_none();
        (Targets::searched(corpus, &field, goes_on, &usual, &terms, &hints), spots)
    }

    /// Whether the stock would still have covered an action after what others began at that entry.
    fn can_pay(&self, row: &Row, action: &Call) -> bool {
        let (corpus, spot) = (self.lesson.corpus, &row.spot);
        let context = corpus.context(spot);
        // A goal cannot be got on with while its first action cannot be paid for.
        let first = &self.lesson.pieces[self.sort.pieces[0]];
        let action = if self.sort.task.goal().is_some() {
            &corpus.demos[first.spot.demo].acts[first.acts[0]].call
        } else {
            action
        };
        let Some((stock, _)) = context.cost(action) else { return true };
        let others = corpus.demos[spot.demo]
            .begun_at(spot.entry)
            .iter()
            .filter(|act| Some(act.actor()) != spot.actor.as_ref());
        let spent =
            others.filter_map(|act| context.cost(&act.call)).filter(|(other, _)| *other == stock);
        is_affordable(&context, action, spent.map(|(_, amount)| amount).sum())
    }
}

fn own_columns(
    lesson: &Lesson<'_>,
    pieces: &[usize],
    rows: &[Row],
    spots: &[Option<Spot>],
    topic: &Topic,
    others: &[Topic],
    is_searched: bool,
) -> Vec<Column> {
    let corpus = lesson.corpus;
    let mut features =
        guard::features(corpus, &spots.iter().flatten().collect::<Vec<_>>(), topic, others);
    // All else about a target that is searched for is a filter's to ask.
    features.retain(|it| {
        it.is_topical()
            && (!is_searched
                || it.guess == Some(Guess::Nearness)
                || !it.expr.contains(|it| *it == Expr::Chosen))
    });
    features.extend(guard::of_rare_words(
        corpus,
        &pieces.iter().map(|it| &lesson.pieces[*it].spot).collect::<Vec<_>>(),
    ));
    let mut columns =
        Column::table(corpus, features, &spots.iter().map(Option::as_ref).collect::<Vec<_>>());
    // A clock could explain any delay, so it is not allowed to tell a hesitation from the order that ends it.
    let row_of: HashMap<usize, usize> =
        rows.iter().enumerate().filter_map(|(row, it)| Some((it.taken?.piece, row))).collect();
    let hesitations: Vec<(usize, usize)> = rows
        .iter()
        .enumerate()
        .filter_map(|(row, it)| Some((row, *row_of.get(&it.before?)?)))
        .collect();
    for column in columns.iter_mut().filter(|column| column.feature.is_clock()) {
        column.copy_rows(&hesitations);
    }
    columns
}

/// What each column costs this step's guard.
fn costs(own: &[Column], shared: &[Column]) -> Vec<f64> {
    let costs: Vec<f64> = own.iter().chain(shared).map(|column| column.feature.cost).collect();
    // The priors that make a question nearly free are exempt, or they would make all the others dear.
    let normaliser = score::normaliser(costs.iter().copied().filter(|cost| *cost > bits::FLAG));
    costs.into_iter().map(|cost| cost + normaliser).collect()
}

/// Where any actor was about to be given the step, that this one was not says little. A wait says more the more
/// often a step that spends something could have been done in it.
fn blame(lesson: &Lesson<'_>, pieces: &[usize], rows: &[Row]) -> Vec<f64> {
    let starts: Vec<(usize, usize)> = pieces
        .iter()
        .map(|it| (lesson.pieces[*it].case, lesson.pieces[*it].entries.start))
        .collect();
    let lasted = |piece: &usize| {
        let (piece, demo) =
            (&lesson.pieces[*piece], &lesson.corpus.demos[lesson.pieces[*piece].spot.demo]);
        demo.time(piece.entries.end) - demo.time(piece.entries.start)
    };
    let spends = lesson
        .corpus
        .game
        .action(&lesson.pieces[pieces[0]].call.name)
        .is_some_and(|it| it.cost.is_some());
    let duration = median(pieces.iter().map(lasted).collect());
    let blame = |row: &Row| {
        let demo = &lesson.corpus.demos[row.spot.demo];
        let next = starts.get(starts.partition_point(|start| *start <= (row.case, row.spot.entry)));
        let is_soon = |(case, entry): &(usize, usize)| {
            *case == row.case && demo.time(*entry) - demo.time(row.spot.entry) <= demo.allowance()
        };
        let is_excused =
            row.taken.is_none() && row.before.is_none() && lesson.team && next.is_some_and(is_soon);
        let times = if row.before.is_none() && spends {
            row.idle_for / duration.max(demo.allowance())
        } else {
            1.0
        };
        // The stock would not have gone round, so taking none of the busy actors off their work is one decision.
        let rivals = if spends && row.running.is_some() { row.busy.max(1) } else { 1 };
        row.weight / f64::from(rivals)
            * if is_excused { HESITATION } else { times.clamp(1.0, MOST_TIMES).sqrt() }
    };
    rows.iter().map(blame).collect()
}

/// Whether the demonstrator changed over to a better target more often than keeping to a worse one. Where the
/// step `pursues` what moves, it is enough never to have kept to a worse one.
fn retargets(
    lesson: &Lesson<'_>,
    sort: &Sort,
    own: usize,
    rows: &[Row],
    starts: usize,
    pursues: bool,
) -> bool {
    let Some(param) = sort.args.iter().position(|arg| arg.searches()) else { return false };
    let changes = rows.iter().filter(|row| row.takes(own) && row.runs(own)).count();
    let kept_to = |row: &Row| {
        let piece = row
            .running
            .filter(|_| row.runs(own) && row.taken.is_none() && row.before.is_none())?
            .piece;
        let example = Example { spot: &row.spot, value: &lesson.pieces[piece].call.args[param] };
        (lesson.pieces[piece].finished
            && !picks_out(lesson.corpus, &sort.args[param].expr, &example))
        .then_some(row.weight)
    };
    let kept: f64 = rows.iter().filter_map(kept_to).sum();
    (pursues && kept == 0.0)
        || (changes >= 2 && (changes * 8 >= starts || 2.0 * changes as f64 >= kept))
}

/// The call that a step would make at a moment, if the game would let it and it would be of any use.
pub(in crate::learn) fn possible(
    context: &Context<'_>,
    task: &Task,
    descriptions: &[Expr],
) -> Option<Call> {
    let params: &[Param] = task.params(context.game)?;
    let mut call = Call::new(task.name(), Vec::new());
    for (param, description) in params.iter().zip(descriptions) {
        let context = Context { chosen: Param::chosen(params, &call.args), ..*context };
        let value = argument(&context, param.kind, unplaced(description))?;
        call.args.push(value);
    }
    let is_paid_for = task.goal().is_some() || is_affordable(context, &call, 0.0);
    (is_of_use(context, task, &call) && is_paid_for).then_some(call)
}

/// Finding the very cell is slow, and a guard needs only to know about where.
fn unplaced(description: &Expr) -> &Expr {
    if let Expr::Call(Function::Free, args) = description { &args[0] } else { description }
}

/// Whether an action is allowed, or a goal unmet.
fn is_of_use(context: &Context<'_>, task: &Task, call: &Call) -> bool {
    match task {
        Task::Goal(goal) => {
            context.game.goal(goal).is_some_and(|goal| goal.ongoing)
                || context.is_met(call) != Some(true)
        }
        _ => context.allows(call),
    }
}

fn argument(context: &Context<'_>, kind: ParamType, description: &Expr) -> Option<Value> {
    let is_slow = |test: &Expr| {
        test.contains(|part| {
            matches!(part, Expr::Call(Function::Claimed | Function::Ever | Function::Since, _))
        })
    };
    match description {
        // Going through the team or the past for every candidate is slow, and only one that would lead needs it.
        Expr::Pick(pick) if pick.filter.as_ref().is_some_and(is_slow) => {
            let unfiltered =
                Pick { kind: pick.kind.clone(), rank: pick.rank.clone(), filter: None };
            let picked = context.pick(&unfiltered, |it| {
                pick.filter.iter().all(|test| context.eval_on(test, it).holds())
            });
            context.argument(kind, &Datum::Entity(picked?))
        }
        _ => context.argument(kind, &context.eval(description)),
    }
}

/// Whether the stock covers an action, once this much of it is `spent`.
pub(in crate::learn) fn is_affordable(context: &Context<'_>, action: &Call, spent: f64) -> bool {
    context.cost(action).is_none_or(|(stock, amount)| in_stock(context, stock) - spent >= amount)
}

pub(in crate::learn) fn in_stock(context: &Context<'_>, stock: &Name) -> f64 {
    context.state.globals().value(stock).and_then(Value::as_number).unwrap_or(0.0)
}
