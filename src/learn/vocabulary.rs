//! What the demonstrations show a game to have: its kinds, their attributes, and the values that those take.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    demo::{Act, Demo},
    spread,
};
use crate::game::{Entity, Expr, Game, Name, Record, State, Value};

/// Text with more values than this is free text, and no choice among a few.
const MOST_WORDS: usize = 8;
/// In bits.
const MIXED_SIDES: f64 = 3.0;

#[derive(Debug, Default)]
pub(super) struct Vocabulary {
    pub kinds: BTreeMap<Name, Kind>,
    pub globals: Attributes,
    pub events: BTreeMap<Name, Attributes>,
    /// The globals that hold still through each demonstration, such as a level's size.
    pub scales: Vec<Name>,
    /// The globals that change, and never fall.
    pub clocks: Vec<Name>,
    /// Some entity's id is a number, so that a number may refer to it.
    pub has_numeric_ids: bool,
    /// How often each attribute changed on an entity that stood still, and on one that moved.
    changes: BTreeMap<Name, [usize; 2]>,
    /// The sets of entities worth counting or measuring from.
    pub groups: Vec<Group>,
}

pub(super) type Attributes = BTreeMap<Name, Seen>;

#[derive(Debug, Default)]
pub(super) struct Kind {
    pub attributes: Attributes,
    pub moves: bool,
}

/// The values that one attribute was seen to take.
#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    pub truths: [bool; 2],
    pub numbers: Option<[f64; 2]>,
    /// One more than [`MOST_WORDS`] at most.
    pub words: Vec<Name>,
    pub refers: bool,
    pub lists: bool,
    /// Some list held an entity.
    pub lists_entities: bool,
    pub null: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Group {
    pub kind: Option<Name>,
    pub filter: Option<Expr>,
    pub cost: f64,
}

impl Seen {
    pub fn note(&mut self, value: &Value, state: &State) {
        match value {
            Value::Null => self.null = true,
            Value::Bool(truth) => self.truths[usize::from(*truth)] = true,
            Value::Number(n) => {
                self.numbers =
                    Some(self.numbers.map_or([*n; 2], |[low, high]| [low.min(*n), high.max(*n)]))
            }
            Value::Text(id) if state.entity(id).is_some() => self.refers = true,
            Value::Text(word) if self.words.len() <= MOST_WORDS && !self.words.contains(word) => {
                self.words.push(word.clone())
            }
            Value::List(items) => {
                self.lists = true;
                self.lists_entities |=
                    items.iter().filter_map(Value::as_text).any(|id| state.entity(id).is_some());
            }
            Value::Text(_) => {}
        }
    }

    /// It can be asked as a yes or no, and has been both.
    pub fn is_flag(&self) -> bool {
        let yes = self.truths[1] || self.refers || !self.words.is_empty();
        yes && (self.truths[0] || self.null)
    }

    pub fn is_varying_number(&self) -> bool {
        self.numbers.is_some_and(|[low, high]| low < high)
    }

    /// Its values, if it is a choice among a few.
    pub fn choices(&self) -> &[Name] {
        if (2..=MOST_WORDS).contains(&self.words.len()) { &self.words } else { &[] }
    }

    pub fn has_many_words(&self) -> bool {
        self.words.len() > MOST_WORDS
    }

    /// Whether it is a list that such a value could be in.
    pub fn may_hold(&self, item: &Self) -> bool {
        (self.lists && !item.words.is_empty()) || (self.lists_entities && item.refers)
    }

    fn merge(&mut self, other: &Self) {
        self.lists_entities |= other.lists_entities;
        self.truths = [self.truths[0] || other.truths[0], self.truths[1] || other.truths[1]];
        let range = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a.min(c), b.max(d)];
        self.numbers = self.numbers.into_iter().chain(other.numbers).reduce(range);
        let new: Vec<Name> =
            other.words.iter().filter(|word| !self.words.contains(word)).cloned().collect();
        self.words.extend(new);
        (self.refers, self.lists, self.null) =
            (self.refers || other.refers, self.lists || other.lists, self.null || other.null);
    }
}

fn note(attributes: &mut Attributes, record: &Record, state: &State) {
    let first = attributes.is_empty();
    for (name, value) in record.iter() {
        attributes
            .entry(name.clone())
            .or_insert_with(|| Seen { null: !first, ..Seen::default() })
            .note(value, state);
    }
    if attributes.len() > record.values().len() {
        for (_, seen) in attributes.iter_mut().filter(|(name, _)| record.value(name).is_none()) {
            seen.null = true;
        }
    }
}

impl Vocabulary {
    pub fn of(game: &Game, demos: &[Demo<'_>]) -> Self {
        let mut vocabulary = Self::default();
        let (mut restless, mut falling) = (BTreeSet::new(), BTreeSet::new());
        for demo in demos {
            let (mut before, first) = (State::default(), demo.state(0).globals());
            for tick in demo.trace.entries.iter().map(|entry| &entry.tick) {
                vocabulary.note_entities(&before, &tick.state);
                note(&mut vocabulary.globals, tick.state.globals(), &tick.state);
                for (name, value) in tick.state.globals().iter() {
                    restless.extend((first.value(name) != Some(value)).then_some(name));
                    let was = before.globals().value(name).and_then(Value::as_number);
                    falling.extend((was > value.as_number()).then_some(name));
                }
                for event in &tick.events {
                    let name =
                        event.get("name").and_then(Value::as_text).cloned().unwrap_or_default();
                    note(vocabulary.events.entry(name).or_default(), event, &tick.state);
                }
                before = tick.state.clone();
            }
        }
        vocabulary.note_derived(game, demos);
        vocabulary.forget_poses(game, demos);
        let numbers = vocabulary.globals.iter().filter(|(_, seen)| seen.is_varying_number());
        vocabulary.scales =
            numbers.map(|(name, _)| name.clone()).filter(|name| !restless.contains(name)).collect();
        vocabulary.clocks = restless.difference(&falling).map(|name| (*name).clone()).collect();
        vocabulary.groups = vocabulary.groups();
        vocabulary
    }

    fn note_entities(&mut self, before: &State, state: &State) {
        for entity in state.changed_since(before) {
            self.has_numeric_ids |= entity.numbered;
            let kind = self.kinds.entry(entity.kind.clone()).or_default();
            if let Some(old) = before.entity(&entity.id) {
                let flipped = entity
                    .attributes
                    .iter()
                    .filter(|(name, value)| old.attributes.value(name) != Some(value));
                for (name, _) in flipped {
                    self.changes.entry(name.clone()).or_default()
                        [usize::from(old.position != entity.position)] += 1;
                }
                kind.moves |= old.position != entity.position;
            }
            note(&mut kind.attributes, &entity.attributes, state);
        }
    }

    /// Where Playact does the walking, an order is chosen before it. Which way the actor faces then, and what else it says
    /// of the spot on which it stands, is chance.
    fn forget_poses(&mut self, game: &Game, demos: &[Demo<'_>]) {
        let walks = |act: &&Act<'_>| {
            game.action(&act.call.name).is_some_and(|action| action.skill.is_some())
        };
        let mut changes: BTreeMap<[&Name; 2], [usize; 2]> = BTreeMap::new();
        for (demo, act) in
            demos.iter().flat_map(|demo| demo.acts.iter().filter(walks).map(move |act| (demo, act)))
        {
            for entry in act.start..act.end {
                let Some((old, new)) = demo.actor_at(act, entry).zip(demo.actor_at(act, entry + 1))
                else {
                    continue;
                };
                let [from, to] = [old, new].map(|it| (it.position, game.controls.heading_of(it)));
                let is_heading = |name: &Name| {
                    game.controls.heading.as_ref().is_some_and(|it| it.attribute == *name)
                };
                for (name, value) in new
                    .attributes
                    .iter()
                    .filter(|(name, it)| old.attributes.value(name) != Some(it))
                {
                    let is_pose = from != to && (value.as_number().is_none() || is_heading(name));
                    // What changes at the end of a walk is what the walk was for.
                    changes.entry([&new.kind, name]).or_default()
                        [usize::from(is_pose && entry + 1 < act.end)] += 1;
                }
            }
        }
        for ([kind, name], _) in
            changes.into_iter().filter(|(_, [other, in_walking])| in_walking > other)
        {
            self.kinds.get_mut(kind).and_then(|kind| kind.attributes.remove(name));
        }
    }

    fn note_derived(&mut self, game: &Game, demos: &[Demo<'_>]) {
        for (demo, derived) in
            demos.iter().flat_map(|demo| game.derived.iter().map(move |derived| (demo, derived)))
        {
            for entry in spread(&(0..demo.len()).collect::<Vec<_>>(), 100) {
                let context = demo.context(*entry, None);
                for entity in context.state.of_kind(derived.kind.as_ref()) {
                    let seen = self
                        .kinds
                        .entry(entity.kind.clone())
                        .or_default()
                        .attributes
                        .entry(derived.name.clone());
                    seen.or_default()
                        .note(&context.attribute(entity, &derived.name).to_value(), context.state);
                }
            }
        }
    }

    /// Whether a number may be an id. One that is the same for all of a kind is a trait of that kind.
    pub fn may_hold_ids(&self, number: &Expr) -> bool {
        let Expr::Attribute(_, name) = number else { return self.has_numeric_ids };
        let mut seen = self.kinds.values().filter_map(|kind| kind.attributes.get(name)).peekable();
        self.has_numeric_ids && (seen.peek().is_none() || seen.any(Seen::is_varying_number))
    }

    /// Whether an attribute mostly changes as its entity moves, as a distance does.
    pub fn is_spatial(&self, attribute: &Name) -> bool {
        self.changes.get(attribute).is_some_and(|[still, moved]| moved > still)
    }

    /// Confines to the demonstrator's side the kinds that were only ever seen on it. The other side may have them too.
    pub fn keep_to_side(&mut self, side: &Expr) {
        let Expr::Attribute(_, flag) = side else { return };
        // The flags that differ within a kind, for good, are those of the sides.
        let differs = |name: &&Name| {
            self.kinds
                .values()
                .any(|kind| kind.attributes.get(*name).is_some_and(|it| it.truths == [true; 2]))
        };
        let flags = self.attributes(self.kinds.keys());
        let sides: Vec<Name> = flags
            .keys()
            .filter(differs)
            .filter(|name| !self.changes.contains_key(*name))
            .cloned()
            .collect();
        for group in &mut self.groups {
            // A group across kinds that names no side mixes friend and foe, which is seldom what was meant.
            let is_side =
                |test: &&Expr| matches!(test, Expr::Attribute(_, name) if sides.contains(name));
            if group.kind.is_none()
                && !group.filter.iter().flat_map(Expr::conjuncts).any(|test| is_side(&test))
            {
                group.cost += MIXED_SIDES;
            }
        }
        for group in self.groups.iter_mut().filter(|group| group.filter.is_none()) {
            let seen = group.kind.as_ref().and_then(|kind| self.kinds[kind].attributes.get(flag));
            group.filter = seen.filter(|seen| seen.truths == [false, true]).map(|_| side.clone());
        }
    }

    /// The attributes of all these kinds together. One that some of them lack is also null.
    pub fn attributes<'a>(&self, kinds: impl IntoIterator<Item = &'a Name>) -> Attributes {
        let kinds: Vec<&Kind> = kinds.into_iter().filter_map(|kind| self.kinds.get(kind)).collect();
        let mut merged = Attributes::new();
        for (name, seen) in kinds.iter().flat_map(|kind| &kind.attributes) {
            let all = merged.entry(name.clone()).or_default();
            all.merge(seen);
            all.null |= kinds.iter().any(|kind| !kind.attributes.contains_key(name));
        }
        merged
    }

    /// The test that tells the demonstrator's side from others: a lasting flag that every actor has and some of their
    /// like lack. Without one, everything is on one side.
    pub fn own_side(&self, actors: &[&Entity]) -> Option<Expr> {
        let is_theirs = |name: &Name| {
            actors.iter().all(|actor| actor.attributes.value(name) == Some(&Value::Bool(true)))
        };
        let attributes =
            self.attributes(actors.iter().map(|actor| &actor.kind).collect::<BTreeSet<_>>());
        let side = attributes.iter().find(|(name, seen)| {
            seen.is_flag() && !self.changes.contains_key(name) && is_theirs(name)
        });
        side.map(|(name, _)| Expr::It.dot(name))
    }

    fn groups(&self) -> Vec<Group> {
        let mut groups = Vec::new();
        let is_shared = |name: &Name| {
            self.kinds.values().filter(|kind| kind.attributes.contains_key(name)).count() > 1
        };
        let is_side = |name: &Name| is_shared(name) && !self.changes.contains_key(name);
        let both_ways = |name: &Name| [Expr::It.dot(name), Expr::It.dot(name).negated()];
        for (name, kind) in &self.kinds {
            let group = |filter, cost| Group { kind: Some(name.clone()), filter, cost };
            // Where a kind comes in sides, a group that mixes them is seldom what was meant.
            let has_sides = kind
                .attributes
                .iter()
                .any(|(name, seen)| seen.truths == [true; 2] && is_side(name));
            groups.push(group(None, if has_sides { 0.9 } else { 0.0 }));
            let mixing = |flag: &Name| if has_sides && !is_side(flag) { 1.5 } else { 0.0 };
            let flags: Vec<&Name> = kind
                .attributes
                .iter()
                .filter(|(_, seen)| seen.is_flag())
                .map(|(name, _)| name)
                .collect();
            for flag in &flags {
                groups.extend(
                    both_ways(flag)
                        .into_iter()
                        .zip([0.5, 0.8])
                        .map(|(test, cost)| group(Some(test), cost + mixing(flag))),
                );
            }
            for (attribute, seen) in
                kind.attributes.iter().filter(|(_, seen)| seen.choices().len() <= 6)
            {
                let is = |word: &Name| {
                    Expr::It
                        .dot(attribute)
                        .binary(crate::game::expr::Operator::Equal, Expr::constant(word.clone()))
                };
                groups.extend(seen.choices().iter().map(|word| group(Some(is(word)), 1.5)));
            }
            for (place, first) in flags.iter().enumerate().filter(|_| flags.len() <= 4) {
                for second in flags[place + 1..].iter().flat_map(|flag| both_ways(flag)) {
                    groups.extend(
                        both_ways(first).map(|test| group(Expr::all([test, second.clone()]), 3.0)),
                    );
                }
            }
        }
        // A flag that several kinds have, such as a side, makes a group across them.
        let everything = self.attributes(self.kinds.keys());

        let shared: Vec<&Name> = everything
            .iter()
            .filter(|(name, seen)| seen.truths[1] && seen.is_flag() && is_shared(name))
            .map(|(name, _)| name)
            .collect();
        for first in shared.iter().take(6) {
            let fleeting = if is_side(first) { 0.0 } else { 3.0 };
            groups.push(Group {
                kind: None,
                filter: Some(Expr::It.dot(*first)),
                cost: 0.5 + fleeting,
            });
            let others = shared.iter().take(6).filter(|second| *second != first);
            let pairs = others
                .map(|second| Expr::all([Expr::It.dot(*first), Expr::It.dot(*second).negated()]));
            groups.extend(pairs.map(|filter| Group { kind: None, filter, cost: 2.0 + fleeting }));
        }
        groups
    }
}
