//! Every parser, with sound input for it and what must hold for any input. The fuzzer in `.ci/fuzz` runs these too.
//!
//! Each takes any bytes, and panics only where Playact is at fault: what is read must print, read back the same, and
//! bear a little use.

mod casts;
mod dramas;
pub mod harm;
mod microrts;
mod stories;
mod tables;
mod teaching;
pub mod workbooks;

pub use microrts::zipped;
use playact::internal::{game::Error, project::files};

pub struct Parser {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// An error is a refusal.
    pub read: fn(&[u8]) -> Result<(), Error>,
}

pub fn all() -> impl Iterator<Item = &'static Parser> {
    let tables = [tables::PARSERS, workbooks::PARSERS];
    let others =
        [teaching::PARSERS, casts::PARSERS, stories::PARSERS, dramas::PARSERS, microrts::PARSERS];
    others.into_iter().chain(tables).flatten()
}

/// A parser of text, which is decoded as a file is.
macro_rules! of_text {
    ($read:ident, $seeds:expr) => {
        super::Parser {
            name: stringify!($read),
            seeds: || $seeds.into_iter().map(|seed| seed.to_string().into_bytes()).collect(),
            read: |bytes| $read(&super::decoded(bytes)?),
        }
    };
}
use of_text;

macro_rules! shipped {
    ($path:literal) => {
        include_str!(concat!("../../../../", $path))
    };
}
use shipped;

fn decoded(bytes: &[u8]) -> Result<String, Error> {
    files::decode(bytes.to_vec())
}

/// Holds that what was read prints as a text that reads, and then prints the same again.
#[track_caller]
fn reads_back<T>(value: &T, print: impl Fn(&T) -> String, read: impl Fn(&str) -> Result<T, Error>) {
    let printed = print(value);
    let again =
        read(&printed).unwrap_or_else(|error| panic!("{error}, in what was printed:\n{printed}"));
    assert_eq!(print(&again), printed);
}

/// Sends each line, and holds that every answer is JSON. The error is the first refusal.
fn converse(
    text: &str,
    mut answer: impl FnMut(&str) -> Result<String, Error>,
) -> Result<(), Error> {
    let (mut answers, mut first) = (Vec::new(), Ok(()));
    let answer = |line: &str| {
        answer(line).inspect_err(|error| first = first.clone().and(Err(error.clone())))
    };
    playact::internal::server::converse(text.as_bytes(), &mut answers, answer).unwrap();
    for line in str::from_utf8(&answers).unwrap().lines() {
        serde_json::from_str::<serde_json::Value>(line).unwrap();
    }
    first
}
