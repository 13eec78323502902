//! Writes a trace back as its game wrote it, except for what the author has changed. In memory,
//! states are thinned and nested attributes are flattened. So each line is copied from the original
//! text, with only its actions replaced.

use std::{fmt::Debug, ops::Range, sync::Arc};

use jiter::{Jiter, JiterResult};
use serde_json::value::RawValue;

use super::{Entry, EntryReader, EntryWriter, Trace, loading, writer::action_line};
use crate::game::{Ended, Error, Tick, json, limits};

/// Lines, each without the byte that ends it.
pub type Lines<'a> = Box<dyn Iterator<Item = Result<Vec<u8>, Error>> + 'a>;

/// The text that a trace was read from.
pub trait Source: Debug + Send + Sync {
    /// Whether the text is unchanged since it was read.
    fn is_intact(&self) -> bool;
    fn lines(&self) -> Lines<'_>;
}

/// The text from which a trace's lines are copied when it is written. By default there is none, and
/// the trace is written from memory.
#[derive(Clone, Debug, Default)]
pub struct Original {
    source: Option<Arc<dyn Source>>,
    has_bad_lines: bool,
    /// How many entries were trimmed off the start.
    skipped: usize,
}

impl Original {
    pub fn new(source: Arc<dyn Source>, has_bad_lines: bool) -> Self {
        Self { source: Some(source), has_bad_lines, skipped: 0 }
    }

    /// Whether its text has changed, so that only what is in memory can be written.
    pub fn is_lost(&self) -> bool {
        self.source.as_ref().is_some_and(|source| !source.is_intact())
    }

    /// Records that the first `removed` entries were replaced by `added` others.
    pub(super) fn replace_first(&mut self, removed: usize, added: usize) {
        self.skipped = (self.skipped + removed).saturating_sub(added);
    }
}

/// The source plays no part in comparing traces.
impl PartialEq for Original {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Trace {
    /// The lines of its file, with their line breaks. One that could not be read again is an error.
    pub fn lines(&self) -> Result<impl Iterator<Item = Result<String, Error>>, Error> {
        let Original { source, has_bad_lines, skipped } = &self.original;
        let source = source.as_ref().filter(|source| source.is_intact());
        let lines = source.map(|source| loading::after_header(source.lines())).transpose()?;
        let readers = (*has_bad_lines || *skipped > 0).then(Default::default);
        let mut copier = lines.map(|lines| Copier { lines, readers, skipped: *skipped });
        let mut writer = EntryWriter::default();
        // A recording's last entries may not have reached its file.
        let entries = self.entries.iter().map(move |entry| {
            let copied = copier.as_mut().map(|copier| copier.line(entry)).transpose()?;
            copied.flatten().map_or_else(|| writer.checked_line(entry), Ok)
        });
        Ok([Ok(self.header.line())].into_iter().chain(entries))
    }
}

/// Copies the original lines, one for each entry.
struct Copier<'a> {
    lines: Lines<'a>,
    /// When lines are left out, a line of changes may follow a different state. These readers
    /// follow the old and the new lines to detect that.
    readers: Option<[EntryReader; 2]>,
    skipped: usize,
}

impl Copier<'_> {
    /// The next entry's line, or `None` at the end of the text.
    fn line(&mut self, entry: &Entry) -> Result<Option<String>, Error> {
        for line in &mut self.lines {
            let line = line?;
            let Some([old, new]) = &mut self.readers else {
                return updated(loading::text(&line)?, entry).map(Some);
            };
            let Ok(exact) = loading::entry(old, &line) else { continue };
            if self.skipped > 0 {
                self.skipped -= 1;
                continue;
            }
            let copy = updated(loading::text(&line)?, entry)?;
            if new.read(copy.trim_end()).is_ok_and(|read| read.tick.state == exact.tick.state) {
                return Ok(Some(copy));
            }
            let tick = Tick { state: exact.tick.state, ..entry.tick.clone() };
            let whole = EntryWriter::default().checked_line(&Entry {
                tick,
                unused: exact.unused,
                ..entry.clone()
            })?;
            return new.read(whole.trim_end()).map(|_| Some(whole));
        }
        Ok(None)
    }
}

/// The line with the entry's actions, and without the ended actions that were removed from the
/// entry.
fn updated(line: &str, entry: &Entry) -> Result<String, Error> {
    let changed = || Error::new("the file that the trace was read from has changed meanwhile");
    let line = line.trim();
    let [time, ended, actions] =
        spans(line, ["time", "ended", "actions"]).map_err(|_| changed())?;
    if time.and_then(|time| serde_json::from_str(&json::finite(&line[time])).ok())
        != Some(entry.tick.time)
    {
        return Err(changed());
    }
    let shown = json::line(&entry.actions.iter().map(action_line).collect::<Vec<_>>());
    let mut replacements = match actions {
        Some(actions) => vec![(actions, shown)],
        None if entry.actions.is_empty() => Vec::new(),
        None => vec![(line.len() - 1..line.len() - 1, format!(",\"actions\":{shown}"))],
    };
    replacements
        .extend(ended.and_then(|span| {
            Some((span.clone(), remaining_ends(&line[span], &entry.tick.ended)?))
        }));
    replacements.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = [line, "\n"].concat();
    for (span, new) in replacements {
        text.replace_range(span, &new);
    }
    limits::LINE.check(text.len() - 1).map(|()| text)
}

/// `None` if all remain.
fn remaining_ends(list: &str, kept: &[Ended]) -> Option<String> {
    let list = json::finite(list);
    let mut ends: Vec<&RawValue> =
        serde_json::from_str(&list).ok().filter(|it: &Vec<_>| it.len() != kept.len())?;
    ends.retain(|end| serde_json::from_str(end.get()).is_ok_and(|end| kept.contains(&end)));
    Some(json::line(&ends))
}

/// The byte ranges of these fields' values in a JSON object.
fn spans<const N: usize>(object: &str, names: [&str; N]) -> JiterResult<[Option<Range<usize>>; N]> {
    let (mut jiter, mut spans) =
        (Jiter::new(object.as_bytes()).with_allow_inf_nan(), [const { None }; N]);
    let index_of = |key: &str| names.iter().position(|name| *name == key);
    let mut field = jiter.next_object()?.map(index_of);
    while let Some(wanted) = field {
        let (peek, start) = (jiter.peek()?, jiter.current_index());
        jiter.known_skip(peek)?;
        if let Some(wanted) = wanted {
            spans[wanted] = Some(start..jiter.current_index());
        }
        field = jiter.next_key()?.map(index_of);
    }
    Ok(spans)
}
