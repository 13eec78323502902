//! Decodes bytes as text. A byte-order mark gives the encoding, and without one it is UTF-8. No
//! other encoding is guessed, since a wrong guess would silently spoil every name that is not
//! ASCII.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::game::Error;

/// The text of a file, without its byte-order mark, and with `\n` at the end of each line.
pub fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    if is_malformed {
        let line = text
            .chars()
            .take_while(|it| *it != char::REPLACEMENT_CHARACTER)
            .filter(|it| *it == '\n')
            .count()
            + 1;
        return Err(Error::not_utf8().at(format!("line {line}")));
    }
    Ok(match text.contains('\r') {
        false => text.into_owned(),
        true if text.contains('\n') => text.replace("\r\n", "\n"),
        true => text.replace('\r', "\n"),
    })
}

/// A stream as UTF-8, even if it comes as UTF-16, as a file saved by PowerShell does. Bytes that
/// are no UTF-8 are passed on, so that they spoil only their own line.
pub fn decode_stream(input: impl Read) -> impl BufRead {
    BufReader::with_capacity(
        1 << 16,
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
    )
}
