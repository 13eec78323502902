//! The lanes: the goals', and one for each actor.

use std::ops::Range;

use egui::{
    Color32, Mesh, Rangef, Rect, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui,
    UiBuilder, WidgetInfo, pos2, vec2,
};

use super::{PointerResult, TimelineFrame};
use crate::{
    ide::{
        theme::{Tokens, font},
        widgets,
    },
    index::{Bar, BarSubject, Lane},
};

const LANE: f32 = 19.0;
/// With more bars than this in view, a lane is crowded: its narrow bars are painted as a barcode.
const MOST_BARS: usize = 24;
const NARROW: f32 = 40.0;
const STRIPE: f32 = 10.0;

/// A stretch that is being marked, and the heights between which.
pub struct Marking {
    pub time: Range<f64>,
    pub y: Rangef,
}

/// The lanes as they were laid out in this frame.
pub struct Rows<'a> {
    frame: &'a TimelineFrame<'a>,
    /// The top of the first lane, which may be scrolled out of view.
    top: f32,
    /// Beneath the bars. Drags go to it, wherever they start.
    pub canvas: Response,
    pub pointed: PointerResult,
}

impl<'a> TimelineFrame<'a> {
    fn count(&self) -> usize {
        self.data.lanes.goals.len()
            + self.found.map_or(self.data.lanes.actors.len(), |found| found.lanes.len())
    }

    /// The index of a row's lane among the actors' lanes.
    fn actor(&self, row: usize) -> Option<usize> {
        let index = row.checked_sub(self.data.lanes.goals.len())?;
        self.found.map_or(Some(index), |found| found.lanes.get(index).copied())
    }

    fn lane(&self, row: usize) -> Option<&'a Lane> {
        self.data.lanes.goals.get(row).or_else(|| self.data.lanes.actors.get(self.actor(row)?))
    }

    /// The row of what is selected.
    fn selected_row(&self) -> Option<usize> {
        let (lanes, model) = (self.data.lanes, self.cx.model);
        if let Some(interval) = model.selection.interval {
            return lanes.lane_of.get(interval).copied();
        }
        let lane = self
            .trace_index?
            .lane(model.selection.focus.filter(|_| !model.timeline.is_playing())?)?;
        Some(
            lanes.goals.len()
                + self.found.map_or(Some(lane), |found| found.lanes.binary_search(&lane).ok())?,
        )
    }

    fn is_selected(&self, bar: &Bar) -> bool {
        match (bar.subject, self.trace_index) {
            (BarSubject::Interval(index), _) => self.cx.model.selection.interval == Some(index),
            (BarSubject::Action(id), Some(_)) => self.cx.model.selection.actions.contains(&id),
            (subject, _) => self.data.selected.is_some_and(|id| subject == BarSubject::Action(id)),
        }
    }

    fn is_filtered_out(&self, bar: &Bar) -> bool {
        self.found.zip(bar.action()).is_some_and(|(found, id)| !found.has(id))
    }

    fn colour(&self, tokens: &Tokens, bar: &Bar) -> Color32 {
        bar.goal.as_ref().map_or(tokens.weak, |goal| tokens.goal(self.cx.model.game(), goal))
    }

    pub(super) fn bar_rect(&self, bar: &Bar, y: Rangef) -> Rect {
        self.axis.clipped(&(bar.time.start..bar.time.end.min(self.data.head)), y.shrink(1.0))
    }
}

impl<'a> Rows<'a> {
    /// With `reveal`, it scrolls to what is selected.
    pub fn show(
        ui: &mut Ui,
        frame: &'a TimelineFrame<'a>,
        rect: Rect,
        reveal: bool,
        marking: Option<Marking>,
    ) -> Self {
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical()
            .id_salt("lanes")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .animated(false);
        let shown = scroll.show_rows(ui, LANE, frame.count(), |ui, visible| {
            let area = Rect::from_x_y_ranges(frame.axis.x.expand(4.0), rect.y_range());
            let canvas =
                ui.interact(area, ui.make_persistent_id("canvas"), Sense::CLICK | Sense::DRAG);
            canvas.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Lanes"));
            let top = ui.cursor().top() - visible.start as f32 * LANE;
            let mut rows = Self { frame, top, canvas, pointed: PointerResult::default() };
            if let Some(row) = frame.selected_row().filter(|_| reveal) {
                ui.scroll_to_rect(Rect::from_x_y_ranges(rect.x_range(), rows.y(row)), None);
            }
            for row in visible {
                ui.allocate_space(vec2(ui.available_width(), LANE));
                let marked = marking
                    .as_ref()
                    .filter(|it| frame.actor(row).is_some() && rows.is_swept(row, it.y));
                rows.paint(ui, row, marked.map(|it| &it.time));
            }
            rows
        });
        let mut rows = shown.inner;
        if let Some((_, lane, bar)) =
            rows.canvas.hover_pos().and_then(|pointer| rows.bar_at(pointer))
        {
            rows.pointed.clicked =
                rows.pointed.clicked.or(rows.canvas.clicked().then_some(bar.subject));
            rows.canvas.clone().on_hover_text_at_pointer(name(lane, bar));
        }
        rows
    }

    pub fn y(&self, row: usize) -> Rangef {
        Rangef::new(self.top + row as f32 * LANE, self.top + (row + 1) as f32 * LANE)
    }

    fn row_at(&self, y: f32) -> usize {
        ((y - self.top) / LANE).max(0.0) as usize
    }

    /// A drag across actors' lanes alone is about those actors, and any other is about all.
    fn swept(&self, y: Rangef) -> Range<usize> {
        let (goals, count, first) =
            (self.frame.data.lanes.goals.len(), self.frame.count(), self.row_at(y.min));
        if (goals..count).contains(&first) {
            first..count.min(self.row_at(y.max) + 1)
        } else {
            goals..count
        }
    }

    fn is_swept(&self, row: usize, y: Rangef) -> bool {
        self.swept(y).contains(&row)
    }

    /// The heights and the actors' lanes that a drag between two heights is about.
    pub fn sweep(&self, y: Rangef) -> (Rangef, Vec<usize>) {
        let rows = self.swept(y);
        let heights =
            Rangef::new(self.y(rows.start).min.min(y.min), self.y(rows.end).min.max(y.max));
        (heights, rows.filter_map(|row| self.frame.actor(row)).collect())
    }

    /// With its row and its lane.
    pub fn bar_at(&self, pointer: egui::Pos2) -> Option<(usize, &'a Lane, &'a Bar)> {
        let (row, axis) = (self.row_at(pointer.y), &self.frame.axis);
        let (lane, time) = (self.frame.lane(row)?, axis.time(pointer.x));
        let near =
            || lane.within(&(axis.time(pointer.x - 3.0)..axis.time(pointer.x + 3.0))).first();
        let bar = lane.within(&(time..time)).last().or_else(near)?;
        (pointer.x <= axis.x(self.frame.data.head) + 4.0).then_some((row, lane, bar))
    }

    fn paint(&mut self, ui: &Ui, row: usize, marked: Option<&Range<f64>>) {
        let (frame, y, tokens) = (self.frame, self.y(row), Tokens::of(ui));
        let Some(lane) = frame.lane(row) else { return };
        self.name(ui, row, lane);
        let is_selected = |bar: &Bar| match marked {
            Some(time) => bar.is_marked_by(time, frame.data.head) && !frame.is_filtered_out(bar),
            None => frame.is_selected(bar),
        };
        let (mut bars, mut barcode) = (lane.within(&frame.axis.time), Mesh::default());
        let (crowded, mut covered) = (bars.len() > MOST_BARS, frame.axis.x.min);
        while let Some((bar, rest)) = bars.split_first() {
            let rect = frame.bar_rect(bar, y);
            bars = rest;
            if !crowded || rect.width() >= NARROW {
                let response = self::bar(ui, frame, lane, bar, rect, is_selected(bar));
                self.pointed.clicked =
                    self.pointed.clicked.or(response.clicked().then_some(bar.subject));
                covered = rect.right();
                continue;
            }
            let left = rect.left().max(covered);
            covered = (rect.right() + 1.0).max(left + STRIPE).min(frame.axis.x.max + 3.0);
            let strength = if frame.is_filtered_out(bar) {
                0.12
            } else if bar.is_suggested {
                0.25
            } else {
                0.55
            };
            let colour = if is_selected(bar) {
                tokens.keyword
            } else {
                frame.colour(tokens, bar).gamma_multiply(strength)
            };
            barcode.add_colored_rect(
                Rect::from_x_y_ranges(left..=covered - 1.0, y.shrink(3.0)),
                colour,
            );
            let hidden = frame.axis.time(covered);
            bars = &bars[bars.partition_point(|bar| bar.time.end <= hidden)..];
        }
        if crowded {
            ui.painter().add(barcode);
            let area = Rect::from_x_y_ranges(frame.axis.x, y);
            let words = || {
                format!(
                    "{}: too many bars to list, so zoom in",
                    if lane.actor.is_some() { &lane.label } else { "Goals" }
                )
            };
            let response = ui.interact(area, ui.make_persistent_id(("crowd", row)), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, words()));
        }
    }

    /// A click on an actor's name shows that actor alone.
    fn name(&mut self, ui: &Ui, row: usize, lane: &Lane) {
        let (frame, y) = (self.frame, self.y(row));
        // The channel is first, since a long name is cut short.
        let title = lane
            .channel
            .as_ref()
            .map_or_else(|| lane.label.clone(), |it| format!("{it} · {}", lane.label));
        let Some(actor) = frame.actor(row).filter(|_| frame.trace_index.is_some()) else {
            frame.label(
                ui,
                y,
                if lane.actor.is_none() && row == 0 { "Goals" } else { &title },
                false,
            );
            return;
        };
        let alone = frame.cx.model.annotation.search.filter.actor.is_some();
        let rect = Rect::from_min_max(pos2(frame.left, y.min), pos2(frame.axis.x.min - 6.0, y.max));
        let response = ui.interact(rect, ui.make_persistent_id(("name", row)), Sense::CLICK);
        let words =
            || if alone { "Show every actor".into() } else { format!("Show only {}", lane.label) };
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, words()));
        frame.label(ui, y, &title, alone || response.hovered());
        if response.on_hover_ui(|ui| drop(ui.label(words()))).clicked() {
            self.pointed.named = Some(actor);
        }
    }
}

fn name(lane: &Lane, bar: &Bar) -> String {
    let actor = lane.actor.as_ref().map(|_| format!("{}: ", lane.label)).unwrap_or_default();
    let remark = if bar.is_suggested {
        ", suggested"
    } else if bar.failed {
        ", failed"
    } else {
        ""
    };
    format!("{actor}{}, from {}{remark}", bar.label, widgets::time(bar.time.start))
}

fn bar(
    ui: &Ui,
    frame: &TimelineFrame<'_>,
    lane: &Lane,
    bar: &Bar,
    rect: Rect,
    selected: bool,
) -> Response {
    let (tokens, mut painter) = (Tokens::of(ui), ui.painter().clone());
    let colour = frame.colour(tokens, bar);
    painter.multiply_opacity(if frame.is_filtered_out(bar) { 0.3 } else { 1.0 });
    if bar.action().is_some() {
        painter.rect_filled(rect, 3, tokens.raised.lerp_to_gamma(colour, 0.08));
        painter.rect_filled(rect.with_max_x(rect.left() + 2.5), 1, colour);
    } else {
        widgets::paint_goal_ground(&painter, tokens, rect, colour, !bar.is_suggested);
    }
    if bar.failed {
        painter.rect_filled(rect.with_min_x(rect.right() - 2.5), 1, tokens.bad);
    }
    // A name alone says more than a few letters of the whole.
    let goal = bar.goal.as_deref().filter(|_| bar.action().is_none());
    let mut labels =
        [bar.label.as_str()].into_iter().chain(goal).chain(bar.label.split(' ').next());
    let fitting = labels
        .find(|label| rect.width() > 24.0 && widgets::chip_width(ui, label) < rect.width() + 4.0);
    if let Some(label) = fitting.or((rect.width() > 70.0).then_some(&bar.label)) {
        let ink = if bar.action().is_some() { tokens.text } else { colour };
        widgets::paint_line(
            &painter,
            rect.with_min_x(rect.left() + 6.0),
            label,
            font::small(),
            ink,
        );
    }
    let id = ui.make_persistent_id((bar.subject, bar.action().is_none().then_some(&bar.label)));
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name(lane, bar)));
    if selected || response.hovered() {
        let stroke =
            if selected { Stroke::new(1.5, tokens.keyword) } else { Stroke::new(1.0, tokens.weak) };
        ui.painter().rect_stroke(rect, 3, stroke, StrokeKind::Inside);
    }
    response.on_hover_ui_at_pointer(|ui| drop(ui.label(name(lane, bar))))
}
