//! Plays the drafts on fresh levels, each on top of those before it, and keeps those that pay.

use super::{
    change::{Draft, Finding},
    games::Games,
    screen::{Screen, contradicted, misfit},
    tweak::Variant,
};
use crate::{
    environment::{Estimate, Stopped},
    library::Edit,
};

/// Drafts are joined until each can be played on this many levels.
const FEWEST_LEVELS: usize = 30;
/// However few the games, so many drafts are first played apart, to drop those that do nothing.
const MAX_SCREENED: usize = 4;

/// A finding, with the library that has it and all those before it.
struct Stage {
    finding: Finding,
    variant: Variant,
    /// Of all those findings together.
    cost: f64,
}

/// The likely findings as they stand, with no games to show their gain.
pub(super) fn unconfirmed(screen: &Screen<'_>, mut drafts: Vec<Draft>) -> Vec<Finding> {
    drafts.retain(|draft| draft.is_likely);
    drafts.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    let edits = drafts.into_iter().map(|it| it.edits).collect();
    stages(screen, edits).into_iter().map(|stage| stage.finding).collect()
}

/// The first so many findings: those that together gain most beyond their cost. None, unless that
/// gain is more than chance.
pub(super) fn confirmed(
    screen: &Screen<'_>,
    games: &mut Games<'_>,
    mut drafts: Vec<Draft>,
) -> Result<Vec<Finding>, Stopped> {
    let most = (games.left() / FEWEST_LEVELS).saturating_sub(1).max(1);
    drafts.sort_by(|a, b| b.promise.total_cmp(&a.promise));
    let first =
        stages(screen, joined(drafts.into_iter().map(|it| it.edits), most.max(MAX_SCREENED)));
    let mut scores = play(screen, &first, games.left() / 3, games)?;
    // A draft that won its race by luck is dropped here, and the others get its games.
    let may_gain = |index: &usize| {
        gain(&scores, *index, index + 1).is_none_or(|it| it.mean + it.error / 2.0 > 0.0)
    };
    let kept: Vec<usize> = (0..first.len()).filter(may_gain).collect();
    let stages =
        stages(screen, joined(kept.iter().map(|index| first[*index].finding.edits.clone()), most));
    // The games so far still count if they were played with the same libraries.
    if kept.len() < first.len() || stages.len() != most.min(first.len()) {
        scores.clear();
    }
    for level in &mut scores {
        level.drain(stages.len()..first.len());
    }
    scores.extend(play(screen, &stages, games.left(), games)?);
    let net = |count: usize| {
        let gain = gain(&scores, 0, count).filter(Estimate::is_clear)?;
        Some((count, gain.mean - stages[count - 1].cost * games.range()))
            .filter(|(_, net)| *net > 0.0)
    };
    let best = (1..=stages.len()).filter_map(net).max_by(|a, b| a.1.total_cmp(&b.1));
    let kept = stages.iter().take(best.map_or(0, |(count, _)| count)).enumerate();
    Ok(kept
        .map(|(index, stage)| Finding {
            gain: gain(&scores, index, index + 1),
            ..stage.finding.clone()
        })
        .collect())
}

/// For each level, the score of the library as it was, and then of each stage.
fn play(
    screen: &Screen<'_>,
    stages: &[Stage],
    budget: usize,
    games: &mut Games<'_>,
) -> Result<Vec<Vec<Option<f64>>>, Stopped> {
    let Some(last) = stages.last() else { return Ok(Vec::new()) };
    let variants: Vec<&Variant> =
        [screen.original].into_iter().chain(stages.iter().map(|it| &it.variant)).collect();
    let levels = games.fresh_levels(budget / variants.len());
    let attempts: Vec<_> =
        levels.flat_map(|level| variants.iter().map(move |it| (*it, level))).collect();
    Ok(games.scores(&attempts, &last.variant)?.chunks(variants.len()).map(<[_]>::to_vec).collect())
}

fn gain(scores: &[Vec<Option<f64>>], from: usize, to: usize) -> Option<Estimate> {
    Estimate::of(scores.iter().filter_map(|level| Some(level[to]? - level[from]?)))
}

/// The lists of edits, with the last ones joined so that there are at most `most`.
fn joined(lists: impl Iterator<Item = Vec<Edit>>, most: usize) -> Vec<Vec<Edit>> {
    let mut lists: Vec<Vec<Edit>> = lists.collect();
    let surplus = lists.split_off(most.min(lists.len())).concat();
    if let Some(last) = lists.last_mut() {
        last.extend(surplus);
    }
    lists
}

fn stages(screen: &Screen<'_>, drafts: Vec<Vec<Edit>>) -> Vec<Stage> {
    let (mut stages, original) = (Vec::<Stage>::new(), screen.agreement(screen.original));
    let mut earlier = original.clone();
    for edits in drafts {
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
