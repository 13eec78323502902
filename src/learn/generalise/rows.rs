//! The moments that a standing rule's guard is judged on: what each actor was doing, and whether it had a choice.

use std::collections::HashMap;

use super::Lesson;
use crate::{
    game::{
        Call, Context, Expr, Name, Param, ParamType, Value,
        expr::{Datum, Function, Pick},
    },
    learn::{corpus::Spot, hash_grouped, spread},
    library::Task,
    trace::Ending,
};

/// People react late. This many entries before a start hardly count against it.
const LAG: usize = 3;
const LAG_WEIGHT: f64 = 0.12;
/// How many earlier moments stand for a run in which an actor's doings did not change.
const SAMPLES: usize = 6;
/// About how many rows of one sort a search looks at.
const MOST_ROWS: f64 = 600.0;

/// What an actor was doing at an entry, by the place of the piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doings {
    Idle,
    Busy(usize),
    Began { piece: usize, cutting: Option<usize> },
}

pub(super) struct Row {
    pub spot: Spot,
    pub case: usize,
    pub doings: Doings,
    /// Rows of one run share a weight of one to three, however long it is.
    pub run: usize,
    pub weight: f64,
    /// How long its run lasted.
    pub duration: f64,
    /// The piece that the actor began when the run was over.
    pub next: Option<usize>,
    /// It is among the last few of its run.
    pub late: bool,
}

struct Run<'a> {
    case: usize,
    actor: Option<&'a Name>,
    doings: Doings,
    samples: Vec<(usize, f64, bool)>,
    next: Option<usize>,
}

/// The entries that stand for a run, with their weights, and whether each is among the last few. If the run `leads_up`
/// to the step being judged, those few hardly count.
pub(super) fn weighed(entries: &[usize], leads_up: bool) -> Vec<(usize, f64, bool)> {
    let (early, late) = entries.split_at(entries.len().saturating_sub(LAG));
    let whole = (1.0 + (entries.len().max(1) as f64).log2() / 3.0).min(3.0);
    let each = whole / (early.len().min(SAMPLES) + late.len()).max(1) as f64;
    let late = late.iter().map(|entry| (*entry, if leads_up { LAG_WEIGHT } else { each }, true));
    spread(early, SAMPLES).map(|entry| (*entry, each, false)).chain(late).collect()
}

impl Row {
    /// What it weighs against a step, given whether its run ended in that very step. An idle actor about to begin
    /// anything may only be slow.
    pub fn weight_against(&self, ended_in_it: bool) -> f64 {
        let about_to = self.late && (ended_in_it || (self.doings == Doings::Idle && self.next.is_some()));
        if about_to { LAG_WEIGHT } else { self.weight }
    }

    pub fn begun(&self) -> Option<usize> {
        self.doings.begun()
    }
}

impl Doings {
    fn begun(self) -> Option<usize> {
        if let Self::Began { piece, .. } = self { Some(piece) } else { None }
    }
}

/// The rows of every actor of a kind. With no kind, those of the team as it takes up the subgoal of these pieces.
pub(super) fn of(lesson: &Lesson<'_>, kind: Option<&Name>, team_pieces: &[usize]) -> Vec<Row> {
    let (mut runs, mut first) = (Vec::new(), 0);
    for pieces in lesson.pieces.chunk_by(|a, b| a.case == b.case) {
        let (case, numbered) = (pieces[0].case, || (first..).zip(pieces));
        let piece_of: HashMap<usize, usize> =
            numbered().flat_map(|(at, it)| it.acts.iter().map(move |act| (*act, at))).collect();
        for (actor, mut own) in hash_grouped(numbered().map(|(at, piece)| (piece.actor.as_ref(), at))) {
            if own.iter().all(|piece: &usize| lesson.pieces[*piece].kind.as_ref() != kind) {
                continue;
            }
            own.retain(|piece| actor.is_some() || team_pieces.binary_search(piece).is_ok());
            let timeline = timeline(lesson, case, actor, &own, &piece_of);
            let stretches: Vec<_> = timeline.chunk_by(|a, b| a.1 == b.1).collect();
            for (order, stretch) in stretches.iter().enumerate() {
                let samples = weighed(&stretch.iter().map(|(entry, _)| *entry).collect::<Vec<_>>(), false);
                let next = stretches.get(order + 1).and_then(|next| next[0].1.begun());
                runs.push(Run { case, actor, doings: stretch[0].1, samples, next });
            }
        }
        first += pieces.len();
    }
    let mut rows = Vec::new();
    for (run, Run { case, actor, doings, samples, next }) in runs.into_iter().enumerate() {
        let demo = &lesson.corpus.demos[lesson.cases[case].demo];
        let duration = demo.time(samples[samples.len() - 1].0) - demo.time(samples[0].0);
        for (entry, weight, late) in samples {
            let spot = match doings.begun() {
                Some(piece) => lesson.pieces[piece].spot.clone(),
                None => lesson.corpus.spot(lesson.cases[case], entry, actor),
            };
            rows.push(Row { spot, case, doings, run, weight, duration, next, late });
        }
    }
    rows.sort_by_key(|row| (row.spot.demo, row.spot.entry));
    rows
}

/// The rows that guards are searched on, each with how many it stands for. Runs are thinned sort by sort, so that
/// what is rare is kept whole.
pub(super) fn sample(rows: &[Row], sort_of: &[usize]) -> Vec<(usize, f64)> {
    let stratum = |row: &Row| match row.doings {
        Doings::Idle => (0, 0),
        Doings::Busy(piece) => (1, sort_of[piece]),
        Doings::Began { piece, .. } => (2, sort_of[piece]),
    };
    let mut sizes: HashMap<(u8, usize), f64> = HashMap::new();
    rows.iter().for_each(|row| *sizes.entry(stratum(row)).or_default() += 1.0);
    let kept = |(place, row): (usize, &Row)| {
        let stands_for = (sizes[&stratum(row)] / MOST_ROWS).max(1.0);
        // By the golden ratio, which falls in step with no rhythm of starts and waits.
        ((row.run as f64 * 0.618_034).fract() * stands_for < 1.0).then_some((place, stands_for))
    };
    rows.iter().enumerate().filter_map(kept).collect()
}

/// An actor's doings at each entry of a case, but for those at which it was absent or at work for some other goal.
fn timeline(
    lesson: &Lesson<'_>,
    case: usize,
    actor: Option<&Name>,
    own: &[usize],
    piece_of: &HashMap<usize, usize>,
) -> Vec<(usize, Doings)> {
    let (corpus, case) = (lesson.corpus, lesson.cases[case]);
    let (demo, span) = (&corpus.demos[case.demo], lesson.span(case));
    let (mut timeline, mut coming, mut open) = (Vec::new(), own.iter().copied().peekable(), Vec::<usize>::new());
    let mut last_act: Option<usize> = None;
    let lifetime = actor.map_or(span.clone(), |actor| demo.lifetime(actor));
    for entry in span.start.max(lifetime.start)..span.end.min(lifetime.end) {
        open.retain(|piece| lesson.pieces[*piece].entries.end > entry);
        let act = actor.and_then(|actor| corpus.act_of(case.demo, entry, actor));
        let began = std::iter::from_fn(|| coming.next_if(|piece| lesson.pieces[*piece].entries.start <= entry)).last();
        let was_replaced =
            |act: &usize| matches!(demo.acts[*act].ending, Ending::Replaced(_)) && demo.acts[*act].end == entry;
        let doings = match (began, act) {
            (Some(piece), _) => {
                let replaced = last_act.filter(was_replaced).and_then(|act| piece_of.get(&act).copied());
                Some(Doings::Began { piece, cutting: replaced.or(open.last().copied()) })
            }
            // Nothing is decided at the moment when the recording stops.
            _ if entry + 1 == demo.len() => None,
            (None, Some(act)) => piece_of.get(&act).map(|piece| Doings::Busy(*piece)),
            _ if actor.is_some_and(|actor| demo.state(entry).entity(actor).is_none()) => None,
            (None, None) => Some(open.last().map_or(Doings::Idle, |piece| Doings::Busy(*piece))),
        };
        timeline.extend(doings.map(|doings| (entry, doings)));
        open.extend(began);
        last_act = act;
    }
    timeline
}

/// The call that a step would make at a moment, if the game would let it and it would be of any use.
pub(in crate::learn) fn possible(context: &Context<'_>, task: &Task, descriptions: &[Expr]) -> Option<Call> {
    let params: &[Param] = task.params(context.game)?;
    let mut call = Call::new(task.name(), Vec::new());
    for (param, description) in params.iter().zip(descriptions) {
        // Finding the very cell is slow, and a guard needs only to know about where.
        let description = if let Expr::Call(Function::Free, args) = description { &args[0] } else { description };
        let context = Context { chosen: Param::chosen(params, &call.args), ..*context };
        let value = argument(&context, param.kind, description)?;
        call.args.push(value);
    }
    let allowed = match task {
        Task::Goal(goal) => {
            context.game.goal(goal).is_some_and(|goal| goal.ongoing) || context.is_met(&call) != Some(true)
        }
        _ => {
            context.allows(&call)
                && context.cost(&call).is_none_or(|(stock, amount)| in_stock(context, stock) >= amount)
        }
    };
    allowed.then_some(call)
}

fn argument(context: &Context<'_>, kind: ParamType, description: &Expr) -> Option<Value> {
    let is_slow = |test: &Expr| {
        test.contains(|part| matches!(part, Expr::Call(Function::Claimed | Function::Ever | Function::Since, _)))
    };
    match description {
        // Going through the team or the past for every candidate is slow, and only one that would lead needs it.
        Expr::Pick(pick) if pick.filter.as_ref().is_some_and(is_slow) => {
            let unfiltered = Pick { kind: pick.kind.clone(), rank: pick.rank.clone(), filter: None };
            let picked =
                context.pick(&unfiltered, |it| pick.filter.iter().all(|test| context.eval_on(test, it).holds()));
            context.argument(kind, &Datum::Entity(picked?))
        }
        _ => context.argument(kind, &context.eval(description)),
    }
}

pub(in crate::learn) fn in_stock(context: &Context<'_>, stock: &Name) -> f64 {
    context.state.globals().value(stock).and_then(Value::as_number).unwrap_or(0.0)
}
