use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Error, Name, Value};

/// A goal or an action with its arguments in order, written `Deliver(e7)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub name: Name,
    pub args: Vec<Value>,
}

impl Call {
    pub fn new(name: impl Into<Name>, args: Vec<Value>) -> Self {
        Self { name: name.into(), args }
    }

    pub fn mentions(&self, id: &Name) -> bool {
        self.args.iter().any(|arg| arg.as_text() == Some(id))
    }
}

/// Text that reads back as itself without quotes.
fn is_bare(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter))
        && !matches!(text, "true" | "false" | "null")
}

impl Call {
    /// Formats the call, using the text that `words` returns for an argument in place of its value.
    pub fn written_with(&self, words: impl Fn(&Value) -> Option<String>) -> String {
        let plain = |arg: &Value| match arg {
            Value::Text(text) if is_bare(text) => text.to_string(),
            other => other.to_string(),
        };
        let args: Vec<String> =
            self.args.iter().map(|arg| words(arg).unwrap_or_else(|| plain(arg))).collect();
        format!("{}({})", self.name, args.join(", "))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written_with(|_| None))
    }
}

impl FromStr for Call {
    type Err = Error;

    /// Each argument is a JSON value or a bare id. Without arguments the brackets may be left out.
    fn from_str(text: &str) -> Result<Self, Error> {
        let refuse = |why: &str| Error::new(format!("cannot read the goal \"{text}\": {why}"));
        let (name, rest) = text.split_once('(').unwrap_or((text, ")"));
        if name.trim().is_empty() {
            return Err(refuse("it has no name"));
        }
        let mut rest =
            rest.trim().strip_suffix(')').ok_or_else(|| refuse("it does not end with )"))?.trim();
        let mut args = Vec::with_capacity(usize::from(!rest.is_empty()));
        while !rest.is_empty() {
            let length = if rest.starts_with(['"', '[']) {
                let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
                args.push(
                    values
                        .next()
                        .and_then(Result::ok)
                        .ok_or_else(|| refuse("an argument is not valid JSON"))?,
                );
                values.byte_offset()
            } else {
                let length = rest.find(',').unwrap_or(rest.len());
                let word = rest[..length].trim();
                if word.is_empty() {
                    return Err(refuse("an argument is missing"));
                }
                // An id such as 12e4 would not survive as a number. With a point or a sign, as in 1e-05, it is no id.
                let may_be_id = word.contains(['e', 'E']) && !word.contains(['.', '+', '-']);
                let exact = |value: &Value| !may_be_id || value.to_string() == word;
                let value = if is_bare(word) { None } else { serde_json::from_str(word).ok() };
                args.push(value.filter(exact).unwrap_or_else(|| word.into()));
                length
            };
            rest = rest[length..].trim_start();
            if !rest.is_empty() {
                rest = rest
                    .strip_prefix(',')
                    .ok_or_else(|| refuse("a comma is missing"))?
                    .trim_start();
            }
        }
        Ok(Self::new(name.trim(), args))
    }
}

impl Serialize for Call {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Call {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
