use std::ops::{BitAnd, BitOr, Sub};

use crate::game::limits;

pub const MAX_POINTS: usize = limits::PLOT_POINTS.max;

/// A set of plot points, by their indices in the drama.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointSet(pub(super) u64);

impl PointSet {
    pub const NONE: Self = Self(0);

    pub fn only(point: usize) -> Self {
        Self(1 << point)
    }

    pub fn has(self, point: usize) -> bool {
        self.0 >> point & 1 == 1
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn insert(&mut self, point: usize) {
        self.0 |= 1 << point;
    }

    pub fn remove(&mut self, point: usize) {
        self.0 &= !(1 << point);
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        ones(self.0)
    }
}

impl FromIterator<usize> for PointSet {
    fn from_iter<I: IntoIterator<Item = usize>>(points: I) -> Self {
        points.into_iter().fold(Self::NONE, |set, point| set | Self::only(point))
    }
}

impl BitOr for PointSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for PointSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for PointSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The indices of a word's set bits, lowest first.
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}
