//! A schema and its reader agree. Each part of a frozen file is spoilt in turn, and both are asked.

use playact::Error;
use serde_json::{Value as Json, json};

use super::{
    fixture::{pointers, specimen, validator, values},
    rewriting::rewriters,
};

/// The value with one part removed, given another type, or given a field that means nothing.
pub fn spoilt(value: &Json) -> Vec<(String, Json)> {
    let mut all = Vec::new();
    for pointer in pointers(value) {
        let mut spoil = |how: String, at: &str, change: &dyn Fn(&mut Json)| {
            let mut copy = value.clone();
            change(copy.pointer_mut(at).unwrap());
            all.push((format!("{pointer} {how}"), copy));
        };
        if value.pointer(&pointer).unwrap().is_object() {
            spoil("with a stranger".into(), &pointer, &|object| object["stranger"] = json!(true));
        }
        let Some((owner, name)) = pointer.rsplit_once('/') else { continue };
        if value.pointer(owner).unwrap().is_object() {
            spoil("removed".into(), owner, &|owner| {
                drop(owner.as_object_mut().unwrap().shift_remove(name))
            });
        }
        for other in [json!(null), json!(true), json!(-1), json!(0.5), json!("abc"), json!({})] {
            spoil(format!("as {other}"), &pointer, &|value| *value = other.clone());
        }
    }
    all
}

/// What a reader takes, the schema must. What a reader refuses for its shape, and not its sense, the schema must too.
pub fn disagreement<T>(read: Result<T, Error>, is_valid: bool) -> Option<String> {
    let of_shape = [
        "invalid ",
        "missing field",
        "unknown field",
        "unknown variant",
        "whole number",
        "\"format\"",
    ];
    match read.err().map(|error| error.to_string()) {
        None if !is_valid => Some("is read, and the schema refuses it".into()),
        Some(error) if is_valid && of_shape.iter().any(|words| error.contains(words)) => {
            Some(format!("fits the schema, and is refused: {error}"))
        }
        _ => None,
    }
}

#[test]
fn a_schema_and_its_reader_take_the_same_shapes() {
    let mut found = Vec::new();
    for (kind, version, rewrite) in rewriters() {
        let (validator, lines) = (validator(&kind), values(&specimen(&kind, version)));
        for (number, line) in lines.iter().enumerate() {
            // The library within a cast is tried as a library.
            for (how, spoilt) in
                spoilt(line).into_iter().filter(|(how, _)| !how.starts_with("/library/"))
            {
                let text: String = lines[..number]
                    .iter()
                    .chain([&spoilt])
                    .map(|line| format!("{line}\n"))
                    .collect();
                let fault = disagreement(rewrite(&text), validator.is_valid(&spoilt));
                found.extend(fault.map(|fault| format!("{kind}: {how} {fault}")));
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn typical_mistakes_are_refused() {
    let mistakes = [
        ("game", "/format", Some(json!("playact-trace/1"))),
        ("game", "/name", None),
        ("game", "/actions/0/params/0/type", Some(json!("thing"))),
        ("game", "/goals/0/success", Some(json!(true))),
        ("trace", "/game", None),
        ("library", "/behaviors/0/id", Some(json!("first"))),
        ("cast", "/library/format", Some(json!("playact-library/99"))),
        ("cast", "/cast/roles/0/behaviors/1/priority", Some(json!(256))),
        ("pin", "/moments", Some(json!([]))),
        ("pin", "/moments/0/state/entities/0/kind", None),
        ("pin", "/moments/0/state/entities/0/x", Some(json!("left"))),
        ("pin", "/moments/0/state/entities/0/y", Some(json!({"metres": 9}))),
        ("scene", "/things/0/at", Some(json!([1]))),
        ("scene", "/drama/player", None),
        ("story", "/failure_modes/eat", Some(json!("find-it-sour"))),
        ("drama", "/actions/0/does", Some(json!("force"))),
        ("grid", "/seeds", Some(json!(0))),
        ("scores", "/games/0/side", Some(json!(2))),
        ("settings", "/layouts/Annotate", Some(json!("wide"))),
        ("journal", "/format", Some(json!("playact-journal/3"))),
        ("leverage", "/complexity/trees", None),
    ];
    for (kind, pointer, other) in mistakes {
        let mut file = values(&specimen(kind, 1)).remove(0);
        let (owner, name) = pointer.rsplit_once('/').unwrap();
        let owner = file.pointer_mut(owner).unwrap().as_object_mut().unwrap();
        owner.shift_remove(name).unwrap();
        owner.extend(other.map(|other| (name.into(), other)));
        assert!(!validator(kind).is_valid(&file), "{kind}: {pointer}");
    }
}
