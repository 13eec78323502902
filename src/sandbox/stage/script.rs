//! Characters who follow a script: an intruder, a scripted demonstrator, or an earlier take.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CharacterId, Stage, action::call_of, is_key, lenient};
use crate::{
    game::{Call, Context, Error, Expr, Point, Value, json::is_default},
    trace::{Entry, Trace},
};

/// A character's attribute: its script in the scene begins again after the last line.
pub const REPEATS_SCRIPT: &str = "repeats_script";

/// One action of a script. It starts once the one before has ended and all its own conditions hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a line: an object with \"do\"")]
pub struct Line {
    /// Not before this tick.
    #[serde(default, deserialize_with = "lenient::ticks", skip_serializing_if = "is_default")]
    #[schemars(with = "Option<u32>")]
    pub at: u32,
    /// So many ticks after the line before has ended.
    #[serde(default, deserialize_with = "lenient::ticks", skip_serializing_if = "is_default")]
    #[schemars(with = "Option<u32>")]
    pub wait: u32,
    /// Over what the actor knows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<Expr>,
    /// It does not wait for the line before to end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cuts: bool,
    /// The action, as in `Take(key)`.
    #[serde(rename = "do")]
    pub call: Call,
    /// The goals that it serves, outermost first, for a recording.
    #[serde(default, rename = "for", skip_serializing_if = "is_default")]
    pub goals: Vec<Call>,
}

impl Line {
    pub fn new(call: Call) -> Self {
        Self { at: 0, wait: 0, when: None, cuts: false, call, goals: Vec::new() }
    }

    /// One character's actions in a take, each at the tick at which it was given. For a take that
    /// began in mid-scene, the character first walks to where it then stood.
    pub fn of_take(trace: &Trace, actor: &str) -> Vec<Self> {
        let opening = trace.entries.first().map(|entry| &entry.tick).filter(|tick| tick.time > 0.0);
        let mark = opening.and_then(|tick| tick.state.find(actor)?.position);
        let walk = |to: Point| Call::new("Walk", vec![to.into()]);
        let timed = |entry: &Entry, call| Self {
            at: entry.tick.time as u32,
            cuts: true,
            ..Self::new(call)
        };
        let mut lines: Vec<Self> = mark.map(|mark| Self::new(walk(mark))).into_iter().collect();
        for span in trace.spans().iter().filter(|span| span.shown.action.actor == actor) {
            lines.extend(
                call_of(&span.shown.action)
                    .ok()
                    .map(|call| timed(&trace.entries[span.start], call)),
            );
            // A key is let go by a walk to where the character then stood.
            let end = trace.entries.get(span.end).or(trace.entries.last());
            let is_over = |end: &&Entry| end.actions.iter().all(|next| next.action.actor != actor);
            let release = end.filter(is_over).filter(|_| is_key(&span.shown.action.name));
            lines.extend(
                release
                    .and_then(|end| Some(timed(end, walk(end.tick.state.find(actor)?.position?)))),
            );
        }
        lines
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub(super) struct Script {
    lines: Arc<[Line]>,
    next: usize,
    /// The last tick at which the actor was still busy.
    busy_until: u32,
    #[serde(skip)]
    repeats: bool,
    #[serde(skip)]
    refusal: Option<Error>,
}

impl Stage {
    /// Gives a character a script in place of any that it had.
    pub fn set_script(&mut self, who: CharacterId, lines: Vec<Line>) {
        self.start_script(who, lines, false);
    }

    pub(super) fn start_script(&mut self, who: CharacterId, lines: Vec<Line>, repeats: bool) {
        let script =
            Script { lines: lines.into(), next: 0, busy_until: self.time, repeats, refusal: None };
        self.person_mut(who).script = (!script.lines.is_empty()).then(|| script.into());
    }

    /// Whether its script has lines that have not been started.
    pub fn is_scripted(&self, who: CharacterId) -> bool {
        self.person(who).script.as_ref().is_some_and(|script| script.next < script.lines.len())
    }

    /// How many lines of its script have been started, and why the last was refused, if it was.
    pub(super) fn progress(&self, who: CharacterId) -> (usize, Option<&Error>) {
        self.person(who)
            .script
            .as_ref()
            .map_or((0, None), |script| (script.next, script.refusal.as_ref()))
    }

    /// Gives a character its next line, if that is due.
    pub(super) fn prompt(&mut self, who: CharacterId) {
        if !self.is_scripted(who) {
            return;
        }
        let Some(mut script) = self.person_mut(who).script.take() else { return };
        let (line, busy) = (&script.lines[script.next], self.is_busy(who));
        if busy && !line.cuts {
            script.busy_until = self.time.saturating_add(1);
        }
        let due = line.at.max(script.busy_until.saturating_add(line.wait));
        if self.time >= due
            && line.when.as_ref().is_none_or(|condition| self.believes(who, condition))
        {
            // The actor is told of any thing that the line names.
            for id in line
                .goals
                .iter()
                .chain([&line.call])
                .flat_map(|call| &call.args)
                .filter_map(Value::as_text)
            {
                if let Some(thing) =
                    self.find(id).filter(|thing| self.person(who).mind.knows(*thing).is_none())
                {
                    self.acquaint(who, thing);
                }
            }
            script.refusal = self.give(who, Ok(line.call.clone()), &line.goals).err();
            (script.next, script.busy_until) = (script.next + 1, self.time);
            if script.repeats {
                script.next %= script.lines.len();
            }
        }
        self.person_mut(who).script = Some(script);
    }

    fn believes(&mut self, who: CharacterId, condition: &Expr) -> bool {
        let state = self.view(who).clone();
        let (actor, now) = (state.entity(self.id(who)), self.time.into());
        Context { actor, now, ..Context::new(&self.shared.game, &state) }.holds(condition)
    }
}
