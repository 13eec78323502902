//! The form for a goal of the author's own.

use egui::Ui;
use lucide_icons::Icon;

use super::{Buttons, Form};
use crate::{
    game::{GoalType, Name, Param, ParamType, capitalised},
    ide::{
        command::ProjectCommand,
        condition::{ConditionEditor, MenuVocabulary},
        model::Model,
        theme::{GAP, ROW},
        widgets,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Completion {
    Condition,
    Steps,
    Never,
}

pub struct GoalForm {
    old: Option<GoalType>,
    /// A goal of a built-in game is only shown.
    fixed: bool,
    /// The name takes the keyboard when it is next shown.
    grabs_focus: bool,
    name: String,
    about: String,
    params: Vec<Param>,
    ending: Completion,
    condition: ConditionEditor,
}

impl GoalForm {
    pub fn new(model: &Model, name: Option<Name>) -> Self {
        let old = name.and_then(|name| model.game().goal(&name)).cloned();
        let goal = old.clone().unwrap_or_default();
        Self {
            fixed: old.as_ref().is_some_and(|old| !model.project.owns_goal(&old.name)),
            grabs_focus: old.is_none(),
            name: goal.name.to_string(),
            ending: match &goal.success {
                _ if goal.ongoing => Completion::Never,
                None if old.is_some() => Completion::Steps,
                _ => Completion::Condition,
            },
            condition: ConditionEditor::new(
                "Condition",
                MenuVocabulary::of(model),
                goal.success.as_ref(),
            ),
            about: goal.about,
            params: goal.params,
            old,
        }
    }

    fn parameters(&mut self, ui: &mut Ui) {
        let mut removed = None;
        for (index, param) in self.params.iter_mut().enumerate() {
            widgets::field(ui, if index == 0 { "Takes" } else { "and" }, |ui, _| {
                let (number, mut name) = (index + 1, param.name.to_string());
                widgets::choose(
                    ui,
                    &format!("Type of parameter {number}"),
                    &mut param.kind,
                    130.0,
                    ParamType::ALL,
                );
                ui.weak("called");
                widgets::text_field(
                    ui,
                    &format!("Name of parameter {number}"),
                    &mut name,
                    "",
                    150.0,
                );
                let name = name.replace(' ', "_").into();
                self.condition.rename(&std::mem::replace(&mut param.name, name), &param.name);
                removed = widgets::tool(ui, Icon::X, &format!("Remove parameter {number}"))
                    .clicked()
                    .then_some(index)
                    .or(removed);
            });
        }
        removed.map(|index| self.params.remove(index));
        let label = if self.params.is_empty() { "Takes" } else { "" };
        if widgets::field(ui, label, |ui, _| widgets::button(ui, Icon::Plus, "Add a parameter"))
            .clicked()
        {
            let taken = |name: &Name| self.params.iter().any(|param| param.name == *name);
            let name =
                (1..).map(|number| Name::from(format!("value{number}"))).find(|name| !taken(name));
            self.params.push(Param::new(name.unwrap_or_default(), ParamType::Number));
        }
    }

    /// The goal as the form has it, once that is complete.
    fn goal(&mut self, ui: &mut Ui) -> Option<GoalType> {
        let hint = "For example: Raise an army";
        let name = widgets::field(ui, "Name", |ui, width| {
            widgets::text_field(ui, "Goal name", &mut self.name, hint, width)
        });
        if !ui.is_sizing_pass() && std::mem::take(&mut self.grabs_focus) {
            name.request_focus();
        }
        let hint = "What it means, in your words";
        widgets::field(ui, "About", |ui, width| {
            widgets::text_field(ui, "About the goal", &mut self.about, hint, width)
        });
        self.parameters(ui);
        ui.separator();
        let endings = [
            (Completion::Condition, "When a condition holds".into()),
            (Completion::Steps, "When its steps are done".into()),
            (Completion::Never, "Never: it is kept up".into()),
        ];
        self.ending =
            widgets::field(ui, "Is met", |ui, _| widgets::segments(ui, &self.ending, endings))
                .unwrap_or(self.ending);
        let success = match self.ending {
            Completion::Condition => {
                Some(widgets::field(ui, "When", |ui, _| self.condition.show(ui, &self.params))?)
            }
            Completion::Never => {
                self.old.as_ref().filter(|old| old.ongoing).and_then(|old| old.success.clone())
            }
            Completion::Steps => None,
        };
        // "raise army" becomes RaiseArmy, which a script can hold without quoting.

        let kept = self
            .old
            .as_ref()
            .filter(|old| old.name == self.name.as_str())
            .map(|old| old.name.clone());
        let name = kept.unwrap_or_else(|| {
            self.name.split_whitespace().map(capitalised).collect::<String>().into()
        });
        let complete = !name.is_empty() && self.params.iter().all(|param| !param.name.is_empty());
        let (about, params) = (self.about.trim().into(), self.params.clone());
        let (ongoing, rest) =
            (self.ending == Completion::Never, self.old.clone().unwrap_or_default());
        complete.then_some(GoalType { name, about, params, success, ongoing, ..rest })
    }
}

/// A goal that cannot be changed, in words.
fn describe(ui: &mut Ui, goal: &GoalType) {
    ui.label(&goal.about);
    ui.spacing_mut().interact_size.y = ROW - GAP;
    for param in &goal.params {
        ui.weak(format!("{} is {}.", param.name, param.kind));
    }
    if let Some(success) = &goal.success {
        widgets::note(ui, "It is met when");
        widgets::code_block(ui, egui::RichText::new(success.to_string()).monospace());
    }
    widgets::note(
        ui,
        "This goal comes with the game. The plus beside Goals makes one of your own.",
    );
}

impl Form for GoalForm {
    fn title(&self) -> String {
        self.old.as_ref().map_or("A goal of your own".into(), |old| old.name.to_string())
    }

    fn width(&self) -> f32 {
        if self.fixed { 480.0 } else { 790.0 }
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        if let Some(goal) = self.old.as_ref().filter(|_| self.fixed) {
            describe(ui, goal);
            return Buttons::default();
        }
        let old = self.old.as_ref().map(|old| old.name.clone());
        let save =
            self.goal(ui).map(|goal| ProjectCommand::Goal { old: old.clone(), new: Some(goal) });
        Buttons {
            delete: old.map(|old| ProjectCommand::Goal { old: Some(old), new: None }.into()),
            ..Buttons::confirm(Icon::Check, "Save goal", save)
        }
    }
}
