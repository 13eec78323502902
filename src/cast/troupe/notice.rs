//! What a character makes of the moment: which events reach it, and which of its cues fire.

use super::{
    character::{Circumstances, PendingCue},
    idle::Until,
    spatial::Circle,
    tick::TroupeTick,
};
use crate::{
    cast::{
        Lexicon,
        compiled::{CompiledCue, CueTrigger, EVENT, NameSource},
    },
    game::{Name, Record, Value, expr::Bound},
};

/// Who notices each of the common events, by the event's index.
#[derive(Default)]
pub(super) struct EventRecipients {
    everyone: Vec<usize>,
    /// Pairs of a character's index and an event's, sorted.
    some: Vec<(usize, usize)>,
}

/// Beyond this many cues waiting for a character, the oldest is forgotten.
const MOST_PENDING: usize = 32;

impl TroupeTick<'_> {
    /// An event reaches its `witnesses` if it lists them. Otherwise it reaches all within hearing
    /// of whom it is `by`.
    pub fn recipients(&mut self) -> EventRecipients {
        let (mut recipients, state) = (EventRecipients::default(), &self.common.state);
        for (index, event) in self.common.events.iter().enumerate() {
            let named = |attribute| event.get(attribute).and_then(Value::as_id);
            let source = named("by").and_then(|id| state.entity(&id)?.position);
            let ids: Vec<Name> = match (event.get("witnesses"), source.zip(self.compiled.hearing)) {
                (Some(Value::List(witnesses)), _) => {
                    witnesses.iter().filter_map(Value::as_id).collect()
                }
                (_, Some((centre, reach))) => self
                    .troupe
                    .spatial
                    .search(state, None, Circle { centre, reach })
                    .iter()
                    .map(|it| it.id.clone())
                    .collect(),
                _ => {
                    recipients.everyone.push(index);
                    continue;
                }
            };
            let hearers = ids.iter().filter_map(|id| self.troupe.index_by_actor.get(id));
            recipients.some.extend(hearers.map(|me| (*me as usize, index)));
        }
        recipients.some.sort_unstable();
        recipients.some.dedup();
        for (me, _) in &recipients.some {
            self.troupe.idle_caches[*me].must_wake = true;
        }
        if !recipients.everyone.is_empty() {
            for cache in &mut self.troupe.idle_caches {
                cache.must_wake = true;
            }
        }
        recipients
    }

    #[inline]
    pub fn notice(&mut self, me: usize, recipients: &EventRecipients) {
        let (view, role) = (self.views[me], self.role(me));
        let character = &mut self.troupe.characters[me];
        if !character.unknown_entities.is_empty() && character.resolve_known_entities(&view.state) {
            character.find_unusable_options(role);
            self.troupe.idle_caches[me].cues_until = Until::default();
        }
        if !std::ptr::eq(view, self.common) {
            for event in &view.events {
                self.handle_event(me, event);
            }
        } else if !view.events.is_empty() {
            let own = &recipients.some[recipients.some.partition_point(|(other, _)| *other < me)..];
            let own = own.iter().take_while(|(other, _)| *other == me).map(|(_, index)| index);
            for index in recipients.everyone.iter().chain(own) {
                self.handle_event(me, &view.events[*index]);
            }
        }
        self.watch(me);
    }

    fn handle_event(&mut self, me: usize, event: &Record) {
        let Some(name) = event.get("name").and_then(Value::as_text) else { return };
        let character = &mut self.troupe.characters[me];
        if let Some(history) =
            character.history.as_mut().filter(|_| self.compiled.remembered.contains(name))
        {
            history.happened(self.now, event);
            history.forget(&self.views[me].state);
        }
        let is_own = event.get("by").and_then(Value::as_id).is_some_and(|by| by == character.id);
        if is_own {
            return;
        }
        for (index, cue) in self.role(me).cues.iter().enumerate() {
            if matches!(&cue.trigger, CueTrigger::Event(awaited) if awaited == name)
                && self.applies(me, cue, event)
            {
                self.fire(me, index, circumstances_of(event));
            }
        }
        if let Some(words) = event.get("text").and_then(Value::as_text) {
            self.listen(me, words, event);
        }
    }

    fn applies(&self, me: usize, cue: &CompiledCue, event: &Record) -> bool {
        let mut names = cue.condition.iter().flat_map(|condition| &condition.names);
        // Naming an event's attributes is slow, and most conditions only ask who caused it.
        let circumstances = match names.any(|(_, source)| *source == NameSource::Event) {
            true => circumstances_of(event),
            false => Circumstances { who: cause_of(event), ..Circumstances::default() },
        };
        self.troupe.characters[me].first_unusable(&cue.needs).is_none()
            && self.holds(me, cue.condition.as_ref(), Some(&circumstances))
    }

    /// Of the spoken cues, only the one whose example is most like the words fires.
    fn listen(&mut self, me: usize, words: &str, event: &Record) {
        let addressee = event.get("to").and_then(Value::as_id);
        let is_addressed = addressee.is_none_or(|to| to == self.troupe.characters[me].id);
        let spoken = || {
            self.role(me).cues.iter().enumerate().filter_map(move |(index, cue)| {
                match &cue.trigger {
                    CueTrigger::Said(examples) if is_addressed || cue.written.overhears => {
                        Some((index, cue, examples))
                    }
                    _ => None,
                }
            })
        };
        if spoken().next().is_none() {
            return;
        }
        let examples: Vec<_> = spoken().flat_map(|(_, _, examples)| examples).collect();
        let meanings = self.compiled.lexicon.meanings_of(words, &examples);
        let mut best: Option<(f64, usize)> = None;
        for (index, cue, examples) in spoken() {
            let likeness =
                examples.iter().map(|example| meanings.likeness(example)).reduce(f64::max);
            if likeness.is_none_or(|likeness| likeness >= Lexicon::MATCH)
                && best.is_none_or(|(leading, _)| likeness.unwrap_or(0.0) > leading)
                && self.applies(me, cue, event)
                && self.can_answer(me, cue)
            {
                best = Some((likeness.unwrap_or(0.0), index));
            }
        }
        if let Some((_, index)) = best {
            self.fire(me, index, circumstances_of(event));
        }
    }

    pub fn fire(&mut self, me: usize, cue: usize, circumstances: Circumstances) {
        let pending = &mut self.troupe.characters[me].pending;
        if !pending
            .iter()
            .any(|known| known.cue as usize == cue && known.circumstances == circumstances)
        {
            pending.drain(..(pending.len() + 1).saturating_sub(MOST_PENDING));
            pending.push(PendingCue { cue: cue as u32, at: self.now, circumstances });
        }
    }
}

fn circumstances_of(event: &Record) -> Circumstances {
    let bound = |(name, value): (&Name, &Value)| Bound {
        name: format!("{EVENT}.{name}").into(),
        value: value.clone(),
        entity: false,
    };
    Circumstances { who: cause_of(event), partner: None, event: event.iter().map(bound).collect() }
}

fn cause_of(event: &Record) -> Value {
    event.get("by").and_then(Value::as_id).into()
}
