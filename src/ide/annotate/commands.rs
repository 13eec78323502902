//! What the author can do to the selected trace.

use std::{collections::BTreeSet, ops::Range};

use egui::{Key, Modifiers};

use super::{
    Filter,
    bars::{self, Changes, Edge},
    draft::Draft,
    guess::guess,
};
use crate::{
    game::{Error, Name},
    ide::{
        App,
        command::{Binding, Reach, Request, Select},
        learning::Suggest,
        model::{Model, Study, Workspace},
        widgets::count,
    },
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
    Search,
    /// Whether a trace that was played with keys is shown as those, or as orders.
    ShowKeys(bool),
    /// After the reading of a long trace was cancelled.
    ReadAgain,
}

pub fn bindings(model: &Model) -> Vec<Binding> {
    let (shift, ctrl) = (Modifiers::SHIFT, Modifiers::COMMAND);
    let (bar, open) = (model.selected_interval().is_some(), model.study.is_some());
    let (ghosts, chosen) = (
        model.study.as_ref().is_some_and(|it| !it.ghosts.is_empty()),
        !model.selection.actions.is_empty(),
    );
    let to_playhead = |edge| Command::Resize { edge, time: None, anyone: false };
    let all = [
        Binding::new("Select downwards", Select::NextAction(1, Reach::Range))
            .keys(shift, Key::ArrowDown),
        Binding::new("Select upwards", Select::NextAction(-1, Reach::Range))
            .keys(shift, Key::ArrowUp),
        Binding::new("Next action", Select::NextAction(1, Reach::Only)).key(Key::ArrowDown),
        Binding::new("Previous action", Select::NextAction(-1, Reach::Only)).key(Key::ArrowUp),
        Binding::new("Select all actions", Select::AllActions).keys(ctrl, Key::A),
        Binding::new("Search actions", Command::Search).keys(ctrl, Key::F).when(open),
        Binding::new("Suggest goals", Suggest).keys(ctrl, Key::G),
        Binding::new("Accept the suggestion", Command::Accept).key(Key::A).when(ghosts),
        Binding::new("Reject the suggestion", Command::Reject).key(Key::X).when(ghosts),
        Binding::new("Next suggestion", Command::NextSuggestion).key(Key::N).when(ghosts),
        Binding::new("Start the bar at the playhead", to_playhead(Edge::Start))
            .key(Key::I)
            .when(bar),
        Binding::new("End the bar at the playhead", to_playhead(Edge::End)).key(Key::O).when(bar),
        Binding::new("Split the bar at the playhead", Command::Split(None)).key(Key::S).when(bar),
        Binding::new("Merge the bar with the next", Command::Merge).key(Key::M).when(bar),
        Binding::new("Remove the bar, or drop the actions", Command::Delete)
            .key(Key::Delete)
            .when(chosen),
        Binding::new("Trim all before the playhead", Command::Trim(Edge::Start))
            .keys(shift, Key::I)
            .when(open),
        Binding::new("Trim all after the playhead", Command::Trim(Edge::End))
            .keys(shift, Key::O)
            .when(open),
    ];
    let has_keys = model.study.as_ref().is_some_and(|study| !study.orders.is_empty());
    let keys = Binding::new(
        "Show the raw keys, or hide them",
        Command::ShowKeys(!model.annotate.shows_keys),
    )
    .key(Key::K);
    all.into_iter()
        .chain(has_keys.then_some(keys))
        .map(|binding| binding.within(&[Workspace::Annotate]))
        .collect()
}

impl Request for Command {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        app.status.clear();
        let model = app.model()?;
        let playhead = model.selection.time;
        match self {
            Self::Annotate(change, actions) => {
                model.change_goals(change.label(), vec![(change, actions)])?
            }
            Self::Give(goal) => give(app, &goal)?,
            Self::ChangeBar => {
                let draft = Draft::replacing(&bar(model)?.1.goal);
                open_form(app, draft)?;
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
                app.status = format!("Dropped {dropped}");
            }
            Self::Trim(Edge::Start) => keep(model, playhead..f64::INFINITY)?,
            Self::Trim(Edge::End) => keep(model, f64::NEG_INFINITY..playhead)?,
            Self::Keep(stretch) => keep(model, stretch)?,
            Self::Filter(filter) => model.annotate.search.filter = filter,
            Self::Search => {
                (app.views.annotate.wants_search, app.views.annotate.listing_suggestions) =
                    (true, false)
            }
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

fn give(app: &mut App, goal: &Name) -> Result<(), Error> {
    let model = app.model()?;
    let (game, actions) = (model.game(), model.selection.actions.clone());
    let known = game.goal(goal).zip(model.study.as_ref()).filter(|_| !actions.is_empty());
    let (goal, study) = known.ok_or_else(|| Error::new("select some actions first"))?;
    let guessed = guess(&study.game, study, goal, &actions);
    let Ok(goal) = game.conform_goal(&guessed) else {
        let draft = Draft::new(goal, model).with_known(guessed);
        return open_form(app, draft);
    };
    let status =
        format!("Gave {} to {}", study.roster.call(game, &goal), count(actions.len(), "action"));
    Command::Annotate(Change::Add(goal), actions).carry_out(app)?;
    app.status = status;
    Ok(())
}

fn open_form(app: &mut App, draft: Draft) -> Result<(), Error> {
    app.carry_out(Workspace::Annotate)?;
    let model = app.model()?;
    model.timeline.pause();
    let trace = model.selection.trace.clone();
    app.views.annotate.turn_to(&trace);
    app.views.annotate.draft = Some(draft);
    Ok(())
}
