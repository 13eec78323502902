//! The selected moment, large enough to pick entities and positions in.

use egui::{Align2, Grid, Margin, Panel, Sense, Ui};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, Sheet};
use crate::{
    game::Record,
    ide::{
        argument,
        command::Topic,
        model::error_text,
        picture::{Board, Camera, Moment, place},
        theme::{GAP, Tokens},
        widgets,
    },
    index::Roster,
};

impl AnnotateWorkspace {
    pub(super) fn picture(&mut self, ui: &mut Ui, sheet: Sheet<'_>) {
        let Sheet { desk, study, .. } = sheet;
        let Some(moment) = desk.model.selected_moment() else { return };
        let picking = self.draft.as_ref().is_some_and(|draft| draft.wanted(desk.model).is_some());
        let caption = Panel::bottom("caption").exact_size(34.0).show_separator_line(false);
        caption.frame(egui::Frame::new().inner_margin(Margin::symmetric(12, 0))).show(ui, |ui| {
            ui.horizontal_centered(|ui| self.caption(ui, sheet, &moment));
        });
        // A screenshot does not say where its entities are, so picking is done in the drawing.
        if moment.screenshot.is_none() || self.prefers_drawing || picking {
            return self.drawing(ui, sheet, &moment);
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let (entry, focus) = (desk.model.selection.entry, desk.model.selection.focus);
        match desk.gallery.paint(
            ui,
            rect.shrink(GAP * 1.5),
            (&study.identity, entry, focus),
            || moment,
        ) {
            Some(trouble) => widgets::overlay(ui, "trouble", rect, Align2::CENTER_TOP, |ui| {
                ui.vertical(|ui| widgets::warning(ui, &error_text(Some(desk.model), &trouble)));
            }),
            None => response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Image, true, "The game's screenshot")
            }),
        }
    }

    fn caption(&mut self, ui: &mut Ui, Sheet { desk, trace, study }: Sheet<'_>, moment: &Moment) {
        let tick = &trace.entries[desk.model.selection.entry].tick;
        let wanted = self.draft.as_ref().and_then(|draft| draft.wanted(desk.model));
        let time = |ui: &mut Ui| {
            if let Some(param) = wanted {
                widgets::icon(ui, Icon::Crosshair, Tokens::of(ui).keyword);
                widgets::title(ui, format!("Click {} for “{}”", param.kind, param.name));
                return;
            }
            let events = tick
                .events
                .iter()
                .filter_map(|event| event.get("name"))
                .map(|name| study.roster.value(name, false));
            let words: Vec<String> =
                [format!("Time {}", widgets::time(tick.time))].into_iter().chain(events).collect();
            let label = widgets::aside(ui, words.join("  ·  "));
            if !tick.state.globals().is_empty() {
                label.on_hover_ui(|ui| attributes(ui, &study.roster, tick.state.globals()));
            }
        };
        widgets::ends(ui, time, |ui| {
            desk.out.on(widgets::tool(ui, Icon::ImageDown, "Save as PNG"), Topic::SavePicture);
            if self.camera != Camera::default()
                && widgets::tool(ui, Icon::Scan, "Show all").clicked()
            {
                self.camera = Camera::default();
            }
            if moment.screenshot.is_some() && wanted.is_none() {
                let kinds = [(false, "Screenshot".into()), (true, "Schematic".into())];
                self.prefers_drawing = widgets::segments(ui, &self.prefers_drawing, kinds)
                    .unwrap_or(self.prefers_drawing);
            }
        });
    }

    fn drawing(&mut self, ui: &mut Ui, Sheet { desk, study, .. }: Sheet<'_>, moment: &Moment) {
        let tokens = Tokens::of(ui);
        let mut scene = moment.scene(tokens);
        let focus = desk.model.selection.focus;
        if std::mem::replace(&mut self.aimed_at, focus) != focus {
            self.camera = Camera::showing(&scene, &moment.places(&scene), ui.available_size());
        }
        let mut picking = false;
        let board =
            Board::sense(ui, "Moment", &scene, &mut self.camera, |id| study.roster.label(id));
        if let Some(draft) = &mut self.draft {
            if let Some(param) = draft.wanted(desk.model) {
                picking = true;
                if let Some(value) = argument::picked(ui, param, &board, &mut scene) {
                    draft.pick(value);
                    ui.ctx().request_repaint();
                }
            }
            for arg in draft.args() {
                let at = arg.as_point().map(place).or_else(|| scene.spot(arg.as_text()?));
                at.inspect(|at| scene.ring(*at, tokens.keyword));
            }
        }
        board.paint(ui, &scene);
        if let Some((entity, response)) =
            board.hovered.and_then(|(id, response)| Some((moment.state.entity(&id)?, response)))
        {
            response.on_hover_ui(|ui| {
                widgets::title(ui, study.roster.label(&entity.id));
                if !picking {
                    attributes(ui, &study.roster, &entity.attributes);
                }
            });
        }
    }
}

fn attributes(ui: &mut Ui, roster: &Roster, record: &Record) {
    Grid::new("attributes").min_row_height(0.0).spacing([GAP * 2.0, 3.0]).show(ui, |ui| {
        for (name, value) in record.iter() {
            ui.weak(name.as_str());
            ui.label(roster.value(value, true));
            ui.end_row();
        }
    });
}
