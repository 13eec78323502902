//! The arguments that a goal most likely has, given the actions that serve it.

use std::collections::BTreeSet;

use crate::{
    game::{
        Call, Context, Entity, Game, GoalType, Name, Param, ParamType, State, Value, expr::Bound,
    },
    index::TraceIndex,
    learn::Interval,
    trace::{ActionId, ShownAction, Status},
};

/// Of a long selection, only this many actions are looked at.
const MOST_ACTIONS: usize = 200;

/// An argument about which the actions say nothing is null.
pub fn guess(
    game: &Game,
    trace_index: &TraceIndex,
    goal: &GoalType,
    actions: &BTreeSet<ActionId>,
) -> Call {
    let mut rows: Vec<usize> =
        actions.iter().take(MOST_ACTIONS).filter_map(|id| trace_index.row_of(*id)).collect();
    rows.sort_unstable();
    let shown: Vec<&ShownAction> =
        rows.iter().map(|index| trace_index.rows[*index].shown(&trace_index.trace)).collect();
    let suggested = shown
        .iter()
        .rev()
        .flat_map(|it| it.with_status(Status::Suggested))
        .find(|it| it.name == goal.name);
    if let Some(suggested) = suggested {
        return suggested.clone();
    }
    let state =
        rows.last().map(|row| &trace_index.trace.entries[trace_index.rows[*row].entry].tick.state);
    let mut args = vec![Value::Null; goal.params.len()];
    // Every match by name comes first, so that no other parameter takes its value.
    for by_name in [true, false] {
        for (index, param) in goal.params.iter().enumerate() {
            // That an action has some number, or some yes or no, does not make it the goal's.
            let by_kind = !matches!(param.kind, ParamType::Number | ParamType::Boolean);
            if args[index] != Value::Null || !(by_name || by_kind) {
                continue;
            }
            let kinds = usual_kinds(trace_index, goal, index);
            let suits = |value: &Value| {
                let entity = value.as_id().and_then(|id| state?.entity(&id));
                kinds.is_empty() || entity.is_none_or(|entity| kinds.contains(&entity.kind))
            };
            let values = shown.iter().flat_map(|it| given(game, it, param, by_name));
            let mut values = values.chain(
                mentioned(&shown, state).filter(|_| !by_name && param.kind == ParamType::Entity),
            );
            args[index] = values.find(|it| !args.contains(it) && suits(it)).unwrap_or_default();
        }
    }
    let last = actions.last().and_then(|id| trace_index.shown(*id));
    for (index, param) in goal.params.iter().enumerate() {
        if args[index] == Value::Null {
            args[index] =
                last.and_then(|last| reached(game, trace_index, (goal, param, &args), last)).into();
        }
    }
    Call::new(&goal.name, args)
}

/// The entities whose names stand in a line that one of the actions has, other than its actor.
fn mentioned<'a>(
    shown: &'a [&ShownAction],
    state: Option<&'a State>,
) -> impl Iterator<Item = Value> + 'a {
    let padded = |text: &str| {
        let words =
            text.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
    };
    shown.iter().flat_map(move |ShownAction { action, .. }| {
        let texts = action.args.iter().filter_map(|(_, value)| value.as_text());
        let lines: String = texts.filter(|text| text.contains(' ')).map(|it| padded(it)).collect();
        let entities =
            state.filter(|_| !lines.is_empty()).into_iter().flat_map(|it| it.of_kind(None));
        let is_named = move |entity: &&Entity| {
            let name = entity.attributes.get("name").and_then(Value::as_text);
            entity.id != action.actor
                && name.is_some_and(|name| !name.trim().is_empty() && lines.contains(&padded(name)))
        };
        entities.filter(is_named).map(|entity| entity.id.clone().into())
    })
}

/// The kinds that a goal's entity parameter takes: those that the game states, or else those that
/// it has had in this trace. With none, it may take any.
fn usual_kinds(trace_index: &TraceIndex, goal: &GoalType, index: usize) -> Vec<Name> {
    let param = &goal.params[index];
    if param.kind != ParamType::Entity || !param.kinds.is_empty() {
        return param.kinds.clone();
    }
    let uses = trace_index.outline.intervals.iter().filter(|it| it.goal.name == goal.name);
    let kind = |interval: &Interval| {
        let state = &trace_index.trace.entries.get(interval.entries.end - 1)?.tick.state;
        Some(state.entity(&interval.goal.args.get(index)?.as_id()?)?.kind.clone())
    };
    uses.take(MOST_ACTIONS).filter_map(kind).collect()
}

fn given<'a>(
    game: &'a Game,
    shown: &'a ShownAction,
    param: &'a Param,
    by_name: bool,
) -> impl Iterator<Item = Value> + 'a {
    let known = game.action(&shown.action.name).map_or(&[][..], |known| &known.params);
    let like = known
        .iter()
        .filter(move |other| other.kind == param.kind && (!by_name || other.name == param.name));
    like.filter_map(|other| param.kind.conform(shown.action.args.value(&other.name)?))
}

/// The number that the goal's success condition had come to when an action ended.
fn reached(
    game: &Game,
    trace_index: &TraceIndex,
    (goal, param, args): (&GoalType, &Param, &[Value]),
    last: &ShownAction,
) -> Option<f64> {
    let measure = goal.measure(&param.name)?;
    let start = trace_index.trace.entries[trace_index.row(last.id)?.entry].tick.time;
    let lane = &trace_index.lanes.actors[trace_index.lane(last.id)?];
    let bar = lane.within(&(start..start)).iter().find(|bar| bar.action() == Some(last.id))?;
    let state = &trace_index.trace.entries[trace_index.trace.entry_at(bar.time.end)].tick.state;
    let params = Bound::all(&goal.params, args);
    let context = Context {
        params: &params,
        actor: state.entity(&last.action.actor),
        ..Context::new(game, state)
    };
    Some(context.eval(measure.of).number()? + measure.slack)
}
