//! Where a project's library plays its levels, and how one of them is opened to be watched.

use std::{net::SocketAddr, sync::Arc};

use super::{Grid, StagePart, files};
use crate::{
    environment::{
        Attempt, DEFAULT_PATIENCE, Environment, Keep, OutsideLevels, Recording, RtsLevel,
        RtsLevels, StageLevels,
    },
    game::{Error, workers::DynWorkers},
    library::Library,
    live::{
        Setup,
        outside::OutsideSetup,
        rts::{Opponent, RtsSetup},
        stage::StageSetup,
    },
    project::Project,
    sandbox::rts::Script,
};

/// Only a game on this computer can ask for levels.
const HOST: &str = "127.0.0.1";

pub enum LevelSource {
    Rts(RtsLevels, Vec<Opponent>),
    Stage(Box<(StageLevels, StageSetup)>),
    Outside(OutsideLevels),
}

/// What is needed to watch a level.
#[derive(Clone)]
pub enum LevelStart {
    Rts(Box<RtsSetup>),
    Stage(Box<StageSetup>),
    /// An outside game's level as it went, since the game has left by the time it is shown.
    Recorded(u64, Arc<Recording>),
}

impl LevelSource {
    /// The RTS is played on the `grid`. The stage takes its part from `setup`, and an outside game
    /// its port.
    pub fn open(
        project: &Project,
        library: &Library,
        grid: &Grid,
        setup: &dyn Setup,
    ) -> Result<Self, Error> {
        if project.adapter().has_maps() {
            return Self::on_grid(project, grid);
        }
        match StagePart::of(setup, project, library)? {
            Some(part) => Self::on_stage(project, library, &part),
            None => {
                let port = OutsideSetup::of(setup).port;
                OutsideLevels::listen(HOST, port, DEFAULT_PATIENCE).map(Self::Outside)
            }
        }
    }

    pub fn on_stage(project: &Project, library: &Library, part: &StagePart) -> Result<Self, Error> {
        let (setup, StagePart { character, goal, .. }) = (part.setup(project)?, part.clone());
        let levels = StageLevels::new(&setup.read(project)?, library, Some(character), Some(goal))?;
        Ok(Self::Stage(Box::new((levels, setup))))
    }

    fn on_grid(project: &Project, grid: &Grid) -> Result<Self, Error> {
        let grid = Grid { opponents: Self::opponents(grid), ..grid.clone() };
        let opponents = grid.opponents.iter().map(|name| files::opponent(project, name));
        let (opponents, rehearsal) =
            (opponents.collect::<Result<_, _>>()?, grid.rehearsal(project)?);
        Ok(Self::Rts(RtsLevels::new(rehearsal.maps, rehearsal.opponents)?, opponents))
    }

    /// The grid's opponents that fight back, if any does. Against the others, every defender would
    /// learn to attack.
    pub fn opponents(grid: &Grid) -> Vec<String> {
        let idle = [Script::Passive, Script::Random].map(|script| script.name());
        let mut fighting = grid.opponents.clone();
        fighting.retain(|name| !idle.contains(&name.as_str()));
        if fighting.is_empty() { grid.opponents.clone() } else { fighting }
    }

    pub fn environment(&self) -> &dyn Environment {
        match self {
            Self::Rts(levels, _) => levels,
            Self::Stage(stage) => &stage.0,
            Self::Outside(levels) => levels,
        }
    }

    /// Where an outside game is to ask for levels.
    pub fn address(&self) -> Option<SocketAddr> {
        match self {
            Self::Outside(levels) => levels.address(),
            _ => None,
        }
    }

    /// Plays as much of a level as it takes to show it, which for an outside game is all of it.
    pub fn start(
        &self,
        level: u64,
        library: &Library,
        workers: &DynWorkers<'_>,
    ) -> Result<LevelStart, Error> {
        match self {
            Self::Rts(levels, opponents) => {
                let RtsLevel { map, opponent, side } = levels.level(level)?;
                let gone = || Error::new(format!("{} is not on the grid", opponent.name));
                let opponent = opponents.iter().find(|it| it.name() == opponent.name);
                let opponent = opponent.ok_or_else(gone)?.clone();
                Ok(LevelStart::Rts(Box::new(RtsSetup { map, opponent, side, seed: level })))
            }
            Self::Stage(stage) => {
                let (levels, setup) = &**stage;
                let moment = Some(Arc::new(levels.start(level)));
                Ok(LevelStart::Stage(Box::new(StageSetup { moment, seed: level, ..setup.clone() })))
            }
            Self::Outside(levels) => {
                let library = Arc::new(library.for_shipping());
                let attempt = Attempt { library, level, keeps: Keep::Recording };
                let played = levels.play(&[attempt], workers, &|| {}).map_err(Error::new)?.pop();
                let played = played.transpose().map_err(|it| it.at(levels.level_name(level)))?;
                let empty = || Error::new(format!("the game started no agent in level {level}"));
                let recording = played.and_then(|it| it.recording).ok_or_else(empty)?;
                Ok(LevelStart::Recorded(level, Arc::new(recording)))
            }
        }
    }
}
