//! How well a rank and some filters name the picked entities. A search asks this thousands of times, so each fact about
//! the candidates is a row of bits.

use std::ops::Range;

use super::entity::Field;
use crate::game::expr::Rank;

/// How often the demonstrator is taken to pick against their own habit.
pub(super) const NOISE: f64 = 0.04;

/// Some of a field's candidates. Each round begins a new word.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Marks(Vec<u64>);

impl Field<'_> {
    /// The candidates that pass a test, which is given the round and the place.
    pub fn marks(&self, mut test: impl FnMut(usize, usize) -> bool) -> Marks {
        let mut words = Vec::new();
        for (round, (stretch, _)) in self.rounds.iter().enumerate() {
            for first in stretch.clone().step_by(64) {
                let places = first..stretch.end.min(first + 64);
                words.push(places.fold(0, |word, place| word | u64::from(test(round, place)) << (place - first)));
            }
        }
        Marks(words)
    }
}

impl Marks {
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// How each candidate stands to the one that was picked, by one rank.
pub(super) struct Ranking<'a> {
    rounds: &'a [(Range<usize>, usize)],
    is_random: bool,
    all: Marks,
    picked: Marks,
    ahead: Marks,
    level: Marks,
    /// These three are among those that are level.
    earlier: Marks,
    nearer: Marks,
    as_near: Marks,
}

impl<'a> Ranking<'a> {
    pub fn new(field: &'a Field<'_>, rank: &Rank) -> Self {
        let (rounds, distances) = (&field.rounds, &field.distances);
        let standings: Vec<f64> = (field.contexts.iter().zip(rounds))
            .flat_map(|(context, (stretch, _))| context.standings(rank, &field.candidates[stretch.clone()]))
            .collect();
        let picked = |round: usize| rounds[round].1;
        let is_level = |round: usize, place: usize| standings[place] == standings[picked(round)];
        Self {
            rounds,
            is_random: *rank == Rank::Random,
            all: field.marks(|_, _| true),
            picked: field.marks(|round, place| place == picked(round)),
            ahead: field.marks(|round, place| standings[place] < standings[picked(round)]),
            level: field.marks(is_level),
            earlier: field.marks(|round, place| is_level(round, place) && place < picked(round)),
            nearer: field.marks(|round, place| is_level(round, place) && distances[place] < distances[picked(round)]),
            as_near: field.marks(|round, place| is_level(round, place) && distances[place] == distances[picked(round)]),
        }
    }

    fn admitted(&self, filters: &[&Marks], word: usize) -> u64 {
        filters.iter().fold(self.all.0[word], |admitted, filter| admitted & filter.0[word])
    }

    /// Whether the rank tells some candidates apart that the filters let through.
    pub fn tells_apart(&self, filters: &[&Marks]) -> bool {
        (0..self.all.0.len()).any(|word| self.admitted(filters, word) & !self.level.0[word] != 0)
    }

    /// The bits that it takes to name each picked entity given the rank and the filters, and how many they name outright.
    pub fn surprise(&self, filters: &[&Marks]) -> (f64, usize) {
        let (mut bits, mut hits, mut words) = (0.0, 0, 0..0);
        for (stretch, _) in self.rounds {
            words = words.end..words.end + stretch.len().div_ceil(64);
            let (mut counts, mut found) = ([0_u32; 3], [false; 4]);
            for word in words.clone() {
                let admitted = self.admitted(filters, word);
                for (count, marks) in counts.iter_mut().zip([&self.all, &self.level, &self.as_near]) {
                    *count += (admitted & marks.0[word]).count_ones();
                }
                for (found, marks) in found.iter_mut().zip([&self.picked, &self.ahead, &self.nearer, &self.earlier]) {
                    *found |= admitted & marks.0[word] != 0;
                }
            }
            let ([admitted, level, as_near], [passes, ahead, nearer, earlier]) = (counts.map(f64::from), found);
            let chance = match passes {
                false => NOISE * NOISE / stretch.len() as f64,
                _ if self.is_random => 1.0 / admitted,
                _ if ahead => NOISE / admitted,
                // A demonstrator may break a tie by chance, by nearness, or by the order of the list.
                _ => {
                    let settled = 0.4 / level + 0.25 * f64::from(!nearer) / as_near + 0.35 * f64::from(!earlier);
                    NOISE / admitted + (1.0 - NOISE) * settled
                }
            };
            hits += usize::from(passes && !ahead);
            bits -= chance.log2();
        }
        (bits, hits)
    }
}
