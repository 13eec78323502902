//! Importing a replay.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::{
    Buttons, Form,
    path_field::{PathField, PathKind},
};
use crate::{
    game::Error,
    ide::{command::JobCommand, model::Model, widgets},
    sandbox::rts::Side,
};

pub struct ImportReplayForm {
    replay: PathField,
    side: Side,
}

impl ImportReplayForm {
    pub fn new(model: &Model, replay: Option<PathBuf>) -> Result<Self, Error> {
        if !model.project.adapter().is_microrts_compatible() {
            let refusal = Error::new(format!(
                "only the RTS has replays, and the game is {}",
                model.game().name
            ));
            return Err(replay
                .into_iter()
                .fold(refusal, |error, path| error.in_file(path.display())));
        }
        let text = replay.map(|path| path.display().to_string()).unwrap_or_default();
        Ok(Self { replay: PathField::new(PathKind::File, model.project.folder(), text), side: 0 })
    }
}

impl Form for ImportReplayForm {
    fn title(&self) -> String {
        "Import a microRTS replay".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        self.replay.show(ui, "Replay");
        let sides = [0, 1].map(|side| (side, format!("Player {side}")));
        self.side = widgets::field(ui, "Side", |ui, _| widgets::segments(ui, &self.side, sides))
            .unwrap_or(self.side);
        widgets::note(
            ui,
            "That side's moves become a trace of orders, which you can annotate like any other.",
        );
        Buttons::confirm(
            Icon::Import,
            "Import",
            self.replay.path().map(|replay| JobCommand::Import { replay, side: self.side }),
        )
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.replay.set(&path);
    }
}
