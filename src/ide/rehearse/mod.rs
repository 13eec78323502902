//! Watching a library play, with its live goal tree beside the game.

mod tree;

use egui::{Align2, Panel, Ui};
use lucide_icons::Icon;

use super::{
    arena,
    behaviors::highlighted,
    command::{Desk, Play, Select, Topic},
    live::Live,
    model::{Reading, Workspace},
    picture::Camera,
    theme::{GAP, Tokens},
    view::View,
    widgets,
};
use crate::{game::Name, library::script, trace::Status};

#[derive(Default)]
pub struct RehearseView {
    camera: Camera,
    /// The unit that the author is asking about.
    unit: Option<Name>,
}

impl RehearseView {
    fn board(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Some((board, mut scene)) = arena::board(ui, desk, &mut self.camera) else { return };
        if let Some(click) = &board.click {
            self.unit = click.entity.clone();
            ui.ctx().request_repaint();
        }
        if let Some(run) = &desk.model.games.run {
            let unit = self.unit.as_ref().and_then(|id| arena::unit_named(run.game.world(), id));
            unit.inspect(|unit| arena::mark(&mut scene, run, unit.id, Tokens::of(ui)));
            if let Some(finish) = run.finish() {
                widgets::overlay(ui, "result", board.response.rect, Align2::CENTER_TOP, |ui| {
                    arena::result(ui, run, finish);
                    ui.add_space(GAP);
                    desk.out.on(widgets::button(ui, Icon::Share, "Export…"), Topic::Export);
                });
            }
        }
        board.paint(ui, &scene);
    }

    /// From the top goal down to what the chosen unit is doing.
    fn why(&self, ui: &mut Ui, desk: Desk<'_>, reading: &Reading, run: &Live) {
        let unit = self.unit.as_ref().and_then(|id| Some((id, arena::unit_named(run.game.world(), id)?)));
        let Some((id, unit)) = unit else {
            widgets::note(ui, "Click a unit to see why it does what it does.");
            return;
        };
        arena::unit_card(ui, run, unit);
        let (tokens, game) = (Tokens::of(ui), desk.model.game());
        for reason in run.game.seat(run.side).planner().map(|planner| planner.why(id)).unwrap_or_default() {
            widgets::chip(
                ui,
                &run.roster.call(game, &reason.goal),
                tokens.goal(game, &reason.goal.name),
                Status::Authored,
            );
            if let Some((_, step)) = reading.step(reason.step) {
                let statement = egui::Label::new(highlighted(&script::statement(step), game, tokens)).wrap();
                if ui.add(statement.sense(egui::Sense::click())).on_hover_text("Show what taught this").clicked() {
                    desk.out.send(Select::Step(step.id));
                    desk.out.send(Workspace::Behaviors);
                }
            }
        }
    }
}

impl View for RehearseView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Desk { model, out, .. } = desk;
        let Some(reading) = &model.reading else {
            let advice = "Learn a library, and then watch it play here, on any map and against any opponent.";
            return widgets::canvas(ui, |ui| {
                widgets::empty(ui, Icon::CirclePlay, "Nothing to run yet", advice, |ui| {
                    out.on(widgets::primary(ui, Icon::Workflow, "Go to Behaviors"), Workspace::Behaviors);
                });
            });
        };
        widgets::toolbar(ui, "rehearse", |ui| match &model.games.run {
            Some(run) => widgets::ends(
                ui,
                |ui| arena::clock(ui, desk, run),
                |ui| {
                    out.on(widgets::button(ui, Icon::Square, "Stop"), Play::Finish);
                    out.on(widgets::button(ui, Icon::RotateCcw, "Restart"), Play::Run);
                },
            ),
            None => {
                widgets::title(ui, arena::map_name(&model.setup().map.name));
                widgets::aside(ui, format!("{} plays blue.", reading.name));
            }
        });
        let (frame, width) = (Tokens::of(ui).panel_frame(0), ui.available_width());
        let tree = Panel::right(widgets::sized_id(ui, "goal tree"))
            .frame(frame)
            .default_size((width * 0.44).min(480.0))
            .size_range(240.0..=(width - 240.0).max(240.0));
        tree.show(ui, |ui| tree::show(ui, desk, &mut self.unit));
        widgets::canvas(ui, |ui| self.board(ui, desk));
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Desk { model, out, .. } = desk;
        let Some(reading) = &model.reading else {
            return widgets::section(ui, "Run a library", |ui| {
                widgets::note(ui, "There is no library in this project yet.")
            });
        };
        widgets::section(ui, "Run a library", |ui| {
            widgets::field(ui, "Library", |ui, width| {
                let libraries = model.project.libraries().map(|library| (library.path.clone(), library.name()));
                widgets::menu(ui, "Library", &reading.name, width, libraries)
                    .into_iter()
                    .for_each(|it| out.send(Select::Library(it)));
            });
            arena::setup_form(ui, desk);
            if model.games.run.is_none() {
                ui.add_space(GAP / 2.0);
                out.on(widgets::primary(ui, Icon::Play, "Run"), Play::Run);
            }
        });
        if let Some(run) = model.games.run.as_ref().filter(|run| run.finish().is_none()) {
            widgets::section(ui, "Why", |ui| self.why(ui, desk, reading, run));
        }
    }
}
