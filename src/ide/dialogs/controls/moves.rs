//! What each key or stick does to the actor.

use egui::Ui;
use lucide_icons::Icon;

use super::{ANY_NUMBER, ControlsForm, number, part};
use crate::{
    game::{ActionType, Param, ParamType, Value, controls::Movement},
    ide::{argument, widgets},
};

fn can_be_input(param: &Param) -> bool {
    !matches!(param.kind, ParamType::Entity | ParamType::Position)
}

/// A move that does nothing yet. A number starts as a stick's axis.
fn blank(action: &ActionType, param: Option<&Param>) -> Movement {
    let value = param.filter(|param| param.kind != ParamType::Number).map(argument::first);
    Movement {
        action: action.name.clone(),
        param: param.map(|param| param.name.clone()),
        value,
        ..Movement::default()
    }
}

impl ControlsForm {
    pub(super) fn moves(&mut self, ui: &mut Ui) {
        let (actions, all) = (&self.stated.actions, &mut self.stated.controls.moves);
        for action in
            actions.iter().filter(|it| it.skill.is_none() && it.params.iter().all(can_be_input))
        {
            let own = |moves: &[Movement]| {
                let own: Vec<Movement> =
                    moves.iter().filter(|it| it.action == action.name).cloned().collect();
                (!own.is_empty()).then_some(own)
            };
            let (mut stated, first) = (own(all), blank(action, action.params.first()));
            let known = (own(&self.learned.controls.moves), vec![first]);
            part(ui, &action.name, &mut stated, known, |ui, moves| of_action(ui, action, moves));
            if stated != own(all) {
                let index = all.iter().position(|it| it.action == action.name).unwrap_or(all.len());
                all.retain(|it| it.action != action.name);
                all.splice(index..index, stated.unwrap_or_default());
            }
        }
        widgets::note(
            ui,
            "In the actor's own frame, x is ahead. A turn is in degrees, from the x axis toward the y axis.",
        );
    }
}

fn of_action(ui: &mut Ui, action: &ActionType, moves: &mut Vec<Movement>) {
    let (mut removed, several) = (None, moves.len() > 1);
    for (index, own) in moves.iter_mut().enumerate() {
        let name = if action.params.is_empty() {
            action.name.to_string()
        } else {
            format!("{} {}", action.name, index + 1)
        };
        if !action.params.is_empty() {
            ui.horizontal(|ui| {
                input(ui, &name, action, own);
                if several && widgets::tool(ui, Icon::X, &format!("Remove {name}")).clicked() {
                    removed = Some(index);
                }
            });
        }
        ui.horizontal(|ui| effect(ui, &name, own));
    }
    removed.map(|index| moves.remove(index));
    if !action.params.is_empty()
        && widgets::button(ui, Icon::Plus, &format!("Add a move of {}", action.name)).clicked()
    {
        moves.push(blank(action, action.params.first()));
    }
}

/// Which parameter gives the move, and with which value.
fn input(ui: &mut Ui, name: &str, action: &ActionType, own: &mut Movement) {
    let choices = action.params.iter().map(|param| (param, param.name.to_string()));
    if let Some(param) = widgets::menu(
        ui,
        &format!("{name} parameter"),
        own.param.as_deref().unwrap_or(""),
        120.0,
        choices,
    ) {
        let Movement { param, value, .. } = blank(action, Some(param));
        (own.param, own.value) = (param, value);
    }
    let Some(param) = action.params.iter().find(|param| Some(&param.name) == own.param.as_ref())
    else {
        return;
    };
    if param.kind == ParamType::Number
        && ui
            .checkbox(&mut own.is_axis(), "is a stick's axis")
            .accessible_name(format!("{name} is an axis"))
            .changed()
    {
        own.value = own.is_axis().then(|| 1.into());
    }
    let name = format!("{name} value");
    match &mut own.value {
        Some(Value::Number(value)) => number(ui, &name, value, ANY_NUMBER),
        Some(Value::Bool(value)) => drop(ui.checkbox(value, "is true").accessible_name(name)),
        Some(Value::Text(value)) if !param.choices.is_empty() => {
            widgets::choose(ui, &name, value, 120.0, param.choices.iter().cloned());
        }
        Some(Value::Text(value)) => {
            let mut text = value.to_string();
            widgets::text_field(ui, &name, &mut text, "", 120.0);
            *value = text.into();
        }
        _ => {}
    }
}

fn effect(ui: &mut Ui, name: &str, own: &mut Movement) {
    ui.weak("moves by");
    for (axis, by) in ["x", "y"].into_iter().zip(&mut own.by) {
        number(ui, &format!("{name} {axis}"), by, ANY_NUMBER);
    }
    ui.checkbox(&mut own.relative, "in its own frame")
        .accessible_name(format!("{name} is relative"));
    ui.checkbox(&mut own.faces, "facing that way").accessible_name(format!("{name} faces"));
    ui.weak("turns");
    number(ui, &format!("{name} turn"), &mut own.turn, -360.0..=360.0);
}
