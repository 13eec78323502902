//! What a file names is found anywhere in its project, and nowhere else.

use playact::internal::project::PathScope;
use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::json;

use super::{put, sample};
use crate::{
    program::{Folder, assert_mentions},
    seeded::config,
};

/// `project`, and beside it sound files that would be read if only they could be reached.
fn neighbourhood() -> Folder {
    let folder = Folder::new();
    for place in ["", "project/", "project-2/", "project/stories/", "project/stories/island/"] {
        put(&folder, &format!("{place}domain.pddl"), sample("assets/stories/island/domain.pddl"));
    }
    put(
        &folder,
        "project/stories/island/problem.pddl",
        sample("assets/stories/island/problem.pddl"),
    );
    put(
        &folder,
        "project/behaviors/inner.library.json",
        sample("assets/patterns/patterns.library.json"),
    );
    put(&folder, "outer.library.json", sample("assets/patterns/patterns.library.json"));
    folder
}

fn plan(folder: &Folder, story: &str, domain: &str) -> crate::program::Finished {
    put(
        folder,
        story,
        json!({"format": "playact-story/1", "domain": domain, "problem": "problem.pddl"})
            .to_string(),
    );
    folder.run(&format!("story plan {story}"))
}

const STORY: &str = "project/stories/island/a.story.json";

#[test]
fn a_story_takes_its_pddl_from_its_project_alone() {
    let folder = neighbourhood();
    for domain in [
        "domain.pddl",
        ".\\domain.pddl",
        "../domain.pddl",
        "..\\..\\domain.pddl",
        "../island//domain.pddl",
    ] {
        plan(&folder, STORY, domain).printed_with(0);
    }
    let absolute = folder.file("project/domain.pddl");
    for domain in [
        "../../../domain.pddl",
        "..\\..\\..\\domain.pddl",
        "../../../project-2/domain.pddl",
        "../../../missing.pddl",
        absolute.to_str().unwrap(),
        "C:\\domain.pddl",
        "c:domain.pddl",
        "\\\\server\\share\\domain.pddl",
        "\\\\?\\C:\\domain.pddl",
        ".. /domain.pddl",
        "NUL.pddl",
        "domain.pddl\0",
    ] {
        assert_mentions(
            &plan(&folder, STORY, domain).printed_with(2),
            &["a.story.json: \"domain\"", "outside the project"],
        );
    }
}

#[test]
fn a_file_in_no_project_reaches_only_into_its_own_folder() {
    let folder = neighbourhood();
    put(&folder, "project-2/problem.pddl", sample("assets/stories/island/problem.pddl"));
    plan(&folder, "project-2/a.story.json", "domain.pddl").printed_with(0);
    assert_mentions(
        &plan(&folder, "project-2/a.story.json", "../domain.pddl").printed_with(2),
        &["outside"],
    );
    // A folder of stories does not make a project of whatever is around it.
    std::fs::remove_dir_all(folder.file("project/behaviors")).unwrap();
    plan(&folder, STORY, "../domain.pddl").printed_with(0);
    assert_mentions(&plan(&folder, STORY, "../../domain.pddl").printed_with(2), &["outside"]);
}

#[test]
fn a_scene_takes_its_library_from_its_project_alone() {
    let folder = neighbourhood();
    let check = |library: &str| {
        let named = format!(r#""library": {}, "known""#, json!(library));
        let scene = sample("assets/scenes/guard-post.scene.json").replacen(r#""known""#, &named, 1);
        put(&folder, "project/scenes/post.scene.json", scene);
        crate::program::run(&folder.file("project/scenes"), "cast check post.scene.json")
    };
    for library in ["inner", "../behaviors/inner.library.json", "..\\behaviors\\inner.library.json"]
    {
        check(library).printed_with(0);
    }
    for library in [
        "../../outer",
        "../../outer.library.json",
        folder.file("outer.library.json").to_str().unwrap(),
    ] {
        assert_mentions(&check(library).printed_with(2), &["\"library\"", "outside the project"]);
    }
}

#[test]
fn checking_a_trace_tells_of_an_image_outside_its_project() {
    let folder = neighbourhood();
    let check = |image: &str| {
        let entry = json!({"time": 0, "state": {"entities": []}, "image": image});
        put(
            &folder,
            "project/traces/a.trace.jsonl",
            format!("{}\n{entry}\n", json!({"format": "playact-trace/1", "game": "rts"})),
        );
        let done = folder.run("check project/traces/a.trace.jsonl");
        done.output + &done.errors
    };
    assert!(!check("..\\domain.pddl").contains("domain.pddl"));
    assert_mentions(&check("../lost.png"), &["line 2: the image ../lost.png is missing"]);
    assert_mentions(
        &check("../../domain.pddl"),
        &["line 2: the path \"../../domain.pddl\" leads outside the project"],
    );
}

/// Making a link on Windows takes a privilege.
#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_project() {
    let folder = neighbourhood();
    for (link, target) in [
        ("near.pddl", "../../domain.pddl"),
        ("far.pddl", "../../../domain.pddl"),
        ("out", "../../../project-2"),
    ] {
        std::os::unix::fs::symlink(target, folder.file("project/stories/island").join(link))
            .unwrap();
    }
    plan(&folder, STORY, "near.pddl").printed_with(0);
    for domain in ["far.pddl", "out/domain.pddl", "out/../domain.pddl", "out/missing.pddl"] {
        assert_mentions(&plan(&folder, STORY, domain).printed_with(2), &["outside the project"]);
    }
    std::os::unix::fs::symlink("project", folder.file("alias")).unwrap();
    plan(&folder, "alias/stories/island/a.story.json", "../../domain.pddl").printed_with(0);
}

#[test]
fn whatever_is_found_lies_in_the_project() {
    let folder = neighbourhood();
    let project = folder.file("project");
    let reach = PathScope::within(&project, &folder.file(STORY));
    let parts = select(vec![
        "..",
        "..",
        "..",
        ".",
        "",
        "project",
        "project-2",
        "stories",
        "domain.pddl",
        "C:",
        "...",
    ]);
    proptest!(config(2000), |(parts in vec((parts, select(vec!["/", "\\"])), 0..7))| {
        let name: String = parts.iter().flat_map(|(part, separator)| [*part, *separator]).collect();
        match reach.find(&name) {
            Ok(path) => prop_assert!(path.starts_with(&project) && path.iter().all(|part| part != ".."), "{:?}", path),
            Err(error) => prop_assert!(error.cause().contains("outside the project")),
        }
    });
}
