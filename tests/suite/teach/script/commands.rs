//! `apply`, `edits`, and `check` on scripts.

use super::{rules, tending};
use crate::{program, teach::fixture::assert_mentions};

const LEARN: &str =
    "learn --game farm.game.json friday.trace.jsonl monday.trace.jsonl -o farm.library.json";

struct Folder(program::Folder);

impl Folder {
    fn new() -> Self {
        let folder = Self(program::Folder::new());
        folder.write("farm.game.json", &rules().game.to_json());
        folder
            .write("friday.trace.jsonl", &tending("friday", &["Water", "Weed", "Pick"]).to_jsonl());
        folder.write("monday.trace.jsonl", &tending("monday", &["Water", "Pick"]).to_jsonl());
        folder.run(LEARN, 0);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(name, text);
    }

    /// All that it printed, on either stream.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> String {
        self.0.run(arguments).printed_with(code)
    }

    fn show(&self) -> String {
        self.run("show farm.library.json", 0)
    }
}

#[test]
fn an_edited_script_is_applied_outlasts_learning_and_is_taken_back() {
    let folder = Folder::new();
    let learned = folder.show();
    folder.write("farm.txt", &learned.replace("Pick(crop)", "if crop.wet: Pick(crop)"));
    assert_mentions(
        &folder.run("apply farm.txt farm.library.json", 0),
        &["2 behaviors with 1 edit"],
    );
    folder.run(LEARN, 0);
    assert_mentions(&folder.show(), &["if crop.wet: Pick(crop)", "# edited"]);
    assert_eq!(
        folder.run("edits farm.library.json", 0),
        "1. set the guard of Pick(crop) to crop.wet, in Tend\n"
    );
    assert_mentions(
        &folder.run("edits farm.library.json --revert 2", 2),
        &["farm.library.json: there is no edit 2"],
    );
    folder.run("edits farm.library.json --revert 1", 0);
    assert_eq!(folder.show(), learned);
}

#[test]
fn a_case_is_switched_off_by_its_id() {
    let folder = Folder::new();
    let cases = folder.run("edits farm.library.json --cases", 0);
    let id = &cases.lines().find(|line| line.contains("Tend(bean) in friday")).unwrap()[..12];
    folder.run(&format!("edits farm.library.json --case-off {id}"), 0);
    assert_mentions(
        &folder.run("check farm.library.json", 0),
        &["a case that is now off; learn again"],
    );
    folder.run(LEARN, 0);
    assert!(!folder.show().contains("Weed"));
    assert_mentions(
        &folder.run("edits farm.library.json --case-off abc", 2),
        &["no case 000000000abc"],
    );
}

#[test]
fn a_library_is_made_from_a_script_and_a_game() {
    let folder = Folder::new();
    folder.write("new.txt", "behavior Harvest()\n  Salute()\n");
    assert_mentions(
        &folder.run("apply new.txt new.library.json", 2),
        &["new.library.json: ", "--game"],
    );
    let said = folder.run("apply new.txt new.library.json --game farm.game.json", 0);
    assert_mentions(
        &said,
        &["warning: new.library.json: behavior Harvest, Salute(): the goal Salute has no behavior"],
    );
    assert_mentions(&folder.run("show new.library.json", 0), &["behavior Harvest()", "# written"]);
    folder.write("idle.txt", "script 1 for rts\n");
    folder.run("apply idle.txt idle.library.json", 0);
}

#[test]
fn a_bad_script_has_all_its_faults_named_and_changes_nothing() {
    let folder = Folder::new();
    let learned = folder.show();
    folder.write("bad.txt", "behavior Tend(crop)\n  Fly()\n  Pick(corp)\n");
    for command in [
        "apply bad.txt farm.library.json",
        "check bad.txt farm.library.json",
        "check bad.txt --game farm.game.json",
    ] {
        assert_mentions(
            &folder.run(command, 2),
            &["bad.txt: line 2, column 3: ", "bad.txt: line 3, column 8: corp is"],
        );
    }
    assert_mentions(&folder.run("check bad.txt", 2), &["give its game file"]);
    assert_mentions(&folder.run("apply farm.library.json bad.txt", 2), &["the script comes first"]);
    folder.write("empty.txt", "\n");
    folder.run("apply empty.txt farm.library.json", 2);
    assert_eq!(folder.show(), learned);
}

#[test]
fn check_reads_a_drama_beside_a_library() {
    let folder = Folder::new();
    folder.write("bad.drama.json", "{\"format\": \"playact-drama/9\"}");
    assert_mentions(
        &folder.run("check farm.library.json bad.drama.json", 2),
        &["bad.drama.json: ", "newer than"],
    );
}

#[test]
fn check_warns_of_a_script_by_its_lines() {
    let folder = Folder::new();
    folder.write("odd.txt", "behavior Harvest()\n  if false: Wave()\n  Pick(any plnt)\n");
    for others in ["farm.library.json", "farm.game.json monday.trace.jsonl"] {
        let said = folder.run(&format!("check odd.txt {others}"), 0);
        assert_mentions(
            &said,
            &["odd.txt: line 2: it can never start", "odd.txt: line 3: ", "the kind plnt"],
        );
    }
}
