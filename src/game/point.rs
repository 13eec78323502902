use serde::{Deserialize, Serialize};

/// A position in the world. A flat game leaves `z` at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Point {
    pub fn new(x: impl Into<f64>, y: impl Into<f64>) -> Self {
        Self { x: x.into(), y: y.into(), z: 0.0 }
    }

    /// The grid cell whose centre is nearest.
    pub fn cell(self) -> [i32; 2] {
        [self.x.round() as i32, self.y.round() as i32]
    }

    pub(crate) fn is_whole(self) -> bool {
        [self.x, self.y, self.z].iter().all(|coordinate| coordinate.fract() == 0.0)
    }
}

/// How far apart two points are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Along the axes, as on a grid with no diagonal moves.
    #[default]
    Steps,
    Straight,
}

impl Metric {
    #[inline]
    pub fn between(self, a: Point, b: Point) -> f64 {
        let (x, y, z) = (a.x - b.x, a.y - b.y, a.z - b.z);
        match self {
            Self::Steps => x.abs() + y.abs() + z.abs(),
            Self::Straight => (x * x + y * y + z * z).sqrt(),
        }
    }
}
