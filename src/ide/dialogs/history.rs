//! The dialog that lists the steps to undo.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use super::{Buttons, Form};
use crate::{
    ide::{command::ProjectCommand, theme::ROW, widgets},
    project::Project,
};

/// Every edit since the project was opened, to go back or forth to any.
pub struct HistoryForm {
    /// The newest first, each with the steps that lead to just after it.
    edits: Vec<(String, isize)>,
    chosen: isize,
}

impl HistoryForm {
    pub fn new(project: &Project) -> Self {
        let [done, undone] = project.history();
        let done = done.chain(["open the project"]).zip((0..).map(|back: isize| -back));
        let mut edits: Vec<_> =
            undone.zip(1..).chain(done).map(|(label, steps)| (label.into(), steps)).collect();
        edits.sort_by_key(|(_, steps)| -steps);
        Self { edits, chosen: 0 }
    }
}

impl Form for HistoryForm {
    fn title(&self) -> String {
        "History".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::note(ui, "Choose an edit, to have the project as it was just after it.");
        ui.spacing_mut().item_spacing.y = 1.0;
        for (label, steps) in &self.edits {
            let text = if *steps > self.chosen {
                RichText::new(label).weak()
            } else {
                RichText::new(label)
            };
            let now = |ui: &mut Ui| (*steps == 0).then(|| widgets::aside(ui, "now"));
            let contents = |ui: &mut Ui| {
                widgets::ends(ui, |ui| ui.add(egui::Label::new(text).truncate()), now)
            };
            if widgets::row(ui, &format!("After: {label}"), *steps == self.chosen, ROW, contents)
                .clicked()
            {
                self.chosen = *steps;
            }
        }
        Buttons::confirm(
            Icon::Undo2,
            "Go there",
            (self.chosen != 0).then_some(ProjectCommand::Travel(self.chosen)),
        )
    }
}
