//! What is in the way, and the search for a route round it.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::game::{
    Context, Entity, Point,
    controls::{Cell, Lattice, Movement, Pose, Vector},
};

/// A search gives up after this many poses.
const MOST_POSES: usize = 200_000;
/// In a world without a size, a route stays within this many cells of what there is.
const MARGIN: i32 = 8;
/// What it costs, in steps, to stand right at something that is kept away from.
const DANGER: f64 = 60.0;
/// A step that fails this often running is blocked, whoever stands near.
const MOST_COLLISIONS: usize = 4;

/// The steps between cells that were tried and did not work, though the state showed nothing there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Walls")]
pub(super) struct BlockedSteps {
    sure: BTreeSet<[Cell; 2]>,
    /// Those that failed while another may have wanted the same cell, once for each time since they
    /// last worked.
    suspected: Vec<[Cell; 2]>,
}

fn between(a: Cell, b: Cell) -> [Cell; 2] {
    [a.min(b), a.max(b)]
}

impl BlockedSteps {
    /// Notes a step that failed, and says whether it is now taken for a wall.
    pub fn note_failure(&mut self, from: Cell, to: Cell, is_contested: bool) -> bool {
        let step = between(from, to);
        self.suspected.push(step);
        let is_wall = !is_contested
            || self.suspected.iter().filter(|it| **it == step).count() >= MOST_COLLISIONS;
        if is_wall {
            self.suspected.retain(|other| *other != step);
            self.sure.insert(step);
        }
        is_wall
    }

    pub fn note_success(&mut self, from: Cell, to: Cell) {
        self.suspected.retain(|other| *other != between(from, to));
    }

    pub fn has(&self, from: Cell, to: Cell) -> bool {
        self.sure.contains(&between(from, to))
    }

    /// Forgets them all, and says whether there were any.
    pub fn forget(&mut self) -> bool {
        !std::mem::take(&mut self.sure).is_empty()
    }
}

/// What is in a cell, from the least in the way to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Occupant {
    Passable,
    Moving,
    Fixed,
}

/// Something to keep away from.
pub(super) struct Hazard {
    pub at: Point,
    pub clearance: f64,
    pub moves: bool,
}

/// The cells that one actor can walk on in one state.
pub(super) struct ObstacleMap<'a> {
    context: &'a Context<'a>,
    pub lattice: Lattice,
    occupants: FxHashMap<Cell, Occupant>,
    pub hazards: Vec<Hazard>,
    corners: [Cell; 2],
}

/// One move of a route: its index among the moves, and the pose that it leads to.
pub(super) type RouteStep = (usize, Pose);

impl<'a> ObstacleMap<'a> {
    /// The target is not kept away from, and with `enters_target` is not in the way.
    pub fn new(
        context: &'a Context<'a>,
        lattice: Lattice,
        target: Option<&Entity>,
        enters_target: bool,
    ) -> Self {
        let (controls, mut occupants, mut hazards) =
            (&context.game.controls, FxHashMap::default(), Vec::new());
        let (mut least, mut most) = ([i32::MAX; 2], [i32::MIN; 2]);
        let mut include = |cell: Cell| {
            least = [0, 1].map(|axis| least[axis].min(cell[axis].saturating_sub(MARGIN)));
            most = [0, 1].map(|axis| most[axis].max(cell[axis].saturating_add(MARGIN)));
        };
        for [x, y] in &context.state.terrain().blocked {
            include(lattice.cell(Point::new(*x, *y)));
        }
        let here = context.actor.and_then(|actor| actor.position);
        for (entity, at) in
            context.state.of_kind(None).filter_map(|entity| Some((entity, entity.position?)))
        {
            include(lattice.cell(at));
            // What is where the actor is, is the actor or goes with it.
            if Some(at) == here {
                continue;
            }
            let (known, is_target) =
                (controls.obstacle(&entity.kind), target.is_some_and(|it| it.id == entity.id));
            let passable = known.and_then(|known| known.passable.as_ref());
            let moves = known.is_some_and(|known| known.moves);
            let occupant = match passable.is_some_and(|it| context.eval_on(it, entity).holds()) {
                _ if controls.cell.is_none() || (is_target && enters_target) => Occupant::Passable,
                true => Occupant::Passable,
                false if moves => Occupant::Moving,
                false => Occupant::Fixed,
            };
            occupants
                .entry(lattice.cell(at))
                .and_modify(|it: &mut Occupant| *it = occupant.max(*it))
                .or_insert(occupant);
            let clearance = known
                .map(|known| known.clearance)
                .filter(|clearance| *clearance > 0.0 && !is_target);
            hazards.extend(clearance.map(|clearance| Hazard { at, clearance, moves }));
        }
        Self { context, lattice, occupants, hazards, corners: [least, most] }
    }

    pub fn occupant(&self, cell: Cell) -> Option<Occupant> {
        self.occupants.get(&cell).copied()
    }

    /// Whether something that moves by itself is in the way anywhere.
    pub fn has_moving_obstacle(&self) -> bool {
        self.occupants.values().any(|occupant| *occupant == Occupant::Moving)
    }

    /// Whether the terrain lets anything stand there.
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.context.state.terrain().is_open(self.lattice.point(cell).cell())
    }

    /// How far a cell lies within the clearances of those hazards, from 0 to 1 for each.
    pub fn danger(&self, cell: Cell, counts: impl Fn(&Hazard) -> bool) -> f64 {
        let depth = |it: &Hazard| {
            1.0 - Vector::between(self.lattice.point(cell), it.at).length() / it.clearance
        };
        self.hazards.iter().filter(|it| counts(it)).map(|it| depth(it).max(0.0)).sum()
    }

    /// The cheapest route to a pose at which `left` is `None`. Elsewhere, that is a number of moves
    /// that must remain at least. Occupants up to `passing` are no obstacle.
    pub fn route(
        &self,
        start: Pose,
        moves: &[Movement],
        walls: &BlockedSteps,
        passing: Occupant,
        left: impl Fn(Pose) -> Option<u32>,
    ) -> Option<Vec<RouteStep>> {
        let [least, most] = self.corners;
        let is_near =
            |cell: Cell| (0..2).all(|axis| (least[axis]..=most[axis]).contains(&cell[axis]));
        let is_bounded = self.context.state.terrain().size.is_some();
        let can_enter = |from: Cell, to: Cell| {
            self.is_floor(to)
                && (is_bounded || is_near(to))
                && self.occupant(to) <= Some(passing)
                && !walls.has(from, to)
        };
        let mut reached: FxHashMap<Pose, (u32, Option<RouteStep>)> =
            FxHashMap::from_iter([(start, (0, None))]);
        // Among equals the one that has got farthest goes first.
        let mut open = BinaryHeap::from([(Reverse(0), 0, Reverse(0), start)]);
        let mut count = 0;
        while let Some((_, cost, _, pose)) = open.pop().filter(|_| reached.len() < MOST_POSES) {
            if cost > reached[&pose].0 {
                continue;
            }
            if left(pose).is_none() {
                let (mut route, mut at) = (Vec::new(), pose);
                while let Some((input, before)) = reached[&at].1 {
                    route.push((input, std::mem::replace(&mut at, before)));
                }
                route.reverse();
                return Some(route);
            }
            for (index, input) in moves.iter().enumerate() {
                let mut next = pose.after(input);
                if next.cell != pose.cell && !can_enter(pose.cell, next.cell) {
                    next.cell = pose.cell;
                }
                let cost = cost
                    .saturating_add(1 + (DANGER * self.danger(next.cell, |_| true)).ceil() as u32);
                if reached.get(&next).is_none_or(|(known, _)| cost < *known) {
                    count += 1;
                    reached.insert(next, (cost, Some((index, pose))));
                    open.push((
                        Reverse(cost.saturating_add(left(next).unwrap_or(0))),
                        cost,
                        Reverse(count),
                        next,
                    ));
                }
            }
        }
        None
    }

    /// Whether a body can go straight from one point to another without brushing a blocked cell.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        const HALF_WIDTH: f64 = 0.35;
        let way = Vector::between(from, to);
        let (side, samples) =
            (way.rotated(90.0).unit() * HALF_WIDTH, (way.length() * 4.0).ceil().min(4096.0));
        (1..=samples as u32).all(|sample| {
            let at = Vector::from(from) + way * (f64::from(sample) / samples);
            [at + side, at - side]
                .into_iter()
                .all(|it| !self.context.state.terrain().blocked.contains(&Point::from(it).cell()))
        })
    }
}

pub(super) fn steps_between(a: Cell, b: Cell) -> u32 {
    a[0].abs_diff(b[0]).saturating_add(a[1].abs_diff(b[1]))
}

pub(super) fn beside([x, y]: Cell) -> [Cell; 4] {
    [[1, 0], [-1, 0], [0, 1], [0, -1]]
        .map(|[dx, dy]: Cell| [x.saturating_add(dx), y.saturating_add(dy)])
}
