//! The text of a trace, to be read a line at a time and more than once.

use std::{
    fs::File,
    io::{self, BufRead, Read, Seek},
    iter,
    path::{Path, PathBuf},
    sync::Mutex,
};

use super::{
    files::{decode_stream, io_error},
    stamps::{Stamp, locked},
};
use crate::{
    game::{Error, limits},
    trace::{LineCount, Lines, Source},
};

#[derive(Debug)]
pub(super) struct TraceFile {
    path: PathBuf,
    bytes: Bytes,
    line_end: u8,
}

#[derive(Debug)]
enum Bytes {
    Held(Vec<u8>),
    /// An open file keeps its contents when its name is given to a newer version.
    Open(Mutex<File>, Option<Stamp>),
}

impl TraceFile {
    pub fn held(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), bytes: Bytes::Held(bytes), line_end: b'\n' }
    }

    pub fn open(path: &Path, file: File) -> Self {
        let stamp = Stamp::of_open(&file);
        Self { path: path.into(), bytes: Bytes::Open(file.into(), stamp), line_end: b'\n' }
    }

    /// This also finds the byte that ends its lines.
    pub fn count_lines(&mut self) -> Result<LineCount, Error> {
        let count =
            count_lines(self.text()).map_err(|error| io_error(&self.path, "read", &error))?;
        self.line_end = count.line_end();
        Ok(count)
    }

    fn text(&self) -> impl BufRead {
        let bytes: Box<dyn Read> = match &self.bytes {
            Bytes::Held(bytes) => Box::new(&bytes[..]),
            Bytes::Open(file, _) => Box::new(SharedReader { file, offset: 0 }),
        };
        decode_stream(bytes)
    }
}

impl Source for TraceFile {
    fn is_intact(&self) -> bool {
        match &self.bytes {
            Bytes::Held(_) => true,
            Bytes::Open(file, stamp) => Stamp::of_open(&locked(file)) == *stamp,
        }
    }

    fn lines(&self) -> Lines<'_> {
        let (mut input, unread) = (self.text(), |error| io_error(&self.path, "read", &error));
        Box::new(iter::from_fn(move || {
            next_line(&mut input, self.line_end).map_err(unread).transpose()
        }))
    }
}

/// Reads at an offset of its own, since copies of a trace share one file.
struct SharedReader<'a> {
    file: &'a Mutex<File>,
    offset: u64,
}

impl Read for SharedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = locked(self.file);
        file.seek(io::SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|length| self.offset += *length as u64)
    }
}

fn count_lines(mut input: impl BufRead) -> io::Result<LineCount> {
    let mut count = LineCount::default();
    while let bytes @ [_, ..] = input.fill_buf()? {
        count.add(bytes);
        let length = bytes.len();
        input.consume(length);
    }
    Ok(count)
}

fn next_line(input: &mut impl BufRead, end: u8) -> io::Result<Option<Vec<u8>>> {
    let (mut line, most) = (Vec::new(), limits::LINE.max + "\r\n".len());
    let length = input.take(most as u64).read_until(end, &mut line)?;
    if line.pop_if(|last| *last == end).is_none() && length == most {
        input.skip_until(end)?;
    }
    Ok((length > 0).then_some(line))
}
