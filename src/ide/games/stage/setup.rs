//! The set-up form of the stage.

use std::{any::Any, path::Path, sync::Arc};

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::call_fields;
use crate::{
    game::Name,
    ide::{
        command::PlayCommand,
        context::ViewContext,
        games::SetupForm,
        model::Model,
        scenes::SceneCommand,
        theme::{GAP, ROW},
        widgets,
    },
    live::{
        PlayMode, Setup,
        stage::{PlayedBy, StageGame, StageSetup},
    },
    project::{Project, files, scenes::SCENE_ENDING},
    sandbox::stage::{Kind, Piece, Scene},
};

const LATEST_START: u32 = 3000;

impl SetupForm for StageSetup {
    fn form(&self, ui: &mut Ui, cx: ViewContext<'_>, purpose: PlayMode) {
        let (project, mut new) = (&cx.model.project, self.clone());
        new.scene = self.path(project);
        widgets::field(ui, "Scene", |ui, width| {
            let scenes = project.texts(SCENE_ENDING).map(|text| (text.path.clone(), text.name()));
            let chosen = widgets::menu(ui, "Scene", &new.title(), width, scenes);
            if let Some(path) = chosen {
                new = Self { scene: Some(path), ..Self::default() };
            }
        });
        // The preview has read the scene already, unless it could not start.
        let shown = cx.model.preview().and_then(|preview| preview.ok()?.game_as::<StageGame>());
        match shown.filter(|_| new.scene == self.scene && self.start.is_none()) {
            Some(game) => fields(&mut new, ui, cx, game.stage().scene(), purpose),
            None => {
                if let Ok(scene) = &new.read(project) {
                    fields(&mut new, ui, cx, scene, purpose);
                }
            }
        }
        let terms = |it: &Self| {
            (
                it.scene.clone(),
                it.actor.clone(),
                it.start,
                it.parts.clone(),
                it.shows_only_known,
                it.from,
                it.moment.is_some(),
            )
        };
        if terms(&new) != terms(self) {
            cx.out.send(PlayCommand::Setup(shared(new.finished(project))));
        }
    }

    fn following(&self, project: &Project, old: &Path, new: &Path) -> Option<Arc<dyn SetupForm>> {
        let mut setup = self.clone();
        let takes = setup.parts.values_mut().filter_map(|part| match part {
            PlayedBy::Take(path) => Some(path),
            _ => None,
        });
        for path in takes.chain(&mut setup.scene).filter(|path| *path == old) {
            *path = new.into();
        }
        Some(shared(setup.finished(project)))
    }
}

#[expect(
    clippy::arc_with_non_send_sync,
    reason = "every set-up is shared so, and stays on the window's thread"
)]
pub fn shared(setup: StageSetup) -> Arc<dyn SetupForm> {
    Arc::new(setup)
}

/// `None` for the set-up of another game.
pub fn of_stage(setup: &Arc<dyn SetupForm>) -> Option<&StageSetup> {
    (&**setup as &dyn Any).downcast_ref()
}

/// A character's menu of parts, and the arguments of its goal.
fn part_fields(
    setup: &mut StageSetup,
    ui: &mut Ui,
    model: &Model,
    scene: &Scene,
    piece: &Piece,
    rehearsed: bool,
) {
    let (id, name, mut part) =
        (&piece.id, format!("Part of {}", piece.title()), setup.part(scene, &piece.id));
    let label = |part: &PlayedBy| match part {
        PlayedBy::Script | PlayedBy::Role if rehearsed => "The library's top goal".into(),
        PlayedBy::Script => {
            if piece.script.is_empty() { "Stands by" } else { "Follows its script" }.into()
        }
        PlayedBy::Role => format!("Role: {}", scene.cast.part(id).map_or("", |part| &part.role)),
        PlayedBy::Take(path) => format!("Take: {}", files::stem(path)),
        PlayedBy::Goal(goal) => format!("Goal: {}", goal.name),
    };
    let is_own = |trace: &crate::trace::Trace| {
        trace.actions().next().is_some_and(|(_, it)| it.action.actor == *id)
    };
    let takes = model
        .project
        .traces()
        .filter(|trace| is_own(&trace.content))
        .map(|it| PlayedBy::Take(it.path.clone()));
    let played =
        scene.cast.part(id).map(|_| PlayedBy::Role).into_iter().chain(takes).filter(|_| !rehearsed);
    let is_learned = |name: &Name| {
        model.project.libraries().any(|it| it.content.behaviors_for(name).next().is_some())
    };
    let goals = model.game().goals.iter().filter(|goal| is_learned(&goal.name));
    let goals = goals
        .map(|goal| PlayedBy::Goal(call_fields::first_call(scene, id, &goal.name, &goal.params)));
    let choices = [PlayedBy::Script]
        .into_iter()
        .chain(played)
        .chain(goals)
        .map(|part| (part.clone(), label(&part)));
    let heading = if rehearsed { "Pursues" } else { piece.title() };
    let chosen = widgets::field(ui, heading, |ui, width| {
        widgets::menu(ui, &name, &label(&part), width, choices)
    });
    part = chosen.unwrap_or(part);
    if let PlayedBy::Goal(goal) = &mut part
        && let Some(known) = model.game().goal(&goal.name)
    {
        ui.indent(id, |ui| call_fields::arguments(ui, &name, scene, &known.params, goal));
    }
    if part != setup.part(scene, id) {
        setup.parts.insert(id.clone(), part);
    }
}

fn fields(
    setup: &mut StageSetup,
    ui: &mut Ui,
    ViewContext { model, out, .. }: ViewContext<'_>,
    scene: &Scene,
    purpose: PlayMode,
) {
    let Some(actor) = setup.actor(scene) else { return };
    widgets::field(ui, "Play as", |ui, width| {
        let all = scene
            .of_kind(Kind::Character)
            .filter(|it| it.at.is_some())
            .map(|it| (&it.id, scene.label(it)));
        let chosen = widgets::menu(ui, "Play as", &scene.label(actor), width, all);
        if let Some(id) = chosen {
            (setup.actor, setup.start) = (Some(id.clone()), None);
        }
    });
    if purpose == PlayMode::Rehearse {
        part_fields(setup, ui, model, scene, actor, true);
    }
    widgets::field(ui, "Show", |ui, _| {
        let choices = [(false, "Everything".into()), (true, "What is known".into())];
        setup.shows_only_known = widgets::segments(ui, &setup.shows_only_known, choices)
            .unwrap_or(setup.shows_only_known);
    });
    if let Some(moment) = &setup.moment {
        widgets::note(
            ui,
            format!("This take goes on from the paused moment at tick {}.", moment.stage.time()),
        );
        setup
            .moment
            .take_if(|_| widgets::button(ui, Icon::SkipBack, "From the beginning").clicked());
        return;
    }
    widgets::field(ui, "Starts at", |ui, width| {
        let before = setup.start.or(actor.at).unwrap_or_default();
        let mut cell = before;
        call_fields::pair(
            ui,
            ["x", "y"].map(|axis| format!("Starts at {axis}")),
            &mut cell,
            0,
            width,
        );
        if cell != before {
            setup.start = Some(cell);
        }
    });
    widgets::field(ui, "From tick", |ui, width| {
        let field =
            DragValue::new(&mut setup.from).range(0..=LATEST_START).update_while_editing(false);
        let tip = "The others play up to this tick first, so that a take can show a reaction";
        ui.add_sized([width.min(80.0), ROW], field).accessible_name("From tick").on_hover_text(tip);
    });
    ui.add_space(GAP / 2.0);
    widgets::aside(
        ui,
        if setup.from > 0 {
            "Who plays each part, and yours until then"
        } else {
            "Who plays the others"
        },
    );
    let leads_in = setup.from > 0 && purpose == PlayMode::Demonstrate;
    for piece in scene.of_kind(Kind::Character).filter(|piece| piece.id != actor.id || leads_in) {
        part_fields(setup, ui, model, scene, piece, false);
    }
    if purpose == PlayMode::Demonstrate && !scene.cast.parts.is_empty() {
        let play = SceneCommand::Perform(setup.path(&model.project), Some(actor.id.clone()));
        let tip = "Play the scene as a player would, with everyone else in their role";
        out.on(widgets::button(ui, Icon::Drama, "Play with the cast").on_hover_text(tip), play);
    }
}
