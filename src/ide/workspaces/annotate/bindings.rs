//! The named commands of Annotate.

use egui::{Key, Modifiers};

use super::AnnotateWorkspace;
use crate::{
    editing::bars::Edge,
    game::Error,
    ide::{
        annotation::AnnotationCommand,
        command::{Binding, Select, SelectMode},
        context::CommandContext,
        learning::Suggest,
        model::Model,
        workspace::{Request, WorkspaceId},
    },
};

pub fn bindings(model: &Model) -> Vec<Binding> {
    let (shift, ctrl) = (Modifiers::SHIFT, Modifiers::COMMAND);
    let (bar, open) = (model.selected_interval().is_some(), model.trace_index.is_some());
    let (suggested_intervals, chosen) = (
        model.trace_index.as_ref().is_some_and(|it| !it.suggested_intervals.is_empty()),
        !model.selection.actions.is_empty(),
    );
    let to_playhead = |edge| AnnotationCommand::Resize { edge, time: None, anyone: false };
    let all = [
        Binding::new("Select downwards", Select::NextAction(1, SelectMode::Range))
            .keys(shift, Key::ArrowDown),
        Binding::new("Select upwards", Select::NextAction(-1, SelectMode::Range))
            .keys(shift, Key::ArrowUp),
        Binding::new("Next action", Select::NextAction(1, SelectMode::Only)).key(Key::ArrowDown),
        Binding::new("Previous action", Select::NextAction(-1, SelectMode::Only)).key(Key::ArrowUp),
        Binding::new("Select all actions", Select::AllActions).keys(ctrl, Key::A),
        Binding::new("Search actions", FocusSearch).keys(ctrl, Key::F).when(open),
        Binding::new("Suggest goals", Suggest).keys(ctrl, Key::G),
        Binding::new("Accept the suggestion", AnnotationCommand::Accept)
            .key(Key::A)
            .when(suggested_intervals),
        Binding::new("Reject the suggestion", AnnotationCommand::Reject)
            .key(Key::X)
            .when(suggested_intervals),
        Binding::new("Next suggestion", AnnotationCommand::NextSuggestion)
            .key(Key::N)
            .when(suggested_intervals),
        Binding::new("Start the bar at the playhead", to_playhead(Edge::Start))
            .key(Key::I)
            .when(bar),
        Binding::new("End the bar at the playhead", to_playhead(Edge::End)).key(Key::O).when(bar),
        Binding::new("Split the bar at the playhead", AnnotationCommand::Split(None))
            .key(Key::S)
            .when(bar),
        Binding::new("Merge the bar with the next", AnnotationCommand::Merge).key(Key::M).when(bar),
        Binding::new("Remove the bar, or drop the actions", AnnotationCommand::Delete)
            .key(Key::Delete)
            .when(chosen),
        Binding::new("Trim all before the playhead", AnnotationCommand::Trim(Edge::Start))
            .keys(shift, Key::I)
            .when(open),
        Binding::new("Trim all after the playhead", AnnotationCommand::Trim(Edge::End))
            .keys(shift, Key::O)
            .when(open),
    ];
    let has_keys = model.trace_index.as_ref().is_some_and(|index| !index.orders.is_empty());
    let keys = Binding::new(
        "Show the raw keys, or hide them",
        AnnotationCommand::ShowKeys(!model.annotation.shows_keys),
    )
    .key(Key::K);
    all.into_iter()
        .chain(has_keys.then_some(keys))
        .map(|binding| binding.within(&[WorkspaceId::ANNOTATE]))
        .collect()
}

#[derive(Clone)]
struct FocusSearch;

impl Request for FocusSearch {
    type Workspace = AnnotateWorkspace;

    fn carry_out(
        self,
        view: &mut AnnotateWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        cx.status.clear();
        (view.wants_search, view.listing_suggestions) = (true, false);
        Ok(())
    }
}
