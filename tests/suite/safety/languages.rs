//! Names in any script need no quotes, and give the same result as names in English.

use playact::internal::game::{Expr, Name, did_you_mean};
use serde_json::json;

use super::{put, sample};
use crate::program::{Folder, assert_mentions};

/// With a virama, a tone mark, a non-joiner, a separate accent, a middle dot, and capitals outside ASCII.
const NAMES: [&str; 8] =
    ["नमस्ते", "น้ำ", "می\u{200c}روم", "cafe\u{301}", "col·legi", "Ящик", "荷物", "Ölçü"];

#[test]
fn a_name_in_any_script_is_one_word_of_a_condition() {
    for name in NAMES {
        let text = format!("{name}.{name}");
        let read: Expr = text.parse().unwrap();
        assert_eq!((read.to_string(), read), (text, Expr::Name(name.into()).dot(Name::from(name))));
    }
}

#[test]
fn a_story_is_mediated_the_same_under_other_names() {
    let play = |name: &str| {
        let renamed =
            |text: &str| text.replace("bob", name).replace("refund", &format!("{name}-2"));
        let folder = Folder::new();
        for file in ["island.story.json", "domain.pddl", "problem.pddl"] {
            put(&folder, file, renamed(&sample(&format!("assets/stories/island/{file}"))));
        }
        let lines = renamed("(go bob beach vending)\n(buy bob chips coin vending)\n");
        folder.feed("story play island.story.json --stdio", lines).output
    };
    let plain = play("zed");
    assert!(plain.contains("(zed-2 zed chips"), "{plain}");
    for name in NAMES {
        assert_eq!(play(name), plain.replace("zed", &name.to_lowercase()));
    }
}

/// Checks, and learns from, a trace in which a pot and something of the given kind are there.
fn warnings(kind: &str) -> [String; 2] {
    let folder = Folder::new();
    let goal = json!({"name": "Brew", "success": "count(café) == 0"});
    folder.write(
        "g",
        json!({"format": "playact-game/1", "name": "inn", "actions": [{"name": "Sauté"}], "goals": [goal]}),
    );
    let state = json!({"entities": [{"id": "a", "kind": "pot"}, {"id": "b", "kind": kind}]});
    let entry = json!({"time": 0, "state": state, "actions": [{"actor": "a", "name": "Sauté", "goals": ["Brew()"]}]});
    folder
        .write("t", format!("{}\n{entry}\n", json!({"format": "playact-trace/1", "game": "inn"})));
    ["check g t", "learn --game g t -o l"].map(|arguments| folder.run(arguments).printed_with(0))
}

#[test]
fn names_that_only_look_the_same_are_told_of() {
    assert!(warnings("café").iter().all(|printed| !printed.contains("differ only")));
    for (kind, cause) in
        [("cafe\u{301}", "an accent"), ("café\u{a0}", "spaces"), ("Pot", "letter case")]
    {
        for printed in &warnings(kind) {
            assert_mentions(printed, &["two kinds", cause]);
        }
    }
    assert_mentions(
        &did_you_mean("Saute\u{301}", ["Boil", "Sauté"]),
        &["did you mean Sauté?", "an accent"],
    );
    assert_eq!(did_you_mean("Saute\u{301}", ["Boil", "Purée"]), "the choices are Boil, Purée");
}

#[test]
fn a_message_shows_what_a_terminal_would_act_on() {
    let message = "a\u{1b}[2J\nb".parse::<Expr>().unwrap_err().to_string();
    assert_mentions(&message, &["a\\u{1b}[2J\\nb"]);
}
