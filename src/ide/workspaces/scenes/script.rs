//! A character's script, line by line.

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::commands::SceneEdit;
use crate::{
    game::Expr,
    ide::{
        condition::MenuVocabulary,
        context::ViewContext,
        dialogs::condition::ConditionForm,
        games::stage::call_fields,
        model::Model,
        theme::{GAP, ROW},
        widgets,
    },
    sandbox::stage::{Line, Piece, REPEATS_SCRIPT, Scene, Stage, is_key},
};

pub fn lines(ui: &mut Ui, cx: ViewContext<'_>, scene: &Scene, piece: &mut Piece) {
    let (game, mut removed, mut raised) = (cx.model.game(), None, None);
    if piece.script.is_empty() {
        widgets::note(ui, "A character with a script plays it by itself, line after line.");
    }
    for (index, line) in piece.script.iter_mut().enumerate() {
        let name = format!("Line {}", index + 1);
        ui.push_id(index, |ui| {
            let heading =
                |ui: &mut Ui| widgets::title(ui, format!("{}. {}", index + 1, line.call.name));
            widgets::line(ui, heading, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                removed = widgets::tool(ui, Icon::X, &format!("Remove {name}"))
                    .clicked()
                    .then_some(index)
                    .or(removed);
                let up = ui.add_enabled_ui(index > 0, |ui| {
                    widgets::tool(ui, Icon::ArrowUp, &format!("Move {name} up"))
                });
                raised = up.inner.clicked().then_some(index).or(raised);
                cx.out.on(
                    widgets::tool(ui, Icon::Funnel, &format!("Condition of {name}")),
                    SceneEdit::AskCondition(index),
                );
            });
            let params = game.action(&line.call.name).map_or(&[][..], |action| &action.params);
            call_fields::arguments(ui, &name, scene, params, &mut line.call);
            widgets::field(ui, "starts", |ui, width| {
                let fields = [
                    ("from tick ", "first tick", &mut line.at),
                    ("after ", "pause", &mut line.wait),
                ];
                for (prefix, what, ticks) in fields {
                    ui.add_sized([(width - GAP) / 2.0, ROW], DragValue::new(ticks).prefix(prefix))
                        .accessible_name(format!("{name} {what}"));
                }
            });
            if let Some(condition) = &line.when {
                drop(widgets::note(ui, format!("Waits until {condition}")));
            }
        });
    }
    if let Some(index) = raised {
        piece.script.swap(index - 1, index);
    }
    if let Some(index) = removed {
        drop(piece.script.remove(index));
    }
    let actions = game
        .actions
        .iter()
        .filter(|action| !is_key(&action.name))
        .map(|action| (action, action.name.to_string()));
    if let Some(action) =
        widgets::menu(ui, "Add a line", "Add a line…", ui.available_width(), actions)
    {
        piece.script.push(Line::new(call_fields::first_call(
            scene,
            &piece.id,
            &action.name,
            &action.params,
        )));
    }
    let mut repeats = piece.repeats_script();
    if !piece.script.is_empty() && ui.checkbox(&mut repeats, "Repeat the script").changed() {
        piece.attributes.set(REPEATS_SCRIPT, repeats);
    }
}

/// Asks what a line waits for.
pub fn condition_form(model: &Model, piece: &Piece, line: usize) -> Option<ConditionForm> {
    let (scene, actor, old) =
        (model.open_scene()?.clone(), piece.id.clone(), piece.script.get(line)?.when.as_ref());
    let world = Stage::new(&scene).map_or_else(|_| scene.sketch(), |stage| stage.world());
    let change = move |when: Option<Expr>| {
        let mut scene = scene.clone();
        if let Some(line) = scene.piece_mut(&actor).and_then(|piece| piece.script.get_mut(line)) {
            line.when = when.filter(|it| *it != Expr::TRUE);
        }
        SceneEdit::Change {
            label: format!("change the script of {actor}"),
            scene: scene.into(),
            joins_last_edit: false,
        }
    };
    let (vocabulary, delete) = (MenuVocabulary::of_states(model.game(), [&world]), change(None));
    let mut form =
        ConditionForm::new(format!("Line {} waits until", line + 1), vocabulary, old, move |it| {
            change(Some(it))
        });
    form.delete = Some(delete.into());
    Some(form)
}
