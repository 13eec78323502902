//! The arguments of an action or a goal, filled in from fields or by clicking on the board.

use egui::{CursorIcon, DragValue, PointerButton, Ui};
use lucide_icons::Icon;

use super::Live;
use crate::{
    game::{Call, Name, Param, ParamType, Point, Value},
    ide::{
        picture::{Board, Scene, place},
        theme::{GAP, ROW, Tokens},
        widgets,
    },
};

pub struct CallForm {
    pub name: Name,
    params: Vec<Param>,
    /// One that is still to be given is null.
    args: Vec<Value>,
    /// The argument that a click on the board gives.
    picking: Option<usize>,
}

impl CallForm {
    pub fn new(name: &Name, params: &[Param]) -> Self {
        let first = |param: &Param| match param.kind {
            ParamType::Number => 1.into(),
            ParamType::Boolean => true.into(),
            ParamType::Text => param.choices.first().cloned().unwrap_or_default().into(),
            ParamType::Entity | ParamType::Position => Value::Null,
        };
        let args: Vec<Value> = params.iter().map(first).collect();
        Self {
            name: name.clone(),
            params: params.into(),
            picking: args.iter().position(|arg| *arg == Value::Null),
            args,
        }
    }

    /// `None` while an argument is missing.
    pub fn call(&self) -> Option<Call> {
        (!self.args.contains(&Value::Null)).then(|| Call::new(&self.name, self.args.clone()))
    }

    /// Whether clicks alone complete it, so that there is nothing to confirm.
    pub fn needs_only_clicks(&self) -> bool {
        self.params.iter().all(|param| matches!(param.kind, ParamType::Entity | ParamType::Position))
    }

    /// What a click on the board would give.
    pub fn prompt(&self) -> Option<String> {
        let param = self.params.get(self.picking?)?;
        Some(format!("Click {} for “{}” of {}. Escape cancels.", param.kind, param.name, self.name))
    }

    /// Takes a click on the board, and says whether it was the last that was needed.
    pub fn point(&mut self, ui: &Ui, board: &Board, scene: &mut Scene) -> bool {
        let colour = Tokens::of(ui).keyword;
        for (param, arg) in self.params.iter().zip(&self.args) {
            let entity = arg.as_text().filter(|_| param.kind == ParamType::Entity).and_then(|id| scene.spot(id));
            entity.or(arg.as_point().map(place)).inspect(|at| scene.brackets(*at, colour));
        }
        let Some(picking) = self.picking else { return false };
        let wants_entity = self.params[picking].kind == ParamType::Entity;
        if let Some(pointer) = board.pointer {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            let entity = board.hovered.as_ref().and_then(|(id, _)| scene.spot(id));
            let aim = if wants_entity { entity } else { Some(place(scene.position(pointer))) };
            aim.inspect(|aim| scene.brackets(*aim, colour));
        }
        let click = board.click.as_ref().filter(|click| click.button == PointerButton::Primary);
        let picked = click.and_then(|click| match wants_entity {
            true => click.entity.clone().map(Into::into),
            false => Some(scene.position(click.at).into()),
        });
        let Some(value) = picked else { return false };
        self.args[picking] = value;
        self.picking = self.args.iter().position(|arg| *arg == Value::Null);
        ui.ctx().request_repaint();
        self.picking.is_none()
    }

    pub fn fields(&mut self, ui: &mut Ui, live: &Live) {
        // It may stand in a list, whose rows lie closer than fields should.
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 6.0);
        for (place, param) in self.params.clone().iter().enumerate() {
            widgets::field(ui, &param.name, |ui, width| self.argument(ui, live, place, param, width));
        }
        ui.spacing_mut().item_spacing.y = gap;
    }

    fn argument(&mut self, ui: &mut Ui, live: &Live, place: usize, param: &Param, width: f32) {
        let (value, name, roster) = (&mut self.args[place], param.name.as_str(), &live.roster);
        let (beside_picker, mut chosen) = (width - ROW - GAP * 2.0, false);
        match param.kind {
            ParamType::Entity => {
                let current = value.as_id().map_or("Choose…".into(), |id| roster.label(&id));
                let entities = live.sight.state.entities().iter().map(|it| (it.id.clone(), roster.label(&it.id)));
                if let Some(id) = widgets::menu(ui, name, &current, beside_picker, entities) {
                    (*value, chosen) = (id.into(), true);
                }
            }
            ParamType::Position => {
                let mut point = value.as_point().unwrap_or_default();
                let Point { x, y, .. } = &mut point;
                for (axis, coordinate) in [("x", x), ("y", y)] {
                    let field = DragValue::new(coordinate).speed(0.1).max_decimals(2);
                    let field = ui.add_sized([(beside_picker - GAP) / 2.0, ROW], field);
                    chosen |= field.accessible_name(format!("{name} {axis}")).changed();
                }
                if chosen {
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
                if param.choices.is_empty() {
                    widgets::text_field(ui, name, &mut text, "", width);
                } else {
                    widgets::choose(ui, name, &mut text, width, param.choices.iter().map(|it| it.to_string()));
                }
                *value = text.into();
            }
            ParamType::Boolean => {
                let (current, choices) =
                    (value.as_bool().unwrap_or_default(), [(true, "Yes".into()), (false, "No".into())]);
                *value = widgets::segments(ui, &current, choices).unwrap_or(current).into();
            }
        }
        if chosen {
            self.picking = self.args.iter().position(|arg| *arg == Value::Null);
        }
        if matches!(param.kind, ParamType::Entity | ParamType::Position) {
            let (picking, label) = (self.picking == Some(place), format!("Pick {name} on the board"));
            let button = egui::Button::new(widgets::glyph(Icon::Crosshair)).selected(picking);
            if ui.add(button).accessible_name(&label).on_hover_text(label).clicked() {
                self.picking = (!picking).then_some(place);
            }
        }
    }
}
