//! A ridge regression that gives each tweak's effect, from games that each had several.

const SWEEPS: usize = 30;

/// One game, as its difference from its level's mean in the score and in each tweak's presence.
#[derive(Clone, Debug)]
pub(super) struct Observation {
    score: f64,
    presence: Vec<(usize, f64)>,
}

/// What a tweak adds to the score, with its standard error.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Effect {
    pub mean: f64,
    pub error: f64,
}

/// The games of one level, each as its tweaks and its score.
pub(super) fn observed(games: &[(&[usize], f64)]) -> Vec<Observation> {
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

/// Each tweak's effect, by coordinate descent.
pub(super) fn effects(observations: &[Observation], priors: &[Effect]) -> Vec<Effect> {
    let mut effects = priors.to_vec();
    let least = priors.iter().map(|it| it.error).fold(f64::INFINITY, f64::min);
    if observations.is_empty() || least <= 0.0 {
        return effects;
    }
    let mut columns = vec![Vec::new(); priors.len()];
    let mut residuals: Vec<f64> = observations.iter().map(|it| it.score).collect();
    for (row, observation) in observations.iter().enumerate() {
        for (tweak, presence) in &observation.presence {
            columns[*tweak].push((row, *presence));
            residuals[row] -= presence * priors[*tweak].mean;
        }
    }
    // All the variation counts as noise, which errs on the safe side. One more game keeps it above 0.
    let squares: f64 = observations.iter().map(|it| it.score.powi(2)).sum();
    let noise = (squares + least.powi(2)) / (observations.len() + 1) as f64;
    for _ in 0..SWEEPS {
        for ((effect, column), prior) in effects.iter_mut().zip(&columns).zip(priors) {
            let ridge = noise / prior.error.powi(2);
            let weight = ridge + column.iter().map(|(_, presence)| presence.powi(2)).sum::<f64>();
            let pull: f64 = column.iter().map(|(row, presence)| presence * residuals[*row]).sum();
            let step = (pull + ridge * (prior.mean - effect.mean)) / weight;
            for (row, presence) in column {
                residuals[*row] -= presence * step;
            }
            *effect = Effect { mean: effect.mean + step, error: (noise / weight).sqrt() };
        }
    }
    effects
}
