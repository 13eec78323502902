use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{CallSyntax, Error, Name, Value};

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
        let (name, list) = CallSyntax::Stored.name_and_arguments(text);
        if name.trim().is_empty() {
            return Err(refuse("it has no name"));
        }
        let list = list.ok_or_else(|| refuse("it does not end with )"))?;
        let mut texts = CallSyntax::Stored.arguments(list).peekable();
        let mut args = Vec::with_capacity(usize::from(texts.peek().is_some()));
        while let Some(text) = texts.next() {
            let follows_last_comma = text.is_empty() && texts.peek().is_none();
            if !follows_last_comma {
                args.push(argument(text).map_err(refuse)?);
            }
        }
        Ok(Self::new(name.trim(), args))
    }
}

/// The value of one argument of a stored call.
fn argument(text: &str) -> Result<Value, &'static str> {
    if text.is_empty() {
        return Err("an argument is missing");
    }
    if text.starts_with(['"', '[']) {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        let value = values.next().and_then(Result::ok).ok_or("an argument is not valid JSON")?;
        return if values.byte_offset() == text.len() {
            Ok(value)
        } else {
            Err("a comma is missing")
        };
    }
    // An id such as 12e4 would not survive as a number. Text with a point or a sign, such as 1e-05,
    // is no id.
    let may_be_id = text.contains(['e', 'E']) && !text.contains(['.', '+', '-']);
    let is_exact = |value: &Value| !may_be_id || value.to_string() == text;
    let value = if is_bare(text) { None } else { serde_json::from_str(text).ok() };
    Ok(value.filter(is_exact).unwrap_or_else(|| text.into()))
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
