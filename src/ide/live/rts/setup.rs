//! The terms of a game of the RTS.

use std::{
    any::Any,
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Ui;

use super::Rts;
use crate::{
    game::Error,
    ide::{
        arena::map_name,
        command::{Command, Desk, Topic},
        live::{Play, Purpose, Setup, Start},
        model::Model,
        widgets,
    },
    microrts::{BUILT_IN_MAPS, built_in_map, load_map, read_map},
    project::{Project, files},
    sandbox::rts::{Entrant, Map, Match, Player, Script, Side, own_units, planner_seed},
};

#[derive(Clone, Debug)]
pub struct RtsSetup {
    pub map: Map,
    pub opponent: Opponent,
    pub side: Side,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opponent {
    Script(Script),
    Library(PathBuf),
}

impl Opponent {
    /// The scripts, and then the project's libraries.
    pub fn all(project: &Project) -> impl Iterator<Item = Self> {
        let learned = project.libraries().map(|library| Self::Library(library.path.clone()));
        Script::ALL.into_iter().map(Self::Script).chain(learned)
    }

    pub fn name(&self) -> String {
        match self {
            Self::Script(script) => script.name().into(),
            Self::Library(path) => format!("{} (learned)", files::stem(path)),
        }
    }

    pub fn entrant(&self, project: &Project) -> Result<Entrant, Error> {
        let player = match self {
            Self::Script(script) => Player::Script(*script),
            Self::Library(path) => {
                let gone = || {
                    Error::new("this library is no longer in the project").in_file(path.display())
                };
                Player::Library(project.library(path).ok_or_else(gone)?.content.clone())
            }
        };
        Ok(Entrant { name: self.name(), player })
    }
}

impl RtsSetup {
    /// A library is rehearsed on another map than it was likely shown.
    pub fn first(purpose: Purpose) -> Result<Self, Error> {
        let map = load_map(BUILT_IN_MAPS[purpose as usize].0)?;
        Ok(Self { map, opponent: Opponent::Script(Script::Passive), side: 0, seed: 0 })
    }
}

/// The workspace's set-up on another map, which is copied into the project unless it is built in.
pub fn on_map(model: &mut Model, path: &Path) -> Result<RtsSetup, Error> {
    let setup = (&**model.setup() as &dyn Any).downcast_ref::<RtsSetup>().cloned();
    let setup = setup.ok_or_else(|| {
        Error::new("this is a map for the RTS, which is not the game here").in_file(path.display())
    })?;
    let mut map = model.project.map(path)?;
    if built_in_map(&map.name).is_none() {
        map.name = model.project.add_map(path)?.to_string_lossy().into();
    }
    Ok(RtsSetup { map, ..setup })
}

impl Setup for RtsSetup {
    fn title(&self) -> String {
        map_name(&self.map.name)
    }

    fn about(&self) -> String {
        format!("on {}, as player {} against {}", self.title(), self.side, self.opponent.name())
    }

    fn form(&self, ui: &mut Ui, Desk { model, out, .. }: Desk<'_>, purpose: Purpose) {
        let change = |setup| out.send(Play::Setup(Arc::new(setup)));
        widgets::field(ui, "Map", |ui, width| {
            let maps = model
                .maps()
                .map(|path| (Command::from(Play::Map(path.clone())), files::stem(&path)));
            let maps = maps.chain([(Topic::OpenMap.into(), "Open a microRTS map…".into())]);
            if let Some(command) = widgets::menu(ui, "Map", &self.title(), width, maps) {
                out.send(command);
            }
        });
        widgets::field(ui, "Side", |ui, _| {
            let chosen = widgets::segments(
                ui,
                &self.side,
                [0, 1].map(|side| (side, format!("Player {side}"))),
            );
            if let Some(side) = chosen {
                change(Self { side, ..self.clone() });
            }
        });
        widgets::field(ui, "Opponent", |ui, width| {
            let opponents = Opponent::all(&model.project).map(|it| (it.clone(), it.name()));
            let chosen = widgets::menu(ui, "Opponent", &self.opponent.name(), width, opponents);
            if let Some(opponent) = chosen {
                change(Self { opponent, ..self.clone() });
            }
        });
        if let Opponent::Script(script) = self.opponent {
            widgets::field(ui, "", |ui, _| widgets::note(ui, script.about()));
        }
        if purpose == Purpose::Rehearse {
            let mut seed = self.seed as f64;
            widgets::field(ui, "Seed", |ui, _| widgets::number_field(ui, "Seed", &mut seed));
            if seed != self.seed as f64 {
                change(Self { seed: seed as u64, ..self.clone() });
            }
        }
    }

    fn start(&self, project: &Project, purpose: Purpose) -> Result<Start, Error> {
        let Self { map, opponent, side, seed } = self;
        // A map of the project's may have been painted on since it was chosen.
        let painted = project.text(map.name.as_ref()).map(|text| read_map(&map.name, text));
        let painted = painted.transpose()?;
        let opponent = opponent.entrant(project)?.player;
        let mut game = Match::between(
            painted.as_ref().unwrap_or(map),
            &Player::Human,
            *side,
            &opponent,
            *seed,
        )?;
        if purpose == Purpose::Demonstrate {
            game = game.with_limit(i32::MAX);
        }
        let game = Box::new(Rts { game, side: *side, earlier: Vec::new() });
        Ok(Start { game, actors: own_units(), goal: None, seed: planner_seed(*seed, *side) })
    }
}

impl Model {
    /// The built-in maps by name, and the project's by path.
    pub fn maps(&self) -> impl Iterator<Item = PathBuf> {
        BUILT_IN_MAPS
            .iter()
            .map(|(name, _)| name.into())
            .chain(self.project.maps().map(PathBuf::from))
    }
}
