//! The entities that could have been picked at each of several decision points. A subset of one
//! point's candidates is a `u64` bitmask, since a search combines such subsets thousands of times.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{
    game::{
        Context, Entity, Expr, Name,
        expr::{Operator, Rank},
    },
    learn::{distinct, sample_evenly},
};

/// With more candidates than a bitmask holds, the nearest and a sample of the rest are kept.
const MAX_CANDIDATES: usize = u64::BITS as usize;

/// The candidate entities at each of several decision points, in one flat list.
#[derive(Default)]
pub(in crate::learn) struct CandidateTable<'a> {
    pub(super) sets: Vec<CandidateSet<'a>>,
    pub(super) candidates: Vec<&'a Entity>,
    /// An id for each candidate. It is the same for an entity that several states share unchanged,
    /// so that results can be cached.
    identities: Vec<usize>,
    /// Those ids, by the entities' addresses.
    by_address: FxHashMap<usize, usize>,
}

/// The candidates at one decision point.
pub(super) struct CandidateSet<'a> {
    pub context: Context<'a>,
    /// Its range in the table's candidates.
    pub span: Range<usize>,
    /// The index, within that range, of the one that was picked.
    pub picked: Option<usize>,
}

/// Bitmasks of how one set's candidates compare with the picked one, under one rank.
#[derive(Clone, Copy, Default)]
pub(super) struct RankMasks {
    pub ahead: u64,
    pub tied: u64,
    /// This and the next two are subsets of `tied`.
    pub nearer: u64,
    pub as_near: u64,
    pub earlier: u64,
}

impl CandidateSet<'_> {
    pub fn all(&self) -> u64 {
        bitmask(self.span.len(), |_| true)
    }

    pub fn picked_bit(&self) -> u64 {
        self.picked.map_or(0, |index| 1 << index)
    }
}

pub(super) fn bitmask(count: usize, mut test: impl FnMut(usize) -> bool) -> u64 {
    (0..count).fold(0, |word, index| word | u64::from(test(index)) << index)
}

impl<'a> CandidateTable<'a> {
    /// Adds a set. `candidates` are in the state's order, and `likely` are the kinds to keep if
    /// there are too many.
    pub fn add(
        &mut self,
        context: Context<'a>,
        mut candidates: Vec<&'a Entity>,
        picked: Option<&Name>,
        likely: &[Name],
    ) {
        if candidates.len() > MAX_CANDIDATES {
            let distances = context.rank_keys(&Rank::Nearest(Expr::Actor), &candidates);
            let mut order: Vec<usize> = (0..candidates.len()).collect();
            let is_unlikely = |index: usize| !likely.contains(&candidates[index].kind);
            order.sort_by(|a, b| {
                is_unlikely(*a).cmp(&is_unlikely(*b)).then(distances[*a].total_cmp(&distances[*b]))
            });
            let (near, far) = order.split_at(MAX_CANDIDATES / 2);
            let mut kept: Vec<usize> =
                near.iter().chain(sample_evenly(far, MAX_CANDIDATES / 2 - 1)).copied().collect();
            kept.extend(candidates.iter().position(|entity| Some(&entity.id) == picked));
            kept.sort_unstable();
            kept.dedup();
            candidates = kept.into_iter().map(|index| candidates[index]).collect();
        }
        let picked = candidates.iter().position(|entity| Some(&entity.id) == picked);
        let first = self.candidates.len();
        for entity in &candidates {
            let next = self.by_address.len();
            self.identities
                .push(*self.by_address.entry(std::ptr::from_ref(*entity).addr()).or_insert(next));
        }
        self.candidates.extend(candidates);
        self.sets.push(CandidateSet { context, span: first..self.candidates.len(), picked });
    }

    pub(super) fn of(&self, set: &CandidateSet<'_>) -> &[&'a Entity] {
        &self.candidates[set.span.clone()]
    }

    pub(super) fn kinds(&self) -> Vec<Name> {
        distinct(self.candidates.iter().map(|entity| &entity.kind)).into_iter().cloned().collect()
    }

    /// Each picked entity, with its set.
    pub(super) fn picks(&self) -> impl Iterator<Item = (&CandidateSet<'a>, &'a Entity)> {
        self.sets.iter().filter_map(|set| Some((set, self.of(set)[set.picked?])))
    }

    /// A sample of about this many candidates that were not picked, each with its set.
    pub(super) fn others(&self, count: usize) -> Vec<(&CandidateSet<'a>, &'a Entity)> {
        let all: Vec<usize> = (0..self.candidates.len()).collect();
        let other = |index: &usize| {
            let set = &self.sets[self.sets.partition_point(|set| set.span.end <= *index)];
            (set.picked != Some(index - set.span.start)).then_some((set, self.candidates[*index]))
        };
        sample_evenly(&all, count).filter_map(other).collect()
    }

    /// For each set, the candidates that pass a test on `it`.
    pub(super) fn passing(&self, test: &Expr) -> Vec<u64> {
        if let Some(passing) = self.within_limit(test) {
            return passing;
        }
        let mut known = self.is_cacheable(test).then(|| vec![None; self.by_address.len()]);
        let passing = |set: &CandidateSet<'_>| {
            bitmask(set.span.len(), |index| {
                let index = set.span.start + index;
                let holds = || set.context.eval_on(test, self.candidates[index]).holds();
                match &mut known {
                    Some(known) => *known[self.identities[index]].get_or_insert_with(holds),
                    None => holds(),
                }
            })
        };
        self.sets.iter().map(passing).collect()
    }

    /// As [`Self::passing`], for a test that holds a candidate's own number against a limit which
    /// is the same for its whole set. Most tests do, and each side is then evaluated far less often.
    fn within_limit(&self, test: &Expr) -> Option<Vec<u64>> {
        use Operator::{AtLeast, AtMost, Greater, Less};
        let Expr::Binary(operator @ (Less | AtMost | Greater | AtLeast), own, limit) = test else {
            return None;
        };
        let may_read_it = |part: &Expr| matches!(part, Expr::It | Expr::Name(_));
        if !self.is_cacheable(own) || limit.contains(may_read_it) {
            return None;
        }
        let mut known = vec![None; self.by_address.len()];
        let passing = |set: &CandidateSet<'_>| {
            let Some(limit) = set.context.eval(limit).number() else { return 0 };
            bitmask(set.span.len(), |index| {
                let index = set.span.start + index;
                let number = || set.context.eval_on(own, self.candidates[index]).number();
                let number = *known[self.identities[index]].get_or_insert_with(number);
                number.is_some_and(|number| operator.on_numbers(number, limit).holds())
            })
        };
        Some(self.sets.iter().map(passing).collect())
    }

    /// For each set, the candidates that this attribute of some entity of this kind refers to.
    pub(super) fn referred_to(&self, kind: &Name, attribute: &Name) -> Vec<u64> {
        let referred_to = |set: &CandidateSet<'_>| {
            let (context, own) = (&set.context, self.of(set));
            let referred = |holder| context.entity(&context.attribute(holder, attribute));
            let referred: Vec<&Entity> =
                context.state.of_kind(Some(kind)).filter_map(referred).collect();
            bitmask(own.len(), |index| referred.iter().any(|it| std::ptr::eq(*it, own[index])))
        };
        self.sets.iter().map(referred_to).collect()
    }

    /// Whether an expression reads only the candidate's stored attributes, so that its value can be
    /// cached for an unchanged entity.
    fn is_cacheable(&self, expr: &Expr) -> bool {
        let derived = self.sets.first().map_or(&[][..], |set| &set.context.game.derived);
        !expr.contains(|part| match part {
            Expr::Attribute(owner, name) => {
                **owner != Expr::It || derived.iter().any(|it| it.name == *name)
            }
            other => !matches!(other, Expr::It | Expr::Const(_) | Expr::Binary(..) | Expr::Not(_)),
        })
    }

    /// The measure's value for every candidate, or NaN where it has none.
    pub(super) fn measured(&self, measure: &Expr) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.candidates.len());
        for set in &self.sets {
            let value = |entity: &&Entity| {
                set.context.eval_on(measure, entity).number().unwrap_or(f64::NAN)
            };
            values.extend(self.of(set).iter().map(value));
        }
        values
    }

    pub(super) fn rank_masks(&self, rank: &Rank) -> Vec<RankMasks> {
        let masks = |set: &CandidateSet<'_>| {
            let own = self.of(set);
            let Some(picked) = set.picked else { return RankMasks::default() };
            let keys = set.context.rank_keys(rank, own);
            let tied = bitmask(own.len(), |index| keys[index] == keys[picked]);
            let mut masks = RankMasks {
                ahead: bitmask(own.len(), |index| keys[index] < keys[picked]),
                tied,
                as_near: tied,
                earlier: tied & ((1 << picked) - 1),
                nearer: 0,
            };
            if tied.count_ones() > 1 {
                let distances = set.context.rank_keys(&Rank::Nearest(Expr::Actor), own);
                masks.nearer =
                    tied & bitmask(own.len(), |index| distances[index] < distances[picked]);
                masks.as_near =
                    tied & bitmask(own.len(), |index| distances[index] == distances[picked]);
            }
            masks
        };
        self.sets.iter().map(masks).collect()
    }
}

impl RankMasks {
    /// The candidates that the planner would take before the picked one.
    pub fn preferred(self) -> u64 {
        self.ahead | self.nearer | (self.as_near & self.earlier)
    }
}
