//! The inspector of the selected actions: the goals that they have, and those that they can be given.

use egui::Ui;
use lucide_icons::Icon;

use super::{AnnotateWorkspace, Draft, Sheet};
use crate::{
    game::{Call, Name},
    ide::{
        annotation::Command,
        command::{Select, Topic},
        context::{Desk, Version},
        theme::{ROW, Tokens},
        timeline::GOAL_KEYS,
        widgets,
        workspace::WorkspaceId,
    },
    library::{Id, Library, script},
    project::annotate::Change,
    trace::{ActionId, Annotation},
};

/// Of the selected actions, so that a frame costs the same however many there are.
const MOST_LOOKED_AT: usize = 100;

impl AnnotateWorkspace {
    pub(super) fn goals(&mut self, ui: &mut Ui, sheet: Sheet<'_>) {
        let chosen = sheet.desk.model.selection.actions.len();
        if chosen == 0 {
            let advice =
                "Drag along the timeline, or click actions in the table, to give them goals.";
            return widgets::section(ui, "No action selected", |ui| widgets::note(ui, advice));
        }
        if let Some(draft) = self.draft.take() {
            return self.draft = draft.show(ui, sheet);
        }
        widgets::section(ui, &format!("{} selected", widgets::count(chosen, "action")), |ui| {
            self.served(ui, sheet)
        });
        widgets::section(ui, "Add a goal", |ui| self.offered(ui, sheet));
    }

    fn served(&mut self, ui: &mut Ui, sheet: Sheet<'_>) {
        let (Sheet { desk, trace, study }, mut served) = (sheet, Vec::<&Annotation>::new());
        let chosen = &desk.model.selection.actions;
        let most = if chosen.len() == 1 { usize::MAX } else { 8 };
        let annotations = chosen
            .iter()
            .take(MOST_LOOKED_AT)
            .filter_map(|id| study.row(*id))
            .flat_map(|row| &row.shown(trace).annotations);
        for annotation in annotations {
            if !served.iter().any(|it| it.goal == annotation.goal && it.status == annotation.status)
            {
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
        for Annotation { goal, status, .. } in served.iter().take(most) {
            let chip = |ui: &mut Ui| sheet.goal_chip(ui, goal, *status);
            widgets::line(ui, chip, |ui| {
                self.verdicts(ui, sheet, goal, *status, " here", &|| chosen.clone())
            });
        }
        if served.len() > most || chosen.len() > MOST_LOOKED_AT {
            widgets::note(ui, "There may be more. Select fewer actions to see them.");
        }
    }

    fn offered(&mut self, ui: &mut Ui, Sheet { desk, .. }: Sheet<'_>) {
        let (Desk { model, out, .. }, tokens) = (desk, Tokens::of(ui));
        ui.spacing_mut().item_spacing.y = 1.0;
        for (place, goal) in model.game().goals.iter().enumerate() {
            let params: Vec<&str> = goal.params.iter().map(|param| param.name.as_str()).collect();
            let response = widgets::row(ui, &format!("Add {}", goal.name), false, ROW, |ui| {
                let name = |ui: &mut Ui| {
                    widgets::icon(ui, Icon::Plus, tokens.goal(model.game(), &goal.name));
                    ui.add(egui::Label::new(goal.name.as_str()).truncate());
                    if ui.available_width() > 40.0 {
                        widgets::aside(ui, params.join(", "));
                    }
                };
                widgets::ends(ui, name, |ui| {
                    GOAL_KEYS.get(place).inspect(|key| widgets::keycap(ui, key.name()))
                });
            });
            let response =
                if goal.about.is_empty() { response } else { response.on_hover_text(&goal.about) };
            if !response.clicked() {
                continue;
            }
            if params.is_empty() {
                out.send(Command::Annotate(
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

/// The steps of the selected library that the pictured action taught. Finding them goes through every moment that
/// taught anything, so it is not done in each frame.
#[derive(Default)]
pub(super) struct Taught {
    of: Option<(Version<Library>, ActionId)>,
    /// Each with its behavior's goal, its text, and the action's place among its sources.
    steps: Vec<(Id, Name, String, usize)>,
}

impl Taught {
    pub(super) fn show(&mut self, ui: &mut Ui, Sheet { desk, trace, study }: Sheet<'_>) {
        let focus = desk.model.selection.focus.filter(|_| !desk.model.timeline.is_playing());
        let focus = focus.map(|id| study.orders.order_of(id));
        let Some((reading, action)) = desk.model.reading.as_ref().zip(focus) else { return };
        let of = Some((Version::of(&reading.library), action));
        if self.of != of {
            let taught = reading.taught_by(&trace.name, action);
            let steps = taught.map(|(behavior, step, source)| {
                (step.id, behavior.goal.clone(), script::call(step), source)
            });
            *self = Self { of, steps: steps.collect() };
        }
        if self.steps.is_empty() {
            return;
        }
        widgets::section(ui, &format!("What it taught {}", reading.name), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (step, goal, call, source) in &self.steps {
                let response = widgets::row(ui, &format!("Taught {call}"), false, ROW, |ui| {
                    widgets::icon(
                        ui,
                        Icon::CornerDownRight,
                        Tokens::of(ui).goal(desk.model.game(), goal),
                    );
                    ui.add(egui::Label::new(egui::RichText::new(call).monospace()).truncate());
                });
                if response.clicked() {
                    desk.out.send(Select::Source { step: *step, source: *source });
                    desk.out.send(WorkspaceId::BEHAVIORS);
                }
            }
        });
    }
}
