//! The hierarchy of behaviors, laid out as plain data for anything that can draw boxes, text and
//! lines.
//!
//! Each goal is a panel that holds its behaviors, each a column of steps. Callers stand to the left
//! of the goals that they call. Lengths are in points, from the top left.

mod panel;
mod placement;
mod route;

use super::outline::{DEFAULT_COLUMNS, Notation, outline};
use crate::{
    game::Name,
    library::{Id, Library},
    wording::Glossary,
};

/// The room for text is that of a monospace font of this size.
pub const FONT_SIZE: f32 = 12.0;
pub const COLUMN_WIDTH: f32 = 7.3;
pub const LINE_HEIGHT: f32 = 17.0;
/// From a box's left and top edges to its text.
pub const PADDING: [f32; 2] = [10.0, 6.0];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub size: [f32; 2],
    /// In the order in which to paint them: a panel before what lies on it.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    pub rect: Rect,
    pub lines: Vec<String>,
    /// The goal in whose panel it lies.
    pub goal: Name,
    /// The goal that a step calls.
    pub calls: Option<Name>,
    pub behavior: Option<Id>,
    pub step: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The ground beneath a goal and its behaviors. It has no text.
    Panel,
    /// A goal's heading, across the top of its panel.
    Goal,
    /// When the goal is met.
    Note,
    /// The ground beneath a behavior's steps, with its caption at the top.
    Behavior,
    /// A step that runs once.
    Step,
    /// A standing rule.
    Rule,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub kind: EdgeKind,
    /// The index of the node of the step that it leaves.
    pub from: usize,
    /// The index of the node of the step or goal that it reaches.
    pub to: usize,
    /// A line through at least two points, fine enough to look smooth, with an arrowhead due at the
    /// last.
    pub points: Vec<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// From a step to one that must follow it.
    Order,
    /// From a step to its subgoal.
    Call,
    /// A call that leads back to its own goal, or to one above it.
    Recursion,
}

impl Graph {
    /// The behaviors as they run, with the author's edits.
    pub fn of(library: &Library) -> Self {
        Self::wrapped(library, Notation::Script, DEFAULT_COLUMNS)
    }

    /// In sentences, the layout that can be shown largest in an area of this size. Shorter lines make a graph
    /// narrower and taller. If none fits at the scale `smallest`, it is the one with the longest
    /// lines that fits across at that scale.
    pub fn filling(library: &Library, glossary: &Glossary, room: [f32; 2], smallest: f32) -> Self {
        let wrapped = |columns| Self::wrapped(library, Notation::Sentences(glossary), columns);
        let graphs = [76, 62, DEFAULT_COLUMNS, 44, 37, 31, 26].map(wrapped);
        if graphs.iter().all(|graph| graph.scale_in(room) < smallest) {
            let across = graphs.iter().position(|graph| graph.size[0] * smallest <= room[0]);
            return across.map_or_else(|| wrapped(DEFAULT_COLUMNS), |index| graphs[index].clone());
        }
        // Broken lines are harder to read, so they must gain something.
        let gains = |best: &Self, next: &Self| {
            next.scale_in(room).min(1.0) > 1.05 * best.scale_in(room).min(1.0)
        };
        graphs
            .into_iter()
            .reduce(|best, next| if gains(&best, &next) { next } else { best })
            .unwrap_or_default()
    }

    /// The scale at which it just fits.
    pub fn scale_in(&self, [width, height]: [f32; 2]) -> f32 {
        (width / self.size[0]).min(height / self.size[1])
    }

    fn wrapped(library: &Library, notation: Notation<'_>, columns: usize) -> Self {
        let goals = outline(library, notation, columns);
        let sizes: Vec<[f32; 2]> = goals.iter().map(panel::size).collect();
        let placement = placement::place(&goals, &sizes);
        let mut graph = Self::default();
        let anchors: Vec<_> = (0..goals.len())
            .map(|goal| panel::add(&mut graph, &goals, goal, placement.panels[goal]))
            .collect();
        route::add_calls(&mut graph, &anchors, &placement);
        graph.fit();
        graph
    }

    /// Moves everything to lie within a margin of the top left, and notes the size.
    fn fit(&mut self) {
        const MARGIN: f32 = 24.0;
        let rects = self
            .nodes
            .iter()
            .flat_map(|Node { rect, .. }| [[rect.x, rect.y], [rect.right(), rect.bottom()]]);
        let points: Vec<[f32; 2]> =
            rects.chain(self.edges.iter().flat_map(|edge| edge.points.clone())).collect();
        let extreme = |pick: fn(f32, f32) -> f32| {
            [0, 1]
                .map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or_default())
        };
        let ([left, top], [right, bottom]) = (extreme(f32::min), extreme(f32::max));
        let shift = |[x, y]: [f32; 2]| [x - left + MARGIN, y - top + MARGIN];
        for Node { rect, .. } in &mut self.nodes {
            [rect.x, rect.y] = shift([rect.x, rect.y]);
        }
        for point in self.edges.iter_mut().flat_map(|edge| &mut edge.points) {
            *point = shift(*point);
        }
        self.size = shift([right, bottom]).map(|end| end + MARGIN);
    }
}

impl Rect {
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    fn middle(self) -> f32 {
        self.y + self.height / 2.0
    }
}

impl Edge {
    /// The corners of its arrowhead, the tip first.
    pub fn arrowhead(&self) -> [[f32; 2]; 3] {
        const LENGTH: f32 = 7.0;
        const HALF_WIDTH: f32 = 3.5;
        let [.., [x0, y0], [x, y]] = self.points[..] else { return Default::default() };
        let (sin, cos) = (y - y0).atan2(x - x0).sin_cos();
        let corner = |side: f32| [x - LENGTH * cos - side * sin, y - LENGTH * sin + side * cos];
        [[x, y], corner(HALF_WIDTH), corner(-HALF_WIDTH)]
    }
}
