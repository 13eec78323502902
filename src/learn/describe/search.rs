//! The search for the rank and the filters that name some picks in the fewest bits.

use super::{
    Hints,
    field::{Field, Standing},
    filters::{self, Breadth, Filter, Role},
    ranks, weighted,
};
use crate::{
    game::expr::Rank,
    learn::{
        corpus::Corpus,
        distinct,
        priors::{Prior, bits},
        score,
        terms::Term,
    },
};

/// A description that is no more than this many bits longer than the best is its rival.
pub(super) const RIVALRY: f64 = 4.0;
const MOST_FILTERS: usize = 4;

/// A rank with the filters that pay for themselves.
#[derive(Clone)]
pub(super) struct Attempt {
    pub rank: Rank,
    /// By their places in the pool.
    pub filters: Vec<usize>,
    pub length: f64,
    pub fit: Fit,
}

/// How well a description names the picks.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    /// What it takes to name them, given the description.
    pub bits: f64,
    pub hits: usize,
    /// Its rank told some candidates apart.
    pub ranks: bool,
}

/// What it takes to say which was picked of those that a rank holds level.
#[derive(Default)]
struct Ties {
    /// For a demonstrator who goes now by chance, now by nearness, now by the order of the list.
    mixed: f64,
    /// For one who mostly breaks ties as the planner does: how often, how often not, and the bits to name those.
    usual: f64,
    unusual: f64,
    naming: f64,
}

impl Ties {
    fn add(&mut self, level: u64, standing: &Standing) {
        let count = f64::from(level.count_ones());
        let by_nearness = f64::from(level & standing.nearer == 0)
            / f64::from((level & standing.as_near).count_ones());
        let by_order = f64::from(level & standing.earlier == 0);
        self.mixed -= (0.4 / count + 0.25 * by_nearness + 0.35 * by_order).log2();
        if level & standing.preferred() == 0 {
            self.usual += 1.0;
        } else {
            self.unusual += 1.0;
            self.naming += (count - 1.0).log2();
        }
    }

    fn bits(&self, rank: &Rank) -> f64 {
        let as_the_planner =
            bits::WORD + score::exception_bits(self.usual, self.unusual) + self.naming;
        // To go another way than the planner will is to say that chance decides, which costs what `random` does.
        let mixed = self.mixed + if self.unusual > 0.0 { bits::RANDOM_RANK } else { 0.0 };
        // With no rank at all, that way of breaking ties is the rank `nearest`, and is written so.
        if *rank == Rank::Any { mixed } else { mixed.min(as_the_planner) }
    }
}

impl Attempt {
    pub fn bits(&self) -> f64 {
        self.length + self.fit.bits
    }
}

/// The search for a rank and filters.
pub(super) struct Search<'a> {
    corpus: &'a Corpus<'a>,
    field: &'a Field<'a>,
    terms: &'a [Term],
    hints: &'a Hints,
    pool: std::cell::OnceCell<Vec<Filter>>,
    /// For each moment, all its candidates and the pick.
    rounds: Vec<[u64; 2]>,
    length_factor: f64,
    /// Of each number of candidates, since a search takes these very often.
    log: [f64; 65],
}

impl<'a> Search<'a> {
    pub fn new(
        corpus: &'a Corpus<'a>,
        field: &'a Field<'a>,
        terms: &'a [Term],
        hints: &'a Hints,
    ) -> Self {
        Self {
            corpus,
            field,
            terms,
            hints,
            pool: Default::default(),
            rounds: field.rounds.iter().map(|round| [round.all(), round.picked_mark()]).collect(),
            length_factor: corpus.length_factor(field.rounds.len() as f64),
            log: std::array::from_fn(|count| (count.max(1) as f64).log2()),
        }
    }

    pub fn pool(&self) -> &[Filter] {
        self.pool.get_or_init(|| {
            filters::pool(self.corpus, self.field, self.terms, self.hints, Breadth::NARROW)
        })
    }

    /// The bits of a search whose parts cost this much.
    pub fn length(&self, cost: f64) -> f64 {
        bits::SEARCH + self.length_factor * cost
    }

    /// Best first. With `to_beat`, only those that could be the best or its rival.
    pub fn attempts(&self, to_beat: Option<f64>) -> Vec<Attempt> {
        let (mut attempts, mut least) = (Vec::<Attempt>::new(), to_beat.unwrap_or(f64::INFINITY));
        for (rank, cost) in ranks::ranks(self.corpus, self.field, self.terms, self.hints) {
            if attempts.is_empty() || to_beat.is_none() || self.length(cost) < least + RIVALRY {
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
                    (0..self.rounds.len()).map(|round| self.admitted(&filters, round)).collect();
                let sums = weighted::ranks(self.corpus, self.field, &admitted);
                attempts.extend(sums.into_iter().map(|(rank, cost)| self.attempt(rank, cost)));
            }
            attempts.sort_by(|a, b| a.bits().total_cmp(&b.bits()));
        }
        attempts
    }

    /// Adds, drops or swaps one filter at a time, while that helps.
    fn attempt(&self, rank: Rank, cost: f64) -> Attempt {
        let (standings, pool) = (self.field.standings(&rank), self.pool());
        let length = |filters: &[usize]| {
            self.length(cost + filters.iter().map(|it| pool[*it].cost).sum::<f64>())
        };
        let fit = |filters: &[usize]| self.fit(&standings, &rank, filters);
        let (mut filters, mut best) = (Vec::new(), fit(&[]));
        loop {
            let without = |place: usize| [&filters[..place], &filters[place + 1..]].concat();
            let shorter = || (0..filters.len()).map(without);
            let bases = (filters.len() < MOST_FILTERS)
                .then(|| filters.clone())
                .into_iter()
                .chain(shorter());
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
        Attempt { length: length(&filters), rank, filters, fit: best }
    }

    fn admitted(&self, filters: &[usize], round: usize) -> u64 {
        let pool = self.pool();
        filters
            .iter()
            .fold(self.rounds[round][0], |admitted, filter| admitted & pool[*filter].passes[round])
    }

    /// Both the filters and the rank may have exceptions, each at a rate of its own. So a rank that explains half of
    /// the choices among five is still worth much.
    fn fit(&self, standings: &[Standing], rank: &Rank, filters: &[usize]) -> Fit {
        let log = |set: u64| self.log[set.count_ones() as usize];
        let (mut fit, [mut passed, mut failed, mut first, mut later]) = (Fit::default(), [0.0; 4]);
        let mut ties = Ties::default();
        for (round, ([all, picked], standing)) in self.rounds.iter().zip(standings).enumerate() {
            let admitted = self.admitted(filters, round);
            if admitted & picked == 0 {
                failed += 1.0;
                fit.bits += log(all & !admitted);
                continue;
            }
            passed += f64::from(admitted != *all);
            fit.ranks |= admitted & !standing.level != 0;
            let level = admitted & standing.level;
            if *rank == Rank::Random {
                fit.bits += log(admitted);
            } else if admitted & standing.ahead != 0 {
                later += 1.0;
                fit.bits += log(admitted & (admitted - 1));
            } else {
                first += f64::from(level != admitted);
                fit.hits += 1;
                if level != *picked {
                    ties.add(level, standing);
                }
            }
        }
        fit.bits += ties.bits(rank)
            + score::exception_bits(passed, failed)
            + score::exception_bits(first, later);
        fit
    }

    /// With every match that all the picks had, where that is less likely by chance than the match is long. Few
    /// examples seldom show that both the kind and the colour had to match.
    pub fn with_unbroken_matches(&self, attempt: &Attempt) -> Attempt {
        let mut attempt = attempt.clone();
        for (place, filter) in self
            .pool()
            .iter()
            .enumerate()
            .filter(|(_, it)| it.role == Role::Match && self.corpus.uses(Prior::Unbroken))
        {
            let rounds = || self.rounds.iter().zip(&filter.passes);
            let unlikeliness: f64 = rounds()
                .map(|([all, _], passes)| {
                    self.log[all.count_ones() as usize] - self.log[passes.count_ones() as usize]
                })
                .sum();
            if unlikeliness > filter.cost
                && rounds().all(|([_, picked], passes)| picked & passes != 0)
            {
                attempt.filters.push(place);
            }
        }
        attempt
    }
}
