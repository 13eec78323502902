//! An actor's cell and heading on a grid.

use serde::{Deserialize, Serialize};

use super::{Controls, Movement, Stance, Vector};
use crate::game::{Entity, Point, State, Value};

pub type Cell = [i32; 2];

/// The cells of a grid, which need not be 1 wide or start at 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    origin: Vector,
    pub width: f64,
}

/// A cell, with the step to the one ahead if the heading is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Pose {
    pub cell: Cell,
    pub facing: Option<Cell>,
}

impl Lattice {
    /// The lattice that has the centre of a cell at `point`.
    pub fn through(point: Point, width: f64) -> Self {
        let offset = |coordinate: f64| coordinate - (coordinate / width + 1e-6).floor() * width;
        Self { origin: Vector { x: offset(point.x), y: offset(point.y) }, width }
    }

    pub fn cell(self, point: Point) -> Cell {
        Point::from((Vector::from(point) - self.origin) * (1.0 / self.width)).cell()
    }

    pub fn point(self, [x, y]: Cell) -> Point {
        (self.origin + Vector { x: x.into(), y: y.into() } * self.width).into()
    }
}

impl Controls {
    /// The actor's grid and its pose on it, or `None` if the game has no grid.
    pub fn pose_of(&self, actor: &Entity) -> Option<(Lattice, Pose)> {
        let lattice = Lattice::through(actor.position?, self.cell?);
        let facing = self.heading_of(actor).map(|degrees| Point::from(Vector::at(degrees)).cell());
        Some((lattice, Pose { cell: lattice.cell(actor.position?), facing }))
    }
}

impl Pose {
    pub fn ahead(self) -> Option<Cell> {
        self.facing.map(|step| moved(self.cell, step))
    }

    /// The pose after this move, if nothing is in the way.
    #[must_use]
    pub fn after(self, input: &Movement) -> Self {
        let [x, y] = input.by.map(|it| it.round() as i32);
        let step = match self.facing {
            _ if !input.relative => [x, y],
            Some([cos, sin]) => [x * cos - y * sin, x * sin + y * cos],
            None => [0, 0],
        };
        let turned = |[x, y]: Cell| {
            Point::from(Vector { x: x.into(), y: y.into() }.rotated(input.turn)).cell()
        };
        let facing = match self.facing {
            _ if input.faces => Some(step),
            Some(facing) if input.turn != 0.0 => Some(turned(facing)),
            other => other,
        };
        Self { cell: moved(self.cell, step), facing }
    }

    /// Whether this pose is in `stance` relative to `target`. The contents of the cell ahead are
    /// not checked.
    pub fn suits(self, stance: Stance, target: Cell, lattice: Lattice) -> bool {
        let apart = |[x, y]: Cell| [x.abs_diff(target[0]), y.abs_diff(target[1])].map(f64::from);
        match stance {
            Stance::Within(reach) => {
                Vector::from(apart(self.cell)).length() * lattice.width <= reach + 1e-6
            }
            Stance::Facing => self.ahead() == Some(target),
            Stance::FacingBeside => {
                self.ahead().is_some_and(|ahead| apart(ahead).iter().sum::<f64>() == 1.0)
            }
            Stance::FacingFree | Stance::FacingWall => self.facing.is_some(),
        }
    }
}

fn moved([x, y]: Cell, [dx, dy]: Cell) -> Cell {
    [x.saturating_add(dx), y.saturating_add(dy)]
}

/// The attribute values that show whether a key press had an effect: those of the target and of
/// every entity at the actor's position. Fractions are left out, since they drift by themselves.
pub fn observable_values(state: &State, actor: &Entity, target: Option<&Entity>) -> Vec<Value> {
    let is_concerned = |it: &&Entity| {
        it.position == actor.position || target.is_some_and(|target| target.id == it.id)
    };
    let values =
        state.of_kind(None).filter(is_concerned).flat_map(|entity| entity.attributes.iter_values());
    let steady = |value: &Value| {
        if value.as_number().is_some_and(|it| it.fract() != 0.0) {
            Value::Null
        } else {
            value.clone()
        }
    };
    values.map(steady).collect()
}
