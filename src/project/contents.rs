//! What a file is to hold. A trace is written a line at a time, since its text may not fit into
//! memory.

use std::io::{self, BufRead, BufReader, Read, Write};

use crate::trace::Trace;

#[derive(Clone, Copy)]
pub(super) enum FileContents<'a> {
    Bytes(&'a [u8]),
    Text(&'a str),
    Trace(&'a Trace),
}

impl FileContents<'_> {
    /// It fails for a trace that could not be read again.
    pub fn write_to(self, file: &mut dyn Write) -> io::Result<()> {
        self.each_part(|part| file.write_all(part))
    }

    /// Whether this is all that the file holds.
    pub fn is_in(self, file: impl Read) -> bool {
        let (mut rest, mut found) = (BufReader::new(file), Vec::new());
        let compared = self.each_part(|part| {
            found.resize(part.len(), 0);
            rest.read_exact(&mut found)?;
            if found == part { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
        });
        compared.is_ok() && rest.fill_buf().is_ok_and(<[u8]>::is_empty)
    }

    /// Whether it lacks something that the file which it replaces may have.
    pub fn is_inexact(self) -> bool {
        matches!(self, Self::Trace(trace) if trace.original.is_lost())
    }

    fn each_part(self, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => bytes.chunks(1 << 20).try_for_each(take),
            Self::Text(text) => Self::Bytes(text.as_bytes()).each_part(take),
            Self::Trace(trace) => {
                let mut lines = trace.lines().map_err(io::Error::other)?;
                lines.try_for_each(|line| take(line.map_err(io::Error::other)?.as_bytes()))
            }
        }
    }
}
