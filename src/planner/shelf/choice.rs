use smallvec::SmallVec;

/// How many behaviors a word of a [`Choice`] holds.
pub(super) const WORD: usize = u64::BITS as usize;

/// Some of a goal's behaviors, as a bit for each place on its shelf. It stays off the heap for all but large shelves.
#[derive(Debug, Default)]
pub(in crate::planner) struct Choice {
    pub(super) words: SmallVec<[u64; 4]>,
}

impl Clone for Choice {
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words) }
    }
}

/// The places of the bits that are set in a word of a choice.
pub(super) fn ways_in(word: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(word * WORD + bit)
    })
}

impl Choice {
    /// Those of the first `count` that fit.
    pub(super) fn of(count: usize, fits: impl Fn(usize) -> bool) -> Self {
        let mut words = SmallVec::from_elem(0, count.div_ceil(WORD));
        for way in (0..count).filter(|way| fits(*way)) {
            words[way / WORD] |= 1 << (way % WORD);
        }
        Self { words }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(word, bits)| ways_in(word, *bits))
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|bits| *bits == 0)
    }

    pub fn has_several(&self) -> bool {
        self.iter().nth(1).is_some()
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(a, b)| a & b != 0)
    }

    pub fn remove(&mut self, way: usize) {
        self.words[way / WORD] &= !(1 << (way % WORD));
    }

    pub fn retain(&mut self, stays: impl Fn(usize) -> bool) {
        for word in 0..self.words.len() {
            for way in ways_in(word, self.words[word]).filter(|way| !stays(*way)) {
                self.remove(way);
            }
        }
    }

    /// Joins it with another, word by word.
    #[must_use]
    pub(super) fn joined(mut self, other: &Self, join: impl Fn(u64, u64) -> u64) -> Self {
        for (own, other) in self.words.iter_mut().zip(&other.words) {
            *own = join(*own, *other);
        }
        self
    }
}
