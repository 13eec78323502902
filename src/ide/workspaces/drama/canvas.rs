//! What the plot graph and the map share.

use egui::{
    Color32, Margin, Panel, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
};
use lucide_icons::Icon;

use super::{
    DramaState,
    state::{Navigate, OpenDrama},
};
use crate::{
    drama::{
        DramaFile, Subject,
        file::{Does, PlotPoint},
    },
    game::capitalised,
    ide::{
        context::ViewContext,
        theme::{RADIUS, Tokens},
        widgets,
    },
    wording::spaced,
};

pub(super) const EFFECTS: [Does; 5] =
    [Does::Cause, Does::Hint, Does::Deny, Does::ReEnable, Does::Relocate];

pub(super) fn effect_icon(does: Does) -> Icon {
    match does {
        Does::Cause => Icon::Zap,
        Does::Hint => Icon::Lightbulb,
        Does::Deny => Icon::Lock,
        Does::ReEnable => Icon::LockOpen,
        Does::Relocate => Icon::MapPin,
    }
}

/// In the order in which they first appear.
pub(super) fn quests(file: &DramaFile) -> Vec<&str> {
    let mut quests = Vec::new();
    for quest in file.points.iter().map(|point| point.quest.as_str()) {
        quests.extend((!quests.contains(&quest)).then_some(quest));
    }
    quests
}

pub(super) fn quest_colour(tokens: &Tokens, quests: &[&str], quest: &str) -> Color32 {
    quests
        .iter()
        .position(|known| *known == quest && !quest.is_empty())
        .map_or(tokens.weak, |index| tokens.hue(index))
}

/// A line of help along the bottom.
pub(super) fn caption(ui: &mut Ui, words: &str) {
    let frame = egui::Frame::new().inner_margin(Margin::symmetric(12, 6));
    Panel::bottom("drama caption")
        .frame(frame)
        .show_separator_line(false)
        .resizable(false)
        .show(ui, |ui| widgets::note(ui, words));
}

/// A box that stands for a part of the drama, and selects it.
pub(super) fn card(
    ui: &Ui,
    cx: ViewContext<'_, DramaState>,
    open: &OpenDrama,
    rect: Rect,
    subject: Subject,
    name: &str,
) -> Response {
    let (tokens, selected) = (Tokens::of(ui), cx.state.subject == subject);
    let response =
        ui.interact(rect, ui.scope_id().with(format!("{subject:?}")), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name));
    let stroke = match open.fault(subject) {
        _ if selected => Stroke::new(2.0, tokens.keyword),
        Some(is_error) => Stroke::new(1.5, if is_error { tokens.bad } else { tokens.warning }),
        None => tokens.line(),
    };
    let fill = if response.contains_pointer() || response.has_focus() {
        tokens.hover
    } else {
        tokens.raised
    };
    ui.painter().rect(rect, RADIUS, fill, stroke, StrokeKind::Inside);
    cx.out.on(response.clone(), Navigate::Subject(subject));
    response
}

/// Draws a drag from a card, and gives the other card on which it has just ended.
pub(super) fn dragged_to(ui: &Ui, from: &Response, cards: &[Rect]) -> Option<usize> {
    let pointer = ui.ctx().pointer_interact_pos()?;
    if from.dragged() {
        let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Foreground, from.id));
        painter
            .line_segment([from.rect.center(), pointer], Stroke::new(2.0, Tokens::of(ui).keyword));
    }
    cards.iter().position(|card| {
        from.drag_stopped() && card.contains(pointer) && !from.rect.contains(pointer)
    })
}

/// What to call a plot point: its text, or else its name in words.
pub(super) fn title(point: &PlotPoint) -> String {
    if point.text.is_empty() { capitalised(&spaced(&point.name)) } else { point.text.clone() }
}
