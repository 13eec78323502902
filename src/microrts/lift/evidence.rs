//! How well each order that a unit could have had explains each of its steps. A cost measures how
//! unlikely a step is under an order, on the scale of `explain`, where giving an order costs 1.

use std::cell::{OnceCell, RefCell};

use super::{
    frames::{self, Frame},
    reach::{Reach, Ways},
    steps::{Deed, Log, Step, WAIT},
};
use crate::{
    game::Error,
    microrts::Replay,
    sandbox::rts::{Cell, Direction, Order, Primitive, Side, Unit, UnitId, World},
};

/// A step that would be on a shortest path if no other unit were in the way.
const CROWD_BLIND: f64 = 0.15;
/// A step that is nearer only in a straight line.
const WALL_BLIND: f64 = 0.5;
/// A step that leads away. One is cheaper than breaking the order off and giving it again, and two are not.
const DETOUR: f64 = 3.0;
/// Walking off when the order's work could be done on the spot.
const DESERTION: f64 = 8.0;
/// A full wait when the order could have continued. A few in a row cost more than a Stop.
const DAWDLING: f64 = 1.0;
/// A full wait when it could not.
const BLOCKED: f64 = 0.002;
/// Each step of a walk that has no purpose but its own end.
const AIMLESS: f64 = 1.0;
/// Each step toward an enemy while another is nearer.
const NOT_NEAREST: f64 = 0.4;
/// Each step toward a resource that the unit neither comes from nor arrives at.
const UNCONFIRMED: f64 = 0.45;
/// Each step toward a building site while the side cannot pay.
const PENNILESS: f64 = 0.4;
/// Breaks ties.
const NUDGE: f64 = 0.02;
/// How many of the nearest enemies may be the target, besides those that the unit strikes.
const SUSPECTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    Idle,
    /// A Move, to wherever the walk turns out to end.
    Walk,
    Under(Order),
}

/// One hypothesis about a step: the intent behind it, and how well that fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub intent: Intent,
    pub cost: f64,
    /// The step does the order's work, or leads toward it.
    pub serves: bool,
    /// The order could be given now, and not only go on.
    pub can_start: bool,
    /// No other target is nearer, or the unit strikes this one.
    pub nearest: bool,
    /// The distance to the order's target.
    pub away: i32,
}

impl Reading {
    pub const IDLE: Self = Self {
        intent: Intent::Idle,
        cost: 0.0,
        serves: false,
        can_start: true,
        nearest: false,
        away: 0,
    };

    fn certain(order: Order) -> Self {
        Self { intent: Intent::Under(order), serves: true, ..Self::IDLE }
    }
}

/// What the nearest unambiguous steps before and after a step show.
#[derive(Clone, Copy, Default)]
struct Hindsight {
    last: Option<Deed>,
    next: Option<Deed>,
    last_resource: Option<UnitId>,
    next_resource: Option<UnitId>,
    /// The step's length, in full waits.
    weight: f64,
}

fn hindsight(steps: &[Step], end: i32) -> Vec<Hindsight> {
    let mut all = vec![Hindsight::default(); steps.len()];
    let resource_after = |step: &Step, resource| match step.deed {
        Deed::Harvest(id) => Some(id),
        Deed::Produce(..) | Deed::Strike(_) => None,
        _ => resource,
    };
    let (mut deed, mut resource) = (None, None);
    for (step, known) in steps.iter().zip(&mut all) {
        (known.last, known.last_resource) = (deed, resource);
        (deed, resource) =
            (step.is_telling().then_some(step.deed).or(deed), resource_after(step, resource));
    }
    let (mut deed, mut resource, mut until) = (None, None, end);
    for (step, known) in steps.iter().zip(&mut all).rev() {
        let length =
            (until - step.time).min(if deed.is_none() && until == end { WAIT } else { 4 * WAIT });
        (known.next, known.next_resource, known.weight) =
            (deed, resource, f64::from(length) / f64::from(WAIT));
        (deed, resource) =
            (step.is_telling().then_some(step.deed).or(deed), resource_after(step, resource));
        until = step.time;
    }
    all
}

/// Fills in every step's hypotheses.
pub(super) fn weigh(replay: &Replay, side: Side, log: &mut Log) -> Result<(), Error> {
    let end = log.times.last().copied().unwrap_or_default();
    let mut by_frame: Vec<Vec<(UnitId, Hindsight, &mut Step)>> =
        log.times.iter().map(|_| Vec::new()).collect();
    for (unit, steps) in &mut log.steps {
        for (known, step) in hindsight(steps, end).into_iter().zip(steps) {
            by_frame[step.frame].push((*unit, known, step));
        }
    }
    frames::for_each(replay, |frame, _| {
        for (id, known, step) in &mut by_frame[frame.index] {
            if let Some(unit) = frame.world.unit(*id) {
                step.readings = Scene::new(frame, side, unit, step.deed, *known).readings();
            }
        }
    })
}

/// One step in its world.
struct Scene<'a> {
    world: &'a World,
    side: Side,
    unit: &'a Unit,
    deed: Deed,
    known: Hindsight,
    /// What was asked for in this cycle.
    actions: &'a [(UnitId, Primitive)],
    round_units: OnceCell<RefCell<Reach<'a>>>,
    through_units: OnceCell<RefCell<Reach<'a>>>,
}

impl<'a> Scene<'a> {
    fn new(frame: &'a Frame, side: Side, unit: &'a Unit, deed: Deed, known: Hindsight) -> Self {
        let (world, actions) = (&frame.world, &frame.actions[..]);
        Self {
            world,
            side,
            unit,
            deed,
            known,
            actions,
            round_units: OnceCell::new(),
            through_units: OnceCell::new(),
        }
    }

    fn readings(&self) -> Vec<Reading> {
        let moves = self.world.type_of(self.unit).moves;
        let aimless =
            Reading { intent: Intent::Walk, cost: AIMLESS, serves: true, ..Reading::IDLE };
        let others = || self.harvests().into_iter().chain(self.build()).chain(self.attacks());
        match self.deed {
            Deed::Strike(target) => {
                vec![Reading { nearest: true, ..Reading::certain(Order::Attack(target)) }]
            }
            Deed::Harvest(resource) => vec![Reading::certain(Order::Harvest(resource))],
            Deed::Produce(kind, at) if moves => vec![Reading::certain(Order::Build(kind, at))],
            Deed::Produce(kind, _) => vec![Reading::certain(Order::Train(kind))],
            // With no resource left to name, no order can deliver a load.
            Deed::Return => self
                .harvests()
                .into_iter()
                .chain([Reading { cost: DESERTION, ..Reading::IDLE }])
                .collect(),
            Deed::Move(_) => others().chain([aimless]).collect(),
            Deed::Wait => {
                let pause = Reading { cost: DAWDLING * self.known.weight + NUDGE, ..aimless };
                [Reading::IDLE].into_iter().chain(others()).chain(moves.then_some(pause)).collect()
            }
        }
    }

    /// Also round the cells that team-mates claimed earlier in this cycle.
    fn round_units(&self, place: Cell, range: i32) -> Option<Ways> {
        let reach = self.round_units.get_or_init(|| {
            let earlier = self.actions.iter().take_while(|(id, _)| *id != self.unit.id);
            let mate = |id| self.world.unit(id).filter(|mate| mate.owner == self.unit.owner);
            let claims: Vec<Cell> =
                earlier.filter_map(|(id, primitive)| primitive.claim(mate(*id)?.cell)).collect();
            Reach::from(self.unit.cell, self.world, World::is_free, &claims).into()
        });
        reach.borrow_mut().ways_to(place, range)
    }

    fn through_units(&self, place: Cell, range: i32) -> Option<Ways> {
        let search = || {
            Reach::from(self.unit.cell, self.world, |world, cell| !world.is_built_up(cell), &[])
                .into()
        };
        self.through_units.get_or_init(search).borrow_mut().ways_to(place, range)
    }

    /// The step as part of an order whose work is done within `range` of `target`.
    fn toward(&self, order: Order, place: Cell, range: i32) -> Reading {
        let from = self.unit.cell;
        let arrived = from.reaches(place, range);
        let leads = |ways: Option<Ways>, way: Direction| ways.is_some_and(|ways| ways.has(way));
        let cost = match self.deed {
            Deed::Move(_) if from == place => 0.0,
            Deed::Move(_) if arrived => DESERTION,
            Deed::Move(way) if leads(self.round_units(place, range), way) => 0.0,
            Deed::Move(way) if leads(self.through_units(place, range), way) => CROWD_BLIND,
            Deed::Move(way) if from.toward(way).steps_to(place) < from.steps_to(place) => {
                WALL_BLIND
            }
            Deed::Move(_) => DETOUR,
            Deed::Wait if arrived || !self.world.type_of(self.unit).moves => {
                DAWDLING * self.known.weight
            }
            Deed::Wait if self.round_units(place, range).is_some() => DAWDLING * self.known.weight,
            Deed::Wait => BLOCKED * self.known.weight,
            _ => 0.0,
        };
        Reading {
            cost,
            serves: cost < DETOUR,
            away: from.steps_to(place),
            ..Reading::certain(order)
        }
    }

    fn attacks(&self) -> Vec<Reading> {
        let (own, from) = (self.world.type_of(self.unit), self.unit.cell);
        if !own.attacks {
            return Vec::new();
        }
        // The nearest few, and of equals the oldest.
        let mut enemies: Vec<&Unit> = Vec::with_capacity(SUSPECTS + 2);
        let order = |enemy: &Unit| (enemy.cell.steps_to(from), enemy.id);
        for enemy in self.world.units().iter().filter(|it| it.is_enemy_of(self.side)) {
            if enemies.get(SUSPECTS - 1).is_none_or(|last| order(enemy) < order(last)) {
                enemies.insert(enemies.partition_point(|it| order(it) < order(enemy)), enemy);
                enemies.truncate(SUSPECTS);
            }
        }
        let struck =
            [self.known.last, self.known.next].into_iter().filter_map(|deed| match deed? {
                Deed::Strike(id) => self.world.unit(id).filter(|it| it.is_enemy_of(self.side)),
                _ => None,
            });
        enemies.extend(struck);
        enemies.sort_by_key(|enemy| order(enemy));
        enemies.dedup_by_key(|enemy| enemy.id);
        let least = enemies.first().map(|enemy| enemy.cell.steps_to(from));
        let reading = |(rank, enemy): (usize, &&Unit)| {
            let reading = self.toward(Order::Attack(enemy.id), enemy.cell, own.range);
            let nearest = Some(reading.away) == least;
            let doubt = if nearest { 0.0 } else { NOT_NEAREST } + NUDGE * rank.min(SUSPECTS) as f64;
            let weight = if self.deed == Deed::Wait { self.known.weight / 2.0 } else { 1.0 };
            Reading { cost: reading.cost + doubt * weight, nearest, ..reading }
        };
        enemies.iter().enumerate().map(reading).collect()
    }

    fn harvests(&self) -> Vec<Reading> {
        let (world, unit) = (self.world, self.unit);
        if !world.type_of(unit).harvests {
            return Vec::new();
        }
        let Hindsight { last_resource, next_resource, .. } = self.known;
        let nearest = world.nearest(unit.cell, |it| world.type_of(it).is_resource).map(|it| it.id);
        let mut resources: Vec<UnitId> =
            [next_resource, last_resource, nearest].into_iter().flatten().collect();
        resources.sort_unstable();
        resources.dedup();
        let reading = |id: UnitId| {
            let (order, resource) = (Order::Harvest(id), world.unit(id));
            let reading = if unit.resources > 0 {
                let Some(best) = self.delivery(order) else {
                    // A bot can walk on to where its last stockpile stood.
                    let walks_on =
                        Reading { cost: WALL_BLIND, can_start: false, ..Reading::certain(order) };
                    return (self.deed != Deed::Wait).then_some(walks_on);
                };
                best
            } else {
                self.toward(order, resource?.cell, 1)
            };
            // A load belongs to the resource that it came from, and an empty walk to the one that it leads to.
            let (likely, possible) = if unit.resources > 0 {
                (last_resource, next_resource)
            } else {
                (next_resource, last_resource)
            };
            let doubt = match Some(id) {
                _ if self.deed == Deed::Wait => 0.0,
                id if id == likely => 0.0,
                id if id == possible => NUDGE,
                _ if self.known.next == Some(Deed::Return) || self.deed == Deed::Return => {
                    2.0 * NUDGE
                }
                _ => UNCONFIRMED,
            };
            Some(Reading { cost: reading.cost + doubt, can_start: resource.is_some(), ..reading })
        };
        resources.into_iter().filter_map(reading).collect()
    }

    /// The step as part of taking a load to whichever stockpile explains it best, and of equals the nearest.
    fn delivery(&self, order: Order) -> Option<Reading> {
        let stockpiles =
            self.world.units_of(self.side).filter(|it| self.world.type_of(it).is_stockpile);
        let mut cells: Vec<Cell> = stockpiles.map(|stockpile| stockpile.cell).collect();
        cells.sort_by_key(|cell| cell.steps_to(self.unit.cell));
        let mut best: Option<Reading> = None;
        for reading in cells.into_iter().map(|cell| self.toward(order, cell, 1)) {
            best = best.filter(|best| best.cost <= reading.cost).or(Some(reading));
            if reading.cost == 0.0 {
                break;
            }
        }
        best
    }

    /// A Build can be recognised only from a walk that ends in a produce.
    fn build(&self) -> Option<Reading> {
        let Some(Deed::Produce(kind, at)) = self.known.next else { return None };
        let world = self.world;
        if !world.type_of(self.unit).moves || world.is_built_up(at) {
            return None;
        }
        let reading = self.toward(Order::Build(kind, at), at, 1);
        let affordable = world.stock(self.side) - world.owed(self.side) >= world.table()[kind].cost;
        let cost = match self.deed {
            Deed::Wait if reading.away == 1 && !(affordable && world.is_free(at)) => {
                BLOCKED * self.known.weight
            }
            Deed::Wait => reading.cost,
            _ if affordable => reading.cost - NUDGE,
            _ => reading.cost + PENNILESS,
        };
        Some(Reading { cost, ..reading })
    }
}
