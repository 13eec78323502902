//! Text, icons and goal chips.

use egui::{
    Align2, Color32, FontId, Frame, Label, Painter, Rect, Response, RichText, Sense, Shape, Stroke,
    StrokeKind, Ui, WidgetInfo,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use lucide_icons::Icon;

use crate::{
    ide::theme::{GAP, RADIUS, Tokens, font},
    trace::Status,
};

/// Text that names keys, with the key that macOS has in place of Ctrl.
pub fn with_keys(ui: &Ui, text: &str) -> String {
    if ui.ctx().os().is_mac() { text.replace("Ctrl+", "Cmd+") } else { text.into() }
}

/// An icon to stand before a label.
pub fn mark(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(font::inline_icon())
}

/// An icon to stand alone.
pub fn glyph(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(font::icon(14.0))
}

/// An icon that only decorates, and so is not read out.
pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(15.0, 16.0), Sense::hover());
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        icon.unicode(),
        font::icon(14.0),
        colour,
    );
    response
}

pub fn title(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(
        Label::new(RichText::new(text).font(font::bold(13.0)).color(Tokens::of(ui).strong))
            .truncate(),
    )
}

/// Small, quiet text that wraps.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).small().weak()).wrap())
}

/// Small, quiet text on one line.
pub fn aside(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).small().weak()).truncate())
}

/// A time of the game, without the noise of a long fraction.
pub fn time(time: f64) -> String {
    ((time * 100.0).round() / 100.0).to_string()
}

fn one_line(text: &str, font: FontId, colour: Color32, width: f32) -> LayoutJob {
    let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    job
}

/// Paints text at the left of a rectangle, cut short with an ellipsis if it does not fit.
pub fn paint_line(painter: &Painter, rect: Rect, text: &str, font: FontId, colour: Color32) {
    if rect.width() > 14.0 {
        let galley = painter.layout_job(one_line(text, font, colour, rect.width()));
        painter.galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
    }
}

/// The ground of a goal: filled where the author stands behind it, and a dashed outline where it is
/// only suggested.
pub fn paint_goal_ground(
    painter: &Painter,
    tokens: &Tokens,
    rect: Rect,
    colour: Color32,
    authored: bool,
) {
    if authored {
        painter.rect(
            rect,
            4,
            tokens.wash(colour),
            Stroke::new(1.0, colour.gamma_multiply(0.35)),
            StrokeKind::Inside,
        );
    } else {
        painter.rect_filled(rect, 0, colour.gamma_multiply(0.07));
        let edge = rect.shrink(0.5).intersect(painter.clip_rect().expand(2.0));
        let corners = [
            edge.left_top(),
            edge.right_top(),
            edge.right_bottom(),
            edge.left_bottom(),
            edge.left_top(),
        ];
        painter.extend(Shape::dashed_line(
            &corners,
            Stroke::new(1.0, colour.gamma_multiply(0.7)),
            3.0,
            2.5,
        ));
    }
}

pub fn chip_width(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(text.into(), font::small(), Color32::WHITE).size().x.ceil() + 13.0
}

/// A goal in its colour.
pub fn chip(ui: &mut Ui, text: &str, colour: Color32, status: Status) -> Response {
    let (tokens, whole) = (Tokens::of(ui), chip_width(ui, text));
    let (rect, response) = ui
        .allocate_exact_size(vec2(whole.min(ui.available_width()).max(0.0), 20.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, text));
    let colour = if status == Status::Rejected { tokens.weak } else { colour };
    paint_goal_ground(ui.painter(), tokens, rect, colour, status == Status::Authored);
    paint_line(ui.painter(), rect.shrink2(vec2(6.0, 0.0)), text, font::small(), colour);
    if status == Status::Rejected {
        ui.painter().hline(rect.x_range().shrink(5.0), rect.center().y, Stroke::new(1.0, colour));
    }
    if rect.width() < whole { response.on_hover_text(text) } else { response }
}

/// A key of the keyboard.
pub fn keycap(ui: &mut Ui, key: &str) {
    let tokens = Tokens::of(ui);
    let (rect, _) =
        ui.allocate_exact_size(vec2(chip_width(ui, key).max(20.0), 19.0), Sense::hover());
    ui.painter().rect(rect, 4, tokens.raised, Stroke::new(1.0, tokens.hover), StrokeKind::Inside);
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, key, font::small(), tokens.text);
}

/// A message that stands out, as wide as there is room.
pub fn callout(ui: &mut Ui, symbol: Icon, colour: Color32, text: &str) {
    let tokens = Tokens::of(ui);
    Frame::new()
        .fill(tokens.panel.lerp_to_gamma(colour, 0.12))
        .corner_radius(RADIUS)
        .inner_margin(GAP)
        .show(ui, |ui| {
            ui.take_available_width();
            ui.spacing_mut().interact_size.y = 0.0;
            ui.horizontal_top(|ui| {
                icon(ui, symbol, colour);
                ui.add(Label::new(RichText::new(text).size(12.0)).wrap().selectable(true));
            });
        });
}

pub fn warning(ui: &mut Ui, text: &str) {
    callout(ui, Icon::TriangleAlert, Tokens::of(ui).warning, text);
}

pub fn failure(ui: &mut Ui, text: &str) {
    callout(ui, Icon::CircleAlert, Tokens::of(ui).bad, text);
}

/// Script or a condition, set apart and wrapped.
pub fn code_block(ui: &mut Ui, code: impl Into<egui::WidgetText>) {
    code_frame(ui, |ui| drop(ui.add(Label::new(code).wrap())));
}

pub fn code_frame(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(Tokens::of(ui).canvas).corner_radius(RADIUS).inner_margin(GAP).show(
        ui,
        |ui| {
            ui.take_available_width();
            contents(ui);
        },
    );
}
