//! The selected moment, large enough to pick entities and positions in.

use egui::{Align2, Grid, Margin, Panel, Sense, Ui};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, TraceView};
use crate::{
    game::{Param, Record},
    ide::{
        argument,
        command::DialogKind,
        model::{Model, error_text},
        picture::{Board, Camera, MomentPicture, to_pos2},
        theme::{GAP, Tokens},
        widgets,
    },
    index::EntityLabels,
};

impl AnnotateWorkspace {
    /// The parameter that waits for a click in the picture.
    fn wanted<'a>(&self, model: &'a Model) -> Option<&'a Param> {
        let of_goal = self.draft.as_ref().and_then(|draft| draft.wanted(model));
        of_goal.or_else(|| self.correction.as_ref()?.wanted(model))
    }

    pub(super) fn picture(&mut self, ui: &mut Ui, view: TraceView<'_>) {
        let TraceView { cx, trace_index, .. } = view;
        let Some(moment) = cx.model.selected_moment() else { return };
        let picking = self.wanted(cx.model).is_some();
        let caption = Panel::bottom("caption").exact_size(34.0).show_separator_line(false);
        caption.frame(egui::Frame::new().inner_margin(Margin::symmetric(12, 0))).show(ui, |ui| {
            ui.horizontal_centered(|ui| self.caption(ui, view, &moment));
        });
        // A screenshot does not say where its entities are, so picking is done in the drawing.
        if moment.screenshot.is_none() || self.prefers_drawing || picking {
            return self.drawing(ui, view, &moment);
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        let (entry, focus) = (cx.model.selection.entry, cx.model.selection.focus);
        match cx.thumbnails.paint(
            ui,
            rect.shrink(GAP * 1.5),
            (&trace_index.identity, entry, focus),
            || moment,
        ) {
            Some(screenshot_error) => {
                widgets::overlay(ui, "trouble", rect, Align2::CENTER_TOP, |ui| {
                    ui.vertical(|ui| {
                        widgets::warning(ui, &error_text(Some(cx.model), &screenshot_error))
                    });
                })
            }
            None => response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Image, true, "The game's screenshot")
            }),
        }
    }

    fn caption(
        &mut self,
        ui: &mut Ui,
        TraceView { cx, trace, trace_index }: TraceView<'_>,
        moment: &MomentPicture,
    ) {
        let tick = &trace.entries[cx.model.selection.entry].tick;
        let wanted = self.wanted(cx.model);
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
                .map(|name| trace_index.labels.value(name, false));
            let words: Vec<String> =
                [format!("Time {}", widgets::time(tick.time))].into_iter().chain(events).collect();
            let label = widgets::aside(ui, words.join("  ·  "));
            if !tick.state.globals().is_empty() {
                label.on_hover_ui(|ui| attributes(ui, &trace_index.labels, tick.state.globals()));
            }
        };
        widgets::ends(ui, time, |ui| {
            cx.out.on(widgets::tool(ui, Icon::ImageDown, "Save as PNG"), DialogKind::SavePicture);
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

    fn drawing(
        &mut self,
        ui: &mut Ui,
        TraceView { cx, trace_index, .. }: TraceView<'_>,
        moment: &MomentPicture,
    ) {
        let tokens = Tokens::of(ui);
        let mut scene = moment.scene(tokens);
        let focus = cx.model.selection.focus;
        if std::mem::replace(&mut self.aimed_at, focus) != focus {
            self.camera = Camera::showing(&scene, &moment.positions(&scene), ui.available_size());
        }
        let wanted = self.wanted(cx.model);
        let picking = wanted.is_some();
        let board =
            Board::sense(ui, "Moment", &scene, &mut self.camera, |id| trace_index.labels.label(id));
        if let Some(value) = wanted.and_then(|it| argument::picked(ui, it, &board, &mut scene)) {
            match (&mut self.draft, &mut self.correction) {
                (Some(draft), _) => draft.pick(value),
                (_, Some(correction)) => correction.pick(value),
                _ => {}
            }
            ui.ctx().request_repaint();
        }
        if let Some(draft) = &self.draft {
            for arg in draft.args() {
                let at = arg.as_point().map(to_pos2).or_else(|| scene.anchor_of(arg.as_text()?));
                at.inspect(|at| scene.ring(*at, tokens.keyword));
            }
        }
        board.paint(ui, &scene);
        if let Some((entity, response)) =
            board.hovered.and_then(|(id, response)| Some((moment.state.entity(&id)?, response)))
        {
            response.on_hover_ui(|ui| {
                widgets::title(ui, trace_index.labels.label(&entity.id));
                if !picking {
                    attributes(ui, &trace_index.labels, &entity.attributes);
                }
            });
        }
    }
}

fn attributes(ui: &mut Ui, labels: &EntityLabels, record: &Record) {
    Grid::new("attributes").min_row_height(0.0).spacing([GAP * 2.0, 3.0]).show(ui, |ui| {
        for (name, value) in record.iter() {
            ui.weak(name.as_str());
            ui.label(labels.value(value, true));
            ui.end_row();
        }
    });
}
