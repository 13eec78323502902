//! The Story workspace: its PDDL in forms or as text, its plan, bad list and suspense, and playing it on the stage.

mod actions;
mod bad_list;
mod binding;
mod check;
mod clauses;
mod files;
mod forms;
mod graph;
mod inspector;
mod open;
mod play;
mod requests;
mod rules;
mod suspense;
mod text;
mod view;
mod world;

use std::{cell::OnceCell, path::PathBuf};

use egui::Key;
pub use view::StoryView;

use self::{open::Open, play::Play, requests::Ask};
use super::{
    command::Binding,
    model::{Model, Workspace},
    parts::Part,
};
use crate::game::Game;

pub const PART: Part = Part {
    bindings,
    refresh: open::refresh,
    advance: open::advance,
    pause: |model| model.story.is_running = false,
    files: files::list,
    take_in: files::take_in,
    show: files::show,
};

#[derive(Default)]
pub struct State {
    /// It is kept while the story is gone, so that undoing its removal opens it again.
    chosen: Option<PathBuf>,
    open: Option<Open>,
    /// Whether the stage's clock runs.
    is_running: bool,
    /// The share of a tick that has passed since the last.
    share: f32,
    /// For a story with a scene, in a project of another game.
    stage_game: OnceCell<Game>,
}

fn bindings(model: &Model) -> Vec<Binding> {
    let is_read = model.story.open.as_ref().is_some_and(|open| open.study.is_some());
    let all = [
        Binding::new("New story", Ask::NewStory),
        Binding::new("Play or pause the story", Play::Toggle).key(Key::Space).when(is_read),
        Binding::new("Start the story over", Play::Reset).when(is_read),
        Binding::new("Check the story", Ask::Check).when(is_read),
    ];
    all.into_iter().map(|binding| binding.within(&[Workspace::Story])).collect()
}
