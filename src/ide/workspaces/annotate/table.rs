//! The table of a trace's actions. Only the rows in view are laid out.

use egui::{Align, Label, Layout, RichText, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use egui_extras::{Column, TableBuilder, TableRow};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, TraceView};
use crate::{
    ide::{
        command::{Select, SelectMode},
        theme::{GAP, Tokens},
        widgets,
    },
    trace::{ShownAction, Status},
};

pub const THUMBNAIL: Vec2 = vec2(84.0, 54.0);
pub const ROW_HEIGHT: f32 = THUMBNAIL.y + GAP;

impl AnnotateWorkspace {
    pub(super) fn table(&mut self, ui: &mut Ui, view: TraceView<'_>) {
        let (TraceView { trace_index, .. }, selection) = (view, &view.cx.model.selection);
        ui.take_available_space();
        if trace_index.rows.is_empty() {
            return widgets::empty(
                ui,
                Icon::List,
                "No actions",
                "Nothing was done in this trace. Choose another at the left.",
                |_| {},
            );
        }
        widgets::toolbar(ui, "search", |ui| self.search_bar(ui, view));
        let found = view.cx.model.annotation.found();
        if found.is_some_and(|found| found.actions.is_empty()) {
            return widgets::empty(
                ui,
                Icon::Search,
                "Nothing found",
                "No action passes the filter. Change or clear it.",
                |_| {},
            );
        }
        let (tokens, mode) = (Tokens::of(ui), SelectMode::of(ui.input(|input| input.modifiers)));
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.visuals_mut().widgets.hovered.bg_fill = tokens.raised;
        ui.visuals_mut().selection.stroke.color = tokens.text;
        let time_width =
            widgets::chip_width(ui, &widgets::time(trace_index.lanes.time.end)).max(36.0);
        let mut table = TableBuilder::new(ui)
            .id_salt(&trace_index.path)
            .sense(Sense::CLICK)
            .animate_scrolling(false)
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .max_scroll_height(f32::INFINITY)
            .cell_layout(Layout::left_to_right(Align::Center))
            .column(Column::exact(THUMBNAIL.x + 12.0))
            .column(Column::exact(time_width).clip(true))
            .column(Column::remainder().clip(true));
        let changed =
            std::mem::replace(&mut self.last_changes, selection.changes) != selection.changes;
        let index = |id| found.map_or(trace_index.row_of(id), |found| found.row_of(id));
        // Once the playhead is scrubbed away from the selected action, the table follows the
        // playhead.
        let pictured = selection
            .focus
            .filter(|id| trace_index.row(*id).is_some_and(|row| row.entry == selection.entry));
        let at_playhead = trace_index
            .rows_until(selection.entry)
            .last()
            .or(trace_index.rows.first())
            .map(|row| row.id);
        if let Some(index) = pictured.or(at_playhead).filter(|_| changed).and_then(index) {
            table = table.scroll_to_row(index, None);
        }
        let count = found.map_or(trace_index.rows.len(), |found| found.actions.len());
        table.body(|body| {
            body.rows(ROW_HEIGHT, count, |cells| {
                let number = found.map_or(Some(cells.index()), |found| {
                    trace_index.row_of(found.actions[cells.index()])
                });
                if let Some(number) = number {
                    action_row(cells, view, number, mode);
                }
            });
        });
    }
}

fn action_row(mut cells: TableRow<'_, '_>, view: TraceView<'_>, number: usize, mode: SelectMode) {
    let TraceView { cx, trace, trace_index } = view;
    let row = trace_index.rows[number];
    let (shown, selected) = (row.shown(trace), cx.model.selection.actions.contains(&row.id));
    let (actor, action) = (
        trace_index.labels.label(&shown.action.actor),
        trace_index.labels.action(&trace_index.game, &shown.action),
    );
    cells.set_selected(selected);
    cells.col(|ui| {
        ui.add_space(10.0);
        view.thumbnail(ui, row);
    });
    cells.col(|ui| {
        widgets::aside(ui, widgets::time(trace.entries[row.entry].tick.time));
    });
    cells.col(|ui| {
        let (top, bottom) = ui.max_rect().shrink2(vec2(0.0, 7.0)).split_top_bottom_at_fraction(0.5);
        widgets::within(ui, top.with_max_x(top.right() - GAP), |ui| {
            ui.add(Label::new(RichText::new(&actor).weak()).truncate());
            ui.add(Label::new(RichText::new(&action).color(Tokens::of(ui).strong)).truncate());
        });
        widgets::within(ui, bottom.with_max_x(bottom.right() - GAP), |ui| chips(ui, view, shown));
    });
    let response = cells.response();
    let name = || format!("Action {}: {actor}, {action}", number + 1);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name()));
    cx.out.on(response, Select::Action(row.id, mode));
}

/// Innermost first, since those say most, and as many as fit.
fn chips(ui: &mut Ui, view: TraceView<'_>, shown: &ShownAction) {
    const ROOM_FOR_COUNT: f32 = 26.0;
    ui.spacing_mut().item_spacing.x = 4.0;
    let kept: Vec<_> =
        shown.annotations.iter().rev().filter(|it| it.status != Status::Rejected).collect();
    if kept.is_empty() {
        widgets::aside(ui, "No goal yet");
    }
    for (index, annotation) in kept.iter().enumerate() {
        let width = widgets::chip_width(
            ui,
            &view.trace_index.labels.call(view.cx.model.game(), &annotation.goal),
        );
        let reserved = if index + 1 < kept.len() { ROOM_FOR_COUNT } else { 0.0 };
        if index > 0 && width + reserved > ui.available_width() {
            widgets::aside(ui, format!("+{}", kept.len() - index));
            return;
        }
        let room = vec2((ui.available_width() - reserved).max(0.0), 20.0);
        ui.allocate_ui(room, |ui| view.goal_chip(ui, &annotation.goal, annotation.status));
    }
}
