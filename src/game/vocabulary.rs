//! What a game's states have in them: kinds, attributes, globals and events, with the values that each took.
//!
//! A game need not declare any of these, so they are gathered from states. The learner proposes its conditions from them,
//! the menus offer them, and the checks find misspelled names by them.

use std::{collections::BTreeMap, fmt};

use super::{Context, Derived, Name, Record, State, Value};

/// The most values that are kept of one attribute that is text.
const MOST_WORDS: usize = 30;

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub kinds: BTreeMap<Name, Attributes>,
    pub globals: Attributes,
    pub events: BTreeMap<Name, Attributes>,
}

pub type Attributes = BTreeMap<Name, SeenValues>;

/// The values that one attribute was seen to take.
#[derive(Clone, Debug, Default)]
pub struct SeenValues {
    /// Whether it was ever false, and whether ever true.
    pub truths: [bool; 2],
    /// The least and the greatest number.
    pub numbers: Option<[f64; 2]>,
    /// Text that is no entity's id, in the order in which it first came.
    pub words: Vec<Name>,
    /// The kinds of the entities whose ids it held.
    pub referred_kinds: Vec<Name>,
    pub lists: bool,
    /// Some list held an entity's id.
    pub lists_entities: bool,
    /// Some list was a position.
    pub positions: bool,
    /// It was null or missing.
    pub null: bool,
}

/// A name that states have and that expressions can use.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Kind(Name),
    Attribute(Name),
    Global(Name),
}

impl Vocabulary {
    pub fn of_states<'a>(states: impl IntoIterator<Item = &'a State>) -> Self {
        let nothing = State::default();
        let (mut vocabulary, mut before) = (Self::default(), &nothing);
        for state in states {
            vocabulary.add_changes(before, state);
            before = state;
        }
        vocabulary
    }

    /// Adds a state's globals, and those of its entities that differ from a state that was added before.
    pub fn add_changes(&mut self, before: &State, state: &State) {
        for entity in state.changed_since(before) {
            add(self.kinds.entry(entity.kind.clone()).or_default(), &entity.attributes, state);
        }
        add(&mut self.globals, state.globals(), state);
    }

    pub fn add_event(&mut self, event: &Record, state: &State) {
        let name = event.get("name").and_then(Value::as_text).cloned().unwrap_or_default();
        add(self.events.entry(name).or_default(), event, state);
    }

    /// Adds a derived attribute's values in one state. Working one out can be slow, so only so many entities of each kind are asked.
    pub fn add_derived(&mut self, derived: &Derived, context: &Context<'_>, most: usize) {
        let is_own = |kind: &Name| derived.kind.as_ref().is_none_or(|own| own == kind);
        for (kind, attributes) in self.kinds.iter_mut().filter(|(kind, _)| is_own(kind)) {
            for entity in context.state.of_kind(Some(kind)).take(most) {
                let value = context.attribute(entity, &derived.name).to_value();
                attributes.entry(derived.name.clone()).or_default().add(&value, context.state);
            }
        }
    }

    /// The attributes of all these kinds together. One that some of them lack is also null.
    pub fn attributes<'a>(&self, kinds: impl IntoIterator<Item = &'a Name>) -> Attributes {
        let kinds: Vec<&Attributes> =
            kinds.into_iter().filter_map(|kind| self.kinds.get(kind)).collect();
        let mut merged = Attributes::new();
        for (name, seen) in kinds.iter().copied().flatten() {
            let all = merged.entry(name.clone()).or_default();
            all.merge(seen);
            all.null |= kinds.iter().any(|kind| !kind.contains_key(name));
        }
        merged
    }

    /// In order, each once. An event's attributes count as attributes.
    pub fn terms(&self) -> Vec<Term> {
        let attributes = self.kinds.values().chain(self.events.values()).flat_map(BTreeMap::keys);
        let mut terms: Vec<Term> = self.kinds.keys().cloned().map(Term::Kind).collect();
        terms.extend(attributes.cloned().map(Term::Attribute));
        terms.extend(self.globals.keys().cloned().map(Term::Global));
        terms.sort();
        terms.dedup();
        terms
    }

    pub fn has(&self, term: &Term) -> bool {
        let of_records = || self.kinds.values().chain(self.events.values());
        let (name, is_known) = match term {
            Term::Kind(kind) => return self.kinds.contains_key(kind),
            Term::Attribute(name) => (name, of_records().any(|own| own.contains_key(name))),
            Term::Global(name) => (name, self.globals.contains_key(name)),
        };
        // A condition may spell a dotted name as a path, whose parts are then terms of their own.
        let has_part = |whole: &Name| whole.contains('.') && whole.split('.').any(|it| *name == it);
        is_known || of_records().chain([&self.globals]).flat_map(BTreeMap::keys).any(has_part)
    }

    /// The attributes that `earlier` gave to a kind that this has too, and that this does not have.
    pub fn dropped_since(&self, earlier: &Self) -> Vec<Term> {
        let shared = earlier.kinds.keys().filter(|kind| self.kinds.contains_key(*kind));
        let terms = earlier.attributes(shared).into_keys().map(Term::Attribute);
        terms.filter(|term| !self.has(term)).collect()
    }
}

fn add(attributes: &mut Attributes, record: &Record, state: &State) {
    let is_first = attributes.is_empty();
    for (name, value) in record.iter() {
        let unseen = || SeenValues { null: !is_first, ..SeenValues::default() };
        attributes.entry(name.clone()).or_insert_with(unseen).add(value, state);
    }
    if attributes.len() > record.len() {
        for (name, seen) in attributes {
            seen.null = seen.null || record.value(name).is_none();
        }
    }
}

impl SeenValues {
    pub fn add(&mut self, value: &Value, state: &State) {
        match value {
            Value::Null => self.null = true,
            Value::Bool(truth) => self.truths[usize::from(*truth)] = true,
            Value::Number(number) => self.widen([*number; 2]),
            Value::Text(text) => match state.entity(text) {
                Some(entity) => push_new(&mut self.referred_kinds, &entity.kind),
                None if self.words.len() < MOST_WORDS => push_new(&mut self.words, text),
                None => {}
            },
            Value::List(items) => {
                let mut ids = items.iter().filter_map(Value::as_text);
                self.lists = true;
                self.lists_entities |= ids.any(|id| state.entity(id).is_some());
                self.positions |= value.as_point().is_some();
            }
        }
    }

    pub fn refers(&self) -> bool {
        !self.referred_kinds.is_empty()
    }

    /// It can be asked as a yes or no, and has been both.
    pub fn is_flag(&self) -> bool {
        let yes = self.truths[1] || self.refers() || !self.words.is_empty();
        yes && (self.truths[0] || self.null)
    }

    pub fn is_varying_number(&self) -> bool {
        self.numbers.is_some_and(|[low, high]| low < high)
    }

    /// Whether it is a list that such a value could be in.
    pub fn may_hold(&self, item: &Self) -> bool {
        (self.lists && !item.words.is_empty()) || (self.lists_entities && item.refers())
    }

    fn widen(&mut self, [low, high]: [f64; 2]) {
        let [least, most] = self.numbers.unwrap_or([low, high]);
        self.numbers = Some([least.min(low), most.max(high)]);
    }

    fn merge(&mut self, other: &Self) {
        if let Some(range) = other.numbers {
            self.widen(range);
        }
        for word in &other.words {
            push_new(&mut self.words, word);
        }
        for kind in &other.referred_kinds {
            push_new(&mut self.referred_kinds, kind);
        }
        self.truths = [0, 1].map(|truth| self.truths[truth] || other.truths[truth]);
        self.lists |= other.lists;
        self.lists_entities |= other.lists_entities;
        self.positions |= other.positions;
        self.null |= other.null;
    }
}

fn push_new(names: &mut Vec<Name>, name: &Name) {
    if !names.contains(name) {
        names.push(name.clone());
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kind(name) => write!(f, "the kind {name}"),
            Self::Attribute(name) => write!(f, "the attribute {name}"),
            Self::Global(name) => write!(f, "the global {name}"),
        }
    }
}
