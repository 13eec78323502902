//! Fog of war: the world as one side knows it.

use std::{collections::BTreeMap, sync::Arc};

use super::{Cell, Player, Side, Unit, UnitId, World};
use crate::game::{
    Expr, Point, Terrain,
    fog::{Eye, LastSeen, Leads, Located, SearchMap, Sight},
};

/// The global that tells a side under fog that the game is not won, though it sees no enemy.
pub(super) const ENEMY_SURVIVES: &str = "enemy_survives";

impl Located for Unit {
    type Id = UnitId;

    fn id(&self) -> UnitId {
        self.id
    }

    fn position(&self) -> Option<Point> {
        Some(self.cell.into())
    }
}

/// What a side's view of the world has, besides the units that it knows of.
#[derive(Clone, Debug)]
pub struct Knowledge {
    /// The units that are out of sight, by rising id.
    remembered: Vec<UnitId>,
    /// For the side's units that move.
    leads: BTreeMap<UnitId, Leads>,
    pub(super) enemy_survives: bool,
}

impl World {
    /// Whether a side's view has this unit only as it was last seen.
    pub fn is_remembered(&self, unit: UnitId) -> bool {
        self.knowledge.as_ref().is_some_and(|it| it.remembered.binary_search(&unit).is_ok())
    }

    /// Where a unit could go and look, in its side's view.
    pub fn leads(&self, unit: UnitId) -> Option<Leads> {
        self.knowledge.as_ref()?.leads.get(&unit).copied()
    }

    /// A test of whether a side's units see a cell. Walls hide nothing.
    pub fn sight_of(&self, side: Side) -> impl Fn(Cell) -> bool + use<> {
        static OPEN: Terrain = Terrain { size: None, blocked: std::collections::BTreeSet::new() };
        let sight = self.sight(side, &OPEN);
        move |cell| sight.sees(cell.into())
    }

    fn sight<'a>(&self, side: Side, terrain: &'a Terrain) -> Sight<'a> {
        let eye =
            |unit: &Unit| Eye { at: unit.cell.into(), radius: self.type_of(unit).sight.into() };
        Sight { eyes: self.units_of(side).map(eye).collect(), terrain, walls_hide: false }
    }
}

/// What one side has seen of one game.
#[derive(Clone, Debug)]
pub struct SideMemory {
    side: Side,
    terrain: Arc<Terrain>,
    others: LastSeen<Unit>,
    search: SearchMap,
}

impl SideMemory {
    pub fn new(world: &World, side: Side) -> Self {
        let terrain = Arc::new(world.ground().terrain());
        Self { side, terrain, others: LastSeen::default(), search: SearchMap::default() }
    }

    /// The side's view: a world with its own units, those that it sees, and those that it
    /// remembers.
    pub fn view(&mut self, world: &World) -> World {
        let (side, sight) = (self.side, world.sight(self.side, &self.terrain));
        let mut units = world.units().to_vec();
        units.retain(|unit| sight.sees(unit.cell.into()));
        let others = units.iter().filter(|unit| unit.owner != Some(side)).copied().collect();
        self.others.update(world.time().into(), others, &sight, 0.0);
        let mut remembered: Vec<UnitId> = self.others.remembered().map(|unit| unit.id).collect();
        remembered.sort_unstable();
        // An id that another engine gave to one of the side's own units is no longer the old unit's.
        let is_own = |id| world.unit(id).is_some_and(|unit| unit.owner == Some(side));
        remembered.retain(|id| !is_own(*id));
        let out_of_sight = self.others.remembered().filter(|unit| !is_own(unit.id));
        units.extend(out_of_sight.map(|unit| Unit { pending: None, ..*unit }));

        let fixtures = units.iter().filter(|unit| !world.type_of(unit).moves);
        let leads = self.search.update(&sight, fixtures.map(|unit| unit.cell.into()));
        let walkers = world.units_of(side).zip(leads).filter(|(it, _)| world.type_of(it).moves);
        let leads = walkers.map(|(unit, leads)| (unit.id, leads)).collect();
        // Another engine hides the enemy itself, and asks for orders only while the game goes on.
        let enemy_survives =
            world.fog() == Fog::Applied || world.units().iter().any(|it| it.is_enemy_of(side));
        world.as_known(side, units, Knowledge { remembered, leads, enemy_survives })
    }
}

/// Whether a world is played under fog of war.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fog {
    #[default]
    Off,
    /// The world has every unit, and each side is shown those that it sees.
    On,
    /// The world comes from another engine, which left out what the side does not see.
    Applied,
}

impl Player {
    /// The player for a game under fog. A library keeps a copy of the game file, and one whose copy
    /// knows nothing of fog would take an empty view for a win.
    pub fn for_fog(&self) -> Self {
        let Self::Library(library) = self else { return self.clone() };
        let survives = Expr::Global(ENEMY_SURVIVES.into());
        let ignores_fog = |success: &Expr| !success.contains(|part| *part == survives);
        let outdated = library.game.goals.iter().position(|goal| {
            goal.name == "WinGame" && goal.success.as_ref().is_some_and(ignores_fog)
        });
        let mut library = library.clone();
        if let Some(index) = outdated {
            let success = &mut Arc::make_mut(&mut library).game.goals[index].success;
            *success = Expr::all(success.take().into_iter().chain([survives.negated()]));
        }
        Self::Library(library)
    }
}
