//! The form in which a goal gets its arguments.

use egui::{DragValue, Key, Ui};
use lucide_icons::Icon;

use super::{Command, Sheet};
use crate::{
    game::{Call, Context, GoalType, Param, ParamType, Point, State, Value},
    ide::{
        model::Model,
        theme::{GAP, ROW},
        widgets,
    },
    project::annotate::Change,
};

pub struct Draft {
    /// An argument that is still to be given is null.
    goal: Call,
    replaces: Option<Call>,
    /// The argument that a click in the picture gives.
    picking: Option<usize>,
}

impl Draft {
    /// Starts from the pictured action's own arguments, which the goal's most often are.
    pub fn new(goal: &GoalType, model: &Model) -> Self {
        let action = model.focused().map(|shown| &shown.action);
        let known = action.and_then(|action| model.game().action(&action.name)).map_or(&[][..], |known| &known.params);
        let guess = |param: &Param| {
            let like = known.iter().filter(|other| other.kind == param.kind);
            let like = like.min_by_key(|other| other.name != param.name);
            let given = like.and_then(|other| param.kind.conform(action?.args.value(&other.name)?));
            given.unwrap_or_else(|| match param.kind {
                ParamType::Number => 1.into(),
                ParamType::Boolean => true.into(),
                ParamType::Text => param.choices.first().cloned().unwrap_or_default().into(),
                ParamType::Entity | ParamType::Position => Value::Null,
            })
        };
        let args: Vec<Value> = goal.params.iter().map(guess).collect();
        Self {
            picking: args.iter().position(|arg| *arg == Value::Null),
            goal: Call::new(&goal.name, args),
            replaces: None,
        }
    }

    /// With those arguments of a call that are not null.
    #[must_use]
    pub fn with_known(mut self, known: Call) -> Self {
        let known = self.goal.args.iter_mut().zip(known.args).filter(|(_, known)| *known != Value::Null);
        known.for_each(|(arg, known)| *arg = known);
        self.picking = self.goal.args.iter().position(|arg| *arg == Value::Null);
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
        if let Some(arg) = self.picking.and_then(|place| self.goal.args.get_mut(place)) {
            *arg = value;
        }
        self.picking = self.goal.args.iter().position(|arg| *arg == Value::Null);
    }

    pub fn args(&self) -> &[Value] {
        &self.goal.args
    }

    /// Gives itself back while it is not done with.
    pub(super) fn show(mut self, ui: &mut Ui, sheet: Sheet<'_>) -> Option<Self> {
        let (model, mut open) = (sheet.desk.model, true);
        let (game, chosen) = (model.game(), &model.selection.actions);
        let state = &sheet.trace.entries.get(model.selection.entry)?.tick.state;
        let heading = if self.replaces.is_some() { "Change a goal" } else { "Add a goal" };
        widgets::section(ui, heading, |ui| {
            let goals = game.goals.iter().map(|goal| (goal, goal.name.to_string()));
            if let Some(other) = widgets::menu(ui, "Goal", &self.goal.name, ui.available_width(), goals) {
                self = Self { replaces: self.replaces.take(), ..Self::new(other, model) };
            }
            if let Some(goal) = game.goal(&self.goal.name) {
                self.goal.args.resize(goal.params.len(), Value::Null);
                if !goal.about.is_empty() {
                    widgets::note(ui, &goal.about);
                }
                for (place, param) in goal.params.iter().enumerate() {
                    widgets::field(ui, &param.name, |ui, width| self.argument(ui, sheet, state, place, param, width));
                }
            }
            let complete = game.conform_goal(&self.goal).ok();
            if complete.as_ref().is_some_and(|goal| Context::new(game, state).is_met(goal) == Some(true)) {
                widgets::warning(
                    ui,
                    "This is already true at the pictured moment, so there would be nothing to do for it.",
                );
            }
            ui.add_space(GAP / 2.0);
            ui.horizontal(|ui| {
                let pressed = |ui: &Ui, key| sheet.desk.has_keys && ui.input(|input| input.key_pressed(key));
                let verb = if self.replaces.is_some() { "Change for" } else { "Add to" };
                let label = format!("{verb} {}", widgets::count(chosen.len(), "action"));
                let confirm =
                    ui.add_enabled_ui(complete.is_some(), |ui| widgets::primary(ui, Icon::Check, &label)).inner;
                if let Some(goal) = complete.filter(|_| confirm.clicked() || pressed(ui, Key::Enter)) {
                    let change =
                        self.replaces.clone().map_or(Change::Add(goal.clone()), |old| Change::Replace(old, goal));
                    sheet.desk.out.send(Command::Annotate(change, chosen.clone()));
                    open = false;
                }
                open &= !ui.button("Cancel").clicked() && !pressed(ui, Key::Escape);
            });
        });
        open.then_some(self)
    }

    fn argument(&mut self, ui: &mut Ui, sheet: Sheet<'_>, state: &State, place: usize, param: &Param, width: f32) {
        let (value, name, roster) = (&mut self.goal.args[place], param.name.as_str(), &sheet.study.roster);
        let beside_picker = width - ROW - GAP - 8.0;
        match param.kind {
            ParamType::Entity => {
                let current = value.as_id().map_or("Choose…".into(), |id| roster.label(&id));
                let entities = state.entities().iter().map(|entity| (entity.id.clone(), roster.label(&entity.id)));
                if let Some(id) = widgets::menu(ui, name, &current, beside_picker, entities) {
                    (*value, self.picking) = (id.into(), None);
                }
            }
            ParamType::Position => {
                let mut point = value.as_point().unwrap_or_default();
                let Point { x, y, .. } = &mut point;
                for (axis, coordinate) in [("x", x), ("y", y)] {
                    let field = DragValue::new(coordinate).speed(0.1).max_decimals(if roster.gridded { 0 } else { 2 });
                    let field = ui
                        .add_sized([(beside_picker - GAP) / 2.0, ROW], field)
                        .accessible_name(format!("{name} {axis}"));
                    self.picking.take_if(|_| field.changed());
                }
                if value.as_point().is_some() || self.picking != Some(place) {
                    *value = point.into();
                }
            }
            ParamType::Number => {
                let mut number = value.as_number().unwrap_or_default();
                widgets::number_field(ui, name, &mut number);
                *value = number.into();
            }
            ParamType::Text => {
                let mut text = value.as_text().map(|text| text.to_string()).unwrap_or_default();
                match param.choices.is_empty() {
                    true => {
                        widgets::text_field(ui, name, &mut text, "", width);
                    }
                    false => widgets::choose(ui, name, &mut text, width, param.choices.iter().map(|it| it.to_string())),
                }
                *value = text.into();
            }
            ParamType::Boolean => {
                let current = value.as_bool().unwrap_or_default();
                *value = widgets::segments(ui, &current, [(true, "Yes".into()), (false, "No".into())])
                    .unwrap_or(current)
                    .into();
            }
        }
        if matches!(param.kind, ParamType::Entity | ParamType::Position) {
            let (picking, label) = (self.picking == Some(place), format!("Pick {name} in the picture"));
            let button = egui::Button::new(widgets::glyph(Icon::Crosshair)).selected(picking);
            if ui.add(button).accessible_name(&label).on_hover_text(label).clicked() {
                self.picking = (!picking).then_some(place);
            }
        }
    }
}
