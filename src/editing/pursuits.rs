//! The goals that were pursued in a take, as a role or a story's action is made from them.

use std::ops::Range;

use crate::{
    game::{Call, Game, Name, Record, Value},
    learn::Outline,
    trace::Trace,
};

/// One time that an actor pursued a goal.
pub struct Pursuit<'a> {
    pub take: &'a Trace,
    pub actor: &'a Name,
    pub goal: Call,
    /// From the entry of its first action to the entry at which its last was over.
    pub first: usize,
    pub last: usize,
    /// It serves no other goal but the game's root goal.
    pub is_outermost: bool,
}

impl<'a> Pursuit<'a> {
    /// In the order in which they begin. The root goal is left out.
    pub fn all_in(game: &Game, take: &'a Trace) -> Vec<Self> {
        // Suggestions count only in a take that the author has not annotated.
        let is_annotated = take.actions().any(|(_, shown)| shown.goals().next().is_some());
        let (outline, root) = (Outline::of(game, take, !is_annotated), game.root_goal());
        let is_root = |index: usize| Some(&outline.intervals[index].goal) == root.as_ref();
        let pursuit = |index: usize| {
            let interval = &outline.intervals[index];
            let first = interval.entries.start;
            let actions = &take.entries.get(first)?.actions;
            let shown = actions.iter().find(|it| interval.actions.contains(&it.id))?;
            Some(Self {
                take,
                actor: &shown.action.actor,
                goal: interval.goal.clone(),
                first,
                last: interval.entries.end.min(take.entries.len() - 1),
                is_outermost: outline.ancestors(index).all(is_root),
            })
        };
        (0..outline.intervals.len()).filter(|it| !is_root(*it)).filter_map(pursuit).collect()
    }

    /// The events that others caused in some of its take's entries, latest first.
    pub fn noticed(&self, entries: Range<usize>) -> impl Iterator<Item = &'a Record> + use<'a> {
        let actor = self.actor;
        let events = self.take.entries[entries].iter().flat_map(|entry| &entry.tick.events);
        events.rev().filter(move |event| named(event, "by").as_ref() != Some(actor))
    }
}

/// The id in one of an event's attributes.
pub fn named(event: &Record, attribute: &str) -> Option<Name> {
    event.get(attribute).and_then(Value::as_id)
}
