//! The forms that bring files in and send them out.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::{
    Buttons, Form,
    path::{PathField, Wanted},
};
use crate::{
    exchange::export::Format,
    game::Error,
    ide::{
        command::{Command, Play, Work},
        model::Model,
        widgets,
    },
    project::folder::{self, BEHAVIORS, Start},
    sandbox::rts::Side,
};

fn home() -> PathBuf {
    std::env::home_dir().unwrap_or_default()
}

/// A form that asks for a path and nothing else.
pub struct OnePath {
    title: &'static str,
    advice: &'static str,
    label: &'static str,
    field: PathField,
    button: (Icon, &'static str),
    command: fn(PathBuf) -> Command,
    writes: bool,
}

impl OnePath {
    pub fn project(model: Option<&Model>) -> Self {
        let beside = model.and_then(|model| model.project.folder().parent()).map_or_else(home, Into::into);
        Self {
            title: "Open a project",
            advice: "A project is a folder with traces, behaviors and, for a game of your own, its game file.",
            label: "Folder",
            field: PathField::new(Wanted::Folder, &beside, ""),
            button: (Icon::FolderOpen, "Open"),
            command: Command::OpenProject,
            writes: false,
        }
    }

    pub fn map(model: &Model) -> Self {
        Self {
            title: "Open a microRTS map",
            advice: "The map is copied into the project's maps folder.",
            label: "Map file",
            field: PathField::new(Wanted::File, model.project.folder(), ""),
            button: (Icon::Map, "Open"),
            command: |path| Play::Map(path).into(),
            writes: false,
        }
    }

    pub fn picture(model: &Model) -> Self {
        let trace = model.trace().map(|trace| &trace.content);
        let moment = trace
            .and_then(|trace| Some(format!("{}-{}", trace.name, trace.entries.get(model.selection.entry)?.tick.time)));
        let name = format!("pictures/{}.png", folder::file_name(&moment.unwrap_or_default()));
        Self {
            title: "Save this moment as PNG",
            advice: "A path that is not absolute starts at the project folder.",
            label: "File",
            field: PathField::new(Wanted::FileToWrite, model.project.folder(), name),
            button: (Icon::ImageDown, "Save"),
            command: |path| Work::SavePicture(path).into(),
            writes: true,
        }
    }
}

impl Form for OnePath {
    fn title(&self) -> String {
        self.title.into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        self.field.show(ui, self.label);
        widgets::note(ui, self.advice);
        if self.writes {
            self.field.warn_of_replacing(ui);
        }
        Buttons::confirm(self.button.0, self.button.1, self.field.path().map(self.command))
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.field.set(&path);
    }
}

pub struct NewProject {
    name: String,
    place: PathField,
    /// A built-in game, or `None` for one of the author's.
    game: Option<Start>,
    game_file: PathField,
}

impl NewProject {
    pub fn new() -> Self {
        let place = PathField::new(Wanted::Folder, &home(), "~/Playact").unfocused();
        Self {
            name: "My project".into(),
            place,
            game: Some(Start::Rts),
            game_file: PathField::new(Wanted::File, &home(), ""),
        }
    }
}

impl Form for NewProject {
    fn title(&self) -> String {
        "New project".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::field(ui, "Name", |ui, width| widgets::text_field(ui, "Project name", &mut self.name, "", width));
        self.place.show(ui, "Inside");
        let games =
            [(Some(Start::Rts), "The built-in RTS"), (Some(Start::Stage), "The stage"), (None, "A game of my own")];
        let games = games.map(|(game, label)| (game, label.into()));
        if let Some(game) = widgets::field(ui, "Game", |ui, _| widgets::segments(ui, &self.game, games)) {
            self.game = game;
        }
        if self.game.is_none() {
            self.game_file.show(ui, "Game file");
            widgets::note(ui, "The game file lists your game's actions and goals. It is copied into the project.");
        }
        let folder =
            self.place.path().filter(|_| !self.name.trim().is_empty()).map(|it| it.join(folder::file_name(&self.name)));
        if let Some(folder) = &folder {
            widgets::note(ui, format!("This makes the folder {}", folder.display()));
        }
        let game = self.game.clone().or_else(|| self.game_file.path().map(Start::GameFile));
        Buttons::confirm(
            Icon::FolderPlus,
            "Create",
            folder.zip(game).map(|(folder, game)| Command::NewProject { folder, game }),
        )
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.game.take_if(|_| !path.is_dir());
        if path.is_dir() { &mut self.place } else { &mut self.game_file }.set(&path);
    }
}

pub struct Import {
    replay: PathField,
    side: Side,
}

impl Import {
    pub fn new(model: &Model, replay: Option<PathBuf>) -> Result<Self, Error> {
        if !model.project.is_rts() {
            let refusal = Error::new(format!("only the RTS has replays, and the game is {}", model.game().name));
            return Err(replay.into_iter().fold(refusal, |error, path| error.in_file(path.display())));
        }
        let text = replay.map(|path| path.display().to_string()).unwrap_or_default();
        Ok(Self { replay: PathField::new(Wanted::File, model.project.folder(), text), side: 0 })
    }
}

impl Form for Import {
    fn title(&self) -> String {
        "Import a microRTS replay".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        self.replay.show(ui, "Replay");
        let sides = [0, 1].map(|side| (side, format!("Player {side}")));
        self.side = widgets::field(ui, "Side", |ui, _| widgets::segments(ui, &self.side, sides)).unwrap_or(self.side);
        widgets::note(ui, "That side's moves become a trace of orders, which you can annotate like any other.");
        Buttons::confirm(
            Icon::Import,
            "Import",
            self.replay.path().map(|replay| Work::Import { replay, side: self.side }),
        )
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.replay.set(&path);
    }
}

pub struct Export {
    name: String,
    /// The library's own file.
    own: Option<PathBuf>,
    format: Format,
    file: PathField,
}

impl Export {
    pub fn new(model: &Model) -> Result<Self, Error> {
        let name = model.library()?.name.clone();
        let format = Format::default();
        let file = PathField::new(
            Wanted::FileToWrite,
            model.project.folder(),
            format!("{BEHAVIORS}/{name}{}", format.ending()),
        );
        Ok(Self { name, own: model.selection.library.clone(), format, file })
    }
}

impl Form for Export {
    fn title(&self) -> String {
        format!("Export {}", self.name)
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for format in Format::ALL {
                let (icon, purpose) = match format {
                    Format::Json => (Icon::Braces, "Runs with no other file beside it"),
                    Format::Shipping => (Icon::Package, "The same, without the demonstrations"),
                    Format::Script => (Icon::ScrollText, "To read, and to compare"),
                    Format::Dot => (Icon::Network, "For Graphviz"),
                    Format::Svg => (Icon::Image, "The hierarchy, for a document"),
                };
                let row = widgets::row(ui, format.label(), format == self.format, 32.0, |ui| {
                    widgets::icon(ui, icon, ui.visuals().weak_text_color());
                    widgets::entry(ui, format.label(), purpose);
                });
                if row.clicked() {
                    if let Some(bare) = self.file.text.strip_suffix(self.format.ending()) {
                        self.file.text = format!("{bare}{}", format.ending());
                    }
                    self.format = format;
                }
            }
        });
        self.file.show(ui, "File");
        let (path, format) = (self.file.path(), self.format);
        let spoils_own = path == self.own && format != Format::Json;
        if spoils_own {
            widgets::failure(ui, "That is the library's own file. Choose another name.");
        } else if path == self.own {
            widgets::note(
                ui,
                "That is the library's own file, which is always up to date. Type another path for a copy.",
            );
        } else {
            self.file.warn_of_replacing(ui);
        }
        Buttons::confirm(Icon::Share, "Export", path.filter(|_| !spoils_own).map(|path| Work::Export { format, path }))
    }

    /// A folder is where the file is to go.
    fn take_dropped(&mut self, path: PathBuf) {
        self.file.set(&if path.is_dir() { path.join(format!("{}{}", self.name, self.format.ending())) } else { path });
    }
}
