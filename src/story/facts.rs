//! Ground facts, sets of them, and conditions on them.

use std::{convert::Infallible, ops::Not};

use smallvec::SmallVec;

use super::ground::Derived;

pub type FactId = u32;

/// A fact or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub fn new(fact: FactId, holds: bool) -> Self {
        Self(fact * 2 + u32::from(holds))
    }

    pub fn fact(self) -> FactId {
        self.0 / 2
    }

    pub fn holds(self) -> bool {
        self.0 % 2 == 1
    }

    /// A dense index, below twice the number of facts.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A state: the set of facts that hold. Up to 256 facts are stored inline, so a search seldom
/// allocates.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Facts(SmallVec<[u64; 4]>);

impl Facts {
    pub fn none(count: usize) -> Self {
        Self(SmallVec::from_elem(0, count.div_ceil(64)))
    }

    pub fn has(&self, literal: Literal) -> bool {
        (self.0[literal.fact() as usize / 64] >> (literal.fact() % 64) & 1 == 1) == literal.holds()
    }

    /// The fact or its negation, whichever holds.
    pub fn literal(&self, fact: FactId) -> Literal {
        Literal::new(fact, self.has(Literal::new(fact, true)))
    }

    pub fn set(&mut self, literal: Literal) {
        let (word, bit) = (&mut self.0[literal.fact() as usize / 64], 1 << (literal.fact() % 64));
        *word = if literal.holds() { *word | bit } else { *word & !bit };
    }

    #[must_use]
    pub fn within(mut self, others: &Self) -> Self {
        for (word, other) in self.0.iter_mut().zip(&others.0) {
            *word &= other;
        }
        self
    }

    /// Adds the facts of `others`, and says whether any was new.
    pub fn include(&mut self, others: &Self) -> bool {
        let mut new = 0;
        for (word, other) in self.0.iter_mut().zip(&others.0) {
            new |= other & !*word;
            *word |= other;
        }
        new != 0
    }

    /// The literals that hold here and not in `others`.
    pub fn unlike<'a>(&'a self, others: &'a Self) -> impl Iterator<Item = Literal> {
        let words = self.0.iter().zip(&others.0).map(|(word, other)| word ^ other);
        ones(words).map(|fact| self.literal(fact))
    }

    pub fn iter(&self) -> impl Iterator<Item = FactId> {
        ones(self.0.iter().copied())
    }

    /// The cost of storing this state, in steps of a [`super::Budget`].
    pub fn weight(&self) -> usize {
        4 + self.0.len() / 2
    }
}

/// The indices of the bits that are set.
fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = FactId> {
    words.zip(0..).flat_map(|(word, index)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|rest| *rest != 0).map(move |rest| index * 64 + rest.trailing_zeros())
    })
}

/// A condition without variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Is(Literal),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// A fact of a recursive predicate, or its negation.
    Derived(Derived),
}

impl Condition {
    pub const TRUE: Self = Self::All(Vec::new());

    pub fn constant(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::Any(Vec::new()) }
    }

    pub fn is_constant(&self, holds: bool) -> bool {
        *self == Self::constant(holds)
    }

    /// The simplified conjunction of `parts` if `all` is set, or else their disjunction. It stops
    /// at a part that decides the result.
    pub fn join<E>(all: bool, parts: impl IntoIterator<Item = Result<Self, E>>) -> Result<Self, E> {
        let mut kept = Vec::new();
        for part in parts {
            match (part?, all) {
                (part, _) if part.is_constant(!all) => return Ok(part),
                (Self::All(inner), true) | (Self::Any(inner), false) => kept.extend(inner),
                (part, _) => kept.push(part),
            }
        }
        Ok(match <[Self; 1]>::try_from(kept) {
            Ok([one]) => one,
            Err(kept) if all => Self::All(kept),
            Err(kept) => Self::Any(kept),
        })
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let Ok(joined) = Self::join::<Infallible>(true, parts.into_iter().map(Ok));
        joined
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let Ok(joined) = Self::join::<Infallible>(false, parts.into_iter().map(Ok));
        joined
    }

    #[must_use]
    pub fn negated(&self) -> Self {
        match self {
            Self::Is(literal) => Self::Is(!*literal),
            Self::All(parts) => Self::any(parts.iter().map(Self::negated)),
            Self::Any(parts) => Self::all(parts.iter().map(Self::negated)),
            Self::Derived(it) => Self::Derived(Derived { holds: !it.holds, ..it.clone() }),
        }
    }

    /// With a condition in place of each literal.
    #[must_use]
    pub fn replaced(&self, by: &impl Fn(Literal) -> Self) -> Self {
        match self {
            Self::Is(literal) => by(*literal),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.replaced(by))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.replaced(by))),
            Self::Derived(derived) => Self::Derived(derived.replaced(by)),
        }
    }

    /// The number of its literals.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.each_literal(&mut |_| size += 1);
        size
    }

    pub fn holds(&self, facts: &Facts) -> bool {
        match self {
            Self::Is(literal) => facts.has(*literal),
            Self::All(parts) => parts.iter().all(|part| part.holds(facts)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(facts)),
            Self::Derived(derived) => derived.is_met(facts),
        }
    }

    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }

    pub fn each_literal(&self, visit: &mut impl FnMut(Literal)) {
        match self {
            Self::Is(literal) => visit(*literal),
            Self::Derived(derived) => {
                for literal in derived.literals() {
                    visit(literal);
                }
            }
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.each_literal(visit);
                }
            }
        }
    }

    /// A set of literals of `facts` that is enough to give the condition its value there. Among
    /// alternatives it takes the cheapest.
    pub fn reasons(&self, facts: &Facts, cost: &impl Fn(Literal) -> usize) -> Vec<Literal> {
        let holds = self.holds(facts);
        match self {
            Self::Is(literal) => vec![if holds { *literal } else { !*literal }],
            Self::Derived(derived) => derived.reasons(facts, cost),
            Self::All(parts) | Self::Any(parts) => {
                let each = parts
                    .iter()
                    .filter(|part| part.holds(facts) == holds)
                    .map(|it| it.reasons(facts, cost));
                if matches!(self, Self::All(_)) == holds {
                    each.flatten().collect()
                } else {
                    each.min_by_key(|reasons| reasons.iter().copied().map(cost).sum::<usize>())
                        .unwrap_or_default()
                }
            }
        }
    }
}
