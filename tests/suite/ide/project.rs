//! The project layer by itself.

use std::{
    fs,
    sync::{Arc, mpsc},
};

use playact::internal::{
    game::Call,
    project::{
        Edit, Jobs, PreparedTrim, Project,
        annotate::{AnnotationChange, revision, take_suggestions},
        files, sample,
    },
    trace::{ActionId, Status},
};
use proptest::prelude::*;
use tempfile::TempDir;

use super::window::{SAMPLE_TRACE, goals, unannotated_sample};

fn open_sample() -> (TempDir, Project) {
    let scratch = TempDir::new().unwrap();
    unannotated_sample(&scratch.path().join("project"));
    let project = Project::open(&scratch.path().join("project"), Arc::new(|| {})).unwrap();
    (scratch, project)
}

fn change(
    project: &mut Project,
    change: &AnnotationChange,
    actions: impl IntoIterator<Item = u32>,
) {
    let trace = project.traces().next().unwrap();
    let changes = [(change.clone(), actions.into_iter().map(ActionId).collect())];
    let edit = Edit::Revise {
        trace: trace.path.clone(),
        revision: revision(project.game(), &trace.content, &changes),
    };
    project.edit(change.label(), edit);
}

fn any_change() -> impl Strategy<Value = AnnotationChange> {
    let goal = || {
        prop::sample::select(vec!["WinGame()", "DefendBase()", "GatherResources(3)"])
            .prop_map(|it| it.parse::<Call>().unwrap())
    };
    prop_oneof![
        goal().prop_map(AnnotationChange::Add),
        goal().prop_map(AnnotationChange::Remove),
        (goal(), goal()).prop_map(|(old, new)| AnnotationChange::Replace(old, new)),
    ]
}

proptest! {
    #![proptest_config(crate::seeded::config(12))]

    #[test]
    fn undoing_everything_restores_the_file_and_redoing_it_the_changes(
        changes in prop::collection::vec((any_change(), prop::collection::vec(0..6_u32, 1..4)), 1..10),
    ) {
        let (_scratch, mut project) = open_sample();
        let on_disk = |project: &Project| {
            project.pending_saves()();
            files::load_trace(&project.folder().join(SAMPLE_TRACE)).unwrap()
        };
        let before = on_disk(&project);
        for (it, actions) in changes.into_iter() { change(&mut project, &it, actions); }
        let after = on_disk(&project);
        prop_assert_eq!(&after, &*project.traces().next().unwrap().content);
        while project.undo().is_some() {}
        prop_assert_eq!(on_disk(&project), before);
        while project.redo().is_some() {}
        prop_assert_eq!(on_disk(&project), after);
    }
}

#[test]
fn what_the_author_says_while_suggestions_are_being_made_stands() {
    let (_scratch, mut project) = open_sample();
    let goal: Call = "WinGame()".parse().unwrap();
    let mut copy = (*project.traces().next().unwrap().content).clone();
    for shown in copy.actions_mut().take(2) {
        shown.annotate(goal.clone(), Status::Suggested);
    }
    change(&mut project, &AnnotationChange::Add(goal), [0]);
    let edit = take_suggestions(project.traces().next().unwrap(), &copy);
    project.edit("suggest", edit);
    let trace = &project.traces().next().unwrap().content;
    assert_eq!(goals(trace, Status::Authored)[..2], [vec!["WinGame()"], vec![]]);
    assert_eq!(goals(trace, Status::Suggested)[..2], [vec![], vec!["WinGame()"]]);
}

#[test]
fn a_removed_trace_is_kept_as_a_backup_and_closing_waits_for_the_disk() {
    let (_scratch, mut project) = open_sample();
    let path = project.folder().join(SAMPLE_TRACE);
    let text = fs::read(&path).unwrap();
    project.edit("remove", Edit::Trace { path: path.clone(), trace: None });
    drop(project);
    assert!(!path.exists());
    assert_eq!(fs::read(path.with_added_extension("bak")).unwrap(), text);
}

#[test]
fn the_sample_is_never_unpacked_over_the_authors_changes() {
    let home = tempfile::tempdir().unwrap();
    let folder = sample::in_home(home.path()).unwrap();
    let (changed, removed) =
        (folder.join(SAMPLE_TRACE), &folder.join("behaviors/light-rush.library.json"));
    fs::write(&changed, "mine").unwrap();
    fs::remove_file(removed).unwrap();
    sample::in_home(home.path()).unwrap();
    assert_eq!(fs::read_to_string(changed).unwrap(), "mine");
    assert!(!removed.exists());
}

#[test]
fn a_new_file_takes_a_free_name_inside_its_folder() {
    let (_scratch, project) = open_sample();
    for (words, name) in
        [("light rush canyon", "light-rush-canyon-2"), ("../../up", "up"), ("", "untitled")]
    {
        assert_eq!(
            project.new_trace_path(words),
            project.folder().join("traces").join(format!("{name}.trace.jsonl"))
        );
    }
}

#[test]
fn a_cancelled_job_is_told_and_gives_no_result() {
    let ((wake, woken), (stop, stopped)) = (mpsc::channel(), mpsc::channel());
    let mut jobs = Jobs::new(Arc::new(move || wake.send(()).unwrap()));
    let endless = jobs.start("Endless".into(), move |cancel| {
        while !cancel.is_cancelled() {
            std::thread::yield_now();
        }
        stop.send(()).unwrap();
        Ok("late")
    });
    let quick = jobs.start("Quick".into(), |_| Ok("done"));
    woken.recv().unwrap();
    assert_eq!(jobs.poll().map(|(job, result)| (job.id, result)), Some((quick, Ok("done"))));
    jobs.cancel(endless);
    stopped.recv().unwrap();
    assert!(jobs.poll().is_none() && jobs.running().is_empty());
}

#[test]
fn a_prepared_trim_is_made_undone_and_redone_without_moving_an_entry() {
    let folder = TempDir::new().unwrap();
    super::sample::unpack(folder.path()).unwrap();
    let mut project = Project::open(folder.path(), Arc::new(|| {})).unwrap();
    let path = project.folder().join(SAMPLE_TRACE);
    let now = |project: &Project| project.trace(&path).unwrap().content.clone();
    let whole = now(&project);
    let revision = whole.trimming(9..40);
    project.keep_prepared(PreparedTrim::new(&whole, &revision));
    project.edit("trim", Edit::Revise { trace: path.clone(), revision });
    let trimmed = now(&project);
    assert_eq!(trimmed.entries, whole.excerpt(9..40).entries);
    project.undo();
    assert!(Arc::ptr_eq(&now(&project), &whole));
    project.redo();
    assert!(Arc::ptr_eq(&now(&project), &trimmed));

    // After another edit, both are undone in the usual way.
    let revision = trimmed.trimming(2..20);
    project.edit("trim again", Edit::Revise { trace: path.clone(), revision });
    project.undo();
    project.undo();
    assert_eq!(now(&project).entries, whole.entries);
}
