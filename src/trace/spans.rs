use std::collections::HashMap;

use super::{Shown, Trace};
use crate::game::Name;

/// The entries over which an action ran.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    pub shown: &'a Shown,
    /// The entry at which it was issued.
    pub start: usize,
    /// The first entry at which it no longer ran; the number of entries if it ran to the end.
    pub end: usize,
    pub ending: Ending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished,
    Failed,
    /// By the action with this place among the trace's spans.
    Replaced(usize),
    /// Its actor left the game.
    Vanished,
    /// The trace stopped first.
    Open,
}

impl Trace {
    /// One span for each action, in the order of [`Self::actions`].
    pub fn spans(&self) -> Vec<Span<'_>> {
        let mut spans: Vec<Span<'_>> = Vec::new();
        let mut running: HashMap<&Name, usize> = HashMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let close = |span: &mut Span<'_>, ending| (span.end, span.ending) = (index, ending);
            for ended in &entry.tick.ended {
                if let Some(span) = running.remove(&ended.actor) {
                    close(&mut spans[span], if ended.ok { Ending::Finished } else { Ending::Failed });
                }
            }
            running.retain(|actor, span| {
                let present = entry.tick.state.entity(actor).is_some();
                if !present {
                    close(&mut spans[*span], Ending::Vanished);
                }
                present
            });
            for shown in &entry.actions {
                let next = spans.len();
                if let Some(span) = running.insert(&shown.action.actor, next) {
                    close(&mut spans[span], Ending::Replaced(next));
                }
                spans.push(Span { shown, start: index, end: self.entries.len(), ending: Ending::Open });
            }
        }
        spans
    }
}
