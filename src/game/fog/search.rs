//! Where to look for what is not in sight.

use std::{collections::VecDeque, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use super::Sight;
use crate::game::Point;

/// A world that is wider or higher than this is searched at evenly spaced cells, which bounds the
/// work of a tick.
const MAX_SIDE: i32 = 256;

/// The cells at which one eye could go on looking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Leads {
    /// The nearest, in a straight line, that the side does not see now.
    pub hidden: Option<[i32; 2]>,
    /// The nearest, on foot, that the side has not seen in this search.
    pub unexplored: Option<[i32; 2]>,
}

/// Which cells a side has seen. What it looks for may move, so once all the cells that an eye can
/// walk to have been seen, the search of those starts again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct SearchMap {
    /// Row by row.
    explored: Vec<bool>,
}

impl SearchMap {
    /// Takes in what is in view, and gives the leads of each of its eyes. `solid` are the places
    /// that cannot be walked through, besides blocked cells. A world without a size has no leads.
    pub fn update(&mut self, sight: &Sight<'_>, solid: impl Iterator<Item = Point>) -> Vec<Leads> {
        let Some(grid) = sight.terrain.size.and_then(|size| Grid::new(size, sight, solid)) else {
            return vec![Leads::default(); sight.eyes.len()];
        };
        if self.explored.len() != grid.visible.len() {
            self.explored = vec![false; grid.visible.len()];
        }
        for (explored, visible) in self.explored.iter_mut().zip(&grid.visible) {
            *explored |= visible;
        }
        let starts: Vec<usize> = sight.eyes.iter().map(|eye| grid.nearest_index(eye.at)).collect();
        let mut nearest = self.nearest_unexplored(&grid);
        let finished: Vec<usize> =
            starts.iter().copied().filter(|start| nearest[*start].is_none()).collect();
        if !finished.is_empty() {
            for (index, source) in grid.spread(finished.into_iter()).into_iter().enumerate() {
                self.explored[index] &= source.is_none() || grid.visible[index];
            }
            nearest = self.nearest_unexplored(&grid);
        }
        let leads = |start: usize| Leads {
            hidden: grid.nearest_hidden(start).map(|index| grid.cell(index)),
            unexplored: nearest[start].map(|index| grid.cell(index)),
        };
        starts.into_iter().map(leads).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.explored.is_empty()
    }

    fn nearest_unexplored(&self, grid: &Grid) -> Vec<Option<usize>> {
        let cells = 0..self.explored.len();
        grid.spread(cells.filter(|index| grid.open[*index] && !self.explored[*index]))
    }
}

/// The cells that are searched, row by row, as they are at one moment.
struct Grid {
    columns: i32,
    rows: i32,
    /// The world's cells from one of these to the next.
    stride: i32,
    open: Vec<bool>,
    visible: Vec<bool>,
}

impl Grid {
    fn new(size: [i32; 2], sight: &Sight<'_>, solid: impl Iterator<Item = Point>) -> Option<Self> {
        if size[0].min(size[1]) < 1 {
            return None;
        }
        let stride = (size[0].max(size[1]) - 1) / MAX_SIDE + 1;
        let [columns, rows] = size.map(|side| (side - 1) / stride + 1);
        let count = (columns * rows) as usize;
        let mut grid =
            Self { columns, rows, stride, open: vec![true; count], visible: vec![false; count] };
        for [x, y] in sight.terrain.blocked.iter().copied().chain(solid.map(Point::cell)) {
            let is_searched = x % stride == 0 && y % stride == 0;
            if let Some(index) = grid.index(x / stride, y / stride).filter(|_| is_searched) {
                grid.open[index] = false;
            }
        }
        for eye in &sight.eyes {
            for row in grid.span(eye.at.y, eye.radius, rows) {
                for column in grid.span(eye.at.x, eye.radius, columns) {
                    let visible = &mut grid.visible[(row * columns + column) as usize];
                    *visible =
                        *visible || sight.sees_with(eye, Point::new(column * stride, row * stride));
                }
            }
        }
        Some(grid)
    }

    /// Those of `count` rows or columns that lie within `radius` of a coordinate.
    fn span(&self, middle: f64, radius: f64, count: i32) -> RangeInclusive<i32> {
        let [low, high] = [middle - radius, middle + radius].map(|it| it / f64::from(self.stride));
        (low.ceil() as i32).max(0)..=(high.floor() as i32).min(count - 1)
    }

    fn index(&self, column: i32, row: i32) -> Option<usize> {
        let is_inside = (0..self.columns).contains(&column) && (0..self.rows).contains(&row);
        is_inside.then(|| (row * self.columns + column) as usize)
    }

    fn nearest_index(&self, place: Point) -> usize {
        let stride = f64::from(self.stride);
        let [column, row] = Point::new(place.x / stride, place.y / stride).cell();
        (row.clamp(0, self.rows - 1) * self.columns + column.clamp(0, self.columns - 1)) as usize
    }

    fn column_and_row(&self, index: usize) -> [i32; 2] {
        [index as i32 % self.columns, index as i32 / self.columns]
    }

    fn cell(&self, index: usize) -> [i32; 2] {
        self.column_and_row(index).map(|it| it * self.stride)
    }

    /// For each cell, the source that is the fewest steps away. A walk may begin or end on a cell
    /// that is not open, but not cross it.
    fn spread(&self, sources: impl Iterator<Item = usize>) -> Vec<Option<usize>> {
        let mut nearest = vec![None; self.open.len()];
        let mut queue: VecDeque<usize> = sources.collect();
        for source in &queue {
            nearest[*source] = Some(*source);
        }
        while let Some(index) = queue.pop_front() {
            let [column, row] = self.column_and_row(index);
            for [x, y] in [[0, -1], [1, 0], [0, 1], [-1, 0]] {
                let Some(next) = self.index(column + x, row + y) else { continue };
                if nearest[next].is_none() {
                    nearest[next] = nearest[index];
                    queue.extend(self.open[next].then_some(next));
                }
            }
        }
        nearest
    }

    /// Searches ever larger squares round `start`. Of equals, it takes the first row by row.
    fn nearest_hidden(&self, start: usize) -> Option<usize> {
        let [column, row] = self.column_and_row(start);
        let mut best: Option<(i32, usize)> = None;
        for ring in 1..self.columns.max(self.rows) {
            if best.is_some_and(|(square, _)| square < ring * ring) {
                break;
            }
            let edge =
                (-ring..=ring).flat_map(|it| [[it, -ring], [it, ring], [-ring, it], [ring, it]]);
            let cells =
                edge.filter_map(|[x, y]| Some((x * x + y * y, self.index(column + x, row + y)?)));
            let hidden = cells.filter(|(_, index)| self.open[*index] && !self.visible[*index]);
            best = hidden.chain(best).min();
        }
        best.map(|(_, index)| index)
    }
}
