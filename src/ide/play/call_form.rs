//! The arguments of an action or a goal, filled in from fields or by clicking on the board.

use egui::Ui;

use super::LiveView;
use crate::{
    game::{Call, Name, Param, ParamType, Value},
    ide::{
        argument::{self, Picker},
        picture::{Board, Drawing, to_pos2},
        theme::Tokens,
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
        let args: Vec<Value> = params.iter().map(argument::first).collect();
        Self { name: name.clone(), params: params.into(), picking: argument::missing(&args), args }
    }

    /// `None` while an argument is missing.
    pub fn call(&self) -> Option<Call> {
        (!self.args.contains(&Value::Null)).then(|| Call::new(&self.name, self.args.clone()))
    }

    /// Whether clicks alone complete it, so that there is nothing to confirm.
    pub fn needs_only_clicks(&self) -> bool {
        self.params
            .iter()
            .all(|param| matches!(param.kind, ParamType::Entity | ParamType::Position))
    }

    /// What a click on the board would give.
    pub fn prompt(&self) -> Option<String> {
        let param = self.params.get(self.picking?)?;
        Some(format!("Click {} for “{}” of {}. Escape cancels.", param.kind, param.name, self.name))
    }

    /// Takes a click on the board, and says whether it was the last that was needed.
    pub fn point(&mut self, ui: &Ui, board: &Board, scene: &mut Drawing) -> bool {
        let colour = Tokens::of(ui).keyword;
        for (param, arg) in self.params.iter().zip(&self.args) {
            let entity = arg
                .as_text()
                .filter(|_| param.kind == ParamType::Entity)
                .and_then(|id| scene.anchor_of(id));
            entity.or(arg.as_point().map(to_pos2)).inspect(|at| scene.brackets(*at, colour));
        }
        let Some(picking) = self.picking else { return false };
        let Some(value) = argument::picked(ui, &self.params[picking], board, scene) else {
            return false;
        };
        self.args[picking] = value;
        self.picking = argument::missing(&self.args);
        ui.ctx().request_repaint();
        self.picking.is_none()
    }

    pub fn fields(&mut self, ui: &mut Ui, live: &LiveView) {
        // It may stand in a list, whose rows lie closer than fields should.
        let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 6.0);
        let picker = Picker {
            state: &live.summary.state,
            labels: &live.labels,
            where_to_pick: "on the board",
        };
        for (index, param) in self.params.iter().enumerate() {
            picker.field(ui, param, &mut self.args, index, &mut self.picking);
        }
        ui.spacing_mut().item_spacing.y = gap;
    }
}
