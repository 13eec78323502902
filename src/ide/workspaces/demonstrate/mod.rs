//! Playing a game, to show what should be learned.

use egui::Ui;
use lucide_icons::Icon;

use crate::{
    ide::{
        command::{Edit, Play},
        context::Desk,
        picture::Camera,
        play::{Console, Live, board},
        theme::{GAP, Tokens},
        widgets,
        workspace::{Place, TIMELINE, Workspace, WorkspaceId, WorkspaceTab},
    },
    live::{Ending, Purpose},
};

struct DemonstrateWorkspace {
    /// What the next trace is to be called.
    name: String,
    camera: Camera,
    console: Console,
}

impl Default for DemonstrateWorkspace {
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
    widgets::ends(ui, |ui| board::clock(ui, desk, live), finish);
}

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<DemonstrateWorkspace>::default()
}

impl Workspace for DemonstrateWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(WorkspaceId::DEMONSTRATE, Icon::Gamepad2)
    }

    fn panels(&self) -> &'static [(&'static str, Place)] {
        &[(TIMELINE, Place::Below)]
    }

    fn share_below(&self) -> f32 {
        0.22
    }

    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        widgets::toolbar(ui, "demonstrate", |ui| toolbar(ui, desk));
        widgets::canvas(ui, |ui| {
            board::prompt(
                ui,
                &recording(desk).map(|live| self.console.prompt(live)).unwrap_or_default(),
            );
            let Some((live, board, mut scene)) = board::board(ui, desk, &mut self.camera) else {
                return;
            };
            recording(desk).inspect(|live| self.console.point(ui, desk, live, &board, &mut scene));
            board.paint(ui, &scene);
            board::result(ui, board.response.rect, live, |ui| {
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
