//! What all of Playact's JSON files share: a format tag, and errors that give the location.

use std::borrow::Cow;

use jiter::{Jiter, JiterErrorType, JiterResult, JsonErrorType, Peek};
use serde::{Deserialize, Serializer, de::DeserializeOwned};
use serde_json::{error::Category, value::RawValue};

use super::{Error, limits};

/// A JSON object whose fields are not interpreted.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// A kind of file and the newest version of it that this build reads and writes.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub kind: &'static str,
    pub version: u32,
}

impl Format {
    /// As in `playact-game/1`.
    pub fn tag(self) -> String {
        format!("playact-{}/{}", self.kind, self.version)
    }

    /// Reads a whole document. The tag is checked first, so that a foreign or newer file is called
    /// that.
    pub fn parse<T: DeserializeOwned>(self, text: &str) -> Result<T, Error> {
        #[derive(Deserialize)]
        struct Tagged<'a> {
            #[serde(borrow)]
            format: Option<&'a RawValue>,
        }

        let text = without_bom(text);
        limits::of_kind(self.kind).check(text.len())?;
        if text.trim().is_empty() {
            return Err(Error::new(format!(
                "the file is empty, where a Playact {} was expected",
                self.kind
            )));
        }
        if !text.trim_start().starts_with('{') {
            return Err(Error::new(format!(
                "this is not a Playact {}, which starts with {{",
                self.kind
            ))
            .at("line 1"));
        }
        // Only the first value, so that a trace given in place of another file is recognised by its
        // header.
        let mut first = serde_json::Deserializer::from_str(text);
        let tagged = Tagged::deserialize(&mut first).map_err(|error| located(&error, 1))?;
        let tag = tagged.format.and_then(|tag| serde_json::from_str::<String>(tag.get()).ok());
        self.check(tag.as_deref()).map_err(|error| error.at("\"format\""))?;
        serde_json::from_str(text).map_err(|error| located(&error, 1))
    }

    pub(crate) fn check(self, tag: Option<&str>) -> Result<(), Error> {
        let Some((kind, version)) =
            tag.and_then(|tag| tag.strip_prefix("playact-")?.split_once('/'))
        else {
            return Err(Error::new(format!(
                "this is not a Playact {}, whose format is \"{}\"",
                self.kind,
                self.tag()
            )));
        };
        if kind != self.kind {
            return Err(Error::new(format!(
                "this is a Playact {kind}, where a {} was expected",
                self.kind
            )));
        }
        match version.parse::<u32>() {
            Ok(version) if version > self.version => Err(Error::new(format!(
                "version {version} is newer than this Playact, which reads up to version {}; update Playact",
                self.version
            ))),
            Ok(1..) => Ok(()),
            _ => Err(Error::new(format!("\"{version}\" is not a version"))),
        }
    }
}

/// The text without a leading byte-order mark. This is for text that a game hands in; Playact's own
/// readers of files and streams strip the mark already.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Stands for infinity. It is above any amount in a game, and its square is still finite.
pub const INFINITY: f64 = 1e30;

/// A line with null for each `NaN` and [`INFINITY`] for each `Infinity`, which Python writes and
/// JSON lacks.
pub fn finite(line: &str) -> Cow<'_, str> {
    fn find(
        jiter: &mut Jiter<'_>,
        depth: usize,
        found: &mut Vec<(usize, usize)>,
    ) -> JiterResult<()> {
        match jiter.peek()? {
            peek if depth > limits::JSON_DEPTH.max => jiter.known_skip(peek)?,
            Peek::Array => {
                let mut has_more = jiter.known_array()?.is_some();
                while has_more {
                    find(jiter, depth + 1, found)?;
                    has_more = jiter.array_step()?.is_some();
                }
            }
            Peek::Object => {
                let mut has_more = jiter.next_object_bytes()?.is_some();
                while has_more {
                    find(jiter, depth + 1, found)?;
                    has_more = jiter.next_key_bytes()?.is_some();
                }
            }
            peek => {
                let start = jiter.current_index();
                jiter.known_skip(peek)?;
                if matches!(jiter.slice_to_current(start), b"NaN" | b"Infinity" | b"-Infinity") {
                    found.push((start, jiter.current_index()));
                }
            }
        }
        Ok(())
    }

    let mut found = Vec::new();
    let starts_word =
        |at: usize| line[at..].starts_with("NaN") || line[at..].starts_with("Infinity");
    if memchr::memchr2_iter(b'N', b'I', line.as_bytes()).any(starts_word) {
        // A syntax error is ignored here, since the line's real parser will report it.
        let _ = find(&mut Jiter::new(line.as_bytes()).with_allow_inf_nan(), 0, &mut found);
    }
    if found.is_empty() {
        return line.into();
    }
    let (mut text, mut copied) = (String::with_capacity(line.len()), 0);
    for (start, end) in found {
        text += &line[copied..start];
        text += &match &line[start..end] {
            "NaN" => "null".into(),
            infinity => infinity.replace("Infinity", &format!("{INFINITY:e}")),
        };
        copied = end;
    }
    (text + &line[copied..]).into()
}

/// Whether these bytes are the start of a JSON value and not all of it.
pub fn is_cut_short(bytes: &[u8]) -> bool {
    use JsonErrorType::{
        EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue,
    };
    Jiter::new(bytes).with_allow_inf_nan().next_skip().is_err_and(|error| {
        matches!(
            error.error_type,
            JiterErrorType::JsonError(
                EofWhileParsingList
                    | EofWhileParsingObject
                    | EofWhileParsingString
                    | EofWhileParsingValue
            )
        )
    })
}

/// As [`unlocated`], for an error of the `jiter` parser.
pub(super) fn from_jiter(error: jiter::serde::Error) -> Error {
    match error {
        jiter::serde::Error::Syntax(error)
            if error.error_type == JsonErrorType::RecursionLimitExceeded =>
        {
            limits::JSON_DEPTH.error()
        }
        jiter::serde::Error::Syntax(error) => {
            Error::new(format!("this is not valid JSON: {}", error.error_type))
        }
        jiter::serde::Error::Data { message, .. } => Error::new(message),
        other => Error::new(other),
    }
}

/// A JSON error with its line and column, for text that starts on `first_line` of its file.
pub fn located(error: &serde_json::Error, first_line: usize) -> Error {
    let line = (first_line + error.line()).saturating_sub(1);
    unlocated(error).at(format!("line {line}, column {}", error.column()))
}

/// A JSON error's cause alone.
pub fn unlocated(error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    match error.classify() {
        Category::Eof => {
            Error::new("the text stops in the middle of a value; it may have been cut short")
        }
        Category::Syntax if cause == "recursion limit exceeded" => limits::JSON_DEPTH.error(),
        Category::Syntax => Error::new(format!("this is not valid JSON: {cause}")),
        Category::Data | Category::Io => Error::new(in_plain_words(cause)),
    }
}

/// Replaces the Rust names of number types in serde's message with plain words.
fn in_plain_words(cause: &str) -> String {
    match cause.rsplit_once(", expected ") {
        Some((found, "f32" | "f64")) => format!("{found}, expected a number"),
        Some((found, "usize" | "u64" | "u32")) => {
            format!("{found}, expected a whole number from 0, without a point")
        }
        _ => cause.into(),
    }
}

/// Writes a whole number without a fraction, as games write theirs.
pub fn number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 && value.abs() < 9e15 {
        serializer.serialize_i64(*value as i64)
    } else {
        serializer.serialize_f64(*value)
    }
}

/// A whole number, which may be written with a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Whole(pub i32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let whole = value.as_f64().filter(|number| f64::from(*number as i32) == *number);
        whole
            .map(|number| Self(number as i32))
            .ok_or_else(|| serde::de::Error::custom(format!("{value} is not a whole number")))
    }
}

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One line of JSON. Our types have text keys only, so writing them cannot fail.
pub fn line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
