//! Keeps web pages off a listening port. A browser sends a page's request to any port, and the
//! lines of its body would pass for a game's.

use std::io::{self, BufRead, Cursor, Read};

/// Enough for the method and the start of the path, and for the whole of any usual request line.
const HEAD_BYTES: u64 = 8192;

/// Passes on what it reads, unless the first line is that of an HTTP request: then every read
/// fails.
pub struct NotHttp<R> {
    input: R,
    /// The first line, once it has come.
    head: Option<Cursor<Vec<u8>>>,
}

impl<R: BufRead> NotHttp<R> {
    /// Waits for nothing, since in some protocols the server speaks first.
    pub fn new(input: R) -> Self {
        Self { input, head: None }
    }
}

impl<R: BufRead> BufRead for NotHttp<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let head = match &mut self.head {
            Some(head) => head,
            empty => {
                let mut line = Vec::new();
                (&mut self.input).take(HEAD_BYTES).read_until(b'\n', &mut line)?;
                empty.insert(Cursor::new(line))
            }
        };
        if head.position() == 0 && is_request_line(head.get_ref()) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "it speaks HTTP, so it is no game, and is dropped",
            ));
        }
        match head.fill_buf()? {
            [] => self.input.fill_buf(),
            rest => Ok(rest),
        }
    }

    fn consume(&mut self, amount: usize) {
        match self.head.as_mut().filter(|head| head.position() < head.get_ref().len() as u64) {
            Some(head) => head.consume(amount),
            None => self.input.consume(amount),
        }
    }
}

impl<R: BufRead> Read for NotHttp<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

/// As `POST /path HTTP/1.1`, of which the end may be missing.
fn is_request_line(line: &[u8]) -> bool {
    let mut words = line.trim_ascii().split(|byte| *byte == b' ');
    let is_method =
        words.next().is_some_and(|word| word.first().is_some_and(u8::is_ascii_alphabetic));
    is_method && words.take(2).any(|word| word.starts_with(b"/") || word.starts_with(b"HTTP/"))
}
