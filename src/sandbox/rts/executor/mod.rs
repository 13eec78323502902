//! Carries out one side's orders. It only reads the world, so it serves the real microRTS as well
//! as our engine.

mod tactics;

use tactics::{Next, Tactics};

use super::{Cell, Order, Pathfinder, Primitive, Side, Unit, UnitId, World};
use crate::game::Error;

/// The cycles that an order may go without progress before it fails.
const PATIENCE: i32 = 200;
/// A builder gives up sooner, since another site would do as well.
const BUILDER_PATIENCE: i32 = 40;

/// An order being carried out.
#[derive(Clone, Copy, Debug)]
struct Task {
    unit: UnitId,
    order: Order,
    /// Its serial number among the side's orders. Earlier orders are paid for first.
    rank: u64,
    /// The cell that its last primitive action was to fill, and whether by producing.
    attempt: Option<(Cell, bool)>,
    /// How many attempts in a row were cancelled by a clash.
    clashes: u32,
    stalled_since: Option<i32>,
}

impl Task {
    /// What it will cost, unless its produce is pending and so counted already.
    fn promise(&self, world: &World) -> i32 {
        if matches!(self.attempt, Some((_, true))) { 0 } else { self.order.cost(world.table()) }
    }
}

/// One side's orders. Each cycle goes [`Self::review`], then [`Self::give`] for any new orders,
/// then [`Self::act`].
#[derive(Clone, Debug)]
pub struct Executor {
    side: Side,
    /// Attacks go by where their target is stepping to.
    aims_ahead: bool,
    /// By rising unit.
    tasks: Vec<Task>,
    given: u64,
    ended: Vec<(UnitId, bool)>,
    wake_at: i32,
    pathfinder: Pathfinder,
    claims: Vec<Cell>,
}

impl Executor {
    pub fn new(side: Side) -> Self {
        let pathfinder = Pathfinder::default();
        Self {
            side,
            aims_ahead: true,
            tasks: Vec::new(),
            given: 0,
            ended: Vec::new(),
            wake_at: 0,
            pathfinder,
            claims: Vec::new(),
        }
    }

    /// One whose attacks go by where the target stands, as those of microRTS's scripted bots do.
    pub fn for_script(side: Side) -> Self {
        Self { aims_ahead: false, ..Self::new(side) }
    }

    pub fn side(&self) -> Side {
        self.side
    }

    pub fn order_of(&self, unit: UnitId) -> Option<Order> {
        self.find(unit).ok().map(|index| self.tasks[index].order)
    }

    pub fn orders(&self) -> impl Iterator<Item = (UnitId, Order)> + Clone {
        self.tasks.iter().map(|task| (task.unit, task.order))
    }

    /// The side's stock, less what pending produces and accepted orders have promised. It can be
    /// below zero.
    pub fn stock(&self, world: &World) -> i32 {
        self.stock_before(world, u64::MAX)
    }

    fn stock_before(&self, world: &World, rank: u64) -> i32 {
        let promises =
            self.tasks.iter().filter(|task| task.rank < rank).map(|task| task.promise(world));
        promises
            .fold(world.stock(self.side).saturating_sub(world.owed(self.side)), i32::saturating_sub)
    }

    pub fn has_ended(&self) -> bool {
        !self.ended.is_empty()
    }

    /// The units whose orders ended since the last call, and whether each worked.
    pub fn take_ended(&mut self) -> impl Iterator<Item = (UnitId, bool)> {
        self.ended.drain(..)
    }

    /// The next cycle at which there is work even if nothing in the world changes.
    #[inline]
    pub fn due(&self) -> i32 {
        if self.has_ended() { 0 } else { self.wake_at }
    }

    /// Replaces a unit's order. The primitive action under way completes first. An order that is
    /// not legal ends the old one too, and is reported as failed.
    pub fn give(&mut self, world: &World, unit: UnitId, order: Order) -> Result<(), Error> {
        self.cancel(unit);
        let legal = order.check(world, self.side, unit);
        if legal.is_err() || order == Order::Stop {
            self.ended.push((unit, legal.is_ok()));
        } else if let Err(index) = self.find(unit) {
            self.given += 1;
            let task = Task {
                unit,
                order,
                rank: self.given,
                attempt: None,
                clashes: 0,
                stalled_since: None,
            };
            self.tasks.insert(index, task);
        }
        legal
    }

    /// Ends a unit's order as failed, whatever it was.
    pub fn refuse(&mut self, unit: UnitId) {
        self.cancel(unit);
        self.ended.push((unit, false));
    }

    /// Drops a unit's order without a report.
    pub fn cancel(&mut self, unit: UnitId) {
        if let Ok(index) = self.find(unit) {
            self.tasks.remove(index);
        }
    }

    fn find(&self, unit: UnitId) -> Result<usize, usize> {
        self.tasks.binary_search_by_key(&unit, |task| task.unit)
    }

    /// Ends the orders that are done or have become impossible. Only a free unit's order ends, so
    /// that the next can start in the same cycle.
    pub fn review(&mut self, world: &World) {
        let (ended, mut units) = (&mut self.ended, world.units());
        self.tasks.retain_mut(|task| {
            let Some(unit) = seek(&mut units, task.unit) else { return false };
            if let Some(pending) = &unit.pending {
                if matches!(pending.primitive, Primitive::Wait(_)) && task.attempt.take().is_some()
                {
                    task.clashes += 1;
                }
                return true;
            }
            let ending = ending(task, unit, world);
            ended.extend(ending.map(|ok| (task.unit, ok)));
            ending.is_none()
        });
    }

    /// Adds a primitive action for each free unit whose order can go on. No two of them clash.
    pub fn act(&mut self, world: &World, primitives: &mut Vec<(UnitId, Primitive)>) {
        let now = world.time();
        self.wake_at = i32::MAX;
        self.claims.clear();
        let (mut index, mut spent, mut units) = (0, 0, world.units());
        while let Some(task) = self.tasks.get(index) {
            let Some(unit) = seek(&mut units, task.unit).filter(|unit| unit.pending.is_none())
            else {
                index += 1;
                continue;
            };
            let cost = task.order.cost(world.table());
            let affordable = cost == 0 || self.stock_before(world, task.rank) - spent >= cost;
            let mut tactics = Tactics {
                world,
                unit,
                side: self.side,
                aims_ahead: self.aims_ahead,
                claims: &self.claims,
                paths: &mut self.pathfinder,
            };
            let next = tactics.next(task.order, affordable);
            let task = &mut self.tasks[index];
            let ending = match next {
                Next::End(ok) => Some(ok),
                Next::Do(primitive) => {
                    let claim = primitive.claim(unit.cell);
                    let waited = now - *task.stalled_since.get_or_insert(now);
                    // Two enemies that keep claiming one cell would cancel each other for good.
                    // Holding back, and for a different time on each side, lets one of them have
                    // it.
                    if claim.is_some() && task.clashes >= 2 && waited <= self.side as i32 {
                        self.wake_at = now + 1;
                    } else {
                        task.attempt =
                            claim.map(|cell| (cell, matches!(primitive, Primitive::Produce(..))));
                        task.stalled_since = None;
                        spent += primitive.cost(world.table());
                        self.claims.extend(claim);
                        primitives.push((unit.id, primitive));
                    }
                    None
                }
                Next::Stall => {
                    let builds = matches!(task.order, Order::Build(..)) && affordable;
                    let deadline = *task.stalled_since.get_or_insert(now)
                        + if builds { BUILDER_PATIENCE } else { PATIENCE };
                    self.wake_at = self.wake_at.min(deadline);
                    (now >= deadline).then_some(false)
                }
            };
            match ending {
                Some(ok) => self.ended.push((self.tasks.remove(index).unit, ok)),
                None => index += 1,
            }
        }
    }
}

/// Finds a unit by dropping those before it. Tasks and units both go by rising id, so one pass
/// serves all tasks.
fn seek<'a>(units: &mut &'a [Unit], id: UnitId) -> Option<&'a Unit> {
    *units = &units[units.iter().take_while(|unit| unit.id < id).count()..];
    units.first().filter(|unit| unit.id == id)
}

/// Whether a free unit's order is over, and if so whether it worked.
fn ending(task: &mut Task, unit: &Unit, world: &World) -> Option<bool> {
    if let Some((cell, produced)) = task.attempt.take() {
        let made = |it: &Unit| it.owner == unit.owner && Some(it.kind) == task.order.product();
        if produced && world.unit_at(cell).is_some_and(made) {
            return Some(true);
        }
        task.clashes = if unit.cell == cell { 0 } else { task.clashes + 1 };
    }
    task.order.ending(world, unit)
}
