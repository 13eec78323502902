//! How well a player did, how sure that is, and how it compares with an earlier rehearsal.

use std::{collections::BTreeSet, fmt};

use super::{Finish, Played};

/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;

/// Wins, draws and losses, with a confidence interval for the mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub won: usize,
    pub drawn: usize,
    pub lost: usize,
    /// A win counts 1 and a draw a half.
    pub mean: f64,
    /// Wilson's 95% interval.
    pub low: f64,
    pub high: f64,
}

/// The games that two rehearsals both played, compared pair by pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    pub better: usize,
    pub worse: usize,
    /// The change in their mean score.
    pub gain: f64,
    /// Whether a sign test finds the difference significant at the 5% level.
    pub is_clear: bool,
}

impl Played {
    /// What tells distinct games apart. If neither player is random, every seed gives the same
    /// game, and repeats are no further evidence.
    fn fingerprint(&self) -> (&str, &str, usize, i32, u8) {
        (&self.map, &self.opponent, self.side, self.cycles, self.result as u8)
    }

    pub fn is_rematch_of(&self, other: &Self) -> bool {
        (self.seed, self.side, &self.map, &self.opponent)
            == (other.seed, other.side, &other.map, &other.opponent)
    }
}

impl Score {
    /// `None` if there are no games.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a Played>) -> Option<Self> {
        let games: Vec<&Played> = games.into_iter().collect();
        let [won, drawn, lost] = [Finish::Win, Finish::Draw, Finish::Loss]
            .map(|finish| games.iter().filter(|game| game.result == finish).count());
        let mean = (won as f64 + drawn as f64 / 2.0) / games.len() as f64;
        let n = games.iter().map(|game| game.fingerprint()).collect::<BTreeSet<_>>().len() as f64;
        let (centre, reach) = (
            mean + Z * Z / (2.0 * n),
            Z * (mean * (1.0 - mean) / n + (Z / (2.0 * n)).powi(2)).sqrt(),
        );
        let [low, high] =
            [centre - reach, centre + reach].map(|end| (end / (1.0 + Z * Z / n)).clamp(0.0, 1.0));
        (!games.is_empty()).then_some(Self { won, drawn, lost, mean, low, high })
    }

    /// As `0.41 to 0.64`.
    pub fn interval(&self) -> String {
        format!("{:.2} to {:.2}", self.low, self.high)
    }
}

impl Comparison {
    /// `None` if they share no game.
    pub fn of<'a>(games: impl IntoIterator<Item = &'a Played>, earlier: &[Played]) -> Option<Self> {
        let earlier: std::collections::HashMap<_, _> = earlier
            .iter()
            .map(|game| ((game.seed, game.side, &game.map, &game.opponent), game))
            .collect();
        let pair = |game: &'a Played| {
            Some((game, *earlier.get(&(game.seed, game.side, &game.map, &game.opponent))?))
        };
        let pairs: Vec<(&Played, &Played)> = games.into_iter().filter_map(pair).collect();
        let gain = |(now, then): &(&Played, &Played)| now.result.score() - then.result.score();
        let moved = |sign: f64| pairs.iter().filter(move |pair| gain(pair) * sign > 0.0);
        let distinct = |sign| {
            moved(sign)
                .map(|(now, then)| (now.fingerprint(), then.fingerprint()))
                .collect::<BTreeSet<_>>()
                .len()
        };
        (!pairs.is_empty()).then(|| Self {
            better: moved(1.0).count(),
            worse: moved(-1.0).count(),
            gain: pairs.iter().map(gain).sum::<f64>() / pairs.len() as f64,
            is_clear: chance_of_split(distinct(1.0), distinct(-1.0)) < 0.05,
        })
    }
}

/// The chance that fair coins split at least this unevenly, either way.
fn chance_of_split(heads: usize, tails: usize) -> f64 {
    let tosses = (heads + tails) as f64;
    let logs = (0..=heads.min(tails)).scan(-tosses * std::f64::consts::LN_2, |log, k| {
        Some(std::mem::replace(log, *log + ((tosses - k as f64) / (k + 1) as f64).ln()))
    });
    2.0 * logs.map(f64::exp).sum::<f64>()
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { better, worse, gain, is_clear } = self;
        if better + worse == 0 {
            return f.write_str("every game ended as before");
        }
        let sureness = if *is_clear { "more than chance" } else { "too few to be sure" };
        write!(f, "{gain:+.2}: {better} better and {worse} worse, {sureness}")
    }
}
