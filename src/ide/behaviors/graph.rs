//! The hierarchy: a card for each goal, with arrows from steps to the goals that they call.

use egui::{
    Color32, CornerRadius, Painter, PointerButton, Pos2, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo,
    vec2,
};
use lucide_icons::Icon;

use super::highlighted;
use crate::{
    exchange::export::graph::{EdgeKind, FONT_SIZE, LINE_HEIGHT, Node, NodeKind, PADDING},
    ide::{
        command::{Desk, Select},
        model::Reading,
        picture::{Camera, Projection},
        theme::Tokens,
        widgets,
    },
};

pub fn show(ui: &mut Ui, desk: Desk<'_>, reading: &Reading, camera: &mut Camera) {
    let (tokens, graph, game) = (Tokens::of(ui), &reading.graph, &reading.library.game);
    if graph.nodes.is_empty() {
        let advice = "No action had a goal. Annotate some, or learn with suggestions.";
        return widgets::empty(ui, Icon::Network, "No behaviors", advice, |_| {});
    }
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Hierarchy graph"));
    let bounds = Rect::from_min_size(Pos2::ZERO, graph.size.into());
    let view = camera.follow(ui, &response, bounds, Projection::fitting(bounds, rect).scale.min(1.0));
    if response.dragged_by(PointerButton::Primary) {
        camera.slide(response.drag_delta(), view);
    }
    let (painter, selection) = (ui.painter_at(rect), &desk.model.selection);
    for (place, node) in graph.nodes.iter().enumerate() {
        let frame =
            view.rect(Rect::from_min_size([node.rect.x, node.rect.y].into(), vec2(node.rect.width, node.rect.height)));
        if !frame.intersects(rect) {
            continue;
        }
        let behavior = || node.behavior.or_else(|| Some(reading.behaviors.iter().find(|it| it.goal == node.goal)?.id));
        let select = match node.kind {
            NodeKind::Panel | NodeKind::Note => None,
            _ => node.step.map(Select::Step).or_else(|| behavior().map(Select::Behavior)),
        };
        let selected = node.behavior.is_some() && (node.behavior, node.step) == (selection.behavior, selection.step);
        let hovered = select.is_some_and(|select| {
            let response = ui.interact(frame.intersect(rect), response.id.with(place), Sense::CLICK);
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, selected, format!("Node {}", node.lines.join(" ")))
            });
            desk.out.on(response.clone(), select);
            response.hovered()
        });
        ground(&painter, tokens, node, frame, tokens.goal(game, &node.goal), view.scale, hovered);
        if selected {
            painter.rect_stroke(frame, 5.0 * view.scale, Stroke::new(1.5, tokens.keyword), StrokeKind::Inside);
        }
        text(&painter, tokens, reading, node, frame, view.scale);
    }
    for edge in &graph.edges {
        let colour =
            if edge.kind == EdgeKind::Order { tokens.weak } else { tokens.goal(game, &graph.nodes[edge.to].goal) };
        let all = |points: &[[f32; 2]]| points.iter().map(|point| view.point(point.into())).collect::<Vec<_>>();
        let stroke = Stroke::new((1.4 * view.scale).max(1.0), colour);
        match edge.kind {
            EdgeKind::Recursion => painter.extend(Shape::dashed_line(&all(&edge.points), stroke, 5.0, 4.0)),
            _ => {
                painter.line(all(&edge.points), stroke);
            }
        }
        painter.add(Shape::convex_polygon(all(&edge.arrowhead()), colour, Stroke::NONE));
    }
    let corner = Rect::from_min_max(rect.left_bottom() + vec2(12.0, -34.0), rect.right_bottom() - vec2(8.0, 6.0));
    widgets::within(ui, corner, |ui| {
        let fit = |ui: &mut Ui| {
            if *camera != Camera::default() && widgets::button(ui, Icon::Scan, "Show all").clicked() {
                *camera = Camera::default();
            }
        };
        widgets::ends(ui, |ui| (view.scale < 0.8).then(|| widgets::aside(ui, "Scroll to zoom, and drag to pan.")), fit);
    });
}

fn ground(painter: &Painter, tokens: &Tokens, node: &Node, frame: Rect, colour: Color32, scale: f32, hovered: bool) {
    let round = CornerRadius::from(8.0 * scale);
    match node.kind {
        NodeKind::Panel => {
            painter.rect(frame, round, tokens.panel, Stroke::new(1.0, tokens.hover), StrokeKind::Outside);
        }
        NodeKind::Goal => {
            painter.rect_filled(frame, CornerRadius { sw: 0, se: 0, ..round }, tokens.wash(colour));
        }
        NodeKind::Behavior => {
            painter.hline(frame.x_range(), frame.top(), tokens.line());
        }
        NodeKind::Note => {}
        NodeKind::Step | NodeKind::Rule => {
            painter.rect_filled(frame, 5.0 * scale, if hovered { tokens.hover } else { tokens.raised });
            if node.kind == NodeKind::Rule {
                let stripe = frame.with_max_x(frame.left() + 3.0 * scale).shrink2(vec2(0.0, 4.0 * scale));
                painter.rect_filled(stripe, 2, colour);
            }
        }
    }
}

fn text(painter: &Painter, tokens: &Tokens, reading: &Reading, node: &Node, frame: Rect, scale: f32) {
    // In half points, so that zooming does not fill the font atlas.
    let size = (FONT_SIZE * scale * 2.0).floor() / 2.0;
    for (number, line) in node.lines.iter().enumerate().filter(|_| size >= 3.0) {
        let mut job = highlighted(line, &reading.library.game, tokens);
        for section in &mut job.sections {
            section.format.font_id.size = size;
            if matches!(node.kind, NodeKind::Note | NodeKind::Behavior) {
                section.format.color = tokens.weak;
            }
        }
        let galley = painter.layout_job(job);
        let middle = frame.min + vec2(PADDING[0], PADDING[1] + (number as f32 + 0.5) * LINE_HEIGHT) * scale;
        painter.galley(middle - vec2(0.0, galley.size().y / 2.0), galley, tokens.text);
    }
}
