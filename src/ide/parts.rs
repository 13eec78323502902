//! The parts of the IDE, and the moments at which the shell calls on each.

use std::path::Path;

use egui::Ui;

use super::{
    App, annotate, behaviors, cast,
    command::{Binding, Command, Desk},
    drama, levels, live,
    model::Model,
    pins, scores, stage, story, tables, timeline,
};
use crate::game::Error;

pub struct Part {
    /// Its named commands, as the model now stands.
    pub bindings: fn(&Model) -> Vec<Binding>,
    /// Brings what it has worked out up to date, after each command and job.
    pub refresh: fn(&mut Model),
    /// Runs before each frame, with the seconds since the last. It may start jobs.
    pub advance: fn(&mut App, f32),
    /// Stops what is playing, since the author looks away.
    pub pause: fn(&mut Model),
    /// Lists its files in the project panel.
    pub files: fn(&mut Ui, Desk<'_>),
    /// Takes a file that was dropped on the window, if it is of this part's kind.
    pub take_in: fn(&mut App, &Path) -> Option<Result<(), Error>>,
    /// The command that shows one of the project's files, if that is of this part's kind.
    pub show: fn(&Path) -> Option<Command>,
}

impl Part {
    pub const NONE: Self = Self {
        bindings: |_| Vec::new(),
        refresh: |_| {},
        advance: |_, _| {},
        pause: |_| {},
        files: |_, _| {},
        take_in: |_, _| None,
        show: |_| None,
    };
}

pub const PARTS: [Part; 12] = [
    live::PART,
    annotate::PART,
    timeline::PART,
    behaviors::PART,
    pins::PART,
    scores::PART,
    levels::PART,
    stage::PART,
    cast::PART,
    story::PART,
    drama::PART,
    tables::PART,
];
