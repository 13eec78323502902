//! What Playact does not use of a file is still there after it has written the file again.

use playact::internal::{
    microrts::read_map,
    project::{Output, unused::carry},
};
use serde_json::{Value as Json, json};

use super::{
    farm::{self, LIBRARY, TRACES},
    sample,
};
use crate::{
    formats::{
        fixture::{assert_kept, specimens, validator},
        rewriting::rewriters,
    },
    program::{Folder, assert_mentions},
};

const FIELD: &str = "tester_note";

/// Gives each object that may have a further field one that says where it is.
fn marked(kind: &str, text: &str) -> Json {
    fn objects(value: &Json, place: String, found: &mut Vec<String>) {
        for (name, it) in value.as_object().into_iter().flatten() {
            objects(it, format!("{place}/{name}"), found);
        }
        for (at, it) in (0..).zip(value.as_array().into_iter().flatten()) {
            objects(it, format!("{place}/{at}"), found);
        }
        found.extend(value.is_object().then_some(place));
    }

    let (mut file, mut places): (Json, _) = (serde_json::from_str(text).unwrap(), Vec::new());
    objects(&file, String::new(), &mut places);
    let (validator, (.., rewrite)) =
        (validator(kind), rewriters().find(|(own, ..)| own == kind).unwrap());
    // Among attributes it is not unused, but another attribute.
    let is_read = |file: &Json| {
        rewrite(&file.to_string()).is_ok_and(|text| text.contains(&format!("{FIELD}.at")))
    };
    for place in places {
        let mut trial = file.clone();
        trial.pointer_mut(&place).unwrap()[FIELD] = json!({"at": place});
        if validator.is_valid(&trial) && !is_read(&trial) {
            file = trial;
        }
    }
    file
}

fn marks(text: &str) -> usize {
    text.matches(FIELD).count()
}

#[test]
fn at_every_level_of_every_document() {
    let is_rewritten = |kind: &str| {
        !["trace", "save", "troupe", "mediator", "drama-save", "lessons"].contains(&kind)
    };
    let mut carried = 0;
    for (kind, version, rewrite) in rewriters().filter(|(kind, ..)| is_rewritten(kind)) {
        for text in specimens(&kind, version) {
            let (folder, mut old) = (Folder::new(), marked(&kind, &rewrite(&text).unwrap()));
            old["$schema"] = json!("my.schema.json");
            folder.write("file.json", &old);
            let new = rewrite(&old.to_string()).unwrap_or_else(|error| panic!("{kind}: {error}"));
            let backup = Output::any(&folder.file("file.json")).update(&new, false).unwrap();
            let written = folder.read("file.json");
            assert_kept(&old, &serde_json::from_str(&written).unwrap(), &kind);
            assert_eq!((backup, rewrite(&written).unwrap()), (None, new), "{kind}");
            carried += marks(&written);
        }
    }
    assert!(carried > 100, "only {carried} objects were tried");
}

#[test]
fn through_every_command_that_writes_a_library() {
    let folder = farm::learned();
    let library = marked("library", &folder.read(LIBRARY)).to_string();
    folder.write(LIBRARY, &library);
    farm::edit(&folder, |script| script + "\nbehavior Sow()\n  Wait(4711)\n");
    for (command, file) in [
        ("apply edit.txt l.library.json -o copy.json", "copy.json"),
        ("export l.library.json -o export.json", "export.json"),
        (&format!("learn --game farm.game.json {TRACES} -o l.library.json"), LIBRARY),
        ("edits l.library.json --revert 1", LIBRARY),
    ] {
        folder.run(command).printed_with(0);
        assert_eq!(marks(&folder.read(file)), marks(&library), "{command}");
    }
    assert!(!folder.file("l.library.json.bak").exists());

    farm::learn(&folder, "a.trace.jsonl");
    assert!(marks(&folder.read(LIBRARY)) < marks(&library));
    assert_eq!(
        marks(&folder.read("l.library.json.bak")),
        marks(&library),
        "those of the cases that are gone"
    );
}

#[test]
fn a_field_stays_with_its_item_when_that_is_moved_or_renamed() {
    let game = |goals: &str| {
        format!("{{\"format\": \"playact-game/1\", \"name\": \"g\", \"goals\": [{goals}]}}")
    };
    let old = game(
        r#"{"name": "A", "ticket": 123456789012345678901234567890}, {"name": "B", "done": false}"#,
    );
    let check = |new: &str, expected: &str, dropped: usize| {
        let new = game(new);
        let carried = carry(&old, &new);
        assert_eq!((&*carried.text, carried.dropped), (&*game(expected), dropped));
    };
    let (a, b) =
        (r#""ticket": 123456789012345678901234567890,"name": "#, r#""done": false,"name": "B""#);
    check(
        r#"{"name": "C"}, {"name": "B"}, {"name": "A"}"#,
        &format!(r#"{{"name": "C"}}, {{{b}}}, {{{a}"A"}}"#),
        0,
    );
    check(r#"{"name": "Z"}, {"name": "B"}"#, &format!(r#"{{{a}"Z"}}, {{{b}}}"#), 0);
    check(r#"{"name": "B"}"#, &format!("{{{b}}}"), 1);
}

#[test]
fn another_spelling_of_a_field_is_not_carried_beside_it() {
    let game = |field: &str| {
        format!(r##"{{"format": "playact-game/1", "kinds": {{"a": {{"{field}": "#102030"}}}}}}"##)
    };
    assert_eq!(carry(&game("color"), &game("colour")).text, game("colour"));
}

#[test]
fn a_map_keeps_its_comments_attributes_and_elements() {
    let plain = sample("tests/frozen/files/map-1.xml");
    let parts = [
        "<!-- Drawn on a napkin. -->",
        "author=\"A &amp; B\"",
        "<tags><tag>small</tag></tags>",
        "hero=\"yes\"",
    ];
    let old = format!("{}\n{plain}", parts[0])
        .replacen(" width", &format!(" {} width", parts[1]), 1)
        .replacen("</units>", &format!("</units>{}", parts[2]), 1)
        .replacen("type=\"Worker\"", &format!("{} type=\"Worker\"", parts[3]), 1);
    let new = plain.replace("resources=\"7\"", "resources=\"9\"");
    let carried = carry(&old, &new);
    assert_mentions(&carried.text, &[&parts[..], &["resources=\"9\""]].concat());
    assert!(carried.dropped == 0 && read_map("map", &carried.text).is_ok());
    assert_eq!(carry(&carried.text, &old).text, old, "what is there already is not doubled");
    let without_workers: Vec<&str> = new.lines().filter(|line| !line.contains("Worker")).collect();
    assert_eq!(carry(&old, &without_workers.join("\n")).dropped, 1);
}
