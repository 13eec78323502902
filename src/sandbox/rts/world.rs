use std::sync::Arc;

use super::{Cell, Fog, Ground, Pending, Primitive, UnitKind, UnitTable, UnitType, fog::Knowledge};
use crate::game::Error;

/// A player: 0 or 1.
pub type Side = usize;
pub type UnitId = u64;

/// A player's unit or building, or a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub id: UnitId,
    pub kind: UnitKind,
    /// A resource has none.
    pub owner: Option<Side>,
    pub cell: Cell,
    pub hp: i32,
    /// What a resource has left, or what a harvester carries.
    pub resources: i32,
    /// A unit without one is free to act.
    pub pending: Option<Pending>,
}

impl Unit {
    pub fn is_enemy_of(&self, side: Side) -> bool {
        self.owner.is_some_and(|owner| owner != side)
    }
}

/// What keeps a unit off a cell, as bits.
pub(super) mod obstacle {
    pub const WALL: u8 = 1;
    /// A building or a resource.
    pub const FIXTURE: u8 = 2;
    pub const WALKER: u8 = 4;
    /// A pending move or produce.
    pub const CLAIM: u8 = 8;
}

const NOBODY: u32 = u32::MAX;

/// One moment of a game, with the actions under way.
#[derive(Clone, Debug)]
pub struct World {
    ground: Arc<Ground>,
    table: Arc<UnitTable>,
    pub(super) time: i32,
    pub(super) stock: [i32; 2],
    pub(super) gathered: [i32; 2],
    /// By rising id.
    pub(super) units: Vec<Unit>,
    /// For each slot of the ground, the index in `units` of the unit that stands there.
    standing: Vec<u32>,
    pub(super) obstacles: Vec<u8>,
    turns: u64,
    fog: Fog,
    /// Only a side's view under fog has it.
    pub(super) knowledge: Option<Arc<Knowledge>>,
}

impl World {
    /// A world in which nothing is under way. Refuses units that are off the map, on one cell or of
    /// one id.
    pub fn new(
        ground: Arc<Ground>,
        table: Arc<UnitTable>,
        time: i32,
        stock: [i32; 2],
        mut units: Vec<Unit>,
    ) -> Result<Self, Error> {
        let mut obstacles = vec![obstacle::WALL; ground.slots()];
        for cell in ground.cells().filter(|cell| !ground.is_wall(*cell)) {
            obstacles[ground.slot(cell)] = 0;
        }
        let standing = vec![NOBODY; ground.slots()];
        let mut world = Self {
            ground,
            table,
            time,
            stock,
            gathered: [0; 2],
            units: Vec::new(),
            standing,
            obstacles,
            turns: 0,
            fog: Fog::Off,
            knowledge: None,
        };
        units.sort_by_key(|unit| unit.id);
        for unit in units {
            let refuse = |cause: String| Err(Error::new(cause).at(format!("unit {}", unit.id)));
            if !world.ground.contains(unit.cell) {
                let (width, height) = (world.ground.width(), world.ground.height());
                return refuse(format!(
                    "{} is off the map, which is {width} by {height}",
                    unit.cell
                ));
            }
            if let Some(other) = world.unit_at(unit.cell) {
                return refuse(format!("unit {} stands on {} too", other.id, unit.cell));
            }
            if world.units.last().is_some_and(|last| last.id == unit.id) {
                return refuse("two units have this id".into());
            }
            world.add(Unit { pending: None, ..unit });
        }
        Ok(world)
    }

    /// This world with only some units, which are on cells of their own, as one side's view.
    pub(super) fn as_known(&self, side: Side, mut units: Vec<Unit>, knowledge: Knowledge) -> Self {
        let mut view = Self { fog: Fog::Off, knowledge: Some(knowledge.into()), ..self.clone() };
        (view.stock[1 - side], view.gathered[1 - side]) = (0, 0);
        view.units.clear();
        view.standing.fill(NOBODY);
        for bits in &mut view.obstacles {
            *bits &= obstacle::WALL;
        }
        units.sort_by_key(|unit| unit.id);
        for unit in units {
            view.add(Unit { pending: None, ..unit });
            if let Some(pending) = unit.pending {
                view.start(view.units.len() - 1, pending.primitive, pending.start);
            }
        }
        view
    }

    #[inline]
    pub fn fog(&self) -> Fog {
        self.fog
    }

    pub fn set_fog(&mut self, fog: Fog) {
        self.fog = fog;
    }

    pub fn ground(&self) -> &Arc<Ground> {
        &self.ground
    }

    pub fn table(&self) -> &Arc<UnitTable> {
        &self.table
    }

    pub fn time(&self) -> i32 {
        self.time
    }

    /// What a side holds, including what it has promised.
    pub fn stock(&self, side: Side) -> i32 {
        self.stock[side]
    }

    /// All that a side has delivered so far.
    pub fn gathered(&self, side: Side) -> i32 {
        self.gathered[side]
    }

    /// By rising id.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    pub fn units_of(&self, side: Side) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter().filter(move |unit| unit.owner == Some(side))
    }

    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.index_of(id).map(|index| &self.units[index])
    }

    pub fn unit_at(&self, cell: Cell) -> Option<&Unit> {
        self.index_at(cell).map(|index| &self.units[index])
    }

    #[inline]
    pub fn type_of(&self, unit: &Unit) -> &UnitType {
        &self.table[unit.kind]
    }

    /// Of the units that fit, the one fewest steps from a cell; the oldest of equals.
    pub fn nearest(&self, from: Cell, fits: impl Fn(&Unit) -> bool) -> Option<&Unit> {
        let (mut best, mut least) = (None, i32::MAX);
        for unit in &self.units {
            let steps = if fits(unit) { unit.cell.steps_to(from) } else { i32::MAX };
            if steps < least {
                (best, least) = (Some(unit), steps);
            }
        }
        best
    }

    pub fn nearest_stockpile(&self, side: Side, from: Cell) -> Option<&Unit> {
        self.nearest(from, |unit| unit.owner == Some(side) && self.type_of(unit).is_stockpile)
    }

    /// Whether a cell is in the map, and has no wall and no unit.
    pub fn is_empty(&self, cell: Cell) -> bool {
        self.obstacles_at(cell) & !obstacle::CLAIM == 0
    }

    /// Whether a cell is empty, and no pending action will fill it.
    pub fn is_free(&self, cell: Cell) -> bool {
        self.obstacles_at(cell) == 0
    }

    /// Whether a wall, a building or a resource is on a cell.
    pub fn is_built_up(&self, cell: Cell) -> bool {
        self.obstacles_at(cell) & (obstacle::WALL | obstacle::FIXTURE) != 0
    }

    /// What a side's pending produces will cost.
    pub fn owed(&self, side: Side) -> i32 {
        let costs = self
            .units_of(side)
            .filter_map(|unit| unit.pending)
            .map(|it| it.primitive.cost(&self.table));
        costs.fold(0, i32::saturating_add)
    }

    /// Whether the rules let a unit start this now, clashes apart.
    pub fn allows(&self, unit: &Unit, primitive: Primitive) -> bool {
        let (Some(side), Some(cell)) = (unit.owner, primitive.aim(unit.cell)) else {
            return matches!(primitive, Primitive::Wait(_));
        };
        let own = self.type_of(unit);
        let there = |fits: &dyn Fn(&Unit) -> bool| self.unit_at(cell).is_some_and(fits);
        match primitive {
            Primitive::Wait(_) => true,
            Primitive::Move(_) => own.moves && self.is_empty(cell),
            Primitive::Harvest(_) => {
                own.harvests && unit.resources == 0 && there(&|it| self.type_of(it).is_resource)
            }
            Primitive::Return(_) => {
                own.harvests
                    && unit.resources > 0
                    && there(&|it| it.owner == unit.owner && self.type_of(it).is_stockpile)
            }
            Primitive::Produce(_, kind) => {
                own.makes.contains(&kind)
                    && self.stock[side] >= self.table[kind].cost
                    && self.is_empty(cell)
            }
            Primitive::Attack(_) => {
                own.attacks
                    && there(&|it| it.is_enemy_of(side))
                    && unit.cell.reaches(cell, own.range)
            }
        }
    }

    /// Notes that a unit has been doing something since `start`, unchecked. It is for worlds that
    /// another engine runs.
    pub fn set_under_way(&mut self, id: UnitId, primitive: Primitive, start: i32) {
        if let Some(index) = self.index_of(id) {
            self.start(index, primitive, start);
        }
    }

    /// Carries the count of deliveries over from an earlier moment of a game that another engine
    /// runs, and which does not report it: a load that a harvester no longer has was delivered.
    pub fn count_deliveries_since(&mut self, earlier: &Self) {
        self.gathered = earlier.gathered;
        for before in &earlier.units {
            if let Some(side) =
                before.owner.filter(|_| self.unit(before.id).is_some_and(|now| now.resources == 0))
            {
                self.gathered[side] = self.gathered[side].saturating_add(before.resources);
            }
        }
    }

    fn obstacles_at(&self, cell: Cell) -> u8 {
        if self.ground.contains(cell) {
            self.obstacles[self.ground.slot(cell)]
        } else {
            obstacle::WALL
        }
    }

    pub(super) fn index_of(&self, id: UnitId) -> Option<usize> {
        self.units.binary_search_by_key(&id, |unit| unit.id).ok()
    }

    pub(super) fn index_at(&self, cell: Cell) -> Option<usize> {
        let index = self.ground.contains(cell).then(|| self.standing[self.ground.slot(cell)])?;
        (index != NOBODY).then_some(index as usize)
    }

    /// Gives a unit an action. One that replaces another keeps that one's turn.
    pub(super) fn start(&mut self, index: usize, primitive: Primitive, start: i32) {
        self.turns += 1;
        let turn = self.release(index).map_or(self.turns, |replaced| replaced.turn);
        let unit = &mut self.units[index];
        let end = start.saturating_add(primitive.length(unit.kind, &self.table));
        unit.pending = Some(Pending { primitive, start, end, turn });
        if let Some(cell) = primitive.claim(unit.cell).filter(|cell| self.ground.contains(*cell)) {
            self.obstacles[self.ground.slot(cell)] |= obstacle::CLAIM;
        }
    }

    /// Takes a unit's action from it.
    pub(super) fn release(&mut self, index: usize) -> Option<Pending> {
        let unit = &mut self.units[index];
        let pending = unit.pending.take()?;
        if let Some(cell) =
            pending.primitive.claim(unit.cell).filter(|cell| self.ground.contains(*cell))
        {
            self.obstacles[self.ground.slot(cell)] &= !obstacle::CLAIM;
        }
        Some(pending)
    }

    /// The unit's id must be the greatest so far.
    pub(super) fn add(&mut self, unit: Unit) {
        self.units.push(unit);
        self.set_down(self.units.len() - 1);
    }

    pub(super) fn set_down(&mut self, index: usize) {
        let unit = &self.units[index];
        let slot = self.ground.slot(unit.cell);
        self.standing[slot] = index as u32;
        self.obstacles[slot] |=
            if self.table[unit.kind].moves { obstacle::WALKER } else { obstacle::FIXTURE };
    }

    /// Takes a unit off the ground. It stays in the list until [`Self::sweep`], so that indices
    /// stay valid.
    pub(super) fn lift(&mut self, index: usize) {
        let slot = self.ground.slot(self.units[index].cell);
        self.standing[slot] = NOBODY;
        self.obstacles[slot] &= !(obstacle::WALKER | obstacle::FIXTURE);
    }

    pub(super) fn is_standing(&self, index: usize) -> bool {
        self.index_at(self.units[index].cell) == Some(index)
    }

    /// Forgets the units that are off the ground.
    pub(super) fn sweep(&mut self) {
        let mut kept = 0;
        for index in 0..self.units.len() {
            if self.is_standing(index) {
                self.units[kept] = self.units[index];
                self.set_down(kept);
                kept += 1;
            }
        }
        self.units.truncate(kept);
    }
}
