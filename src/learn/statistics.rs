//! What the learner reads from all the states together, beyond their vocabulary: what moves and
//! what changes, which flag tells the sides apart, and which sets of entities are worth asking
//! about.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    demo::{Act, Demo},
    sample_evenly,
};
use crate::game::{
    Entity, Expr, Game, Name, State, Value,
    vocabulary::{SeenValues, Vocabulary},
};

/// Text with more values than this is free text, and no choice among a few.
const MAX_CHOICES: usize = 8;
/// What it adds, in bits, to ask about a group that has friends and foes in it.
const MIXED_SIDES: f64 = 3.0;

/// What holds over all the states of a corpus.
#[derive(Debug, Default)]
pub(super) struct Statistics {
    pub vocabulary: Vocabulary,
    /// The globals that hold still through each demonstration, such as a level's size.
    pub scales: Vec<Name>,
    /// The globals that change, and never fall.
    pub clocks: Vec<Name>,
    /// Some entity's id is a number, so that a number may refer to it.
    pub has_numeric_ids: bool,
    /// The sets of entities worth counting or measuring from.
    pub groups: Vec<Group>,
    moving_kinds: BTreeSet<Name>,
    /// How often each attribute changed on an entity that stood still, and on one that moved.
    changes: BTreeMap<Name, [usize; 2]>,
}

/// The entities of a kind, or of any kind, that pass a filter. `cost` is the bits to refer to them.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub kind: Option<Name>,
    pub filter: Option<Expr>,
    pub cost: f64,
}

/// An attribute's values, if it is a choice among a few.
pub(super) fn choices(seen: &SeenValues) -> &[Name] {
    if (2..=MAX_CHOICES).contains(&seen.words.len()) { &seen.words } else { &[] }
}

pub(super) fn has_many_words(seen: &SeenValues) -> bool {
    seen.words.len() > MAX_CHOICES
}

impl Statistics {
    pub fn of(game: &Game, demos: &[Demo<'_>]) -> Self {
        let mut own = Self::default();
        let (mut changing, mut falling) = (BTreeSet::new(), BTreeSet::new());
        for demo in demos {
            let (mut before, first) = (State::default(), demo.state(0).globals());
            for tick in demo.trace.entries.iter().map(|entry| &entry.tick) {
                own.vocabulary.add_changes(&before, &tick.state);
                own.count_changes(&before, &tick.state);
                for (name, value) in tick.state.globals().iter() {
                    changing.extend((first.value(name) != Some(value)).then_some(name));
                    let was = before.globals().value(name).and_then(Value::as_number);
                    falling.extend((was > value.as_number()).then_some(name));
                }
                for event in &tick.events {
                    own.vocabulary.add_event(event, &tick.state);
                }
                before = tick.state.clone();
            }
        }
        for demo in demos {
            for derived in &game.derived {
                for entry in sample_evenly(&Vec::from_iter(0..demo.len()), 100) {
                    own.vocabulary.add_derived(derived, &demo.context(*entry, None), usize::MAX);
                }
            }
        }
        own.forget_poses(game, demos);
        // One that is the level's width or height is a scale even if all the levels were alike.
        let is_a_side = |name: &Name| {
            demos.iter().map(|demo| demo.state(0)).all(|state| {
                let mut sides = state.terrain().size.into_iter().flatten().map(f64::from);
                sides.any(|side| state.globals().value(name) == Some(&Value::Number(side)))
            })
        };
        let globals = own.vocabulary.globals.iter();
        let numbers = globals.filter(|(name, seen)| seen.is_varying_number() || is_a_side(name));
        own.scales =
            numbers.map(|(name, _)| name.clone()).filter(|name| !changing.contains(name)).collect();
        own.clocks = changing.difference(&falling).map(|name| (*name).clone()).collect();
        own.groups = own.groups();
        own
    }

    fn count_changes(&mut self, before: &State, state: &State) {
        for entity in state.changed_since(before) {
            self.has_numeric_ids |= entity.numbered;
            let Some(old) = before.entity(&entity.id) else { continue };
            let has_moved = old.position != entity.position;
            for (name, value) in entity.attributes.iter() {
                if old.attributes.value(name) != Some(value) {
                    self.changes.entry(name.clone()).or_default()[usize::from(has_moved)] += 1;
                }
            }
            if has_moved && !self.moves(&entity.kind) {
                self.moving_kinds.insert(entity.kind.clone());
            }
        }
    }

    /// Whether any entity of this kind was seen to move.
    pub fn moves(&self, kind: &Name) -> bool {
        self.moving_kinds.contains(kind)
    }

    /// Removes from the vocabulary the attributes that change during walks, such as the heading.
    /// When Playact does the walking, their values at the time of an order are accidental.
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
        for ([kind, name], [other, in_walking]) in changes {
            let Some(attributes) = self.vocabulary.kinds.get_mut(kind) else { continue };
            if in_walking > other {
                attributes.remove(name);
            } else if attributes.get(name).is_some_and(|seen| !seen.is_varying_number()) {
                // A walker is still moving when it touches or uses something.
                self.changes.entry(name.clone()).and_modify(|it| *it = [it[0] + it[1], 0]);
            }
        }
    }

    /// Whether a number may be an entity's id. One that is the same for all of a kind is not.
    pub fn may_hold_ids(&self, number: &Expr) -> bool {
        let Expr::Attribute(_, name) = number else { return self.has_numeric_ids };
        let mut seen = self.vocabulary.kinds.values().filter_map(|kind| kind.get(name)).peekable();
        self.has_numeric_ids && (seen.peek().is_none() || seen.any(SeenValues::is_varying_number))
    }

    /// Whether an attribute mostly changes as its entity moves, as a distance does.
    pub fn is_spatial(&self, attribute: &Name) -> bool {
        self.changes.get(attribute).is_some_and(|[still, moved]| moved > still)
    }

    /// Limits to the demonstrator's side the groups of kinds that were only seen on it, since the
    /// other side may have them in another game.
    pub fn keep_to_side(&mut self, side: &Expr) {
        let Expr::Attribute(_, flag) = side else { return };
        // A flag that differs within a kind and never changes marks a side.
        let differs = |name: &&Name| {
            self.vocabulary
                .kinds
                .values()
                .any(|kind| kind.get(*name).is_some_and(|it| it.truths == [true; 2]))
        };
        let flags = self.vocabulary.attributes(self.vocabulary.kinds.keys());
        let sides: Vec<Name> = flags
            .keys()
            .filter(differs)
            .filter(|name| !self.changes.contains_key(*name))
            .cloned()
            .collect();
        for group in &mut self.groups {
            // A group across kinds that names no side mixes friend and foe, which is seldom what
            // was meant.
            let is_side =
                |test: &&Expr| matches!(test, Expr::Attribute(_, name) if sides.contains(name));
            if group.kind.is_none()
                && !group.filter.iter().flat_map(Expr::conjuncts).any(|test| is_side(&test))
            {
                group.cost += MIXED_SIDES;
            }
        }
        for group in self.groups.iter_mut().filter(|group| group.filter.is_none()) {
            let seen = group.kind.as_ref().and_then(|kind| self.vocabulary.kinds[kind].get(flag));
            group.filter = seen.filter(|seen| seen.truths == [false, true]).map(|_| side.clone());
        }
    }

    /// The test that tells the demonstrator's side from others: a constant flag that is true for
    /// every actor. Without one, everything is on one side.
    pub fn own_side(&self, actors: &[&Entity]) -> Option<Expr> {
        let is_theirs = |name: &Name| {
            actors.iter().all(|actor| actor.attributes.value(name) == Some(&Value::Bool(true)))
        };
        let attributes = self
            .vocabulary
            .attributes(actors.iter().map(|actor| &actor.kind).collect::<BTreeSet<_>>());
        let side = attributes.iter().find(|(name, seen)| {
            seen.is_flag() && !self.changes.contains_key(name) && is_theirs(name)
        });
        side.map(|(name, _)| Expr::It.dot(name))
    }

    fn groups(&self) -> Vec<Group> {
        let mut groups = Vec::new();
        let is_shared = |name: &Name| {
            self.vocabulary.kinds.values().filter(|kind| kind.contains_key(name)).count() > 1
        };
        let is_side = |name: &Name| is_shared(name) && !self.changes.contains_key(name);
        let both_ways = |name: &Name| [Expr::It.dot(name), Expr::It.dot(name).negated()];
        for (name, kind) in &self.vocabulary.kinds {
            let group = |filter, cost| Group { kind: Some(name.clone()), filter, cost };
            // Where a kind comes in sides, a group that mixes them is seldom what was meant.
            let has_sides =
                kind.iter().any(|(name, seen)| seen.truths == [true; 2] && is_side(name));
            groups.push(group(None, if has_sides { 0.9 } else { 0.0 }));
            let mixing = |flag: &Name| if has_sides && !is_side(flag) { 1.5 } else { 0.0 };
            let flags: Vec<&Name> =
                kind.iter().filter(|(_, seen)| seen.is_flag()).map(|(name, _)| name).collect();
            for flag in &flags {
                groups.extend(
                    both_ways(flag)
                        .into_iter()
                        .zip([0.5, 0.8])
                        .map(|(test, cost)| group(Some(test), cost + mixing(flag))),
                );
            }
            for (attribute, seen) in kind.iter().filter(|(_, seen)| choices(seen).len() <= 6) {
                let is = |word: &Name| {
                    Expr::It
                        .dot(attribute)
                        .binary(crate::game::expr::Operator::Equal, Expr::constant(word.clone()))
                };
                groups.extend(choices(seen).iter().map(|word| group(Some(is(word)), 1.5)));
            }
            for (index, first) in flags.iter().enumerate().filter(|_| flags.len() <= 4) {
                for second in flags[index + 1..].iter().flat_map(|flag| both_ways(flag)) {
                    groups.extend(
                        both_ways(first).map(|test| group(Expr::all([test, second.clone()]), 3.0)),
                    );
                }
            }
        }
        // A flag that several kinds have, such as a side, makes a group across them.
        let everything = self.vocabulary.attributes(self.vocabulary.kinds.keys());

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
