//! Every character at a glance.

use egui::{
    Color32, Frame, Rect, Role, ScrollArea, Sense, Stroke, Ui, UiBuilder, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::{
    CastState, Selected,
    commands::{CastDialog, CastEdit},
};
use crate::{
    cast::{BehaviorStatus, Motive, MotiveLevel, Part, StackEntry},
    editing::cast::OpenCast,
    game::stable_hash,
    ide::{
        context::ViewContext,
        games::stage,
        theme::{GAP, RADIUS, Tokens, font},
        widgets,
    },
};

const CARD: egui::Vec2 = vec2(142.0, 148.0);
const LINE: f32 = 17.0;
/// A card has room for so many motives and behaviors together. The inspector shows them all.
const LINES_A_CARD: usize = 5;

pub fn cards(ui: &mut Ui, cx: ViewContext<'_, CastState>, cast: &OpenCast) {
    let parts = &cast.casting.parts;
    if parts.is_empty() {
        return widgets::section(ui, "Nobody has a role yet", |ui| {
            widgets::note(ui, "Give a character what it did in a take, or a ready-made pattern.");
            ui.horizontal(|ui| {
                cx.out.on(
                    widgets::primary(ui, Icon::Film, "A role from a take"),
                    CastDialog::RoleFromTake,
                );
                cx.out.on(
                    widgets::button(ui, Icon::UserPlus, "Cast a character"),
                    CastDialog::Part(None, None),
                );
            });
        });
    }
    Frame::new().inner_margin(GAP).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        let across = ((ui.available_width() + 6.0) / (CARD.x + 6.0)).floor().max(1.0);
        let width = (ui.available_width() + 6.0) / across - 6.0;
        let rows: Vec<&[Part]> = parts.chunks(across as usize).collect();
        ScrollArea::vertical().id_salt("cards").auto_shrink(false).show_rows(
            ui,
            CARD.y,
            rows.len(),
            |ui, shown| {
                for row in &rows[shown] {
                    ui.horizontal(|ui| row.iter().for_each(|part| card(ui, cx, cast, part, width)));
                }
            },
        );
    });
}

fn card(
    ui: &mut Ui,
    ViewContext { state, out, .. }: ViewContext<'_, CastState>,
    cast: &OpenCast,
    part: &Part,
    width: f32,
) {
    let (tokens, title, selected) =
        (Tokens::of(ui), cast.title(&part.actor), state.actor() == Some(&part.actor));
    let portrait =
        state.run.as_ref().and_then(|run| run.performance.troupe().snapshot(&part.actor).ok());
    let (rect, response) = ui.allocate_exact_size(vec2(width, CARD.y), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, selected, format!("Character {title}"))
    });
    let outline = if selected || response.has_focus() {
        Stroke::new(1.0, tokens.accent)
    } else {
        tokens.line()
    };
    let fill = if response.hovered() { tokens.hover } else { tokens.raised };
    ui.painter().rect(
        rect,
        RADIUS,
        tokens.panel.lerp_to_gamma(fill, 0.6),
        outline,
        egui::StrokeKind::Inside,
    );
    out.on(response, CastEdit::Select(Selected::Actor(part.actor.clone())));

    let layout = egui::Layout::top_down(egui::Align::Min);
    let ui = &mut ui
        .new_child(UiBuilder::new().id_salt(&part.actor).max_rect(rect.shrink(7.0)).layout(layout));
    (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(6.0, 3.0), 0.0);
    ui.horizontal(|ui| {
        let piece = cast.scene.as_ref().and_then(|scene| scene.piece(&part.actor));
        if let Some(piece) = piece {
            stage::portrait(ui, &piece.to_entity(), 30.0);
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            widgets::title(ui, &title);
            widgets::aside(
                ui,
                portrait.as_ref().map_or(&part.role, |portrait| &portrait.role).as_str(),
            );
        });
    });
    let faults = cast.faults_in_part(&part.actor).count();
    if faults > 0 {
        tag(
            ui,
            &widgets::count(faults, "fault"),
            &format!("{title} has faults"),
            Icon::TriangleAlert,
            tokens.warning,
        );
    }
    let Some(portrait) = portrait else { return };
    let room = LINES_A_CARD - usize::from(faults > 0);
    let bars = portrait.motives.len().min(room - portrait.stack.len().clamp(2, 3));
    for gauge in portrait.motives.iter().take(bars) {
        motive_bar(ui, &title, gauge);
    }
    for layer in portrait.stack.iter().take(room - bars) {
        behavior_tag(ui, &title, layer);
    }
    if portrait.stack.is_empty() {
        widgets::aside(ui, if portrait.on_stage { "Idle" } else { "Down or offstage" });
    }
}

/// A labelled bar for a share from 0 to 1.
pub fn bar(ui: &mut Ui, name: String, [label, figure]: [&str; 2], share: f64, colour: Color32) {
    let tokens = Tokens::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, &name));
    let track = Rect::from_min_max(rect.left_bottom() - vec2(0.0, 3.0), rect.max);
    ui.painter().rect_filled(track, 2, tokens.hover);
    ui.painter().rect_filled(
        track.with_max_x(track.lerp_inside([share.clamp(0.0, 1.0) as f32, 0.0]).x),
        2,
        colour,
    );
    let text = rect.with_max_y(track.top() - 1.0);
    let figure = ui.painter().text(
        text.right_center(),
        egui::Align2::RIGHT_CENTER,
        figure,
        font::small(),
        tokens.weak,
    );
    widgets::paint_line(
        ui.painter(),
        text.with_max_x(figure.left() - 4.0),
        label,
        font::small(),
        tokens.text,
    );
}

pub fn motive_bar(ui: &mut Ui, owner: &str, MotiveLevel { name, level }: &MotiveLevel) {
    let (colour, figure) =
        (Tokens::of(ui).hue((stable_hash(name) >> 8) as usize), format!("{level:.0}"));
    bar(ui, format!("{owner}'s {name}: {figure}"), [name, &figure], level / Motive::FULL, colour);
}

pub fn behavior_tag(ui: &mut Ui, owner: &str, layer: &StackEntry) {
    let tokens = Tokens::of(ui);
    let (icon, colour) = match layer.status {
        BehaviorStatus::Running => (Icon::Play, tokens.good),
        BehaviorStatus::Attending => (Icon::Ear, tokens.keyword),
        BehaviorStatus::Interrupted => (Icon::Pause, tokens.warning),
    };
    tag(
        ui,
        &layer.behavior,
        &format!("{owner}: {} is {}", layer.behavior, layer.status),
        icon,
        colour,
    );
}

fn tag(ui: &mut Ui, text: &str, name: &str, icon: Icon, colour: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, name));
    ui.painter().rect_filled(rect, 4, Tokens::of(ui).wash(colour));
    let at = rect.left_center() + vec2(10.0, 0.0);
    ui.painter().text(at, egui::Align2::CENTER_CENTER, icon.unicode(), font::icon(10.0), colour);
    widgets::paint_line(
        ui.painter(),
        rect.with_min_x(rect.left() + 20.0),
        text,
        font::small(),
        colour,
    );
}
