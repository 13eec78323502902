//! The search for the rank and the filters that identify the picked entities in the fewest bits.

use super::{
    Hints,
    candidates::{CandidateTable, RankMasks},
    filters::{self, Breadth, Filter, FilterRole},
    ranks, weighted,
};
use crate::{
    game::expr::Rank,
    learn::{
        corpus::Corpus,
        distinct,
        priors::{Prior, bits},
        score,
        terms::PathTerm,
    },
};

/// A description that is no more than this many bits longer than the best is its rival.
pub(super) const RIVAL_MARGIN: f64 = 4.0;
const MAX_FILTERS: usize = 4;

/// A rank with its best filters, and the score of that description.
#[derive(Clone)]
pub(super) struct ScoredPick {
    pub rank: Rank,
    /// Indices into the pool.
    pub filters: Vec<usize>,
    pub length: f64,
    pub fit: DescriptionFit,
}

/// How well a description identifies the picks.
#[derive(Clone, Copy, Default)]
pub(super) struct DescriptionFit {
    /// The bits to identify them, given the description.
    pub bits: f64,
    pub hits: usize,
    /// The rank separated some candidates.
    pub ranks: bool,
}

/// The bits to say which of the tied candidates was picked, under two models of the demonstrator.
#[derive(Default)]
struct Ties {
    /// One who breaks ties by a mixture of chance, distance and list order.
    mixed: f64,
    /// One who mostly breaks ties as the planner does. `usual` and `unusual` count the picks, and
    /// `naming` is the bits to identify the unusual ones.
    usual: f64,
    unusual: f64,
    naming: f64,
}

impl Ties {
    fn add(&mut self, tied: u64, masks: &RankMasks) {
        let count = f64::from(tied.count_ones());
        let by_nearness =
            f64::from(tied & masks.nearer == 0) / f64::from((tied & masks.as_near).count_ones());
        let by_order = f64::from(tied & masks.earlier == 0);
        self.mixed -= (0.4 / count + 0.25 * by_nearness + 0.35 * by_order).log2();
        if tied & masks.preferred() == 0 {
            self.usual += 1.0;
        } else {
            self.unusual += 1.0;
            self.naming += (count - 1.0).log2();
        }
    }

    fn bits(&self, rank: &Rank) -> f64 {
        let as_the_planner =
            bits::WORD + score::exception_bits(self.usual, self.unusual) + self.naming;
        // Breaking ties differently from the planner implies chance, and so costs what `random`
        // does.
        let mixed = self.mixed + if self.unusual > 0.0 { bits::RANDOM_RANK } else { 0.0 };
        // Without a rank, the planner's tie-break is the rank `nearest`, which is scored
        // separately.
        if *rank == Rank::Any { mixed } else { mixed.min(as_the_planner) }
    }
}

impl ScoredPick {
    pub fn bits(&self) -> f64 {
        self.length + self.fit.bits
    }
}

/// The search for a rank and filters.
pub(super) struct DescriptionSearch<'a> {
    corpus: &'a Corpus<'a>,
    table: &'a CandidateTable<'a>,
    terms: &'a [PathTerm],
    hints: &'a Hints,
    pool: std::cell::OnceCell<Vec<Filter>>,
    /// For each candidate set, the bitmasks of all its candidates and of the pick.
    sets: Vec<[u64; 2]>,
    length_factor: f64,
    /// log2 of each possible number of candidates, precomputed for speed.
    log: [f64; 65],
}

impl<'a> DescriptionSearch<'a> {
    pub fn new(
        corpus: &'a Corpus<'a>,
        table: &'a CandidateTable<'a>,
        terms: &'a [PathTerm],
        hints: &'a Hints,
    ) -> Self {
        Self {
            corpus,
            table,
            terms,
            hints,
            pool: Default::default(),
            sets: table.sets.iter().map(|set| [set.all(), set.picked_bit()]).collect(),
            length_factor: corpus.length_factor(table.sets.len() as f64),
            log: std::array::from_fn(|count| (count.max(1) as f64).log2()),
        }
    }

    pub fn pool(&self) -> &[Filter] {
        self.pool.get_or_init(|| {
            filters::pool(self.corpus, self.table, self.terms, self.hints, Breadth::NARROW)
        })
    }

    /// The length in bits of a pick whose rank and filters cost this much.
    pub fn length(&self, cost: f64) -> f64 {
        bits::SEARCH + self.length_factor * cost
    }

    /// The best description for each rank, best first. With `to_beat`, only those that could be the
    /// best or its rival.
    pub fn attempts(&self, to_beat: Option<f64>) -> Vec<ScoredPick> {
        let (mut attempts, mut least) =
            (Vec::<ScoredPick>::new(), to_beat.unwrap_or(f64::INFINITY));
        for (rank, cost) in ranks::ranks(self.corpus, self.table, self.terms, self.hints) {
            if attempts.is_empty() || to_beat.is_none() || self.length(cost) < least + RIVAL_MARGIN
            {
                attempts.push(self.attempt(rank, cost));
                least = least.min(attempts[attempts.len() - 1].bits());
            }
        }
        attempts.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
        if attempts[0].fit.bits > self.length(2.0 * bits::ATTRIBUTE_RANK + bits::WEIGHT) {
            for filters in distinct([&attempts[0].filters[..], &[]])
                .into_iter()
                .map(<[usize]>::to_vec)
                .collect::<Vec<_>>()
            {
                let admitted: Vec<u64> =
                    (0..self.sets.len()).map(|set| self.admitted(&filters, set)).collect();
                let sums = weighted::ranks(self.corpus, self.table, &admitted);
                attempts.extend(sums.into_iter().map(|(rank, cost)| self.attempt(rank, cost)));
            }
            attempts.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
        }
        attempts
    }

    /// Finds a rank's filters by hill climbing: it adds, drops or swaps one at a time.
    fn attempt(&self, rank: Rank, cost: f64) -> ScoredPick {
        let (rank_masks, pool) = (self.table.rank_masks(&rank), self.pool());
        let length = |filters: &[usize]| {
            self.length(cost + filters.iter().map(|it| pool[*it].cost).sum::<f64>())
        };
        let fit = |filters: &[usize]| self.fit(&rank_masks, &rank, filters);
        let (mut filters, mut best) = (Vec::new(), fit(&[]));
        loop {
            let without = |index: usize| [&filters[..index], &filters[index + 1..]].concat();
            let shorter = || (0..filters.len()).map(without);
            let bases =
                (filters.len() < MAX_FILTERS).then(|| filters.clone()).into_iter().chain(shorter());
            let longer = bases.flat_map(|base| {
                (0..pool.len()).map(move |filter| [&base[..], &[filter]].concat())
            });
            let (mut least, mut better) = (length(&filters) + best.bits - 1e-9, None);
            for neighbour in longer.chain(shorter()) {
                let own_length = length(&neighbour);
                if let Some(own) = (own_length < least)
                    .then(|| fit(&neighbour))
                    .filter(|it| own_length + it.bits < least)
                {
                    (least, better) = (own_length + own.bits, Some((neighbour, own)));
                }
            }
            match better {
                Some(better) => (filters, best) = better,
                None => break,
            }
        }
        filters.sort_unstable();
        ScoredPick { length: length(&filters), rank, filters, fit: best }
    }

    fn admitted(&self, filters: &[usize], set: usize) -> u64 {
        let pool = self.pool();
        filters
            .iter()
            .fold(self.sets[set][0], |admitted, filter| admitted & pool[*filter].passes[set])
    }

    /// Scores a description. The filters and the rank each have their own rate of exceptions, so a
    /// rank that explains only half of the choices among five still saves bits.
    fn fit(&self, rank_masks: &[RankMasks], rank: &Rank, filters: &[usize]) -> DescriptionFit {
        let log = |mask: u64| self.log[mask.count_ones() as usize];
        let (mut fit, [mut passed, mut failed, mut first, mut later]) =
            (DescriptionFit::default(), [0.0; 4]);
        let mut ties = Ties::default();
        for (set, ([all, picked], masks)) in self.sets.iter().zip(rank_masks).enumerate() {
            let admitted = self.admitted(filters, set);
            if admitted & picked == 0 {
                failed += 1.0;
                fit.bits += log(all & !admitted);
                continue;
            }
            passed += f64::from(admitted != *all);
            fit.ranks |= admitted & !masks.tied != 0;
            let tied = admitted & masks.tied;
            if *rank == Rank::Random {
                fit.bits += log(admitted);
            } else if admitted & masks.ahead != 0 {
                later += 1.0;
                fit.bits += log(admitted & (admitted - 1));
            } else {
                first += f64::from(tied != admitted);
                fit.hits += 1;
                if tied != *picked {
                    ties.add(tied, masks);
                }
            }
        }
        fit.bits += ties.bits(rank)
            + score::exception_bits(passed, failed)
            + score::exception_bits(first, later);
        fit
    }

    /// Adds each matching filter that all the picks pass, if that is too unlikely to be chance. A
    /// few examples seldom prove that both the kind and the colour had to match.
    pub fn with_unbroken_matches(&self, attempt: &ScoredPick) -> ScoredPick {
        let mut attempt = attempt.clone();
        for (index, filter) in self
            .pool()
            .iter()
            .enumerate()
            .filter(|(_, it)| it.role == FilterRole::Match && self.corpus.uses(Prior::Unbroken))
        {
            let sets = || self.sets.iter().zip(&filter.passes);
            let unlikeliness: f64 = sets()
                .map(|([all, _], passes)| {
                    self.log[all.count_ones() as usize] - self.log[passes.count_ones() as usize]
                })
                .sum();
            if unlikeliness > filter.cost
                && sets().all(|([_, picked], passes)| picked & passes != 0)
            {
                attempt.filters.push(index);
            }
        }
        attempt
    }
}
