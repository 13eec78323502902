//! A tree in words: as an outline, and as the triggers that an author would have had to write.

use std::fmt;

use super::{Flag, Node, Tree};
use crate::drama::Drama;

/// One line of a tree's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineLine {
    pub depth: usize,
    pub text: String,
    pub is_leaf: bool,
}

/// The path from the root to a leaf that does something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trigger {
    pub conditions: Vec<String>,
    pub script: String,
}

impl fmt::Display for OutlineLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", "  ".repeat(self.depth), self.text)
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.conditions.as_slice() {
            [] => write!(f, "always\n  do {}", self.script),
            conditions => write!(f, "when {}\n  do {}", conditions.join("\n  and "), self.script),
        }
    }
}

impl Node {
    pub fn words(&self, drama: &Drama) -> String {
        match self {
            Self::Test { flag, .. } => flag.words(drama, true),
            Self::Leaf(choices) if choices.is_empty() => "nothing".into(),
            Self::Leaf(choices) => choices
                .iter()
                .map(|it| drama.choice_name(*it))
                .collect::<Vec<_>>()
                .join(", or else "),
        }
    }
}

impl Tree {
    /// A chain of tests that fail stays at one depth, as `else if` does.
    pub fn outline(&self, drama: &Drama) -> Vec<OutlineLine> {
        let (mut lines, mut pending) = (Vec::new(), vec![(0, 0, "")]);
        while let Some((at, depth, prefix)) = pending.pop() {
            let (node, words) = (&self.nodes[at], self.nodes[at].words(drama));
            lines.push(match node {
                Node::Test { otherwise, .. } => {
                    pending.extend([(*otherwise, depth, "else "), (at + 1, depth + 1, "")]);
                    OutlineLine { depth, text: format!("{prefix}if {words}"), is_leaf: false }
                }
                Node::Leaf(_) => {
                    OutlineLine { depth, text: format!("{prefix}do {words}"), is_leaf: true }
                }
            });
        }
        lines
    }

    pub fn triggers(&self, drama: &Drama) -> Vec<Trigger> {
        let (mut triggers, mut pending) = (Vec::new(), vec![(0, Vec::new())]);
        while let Some((at, way)) = pending.pop() {
            match &self.nodes[at] {
                Node::Test { flag, otherwise } => {
                    let on = |holds| [way.as_slice(), &[(*flag, holds)]].concat();
                    pending.extend([(*otherwise, on(false)), (at + 1, on(true))]);
                }
                Node::Leaf(choices) if choices.is_empty() => {}
                leaf => {
                    let needed =
                        way.iter().filter(|test| !way.iter().any(|other| implies(*other, **test)));
                    let conditions =
                        needed.map(|(flag, holds)| flag.words(drama, *holds)).collect();
                    triggers.push(Trigger { conditions, script: leaf.words(drama) });
                }
            }
        }
        triggers
    }
}

/// Whether the outcome `given` implies the outcome `test`.
fn implies(given: (Flag, bool), test: (Flag, bool)) -> bool {
    match (given, test) {
        ((Flag::Before(first, second), true), (Flag::Happened(point), true))
        | ((Flag::Happened(point), false), (Flag::Before(first, second), false)) => {
            point == first || point == second
        }
        ((Flag::Last(one), true), (Flag::Happened(other), true))
        | ((Flag::Available(one), true), (Flag::Happened(other), false)) => one == other,
        ((Flag::Last(one), true), (Flag::Last(other), false)) => one != other,
        _ => false,
    }
}
