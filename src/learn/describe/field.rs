//! The entities that could have been picked at each of some moments. A set of one moment's entities is one word of
//! bits, since a search asks about such sets thousands of times.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{
    game::{Context, Entity, Expr, Name, expr::Rank},
    learn::{distinct, spread},
};

/// Of more than this, the nearest and a sample of the rest stand for all.
const MOST_CANDIDATES: usize = u64::BITS as usize;

#[derive(Default)]
pub(in crate::learn) struct Field<'a> {
    pub(super) rounds: Vec<Round<'a>>,
    pub(super) candidates: Vec<&'a Entity>,
    /// A number for each candidate, which is the same where states share an entity that has not changed.
    identities: Vec<usize>,
    /// Those numbers, by the entities' addresses.
    places: FxHashMap<usize, usize>,
}

/// One moment.
pub(super) struct Round<'a> {
    pub context: Context<'a>,
    /// Its stretch of the candidates.
    pub span: Range<usize>,
    /// The place within that of the one that was picked.
    pub picked: Option<usize>,
}

/// How each moment's candidates stand to the one that was picked, by one rank.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub ahead: u64,
    pub level: u64,
    /// These three are among those that are level.
    pub nearer: u64,
    pub as_near: u64,
    pub earlier: u64,
}

impl Round<'_> {
    pub fn all(&self) -> u64 {
        marks(self.span.len(), |_| true)
    }

    pub fn picked_mark(&self) -> u64 {
        self.picked.map_or(0, |place| 1 << place)
    }
}

pub(super) fn marks(count: usize, mut test: impl FnMut(usize) -> bool) -> u64 {
    (0..count).fold(0, |word, place| word | u64::from(test(place)) << place)
}

impl<'a> Field<'a> {
    /// Adds a moment. `candidates` are in the state's order, and `likely` are the kinds to keep if not all can be.
    pub fn add(
        &mut self,
        context: Context<'a>,
        mut candidates: Vec<&'a Entity>,
        picked: Option<&Name>,
        likely: &[Name],
    ) {
        if candidates.len() > MOST_CANDIDATES {
            let distances = context.standings(&Rank::Nearest(Expr::Actor), &candidates);
            let mut order: Vec<usize> = (0..candidates.len()).collect();
            let is_unlikely = |place: usize| !likely.contains(&candidates[place].kind);
            order.sort_by(|a, b| {
                is_unlikely(*a).cmp(&is_unlikely(*b)).then(distances[*a].total_cmp(&distances[*b]))
            });
            let (near, far) = order.split_at(MOST_CANDIDATES / 2);
            let mut kept: Vec<usize> =
                near.iter().chain(spread(far, MOST_CANDIDATES / 2 - 1)).copied().collect();
            kept.extend(candidates.iter().position(|entity| Some(&entity.id) == picked));
            kept.sort_unstable();
            kept.dedup();
            candidates = kept.into_iter().map(|place| candidates[place]).collect();
        }
        let picked = candidates.iter().position(|entity| Some(&entity.id) == picked);
        let first = self.candidates.len();
        for entity in &candidates {
            let next = self.places.len();
            self.identities
                .push(*self.places.entry(std::ptr::from_ref(*entity).addr()).or_insert(next));
        }
        self.candidates.extend(candidates);
        self.rounds.push(Round { context, span: first..self.candidates.len(), picked });
    }

    pub(super) fn of(&self, round: &Round<'_>) -> &[&'a Entity] {
        &self.candidates[round.span.clone()]
    }

    pub(super) fn kinds(&self) -> Vec<Name> {
        distinct(self.candidates.iter().map(|entity| &entity.kind)).into_iter().cloned().collect()
    }

    /// Each pick, with its moment.
    pub(super) fn picks(&self) -> impl Iterator<Item = (&Round<'a>, &'a Entity)> {
        self.rounds.iter().filter_map(|round| Some((round, self.of(round)[round.picked?])))
    }

    /// About this many of the candidates that were not picked, each with its moment.
    pub(super) fn others(&self, count: usize) -> Vec<(&Round<'a>, &'a Entity)> {
        let places: Vec<usize> = (0..self.candidates.len()).collect();
        let other = |place: &usize| {
            let round = &self.rounds[self.rounds.partition_point(|round| round.span.end <= *place)];
            (round.picked != Some(place - round.span.start))
                .then_some((round, self.candidates[*place]))
        };
        spread(&places, count).filter_map(other).collect()
    }

    /// For each moment, the candidates that pass a test over `it`.
    pub(super) fn passing(&self, test: &Expr) -> Vec<u64> {
        let mut known = self.is_about_it_alone(test).then(|| vec![None; self.places.len()]);
        let passing = |round: &Round<'_>| {
            marks(round.span.len(), |place| {
                let place = round.span.start + place;
                let holds = || round.context.eval_on(test, self.candidates[place]).holds();
                match &mut known {
                    Some(known) => *known[self.identities[place]].get_or_insert_with(holds),
                    None => holds(),
                }
            })
        };
        self.rounds.iter().map(passing).collect()
    }

    /// For each moment, the candidates that some entity of a kind has as an attribute.
    pub(super) fn referred_to(&self, kind: &Name, attribute: &Name) -> Vec<u64> {
        let referred_to = |round: &Round<'_>| {
            let (context, own) = (&round.context, self.of(round));
            let referred = |holder| context.entity(&context.attribute(holder, attribute));
            let referred: Vec<&Entity> =
                context.state.of_kind(Some(kind)).filter_map(referred).collect();
            marks(own.len(), |place| referred.iter().any(|it| std::ptr::eq(*it, own[place])))
        };
        self.rounds.iter().map(referred_to).collect()
    }

    /// Whether an expression reads only the candidate's own attributes, so that one which has not changed keeps its
    /// value from moment to moment.
    fn is_about_it_alone(&self, expr: &Expr) -> bool {
        let derived = self.rounds.first().map_or(&[][..], |round| &round.context.game.derived);
        !expr.contains(|part| match part {
            Expr::Attribute(owner, name) => {
                **owner != Expr::It || derived.iter().any(|it| it.name == *name)
            }
            other => !matches!(other, Expr::It | Expr::Const(_) | Expr::Binary(..) | Expr::Not(_)),
        })
    }

    /// A number for every candidate, which is not a number where the measure has none.
    pub(super) fn measured(&self, measure: &Expr) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.candidates.len());
        for round in &self.rounds {
            let value = |entity: &&Entity| {
                round.context.eval_on(measure, entity).number().unwrap_or(f64::NAN)
            };
            values.extend(self.of(round).iter().map(value));
        }
        values
    }

    pub(super) fn standings(&self, rank: &Rank) -> Vec<Standing> {
        let standing = |round: &Round<'_>| {
            let own = self.of(round);
            let Some(picked) = round.picked else { return Standing::default() };
            let standings = round.context.standings(rank, own);
            let level = marks(own.len(), |place| standings[place] == standings[picked]);
            let mut standing = Standing {
                ahead: marks(own.len(), |place| standings[place] < standings[picked]),
                level,
                as_near: level,
                earlier: level & ((1 << picked) - 1),
                nearer: 0,
            };
            if level.count_ones() > 1 {
                let distances = round.context.standings(&Rank::Nearest(Expr::Actor), own);
                standing.nearer =
                    level & marks(own.len(), |place| distances[place] < distances[picked]);
                standing.as_near =
                    level & marks(own.len(), |place| distances[place] == distances[picked]);
            }
            standing
        };
        self.rounds.iter().map(standing).collect()
    }
}

impl Standing {
    /// Those that the planner would take before the one that was picked.
    pub fn preferred(self) -> u64 {
        self.ahead | self.nearer | (self.as_near & self.earlier)
    }
}
