//! Finds the best of many tweaks in few games.
//!
//! Each game tries several tweaks at once, and each level is played by several such mixtures. A
//! ridge regression on how each game differs from its level's mean gives each tweak's effect, free
//! of how hard the levels were. The field narrows as the race goes on, so the later games go to the
//! tweaks that may still win.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{
    games::Games,
    screen::{Entrant, Screen},
    tweak::{Tweak, Variant},
};
use crate::{environment::Stopped, game::workers::Workers};

/// How many mixtures play each level.
const PER_LEVEL: usize = 6;
/// The most tweaks in one mixture.
const PER_GAME: usize = 4;
/// The field begins so large that each tweak would be in this many of the games.
const TRIES: usize = 8;
/// It narrows to this many.
const LAST_FIELD: usize = 6;
/// It is narrowed at most so many times, so that the games between can be played side by side.
const MAX_STAGES: usize = 16;
/// How great a tweak's effect is expected to be, as a share of the range of scores.
const USUAL_EFFECT: f64 = 0.12;
/// A winner's effect exceeds its cost by so many standard errors. It can be lenient, since the
/// result is confirmed afterwards.
const SURENESS: f64 = 1.0;
const MAX_WINNERS: usize = 4;
const SWEEPS: usize = 30;

/// A tweak that won, with how much it seems to gain beyond its cost.
pub(super) struct Winner {
    pub tweak: Tweak,
    pub promise: f64,
}

/// One game, as its difference from its level's mean in the score and in each tweak's presence.
#[derive(Clone, Debug)]
struct Observation {
    score: f64,
    presence: Vec<(usize, f64)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Effect {
    mean: f64,
    error: f64,
}

/// The winners, the most promising first. If the race was stopped, they are those so far.
pub(super) fn run(
    base: &Variant,
    mut entrants: Vec<Entrant>,
    budget: usize,
    screen: &Screen<'_>,
    games: &mut Games<'_>,
    random: &mut ChaCha8Rng,
) -> (Vec<Winner>, Result<(), Stopped>) {
    entrants.truncate((budget * PER_GAME / TRIES).max(LAST_FIELD));
    let levels = if entrants.is_empty() { 0 } else { budget / PER_LEVEL };
    let (stages, mut observations, mut ending) = (levels.min(MAX_STAGES), Vec::new(), Ok(()));
    // Each one's gain beyond its cost, when `margin` standard errors are added, the greatest first.
    let ranked = |observations: &[Observation], range: f64, margin: f64| {
        // A tweak that fits the demonstrations worse is expected to play worse too.
        let priors: Vec<f64> = entrants.iter().map(|it| -it.misfit * range).collect();
        let effects = effects(observations, &priors, USUAL_EFFECT * range);
        let net = |(it, effect): (&Entrant, Effect)| {
            effect.mean + margin * effect.error - screen.cost(it.misfit) * range
        };
        let mut ranked: Vec<(usize, f64)> =
            entrants.iter().zip(effects).map(net).enumerate().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    };
    for stage in 0..stages {
        let narrowing =
            (LAST_FIELD as f64 / entrants.len() as f64).powf(stage as f64 / stages as f64);
        let size = (entrants.len() as f64 * narrowing).ceil() as usize;
        let field: Vec<usize> = ranked(&observations, games.range(), 1.0)
            .into_iter()
            .take(size)
            .map(|it| it.0)
            .collect();
        let count = levels * (stage + 1) / stages - levels * stage / stages;
        let mixtures = mixtures(&entrants, &field, count * PER_LEVEL, random);
        match play(base, &entrants, &mixtures, games) {
            Ok(more) => observations.extend(more),
            Err(stopped) => {
                ending = Err(stopped);
                break;
            }
        }
    }
    let mut winners: Vec<Winner> = Vec::new();
    for (index, promise) in ranked(&observations, games.range(), -SURENESS) {
        let tweak = &entrants[index].tweak;
        if promise > 0.0
            && winners.len() < MAX_WINNERS
            && !winners.iter().any(|it| it.tweak.conflicts_with(tweak))
        {
            winners.push(Winner { tweak: tweak.clone(), promise });
        }
    }
    (winners, ending)
}

/// Deals the field out like cards, so that all are tried about equally often.
fn mixtures(
    entrants: &[Entrant],
    field: &[usize],
    count: usize,
    random: &mut ChaCha8Rng,
) -> Vec<Vec<usize>> {
    // A tweak that is in every game of a level shows nothing.
    let (size, mut deck) = ((field.len() / 2).clamp(1, PER_GAME), Vec::new());
    let mut deal = |_| {
        let mut mixture: Vec<usize> = Vec::new();
        for _ in 0..size {
            if deck.is_empty() {
                // One blank, so that even a field of one is compared with something.
                deck = field.iter().copied().map(Some).chain([None]).collect();
                deck.shuffle(random);
            }
            let fits = |new: &usize| {
                mixture
                    .iter()
                    .all(|old| !entrants[*old].tweak.conflicts_with(&entrants[*new].tweak))
            };
            let next = deck.pop().flatten().filter(fits);
            mixture.extend(next);
        }
        mixture
    };
    (0..count).map(&mut deal).collect()
}

fn play(
    base: &Variant,
    entrants: &[Entrant],
    mixtures: &[Vec<usize>],
    games: &mut Games<'_>,
) -> Result<Vec<Observation>, Stopped> {
    let variants = games.workers.map(mixtures.len(), |index| {
        base.edited(&base.edits_for(mixtures[index].iter().map(|it| &entrants[*it].tweak)))
    });
    let first = games.fresh_levels(mixtures.len() / PER_LEVEL).start;
    let level = |index: usize| first + (index / PER_LEVEL) as u64;
    let (indices, attempts): (Vec<usize>, Vec<_>) = variants
        .iter()
        .enumerate()
        .filter_map(|(index, it)| Some((index, (it.as_ref()?, level(index)))))
        .unzip();
    let scores = indices.into_iter().zip(games.scores(&attempts)?);
    let scored: Vec<(usize, f64)> =
        scores.filter_map(|(index, score)| Some((index, score?))).collect();
    let levels = scored.chunk_by(|a, b| level(a.0) == level(b.0));
    let with_mixtures = |level: &[(usize, f64)]| {
        level.iter().map(|(index, score)| (&mixtures[*index][..], *score)).collect::<Vec<_>>()
    };
    Ok(levels.flat_map(|level| observed(&with_mixtures(level))).collect())
}

/// The games of one level.
fn observed(games: &[(&[usize], f64)]) -> Vec<Observation> {
    let count = games.len() as f64;
    let mean = games.iter().map(|(_, score)| score).sum::<f64>() / count;
    let mut tried: Vec<usize> = games.iter().flat_map(|(mixture, _)| *mixture).copied().collect();
    tried.sort_unstable();
    let shares: Vec<(usize, f64)> =
        tried.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f64 / count)).collect();
    let observation = |(mixture, score): &(&[usize], f64)| {
        let presence = shares
            .iter()
            .map(|(tweak, share)| (*tweak, f64::from(mixture.contains(tweak)) - share));
        Observation { score: score - mean, presence: presence.collect() }
    };
    games.iter().map(observation).collect()
}

/// Each tweak's effect, by coordinate descent. Before any game it is its prior, give or take
/// `usual`.
fn effects(observations: &[Observation], priors: &[f64], usual: f64) -> Vec<Effect> {
    let mut effects: Vec<Effect> =
        priors.iter().map(|mean| Effect { mean: *mean, error: usual }).collect();
    if observations.is_empty() || usual <= 0.0 {
        return effects;
    }
    let mut columns = vec![Vec::new(); priors.len()];
    let mut residuals: Vec<f64> = observations.iter().map(|it| it.score).collect();
    for (row, observation) in observations.iter().enumerate() {
        for (tweak, presence) in &observation.presence {
            columns[*tweak].push((row, *presence));
            residuals[row] -= presence * priors[*tweak];
        }
    }
    // All the variation counts as noise, which errs on the safe side. One more game of the usual
    // size keeps it above 0.
    let squares: f64 = observations.iter().map(|it| it.score.powi(2)).sum();
    let noise = (squares + usual.powi(2)) / (observations.len() + 1) as f64;
    let ridge = noise / usual.powi(2);
    for _ in 0..SWEEPS {
        for ((effect, column), prior) in effects.iter_mut().zip(&columns).zip(priors) {
            let weight = ridge + column.iter().map(|(_, presence)| presence.powi(2)).sum::<f64>();
            let pull: f64 = column.iter().map(|(row, presence)| presence * residuals[*row]).sum();
            let step = (pull + ridge * (prior - effect.mean)) / weight;
            for (row, presence) in column {
                residuals[*row] -= presence * step;
            }
            *effect = Effect { mean: effect.mean + step, error: (noise / weight).sqrt() };
        }
    }
    effects
}
