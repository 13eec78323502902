//! The parts that panels are laid out with.

use egui::{
    Align, Align2, Frame, Layout, Margin, Panel, Rect, Response, RichText, Role, ScrollArea, Sense,
    Ui, UiBuilder, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::{aside, title};
use crate::ide::theme::{GAP, RADIUS, ROW, Tokens, font};

/// A strip of controls across the top of a view.
pub fn toolbar(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    let frame = Tokens::of(ui).panel_frame(Margin::symmetric(10, 0));
    Panel::top(id)
        .exact_size(40.0)
        .resizable(false)
        .frame(frame)
        .show(ui, |ui| ui.horizontal_centered(contents));
}

/// A panel's id, which changes with the window's rough size, so that its share of a much larger
/// window is worked out anew.
pub fn sized_id(ui: &Ui, name: &'static str) -> (&'static str, [i32; 2]) {
    let size = ui.ctx().content_rect().size();
    (name, [(size.x / 300.0) as i32, (size.y / 200.0) as i32])
}

/// The rest of a view, on the canvas.
pub fn canvas(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::CentralPanel::no_frame().frame(Tokens::of(ui).canvas_frame()).show(ui, contents);
}

/// The rest of a row: `trailing` from its right end, and then `leading` in the room that is left.
pub fn ends<A, B>(
    ui: &mut Ui,
    leading: impl FnOnce(&mut Ui) -> A,
    trailing: impl FnOnce(&mut Ui) -> B,
) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        trailing(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), leading);
    });
}

/// One row with something at each end.
pub fn line<A, B>(
    ui: &mut Ui,
    leading: impl FnOnce(&mut Ui) -> A,
    trailing: impl FnOnce(&mut Ui) -> B,
) {
    ui.horizontal(|ui| ends(ui, leading, trailing));
}

/// A titled part of a side panel, with tools beside the title and a rule beneath.
pub fn section_with<A, B>(
    ui: &mut Ui,
    heading: &str,
    tools: impl FnOnce(&mut Ui) -> A,
    contents: impl FnOnce(&mut Ui) -> B,
) {
    let margin = Margin { left: 12, right: 12, top: 7, bottom: 12 };
    let shown = Frame::new().inner_margin(margin).show(ui, |ui| {
        ui.take_available_width();
        ui.push_id(heading, |ui| {
            line(ui, |ui| title(ui, heading), tools);
            contents(ui);
        });
    });
    let rect = shown.response.rect;
    ui.painter().hline(rect.x_range(), rect.bottom(), Tokens::of(ui).line());
    ui.add_space(-ui.spacing().item_spacing.y);
}

pub fn section<R>(ui: &mut Ui, heading: &str, contents: impl FnOnce(&mut Ui) -> R) {
    section_with(ui, heading, |_| {}, contents);
}

pub fn scrolled(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, contents);
}

/// A label of a fixed width, so that what follows it in several rows lines up.
pub fn cell(ui: &mut Ui, width: f32, text: impl Into<egui::WidgetText>) -> Response {
    let label = |ui: &mut Ui| {
        ui.take_available_width();
        ui.add(egui::Label::new(text).truncate())
    };
    ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), label).inner
}

/// A label and its control on one row. `contents` is given the width that it may fill.
pub fn field<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui, f32) -> R) -> R {
    let row = |ui: &mut Ui| {
        cell(ui, 68.0, RichText::new(label).weak());
        let width = ui.available_width();
        contents(ui, width)
    };
    ui.horizontal(row).inner
}

/// Lays out a row of things within a rectangle, without moving on.
pub fn within<R>(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) {
    contents(
        &mut ui.new_child(
            UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)),
        ),
    );
}

/// A row of a list, which can be clicked anywhere but on the buttons in it.
pub fn row(
    ui: &mut Ui,
    name: &str,
    selected: bool,
    height: f32,
    contents: impl FnOnce(&mut Ui),
) -> Response {
    let tokens = Tokens::of(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), selected, name));
    if selected || response.contains_pointer() || response.has_focus() {
        ui.painter().rect_filled(
            rect,
            RADIUS,
            if selected { tokens.selected() } else { tokens.raised },
        );
    }
    within(ui, rect.shrink2(vec2(6.0, 0.0)), contents);
    response
}

/// A name at the left of a row and a remark at its right.
pub fn entry(ui: &mut Ui, name: &str, remark: &str) {
    ends(ui, |ui| ui.add(egui::Label::new(name).truncate()), |ui| aside(ui, remark));
}

/// What a view shows when it has nothing: what to do next, and the buttons that do it.
pub fn empty(ui: &mut Ui, icon: Icon, heading: &str, advice: &str, buttons: impl FnOnce(&mut Ui)) {
    let (tokens, room) = (Tokens::of(ui), ui.available_rect_before_wrap());
    let rect = Rect::from_center_size(
        room.center(),
        vec2((room.width() - GAP * 6.0).min(350.0), room.height().min(220.0)),
    );
    let ui =
        &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Center)));
    let (badge, _) = ui.allocate_exact_size(vec2(52.0, 52.0), Sense::hover());
    ui.painter().rect_filled(badge, 14, tokens.raised);
    ui.painter().text(
        badge.center(),
        Align2::CENTER_CENTER,
        icon.unicode(),
        font::icon(24.0),
        tokens.keyword,
    );
    ui.add_space(GAP / 2.0);
    ui.label(RichText::new(heading).font(font::bold(15.0)).color(tokens.strong));
    ui.label(RichText::new(advice).weak());
    ui.add_space(GAP);
    buttons(ui);
}

/// A card that floats over a picture, with its `pivot` at the same point of the picture.
pub fn overlay(ui: &Ui, id: &str, over: Rect, pivot: Align2, contents: impl FnOnce(&mut Ui)) {
    let at = pivot.pos_in_rect(&over.shrink(GAP * 1.5));
    egui::Area::new(ui.make_persistent_id(id)).pivot(pivot).fixed_pos(at).fade_in(false).show(
        ui.ctx(),
        |ui| {
            ui.set_max_width(over.width() - GAP * 3.0);
            Frame::popup(ui.style())
                .inner_margin(Margin::symmetric(10, 6))
                .show(ui, |ui| ui.horizontal(contents));
        },
    );
}
