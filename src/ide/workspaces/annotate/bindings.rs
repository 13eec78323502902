//! The named commands of Annotate.

use egui::{Key, Modifiers};

use super::AnnotateWorkspace;
use crate::{
    editing::bars::Edge,
    game::Error,
    ide::{
        annotation::Command,
        command::{Binding, Reach, Select},
        context::CommandContext,
        learning::Suggest,
        model::Model,
        workspace::{Request, WorkspaceId},
    },
};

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
        Binding::new("Search actions", FocusSearch).keys(ctrl, Key::F).when(open),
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
        app: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        app.status.clear();
        (view.wants_search, view.listing_suggestions) = (true, false);
        Ok(())
    }
}
