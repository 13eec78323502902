//! Walking where there are no cells.

use std::cell::LazyCell;

use super::{Destination, Walk, WalkStage};
use crate::{
    game::{
        Context, Point,
        controls::{Lattice, Movement, Pose, Vector},
    },
    planner::{
        compiled::CompiledLibrary,
        motor::{
            Inputs,
            obstacles::{BlockedSteps, ObstacleMap, Occupant, steps_between},
            steer,
        },
    },
};

/// How much a hazard at arm's length outweighs the target.
const REPULSION: f64 = 4.0;
/// A walk that has come no nearer in the time that this many cells take has caught on something.
const CAUGHT_AFTER: f64 = 0.75;

impl Walk {
    /// `None` once it has arrived. It heads for the farthest cell of its route that it can see.
    pub(super) fn in_the_open(
        &mut self,
        library: &CompiledLibrary,
        context: &Context<'_>,
        destination: &Destination<'_>,
    ) -> Option<Inputs> {
        let (controls, here) = (
            &context.game.controls,
            destination.actor.position.filter(|_| !destination.is_within_reach())?,
        );
        let lattice = Lattice::through(Point::default(), 1.0);
        // Building it reads every entity, and most ticks have no use for it.
        let obstacles =
            LazyCell::new(|| ObstacleMap::new(context, lattice, destination.entity, true));
        // One that has a heading comes no nearer while it turns, either.
        let is_caught = self
            .progress
            .filter(|_| controls.heading.is_none())
            .is_some_and(|it| (context.now - it.since) * controls.speed > CAUGHT_AFTER);
        self.route.clear();
        self.route.push(here);
        if !context.state.terrain().blocked.is_empty()
            && (is_caught || !obstacles.is_clear(here, destination.at))
        {
            let moves = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]
                .map(|by| Movement { by, ..Movement::default() });
            let (start, end) = (Pose { cell: here.cell(), facing: None }, destination.at.cell());
            let reach = u32::from(!obstacles.is_floor(end));
            let left = |pose: Pose| {
                steps_between(pose.cell, end).checked_sub(reach).filter(|left| *left > 0)
            };
            let Some(route) =
                obstacles.route(start, &moves, &BlockedSteps::default(), Occupant::Fixed, left)
            else {
                self.stage = WalkStage::Over(false);
                return Some(Inputs::new());
            };
            let points: Vec<Point> =
                route.iter().map(|(_, pose)| lattice.point(pose.cell)).collect();
            let in_sight =
                points.iter().take_while(|point| obstacles.is_clear(here, **point)).count();
            if let Some(next) = points.first().filter(|_| is_caught) {
                // A wide body has caught on a corner, and fits along the cells' centres.
                let centre = lattice.point(here.cell());
                let (step, offset) =
                    (Vector::between(centre, *next), Vector::between(centre, here));
                let aside = offset - step * offset.dot(step);
                let back = Point::from(Vector::from(here) - aside);
                self.route.extend((aside.length() > controls.speed.min(0.1)).then_some(back));
                self.route.extend(&points);
            } else {
                self.route.extend(&points[in_sight.saturating_sub(1)..]);
            }
        }
        self.route.push(destination.at);
        let length =
            self.route.windows(2).map(|pair| Vector::between(pair[0], pair[1]).length()).sum();
        self.note_progress(context, length, (length / 20.0).max(controls.speed));

        let mut pull = Vector::between(here, self.route[1]).unit();
        let has_hazards = controls.obstacles.iter().any(|it| it.clearance > 0.0);
        for hazard in if has_hazards { &obstacles.hazards[..] } else { &[] } {
            let offset = Vector::between(here, hazard.at);
            let depth = REPULSION * (1.0 - offset.length() / (1.5 * hazard.clearance)).max(0.0);
            // Partly sideways, or one that lies straight ahead would only hold it back.
            let side = offset.rotated(90.0_f64.copysign(offset.cross(pull))).unit();
            pull = pull + (side * 0.5 - offset.unit()) * depth;
        }
        let drift = if controls.speed > 0.0 && controls.inertia != 0.0 {
            context.velocity(destination.actor) * (1.0 / controls.speed)
        } else {
            Vector::ZERO
        };
        let sideways = drift - pull.unit() * drift.dot(pull.unit());
        Some(steer::inputs(
            library,
            context,
            (pull.unit() - sideways * controls.inertia).unit(),
            None,
        ))
    }
}
