//! Commands for the game that is being demonstrated or watched, and its clock.

use std::path::PathBuf;

use super::{Demonstration, Live, Opponent, SPEEDS};
use crate::{
    exchange::microrts::{built_in_map, load_map},
    game::Error,
    ide::{
        App,
        command::{Request, Select},
        model::{Model, Workspace},
    },
    sandbox::rts::{Order, Player, Side, UnitId},
};

/// For the game in the workspace that is shown.
#[derive(Clone, Debug)]
pub enum Play {
    /// A built-in map's name, or a map file.
    Map(PathBuf),
    Opponent(Opponent),
    Side(Side),
    Record {
        name: String,
    },
    Run,
    Order(UnitId, Order),
    TogglePause,
    Step,
    /// One of the speeds, by its place.
    Speed(usize),
    Faster(isize),
    /// Ends a recording and turns to annotating it, or ends a run.
    Finish,
    /// Clears the board of a game that is over.
    Clear,
}

impl Request for Play {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        app.play(self)
    }
}

impl App {
    fn play(&mut self, play: Play) -> Result<(), Error> {
        let model = self.model()?;
        match play {
            Play::Map(path) => {
                let mut map = load_map(&path)?;
                if built_in_map(&map.name).is_none() {
                    map.name = model.project.add_map(&path)?.to_string_lossy().into();
                }
                clear(model).setup_mut().map = map;
            }
            Play::Opponent(opponent) => clear(model).setup_mut().opponent = opponent,
            Play::Side(side) => clear(model).setup_mut().side = side,
            Play::Clear => {
                clear(model);
            }
            Play::Record { name } => {
                model.games.demonstration = Some(Demonstration::start(&model.project, model.setup(), &name)?);
                self.status.clear();
            }
            Play::Run => {
                let library = model.library()?;
                let mut run = Live::new(&model.project, model.setup(), &Player::Library(library.library.clone()))?;
                run.speed = model.games.run.as_ref().map_or(2, |last| last.speed);
                model.games.run = Some(run);
            }
            Play::Order(unit, order) => {
                // A misclick in the heat of a game deserves a word, and no more.
                let refusal = model.games.demonstration.as_mut().and_then(|game| game.order(unit, order).err());
                self.status = refusal.map(|error| format!("No order given: {error}")).unwrap_or_default();
            }
            Play::Finish if model.workspace == Workspace::Rehearse => model.games.run = None,
            Play::Finish => {
                let kept = self.close_recording()?;
                let model = self.model()?;
                if model.games.demonstration.take().is_some() && kept {
                    model.workspace = Workspace::Annotate;
                }
            }
            Play::TogglePause => model.live_mut().into_iter().for_each(|live| live.paused = !live.paused),
            Play::Step => model.live_mut().into_iter().for_each(Live::step),
            Play::Speed(speed) => model.live_mut().into_iter().for_each(|live| live.speed = speed),
            Play::Faster(steps) => {
                if let Some(live) = model.live_mut() {
                    live.speed = live.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
                }
            }
        }
        Ok(())
    }

    /// Lets time pass in the game that is shown.
    pub(in crate::ide) fn advance(&mut self, seconds: f32) {
        let Some(model) = &mut self.model else { return };
        if let Some(live) = model.live_mut().filter(|live| live.is_running()) {
            live.elapse(seconds);
            self.ctx.request_repaint();
        }
        model.games.run.iter_mut().for_each(|run| run.catch_up(|_| {}));
        let Some(game) = model.games.demonstration.as_mut().filter(|game| game.is_recording()) else { return };
        let (written, over) = (game.catch_up(), game.live.finish().is_some());
        written.unwrap_or_else(|error| self.report(error));
        if over {
            let closed = self.close_recording();
            self.conclude(closed.map(drop));
        }
    }

    /// Ends the recording, if there is one, and selects its trace. Says whether it left one.
    pub(in crate::ide) fn close_recording(&mut self) -> Result<bool, Error> {
        let Some(model) = &mut self.model else { return Ok(false) };
        let Some(game) = &mut model.games.demonstration else { return Ok(false) };
        let (kept, path) = (game.close(&mut model.project)?, game.path.clone());
        self.status = match kept {
            true => format!("Recorded {}", model.project.shorten(&path)),
            false => "No order was given, so no trace was kept".into(),
        };
        if kept {
            model.select(Select::Trace(path));
        }
        Ok(kept)
    }
}

/// Takes the workspace's game off the board, unless it is being recorded.
fn clear(model: &mut Model) -> &mut Model {
    match model.workspace {
        Workspace::Rehearse => model.games.run = None,
        _ => {
            model.games.demonstration.take_if(|game| !game.is_recording());
        }
    }
    model
}
