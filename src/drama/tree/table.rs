use super::Flag;
use crate::drama::{Drama, Example, bits::ones};

/// A training set: rows of flags, each with a class.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrainingSet {
    pub headings: Vec<String>,
    pub class_names: Vec<String>,
    /// Each row's flags, in whole words.
    bits: Vec<u64>,
    classes: Vec<u16>,
}

impl TrainingSet {
    pub fn new(headings: Vec<String>, class_names: Vec<String>) -> Self {
        Self { headings, class_names, ..Self::default() }
    }

    /// The classes are the search's choices.
    pub fn of(drama: &Drama, flags: &[Flag], examples: &[Example]) -> Self {
        let class_names = drama.choices().map(|choice| drama.choice_name(choice).into()).collect();
        let mut table =
            Self::new(flags.iter().map(|flag| flag.heading(drama)).collect(), class_names);
        for Example { course, decision: verdict, .. } in examples {
            table.push(flags.iter().map(|flag| flag.holds(course)), verdict.choice.index());
        }
        table
    }

    fn words(&self) -> usize {
        self.headings.len().div_ceil(64)
    }

    pub fn push(&mut self, flags: impl Iterator<Item = bool>, class: usize) {
        let start = self.bits.len();
        self.bits.resize(start + self.words(), 0);
        for (column, holds) in flags.take(self.headings.len()).enumerate() {
            self.bits[start + column / 64] |= u64::from(holds) << (column % 64);
        }
        self.classes.push(class as u16);
    }

    pub fn rows(&self) -> usize {
        self.classes.len()
    }

    pub fn class(&self, row: usize) -> usize {
        self.classes[row].into()
    }

    pub fn holds(&self, row: usize, column: usize) -> bool {
        self.bits[row * self.words() + column / 64] >> (column % 64) & 1 == 1
    }

    /// Calls `visit` with each column that holds in the row.
    pub(super) fn each_set(&self, row: usize, mut visit: impl FnMut(usize)) {
        for (index, word) in self.bits[row * self.words()..][..self.words()].iter().enumerate() {
            for bit in ones(*word) {
                visit(index * 64 + bit);
            }
        }
    }

    /// The rows in which a column holds, and the others.
    pub(super) fn split(&self, rows: &[u32], column: usize) -> (Vec<u32>, Vec<u32>) {
        rows.iter().partition(|row| self.holds(**row as usize, column))
    }
}
