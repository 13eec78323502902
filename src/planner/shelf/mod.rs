//! A goal's behaviors, indexed so that choosing among many costs little more than choosing among a few.
//!
//! A [`Choice`] is narrowed step by step: by the actor's kind, by preconditions and preferences (`sieve`), by the
//! situation (`atlas`), and last by a draw.

mod atlas;
mod choice;
mod feature;
mod merit;
mod sieve;
mod survey;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use choice::Choice;

use self::{
    atlas::{Atlas, SLACK},
    choice::{WORD, ways_in},
    sieve::Sieve,
};
use super::playbook::Play;
use crate::{
    game::{Context, Entity, Name},
    library::{Performer, Situation},
};

/// Scores this close are a tie, which a seeded choice settles in proportion to the demonstrations.
const TIE: f64 = 0.02;
/// So many behaviors are sooner scored one by one than looked up.
const FEW: usize = 4;

#[derive(Debug)]
pub(super) struct Shelf {
    /// The behaviors' places in the playbook, rising. A choice holds places in this list.
    pub ways: Vec<usize>,
    all: Choice,
    /// Those with a step for an actor of any kind, and those with one for each kind that some step names.
    for_anyone: Choice,
    by_kind: FxHashMap<Name, Choice>,
    preconditions: Sieve,
    preferences: Sieve,
    with_preference: Choice,
    with_outcomes: Choice,
    with_situations: Choice,
    atlas: Option<Atlas>,
    /// How many demonstrations all those before each have, and then how many all have.
    shown_before: Vec<f64>,
}

impl Shelf {
    pub fn new(ways: Vec<usize>, plays: &[Play]) -> Self {
        let own: Vec<&Play> = ways.iter().map(|place| &plays[*place]).collect();
        let those = |fits: &dyn Fn(&Play) -> bool| Choice::of(own.len(), |way| fits(own[way]));
        let mut by_kind = FxHashMap::default();
        for step in own.iter().flat_map(|play| &play.behavior.steps) {
            let Performer::Kinds(kinds) = &step.by else { continue };
            for kind in kinds {
                by_kind
                    .entry(kind.clone())
                    .or_insert_with(|| those(&|play| play.is_for_kind(Some(kind))));
            }
        }
        let mut shown_before = vec![0.0];
        for play in &own {
            shown_before.push(
                shown_before[shown_before.len() - 1] + play.behavior.demonstrations.max(1) as f64,
            );
        }
        Self {
            all: those(&|_| true),
            for_anyone: those(&|play| play.is_for_kind(None)),
            by_kind,
            preconditions: Sieve::new(own.iter().map(|play| play.entry.as_ref())),
            preferences: Sieve::new(own.iter().map(|play| play.behavior.suits.as_ref())),
            with_preference: those(&|play| play.behavior.suits.is_some()),
            with_outcomes: those(&|play| !play.outcomes.is_empty()),
            with_situations: those(&|play| play.situations().next().is_some()),
            atlas: (own.len() > FEW).then(|| Atlas::new(&own)),
            shown_before,
            ways,
        }
    }

    /// Those with a step for the one actor that pursues the goal, if there is one.
    pub fn for_actor(&self, actor: Option<&Entity>) -> Choice {
        actor
            .map_or(&self.all, |actor| self.by_kind.get(&actor.kind).unwrap_or(&self.for_anyone))
            .clone()
    }

    pub fn keep_allowed(&self, choice: &mut Choice, context: &Context<'_>, plays: &[Play]) {
        self.preconditions.sift(choice, context, |way| plays[self.ways[way]].entry.as_ref());
    }

    /// Keeps those that are preferred here, or else those that are preferred nowhere, or else all.
    pub fn keep_most_suited(&self, choice: &mut Choice, context: &Context<'_>, plays: &[Play]) {
        if !choice.meets(&self.with_preference) {
            return;
        }
        let mut best =
            choice.clone().joined(&self.with_preference, |own, preferring| own & preferring);
        self.preferences
            .sift(&mut best, context, |way| plays[self.ways[way]].behavior.suits.as_ref());
        if best.is_empty() {
            best =
                choice.clone().joined(&self.with_preference, |own, preferring| own & !preferring);
        }
        if !best.is_empty() {
            *choice = best;
        }
    }

    /// Whether the situation can make a difference among these.
    pub fn has_experience(&self, choice: &Choice) -> bool {
        choice.meets(&self.with_situations)
    }

    /// Keeps the one with the best score, and those that tie with it.
    pub fn keep_best(&self, choice: &mut Choice, situation: &Situation, plays: &[Play]) {
        // A record of outcomes is there to decide, however narrowly.
        let is_narrow = choice.meets(&self.with_outcomes);
        let mut leaders = Leaders {
            margin: if is_narrow { 0.0 } else { TIE },
            floor: f64::MIN,
            found: SmallVec::new(),
        };
        let score_each = |leaders: &mut Leaders, word: usize, bits: u64| {
            for way in ways_in(word, bits) {
                leaders.add(word, 1 << (way % WORD), plays[self.ways[way]].score(situation));
            }
        };
        match self.atlas.as_ref().filter(|_| choice.iter().nth(FEW).is_some()) {
            None => {
                for (word, bits) in choice.words.iter().enumerate() {
                    score_each(&mut leaders, word, *bits);
                }
            }
            Some(atlas) => {
                let mut unscored = choice.clone();
                atlas.search(situation, |group, estimate| {
                    for (word, bits) in group.iter().map(|(word, bits)| (*word, *bits)) {
                        if is_narrow {
                            score_each(&mut leaders, word, bits & unscored.words[word]);
                            unscored.words[word] &= !bits;
                        } else if bits & choice.words[word] != 0 {
                            leaders.add(word, bits & choice.words[word], estimate);
                        }
                    }
                    leaders.floor - SLACK
                });
            }
        }
        choice.words.fill(0);
        for (word, bits, _) in leaders.found.iter().filter(|(.., score)| *score >= leaders.floor) {
            choice.words[*word] |= bits;
        }
    }

    /// One of these, in proportion to the demonstrations. `luck` is from 0 to 1.
    pub fn draw(&self, choice: &Choice, luck: f64) -> Option<usize> {
        let between = |first: usize, end: usize| {
            self.shown_before[end.min(self.ways.len())] - self.shown_before[first]
        };
        let weight = |(word, bits): (usize, &u64)| match *bits == self.all.words[word] {
            true => between(word * WORD, (word + 1) * WORD),
            false => ways_in(word, *bits).map(|way| between(way, way + 1)).sum(),
        };
        let weights: SmallVec<[f64; 16]> = choice.words.iter().enumerate().map(weight).collect();
        let mut left = luck * weights.iter().sum::<f64>();
        let mut is_drawn = |weight: f64| {
            let is_within = left < weight;
            left -= if is_within { 0.0 } else { weight };
            is_within
        };
        let word = weights.iter().position(|weight| is_drawn(*weight));
        let drawn = word.and_then(|word| {
            ways_in(word, choice.words[word]).find(|way| is_drawn(between(*way, way + 1)))
        });
        drawn.or_else(|| choice.iter().last())
    }
}

/// The behaviors whose scores were at or near the best when they were found.
struct Leaders {
    margin: f64,
    /// The least score that ties with the best so far.
    floor: f64,
    /// Some bits of a word of a choice, and their score.
    found: SmallVec<[(usize, u64, f64); 32]>,
}

impl Leaders {
    fn add(&mut self, word: usize, bits: u64, score: f64) {
        if score >= self.floor {
            self.floor = self.floor.max(score - self.margin * score);
            self.found.push((word, bits, score));
        }
    }
}
