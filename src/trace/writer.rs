use serde::Serialize;

use super::{
    Entry, Seam, ShownAction, Status, Thinner, UnusedFields,
    line::{ActionLine, EndedLine, EntryLine},
};
use crate::game::{
    Detail, Ended, Error, State, Tick,
    json::{self, Object},
    limits,
};

/// Until the trace is this long, a changed entity is written in full, which keeps a short trace
/// easy to read and search.
const WHOLE_ENTITY_BYTES: usize = 2 << 20;

/// Writes entries one line at a time, each state as its changes from the last.
#[derive(Clone, Debug, Default)]
pub struct EntryWriter {
    last: Option<State>,
    tally: limits::TraceTotals,
    bytes: usize,
    /// `None` chooses by the trace's length.
    detail: Option<Detail>,
    thinner: Option<Thinner>,
}

impl EntryWriter {
    pub fn with_detail(detail: Detail) -> Self {
        Self { detail: Some(detail), ..Self::default() }
    }

    /// One whose [`Self::checked_line`] samples the numbers of a large game.
    pub fn for_recording() -> Self {
        Self { thinner: Some(Thinner::for_recording()), ..Self::default() }
    }

    /// As [`Self::line`], but refuses an entry that would put the trace over a limit. A refused
    /// entry leaves no mark on the trace.
    pub fn checked_line(&mut self, entry: &Entry) -> Result<String, Error> {
        let mut thinned = None;
        if let Some(thinner) = &mut self.thinner {
            thinner.thin(thinned.insert(entry.clone()));
        }
        let entry = thinned.as_ref().unwrap_or(entry);
        let Tick { state, events, .. } = &entry.tick;
        limits::ENTITIES.check(state.entity_count())?;
        let nothing = State::default();
        let changed = state.difference(self.last.as_ref().unwrap_or(&nothing)).changed;
        let attributes = changed.iter().map(|(_, entity)| &entity.attributes);
        let args = entry.actions.iter().map(|shown| &shown.action.args);
        attributes
            .chain([state.globals()])
            .chain(events)
            .chain(args)
            .try_for_each(limits::check_record)?;
        let mut tally = self.tally;
        tally.add(state, self.last.as_ref())?;
        let line = self.text(entry);
        limits::LINE.check(line.len() - 1)?;
        // With room for the longest header.
        limits::TRACE_FILE.check(self.bytes + line.len() + limits::LINE.max)?;
        (self.last, self.tally, self.bytes) = (Some(state.clone()), tally, self.bytes + line.len());
        Ok(line)
    }

    /// The entry's line, with its line break.
    pub fn line(&mut self, entry: &Entry) -> String {
        let line = self.text(entry);
        (self.last, self.bytes) = (Some(entry.tick.state.clone()), self.bytes + line.len());
        line
    }

    /// Notes that the last line was not stored, so that the next has a whole state.
    pub fn lose_line(&mut self) {
        self.last = None;
    }

    fn text(&self, entry: &Entry) -> String {
        #[derive(Serialize)]
        struct StateLine<'a, S> {
            #[serde(flatten)]
            state: S,
            #[serde(flatten)]
            other: &'a Object,
        }

        let (Tick { time, state, ended, events }, none) = (&entry.tick, UnusedFields::default());
        let unused = entry.unused.as_deref().unwrap_or(&none);
        let by_length =
            if self.bytes < WHOLE_ENTITY_BYTES { Detail::Entity } else { Detail::Attribute };
        let state = state.written_after(self.last.as_ref(), self.detail.unwrap_or(by_length));
        let end = |ended: &Ended| {
            let other = unused
                .ended
                .get(&(ended.actor.clone(), ended.only.clone()))
                .cloned()
                .unwrap_or_default();
            EndedLine { actor: ended.actor.clone(), ok: ended.ok, only: ended.only.clone(), other }
        };
        json::line(&EntryLine {
            time: *time,
            state: StateLine { state, other: &unused.state },
            ended: ended.iter().map(end).collect(),
            events: events.clone(),
            actions: entry.actions.iter().map(action_line).collect(),
            image: entry.image.clone(),
            other: unused.entry.clone(),
        }) + "\n"
    }
}

pub(super) fn action_line(shown: &ShownAction) -> ActionLine {
    let goals = |status| shown.with_status(status).cloned().collect();
    let seams = |seam| {
        shown.annotations.iter().filter(|it| it.seam == seam).map(|it| it.goal.clone()).collect()
    };
    ActionLine {
        id: Some(shown.id),
        actor: shown.action.actor.clone(),
        name: shown.action.name.clone(),
        args: shown.action.args.clone(),
        goals: goals(Status::Authored),
        suggested: goals(Status::Suggested),
        rejected: goals(Status::Rejected),
        begins: seams(Seam::Begins),
        continues: seams(Seam::Continues),
        other: shown.unused.as_deref().cloned().unwrap_or_default(),
    }
}
