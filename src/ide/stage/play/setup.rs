//! The terms of a take: the scene, the author's character, and what plays each of the others.

use std::{
    any::Any,
    cell::RefCell,
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::{StageGame, lead_in::LeadIn};
use crate::{
    game::{Call, Error, Name, ParamType},
    ide::{
        command::{Desk, Play},
        live::{Purpose, Setup, Start},
        model::Model,
        stage::{SCENE_ENDING, SceneEdit, call_fields, first_scene, library_for},
        theme::{GAP, ROW},
        widgets,
    },
    planner::Actors,
    project::{Project, files},
    sandbox::stage::{Cell, Ensemble, Kind, Layer, Piece, Scene, mystery},
};

const LATEST_START: u32 = 3000;

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Script,
    Role,
    Take(PathBuf),
    Goal(Call),
}

#[derive(Clone, Debug, Default)]
pub struct StageSetup {
    /// Left out, the project's first, or else the built-in mystery.
    scene: Option<PathBuf>,
    /// Left out, the first that is playable.
    actor: Option<Name>,
    /// Left out, where the scene has that character.
    start: Option<Cell>,
    parts: BTreeMap<Name, Part>,
    /// Everyone with a role plays it, unless `parts` says otherwise.
    in_roles: bool,
    blinkered: bool,
    /// Until this tick, the author's character is played by its part too.
    from: u32,
    /// A paused moment, to go on from in place of the scene's beginning.
    moment: Option<Arc<Ensemble>>,
    /// For the header of a trace.
    names: String,
    /// The ticks before `from`, as far as they have been played.
    pub(super) lead_in: RefCell<LeadIn>,
}

pub fn setup(project: &Project) -> Result<Arc<dyn Setup>, Error> {
    Ok(StageSetup { scene: first_scene(project), ..StageSetup::default() }.finished(project))
}

impl StageSetup {
    /// For playing a scene as a player would: the others in their roles, and only what the character knows in view.
    pub fn party(project: &Project, scene: Option<PathBuf>, actor: Option<Name>) -> Arc<dyn Setup> {
        Self { scene, actor, in_roles: true, blinkered: true, ..Self::default() }.finished(project)
    }

    /// For a new take from where a game stands.
    pub(super) fn from_moment(model: &Model, game: &StageGame, actor: Name) -> Arc<dyn Setup> {
        let before =
            (&**model.setup() as &dyn Any).downcast_ref::<Self>().cloned().unwrap_or_default();
        let moment = Some(Arc::new(game.ensemble.clone()));
        Self { actor: Some(actor), start: None, moment, blinkered: game.blinkered, ..before }
            .finished(&model.project)
    }

    /// How many ticks are played before the take begins.
    pub(super) fn leading_ticks(&self) -> u32 {
        if self.moment.is_some() { 0 } else { self.from }
    }

    #[expect(
        clippy::arc_with_non_send_sync,
        reason = "every set-up is shared so, and stays on the window's thread"
    )]
    fn finished(self, project: &Project) -> Arc<dyn Setup> {
        let scene = self.read(project).unwrap_or_default();
        let actor = self.actor(&scene).map_or("nobody", Piece::title);
        Arc::new(Self {
            names: format!("in {}, as {actor}", self.title()),
            lead_in: RefCell::default(),
            ..self
        })
    }

    fn path(&self, project: &Project) -> Option<PathBuf> {
        let chosen = self.scene.clone().filter(|path| project.text(path).is_some());
        chosen.or_else(|| Some(project.texts(SCENE_ENDING).next()?.path.clone()))
    }

    fn read(&self, project: &Project) -> Result<Scene, Error> {
        if let Some(moment) = &self.moment {
            return Ok(moment.stage.scene().clone());
        }
        match self.path(project).and_then(|path| Some((project.text(&path)?, path))) {
            Some((text, path)) => {
                Scene::from_json(text).map_err(|error| error.in_file(path.display()))
            }
            None => mystery::scene(),
        }
    }

    fn actor<'a>(&self, scene: &'a Scene) -> Option<&'a Piece> {
        let characters = scene.of_kind(Kind::Character).filter(|piece| piece.at.is_some());
        characters.min_by_key(|piece| (Some(&piece.id) != self.actor.as_ref(), !piece.playable))
    }

    fn part(&self, scene: &Scene, id: &Name) -> Part {
        let usual =
            if self.in_roles && scene.cast.part(id).is_some() { Part::Role } else { Part::Script };
        self.parts.get(id).cloned().unwrap_or(usual)
    }

    /// The scene at its first tick.
    pub(super) fn ensemble(&self, project: &Project, purpose: Purpose) -> Result<Ensemble, Error> {
        let mut scene = self.read(project)?;
        if let Some((actor, start)) =
            self.actor(&scene).map(|actor| actor.id.clone()).zip(self.start)
            && let Some(actor) = scene.piece_mut(&actor)
        {
            actor.at = Some(start);
        }
        let scene = &scene;
        let library_plays =
            self.actor(scene).map(|actor| &actor.id).filter(|_| purpose == Purpose::Rehearse);
        let mut layers = BTreeMap::new();
        for id in scene.of_kind(Kind::Character).map(|piece| &piece.id) {
            let gone = |path: &Path| {
                Error::new("this take is no longer in the project").in_file(path.display())
            };
            let layer = match self.part(scene, id) {
                Part::Goal(_) if library_plays == Some(id) => Layer::Script,
                Part::Script => Layer::Script,
                Part::Role => Layer::Role,
                Part::Take(path) => {
                    Layer::Take(project.trace(&path).ok_or_else(|| gone(&path))?.content.clone())
                }
                Part::Goal(goal) => Layer::Goal(goal),
            };
            layers.insert(id, layer);
        }
        let layer = |id: &Name| layers.get(id).cloned().unwrap_or_default();
        Ensemble::new(scene, library_for(project, scene), 0, layer)
    }

    /// `ticks` are played here and now, unless the lead-in has been played in the background.
    fn start_after(&self, ticks: u32, project: &Project, purpose: Purpose) -> Result<Start, Error> {
        let scene = self.read(project)?;
        let nobody = || Error::new("this scene has no character on stage; place one in Scenes");
        let actor = self.actor(&scene).ok_or_else(nobody)?.id.clone();
        let ready =
            self.moment.as_deref().cloned().or_else(|| self.lead_in.borrow().played(project));
        let play = || {
            self.ensemble(project, purpose).map(|mut ensemble| {
                for _ in 0..ticks {
                    ensemble.step();
                }
                ensemble
            })
        };
        let ensemble = ready.map_or_else(play, Ok)?;
        let mut game = StageGame::new(ensemble, &actor, self.blinkered)?;
        let goal = match self.part(&scene, &actor) {
            Part::Goal(goal) if purpose == Purpose::Rehearse => Some(goal),
            _ => None,
        };
        if let Some(goal) = &goal {
            let params = project.game().goal(&goal.name).into_iter().flat_map(|goal| &goal.params);
            let things =
                params.zip(&goal.args).filter(|(param, _)| param.kind == ParamType::Entity);
            things
                .filter_map(|(_, id)| id.as_text())
                .try_for_each(|id| game.ensemble.stage.tell(game.who, id))?;
        }
        Ok(Start { game: Box::new(game), actors: Actors::These(vec![actor]), goal, seed: 0 })
    }

    /// A character's menu of parts, and the arguments of its goal.
    fn part_fields(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        scene: &Scene,
        piece: &Piece,
        rehearsed: bool,
    ) {
        let (id, name, mut part) =
            (&piece.id, format!("Part of {}", piece.title()), self.part(scene, &piece.id));
        let label = |part: &Part| match part {
            Part::Script | Part::Role if rehearsed => "The library's top goal".into(),
            Part::Script => {
                if piece.script.is_empty() { "Stands by" } else { "Follows its script" }.into()
            }
            Part::Role => format!("Role: {}", scene.cast.part(id).map_or("", |part| &part.role)),
            Part::Take(path) => format!("Take: {}", files::stem(path)),
            Part::Goal(goal) => format!("Goal: {}", goal.name),
        };
        let is_own = |trace: &crate::trace::Trace| {
            trace.actions().next().is_some_and(|(_, it)| it.action.actor == *id)
        };
        let takes = model
            .project
            .traces()
            .filter(|trace| is_own(&trace.content))
            .map(|it| Part::Take(it.path.clone()));
        let played =
            scene.cast.part(id).map(|_| Part::Role).into_iter().chain(takes).filter(|_| !rehearsed);
        let is_learned = |name: &Name| {
            model.project.libraries().any(|it| it.content.behaviors_for(name).next().is_some())
        };
        let goals = model.game().goals.iter().filter(|goal| is_learned(&goal.name));
        let goals = goals
            .map(|goal| Part::Goal(call_fields::first_call(scene, id, &goal.name, &goal.params)));
        let choices = [Part::Script]
            .into_iter()
            .chain(played)
            .chain(goals)
            .map(|part| (part.clone(), label(&part)));
        let heading = if rehearsed { "Pursues" } else { piece.title() };
        let chosen = widgets::field(ui, heading, |ui, width| {
            widgets::menu(ui, &name, &label(&part), width, choices)
        });
        part = chosen.unwrap_or(part);
        if let Part::Goal(goal) = &mut part
            && let Some(known) = model.game().goal(&goal.name)
        {
            ui.indent(id, |ui| call_fields::arguments(ui, &name, scene, &known.params, goal));
        }
        if part != self.part(scene, id) {
            self.parts.insert(id.clone(), part);
        }
    }

    fn fields(
        &mut self,
        ui: &mut Ui,
        Desk { model, out, .. }: Desk<'_>,
        scene: &Scene,
        purpose: Purpose,
    ) {
        let Some(actor) = self.actor(scene) else { return };
        widgets::field(ui, "Play as", |ui, width| {
            let all = scene
                .of_kind(Kind::Character)
                .filter(|it| it.at.is_some())
                .map(|it| (&it.id, call_fields::label(scene, it)));
            let chosen =
                widgets::menu(ui, "Play as", &call_fields::label(scene, actor), width, all);
            if let Some(id) = chosen {
                (self.actor, self.start) = (Some(id.clone()), None);
            }
        });
        if purpose == Purpose::Rehearse {
            self.part_fields(ui, model, scene, actor, true);
        }
        widgets::field(ui, "Show", |ui, _| {
            let choices = [(false, "Everything".into()), (true, "What is known".into())];
            self.blinkered =
                widgets::segments(ui, &self.blinkered, choices).unwrap_or(self.blinkered);
        });
        if let Some(moment) = &self.moment {
            widgets::note(
                ui,
                format!(
                    "This take goes on from the paused moment at tick {}.",
                    moment.stage.time()
                ),
            );
            self.moment
                .take_if(|_| widgets::button(ui, Icon::SkipBack, "From the beginning").clicked());
            return;
        }
        widgets::field(ui, "Starts at", |ui, width| {
            let before = self.start.or(actor.at).unwrap_or_default();
            let mut cell = before;
            call_fields::pair(
                ui,
                ["x", "y"].map(|axis| format!("Starts at {axis}")),
                &mut cell,
                0,
                width,
            );
            if cell != before {
                self.start = Some(cell);
            }
        });
        widgets::field(ui, "From tick", |ui, width| {
            let field =
                DragValue::new(&mut self.from).range(0..=LATEST_START).update_while_editing(false);
            let tip = "The others play up to this tick first, so that a take can show a reaction";
            ui.add_sized([width.min(80.0), ROW], field)
                .accessible_name("From tick")
                .on_hover_text(tip);
        });
        ui.add_space(GAP / 2.0);
        widgets::aside(
            ui,
            if self.from > 0 {
                "Who plays each part, and yours until then"
            } else {
                "Who plays the others"
            },
        );
        let leads_in = self.from > 0 && purpose == Purpose::Demonstrate;
        for piece in scene.of_kind(Kind::Character).filter(|piece| piece.id != actor.id || leads_in)
        {
            self.part_fields(ui, model, scene, piece, false);
        }
        if purpose == Purpose::Demonstrate && !scene.cast.parts.is_empty() {
            let play = SceneEdit::Perform(self.path(&model.project), Some(actor.id.clone()));
            let tip = "Play the scene as a player would, with everyone else in their role";
            out.on(widgets::button(ui, Icon::Drama, "Play with the cast").on_hover_text(tip), play);
        }
    }
}

impl Setup for StageSetup {
    fn title(&self) -> String {
        self.scene.as_deref().map_or(mystery::NAME.into(), files::stem)
    }

    fn about(&self) -> String {
        self.names.clone()
    }

    fn form(&self, ui: &mut Ui, desk: Desk<'_>, purpose: Purpose) {
        let (project, mut new) = (&desk.model.project, self.clone());
        new.scene = self.path(project);
        widgets::field(ui, "Scene", |ui, width| {
            let scenes = project.texts(SCENE_ENDING).map(|text| (text.path.clone(), text.name()));
            let chosen = widgets::menu(ui, "Scene", &new.title(), width, scenes);
            if let Some(path) = chosen {
                new = Self { scene: Some(path), ..Self::default() };
            }
        });
        // The preview has read the scene already, unless it could not start.
        let shown = desk.model.preview().and_then(|preview| preview.ok()?.game_as::<StageGame>());
        match shown.filter(|_| new.scene == self.scene && self.start.is_none()) {
            Some(game) => new.fields(ui, desk, game.stage().scene(), purpose),
            None => {
                if let Ok(scene) = &new.read(project) {
                    new.fields(ui, desk, scene, purpose);
                }
            }
        }
        let terms = |it: &Self| {
            (
                it.scene.clone(),
                it.actor.clone(),
                it.start,
                it.parts.clone(),
                it.blinkered,
                it.from,
                it.moment.is_some(),
            )
        };
        if terms(&new) != terms(self) {
            desk.out.send(Play::Setup(new.finished(project)));
        }
    }

    fn start(&self, project: &Project, purpose: Purpose) -> Result<Start, Error> {
        self.start_after(self.from, project, purpose)
    }

    fn preview(&self, project: &Project, purpose: Purpose) -> Option<Result<Start, Error>> {
        Some(self.start_after(0, project, purpose))
    }
}
