//! Works out how long each demonstrated action ran.

use std::collections::{BTreeSet, HashMap};

use smallvec::SmallVec;

use super::{ShownAction, Trace};
use crate::game::{ActionType, Game, Name};

/// The entries over which an action ran.
#[derive(Clone, Copy, Debug)]
pub struct ActionSpan<'a> {
    pub shown: &'a ShownAction,
    /// The entry at which it was issued.
    pub start: usize,
    /// The first entry at which it no longer ran; the number of entries if it ran to the end.
    pub end: usize,
    pub ending: ActionEnding,
}

/// How a demonstrated action ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionEnding {
    Finished,
    Failed,
    /// Replaced by the action with this index among the trace's spans.
    Replaced(usize),
    /// Its actor left the game.
    Vanished,
    /// The trace stopped first.
    Open,
}

impl Trace {
    /// One span for each action, in the order of [`Self::actions`], for when the game's channels
    /// are not known. An action that is ended by name ran until then, whatever began meanwhile.
    pub fn spans(&self) -> Vec<ActionSpan<'_>> {
        let mut spans = self.spans_in(&Game::default());
        let names: BTreeSet<&Name> = self
            .entries
            .iter()
            .flat_map(|it| &it.tick.ended)
            .filter_map(|it| it.only.as_ref())
            .collect();
        if names.is_empty() {
            return spans;
        }
        let apart = |name: &Name| ActionType {
            name: name.clone(),
            channel: Some(name.clone()),
            ..ActionType::default()
        };
        let game = Game { actions: names.into_iter().map(apart).collect(), ..Game::default() };
        for (span, own) in spans.iter_mut().zip(self.spans_in(&game)) {
            let mut ends =
                self.entries.get(own.end).into_iter().flat_map(|entry| &entry.tick.ended);
            if ends.any(|it| {
                it.actor == own.shown.action.actor
                    && it.only.as_ref() == Some(&own.shown.action.name)
            }) {
                *span = own;
            }
        }
        spans
    }

    /// As [`Self::spans`], where an action replaces only one on its own channel.
    pub fn spans_in(&self, game: &Game) -> Vec<ActionSpan<'_>> {
        let has_channels = game.actions.iter().any(|action| action.channel.is_some());
        let channel = |action: &Name| game.channel_of(action).filter(|_| has_channels);
        let mut spans: Vec<ActionSpan<'_>> = Vec::new();
        let mut running: HashMap<&Name, SmallVec<[usize; 2]>> = HashMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let mut close = |own: &mut SmallVec<[usize; 2]>, only: Option<&Name>, ending| {
                own.retain(|span| {
                    let span = &mut spans[*span];
                    let goes_on = only.is_some_and(|only| *only != span.shown.action.name);
                    if !goes_on {
                        (span.end, span.ending) = (index, ending);
                    }
                    goes_on
                });
            };
            for ended in &entry.tick.ended {
                if let Some(own) = running.get_mut(&ended.actor) {
                    let ending =
                        if ended.ok { ActionEnding::Finished } else { ActionEnding::Failed };
                    close(own, ended.only.as_ref().filter(|_| has_channels), ending);
                }
            }
            running.retain(|actor, own| {
                if entry.tick.state.entity(actor).is_none() {
                    close(own, None, ActionEnding::Vanished);
                }
                !own.is_empty()
            });
            for shown in &entry.actions {
                let (next, own) = (spans.len(), running.entry(&shown.action.actor).or_default());
                let is_replaced = |span: &usize| {
                    !has_channels
                        || channel(&spans[*span].shown.action.name) == channel(&shown.action.name)
                };
                if let Some(position) = own.iter().position(is_replaced) {
                    let span = &mut spans[own.remove(position)];
                    (span.end, span.ending) = (index, ActionEnding::Replaced(next));
                }
                own.push(next);
                spans.push(ActionSpan {
                    shown,
                    start: index,
                    end: self.entries.len(),
                    ending: ActionEnding::Open,
                });
            }
        }
        spans
    }
}
