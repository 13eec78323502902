use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::{Context, Game, Name, Param, ParamType, Record, State, Value},
    ide::model::Model,
    library::Library,
};

/// The most words that are offered for one attribute.
const MOST_WORDS: usize = 30;

/// What something is, as far as the menus need to know.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum ValueType {
    #[default]
    Unknown,
    Flag,
    Number,
    /// With the words that it was seen to be.
    Text(BTreeSet<Name>),
    /// Of these kinds, or with none, of any.
    Entity(BTreeSet<Name>),
    Position,
    List,
    Event(Name),
}

pub(super) type Attributes = BTreeMap<Name, ValueType>;

/// The words that a game's states use, for the menus of a condition. A game need not declare them,
/// so they are gathered from states.
#[derive(Clone, Default)]
pub struct Vocabulary {
    pub(super) game: Game,
    pub(super) kinds: BTreeMap<Name, Attributes>,
    pub(super) globals: Attributes,
    pub(super) events: BTreeMap<Name, Attributes>,
    /// What the parameters were seen to be, which says more than their types.
    pub(super) params: Attributes,
}

impl Vocabulary {
    /// From the project's traces and the open library.
    pub fn of(model: &Model) -> Self {
        const STATES_A_TRACE: usize = 40;
        let mut vocabulary = Self::of_states(&model.game_with_skills(), []);
        model.opening_state().inspect(|state| vocabulary.note(state));
        for entries in model.project.traces().map(|trace| &trace.content.entries) {
            let sample =
                entries.iter().step_by(entries.len() / STATES_A_TRACE + 1).chain(entries.last());
            for entry in sample {
                vocabulary.note(&entry.tick.state);
            }
            for tick in entries.iter().map(|entry| &entry.tick) {
                for event in &tick.events {
                    vocabulary.note_event(event, &tick.state);
                }
            }
        }
        let shown = model.library_index.iter().flat_map(|index| index.library.states.values());
        for snapshot in shown.filter_map(|snapshots| snapshots.last()) {
            vocabulary.note(&snapshot.state);
        }
        let declared = model.project.adapter().entity_kinds();
        if !declared.is_empty() {
            // Kinds that no state has shown yet are like those that one has.
            let usual = vocabulary.attributes(&BTreeSet::new());
            for kind in declared {
                vocabulary.kinds.entry(kind).or_insert_with(|| usual.clone());
            }
        }
        vocabulary
    }

    pub fn of_states<'a>(game: &Game, states: impl IntoIterator<Item = &'a State>) -> Self {
        let kinds = game.kinds.keys().map(|kind| (kind.clone(), Attributes::new())).collect();
        let mut vocabulary = Self { game: game.clone(), kinds, ..Self::default() };
        for state in states {
            vocabulary.note(state);
        }
        vocabulary
    }

    pub fn note(&mut self, state: &State) {
        add(&mut self.globals, state.globals(), state);
        let context = Context::new(&self.game, state);
        for entity in state.entities() {
            let known = self.kinds.entry(entity.kind.clone()).or_default();
            add(known, &entity.attributes, state);
            for derived in self
                .game
                .derived
                .iter()
                .filter(|it| it.kind.as_ref().is_none_or(|it| *it == entity.kind))
            {
                // Evaluating a derived attribute can be slow, and one value is enough to tell its
                // type.
                let value_type = known.entry(derived.name.clone()).or_default();
                if *value_type == ValueType::Unknown {
                    *value_type = ValueType::of(
                        &context.attribute(entity, &derived.name).to_value(),
                        Some(state),
                    );
                }
            }
        }
    }

    pub fn note_event(&mut self, event: &Record, state: &State) {
        if let Some(name) = event.get("name").and_then(Value::as_text) {
            add(self.events.entry(name.clone()).or_default(), event, state);
        }
    }

    /// Narrows the menus to the kinds of entity that a goal's cases were about.
    pub fn note_cases(&mut self, library: &Library, goal: &Name) {
        let params = library.game.goal(goal).map_or(&[][..], |goal| &goal.params);
        for case in library.cases.iter().filter(|case| case.goal.name == *goal) {
            for (param, value) in params.iter().zip(&case.goal.args) {
                self.params
                    .entry(param.name.clone())
                    .or_default()
                    .widen(ValueType::of(value, library.state_at(&case.start)));
            }
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Name> {
        self.kinds.keys()
    }

    /// The attributes that are numbers or words, each with the words that it was seen to be.
    pub fn numbers_and_words(&self) -> BTreeMap<Name, BTreeSet<Name>> {
        let plain = |(name, value_type)| match value_type {
            ValueType::Number => Some((name, BTreeSet::new())),
            ValueType::Text(words) => Some((name, words)),
            _ => None,
        };
        self.attributes(&BTreeSet::new()).into_iter().filter_map(plain).collect()
    }

    /// Of these kinds, or with none, of all.
    pub(super) fn attributes(&self, kinds: &BTreeSet<Name>) -> Attributes {
        let mut all = Attributes::new();
        let own = self.kinds.iter().filter(|(kind, _)| kinds.is_empty() || kinds.contains(*kind));
        for (name, value_type) in own.flat_map(|(_, own)| own) {
            all.entry(name.clone()).or_default().widen(value_type.clone());
        }
        all
    }

    /// The names of all that can be under way or have happened.
    pub(super) fn happenings(&self) -> ValueType {
        let (actions, goals) = (
            self.game.actions.iter().map(|it| &it.name),
            self.game.goals.iter().map(|it| &it.name),
        );
        ValueType::Text(actions.chain(goals).chain(self.events.keys()).cloned().collect())
    }
}

fn add(known: &mut Attributes, record: &Record, state: &State) {
    for (name, value) in record.iter() {
        known.entry(name.clone()).or_default().widen(ValueType::of(value, Some(state)));
    }
}

impl ValueType {
    pub const ANY_ENTITY: Self = Self::Entity(BTreeSet::new());
    pub const ANY_TEXT: Self = Self::Text(BTreeSet::new());

    pub fn of(value: &Value, state: Option<&State>) -> Self {
        match value {
            Value::Null => Self::Unknown,
            Value::Bool(_) => Self::Flag,
            Value::Number(_) => Self::Number,
            Value::Text(text) => match state.and_then(|state| state.entity(text)) {
                Some(entity) => Self::Entity([entity.kind.clone()].into()),
                None => Self::Text([text.clone()].into()),
            },
            Value::List(_) if value.as_point().is_some() => Self::Position,
            Value::List(_) => Self::List,
        }
    }

    pub fn of_param(param: &Param) -> Self {
        match param.kind {
            ParamType::Entity => Self::Entity(param.kinds.iter().cloned().collect()),
            ParamType::Position => Self::Position,
            ParamType::Number => Self::Number,
            ParamType::Text => Self::Text(param.choices.iter().cloned().collect()),
            ParamType::Boolean => Self::Flag,
        }
    }

    /// A reference to an entity that has gone looks like text.
    fn widen(&mut self, seen: Self) {
        match (&mut *self, seen) {
            (Self::Text(known), Self::Text(new)) if known.len() < MOST_WORDS => known.extend(new),
            (Self::Entity(known), Self::Entity(new)) => known.extend(new),
            (Self::Unknown, seen) | (Self::Text(_), seen @ Self::Entity(_)) => *self = seen,
            _ => {}
        }
    }

    /// Whether a value of this type can be used where `wanted` is expected.
    pub fn serves(&self, wanted: &Self) -> bool {
        matches!(
            (self, wanted),
            (Self::Unknown, _)
                | (_, Self::Unknown | Self::Flag)
                | (Self::Entity(_), Self::Position)
        ) || std::mem::discriminant(self) == std::mem::discriminant(wanted)
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Unknown => "a value",
            Self::Flag => "true or false",
            Self::Number => "a number",
            Self::Text(_) => "text",
            Self::Entity(_) => "an entity",
            Self::Position => "a position",
            Self::List => "a list",
            Self::Event(_) => "an event",
        }
    }
}
