//! Buttons, tabs, menus and fields.

use std::ops::RangeInclusive;

use egui::{Button, Color32, ComboBox, Margin, Response, Slider, Stroke, TextEdit, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::{glyph, mark};
use crate::ide::theme::{ROW, Tokens, font};

pub fn button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    ui.add(Button::new((mark(icon), label))).accessible_name(label)
}

/// A button whose label may take several lines.
pub fn wrapping_button<'a>(icon: egui::RichText, label: egui::RichText) -> Button<'a> {
    Button::new((icon, egui::AtomExt::atom_shrink(label, true))).wrap()
}

/// The button for what most likely comes next.
pub fn primary(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    let tokens = Tokens::of(ui);
    let styled = |ui: &mut Ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        let states = [
            &mut widgets.noninteractive,
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
        ];
        for (widget, light) in states.into_iter().zip([0.0, 0.0, 0.12, 0.2]) {
            widget.weak_bg_fill = tokens.accent.lerp_to_gamma(tokens.on_accent, light);
            (widget.bg_stroke.color, widget.fg_stroke.color) =
                (widget.weak_bg_fill, tokens.on_accent);
        }
        button(ui, icon, label)
    };
    let before = ui.style().clone();
    let response = styled(ui);
    ui.set_style(before);
    response
}

/// A button with an icon alone. Its name is its tooltip.
pub fn tool(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    tool_with_tip(ui, icon, name, name)
}

pub fn tool_with_tip(ui: &mut Ui, icon: Icon, name: &str, tip: &str) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(6.0, 2.0));
    let response =
        ui.add(Button::new(glyph(icon)).frame_when_inactive(false).min_size(Vec2::splat(ROW)));
    ui.spacing_mut().button_padding = padding;
    response.accessible_name(name).on_hover_text(super::with_keys(ui, tip))
}

/// One of several things of which one is shown.
pub fn tab(ui: &mut Ui, icon: Icon, label: &str, selected: bool) -> Response {
    any_tab(ui, Some(icon), label, selected)
}

pub fn plain_tab(ui: &mut Ui, label: &str, selected: bool) -> Response {
    any_tab(ui, None, label, selected)
}

fn any_tab(ui: &mut Ui, icon: Option<Icon>, label: &str, selected: bool) -> Response {
    let tokens = Tokens::of(ui);
    let (tint, text) =
        if selected { (tokens.keyword, tokens.strong) } else { (tokens.weak, tokens.weak) };
    let words = egui::RichText::new(label).color(text);
    let mut button = match icon {
        Some(icon) => Button::selectable(selected, (mark(icon).color(tint), words)),
        None => Button::selectable(selected, words),
    };
    if selected {
        button = button.fill(tokens.raised).stroke(tokens.line());
    }
    ui.add(button).accessible_name(label)
}

/// A few short choices side by side. Gives the one that was clicked.
pub fn segments<T: PartialEq>(
    ui: &mut Ui,
    current: &T,
    choices: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let tokens = Tokens::of(ui);
    let frame = egui::Frame::new()
        .fill(tokens.canvas)
        .stroke(tokens.line())
        .corner_radius(6)
        .inner_margin(1);
    let mut choices: Vec<_> = choices.into_iter().collect();
    if ui.layout().prefer_right_to_left() {
        choices.reverse();
    }
    let shown = frame.show(ui, |ui| {
        let spacing = ui.spacing_mut();
        (spacing.item_spacing.x, spacing.interact_size.y, spacing.button_padding) =
            (1.0, ROW - 4.0, vec2(7.0, 2.0));
        let buttons = |ui: &mut Ui| {
            let mut clicked = None;
            for (choice, label) in choices {
                let selected = choice == *current;
                let text = egui::RichText::new(label).size(12.0).color(if selected {
                    tokens.strong
                } else {
                    tokens.weak
                });
                let button = Button::selectable(selected, text)
                    .stroke(Stroke::new(1.0, Color32::TRANSPARENT));
                clicked = ui.add(button).clicked().then_some(choice).or(clicked);
            }
            clicked
        };
        ui.horizontal(buttons).inner
    });
    shown.inner
}

/// A drop-down menu that shows `current`. Gives the choice that was clicked.
pub fn menu<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    width: f32,
    choices: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let chevron = |ui: &Ui, rect: egui::Rect, _: &_, _| {
        let (centre, weak) = (egui::Align2::CENTER_CENTER, Tokens::of(ui).weak);
        ui.painter().text(
            rect.center(),
            centre,
            Icon::ChevronDown.unicode(),
            font::icon(14.0),
            weak,
        );
    };
    let list = |ui: &mut Ui| {
        // A tap that falls within one frame raises a dialog along with its list, and could leave it
        // in front.
        ui.ctx().move_to_top(ui.layer_id());
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.x = 7.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let mut clicked = None;
        for (choice, label) in choices {
            clicked = ui
                .selectable_label(label == current, label)
                .clicked()
                .then_some(choice)
                .or(clicked);
        }
        clicked
    };
    let combo =
        ComboBox::from_id_salt(name).selected_text(current).width(width).truncate().icon(chevron);
    let shown = ui.allocate_ui(vec2(width, ROW), |ui| combo.show_ui(ui, list)).inner;
    shown.response.accessible_name(name);
    shown.inner.flatten()
}

/// A menu over values that are their own labels.
pub fn choose<T: ToString>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    width: f32,
    choices: impl IntoIterator<Item = T>,
) {
    let labelled = choices
        .into_iter()
        .map(|choice| (choice.to_string(), choice))
        .map(|(label, choice)| (choice, label));
    if let Some(choice) = menu(ui, name, &value.to_string(), width, labelled) {
        *value = choice;
    }
}

pub fn text_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) -> Response {
    let edit = TextEdit::singleline(text)
        .id_salt(name)
        .hint_text(hint.to_owned())
        .margin(Margin::symmetric(7, 5));
    ui.add_sized(vec2(width, ROW), edit).accessible_name(name)
}

/// Text that counts once the author has left the field, so that a half-typed name changes nothing.
pub fn settled_text(
    ui: &mut Ui,
    name: &str,
    value: &str,
    hint: &str,
    width: f32,
) -> Option<String> {
    let id = ui.scope_id().with(("typing", name));
    let mut typed =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.into());
    let response = text_field(ui, name, &mut typed, hint, width);
    // On the press and not the click, which may make an edit of its own to the file as it was.
    let is_left = response.has_focus()
        && !response.contains_pointer()
        && ui.input(|input| input.pointer.any_pressed());
    if is_left {
        response.surrender_focus();
    } else if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    let is_kept =
        is_left || response.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (is_kept && typed.trim() != value).then(|| typed.trim().into())
}

/// A number that can be typed, dragged, or stepped with the buttons beside it.
pub fn number_field(ui: &mut Ui, name: &str, number: &mut f64) {
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
    ui.add_sized([56.0, ROW], egui::DragValue::new(number).speed(1.0).max_decimals(3))
        .accessible_name(name);
    for (icon, word, step) in [(Icon::Minus, "Lower", -1.0), (Icon::Plus, "Raise", 1.0)] {
        if tool(ui, icon, &format!("{word} {name}")).clicked() {
            *number += step;
        }
    }
    ui.spacing_mut().item_spacing.x = gap;
}

/// Fills the rest of its row. A value from outside the range stays as it is until the slider is
/// moved.
pub fn slider(
    ui: &mut Ui,
    name: &str,
    value: f64,
    range: RangeInclusive<f64>,
    step: f64,
) -> Option<f64> {
    let mut moved = value;
    ui.spacing_mut().slider_width = (ui.available_width() - 58.0).max(30.0);
    let slider = Slider::new(&mut moved, range)
        .clamping(egui::SliderClamping::Edits)
        .step_by(step)
        .trailing_fill(true);
    let changed = ui
        .add(slider.fixed_decimals(if step < 0.1 { 2 } else { 1 }))
        .accessible_name(name)
        .changed();
    // Steps of a tenth do not add up exactly, and the file would show it.
    changed.then(|| (moved * 100.0).round() / 100.0)
}
