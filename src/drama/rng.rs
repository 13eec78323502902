/// A small random generator. Its state is one word, so each of many thousand stories can have its
/// own stream.
#[derive(Clone, Copy, Debug)]
pub(super) struct SplitMix64(u64);

impl SplitMix64 {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(scramble(scramble(seed) ^ stream))
    }

    /// At least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        (scramble(self.0) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    /// One of the items, in proportion to their weights.
    pub fn pick<T>(&mut self, weighted: impl Iterator<Item = (T, f32)> + Clone) -> Option<T> {
        let mut left =
            self.fraction() * weighted.clone().map(|(_, weight)| f64::from(weight)).sum::<f64>();
        let mut picked = None;
        for (item, weight) in weighted {
            picked = Some(item);
            left -= f64::from(weight);
            if left < 0.0 {
                break;
            }
        }
        picked
    }
}

fn scramble(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// A 128-bit hash of a list of words, wide enough that collisions do not occur in practice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StateHash(pub u64, u64);

impl StateHash {
    pub fn add(&mut self, word: u64) {
        self.0 = scramble((self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15));
        self.1 = scramble(self.1.wrapping_add(word).wrapping_add(0x2545_f491_4f6c_dd1d));
    }
}
