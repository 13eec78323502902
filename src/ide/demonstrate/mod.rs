//! Playing the RTS, to show what should be learned.

mod orders;
mod pointer;

use std::collections::BTreeSet;

use egui::{Align2, Pos2, Ui};
use lucide_icons::Icon;

use self::orders::Aim;
use super::{
    arena,
    command::{Desk, Play},
    live::Demonstration,
    picture::Camera,
    theme::{GAP, Tokens},
    view::View,
    widgets,
};
use crate::sandbox::rts::{Unit, UnitId};

pub struct DemonstrateView {
    /// What the next trace is to be called.
    name: String,
    camera: Camera,
    selected: BTreeSet<UnitId>,
    /// An order that waits for its place or its target.
    aim: Option<Aim>,
    /// The corner at which a selection box was begun.
    box_from: Option<Pos2>,
}

impl Default for DemonstrateView {
    fn default() -> Self {
        Self {
            name: "demonstration".into(),
            camera: Camera::default(),
            selected: BTreeSet::new(),
            aim: None,
            box_from: None,
        }
    }
}

impl DemonstrateView {
    /// The selected units that still live.
    fn units<'a>(&self, game: &'a Demonstration) -> Vec<&'a Unit> {
        self.selected.iter().filter_map(|id| game.live.game.world().unit(*id)).collect()
    }

    fn start(&mut self, desk: Desk<'_>) {
        *self = Self { name: self.name.clone(), ..Self::default() };
        desk.out.send(Play::Record { name: self.name.clone() });
    }

    fn toolbar(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let (Desk { model, out, .. }, setup) = (desk, desk.model.setup());
        match &model.games.demonstration {
            Some(game) => widgets::ends(
                ui,
                |ui| arena::clock(ui, desk, &game.live),
                |ui| {
                    if game.is_recording() {
                        let tip = "End the recording, and annotate it";
                        out.on(widgets::primary(ui, Icon::Check, "Finish").on_hover_text(tip), Play::Finish);
                        widgets::aside(
                            ui,
                            widgets::count(game.live.lanes.lanes.iter().map(|it| it.bars.len()).sum(), "order"),
                        );
                        widgets::icon(ui, Icon::CircleDot, Tokens::of(ui).bad).on_hover_text("Recording");
                    }
                },
            ),
            None => {
                widgets::title(ui, arena::map_name(&setup.map.name));
                let ground = setup.map.world.ground();
                widgets::aside(ui, format!("{} by {} cells. You play blue.", ground.width(), ground.height()));
            }
        }
    }

    fn banner(&self, ui: &Ui, over: egui::Rect, Desk { out, .. }: Desk<'_>, game: &Demonstration) {
        let live = &game.live;
        if let Some(finish) = live.finish() {
            widgets::overlay(ui, "result", over, Align2::CENTER_TOP, |ui| {
                arena::result(ui, live, finish);
                ui.add_space(GAP);
                if !live.lanes.lanes.is_empty() {
                    out.on(widgets::primary(ui, Icon::Tags, "Annotate this game"), Play::Finish);
                }
                out.on(widgets::button(ui, Icon::RotateCcw, "New game"), Play::Clear);
            });
        }
    }

    /// What the author can do just now.
    fn prompt(&self, game: &Demonstration) -> &'static str {
        match self.aim {
            Some(aim) => aim.prompt(),
            None if game.live.paused => "Paused. You can give orders now. Space plays.",
            None if self.units(game).is_empty() => "Click a blue unit, or drag a box around several.",
            None => "Right-click a cell to move, crystals to harvest, or an enemy to attack.",
        }
    }
}

impl View for DemonstrateView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        widgets::toolbar(ui, "demonstrate", |ui| self.toolbar(ui, desk));
        widgets::canvas(ui, |ui| {
            let game = desk.model.games.demonstration.as_ref();
            let playing = game.filter(|game| game.is_recording());
            if let Some(game) = playing {
                egui::Panel::bottom("prompt")
                    .show_separator_line(false)
                    .frame(egui::Frame::new())
                    .exact_size(22.0)
                    .show(ui, |ui| {
                        ui.vertical_centered(|ui| widgets::aside(ui, self.prompt(game)));
                    });
            }
            let Some((board, mut scene)) = arena::board(ui, desk, &mut self.camera) else { return };
            playing.inspect(|game| self.point(ui, desk, game, &board, &mut scene));
            board.paint(ui, &scene);
            game.inspect(|game| self.banner(ui, board.response.rect, desk, game));
        });
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        match desk.model.games.demonstration.as_ref().filter(|game| game.is_recording()) {
            Some(game) => self.orders(ui, desk, game),
            None => widgets::section(ui, "New demonstration", |ui| {
                widgets::field(ui, "Name", |ui, width| {
                    widgets::text_field(ui, "Trace name", &mut self.name, "", width)
                });
                arena::setup_form(ui, desk);
                ui.add_space(GAP / 2.0);
                if widgets::primary(ui, Icon::CircleDot, "Start recording").clicked() {
                    self.start(desk);
                }
                widgets::note(ui, "Play as you want the computer to. Every order is recorded, and so is every wait.");
            }),
        }
        widgets::section(ui, "Controls", |ui| {
            ui.spacing_mut().interact_size.y = 20.0;
            for (gesture, meaning) in [
                ("Click", "Select; drag for a box"),
                ("Right-click", "Move, harvest or attack"),
                ("Space", "Pause; orders still work"),
                ("Wheel", "Zoom"),
                ("Arrows", "Pan; or drag the wheel"),
            ] {
                widgets::line(ui, |ui| widgets::aside(ui, meaning), |ui| widgets::keycap(ui, gesture));
            }
        });
    }
}
