//! The Cast workspace: roles in forms, the catalogue of patterns, and the scene playing with its
//! characters' minds open.

mod characters;
mod commands;
mod forms;
mod happenings;
mod inspector;
mod open;
mod roles;
mod run;
mod stage_view;
mod why;

use std::path::{Path, PathBuf};

use egui::{Key, Ui};
use lucide_icons::Icon;

use self::{
    commands::{CastDialog, CastEdit},
    run::{Playback, SceneRun},
};
use crate::{
    editing::cast::OpenCast,
    game::{Error, Name},
    ide::{
        command::{self, Binding, Command},
        context::{CommandContext, ViewContext},
        file_list,
        model::Model,
        picture::Camera,
        widgets,
        workspace::{Event, PanelLocation, Workspace, WorkspaceId, WorkspaceTab},
    },
    project::folder,
};

const FOLDER: &str = "casts";
const CAST_ENDING: &str = ".cast.json";
const PATTERN_ENDING: &str = ".pattern.json";

const ROLES: &str = "Roles";
const CHARACTERS: &str = "Characters";
const HAPPENINGS: &str = "Happenings";

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<CastWorkspace>::default()
}

#[derive(Default)]
struct CastWorkspace {
    /// What commands change, and views only read.
    state: CastState,
    view: CastView,
}

impl Workspace for CastWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(WorkspaceId::CAST, Icon::Users)
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.centre(ui, cx.with_state(&self.state));
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.inspector(ui, cx.with_state(&self.state));
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[
            (ROLES, PanelLocation::Beside(0.24)),
            (CHARACTERS, PanelLocation::Below),
            (HAPPENINGS, PanelLocation::Below),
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

    fn advance(&mut self, _: &mut CommandContext<'_>, seconds: f32) {
        run::advance(&mut self.state, seconds);
    }

    fn on_event(&mut self, event: &Event, _: &mut Model) {
        match event {
            Event::FocusLost => self.state.playback.playing = false,
            Event::FileRenamed { old, new }
                if self.state.cast().is_some_and(|it| it.path == *old) =>
            {
                self.state.chosen = Some(new.clone())
            }
            _ => {}
        }
    }

    fn list_files(&self, ui: &mut Ui, cx: ViewContext<'_>) {
        list_files(ui, cx.with_state(&self.state));
    }

    fn open_file(&self, path: &Path) -> Option<Command> {
        folder::has_ending(path, CAST_ENDING).then(|| CastEdit::Open(path.into()).into())
    }

    fn import_file(&self, path: &Path, _: &Model) -> Option<Command> {
        [CAST_ENDING, PATTERN_ENDING]
            .iter()
            .any(|ending| path.to_string_lossy().ends_with(ending))
            .then(|| CastEdit::Import(path.into()).into())
    }
}

#[derive(Default)]
pub struct CastState {
    /// The cast's own file that the author chose, in a game that has no scenes.
    chosen: Option<PathBuf>,
    /// `None` if there is no cast, and `Err` if its file cannot be read.
    open: Option<Result<OpenCast, Error>>,
    /// What `open` was read from.
    read_at: Option<(u64, Option<PathBuf>)>,
    selected: Option<Selected>,
    run: Option<SceneRun>,
    playback: run::PlaybackSettings,
}

#[derive(Clone, Debug, PartialEq)]
enum Selected {
    Actor(Name),
    Role(Name),
}

impl CastState {
    fn cast(&self) -> Option<&OpenCast> {
        self.open.as_ref()?.as_ref().ok()
    }

    fn open_cast(&self) -> Result<&OpenCast, Error> {
        self.cast().ok_or_else(|| Error::new("no cast is open"))
    }

    fn actor(&self) -> Option<&Name> {
        if let Some(Selected::Actor(actor)) = &self.selected { Some(actor) } else { None }
    }
}

#[derive(Default)]
pub struct CastView {
    camera: Camera,
}

impl CastView {
    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_, CastState>) {
        stage_view::show(ui, cx, &mut self.camera);
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_, CastState>) {
        inspector::show(ui, cx);
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, cx: ViewContext<'_, CastState>) {
        match (title, cx.state.cast()) {
            (_, None) => widgets::section(ui, "No cast is open", |ui| {
                widgets::note(ui, "Open a scene, or make a cast.")
            }),
            (ROLES, Some(cast)) => roles::show(ui, cx, cast),
            (CHARACTERS, Some(cast)) => characters::cards(ui, cx, cast),
            (_, Some(cast)) => happenings::show(ui, cx, cast),
        }
    }
}

fn bindings(state: &CastState) -> Vec<Binding> {
    let (is_open, runs) = (state.cast().is_some(), state.run.is_some());
    let bindings = [
        Binding::new("Play or pause the cast", Playback::Toggle).key(Key::Space).when(runs),
        Binding::new("Go to the next happening", Playback::Next).key(Key::Period).when(runs),
        Binding::new("Begin the scene again", Playback::Restart).key(Key::Home).when(runs),
        Binding::new("Cast a character", CastDialog::Part(None, None)).when(is_open),
        Binding::new("New role", CastDialog::Role(None)).when(is_open),
        Binding::new("Make a role from a take", CastDialog::RoleFromTake).when(is_open),
        Binding::new("Export the cast", CastDialog::Export).when(is_open),
    ];
    bindings.into_iter().map(|binding| binding.within(&[WorkspaceId::CAST])).collect()
}

fn list_files(ui: &mut Ui, cx: ViewContext<'_, CastState>) {
    let ViewContext { model, state, .. } = cx;
    if model.project.adapter().has_scenes() || model.project.texts(CAST_ENDING).next().is_none() {
        return;
    }
    let listing = file_list::Listing {
        heading: "Casts",
        noun: "Cast file",
        icon: Icon::Users,
        ending: CAST_ENDING,
        advice: "Make one, or drop a cast here.",
        new: ("New cast", CastEdit::New.into()),
        open: |path| CastEdit::Open(path).into(),
        remove: |path| command::ProjectCommand::RemoveText(path).into(),
    };
    listing.show(
        ui,
        cx,
        open::current_path(state, model)
            .filter(|_| model.workspace == WorkspaceId::CAST)
            .map(PathBuf::as_path),
    );
}
