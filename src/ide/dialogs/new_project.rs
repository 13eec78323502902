//! Starting a project.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::{
    Buttons, Form,
    path_field::{PathField, PathKind},
};
use crate::{
    ide::{command::Command, widgets},
    project::folder::{self, NewProjectGame},
};

pub struct NewProject {
    name: String,
    parent: PathField,
    /// A built-in game, or `None` for one of the author's.
    game: Option<NewProjectGame>,
    game_file: PathField,
}

impl NewProject {
    pub fn new() -> Self {
        let home = std::env::home_dir().unwrap_or_default();
        let parent = PathField::new(PathKind::Folder, &home, "~/Playact").unfocused();
        Self {
            name: "My project".into(),
            parent,
            game: Some(NewProjectGame::Rts),
            game_file: PathField::new(PathKind::File, &home, ""),
        }
    }
}

impl Form for NewProject {
    fn title(&self) -> String {
        "New project".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::field(ui, "Name", |ui, width| {
            widgets::text_field(ui, "Project name", &mut self.name, "", width)
        });
        self.parent.show(ui, "Inside");
        let games = [
            (Some(NewProjectGame::Rts), "The built-in RTS"),
            (Some(NewProjectGame::Stage), "The stage"),
            (None, "A game of my own"),
        ];
        let games = games.map(|(game, label)| (game, label.into()));
        if let Some(game) =
            widgets::field(ui, "Game", |ui, _| widgets::segments(ui, &self.game, games))
        {
            self.game = game;
        }
        if self.game.is_none() {
            self.game_file.show(ui, "Game file");
            widgets::note(
                ui,
                "The game file lists your game's actions and goals. It is copied into the project.",
            );
        }
        let folder = self
            .parent
            .path()
            .filter(|_| !self.name.trim().is_empty())
            .map(|it| it.join(folder::file_name(&self.name)));
        if let Some(folder) = &folder {
            widgets::note(ui, format!("This makes the folder {}", folder.display()));
        }
        let game =
            self.game.clone().or_else(|| self.game_file.path().map(NewProjectGame::GameFile));
        Buttons::confirm(
            Icon::FolderPlus,
            "Create",
            folder.zip(game).map(|(folder, game)| Command::NewProject { folder, game }),
        )
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.game.take_if(|_| !path.is_dir());
        if path.is_dir() { &mut self.parent } else { &mut self.game_file }.set(&path);
    }
}
