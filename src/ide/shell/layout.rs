//! Where a workspace's panels are, as it is stored, and as it is until the author moves them.

use egui::Vec2;
use egui_dock::{DockState, Node, NodeIndex, Split, Tree};
use serde::{Deserialize, Serialize};

use crate::ide::workspace::PanelLocation;

pub const PROJECT: &str = "Project";
pub const CENTRE: &str = "View";
pub const INSPECTOR: &str = "Inspector";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tile {
    Tabs(Vec<String>),
    /// The share of the first, and both.
    Row(f32, Box<[Self; 2]>),
    Column(f32, Box<[Self; 2]>),
}

impl Tile {
    /// For a window with this much room. `below` is the share of the height that panels below take.
    pub fn usual(panels: &[(&'static str, PanelLocation)], room: Vec2, below: f32) -> Self {
        let tabs = |first: Option<&str>, wanted: fn(&PanelLocation) -> bool| {
            let titles = first
                .into_iter()
                .chain(panels.iter().filter(|(_, it)| wanted(it)).map(|(title, _)| *title));
            Self::Tabs(titles.map(String::from).collect())
        };
        let join = |split: fn(f32, Box<[Self; 2]>) -> Self, share, first, second| match second {
            Self::Tabs(titles) if titles.is_empty() => first,
            second => split(share, Box::new([first, second])),
        };
        let beside = panels.iter().find_map(|(_, location)| {
            if let PanelLocation::Beside(share) = location { Some(*share) } else { None }
        });
        let (left, right) =
            ((room.x * 0.155).clamp(180.0, 250.0), (room.x * 0.222).clamp(264.0, 360.0));
        let [centre, project] = [CENTRE, PROJECT].map(|title| tabs(Some(title), |_| false));
        let middle = join(
            Self::Row,
            1.0 - beside.unwrap_or(0.0),
            centre,
            tabs(None, |it| matches!(it, PanelLocation::Beside(_))),
        );
        let middle = join(
            Self::Column,
            1.0 - below,
            middle,
            tabs(None, |location| *location == PanelLocation::Below),
        );
        let inspector = tabs(Some(INSPECTOR), |location| *location == PanelLocation::WithInspector);
        let rest =
            join(Self::Row, 1.0 - right / (room.x - left).max(right * 2.0), middle, inspector);
        join(Self::Row, left / room.x.max(left * 4.0), project, rest)
    }

    pub fn titles(&self) -> Vec<&str> {
        match self {
            Self::Tabs(titles) => titles.iter().map(String::as_str).collect(),
            Self::Row(_, both) | Self::Column(_, both) => {
                both.iter().flat_map(Self::titles).collect()
            }
        }
    }

    /// Whether it places just the panels that another does, and leaves no tile without one.
    pub fn can_replace(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other].map(|tile| {
            let mut titles = tile.titles();
            titles.sort_unstable();
            titles
        });
        mine == theirs && self.is_valid()
    }

    fn is_valid(&self) -> bool {
        match self {
            Self::Tabs(titles) => !titles.is_empty(),
            Self::Row(share, both) | Self::Column(share, both) => {
                (0.0..=1.0).contains(share) && both.iter().all(Self::is_valid)
            }
        }
    }

    pub fn to_dock(&self) -> DockState<String> {
        let mut dock = DockState::new(vec![String::new()]);
        self.fill(dock.main_surface_mut(), NodeIndex::root());
        dock
    }

    fn fill(&self, tree: &mut Tree<String>, node: NodeIndex) {
        match self {
            Self::Tabs(titles) => tree[node] = Node::leaf_with(titles.clone()),
            Self::Row(share, both) | Self::Column(share, both) => {
                let split = if matches!(self, Self::Row(..)) { Split::Right } else { Split::Below };
                let nodes = tree.split_tabs(node, split, *share, vec![String::new()]);
                for (tile, node) in both.iter().zip(nodes) {
                    tile.fill(tree, node);
                }
            }
        }
    }

    pub fn of(tree: &Tree<String>, node: NodeIndex) -> Self {
        let both = || Box::new([node.left(), node.right()].map(|half| Self::of(tree, half)));
        match tree.iter().nth(node.0) {
            Some(Node::Horizontal(split)) => Self::Row(split.fraction, both()),
            Some(Node::Vertical(split)) => Self::Column(split.fraction, both()),
            other => Self::Tabs(other.and_then(Node::tabs).unwrap_or_default().into()),
        }
    }
}
