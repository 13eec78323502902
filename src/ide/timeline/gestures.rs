//! Dragging on the lanes of a stored trace: along them to mark a stretch, or by a bar's edge to
//! move it.

use egui::{CursorIcon, Key, PointerButton, Pos2, Rangef, Rect, Stroke, StrokeKind, Ui};

use super::{
    Timeline, TimelineFrame,
    lanes::{Marking, Rows},
    menu::ContextMenu,
};
use crate::{
    editing::bars::Edge,
    ide::{
        annotation::AnnotationCommand,
        command::{Select, SelectMode},
        theme::Tokens,
    },
    index::{BarSubject, TraceIndex},
};

/// How far into a bar its edge can be taken hold of.
const GRIP: f32 = 6.0;

pub enum LaneDrag {
    /// From a time and a height to another.
    Stretch {
        from: (f64, f32),
        to: (f64, f32),
    },
    Edge {
        interval: usize,
        row: usize,
        edge: Edge,
        to: f64,
    },
}

impl LaneDrag {
    pub fn marking(&self) -> Option<Marking> {
        let Self::Stretch { from, to } = self else { return None };
        Some(Marking {
            time: from.0.min(to.0)..from.0.max(to.0),
            y: Rangef::new(from.1, to.1).as_positive(),
        })
    }
}

/// The drag that would move the edge of a goal's bar, if there is an edge at this position.
fn grip(frame: &TimelineFrame<'_>, rows: &Rows<'_>, at: Pos2) -> Option<LaneDrag> {
    let (row, _, bar) = rows.bar_at(at)?;
    let BarSubject::Interval(interval) = bar.subject else { return None };
    let (left, right) =
        (frame.axis.x(bar.time.start), frame.axis.x(bar.time.end.min(frame.data.head)));
    let (edge, distance) = if at.x - left < right - at.x {
        (Edge::Start, at.x - left)
    } else {
        (Edge::End, right - at.x)
    };
    (distance <= GRIP && right - left >= GRIP).then(|| LaneDrag::Edge {
        interval,
        row,
        edge,
        to: frame.axis.time(at.x),
    })
}

impl Timeline {
    pub(super) fn follow_pointer(
        &mut self,
        ui: &Ui,
        frame: &TimelineFrame<'_>,
        trace_index: &TraceIndex,
        rows: &Rows<'_>,
    ) {
        let (canvas, axis, out) = (&rows.canvas, &frame.axis, frame.cx.out);
        let (origin, pointer) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.interact_pos()));
        let Some(pointer) = pointer else { return self.drag = None };
        let time = axis.time(axis.x.clamp(pointer.x));
        if let Some(origin) = origin.filter(|_| canvas.drag_started_by(PointerButton::Primary)) {
            let from = (axis.time(origin.x), origin.y);
            self.drag = grip(frame, rows, origin).or(Some(LaneDrag::Stretch { from, to: from }));
        }
        self.drag.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        match &mut self.drag {
            Some(LaneDrag::Stretch { to, .. }) => {
                *to = (time, canvas.rect.y_range().clamp(pointer.y))
            }
            Some(LaneDrag::Edge { to, .. }) => *to = time,
            None if canvas.contains_pointer() => self.point(ui, frame, rows, pointer),
            None => {}
        }
        if let Some(drag) = &self.drag {
            paint(ui, frame, trace_index, rows, drag);
        }
        match self.drag.take_if(|_| !canvas.dragged()) {
            Some(LaneDrag::Edge { interval, edge, to, .. }) => {
                out.send(Select::Interval(interval));
                out.send(AnnotationCommand::Resize {
                    edge,
                    time: Some(to),
                    anyone: ui.input(|input| input.modifiers.shift),
                });
                out.send(Select::Time(to));
            }
            Some(stretch) => {
                let Some(Marking { time: stretch, y }) = stretch.marking() else { return };
                let mut actions = trace_index.lanes.marked(&rows.sweep(y).1, &stretch);
                actions.retain(|id| frame.found.is_none_or(|found| found.has(*id)));
                actions.sort_by_key(|id| trace_index.row_of(*id));
                out.send(Select::Actions(actions));
                self.menu = Some(ContextMenu { at: pointer, time, stretch: Some(stretch) });
            }
            None => {}
        }
    }

    /// What the pointer does while nothing is dragged.
    fn point(&mut self, ui: &Ui, frame: &TimelineFrame<'_>, rows: &Rows<'_>, pointer: Pos2) {
        let (time, under, out) = (frame.axis.time(pointer.x), rows.bar_at(pointer), frame.cx.out);
        if grip(frame, rows, pointer).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeColumn);
        }
        if rows.canvas.clicked() && under.is_none() {
            out.send(Select::Time(time));
        }
        if ui.input(|input| input.pointer.secondary_clicked()) {
            let selection = &frame.cx.model.selection;
            match under.map(|(.., bar)| bar.subject) {
                Some(BarSubject::Interval(index)) => out.send(Select::Interval(index)),
                Some(BarSubject::Action(id))
                    if selection.interval.is_some() || !selection.actions.contains(&id) =>
                {
                    out.send(Select::Action(id, SelectMode::Only));
                }
                Some(_) => {}
                None => out.send(Select::Actions(Vec::new())),
            }
            self.menu = Some(ContextMenu { at: pointer, time, stretch: None });
        }
    }
}

fn paint(
    ui: &Ui,
    frame: &TimelineFrame<'_>,
    trace_index: &TraceIndex,
    rows: &Rows<'_>,
    drag: &LaneDrag,
) {
    let (tokens, painter) = (Tokens::of(ui), ui.painter_at(rows.canvas.rect));
    let outline = |rect: Rect| {
        painter.rect(
            rect,
            3,
            tokens.keyword.gamma_multiply(0.12),
            Stroke::new(1.0, tokens.keyword),
            StrokeKind::Inside,
        );
    };
    if let Some(Marking { time, y }) = drag.marking() {
        outline(frame.axis.clipped(&time, rows.sweep(y).0));
    } else if let LaneDrag::Edge { interval, row, edge, to } = drag
        && let Some(time) =
            trace_index.outline.intervals.get(*interval).map(|interval| &interval.time)
    {
        let time = if *edge == Edge::Start {
            to.min(time.end)..time.end
        } else {
            time.start..to.max(time.start)
        };
        outline(frame.axis.clipped(&time, rows.y(*row).shrink(1.5)));
        painter.vline(
            frame.axis.x(*to),
            rows.canvas.rect.y_range(),
            Stroke::new(1.0, tokens.keyword),
        );
        ui.ctx().set_cursor_icon(CursorIcon::ResizeColumn);
    }
}
