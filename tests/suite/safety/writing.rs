//! Every command that writes a file keeps the same rules.

use std::{
    fs::{self, File},
    io::Write,
};

use playact::internal::project::{FileKind, Output};

use super::{
    farm::{self, LIBRARY, TRACES},
    put, sample,
};
use crate::program::{Folder, assert_mentions};

/// Each makes the file beside it from other files.
const MAKERS: [(&str, &str); 15] = [
    ("apply edit.txt l.library.json -o out", "out"),
    ("export l.library.json -o out", "out"),
    ("export l.library.json --shipping -o out", "out"),
    ("export l.library.json --format script -o out", "out"),
    ("export l.library.json --format dot -o out", "out"),
    ("export l.library.json --format svg -o out", "out"),
    (
        "import day.csv --all-players --dash none --decimal comma --game farm.game.json -o out",
        "out",
    ),
    ("import duel.xml --player 0 -o out", "out"),
    ("annotations export a.trace.jsonl -o out", "out"),
    ("annotations import a.trace.jsonl goals.csv -o out", "out"),
    ("demonstrate worker-rush -o out", "out"),
    ("stage demonstrate vault.scene.json vault.lessons.json -o dir", "dir/theft.trace.jsonl"),
    ("cast export farm.cast.json -o out", "out"),
    ("drama compile well.drama.json --stories 20 --budget 100 -o out", "out"),
    (
        "drama leverage well.drama.json --stories 20 --runs 20 --budget 100 --leaf-sizes 2 -o dir",
        "dir/quality.svg",
    ),
];

/// Each writes a new version of the file beside it.
const UPDATERS: [(&str, &str); 6] = [
    ("learn --game farm.game.json a.trace.jsonl -o l.library.json", LIBRARY),
    ("apply other.txt l.library.json", LIBRARY),
    ("edits l.library.json --revert 1", LIBRARY),
    ("annotations import a.trace.jsonl goals.csv", "a.trace.jsonl"),
    (
        "rehearse rush.library.json --maps meadow-8 --opponents passive --remember",
        "rush.library.json",
    ),
    ("schema game -o dir", "dir/game.schema.json"),
];

fn inputs() -> Folder {
    let folder = farm::learned();
    for name in [
        "day.csv",
        "duel.xml",
        "vault.scene.json",
        "vault.lessons.json",
        "farm.cast.json",
        "well.drama.json",
    ] {
        folder.write(name, sample(&format!("tests/frozen/programs/{name}")));
    }
    folder.write("rush.library.json", sample("behaviors/light-rush.library.json"));
    farm::edit(&folder, |script| script + "\nbehavior Sow()\n  Wait(4711)\n");
    folder.write("other.txt", folder.read("edit.txt").replace("4711", "12"));
    folder.write(
        "goals.csv",
        folder.run("annotations export a.trace.jsonl").output.replacen(" Tend(p01)", "", 1),
    );
    folder.run("schema game -o dir").printed_with(0);
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, command: &str, file: &str, cause: &str) {
    let before = fs::read(folder.file(file)).unwrap();
    let refusal = folder.run(command);
    assert_eq!(refusal.code, 2, "{command}: {}", refusal.errors);
    assert_mentions(&refusal.errors, &[file.rsplit('/').next().unwrap(), cause]);
    assert_eq!(fs::read(folder.file(file)).unwrap(), before, "{command}");
}

/// Holds that a command leaves a file of its own kind alone while that is read-only, and while a recorder holds it.
#[track_caller]
fn assert_guards(folder: &Folder, command: &str, file: &str) {
    let path = folder.file(file);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    assert_refused(folder, command, file, "read-only");
    fs::set_permissions(&path, writable).unwrap();

    let recorder = File::options().read(true).append(true).open(&path).unwrap();
    recorder.lock().unwrap();
    assert_refused(folder, command, file, "being recorded");
}

#[test]
fn no_command_replaces_a_file_of_another_kind() {
    let folder = inputs();
    let more = [
        ("learn --game farm.game.json a.trace.jsonl -o out", "out"),
        ("cast learn-patterns -o out", "out"),
        UPDATERS[5],
    ];
    for (command, file) in MAKERS.into_iter().chain(more) {
        put(&folder, file, sample("tests/frozen/programs/vault.scene.json"));
        assert_refused(&folder, command, file, "it is a Playact scene");
        if file == "out" {
            put(&folder, file, "My notes.\n");
            assert_refused(&folder, command, file, "another kind");
        }
        fs::remove_file(folder.file(file)).unwrap();
    }
    put(
        &folder,
        UPDATERS[5].1,
        r#"{"$schema": "http://json-schema.org/draft-07/schema#", "title": "My game"}"#,
    );
    assert_refused(&folder, UPDATERS[5].0, UPDATERS[5].1, "another kind");
    assert_refused(
        &folder,
        "export l.library.json --format svg -o a.trace.jsonl",
        "a.trace.jsonl",
        "Playact trace",
    );
}

#[test]
fn what_is_made_anew_keeps_every_older_version_and_spares_a_guarded_file() {
    let folder = inputs();
    for (command, file) in MAKERS {
        folder.run(command).printed_with(0);
        let made = folder.read(file);
        let versions = [("bak", made.clone() + "\n"), ("bak2", made.clone() + "\n\n")];
        for (_, edited) in &versions {
            folder.write(file, edited);
            assert_mentions(&folder.run(command).printed_with(0), &["is kept as"]);
        }
        assert_eq!(folder.read(file), made, "{command}");
        assert_guards(&folder, command, file);
        for (ending, edited) in versions {
            assert_eq!(folder.read(&format!("{file}.{ending}")), edited, "{command}");
            fs::remove_file(folder.file(&format!("{file}.{ending}"))).unwrap();
        }
        fs::remove_file(folder.file(file)).unwrap();
    }
}

#[test]
fn an_update_spares_a_guarded_file() {
    let folder = inputs();
    for (command, file) in UPDATERS {
        assert_guards(&folder, command, file);
    }
}

#[test]
fn no_command_replaces_its_input() {
    let folder = inputs();
    for (command, file) in [
        ("export l.library.json -o ./l.library.json", LIBRARY),
        ("export l.library.json --shipping -o dir/../l.library.json", LIBRARY),
        ("apply edit.txt l.library.json -o edit.txt", "edit.txt"),
        ("annotations export a.trace.jsonl -o a.trace.jsonl", "a.trace.jsonl"),
        ("annotations import a.trace.jsonl goals.csv -o goals.csv", "goals.csv"),
        ("import day.csv -o day.csv", "day.csv"),
        ("cast export farm.cast.json -o farm.cast.json", "farm.cast.json"),
    ] {
        assert_refused(&folder, command, file, "is being read");
    }
}

#[test]
fn a_file_that_changed_or_appeared_meanwhile_is_not_replaced() {
    let folder = Folder::new();
    let path = folder.file("notes.txt");
    for theirs in ["theirs", "theirs, and more"] {
        let output = Output::new(&path, &FileKind::Other, &[]).unwrap();
        folder.write("notes.txt", theirs);
        assert_mentions(
            &output.write("mine").unwrap_err().to_string(),
            &["notes.txt", "changed it meanwhile"],
        );
        assert_eq!(folder.read("notes.txt"), theirs);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "a copy was left behind");
}

/// The many traces keep `learn` at work while the script is applied.
#[test]
fn what_is_applied_while_learn_runs_is_kept() {
    let folder = farm::learned();
    let traces: Vec<String> = (3..200).map(|day| format!("{day}.trace.jsonl")).collect();
    for (day, name) in (3..).zip(&traces) {
        folder.write(name, farm::demonstration(day));
    }
    folder.write("edit.txt", "behavior Sow()\n  Wait(4711)\n");
    let mut learn = crate::program::command(folder.path());
    learn.args(["learn", "--game", "farm.game.json", "-o", LIBRARY]).args(&traces);
    let mut learning = learn
        .stdout(std::process::Stdio::null())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    let applied = folder.run("apply edit.txt l.library.json").code == 0;
    // Whichever comes second either takes the other's work in, or is refused.
    let learned = learning.wait().unwrap().success();
    assert!(applied || learned);
    assert_eq!(farm::show(&folder).contains("4711"), applied);
    assert_eq!(folder.read(LIBRARY).contains("\"199\""), learned);
}

#[cfg(unix)]
#[test]
fn a_link_stays_one_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = farm::learned();
    fs::rename(folder.file(LIBRARY), folder.file("real.json")).unwrap();
    fs::set_permissions(folder.file("real.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.json", folder.file(LIBRARY)).unwrap();
    farm::edit(&folder, |script| script + "\nbehavior Sow()\n  Wait(4711)\n");
    assert!(folder.file(LIBRARY).is_symlink() && folder.read("real.json").contains("4711"));
    assert_eq!(fs::metadata(folder.file("real.json")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_script_from_before_learning_again_does_not_undo_that() {
    let folder = farm::learned();
    folder.write("old.txt", farm::show(&folder));
    farm::learn(&folder, TRACES);
    folder.run("apply old.txt l.library.json").printed_with(0);
    farm::replace_in_sources(&folder, "dry", "thirsty");
    farm::learn(&folder, TRACES);
    let learned = folder.read(LIBRARY);
    assert_mentions(
        &folder.run("apply old.txt l.library.json").printed_with(2),
        &["old.txt: line 1", "printed anew"],
    );
    assert_eq!(folder.read(LIBRARY), learned);
}

#[test]
fn a_script_that_takes_an_edit_back_leaves_a_backup() {
    let folder = farm::learned();
    folder.write("old.txt", farm::show(&folder));
    assert!(
        !farm::edit(&folder, |script| script + "\nbehavior Sow()\n  Wait(4711)\n")
            .contains("kept as")
    );
    folder.run("apply old.txt l.library.json").printed_with(0);
    assert!(
        !farm::show(&folder).contains("4711") && folder.read("l.library.json.bak").contains("4711")
    );
}

#[test]
fn an_older_table_names_the_annotations_that_it_undoes_and_keeps_them() {
    let folder = farm::learned();
    let import = |table: &str| {
        folder.write("goals.csv", table);
        folder.run("annotations import a.trace.jsonl goals.csv").printed_with(0)
    };
    let old = folder.run("annotations export a.trace.jsonl").output;
    assert!(
        !import(&old.replacen("Tend(p01)", "Sow()", 1)).contains("older"),
        "the table is as new as the trace"
    );
    assert!(!folder.file("a.trace.jsonl.bak").exists());
    let newer = folder.read("a.trace.jsonl");
    let said = import(&old);
    assert_mentions(
        &said,
        &["goals.csv: line 2", "older", "Pick(p01)", "from goals Harvest() Sow() back to"],
    );
    assert_eq!(said.matches("older").count(), 1, "{said}");
    assert_eq!(folder.read("a.trace.jsonl.bak"), newer);
}

#[test]
fn a_port_drops_a_web_request_and_serves_the_next_game() {
    let folder = farm::learned();
    for command in ["record --game farm.game.json -o live.trace.jsonl", "serve l.library.json"] {
        let server = folder.listen(command);
        for path in ["/".into(), format!("/{}", "a".repeat(20_000))] {
            let mut page = std::net::TcpStream::connect(("127.0.0.1", server.port)).unwrap();
            let request = format!(
                "POST {path} HTTP/1.1\r\nHost: localhost\r\n\r\n{}",
                farm::demonstration(0)
            );
            // The server may hang up before it has all of it.
            let _ = page.write_all(request.as_bytes());
            assert_eq!(std::io::read_to_string(page).unwrap_or_default(), "", "{command}");
        }
        assert!(!folder.file("live-1.trace.jsonl").exists());
        let answer = server.connect().ask(&crate::outside::fixture::start("Harvest()", &["ann"]));
        assert_eq!(answer["status"], "running", "{command}");
    }
}

#[test]
fn prose_that_speaks_of_a_behavior_is_not_taken_for_a_script() {
    let folder = farm::learned();
    folder.write("notes.md", "# Notes\nWe learned:\n\nbehavior Tend(crop)\n  Pick(crop)\n");
    assert_refused(
        &folder,
        "export l.library.json --format script -o notes.md",
        "notes.md",
        "another kind",
    );
}

#[test]
fn learning_over_a_shipping_export_keeps_it_since_its_edits_cannot_be_handed_on() {
    let folder = farm::learned();
    farm::edit(&folder, |script| script.replace("if crop.dry:", "if crop.x < 4711:"));
    folder.run("export l.library.json --shipping -o s.library.json").printed_with(0);
    folder.run("learn a.trace.jsonl -o s.library.json").printed_with(0);
    assert_mentions(&folder.read("s.library.json.bak"), &["4711"]);
}
