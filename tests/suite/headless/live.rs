use playact::internal::{
    game::Action,
    live::{Breakpoint, LiveSession, PlayMode, SessionInput, Setup, rts::RtsSetup},
    project::Project,
};
use tempfile::TempDir;

use super::sample_project;

fn run(project: &Project) -> LiveSession {
    let start =
        RtsSetup::first(PlayMode::Rehearse).unwrap().start(project, PlayMode::Rehearse).unwrap();
    let library = &project.libraries().next().unwrap().content;
    LiveSession::run(start, project.game().clone(), library, true).unwrap()
}

fn finish_seeking(session: &mut LiveSession) {
    while session.is_seeking() {
        session.catch_up(&[], false).unwrap();
    }
}

fn play(session: &mut LiveSession, steps: usize) {
    for _ in 0..steps {
        session.step();
        session.catch_up(&[], false).unwrap();
    }
}

#[test]
fn a_rewind_shows_the_state_that_the_run_had_then() {
    let home = TempDir::new().unwrap();
    let mut session = run(&sample_project(home.path()));
    play(&mut session, 37);
    let (time, state) = (session.time(), session.summary.state.clone());
    play(&mut session, 100);
    assert_ne!(session.summary.state, state);

    session.seek_time(time);
    finish_seeking(&mut session);
    assert_eq!((session.time(), session.head()), (37.0, 137.0));
    assert_eq!(session.summary.state, state);

    session.branch().unwrap();
    assert_eq!(session.head(), 37.0);
}

#[test]
fn a_breakpoint_pauses_the_run_and_says_why() {
    let home = TempDir::new().unwrap();
    let mut session = run(&sample_project(home.path()));
    session.elapse(1.0);
    session.catch_up(&[Breakpoint::Goal("WinGame".into())], false).unwrap();
    assert!(session.paused);
    assert!(session.pause_reason.unwrap().words.starts_with("WinGame started"));
}

#[test]
fn taking_over_records_a_correction_with_the_run_that_led_up_to_it() {
    let home = TempDir::new().unwrap();
    let mut project = sample_project(home.path());
    let mut session = run(&project);
    play(&mut session, 30);
    let actor = session.game().actors().remove(0);
    session.take_over(&project, Some(actor.clone()), "correction", String::new()).unwrap();
    finish_seeking(&mut session);
    let order = Action::new(&actor, "Stop");
    session.input(SessionInput::Give(order.clone())).unwrap();
    play(&mut session, 2);

    let path = session.hand_back().unwrap().unwrap().close(&mut project).unwrap().unwrap();
    let trace = &project.trace(&path).unwrap().content;
    assert_eq!(trace.header.correction.as_ref().unwrap().actors, [actor]);
    assert_eq!(trace.entries[0].tick.time, 0.0);
    assert!(trace.actions().any(|(_, shown)| shown.action == order));
    assert!(!session.controller().is_in_control());
}
