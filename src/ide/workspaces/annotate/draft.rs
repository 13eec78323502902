//! The form in which a goal gets its arguments.

use egui::{Key, Ui};
use lucide_icons::Icon;

use super::TraceView;
use crate::{
    editing::goal_arguments::guess,
    game::{Call, Context, GoalType, Param, Value},
    ide::{
        annotation::AnnotationCommand,
        argument::{self, Picker},
        model::Model,
        theme::GAP,
        widgets,
    },
    project::annotate::AnnotationChange,
};

pub struct GoalDraft {
    /// An argument that is still to be given is null.
    goal: Call,
    replaces: Option<Call>,
    /// The argument that a click in the picture gives.
    picking: Option<usize>,
}

impl GoalDraft {
    /// Starts from what the selected actions tell of its arguments.
    pub fn new(goal: &GoalType, model: &Model) -> Self {
        let guessed = model
            .trace_index
            .as_ref()
            .map(|index| guess(&index.game, index, goal, &model.selection.actions).args);
        let given = |(index, param): (usize, &Param)| {
            let known = guessed.as_ref().and_then(|args| args.get(index));
            known
                .filter(|arg| **arg != Value::Null)
                .cloned()
                .unwrap_or_else(|| argument::first(param))
        };
        let args: Vec<Value> = goal.params.iter().enumerate().map(given).collect();
        Self {
            picking: argument::missing(&args),
            goal: Call::new(&goal.name, args),
            replaces: None,
        }
    }

    /// With those arguments of a call that are not null.
    #[must_use]
    pub fn with_known(mut self, known: Call) -> Self {
        let known =
            self.goal.args.iter_mut().zip(known.args).filter(|(_, known)| *known != Value::Null);
        for (arg, known) in known {
            *arg = known;
        }
        self.picking = argument::missing(&self.goal.args);
        self
    }

    pub fn replacing(goal: &Call) -> Self {
        Self { goal: goal.clone(), replaces: Some(goal.clone()), picking: None }
    }

    /// The parameter that waits for a click in the picture.
    pub fn wanted<'a>(&self, model: &'a Model) -> Option<&'a Param> {
        model.game().goal(&self.goal.name)?.params.get(self.picking?)
    }

    /// Takes what was clicked, and goes on to the next argument that is missing.
    pub fn pick(&mut self, value: Value) {
        if let Some(arg) = self.picking.and_then(|index| self.goal.args.get_mut(index)) {
            *arg = value;
        }
        self.picking = argument::missing(&self.goal.args);
    }

    pub fn args(&self) -> &[Value] {
        &self.goal.args
    }

    /// Shows the form. Returns it while it is open, and `None` once it is confirmed or cancelled.
    pub(super) fn show(mut self, ui: &mut Ui, view: TraceView<'_>) -> Option<Self> {
        let (model, mut open) = (view.cx.model, true);
        let (game, chosen) = (model.game(), &model.selection.actions);
        let state = &view.trace.entries.get(model.selection.entry)?.tick.state;
        let heading = if self.replaces.is_some() { "Change a goal" } else { "Add a goal" };
        widgets::section(ui, heading, |ui| {
            let goals =
                model.project.listed_goals().into_iter().map(|goal| (goal, goal.name.to_string()));
            if let Some(other) =
                widgets::menu(ui, "Goal", &self.goal.name, ui.available_width(), goals)
            {
                self = Self { replaces: self.replaces.take(), ..Self::new(other, model) };
            }
            let mut is_entered = false;
            if let Some(goal) = game.goal(&self.goal.name) {
                self.goal.args.resize(goal.params.len(), Value::Null);
                if !goal.about.is_empty() {
                    widgets::note(ui, &goal.about);
                }
                let picker = Picker {
                    state,
                    labels: &view.trace_index.labels,
                    where_to_pick: "in the picture",
                };
                is_entered =
                    picker.fields(ui, &goal.params, &mut self.goal.args, &mut self.picking);
            }
            let complete = game.conform_goal(&self.goal).ok();
            if complete
                .as_ref()
                .is_some_and(|goal| Context::new(game, state).is_met(goal) == Some(true))
            {
                widgets::warning(
                    ui,
                    "This is already true at the pictured moment, so there would be nothing to do for it.",
                );
            }
            ui.add_space(GAP / 2.0);
            ui.horizontal(|ui| {
                let pressed =
                    |ui: &Ui, key| view.cx.has_keys && ui.input(|input| input.key_pressed(key));
                let verb = if self.replaces.is_some() { "Change for" } else { "Add to" };
                let label = format!("{verb} {}", widgets::count(chosen.len(), "action"));
                let confirm = ui
                    .add_enabled_ui(complete.is_some(), |ui| {
                        widgets::primary(ui, Icon::Check, &label)
                    })
                    .inner;
                if let Some(goal) =
                    complete.filter(|_| confirm.clicked() || is_entered || pressed(ui, Key::Enter))
                {
                    let change =
                        self.replaces.clone().map_or(AnnotationChange::Add(goal.clone()), |old| {
                            AnnotationChange::Replace(old, goal)
                        });
                    view.cx.out.send(AnnotationCommand::Annotate(change, chosen.clone()));
                    open = false;
                }
                open &= !ui.button("Cancel").clicked() && !pressed(ui, Key::Escape);
            });
        });
        open.then_some(self)
    }
}
