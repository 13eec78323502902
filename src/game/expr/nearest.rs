//! The commonest description, as in `nearest entity where enemy`. It depends on the position of
//! every candidate, but its answer seldom changes when they move. So a [`super::Tracker`] keeps the
//! search with its answer instead of those reads, and the search alone is repeated in a later state.

use super::{Context, Expr, Pick, Rank, eval::Scope, position_cache, reads::PRESENCE};
use crate::game::{Entity, Metric, Name, State, Value};

/// A search for the entity of a kind that is nearest to an actor, among those with a flag.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NearestSearch {
    actor: Name,
    kind: Option<Name>,
    /// A boolean attribute, and whether it must hold.
    flag: Option<(Name, bool)>,
    metric: Metric,
    /// The id that it found.
    answer: Option<Name>,
}

/// The search needs more than the state's own attributes, or the state is large enough to gain from
/// a [`super::PositionCache`].
pub(super) struct NotApplicable;

impl NearestSearch {
    pub fn has_same_answer_in(&self, state: &State) -> bool {
        let Some(actor) = state.entity(&self.actor) else { return false };
        let flag = self.flag.as_ref().map(|(name, wanted)| (name, *wanted));
        search(state, actor, self.kind.as_ref(), flag, self.metric)
            .is_ok_and(|found| found.map(|entity| &entity.id) == self.answer.as_ref())
    }
}

impl<'a> Context<'a> {
    /// What a description picks out, if it is of this simple sort.
    pub(super) fn nearest_to_actor(
        &self,
        pick: &'a Pick,
        scope: &Scope<'a, '_>,
    ) -> Result<Option<&'a Entity>, NotApplicable> {
        let (Rank::Nearest(Expr::Actor), Some(actor)) = (&pick.rank, self.actor) else {
            return Err(NotApplicable);
        };
        let filter = self.prepare_filter(pick.filter.as_ref(), None, scope);
        if filter.rest.is_some() {
            return Err(NotApplicable);
        }
        let found = search(self.state, actor, pick.kind.as_ref(), filter.flag, self.metric)?;
        if let Some(tracker) = self.tracker {
            tracker.note_search(NearestSearch {
                actor: actor.id.clone(),
                kind: pick.kind.clone(),
                flag: filter.flag.map(|(name, wanted)| (name.clone(), wanted)),
                metric: self.metric,
                answer: found.map(|entity| entity.id.clone()),
            });
            // The caller goes on to read the answer, which must stay the same entity.
            if let Some(entity) = found {
                tracker.note(entity.id.key(), PRESENCE);
            }
        }
        Ok(found)
    }
}

/// Ties go to the first in the state.
fn search<'a>(
    state: &'a State,
    actor: &Entity,
    kind: Option<&Name>,
    flag: Option<(&Name, bool)>,
    metric: Metric,
) -> Result<Option<&'a Entity>, NotApplicable> {
    let is_small = state.entity_count() < position_cache::MIN_ENTITIES;
    let home = actor.position.filter(|_| is_small).ok_or(NotApplicable)?;
    let (mut best, mut least, mut slot) = (None, f64::INFINITY, 0);
    for entity in state.of_kind(kind) {
        if let Some((name, wanted)) = flag {
            match entity.attributes.value_from(name, &mut slot) {
                Some(Value::Bool(holds)) if *holds == wanted => {}
                Some(Value::Bool(_)) => continue,
                _ => return Err(NotApplicable),
            }
        }
        let distance = entity.position.map_or(f64::INFINITY, |there| metric.between(home, there));
        if distance < least || best.is_none() {
            (best, least) = (Some(entity), distance);
        }
    }
    Ok(best)
}
