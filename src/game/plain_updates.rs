//! A fast path for what fills a long recording: updates that hold no list and no object.
//!
//! The general reader scans a line to find where each update ends, and then parses each. This reads
//! them in one pass. It gives up at anything unusual or wrong, and leaves that to the general reader,
//! so it has no errors of its own.

use std::sync::Arc;

use jiter::{Jiter, Peek};

use super::{
    Entity, State, Value, entity_reader::EntityReader, limits, name::NameInterner,
    value::MAX_EXACT_INTEGER,
};

/// The entities that a line's updates give, and the line with an empty list in their place.
pub(super) fn split(
    line: &str,
    reader: &mut EntityReader,
    last: &State,
) -> Option<(Vec<Arc<Entity>>, String)> {
    // Otherwise all of a whole state would be scanned in vain.
    memchr::memmem::find(line.as_bytes(), b"\"updates\"")?;
    let mut json = Jiter::new(line.as_bytes());
    enter(&mut json, "state")?;
    enter(&mut json, "updates")?;
    let (start, mut updated) = (json.current_index(), Vec::new());
    let mut has_more = json.next_array().ok()?.is_some();
    while has_more {
        limits::ENTITIES.check(updated.len() + 1).ok()?;
        updated.push(update(&mut json, reader, last)?);
        has_more = json.array_step().ok()?.is_some();
    }
    Some((updated, [&line[..start], "[]", &line[json.current_index()..]].concat()))
}

/// Moves from the start of an object to the value of one of its keys.
fn enter(json: &mut Jiter<'_>, wanted: &str) -> Option<()> {
    let mut is_found = json.next_object().ok()?? == wanted;
    while !is_found {
        json.next_skip().ok()?;
        is_found = json.next_key().ok()?? == wanted;
    }
    Some(())
}

fn update(json: &mut Jiter<'_>, reader: &mut EntityReader, last: &State) -> Option<Arc<Entity>> {
    if json.next_object_bytes().ok()?? != b"id" {
        return None;
    }
    let before = match json.peek().ok()? {
        Peek::String => last.find(json.known_str().ok()?)?,
        peek => last.entity(&Value::Number(number(json, peek)?).as_id()?)?,
    };
    let (record, mut axes) = (&mut reader.reader, [None; 3]);
    record.fields.values.clear();
    while let Some(key) = json.next_key().ok()? {
        match key.as_bytes() {
            b"id" | b"kind" => return None,
            [axis @ b'x'..=b'z'] => {
                let (axis, peek) = (usize::from(axis - b'x'), json.peek().ok()?);
                axes[axis].get_or_insert(number(json, peek)?);
            }
            _ => {
                limits::ATTRIBUTES.check(record.fields.values.len() + 1).ok()?;
                // The key borrows from the parser, so it is stored before its value is read.
                record.fields.push(key, Value::Null, &mut record.known);
                *record.fields.values.last_mut()? = value(json, &mut record.known)?;
            }
        }
    }
    reader.updated(before, None, axes).ok()
}

fn value(json: &mut Jiter<'_>, known: &mut NameInterner) -> Option<Value> {
    Some(match json.peek().ok()? {
        Peek::String => Value::Text(known.intern(json.known_str().ok()?)),
        peek @ (Peek::True | Peek::False) => Value::Bool(json.known_bool(peek).ok()?),
        Peek::Null => json.known_null().ok().map(|()| Value::Null)?,
        peek => Value::Number(number(json, peek)?),
    })
}

/// `None` for a number whose meaning depends on whether it was written with a point.
#[inline]
fn number(json: &mut Jiter<'_>, peek: Peek) -> Option<f64> {
    let number = json.known_float(peek).ok()?;
    let is_negative_zero = number == 0.0 && number.is_sign_negative();
    (number.abs() < MAX_EXACT_INTEGER as f64 && !is_negative_zero).then_some(number)
}
