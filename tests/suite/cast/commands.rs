use std::{fs, path::Path};

use assert_cmd::cargo::cargo_bin_cmd;
use playact::internal::{
    project::files,
    sandbox::casting::patterns::{self, GUARD_POST_FILE},
};
use serde_json::Value as Json;

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn playact(folder: &Path, args: &str, input: &str) -> Run {
    let output =
        cargo_bin_cmd!("playact").current_dir(folder).args(args.split(' ')).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// A folder that holds only a copy of the guard post, with one piece of text replaced.
fn copy_with(old: &str, new: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert!(GUARD_POST_FILE.contains(old));
    fs::write(folder.path().join("post.json"), GUARD_POST_FILE.replacen(old, new, 1)).unwrap();
    folder
}

#[test]
fn simulate_prints_a_line_an_event_and_the_same_for_the_same_seed() {
    let folder = copy_with("", "");
    let [first, again, other] =
        [1, 1, 2].map(|seed| playact(folder.path(), &format!("cast simulate post.json --ticks 900 --seed {seed}"), ""));
    assert_eq!((first.code, first.err.as_str()), (0, ""));
    assert!(first.out == again.out && first.out != other.out);
    assert!(first.out.starts_with(r#"{"time":0,"actor":"shara","event":"role","name":"Guard"}"#));
    for line in first.out.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()) {
        let collaborates =
            ["Converse-Talk", "Converse-Listen", "Order", "Serve"].contains(&line["name"].as_str().unwrap());
        assert_eq!(line["with"].is_string(), collaborates, "{line}");
    }
}

#[test]
fn a_missing_goal_prop_or_option_is_reported_where_it_stands_and_the_rest_runs() {
    for (old, new, report) in [
        (
            r#""goals": ["GoTo(home)"]"#,
            r#""goals": ["Stroll(home)"]"#,
            "role Neighbour, behavior Return: the library has no goal called Stroll",
        ),
        (
            r#""seat": "bench""#,
            r#""seat": "sofa""#,
            "shara as Guard, option seat: there is no prop or character called sofa",
        ),
        (r#""item": "ruby", "#, "", "shara as Guard, option item: Guard needs it to be set"),
        ("Rest(bed)", "Rest(cot)", "role Relief, behavior Doze: the role has no option or motive called cot"),
    ] {
        let folder = copy_with(old, new);
        let run = playact(folder.path(), "cast simulate post.json --ticks 300", "");
        assert!(run.code == 0 && run.err.starts_with(&format!("warning: post.json: {report}")), "{}", run.err);
        assert!(run.out.contains("Patrol") && run.out.contains("Serve") && !run.out.contains("Flee"));
        let check = playact(folder.path(), "cast check post.json", "");
        assert!(check.code == 1 && check.out.contains(report) && check.out.lines().count() == 1, "{}", check.out);
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place() {
    for (old, new, report) in [
        (r#""once": true"#, r#""onse": true"#, "unknown field `onse`"),
        (r#""known""#, r#""library": "lost.json", "known""#, "\"library\": lost.json is neither"),
    ] {
        let run = playact(copy_with(old, new).path(), "cast simulate post.json --ticks 1", "");
        assert!(run.code == 2 && run.err.starts_with("error: post.json: ") && run.err.contains(report), "{}", run.err);
    }
}

#[test]
fn a_scene_in_a_project_plays_the_library_that_it_names_before_the_built_in_behaviors() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: String| files::write_atomically(&folder.path().join(path), text).unwrap();
    write("scenes/post.scene.json", GUARD_POST_FILE.replacen(r#""known""#, r#""library": "mine", "known""#, 1));
    let mut library = patterns::library();
    library.behaviors.retain(|behavior| behavior.goal == "Order");
    write("behaviors/mine.library.json", library.to_json().replace("An ale, please, ", "Mead, "));
    let run = playact(folder.path(), "cast simulate scenes/post.scene.json --ticks 400 --narrate", "");
    assert!(run.err.contains("Mead, Mabel.") && run.err.contains("There you are, Osric."), "{}", run.err);
}

#[test]
fn an_export_needs_nothing_beside_it_and_never_replaces_its_source() {
    let folder = copy_with("", "");
    assert_eq!(playact(folder.path(), "cast export post.json -o post.json", "").code, 2);
    assert_eq!(playact(folder.path(), "cast export post.json -o post.cast.json", "").code, 0);
    let cast = playact::Cast::from_json(&fs::read_to_string(folder.path().join("post.cast.json")).unwrap()).unwrap();
    assert_eq!((cast.faults(), playact::Troupe::new(&cast).actors().count()), (Vec::new(), 5));
}
