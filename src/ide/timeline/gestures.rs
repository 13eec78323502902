//! Dragging on the lanes of a stored trace: along them to mark a stretch, or by a bar's edge to move it.

use egui::{CursorIcon, Key, PointerButton, Pos2, Rangef, Rect, Stroke, StrokeKind, Ui};

use super::{
    Reel, Timeline,
    lanes::{Marking, Rows},
    menu::Menu,
};
use crate::{
    editing::bars::Edge,
    ide::{
        annotation,
        command::{Reach, Select},
        theme::Tokens,
    },
    index::{Study, Subject},
};

/// How far into a bar its edge can be taken hold of.
const GRIP: f32 = 6.0;

pub enum Drag {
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

impl Drag {
    pub fn marking(&self) -> Option<Marking> {
        let Self::Stretch { from, to } = self else { return None };
        Some(Marking {
            time: from.0.min(to.0)..from.0.max(to.0),
            y: Rangef::new(from.1, to.1).as_positive(),
        })
    }
}

/// The edge of a goal's bar at a place.
fn grip(reel: &Reel<'_>, rows: &Rows<'_>, at: Pos2) -> Option<Drag> {
    let (row, _, bar) = rows.bar_at(at)?;
    let Subject::Interval(interval) = bar.subject else { return None };
    let (left, right) =
        (reel.axis.x(bar.time.start), reel.axis.x(bar.time.end.min(reel.footage.head)));
    let (edge, distance) = if at.x - left < right - at.x {
        (Edge::Start, at.x - left)
    } else {
        (Edge::End, right - at.x)
    };
    (distance <= GRIP && right - left >= GRIP).then(|| Drag::Edge {
        interval,
        row,
        edge,
        to: reel.axis.time(at.x),
    })
}

impl Timeline {
    pub(super) fn follow_pointer(
        &mut self,
        ui: &Ui,
        reel: &Reel<'_>,
        study: &Study,
        rows: &Rows<'_>,
    ) {
        let (canvas, axis, out) = (&rows.canvas, &reel.axis, reel.desk.out);
        let (origin, pointer) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.interact_pos()));
        let Some(pointer) = pointer else { return self.drag = None };
        let time = axis.time(axis.x.clamp(pointer.x));
        if let Some(origin) = origin.filter(|_| canvas.drag_started_by(PointerButton::Primary)) {
            let from = (axis.time(origin.x), origin.y);
            self.drag = grip(reel, rows, origin).or(Some(Drag::Stretch { from, to: from }));
        }
        self.drag.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        match &mut self.drag {
            Some(Drag::Stretch { to, .. }) => *to = (time, canvas.rect.y_range().clamp(pointer.y)),
            Some(Drag::Edge { to, .. }) => *to = time,
            None if canvas.contains_pointer() => self.point(ui, reel, rows, pointer),
            None => {}
        }
        if let Some(drag) = &self.drag {
            paint(ui, reel, study, rows, drag);
        }
        match self.drag.take_if(|_| !canvas.dragged()) {
            Some(Drag::Edge { interval, edge, to, .. }) => {
                out.send(Select::Interval(interval));
                out.send(annotation::Command::Resize {
                    edge,
                    time: Some(to),
                    anyone: ui.input(|input| input.modifiers.shift),
                });
                out.send(Select::Time(to));
            }
            Some(stretch) => {
                let Some(Marking { time: stretch, y }) = stretch.marking() else { return };
                let mut actions = study.lanes.marked(&rows.sweep(y).1, &stretch);
                actions.retain(|id| reel.found.is_none_or(|found| found.has(*id)));
                actions.sort_by_key(|id| study.place(*id));
                out.send(Select::Actions(actions));
                self.menu = Some(Menu { at: pointer, time, stretch: Some(stretch) });
            }
            None => {}
        }
    }

    /// What the pointer does while nothing is dragged.
    fn point(&mut self, ui: &Ui, reel: &Reel<'_>, rows: &Rows<'_>, pointer: Pos2) {
        let (time, under, out) = (reel.axis.time(pointer.x), rows.bar_at(pointer), reel.desk.out);
        if grip(reel, rows, pointer).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeColumn);
        }
        if rows.canvas.clicked() && under.is_none() {
            out.send(Select::Time(time));
        }
        if ui.input(|input| input.pointer.secondary_clicked()) {
            let selection = &reel.desk.model.selection;
            match under.map(|(.., bar)| bar.subject) {
                Some(Subject::Interval(place)) => out.send(Select::Interval(place)),
                Some(Subject::Action(id))
                    if selection.interval.is_some() || !selection.actions.contains(&id) =>
                {
                    out.send(Select::Action(id, Reach::Only));
                }
                Some(_) => {}
                None => out.send(Select::Actions(Vec::new())),
            }
            self.menu = Some(Menu { at: pointer, time, stretch: None });
        }
    }
}

fn paint(ui: &Ui, reel: &Reel<'_>, study: &Study, rows: &Rows<'_>, drag: &Drag) {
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
        outline(reel.axis.clipped(&time, rows.sweep(y).0));
    } else if let Drag::Edge { interval, row, edge, to } = drag
        && let Some(time) = study.outline.intervals.get(*interval).map(|interval| &interval.time)
    {
        let time = if *edge == Edge::Start {
            to.min(time.end)..time.end
        } else {
            time.start..to.max(time.start)
        };
        outline(reel.axis.clipped(&time, rows.y(*row).shrink(1.5)));
        painter.vline(
            reel.axis.x(*to),
            rows.canvas.rect.y_range(),
            Stroke::new(1.0, tokens.keyword),
        );
        ui.ctx().set_cursor_icon(CursorIcon::ResizeColumn);
    }
}
