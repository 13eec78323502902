//! The next primitive action of one order.

use crate::sandbox::rts::{
    Cell, Crowd, Direction, Order, Pathfinder, Primitive, Route, Side, Unit, UnitKind, World,
};

/// A unit that is sent to a cell that others fill has arrived when it is this near and can get no
/// nearer.
const NEAR_ENOUGH: i32 = 3;
/// How near a crowded goal a unit waits for its turn.
const CLOSE_BEHIND: i32 = 2;
/// The same for a harvester, which must leave the one ahead of it a way out.
const WELL_BEHIND: i32 = 3;

pub(super) enum Next {
    Do(Primitive),
    /// Nothing can be done now, though it may be later.
    Stall,
    /// The order is over, and did or did not work.
    End(bool),
}

/// Chooses the next primitive action of one free unit.
pub(super) struct Tactics<'a> {
    pub world: &'a World,
    pub unit: &'a Unit,
    pub side: Side,
    pub aims_ahead: bool,
    /// The cells that its team-mates have claimed in this cycle.
    pub claims: &'a [Cell],
    pub paths: &'a mut Pathfinder,
}

impl Tactics<'_> {
    pub fn next(&mut self, order: Order, affordable: bool) -> Next {
        match order {
            Order::Move(to) => self.walk(to),
            Order::Harvest(_) if self.unit.resources > 0 => self.deliver(),
            Order::Harvest(id) => {
                self.world.unit(id).map_or(Next::End(true), |it| self.work(it, Primitive::Harvest))
            }
            Order::Build(kind, at) => self.build(kind, at, affordable),
            Order::Train(kind) if affordable => self.train(kind),
            Order::Train(_) => Next::Stall,
            Order::Attack(id) => {
                self.world.unit(id).map_or(Next::End(true), |target| self.attack(target))
            }
            Order::Stop => Next::End(true),
        }
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.world.is_free(cell) && !self.claims.contains(&cell)
    }

    fn route(&mut self, goal: Cell, range: i32, crowd: Crowd<'_>) -> Route {
        self.paths.route(self.world, self.unit.cell, goal, range, crowd)
    }

    fn step(&self, route: Route) -> Next {
        let can_step = |way: &Direction| {
            self.world.type_of(self.unit).moves && self.is_free(self.unit.cell.toward(*way))
        };
        route.first.filter(can_step).map_or(Next::Stall, |way| Next::Do(Primitive::Move(way)))
    }

    /// The route around other units, with `true`; or if units block every route, the one that will
    /// open when they leave, with `false`. If units surround the goal, it leads to within
    /// `queue_range`.
    fn best_route(&mut self, goal: Cell, range: i32, queue_range: i32) -> (Route, bool) {
        let mut doors =
            goal.neighbours().into_iter().filter(|cell| !self.world.is_built_up(*cell)).peekable();
        let closed_in =
            range == 1 && doors.peek().is_some() && !doors.any(|cell| self.is_free(cell));
        let open = self.route(
            goal,
            if closed_in { queue_range } else { range },
            Crowd::Avoid(self.claims),
        );
        if open.arrives { (open, true) } else { (self.route(goal, range, Crowd::Ignore), false) }
    }

    fn walk(&mut self, to: Cell) -> Next {
        if self.unit.cell == to {
            return Next::End(true);
        }
        let (taken, away) = (!self.is_free(to), self.unit.cell.steps_to(to));
        if taken && away == 1 {
            // Whoever has claimed the cell may be passing through.
            return if self.world.is_empty(to) { Next::Stall } else { Next::End(true) };
        }
        let (route, _) = self.best_route(to, i32::from(taken), CLOSE_BEHIND);
        match self.step(route) {
            Next::Stall if taken && away <= NEAR_ENOUGH => Next::End(true),
            Next::Stall if route.first.is_none() => Next::End(false),
            next => next,
        }
    }

    fn deliver(&mut self) -> Next {
        let stockpile = self.world.nearest_stockpile(self.side, self.unit.cell);
        stockpile.map_or(Next::End(false), |stockpile| self.work(stockpile, Primitive::Return))
    }

    /// Goes to a resource or a stockpile, and harvests or returns there.
    fn work(&mut self, target: &Unit, primitive: fn(Direction) -> Primitive) -> Next {
        if let Some(way) = self.unit.cell.direction_to(target.cell) {
            return Next::Do(primitive(way));
        }
        match self.best_route(target.cell, 1, WELL_BEHIND) {
            (route, true) => self.step(route),
            (route, false) if route.length >= WELL_BEHIND => self.step(route),
            _ => Next::Stall,
        }
    }

    fn build(&mut self, kind: UnitKind, at: Cell, affordable: bool) -> Next {
        let from = self.unit.cell;
        if from == at {
            let aside = Direction::ALL.into_iter().find(|way| self.is_free(from.toward(*way)));
            return aside.map_or(Next::Stall, |way| Next::Do(Primitive::Move(way)));
        }
        match from.direction_to(at) {
            Some(way) if affordable && self.is_free(at) => Next::Do(Primitive::Produce(way, kind)),
            Some(_) => Next::Stall,
            None => match self.best_route(at, 1, CLOSE_BEHIND) {
                (route, _) if route.arrives => self.step(route),
                _ => Next::End(false),
            },
        }
    }

    /// A harvester comes out toward the resources and any other unit toward the enemy, but not into
    /// a dead end.
    fn train(&self, kind: UnitKind) -> Next {
        let (world, from) = (self.world, self.unit.cell);
        let harvests = world.table()[kind].harvests;
        let draws = |unit: &Unit| {
            if harvests { world.type_of(unit).is_resource } else { unit.is_enemy_of(self.side) }
        };
        let cost = |way: &Direction| {
            let cell = from.toward(*way);
            let shut_in = cell.neighbours().into_iter().all(|next| world.is_built_up(next));
            let away = world.nearest(cell, draws).map_or(0, |unit| unit.cell.steps_to(cell));
            (shut_in && !(harvests && away == 1), away)
        };
        let exit = Direction::ALL
            .into_iter()
            .filter(|way| self.is_free(from.toward(*way)))
            .min_by_key(cost);
        exit.map_or(Next::Stall, |way| Next::Do(Primitive::Produce(way, kind)))
    }

    fn attack(&mut self, target: &Unit) -> Next {
        // A unit that strikes farther than it sees must first find out whether the target is there.
        let own = self.world.type_of(self.unit);
        let range =
            if self.world.is_remembered(target.id) { own.range.min(own.sight) } else { own.range };
        let in_range = |cell| self.unit.cell.reaches(cell, range);
        let step = target.pending.filter(|_| self.aims_ahead).and_then(|it| match it.primitive {
            Primitive::Move(way) => Some((target.cell.toward(way), it.end)),
            _ => None,
        });
        // A blow hits a cell, and so misses a target that has left by the time it lands.
        let leaves = step.is_some_and(|(_, end)| end <= self.world.time() + own.attack_time);
        if in_range(target.cell) && !leaves {
            return Next::Do(Primitive::Attack(target.cell));
        }
        let destination = step.map_or(target.cell, |(cell, _)| cell);
        // A unit that is in the middle of a step cannot strike back.
        if in_range(destination) || in_range(target.cell) {
            return Next::Stall;
        }
        let (route, _) = self.best_route(destination, range, CLOSE_BEHIND);
        self.step(route)
    }
}
