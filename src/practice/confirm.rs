//! Plays the drafts on fresh levels, each on top of those before it, and keeps those that pay.

use super::{
    change::{Draft, Finding},
    games::Games,
    screen::{Screen, contradicted, misfit},
    tweak::Variant,
};
use crate::environment::{Estimate, Stopped};

/// Drafts are joined until each can be played on this many levels.
const FEWEST_LEVELS: usize = 30;

/// A finding, with the library that has it and all those before it.
struct Stage {
    finding: Finding,
    variant: Variant,
    /// Of all those findings together.
    cost: f64,
}

/// The findings as they stand, with no games to show their gain.
pub(super) fn unconfirmed(screen: &Screen<'_>, drafts: Vec<Draft>) -> Vec<Finding> {
    stages(screen, drafts, usize::MAX).into_iter().map(|stage| stage.finding).collect()
}

/// The first so many findings: those that together gain most beyond their cost. None, unless that
/// gain is more than chance.
pub(super) fn confirmed(
    screen: &Screen<'_>,
    games: &mut Games<'_>,
    drafts: Vec<Draft>,
) -> Result<Vec<Finding>, Stopped> {
    let stages = stages(screen, drafts, (games.left() / FEWEST_LEVELS).saturating_sub(1).max(1));
    if stages.is_empty() {
        return Ok(Vec::new());
    }
    let variants: Vec<&Variant> =
        [screen.original].into_iter().chain(stages.iter().map(|it| &it.variant)).collect();
    let levels = games.fresh_levels(games.left() / variants.len());
    let attempts: Vec<_> =
        levels.flat_map(|level| variants.iter().map(move |it| (*it, level))).collect();
    let scores = games.scores(&attempts)?;
    let gain = |from: usize, to: usize| {
        Estimate::of(
            scores.chunks(variants.len()).filter_map(|level| Some(level[to]? - level[from]?)),
        )
    };
    let net = |count: usize| {
        let gain = gain(0, count).filter(Estimate::is_clear)?;
        Some((count, gain.mean - stages[count - 1].cost * games.range()))
            .filter(|(_, net)| *net > 0.0)
    };
    let best = (1..=stages.len()).filter_map(net).max_by(|a, b| a.1.total_cmp(&b.1));
    let kept = stages.iter().take(best.map_or(0, |(count, _)| count)).enumerate();
    Ok(kept
        .map(|(index, stage)| Finding { gain: gain(index, index + 1), ..stage.finding.clone() })
        .collect())
}

/// At most `most`, the most promising first.
fn stages(screen: &Screen<'_>, mut drafts: Vec<Draft>, most: usize) -> Vec<Stage> {
    drafts.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    let surplus = drafts.split_off(most.min(drafts.len()));
    if let Some(last) = drafts.last_mut() {
        for draft in surplus {
            last.join(draft);
        }
    }
    let (mut stages, original) = (Vec::<Stage>::new(), screen.agreement(screen.original));
    let mut earlier = original.clone();
    for Draft { edits, .. } in drafts {
        let before = stages.last().map_or(screen.original, |stage| &stage.variant);
        let Some(variant) = before.edited(&edits) else { continue };
        let Some(agreement) = screen.admitted(&variant) else { continue };
        let finding = Finding {
            contradicts: contradicted(&earlier, &agreement),
            ..Finding::of(edits, before, &variant)
        };
        // A later round can undo what an earlier one did.
        if finding.steps.is_empty() && finding.rearrangements.is_empty() {
            continue;
        }
        let cost =
            screen.cost(misfit(&original, &agreement)) + stages.len() as f64 * screen.cost(0.0);
        stages.push(Stage { finding, variant, cost });
        earlier = agreement;
    }
    stages
}
