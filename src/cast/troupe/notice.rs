//! What a character makes of the moment: which events reach it, and which of its cues fire.

use std::cell::OnceCell;

use super::{
    character::{Circumstances, Pending},
    chart::Circle,
    round::Round,
};
use crate::{
    cast::{
        Lexicon,
        repertoire::{Alert, EVENT, Trigger},
    },
    game::{Name, Record, Value, expr::Bound},
};

/// Who notices each of the common events, by its place.
#[derive(Default)]
pub(super) struct Audience {
    everyone: Vec<usize>,
    /// Characters with events, sorted.
    some: Vec<(usize, usize)>,
}

/// Beyond this many cues waiting for a character, the oldest is forgotten.
const MOST_PENDING: usize = 32;

impl Round<'_> {
    /// An event reaches its `witnesses` if it lists them. Otherwise it reaches all within hearing of whom it is `by`.
    pub fn audience(&mut self) -> Audience {
        let (mut audience, state) = (Audience::default(), &self.common.state);
        for (place, event) in self.common.events.iter().enumerate() {
            let named = |attribute| event.get(attribute).and_then(Value::as_id);
            let source = named("by").and_then(|id| state.entity(&id)?.position);
            let ids: Vec<Name> = match (event.get("witnesses"), source.zip(self.repertoire.hearing))
            {
                (Some(Value::List(witnesses)), _) => {
                    witnesses.iter().filter_map(Value::as_id).collect()
                }
                (_, Some((centre, reach))) => self
                    .troupe
                    .chart
                    .search(state, None, Circle { centre, reach })
                    .iter()
                    .map(|it| it.id.clone())
                    .collect(),
                _ => {
                    audience.everyone.push(place);
                    continue;
                }
            };
            let hearers = ids.iter().filter_map(|id| self.troupe.places.get(id));
            audience.some.extend(hearers.map(|me| (*me as usize, place)));
        }
        audience.some.sort_unstable();
        audience.some.dedup();
        for (me, _) in &audience.some {
            self.troupe.lulls[*me].alert = true;
        }
        if !audience.everyone.is_empty() {
            for lull in &mut self.troupe.lulls {
                lull.alert = true;
            }
        }
        audience
    }

    #[inline]
    pub fn notice(&mut self, me: usize, audience: &Audience) {
        let (view, role) = (self.views[me], self.role(me));
        let character = &mut self.troupe.characters[me];
        if !character.strangers.is_empty() && character.meet(&view.state) {
            character.find_blanks(role);
            self.troupe.lulls[me].cues_until = None;
        }
        if !std::ptr::eq(view, self.common) {
            for event in &view.events {
                self.witness(me, event);
            }
        } else if !view.events.is_empty() {
            let own = &audience.some[audience.some.partition_point(|(other, _)| *other < me)..];
            let own = own.iter().take_while(|(other, _)| *other == me).map(|(_, place)| place);
            for place in audience.everyone.iter().chain(own) {
                self.witness(me, &view.events[*place]);
            }
        }
        self.watch(me);
    }

    fn witness(&mut self, me: usize, event: &Record) {
        let Some(name) = event.get("name").and_then(Value::as_text) else { return };
        let character = &mut self.troupe.characters[me];
        if let Some(history) =
            character.history.as_mut().filter(|_| self.repertoire.remembered.contains(name))
        {
            history.happened(self.now, event);
            history.forget(&self.views[me].state);
        }
        let is_own = event.get("by").and_then(Value::as_id).is_some_and(|by| by == character.id);
        if is_own {
            return;
        }
        for (place, alert) in self.role(me).alerts.iter().enumerate() {
            if matches!(&alert.trigger, Trigger::Event(awaited) if awaited == name) {
                let circumstances = circumstances_of(event);
                if self.applies(me, alert, &circumstances) {
                    self.fire(me, place, circumstances);
                }
            }
        }
        if let Some(words) = event.get("text").and_then(Value::as_text) {
            self.listen(me, words, event);
        }
    }

    fn applies(&self, me: usize, alert: &Alert, circumstances: &Circumstances) -> bool {
        self.troupe.characters[me].blank_among(&alert.needs).is_none()
            && self.holds(me, alert.condition.as_ref(), Some(circumstances))
    }

    /// Of the spoken cues, only the one whose example is most like the words fires.
    fn listen(&mut self, me: usize, words: &str, event: &Record) {
        let addressee = event.get("to").and_then(Value::as_id);
        let is_addressed = addressee.is_none_or(|to| to == self.troupe.characters[me].id);
        let spoken = || {
            self.role(me).alerts.iter().enumerate().filter_map(move |(place, alert)| {
                match &alert.trigger {
                    Trigger::Said(examples) if is_addressed || alert.written.overhears => {
                        Some((place, alert, examples))
                    }
                    _ => None,
                }
            })
        };
        if spoken().next().is_none() {
            return;
        }
        let examples: Vec<_> = spoken().flat_map(|(_, _, examples)| examples).collect();
        let (gist, circumstances) =
            (self.repertoire.lexicon.gist(words, &examples), OnceCell::new());
        let given = || circumstances.get_or_init(|| circumstances_of(event));
        let mut best: Option<(f64, usize)> = None;
        for (place, alert, examples) in spoken() {
            let likeness = examples.iter().map(|example| gist.likeness(example)).reduce(f64::max);
            if likeness.is_none_or(|likeness| likeness >= Lexicon::MATCH)
                && best.is_none_or(|(leading, _)| likeness.unwrap_or(0.0) > leading)
                && self.applies(me, alert, given())
                && self.can_answer(me, alert)
            {
                best = Some((likeness.unwrap_or(0.0), place));
            }
        }
        if let Some((_, place)) = best {
            self.fire(me, place, given().clone());
        }
    }

    pub fn fire(&mut self, me: usize, alert: usize, circumstances: Circumstances) {
        let pending = &mut self.troupe.characters[me].pending;
        if !pending
            .iter()
            .any(|known| known.alert as usize == alert && known.circumstances == circumstances)
        {
            pending.drain(..(pending.len() + 1).saturating_sub(MOST_PENDING));
            pending.push(Pending { alert: alert as u32, at: self.now, circumstances });
        }
    }
}

fn circumstances_of(event: &Record) -> Circumstances {
    let bound = |(name, value): (&Name, &Value)| Bound {
        name: format!("{EVENT}.{name}").into(),
        value: value.clone(),
        entity: false,
    };
    let who = event.get("by").and_then(Value::as_id).into();
    Circumstances { who, partner: None, event: event.iter().map(bound).collect() }
}
