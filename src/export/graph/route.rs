//! The lines from steps to the goals that they call. None crosses a panel.

use super::{Edge, EdgeKind, Graph, Rect, panel::Anchors, placement::Placement};

/// The straight end of a line, on which its arrowhead sits.
const LEAD: f32 = 12.0;
const LANE_WIDTH: f32 = 6.0;
const LANES: usize = 5;

pub(super) fn add_calls(graph: &mut Graph, anchors: &[Anchors], placement: &Placement) {
    let crossings = placement.crossings.values().flatten();
    let top =
        placement.panels.iter().chain(crossings).map(|rect| rect.y).fold(f32::INFINITY, f32::min);
    let mut recursions = 0;
    for (caller, Anchors { calls, .. }) in anchors.iter().enumerate() {
        for &(from, callee) in calls {
            let (to, panel) = (anchors[callee].heading, placement.panels[caller]);
            let (step, heading) = (graph.nodes[from].rect, graph.nodes[to].rect);
            let (kind, points) = match placement.crossings.get(&(caller, callee)) {
                Some(crossings) => (EdgeKind::Call, onward(step, panel, crossings, heading)),
                None => {
                    let reach = 18.0 + (recursions % LANES) as f32 * LANE_WIDTH;
                    recursions += 1;
                    (EdgeKind::Recursion, back(step, panel, heading, reach, top))
                }
            };
            graph.edges.push(Edge { kind, from, to, points });
        }
    }
}

fn onward(step: Rect, panel: Rect, crossings: &[Rect], heading: Rect) -> Vec<[f32; 2]> {
    let mut points = vec![[step.right(), step.middle()]];
    let mut last = [panel.right(), step.middle()];
    for stretch in crossings.iter().chain([&Rect { x: heading.x - LEAD, width: LEAD, ..heading }]) {
        let (end, halfway) = ([stretch.x, stretch.middle()], last[0].midpoint(stretch.x));
        points.extend(curve([last, [halfway, last[1]], [halfway, end[1]], end], 24));
        last = [stretch.right(), stretch.middle()];
    }
    points.push(last);
    points
}

/// Round the side of the panel to its own heading, or over the top of everything to another's.
fn back(step: Rect, panel: Rect, heading: Rect, reach: f32, top: f32) -> Vec<[f32; 2]> {
    let (out, beside) = (panel.right() + reach, heading.right() + reach);
    let mut corners = vec![[step.right(), step.middle()], [out, step.middle()]];
    if heading.x != panel.x {
        corners.extend([[out, top - reach], [beside, top - reach]]);
    }
    corners.extend([[beside, heading.middle()], [heading.right(), heading.middle()]]);
    rounded(&corners)
}

/// A line through these corners, each rounded off.
pub(super) fn rounded(corners: &[[f32; 2]]) -> Vec<[f32; 2]> {
    const RADIUS: f32 = 6.0;
    let towards = |[x, y]: [f32; 2], [to_x, to_y]: [f32; 2]| {
        let share = (RADIUS / (to_x - x).hypot(to_y - y)).min(0.5);
        [x + (to_x - x) * share, y + (to_y - y) * share]
    };
    let bends = corners.array_windows().flat_map(|&[before, corner, after]| {
        curve([towards(corner, before), corner, corner, towards(corner, after)], 4)
    });
    corners.first().copied().into_iter().chain(bends).chain(corners.last().copied()).collect()
}

/// A cubic Bézier curve as so many straight pieces.
fn curve([a, b, c, d]: [[f32; 2]; 4], pieces: u8) -> impl Iterator<Item = [f32; 2]> {
    (0..=pieces).map(move |piece| {
        let t = f32::from(piece) / f32::from(pieces);
        let s = 1.0 - t;
        [0, 1].map(|axis| {
            s * s * s * a[axis] + 3.0 * s * t * (s * b[axis] + t * c[axis]) + t * t * t * d[axis]
        })
    })
}
