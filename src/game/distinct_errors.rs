//! Keeps one error for each cause, since a fault in a game's recorder comes back in every line.

use rustc_hash::FxHashMap;

use super::Error;

/// More causes than this are not kept.
const MAX_CAUSES: usize = 1000;

/// Collects the first error of each cause, and counts the repeats. Causes that differ only in words
/// with digits count as the same.
#[derive(Debug, Default)]
pub struct DistinctErrors {
    indices: FxHashMap<String, usize>,
    firsts: Vec<(Error, usize)>,
}

impl DistinctErrors {
    /// Counts an error, and returns whether it is the first of its cause.
    pub fn add(&mut self, error: &Error) -> bool {
        let words =
            error.cause().split(' ').filter(|word| !word.bytes().any(|byte| byte.is_ascii_digit()));
        let key: String = words.collect();
        if let Some(index) = self.indices.get(&key) {
            self.firsts[*index].1 += 1;
            return false;
        }
        let has_room = self.firsts.len() < MAX_CAUSES;
        if has_room {
            self.indices.insert(key, self.firsts.len());
            self.firsts.push((error.clone(), 1));
        }
        has_room
    }

    /// The distinct errors. One that was repeated says how often.
    pub fn errors(self) -> Vec<Error> {
        let counted = |(error, count): (Error, usize)| match count {
            1 => error,
            _ => error.with_remark(format_args!("({count} like this in all)")),
        };
        self.firsts.into_iter().map(counted).collect()
    }

    pub fn once_each(errors: impl IntoIterator<Item = Error>) -> Vec<Error> {
        let mut repeats = Self::default();
        for error in errors {
            repeats.add(&error);
        }
        repeats.errors()
    }
}
