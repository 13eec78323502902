//! Playing a game, to show what should be learned.

mod console;

use egui::Ui;
use lucide_icons::Icon;

pub use console::Console;

use super::{
    arena,
    command::{Desk, Edit, Play},
    live::{Ending, Live, Purpose},
    picture::Camera,
    theme::{GAP, Tokens},
    view::View,
    widgets,
};

pub struct DemonstrateView {
    /// What the next trace is to be called.
    name: String,
    camera: Camera,
    console: Console,
}

impl Default for DemonstrateView {
    fn default() -> Self {
        Self {
            name: "demonstration".into(),
            camera: Camera::default(),
            console: Console::default(),
        }
    }
}

fn recording<'a>(desk: Desk<'a>) -> Option<&'a Live> {
    desk.model.games.demonstration.as_ref().filter(|live| live.take.is_some())
}

fn toolbar(ui: &mut Ui, desk: Desk<'_>) {
    let Some(live) = &desk.model.games.demonstration else {
        widgets::title(ui, desk.model.setup().title());
        return;
    };
    let finish = |ui: &mut Ui| {
        if let Some(take) = &live.take {
            let tip = "End the recording, and annotate it";
            desk.out
                .on(widgets::primary(ui, Icon::Check, "Finish").on_hover_text(tip), Play::Finish);
            widgets::aside(ui, widgets::count(take.given, "order"));
            widgets::icon(ui, Icon::CircleDot, Tokens::of(ui).bad).on_hover_text("Recording");
        }
    };
    widgets::ends(ui, |ui| arena::clock(ui, desk, live), finish);
}

impl View for DemonstrateView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        widgets::toolbar(ui, "demonstrate", |ui| toolbar(ui, desk));
        widgets::canvas(ui, |ui| {
            arena::prompt(
                ui,
                &recording(desk).map(|live| self.console.prompt(live)).unwrap_or_default(),
            );
            let Some((live, board, mut scene)) = arena::board(ui, desk, &mut self.camera) else {
                return;
            };
            recording(desk).inspect(|live| self.console.point(ui, desk, live, &board, &mut scene));
            board.paint(ui, &scene);
            arena::result(ui, board.response.rect, live, |ui| {
                if desk.model.games.kept.is_some() {
                    desk.out
                        .on(widgets::primary(ui, Icon::Tags, "Annotate this game"), Play::Finish);
                }
                desk.out.on(widgets::button(ui, Icon::RotateCcw, "New game"), Play::Clear);
                let lost =
                    desk.model.games.kept.as_ref().filter(|_| live.ending() == Some(Ending::Lost));
                if let Some(trace) =
                    lost.filter(|_| widgets::button(ui, Icon::Trash, "Discard and retry").clicked())
                {
                    desk.out.send(Edit::RemoveTrace(trace.clone()));
                    desk.out.send(Play::Record { name: self.name.clone() });
                }
            });
        });
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        if let Some(live) = recording(desk) {
            return self.console.panel(ui, desk, live);
        }
        widgets::section(ui, "New demonstration", |ui| {
            widgets::field(ui, "Name", |ui, width| {
                widgets::text_field(ui, "Trace name", &mut self.name, "", width)
            });
            desk.model.setup().form(ui, desk, Purpose::Demonstrate);
            ui.add_space(GAP / 2.0);
            if widgets::primary(ui, Icon::CircleDot, "Start recording").clicked() {
                *self = Self { name: self.name.clone(), ..Self::default() };
                desk.out.send(Play::Record { name: self.name.clone() });
            }
            widgets::note(
                ui,
                "Play as you want the computer to. Every order is recorded, and so is every wait.",
            );
        });
    }
}
