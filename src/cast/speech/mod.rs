//! Scores how like an example phrase something said is, whatever its wording, order and typos.
//!
//! Both become sets of weighted meanings: contractions are expanded, an unknown word is corrected
//! to a known one, endings are removed, and synonyms merge. The likeness is the share of the
//! example that was said, lowered a little by whatever else was said, and a lot if only one of the
//! two is negated.

mod english;
mod spelling;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::game::expr::continues_word;

use self::spelling::{MOST_TYPOS, Spelling};

/// The words that a cast's spoken cues know.
#[derive(Clone, Debug, Default)]
pub struct Lexicon {
    /// Each known word, and its meaning.
    words: FxHashMap<String, String>,
    /// The same by stem, for other forms of those words.
    stems: FxHashMap<String, String>,
    weights: FxHashMap<String, f64>,
    /// The known words that a typo can be corrected to, sorted by length and then as text.
    spellings: Vec<Spelling>,
}

/// The meanings in a phrase, each once, with their weights.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Meanings(BTreeMap<String, f64>);

/// No more of a speech is read, so that a very long one costs no more than this.
const MOST_WORDS: usize = 200;
/// The share of the likeness that is lost where the example explains nothing of what was said.
const EXTRA_WORDS_PENALTY: f64 = 0.3;
const NEGATION_FACTOR: f64 = 0.45;

impl Lexicon {
    /// The least likeness that counts as a match.
    pub const MATCH: f64 = 0.5;

    pub fn new<'a>(examples: impl IntoIterator<Item = &'a str>, synonyms: &[Vec<String>]) -> Self {
        let mut lexicon = Self::default();
        for (weight, light) in english::WORD_WEIGHTS {
            for word in light.split_whitespace() {
                lexicon.words.insert(word.into(), word.into());
                lexicon.weights.insert(word.into(), weight);
            }
        }
        for group in &english::SYNONYMS {
            lexicon.merge(&words(group));
        }
        for group in synonyms {
            lexicon.merge(&words(&group.join(" ")));
        }
        for word in examples.into_iter().chain([english::COMMON]).flat_map(words) {
            lexicon.merge(&[word]);
        }
        let correctable = lexicon.words.keys().filter(|word| !word.contains(char::is_numeric));
        lexicon.spellings = correctable.filter_map(|word| Spelling::of(word)).collect();
        lexicon.spellings.sort_by(|a, b| (a.length, &a.word).cmp(&(b.length, &b.word)));
        lexicon
    }

    /// Gives all these words one meaning, along with any that already mean the same as one of them.
    fn merge(&mut self, group: &[String]) {
        let meanings: Vec<String> =
            group.iter().map(|word| self.known(word).unwrap_or(word).clone()).collect();
        let Some(meaning) = meanings.first() else { return };
        if group.len() > 1 {
            let all = self.words.values_mut().chain(self.stems.values_mut());
            for old in all.filter(|old| meanings.contains(old)) {
                old.clone_from(meaning);
            }
        }
        for word in group {
            self.words.insert(word.clone(), meaning.clone());
            if !self.weights.contains_key(meaning) {
                self.stems.entry(english::stem(word)).or_insert_with(|| meaning.clone());
            }
        }
    }

    fn known(&self, word: &str) -> Option<&String> {
        self.words.get(word).or_else(|| self.stems.get(&english::stem(word)))
    }

    /// The meaning of the known word that this is most likely a typo of. Words of the examples win
    /// ties.
    fn corrected(&self, word: &str, examples: &[&Meanings]) -> Option<&String> {
        let typed = Spelling::of(word)?;
        let first = self.spellings.partition_point(|it| it.length + MOST_TYPOS < typed.length);
        let alike = self.spellings[first..].iter();
        let alike = alike.take_while(|known| known.length <= typed.length + MOST_TYPOS);
        let corrections = alike.filter_map(|known| {
            let (distance, meaning) = (known.typos_in(&typed)?, self.words.get(&known.word)?);
            let is_in_examples = examples.iter().any(|example| example.0.contains_key(meaning));
            Some(((distance, !is_in_examples, &known.word), meaning))
        });
        corrections.min_by_key(|(rank, _)| *rank).map(|(_, meaning)| meaning)
    }

    /// Where a typo could be of several words, it is taken for one that the examples have.
    pub(super) fn meanings_of(&self, text: &str, examples: &[&Meanings]) -> Meanings {
        let meaning = |word: String| {
            let meaning = self
                .known(&word)
                .or_else(|| self.corrected(&word, examples))
                .cloned()
                .unwrap_or(word);
            let weight = self.weights.get(&meaning).copied().unwrap_or(1.0);
            (meaning, weight)
        };
        Meanings(words(text).into_iter().take(MOST_WORDS).map(meaning).collect())
    }

    /// From 0 to 1, for an example that this lexicon was made with.
    pub fn likeness(&self, said: &str, example: &str) -> f64 {
        let example = self.meanings_of(example, &[]);
        self.meanings_of(said, &[&example]).likeness(&example)
    }
}

impl Meanings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn likeness(&self, example: &Self) -> f64 {
        let shared = || {
            example
                .0
                .iter()
                .filter(|(meaning, _)| self.0.contains_key(*meaning))
                .map(|(_, weight)| *weight)
        };
        let weightiest = example.0.values().copied().fold(0.0, f64::max);
        if !shared().any(|weight| weight >= weightiest) {
            return 0.0;
        }
        let share_of = |meanings: &Self| shared().sum::<f64>() / meanings.0.values().sum::<f64>();
        let denies = |meanings: &Self| meanings.0.contains_key(english::NEGATION);
        let agreement = if denies(self) == denies(example) { 1.0 } else { NEGATION_FACTOR };
        share_of(example) * (1.0 - EXTRA_WORDS_PENALTY * (1.0 - share_of(self))) * agreement
    }
}

/// In lower case, with contractions expanded.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('\u{2019}', "'");
    let mut words = Vec::new();
    for word in
        text.split(|letter: char| letter == '_' || !continues_word(letter) && letter != '\'')
    {
        let word = word.trim_matches('\'');
        let clitic = english::CLITICS
            .iter()
            .find_map(|(ending, full)| Some([word.strip_suffix(ending)?, full]));
        match (english::CONTRACTIONS.iter().find(|(short, _)| *short == word), clitic) {
            (Some((_, full)), _) => words.extend(full.split(' ').map(String::from)),
            (None, Some(parts)) => words.extend(parts.map(String::from)),
            (None, None) => words.push(word.into()),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
