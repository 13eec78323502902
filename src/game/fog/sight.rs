//! Which places a side has in view.

use crate::game::{Point, Terrain};

/// Bounds the cells that are tested along one line of sight.
const MAX_SAMPLES: f64 = 1024.0;

/// Something that sees all round it. Height is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    pub at: Point,
    pub radius: f64,
}

/// A side's view at one moment.
#[derive(Clone, Debug)]
pub struct Sight<'a> {
    pub eyes: Vec<Eye>,
    pub terrain: &'a Terrain,
    pub walls_hide: bool,
}

impl Sight<'_> {
    pub fn sees(&self, place: Point) -> bool {
        self.eyes.iter().any(|eye| self.sees_with(eye, place))
    }

    pub(super) fn sees_with(&self, eye: &Eye, place: Point) -> bool {
        let (x, y) = (place.x - eye.at.x, place.y - eye.at.y);
        x * x + y * y <= eye.radius * eye.radius
            && !(self.walls_hide && self.is_wall_between(eye.at, place))
    }

    fn is_wall_between(&self, from: Point, to: Point) -> bool {
        let (x, y) = (to.x - from.x, to.y - from.y);
        let samples = x.abs().max(y.abs()).ceil().min(MAX_SAMPLES);
        (1..samples as u32).any(|sample| {
            let share = f64::from(sample) / samples;
            let cell = Point::new(from.x + x * share, from.y + y * share).cell();
            self.terrain.blocked.contains(&cell)
        })
    }
}
