//! The list of goals to choose from: the author's own first, with a field to search a long list.

use egui::{Key, Ui};

use super::{model::Model, theme::GAP, timeline::GOAL_KEYS, widgets};
use crate::game::GoalType;

#[derive(Default)]
pub struct GoalSearch {
    typed: String,
}

impl GoalSearch {
    /// Shows the field if some goals have no key. Gives the goals that fit it, each with its key.
    pub fn show<'a>(&mut self, ui: &mut Ui, model: &'a Model) -> Vec<(&'a GoalType, Option<Key>)> {
        let goals = model.project.listed_goals();
        if goals.len() > GOAL_KEYS.len() {
            widgets::text_field(
                ui,
                "Search the goals",
                &mut self.typed,
                "Search the goals",
                ui.available_width(),
            );
            ui.add_space(GAP / 2.0);
        } else {
            self.typed.clear();
        }
        let typed = self.typed.to_lowercase();
        let fits = |goal: &GoalType| {
            let text = format!("{} {}", goal.name, goal.about).to_lowercase();
            typed.split_whitespace().all(|word| text.contains(word))
        };
        let keyed =
            goals.into_iter().enumerate().map(|(at, goal)| (goal, GOAL_KEYS.get(at).copied()));
        let found: Vec<_> = keyed.filter(|(goal, _)| fits(goal)).collect();
        if found.is_empty() && !typed.is_empty() {
            widgets::note(ui, "No goal has these words.");
        }
        found
    }
}
