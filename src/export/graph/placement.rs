//! Where the panels stand. layout-rs ranks them and spaces each rank; it works downwards, so its
//! rows are our columns.

use std::collections::HashMap;

use layout::{
    adt::dag::NodeHandle,
    core::{
        base::Orientation,
        geometry::{Point, Position},
        style::StyleAttr,
    },
    std_shapes::shapes::{Arrow, Element, ShapeKind},
    topo::{layout::VisualGraph, placer::Placer},
};

use super::Rect;
use crate::export::outline::GoalOutline;

const PANEL_GAP: f64 = 28.0;
pub(super) const COLUMN_GAP: f32 = 64.0;

#[derive(Default)]
pub(super) struct Placement {
    /// By goal. The panels of a column are equally wide.
    pub panels: Vec<Rect>,
    /// By caller and goal called, the flat stretches on which the call crosses the columns between
    /// them. Recursive calls are left out.
    pub crossings: HashMap<(usize, usize), Vec<Rect>>,
}

pub(super) fn place(goals: &[GoalOutline], sizes: &[[f32; 2]]) -> Placement {
    if goals.is_empty() {
        return Placement::default();
    }
    let (mut graph, callees) = ranked(goals, sizes);
    let chains = chains(&graph, &callees);
    untangle(&mut graph, &callees, &chains);
    Placer::new(&mut graph).layout(false);
    let (mut rects, mut x) = (vec![Rect::default(); graph.num_nodes()], 0.0);
    for level in 0..graph.dag.num_levels() {
        let size = |node: &NodeHandle| sizes.get(node.get_index()).copied().unwrap_or_default();
        let width = graph.dag.row(level).iter().map(|node| size(node)[0]).fold(0.0, f32::max);
        for node in graph.dag.row(level) {
            let height = size(node)[1];
            let y = (graph.pos(*node).center().x as f32 - height / 2.0).round();
            rects[node.get_index()] = Rect { x, y, width, height };
        }
        x += width + COLUMN_GAP;
    }
    let stretches = |chain: Vec<usize>| chain.into_iter().map(|node| rects[node]).collect();
    let crossings = chains.into_iter().map(|(call, chain)| (call, stretches(chain))).collect();
    Placement { panels: rects[..goals.len()].to_vec(), crossings }
}

/// The goals in ranks, and for each those that it calls without recursion, in the order of its
/// steps.
fn ranked(goals: &[GoalOutline], sizes: &[[f32; 2]]) -> (VisualGraph, Vec<Vec<usize>>) {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    // It would check the whole graph after each edge.
    graph.dag.set_validate(false);
    for [width, height] in sizes {
        let size = Point::new(f64::from(*height), f64::from(*width));
        let mut element =
            Element::create(ShapeKind::None, StyleAttr::simple(), Orientation::TopToBottom, size);
        element.pos = Position::new(Point::zero(), size, Point::zero(), Point::splat(PANEL_GAP));
        graph.add_node(element);
    }
    let mut callees = vec![Vec::new(); goals.len()];
    for (caller, goal) in goals.iter().enumerate() {
        for callee in
            goal.behaviors.iter().flat_map(|behavior| &behavior.steps).filter_map(|step| step.calls)
        {
            let (from, to) = (NodeHandle::new(caller), NodeHandle::new(callee));
            if !callees[caller].contains(&callee) && !graph.dag.is_reachable(to, from) {
                graph.dag.add_edge(from, to);
                graph.add_edge(Arrow::default(), from, to);
                callees[caller].push(callee);
            }
        }
    }
    graph.split_long_edges(true);
    (graph, callees)
}

/// By caller and goal called, the connectors that the call was split into.
fn chains(graph: &VisualGraph, callees: &[Vec<usize>]) -> HashMap<(usize, usize), Vec<usize>> {
    let mut chains = HashMap::new();
    for caller in 0..callees.len() {
        for first in graph.succ(NodeHandle::new(caller)) {
            let next = |node: &NodeHandle| {
                graph.succ(*node).first().copied().filter(|_| graph.is_connector(*node))
            };
            let mut chain: Vec<usize> =
                std::iter::successors(Some(*first), next).map(|it| it.get_index()).collect();
            chains.extend(chain.pop().map(|callee| ((caller, callee), chain)));
        }
    }
    chains
}

/// Puts each rank in the order of the steps that lead to it, of which layout-rs knows nothing.
fn untangle(
    graph: &mut VisualGraph,
    callees: &[Vec<usize>],
    chains: &HashMap<(usize, usize), Vec<usize>>,
) {
    let mut pulls = vec![Vec::new(); graph.num_nodes()];
    for level in 0..graph.dag.num_levels() {
        let mean = |node: &NodeHandle| {
            let pulls: &Vec<f64> = &pulls[node.get_index()];
            if pulls.is_empty() {
                node.get_index() as f64
            } else {
                pulls.iter().sum::<f64>() / pulls.len() as f64
            }
        };
        graph.dag.row_mut(level).sort_by(|a, b| mean(a).total_cmp(&mean(b)));
        for (index, node) in graph.dag.row(level).iter().enumerate() {
            let first_hop = |callee: &usize| {
                *chains
                    .get(&(node.get_index(), *callee))
                    .and_then(|chain| chain.first())
                    .unwrap_or(callee)
            };
            let onward: Vec<usize> = match callees.get(node.get_index()) {
                Some(callees) => callees.iter().map(first_hop).collect(),
                None => graph.succ(*node).iter().map(NodeHandle::get_index).collect(),
            };
            for (turn, next) in onward.iter().enumerate() {
                pulls[*next].push(index as f64 + turn as f64 / onward.len() as f64);
            }
        }
    }
}
