//! Converts between Godot's coordinates and Playact's, in which a cell is 1 wide, cells' centres
//! are whole numbers, and the ground is x and y.

use godot::prelude::*;
use playact::Point;

#[derive(Clone, Copy)]
pub struct Space {
    /// The corner of cell `[0, 0]` on the ground: x and y in 2D, x and z in 3D.
    pub origin: Vector2,
    pub cell: Vector2,
    pub is_3d: bool,
}

impl Default for Space {
    fn default() -> Self {
        Self { origin: Vector2::ZERO, cell: Vector2::ONE, is_3d: false }
    }
}

/// Drops the noise of single precision, which would hide a grid and lengthen traces.
pub fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1e4).round() / 1e4 + 0.0
}

impl Space {
    pub fn point_2d(&self, position: Vector2) -> Point {
        let cells = (position - self.origin) / self.cell;
        Point::new(rounded(cells.x - 0.5), rounded(cells.y - 0.5))
    }

    pub fn point_3d(&self, position: Vector3) -> Point {
        let ground = self.point_2d(Vector2::new(position.x, position.z));
        Point { z: rounded(position.y / self.cell.x), ..ground }
    }

    pub fn position(&self, point: Point) -> Variant {
        let cells = Vector2::new(point.x as f32 + 0.5, point.y as f32 + 0.5);
        let ground = self.origin + cells * self.cell;
        if self.is_3d {
            Vector3::new(ground.x, point.z as f32 * self.cell.x, ground.y).to_variant()
        } else {
            ground.to_variant()
        }
    }
}
