//! Folds each stretch of keys that served the same goals into one order, so that goals are learned
//! as for any game.

use std::collections::BTreeMap;

use super::{
    Lifted,
    track::{Press, Track},
};
use crate::{
    game::{Action, ActionType, Ended, Game, Name},
    trace::{ActionEnding, Seam, ShownAction, Trace},
};

/// A stretch lasts until the actor is next given something, or to the end of the trace. `None` if
/// there are no keys.
pub(super) fn folded(game: &Game, placeholder: &Name, trace: &Trace) -> Option<Lifted> {
    let is_key = |press: &Press<'_>| game.action(&press.call.name).is_some_and(ActionType::is_key);
    let mut tracks = Track::all(game, trace);
    tracks.retain(|track| track.presses.iter().any(is_key));
    let mut folded = Lifted { trace: tracks.first()?.trace.clone(), keys: BTreeMap::new() };
    for track in &tracks {
        for entry in &mut folded.trace.entries {
            entry.actions.retain(|shown| shown.action.actor != *track.actor);
            entry.tick.ended.retain(|ended| ended.actor != *track.actor);
        }
        let goes_on = |a: &Press<'_>, b: &Press<'_>| {
            let [own, next] =
                [a, b].map(|press| press.shown.annotations.iter().map(|it| (&it.goal, it.status)));
            is_key(a)
                && is_key(b)
                && own.eq(next)
                && b.shown.annotations.iter().all(|it| it.seam != Seam::Begins)
        };
        let stretches: Vec<&[Press<'_>]> = track.presses.chunk_by(goes_on).collect();
        for (index, stretch) in stretches.iter().enumerate() {
            let (first, next) = (&stretch[0], stretches.get(index + 1).map(|next| &next[0]));
            let (shown, ending) = if is_key(first) {
                folded
                    .keys
                    .insert(first.shown.id, stretch.iter().map(|press| press.shown.id).collect());
                let end = next
                    .filter(|next| is_key(next) && next.start > first.start)
                    .map(|next| (next.start, true));
                (
                    ShownAction {
                        action: Action::new(track.actor, placeholder),
                        ..first.shown.clone()
                    },
                    end,
                )
            } else {
                let has_ended =
                    matches!(first.ending, ActionEnding::Finished | ActionEnding::Failed);
                let is_in_time = next.is_none_or(|next| first.end <= next.start);
                (
                    first.shown.clone(),
                    (has_ended && is_in_time)
                        .then_some((first.end, first.ending == ActionEnding::Finished)),
                )
            };
            folded.trace.entries[first.start].actions.push(shown);
            if let Some((entry, ok)) =
                ending.and_then(|(end, ok)| Some((folded.trace.entries.get_mut(end)?, ok)))
            {
                entry.tick.ended.push(Ended::new(track.actor, ok));
            }
        }
    }
    Some(folded)
}
