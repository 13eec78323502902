//! Painting maps for the RTS. A map is a text document of the project, and each stroke writes it anew.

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
    commands::Command,
};
use super::{
    App,
    command::{Desk, Edit},
    model::{Model, Workspace},
    parts::Part,
    picture::Camera,
    shell,
    view::View,
    widgets,
};
use crate::{
    game::Error,
    microrts::{Flaw, Level, flaws, read_map},
    project::folder,
    sandbox::rts::{Cell, World},
};

pub const PART: Part = Part {
    bindings: commands::bindings,
    refresh,
    files: list,
    take_in,
    show: |path| {
        folder::has_ending(path, folder::MAP_ENDING).then(|| Command::Select(path.into()).into())
    },
    ..Part::NONE
};

#[derive(Default)]
pub struct State {
    selected: Option<PathBuf>,
    /// The selected map's text, and what it holds.
    open: Option<(Arc<String>, Result<Plan, Error>)>,
    brush: Brush,
}

/// The map that is being painted.
struct Plan {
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
    /// A number that is being typed or dragged, with its field's name. It is one edit, once it is let go.
    entering: Option<(&'static str, i32)>,
}

impl State {
    fn plan(&self) -> Option<&Plan> {
        self.open.as_ref()?.1.as_ref().ok()
    }
}

fn refresh(Model { project, levels, workspace, .. }: &mut Model) {
    if *workspace != Workspace::Levels {
        return;
    }
    let kept = levels.selected.take().filter(|path| project.text(path).is_some());
    levels.selected = kept.or_else(|| project.maps().next().map(Into::into));
    let document = levels.selected.as_ref().and_then(|path| Some((path, project.text(path)?)));
    let earlier = levels.open.take();
    levels.open = document.map(|(path, text)| {
        earlier.filter(|(read, _)| Arc::ptr_eq(read, text)).unwrap_or_else(|| {
            let world = read_map("", text)
                .map(|map| map.world)
                .map_err(|error| error.in_file(path.display()));
            (
                text.clone(),
                world.map(|world| Plan { level: Level::of(&world), flaws: flaws(&world), world }),
            )
        })
    });
}

fn list(ui: &mut Ui, desk: Desk<'_>) {
    let model = desk.model;
    let shown = model.workspace == Workspace::Levels;
    if !model.project.is_rts() || !(shown || model.project.maps().next().is_some()) {
        return;
    }
    let listing = shell::Listing {
        heading: "Maps",
        noun: "Map",
        icon: Icon::Map,
        ending: folder::MAP_ENDING,
        advice: "Make one, or drop a microRTS map here.",
        new: ("Make a map", Command::AskNew.into()),
        open: |path| Command::Select(path).into(),
        remove: |path| Edit::RemoveText(path).into(),
    };
    listing.show(ui, desk, model.levels.selected.as_deref().filter(|_| shown));
}

fn take_in(app: &mut App, path: &Path) -> Option<Result<(), Error>> {
    let painting = app.model.as_ref()?.workspace == Workspace::Levels;
    (painting && folder::has_ending(path, folder::MAP_ENDING))
        .then(|| app.carry_out(Command::Import(path.into())))
}

impl View for LevelsView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let levels = &desk.model.levels;
        if self.shown != levels.selected {
            *self = Self { shown: levels.selected.clone(), ..Self::default() };
        }
        let (heading, advice) = match &levels.open {
            Some((_, Ok(plan))) => {
                widgets::toolbar(ui, "levels", |ui| self.toolbar(ui, desk, plan));
                return widgets::canvas(ui, |ui| self.canvas(ui, desk, plan));
            }
            Some((_, Err(error))) => {
                ("This map cannot be read", shell::worded(Some(desk.model), error))
            }
            None => (
                "No map of your own yet",
                "Paint one from nothing, from a built-in map or from a microRTS map file.".into(),
            ),
        };
        widgets::canvas(ui, |ui| {
            widgets::empty(ui, Icon::Map, heading, &advice, |ui| {
                desk.out.on(widgets::primary(ui, Icon::MapPlus, "New map…"), Command::AskNew);
            });
        });
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        match desk.model.levels.plan() {
            Some(plan) => self.sections(ui, desk, plan),
            None => widgets::section(ui, "Brush", |ui| {
                widgets::note(ui, "With a map open, choose here what to paint on it.")
            }),
        }
    }
}
