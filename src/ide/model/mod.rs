//! What the views show: the project, the one selection, and what is worked out from those.

mod controls;
mod lanes;
mod orders;
mod reading;
mod selection;
mod study;
mod workspace;

pub use lanes::*;
pub use reading::*;
pub use selection::*;
pub use study::*;
pub use workspace::Workspace;

use super::{
    annotate, behaviors, cast, drama, levels, live::Games, parts::PARTS, pins, scores, stage,
    story, timeline,
};
use crate::{
    game::{Error, Game},
    project::{Document, Project},
    trace::Trace,
};

pub struct Model {
    pub project: Project,
    pub workspace: Workspace,
    pub selection: Selection,
    /// Of the selected trace.
    pub study: Option<Study>,
    /// Of the selected library.
    pub reading: Option<Reading>,
    controls: controls::LearnedControls,
    pub games: Games,
    pub annotate: annotate::State,
    pub timeline: timeline::State,
    pub behaviors: behaviors::State,
    pub pins: pins::State,
    pub scores: scores::State,
    pub levels: levels::State,
    pub stage: stage::State,
    pub cast: cast::State,
    pub story: story::State,
    pub drama: drama::State,
}

impl Model {
    pub fn new(project: Project) -> Self {
        let begins = project.traces().next().is_none();
        let mut model = Self {
            workspace: if begins { Workspace::Demonstrate } else { Workspace::Annotate },
            project,
            selection: Selection::default(),
            study: None,
            reading: None,
            controls: controls::LearnedControls::default(),
            games: Games::new(),
            annotate: annotate::State::default(),
            timeline: timeline::State::default(),
            behaviors: behaviors::State::default(),
            pins: pins::State::default(),
            scores: scores::State::default(),
            levels: levels::State::default(),
            stage: stage::State::default(),
            cast: cast::State::default(),
            story: story::State::default(),
            drama: drama::State::default(),
        };
        model.refresh();
        model
    }

    pub fn game(&self) -> &Game {
        self.project.game()
    }

    pub fn trace(&self) -> Option<&Document<Trace>> {
        self.project.trace(self.selection.trace.as_ref()?)
    }

    /// The selected library, for what cannot be done without one.
    pub fn library(&self) -> Result<&Reading, Error> {
        self.reading.as_ref().ok_or_else(|| Error::new("there is no library yet; learn one first"))
    }

    /// Brings the selection, and what is worked out from it, up to date with the project.
    pub fn refresh(&mut self) {
        if !self.workspace.suits(&self.project) {
            self.workspace = Workspace::Annotate;
        }
        self.refresh_controls();
        self.refresh_study();
        self.refresh_reading();
        for part in &PARTS {
            (part.refresh)(self);
        }
    }
}
