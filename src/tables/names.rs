//! Names as people type them, one way here and another there.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::game::{Error, Name};

/// A cell with accents joined to their letters, and plain spaces for those that do not break.
pub fn tidy(cell: &str) -> String {
    let plain = |letter| if matches!(letter, '\u{a0}' | '\u{202f}') { ' ' } else { letter };
    if cell.is_ascii() { cell.into() } else { cell.nfc().map(plain).collect() }
}

/// A name's normal form, which all its spellings share: no letter case, spaces, underscores or
/// final full stop.
pub fn key(name: &str) -> String {
    let is_kept = |letter: &char| {
        !letter.is_whitespace() && !letter.is_control() && !"_\u{200b}".contains(*letter)
    };
    let key: String = whole(name).nfkc().flat_map(char::to_lowercase).filter(is_kept).collect();
    if key.trim_end_matches('.').is_empty() {
        name.into()
    } else {
        key.trim_end_matches('.').into()
    }
}

/// `7` for `7.0`, as a spreadsheet may write an id.
pub fn whole(name: &str) -> &str {
    let is_all =
        |part: &str, test: fn(&u8) -> bool| !part.is_empty() && part.as_bytes().iter().all(test);
    match name.split_once(['.', ',']) {
        Some((digits, zeros)) if zeros.len() < 3 && is_all(digits, u8::is_ascii_digit) => {
            if is_all(zeros, |it| *it == b'0') { digits } else { name }
        }
        _ => name,
    }
}

pub fn is_dash(cell: &str) -> bool {
    !cell.is_empty() && cell.chars().all(|letter| "-‐‑–—−－".contains(letter))
}

/// Whether a cell is empty, or only says that it is.
pub fn is_blank(cell: &str) -> bool {
    cell.chars().all(|letter| ".…:".contains(letter)) || is_dash(cell.trim_matches(':'))
}

pub fn is_formula_error(cell: &str) -> bool {
    cell == "#N/A"
        || (cell.starts_with('#')
            && cell.ends_with(['!', '?'])
            && !cell.contains(char::is_lowercase))
}

/// One spelling for each name.
#[derive(Clone, Debug, Default)]
pub struct Spellings {
    by_key: HashMap<String, Name>,
    respelled: BTreeSet<(String, Name)>,
}

impl Spellings {
    /// Chooses the commonest spelling of each name, and of equally common ones the first.
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut counts: HashMap<&str, (isize, usize)> = HashMap::new();
        for (index, name) in names.enumerate() {
            counts.entry(whole(name)).or_insert((0, index)).0 -= 1;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|(_, order)| *order);
        let mut spellings = Self::default();
        for (name, _) in counts {
            spellings.settle(name);
        }
        spellings
    }

    pub fn find(&self, name: &str) -> Option<&Name> {
        self.by_key.get(&key(name))
    }

    /// The chosen spelling of a name. A new name is added as it is spelled here.
    pub fn settle(&mut self, name: &str) -> Name {
        let name = whole(name);
        let settled = self.by_key.entry(key(name)).or_insert_with(|| name.into()).clone();
        if settled != name {
            self.respelled.insert((name.into(), settled.clone()));
        }
        settled
    }

    pub fn warning(&self) -> Option<Error> {
        let pairs = self
            .respelled
            .iter()
            .map(|(other, settled)| format!("{} as {settled}", super::quote(other)));
        (!self.respelled.is_empty()).then(|| Error::new(format!("read {}", super::listed(pairs))))
    }
}
