//! The form that corrects an action's arguments, such as a typo in a spoken line.

use egui::{Key, Ui};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, TraceView};
use crate::{
    game::{Call, Param, Value},
    ide::{annotation::AnnotationCommand, argument::Picker, model::Model, widgets},
    trace::{ActionId, ShownAction},
};

pub struct ActionDraft {
    id: ActionId,
    call: Call,
    /// The argument that a click in the picture gives.
    picking: Option<usize>,
}

impl ActionDraft {
    /// The parameter that waits for a click in the picture.
    pub fn wanted<'a>(&self, model: &'a Model) -> Option<&'a Param> {
        model.game().action(&self.call.name)?.params.get(self.picking?)
    }

    pub fn pick(&mut self, value: Value) {
        if let Some(arg) = self.picking.take().and_then(|index| self.call.args.get_mut(index)) {
            *arg = value;
        }
    }
}

/// The one selected action, if it has arguments and is stored as it is shown.
fn correctable(view: TraceView<'_>) -> Option<(&ShownAction, Call)> {
    let model = view.cx.model;
    let shown = model.focused().filter(|_| model.selection.actions.len() == 1)?;
    let call = model.game().conform_action(&shown.action).ok()?;
    let is_stored = view.trace_index.orders.keys_of(&shown.id).len() == 1
        && model.game().action(&call.name).is_some_and(|it| it.skill.is_none());
    (is_stored && !call.args.is_empty()).then_some((shown, call))
}

/// The button that opens the form. Gives the form once it is clicked.
pub(super) fn offer_correction(ui: &mut Ui, view: TraceView<'_>) -> Option<ActionDraft> {
    let (shown, call) = correctable(view)?;
    widgets::tool(ui, Icon::SquarePen, "Correct the action").clicked().then(|| {
        ui.ctx().request_repaint();
        ActionDraft { id: shown.id, call, picking: None }
    })
}

impl AnnotateWorkspace {
    /// Shows the form if it is open, and says whether it is.
    pub(super) fn correction(&mut self, ui: &mut Ui, view: TraceView<'_>) -> bool {
        let model = view.cx.model;
        let shown = model
            .focused()
            .filter(|it| self.correction.as_ref().is_some_and(|draft| draft.id == it.id));
        let entry = shown.and_then(|it| view.trace.entries.get(view.trace_index.row(it.id)?.entry));
        let (Some(mut draft), Some(shown), Some(entry)) = (self.correction.take(), shown, entry)
        else {
            return false;
        };
        let mut stays = true;
        widgets::section(ui, &format!("Correct {}", draft.call.name), |ui| {
            let picker = Picker {
                state: &entry.tick.state,
                labels: &view.trace_index.labels,
                where_to_pick: "in the picture",
            };
            let params = model.game().action(&draft.call.name).map_or(&[][..], |it| &it.params);
            let is_entered = picker.fields(ui, params, &mut draft.call.args, &mut draft.picking);
            widgets::note(
                ui,
                "This changes what is learned. The pictures stay as they were recorded.",
            );
            ui.horizontal(|ui| {
                let pressed = |ui: &Ui, key| view.cx.has_keys && ui.input(|it| it.key_pressed(key));
                if widgets::primary(ui, Icon::Check, "Correct").clicked()
                    || is_entered
                    || pressed(ui, Key::Enter)
                {
                    let mut action = shown.action.clone();
                    for (param, value) in params.iter().zip(&draft.call.args) {
                        action.args.set(&param.name, value.clone());
                    }
                    view.cx.out.send(AnnotationCommand::Correct(draft.id, action));
                    stays = false;
                }
                stays &= !ui.button("Cancel").clicked() && !pressed(ui, Key::Escape);
            });
        });
        self.correction = stays.then_some(draft);
        true
    }
}
