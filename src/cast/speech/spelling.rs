//! Whether one word may be a typo of another.

/// The most mistyped keys in a long word. A short one may have one.
pub(super) const MOST_TYPOS: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Spelling {
    pub word: String,
    /// In characters.
    pub length: usize,
    /// A bit mask of its letters, which quickly rules out most other words.
    letters: u64,
}

impl Spelling {
    /// `None` if the word is too short to be told from a typo.
    pub fn of(word: &str) -> Option<Self> {
        let length = word.chars().count();
        let letters = word.chars().fold(0, |mask, letter| mask | 1 << (u32::from(letter) % 64));
        (length >= 3).then(|| Self { word: word.into(), length, letters })
    }

    /// How many keys were mistyped, if few enough for `typed` to have been meant as this word.
    #[inline]
    pub fn typos_in(&self, typed: &Self) -> Option<usize> {
        let allowed = if self.length >= 7 { MOST_TYPOS } else { 1 };
        // Each typo loses one letter at most, and brings one at most.
        let is_few = |bits: u64| (0..allowed).fold(bits, |it, _| it & it.wrapping_sub(1)) == 0;
        let is_close = is_few(self.letters & !typed.letters)
            && is_few(typed.letters & !self.letters)
            && self.length.abs_diff(typed.length) <= allowed;
        // Among short words, one other letter mostly makes another word.
        let is_plausible = || {
            self.letters == typed.letters
                || self.length > 5
                || (self.length > 3 && self.word.chars().next() == typed.word.chars().next())
        };
        (is_close && is_plausible())
            .then(|| strsim::osa_distance(&typed.word, &self.word))
            .filter(|distance| *distance <= allowed)
    }
}
