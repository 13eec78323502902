use std::fmt;

use crate::game::{Error, Point, Terrain, limits};

/// A square of the map. `y` grows downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

/// In the order of their numbers in microRTS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];
}

impl Cell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    #[inline]
    #[must_use]
    pub fn toward(self, direction: Direction) -> Self {
        let Self { x, y } = self;
        match direction {
            Direction::Up => Self { x, y: y - 1 },
            Direction::Right => Self { x: x + 1, y },
            Direction::Down => Self { x, y: y + 1 },
            Direction::Left => Self { x: x - 1, y },
        }
    }

    pub fn neighbours(self) -> [Self; 4] {
        Direction::ALL.map(|direction| self.toward(direction))
    }

    /// The way to a cell that is next to this one.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        Direction::ALL.into_iter().find(|direction| self.toward(*direction) == other)
    }

    /// The distance along the axes.
    #[inline]
    pub fn steps_to(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// Whether the straight distance is at most `range`.
    #[inline]
    pub fn reaches(self, other: Self, range: i32) -> bool {
        let (x, y) = (i64::from(self.x - other.x), i64::from(self.y - other.y));
        x * x + y * y <= i64::from(range).pow(2)
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self::new(cell.x, cell.y)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A map's size and walls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ground {
    width: i32,
    height: i32,
    walls: Vec<bool>,
}

impl Ground {
    /// The number of cells, if a map can have this size.
    pub fn area(width: i32, height: i32) -> Result<usize, Error> {
        if width.min(height) < 1 {
            return Err(Error::new(format!("a map needs a cell, and this is {width} by {height}")));
        }
        limits::MAP_SIDE.check(width.max(height) as usize).map(|()| (width * height) as usize)
    }

    /// `walls` goes row by row.
    pub fn new(width: i32, height: i32, walls: Vec<bool>) -> Result<Self, Error> {
        let area = Self::area(width, height)?;
        if walls.len() != area {
            return Err(Error::new(format!(
                "the terrain has {} cells, and {width} by {height} is {area}",
                walls.len()
            )));
        }
        Ok(Self { width, height, walls })
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y)
    }

    /// Outside the map is wall too.
    pub fn is_wall(&self, cell: Cell) -> bool {
        !self.contains(cell) || self.walls[(cell.y * self.width + cell.x) as usize]
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell { x, y }))
    }

    /// The cell of the map that is nearest to this one.
    pub fn clamp(&self, cell: Cell) -> Cell {
        Cell { x: cell.x.clamp(0, self.width - 1), y: cell.y.clamp(0, self.height - 1) }
    }

    pub fn terrain(&self) -> Terrain {
        let blocked =
            self.cells().filter(|cell| self.is_wall(*cell)).map(|cell| [cell.x, cell.y]).collect();
        Terrain { size: Some([self.width, self.height]), blocked }
    }

    /// The length of a table of cells. It has a rim around the map, so that a search needs no
    /// bounds checks.
    pub(super) fn slots(&self) -> usize {
        ((self.width + 2) * (self.height + 2)) as usize
    }

    /// Where a cell of the map or its rim is in such a table.
    #[inline]
    pub(super) fn slot(&self, cell: Cell) -> usize {
        ((cell.y + 1) * (self.width + 2) + cell.x + 1) as usize
    }
}
