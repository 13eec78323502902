//! One feature across the boxes of an atlas's page. Its loops have no branch, so that the compiler can take several
//! boxes at once.

use super::survey::{Mark, apart};

pub(super) const BOXES: usize = 16;
pub(super) type Row = [f32; BOXES];

#[derive(Debug)]
pub(super) struct Feature {
    pub place: usize,
    /// Whether the numbers differ anywhere in the page, and whether the codes do. Mostly one of them does not.
    varies: [bool; 2],
    /// The value of the first box, and so of all in whatever does not vary.
    first: Mark,
    /// The least and the greatest in each box.
    numbers: [Row; 2],
    codes: [Row; 2],
    /// One where some situation in the box has it.
    present: Row,
}

impl Feature {
    /// `boxes` has the values in each box, with `None` for a situation that lacks the feature.
    pub fn new(
        place: usize,
        boxes: impl Iterator<Item = impl Iterator<Item = Option<Mark>>>,
    ) -> Self {
        let empty = [[f32::MAX; BOXES], [f32::MIN; BOXES]];
        let (mut numbers, mut codes, mut present) = (empty, empty, [0.0; BOXES]);
        let (mut first, mut varies) = (None, [false; 2]);
        for (lane, marks) in boxes.enumerate() {
            for own in marks {
                let mark = own.unwrap_or_default();
                let first: &mut Mark = first.get_or_insert(mark);
                varies = [
                    varies[0] || mark.number != first.number,
                    varies[1] || mark.code != first.code,
                ];
                for (extent, value) in [(&mut numbers, mark.number), (&mut codes, mark.code)] {
                    (extent[0][lane], extent[1][lane]) =
                        (extent[0][lane].min(value), extent[1][lane].max(value));
                }
                present[lane] = greater(present[lane], f32::from(own.is_some()));
            }
        }
        Self { place, varies, first: first.unwrap_or_default(), numbers, codes, present }
    }

    /// Adds to `unlikeness` the least that each box can have. `counts` gains the boxes that have what the present lacks.
    #[inline]
    pub fn compare(&self, present: Option<Mark>, unlikeness: &mut Row, counts: &mut Row) {
        let mark = present.unwrap_or_default();
        let by_number = |lane: usize| {
            apart(
                lesser(greater(mark.number, self.numbers[0][lane]), self.numbers[1][lane]),
                mark.number,
            )
        };
        let by_code = |lane: usize| {
            if (mark.code < self.codes[0][lane]) | (mark.code > self.codes[1][lane]) {
                1.0
            } else {
                0.0
            }
        };
        match self.varies {
            [true, false] if mark.code == self.first.code => add(unlikeness, by_number),
            [_, false] => {
                let same = mark.unlikeness(self.first);
                add(unlikeness, |_| same);
            }
            [false, true] if mark.number == self.first.number => add(unlikeness, by_code),
            _ => add(unlikeness, |lane| greater(by_number(lane), by_code(lane))),
        }
        if present.is_none() {
            add(counts, |lane| self.present[lane]);
        }
    }
}

#[inline(always)]
fn add(row: &mut Row, amount: impl Fn(usize) -> f32) {
    for (lane, sum) in row.iter_mut().enumerate() {
        *sum += amount(lane);
    }
}

// The standard ones take care over NaN, which cannot come up in a box that is used.
#[inline]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
