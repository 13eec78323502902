//! The Cast workspace: roles in forms, the catalogue of patterns, and the scene playing with its characters' minds open.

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
    commands::{Ask, CastEdit},
    open::OpenCast,
    run::{Run, Transport},
};
use super::{
    App,
    command::{self, Binding, Desk},
    model::{Model, Workspace},
    parts::Part,
    picture::Camera,
    shell,
    view::{Place, View},
    widgets,
};
use crate::{
    cast::{Production, Role},
    game::{Error, Name},
    project::{Edit, files, unused},
};

pub const PART: Part = Part {
    bindings,
    refresh: open::refresh,
    advance: run::advance,
    pause,
    files,
    take_in,
    show: |path| {
        crate::project::folder::has_ending(path, CAST_ENDING)
            .then(|| CastEdit::Open(path.into()).into())
    },
};

const FOLDER: &str = "casts";
const CAST_ENDING: &str = ".cast.json";
const PATTERN_ENDING: &str = ".pattern.json";

const ROLES: &str = "Roles";
const CHARACTERS: &str = "Characters";
const HAPPENINGS: &str = "Happenings";

#[derive(Default)]
pub struct State {
    /// The cast's own file that the author chose, in a game that has no scenes.
    chosen: Option<PathBuf>,
    /// `None` if there is no cast, and `Err` if its file cannot be read.
    open: Option<Result<OpenCast, Error>>,
    /// What `open` was read from.
    read_at: Option<(u64, Option<PathBuf>)>,
    selected: Option<Selected>,
    run: Option<Run>,
    transport: run::Settings,
}

#[derive(Clone, Debug, PartialEq)]
enum Selected {
    Actor(Name),
    Role(Name),
}

impl State {
    fn cast(&self) -> Option<&OpenCast> {
        self.open.as_ref()?.as_ref().ok()
    }

    fn actor(&self) -> Option<&Name> {
        if let Some(Selected::Actor(actor)) = &self.selected { Some(actor) } else { None }
    }
}

#[derive(Default)]
pub struct CastView {
    camera: Camera,
}

impl View for CastView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        stage_view::show(ui, desk, &mut self.camera);
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        inspector::show(ui, desk);
    }

    fn panels(&self) -> &'static [(&'static str, Place)] {
        &[(ROLES, Place::Beside(0.24)), (CHARACTERS, Place::Below), (HAPPENINGS, Place::Below)]
    }

    fn panel(&mut self, title: &str, ui: &mut Ui, desk: Desk<'_>) {
        match (title, desk.model.cast.cast()) {
            (_, None) => widgets::section(ui, "No cast is open", |ui| {
                widgets::note(ui, "Open a scene, or make a cast.")
            }),
            (ROLES, Some(cast)) => roles::show(ui, desk, cast),
            (CHARACTERS, Some(cast)) => characters::cards(ui, desk, cast),
            (_, Some(cast)) => happenings::show(ui, desk, cast),
        }
    }
}

fn bindings(model: &Model) -> Vec<Binding> {
    let (is_open, runs) = (model.cast.cast().is_some(), model.cast.run.is_some());
    let bindings = [
        Binding::new("Play or pause the cast", Transport::Toggle).key(Key::Space).when(runs),
        Binding::new("Go to the next happening", Transport::Next).key(Key::Period).when(runs),
        Binding::new("Begin the scene again", Transport::Restart).key(Key::Home).when(runs),
        Binding::new("Cast a character", Ask::Part(None, None)).when(is_open),
        Binding::new("New role", Ask::Role(None)).when(is_open),
        Binding::new("Export the cast", Ask::Export).when(is_open),
    ];
    bindings.into_iter().map(|binding| binding.within(&[Workspace::Cast])).collect()
}

fn pause(model: &mut Model) {
    model.cast.transport.playing = false;
}

fn files(ui: &mut Ui, desk: Desk<'_>) {
    let model = desk.model;
    if open::has_scenes(model) || model.project.texts(CAST_ENDING).next().is_none() {
        return;
    }
    let listing = shell::Listing {
        heading: "Casts",
        noun: "Cast file",
        icon: Icon::Users,
        ending: CAST_ENDING,
        advice: "Make one, or drop a cast here.",
        new: ("New cast", CastEdit::New.into()),
        open: |path| CastEdit::Open(path).into(),
        remove: |path| command::Edit::RemoveText(path).into(),
    };
    listing.show(
        ui,
        desk,
        open::current_path(model)
            .filter(|_| model.workspace == Workspace::Cast)
            .map(PathBuf::as_path),
    );
}

/// Of an exported cast, only the roles and parts are taken: its library has no demonstrations to go on from.
fn take_in(app: &mut App, path: &Path) -> Option<Result<(), Error>> {
    let ending = [CAST_ENDING, PATTERN_ENDING]
        .into_iter()
        .find(|ending| path.to_string_lossy().ends_with(ending))?;
    let mut take = || {
        let text = files::read_text(path)?;
        let read = match ending {
            CAST_ENDING => Production::parts(&text).map(|(casting, _)| casting.to_json()),
            _ => Role::from_json(&text).map(|pattern| pattern.to_json()),
        };
        let (read, model) = (read.map_err(|error| error.in_file(path.display()))?, app.model()?);
        let copy = model.project.free_path(FOLDER, &files::stem(path), ending);
        model.cast.chosen =
            Some(copy.clone()).filter(|_| ending == CAST_ENDING).or(model.cast.chosen.take());
        model.project.edit(
            format!("add {}", files::stem(&copy)),
            Edit::text(copy, unused::carry(&text, &read).text),
        );
        app.carry_out(Workspace::Cast)
    };
    Some(take())
}
