//! Goals and actions along time, below every workspace. Only what is in view is painted.

use std::ops::Range;

use egui::{Align2, Rangef, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2, vec2};

use super::{
    command::{Desk, Reach, Select},
    model::{Bar, Lane, Lanes, Subject, Workspace},
    theme::{Tokens, font},
    widgets,
};

const LABELS: f32 = 112.0;
const LANE: f32 = 22.0;

pub const PART: super::parts::Part = super::parts::Part::NONE;

#[derive(Default)]
pub struct State {}

#[derive(Default)]
pub struct Timeline {
    /// What was shown last, and the part of it to which the author has zoomed.
    zoom: Option<(Range<f64>, Range<f64>)>,
    seen_changes: u64,
}

/// From the game's time to the screen, and back.
#[derive(Clone)]
pub struct Axis {
    pub time: Range<f64>,
    pub x: Rangef,
}

impl Axis {
    pub fn new(time: Range<f64>, x: Rangef) -> Self {
        Self { time: time.start..if time.is_empty() { time.start + 1.0 } else { time.end }, x }
    }

    fn length(&self) -> f64 {
        self.time.end - self.time.start
    }

    pub fn x(&self, time: f64) -> f32 {
        self.x.min + self.x.span() * ((time - self.time.start) / self.length()).clamp(-1.0, 2.0) as f32
    }

    fn time(&self, x: f32) -> f64 {
        self.time.start + self.length() * f64::from((x - self.x.min) / self.x.span())
    }

    /// A stretch of time as a bar, wide enough to see.
    pub fn bar(&self, time: &Range<f64>, y: Rangef) -> Rect {
        let left = self.x(time.start);
        Rect::from_x_y_ranges(left..=(self.x(time.end) - 1.0).max(left + 3.0), y)
    }

    /// Round times, far enough apart to be labelled.
    fn ticks(&self) -> impl Iterator<Item = f64> {
        let least = self.length() * 70.0 / f64::from(self.x.span().max(70.0));
        let power = 10_f64.powf(least.log10().floor());
        let pitch = [1.0, 2.0, 5.0].into_iter().map(|times| times * power).find(|pitch| *pitch >= least);
        let pitch = pitch.unwrap_or(10.0 * power);
        let first = (self.time.start / pitch).ceil();
        (0..200).map(move |number| (first + f64::from(number)) * pitch + 0.0).take_while(|time| *time <= self.time.end)
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let (model, room) = (desk.model, ui.max_rect());
        ui.take_available_space();
        let of_trace = model.workspace.shows_trace();
        let shown = match (model.live(), &model.study) {
            (Some(live), _) => {
                let now = f64::from(live.game.world().time());
                Some((&live.lanes, 0.0..((now + 50.0) / 300.0).ceil() * 300.0, now))
            }
            (None, Some(study)) if of_trace => {
                let entry = model.trace().and_then(|trace| trace.content.entries.get(model.selection.entry));
                Some((&study.lanes, study.lanes.time.clone(), entry.map_or(0.0, |entry| entry.tick.time)))
            }
            _ => None,
        };
        let Some((lanes, whole, now)) = shown.filter(|(lanes, ..)| !lanes.lanes.is_empty()) else {
            let advice = match model.workspace {
                Workspace::Demonstrate => "Each order that you give appears here, in its unit's lane.",
                Workspace::Rehearse => "Run a library, and each order that it gives appears here.",
                _ => "A trace's goals and actions appear here, along time.",
            };
            ui.painter().text(room.center(), Align2::CENTER_CENTER, advice, font::body(), Tokens::of(ui).weak);
            return;
        };
        let x = Rangef::new(room.left() + LABELS, room.right() - 14.0);
        let axis = self.follow(ui, Axis::new(whole, x), Rect::from_x_y_ranges(x, room.y_range()));
        let ruler = Rect::from_x_y_ranges(room.x_range(), room.top()..=room.top() + 26.0);
        self::ruler(ui, desk, &axis, ruler, of_trace);
        let end = if of_trace { lanes.time.end } else { now };
        let below = egui::UiBuilder::new().max_rect(room.with_min_y(ruler.bottom() + 3.0));
        self.lanes(&mut ui.new_child(below), desk, lanes, &axis, end, of_trace);
        if axis.x.expand(1.0).contains(axis.x(now)) {
            let (x, top, colour) = (axis.x(now), ruler.bottom() - 8.0, Tokens::of(ui).strong);
            ui.painter().vline(x, top..=room.bottom(), Stroke::new(1.0, colour.gamma_multiply(0.7)));
            let head = vec![pos2(x - 4.5, top), pos2(x + 4.5, top), pos2(x, top + 7.0)];
            ui.painter().add(Shape::convex_polygon(head, colour, Stroke::NONE));
        }
    }

    /// Ctrl and the wheel zoom, and Shift and the wheel pan.
    fn follow(&mut self, ui: &Ui, whole: Axis, area: Rect) -> Axis {
        let zoomed = self.zoom.take().filter(|(shown, _)| *shown == whole.time);
        let mut axis = Axis { time: zoomed.map_or(whole.time.clone(), |(_, part)| part), x: whole.x };
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) {
            let (factor, slide) = ui.input(|input| (f64::from(input.zoom_delta()), input.smooth_scroll_delta.x));
            let length = (axis.length() / factor).max(whole.length() / 5000.0).min(whole.length());
            let held = axis.time(pointer.x - slide);
            let start = held - length * f64::from((pointer.x - axis.x.min) / axis.x.span());
            let start = start.min(whole.time.end - length).max(whole.time.start);
            if factor != 1.0 || slide != 0.0 {
                axis.time = start..start + length;
            }
        }
        self.zoom = Some((whole.time, axis.time.clone()));
        axis
    }

    fn lanes(&mut self, ui: &mut Ui, desk: Desk<'_>, lanes: &Lanes, axis: &Axis, end: f64, selectable: bool) {
        let selection = &desk.model.selection;
        let changed = std::mem::replace(&mut self.seen_changes, selection.changes) != selection.changes;
        let sought = selection.interval.map(Subject::Interval).filter(|_| changed && selectable);
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical().id_salt(("lanes", selectable)).auto_shrink(false).min_scrolled_height(0.0);
        scroll.stick_to_bottom(!selectable).show_rows(ui, LANE, lanes.lanes.len(), |ui, rows| {
            let top = ui.cursor().top() - rows.start as f32 * LANE;
            let holds = |lane: &Lane| lane.bars.iter().any(|bar| Some(bar.subject) == sought);
            if let Some(place) = sought.and_then(|_| lanes.lanes.iter().position(holds)) {
                ui.scroll_to_rect(Rect::from_min_size(pos2(0.0, top + place as f32 * LANE), vec2(0.0, LANE)), None);
            }
            for lane in &lanes.lanes[rows] {
                let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), LANE), Sense::hover());
                let label = Rect::from_x_y_ranges(rect.left() + 12.0..=axis.x.min - 6.0, rect.y_range());
                widgets::paint_line(ui.painter(), label, &lane.label, font::small(), Tokens::of(ui).weak);
                let first = lane.bars.partition_point(|bar| bar.time.end < axis.time.start);
                let mut covered = f32::NEG_INFINITY;
                for bar in lane.bars[first..].iter().take_while(|bar| bar.time.start <= axis.time.end) {
                    let place = axis.bar(&(bar.time.start..bar.time.end.min(end)), rect.y_range().shrink(1.5));
                    // Of many bars on the same few pixels, one is enough.
                    if place.right() >= covered + 2.0 {
                        covered = place.right();
                        let visible =
                            place.intersect(Rect::from_x_y_ranges(axis.x.min..=axis.x.max + 3.0, rect.y_range()));
                        self::bar(ui, desk, lane, bar, visible, selectable);
                    }
                }
            }
        });
    }
}

fn ruler(ui: &Ui, desk: Desk<'_>, axis: &Axis, rect: Rect, scrubs: bool) {
    let (tokens, painter) = (Tokens::of(ui), ui.painter());
    painter.text(
        rect.left_center() + vec2(12.0, 0.0),
        Align2::LEFT_CENTER,
        "Timeline",
        font::bold(13.0),
        tokens.strong,
    );
    painter.hline(rect.x_range(), rect.bottom(), tokens.line());
    for time in axis.ticks() {
        let x = axis.x(time);
        painter.vline(
            x,
            rect.top() + 6.0..=ui.max_rect().bottom(),
            Stroke::new(1.0, tokens.border.gamma_multiply(0.7)),
        );
        if x < rect.right() - 40.0 {
            painter.text(
                pos2(x + 6.0, rect.center().y),
                Align2::LEFT_CENTER,
                widgets::time(time),
                font::small(),
                tokens.weak,
            );
        }
    }
    if scrubs {
        let area = Rect::from_x_y_ranges(axis.x, rect.top() + 4.0..=rect.bottom());
        let response = ui.interact(area, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Time ruler"));
        if let Some(pointer) = response.interact_pointer_pos() {
            desk.out.send(Select::Time(axis.time(pointer.x)));
        }
        response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    }
}

fn bar(ui: &Ui, Desk { model, out, .. }: Desk<'_>, lane: &Lane, bar: &Bar, rect: Rect, selectable: bool) {
    let tokens = Tokens::of(ui);
    let colour = bar.goal.as_ref().map_or(tokens.weak, |goal| tokens.goal(model.game(), goal));
    let (selected, select, name) = match bar.subject {
        Subject::Interval(place) => {
            widgets::paint_goal_ground(ui.painter(), tokens, rect, colour, bar.authored);
            (model.selection.interval == Some(place), Select::Interval(place), bar.label.clone())
        }
        Subject::Action(id) => {
            ui.painter().rect_filled(rect, 3, tokens.raised.lerp_to_gamma(colour, 0.08));
            ui.painter().rect_filled(rect.with_max_x(rect.left() + 2.5), 1, colour);
            let select = Select::Action(id, Reach::of(ui.input(|input| input.modifiers)));
            (model.selection.actions.contains(&id), select, format!("{}: {}", lane.label, bar.label))
        }
    };
    let ink = if matches!(bar.subject, Subject::Interval(_)) { colour } else { tokens.text };
    // A name alone says more than a few letters of the whole.
    let mut labels = [bar.label.as_str()].into_iter().chain(bar.label.split([' ', '(']).next());
    let fitting = labels.find(|label| rect.width() > 24.0 && widgets::chip_width(ui, label) < rect.width() + 4.0);
    if let Some(label) = fitting.or((rect.width() > 70.0).then_some(&bar.label)) {
        widgets::paint_line(ui.painter(), rect.with_min_x(rect.left() + 6.0), label, font::small(), ink);
    }
    let response =
        ui.interact(rect, ui.make_persistent_id(bar.subject), if selectable { Sense::CLICK } else { Sense::hover() });
    let name = format!("{name}, from {}", widgets::time(bar.time.start));
    response.widget_info(|| WidgetInfo::selected(Role::Button, selectable, selected, &name));
    if selectable && (selected || response.hovered()) {
        let stroke = if selected { Stroke::new(1.5, tokens.keyword) } else { Stroke::new(1.0, tokens.weak) };
        ui.painter().rect_stroke(rect, 3, stroke, StrokeKind::Inside);
    }
    out.on(response.on_hover_text_at_pointer(name), select);
}
