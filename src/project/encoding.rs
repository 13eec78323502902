//! Where bytes become text. A byte-order mark says which encoding they are in, and without one they are UTF-8.
//!
//! No other encoding is guessed at, since a wrong guess would quietly spoil every name that is not in ASCII.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Cursor, Read},
};

use encoding_rs::{Decoder, Encoding, UTF_8};

use crate::game::Error;

/// The text of a file, without its byte-order mark, and with `\n` at the end of each line.
pub fn decode(mut bytes: Vec<u8>) -> Result<String, Error> {
    let text = match Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0)) {
        _ if bytes.starts_with(b"PK\x03\x04") => Err(Error::new("this is a zip archive, where text was expected")),
        // Every format of ours starts in ASCII, which is half noughts in these two.
        _ if bytes.iter().take(2).any(|byte| *byte == 0) || bytes.starts_with(b"\xff\xfe\0\0") => Err(Error::new(
            "this is not UTF-8 text; if it is UTF-32, or UTF-16 without a byte-order mark, save it as UTF-8",
        )),
        (encoding, mark) if encoding == UTF_8 => {
            bytes.drain(..mark);
            String::from_utf8(bytes).map_err(|error| not_utf8(&error.as_bytes()[..error.utf8_error().valid_up_to()]))
        }
        // Half a letter at the end is what a crash leaves, and the text's reader tells of that better.
        (utf16, mark) => utf16
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..bytes.len() & !1])
            .map(String::from)
            .ok_or_else(|| Error::new("it starts as UTF-16 text, and does not go on as such")),
    }?;
    Ok(match text.contains('\r') {
        false => text,
        true if text.contains('\n') => text.replace("\r\n", "\n"),
        true => text.replace('\r', "\n"),
    })
}

fn not_utf8(before: &[u8]) -> Error {
    let line = before.iter().filter(|byte| **byte == b'\n').count() + 1;
    let cause = "this is not UTF-8 text; if it is text in another encoding, such as Windows-1252, save it as UTF-8";
    Error::new(cause).at(format!("line {line}"))
}

/// A stream as UTF-8, even if it comes as UTF-16, as a file saved by PowerShell does. It waits for the first bytes.
pub fn decode_stream<'a>(mut input: impl BufRead + 'a) -> Box<dyn BufRead + 'a> {
    let mut start = Vec::new();
    while start.len() < 4 && !start.contains(&b'\n') {
        // An error is met again by whoever reads on.
        let Ok(more @ [_, ..]) = input.fill_buf() else { break };
        let length = more.len();
        start.extend_from_slice(more);
        input.consume(length);
    }
    // The mark alone may be a line of noise, which is not to spoil the lines after it.
    let is_utf16 = matches!(start[..], [0xff, 0xfe, 1..=0x7f, 0, ..] | [0xfe, 0xff, 0, 1..=0x7f, ..]);
    let input = Cursor::new(start).chain(input);
    match is_utf16 {
        true => Box::new(BufReader::new(Transcoded { input, decoder: UTF_8.new_decoder(), ready: VecDeque::new() })),
        false => Box::new(input),
    }
}

struct Transcoded<R> {
    input: R,
    /// It goes by the byte-order mark.
    decoder: Decoder,
    /// A reader may have room for less than a letter.
    ready: VecDeque<u8>,
}

impl<R: BufRead> Read for Transcoded<R> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        let mut piece = [0; 4096];
        while self.ready.is_empty() {
            let bytes @ [_, ..] = self.input.fill_buf()? else { break };
            let (_, read, written, _) = self.decoder.decode_to_utf8(bytes, &mut piece, false);
            self.input.consume(read);
            self.ready.extend(&piece[..written]);
        }
        self.ready.read(text)
    }
}
