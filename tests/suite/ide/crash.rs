//! A real process, killed while it records, edits and saves.

use std::{
    env,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use playact::internal::{
    project::{Edit, Project, Recording, files},
    trace::{ActionId, Annotation, Revision, Status},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

use super::window::{SAMPLE_TRACE, Window, goals};

/// Set for the copy of a test that is to be killed, to the folder that it works in.
const VICTIM: &str = "PLAYACT_TEST_VICTIM";
const NOTE: &str = "drafts/note.txt";
const TAKE: &str = "traces/take.trace.jsonl";

fn open(scratch: &Path) -> Project {
    let mut project = Project::open(&scratch.join("project"), Arc::new(|| {})).unwrap();
    project.guard_work(&scratch.join("home"));
    project
}

/// Each round records an entry, changes a goal and rewrites a text, and then prints its number.
fn work_until_killed(scratch: &Path) -> ! {
    let mut project = open(scratch);
    let (trace, note) = (project.folder().join(SAMPLE_TRACE), project.folder().join(NOTE));
    let source = project.trace(&trace).unwrap().content.clone();
    let mut recording = Recording::start(project.folder().join(TAKE), &source.header).unwrap();
    for round in 1.. {
        let mut entry = source.entries[0].clone();
        (entry.tick.time, entry.actions) = (f64::from(round), Vec::new());
        recording.append(&[entry]).unwrap();
        let mut revision = Revision::default();
        let goal = format!("GatherResources({round})").parse().unwrap();
        revision.annotate(0, ActionId(0), vec![Annotation::new(goal, Status::Authored)]);
        project.edit("annotate", Edit::Revise { trace: trace.clone(), revision });
        project.edit("type", Edit::text(note.clone(), format!("{round}\n").repeat(20_000)));
        println!("\nround {round}");
        if round % 4 == 0 {
            project.pending_saves()();
            assert_eq!(project.save_errors(), []);
            println!("saved {round}");
        }
    }
    unreachable!()
}

/// Runs the calling test again as a victim, and kills it. Gives its last round, and the last that it saw saved.
fn kill_after(test: &str, scratch: &Path, rounds: usize, delay: Duration) -> [usize; 2] {
    let mut victim = Command::new(env::current_exe().unwrap());
    victim
        .args(["--exact", &format!("ide::crash::{test}"), "--nocapture"])
        .env(VICTIM, scratch)
        .stdout(Stdio::piped());
    let mut victim = victim.spawn().unwrap();
    let mut last = [0, 0];
    for line in BufReader::new(victim.stdout.take().unwrap()).lines().map(Result::unwrap) {
        for (word, number) in ["round ", "saved "].into_iter().zip(&mut last) {
            *number = line.strip_prefix(word).map_or(*number, |it| it.parse().unwrap());
        }
        if line == format!("round {rounds}") {
            std::thread::sleep(delay);
            victim.kill().unwrap();
        }
    }
    victim.wait().unwrap();
    assert!(last[0] >= rounds, "the victim stopped by itself");
    last
}

fn prepare() -> TempDir {
    if let Some(scratch) = env::var_os(VICTIM) {
        work_until_killed(scratch.as_ref());
    }
    let scratch = TempDir::new().unwrap();
    crate::ide::sample::unpack(&scratch.path().join("project")).unwrap();
    scratch
}

fn round_on_disk(scratch: &Path) -> Option<usize> {
    let trace = files::load_trace(&scratch.join("project").join(SAMPLE_TRACE)).unwrap();
    goals(&trace, Status::Authored)[0]
        .first()?
        .strip_prefix("GatherResources(")?
        .strip_suffix(')')?
        .parse()
        .ok()
}

#[test]
fn every_kill_is_recovered_from() {
    let (scratch, mut luck, mut cut_saves) = (prepare(), ChaCha8Rng::seed_from_u64(4), 0);
    let scratch = scratch.path();
    for _ in 0..40 {
        let delay = Duration::from_micros(luck.random_range(0..30_000));
        let [round, saved] =
            kill_after("every_kill_is_recovered_from", scratch, luck.random_range(1..10), delay);
        let mut project = open(scratch);
        assert!(project.damaged().is_empty(), "{:?}", project.damaged());
        assert_eq!(project.recoverable().0, [project.folder().join(TAKE)]);
        cut_saves += usize::from(!project.recoverable().1.is_empty());
        project.recover();
        project.pending_saves()();
        assert_eq!(project.save_errors(), []);

        // It may have been killed in the middle of the next round.
        assert!([Some(round), Some(round + 1)].contains(&round_on_disk(scratch)));
        assert!(files::load_trace(&project.folder().join(TAKE)).unwrap().entries.len() >= round);
        if saved > 0 {
            let note = project.text(&project.folder().join(NOTE)).unwrap();
            let first = note.lines().next().unwrap();
            assert!(
                first.parse::<usize>().unwrap() >= saved
                    && **note == format!("{first}\n").repeat(20_000)
            );
        }
        drop(project);
        let again = open(scratch);
        assert!(
            again.recoverable().0.is_empty() && again.recoverable().1.is_empty(),
            "it is offered once"
        );
        std::fs::remove_file(again.folder().join(TAKE)).unwrap();
    }
    assert!(cut_saves > 0, "no kill came in the middle of a save");
}

#[test]
fn the_next_start_offers_what_a_kill_left() {
    let scratch = prepare();
    let [round, _] =
        kill_after("the_next_start_offers_what_a_kill_left", scratch.path(), 2, Duration::ZERO);
    let project = scratch.path().join("project");
    let mut window = Window::start(Rc::new(scratch), Some(project));
    window.expect("has kept the recording take");
    window.click("Recover");
    assert!(round_on_disk(window.scratch.path()) >= Some(round));
    assert!(window.trace(TAKE).entries.len() >= round);
    assert!(!window.restart().shows("has kept"));
}

#[test]
fn a_discarded_recording_comes_back_with_undo() {
    let scratch = prepare();
    kill_after("a_discarded_recording_comes_back_with_undo", scratch.path(), 2, Duration::ZERO);
    let project = scratch.path().join("project");
    let mut window = Window::start(Rc::new(scratch), Some(project));
    window.click("Discard");
    assert!(!window.path(TAKE).exists() && !window.shows("has kept"));
    window.click("Undo");
    assert!(window.trace(TAKE).entries.len() >= 2);
}

#[test]
fn work_that_could_not_be_saved_is_offered_at_the_next_start() {
    let mut window = Window::on_sample();
    let (traces, aside) = (window.path("traces"), window.path("aside"));
    std::fs::rename(&traces, &aside).unwrap();
    std::fs::write(&traces, "a file in the folder's place").unwrap();
    window.click("Add DefendBase");
    window.expect("Some changes are not saved");
    let scratch = window.scratch.clone();
    drop(window);
    std::fs::remove_file(&traces).unwrap();
    std::fs::rename(&aside, &traces).unwrap();

    let mut window = Window::start(scratch, None);
    window.expect("unsaved changes to light-rush-canyon");
    window.click("Recover");
    assert_eq!(goals(&window.trace(SAMPLE_TRACE), Status::Authored)[0], ["DefendBase()"]);
    assert!(!window.restart().shows("unsaved changes"));
}

#[test]
fn cuts_that_never_reached_the_file_are_made_again_unless_they_were_undone() {
    let scratch = TempDir::new().unwrap();
    crate::ide::sample::unpack(&scratch.path().join("project")).unwrap();
    let mut project = open(scratch.path());
    let path = project.folder().join(SAMPLE_TRACE);
    let (original, current) = (std::fs::read(&path).unwrap(), |project: &Project| {
        project.trace(&path).unwrap().content.clone()
    });
    let revise = |project: &mut Project, revision| {
        project.edit("cut", Edit::Revise { trace: path.clone(), revision })
    };
    let revision = current(&project).trimming(10..90);
    revise(&mut project, revision);
    let revision = current(&project).dropping(&[ActionId(2)].into());
    revise(&mut project, revision);
    let wanted = current(&project);
    revise(&mut project, wanted.trimming(0..5));
    project.undo();
    project.pending_saves()();
    assert_eq!(std::fs::read(path.with_added_extension("bak")).unwrap(), original);

    // As a kill would leave things: the notes, and the file as it was.
    let first = |folder: &Path| std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let journal = first(&first(&scratch.path().join("home/recovery")));
    let notes = std::fs::read(journal.join("notes.jsonl")).unwrap();
    drop(project);
    std::fs::create_dir_all(&journal).unwrap();
    std::fs::write(journal.join("notes.jsonl"), notes).unwrap();
    std::fs::write(&path, original).unwrap();
    let mut project = open(scratch.path());
    project.recover();
    assert_eq!(current(&project), wanted);
}
