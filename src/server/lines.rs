use std::io::{self, BufRead, Read, Write};

use crate::{
    game::{Error, limits},
    messages,
};

/// Answers each line until the input ends or the other side goes away. A refusal is an answer like
/// any other.
pub fn converse(
    input: impl BufRead,
    output: impl Write,
    mut answer: impl FnMut(&str) -> Result<String, Error>,
) -> Result<(), Error> {
    answer_every_line(input, output, |line| line.and_then(messages::trimmed).and_then(&mut answer))
}

/// As [`converse`], for one who must also know of the lines that are no text, or hold no request.
pub fn answer_every_line(
    mut input: impl BufRead,
    mut output: impl Write,
    mut answer: impl FnMut(Result<&str, Error>) -> Result<String, Error>,
) -> Result<(), Error> {
    let mut buffer = Vec::new();
    let mut talk = || -> io::Result<()> {
        while let Some(line) = next_line(&mut input, &mut buffer)? {
            let answer =
                answer(line).and_then(returnable).unwrap_or_else(|error| messages::refusal(&error));
            // In one write, so that the answer leaves in one packet.
            output.write_all((answer + "\n").as_bytes())?;
            output.flush()?;
        }
        Ok(())
    };
    talk().or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe
        | io::ErrorKind::ConnectionReset
        | io::ErrorKind::ConnectionAborted => Ok(()),
        _ => Err(Error::new(format!("the connection failed: {error}"))),
    })
}

/// A save must not go out that is too long to come back, when "saved" has become "restore".
fn returnable(answer: String) -> Result<String, Error> {
    let length = answer.len() + "restore".len() - "saved".len();
    limits::LINE.check(length).map(|()| answer).map_err(|error| error.at("the answer"))
}

fn next_line<'a>(
    input: &mut impl BufRead,
    buffer: &'a mut Vec<u8>,
) -> io::Result<Option<Result<&'a str, Error>>> {
    buffer.clear();
    if input.take(limits::LINE.max as u64 + 1).read_until(b'\n', buffer)? == 0 {
        return Ok(None);
    }
    if buffer.len() > limits::LINE.max && !buffer.ends_with(b"\n") {
        *buffer = Vec::new();
        input.skip_until(b'\n')?;
        return Ok(Some(Err(limits::LINE.error())));
    }
    Ok(Some(match str::from_utf8(buffer) {
        Ok(line) => Ok(line),
        Err(error) => {
            Err(Error::new("this is not UTF-8 text")
                .at(format!("byte {}", error.valid_up_to() + 1)))
        }
    }))
}
