//! A character's script, line by line.

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::SceneEdit;
use crate::{
    game::Name,
    ide::{
        behaviors::{ConditionEditor, Vocabulary},
        command::Desk,
        dialogs::{Buttons, Form},
        model::Model,
        stage::call_fields,
        theme::{GAP, ROW},
        widgets,
    },
    sandbox::stage::{Line, Piece, Scene, Stage},
};

pub fn lines(ui: &mut Ui, desk: Desk<'_>, scene: &Scene, piece: &mut Piece) {
    let (game, mut removed, mut raised) = (desk.model.game(), None, None);
    if piece.script.is_empty() {
        widgets::note(ui, "A character with a script plays it by itself, line after line.");
    }
    for (place, line) in piece.script.iter_mut().enumerate() {
        let name = format!("Line {}", place + 1);
        ui.push_id(place, |ui| {
            let heading = |ui: &mut Ui| widgets::title(ui, format!("{}. {}", place + 1, line.call.name));
            widgets::line(ui, heading, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                removed = widgets::tool(ui, Icon::X, &format!("Remove {name}")).clicked().then_some(place).or(removed);
                let up =
                    ui.add_enabled_ui(place > 0, |ui| widgets::tool(ui, Icon::ArrowUp, &format!("Move {name} up")));
                raised = up.inner.clicked().then_some(place).or(raised);
                desk.out.on(
                    widgets::tool(ui, Icon::Funnel, &format!("Condition of {name}")),
                    SceneEdit::AskCondition(place),
                );
            });
            let params = game.action(&line.call.name).map_or(&[][..], |action| &action.params);
            call_fields::arguments(ui, &name, scene, params, &mut line.call);
            widgets::field(ui, "starts", |ui, width| {
                let fields = [("from tick ", "first tick", &mut line.at), ("after ", "pause", &mut line.wait)];
                for (prefix, what, ticks) in fields {
                    ui.add_sized([(width - GAP) / 2.0, ROW], DragValue::new(ticks).prefix(prefix))
                        .accessible_name(format!("{name} {what}"));
                }
            });
            line.when.iter().for_each(|condition| drop(widgets::note(ui, format!("Waits until {condition}"))));
        });
    }
    raised.into_iter().for_each(|place| piece.script.swap(place - 1, place));
    removed.into_iter().for_each(|place| drop(piece.script.remove(place)));
    let actions = game.actions.iter().map(|action| (action, action.name.to_string()));
    if let Some(action) = widgets::menu(ui, "Add a line", "Add a line…", ui.available_width(), actions) {
        piece.script.push(Line::new(call_fields::first_call(scene, &piece.id, &action.name, &action.params)));
    }
}

/// Asks what a line waits for.
pub struct ConditionForm {
    scene: Scene,
    actor: Name,
    line: usize,
    editor: ConditionEditor,
}

impl ConditionForm {
    pub fn new(model: &Model, piece: &Piece, line: usize) -> Option<Self> {
        let scene = model.open_scene()?.clone();
        let world = Stage::new(&scene).map_or_else(|_| scene.sketch(), |stage| stage.world());
        let editor = ConditionEditor::new(
            "Condition",
            Vocabulary::of_states(model.game(), [&world]),
            piece.script.get(line)?.when.as_ref(),
        );
        Some(Self { scene, actor: piece.id.clone(), line, editor })
    }

    fn change(&self, when: Option<crate::game::Expr>) -> SceneEdit {
        let mut scene = self.scene.clone();
        scene
            .piece_mut(&self.actor)
            .and_then(|piece| piece.script.get_mut(self.line))
            .into_iter()
            .for_each(|line| line.when = when.clone());
        SceneEdit::Change { label: format!("change the script of {}", self.actor), scene: scene.into(), goes_on: false }
    }
}

impl Form for ConditionForm {
    fn title(&self) -> String {
        format!("Line {} waits until", self.line + 1)
    }

    fn width(&self) -> f32 {
        620.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let condition = self.editor.show(ui, &[]);
        let save = condition.map(|it| self.change(Some(it).filter(|it| *it != crate::game::Expr::TRUE)));
        Buttons { delete: Some(self.change(None).into()), ..Buttons::confirm(Icon::Check, "Save", save) }
    }
}
