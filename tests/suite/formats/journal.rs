//! The work that a window left unsaved comes back in a later release.

use std::{fs, path::PathBuf, sync::Arc};

use playact::internal::{
    game::{Action, stable_hash},
    project::{
        Edit, Project,
        annotate::{self, AnnotationChange},
        files,
    },
    trace::{ActionId, Link, Status},
};
use serde_json::json;

use super::fixture::{files_in, frozen};
use crate::program::Folder;

const TRACE: &str = "traces/day.trace.jsonl";
const DRAFT: &str = "drafts/note.txt";

/// A project with the frozen game and trace.
pub fn farm() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.file("farm/traces")).unwrap();
    folder.write("farm/farm.game.json", frozen("game-1.json"));
    folder.write(&format!("farm/{TRACE}"), frozen("trace-1.jsonl"));
    folder
}

pub fn open(folder: &Folder) -> Project {
    let mut project = Project::open(&folder.file("farm"), Arc::new(|| {})).unwrap();
    project.guard_work(&folder.file("home"));
    project
}

/// Lays a journal out as the first release did, and gives the file of its notes.
fn abandon(folder: &Folder, notes: &str) -> PathBuf {
    let hashed = |path: PathBuf| format!("{:016x}", stable_hash(&path.to_string_lossy()));
    let project = folder.file("farm");
    let window =
        folder.file("home/recovery").join(hashed(project.canonicalize().unwrap())).join("window-1");
    fs::create_dir_all(&window).unwrap();
    let moved = |notes: String, file| {
        notes.replace(&format!("\"/farm/{file}\""), &json!(project.join(file)).to_string())
    };
    fs::write(window.join("notes.jsonl"), [TRACE, DRAFT].into_iter().fold(notes.into(), moved))
        .unwrap();
    fs::write(window.join(hashed(project.join(DRAFT))), "unsaved words").unwrap();
    window.join("notes.jsonl")
}

#[test]
fn the_hash_that_names_journals_and_marks_saves_is_fnv_1a() {
    assert_eq!(["", "foobar"].map(stable_hash), [0xcbf2_9ce4_8422_2325, 0x8594_4171_f739_67e8]);
}

#[test]
fn every_kind_of_note_is_recovered() {
    let folder = farm();
    abandon(&folder, &frozen("journal-1.jsonl"));
    let mut project = open(&folder);
    project.recover();
    project.pending_saves()();
    assert_eq!(folder.read(&format!("farm/{DRAFT}")), "unsaved words");
    let trace = files::load_trace(&project.folder().join(TRACE)).unwrap();
    assert_eq!(
        trace.header.overrides.iter().map(|it| it.link).collect::<Vec<_>>(),
        [Link::Parallel]
    );
    // The end was trimmed. So was the beginning, and that was undone.
    assert_eq!([trace.entries[0].tick.time, trace.entries.last().unwrap().tick.time], [0.0, 10.0]);
    let names: Vec<&str> = trace.actions().map(|(_, shown)| shown.action.name.as_str()).collect();
    assert_eq!(names, ["Water", "Pick", "Pick"]);
    let first = trace.actions().next().unwrap().1;
    assert_eq!(
        first.with_status(Status::Suggested).map(ToString::to_string).collect::<Vec<_>>(),
        ["Idle()"]
    );
}

#[test]
fn a_corrected_action_is_noted_and_recovered() {
    let first = |project: &Project| {
        let trace = &project.trace(&project.folder().join(TRACE)).unwrap().content;
        trace.actions().next().unwrap().1.action.to_string()
    };
    let folder = farm();
    let mut project = open(&folder);
    let path = project.folder().join(TRACE);
    let action = Action::new("ann", "Water").with("plant", "pea");
    let revision = project.trace(&path).unwrap().content.correcting(ActionId(0), &action);
    project.edit("correct", Edit::Revise { trace: path, revision });
    let noted = notes_of(&folder, project);

    for notes in [noted, frozen("journal-2.jsonl")] {
        folder.write(&format!("farm/{TRACE}"), frozen("trace-1.jsonl"));
        abandon(&folder, &notes);
        let mut project = open(&folder);
        assert_eq!(first(&project), "Water(bean)");
        project.recover();
        assert_eq!(first(&project), "Water(pea)");
    }
}

/// Closes a project, and gives its journal as a kill before the save would have left it.
fn notes_of(folder: &Folder, project: Project) -> String {
    project.pending_saves()();
    let notes = files_in(&folder.file("home")).into_iter().find(|it| it.ends_with("notes.jsonl"));
    fs::read_to_string(notes.unwrap()).unwrap()
}

#[test]
fn a_newer_journal_is_left_for_the_release_that_wrote_it() {
    let folder = farm();
    let notes = abandon(
        &folder,
        &frozen("journal-1.jsonl").replace("playact-journal/1", "playact-journal/99"),
    );
    assert!(open(&folder).recoverable().1.is_empty());
    assert!(fs::read_to_string(notes).unwrap().contains("amend"));
}

#[test]
fn a_change_to_any_number_of_actions_is_noted_before_it_is_saved() {
    let folder = farm();
    let action = json!({"actor": "ann", "name": "Pick", "args": {"plant": "bean"}});
    let entry = json!({"time": 0, "state": {"entities": [{"id": "ann", "kind": "farmer"}]}, "actions": vec![action; 6000]});
    let unsaved = format!("{}\n{entry}\n", json!({"format": "playact-trace/1", "game": "farm"}));
    folder.write(&format!("farm/{TRACE}"), &unsaved);
    let mut project = open(&folder);
    let path = project.folder().join(TRACE);
    let trace = project.trace(&path).unwrap().content.clone();
    let change = (
        AnnotationChange::Add("Idle()".parse().unwrap()),
        trace.actions().map(|(_, shown)| shown.id).collect(),
    );
    let revision = annotate::revision(project.game(), &trace, &[change]);
    project.edit("annotate", Edit::Revise { trace: path.clone(), revision });
    let noted = notes_of(&folder, project);
    folder.write(&format!("farm/{TRACE}"), &unsaved);
    abandon(&folder, &noted);

    let mut project = open(&folder);
    project.recover();
    let recovered = &project.trace(&path).unwrap().content;
    assert_eq!(recovered.actions().filter(|(_, shown)| shown.goals().count() == 1).count(), 6000);
}
