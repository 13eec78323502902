//! Tree edit distance, by the method of Zhang and Shasha (1989).

use std::collections::BTreeMap;

use super::{Node, Tree};
use crate::drama::Drama;

/// The two tables then take 200 MB.
const MAX_PAIRS: usize = 25_000_000;

/// A node, among those of its tree in post-order.
#[derive(Clone, Copy)]
struct PostOrderNode {
    label: usize,
    /// The index of its leftmost leaf.
    first: usize,
}

/// Lists a tree's nodes in post-order. Nodes with the same text get the same label, even in
/// different dramas.
fn post_order(
    tree: &Tree,
    drama: &Drama,
    labels: &mut BTreeMap<String, usize>,
) -> Vec<PostOrderNode> {
    let (mut listed, mut pending) = (Vec::new(), vec![(0, None)]);
    while let Some((at, first)) = pending.pop() {
        if let (Node::Test { otherwise, .. }, None) = (&tree.nodes[at], first) {
            pending.extend([(at, Some(listed.len())), (*otherwise, None), (at + 1, None)]);
        } else {
            let fresh = labels.len();
            let label = *labels.entry(tree.nodes[at].words(drama)).or_insert(fresh);
            listed.push(PostOrderNode { label, first: first.unwrap_or(listed.len()) });
        }
    }
    listed
}

/// The highest node above each leftmost leaf, in order.
fn key_roots(nodes: &[PostOrderNode]) -> Vec<usize> {
    let highest: BTreeMap<usize, usize> =
        nodes.iter().enumerate().map(|(at, node)| (node.first, at)).collect();
    let mut roots: Vec<usize> = highest.into_values().collect();
    roots.sort_unstable();
    roots
}

/// The fewest nodes to insert, delete or relabel that turn one tree into the other; `None` if they
/// are too large.
pub fn edit_distance(from: (&Tree, &Drama), to: (&Tree, &Drama)) -> Option<usize> {
    let mut labels = BTreeMap::new();
    let (a, b) = (post_order(from.0, from.1, &mut labels), post_order(to.0, to.1, &mut labels));
    if a.len().saturating_mul(b.len()) > MAX_PAIRS {
        return None;
    }
    let (mut trees, mut forests) =
        (vec![0u32; a.len() * b.len()], vec![0u32; (a.len() + 1) * (b.len() + 1)]);
    let roots_of_b = key_roots(&b);
    for root_a in key_roots(&a) {
        for &root_b in &roots_of_b {
            let (start_a, start_b) = (a[root_a].first, b[root_b].first);
            let width = root_b - start_b + 2;
            for (column, cost) in (0..).zip(&mut forests[..width]) {
                *cost = column;
            }
            for (row, i) in (1..).zip(start_a..=root_a) {
                forests[row * width] = row as u32;
                for (column, j) in (1..).zip(start_b..=root_b) {
                    let at = row * width + column;
                    let without_one = forests[at - width].min(forests[at - 1]) + 1;
                    if a[i].first == start_a && b[j].first == start_b {
                        forests[at] = without_one
                            .min(forests[at - width - 1] + u32::from(a[i].label != b[j].label));
                        trees[i * b.len() + j] = forests[at];
                    } else {
                        let before = forests[(a[i].first - start_a) * width + b[j].first - start_b];
                        forests[at] = without_one.min(before + trees[i * b.len() + j]);
                    }
                }
            }
        }
    }
    trees.last().map(|distance| *distance as usize)
}
