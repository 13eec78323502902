//! Walking where there are no cells.

use super::{Aim, Stage, Walk};
use crate::{
    game::{
        Context, Point,
        controls::{Lattice, Movement, Pose, Vector},
    },
    planner::{
        motor::{
            Inputs,
            ground::{Ground, Occupant, Walls, steps_between},
            steer,
        },
        playbook::Playbook,
    },
};

/// How much a hazard at arm's length outweighs the target.
const REPULSION: f64 = 4.0;

impl Walk {
    /// `None` once it has arrived. It heads for the farthest cell of its route that it can see.
    pub(super) fn in_the_open(
        &mut self,
        playbook: &Playbook,
        context: &Context<'_>,
        aim: &Aim<'_>,
    ) -> Option<Inputs> {
        let (controls, here) =
            (&context.game.controls, aim.actor.position.filter(|_| !aim.is_within_reach())?);
        let lattice = Lattice::through(Point::default(), 1.0);
        let ground = Ground::new(context, lattice, aim.entity, true);
        self.course = vec![here];
        if !context.state.terrain().blocked.is_empty() && !ground.is_clear(here, aim.at) {
            let moves = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]
                .map(|by| Movement { by, ..Movement::default() });
            let (start, end) = (Pose { cell: here.cell(), facing: None }, aim.at.cell());
            let reach = u32::from(!ground.is_floor(end));
            let left = |pose: Pose| {
                steps_between(pose.cell, end).checked_sub(reach).filter(|left| *left > 0)
            };
            let Some(route) = ground.route(start, &moves, &Walls::default(), Occupant::Fixed, left)
            else {
                self.stage = Stage::Over(false);
                return Some(Inputs::new());
            };
            let points: Vec<Point> =
                route.iter().map(|(_, pose)| lattice.point(pose.cell)).collect();
            let in_sight = points.iter().take_while(|point| ground.is_clear(here, **point)).count();
            self.course.extend(&points[in_sight.saturating_sub(1)..]);
        }
        self.course.push(aim.at);
        let length =
            self.course.windows(2).map(|pair| Vector::between(pair[0], pair[1]).length()).sum();
        self.note_progress(context, length, (length / 20.0).max(controls.speed));

        let mut pull = Vector::between(here, self.course[1]).unit();
        for hazard in &ground.hazards {
            let offset = Vector::between(here, hazard.at);
            let depth = REPULSION * (1.0 - offset.length() / (1.5 * hazard.clearance)).max(0.0);
            // Partly sideways, or one that lies straight ahead would only hold it back.
            let side = offset.rotated(90.0_f64.copysign(offset.cross(pull))).unit();
            pull = pull + (side * 0.5 - offset.unit()) * depth;
        }
        let drift = if controls.speed > 0.0 {
            context.velocity(aim.actor) * (1.0 / controls.speed)
        } else {
            Vector::ZERO
        };
        let sideways = drift - pull.unit() * drift.dot(pull.unit());
        Some(steer::inputs(
            playbook,
            context,
            (pull.unit() - sideways * controls.inertia).unit(),
            None,
        ))
    }
}
