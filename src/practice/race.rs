//! Finds the best of many tweaks in few games.
//!
//! Each game tries several tweaks at once, and each level is played by several such mixtures. A
//! ridge regression on how each game differs from its level's mean gives each tweak's effect, free
//! of how hard the levels were. The field narrows as the race goes on, so the later games go to the
//! tweaks that may still win.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{
    effects::{Effect, Observation, effects, observed},
    games::Games,
    screen::{Entrant, Screen},
    tweak::{Tweak, Variant},
};
use crate::{environment::Stopped, game::workers::Workers};

/// How many mixtures play each level.
const PER_LEVEL: usize = 6;
/// The most tweaks in one mixture.
const PER_GAME: usize = 8;
/// The field begins so large that each tweak would be in this many of the games.
const TRIES: usize = 16;
/// It narrows to this many.
const LAST_FIELD: usize = 6;
/// It is narrowed at most so many times, so that the games between can be played side by side.
const MAX_STAGES: usize = 16;
/// How great a tweak's effect is expected to be, as a share of the range of scores.
const USUAL_EFFECT: f64 = 0.1;
/// A winner's effect exceeds its cost by so many standard errors, times the logarithm of the field's
/// size, since in a larger field more are lucky. It can be lenient, as the result is confirmed later.
const SURENESS: f64 = 0.1;
/// The same for a winner that is offered although practice was stopped before confirming it.
const SURENESS_UNCONFIRMED: f64 = 0.3;
/// A tweak stays in the field by what it would gain if it were so many standard errors better.
const HOPE: f64 = 1.5;
const MAX_WINNERS: usize = 4;

/// A tweak that won, with how much it seems to gain beyond its cost.
pub(super) struct Winner {
    pub tweak: Tweak,
    pub promise: f64,
    /// It may be offered without being confirmed.
    pub is_likely: bool,
}

/// What the earlier rounds showed of each tweak. The library has changed a little since, but that
/// is far better than knowing nothing.
#[derive(Default)]
pub(super) struct Race {
    known: Vec<(Tweak, Effect)>,
}

impl Race {
    /// Plays a round, and returns its winners, the most promising first. If it was stopped, they are
    /// those so far.
    pub fn run(
        &mut self,
        base: &Variant,
        mut entrants: Vec<Entrant>,
        budget: usize,
        screen: &Screen<'_>,
        games: &mut Games<'_>,
        random: &mut ChaCha8Rng,
    ) -> (Vec<Winner>, Result<(), Stopped>) {
        let net = |it: &Entrant, effect: Effect, range: f64, margin: f64| {
            effect.mean + margin * effect.error - screen.cost(it.misfit) * range
        };
        // Scores that have not varied yet say nothing of their unit, and any will do for a ranking.
        let unit = Some(games.range()).filter(|range| *range > 0.0).unwrap_or(1.0);
        let hope = |it: &Entrant| net(it, self.prior(it, screen, unit), unit, HOPE);
        entrants.sort_by(|a, b| hope(b).total_cmp(&hope(a)));
        entrants.truncate((budget * PER_GAME / TRIES).max(LAST_FIELD));
        let levels = if entrants.is_empty() { 0 } else { budget / PER_LEVEL };
        let (stages, mut observations, mut ending) = (levels.min(MAX_STAGES), Vec::new(), Ok(()));
        let estimate = |observations: &[Observation], range: f64| {
            let priors: Vec<Effect> =
                entrants.iter().map(|it| self.prior(it, screen, range)).collect();
            effects(observations, &priors)
        };
        let ranked = |effects: &[Effect], range: f64, margin: f64| {
            let nets =
                entrants.iter().zip(effects).map(|(it, effect)| net(it, *effect, range, margin));
            let mut ranked: Vec<(usize, f64)> = nets.enumerate().collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            ranked
        };
        for stage in 0..stages {
            let narrowing =
                (LAST_FIELD as f64 / entrants.len() as f64).powf(stage as f64 / stages as f64);
            let size = (entrants.len() as f64 * narrowing).ceil() as usize;
            let ranked = ranked(&estimate(&observations, games.range()), games.range(), HOPE);
            let field: Vec<usize> = ranked.into_iter().take(size).map(|it| it.0).collect();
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
        let (effects, mut winners) = (estimate(&observations, games.range()), Vec::<Winner>::new());
        let margin = |sureness: f64| -sureness * (entrants.len() as f64).ln();
        for (index, promise) in ranked(&effects, games.range(), margin(SURENESS)) {
            let tweak = &entrants[index].tweak;
            let is_free = !winners.iter().any(|it| it.tweak.conflicts_with(tweak));
            if promise > 0.0 && winners.len() < MAX_WINNERS && is_free {
                let strict = margin(SURENESS_UNCONFIRMED);
                let is_likely = net(&entrants[index], effects[index], games.range(), strict) > 0.0;
                winners.push(Winner { tweak: tweak.clone(), promise, is_likely });
            }
        }
        if games.range() > 0.0 {
            self.known.retain(|(tweak, _)| entrants.iter().all(|it| it.tweak != *tweak));
            self.known.extend(entrants.into_iter().map(|it| it.tweak).zip(effects));
            // What a winner does to a step changes what any other tweak of that step is worth.
            self.known
                .retain(|(tweak, _)| !winners.iter().any(|it| it.tweak.conflicts_with(tweak)));
        }
        (winners, ending)
    }

    fn prior(&self, entrant: &Entrant, screen: &Screen<'_>, range: f64) -> Effect {
        let known = self.known.iter().find(|(tweak, _)| *tweak == entrant.tweak);
        // As far as the demonstrator is trusted, a tweak that differs more from them is likely to play
        // worse. It may also do more good.
        let error = USUAL_EFFECT + entrant.misfit.abs().min(USUAL_EFFECT);
        known.map_or(
            Effect { mean: -screen.faithfulness * entrant.misfit * range, error: error * range },
            |it| it.1,
        )
    }
}

/// Deals the field out like cards, so that all are tried about equally often.
fn mixtures(
    entrants: &[Entrant],
    field: &[usize],
    count: usize,
    random: &mut ChaCha8Rng,
) -> Vec<Vec<usize>> {
    // A tweak that is in every mixture cannot be told from the others.
    let (size, mut deck) = ((field.len() / 2).clamp(1, PER_GAME), Vec::new());
    let mut mixtures = vec![Vec::new(); count];
    // Each level's first game has no tweak. Otherwise, one that does nothing would seem to gain as
    // much as its rivals lose.
    for mixture in mixtures.chunks_mut(PER_LEVEL).flat_map(|level| &mut level[1..]) {
        for _ in 0..size {
            if deck.is_empty() {
                deck = field.to_vec();
                deck.shuffle(random);
            }
            let conflict =
                |a: usize, b: usize| entrants[a].tweak.conflicts_with(&entrants[b].tweak);
            let fits = |new: &usize| mixture.iter().all(|old| !conflict(*old, *new));
            let next = deck.iter().rposition(fits).map(|index| deck.remove(index));
            mixture.extend(next);
        }
    }
    mixtures
}

fn play(
    base: &Variant,
    entrants: &[Entrant],
    mixtures: &[Vec<usize>],
    games: &mut Games<'_>,
) -> Result<Vec<Observation>, Stopped> {
    let variants = games.workers.map(mixtures.len(), |index| match &mixtures[index][..] {
        [] => Some(base.clone()),
        mixture => base.edited(&base.edits_for(mixture.iter().map(|it| &entrants[*it].tweak))),
    });
    let first = games.fresh_levels(mixtures.len() / PER_LEVEL).start;
    let level = |index: usize| first + (index / PER_LEVEL) as u64;
    let (indices, attempts): (Vec<usize>, Vec<_>) = variants
        .iter()
        .enumerate()
        .filter_map(|(index, it)| Some((index, (it.as_ref()?, level(index)))))
        .unzip();
    let scores = indices.into_iter().zip(games.scores(&attempts, base)?);
    let scored: Vec<(usize, f64)> =
        scores.filter_map(|(index, score)| Some((index, score?))).collect();
    let levels = scored.chunk_by(|a, b| level(a.0) == level(b.0));
    let with_mixtures = |level: &[(usize, f64)]| {
        level.iter().map(|(index, score)| (&mixtures[*index][..], *score)).collect::<Vec<_>>()
    };
    Ok(levels.flat_map(|level| observed(&with_mixtures(level))).collect())
}
