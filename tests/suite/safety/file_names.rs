//! New files are named so that every system can hold them side by side.

use playact::internal::project::{files, naming};
use proptest::prelude::*;
use serde_json::json;

use super::{odd_text, put, sample};
use crate::{
    program::{Folder, assert_mentions},
    seeded::config,
};

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn any_words_make_one_portable_name(words in odd_text(), times in prop_oneof![Just(1usize), 1..90usize]) {
        let name = naming::file_name(&words.repeat(times));
        prop_assert!(!name.contains(|it: char| it.is_control() || it.is_whitespace() || "<>:\"/\\|?*.".contains(it)));
        prop_assert!(!["", "con", "nul", "com1"].contains(&name.to_lowercase().as_str()) && !name.starts_with('-'));
        let longest = format!("{name}-1000.rehearsal.json.bak1000");
        prop_assert!(longest.len() <= 255);
        prop_assert_eq!(&naming::file_name(&name), &name);
        prop_assert_eq!(&files::stem(format!("{name}.trace.jsonl").as_ref()), &name);
    }
}

#[test]
fn a_name_keeps_its_words_in_any_script() {
    for (words, name) in [
        ("नमस्ते दुनिया", "नमस्ते-दुनिया"),
        ("น้ำ", "น้ำ"),
        ("cafe\u{301}", "café"),
        ("..\\..\\up", "up"),
        ("Aux", "Aux_"),
        ("lpt¹", "lpt¹_"),
        ("console", "console"),
    ] {
        assert_eq!(naming::file_name(words), name);
    }
}

#[test]
fn a_name_is_taken_in_any_letter_case_or_spelling() {
    let folder = Folder::new();
    for name in ["Rush.txt", "RUSH-2.TXT", "cafe\u{301}.txt"] {
        folder.write(name, "");
    }
    for (words, name) in [("rush", "rush-3.txt"), ("CAFÉ", "CAFÉ-2.txt"), ("other", "other.txt")]
    {
        assert_eq!(naming::free_path(folder.path(), words, ".txt", |_| false), folder.file(name));
    }
}

#[test]
fn no_lesson_is_recorded_unless_each_can_have_a_file_of_its_own() {
    let folder = Folder::new();
    put(&folder, "scene.json", sample("assets/scenes/mystery.scene.json"));
    let record = |second: &str| {
        let lessons =
            ["first", second].map(|name| json!({"name": name, "actor": "julian", "lines": []}));
        folder.write("lessons.json", json!({"format": "playact-lessons/1", "lessons": lessons}));
        folder.run("stage demonstrate scene.json lessons.json -o out")
    };
    let long = "𠮷".repeat(64);
    for (name, cause) in [
        ("../a", "only letters"),
        ("FIRST", "an earlier"),
        ("Nul", "a device"),
        (&long, "too long"),
    ] {
        assert_mentions(&record(name).printed_with(2), &["lessons.json: lesson 2", cause]);
        assert!(!folder.file("out").exists());
    }
    record("नमस्ते 2").printed_with(0);
    assert!(folder.file("out/नमस्ते 2.trace.jsonl").is_file());
}
