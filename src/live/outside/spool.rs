//! Keeps an outside game's lines, so that its past can be replayed.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
};

const PART_BYTES: u64 = 128 << 20;
const MOST_PARTS: usize = 16;

/// The lines that a game has sent, in temporary files, so that they cost no memory. Past 2 GiB the
/// oldest are dropped.
#[derive(Default)]
pub struct Spool {
    parts: VecDeque<File>,
    dropped: usize,
    end: Cursor,
}

/// Where a line starts in the spool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    part: usize,
    offset: u64,
}

impl Cursor {
    fn past(self, line: &str) -> Self {
        let offset = self.offset + line.len() as u64 + 1;
        if offset < PART_BYTES {
            Self { offset, ..self }
        } else {
            Self { part: self.part + 1, offset: 0 }
        }
    }
}

impl Spool {
    pub fn end(&self) -> Cursor {
        self.end
    }

    pub fn push(&mut self, line: &str) -> io::Result<()> {
        if self.end.part == self.dropped + self.parts.len() {
            self.parts.push_back(tempfile::tempfile()?);
        }
        if self.parts.len() > MOST_PARTS {
            self.parts.pop_front();
            self.dropped += 1;
        }
        self.file_at(self.end)?.write_all(format!("{line}\n").as_bytes())?;
        self.end = self.end.past(line);
        Ok(())
    }

    pub fn read(&self, cursor: &mut Cursor) -> io::Result<String> {
        let mut line = String::new();
        BufReader::new(self.file_at(*cursor)?).read_line(&mut line)?;
        line.pop();
        *cursor = cursor.past(&line);
        Ok(line)
    }

    fn file_at(&self, cursor: Cursor) -> io::Result<&File> {
        let file = cursor.part.checked_sub(self.dropped).and_then(|index| self.parts.get(index));
        let mut file =
            file.ok_or_else(|| io::Error::other("those from so long ago are no longer kept"))?;
        file.seek(SeekFrom::Start(cursor.offset)).map(|_| file)
    }
}
