//! The Story workspace: its PDDL in forms or as text, its plan, bad list and suspense, and playing
//! it on the stage.

mod actions;
mod alternatives;
mod bad_list;
mod binding;
mod check;
mod clauses;
mod files;
mod forms;
mod from_takes;
mod graph;
mod inspector;
mod open;
mod play;
mod requests;
mod rules;
mod suspense;
mod text;
mod view;
mod world;

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use egui::{Key, Ui};
use lucide_icons::Icon;

use self::{
    files::StoryFileCommand,
    open::OpenStory,
    play::StoryPlayback,
    requests::StoryCommand,
    view::{ALTERNATIVES, BAD_LIST, CHECK, COURSE, SUSPENSE, StoryView},
};
use crate::{
    game::Game,
    ide::{
        command::{Binding, Command},
        context::{CommandContext, ViewContext},
        model::Model,
        workspace::{Event, PanelLocation, Workspace, WorkspaceId, WorkspaceTab},
    },
    project::folder,
    story::ENDING,
};

const ID: WorkspaceId = WorkspaceId::new("Story");

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<StoryWorkspace>::default()
}

#[derive(Default)]
struct StoryWorkspace {
    /// What commands change, and views only read.
    state: StoryState,
    view: StoryView,
}

impl Workspace for StoryWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(ID, Icon::BookOpen)
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.centre(ui, cx.with_state(&self.state));
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.inspector(ui, cx.with_state(&self.state));
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[
            (SUSPENSE, PanelLocation::Below),
            (COURSE, PanelLocation::Below),
            (CHECK, PanelLocation::Below),
            (ALTERNATIVES, PanelLocation::Below),
            (BAD_LIST, PanelLocation::WithInspector),
        ]
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.panel(title, ui, cx.with_state(&self.state));
    }

    fn bindings(&self, _: &Model) -> Vec<Binding> {
        bindings(&self.state)
    }

    fn refresh(&mut self, model: &Model) {
        open::refresh(&mut self.state, model);
    }

    fn advance(&mut self, cx: &mut CommandContext<'_>, seconds: f32) {
        self.state.advance(cx, seconds);
    }

    fn on_event(&mut self, event: &Event, _: &mut Model) {
        match event {
            Event::FocusLost => self.state.is_running = false,
            Event::FileRenamed { old, new }
                if self.state.open.as_ref().is_some_and(|it| it.path() == old) =>
            {
                self.state.chosen = Some(new.clone())
            }
            _ => {}
        }
    }

    fn list_files(&self, ui: &mut Ui, cx: ViewContext<'_>) {
        files::list(ui, cx.with_state(&self.state));
    }

    fn open_file(&self, path: &Path) -> Option<Command> {
        folder::has_ending(path, ENDING).then(|| StoryCommand::Open(path.into()).into())
    }

    fn import_file(&self, path: &Path, _: &Model) -> Option<Command> {
        [ENDING, ".pddl"]
            .iter()
            .any(|ending| folder::has_ending(path, ending))
            .then(|| StoryFileCommand::Import(path.into()).into())
    }
}

#[derive(Default)]
pub struct StoryState {
    /// It is kept while the story is gone, so that undoing its removal opens it again.
    chosen: Option<PathBuf>,
    open: Option<OpenStory>,
    /// Whether the stage's clock runs.
    is_running: bool,
    /// The share of a tick that has passed since the last.
    share: f32,
    /// For a story with a scene, in a project of another game.
    stage_game: OnceCell<Game>,
    /// Every job on a story that may still be running.
    jobs: Vec<u64>,
}

fn bindings(state: &StoryState) -> Vec<Binding> {
    let is_read = state.open.as_ref().is_some_and(|open| open.analysis.is_some());
    let all = [
        Binding::new("New story", StoryCommand::NewStory),
        Binding::new("Play or pause the story", StoryPlayback::Toggle)
            .key(Key::Space)
            .when(is_read),
        Binding::new("Add an action from a take", StoryCommand::ProposeAction).when(is_read),
        Binding::new("Start the story over", StoryPlayback::Reset).when(is_read),
        Binding::new("Check the story", StoryCommand::Check).when(is_read),
        Binding::new("Find other stories", StoryCommand::FindAlternatives).when(is_read),
    ];
    all.into_iter().map(|binding| binding.within(&[ID])).collect()
}
