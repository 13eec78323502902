//! The inspector of the selected actions: the goals that they have, and those that they can be given.

use egui::Ui;
use lucide_icons::Icon;

use super::{AnnotateView, Draft, Sheet};
use crate::{
    game::Call,
    ide::{
        command::{Desk, Edit, Select, Topic},
        model::Workspace,
        theme::{ROW, Tokens},
        widgets,
    },
    library::script,
    project::annotate::Change,
    trace::Annotation,
};

impl AnnotateView {
    pub(super) fn goals(&mut self, ui: &mut Ui, sheet: Sheet<'_>) {
        let chosen = sheet.desk.model.selection.actions.len();
        if chosen == 0 {
            let advice = "Select actions in the table to give them goals. Shift selects a run, and Ctrl adds one.";
            return widgets::section(ui, "No action selected", |ui| widgets::note(ui, advice));
        }
        if let Some(draft) = self.draft.take() {
            return self.draft = draft.show(ui, sheet);
        }
        widgets::section(ui, &format!("{} selected", widgets::count(chosen, "action")), |ui| self.served(ui, sheet));
        widgets::section(ui, "Add a goal", |ui| self.offered(ui, sheet));
        taught(ui, sheet);
    }

    fn served(&mut self, ui: &mut Ui, sheet: Sheet<'_>) {
        let (Sheet { desk, trace, study }, mut served) = (sheet, Vec::<&Annotation>::new());
        let chosen = &desk.model.selection.actions;
        let most = if chosen.len() == 1 { usize::MAX } else { 8 };
        let annotations = chosen.iter().filter_map(|id| study.row(*id)).flat_map(|row| &row.shown(trace).annotations);
        for annotation in annotations {
            if !served.contains(&annotation) {
                served.push(annotation);
            }
            if served.len() > most {
                break;
            }
        }
        if served.is_empty() {
            widgets::note(ui, "No goal yet. What was this for?");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        for Annotation { goal, status } in served.iter().take(most) {
            let chip = |ui: &mut Ui| sheet.goal_chip(ui, goal, *status);
            widgets::line(ui, chip, |ui| self.verdicts(ui, sheet, goal, *status, " here", &|| chosen.clone()));
        }
        if served.len() > most {
            widgets::note(ui, "And more. Select fewer actions to see them.");
        }
    }

    fn offered(&mut self, ui: &mut Ui, Sheet { desk, .. }: Sheet<'_>) {
        let (Desk { model, out, .. }, tokens) = (desk, Tokens::of(ui));
        ui.spacing_mut().item_spacing.y = 1.0;
        for goal in &model.game().goals {
            let params: Vec<&str> = goal.params.iter().map(|param| param.name.as_str()).collect();
            let response = widgets::row(ui, &format!("Add {}", goal.name), false, ROW, |ui| {
                widgets::icon(ui, Icon::Plus, tokens.goal(model.game(), &goal.name));
                ui.add(egui::Label::new(goal.name.as_str()).truncate());
                if ui.available_width() > 40.0 {
                    widgets::aside(ui, params.join(", "));
                }
            });
            let response = if goal.about.is_empty() { response } else { response.on_hover_text(&goal.about) };
            if !response.clicked() {
                continue;
            }
            if params.is_empty() {
                out.send(Edit::Annotate(
                    Change::Add(Call::new(&goal.name, Vec::new())),
                    model.selection.actions.clone(),
                ));
            } else {
                self.draft = Some(Draft::new(goal, model));
                ui.ctx().request_repaint();
            }
        }
        let own = widgets::row(ui, "Make a goal of your own", false, ROW, |ui| {
            widgets::icon(ui, Icon::PencilRuler, tokens.weak);
            ui.weak("Make a goal of your own…");
        });
        out.on(own, Topic::Goal(None));
    }
}

/// The steps of the selected library that the pictured action taught.
fn taught(ui: &mut Ui, Sheet { desk, trace, .. }: Sheet<'_>) {
    let Some((reading, action)) = desk.model.reading.as_ref().zip(desk.model.selection.focus) else { return };
    let steps: Vec<_> = reading.taught_by(&trace.name, action).collect();
    if !steps.is_empty() {
        widgets::section(ui, &format!("What it taught {}", reading.name), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (behavior, step, source) in steps {
                let call = script::call(step);
                let response = widgets::row(ui, &format!("Taught {call}"), false, ROW, |ui| {
                    widgets::icon(ui, Icon::CornerDownRight, Tokens::of(ui).goal(desk.model.game(), &behavior.goal));
                    ui.add(egui::Label::new(egui::RichText::new(&call).monospace()).truncate());
                });
                if response.clicked() {
                    desk.out.send(Select::Source { step: step.id, source });
                    desk.out.send(Workspace::Behaviors);
                }
            }
        });
    }
}
