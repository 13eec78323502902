//! The plot graph: a lane for each quest, with each plot point to the right of those that it
//! follows.

use egui::{
    Align2, Color32, Pos2, Rect, Role, ScrollArea, Sense, Shape, Stroke, Ui, WidgetInfo,
    epaint::CubicBezierShape, pos2, vec2,
};
use lucide_icons::Icon;

use super::{
    DramaState, canvas,
    state::{Navigate, OpenDrama},
};
use crate::{
    drama::{DramaFile, Subject, file::Need},
    editing::drama as rules,
    ide::{
        context::ViewContext,
        theme::{RADIUS, Tokens, font},
        widgets,
    },
};

const HEIGHT: f32 = 50.0;
const PITCH: f32 = HEIGHT + 12.0;
const BETWEEN: f32 = 34.0;
const MARGIN: f32 = 12.0;
const HEADING: f32 = 26.0;
const CHIP: f32 = 18.0;

/// Each plot point's column. The constraint that would close a cycle is passed over.
fn columns(file: &DramaFile) -> Vec<usize> {
    fn column(file: &DramaFile, point: usize, known: &mut [Option<usize>]) -> usize {
        if let Some(column) = known[point] {
            return column;
        }
        known[point] = Some(0);
        let own = &file.points[point];
        let earlier = own
            .after
            .iter()
            .flat_map(Need::names)
            .chain(&own.motivated_by)
            .filter_map(|name| file.point(name));
        let found = earlier
            .filter(|other| *other != point)
            .map(|other| column(file, other, known) + 1)
            .max();
        *known[point].insert(found.unwrap_or(0))
    }

    let mut known = vec![None; file.points.len()];
    (0..file.points.len()).map(|point| column(file, point, &mut known)).collect()
}

pub(super) fn show(
    ui: &mut Ui,
    cx: ViewContext<'_, DramaState>,
    open: &OpenDrama,
    file: &DramaFile,
) {
    let help = "Solid: comes after. Dashed: after any one. Dotted: motivated by. Ending in a cross: rules \
                out. Drag from one plot point to another to order them.";
    canvas::caption(ui, help);
    let (columns, quests) = (columns(file), canvas::quests(file));
    let across = columns.iter().max().map_or(1.0, |last| *last as f32 + 1.0);
    let width =
        ((ui.available_width() - 4.0 * MARGIN + BETWEEN) / across - BETWEEN).clamp(120.0, 190.0);
    let (mut cards, mut lanes, mut top) = (vec![Rect::NOTHING; columns.len()], Vec::new(), MARGIN);
    for quest in &quests {
        let mut filled = vec![0.0; across as usize];
        for (index, _) in file.points.iter().enumerate().filter(|(_, point)| point.quest == *quest)
        {
            let (x, row) = (
                2.0 * MARGIN + columns[index] as f32 * (width + BETWEEN),
                &mut filled[columns[index]],
            );
            cards[index] =
                Rect::from_min_size(pos2(x, top + HEADING + *row * PITCH), vec2(width, HEIGHT));
            *row += 1.0;
        }
        let bottom = top + HEADING + filled.into_iter().fold(0.0, f32::max) * PITCH;
        lanes.push(top..=bottom);
        top = bottom + 6.0;
    }
    ScrollArea::both().id_salt("plot").auto_shrink(false).show(ui, |ui| {
        let size =
            vec2(across * (width + BETWEEN) - BETWEEN + 4.0 * MARGIN, top).max(ui.available_size());
        let ((area, ground), tokens) = (ui.allocate_exact_size(size, Sense::CLICK), Tokens::of(ui));
        ground.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Plot graph"));
        cx.out.on(ground, Navigate::Subject(Subject::Whole));
        for (quest, lane) in quests.iter().zip(lanes) {
            let lane =
                Rect::from_x_y_ranges(MARGIN..=size.x - MARGIN, lane).translate(area.min.to_vec2());
            let (colour, name) = (
                canvas::quest_colour(tokens, &quests, quest),
                if quest.is_empty() { "No quest" } else { quest },
            );
            ui.painter().rect_filled(lane, RADIUS, colour.gamma_multiply(0.07));
            ui.painter().text(
                lane.min + vec2(MARGIN, HEADING / 2.0),
                Align2::LEFT_CENTER,
                name,
                font::bold(12.0),
                colour,
            );
        }
        let cards: Vec<Rect> =
            cards.iter().map(|card| card.translate(area.min.to_vec2())).collect();
        links(ui, file, &cards, cx.state.subject);
        exclusions(ui, file, &cards, cx.state.subject);
        for (index, point) in file.points.iter().enumerate() {
            let card = canvas::card(
                ui,
                cx,
                open,
                cards[index],
                Subject::Point(index),
                &format!("Plot point {}", point.name),
            );
            if let Some(other) = canvas::dragged_to(ui, &card, &cards) {
                cx.out.send(rules::toggle_order(file, index, other));
            }
            card.on_hover_text(format!("{}\n{}", point.name, point.text).trim_end());
            let mut heading =
                Rect::from_min_size(cards[index].min + vec2(8.0, 4.0), vec2(width - 14.0, 22.0));
            if point.ending {
                ui.painter().text(
                    heading.right_center(),
                    Align2::RIGHT_CENTER,
                    Icon::Flag.unicode(),
                    font::icon(13.0),
                    tokens.good,
                );
                heading.max.x -= CHIP;
            }
            widgets::paint_line(
                ui.painter(),
                heading,
                &canvas::title(point),
                font::body(),
                tokens.strong,
            );
            actions(ui, cx, open, file, &point.name, cards[index]);
        }
    });
}

fn curve(points: [Pos2; 4]) -> Vec<Pos2> {
    CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::NONE)
        .flatten(Some(0.2))
}

/// From one card to just short of another. It changes height only between columns, and passes
/// beneath cards in its way.
fn route(cards: &[Rect], from: usize, to: usize, lower: f32) -> Vec<Pos2> {
    let curve = |start: Pos2, end: Pos2| {
        let bend = vec2(BETWEEN * 0.6, 0.0);
        curve([start, start + bend, end - bend, end])
    };
    let (start, end) = (
        cards[from].right_center() + vec2(0.0, lower),
        cards[to].left_center() + vec2(-5.0, lower),
    );
    let turn = cards[to].left() - BETWEEN;
    if turn < start.x + BETWEEN {
        return curve(start, end);
    }
    let straight = Rect::from_x_y_ranges(start.x + 1.0..=turn, start.y..=start.y);
    let y = if cards.iter().any(|card| card.intersects(straight)) {
        cards[from].bottom() + 4.0 + lower.abs() / 2.5
    } else {
        start.y
    };
    [curve(start, pos2(start.x + BETWEEN, y)), curve(pos2(turn, y), end)].concat()
}

fn links(ui: &Ui, file: &DramaFile, cards: &[Rect], selected: Subject) {
    let tokens = Tokens::of(ui);
    for (to, point) in file.points.iter().enumerate() {
        let needs = point.after.iter().flat_map(|need| {
            need.names()
                .iter()
                .map(|name| (name, (need.names().len() > 1).then_some((6.0, 4.0)), 1.0))
        });
        for (name, dashes, strength) in
            point.motivated_by.iter().map(|name| (name, Some((1.5, 4.0)), 0.7)).chain(needs)
        {
            let Some(from) = file.point(name).filter(|from| *from != to) else { continue };
            let is_selected = [from, to].map(Subject::Point).contains(&selected);
            let colour =
                if is_selected { tokens.keyword } else { tokens.weak.gamma_multiply(strength) };
            // Motives run a little lower, so that they show beside a constraint between the same
            // two.
            let (path, stroke) = (
                route(cards, from, to, if strength < 1.0 { 10.0 } else { 0.0 }),
                Stroke::new(1.4, colour),
            );
            let end = path.last().map_or(Pos2::ZERO, |last| *last + vec2(5.0, 0.0));
            ui.painter().extend(match dashes {
                Some((dash, gap)) => Shape::dashed_line(&path, stroke, dash, gap),
                None => vec![Shape::line(path, stroke)],
            });
            let head = vec![end, end + vec2(-6.0, 3.5), end + vec2(-6.0, -3.5)];
            ui.painter().add(Shape::convex_polygon(head, colour, Stroke::NONE));
        }
    }
}

/// A line with a cross at each plot point that the other rules out.
fn exclusions(ui: &Ui, file: &DramaFile, cards: &[Rect], selected: Subject) {
    for (own, point) in file.points.iter().enumerate() {
        let before = point.before.iter().map(|name| (name, false));
        for (name, is_mutual) in before.chain(point.excludes.iter().map(|name| (name, true))) {
            let Some(other) = file.point(name).filter(|other| *other != own) else { continue };
            let is_selected = [own, other].map(Subject::Point).contains(&selected);
            let colour = Tokens::of(ui).warning.gamma_multiply(if is_selected { 1.0 } else { 0.7 });
            let (path, stroke) = (side_route(cards, other, own), Stroke::new(1.4, colour));
            let ends = path.last().into_iter().chain(path.first().filter(|_| is_mutual));
            for end in ends {
                for arm in [vec2(3.5, 3.5), vec2(3.5, -3.5)] {
                    ui.painter().line_segment([*end - arm, *end + arm], Stroke::new(2.0, colour));
                }
            }
            ui.painter().add(Shape::line(path, stroke));
        }
    }
}

/// Like [`route`], but above it, in either direction, and also within a column.
fn side_route(cards: &[Rect], from: usize, to: usize) -> Vec<Pos2> {
    let (raised, gap) = (vec2(0.0, -14.0), vec2(5.0, 0.0));
    if cards[from].left() == cards[to].left() {
        let [start, end] = [from, to].map(|card| cards[card].right_center() + raised + gap);
        let bend = vec2(BETWEEN * 0.6, 0.0);
        return curve([start, start + bend, end + bend, end]);
    }
    let is_forward = cards[from].left() < cards[to].left();
    let (left, right) = if is_forward { (from, to) } else { (to, from) };
    let mut path = route(cards, left, right, raised.y);
    path.retain(|point| point.x > cards[left].right() + gap.x);
    path.insert(0, cards[left].right_center() + raised + gap);
    if !is_forward {
        path.reverse();
    }
    path
}

/// A plot point's actions, as icons along the foot of its card. Those that do not fit are in the
/// inspector.
fn actions(
    ui: &Ui,
    cx: ViewContext<'_, DramaState>,
    open: &OpenDrama,
    file: &DramaFile,
    point: &str,
    card: Rect,
) {
    let (tokens, own) = (
        Tokens::of(ui),
        file.actions.iter().enumerate().filter(|(_, action)| action.point == point),
    );
    for (slot, (index, action)) in own.take(((card.width() - 10.0) / CHIP) as usize).enumerate() {
        let rect = Rect::from_min_size(
            card.left_bottom() + vec2(5.0 + slot as f32 * CHIP, -CHIP - 5.0),
            vec2(CHIP, CHIP),
        );
        let (subject, response) =
            (Subject::Action(index), ui.interact(rect, ui.scope_id().with(index), Sense::click()));
        let selected = cx.state.subject == subject;
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, selected, format!("Action {}", action.name))
        });
        if selected || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 4, tokens.selected());
        }
        let colour = match open.fault(subject) {
            Some(true) => tokens.bad,
            Some(false) => tokens.warning,
            None if selected => tokens.keyword,
            None => tokens.weak,
        };
        let icon =
            if action.lasts.is_some() { Icon::Hourglass } else { canvas::effect_icon(action.does) };
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            icon.unicode(),
            font::icon(12.0),
            colour,
        );
        cx.out.on(response.on_hover_text(&action.name), Navigate::Subject(subject));
    }
}
