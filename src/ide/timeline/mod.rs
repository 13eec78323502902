//! Goals and actions along time, for a stored trace or a running game. Only what is in view is
//! painted, and no finer than it can be seen, so that a frame costs the same however long the trace
//! is.

mod axis;
mod commands;
mod controls;
mod gestures;
mod lanes;
mod menu;
mod plot;
mod probe;
mod strips;

use std::{ops::Range, sync::Arc};

use egui::{Align2, Rangef, Rect, Ui};

pub use axis::Axis;
pub use commands::{GOAL_KEYS, State, TimelineCommand, advance, bindings};
pub use probe::Probe;

use self::{axis::Zoom, gestures::LaneDrag, lanes::Rows, menu::ContextMenu};
use super::{
    annotation::AnnotationCommand,
    command::{Select, SelectMode},
    context::ViewContext,
    play::board,
    theme::{Tokens, font},
    widgets,
};
use crate::{
    index::{BarSubject, EntityLabels, FilterMatches, Lanes, TraceFilter, TraceIndex},
    trace::{ActionId, Trace},
};

/// The width of the lanes' names.
const LABELS: f32 = 104.0;

#[derive(Default)]
pub struct Timeline {
    zoom: Zoom,
    /// The trace that the zoom belongs to.
    zoomed: Option<std::path::PathBuf>,
    /// The playhead in the last frame. When it moves, the view follows.
    last_time: f64,
    /// The selected interval and action in the last frame. When they change, the lanes scroll to
    /// them.
    last_selection: (Option<usize>, Option<ActionId>),
    drag: Option<LaneDrag>,
    menu: Option<ContextMenu>,
}

/// What there is to show of a game.
#[derive(Clone, Copy)]
pub struct TimelineData<'a> {
    pub lanes: &'a Lanes,
    /// The playhead, and the newest time.
    pub now: f64,
    pub head: f64,
    pub selected: Option<ActionId>,
    /// Stretches to point out, as where the author took over.
    pub marks: &'a [(Range<f64>, String)],
    /// The states, where they are kept, for a filmstrip.
    pub film: Option<(&'a Trace, &'a Arc<EntityLabels>)>,
}

/// What the author pointed at in a running game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimelinePick {
    Time(f64),
    Action(ActionId),
}

/// All that the parts of the timeline are painted from in one frame.
struct TimelineFrame<'a> {
    cx: ViewContext<'a>,
    data: TimelineData<'a>,
    /// Only a stored trace has one.
    trace_index: Option<&'a TraceIndex>,
    found: Option<&'a FilterMatches>,
    axis: Axis,
    /// The left end of the lanes' names.
    left: f32,
}

/// What happened in a frame.
#[derive(Default)]
struct PointerResult {
    scrubbed: Option<f64>,
    clicked: Option<BarSubject>,
    /// The actor whose name was clicked, by its lane.
    named: Option<usize>,
}

impl Timeline {
    /// Zooms in by a factor, around the playhead, when it is next shown.
    pub fn zoom_by(&mut self, factor: f64) {
        self.zoom.ask(factor);
    }

    /// The selected trace, or the running game.
    pub fn show(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let ViewContext { model, out, .. } = cx;
        if model.workspace.shows_game() {
            return board::timeline(self, ui, cx);
        }
        let Some(trace_index) = model
            .trace_index
            .as_ref()
            .filter(|it| model.workspace.shows_trace() && !it.trace.entries.is_empty())
        else {
            return advise(ui, "A trace's goals and actions appear here, along time.");
        };
        if self.zoomed.as_ref() != Some(&trace_index.path) {
            *self = Self { zoomed: Some(trace_index.path.clone()), ..Self::default() };
        }
        let room = ui.available_rect_before_wrap();
        ui.take_available_space();
        let (bar, room) = room.split_top_bottom_at_y(room.top() + controls::HEIGHT);
        controls::show(ui, bar, cx, trace_index, self.zoom.is_whole());
        let (now, whole) = (model.selection.time, trace_index.lanes.time.clone());
        let corrected =
            trace_index.trace.header.correction.as_ref().map(|it| it.from.unwrap_or(whole.start));
        let corrected = corrected.map(|from| (from..whole.end, "Taken over".to_owned()));
        let held = model.timeline.held.iter().map(|(goal, from)| (*from..now, goal.to_string()));
        let marks: Vec<_> = corrected.into_iter().chain(held).collect();
        let film = Some((&*trace_index.trace, &trace_index.labels));
        let data = TimelineData {
            lanes: &trace_index.lanes,
            now,
            head: whole.end,
            selected: None,
            marks: &marks,
            film,
        };
        let pointed = self.lay_out(ui, room, cx, data, Some(trace_index), whole);

        if let Some(time) = pointed.scrubbed {
            out.send(Select::Time(time));
        }
        match pointed.clicked {
            Some(BarSubject::Interval(index)) => out.send(Select::Interval(index)),
            Some(BarSubject::Action(id)) => {
                out.send(Select::Action(id, SelectMode::of(ui.input(|input| input.modifiers))))
            }
            _ => {}
        }
        if let Some(lane) = pointed.named {
            let old = &model.annotation.search.filter;
            let actor =
                trace_index.lanes.actors[lane].actor.clone().filter(|_| old.actor.is_none());
            out.send(AnnotationCommand::Filter(TraceFilter { actor, ..old.clone() }));
        }
        self.menu = self.menu.take().and_then(|menu| menu.show(ui, cx, trace_index));
    }

    /// A running game, in all of the `ui`.
    pub fn show_live(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        data: TimelineData<'_>,
    ) -> Option<TimelinePick> {
        if self.zoomed.is_some() {
            *self = Self::default();
        }
        if data.lanes.actors.is_empty() {
            advise(ui, "Each action appears here as it is given, in its actor's lane.");
            return None;
        }
        // Room ahead of the game, which grows in steps so that the bars stand still in between.
        let (start, room) = (data.lanes.time.start, ui.available_rect_before_wrap());
        let length = 1.5_f64.powf(((data.head - start).max(8.0) * 1.05).log(1.5).ceil());
        ui.take_available_space();
        let pointed = self.lay_out(ui, room, cx, data, None, start..start + length);
        let action = pointed.clicked.and_then(|subject| match subject {
            BarSubject::Action(id) | BarSubject::Pursuit(id) => Some(TimelinePick::Action(id)),
            BarSubject::Interval(_) => None,
        });
        action.or(pointed.scrubbed.map(|time| TimelinePick::Time(time.min(data.head).max(start))))
    }

    fn lay_out(
        &mut self,
        ui: &mut Ui,
        room: Rect,
        cx: ViewContext<'_>,
        data: TimelineData<'_>,
        trace_index: Option<&TraceIndex>,
        whole: Range<f64>,
    ) -> PointerResult {
        /// Below this height, the lanes need the room more than the filmstrip does.
        const ROOM_FOR_FILM: f32 = 210.0;
        let whole = Axis::new(
            whole,
            Rangef::new(
                room.left() + LABELS,
                (room.right() - 14.0).max(room.left() + LABELS + 1.0),
            ),
        );
        if std::mem::replace(&mut self.last_time, data.now) != data.now {
            self.zoom.reveal(&whole, data.now);
        }
        let mut rest = room;
        let mut strip = |height: f32| {
            let (strip, below) = rest.split_top_bottom_at_y(rest.top() + height);
            rest = below;
            strip
        };
        let ruler = strip(strips::RULER);
        let film =
            (data.film.is_some() && room.height() >= ROOM_FOR_FILM).then(|| strip(strips::FILM));
        let band = trace_index.and(cx.model.probe()).map(|_| strip(probe::HEIGHT));
        let charts = strip(cx.model.timeline.plotting.height(room.height()));
        let axis = self.zoom.follow(
            ui,
            &whole,
            Rect::from_x_y_ranges(whole.x, room.y_range()),
            rest.top(),
            data.now,
        );
        let frame = TimelineFrame {
            cx,
            data,
            trace_index,
            found: trace_index.and(cx.model.annotation.found()),
            axis,
            left: room.left(),
        };
        let (rest, overview) = rest.split_top_bottom_at_y(
            rest.bottom() - if self.zoom.is_whole() { 0.0 } else { strips::OVERVIEW },
        );

        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        ui.shrink_clip_rect(room);
        let scrubbed =
            strips::ruler(ui, &frame, ruler, film.map_or(ruler.bottom(), |film| film.bottom()));
        film.inspect(|film| strips::film(ui, &frame, *film));
        band.inspect(|band| probe::band(ui, &frame, *band));
        plot::strips(ui, &frame, charts);
        let choice = (cx.model.selection.interval, cx.model.selection.focus);
        let changed =
            trace_index.is_some() && std::mem::replace(&mut self.last_selection, choice) != choice;
        let marking = self.drag.as_ref().and_then(LaneDrag::marking);
        let rows = Rows::show(ui, &frame, rest.with_min_y(rest.top() + 2.0), changed, marking);
        if let Some(trace_index) = trace_index {
            self.follow_pointer(ui, &frame, trace_index, &rows);
        }
        strips::marks(ui, &frame, room.with_max_y(rest.bottom()));
        strips::playhead(ui, &frame, room.with_max_y(rest.bottom()));
        if let Some(middle) = (!self.zoom.is_whole())
            .then(|| strips::overview(ui, &frame, &whole, overview))
            .flatten()
        {
            self.zoom.show(&whole, frame.axis.length(), middle, 0.5);
            ui.ctx().request_repaint();
        }
        PointerResult { scrubbed, ..rows.pointed }
    }
}

fn advise(ui: &mut Ui, advice: &str) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, advice));
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        advice,
        font::body(),
        Tokens::of(ui).weak,
    );
}

impl TimelineFrame<'_> {
    /// Paints the name of a strip or a lane, and gives its rectangle.
    fn label(&self, ui: &Ui, y: Rangef, text: &str, strong: bool) -> Rect {
        let (tokens, rect) =
            (Tokens::of(ui), Rect::from_x_y_ranges(self.left + 12.0..=self.axis.x.min - 6.0, y));
        widgets::paint_line(
            ui.painter(),
            rect,
            text,
            font::small(),
            if strong { tokens.strong } else { tokens.weak },
        );
        rect
    }
}
