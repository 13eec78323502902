//! The schemas in docs/schemas are current and complete, and every file that we ship or write fits its own.

use std::{fs, sync::Arc};

use playact::internal::project::Edit;
use serde_json::{Value as Json, json};

use super::{
    fixture::{
        assert_valid, files_in, formats, frozen, in_project, pointers, schema, specimen, validator,
        values,
    },
    journal::{farm, open},
    rewriting::rewriters,
};
use crate::program::{Folder, assert_mentions};

const REMAKE: &str =
    "if the change is meant, and old files still open, run: cargo run -- schema -o docs/schemas";

#[test]
fn the_committed_schemas_are_those_of_the_types() {
    let folder = Folder::new();
    folder.run("schema -o made").printed_with(0);
    let (made, kept) = (files_in(&folder.file("made")), in_project("docs/schemas"));
    for path in &made {
        let name = path.file_name().unwrap();
        let [new, old] = [path, &kept.join(name)]
            .map(|path| values(&fs::read_to_string(path).unwrap_or_default()));
        assert!(new == old, "docs/schemas/{} is stale; {REMAKE}", name.display());
    }
    // A build without the window lacks the window's three.
    let lacking = if cfg!(feature = "ide") { 0 } else { 3 };
    assert_eq!(made.len() + lacking, files_in(&kept).len(), "docs/schemas has a file too many");
}

#[test]
fn every_format_has_a_schema_with_its_tag_and_a_line_in_the_manual() {
    let manual = fs::read_to_string(in_project("docs/reference/formats.md")).unwrap();
    for (kind, version) in formats() {
        let tag = format!("playact-{kind}/{version}");
        assert!(
            schema(&kind).to_string().contains(&format!("\"const\":\"{tag}\"")),
            "{tag}: {REMAKE}"
        );
        assert!(
            manual.contains(&format!("`{tag}`")),
            "docs/reference/formats.md does not list {tag}"
        );
    }
    for path in files_in(&in_project("docs/schemas")) {
        let link = format!("(../schemas/{})", path.file_name().unwrap().display());
        assert!(manual.contains(&link), "docs/reference/formats.md has no link {link}");
    }
}

#[test]
fn schemas_are_sound_and_stand_alone() {
    for path in files_in(&in_project("docs/schemas")) {
        let schema = values(&fs::read_to_string(&path).unwrap()).remove(0);
        assert!(jsonschema::meta::is_valid(&schema) && schema.get("$id").is_none(), "{path:?}");
        for pointer in pointers(&schema).iter().filter(|pointer| pointer.ends_with("/$ref")) {
            let target =
                schema.pointer(pointer).and_then(Json::as_str).and_then(|it| it.strip_prefix('#'));
            assert!(
                target.and_then(|target| schema.pointer(target)).is_some(),
                "{path:?}: {pointer}"
            );
        }
        // Two types of one name get a number, which tells a reader nothing and moves when either does.
        let mut names = schema["definitions"].as_object().into_iter().flat_map(|it| it.keys());
        assert_eq!(names.find(|name| name.ends_with(char::is_numeric)), None, "{path:?}");
    }
}

#[test]
fn every_shipped_and_frozen_file_fits_its_schema() {
    let folders = ["assets", "behaviors", "traces", "examples", "tests/frozen/files"];
    let mut paths: Vec<_> =
        folders.iter().flat_map(|folder| files_in(&in_project(folder))).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|ending| ending == "json" || ending == "jsonl")
    });
    let texts: Vec<_> =
        paths.iter().map(|path| (path, values(&fs::read_to_string(path).unwrap()))).collect();
    for (kind, version) in formats() {
        let (validator, tag) = (validator(&kind), format!("playact-{kind}/{version}"));
        let own: Vec<_> = texts.iter().filter(|(_, values)| values[0]["format"] == tag).collect();
        assert!(!own.is_empty(), "{tag}");
        for (path, values) in own {
            for value in values {
                assert_valid(&validator, value, path.display());
            }
        }
    }
}

#[test]
fn the_command_lists_prints_and_writes() {
    let folder = Folder::new();
    assert_mentions(&folder.run("schema").printed_with(0), &["game ", "drama-save ", "request "]);
    for name in ["game", "playact-game/1"] {
        assert_eq!(values(&folder.run(&format!("schema {name}")).output), [schema("game")]);
    }
    folder.run("schema pin -o one").printed_with(0);
    assert_eq!(files_in(&folder.file("one")), [folder.file("one/pin.schema.json")]);
    for name in ["gmae", "playact-game/99"] {
        assert_mentions(
            &folder.run(&format!("schema {name}")).printed_with(2),
            &[name, "game, trace"],
        );
    }
}

fn naming_its_schema(text: &str) -> String {
    text.replacen('{', "{\"$schema\": \"schemas/own.schema.json\",", 1)
}

#[test]
fn any_file_may_name_its_schema() {
    for (kind, version, rewrite) in rewriters() {
        let text = naming_its_schema(&specimen(&kind, version));
        assert_eq!(rewrite(&text).err(), None, "{kind}");
        assert_valid(&validator(&kind), &values(&text)[0], &kind);
    }
    let folder = Folder::new();
    for name in &["story-1.domain.pddl", "story-1.problem.pddl"] {
        folder.write(name, frozen(name));
    }
    for (kind, check) in
        [("game", "check"), ("drama", "check"), ("scene", "stage check"), ("story", "story check")]
    {
        let [plain, naming] =
            [specimen(kind, 1), naming_its_schema(&specimen(kind, 1))].map(|text| {
                folder.write("file.json", text);
                folder.run(&format!("{check} file.json")).printed_with(0)
            });
        assert_eq!(plain, naming);
    }
}

#[test]
fn a_project_keeps_the_schema_that_a_file_names() {
    let folder = farm();
    folder.write("farm/farm.game.json", naming_its_schema(&frozen("game-1.json")));
    let mut project = open(&folder);
    let mut game = (**project.game()).clone();
    game.goals[0].about = "All of it.".into();
    project.edit(
        "describe",
        Edit::Game { path: project.folder().join("farm.game.json"), game: Arc::new(game) },
    );
    project.pending_saves()();
    let saved = values(&folder.read("farm/farm.game.json")).remove(0);
    assert_eq!(
        [&saved["$schema"], &saved["goals"][0]["about"]],
        [&json!("schemas/own.schema.json"), &json!("All of it.")]
    );
}
