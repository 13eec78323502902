//! Undoable changes to a trace. Applying a [`Revision`] takes time in proportion to what it
//! changes, except that a trim moves every entry that stays. It turns into its own inverse.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    ops::Range,
};

use serde::{Deserialize, Serialize};

use super::{ActionEnding, ActionId, ActionSpan, Annotation, Entry, Override, ShownAction, Trace};
use crate::game::{Action, Value};

/// A change to a trace, holding the data that it swaps in.
#[derive(Clone, Debug, Default)]
pub struct Revision {
    parts: Vec<Splice>,
    /// The trim or drop that it makes, or undoes if `restores` is set.
    cut: Option<Amendment>,
    restores: bool,
}

/// What a change means, in few words. Making it twice is the same as making it once.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Amendment {
    Annotations(Vec<(ActionId, Vec<Annotation>)>),
    Overrides(Vec<Override>),
    /// The times of the first and the last entry that are kept.
    Trim([f64; 2]),
    Drop(BTreeSet<ActionId>),
    /// An action with other arguments, and its goals.
    Action(ActionId, Box<Action>, Vec<Annotation>),
}

impl Amendment {
    pub fn is_cut(&self) -> bool {
        matches!(self, Self::Trim(_) | Self::Drop(_))
    }

    pub fn make(&self, trace: &mut Trace) {
        match self {
            Self::Annotations(actions) => {
                let actions: BTreeMap<_, _> =
                    actions.iter().map(|(id, annotations)| (id, annotations)).collect();
                for shown in trace.actions_mut() {
                    actions
                        .get(&shown.id)
                        .inspect(|annotations| shown.annotations.clone_from(annotations));
                }
            }
            Self::Action(id, action, annotations) => {
                for shown in trace.actions_mut().filter(|shown| shown.id == *id) {
                    (shown.action, shown.annotations) =
                        (Action::clone(action), annotations.clone());
                }
            }
            Self::Overrides(overrides) => trace.header.overrides.clone_from(overrides),
            Self::Trim([first, last]) => {
                trace.trimming(trace.entries_of(&(*first..*last))).swap_with(trace)
            }
            Self::Drop(actions) => trace.dropping(actions).swap_with(trace),
        }
    }
}

#[derive(Clone, Debug)]
enum Splice {
    Annotations {
        entry: usize,
        action: ActionId,
        annotations: Vec<Annotation>,
    },
    /// Replaces the action that has this one's id.
    Action {
        entry: usize,
        shown: ShownAction,
    },
    /// Replaces the entries `at` with `entries`. It applies only to a trace of `length` entries.
    Entries {
        length: usize,
        at: Range<usize>,
        entries: Vec<Entry>,
    },
}

impl Revision {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Adds a change that replaces the annotations of one action.
    pub fn annotate(&mut self, entry: usize, action: ActionId, annotations: Vec<Annotation>) {
        self.parts.push(Splice::Annotations { entry, action, annotations });
    }

    /// Applies the change, and becomes its inverse. Parts that do not fit the trace are skipped.
    pub fn swap_with(&mut self, trace: &mut Trace) {
        self.parts.retain_mut(|part| part.swap_with(trace).is_some());
        self.parts.reverse();
        self.restores = self.cut.is_some() && !self.restores;
    }

    /// The number of actions whose annotations it changes.
    pub fn annotated(&self) -> usize {
        if self.cut.is_some() { 0 } else { self.parts.len() }
    }

    /// The compact form for the journal. `None` if it restores cut entries, which has no compact
    /// form.
    pub fn amendment(&self) -> Option<Amendment> {
        if let [Splice::Action { shown, .. }] = &self.parts[..] {
            return Some(Amendment::Action(
                shown.id,
                shown.action.clone().into(),
                shown.annotations.clone(),
            ));
        }
        let annotations = self.parts.iter().filter_map(|part| match part {
            Splice::Annotations { action, annotations, .. } => Some((*action, annotations.clone())),
            Splice::Action { .. } | Splice::Entries { .. } => None,
        });
        (!self.restores).then(|| {
            self.cut.clone().unwrap_or_else(|| Amendment::Annotations(annotations.collect()))
        })
    }

    pub fn is_cut(&self) -> bool {
        self.cut.is_some() && !self.restores
    }

    /// For a trim or its undoing: the times that the trim keeps, and whether this undoes it.
    pub fn trim(&self) -> Option<([f64; 2], bool)> {
        match self.cut {
            Some(Amendment::Trim(times)) => Some((times, self.restores)),
            _ => None,
        }
    }
}

impl Splice {
    fn swap_with(&mut self, trace: &mut Trace) -> Option<()> {
        match self {
            Self::Annotations { entry, action, annotations } => {
                let shown = trace
                    .entries
                    .get_mut(*entry)?
                    .actions
                    .iter_mut()
                    .find(|shown| shown.id == *action)?;
                mem::swap(&mut shown.annotations, annotations);
            }
            Self::Action { entry, shown } => {
                let actions = &mut trace.entries.get_mut(*entry)?.actions;
                mem::swap(actions.iter_mut().find(|old| old.id == shown.id)?, shown);
            }
            Self::Entries { length, .. } if *length != trace.entries.len() => return None,
            Self::Entries { length, at, entries } => {
                let added = at.start..at.start + entries.len();
                if at.start == 0 {
                    trace.original.replace_first(at.len(), added.len());
                }
                *entries = trace.entries.splice(at.clone(), mem::take(entries)).collect();
                (*length, *at) = (trace.entries.len(), added);
                trace.skipped_lines.clear();
            }
        }
        Some(())
    }
}

impl Trace {
    /// A copy of a range of entries. The actions under way at its start are carried into its first
    /// entry.
    pub fn excerpt(&self, entries: Range<usize>) -> Self {
        let rest = self.entries.iter().take(entries.end).skip(entries.start + 1).cloned();
        let mut original = self.original.clone();
        original.replace_first(entries.start, 0);
        let entries = self
            .as_first_entry(entries.start)
            .filter(|_| !entries.is_empty())
            .into_iter()
            .chain(rest)
            .collect();
        Self {
            name: self.name.clone(),
            header: self.header.clone(),
            entries,
            skipped_lines: Vec::new(),
            original,
        }
    }

    /// The revision that leaves only [`Self::excerpt`] of these entries, unless that would be
    /// nothing.
    pub fn trimming(&self, kept: Range<usize>) -> Revision {
        let (length, mut parts) = (self.entries.len(), Vec::new());
        let kept = kept.start..kept.end.min(length);
        if kept.is_empty() {
            return Revision::default();
        }
        if kept.end < length {
            parts.push(Splice::Entries { length, at: kept.end..length, entries: Vec::new() });
        }
        if kept.start > 0 {
            let entries = self.as_first_entry(kept.start).into_iter().collect();
            parts.push(Splice::Entries { length: kept.end, at: 0..kept.start + 1, entries });
        }
        let times = [kept.start, kept.end - 1].map(|entry| self.entries[entry].tick.time);
        Revision { parts, cut: Some(Amendment::Trim(times)), restores: false }
    }

    /// The entry at `start`, with the actions under way added to it. Without them, their actors
    /// would seem to have chosen to idle.
    fn as_first_entry(&self, start: usize) -> Option<Entry> {
        let mut entry = self.entries.get(start)?.clone();
        let under_way =
            self.spans().into_iter().filter(|span| span.start < start && span.end > start);
        entry.actions.splice(..0, under_way.map(|span| span.shown.clone()));
        entry.tick.ended.retain(|_| start == 0);
        Some(entry)
    }

    /// The revision that gives an action other arguments. A goal of the action that repeats a text
    /// of the old ones gets the new text. The states stay as they were recorded.
    pub fn correcting(&self, id: ActionId, action: &Action) -> Revision {
        let found = self.actions().find(|(_, shown)| shown.id == id && shown.action != *action);
        let Some((entry, old)) = found else { return Revision::default() };
        let mut shown = ShownAction { action: action.clone(), ..old.clone() };
        // Other actions may serve a goal about an entity too, so that stays as it is.
        let is_line = |value: &Value| {
            value
                .as_text()
                .is_some_and(|text| self.entries[entry].tick.state.entity(text).is_none())
        };
        for arg in shown.annotations.iter_mut().flat_map(|it| &mut it.goal.args) {
            let param = old.action.args.iter().find(|(_, value)| *value == arg && is_line(value));
            if let Some(new) = param.and_then(|(name, _)| action.args.value(name)) {
                *arg = new.clone();
            }
        }
        Revision { parts: vec![Splice::Action { entry, shown }], ..Revision::default() }
    }

    /// The revision that removes some actions and keeps every state. An action that a removed one
    /// had replaced continues instead.
    pub fn dropping(&self, actions: &BTreeSet<ActionId>) -> Revision {
        let (spans, mut changed) = (self.spans(), BTreeMap::new());
        let is_dropped = |span: &ActionSpan<'_>| actions.contains(&span.shown.id);
        let mut stood_in_for = vec![false; spans.len()];
        for (index, span) in spans.iter().enumerate() {
            if let ActionEnding::Replaced(next) = span.ending {
                stood_in_for[next] = stood_in_for[index] || !is_dropped(span);
            }
            if !is_dropped(span) {
                continue;
            }
            let copy = |entry: &usize| self.entries[*entry].clone();
            changed
                .entry(span.start)
                .or_insert_with_key(copy)
                .actions
                .retain(|shown| shown.id != span.shown.id);
            if matches!(span.ending, ActionEnding::Finished | ActionEnding::Failed)
                && !stood_in_for[index]
            {
                let ended = &mut changed.entry(span.end).or_insert_with_key(copy).tick.ended;
                let action = &span.shown.action;
                ended.retain(|it| {
                    it.actor != action.actor
                        || it.only.as_ref().is_some_and(|it| *it != action.name)
                });
            }
        }
        let length = self.entries.len();
        let parts = changed.into_iter().map(|(at, entry)| Splice::Entries {
            length,
            at: at..at + 1,
            entries: vec![entry],
        });
        Revision {
            parts: parts.collect(),
            cut: Some(Amendment::Drop(actions.clone())),
            restores: false,
        }
    }
}
