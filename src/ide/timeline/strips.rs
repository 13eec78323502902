//! What lies around the lanes: the ruler, the filmstrip, the playhead, and the overview of a zoomed
//! trace.

use egui::{
    Align2, CursorIcon, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::{Axis, TimelineFrame};
use crate::ide::{
    picture::{picture_of_entry, picture_of_stored_entry},
    theme::{Tokens, font},
    widgets,
};

pub const RULER: f32 = 20.0;
pub const OVERVIEW: f32 = 12.0;
const PICTURE: Vec2 = vec2(60.0, 38.0);
pub const FILM: f32 = PICTURE.y + 5.0;

/// Gives the time to which the author scrubs, on the ruler or on what lies beneath it as far as
/// `bottom`.
pub fn ruler(
    ui: &Ui,
    TimelineFrame { axis, .. }: &TimelineFrame<'_>,
    rect: Rect,
    bottom: f32,
) -> Option<f64> {
    let (tokens, painter) = (Tokens::of(ui), ui.painter());
    painter.hline(rect.x_range(), rect.bottom(), tokens.line());
    for time in axis.ticks() {
        let x = axis.x(time);
        painter.vline(
            x,
            rect.top() + 4.0..=ui.max_rect().bottom(),
            Stroke::new(1.0, tokens.border.gamma_multiply(0.7)),
        );
        if x < rect.right() - 48.0 {
            painter.text(
                pos2(x + 6.0, rect.center().y),
                Align2::LEFT_CENTER,
                widgets::time(time),
                font::small(),
                tokens.weak,
            );
        }
    }
    let area = Rect::from_x_y_ranges(axis.x, rect.top()..=bottom);
    let response = ui.interact(area, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Time ruler"));
    let held = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
    let pointer = response
        .on_hover_cursor(CursorIcon::ResizeHorizontal)
        .interact_pointer_pos()
        .filter(|_| held)?;
    Some(axis.time(axis.x.clamp(pointer.x)))
}

/// Each picture shows the moment at its left edge, around whoever acted last.
pub fn film(ui: &mut Ui, frame: &TimelineFrame<'_>, rect: Rect) {
    const MOST_LOOKED_BACK: usize = 64;
    let TimelineFrame { cx, data, trace_index, axis, .. } = frame;
    let Some((trace, labels)) = data.film else { return };
    frame.label(ui, rect.y_range(), "Moments", false);
    let strip = Rect::from_x_y_ranges(axis.x, rect.y_range());
    let response = ui.interact(strip, ui.make_persistent_id("film"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Filmstrip"));
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(strip));
    ui.shrink_clip_rect(strip);
    // The spacing is rounded to steps, so that panning and a little zooming reuse the same
    // pictures.
    let pitch = ((axis.duration(PICTURE.x + 2.0).log2() * 8.0).ceil() / 8.0).exp2();
    let first = ((axis.time.start - data.lanes.time.start) / pitch).floor();
    let times = (0..200).map(|number| data.lanes.time.start + (first + f64::from(number)) * pitch);
    for time in times.take_while(|time| *time < axis.time.end && *time <= data.head) {
        let entry = trace.entry_at(time);
        let Some(own) = trace.entries.get(entry) else { continue };
        let shown = match trace_index {
            Some(trace_index) => trace_index.rows_until(entry).last().map(|row| row.shown(trace)),
            None => trace.entries[..=entry]
                .iter()
                .rev()
                .take(MOST_LOOKED_BACK)
                .find_map(|it| it.actions.last()),
        };
        let moment = match trace_index {
            Some(trace_index) => picture_of_stored_entry(trace_index, entry, shown),
            None => picture_of_entry((cx.model.project.game(), labels), trace, None, entry, shown),
        };
        // A running game's picture is keyed by its state, since an entry's index is reused after a
        // rewind.
        let running =
            trace_index.is_none().then(|| (&trace.name, own.tick.state.entities().as_ptr()));
        let identity = (
            "film",
            trace_index.map(|index| &index.identity),
            running,
            entry,
            shown.map(|shown| shown.id),
        );
        let picture_rect = Rect::from_min_size(pos2(axis.x(time), rect.top() + 4.0), PICTURE);
        if let Some(mut moment) = moment {
            // The target is left out, since a picture this small would be cut in two to show it.
            if let Some(action) = &mut moment.action {
                action.args = Default::default();
            }
            cx.thumbnails.paint(ui, picture_rect, identity, || moment);
        }
    }
}

pub fn marks(ui: &Ui, TimelineFrame { data, axis, .. }: &TimelineFrame<'_>, rect: Rect) {
    let tokens = Tokens::of(ui);
    let in_view = data
        .marks
        .iter()
        .filter(|(time, _)| time.end >= axis.time.start && time.start <= axis.time.end);
    let mut taken = f32::NEG_INFINITY;
    for (index, (time, label)) in in_view.enumerate() {
        let stretch = axis.clipped(&(time.start..time.end.min(data.head)), rect.y_range());
        ui.painter().rect_filled(stretch, 0, tokens.warning.gamma_multiply(0.08));
        ui.painter().vline(stretch.left(), rect.y_range(), Stroke::new(1.0, tokens.warning));
        let size = vec2(widgets::chip_width(ui, label), RULER - 3.0);
        let flag = Rect::from_min_size(
            pos2(stretch.left().max(taken).min(axis.x.max - size.x), rect.top() + 1.0),
            size,
        );
        taken = flag.right() + 2.0;
        ui.painter().rect_filled(flag, 3, tokens.wash(tokens.warning));
        widgets::paint_line(
            ui.painter(),
            flag.with_min_x(flag.left() + 6.0),
            label,
            font::small(),
            tokens.warning,
        );
        let response = ui.interact(flag, ui.make_persistent_id(("mark", index)), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Label,
                true,
                format!("{label}, since {}", widgets::time(time.start)),
            )
        });
    }
}

pub fn playhead(ui: &Ui, TimelineFrame { data, axis, .. }: &TimelineFrame<'_>, rect: Rect) {
    let (x, top, colour) = (axis.x(data.now), rect.top() + RULER - 7.0, Tokens::of(ui).strong);
    if axis.x.expand(1.0).contains(x) {
        ui.painter().vline(x, top..=rect.bottom(), Stroke::new(1.0, colour.gamma_multiply(0.7)));
        let head = vec![pos2(x - 4.5, top), pos2(x + 4.5, top), pos2(x, top + 7.0)];
        ui.painter().add(Shape::convex_polygon(head, colour, Stroke::NONE));
    }
}

/// Where the part in view lies in the whole. Gives the time to which its middle is dragged.
pub fn overview(
    ui: &Ui,
    TimelineFrame { data, axis, .. }: &TimelineFrame<'_>,
    whole: &Axis,
    rect: Rect,
) -> Option<f64> {
    let (tokens, track) = (Tokens::of(ui), Rect::from_x_y_ranges(whole.x, rect.y_range()));
    let response =
        ui.interact(track, ui.make_persistent_id("overview"), Sense::CLICK | Sense::DRAG);
    let [from, to] = [axis.time.start, axis.time.end].map(widgets::time);
    response.widget_info(|| {
        WidgetInfo::labeled(Role::ScrollBar, true, format!("In view: {from} to {to}"))
    });
    let line = track.shrink2(vec2(0.0, 3.0));
    let thumb = whole.bar(&axis.time, line.y_range());
    ui.painter().rect_filled(line, 3, tokens.raised);
    let colour = if response.hovered() || response.dragged() { tokens.text } else { tokens.weak };
    ui.painter().rect_filled(
        thumb.expand2(vec2((12.0 - thumb.width()).max(0.0) / 2.0, 0.0)),
        3,
        colour.gamma_multiply(0.7),
    );
    ui.painter().vline(whole.x(data.now), line.y_range(), Stroke::new(1.5, tokens.strong));
    response.interact_pointer_pos().map(|pointer| whole.time(pointer.x))
}
