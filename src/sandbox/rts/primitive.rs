use super::{Cell, Direction, Unit, UnitKind, UnitTable};

/// What the engine lets a unit do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// For this many cycles.
    Wait(i32),
    Move(Direction),
    Harvest(Direction),
    Return(Direction),
    Produce(Direction, UnitKind),
    Attack(Cell),
}

impl Primitive {
    /// The cycles that it takes a unit of this kind.
    pub fn length(self, kind: UnitKind, table: &UnitTable) -> i32 {
        match self {
            Self::Wait(cycles) => cycles,
            Self::Move(_) | Self::Return(_) => table[kind].move_time,
            Self::Harvest(_) => table[kind].harvest_time,
            Self::Produce(_, product) => table[product].produce_time,
            Self::Attack(_) => table[kind].attack_time,
        }
    }

    /// The cell that it acts on, for a unit that stands on `from`.
    pub fn aim(self, from: Cell) -> Option<Cell> {
        match self {
            Self::Wait(_) => None,
            Self::Move(way) | Self::Harvest(way) | Self::Return(way) | Self::Produce(way, _) => {
                Some(from.toward(way))
            }
            Self::Attack(cell) => Some(cell),
        }
    }

    /// The cell that it will fill, and so keeps others from.
    pub fn claim(self, from: Cell) -> Option<Cell> {
        if let Self::Move(way) | Self::Produce(way, _) = self {
            Some(from.toward(way))
        } else {
            None
        }
    }

    pub fn cost(self, table: &UnitTable) -> i32 {
        if let Self::Produce(_, product) = self { table[product].cost } else { 0 }
    }
}

/// A primitive action under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pending {
    pub primitive: Primitive,
    /// The cycle in which it was issued.
    pub start: i32,
    /// The cycle at which it completes.
    pub end: i32,
    /// Its serial number in the order of issue.
    pub(super) turn: u64,
}

impl Pending {
    /// From 0 to 1. `time` may lie between cycles.
    pub fn progress(&self, time: f32) -> f32 {
        ((time - self.start as f32) / (self.end - self.start).max(1) as f32).clamp(0.0, 1.0)
    }
}

impl Unit {
    /// Where to draw the unit at a time that may lie between cycles: part of the way along a move.
    pub fn position_at(&self, time: f32) -> [f32; 2] {
        let (to, share) = match self.pending {
            Some(pending @ Pending { primitive: Primitive::Move(way), .. }) => {
                (self.cell.toward(way), pending.progress(time))
            }
            _ => (self.cell, 0.0),
        };
        [(self.cell.x, to.x), (self.cell.y, to.y)]
            .map(|(from, to)| from as f32 + (to - from) as f32 * share)
    }
}
