use std::{rc::Rc, sync::Arc};

use egui::Ui;

use super::{Outside, link::Link};
use crate::{
    game::Error,
    ide::{
        command::Desk,
        live::{Play, Purpose, Setup, Start},
        widgets,
    },
    planner::Actors,
    project::Project,
};

/// The lines that are answered in a second, at the usual speed.
const UNHELD: f32 = 2000.0;
const HELD: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutsideSetup {
    /// 0 picks a free one.
    port: u16,
    /// Answers are held back, for a game that has no clock of its own.
    paced: bool,
}

impl Default for OutsideSetup {
    fn default() -> Self {
        Self { port: 7000, paced: false }
    }
}

impl Setup for OutsideSetup {
    fn title(&self) -> String {
        "Your own game".into()
    }

    fn about(&self) -> String {
        "over the line protocol".into()
    }

    fn form(&self, ui: &mut Ui, desk: Desk<'_>, _: Purpose) {
        let (mut changed, mut port) = (*self, f64::from(self.port));
        widgets::field(ui, "Port", |ui, _| widgets::number_field(ui, "Port", &mut port));
        changed.port = port as u16;
        widgets::field(ui, "Pace", |ui, _| {
            let paces = [(false, "The game's".into()), (true, format!("{HELD} a second"))];
            changed.paced = widgets::segments(ui, &self.paced, paces).unwrap_or(self.paced);
        });
        widgets::note(
            ui,
            "Your game connects to this port, on this computer only. Port 0 picks a free one.",
        );
        if changed != *self {
            desk.out.send(Play::Setup(Arc::new(changed)));
        }
    }

    fn start(&self, _: &Project, purpose: Purpose) -> Result<Start, Error> {
        let link = Rc::new(Link::listen(self.port, purpose == Purpose::Rehearse)?);
        let ((cursor, session, last, actors), rate) =
            (Default::default(), if self.paced { HELD } else { UNHELD });
        let game = Box::new(Outside { link, cursor, session, last, actors, rate });
        Ok(Start { game, actors: Actors::These(Vec::new()), goal: None, seed: 0 })
    }

    fn preview(&self, _: &Project, _: Purpose) -> Option<Result<Start, Error>> {
        None
    }
}
