//! Plays a transcript of commands against the binary.
//!
//! | Line | Means |
//! |---|---|
//! | `$ ARGUMENTS` | Runs `playact`. With `--port`, the lines below go over TCP. |
//! | `> TEXT` | A line of input. |
//! | `< TEXT` | The next line of output, or the next JSON value, which may have further fields. |
//! | `exit N` | The exit code, if it is not 0. |
//! | `wrote FILE` | A file that is there afterwards. |
//!
//! In JSON, `"<text>"` and `"<number>"` stand for any such value, and `"..."` for the rest of a
//! list. `"<saved>"` in an answer is any text, and in a later command's input it is that text.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use serde_json::Value as Json;

use crate::program::{self, Finished};

#[derive(Default)]
struct Call<'a> {
    arguments: &'a str,
    input: String,
    answers: Vec<&'a str>,
    code: &'a str,
    files: Vec<&'a str>,
}

pub fn play(transcript: &str, folder: &Path) -> Result<(), String> {
    let mut calls: Vec<Call> = Vec::new();
    for line in transcript.lines().filter(|line| !line.is_empty()) {
        match (line.split_once(' '), calls.last_mut()) {
            (Some(("$", arguments)), _) => {
                calls.push(Call { arguments, code: "0", ..Call::default() })
            }
            (Some((">", text)), Some(call)) => call.input.extend([text, "\n"]),
            (Some(("<", text)), Some(call)) => call.answers.push(text),
            (Some(("exit", code)), Some(call)) => call.code = code,
            (Some(("wrote", file)), Some(call)) => call.files.push(file),
            _ => return Err(format!("cannot read {line}")),
        }
    }
    let mut saved = Json::Null;
    calls.iter().try_for_each(|call| {
        call.check(folder, &mut saved).map_err(|it| format!("{}: {it}", call.arguments))
    })
}

impl Call<'_> {
    fn check(&self, folder: &Path, saved: &mut Json) -> Result<(), String> {
        let mut command = program::command(folder);
        command.args(self.arguments.split(' '));
        let input = self.input.replace("\"<saved>\"", &saved.to_string());
        let output = if self.arguments.contains("--port") {
            over_tcp(command, &input)?
        } else {
            self.over_pipes(command, input)?
        };

        let (mut lines, mut values) =
            (output.lines(), serde_json::Deserializer::from_str(&output).into_iter());
        for answer in &self.answers {
            let fits = match serde_json::from_str(answer) {
                Ok(expected) => {
                    values.next().and_then(Result::ok).is_some_and(|it| fits(&expected, &it, saved))
                }
                Err(_) => lines.next() == Some(answer),
            };
            if !fits {
                return Err(format!("expected {answer} in:\n{output}"));
            }
        }
        let missing = self.files.iter().find(|file| !folder.join(file).is_file());
        missing.map_or(Ok(()), |file| Err(format!("it did not write {file}")))
    }

    fn over_pipes(&self, command: Command, input: String) -> Result<String, String> {
        let Finished { code, output, errors } = Finished::of(command, input);
        if code.to_string() == self.code {
            Ok(output)
        } else {
            Err(format!("it exits with {code}:\n{errors}"))
        }
    }
}

fn over_tcp(mut command: Command, input: &str) -> Result<String, String> {
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut printed = BufReader::new(server.stdout.take().unwrap());
    let mut talk = || -> Result<String, Box<dyn std::error::Error>> {
        let (mut first, mut output) = (String::new(), String::new());
        printed.read_line(&mut first)?;
        let port = first
            .trim()
            .strip_prefix("listening on 127.0.0.1:")
            .ok_or("it does not say where it listens")?;
        let mut connection = BufReader::new(TcpStream::connect(("127.0.0.1", port.parse()?))?);
        connection.get_ref().set_read_timeout(Some(Duration::from_secs(120)))?;
        for line in input.split_inclusive('\n') {
            connection.get_mut().write_all(line.as_bytes())?;
            connection.read_line(&mut output)?;
        }
        Ok(output)
    };
    let output = talk().map_err(|error| error.to_string());
    server.kill().and_then(|()| server.wait()).unwrap();
    output
}

fn fits(expected: &Json, found: &Json, saved: &mut Json) -> bool {
    match (expected, found) {
        (Json::Object(fields), Json::Object(found)) => fields
            .iter()
            .all(|(name, field)| found.get(name).is_some_and(|found| fits(field, found, saved))),
        (Json::Array(items), Json::Array(found)) => {
            let listed: Vec<&Json> = items.iter().take_while(|item| *item != "...").collect();
            let is_long_enough = if listed.len() < items.len() {
                found.len() >= listed.len()
            } else {
                found.len() == items.len()
            };
            is_long_enough
                && listed.into_iter().zip(found).all(|(item, found)| fits(item, found, saved))
        }
        (_, Json::String(_)) if expected == "<saved>" => {
            *saved = found.clone();
            true
        }
        (_, Json::String(_)) => expected == "<text>" || expected == found,
        (_, Json::Number(number)) => expected == "<number>" || expected.as_f64() == number.as_f64(),
        _ => expected == found,
    }
}
