//! Narrows a trace to the actions that match some words, an actor or a state.

use std::collections::{HashMap, HashSet};

use super::Roster;
use crate::{
    game::{Game, Name},
    trace::{ActionId, Ending, Span, Status, Trace},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Each word must occur in the names of an action, its actor, its arguments or its goals.
    pub words: String,
    pub actor: Option<Name>,
    pub sort: ActionFilter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ActionFilter {
    #[default]
    All,
    /// With no goal of the author's but the whole game's.
    Unexplained,
    Suggested,
    Failed,
    /// Replaced by another before it ended, as a misclick is.
    CutShort,
}

/// The actions that pass the filter.
#[derive(Default)]
pub struct Found {
    pub actions: Vec<ActionId>,
    places: HashMap<ActionId, usize>,
    /// The lanes of their actors, rising.
    pub lanes: Vec<usize>,
}

impl Found {
    pub fn has(&self, action: ActionId) -> bool {
        self.places.contains_key(&action)
    }

    pub fn place(&self, action: ActionId) -> Option<usize> {
        self.places.get(&action).copied()
    }
}

impl ActionFilter {
    pub const ALL: [(Self, &str); 5] = [
        (Self::All, "All actions"),
        (Self::Unexplained, "Without a goal"),
        (Self::Suggested, "With a suggestion"),
        (Self::Failed, "Failed"),
        (Self::CutShort, "Cut short"),
    ];
}

impl Filter {
    pub fn find(&self, game: &Game, trace: &Trace, roster: &Roster) -> Found {
        let (root, words) = (game.root_goal(), self.words.to_lowercase());
        let passes = |Span { shown, ending, .. }: &Span<'_>| {
            let of_sort = match self.sort {
                ActionFilter::All => true,
                ActionFilter::Unexplained => shown.goals().all(|goal| Some(goal) == root.as_ref()),
                ActionFilter::Suggested => shown.with_status(Status::Suggested).next().is_some(),
                ActionFilter::Failed => *ending == Ending::Failed,
                ActionFilter::CutShort => matches!(ending, Ending::Replaced(_)),
            };
            let has_words = || {
                let goals = shown.annotations.iter().filter(|it| it.status != Status::Rejected);
                let names = [roster.label(&shown.action.actor), roster.action(game, &shown.action)];
                let names: Vec<_> =
                    names.into_iter().chain(goals.map(|it| roster.call(game, &it.goal))).collect();
                let text = names.join(" ").to_lowercase();
                words.split_whitespace().all(|word| occurs(word, &text))
            };
            of_sort
                && self.actor.as_ref().is_none_or(|it| *it == shown.action.actor)
                && (words.is_empty() || has_words())
        };
        let (mut found, mut lanes, mut matched) =
            (Found::default(), HashMap::new(), HashSet::new());
        for span in trace.spans_in(game) {
            let next = lanes.len();
            let lane = *lanes
                .entry((&span.shown.action.actor, game.channel_of(&span.shown.action.name)))
                .or_insert(next);
            if passes(&span) {
                found.places.insert(span.shown.id, found.actions.len());
                found.actions.push(span.shown.id);
                found.lanes.extend(matched.insert(lane).then_some(lane));
            }
        }
        found.lanes.sort_unstable();
        found
    }
}

/// A number must stand whole, so that "worker 1" does not find worker 12.
fn occurs(word: &str, text: &str) -> bool {
    if word.chars().all(|letter| letter.is_ascii_digit()) {
        return text.split(|letter: char| !letter.is_ascii_digit()).any(|number| number == word);
    }
    text.contains(word)
}
