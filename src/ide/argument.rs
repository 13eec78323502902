//! The control for one argument of a goal or an action, beside a picture in which it can also be
//! picked.

use egui::{CursorIcon, DragValue, PointerButton, Ui};
use lucide_icons::Icon;

use super::{
    picture::{Board, Drawing, to_pos2},
    theme::{GAP, ROW, Tokens},
    widgets,
};
use crate::{
    game::{Param, ParamType, Point, State, Value},
    index::EntityLabels,
};

/// What to begin from. An entity or a position is null until it is given.
pub fn first(param: &Param) -> Value {
    match param.kind {
        ParamType::Number => 1.into(),
        ParamType::Boolean => true.into(),
        ParamType::Text => param.choices.first().cloned().unwrap_or_default().into(),
        ParamType::Entity | ParamType::Position => Value::Null,
    }
}

/// The index of the first argument that is still to be given.
pub fn missing(args: &[Value]) -> Option<usize> {
    args.iter().position(|arg| *arg == Value::Null)
}

/// Marks what a click on a picture would give for a parameter, and gives that once it is clicked.
pub fn picked(ui: &Ui, param: &Param, board: &Board, scene: &mut Drawing) -> Option<Value> {
    let wants_entity = param.kind == ParamType::Entity;
    if let Some(pointer) = board.pointer {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        let entity = board.hovered.as_ref().and_then(|(id, _)| scene.anchor_of(id));
        let aim = if wants_entity { entity } else { Some(to_pos2(scene.position(pointer))) };
        aim.inspect(|aim| scene.brackets(*aim, Tokens::of(ui).keyword));
    }
    let click = board.click.as_ref().filter(|click| click.button == PointerButton::Primary)?;
    if wants_entity {
        click.entity.clone().map(Into::into)
    } else {
        Some(scene.position(click.at).into())
    }
}

/// The moment that the arguments are chosen from.
#[derive(Clone, Copy)]
pub struct Picker<'a> {
    pub state: &'a State,
    pub labels: &'a EntityLabels,
    /// Ends "Pick it ...".
    pub where_to_pick: &'static str,
}

impl Picker<'_> {
    /// A row for each argument. Says whether Enter was pressed in one that is typed in.
    pub fn fields(
        self,
        ui: &mut Ui,
        params: &[Param],
        args: &mut [Value],
        picking: &mut Option<usize>,
    ) -> bool {
        let was_typing = ui.ctx().text_edit_focused();
        for (index, param) in params.iter().enumerate().take(args.len()) {
            self.field(ui, param, args, index, picking);
        }
        let has_left = was_typing && !ui.ctx().text_edit_focused();
        has_left && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }

    /// A labelled row. `picking` is the index of the argument that a click in the picture fills in.
    pub fn field(
        self,
        ui: &mut Ui,
        param: &Param,
        args: &mut [Value],
        index: usize,
        picking: &mut Option<usize>,
    ) {
        widgets::field(ui, &param.name, |ui, width| {
            if self.control(ui, param, &mut args[index], width) {
                *picking = missing(args);
            }
            if matches!(param.kind, ParamType::Entity | ParamType::Position) {
                let (is_picked, label) = (
                    *picking == Some(index),
                    format!("Pick {} {}", param.name, self.where_to_pick),
                );
                let button = egui::Button::new(widgets::glyph(Icon::Crosshair)).selected(is_picked);
                if ui.add(button).accessible_name(&label).on_hover_text(label).clicked() {
                    *picking = (!is_picked).then_some(index);
                }
            }
        });
    }

    /// Says whether an entity or a position was given, which then needs no click.
    fn control(self, ui: &mut Ui, param: &Param, value: &mut Value, width: f32) -> bool {
        let (name, labels, beside_button, mut given) =
            (param.name.as_str(), self.labels, width - ROW - GAP * 2.0, false);
        match param.kind {
            ParamType::Entity => {
                let current = value.as_id().map_or("Choose…".into(), |id| labels.label(&id));
                let suited = self
                    .state
                    .entities()
                    .iter()
                    .filter(|it| param.kinds.is_empty() || param.kinds.contains(&it.kind));
                let entities = suited.map(|it| (it.id.clone(), labels.label(&it.id)));
                if let Some(id) = widgets::menu(ui, name, &current, beside_button, entities) {
                    (*value, given) = (id.into(), true);
                }
            }
            ParamType::Position => {
                let mut point = value.as_point().unwrap_or_default();
                let Point { x, y, .. } = &mut point;
                for (axis, coordinate) in [("x", x), ("y", y)] {
                    let field = DragValue::new(coordinate)
                        .speed(0.1)
                        .max_decimals(if labels.gridded { 0 } else { 2 });
                    let field = ui.add_sized([(beside_button - GAP) / 2.0, ROW], field);
                    given |= field.accessible_name(format!("{name} {axis}")).changed();
                }
                if given {
                    *value = point.into();
                }
            }
            ParamType::Number => {
                let mut number = value.as_number().unwrap_or_default();
                widgets::number_field(ui, name, &mut number);
                *value =
                    param.range.map_or(number, |[least, most]| number.max(least).min(most)).into();
            }
            ParamType::Text => {
                let mut text = value.as_text().map(|text| text.to_string()).unwrap_or_default();
                if param.choices.is_empty() {
                    widgets::text_field(ui, name, &mut text, "", width);
                } else {
                    widgets::choose(
                        ui,
                        name,
                        &mut text,
                        width,
                        param.choices.iter().map(|it| it.to_string()),
                    );
                }
                *value = text.into();
            }
            ParamType::Boolean => {
                let (current, choices) = (
                    value.as_bool().unwrap_or_default(),
                    [(true, "Yes".into()), (false, "No".into())],
                );
                *value = widgets::segments(ui, &current, choices).unwrap_or(current).into();
            }
        }
        given
    }
}
