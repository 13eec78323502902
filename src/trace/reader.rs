use std::mem::take;

use rustc_hash::FxHashSet;

use super::{
    ActionId, Annotation, Entry, Seam, ShownAction, Status, UnusedFields,
    line::{ActionLine, EntryLine},
};
use crate::game::{Action, Ended, Error, RawState, StateReader, Tick, Value, json, limits};

/// Reads entries one line at a time, from a file or from a game.
#[derive(Clone, Debug, Default)]
pub struct EntryReader {
    states: StateReader,
    time: Option<f64>,
    ids: FxHashSet<ActionId>,
    next_id: u32,
    tally: limits::TraceTotals,
}

impl EntryReader {
    /// A reader for entries that will all stay in memory. It interns their attributes.
    pub(super) fn interning() -> Self {
        Self { states: StateReader::interning(), ..Self::default() }
    }

    pub fn read(&mut self, line: &str) -> Result<Entry, Error> {
        self.read_if(line, |_| Ok(()))
    }

    /// Reads an entry, unless `accept` refuses it.
    ///
    /// Of a line that is refused only the state counts, since the next changes start from it. If
    /// that state cannot be read, changes are refused until a whole state comes.
    pub fn read_if(
        &mut self,
        line: &str,
        accept: impl FnOnce(&mut Entry) -> Result<(), Error>,
    ) -> Result<Entry, Error> {
        self.check_size()?;
        limits::LINE.check(line.len()).inspect_err(|_| self.lose_line())?;
        let line = json::finite(line);
        let before = self.states.last().clone();
        let (mut entry, lines) =
            self.parse(&line).inspect_err(|_| _ = self.states.skip_line(&line))?;
        let Tick { time, state, events, .. } = &entry.tick;
        if let Some(before) = self.time.filter(|before| time < before) {
            return Err(Error::new(format!("time runs backwards, from {before} to {time}")));
        }
        if events.iter().any(|event| event.get("name").and_then(Value::as_text).is_none()) {
            return Err(Error::new("an event needs a \"name\", as text"));
        }
        self.tally.add(state, Some(&before))?;
        let first_free = self.next_id;
        entry.actions.reserve_exact(lines.len());
        entry.actions.extend(lines.into_iter().map(|line| self.shown(line)));
        if let Err(refusal) = accept(&mut entry) {
            entry.actions.iter().for_each(|shown| _ = self.ids.remove(&shown.id));
            self.next_id = first_free;
            return Err(refusal);
        }
        self.time = Some(entry.tick.time);
        Ok(entry)
    }

    /// Notes a line that could not be given as text.
    pub fn lose_line(&mut self) {
        self.states.lose_line();
    }

    /// Fails once the trace has grown too large for any more.
    pub(super) fn check_size(&self) -> Result<(), Error> {
        self.tally.check()
    }

    /// The entry, and apart from it its actions.
    fn parse(&mut self, line: &str) -> Result<(Entry, Vec<ActionLine>), Error> {
        let (updated, rest) = self.states.split_updates(line).unzip();
        let EntryLine::<RawState<'_>> { time, mut state, ended, mut events, actions, image, other } =
            // An error is located in the line as it was written.
            match rest.as_deref().map(serde_json::from_str) {
                Some(Ok(entry)) => entry,
                _ => serde_json::from_str(line)
                    .map_err(|error| json::unlocated(&error).at(format!("column {}", error.column())))?,
            };
        let of_ends = ended.iter().filter(|line| !line.other.is_empty());
        let of_ends = of_ends
            .map(|line| ((line.actor.clone(), line.only.clone()), line.other.clone()))
            .collect();
        let unused = UnusedFields { entry: other, state: take(&mut state.other), ended: of_ends };
        let unused = (unused != UnusedFields::default()).then(|| unused.into());
        let state = self.states.read_split(Some(time), state, updated.unwrap_or_default())?;
        let ended = ended
            .iter()
            .map(|line| Ended { only: line.only.clone(), ..Ended::new(&line.actor, line.ok) })
            .collect();
        events.shrink_to_fit();
        Ok((
            Entry { tick: Tick { time, state, ended, events }, actions: Vec::new(), image, unused },
            actions,
        ))
    }

    /// An action without an id, or with one that is taken, gets the next free one.
    fn shown(&mut self, line: ActionLine) -> ShownAction {
        let mut id = line.id.unwrap_or(ActionId(self.next_id));
        while !self.ids.insert(id) {
            id = ActionId(self.next_id);
            self.next_id = self.next_id.wrapping_add(1);
        }
        self.next_id = self.next_id.max(id.0.saturating_add(1));
        let mut kept =
            Vec::with_capacity(line.goals.len() + line.suggested.len() + line.rejected.len());
        let lists = [
            (line.goals, Status::Authored),
            (line.suggested, Status::Suggested),
            (line.rejected, Status::Rejected),
        ];
        let seams = [(&line.begins, Seam::Begins), (&line.continues, Seam::Continues)];
        let annotations = lists.into_iter().flat_map(|(goals, status)| {
            goals.into_iter().map(move |goal| {
                let seam =
                    seams.iter().find(|(goals, _)| goals.contains(&goal)).map(|(_, seam)| *seam);
                Annotation { goal, status, seam: seam.unwrap_or_default() }
            })
        });
        let action = Action { actor: line.actor, name: line.name, args: line.args };
        kept.extend(annotations);
        ShownAction {
            id,
            action,
            annotations: kept,
            unused: (!line.other.is_empty()).then(|| line.other.into()),
        }
    }
}
