//! The built-in opponents. They give the same orders that a person can.

mod commander;

use commander::Commander;
use rand::{RngExt, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::{Cell, Executor, Order, Unit, UnitId, World};

/// How far from its base a turtle fights.
const TURTLE_RADIUS: i32 = 6;
/// How far from its base a turtle's soldiers stand: clear of the doors, and inside the radius.
const TURTLE_POST: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Passive,
    Random,
    WorkerRush,
    LightRush,
    HeavyRush,
    RangedRush,
    Turtle,
}

impl Script {
    pub const ALL: [Self; 7] = [
        Self::Passive,
        Self::Random,
        Self::WorkerRush,
        Self::LightRush,
        Self::HeavyRush,
        Self::RangedRush,
        Self::Turtle,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Passive => "passive",
            Self::Random => "random",
            Self::WorkerRush => "worker-rush",
            Self::LightRush => "light-rush",
            Self::HeavyRush => "heavy-rush",
            Self::RangedRush => "ranged-rush",
            Self::Turtle => "turtle",
        }
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Passive => "Does nothing.",
            Self::Random => "Wanders, harvests and builds at random, and fights what it meets.",
            Self::WorkerRush => "One worker harvests, and every other attacks the nearest enemy.",
            Self::LightRush => "Builds a barracks, and sends each Light at the nearest enemy.",
            Self::HeavyRush => "Builds a barracks, and sends each Heavy at the nearest enemy.",
            Self::RangedRush => "Builds a barracks, and sends each Ranged at the nearest enemy.",
            Self::Turtle => "Builds a mixed army, and fights only near its base.",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|script| script.name() == name)
    }

    /// Adds this cycle's orders.
    pub(super) fn decide(
        self,
        world: &World,
        executor: &Executor,
        rng: &mut ChaCha8Rng,
        orders: &mut Vec<(UnitId, Order)>,
    ) {
        if self == Self::Passive {
            return;
        }
        let mut commander = Commander::new(world, executor, orders);
        for unit in world.units_of(executor.side()).filter(|unit| unit.pending.is_none()) {
            let current = executor.order_of(unit.id);
            if current.is_some_and(|order| self == Self::Random || order.product().is_some()) {
                continue;
            }
            let wanted = match self {
                Self::Passive => None,
                Self::Random => at_random(&mut commander, unit, rng),
                Self::WorkerRush => worker_rush(&mut commander, unit),
                Self::LightRush => rush(&mut commander, unit, "Light"),
                Self::HeavyRush => rush(&mut commander, unit, "Heavy"),
                Self::RangedRush => rush(&mut commander, unit, "Ranged"),
                Self::Turtle => turtle(&mut commander, unit, current),
            };
            if let Some(order) = wanted.filter(|order| Some(*order) != current) {
                commander.give(unit, order);
            }
        }
    }
}

fn worker_rush(commander: &mut Commander<'_>, unit: &Unit) -> Option<Order> {
    let own = commander.world.type_of(unit);
    if !own.moves {
        return commander.train(unit, "Worker", usize::MAX);
    }
    let eldest = commander.world.units_of(commander.side).find(|other| other.kind == unit.kind);
    let work = (own.harvests && eldest.is_some_and(|eldest| eldest.id == unit.id))
        .then(|| commander.build_first(unit, "Base").or_else(|| commander.harvest(unit)));
    work.flatten().or_else(|| commander.attack_nearest(unit))
}

fn rush(commander: &mut Commander<'_>, unit: &Unit, soldier: &str) -> Option<Order> {
    let own = commander.world.type_of(unit);
    if own.is_stockpile {
        commander.train(unit, "Worker", 1)
    } else if !own.moves {
        commander.train(unit, soldier, usize::MAX)
    } else {
        own.harvests
            .then(|| commander.do_worker_duties(unit))
            .flatten()
            .or_else(|| commander.attack_nearest(unit))
    }
}

fn turtle(commander: &mut Commander<'_>, unit: &Unit, current: Option<Order>) -> Option<Order> {
    let (world, side) = (commander.world, commander.side);
    let own = world.type_of(unit);
    if own.is_stockpile {
        return commander.train(unit, "Worker", 2);
    }
    if !own.moves {
        let soldier = if commander.count("Ranged") < 2 * commander.count("Heavy") {
            "Ranged"
        } else {
            "Heavy"
        };
        return commander.train(unit, soldier, usize::MAX);
    }
    if let Some(work) = own.harvests.then(|| commander.do_worker_duties(unit)).flatten() {
        return Some(work);
    }
    let Some(home) = world.nearest_stockpile(side, unit.cell).map(|base| base.cell) else {
        return commander.attack_nearest(unit);
    };
    let at_home = |it: &Unit| it.cell.steps_to(home) <= TURTLE_RADIUS;
    let threatens =
        |it: &Unit| at_home(it) || (at_home(unit) && it.cell.steps_to(unit.cell) <= own.range + 1);
    if let Some(intruder) = world.nearest(unit.cell, |it| it.is_enemy_of(side) && threatens(it)) {
        return Some(Order::Attack(intruder.id));
    }
    if matches!(current, Some(Order::Move(_))) {
        return None;
    }
    let is_post = |cell: Cell| {
        (TURTLE_POST..TURTLE_RADIUS).contains(&cell.steps_to(home))
            && commander.is_out_of_the_way(cell)
    };
    let post = commander
        .cell_near(unit.cell, |cell| is_post(cell) && (cell == unit.cell || world.is_free(cell)));
    post.filter(|post| *post != unit.cell).map(Order::Move).or(current.map(|_| Order::Stop))
}

fn at_random(commander: &mut Commander<'_>, unit: &Unit, rng: &mut ChaCha8Rng) -> Option<Order> {
    let (world, side) = (commander.world, commander.side);
    let own = world.type_of(unit);
    let product = own.makes.iter().choose(rng).map(|kind| world.table()[*kind].name.as_str());
    if !own.moves {
        return commander.train(unit, product?, usize::MAX);
    }
    let in_range = |it: &&Unit| it.is_enemy_of(side) && unit.cell.reaches(it.cell, own.range);
    let chosen = match rng.random_range(0..8) {
        0..4 => world.units().iter().filter(in_range).choose(rng).map(|it| Order::Attack(it.id)),
        4 if own.harvests => commander.harvest(unit),
        5 => product.and_then(|product| commander.build(unit, product)),
        _ => None,
    };
    let mut near = |centre: i32| centre + rng.random_range(-4..=4);
    chosen.or_else(|| {
        Some(Order::Move(world.ground().clamp(Cell::new(near(unit.cell.x), near(unit.cell.y)))))
    })
}
