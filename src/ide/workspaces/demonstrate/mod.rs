//! Playing a game, to show what should be learned.

use egui::{Align2, Ui};
use lucide_icons::Icon;

use crate::{
    ide::{
        command::{PlayCommand, ProjectCommand},
        context::ViewContext,
        picture::Camera,
        play::{ControlPanel, LiveView, board},
        theme::{GAP, Tokens},
        widgets,
        workspace::{PanelLocation, TIMELINE, Workspace, WorkspaceId, WorkspaceTab},
    },
    live::{GameEnding, PlayMode},
};

struct DemonstrateWorkspace {
    /// What the next trace is to be called.
    name: String,
    camera: Camera,
    control_panel: ControlPanel,
}

impl Default for DemonstrateWorkspace {
    fn default() -> Self {
        Self {
            name: "demonstration".into(),
            camera: Camera::default(),
            control_panel: ControlPanel::default(),
        }
    }
}

fn recording<'a>(cx: ViewContext<'a>) -> Option<&'a LiveView> {
    cx.model.games.demonstration.as_ref().filter(|live| live.take.is_some())
}

fn toolbar(ui: &mut Ui, cx: ViewContext<'_>) {
    let Some(live) = &cx.model.games.demonstration else {
        widgets::title(ui, cx.model.setup().title());
        return;
    };
    let finish = |ui: &mut Ui| {
        if let Some(take) = &live.take {
            let tip = "End the recording, and annotate it";
            cx.out.on(
                widgets::primary(ui, Icon::Check, "Finish").on_hover_text(tip),
                PlayCommand::Finish,
            );
            widgets::aside(
                ui,
                widgets::count(take.given() + live.controller().orders().len(), "order"),
            );
            widgets::icon(ui, Icon::CircleDot, Tokens::of(ui).bad).on_hover_text("Recording");
        }
    };
    widgets::ends(ui, |ui| board::clock(ui, cx, live), finish);
}

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<DemonstrateWorkspace>::default()
}

impl Workspace for DemonstrateWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(WorkspaceId::DEMONSTRATE, Icon::Gamepad2)
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[(TIMELINE, PanelLocation::Below)]
    }

    fn share_below(&self) -> f32 {
        0.28
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        widgets::toolbar(ui, "demonstrate", |ui| toolbar(ui, cx));
        widgets::canvas(ui, |ui| {
            board::prompt(
                ui,
                &recording(cx).map(|live| self.control_panel.prompt(live)).unwrap_or_default(),
            );
            let Some((live, board, mut scene)) = board::board(ui, cx, &mut self.camera) else {
                return;
            };
            recording(cx)
                .inspect(|live| self.control_panel.point(ui, cx, live, &board, &mut scene));
            board.paint(ui, &scene);
            if live.is_in_past() {
                widgets::overlay(ui, "rewound", board.response.rect, Align2::CENTER_TOP, |ui| {
                    ui.label("An order replaces what came after.");
                    cx.out.on(
                        widgets::primary(ui, Icon::CircleDot, "Record from here"),
                        PlayCommand::RecordFromHere,
                    );
                    cx.out.on(
                        widgets::button(ui, Icon::SkipForward, "Present"),
                        PlayCommand::Rewind(f64::INFINITY),
                    );
                });
            }
            board::result(ui, board.response.rect, live, |ui| {
                if cx.model.games.kept.is_some() {
                    cx.out.on(
                        widgets::primary(ui, Icon::Tags, "Annotate this game"),
                        PlayCommand::Finish,
                    );
                }
                cx.out.on(widgets::button(ui, Icon::RotateCcw, "New game"), PlayCommand::Clear);
                if cx.model.games.kept.is_some() && live.can_undo_order() {
                    cx.out.on(
                        widgets::tool(ui, Icon::Undo2, "Undo the last order"),
                        PlayCommand::UndoOrder,
                    );
                }
                let lost = cx
                    .model
                    .games
                    .kept
                    .as_ref()
                    .filter(|_| live.ending() == Some(GameEnding::Lost));
                if let Some(trace) =
                    lost.filter(|_| widgets::button(ui, Icon::Trash, "Discard and retry").clicked())
                {
                    cx.out.send(ProjectCommand::RemoveTrace(trace.clone()));
                    cx.out.send(PlayCommand::Record { name: self.name.clone() });
                }
            });
        });
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        if let Some(live) = recording(cx) {
            return self.control_panel.panel(ui, cx, live);
        }
        widgets::section(ui, "New demonstration", |ui| {
            widgets::field(ui, "Name", |ui, width| {
                widgets::text_field(ui, "Trace name", &mut self.name, "", width)
            });
            cx.model.setup().form(ui, cx, PlayMode::Demonstrate);
            ui.add_space(GAP / 2.0);
            if widgets::primary(ui, Icon::CircleDot, "Start recording").clicked() {
                *self = Self { name: self.name.clone(), ..Self::default() };
                cx.out.send(PlayCommand::Record { name: self.name.clone() });
            }
            widgets::note(
                ui,
                "Play as you want the computer to. Every order is recorded, and so is every wait.",
            );
        });
    }
}
