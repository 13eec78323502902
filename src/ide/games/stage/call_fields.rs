//! The fields of a goal or an action whose arguments are things of a scene.

use egui::{DragValue, Ui};

use crate::{
    game::{Call, Name, Param, ParamType, Point, Value},
    ide::{
        theme::{GAP, ROW},
        widgets,
    },
    index::EntityLabels,
    sandbox::stage::{Cell, Kind, LONGEST_SIDE, Scene},
};

pub fn label_of(scene: &Scene, id: &Name) -> String {
    scene.piece(id).map_or_else(|| id.to_string(), |piece| scene.label(piece))
}

/// The kinds that the stage's actions and goals take for a parameter. An author's own goal may take
/// any.
fn kinds(call: &Name, param: &Param) -> &'static [Kind] {
    match (call.as_str(), param.name.as_str()) {
        ("Give", "to") => &[Kind::Character, Kind::Container, Kind::Room],
        ("Speak" | "Strike", _) | (_, "who") => &[Kind::Character],
        ("Use", _) => &[Kind::Door, Kind::Container, Kind::Fixture, Kind::Prop],
        (_, "item") => &[Kind::Prop],
        (_, "seat") => &[Kind::Seat],
        _ => &Kind::ALL,
    }
}

/// A call with arguments to begin from. It prefers things other than the actor.
pub fn first_call(scene: &Scene, actor: &Name, name: &Name, params: &[Param]) -> Call {
    let first = |param: &Param| match param.kind {
        ParamType::Entity => {
            let fitting =
                scene.things.iter().filter(|piece| kinds(name, param).contains(&piece.kind));
            fitting.min_by_key(|piece| piece.id == *actor).map(|piece| piece.id.clone()).into()
        }
        ParamType::Position => {
            scene.piece(actor).and_then(|piece| piece.at).unwrap_or_default().to_vec().into()
        }
        ParamType::Number => 1.into(),
        ParamType::Text => param.choices.first().cloned().unwrap_or_else(|| "Hello.".into()).into(),
        ParamType::Boolean => true.into(),
    };
    Call::new(name, params.iter().map(first).collect())
}

/// Two whole numbers side by side.
pub fn pair(ui: &mut Ui, names: [String; 2], cell: &mut Cell, least: i32, width: f32) {
    for (name, number) in names.into_iter().zip(cell) {
        let field = DragValue::new(number)
            .speed(0.1)
            .range(least..=LONGEST_SIDE)
            .clamp_existing_to_range(false);
        ui.add_sized([(width - GAP) / 2.0, ROW], field).accessible_name(name);
    }
}

/// Each control is named by `owner` and its parameter.
pub fn arguments(ui: &mut Ui, owner: &str, scene: &Scene, params: &[Param], call: &mut Call) {
    for (param, value) in params.iter().zip(&mut call.args) {
        let name = format!("{owner} {}", param.name);
        widgets::field(ui, &param.name, |ui, width| match (param.kind, value.clone()) {
            (ParamType::Position, given) if given.as_point().is_some() => {
                let before = given.as_point().map(Point::cell).unwrap_or_default();
                let mut cell = before;
                pair(ui, ["x", "y"].map(|axis| format!("{name} {axis}")), &mut cell, 0, width);
                if cell != before {
                    *value = cell.to_vec().into();
                }
            }
            (ParamType::Entity | ParamType::Position, given) => {
                let current = given.as_text().map_or("Choose…".into(), |id| label_of(scene, id));
                let fitting = scene
                    .things
                    .iter()
                    .filter(|piece| kinds(&call.name, param).contains(&piece.kind));
                let chosen = widgets::menu(
                    ui,
                    &name,
                    &current,
                    width,
                    fitting.map(|it| (&it.id, scene.label(it))),
                );
                if let Some(id) = chosen {
                    *value = id.clone().into();
                }
            }
            (ParamType::Text, given) if !param.choices.is_empty() => {
                let mut word = given.as_text().cloned().unwrap_or_default();
                widgets::choose(ui, &name, &mut word, width, param.choices.iter().cloned());
                *value = word.into();
            }
            _ => plain(ui, &name, value, width),
        });
    }
}

/// A value, in the control that suits its type.
pub fn plain(ui: &mut Ui, name: &str, value: &mut Value, width: f32) {
    match value {
        Value::Bool(truth) => drop(ui.checkbox(truth, "").accessible_name(name)),
        Value::Number(number) => drop(
            ui.add_sized([width, ROW], DragValue::new(number).speed(0.1)).accessible_name(name),
        ),
        Value::Text(word) => {
            let mut text = word.to_string();
            widgets::text_field(ui, name, &mut text, "", width);
            *word = text.into();
        }
        other => drop(widgets::aside(ui, EntityLabels::default().value(other, false))),
    }
}
