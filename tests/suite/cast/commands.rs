use std::fs;

use playact::internal::sandbox::casting::patterns::{self, GUARD_POST_FILE};
use serde_json::Value as Json;

use crate::program;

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
    let [first, again, other] = [1, 1, 2].map(|seed| {
        program::run(folder.path(), &format!("cast simulate post.json --ticks 900 --seed {seed}"))
    });
    assert_eq!((first.code, first.errors.as_str()), (0, ""));
    assert!(first.output == again.output && first.output != other.output);
    assert!(
        first.output.starts_with(r#"{"time":0,"actor":"shara","event":"role","name":"Guard"}"#)
    );
    for line in first.output.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()) {
        let collaborates = ["Converse-Talk", "Converse-Listen", "Order", "Serve"]
            .contains(&line["name"].as_str().unwrap());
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
        (
            "Rest(bed)",
            "Rest(cot)",
            "role Relief, behavior Doze: the role has no option or motive called cot",
        ),
    ] {
        let folder = copy_with(old, new);
        let run = program::run(folder.path(), "cast simulate post.json --ticks 300");
        assert!(
            run.code == 0 && run.errors.starts_with(&format!("warning: post.json: {report}")),
            "{}",
            run.errors
        );
        assert!(
            run.output.contains("Patrol")
                && run.output.contains("Serve")
                && !run.output.contains("Flee")
        );
        let check = program::run(folder.path(), "cast check post.json");
        assert!(
            check.code == 1 && check.output.contains(report) && check.output.lines().count() == 1,
            "{}",
            check.output
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place() {
    for (old, new, report) in [
        (r#""once": true"#, r#""onse": true"#, "unknown field `onse`"),
        (r#""known""#, r#""library": "lost.json", "known""#, "\"library\": lost.json is neither"),
    ] {
        let run = program::run(copy_with(old, new).path(), "cast simulate post.json --ticks 1");
        assert!(
            run.code == 2
                && run.errors.starts_with("error: post.json: ")
                && run.errors.contains(report),
            "{}",
            run.errors
        );
    }
}

#[test]
fn a_scene_in_a_project_plays_the_library_that_it_names_before_the_built_in_behaviors() {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: String| crate::program::put(&folder.path().join(path), text);
    write(
        "scenes/post.scene.json",
        GUARD_POST_FILE.replacen(r#""known""#, r#""library": "mine", "known""#, 1),
    );
    let mut library = patterns::library();
    library.behaviors.retain(|behavior| behavior.goal == "Order");
    write("behaviors/mine.library.json", library.to_json().replace("An ale, please, ", "Mead, "));
    let run =
        program::run(folder.path(), "cast simulate scenes/post.scene.json --ticks 400 --narrate");
    assert!(
        run.errors.contains("Mead, Mabel.") && run.errors.contains("There you are, Osric."),
        "{}",
        run.errors
    );
}

#[test]
fn an_export_needs_nothing_beside_it_and_never_replaces_its_source() {
    let folder = copy_with("", "");
    assert_eq!(program::run(folder.path(), "cast export post.json -o post.json").code, 2);
    assert_eq!(program::run(folder.path(), "cast export post.json -o post.cast.json").code, 0);
    let cast = playact::Cast::from_json(
        &fs::read_to_string(folder.path().join("post.cast.json")).unwrap(),
    )
    .unwrap();
    assert_eq!((cast.faults(), playact::Troupe::new(&cast).actors().count()), (Vec::new(), 5));
}
