//! Walking from cell to cell, among others who may be in the way.

use serde::{Deserialize, Serialize};

use super::{Destination, Walk, WalkStage};
use crate::{
    game::{
        Context,
        controls::{Cell, Lattice, Movement, Pose, Stance},
        stable_hash,
    },
    planner::{
        compiled::CompiledLibrary,
        motor::{
            Inputs,
            obstacles::{BlockedSteps, ObstacleMap, Occupant, RouteStep, beside, steps_between},
            steer,
        },
    },
};

/// For how many steps an actor that makes way looks for a cell to stand aside in.
const MOST_STEPS_BACK: f64 = 12.0;
/// For how many steps it waits there.
const STEPS_WAITED: f64 = 2.0;

/// Gets off the line between two cells, which another may need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct MakingWay {
    line: [Cell; 2],
    pub until: f64,
    /// The order has failed, which is said only afterwards.
    pub has_failed: bool,
}

impl MakingWay {
    pub fn new(context: &Context<'_>, line: [Cell; 2], has_failed: bool) -> Self {
        Self { line, until: after(context, MOST_STEPS_BACK), has_failed }
    }

    /// `None` once it is aside, or where it cannot be.
    fn route_step(
        &mut self,
        context: &Context<'_>,
        obstacles: &ObstacleMap<'_>,
        pose: Pose,
        walls: &BlockedSteps,
    ) -> Option<RouteStep> {
        let [from, to] = self.line;
        let is_in_line =
            |cell: Cell| (0..2).all(|axis| from[axis] != to[axis] || cell[axis] == from[axis]);
        let left = |pose: Pose| is_in_line(pose.cell).then_some(1);
        let route = obstacles
            .route(pose, &context.game.controls.moves, walls, Occupant::Passable, left)
            .unwrap_or_default();
        if route.is_empty() {
            self.until = self.until.min(after(context, STEPS_WAITED));
        }
        route.first().copied()
    }
}

/// The time at which so many more steps will have been taken.
fn after(context: &Context<'_>, steps: f64) -> f64 {
    let controls = &context.game.controls;
    context.now + steps * controls.cell.unwrap_or(0.0) / controls.speed.max(f64::EPSILON)
}

/// A pseudo-random number from the time and the cell. Two actors in each other's way must not both
/// do the same.
fn hash_of_moment(context: &Context<'_>, cell: Cell) -> u32 {
    (stable_hash(&format!("{} {cell:?}", context.now)) >> 8) as u32
}

impl Walk {
    /// `None` once it has arrived.
    pub(super) fn on_a_grid(
        &mut self,
        library: &CompiledLibrary,
        context: &Context<'_>,
        destination: &Destination<'_>,
        (lattice, pose): (Lattice, Pose),
        walls: &mut BlockedSteps,
    ) -> Option<Inputs> {
        let moves = &context.game.controls.moves;
        if let Some(turn) = moves.iter().find(|it| it.turn != 0.0).filter(|_| pose.facing.is_none())
        {
            return Some(steer::call_for(library, turn));
        }
        let obstacles = ObstacleMap::new(
            context,
            lattice,
            destination.entity,
            matches!(destination.stance, Stance::Within(0.0)),
        );
        let route_step = if self.making_way.is_some() {
            None
        } else {
            self.next_route_step(context, destination, &obstacles, pose, walls)?
        };
        let route_step = self
            .making_way
            .as_mut()
            .map_or(route_step, |own| own.route_step(context, &obstacles, pose, walls));
        if self.stage == WalkStage::Over(false) {
            return Some(Inputs::new());
        }
        let (from, to) = (pose.cell, route_step.map_or(pose.cell, |(_, next)| next.cell));
        if !matches!(self.stage, WalkStage::Stepping { to: known, .. } if known == to && from != to)
        {
            let is_contested = beside(to)
                .into_iter()
                .chain([to])
                .any(|it| obstacles.occupant(it) == Some(Occupant::Moving));
            self.stage = if from == to {
                WalkStage::Going
            } else {
                WalkStage::Stepping { from, to, since: context.now, is_contested }
            };
        }
        Some(
            route_step
                .map_or_else(Inputs::new, |(input, _)| steer::call_for(library, &moves[input])),
        )
    }

    /// `None` once it has arrived, and `Some(None)` if it is to stand still in this tick.
    fn next_route_step(
        &mut self,
        context: &Context<'_>,
        destination: &Destination<'_>,
        obstacles: &ObstacleMap<'_>,
        pose: Pose,
        walls: &mut BlockedSteps,
    ) -> Option<Option<RouteStep>> {
        let search = |walls: &BlockedSteps| {
            let mut routes = [Occupant::Passable, Occupant::Moving].into_iter();
            routes.find_map(|passing| {
                destination.route(obstacles, pose, &context.game.controls.moves, walls, passing)
            })
        };
        // A step may have failed for a reason that has passed.
        let Some(route) = search(walls).or_else(|| walls.forget().then(|| search(walls))?) else {
            self.stage = WalkStage::Over(false);
            return Some(None);
        };
        let (route_step, lattice) = (*route.first()?, obstacles.lattice);
        self.route = [pose]
            .iter()
            .chain(route.iter().map(|(_, pose)| pose))
            .map(|it| lattice.point(it.cell))
            .collect();
        self.route.dedup();
        let is_longer =
            self.note_progress(context, route.len() as f64 * lattice.width, lattice.width);
        let is_rerouted = is_longer && obstacles.has_moving_obstacle();

        let moving_danger = |cell: Cell| obstacles.danger(cell, |hazard| hazard.moves);
        if moving_danger(pose.cell) == 0.0 && moving_danger(route_step.1.cell) > 0.0 {
            return Some(None);
        }
        let is_blocked = obstacles.occupant(route_step.1.cell) == Some(Occupant::Moving);
        match hash_of_moment(context, pose.cell) % 4 {
            0 if is_blocked => {
                self.making_way =
                    Some(MakingWay::new(context, [pose.cell, route_step.1.cell], false))
            }
            // Two who each go round the other at the same moment would meet again.
            0 | 1 if is_rerouted || self.stage == WalkStage::Jostled => return Some(None),
            _ => {}
        }
        Some(Some(route_step))
    }
}

impl Destination<'_> {
    fn route(
        &self,
        obstacles: &ObstacleMap<'_>,
        start: Pose,
        moves: &[Movement],
        walls: &BlockedSteps,
        passing: Occupant,
    ) -> Option<Vec<RouteStep>> {
        let (lattice, target) = (obstacles.lattice, obstacles.lattice.cell(self.at));
        let slack = match self.stance {
            Stance::Within(reach) => (2.0 * reach / lattice.width) as u32,
            Stance::Facing => 1,
            Stance::FacingBeside => 2,
            Stance::FacingFree | Stance::FacingWall => u32::MAX,
        };
        let stride = moves
            .iter()
            .map(|it| (it.by[0].abs() + it.by[1].abs()) as u32)
            .max()
            .unwrap_or(1)
            .max(1);
        let to = |is_right_ahead: &dyn Fn(Cell, Cell) -> bool| {
            let has_arrived = |pose: Pose| {
                pose.suits(self.stance, target, lattice)
                    && pose.ahead().is_none_or(|it| is_right_ahead(pose.cell, it))
            };
            let left = |pose: Pose| steps_between(pose.cell, target).saturating_sub(slack) / stride;
            obstacles.route(start, moves, walls, passing, |pose| {
                (!has_arrived(pose)).then(|| left(pose))
            })
        };
        let is_empty = |cell: Cell| obstacles.occupant(cell).is_none();
        let is_open = |from: Cell, cell: Cell| obstacles.is_floor(cell) && !walls.has(from, cell);
        let is_free = |from: Cell, cell: Cell| is_empty(cell) && is_open(from, cell);
        let is_apart = |cell: Cell| beside(cell).into_iter().all(is_empty);
        match self.stance {
            Stance::Within(_) | Stance::Facing => to(&|_, _| true),
            Stance::FacingBeside => to(&is_free),
            // What is put down beside something may shut it in.
            Stance::FacingFree => {
                to(&|from, cell| is_free(from, cell) && is_apart(cell)).or_else(|| to(&is_free))
            }
            // With no wall known, going straight on finds one.
            Stance::FacingWall => {
                to(&|from, cell| is_empty(cell) && !is_open(from, cell)).or_else(|| {
                    let mut route_steps = moves.iter().map(|it| start.after(it)).enumerate();
                    route_steps
                        .find(|(_, next)| next.cell != start.cell && is_empty(next.cell))
                        .map(|route_step| vec![route_step])
                })
            }
        }
    }
}
