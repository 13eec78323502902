//! Keeps the recording of a large game within a budget, by sampling the numbers that change from
//! tick to tick.
//!
//! No entry is dropped, and nor is an action, an end, an event, or an entity's coming and going.
//! Each entry adds an allowance to a balance, and each change that is kept is paid from it. A
//! change that cannot be paid for waits for a later entry, and until then its entity stays as it
//! was. A small game never runs short, and so stays exact.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use crate::game::{Difference, Entity, Name, Record, State, Update, Value};

/// The bytes that each entry of a recording may spend. Ten minutes at 60 ticks a second then come
/// to at most about 200 MB of text.
const RECORDING_ALLOWANCE: usize = 16 << 10;
const RECORDING_RESERVE: usize = 16 << 20;

/// Globals of up to so many bytes are kept in every entry. Larger ones are sampled as an entity is.
const SMALL_GLOBALS: usize = 4 << 10;

/// Why a change is worth keeping, best reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// Its entity is new, or the entry's actions, ends or events name it.
    Named,
    /// A discrete change in a state in which something was decided.
    Decisive,
    /// Something was decided in this state.
    Decision,
    /// More than a number changed: a flag, a text or a reference.
    Discrete,
    /// An action ended, or an event came.
    Report,
    Drift,
}

const PRIORITIES: [Priority; 6] = [
    Priority::Named,
    Priority::Decisive,
    Priority::Decision,
    Priority::Discrete,
    Priority::Report,
    Priority::Drift,
];

/// Thins the entries of one trace, which it must be given in order.
#[derive(Clone, Debug)]
pub struct Thinner {
    /// Changes of this priority or a better one are kept whatever they cost.
    always: Priority,
    /// What each entry adds to the balance, in the bytes that [`cost`] counts.
    allowance: i64,
    /// The initial balance. Each priority must leave a part of it for the better ones.
    reserve: i64,
    balance: i64,
    /// What the last entry cost.
    spent: i64,
    kept: State,
    /// Each actor's action in the last entry. If it comes again it is a held key, and not a new
    /// decision.
    last_given: FxHashSet<(Name, Name)>,
    /// By actor, the ids that its action under way names.
    under_way: FxHashMap<Name, Vec<Name>>,
    /// The ids that the last actions to end named, and how many entries ago that was.
    just_ended: Vec<Name>,
    since_end: usize,
    has_thinned: bool,
}

impl Thinner {
    /// For a recording of unknown length. Decisions keep their exact states, and only numbers are
    /// ever sampled.
    pub fn for_recording() -> Self {
        Self::new(Priority::Discrete, RECORDING_ALLOWANCE, RECORDING_RESERVE)
    }

    /// For a recording's copy in memory. It is exact at first, and then takes about 15 MB a minute
    /// at 60 ticks a second.
    pub fn for_showing() -> Self {
        Self::new(Priority::Named, RECORDING_ALLOWANCE / 4, 16 * RECORDING_RESERVE)
    }

    /// For so many entries, which are to fit into about so many bytes of memory.
    pub fn within(bytes: usize, entries: usize) -> Self {
        let reserve = bytes / 8;
        Self::new(Priority::Named, (bytes - reserve) / entries.max(1), reserve)
    }

    fn new(always: Priority, allowance: usize, reserve: usize) -> Self {
        let (allowance, reserve) = (allowance as i64, reserve as i64);
        let (kept, last_given, under_way, just_ended, since_end, has_thinned) = Default::default();
        Self {
            always,
            allowance,
            reserve,
            balance: reserve,
            spent: 0,
            kept,
            last_given,
            under_way,
            just_ended,
            since_end,
            has_thinned,
        }
    }

    /// Whether any change has been postponed.
    pub fn has_thinned(&self) -> bool {
        self.has_thinned
    }

    /// Replaces the entry's state with its thinned version, and returns about how many bytes its
    /// changes take.
    pub fn thin(&mut self, entry: &mut Entry) -> usize {
        let (moment, named) = self.observe(entry);
        let state = &entry.tick.state;
        self.balance += self.allowance - size_of::<Entry>() as i64;
        self.spent = 0;
        if state.ptr_eq(&self.kept) {
            return 0;
        }
        let before = self.kept.clone();
        let Difference { changed, gone, is_reordered } = state.difference(&before);
        let mut changes: Vec<(Priority, i64, &Arc<Entity>)> = Vec::with_capacity(changed.len());
        for (old, new) in changed {
            let update = old.and_then(|old| Update::between(old, new));
            let own = match &update {
                _ if old.is_none() || named.contains(&new.id) => Priority::Named,
                Some(update) if update.attributes().all(|(_, old, new)| is_drift(old, new)) => {
                    Priority::Drift
                }
                _ if moment == Priority::Decision => Priority::Decisive,
                _ => Priority::Discrete,
            };
            changes.push((own.min(moment), cost(new, update.as_ref()), new));
        }
        self.follow_actors(&mut changes);

        let (globals, mut prices) =
            (globals_change(before.globals(), state.globals(), moment), [0; PRIORITIES.len()]);
        for (priority, price) in changes.iter().map(|it| (it.0, it.1)).chain([globals]) {
            prices[priority as usize] += price;
        }
        let paid =
            PRIORITIES.into_iter().take_while(|it| self.pay(*it, prices[*it as usize])).last();
        let has_globals = Some(globals.0) <= paid;
        let mut kept: Vec<_> =
            changes.iter().filter(|it| Some(it.0) <= paid).map(|it| it.2.clone()).collect();
        let is_whole = has_globals && kept.len() == changes.len();
        // Sample the entities of an action that just ended. If they stood still until the next
        // decision, their jump would look like its cause.
        let recent =
            if self.since_end.is_power_of_two() { self.just_ended.clone() } else { Vec::new() };
        let waiting = changes.iter().filter(|it| Some(it.0) > paid).map(|it| &**it.2);
        kept.extend(self.positions_only(
            waiting.filter(|it| moment == Priority::Decision || recent.contains(&it.id)),
            &before,
        ));
        // Only a whole state can give the entities another order.
        let reorders = is_reordered
            && is_whole
            && self
                .pay(Priority::Drift, state.of_kind(None).map(|entity| cost(entity, None)).sum());
        self.has_thinned |= !is_whole || is_reordered != reorders;
        let gone: Vec<Name> = gone.into_iter().cloned().collect();
        for id in &gone {
            drop(self.under_way.remove(id));
        }
        // Until something has been left out, a state that was given as changes is already as small
        // as a thinned one.
        let is_kept_as_given = reorders
            || !self.has_thinned && (state.is_patch() || state.shares_entities_with(&before));
        if !is_kept_as_given {
            let globals = if has_globals { state.globals() } else { before.globals() }.clone();
            entry.tick.state =
                before.patched(&kept, &gone, globals).on_terrain(state.terrain().clone());
        }
        self.kept = entry.tick.state.clone();
        self.spent as usize
    }

    /// Updates the record of actions under way. Returns the priority that the entry gives to all
    /// its changes, and the ids that it names.
    fn observe(&mut self, entry: &Entry) -> (Priority, FxHashSet<Name>) {
        let ids =
            |record: &Record| record.values().iter().filter_map(Value::as_id).collect::<Vec<_>>();
        let mut named: FxHashSet<Name> = entry.tick.events.iter().flat_map(ids).collect();
        self.since_end += 1;
        if !entry.tick.ended.is_empty() {
            let ended =
                entry.tick.ended.iter().filter_map(|ended| self.under_way.remove(&ended.actor));
            (self.just_ended, self.since_end) = (ended.flatten().collect(), 0);
            named.extend(self.just_ended.iter().cloned());
        }
        let mut given = FxHashSet::default();
        for action in entry.actions.iter().map(|shown| &shown.action) {
            let mut own = ids(&action.args);
            own.push(action.actor.clone());
            named.extend(own.iter().cloned());
            self.under_way.insert(action.actor.clone(), own);
            given.insert((action.actor.clone(), action.name.clone()));
        }
        let is_decision = !given.is_subset(&self.last_given);
        let ends = entry
            .tick
            .ended
            .iter()
            .any(|ended| !given.iter().any(|(actor, _)| *actor == ended.actor));
        self.last_given = given;
        let priority = match is_decision {
            true => Priority::Decision,
            false if ends || !entry.tick.events.is_empty() => Priority::Report,
            false => Priority::Drift,
        };
        (priority, named)
    }

    /// Keeps the changes to actors and their targets in every entry, if that is cheap.
    fn follow_actors(&self, changes: &mut [(Priority, i64, &Arc<Entity>)]) {
        if changes.iter().all(|change| change.0 == Priority::Named) {
            return;
        }
        let followed: FxHashSet<&Name> = self.under_way.values().flatten().collect();
        let own: Vec<_> =
            changes.iter_mut().filter(|change| followed.contains(&change.2.id)).collect();
        if own.iter().map(|change| change.1).sum::<i64>() <= self.allowance / 3 {
            for change in own {
                change.0 = Priority::Named;
            }
        }
    }

    /// These entities with only their positions updated. That costs far less than a full change,
    /// and still tells which is the nearest.
    fn positions_only<'a>(
        &mut self,
        entities: impl Iterator<Item = &'a Entity>,
        before: &State,
    ) -> Vec<Arc<Entity>> {
        let (mut moved, mut price) = (Vec::new(), 0);
        for new in entities {
            if let Some(old) = before.entity(&new.id).filter(|old| old.position != new.position) {
                let entity = Entity { position: new.position, ..old.clone() };
                price += cost(&entity, Update::between(old, &entity).as_ref());
                moved.push(Arc::new(entity));
            }
        }
        if self.pay(Priority::Decisive, price) { moved } else { Vec::new() }
    }

    fn pay(&mut self, priority: Priority, price: i64) -> bool {
        let floor = self.reserve / 5 * (priority as i64 - Priority::Decisive as i64);
        let pays = priority <= self.always || price == 0 || self.balance - price >= floor;
        if pays {
            // The debt is capped, so that a busy stretch does not starve all that follows.
            self.balance = (self.balance - price).max(-self.reserve);
            self.spent += price;
        }
        pays
    }
}

/// The priority and the cost of a change to the globals.
fn globals_change(old: &Record, new: &Record, moment: Priority) -> (Priority, i64) {
    let size = if old == new { 0 } else { bytes(new.values()) };
    if size <= SMALL_GLOBALS || old.slots() != new.slots() {
        return (Priority::Named, size as i64);
    }
    let drifts =
        old.values().iter().zip(new.values()).all(|(old, new)| old == new || is_drift(old, new));
    (moment.min(if drifts { Priority::Drift } else { Priority::Discrete }), size as i64)
}

/// The memory that these values take, with the items of their lists.
pub(super) fn bytes(values: &[Value]) -> usize {
    let within = |value: &Value| match value {
        Value::List(items) => bytes(items),
        Value::Text(text) => text.utf8().len(),
        _ => 0,
    };
    size_of_val(values) + values.iter().map(within).sum::<usize>()
}

/// Whether only numbers changed: a single one, or those in a list.
fn is_drift(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(_), Value::Number(_)) => true,
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len()
                && old.iter().zip(&**new).all(|(old, new)| old == new || is_drift(old, new))
        }
        _ => false,
    }
}

/// The cost of a new version of an entity: its bytes in memory, or three times its bytes as text if
/// that is more.
fn cost(entity: &Entity, update: Option<&Update<'_>>) -> i64 {
    /// The overhead of an allocation, and the length of a value as text.
    const OVERHEAD: usize = 32;
    const TEXT: usize = 24;
    let all = entity.attributes.iter_values();
    let items = |value: &Value| bytes(std::slice::from_ref(value)) / size_of::<Value>() - 1;
    let (attributes, items, coordinates) = match update {
        Some(update) => {
            let (count, items) =
                update.attributes().fold((0, 0), |sum, it| (sum.0 + 1, sum.1 + items(it.2)));
            (count, items, update.coordinates().count())
        }
        None => (all.len(), all.clone().map(items).sum(), 3),
    };
    let values =
        if attributes == 0 { 0 } else { OVERHEAD + (all.len() + items) * size_of::<Value>() };
    let text = entity.id.utf8().len() + (attributes + items + coordinates) * TEXT;
    (OVERHEAD + size_of::<Entity>() + values).max(3 * text) as i64
}
