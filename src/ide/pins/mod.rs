//! Pinned moments.

use egui::Ui;

use super::command::Desk;

pub const PART: super::parts::Part = super::parts::Part::NONE;

#[derive(Default)]
pub struct State {}

#[derive(Default)]
pub struct PinsView {}

impl PinsView {
    pub fn show(&mut self, _: &mut Ui, _: Desk<'_>) {}
}
