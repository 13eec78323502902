use lucide_icons::Icon;
use serde::{Deserialize, Serialize};

use crate::project::Project;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
pub enum Workspace {
    Demonstrate,
    Annotate,
    Behaviors,
    Rehearse,
    Scores,
    Levels,
    Scenes,
    Cast,
    Story,
    Drama,
}

impl Workspace {
    /// In the order of the work.
    pub const ALL: [Self; 10] = [
        Self::Demonstrate,
        Self::Annotate,
        Self::Behaviors,
        Self::Rehearse,
        Self::Scores,
        Self::Levels,
        Self::Scenes,
        Self::Cast,
        Self::Story,
        Self::Drama,
    ];

    pub fn label(self) -> (Icon, &'static str) {
        match self {
            Self::Demonstrate => (Icon::Gamepad2, "Demonstrate"),
            Self::Annotate => (Icon::Tags, "Annotate"),
            Self::Behaviors => (Icon::Workflow, "Behaviors"),
            Self::Rehearse => (Icon::CirclePlay, "Rehearse"),
            Self::Scores => (Icon::LayoutGrid, "Scores"),
            Self::Levels => (Icon::Map, "Levels"),
            Self::Scenes => (Icon::Armchair, "Scenes"),
            Self::Cast => (Icon::Users, "Cast"),
            Self::Story => (Icon::BookOpen, "Story"),
            Self::Drama => (Icon::Drama, "Drama"),
        }
    }

    pub fn shows_trace(self) -> bool {
        matches!(self, Self::Annotate | Self::Behaviors)
    }

    /// Whether it shows a game as it is played.
    pub fn shows_game(self) -> bool {
        matches!(self, Self::Demonstrate | Self::Rehearse)
    }

    pub fn suits(self, project: &Project) -> bool {
        match self {
            Self::Scores | Self::Levels => project.is_rts(),
            Self::Scenes => project.game().name == "stage",
            _ => true,
        }
    }
}
