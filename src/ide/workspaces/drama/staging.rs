//! Ties a drama to a scene: who the hero is, and which thing stands for each plot point.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::{DramaState, DramaWorkspace, fields, forms::DramaDialog};
use crate::{
    drama::DramaFile,
    editing::{
        drama::set_event,
        plot_events::fill_rooms,
        staging::{StagedScene, restaged},
    },
    game::{Error, Name},
    ide::{
        context::{CommandContext, ViewContext},
        games::stage,
        scenes::SceneCommand,
        widgets,
        workspace::Request,
    },
    project::{Edit, files, scenes::SCENE_ENDING},
    sandbox::{
        drama::Staging,
        stage::{Kind, Scene},
    },
};

const NO_THING: &str = "no thing";

#[derive(Clone)]
enum Restage {
    /// Moves the drama of this name to a scene, or to none.
    In(String, Option<PathBuf>),
    /// The label completes "Undo ...".
    Change(String, Staging),
}

impl Request for Restage {
    type Workspace = DramaWorkspace;

    fn carry_out(
        self,
        workspace: &mut DramaWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (model, state) = (&mut *cx.model, &mut workspace.state);
        let (project, staged) = (&mut model.project, state.staged.as_ref());
        match self {
            Self::In(_, path)
                if staged
                    .is_some_and(|it| Some(&it.path) == path.as_ref() && it.staging.is_ok()) => {}
            Self::In(drama, path) => {
                let mut edits = Vec::from_iter(
                    staged.map(|old| restaged(old.path.clone(), old.scene.clone(), None)),
                );
                if let Some(path) = path {
                    let text = project.text(&path).map_or("", |text| text.as_str());
                    let scene =
                        Scene::draft(text).map_err(|error| error.in_file(path.display()))?;
                    let staging = Staging::new(&drama, &scene);
                    if let Some((open, Ok(mut file))) =
                        state.open.as_ref().map(|it| (it, it.file.clone()))
                        && file.rooms.is_empty()
                    {
                        fill_rooms(&mut file, &scene, &staging.player);
                        edits.push(Edit::text(open.path.clone(), file.to_json()));
                    }
                    edits.push(restaged(path, scene, Some(&staging)));
                }
                project.edit(format!("choose the scene of {drama}"), Edit::All(edits));
            }
            Self::Change(label, new) => {
                if let Some(edit) = staged.and_then(|staged| staged.edit(|staging| *staging = new))
                {
                    project.edit(label, edit);
                }
            }
        }
        Ok(())
    }
}

/// The section that chooses the scene and the hero.
pub(super) fn scene(ui: &mut Ui, cx: ViewContext<'_, DramaState>, file: &DramaFile) {
    let (ViewContext { model, out, .. }, staged) = (cx, cx.state.staged.as_ref());
    let tools = |ui: &mut Ui| match staged {
        Some(staged) => out.on(
            widgets::tool(ui, Icon::Pencil, "Edit the scene"),
            SceneCommand::Open(staged.path.clone()),
        ),
        None => out.on(widgets::tool(ui, Icon::Plus, "Make a scene"), SceneCommand::New),
    };
    widgets::section_with(ui, "Staging", tools, |ui| {
        let scenes =
            model.project.texts(SCENE_ENDING).map(|scene| (Some(scene.path.clone()), scene.name()));
        let current = staged.map_or("none".into(), |staged| files::stem(&staged.path));
        if let Some(path) =
            fields::pick(ui, "Scene", &current, [(None, "none".into())].into_iter().chain(scenes))
        {
            out.send(Restage::In(file.name.clone(), path));
        }
        match staged.map(|staged| (&staged.scene, &staged.staging)) {
            None => drop(widgets::note(
                ui,
                "A scene gives the drama its rooms, and what can happen in them. It stages one drama, so choosing it takes it from any other.",
            )),
            Some((_, Err(error))) => {
                widgets::failure(ui, &format!("{error}. Choose the scene again to start afresh."))
            }
            Some((scene, Ok(staging))) => {
                let characters = scene
                    .of_kind(Kind::Character)
                    .map(|it| (it.id.clone(), stage::label_of(scene, &it.id)));
                if let Some(player) = fields::pick(
                    ui,
                    "Played as",
                    &stage::label_of(scene, &staging.player),
                    characters,
                ) {
                    out.send(Restage::Change(
                        "choose the hero".into(),
                        Staging { player, ..staging.clone() },
                    ));
                }
            }
        }
    });
}

/// The menu that has a plot point happen with an event of the scene, or with `None` adds one.
pub(super) fn event_menu(
    ui: &mut Ui,
    cx: ViewContext<'_, DramaState>,
    file: &DramaFile,
    point: Option<usize>,
    width: f32,
) {
    let Some(StagedScene { events, .. }) = &cx.state.staged else { return };
    let when = point.and_then(|point| file.points[point].when.as_ref());
    let old = events.iter().find(|event| Some(&event.when) == when).map(|event| &event.words);
    let (name, current) = match point {
        None => ("Add from the scene".into(), "Add from the scene…"),
        Some(point) => (
            format!("{} happens when", file.points[point].name),
            old.map_or(
                if when.is_some() { "Its own condition holds" } else { "Choose what happens…" },
                |it| it,
            ),
        ),
    };
    let choices = events.iter().map(|event| (event, event.words.clone()));
    if let Some(event) = widgets::menu(ui, &name, current, width, choices) {
        cx.out.send(set_event(file, point, event, old));
    }
}

pub(super) fn show(ui: &mut Ui, cx: ViewContext<'_, DramaState>, file: &DramaFile) {
    scene(ui, cx, file);
    if let Some(StagedScene { scene, staging: Ok(staging), .. }) = &cx.state.staged {
        widgets::section(ui, "Plot points", |ui| {
            widgets::note(
                ui,
                "Each needs a condition. Its thing is what the manager hides or moves.",
            );
            for index in 0..file.points.len() {
                ui.push_id(index, |ui| point(ui, cx, file, index, scene, staging));
            }
        });
    }
}

fn point(
    ui: &mut Ui,
    cx: ViewContext<'_, DramaState>,
    file: &DramaFile,
    index: usize,
    scene: &Scene,
    old: &Staging,
) {
    let (name, has_condition) = (&file.points[index].name, file.points[index].when.is_some());
    let condition = |ui: &mut Ui| {
        cx.out.on(
            widgets::tool(ui, Icon::Funnel, &format!("Condition of {name}")),
            DramaDialog::Condition(index),
        );
        (!has_condition).then(|| widgets::aside(ui, "no condition yet"))
    };
    widgets::line(ui, |ui| ui.add(egui::Label::new(name).truncate()), condition);
    event_menu(ui, cx, file, Some(index), ui.available_width());
    let (thing, mut waits) = (old.things.get(name), old.waiting.contains(name));
    let mut chosen: Option<Option<Name>> = None;
    let menu = |ui: &mut Ui| {
        let movable =
            scene.things.iter().filter(|piece| !matches!(piece.kind, Kind::Room | Kind::Door));
        let things =
            movable.map(|piece| (Some(piece.id.clone()), stage::label_of(scene, &piece.id)));
        let current = thing.map_or(NO_THING.into(), |id| stage::label_of(scene, id));
        let choices = [(None, NO_THING.into())].into_iter().chain(things);
        chosen =
            widgets::menu(ui, &format!("Thing of {name}"), &current, ui.available_width(), choices);
    };
    widgets::line(ui, menu, |ui| {
        let tick = ui.add_enabled(thing.is_some(), egui::Checkbox::new(&mut waits, "Waits"));
        tick.accessible_name(format!("{name} waits"))
            .on_hover_text("It stays offstage until what this comes after has happened")
    });
    if chosen.is_some() || waits != old.waiting.contains(name) {
        let (thing, mut new) = (chosen.unwrap_or(thing.cloned()), old.clone());
        new.follow_point(name, None);
        new.waiting.extend((waits && thing.is_some()).then(|| name.clone()));
        new.things.extend(thing.map(|id| (name.clone(), id)));
        cx.out.send(Restage::Change(format!("stage {name}"), new));
    }
}
