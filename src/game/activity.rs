//! What a state does not show: what the team is doing, and when things last happened.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Call, Name, Record, State, Value};

/// What one actor is doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Doing {
    pub actor: Name,
    pub action: Call,
    /// The goals that this actor pursues by itself with the action, outermost first.
    pub goals: Vec<Call>,
}

impl Doing {
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.goals.iter().chain([&self.action])
    }
}

/// When actions were completed and events happened. It answers for any moment, so that one history serves a whole
/// trace; a running game calls [`History::forget`] to keep it small.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct History {
    /// By action or event, then by whom it concerned, with empty text for anyone. Times rise.
    times: BTreeMap<Name, BTreeMap<Name, Vec<f64>>>,
    events: BTreeMap<Name, Vec<(f64, Record)>>,
    /// For velocities, and only where something asks for those. Times rise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    states: Vec<(f64, State)>,
}

impl History {
    /// Notes that an action worked. It concerns its actor and the entities among its arguments.
    pub fn completed(&mut self, time: f64, actor: &Name, action: &Call) {
        self.note(time, &action.name, action.args.iter().filter_map(Value::as_text).chain([actor]));
    }

    /// Notes an event. It concerns the entities among its attributes.
    pub fn happened(&mut self, time: f64, event: &Record) {
        if let Some(name) = event.get("name").and_then(Value::as_text) {
            let about = event
                .iter()
                .filter(|(attribute, _)| *attribute != "name")
                .filter_map(|(_, value)| value.as_id());
            self.note(time, name, about.collect::<Vec<_>>().iter());
            self.events.entry(name.clone()).or_default().push((time, event.clone()));
        }
    }

    /// Records the state at `time`, which must not be earlier than the last one recorded.
    pub fn record_state(&mut self, time: f64, state: &State) {
        self.states.pop_if(|(last, _)| *last >= time);
        self.states.push((time, state.clone()));
    }

    /// As [`Self::record_state`], but keeps only the last two states, which is all that a running
    /// game needs.
    pub fn record_recent_state(&mut self, time: f64, state: &State) {
        self.record_state(time, state);
        self.states.drain(..self.states.len().saturating_sub(2));
    }

    /// The last state that was noted before `now`, with its time.
    pub fn state_before(&self, now: f64) -> Option<(f64, &State)> {
        self.states[..self.states.partition_point(|(time, _)| *time < now)]
            .last()
            .map(|(time, state)| (*time, state))
    }

    fn note<'a>(&mut self, time: f64, name: &Name, about: impl Iterator<Item = &'a Name>) {
        let times = self.times.entry(name.clone()).or_default();
        for id in about.cloned().chain([Name::default()]) {
            times.entry(id).or_default().push(time);
        }
    }

    /// The time from the last such action or event up to `now`: infinite if there was none.
    pub fn since(&self, now: f64, name: &Name, about: Option<&Name>) -> f64 {
        let times = self.times.get(name).and_then(|times| match about {
            Some(id) => times.get(id),
            None => times.values().next(),
        });
        let last =
            times.and_then(|times| times[..times.partition_point(|time| *time <= now)].last());
        last.map_or(f64::INFINITY, |last| now - last)
    }

    /// The last event of this name up to `now`.
    pub fn latest(&self, now: f64, name: &Name) -> Option<&Record> {
        let events = self.events.get(name)?;
        events[..events.partition_point(|(time, _)| *time <= now)].last().map(|(_, event)| event)
    }

    /// Drops all but the last time of each action and event. Once many ids have piled up, it also
    /// drops those that are not in `state`.
    pub fn forget(&mut self, state: &State) {
        const MAX_STALE_IDS: usize = 4096;
        for times in self.times.values_mut() {
            if times.len() > state.entity_count() + MAX_STALE_IDS {
                times.retain(|id, _| id.is_empty() || state.entity(id).is_some());
            }
            for times in times.values_mut() {
                drop(times.drain(..times.len().saturating_sub(1)));
            }
        }
        for events in self.events.values_mut() {
            drop(events.drain(..events.len().saturating_sub(1)));
        }
    }
}
