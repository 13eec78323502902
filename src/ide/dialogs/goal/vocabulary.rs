use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::{Name, Record, State, Value},
    ide::model::Model,
    sandbox::rts::{Observer, UnitTable},
};

/// The words that a game's states use, for the menus of a condition. A game need not declare them, so they are
/// gathered from its traces.
#[derive(Default)]
pub struct Vocabulary {
    /// By kind, its attributes that are true or false.
    pub kinds: BTreeMap<Name, BTreeSet<Name>>,
    /// Each with a value that it was seen to have, which tells its type.
    pub attributes: BTreeMap<Name, Value>,
    pub globals: BTreeMap<Name, Value>,
}

impl Vocabulary {
    pub fn of(model: &Model) -> Self {
        const STATES_A_TRACE: usize = 40;
        let mut vocabulary = Self::default();
        if model.project.is_rts() {
            let (world, table) = (&model.setup().map.world, UnitTable::standard());
            let mut observer = Observer::new(world, 0);
            observer.look(world, 0);
            vocabulary.note(observer.state());
            // Kinds that no trace has shown yet are like those that a map starts with.
            let flags: BTreeSet<Name> = vocabulary.kinds.values().flatten().cloned().collect();
            for kind in &table.types {
                vocabulary.kinds.entry(kind.name.clone()).or_insert_with(|| flags.clone());
            }
        }
        for entries in model.project.traces().map(|trace| &trace.content.entries) {
            let sample = entries.iter().step_by(entries.len() / STATES_A_TRACE + 1).chain(entries.last());
            sample.for_each(|entry| vocabulary.note(&entry.tick.state));
        }
        vocabulary
    }

    fn note(&mut self, state: &State) {
        fn add(known: &mut BTreeMap<Name, Value>, record: &Record) {
            for (name, value) in record.iter().filter(|(_, value)| !matches!(value, Value::List(_))) {
                let example = known.entry(name.clone()).or_default();
                if *example == Value::Null {
                    *example = value.clone();
                }
            }
        }
        add(&mut self.globals, state.globals());
        for entity in state.entities() {
            add(&mut self.attributes, &entity.attributes);
            let flags =
                entity.attributes.iter().filter(|(_, value)| value.as_bool().is_some()).map(|(name, _)| name.clone());
            self.kinds.entry(entity.kind.clone()).or_default().extend(flags);
        }
    }

    /// The attributes that are true or false, of one kind or of any.
    pub fn flags(&self, kind: Option<&Name>) -> BTreeSet<&Name> {
        self.kinds
            .iter()
            .filter(|(name, _)| kind.is_none_or(|kind| kind == *name))
            .flat_map(|(_, flags)| flags)
            .collect()
    }
}
