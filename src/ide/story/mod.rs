//! Stories.

use egui::Ui;

use super::{command::Desk, view::View};

pub const PART: super::parts::Part = super::parts::Part::NONE;

#[derive(Default)]
pub struct State {}

#[derive(Default)]
pub struct StoryView {}

impl View for StoryView {
    fn centre(&mut self, _: &mut Ui, _: Desk<'_>) {}

    fn inspector(&mut self, _: &mut Ui, _: Desk<'_>) {}
}
