//! What the author can do to the selected trace.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    editing::{
        bars::{self, Changes, Edge},
        goal_arguments::guess,
    },
    game::{Error, Name},
    ide::{
        command::Select,
        context::CommandContext,
        model::Model,
        widgets::count,
        workspace::{Event, WorkspaceId},
    },
    index::{Filter, Study},
    learn::Interval,
    project::annotate::Change,
    trace::ActionId,
};

#[derive(Clone, Debug)]
pub enum Command {
    Annotate(Change, BTreeSet<ActionId>),
    /// Gives the selected actions a goal, or opens its form if they do not tell its arguments.
    Give(Name),
    /// Opens the form of the selected bar's goal.
    ChangeBar,
    /// The selected suggestion, or else the one at the playhead. Then selects the next.
    Accept,
    Reject,
    NextSuggestion,
    /// Moves an edge of the selected bar to a time, or to the playhead. With `anyone`, it takes in every actor's actions.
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
    Filter(Filter),

    /// Whether a trace that was played with keys is shown as those, or as orders.
    ShowKeys(bool),
    /// After the reading of a long trace was cancelled.
    ReadAgain,
}

impl Command {
    pub fn carry_out(self, app: &mut CommandContext<'_>) -> Result<(), Error> {
        app.status.clear();
        let model = &mut *app.model;
        let playhead = model.selection.time;
        match self {
            Self::Annotate(change, actions) => {
                model.change_goals(change.label(), vec![(change, actions)])?
            }
            Self::Give(goal) => give(app, &goal)?,
            Self::ChangeBar => {
                let goal = bar(model)?.1.goal.clone();
                open_form(app, Event::GoalChangeRequested(goal))?;
            }
            Self::Accept => judge(model, "accept", bars::accept)?,
            Self::Reject => judge(model, "reject", bars::reject)?,
            Self::NextSuggestion => {
                let next =
                    ghost_after(model, model.selection.interval).ok_or_else(no_suggestion)?;
                model.select(Select::Interval(next));
            }
            Self::Resize { edge, time, anyone } => {
                change_bar(model, "resize", |study, it| {
                    Ok(bars::resize(study, it, edge, time.unwrap_or(playhead), anyone))
                })?;
            }
            Self::Split(time) => {
                let game = model.project.game().clone();
                change_bar(model, "split", |study, it| {
                    bars::split(&game, study, it, time.unwrap_or(playhead))
                })?;
            }
            Self::Merge => {
                let place = model.selection.interval.unwrap_or_default();
                change_bar(model, "merge", |study, _| bars::merge(study, place))?;
            }
            Self::Delete if model.selection.interval.is_some() => {
                change_bar(model, "remove", |study, it| Ok(bars::remove(study, it)))?;
                // Or the same key once more would drop its actions.
                (model.selection.interval, model.selection.actions) = Default::default();
            }
            Self::Delete | Self::DropActions => {
                let (chosen, study) =
                    (&model.selection.actions, model.study.as_ref().filter(|it| it.shows_orders()));
                let actions =
                    study.map_or_else(|| chosen.clone(), |study| study.orders.stored(chosen));
                let dropped = count(chosen.len(), "action");
                model.revise(format!("drop {dropped}"), move |trace| trace.dropping(&actions))?;
                *app.status = format!("Dropped {dropped}");
            }
            Self::Trim(Edge::Start) => keep(model, playhead..f64::INFINITY)?,
            Self::Trim(Edge::End) => keep(model, f64::NEG_INFINITY..playhead)?,
            Self::Keep(stretch) => keep(model, stretch)?,
            Self::Filter(filter) => model.annotate.search.filter = filter,

            Self::ShowKeys(shown) => model.annotate.shows_keys = shown,
            Self::ReadAgain => model.annotate.revising.resume(),
        }
        Ok(())
    }
}

fn keep(model: &mut Model, stretch: Range<f64>) -> Result<(), Error> {
    model.revise("trim the trace", move |trace| trace.trimming(trace.entries_of(&stretch)))
}

fn bar(model: &Model) -> Result<(&Study, &Interval), Error> {
    model
        .study
        .as_ref()
        .zip(model.selected_interval())
        .ok_or_else(|| Error::new("select a goal's bar first"))
}

fn change_bar(
    model: &mut Model,
    verb: &str,
    changes: impl FnOnce(&Study, &Interval) -> Result<Changes, Error>,
) -> Result<(), Error> {
    let (study, interval) = bar(model)?;
    model.change_goals(format!("{verb} {}", interval.goal.name), changes(study, interval)?)
}

fn no_suggestion() -> Error {
    Error::new("there is no suggestion to review; ask for some with Suggest")
}

/// The next after an interval, or without one the first that is not over at the playhead. It wraps round.
fn ghost_after(model: &Model, interval: Option<usize>) -> Option<usize> {
    let Study { ghosts, outline, .. } = model.study.as_ref()?;
    let is_next = |ghost: &&usize| match interval {
        Some(interval) => **ghost > interval,
        None => outline.intervals[**ghost].time.end > model.selection.time,
    };
    ghosts.iter().find(is_next).or(ghosts.first()).copied()
}

fn judge(model: &mut Model, verb: &str, changes: fn(&Interval) -> Changes) -> Result<(), Error> {
    let study = model.study.as_ref().ok_or_else(no_suggestion)?;
    let selected =
        model.selection.interval.filter(|place| study.ghosts.binary_search(place).is_ok());
    let is_here =
        |ghost: &usize| study.outline.intervals[*ghost].time.contains(&model.selection.time);
    let Some(ghost) = selected.or_else(|| study.ghosts.iter().copied().rfind(is_here)) else {
        // What has not been looked at is only shown.
        model.select(Select::Interval(ghost_after(model, None).ok_or_else(no_suggestion)?));
        return Ok(());
    };
    let (interval, next) = (&study.outline.intervals[ghost], ghost_after(model, Some(ghost)));
    model.change_goals(format!("{verb} {}", interval.goal.name), changes(interval))?;
    if !model.timeline.is_playing() {
        model.select(Select::Interval(next.unwrap_or(ghost)));
    }
    Ok(())
}

fn give(app: &mut CommandContext<'_>, goal: &Name) -> Result<(), Error> {
    let model = &mut *app.model;
    let (game, actions) = (model.game(), model.selection.actions.clone());
    let known = game.goal(goal).zip(model.study.as_ref()).filter(|_| !actions.is_empty());
    let (goal, study) = known.ok_or_else(|| Error::new("select some actions first"))?;
    let guessed = guess(&study.game, study, goal, &actions);
    let Ok(goal) = game.conform_goal(&guessed) else {
        return open_form(app, Event::GoalIncomplete(guessed));
    };
    let status =
        format!("Gave {} to {}", study.roster.call(game, &goal), count(actions.len(), "action"));
    Command::Annotate(Change::Add(goal), actions).carry_out(app)?;
    *app.status = status;
    Ok(())
}

fn open_form(app: &mut CommandContext<'_>, event: Event) -> Result<(), Error> {
    app.carry_out(WorkspaceId::ANNOTATE)?;
    app.model.timeline.pause();
    app.send(event);
    Ok(())
}
