//! Painting maps for the RTS. A map is a text document of the project, and each stroke writes it
//! anew.

mod canvas;
mod commands;
mod forms;
mod inspector;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Ui;
use lucide_icons::Icon;

use self::{
    canvas::{Brush, Stroke},
    commands::MapCommand,
};
use crate::{
    game::Error,
    ide::{
        command::{Binding, Command, ProjectCommand},
        context::ViewContext,
        file_list,
        model::{Model, error_text},
        picture::Camera,
        widgets,
        workspace::{Event, Workspace, WorkspaceId, WorkspaceTab},
    },
    microrts::{Flaw, Level, flaws, read_map},
    project::folder,
    sandbox::rts::{Cell, World},
};

const ID: WorkspaceId = WorkspaceId::new("Levels");

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<LevelsWorkspace>::default()
}

#[derive(Default)]
struct LevelsWorkspace {
    /// What commands change, and views only read.
    state: LevelsState,
    view: LevelsView,
}

impl Workspace for LevelsWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab { is_available: |game| game.has_maps(), ..WorkspaceTab::new(ID, Icon::Map) }
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.centre(ui, cx.with_state(&self.state));
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.inspector(ui, cx.with_state(&self.state));
    }

    fn bindings(&self, model: &Model) -> Vec<Binding> {
        commands::bindings(&self.state, model)
    }

    fn refresh(&mut self, model: &Model) {
        refresh(&mut self.state, model);
    }

    fn on_event(&mut self, event: &Event, _: &mut Model) {
        if let Event::FileRenamed { old, new } = event
            && self.state.selected.as_ref() == Some(old)
        {
            self.state.selected = Some(new.clone());
        }
    }

    fn list_files(&self, ui: &mut Ui, cx: ViewContext<'_>) {
        list(ui, cx.with_state(&self.state));
    }

    fn open_file(&self, path: &Path) -> Option<Command> {
        folder::has_ending(path, folder::MAP_ENDING).then(|| MapCommand::Select(path.into()).into())
    }

    fn import_file(&self, path: &Path, model: &Model) -> Option<Command> {
        (model.workspace == ID && folder::has_ending(path, folder::MAP_ENDING))
            .then(|| MapCommand::Import(path.into()).into())
    }
}

#[derive(Default)]
pub struct LevelsState {
    selected: Option<PathBuf>,
    /// The selected map's text, and what it holds.
    open: Option<(Arc<String>, Result<OpenMap, Error>)>,
    brush: Brush,
}

/// The map that is being painted.
struct OpenMap {
    level: Level,
    world: World,
    flaws: Vec<Flaw>,
}

#[derive(Default)]
pub struct LevelsView {
    camera: Camera,
    /// The map that the camera belongs to.
    shown: Option<PathBuf>,
    stroke: Option<Stroke>,
    /// The cells of the flaw that is pointed at.
    pointed: Vec<Cell>,
    /// A number that is being typed or dragged, with its field's name. It is one edit, once it is
    /// let go.
    entering: Option<(&'static str, i32)>,
}

impl LevelsState {
    fn open_map(&self) -> Option<&OpenMap> {
        self.open.as_ref()?.1.as_ref().ok()
    }
}

fn refresh(state: &mut LevelsState, Model { project, workspace, .. }: &Model) {
    if *workspace != ID {
        return;
    }
    let kept = state.selected.take().filter(|path| project.text(path).is_some());
    state.selected = kept.or_else(|| project.maps().next().map(Into::into));
    let document = state.selected.as_ref().and_then(|path| Some((path, project.text(path)?)));
    let earlier = state.open.take();
    state.open = document.map(|(path, text)| {
        earlier.filter(|(read, _)| Arc::ptr_eq(read, text)).unwrap_or_else(|| {
            let world = read_map("", text)
                .map(|map| map.world)
                .map_err(|error| error.in_file(path.display()));
            (
                text.clone(),
                world.map(|world| OpenMap {
                    level: Level::of(&world),
                    flaws: flaws(&world),
                    world,
                }),
            )
        })
    });
}

fn list(ui: &mut Ui, cx: ViewContext<'_, LevelsState>) {
    let ViewContext { model, state, .. } = cx;
    let shown = model.workspace == ID;
    if !model.project.adapter().has_maps() || !(shown || model.project.maps().next().is_some()) {
        return;
    }
    let listing = file_list::Listing {
        heading: "Maps",
        noun: "Map",
        icon: Icon::Map,
        ending: folder::MAP_ENDING,
        advice: "Make one, or drop a microRTS map here.",
        new: ("Make a map", MapCommand::AskNew.into()),
        open: |path| MapCommand::Select(path).into(),
        remove: |path| ProjectCommand::RemoveText(path).into(),
    };
    listing.show(ui, cx, state.selected.as_deref().filter(|_| shown));
}

impl LevelsView {
    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_, LevelsState>) {
        let state = cx.state;
        if self.shown != state.selected {
            *self = Self { shown: state.selected.clone(), ..Self::default() };
        }
        let (heading, advice) = match &state.open {
            Some((_, Ok(open_map))) => {
                widgets::toolbar(ui, "levels", |ui| self.toolbar(ui, cx, open_map));
                return widgets::canvas(ui, |ui| self.canvas(ui, cx, open_map));
            }
            Some((_, Err(error))) => ("This map cannot be read", error_text(Some(cx.model), error)),
            None => (
                "No map of your own yet",
                "Paint one from nothing, from a built-in map or from a microRTS map file.".into(),
            ),
        };
        widgets::canvas(ui, |ui| {
            widgets::empty(ui, Icon::Map, heading, &advice, |ui| {
                cx.out.on(widgets::primary(ui, Icon::MapPlus, "New map…"), MapCommand::AskNew);
            });
        });
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_, LevelsState>) {
        match cx.state.open_map() {
            Some(open_map) => self.sections(ui, cx, open_map),
            None => widgets::section(ui, "Brush", |ui| {
                widgets::note(ui, "With a map open, choose here what to paint on it.")
            }),
        }
    }
}
