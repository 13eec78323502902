//! What each action touched and changed, read off the states around it.

use std::collections::HashMap;

use crate::{
    game::{Entity, Metric, Name, State, Value},
    learn::demo::{Act, Demo},
    trace::ActionEnding,
};

/// A change to one entity between two states.
#[derive(Clone, Debug)]
pub(super) struct StateChange {
    pub entity: Name,
    /// `None` where the entity appeared.
    pub attribute: Option<Name>,
    /// A flag or a reference changed, which can enable other actions. A number only shows progress.
    pub switch: bool,
}

/// The changes in one demonstration, attributed to its acts.
pub(super) struct Effects {
    /// For each entry, the acts that were under way between it and the entry before.
    pub running: Vec<Vec<usize>>,
    /// For each act, what changed as it finished.
    pub changes: Vec<Vec<StateChange>>,
    /// For each entity, the acts that changed it or had it as an argument, in order.
    pub touching: HashMap<Name, Vec<usize>>,
}

/// The entities that this one's attributes refer to.
pub(super) fn references<'a>(
    state: &'a State,
    entity: &'a Entity,
) -> impl Iterator<Item = &'a Entity> {
    let values = entity.attributes.iter_values().flat_map(|value| match value {
        Value::List(items) => &items[..],
        other => std::slice::from_ref(other),
    });
    values.filter_map(|value| state.entity(value.as_text()?))
}

pub(super) fn arguments<'a>(state: &'a State, act: &Act<'_>) -> Vec<&'a Entity> {
    act.call.args.iter().filter_map(|arg| state.entity(arg.as_text()?)).collect()
}

/// An act's arguments and actor, and what they refer to.
pub(super) fn involved<'a>(state: &'a State, act: &Act<'_>) -> Vec<&'a Entity> {
    let mut entities = arguments(state, act);
    entities.extend(state.entity(act.actor()));
    let referred: Vec<&Entity> =
        entities.iter().flat_map(|entity| references(state, entity)).collect();
    entities.extend(referred);
    entities
}

pub(super) fn differences(before: &State, after: &State) -> Vec<StateChange> {
    let mut changes = Vec::new();
    for entity in after.changed_since(before) {
        let change =
            |attribute, switch| StateChange { entity: entity.id.clone(), attribute, switch };
        let Some(old) = before.entity(&entity.id) else {
            changes.push(change(None, true));
            continue;
        };
        let changed = entity
            .attributes
            .iter()
            .filter(|(name, value)| old.attributes.value(name) != Some(value));
        changes.extend(changed.map(|(name, value)| {
            let number = |value: Option<&Value>| value.and_then(Value::as_number).is_some();
            change(Some(name.clone()), !number(Some(value)) && !number(old.attributes.value(name)))
        }));
    }
    changes
}

fn is_beside(a: &Entity, b: &Entity) -> bool {
    a.position.zip(b.position).is_none_or(|(a, b)| Metric::Straight.between(a, b) < 1.5)
}

impl Effects {
    pub fn of(demo: &Demo<'_>) -> Self {
        let mut running = vec![Vec::new(); demo.len()];
        for (index, act) in demo.acts.iter().enumerate() {
            for acts in running.iter_mut().take(act.end.saturating_add(1)).skip(act.start + 1) {
                acts.push(index);
            }
        }
        let mut changes = vec![Vec::new(); demo.acts.len()];
        for (entry, acts) in running.iter().enumerate() {
            let finished = |act: &usize| {
                demo.acts[*act].end == entry && demo.acts[*act].ending == ActionEnding::Finished
            };
            let finished: Vec<usize> = acts.iter().copied().filter(finished).collect();
            if finished.is_empty() {
                continue;
            }
            let before = demo.state(entry - 1);
            let touched: Vec<_> =
                finished.iter().map(|act| involved(before, &demo.acts[*act])).collect();
            for change in differences(before, demo.state(entry)) {
                let by = touched
                    .iter()
                    .position(|entities| entities.iter().any(|entity| entity.id == change.entity));
                // An action that runs alone is credited with any switch, as a lever is with a
                // distant gate.
                let alone = acts.len() == 1 && change.switch;
                let born =
                    demo.state(entry).entity(&change.entity).filter(|_| change.attribute.is_none());
                let maker = born.and_then(|born| {
                    touched
                        .iter()
                        .position(|entities| entities.iter().any(|it| is_beside(it, born)))
                });
                if let Some(by) = by.or(maker).or((alone && born.is_none()).then_some(0)) {
                    changes[finished[by]].push(change);
                }
            }
        }
        let mut touching: HashMap<Name, Vec<usize>> = HashMap::new();
        for (index, act) in demo.acts.iter().enumerate() {
            let named = arguments(demo.state(act.start), act).into_iter().map(|entity| &entity.id);
            for id in named.chain(changes[index].iter().map(|change| &change.entity)) {
                let acts = touching.entry(id.clone()).or_default();
                if acts.last() != Some(&index) {
                    acts.push(index);
                }
            }
        }
        Self { running, changes, touching }
    }
}
