//! The hierarchy as a picture that needs no other file.

use std::fmt::Write;

use super::{
    graph::{Edge, EdgeKind, FONT_SIZE, Graph, LINE_HEIGHT, Node, NodeKind, PADDING, Rect},
    markup::{FAINT_INK, INK, PANEL, RULE_LINE, escaped, goal_colour},
};
use crate::{game::Game, library::Library};

const FONTS: &str = "'DejaVu Sans Mono', Menlo, Consolas, monospace";
const PANEL_RADIUS: f32 = 8.0;

pub(super) fn render(library: &Library) -> String {
    let graph = Graph::of(library);
    let [width, height] = graph.size.map(f32::ceil);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"{FONTS}\" font-size=\"{FONT_SIZE}\">\n\
         <title>The behaviors of {}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
        escaped(&library.game.name)
    );
    for node in &graph.nodes {
        svg += &ground(&library.game, node);
        svg += &text(node);
    }
    for edge in &graph.edges {
        let called = goal_colour(&library.game, &graph.nodes[edge.to].goal);
        svg += &arrow(edge, if edge.kind == EdgeKind::Order { FAINT_INK } else { called });
    }
    svg + "</svg>\n"
}

fn ground(game: &Game, node: &Node) -> String {
    let Rect { x, y, width, height } = node.rect;
    let rect = |radius: f32, style: String| {
        format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" {style}/>\n"
        )
    };
    let colour = goal_colour(game, &node.goal);
    match node.kind {
        NodeKind::Panel => rect(PANEL_RADIUS, format!("fill=\"{PANEL}\" stroke=\"{colour}\"")),
        NodeKind::Goal => {
            let (r, across, down) =
                (PANEL_RADIUS, width - 2.0 * PANEL_RADIUS, height - PANEL_RADIUS);
            let outline = format!(
                "M{x} {}v-{down}a{r} {r} 0 0 1 {r} -{r}h{across}a{r} {r} 0 0 1 {r} {r}v{down}z",
                y + height
            );
            format!("<path d=\"{outline}\" fill=\"{colour}\"/>\n")
        }
        NodeKind::Note => String::new(),
        NodeKind::Behavior => {
            format!("<path d=\"M{} {y}h{}\" stroke=\"{RULE_LINE}\"/>\n", x + 1.0, width - 2.0)
        }
        NodeKind::Step | NodeKind::Rule => {
            let stroke = node.calls.as_ref().map_or(RULE_LINE, |goal| goal_colour(game, goal));
            rect(
                if node.kind == NodeKind::Rule { 13.0 } else { 4.0 },
                format!("fill=\"white\" stroke=\"{stroke}\""),
            )
        }
    }
}

fn text(node: &Node) -> String {
    let (fill, weight) = match node.kind {
        NodeKind::Goal => ("white", " font-weight=\"bold\""),
        NodeKind::Step | NodeKind::Rule => (INK, ""),
        NodeKind::Panel | NodeKind::Note | NodeKind::Behavior => (FAINT_INK, ""),
    };
    let mut svg = String::new();
    for (row, line) in node.lines.iter().enumerate() {
        let (x, y) = (
            node.rect.x + PADDING[0],
            node.rect.y + PADDING[1] + row as f32 * LINE_HEIGHT + FONT_SIZE + 1.0,
        );
        let line = escaped(line);
        let _ = writeln!(
            svg,
            "<text x=\"{x}\" y=\"{y}\" fill=\"{fill}\"{weight} xml:space=\"preserve\">{line}</text>"
        );
    }
    svg
}

fn arrow(edge: &Edge, colour: &str) -> String {
    let list = |points: &[[f32; 2]]| {
        points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
    };
    let dashes = if edge.kind == EdgeKind::Recursion { " stroke-dasharray=\"5 3\"" } else { "" };
    format!(
        "<polyline points=\"{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.3\"{dashes}/>\n\
         <polygon points=\"{}\" fill=\"{colour}\"/>\n",
        list(&edge.points),
        list(&edge.arrowhead())
    )
}
