//! The hierarchy: a card for each goal, with arrows from steps to the goals that they call. A step
//! can be dragged to another position in its behavior.

use std::{collections::BTreeSet, sync::Arc};

use egui::{
    Color32, CornerRadius, FontId, Painter, PointerButton, Pos2, Rect, Response, Role, Sense,
    Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::{
    commands::{LibraryCommand, Target},
    menus, running, warning_sign,
};
use crate::{
    export::graph::{EdgeKind, FONT_SIZE, Graph, LINE_HEIGHT, Node, NodeKind, PADDING},
    ide::{
        command::Select,
        context::ViewContext,
        picture::{Camera, Projection},
        theme::{Tokens, font},
        widgets,
    },
    index::LibraryIndex,
    library::{Id, Library},
};

/// Text grows with the room up to this, and beyond it only if the author zooms.
const LARGEST: f32 = 1.3;
/// Below this the text is too small to read, so a part of the graph is shown instead.
const SMALLEST: f32 = 0.9;

#[derive(Default)]
pub(super) struct GraphView {
    camera: Camera,
    /// The author has asked to see all of it, however small.
    shows_all: bool,
    /// With the library and the rough size of the room that it was laid out for.
    laid_out: Option<(Arc<Library>, [i32; 2], Graph)>,
}

/// The graph as it lies in the window.
struct GraphLayout<'a> {
    graph: &'a Graph,
    library_index: &'a LibraryIndex,
    view: Projection,
    room: Rect,
    painter: Painter,
    /// The steps that are under way in the run.
    running: BTreeSet<Id>,
}

impl GraphView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        library_index: &LibraryIndex,
        reveal: bool,
    ) {
        let (room, response) = ui.allocate_exact_size(ui.available_size(), Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Hierarchy graph"));
        let size = [room.width(), room.height()].map(|side| (side / 60.0) as i32);
        self.laid_out.take_if(|(library, was, _)| {
            !Arc::ptr_eq(library, &library_index.library) || *was != size
        });
        let lay_out = || {
            (
                library_index.library.clone(),
                size,
                Graph::filling(
                    &library_index.library,
                    library_index.glossary(),
                    room.size().into(),
                    SMALLEST,
                ),
            )
        };
        let is_first = self.laid_out.is_none() && self.camera == Camera::default();
        let (.., graph) = &*self.laid_out.get_or_insert_with(lay_out);
        if graph.nodes.is_empty() {
            return;
        }
        let bounds = Rect::from_min_size(Pos2::ZERO, graph.size.into());
        let fitting = graph.scale_in(room.size().into()).min(LARGEST);
        let scale = if self.shows_all { fitting } else { fitting.max(SMALLEST) };
        if is_first && scale > fitting {
            // It opens at the top goal's heading.
            let view = Projection::centred(bounds.center(), scale, room);
            let top = pos2(0.0, graph.nodes[0].rect.y - 12.0);
            let slack = (view.rect(bounds).size() - room.size()).max(Vec2::ZERO) / 2.0;
            self.camera.slide((room.min - view.point(top)).clamp(-slack, slack), view);
        }
        let view = self.camera.follow(ui, &response, bounds, scale);
        if response.dragged_by(PointerButton::Primary) {
            self.camera.slide(response.drag_delta(), view);
        }
        let picture = GraphLayout {
            graph,
            library_index,
            view,
            room,
            painter: ui.painter_at(room),
            running: running::steps(cx.model),
        };
        let selected = Target::selected(cx.model);
        let chosen = graph
            .nodes
            .iter()
            .find(|node| reveal && selected.is_some() && target(node) == selected);
        if let Some(frame) =
            chosen.map(|node| picture.frame(node)).filter(|frame| !room.contains(frame.center()))
        {
            // No further than it takes, so that as much as possible stays in view.
            let inner = Rect::from_center_size(
                room.center(),
                (room.size() - frame.size() - vec2(48.0, 80.0)).max(Vec2::ZERO),
            );
            self.camera.slide(inner.clamp(frame.center()) - frame.center(), view);
            ui.ctx().request_repaint();
        }
        let in_sight = || {
            graph.nodes.iter().enumerate().filter(|(_, node)| picture.frame(node).intersects(room))
        };
        let responses: Vec<_> = in_sight()
            .map(|(index, node)| picture.node(ui, cx, node, response.id.with(index)))
            .collect();
        picture.edges(Tokens::of(ui));
        for ((index, node), own) in in_sight().zip(responses) {
            picture.signs(ui, node, response.id.with(("sign", index)));
            if let Some(own) = own {
                picture.drag(ui, cx, node, &own);
            }
        }
        let corner = Rect::from_min_max(
            room.left_bottom() + vec2(12.0, -34.0),
            room.right_bottom() - vec2(8.0, 6.0),
        );
        widgets::within(ui, corner, |ui| {
            let is_cut_off =
                !room.expand(1.0).contains_rect(view.rect(bounds).shrink(20.0 * view.scale));
            let fit = |ui: &mut Ui| {
                if is_cut_off && widgets::button(ui, Icon::Scan, "Show all").clicked() {
                    (self.camera, self.shows_all) = (Camera::default(), true);
                } else if view.scale < SMALLEST
                    && widgets::button(ui, Icon::ZoomIn, "Readable size").clicked()
                {
                    *self = Self::default();
                }
            };
            widgets::ends(ui, |_| {}, fit);
        });
        response.on_hover_cursor(egui::CursorIcon::Grab);
    }
}

fn target(node: &Node) -> Option<Target> {
    Some(Target { behavior: node.behavior?, step: node.step })
}

impl GraphLayout<'_> {
    fn frame(&self, node: &Node) -> Rect {
        self.view.rect(Rect::from_min_size(
            pos2(node.rect.x, node.rect.y),
            vec2(node.rect.width, node.rect.height),
        ))
    }

    fn node(&self, ui: &Ui, cx: ViewContext<'_>, node: &Node, id: egui::Id) -> Option<Response> {
        let (tokens, frame, library_index, scale) =
            (Tokens::of(ui), self.frame(node), self.library_index, self.view.scale);
        let selected = target(node).is_some() && target(node) == Target::selected(cx.model);
        let response = (!matches!(node.kind, NodeKind::Panel | NodeKind::Note)).then(|| {
            let sense = if node.step.is_some() { Sense::click_and_drag() } else { Sense::click() };
            let response = ui.interact(frame.intersect(self.room), id, sense);
            let name = || {
                format!(
                    "Node {}{}",
                    node.lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" "),
                    if node.step.is_some_and(|it| self.running.contains(&it)) {
                        ", under way"
                    } else {
                        ""
                    }
                )
            };
            response.widget_info(|| WidgetInfo::selected(Role::Button, true, selected, name()));
            match target(node) {
                Some(target) => {
                    cx.out.on(response.clone(), target.select());
                    menus::on_right_click(&response, cx, library_index, target);
                }
                None => self.goal(cx, node, &response),
            }
            response
        });
        let hovered =
            response.as_ref().is_some_and(|response| response.hovered() || response.has_focus());
        ground(
            &self.painter,
            tokens,
            node,
            frame,
            tokens.goal(&library_index.library.game, &node.goal),
            scale,
            hovered,
        );
        if node.step.is_some_and(|step| self.running.contains(&step)) {
            let edge = Stroke::new(1.5, tokens.good);
            self.painter.rect(
                frame,
                5.0 * scale,
                tokens.wash(tokens.good),
                edge,
                StrokeKind::Inside,
            );
        }
        if selected {
            self.painter.rect_stroke(
                frame,
                5.0 * scale,
                Stroke::new(1.5, tokens.keyword),
                StrokeKind::Inside,
            );
        }
        text(&self.painter, tokens, library_index, node, frame, scale);
        response
    }

    /// A goal stands for its first behavior. One that has none offers to have it written.
    fn goal(&self, cx: ViewContext<'_>, node: &Node, response: &Response) {
        let write = |ui: &mut Ui| {
            cx.out
                .on(ui.button("Write a behavior for it"), LibraryCommand::Write(node.goal.clone()))
        };
        match self.library_index.behaviors.iter().find(|behavior| behavior.goal == node.goal) {
            Some(first) => {
                cx.out.on(response.clone(), Select::Behavior(first.id));
                response.context_menu(write)
            }
            None => egui::Popup::menu(response).show(write),
        };
    }

    /// A node's warnings, and a dot where the author has changed it.
    fn signs(&self, ui: &Ui, node: &Node, id: egui::Id) {
        let (frame, library_index) = (self.frame(node), self.library_index);
        let inset =
            if node.step.is_some() { vec2(-1.0, 1.0) } else { vec2(-14.0, 14.5) * self.view.scale };
        let corner = frame.right_top() + inset;
        if !self.room.shrink(7.0).contains(corner) {
            return;
        }
        let warnings = library_index.warnings.iter().filter(|warning| match target(node) {
            Some(target) => {
                (warning.behavior, warning.step) == (Some(target.behavior), target.step)
            }
            None => node.kind == NodeKind::Goal && warning.unlearned.as_ref() == Some(&node.goal),
        });
        let is_edited = target(node)
            .is_some_and(|it| !library_index.library.edits.mark(it.behavior, it.step).is_empty());
        if !warning_sign(ui, id, corner, warnings) && is_edited {
            self.painter.circle(
                corner,
                3.5,
                Tokens::of(ui).keyword,
                Stroke::new(1.5, Tokens::of(ui).panel),
            );
        }
    }

    /// Shows where a dragged step would go, and moves it there when it is let go.
    fn drag(&self, ui: &Ui, cx: ViewContext<'_>, node: &Node, response: &Response) {
        let moving = response.dragged_by(PointerButton::Primary)
            || response.drag_stopped_by(PointerButton::Primary);
        let Some((own, pointer)) =
            target(node).zip(response.interact_pointer_pos()).filter(|_| moving)
        else {
            return;
        };
        let others =
            self.graph.nodes.iter().filter(|it| {
                it.behavior == node.behavior && it.step.is_some() && it.step != node.step
            });
        let others: Vec<Rect> = others.map(|other| self.frame(other)).collect();
        let index = others.iter().filter(|other| other.center().y < pointer.y).count();
        let frame = self.frame(node);
        let is_own_place = index == others.iter().filter(|other| other.top() < frame.top()).count();
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        if is_own_place {
            return;
        }
        let y = others
            .get(index)
            .map(|below| below.top() - 3.0)
            .or(others.last().map(|last| last.bottom() + 3.0));
        self.painter.rect_filled(frame, 5, Tokens::of(ui).panel.gamma_multiply(0.6));
        self.painter.hline(
            frame.x_range(),
            y.unwrap_or(pointer.y),
            Stroke::new(2.5, Tokens::of(ui).accent),
        );
        if response.drag_stopped() {
            cx.out.send(LibraryCommand::Move(own, index));
        }
    }

    fn edges(&self, tokens: &Tokens) {
        for edge in &self.graph.edges {
            let goal =
                || tokens.goal(&self.library_index.library.game, &self.graph.nodes[edge.to].goal);
            let colour = if edge.kind == EdgeKind::Order { tokens.weak } else { goal() };
            let all = |points: &[[f32; 2]]| {
                points.iter().map(|point| self.view.point(point.into())).collect::<Vec<_>>()
            };
            let caller = self.graph.nodes[edge.from].step.filter(|_| edge.kind != EdgeKind::Order);
            let is_lit = caller.is_some_and(|step| self.running.contains(&step));
            let (width, colour) = if is_lit { (3.0, tokens.good) } else { (1.4, colour) };
            let stroke = Stroke::new((width * self.view.scale).max(1.0), colour);
            match edge.kind {
                EdgeKind::Recursion => {
                    self.painter.extend(Shape::dashed_line(&all(&edge.points), stroke, 5.0, 4.0))
                }
                _ => self.painter.extend([Shape::line(all(&edge.points), stroke)]),
            }
            self.painter.add(Shape::convex_polygon(all(&edge.arrowhead()), colour, Stroke::NONE));
        }
    }
}

fn ground(
    painter: &Painter,
    tokens: &Tokens,
    node: &Node,
    frame: Rect,
    colour: Color32,
    scale: f32,
    hovered: bool,
) {
    let round = CornerRadius::from(8.0 * scale);
    match node.kind {
        NodeKind::Panel => {
            painter.rect(
                frame,
                round,
                tokens.panel,
                Stroke::new(1.0, tokens.hover),
                StrokeKind::Outside,
            );
        }
        NodeKind::Goal => {
            painter.rect_filled(frame, CornerRadius { sw: 0, se: 0, ..round }, tokens.wash(colour));
        }
        NodeKind::Behavior => {
            painter.hline(frame.x_range(), frame.top(), tokens.line());
        }
        NodeKind::Note => {}
        NodeKind::Step | NodeKind::Rule => {
            painter.rect_filled(
                frame,
                5.0 * scale,
                if hovered { tokens.hover } else { tokens.raised },
            );
            if node.kind == NodeKind::Rule {
                let stripe =
                    frame.with_max_x(frame.left() + 3.0 * scale).shrink2(vec2(0.0, 4.0 * scale));
                painter.rect_filled(stripe, 2, colour);
            }
        }
    }
}

fn text(
    painter: &Painter,
    tokens: &Tokens,
    library_index: &LibraryIndex,
    node: &Node,
    frame: Rect,
    scale: f32,
) {
    // The room was measured for a monospace font, whose letters are wider. The size is in half
    // points, so that zooming does not fill the font atlas.
    let size = ((FONT_SIZE + 1.5) * scale * 2.0).floor() / 2.0;
    let (font, colour) = match node.kind {
        NodeKind::Goal => (font::bold(size), tokens.goal(&library_index.library.game, &node.goal)),
        NodeKind::Note | NodeKind::Behavior => (FontId::proportional(size), tokens.weak),
        _ => (FontId::proportional(size), tokens.strong),
    };
    for (number, line) in node.lines.iter().enumerate().filter(|_| size >= 3.0) {
        let corner = frame.min + vec2(PADDING[0], PADDING[1] + number as f32 * LINE_HEIGHT) * scale;
        let row = Rect::from_min_max(corner, pos2(frame.right(), corner.y + LINE_HEIGHT * scale));
        widgets::paint_line(painter, row, line, font.clone(), colour);
    }
}
