//! Situations as numbers, for the atlas.

use rustc_hash::FxHashMap;

use crate::{
    game::{Name, Value},
    library::Situation,
};

/// The parts of a situation, each of which counts as the mean over its features.
pub(super) const PARTS: usize = 4;
pub(super) const GOAL: usize = 0;
const SPREAD: usize = 3;

/// Keeps sums of two numbers finite.
const GREATEST: f64 = 1e30;

/// A value. One that is missing counts as the default, which is the number zero.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    /// Zero for a number, and otherwise the same for equal values only.
    pub code: f32,
    pub number: f32,
}

impl Mark {
    /// One less `likeness`.
    #[inline]
    pub fn unlikeness(self, other: Self) -> f32 {
        if self.code == other.code { apart(self.number, other.number) } else { 1.0 }
    }
}

#[inline]
pub(super) fn apart(a: f32, b: f32) -> f32 {
    (a - b).abs() / (a.abs() + b.abs() + 1.0)
}

/// Gives a place to each feature of some situations, and a code to each of their values that is not a number.
#[derive(Debug, Default)]
pub(super) struct Legend {
    places: [FxHashMap<Name, usize>; PARTS],
    /// By the features' places.
    pub parts: Vec<usize>,
    texts: FxHashMap<Name, f32>,
    /// By how they are written.
    lists: FxHashMap<String, f32>,
    unnamed: Name,
}

/// The present, as the atlas compares it.
pub(super) struct Query {
    /// By the features' places, each with its unlikeness to a missing value.
    pub marks: Vec<(Option<Mark>, f32)>,
    /// For each part, how many features it has, and its unlikeness to a situation that has none.
    pub counts: [f32; PARTS],
    pub unlikeness: [f32; PARTS],
}

/// Codes below this are those of numbers, null and the booleans.
const FIRST_CODE: usize = 4;
/// The code of a value that no surveyed situation has.
const STRANGE: f32 = -1.0;

impl Legend {
    /// A situation's features by rising place, learning those that are new.
    pub fn survey(&mut self, situation: &Situation) -> Vec<(usize, Mark)> {
        let mut marks = Vec::new();
        each_feature(situation, &self.unnamed.clone(), |part, name, value| {
            let place = *self.places[part].entry(name.clone()).or_insert(self.parts.len());
            self.parts.resize(self.parts.len().max(place + 1), part);
            let next = (FIRST_CODE + self.texts.len() + self.lists.len()) as f32;
            match value {
                Value::Text(text) => _ = self.texts.entry(text.clone()).or_insert(next),
                Value::List(_) => _ = self.lists.entry(value.to_string()).or_insert(next),
                _ => {}
            }
            marks.push((place, self.mark(value)));
        });
        marks.sort_by_key(|(place, _)| *place);
        marks.dedup_by_key(|(place, _)| *place);
        marks
    }

    pub fn query(&self, situation: &Situation) -> Query {
        let mut query = Query {
            marks: vec![(None, 0.0); self.parts.len()],
            counts: [0.0; PARTS],
            unlikeness: [0.0; PARTS],
        };
        each_feature(situation, &self.unnamed, |part, name, value| {
            let mark = self.mark(value);
            let against_zero = mark.unlikeness(Mark::default());
            if let Some(place) = self.places[part].get(name) {
                query.marks[*place] = (Some(mark), against_zero);
            }
            query.counts[part] += 1.0;
            query.unlikeness[part] += against_zero;
        });
        query
    }

    fn mark(&self, value: &Value) -> Mark {
        let code = match value {
            Value::Number(number) if !number.is_nan() => {
                return Mark { code: 0.0, number: number.clamp(-GREATEST, GREATEST) as f32 };
            }
            Value::Number(_) | Value::Null => 1.0,
            Value::Bool(flag) => 2.0 + f32::from(*flag),
            Value::Text(text) => self.texts.get(text).copied().unwrap_or(STRANGE),
            Value::List(_) => self.lists.get(&value.to_string()).copied().unwrap_or(STRANGE),
        };
        Mark { code, number: 0.0 }
    }
}

fn each_feature(
    situation: &Situation,
    unnamed: &Name,
    mut visit: impl FnMut(usize, &Name, &Value),
) {
    for (part, record) in
        [&situation.goal, &situation.counts, &situation.globals].into_iter().enumerate()
    {
        for (name, value) in record.iter() {
            visit(part, name, value);
        }
    }
    visit(SPREAD, unnamed, &situation.spread);
}
