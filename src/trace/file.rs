//! A trace as JSON Lines. Each line can be read and written by itself, so that a recording is stored as it goes.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{ActionId, Annotation, Entry, Header, Seam, Shown, Status, Trace};
use crate::game::{
    Action, Call, Ended, Error, Name, RawState, Record, State, StateReader, Tick, Value,
    json::{self, Format},
    limits,
};

pub const FORMAT: Format = Format { kind: "trace", version: 1 };
/// Of a damaged trace's bad lines, only so many are explained.
pub const MOST_PROBLEMS: usize = 1000;

/// One moment of a demonstration.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an entry: an object with \"time\" and \"state\"")]
#[cfg_attr(feature = "cli", schemars(rename = "Entry"))]
struct EntryLine<S> {
    /// In any unit, but the same in every trace and at play. It never runs backwards.
    #[serde(serialize_with = "json::number")]
    time: f64,
    /// The state in which the actions were chosen.
    state: S,
    /// The actions that finished or failed since the last entry. One that was replaced is not listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ended: Vec<Ended>,
    /// What happened since the last entry.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "cli", schemars(with = "Vec<crate::game::schema::Event>"))]
    events: Vec<Record>,
    /// Without any, the demonstrator chose to do nothing new.
    #[serde(default)]
    actions: Vec<ActionLine>,
    /// A screenshot, relative to the trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    image: Option<String>,
}

/// An action that the demonstrator gave. It replaces whatever its actor was doing.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an action: an object with \"actor\" and \"name\"")]
#[cfg_attr(feature = "cli", schemars(rename = "ShownAction"))]
struct ActionLine {
    /// It stays with the action when the trace is edited. Left out, one is given.
    id: Option<ActionId>,
    actor: Name,
    name: Name,
    /// By the names of the action's parameters.
    #[serde(default)]
    args: Record,
    /// The goals that it serves, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    goals: Vec<Call>,
    /// Goals that were proposed, and are learned from only when suggestions are asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    suggested: Vec<Call>,
    /// Goals that the author turned down.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rejected: Vec<Call>,
    /// Of those goals, the ones that the author split off here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    begins: Vec<Call>,
    /// Of those goals, the ones that the author merged here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    continues: Vec<Call>,
}

/// Reads entries one line at a time, from a file or from a game.
#[derive(Clone, Debug, Default)]
pub struct EntryReader {
    states: StateReader,
    time: Option<f64>,
    ids: FxHashSet<ActionId>,
    next_id: u32,
    tally: limits::Tally,
}

impl EntryReader {
    /// A line that is refused leaves the reader as it was, unless the trace has grown too large for any more.
    pub fn read(&mut self, line: &str) -> Result<Entry, Error> {
        limits::LINE.check(line.len())?;
        self.tally.check()?;
        let EntryLine::<RawState<'_>> { time, state, ended, events, actions, image } = serde_json::from_str(line)
            .map_err(|error| json::unlocated(&error).at(format!("column {}", error.column())))?;
        if let Some(before) = self.time.filter(|before| time < *before) {
            return Err(Error::new(format!("time runs backwards, from {before} to {time}")));
        }
        if events.iter().any(|event| event.get("name").and_then(Value::as_text).is_none()) {
            return Err(Error::new("an event needs a \"name\", as text"));
        }
        let before = self.states.last().clone();
        let state = self.states.read(state)?;
        self.tally.add(&state, Some(&before))?;
        self.time = Some(time);
        let mut actions: Vec<Shown> = actions.into_iter().map(|line| self.shown(line)).collect();
        actions.shrink_to_fit();
        Ok(Entry { tick: Tick { time, state, ended, events }, actions, image })
    }

    /// Lets time start again, as for a new level.
    pub fn restart(&mut self) {
        *self = Self::default();
    }

    /// An action without an id, or with one that is taken, gets the next free one.
    fn shown(&mut self, line: ActionLine) -> Shown {
        let mut id = line.id.unwrap_or(ActionId(self.next_id));
        while !self.ids.insert(id) {
            id = ActionId(self.next_id);
            self.next_id = self.next_id.wrapping_add(1);
        }
        self.next_id = self.next_id.max(id.0.saturating_add(1));
        let mut kept = Vec::with_capacity(line.goals.len() + line.suggested.len() + line.rejected.len());
        let lists =
            [(line.goals, Status::Authored), (line.suggested, Status::Suggested), (line.rejected, Status::Rejected)];
        let seams = [(&line.begins, Seam::Begins), (&line.continues, Seam::Continues)];
        let annotations = lists.into_iter().flat_map(|(goals, status)| {
            goals.into_iter().map(move |goal| {
                let seam = seams.iter().find(|(goals, _)| goals.contains(&goal)).map(|(_, seam)| *seam);
                Annotation { goal, status, seam: seam.unwrap_or_default() }
            })
        });
        let action = Action { actor: line.actor, name: line.name, args: line.args };
        kept.extend(annotations);
        Shown { id, action, annotations: kept }
    }
}

/// Writes entries one line at a time, each state as its changes from the last.
#[derive(Clone, Debug, Default)]
pub struct EntryWriter {
    last: Option<State>,
    tally: limits::Tally,
    bytes: usize,
}

impl EntryWriter {
    /// As [`Self::line`], but it refuses an entry that would make the trace unreadable, and then stays as it was.
    pub fn checked_line(&mut self, entry: &Entry) -> Result<String, Error> {
        let (mut next, Tick { state, events, .. }) = (self.clone(), &entry.tick);
        limits::ENTITIES.check(state.entity_count())?;
        let nothing = State::default();
        let attributes = state.changed_since(self.last.as_ref().unwrap_or(&nothing)).map(|entity| &entity.attributes);
        let args = entry.actions.iter().map(|shown| &shown.action.args);
        attributes.chain([state.globals()]).chain(events).chain(args).try_for_each(limits::check_record)?;
        next.tally.add(state, self.last.as_ref())?;
        let line = next.line(entry);
        limits::LINE.check(line.len() - 1)?;
        next.bytes += line.len();
        // With room for the longest header.
        limits::FILE.check(next.bytes + limits::LINE.most)?;
        *self = next;
        Ok(line)
    }

    /// The entry's line, with its line break.
    pub fn line(&mut self, entry: &Entry) -> String {
        let Tick { time, state, ended, events } = &entry.tick;
        let actions = entry.actions.iter().map(|shown| {
            let goals = |status| shown.with_status(status).cloned().collect();
            let seams =
                |seam| shown.annotations.iter().filter(|it| it.seam == seam).map(|it| it.goal.clone()).collect();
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
            }
        });
        let last = self.last.replace(state.clone());
        json::line(&EntryLine {
            time: *time,
            state: state.written_after(last.as_ref()),
            ended: ended.clone(),
            events: events.clone(),
            actions: actions.collect(),
            image: entry.image.clone(),
        }) + "\n"
    }
}

#[cfg(feature = "cli")]
impl Entry {
    pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<EntryLine<RawState<'_>>>()
    }
}

impl Header {
    pub fn from_line(line: &str) -> Result<Self, Error> {
        let mut header: Self = FORMAT.parse(line)?;
        header.other.shift_remove("format");
        Ok(header)
    }

    /// With its line break.
    pub fn line(&self) -> String {
        #[derive(Serialize)]
        struct Line<'a> {
            format: String,
            #[serde(flatten)]
            header: &'a Header,
        }

        json::line(&Line { format: FORMAT.tag(), header: self }) + "\n"
    }
}

impl Trace {
    /// Reads a whole trace, and refuses one with a bad line.
    pub fn from_jsonl(name: &str, text: &str) -> Result<Self, Error> {
        Self::read(name, text, Err)
    }

    /// Reads the lines that can be read, and says what is wrong with the others.
    pub fn salvage(name: &str, text: &str) -> Result<(Self, Vec<Error>), Error> {
        let mut problems = Vec::new();
        let note = |problem| {
            problems.extend((problems.len() < MOST_PROBLEMS).then_some(problem));
            Ok(())
        };
        Ok((Self::read(name, text, note)?, problems))
    }

    fn read(name: &str, text: &str, mut bad_line: impl FnMut(Error) -> Result<(), Error>) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let text = &if text.contains('\n') { Cow::Borrowed(text) } else { text.replace('\r', "\n").into() };
        if text.len() > limits::ENTRIES.most {
            limits::ENTRIES.check(text.lines().skip(1).take(limits::ENTRIES.most + 1).count())?;
        }
        let mut lines = (1..).zip(text.lines());
        let (start, first) = lines.find(|(_, line)| !line.trim().is_empty()).unwrap_or_default();
        limits::LINE.check(first.len()).map_err(|error| error.at(format!("line {start}")))?;
        // Another of our files has its format on a later line, and reading it whole says what it is.
        let header = Header::from_line(if first.trim() == "{" { text } else { first })?;
        let mut trace = Self { name: name.into(), header, entries: Vec::new(), passed_over: (1..start).collect() };
        let mut reader = EntryReader { states: StateReader::keeping(), ..EntryReader::default() };
        for (number, line) in lines {
            match (!line.trim_start().is_empty()).then(|| reader.read(line)) {
                Some(Ok(entry)) => trace.entries.push(entry),
                unread => {
                    trace.passed_over.push(number);
                    if let Some(Err(error)) = unread {
                        bad_line(error.at(format!("line {number}")))?;
                    }
                }
            }
        }
        trace.entries.shrink_to_fit();
        Ok(trace)
    }

    /// For a trace that was read or recorded, and so is within the limits.
    pub fn to_jsonl(&self) -> String {
        self.written(|writer, entry| Ok(writer.line(entry))).unwrap_or_default()
    }

    /// For one that was made from something else.
    pub fn to_checked_jsonl(&self) -> Result<String, Error> {
        self.written(EntryWriter::checked_line)
    }

    fn written(&self, line: fn(&mut EntryWriter, &Entry) -> Result<String, Error>) -> Result<String, Error> {
        let (mut writer, mut text) = (EntryWriter::default(), self.header.line());
        for entry in &self.entries {
            let line = line(&mut writer, entry)?;
            // Doubling would hold up to twice the size of a long recording's file.
            if text.capacity() - text.len() < line.len() {
                text.reserve_exact(line.len() + text.len() / 8);
            }
            text.push_str(&line);
        }
        Ok(text)
    }
}
