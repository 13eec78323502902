use playact::internal::{
    game::{Action, Game, GoalType},
    library::Library,
    live::{Breakpoint, LiveSession, PlayMode, SessionInput, Setup, Take, rts::RtsSetup},
    project::{Project, files},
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
    assert!(session.pause_reason.unwrap().words.starts_with("“Win the game” started"));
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

#[test]
fn a_goals_bar_ends_when_the_goal_does_though_its_action_goes_on() {
    let home = TempDir::new().unwrap();
    let project = sample_project(home.path());
    let mut game = Game::clone(project.game());
    game.goals.push(GoalType { name: "Open".into(), ..GoalType::default() });
    let mut library = Library::empty(game.clone());
    let script = "\
behavior WinGame() as a team
  Open() by the team
  Wait(500)
behavior Open() as a team
  GatherResources(1) by the team
behavior GatherResources(amount) as a team
  Harvest(nearest Resource) by one Worker
";
    library.apply_script(script).unwrap();
    let setup = RtsSetup::first(PlayMode::Rehearse).unwrap();
    let start = setup.start(&project, PlayMode::Rehearse).unwrap();
    let mut session = LiveSession::run(start, game.into(), &library.into(), true).unwrap();
    play(&mut session, 120);

    let bars = session.lanes.goals.iter().flat_map(|lane| &lane.bars);
    let ends: Vec<_> = bars.map(|bar| (bar.label.as_str(), bar.time.end.is_finite())).collect();
    assert_eq!(ends, [("Win the game", false), ("Open", true), ("Gather one resource", true)]);
    assert_eq!(session.controller().under_way().count(), 1, "the worker still hauls");
}

#[test]
fn undoing_an_order_keeps_those_of_the_same_moment_and_cuts_the_file() {
    let home = TempDir::new().unwrap();
    let mut project = sample_project(home.path());
    let setup = RtsSetup::first(PlayMode::Demonstrate).unwrap();
    let game = setup.start(&project, PlayMode::Demonstrate).unwrap().game;
    let mut session = LiveSession::new(game, project.game().clone(), None);
    session.take = Some(Take::start(&project, "take", String::new(), None).unwrap());
    play(&mut session, 20);
    let orders: Vec<_> = session.game().actors().iter().map(|it| Action::new(it, "Stop")).collect();
    for order in &orders[..2] {
        session.input(SessionInput::Give(order.clone())).unwrap();
    }
    play(&mut session, 50);
    session.take.as_mut().unwrap().write().unwrap();

    session.undo_order().unwrap();
    assert_eq!((session.head(), session.controller().orders()), (20.0, &orders[..1]));
    play(&mut session, 5);
    let mut take = session.end_take().unwrap();
    take.write().unwrap();
    let path = take.close(&mut project).unwrap().unwrap();
    let stored = files::load_trace(&path).unwrap();
    assert_eq!(stored.actions().map(|(_, it)| &it.action).collect::<Vec<_>>(), [&orders[0]]);
    assert_eq!(stored.entries, project.trace(&path).unwrap().content.entries);
    assert_eq!(stored.entries.last().unwrap().tick.time, 25.0);
}
