use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use jsonschema::Validator;
use serde_json::Value as Json;

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn frozen_folder() -> PathBuf {
    in_project("tests/frozen/files")
}

pub fn frozen(name: &str) -> String {
    fs::read_to_string(frozen_folder().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Every file in a folder and beneath it.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// Each format that the source declares, with its newest version.
pub fn formats() -> BTreeMap<String, u32> {
    let mut formats = BTreeMap::new();
    for path in files_in(&in_project("src")) {
        for declared in fs::read_to_string(path).unwrap().split("Format { kind: \"").skip(1) {
            let (kind, rest) = declared.split_once("\", version: ").unwrap();
            formats.insert(kind.into(), rest.split(' ').next().unwrap().parse().unwrap());
        }
    }
    assert!(formats.contains_key("game"), "formats are no longer declared as this test expects");
    formats
}

/// The frozen file of a format's version.
pub fn specimen(kind: &str, version: u32) -> String {
    frozen(&format!(
        "{kind}-{version}.{}",
        if ["trace", "journal"].contains(&kind) { "jsonl" } else { "json" }
    ))
}

/// That file, and any others with its tag.
pub fn specimens(kind: &str, version: u32) -> Vec<String> {
    let texts =
        files_in(&frozen_folder()).into_iter().map(|path| fs::read_to_string(path).unwrap());
    texts
        .filter(|text| {
            text.starts_with('{')
                && values(text)[0]["format"] == format!("playact-{kind}/{version}")
        })
        .collect()
}

/// A document, or each line of JSON Lines.
pub fn values(text: &str) -> Vec<Json> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

/// A frozen conversation: each request, with the reply that it is to get.
pub fn conversation(name: &str) -> Vec<(Json, Json)> {
    let text = frozen(name);
    let side = |mark| text.lines().filter_map(move |line| line.strip_prefix(mark)).flat_map(values);
    side("> ").zip(side("< ")).collect()
}

pub fn schema(name: &str) -> Json {
    let text = fs::read_to_string(in_project(&format!("docs/schemas/{name}.schema.json")));
    serde_json::from_str(
        &text.unwrap_or_else(|_| panic!("{name} has no schema; see docs/contributing.md")),
    )
    .unwrap()
}

pub fn validator(name: &str) -> Validator {
    jsonschema::validator_for(&schema(name)).unwrap()
}

#[track_caller]
pub fn assert_valid(validator: &Validator, value: &Json, what: impl std::fmt::Display) {
    if let Err(error) = validator.validate(value) {
        panic!("{what}, at {}: {error}", error.instance_path());
    }
}

/// Holds that all of `old` is in `new`, which may have further fields.
#[track_caller]
pub fn assert_kept(old: &Json, new: &Json, pointer: &str) {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            for (name, value) in old {
                let kept = new.get(name).unwrap_or_else(|| panic!("{pointer}/{name} is lost"));
                assert_kept(value, kept, &format!("{pointer}/{name}"));
            }
        }
        (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{pointer}/{index}"));
            }
        }
        (Json::Number(old), Json::Number(new)) => {
            assert!(
                (old.as_f64().unwrap() - new.as_f64().unwrap()).abs() < 1e-9,
                "{pointer}: {old} became {new}"
            );
        }
        _ => assert_eq!(old, new, "{pointer}"),
    }
}

/// The JSON pointer of every value within another. Of those that differ only in their indices, the first.
pub fn pointers(value: &Json) -> Vec<String> {
    fn walk(value: &Json, pointer: String, shape: String, found: &mut BTreeMap<String, String>) {
        for (name, part) in value.as_object().into_iter().flatten() {
            walk(part, format!("{pointer}/{name}"), format!("{shape}/{name}"), found);
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            walk(item, format!("{pointer}/{index}"), format!("{shape}/*"), found);
        }
        found.entry(shape).or_insert(pointer);
    }

    let mut found = BTreeMap::new();
    walk(value, String::new(), String::new(), &mut found);
    found.into_values().collect()
}
