//! Decision trees that stand in for the search: the equivalent of scripts and triggers, and a
//! policy to ship.

mod c45;
mod compile;
mod distance;
mod file;
mod flag;
mod ranking;
mod table;
mod text;

pub use c45::Classifier;
pub use compile::Compilation;
pub use distance::edit_distance;
pub use flag::Flag;
pub(super) use ranking::Ranking;
pub use table::TrainingSet;
pub use text::OutlineLine;

use super::{Drama, ManagerChoice, Playthrough};

/// A decision tree that chooses the manager's actions. It is valid only for the drama that it was
/// learned from or read against.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// The root, then the branch in which its flag holds, then the other.
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// If the flag holds, the next node follows.
    Test { flag: Flag, otherwise: usize },
    /// The first of these that is legal is taken.
    Leaf(Vec<ManagerChoice>),
}

impl Tree {
    /// For a classifier learned from a [`TrainingSet::of`] these flags.
    pub fn of(classifier: &Classifier, flags: &[Flag]) -> Self {
        match classifier {
            Classifier::Leaf(class) => {
                Self::leaf(Vec::from_iter((*class > 0).then_some(ManagerChoice(*class as u8))))
            }
            Classifier::Split(column, branches) => Self::test(
                flags[*column],
                Self::of(&branches[0], flags),
                Self::of(&branches[1], flags),
            ),
        }
    }

    pub fn leaf(choices: Vec<ManagerChoice>) -> Self {
        Self { nodes: vec![Node::Leaf(choices)] }
    }

    pub fn test(flag: Flag, yes: Self, no: Self) -> Self {
        let mut nodes = vec![Node::Test { flag, otherwise: 1 + yes.size() }];
        for branch in [yes, no] {
            let start = nodes.len();
            nodes.extend(branch.nodes.into_iter().map(|node| match node {
                Node::Test { flag, otherwise } => Node::Test { flag, otherwise: otherwise + start },
                leaf => leaf,
            }));
        }
        Self { nodes }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The choices at the leaf that this story reaches, whether legal or not.
    pub fn leaf_choices(&self, course: &Playthrough) -> &[ManagerChoice] {
        let mut at = 0;
        loop {
            match &self.nodes[at] {
                Node::Test { flag, otherwise } => {
                    at = if flag.holds(course) { at + 1 } else { *otherwise }
                }
                Node::Leaf(choices) => return choices,
            }
        }
    }

    /// The first legal choice at the leaf, or else the least intrusive one. It does not allocate.
    pub fn decide(&self, drama: &Drama, course: &Playthrough) -> ManagerChoice {
        let legal = self
            .leaf_choices(course)
            .iter()
            .copied()
            .find(|choice| course.is_legal(drama, *choice));
        legal.unwrap_or_else(|| course.least_intrusive(drama))
    }
}
