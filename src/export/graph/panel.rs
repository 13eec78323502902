//! The inside of one goal's panel.

use super::{
    COLUMN_WIDTH, Edge, EdgeKind, Graph, LINE_HEIGHT, Node, NodeKind, PADDING, Rect, route::rounded,
};
use crate::export::outline::{BehaviorOutline, GoalOutline, columns};

const INSET: f32 = 10.0;
/// Between steps, and where the later follows the earlier, with room for an arrow.
const STEP_GAP: f32 = 6.0;
const ARROW_GAP: f32 = 18.0;
const LANE_WIDTH: f32 = 7.0;

/// The nodes of a panel at which calls end and start.
pub(super) struct Anchors {
    pub heading: usize,
    /// Each step that calls a goal, with that goal's index.
    pub calls: Vec<(usize, usize)>,
}

fn text_size(lines: &[String]) -> [f32; 2] {
    let widest = lines.iter().map(|line| columns(line)).max().unwrap_or(0);
    [
        (widest as f32 * COLUMN_WIDTH).ceil() + 2.0 * PADDING[0],
        lines.len() as f32 * LINE_HEIGHT + 2.0 * PADDING[1],
    ]
}

/// The steps that are followed by one other than the next. Each has a lane at the left for its
/// arrows.
fn lanes(behavior: &BehaviorOutline) -> Vec<usize> {
    let skips = |earlier: &usize| {
        behavior
            .steps
            .iter()
            .enumerate()
            .any(|(index, step)| step.after.contains(earlier) && index != earlier + 1)
    };
    (0..behavior.steps.len()).filter(skips).collect()
}

fn gutter(behavior: &BehaviorOutline) -> f32 {
    match lanes(behavior).len() {
        0 => INSET,
        lanes => INSET + 8.0 + lanes as f32 * LANE_WIDTH,
    }
}

/// Each step's top and height within its behavior, and the behavior's height.
fn rows(behavior: &BehaviorOutline) -> (Vec<[f32; 2]>, f32) {
    let mut bottom = text_size(&behavior.caption)[1] - STEP_GAP;
    let rows = behavior.steps.iter().enumerate().map(|(index, step)| {
        let follows_last = step.after.iter().any(|earlier| earlier + 1 == index);
        let row =
            [bottom + if follows_last { ARROW_GAP } else { STEP_GAP }, text_size(&step.lines)[1]];
        bottom = row[0] + row[1];
        row
    });
    (rows.collect(), bottom + INSET)
}

pub(super) fn size(goal: &GoalOutline) -> [f32; 2] {
    let ([heading_width, heading], [note_width, note]) =
        (text_size(&goal.heading), text_size(&goal.note));
    let widths = goal.behaviors.iter().flat_map(|behavior| {
        let margins = gutter(behavior) + INSET;
        let steps = behavior.steps.iter().map(move |step| text_size(&step.lines)[0] + margins);
        steps.chain([text_size(&behavior.caption)[0]])
    });
    let behaviors: f32 = goal.behaviors.iter().map(|behavior| rows(behavior).1).sum();
    [widths.fold(heading_width.max(note_width), f32::max), heading + note + behaviors]
}

/// Adds the goal at `index` as a panel that fills `rect`, with the order among its steps.
pub(super) fn add(graph: &mut Graph, goals: &[GoalOutline], index: usize, rect: Rect) -> Anchors {
    let goal = &goals[index];
    let node = |kind, rect, lines: &[String]| Node {
        kind,
        rect,
        lines: lines.to_vec(),
        goal: goal.name.clone(),
        calls: None,
        behavior: None,
        step: None,
    };
    let mut top = rect.y;
    let mut band = |height: f32| {
        top += height;
        Rect { y: top - height, height, ..rect }
    };
    let mut anchors = Anchors { heading: graph.nodes.len() + 1, calls: Vec::new() };
    graph.nodes.push(node(NodeKind::Panel, rect, &[]));
    graph.nodes.push(node(NodeKind::Goal, band(text_size(&goal.heading)[1]), &goal.heading));
    graph.nodes.push(node(NodeKind::Note, band(text_size(&goal.note)[1]), &goal.note));
    for behavior in &goal.behaviors {
        let ((rows, height), gutter) = (rows(behavior), gutter(behavior));
        let ground = band(height);
        graph.nodes.push(Node {
            behavior: Some(behavior.id),
            ..node(NodeKind::Behavior, ground, &behavior.caption)
        });
        let first = graph.nodes.len();
        for (step, [y, height]) in behavior.steps.iter().zip(rows) {
            anchors.calls.extend(step.calls.map(|goal| (graph.nodes.len(), goal)));
            let rect = Rect {
                x: rect.x + gutter,
                y: ground.y + y,
                width: rect.width - gutter - INSET,
                height,
            };
            graph.nodes.push(Node {
                calls: step.calls.map(|goal| goals[goal].name.clone()),
                behavior: Some(behavior.id),
                step: Some(step.id),
                ..node(
                    if step.is_rule { NodeKind::Rule } else { NodeKind::Step },
                    rect,
                    &step.lines,
                )
            });
        }
        add_order(graph, behavior, first);
    }
    anchors
}

/// `first` is the index of the node of the behavior's first step.
fn add_order(graph: &mut Graph, behavior: &BehaviorOutline, first: usize) {
    let lanes = lanes(behavior);
    for (later, step) in behavior.steps.iter().enumerate() {
        for earlier in &step.after {
            let (from, to) = (first + earlier, first + later);
            let (start, end) = (graph.nodes[from].rect, graph.nodes[to].rect);
            let points = match lanes
                .iter()
                .rev()
                .position(|lane| lane == earlier)
                .filter(|_| earlier + 1 != later)
            {
                None => vec![[start.x + 20.0, start.bottom()], [start.x + 20.0, end.y]],
                Some(lane) => {
                    let x = start.x - 8.0 - (lane + 1) as f32 * LANE_WIDTH;
                    // Apart, so that an arrow that leaves a step is not taken for one that reaches
                    // it.
                    let (leaves, reaches) = (start.middle() + 5.0, end.middle() - 5.0);
                    rounded(&[[start.x, leaves], [x, leaves], [x, reaches], [end.x, reaches]])
                }
            };
            graph.edges.push(Edge { kind: EdgeKind::Order, from, to, points });
        }
    }
}
