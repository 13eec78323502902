//! The set-up form of a game that runs in a program of its own.

use std::sync::Arc;

use egui::Ui;

use super::{SetupForm, WindowAdapter};
use crate::{
    adapter::OutsideAdapter,
    ide::{context::ViewContext, play::PlayCommand, widgets},
    live::{
        PlayMode,
        outside::{OutsideSetup, PACED_RATE},
    },
};

impl WindowAdapter for OutsideAdapter {}

impl SetupForm for OutsideSetup {
    fn form(&self, ui: &mut Ui, cx: ViewContext<'_>, _: PlayMode) {
        let (mut changed, mut port) = (*self, f64::from(self.port));
        widgets::field(ui, "Port", |ui, _| widgets::number_field(ui, "Port", &mut port));
        changed.port = port as u16;
        widgets::field(ui, "Pace", |ui, _| {
            let paces = [(false, "The game's".into()), (true, format!("{PACED_RATE} a second"))];
            changed.paced = widgets::segments(ui, &self.paced, paces).unwrap_or(self.paced);
        });
        widgets::note(
            ui,
            "Your game connects to this port in every workspace, on this computer only. Port 0 picks a free one.",
        );
        if changed != *self {
            cx.out.send(PlayCommand::Setup(Arc::new(changed)));
        }
    }
}
