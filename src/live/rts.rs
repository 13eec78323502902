//! The RTS as a live game, and the settings with which a match starts.

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

use super::{Controller, GameEnding, LiveGame, PlayMode, Setup, StartedGame};
use crate::{
    game::{Action, Error, Name, State},
    microrts::{BUILT_IN_MAPS, load_map, read_map},
    project::{Project, files},
    sandbox::rts::{
        Cell, Entrant, Finish, Guide, Map, Match, Order, Player, Script, Side, Unit, UnitId, World,
        own_units, planner_seed,
    },
};

/// At the usual speed a worker crosses a cell in just under a second, which a person can keep up
/// with.
const CYCLES_A_SECOND: f32 = 12.0;

#[derive(Clone)]
pub struct RtsGame {
    pub game: Match,
    pub side: Side,
    /// The units a cycle ago.
    pub earlier: Vec<Unit>,
    /// Under fog, the world as the side knows it.
    view: Option<World>,
}

impl RtsGame {
    pub fn new(game: Match, side: Side) -> Self {
        let mut live = Self { game, side, earlier: Vec::new(), view: None };
        live.look();
        live
    }

    /// The world that the player is shown.
    pub fn world(&self) -> &World {
        self.view.as_ref().unwrap_or(self.game.world())
    }

    /// The cells that are out of the side's sight. Without fog there are none.
    pub fn hidden_cells(&self) -> Vec<Cell> {
        let Some(view) = &self.view else { return Vec::new() };
        let sees = view.sight_of(self.side);
        view.ground().cells().filter(|cell| !sees(*cell)).collect()
    }

    fn look(&mut self) {
        if let Cow::Owned(view) = self.game.seat(self.side).view(self.game.world()) {
            self.view = Some(view);
        }
    }

    pub fn unit(&self, id: &Name) -> Option<&Unit> {
        self.world().unit(id.parse().ok()?)
    }

    pub fn owns(&self, unit: &Unit) -> bool {
        unit.owner == Some(self.side)
    }

    pub fn order_of(&self, unit: UnitId, controller: &Controller) -> Option<Order> {
        Order::from_action(controller.doing(&name_of(unit))?, self.world())
    }

    /// What can still be spent, counting the orders that the next cycle gives.
    pub fn stock(&self, controller: &Controller) -> i32 {
        let mut ahead = self.game.seat(self.side).clone();
        for action in controller.orders() {
            if let Some((unit, order)) =
                self.unit(&action.actor).zip(Order::from_action(action, self.world()))
            {
                ahead.order(self.world(), unit.id, order).ok();
            }
        }
        ahead.stock(self.world())
    }

    pub fn action(&self, unit: &Unit, order: Order) -> Action {
        order.to_action(unit.id, self.world().table())
    }
}

pub fn name_of(unit: UnitId) -> Name {
    unit.to_string().into()
}

impl From<Finish> for GameEnding {
    fn from(finish: Finish) -> Self {
        match finish {
            Finish::Win => Self::Won,
            Finish::Draw => Self::Drawn,
            Finish::Loss => Self::Lost,
        }
    }
}

impl LiveGame for RtsGame {
    fn time(&self) -> f64 {
        self.world().time().into()
    }

    fn rate(&self) -> f32 {
        CYCLES_A_SECOND
    }

    fn step(&mut self, controller: &mut Controller) -> Result<bool, Error> {
        self.earlier = self.world().units().to_vec();
        let eager = controller.has_orders() || controller.is_due(self.time());
        self.game
            .step_guided(self.side, Guide { eager, decide: &mut |tick| controller.decide(tick) });
        self.look();
        Ok(true)
    }

    fn state(&self) -> State {
        self.game.state(self.side)
    }

    fn actors(&self) -> Vec<Name> {
        self.world().units_of(self.side).map(|unit| name_of(unit.id)).collect()
    }

    fn snapshot(&self) -> Box<dyn LiveGame> {
        Box::new(self.clone())
    }

    fn check(&self, action: &Action) -> Result<(), Error> {
        let known = self.unit(&action.actor).zip(Order::from_action(action, self.world()));
        let (unit, order) =
            known.ok_or_else(|| Error::new(format!("{action} is no order of this game")))?;
        order.check(self.world(), self.side, unit.id)
    }

    fn ending(&self) -> Option<GameEnding> {
        Some(Finish::of(self.game.result()?, self.side).into())
    }
}

#[derive(Clone, Debug)]
pub struct RtsSetup {
    /// It also says whether there is fog.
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
    /// The default set-up. The two modes have different maps, so that a library is rehearsed on one
    /// that it was not taught on.
    pub fn first(purpose: PlayMode) -> Result<Self, Error> {
        let map = load_map(BUILT_IN_MAPS[purpose as usize].0)?;
        Ok(Self { map, opponent: Opponent::Script(Script::Passive), side: 0, seed: 0 })
    }
}

impl Setup for RtsSetup {
    fn title(&self) -> String {
        files::stem(Path::new(&self.map.name))
    }

    fn about(&self) -> String {
        let fog = if self.map.has_fog() { " under fog" } else { "" };
        format!(
            "on {}{fog}, as player {} against {}",
            self.title(),
            self.side,
            self.opponent.name()
        )
    }

    fn start(&self, project: &Project, purpose: PlayMode) -> Result<StartedGame, Error> {
        let Self { map, opponent, side, seed } = self;
        // A map of the project's may have been painted on since it was chosen.
        let painted = project.text(map.name.as_ref()).map(|text| read_map(&map.name, text));
        let painted = painted.transpose()?.map(|painted| painted.with_fog(map.has_fog()));
        let opponent = opponent.entrant(project)?.player;
        let mut game = Match::between(
            painted.as_ref().unwrap_or(map),
            &Player::Human,
            *side,
            &opponent,
            *seed,
        )?;
        if purpose == PlayMode::Demonstrate {
            game = game.with_limit(i32::MAX);
        }
        let game = Box::new(RtsGame::new(game, *side));
        Ok(StartedGame { game, actors: own_units(), goal: None, seed: planner_seed(*seed, *side) })
    }
}

/// A map of the project as it now is, which its file may not yet be; or else a built-in map or a
/// map file.
pub fn project_map(project: &Project, path: &Path) -> Result<Map, Error> {
    let Some(text) = project.text(path) else { return load_map(path) };
    read_map(&path.to_string_lossy(), text).map_err(|error| error.in_file(path.display()))
}
