//! A quick way through a flat object whose text is known to be valid JSON. Entities are nearly all of a trace, and this
//! takes them in half the time that a parser does which must also check them.
//!
//! It gives `None` for anything unusual, which is then left to serde_json, and so are all messages.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Value, name::Names};

const MOST_DEPTH: usize = 3;
/// A whole number of this many digits is exact as a float.
const EXACT_DIGITS: usize = 15;

pub(super) struct Scan<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scan<'a> {
    pub fn of_object(text: &'a str) -> Option<Self> {
        text.starts_with('{').then_some(Self { text, at: 1 })
    }

    /// Whether the object or list has another member. If not, its end is passed.
    #[inline]
    pub fn has_more(&mut self) -> bool {
        let ends = matches!(self.token(), Some(b'}' | b']'));
        self.at += usize::from(ends);
        !ends
    }

    /// The first byte of the next token. Commas and colons say nothing that is not known already.
    #[inline]
    fn token(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b',' | b':' | ..=b' ' => self.at += 1,
                first => return Some(first),
            }
        }
    }

    /// The key or text that [`Self::has_more`] has come to.
    #[inline]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        let (start, mut escapes) = (self.at, false);
        self.at += 1;
        loop {
            self.at += self.text.as_bytes().get(self.at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\'))? + 1;
            if self.text.as_bytes()[self.at - 1] == b'"' {
                break;
            }
            (self.at, escapes) = (self.at + 1, true);
        }
        match escapes {
            false => self.text.get(start + 1..self.at - 1).map(Cow::Borrowed),
            true => serde_json::from_str::<String>(self.text.get(start..self.at)?).ok().map(Cow::Owned),
        }
    }

    #[inline]
    pub fn value(&mut self, names: &mut Names, depth: usize) -> Option<Value> {
        let (value, length) = match self.token()? {
            b'"' => (Value::Text(names.intern(&self.string()?)), 0),
            b't' => (Value::Bool(true), "true".len()),
            b'f' => (Value::Bool(false), "false".len()),
            b'n' => (Value::Null, "null".len()),
            b'-' | b'0'..=b'9' => (self.number()?, 0),
            b'[' if depth < MOST_DEPTH => (self.list(names, depth + 1)?, 0),
            _ => return None,
        };
        self.at += length;
        Some(value)
    }

    fn list(&mut self, names: &mut Names, depth: usize) -> Option<Value> {
        let mut items = SmallVec::<[Value; 4]>::new();
        self.at += 1;
        while self.has_more() {
            items.push(self.value(names, depth)?);
        }
        Some(Value::list(items))
    }

    #[inline]
    fn number(&mut self) -> Option<Value> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let first_digit = start + usize::from(bytes[start] == b'-');
        let mut whole: i64 = 0;
        self.at = first_digit;
        while let Some(digit @ b'0'..=b'9') = bytes.get(self.at) {
            whole = whole.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            self.at += 1;
        }
        let is_whole = !matches!(bytes.get(self.at)?, b'.' | b'e' | b'E');
        if is_whole && self.at - first_digit <= EXACT_DIGITS {
            return Some(Value::Number(if first_digit == start { whole as f64 } else { -(whole as f64) }));
        }
        self.at += bytes[self.at..].iter().position(|byte| matches!(byte, b',' | b'}' | b']' | ..=b' '))?;
        let text = self.text.get(start..self.at)?;
        if is_whole {
            return serde_json::from_str(text).ok();
        }
        text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number)
    }
}
