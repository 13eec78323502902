//! The inspector of the selected actions: the goals that they have, and those that they can be
//! given.

use egui::Ui;
use lucide_icons::Icon;

use super::{AnnotateWorkspace, GoalDraft, TraceView, arguments::offer_correction};
use crate::{
    game::{Call, Name, capitalised},
    ide::{
        annotation::AnnotationCommand,
        command::{DialogKind, Select},
        context::{Version, ViewContext},
        theme::{ROW, Tokens},
        widgets,
        workspace::WorkspaceId,
    },
    library::{Id, Library},
    project::annotate::AnnotationChange,
    trace::{ActionId, Annotation},
};

/// Only this many of the selected actions are looked at, so that a frame costs the same however
/// many there are.
const MOST_LOOKED_AT: usize = 100;

impl AnnotateWorkspace {
    pub(super) fn goals(&mut self, ui: &mut Ui, view: TraceView<'_>) {
        let chosen = view.cx.model.selection.actions.len();
        if chosen == 0 {
            let advice =
                "Drag along the timeline, or click actions in the table, to give them goals.";
            return widgets::section(ui, "No action selected", |ui| widgets::note(ui, advice));
        }
        if let Some(draft) = self.draft.take() {
            return self.draft = draft.show(ui, view);
        }
        if self.correction(ui, view) {
            return;
        }
        let heading = format!("{} selected", widgets::count(chosen, "action"));
        let mut correction = None;
        widgets::section_with(
            ui,
            &heading,
            |ui| correction = offer_correction(ui, view),
            |ui| self.served(ui, view),
        );
        self.correction = correction;
        widgets::section(ui, "Add a goal", |ui| self.offered(ui, view));
    }

    fn served(&mut self, ui: &mut Ui, view: TraceView<'_>) {
        let (TraceView { cx, trace, trace_index }, mut served) = (view, Vec::<&Annotation>::new());
        let chosen = &cx.model.selection.actions;
        let most = if chosen.len() == 1 { usize::MAX } else { 8 };
        let annotations = chosen
            .iter()
            .take(MOST_LOOKED_AT)
            .filter_map(|id| trace_index.row(*id))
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
            let chip = |ui: &mut Ui| view.goal_chip(ui, goal, *status);
            widgets::line(ui, chip, |ui| {
                self.goal_buttons(ui, view, goal, *status, " here", &|| chosen.clone())
            });
        }
        if served.len() > most || chosen.len() > MOST_LOOKED_AT {
            widgets::note(ui, "There may be more. Select fewer actions to see them.");
        }
    }

    fn offered(&mut self, ui: &mut Ui, TraceView { cx, .. }: TraceView<'_>) {
        let (ViewContext { model, out, .. }, tokens) = (cx, Tokens::of(ui));
        ui.spacing_mut().item_spacing.y = 1.0;
        for (goal, key) in self.goal_search.show(ui, model) {
            let params: Vec<&str> = goal.params.iter().map(|param| param.name.as_str()).collect();
            let response = widgets::row(ui, &format!("Add {}", goal.name), false, ROW, |ui| {
                let name = |ui: &mut Ui| {
                    widgets::icon(ui, Icon::Plus, tokens.goal(model.game(), &goal.name));
                    ui.add(egui::Label::new(goal.name.as_str()).truncate());
                    if ui.available_width() > 40.0 {
                        widgets::aside(ui, params.join(", "));
                    }
                };
                widgets::ends(ui, name, |ui| key.inspect(|key| widgets::keycap(ui, key.name())));
            });
            let response =
                if goal.about.is_empty() { response } else { response.on_hover_text(&goal.about) };
            if !response.clicked() {
                continue;
            }
            if params.is_empty() {
                out.send(AnnotationCommand::Annotate(
                    AnnotationChange::Add(Call::new(&goal.name, Vec::new())),
                    model.selection.actions.clone(),
                ));
            } else {
                self.draft = Some(GoalDraft::new(goal, model));
                ui.ctx().request_repaint();
            }
        }
        let own = widgets::row(ui, "Make a goal of your own", false, ROW, |ui| {
            widgets::icon(ui, Icon::PencilRuler, tokens.weak);
            ui.weak("Make a goal of your own…");
        });
        out.on(own, DialogKind::Goal(None));
    }
}

/// The steps of the selected library that the pictured action taught. Finding them goes through
/// every moment that taught anything, so it is not done in each frame.
#[derive(Default)]
pub(super) struct TaughtSteps {
    of: Option<(Version<Library>, ActionId)>,
    /// Each step's id, its behavior's goal, its text, and the action's index among its sources.
    steps: Vec<(Id, Name, String, usize)>,
}

impl TaughtSteps {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        TraceView { cx, trace, trace_index }: TraceView<'_>,
    ) {
        let focus = cx.model.selection.focus.filter(|_| !cx.model.timeline.is_playing());
        let focus = focus.map(|id| trace_index.orders.order_of(id));
        let Some((library_index, action)) = cx.model.library_index.as_ref().zip(focus) else {
            return;
        };
        let of = Some((Version::of(&library_index.library), action));
        if self.of != of {
            let taught = library_index.taught_by(&trace.name, action);
            let steps = taught.map(|(behavior, step, source)| {
                let deed = capitalised(&library_index.glossary().deed(behavior, step));
                (step.id, behavior.goal.clone(), deed, source)
            });
            *self = Self { of, steps: steps.collect() };
        }
        if self.steps.is_empty() {
            return;
        }
        widgets::section(ui, &format!("What it taught {}", library_index.name), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (step, goal, call, source) in &self.steps {
                let response = widgets::row(ui, &format!("Taught {call}"), false, ROW, |ui| {
                    widgets::icon(
                        ui,
                        Icon::CornerDownRight,
                        Tokens::of(ui).goal(cx.model.game(), goal),
                    );
                    ui.add(egui::Label::new(call).truncate());
                });
                if response.clicked() {
                    cx.out.send(Select::Source { step: *step, source: *source });
                    cx.out.send(WorkspaceId::BEHAVIORS);
                }
            }
        });
    }
}
