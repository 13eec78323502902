use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::{
        Context, Game, Name, Param, ParamType, State, Value,
        vocabulary::{SeenValues, Vocabulary},
    },
    ide::model::Model,
    library::{Library, Named},
};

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

/// What the menus of a condition offer: a game's [`Vocabulary`], with a type for each name.
#[derive(Clone, Default)]
pub struct MenuVocabulary {
    pub(super) game: Game,
    pub(super) seen: Vocabulary,
    /// What the author has named in the open library.
    pub(super) names: Vec<Named>,
    /// What the parameters were seen to be, which says more than their declared types.
    params: BTreeMap<Name, SeenValues>,
}

impl MenuVocabulary {
    /// From the project's traces and the open library.
    pub fn of(model: &Model) -> Self {
        const STATES_A_TRACE: usize = 40;
        let mut vocabulary = Self::of_states(&model.game_with_skills(), []);
        vocabulary.names.extend(model.library_index.iter().flat_map(|it| it.library.names()));
        model.opening_state().inspect(|state| vocabulary.note(state));
        for entries in model.project.traces().map(|trace| &trace.content.entries) {
            let sample =
                entries.iter().step_by(entries.len() / STATES_A_TRACE + 1).chain(entries.last());
            for entry in sample {
                vocabulary.note(&entry.tick.state);
            }
            for tick in entries.iter().map(|entry| &entry.tick) {
                for event in &tick.events {
                    vocabulary.seen.add_event(event, &tick.state);
                }
            }
        }
        let shown = model.library_index.iter().flat_map(|index| index.library.states.values());
        for snapshot in shown.filter_map(|snapshots| snapshots.last()) {
            vocabulary.note(&snapshot.state);
        }
        // Kinds that no state has shown yet are like those that one has.
        let usual = vocabulary.seen.attributes(vocabulary.kinds());
        for kind in model.project.adapter().entity_kinds() {
            vocabulary.seen.kinds.entry(kind).or_insert_with(|| usual.clone());
        }
        vocabulary
    }

    pub fn of_states<'a>(game: &Game, states: impl IntoIterator<Item = &'a State>) -> Self {
        let mut vocabulary = Self { game: game.clone(), ..Self::default() };
        for kind in game.kinds.keys() {
            vocabulary.seen.kinds.entry(kind.clone()).or_default();
        }
        for state in states {
            vocabulary.note(state);
        }
        vocabulary
    }

    pub fn note(&mut self, state: &State) {
        // A few values are enough to tell a derived attribute's type.
        const ENTITIES_A_KIND: usize = 3;
        self.seen.add_changes(&State::default(), state);
        for derived in &self.game.derived {
            self.seen.add_derived(derived, &Context::new(&self.game, state), ENTITIES_A_KIND);
        }
    }

    /// Narrows the menus to the kinds of entity that a goal's cases were about.
    pub fn note_cases(&mut self, library: &Library, goal: &Name) {
        let params = library.game.goal(goal).map_or(&[][..], |goal| &goal.params);
        let unknown = State::default();
        for case in library.cases.iter().filter(|case| case.goal.name == *goal) {
            let state = library.state_at(&case.start).unwrap_or(&unknown);
            for (param, value) in params.iter().zip(&case.goal.args) {
                self.params.entry(param.name.clone()).or_default().add(value, state);
            }
        }
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Name> {
        self.seen.kinds.keys()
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
        let wanted = self.kinds().filter(|kind| kinds.is_empty() || kinds.contains(*kind));
        types_of(&self.seen.attributes(wanted))
    }

    pub(super) fn event(&self, name: &Name) -> Attributes {
        self.seen.events.get(name).map(types_of).unwrap_or_default()
    }

    pub(super) fn global(&self, name: &Name) -> ValueType {
        self.seen.globals.get(name).map(ValueType::of_seen).unwrap_or_default()
    }

    pub(super) fn param(&self, name: &Name) -> Option<ValueType> {
        self.params.get(name).map(ValueType::of_seen)
    }

    /// The names of all that can be under way or have happened.
    pub(super) fn happenings(&self) -> ValueType {
        let (actions, goals) = (
            self.game.actions.iter().map(|it| &it.name),
            self.game.goals.iter().map(|it| &it.name),
        );
        ValueType::Text(actions.chain(goals).chain(self.seen.events.keys()).cloned().collect())
    }
}

fn types_of(attributes: &BTreeMap<Name, SeenValues>) -> Attributes {
    attributes.iter().map(|(name, seen)| (name.clone(), ValueType::of_seen(seen))).collect()
}

impl ValueType {
    pub const ANY_ENTITY: Self = Self::Entity(BTreeSet::new());
    pub const ANY_TEXT: Self = Self::Text(BTreeSet::new());

    pub fn of(value: &Value) -> Self {
        let mut seen = SeenValues::default();
        seen.add(value, &State::default());
        Self::of_seen(&seen)
    }

    fn of_seen(seen: &SeenValues) -> Self {
        match seen {
            // This comes first, since the id of an entity that has gone looks like text.
            _ if seen.refers() => Self::Entity(seen.referred_kinds.iter().cloned().collect()),
            SeenValues { numbers: Some(_), .. } => Self::Number,
            SeenValues { truths: [true, _] | [_, true], .. } => Self::Flag,
            SeenValues { positions: true, .. } => Self::Position,
            SeenValues { lists: true, .. } => Self::List,
            _ if seen.words.is_empty() => Self::Unknown,
            _ => Self::Text(seen.words.iter().cloned().collect()),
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
