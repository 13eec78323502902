//! The map: rooms, their doors, and the plot points in each.

use std::collections::BTreeMap;

use egui::{Rect, Role, ScrollArea, Sense, Stroke, Ui, Vec2, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::{
    DramaState, canvas,
    state::{Navigate, OpenDrama},
};
use crate::{
    drama::{DramaFile, Subject},
    editing::drama as rules,
    ide::{
        context::ViewContext,
        theme::{Tokens, font},
        widgets,
    },
};

pub(super) fn show(
    ui: &mut Ui,
    cx: ViewContext<'_, DramaState>,
    open: &OpenDrama,
    file: &DramaFile,
) {
    if file.rooms.is_empty() {
        let advice = "With a map, the simulated player finds near things first, and the manager can move them.";
        return widgets::empty(ui, Icon::Map, "No rooms yet", advice, |ui| {
            cx.out.on(
                widgets::primary(ui, Icon::Plus, "Add the first room"),
                rules::add_room(file, Subject::Whole),
            );
        });
    }
    canvas::caption(
        ui,
        "A dot is a plot point, in its quest's colour. Drag from one room to another to add or remove a door.",
    );
    let room_positions: Vec<_> =
        rules::room_positions(file).into_iter().map(|[x, y]| pos2(x, y)).collect();
    let bounds = Rect::from_points(&room_positions).expand(0.55);
    let pitch =
        (ui.available_size() / bounds.size()).clamp(vec2(60.0, 52.0), vec2(140.0, 96.0)).floor();
    let (quests, tokens) = (canvas::quests(file), Tokens::of(ui));
    let indices: BTreeMap<&String, usize> =
        file.rooms.iter().map(|room| &room.name).zip(0..).collect();
    ScrollArea::both().id_salt("rooms").auto_shrink(false).show(ui, |ui| {
        let (area, ground) =
            ui.allocate_exact_size((bounds.size() * pitch).max(ui.available_size()), Sense::CLICK);
        ground.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Map of the rooms"));
        cx.out.on(ground, Navigate::Subject(Subject::Whole));
        let card = |at: &egui::Pos2| {
            Rect::from_center_size(area.center() + (*at - bounds.center()) * pitch, pitch * 0.76)
        };
        let cards: Vec<Rect> = room_positions.iter().map(card).collect();
        for (from, room) in file.rooms.iter().enumerate() {
            for to in room.doors.iter().filter_map(|door| indices.get(door)) {
                ui.painter().line_segment(
                    [cards[from].center(), cards[*to].center()],
                    Stroke::new(3.0, tokens.weak),
                );
            }
        }
        for (index, room) in
            file.rooms.iter().enumerate().filter(|(index, _)| ui.is_rect_visible(cards[*index]))
        {
            let (rect, name) = (cards[index], &room.name);
            let card =
                canvas::card(ui, cx, open, rect, Subject::Room(index), &format!("Room {name}"));
            if let Some(other) = canvas::dragged_to(ui, &card, &cards) {
                cx.out.send(rules::toggle_door(file, index, other));
            }
            let is_start = file.start.as_ref().map_or(index == 0, |start| start == name);
            let heading =
                Rect::from_min_size(rect.min + vec2(6.0, 2.0), vec2(rect.width() - 10.0, 18.0));
            widgets::paint_line(
                ui.painter(),
                heading,
                name,
                font::small(),
                if is_start { tokens.good } else { tokens.text },
            );
            let here: Vec<_> =
                file.points.iter().filter(|point| point.location.as_ref() == Some(name)).collect();
            for (slot, point) in here.iter().take((rect.width() / 12.0) as usize - 1).enumerate() {
                let at = rect.left_bottom() + Vec2::new(11.0 + 12.0 * slot as f32, -10.0);
                ui.painter().circle_filled(
                    at,
                    4.5,
                    canvas::quest_colour(tokens, &quests, &point.quest),
                );
            }
            let lines = here
                .iter()
                .map(|point| point.name.as_str())
                .chain(is_start.then_some("The player starts here"));
            card.on_hover_text(
                [name.as_str()].into_iter().chain(lines).collect::<Vec<_>>().join("\n"),
            );
        }
    });
}
