//! Narrows a trace to the actions that match some words, an actor or a state.

use std::collections::{HashMap, HashSet};

use super::EntityLabels;
use crate::{
    game::{Game, Name},
    trace::{ActionEnding, ActionId, ActionSpan, Status, Trace},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TraceFilter {
    /// Each word must occur in the names of an action, its actor, its arguments or its goals.
    pub words: String,
    pub actor: Option<Name>,
    pub category: ActionCategory,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ActionCategory {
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
pub struct FilterMatches {
    pub actions: Vec<ActionId>,
    indices: HashMap<ActionId, usize>,
    /// The lanes of their actors, in ascending order.
    pub lanes: Vec<usize>,
}

impl FilterMatches {
    pub fn has(&self, action: ActionId) -> bool {
        self.indices.contains_key(&action)
    }

    pub fn row_of(&self, action: ActionId) -> Option<usize> {
        self.indices.get(&action).copied()
    }
}

impl ActionCategory {
    pub const ALL: [(Self, &str); 5] = [
        (Self::All, "All actions"),
        (Self::Unexplained, "Without a goal"),
        (Self::Suggested, "With a suggestion"),
        (Self::Failed, "Failed"),
        (Self::CutShort, "Cut short"),
    ];
}

impl TraceFilter {
    pub fn find(&self, game: &Game, trace: &Trace, labels: &EntityLabels) -> FilterMatches {
        let (root, words) = (game.root_goal(), self.words.to_lowercase());
        let passes = |ActionSpan { shown, ending, .. }: &ActionSpan<'_>| {
            let is_in_category = match self.category {
                ActionCategory::All => true,
                ActionCategory::Unexplained => {
                    shown.goals().all(|goal| Some(goal) == root.as_ref())
                }
                ActionCategory::Suggested => shown.with_status(Status::Suggested).next().is_some(),
                ActionCategory::Failed => *ending == ActionEnding::Failed,
                ActionCategory::CutShort => matches!(ending, ActionEnding::Replaced(_)),
            };
            let has_words = || {
                let goals = shown.annotations.iter().filter(|it| it.status != Status::Rejected);
                let goals =
                    goals.flat_map(|it| [it.goal.name.to_string(), labels.call(game, &it.goal)]);
                let action = &shown.action;
                let names = [
                    labels.label(&action.actor),
                    action.name.to_string(),
                    labels.action(game, action),
                ];
                let names: Vec<_> = names.into_iter().chain(goals).collect();
                let text = names.join(" ").to_lowercase();
                words.split_whitespace().all(|word| occurs(word, &text))
            };
            is_in_category
                && self.actor.as_ref().is_none_or(|it| *it == shown.action.actor)
                && (words.is_empty() || has_words())
        };
        let (mut found, mut lanes, mut matched) =
            (FilterMatches::default(), HashMap::new(), HashSet::new());
        for span in trace.spans_in(game) {
            let next = lanes.len();
            let lane = *lanes
                .entry((&span.shown.action.actor, game.channel_of(&span.shown.action.name)))
                .or_insert(next);
            if passes(&span) {
                found.indices.insert(span.shown.id, found.actions.len());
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
