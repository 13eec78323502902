//! How a trace that was played with keys is shown: walking as the orders to which it is lifted, and
//! a key that is pressed again in each frame as one press.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::{
    game::{ActionType, Ended, Game, Name},
    learn::{Lifted, lift},
    project::annotate::AnnotationChange,
    trace::{ActionEnding, ActionId, ActionSpan, Seam, ShownAction, Trace},
};

/// Which of a stored trace's actions each order stands for. An action that stands for itself is not
/// listed.
#[derive(Default)]
pub struct LiftedOrders {
    keys: BTreeMap<ActionId, Vec<ActionId>>,
    /// The first order that each key is part of. One held key may pass several things.
    owners: HashMap<ActionId, ActionId>,
    /// A lifted order has the goals of its last key, and a repeated key those of its first press.
    is_lifted: bool,
}

impl LiftedOrders {
    /// Also gives the trace with orders in place of their keys. `None` if that would be the same
    /// trace.
    pub fn of(game: &Game, trace: &Trace) -> Option<(Self, Trace)> {
        let lifted = lift(game, trace).filter(|lifted| !lifted.keys.is_empty());
        let is_lifted = lifted.is_some();
        let Lifted { trace, keys } = lifted.or_else(|| join_repeats(game, trace))?;
        let mut owners: HashMap<_, _> = keys.keys().map(|order| (*order, *order)).collect();
        for (order, key) in
            keys.iter().flat_map(|(order, own)| own.iter().map(move |key| (order, key)))
        {
            owners.entry(*key).or_insert(*order);
        }
        Some((Self { keys, owners, is_lifted }, trace))
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn order_of(&self, key: ActionId) -> ActionId {
        self.owners.get(&key).copied().unwrap_or(key)
    }

    pub fn keys_of<'a>(&'a self, order: &'a ActionId) -> &'a [ActionId] {
        self.keys.get(order).map_or(std::slice::from_ref(order), Vec::as_slice)
    }

    /// The key from which an order's goals are read.
    pub fn main_key(&self, order: ActionId) -> ActionId {
        let keys = self.keys_of(&order);
        if self.is_lifted { keys.last() } else { keys.first() }.copied().unwrap_or(order)
    }

    /// The stored actions that an edit to these orders is made to. A key from which another order
    /// has its goals is left to that one.
    pub fn stored(&self, orders: &BTreeSet<ActionId>) -> BTreeSet<ActionId> {
        let is_anothers = |key: &ActionId| {
            let owner = self.order_of(*key);
            !orders.contains(&owner) && self.main_key(owner) == *key
        };
        let keys = orders
            .iter()
            .flat_map(|order| self.keys_of(order))
            .copied()
            .filter(|key| !is_anothers(key));
        keys.chain(orders.iter().map(|order| self.main_key(*order))).collect()
    }

    /// A change to the goals of orders, as one to their keys.
    pub fn stored_change(
        &self,
        change: AnnotationChange,
        orders: &BTreeSet<ActionId>,
    ) -> (AnnotationChange, BTreeSet<ActionId>) {
        let keys = match change {
            // Only the main key is marked, since otherwise the goal would begin anew at every key.
            AnnotationChange::Seam(_, Seam::Begins) => {
                orders.iter().map(|order| self.main_key(*order)).collect()
            }
            _ => self.stored(orders),
        };
        (change, keys)
    }
}

/// Makes one action of each run of presses that follow without a gap, and are alike in their
/// arguments and goals.
fn join_repeats(game: &Game, trace: &Trace) -> Option<Lifted> {
    if !game.actions.iter().any(ActionType::is_key) {
        return None;
    }
    let mut keys: BTreeMap<ActionId, Vec<ActionId>> = BTreeMap::new();
    let mut latest: HashMap<(&Name, Option<&Name>), (ActionId, ActionSpan<'_>)> = HashMap::new();
    let (spans, mut repeats) = (trace.spans_in(game), HashSet::new());
    for span in &spans {
        let ShownAction { id, action, .. } = span.shown;
        let (first, before) =
            latest.entry((&action.actor, game.channel_of(&action.name))).or_insert((*id, *span));
        if before.shown.id != *id
            && game.action(&action.name).is_some_and(ActionType::is_key)
            && goes_on(before, span)
        {
            keys.entry(*first).or_insert_with(|| vec![*first]).push(*id);
            repeats.insert(*id);
        } else {
            *first = *id;
        }
        *before = *span;
    }
    if keys.is_empty() {
        return None;
    }
    let mut joined = trace.clone();
    let continued: HashSet<ActionId> =
        keys.values().flat_map(|run| &run[..run.len() - 1]).copied().collect();
    for entry in &mut joined.entries {
        entry.actions.retain(|shown| !repeats.contains(&shown.id));
        entry.tick.ended.clear();
    }
    // An ending may have been for all of an actor's keys, so those that really end are named.
    let ends = spans
        .iter()
        .filter(|span| matches!(span.ending, ActionEnding::Finished | ActionEnding::Failed));
    for ActionSpan { shown, end, ending, .. } in
        ends.filter(|span| !continued.contains(&span.shown.id))
    {
        let ended = Ended::new(&shown.action.actor, *ending == ActionEnding::Finished)
            .only(&shown.action.name);
        joined.entries[*end].tick.ended.push(ended);
    }
    Some(Lifted { trace: joined, keys })
}

fn goes_on(before: &ActionSpan<'_>, next: &ActionSpan<'_>) -> bool {
    let [own, theirs] =
        [before, next].map(|span| span.shown.annotations.iter().map(|it| (&it.goal, it.status)));
    before.end == next.start
        && before.ending != ActionEnding::Failed
        && before.shown.action == next.shown.action
        && own.eq(theirs)
        && next.shown.annotations.iter().all(|it| it.seam != Seam::Begins)
}
