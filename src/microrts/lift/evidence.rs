//! How well each order that a unit could have had explains each of its steps. A cost measures how
//! unlikely a step is under an order, on the scale of `explain`, where giving an order costs 1.

use std::cell::{OnceCell, RefCell};

use super::{
    frames::{self, Frame, Viewpoint},
    path_search::{DirectionSet, PathSearch},
    steps::{Log, ObservedAction, Step, WAIT},
};
use crate::{
    game::Error,
    sandbox::rts::{Cell, Direction, Order, Primitive, Side, Unit, UnitId, World},
};

/// A step that would be on a shortest path if no other unit were in the way.
const IGNORES_UNITS: f64 = 0.15;
/// A step that is nearer only in a straight line.
const IGNORES_WALLS: f64 = 0.5;
/// A step that leads away. One is cheaper than breaking the order off and giving it again, and two
/// are not.
const DETOUR: f64 = 3.0;
/// Walking off when the order's work could be done on the spot.
const LEAVES_WORK: f64 = 8.0;
/// A full wait when the order could have continued. A few in a row cost more than a Stop.
const NEEDLESS_WAIT: f64 = 1.0;
/// A full wait when it could not.
const BLOCKED: f64 = 0.002;
/// Each step of a walk that has no purpose but its own end.
const AIMLESS: f64 = 1.0;
/// Each step toward an enemy while another is nearer.
const NOT_NEAREST: f64 = 0.4;
/// Each step toward a resource that the unit neither comes from nor arrives at.
const UNCONFIRMED: f64 = 0.45;
/// Each step toward a building site while the side cannot pay.
const CANNOT_PAY: f64 = 0.4;
/// Breaks ties.
const TIE_BREAK: f64 = 0.02;
/// How many of the nearest enemies may be the target, besides those that the unit strikes.
const CANDIDATE_TARGETS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    Idle,
    /// A Move, to wherever the walk turns out to end.
    Walk,
    /// Under fog, a Move to one of the unit's leads, which changes as the unit walks.
    Look(Lead),
    Under(Order),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lead {
    Hidden,
    Unexplored,
}

/// One hypothesis about a step: the intent behind it, and how well that fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hypothesis {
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
    /// Where a look leads at this step.
    pub lead: Option<Cell>,
}

impl Hypothesis {
    pub const IDLE: Self = Self {
        intent: Intent::Idle,
        cost: 0.0,
        serves: false,
        can_start: true,
        nearest: false,
        away: 0,
        lead: None,
    };

    fn certain(order: Order) -> Self {
        Self { intent: Intent::Under(order), serves: true, ..Self::IDLE }
    }
}

/// What the nearest unambiguous steps before and after a step show.
#[derive(Clone, Copy, Default)]
struct Hindsight {
    last: Option<ObservedAction>,
    next: Option<ObservedAction>,
    last_resource: Option<UnitId>,
    next_resource: Option<UnitId>,
    /// The step's length, in full waits.
    weight: f64,
}

fn hindsight(steps: &[Step], end: i32) -> Vec<Hindsight> {
    let mut all = vec![Hindsight::default(); steps.len()];
    let resource_after = |step: &Step, resource| match step.action {
        ObservedAction::Harvest(id) => Some(id),
        ObservedAction::Produce(..) | ObservedAction::Strike(_) => None,
        _ => resource,
    };
    let (mut action, mut resource) = (None, None);
    for (step, known) in steps.iter().zip(&mut all) {
        (known.last, known.last_resource) = (action, resource);
        (action, resource) = (
            step.is_unambiguous().then_some(step.action).or(action),
            resource_after(step, resource),
        );
    }
    let (mut action, mut resource, mut until) = (None, None, end);
    for (step, known) in steps.iter().zip(&mut all).rev() {
        let length =
            (until - step.time).min(if action.is_none() && until == end { WAIT } else { 4 * WAIT });
        (known.next, known.next_resource, known.weight) =
            (action, resource, f64::from(length) / f64::from(WAIT));
        (action, resource) = (
            step.is_unambiguous().then_some(step.action).or(action),
            resource_after(step, resource),
        );
        until = step.time;
    }
    all
}

/// Fills in every step's hypotheses.
pub(super) fn weigh(viewpoint: Viewpoint<'_>, log: &mut Log) -> Result<(), Error> {
    let end = log.times.last().copied().unwrap_or_default();
    let mut by_frame: Vec<Vec<(UnitId, Hindsight, &mut Step)>> =
        log.times.iter().map(|_| Vec::new()).collect();
    for (unit, steps) in &mut log.steps {
        for (known, step) in hindsight(steps, end).into_iter().zip(steps) {
            by_frame[step.frame].push((*unit, known, step));
        }
    }
    frames::for_each(viewpoint, |frame, _| {
        for (id, known, step) in &mut by_frame[frame.index] {
            if let Some(unit) = frame.world.unit(*id) {
                step.hypotheses =
                    StepContext::new(frame, viewpoint.side, unit, step.action, *known).hypotheses();
            }
        }
    })
}

/// One step in its world.
struct StepContext<'a> {
    world: &'a World,
    side: Side,
    unit: &'a Unit,
    action: ObservedAction,
    known: Hindsight,
    /// What was asked for in this cycle.
    actions: &'a [(UnitId, Primitive)],
    round_units: OnceCell<RefCell<PathSearch<'a>>>,
    through_units: OnceCell<RefCell<PathSearch<'a>>>,
}

impl<'a> StepContext<'a> {
    fn new(
        frame: &'a Frame,
        side: Side,
        unit: &'a Unit,
        action: ObservedAction,
        known: Hindsight,
    ) -> Self {
        let (world, actions) = (&frame.world, &frame.actions[..]);
        Self {
            world,
            side,
            unit,
            action,
            known,
            actions,
            round_units: OnceCell::new(),
            through_units: OnceCell::new(),
        }
    }

    fn hypotheses(&self) -> Vec<Hypothesis> {
        let moves = self.world.type_of(self.unit).moves;
        let aimless =
            Hypothesis { intent: Intent::Walk, cost: AIMLESS, serves: true, ..Hypothesis::IDLE };
        let others = || {
            self.harvests()
                .into_iter()
                .chain(self.build())
                .chain(self.attacks())
                .chain(self.looks())
        };
        match self.action {
            ObservedAction::Strike(target) => {
                vec![Hypothesis { nearest: true, ..Hypothesis::certain(Order::Attack(target)) }]
            }
            ObservedAction::Harvest(resource) => {
                vec![Hypothesis::certain(Order::Harvest(resource))]
            }
            ObservedAction::Produce(kind, at) if moves => {
                vec![Hypothesis::certain(Order::Build(kind, at))]
            }
            ObservedAction::Produce(kind, _) => vec![Hypothesis::certain(Order::Train(kind))],
            // With no resource left to name, no order can deliver a load.
            ObservedAction::Return => self
                .harvests()
                .into_iter()
                .chain([Hypothesis { cost: LEAVES_WORK, ..Hypothesis::IDLE }])
                .collect(),
            ObservedAction::Move(_) => others().chain([aimless]).collect(),
            ObservedAction::Wait => {
                let pause =
                    Hypothesis { cost: NEEDLESS_WAIT * self.known.weight + TIE_BREAK, ..aimless };
                [Hypothesis::IDLE]
                    .into_iter()
                    .chain(others())
                    .chain(moves.then_some(pause))
                    .collect()
            }
        }
    }

    /// Also round the cells that team-mates claimed earlier in this cycle.
    fn round_units(&self, target: Cell, range: i32) -> Option<DirectionSet> {
        let reach = self.round_units.get_or_init(|| {
            let earlier = self.actions.iter().take_while(|(id, _)| *id != self.unit.id);
            let mate = |id| self.world.unit(id).filter(|mate| mate.owner == self.unit.owner);
            let claims: Vec<Cell> =
                earlier.filter_map(|(id, primitive)| primitive.claim(mate(*id)?.cell)).collect();
            PathSearch::from(self.unit.cell, self.world, World::is_free, &claims).into()
        });
        reach.borrow_mut().ways_to(target, range)
    }

    fn through_units(&self, target: Cell, range: i32) -> Option<DirectionSet> {
        let search = || {
            PathSearch::from(
                self.unit.cell,
                self.world,
                |world, cell| !world.is_built_up(cell),
                &[],
            )
            .into()
        };
        self.through_units.get_or_init(search).borrow_mut().ways_to(target, range)
    }

    /// The step as part of an order whose work is done within `range` of `target`.
    fn toward(&self, order: Order, target: Cell, range: i32) -> Hypothesis {
        let from = self.unit.cell;
        let arrived = from.reaches(target, range);
        let leads =
            |ways: Option<DirectionSet>, way: Direction| ways.is_some_and(|ways| ways.has(way));
        let cost = match self.action {
            ObservedAction::Move(_) if from == target => 0.0,
            ObservedAction::Move(_) if arrived => LEAVES_WORK,
            ObservedAction::Move(way) if leads(self.round_units(target, range), way) => 0.0,
            ObservedAction::Move(way) if leads(self.through_units(target, range), way) => {
                IGNORES_UNITS
            }
            ObservedAction::Move(way)
                if from.toward(way).steps_to(target) < from.steps_to(target) =>
            {
                IGNORES_WALLS
            }
            ObservedAction::Move(_) => DETOUR,
            ObservedAction::Wait if arrived || !self.world.type_of(self.unit).moves => {
                NEEDLESS_WAIT * self.known.weight
            }
            ObservedAction::Wait if self.round_units(target, range).is_some() => {
                NEEDLESS_WAIT * self.known.weight
            }
            ObservedAction::Wait => BLOCKED * self.known.weight,
            _ => 0.0,
        };
        Hypothesis {
            cost,
            serves: cost < DETOUR,
            away: from.steps_to(target),
            ..Hypothesis::certain(order)
        }
    }

    fn attacks(&self) -> Vec<Hypothesis> {
        let (own, from) = (self.world.type_of(self.unit), self.unit.cell);
        if !own.attacks {
            return Vec::new();
        }
        // The nearest few, and of equals the oldest. Those in sight come before those remembered.
        let mut enemies: Vec<&Unit> = Vec::with_capacity(CANDIDATE_TARGETS + 2);
        let distance =
            |enemy: &Unit| (self.world.is_remembered(enemy.id), enemy.cell.steps_to(from));
        let order = |enemy: &Unit| (distance(enemy), enemy.id);
        for enemy in self.world.units().iter().filter(|it| it.is_enemy_of(self.side)) {
            if enemies.get(CANDIDATE_TARGETS - 1).is_none_or(|last| order(enemy) < order(last)) {
                enemies.insert(enemies.partition_point(|it| order(it) < order(enemy)), enemy);
                enemies.truncate(CANDIDATE_TARGETS);
            }
        }
        let struck =
            [self.known.last, self.known.next].into_iter().filter_map(|action| match action? {
                ObservedAction::Strike(id) => {
                    self.world.unit(id).filter(|it| it.is_enemy_of(self.side))
                }
                _ => None,
            });
        enemies.extend(struck);
        enemies.sort_by_key(|enemy| order(enemy));
        enemies.dedup_by_key(|enemy| enemy.id);
        let least = enemies.first().map(|enemy| distance(enemy));
        let hypothesis = |(rank, enemy): (usize, &&Unit)| {
            let hypothesis = self.toward(Order::Attack(enemy.id), enemy.cell, own.range);
            let nearest = Some(distance(enemy)) == least;
            let doubt = if nearest { 0.0 } else { NOT_NEAREST }
                + TIE_BREAK * rank.min(CANDIDATE_TARGETS) as f64;
            let weight =
                if self.action == ObservedAction::Wait { self.known.weight / 2.0 } else { 1.0 };
            Hypothesis { cost: hypothesis.cost + doubt * weight, nearest, ..hypothesis }
        };
        enemies.iter().enumerate().map(hypothesis).collect()
    }

    fn looks(&self) -> Vec<Hypothesis> {
        let Some(leads) = self.world.leads(self.unit.id) else { return Vec::new() };
        let is_target = |it: &Unit| it.is_enemy_of(self.side) && !self.world.is_remembered(it.id);
        // With an enemy in sight, a step that suits both is more likely an attack.
        let doubt = if self.world.units().iter().any(is_target) { NOT_NEAREST } else { TIE_BREAK };
        let hypothesis = |(lead, cell): (Lead, Option<[i32; 2]>)| {
            let cell = Cell::from(cell?);
            let walk = self.toward(Order::Move(cell), cell, 0);
            let (intent, cost) = (Intent::Look(lead), walk.cost + doubt);
            Some(Hypothesis { intent, cost, lead: Some(cell), ..walk })
        };
        let leads = [(Lead::Unexplored, leads.unexplored), (Lead::Hidden, leads.hidden)];
        leads.into_iter().filter_map(hypothesis).collect()
    }

    fn harvests(&self) -> Vec<Hypothesis> {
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
        let hypothesis = |id: UnitId| {
            let (order, resource) = (Order::Harvest(id), world.unit(id));
            let hypothesis = if unit.resources > 0 {
                let Some(best) = self.delivery(order) else {
                    // A bot can walk on to where its last stockpile stood.
                    let walks_on = Hypothesis {
                        cost: IGNORES_WALLS,
                        can_start: false,
                        ..Hypothesis::certain(order)
                    };
                    return (self.action != ObservedAction::Wait).then_some(walks_on);
                };
                best
            } else {
                self.toward(order, resource?.cell, 1)
            };
            // A load belongs to the resource that it came from, and an empty walk to the one that
            // it leads to.
            let (likely, possible) = if unit.resources > 0 {
                (last_resource, next_resource)
            } else {
                (next_resource, last_resource)
            };
            let doubt = match Some(id) {
                _ if self.action == ObservedAction::Wait => 0.0,
                id if id == likely => 0.0,
                id if id == possible => TIE_BREAK,
                _ if self.known.next == Some(ObservedAction::Return)
                    || self.action == ObservedAction::Return =>
                {
                    2.0 * TIE_BREAK
                }
                _ => UNCONFIRMED,
            };
            Some(Hypothesis {
                cost: hypothesis.cost + doubt,
                can_start: resource.is_some(),
                ..hypothesis
            })
        };
        resources.into_iter().filter_map(hypothesis).collect()
    }

    /// The step as part of taking a load to whichever stockpile explains it best, and of equals the
    /// nearest.
    fn delivery(&self, order: Order) -> Option<Hypothesis> {
        let stockpiles =
            self.world.units_of(self.side).filter(|it| self.world.type_of(it).is_stockpile);
        let mut cells: Vec<Cell> = stockpiles.map(|stockpile| stockpile.cell).collect();
        cells.sort_by_key(|cell| cell.steps_to(self.unit.cell));
        let mut best: Option<Hypothesis> = None;
        for hypothesis in cells.into_iter().map(|cell| self.toward(order, cell, 1)) {
            best = best.filter(|best| best.cost <= hypothesis.cost).or(Some(hypothesis));
            if hypothesis.cost == 0.0 {
                break;
            }
        }
        best
    }

    /// A Build can be recognised only from a walk that ends in a produce.
    fn build(&self) -> Option<Hypothesis> {
        let Some(ObservedAction::Produce(kind, at)) = self.known.next else { return None };
        let world = self.world;
        if !world.type_of(self.unit).moves || world.is_built_up(at) {
            return None;
        }
        let hypothesis = self.toward(Order::Build(kind, at), at, 1);
        let affordable = world.stock(self.side) - world.owed(self.side) >= world.table()[kind].cost;
        let cost = match self.action {
            ObservedAction::Wait if hypothesis.away == 1 && !(affordable && world.is_free(at)) => {
                BLOCKED * self.known.weight
            }
            ObservedAction::Wait => hypothesis.cost,
            _ if affordable => hypothesis.cost - TIE_BREAK,
            _ => hypothesis.cost + CANNOT_PAY,
        };
        Some(Hypothesis { cost, ..hypothesis })
    }
}
