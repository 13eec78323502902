//! What the author can do to the selected trace.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    editing::{
        bars::{self, Changes, Edge},
        goal_arguments::guess,
    },
    game::{Action, Error, Name},
    ide::{
        command::Select,
        context::CommandContext,
        model::Model,
        widgets::count,
        workspace::{Event, WorkspaceId},
    },
    index::{TraceFilter, TraceIndex},
    learn::Interval,
    project::annotate::AnnotationChange,
    trace::ActionId,
};

#[derive(Clone, Debug)]
pub enum AnnotationCommand {
    Annotate(AnnotationChange, BTreeSet<ActionId>),
    /// Gives the selected actions a goal, or opens its form if they do not tell its arguments.
    Give(Name),
    /// Replaces an action with one that has other arguments.
    Correct(ActionId, Action),
    /// Opens the form of the selected bar's goal.
    ChangeBar,
    /// The selected suggestion, or else the one at the playhead. Then selects the next.
    Accept,
    Reject,
    NextSuggestion,
    /// Moves an edge of the selected bar to a time, or to the playhead. With `anyone`, it takes in
    /// every actor's actions.
    Resize {
        edge: Edge,
        time: Option<f64>,
        anyone: bool,
    },
    /// The selected bar, at a time or at the playhead.
    Split(Option<f64>),
    Merge,
    /// Takes away the selected bar, or without one, drops the selected actions.
    Delete,
    DropActions,
    /// Cuts away all before, or all after, the playhead.
    Trim(Edge),
    /// Cuts away all but a stretch.
    Keep(Range<f64>),
    Filter(TraceFilter),

    /// Whether a trace that was played with keys is shown as those, or as orders.
    ShowKeys(bool),
    /// Indexes a long trace again, after the author cancelled that job.
    ReadAgain,
}

impl AnnotationCommand {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        cx.status.clear();
        let model = &mut *cx.model;
        let playhead = model.selection.time;
        match self {
            Self::Annotate(change, actions) => {
                let label = change.label();
                let changes = match (change, &model.trace_index) {
                    (AnnotationChange::Add(goal), Some(index)) => {
                        bars::add(&model.project, index, goal, actions)
                    }
                    (change, _) => vec![(change, actions)],
                };
                model.change_goals(label, changes)?
            }
            Self::Correct(id, action) => {
                model.game().conform_action(&action)?;
                model.revise(format!("change {}", action.name), move |trace| {
                    trace.correcting(id, &action)
                })?
            }
            Self::Give(goal) => give(cx, &goal)?,
            Self::ChangeBar => {
                let goal = bar(model)?.1.goal.clone();
                open_form(cx, Event::GoalChangeRequested(goal))?;
            }
            Self::Accept => review_suggestion(model, "accept", bars::accept)?,
            Self::Reject => review_suggestion(model, "reject", bars::reject)?,
            Self::NextSuggestion => {
                let next =
                    suggestion_after(model, model.selection.interval).ok_or_else(no_suggestion)?;
                model.select(Select::Interval(next));
            }
            Self::Resize { edge, time, anyone } => {
                change_bar(model, "resize", |trace_index, it| {
                    Ok(bars::resize(trace_index, it, edge, time.unwrap_or(playhead), anyone))
                })?;
            }
            Self::Split(time) => {
                let game = model.project.game().clone();
                change_bar(model, "split", |trace_index, it| {
                    bars::split(&game, trace_index, it, time.unwrap_or(playhead))
                })?;
            }
            Self::Merge => {
                let index = model.selection.interval.unwrap_or_default();
                change_bar(model, "merge", |trace_index, _| bars::merge(trace_index, index))?;
            }
            Self::Delete if model.selection.interval.is_some() => {
                change_bar(model, "remove", |trace_index, it| Ok(bars::remove(trace_index, it)))?;
                // The selection is cleared, since a second press of Delete would drop the bar's
                // actions.
                (model.selection.interval, model.selection.actions) = Default::default();
            }
            Self::Delete | Self::DropActions => {
                let (chosen, trace_index) = (
                    &model.selection.actions,
                    model.trace_index.as_ref().filter(|it| it.shows_orders()),
                );
                let actions =
                    trace_index.map_or_else(|| chosen.clone(), |index| index.orders.stored(chosen));
                let dropped = count(chosen.len(), "action");
                model.revise(format!("drop {dropped}"), move |trace| trace.dropping(&actions))?;
                *cx.status = format!("Dropped {dropped}");
            }
            Self::Trim(Edge::Start) => keep(model, playhead..f64::INFINITY)?,
            Self::Trim(Edge::End) => keep(model, f64::NEG_INFINITY..playhead)?,
            Self::Keep(stretch) => keep(model, stretch)?,
            Self::Filter(filter) => model.annotation.search.filter = filter,

            Self::ShowKeys(shown) => model.annotation.shows_keys = shown,
            Self::ReadAgain => model.annotation.revising.resume(),
        }
        Ok(())
    }
}

fn keep(model: &mut Model, stretch: Range<f64>) -> Result<(), Error> {
    model.revise("trim the trace", move |trace| trace.trimming(trace.entries_of(&stretch)))
}

fn bar(model: &Model) -> Result<(&TraceIndex, &Interval), Error> {
    model
        .trace_index
        .as_ref()
        .zip(model.selected_interval())
        .ok_or_else(|| Error::new("select a goal's bar first"))
}

fn change_bar(
    model: &mut Model,
    verb: &str,
    changes: impl FnOnce(&TraceIndex, &Interval) -> Result<Changes, Error>,
) -> Result<(), Error> {
    let (trace_index, interval) = bar(model)?;
    model.change_goals(format!("{verb} {}", interval.goal.name), changes(trace_index, interval)?)
}

fn no_suggestion() -> Error {
    Error::new("there is no suggestion to review; ask for some with Suggest")
}

/// The next suggestion after an interval, or with `None` the first that is not over at the
/// playhead. It wraps round.
fn suggestion_after(model: &Model, interval: Option<usize>) -> Option<usize> {
    let TraceIndex { suggested_intervals, outline, .. } = model.trace_index.as_ref()?;
    let is_next = |suggestion: &&usize| match interval {
        Some(interval) => **suggestion > interval,
        None => outline.intervals[**suggestion].time.end > model.selection.time,
    };
    suggested_intervals.iter().find(is_next).or(suggested_intervals.first()).copied()
}

fn review_suggestion(
    model: &mut Model,
    verb: &str,
    changes: fn(&Interval) -> Changes,
) -> Result<(), Error> {
    let trace_index = model.trace_index.as_ref().ok_or_else(no_suggestion)?;
    let selected = model
        .selection
        .interval
        .filter(|index| trace_index.suggested_intervals.binary_search(index).is_ok());
    let is_here = |suggestion: &usize| {
        trace_index.outline.intervals[*suggestion].time.contains(&model.selection.time)
    };
    let Some(suggestion) =
        selected.or_else(|| trace_index.suggested_intervals.iter().copied().rfind(is_here))
    else {
        // A suggestion that the author has not seen yet is selected, and not yet judged.
        model.select(Select::Interval(suggestion_after(model, None).ok_or_else(no_suggestion)?));
        return Ok(());
    };
    let (interval, next) =
        (&trace_index.outline.intervals[suggestion], suggestion_after(model, Some(suggestion)));
    model.change_goals(format!("{verb} {}", interval.goal.name), changes(interval))?;
    if !model.timeline.is_playing() {
        model.select(Select::Interval(next.unwrap_or(suggestion)));
    }
    Ok(())
}

fn give(cx: &mut CommandContext<'_>, goal: &Name) -> Result<(), Error> {
    let model = &mut *cx.model;
    let (game, actions) = (model.game(), model.selection.actions.clone());
    let known = game.goal(goal).zip(model.trace_index.as_ref()).filter(|_| !actions.is_empty());
    let (goal, trace_index) = known.ok_or_else(|| Error::new("select some actions first"))?;
    let guessed = guess(&trace_index.game, trace_index, goal, &actions);
    let Ok(goal) = game.conform_goal(&guessed) else {
        return open_form(cx, Event::GoalIncomplete(guessed));
    };
    let status = format!(
        "Gave “{}” to {}",
        trace_index.labels.call(game, &goal),
        count(actions.len(), "action")
    );
    AnnotationCommand::Annotate(AnnotationChange::Add(goal), actions).carry_out(cx)?;
    *cx.status = status;
    Ok(())
}

fn open_form(cx: &mut CommandContext<'_>, event: Event) -> Result<(), Error> {
    cx.carry_out(WorkspaceId::ANNOTATE)?;
    cx.model.timeline.pause();
    cx.send(event);
    Ok(())
}
