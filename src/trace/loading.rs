//! Reads a whole trace a line at a time, so that its text is never in memory.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Entry, EntryReader, Header, Lines, ShownAction, Thinner, Trace};
use crate::game::{DistinctErrors, Error, Record, json, limits};

/// Each time about this many more bytes have been used, the loader checks that three times as many
/// are still free.
const MEMORY_STEP: usize = 48 << 20;
/// Loading stops after this many unreadable lines.
const MAX_BAD_LINES: usize = 250_000;

/// Options for reading a trace. The default reads it exactly, and fails at the first bad line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Loader<'a> {
    /// Skip unreadable lines instead of failing.
    pub skips_bad_lines: bool,
    /// The bytes of memory that the trace is [thinned](Thinner) to fit. The entries' unused fields
    /// are then dropped.
    pub memory: Option<usize>,
    /// Counts the bytes of all the traces that are held at once, which [`limits::HELD`] bounds.
    pub held: Option<&'a AtomicUsize>,
}

/// A trace that was read, with what was wrong with its file.
#[derive(Debug, Default)]
pub struct LoadedTrace {
    pub trace: Trace,
    /// What is wrong with the skipped lines, once for each cause.
    pub problems: Vec<Error>,
    /// Set if the last line was cut short, as by a crash or a full disk. That line is skipped.
    pub cut: Option<Error>,
    pub is_thinned: bool,
}

impl LoadedTrace {
    /// The trace, and all that is wrong with its file.
    pub fn with_faults(self) -> (Trace, Vec<Error>) {
        (self.trace, self.problems.into_iter().chain(self.cut).collect())
    }
}

/// Counts the lines of a text that comes in pieces.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineCount {
    feeds: usize,
    returns: usize,
    last: u8,
}

impl LineCount {
    pub fn add(&mut self, bytes: &[u8]) {
        let count = |wanted: u8| memchr::memchr_iter(wanted, bytes).count();
        self.feeds += count(b'\n');
        self.returns += if self.feeds == 0 { count(b'\r') } else { 0 };
        self.last = bytes.last().copied().unwrap_or(self.last);
    }

    /// The byte that ends a line. On old Macs it is a carriage return.
    pub fn line_end(self) -> u8 {
        if self.feeds == 0 && self.returns > 0 { b'\r' } else { b'\n' }
    }

    fn after_first(self) -> usize {
        let ends = if self.feeds == 0 { self.returns } else { self.feeds };
        ends - usize::from(self.last == self.line_end())
    }
}

impl Loader<'_> {
    pub fn load_text(self, name: &str, text: &str) -> Result<LoadedTrace, Error> {
        let mut count = LineCount::default();
        count.add(text.as_bytes());
        self.load(name, count, text.split_terminator(char::from(count.line_end())).map(Ok))
    }

    /// Reads a trace from lines without their line endings. A line that is over the limit may be
    /// truncated, as long as it is still over.
    pub fn load<L: AsRef<[u8]>>(
        self,
        name: &str,
        count: LineCount,
        lines: impl Iterator<Item = Result<L, Error>>,
    ) -> Result<LoadedTrace, Error> {
        let (count, mut lines) = (count.after_first(), (1..).zip(lines));
        limits::ENTRIES.check(count)?;
        let (start, header) = header(&mut lines)?;
        let mut trace = Trace {
            name: name.into(),
            header,
            skipped_lines: (1..start).collect(),
            ..Trace::default()
        };
        let mut thinner = self.memory.map(|bytes| Thinner::within(bytes, count));
        let (mut reader, mut problems, mut bad_lines) =
            (EntryReader::interning(), DistinctErrors::default(), 0);
        let (mut cut, mut meter) = (None, MemoryMeter { shared: self.held, bytes: 0 });
        for (number, line) in lines {
            let (line, locate) = (line?, |error| on_line(number, error));
            let line = line.as_ref();
            if is_blank(line) {
                trace.skipped_lines.push(number);
                continue;
            }
            // A line that was cut short is an ordinary error if another line follows it.
            cut.take().into_iter().try_for_each(|(_, error)| self.note(error, &mut problems))?;
            match entry(&mut reader, line) {
                Ok(mut entry) => {
                    entry.unused.take_if(|_| thinner.is_some());
                    let changes =
                        thinner.as_mut().map_or(8 * line.len(), |thinner| thinner.thin(&mut entry));
                    meter.add(changes + size(&entry, trace.entries.last())).map_err(locate)?;
                    make_room(&mut trace.entries, count).map_err(locate)?;
                    trace.entries.push(entry);
                }
                Err(error) => {
                    reader.check_size().map_err(locate)?;
                    trace.skipped_lines.push(number);
                    bad_lines += 1;
                    match is_cut_short(line) {
                        true => cut = Some((number, locate(error))),
                        false => self.note(locate(error), &mut problems)?,
                    }
                }
            }
            if bad_lines > MAX_BAD_LINES {
                problems.add(&locate(Error::new(
                    "too many lines cannot be read, so the rest is not tried",
                )));
                break;
            }
        }
        trace.entries.shrink_to_fit();
        let cause = "the last line was cut short, so the trace ends with the one before";
        let cut = cut.map(|(number, _)| on_line(number, Error::new(cause)));
        let is_thinned = thinner.is_some_and(|it| it.has_thinned());
        meter.keep();
        Ok(LoadedTrace { trace, problems: problems.errors(), cut, is_thinned })
    }

    fn note(self, problem: Error, problems: &mut DistinctErrors) -> Result<(), Error> {
        if !self.skips_bad_lines {
            return Err(problem);
        }
        problems.add(&problem);
        Ok(())
    }
}

/// The lines that may hold entries.
pub(super) fn after_header(lines: Lines<'_>) -> Result<Lines<'_>, Error> {
    let mut lines = (1..).zip(lines);
    header(&mut lines)?;
    Ok(Box::new(
        lines.map(|(_, line)| line).filter(|line| !line.as_ref().is_ok_and(|line| is_blank(line))),
    ))
}

pub(super) fn entry(reader: &mut EntryReader, line: &[u8]) -> Result<Entry, Error> {
    text(line).inspect_err(|_| reader.lose_line()).and_then(|line| reader.read(line))
}

/// The header, and the number of its line.
fn header<L: AsRef<[u8]>>(
    lines: &mut impl Iterator<Item = (usize, Result<L, Error>)>,
) -> Result<(usize, Header), Error> {
    let (mut start, mut read) = (1, String::new());
    for (number, line) in lines {
        let line = line?;
        if read.is_empty() && is_blank(line.as_ref()) {
            start += 1;
            continue;
        }
        let line = text(line.as_ref()).map_err(|error| on_line(number, error))?;
        read.extend([if number == start { "" } else { "\n" }, line]);
        // A Playact file of another kind starts with a lone `{`. It is read whole, so that the
        // error can say what it is.
        if number == start && line.trim() != "{" {
            break;
        }
        limits::FILE.check(read.len())?;
    }
    Header::from_line(&read).map(|header| (start, header))
}

pub(super) fn text(line: &[u8]) -> Result<&str, Error> {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    limits::LINE.check(line.len())?;
    str::from_utf8(line).map_err(|_| Error::not_utf8())
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii_start()
        .first()
        .is_none_or(|first| *first != b'{' && text(line).is_ok_and(|it| it.trim().is_empty()))
}

/// Whether a line is incomplete JSON. After a loss of power it may end in zero bytes.
fn is_cut_short(line: &[u8]) -> bool {
    let written =
        line.iter().rposition(|byte| !matches!(byte, 0 | b'\r')).map_or(0, |last| last + 1);
    line.len() <= limits::LINE.max && json::is_cut_short(&line[..written])
}

fn on_line(number: usize, error: Error) -> Error {
    error.at(format!("line {number}"))
}

/// Reserves room for another entry, without growing past the expected number.
fn make_room(entries: &mut Vec<Entry>, expected: usize) -> Result<(), Error> {
    let more = entries.len().clamp(1, expected.saturating_sub(entries.len()).max(1));
    let room =
        if entries.len() == entries.capacity() { entries.try_reserve_exact(more) } else { Ok(()) };
    room.map_err(|_| too_little_memory())
}

fn too_little_memory() -> Error {
    Error::new("there is too little memory to read the trace any further")
}

/// An estimate of an entry's size in memory, apart from the entities and globals that changed.
fn size(entry: &Entry, before: Option<&Entry>) -> usize {
    const ANNOTATION: usize = 128;
    /// States share their entity list, and a new list is made about once in √length changes.
    const LIST_SHARE: usize = 64;
    let record =
        |record: &Record| size_of::<Record>() + 2 * super::thinning::bytes(record.values());
    let action = |it: &ShownAction| {
        size_of::<ShownAction>() + record(&it.action.args) + ANNOTATION * it.annotations.len()
    };
    let (tick, state) = (&entry.tick, &entry.tick.state);
    let has_changed = before.is_none_or(|before| !state.shares_entities_with(&before.tick.state));
    size_of::<Entry>()
        + size_of_val(&tick.ended[..])
        + tick.events.iter().map(record).sum::<usize>()
        + entry.actions.iter().map(action).sum::<usize>()
        + if has_changed { LIST_SHARE * state.entity_count().isqrt() } else { 0 }
}

/// Counts the bytes that one trace has taken so far. They are subtracted from the shared count
/// again unless the trace is kept.
struct MemoryMeter<'a> {
    shared: Option<&'a AtomicUsize>,
    bytes: usize,
}

impl MemoryMeter<'_> {
    fn add(&mut self, bytes: usize) -> Result<(), Error> {
        let is_step = (self.bytes + bytes) / MEMORY_STEP > self.bytes / MEMORY_STEP;
        self.bytes += bytes;
        if let Some(shared) = self.shared {
            limits::HELD.check(shared.fetch_add(bytes, Ordering::Relaxed) + bytes)?;
        }
        if is_step && !limits::is_memory_free(3 * MEMORY_STEP) {
            Err(too_little_memory())
        } else {
            Ok(())
        }
    }

    fn keep(mut self) {
        self.shared = None;
    }
}

impl Drop for MemoryMeter<'_> {
    fn drop(&mut self) {
        self.shared.inspect(|shared| _ = shared.fetch_sub(self.bytes, Ordering::Relaxed));
    }
}
