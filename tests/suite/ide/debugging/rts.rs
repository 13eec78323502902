use std::sync::Arc;

use egui::{Key, Modifiers, PointerButton};
use playact::internal::{
    library::script,
    microrts::load_map,
    project::files,
    sandbox::rts::{Match, Player, Script},
    trace::Status,
};

use crate::ide::window::{SAMPLE_TRACE, Window, actions, goals};

const LIBRARY: &str = "behaviors/light-rush.library.json";
const CORRECTION: &str = "traces/light-rush-correction.trace.jsonl";

fn rehearsing() -> Window {
    let mut window = Window::on_sample();
    window.click("Rehearse");
    window.choose("Map", "meadow-8");
    window
}

/// A run that has paused as its first Light sets out.
fn at_first_attack() -> Window {
    let mut window = rehearsing();
    window.click("Breakpoints");
    window.choose("Break on a goal", "KillUnit");
    window.press_with(Modifiers::COMMAND, Key::R);
    window.choose("Speed", "16×");
    window.watch_for("Paused: “Kill ");
    window
}

fn rewind_to_start(window: &mut Window) {
    let ruler = window.control("Time ruler").rect();
    window.gesture(
        PointerButton::Primary,
        ruler.center(),
        ruler.left_center() - egui::vec2(20.0, 0.0),
    );
    assert_eq!(window.gauge("Cycle"), 0.0);
}

#[test]
fn a_run_is_the_very_game_that_a_rehearsal_plays() {
    let mut window = rehearsing();
    window.choose("Opponent", "random");
    window.click("Player 1");
    window.click("Raise Seed");
    window.click("Run");
    window.choose("Speed", "16×");
    window.watch_for(" at cycle ");

    let library = Player::Library(Arc::new(files::load_library(&window.path(LIBRARY)).unwrap()));
    let mut game = Match::between(
        &load_map("meadow-8").unwrap(),
        &library,
        1,
        &Player::Script(Script::Random),
        1,
    )
    .unwrap();
    game.run();
    assert_eq!(window.gauge("Cycle"), f64::from(game.world().time()));

    // The opponent's luck is part of a snapshot, so the game comes out the same from its middle.
    let middle = window.control("Time ruler").rect().lerp_inside([0.4, 0.5]);
    window.gesture(PointerButton::Primary, middle, middle);
    assert!((1.0..f64::from(game.world().time())).contains(&window.gauge("Cycle")));
    window.click("Go on from here");
    window.watch_for(" at cycle ");
    assert_eq!(window.gauge("Cycle"), f64::from(game.world().time()));
}

#[test]
fn a_breakpoint_pauses_and_why_leads_to_the_moment_that_taught_the_action() {
    let mut window = at_first_attack();
    let cycle = window.gauge("Cycle");
    window.harness.run_steps(5);
    assert_eq!(window.gauge("Cycle"), cycle);
    for part in [
        "For “Kill ",
        "For “Win the game”",
        "Each Light attacks that unit.",
        "when taught",
        "Chosen, with a score of",
        "Taught in light-rush-",
    ] {
        window.expect(part);
    }
    window.expect("The teaching moment beside the present");

    window.click("Go to the step Attack");
    window.expect("Taught by");
    window.click("Rehearse");
    assert_eq!(window.gauge("Cycle"), cycle);
    window.click("Go to the teaching moment*");
    window.expect("Action ");
    assert!(!window.shows("Take over"));
}

#[test]
fn an_idle_unit_says_what_keeps_each_step_from_starting() {
    let mut window = at_first_attack();
    window.click("Base 3");
    window.expect("Train a Worker: only if we have no Worker (counting those on the way); it is 1");
    window.click("Breakpoints");
    window.click("Remove breakpoint: KillUnit starts");
    window.click("Worker 5");
    window.expect("Harvest Resource 1");
    window.expect("Work toward one Barracks: its goal is met already");
    window.click("Base 4");
    window.expect("No running agent commands it");

    window.click("Barracks 7: Train Light*");
    window.click("Step back");
    window.click("Step back");
    window.expect("Idle: none of its steps can start");
    window.expect("Work toward one more Light: it costs 2, and the stock is ");
}

#[test]
fn the_past_is_shown_again_exactly_and_any_action_can_be_asked_about() {
    let mut window = at_first_attack();
    let (cycle, stock) = (window.gauge("Cycle"), window.gauge("Stock"));
    window.click("Step back");
    assert_eq!(window.gauge("Cycle"), cycle - 1.0);
    assert!(!window.shows("Attack Worker 6: running") && !window.shows("For “Kill "));

    window.click("Worker 5: Build Barracks*");
    assert_eq!(window.gauge("Cycle"), 1.0);
    window.expect("For “Work toward one Barracks”");
    window.expect("The guard held");

    // Playing on from the past meets the same breakpoint in the same cycle.
    window.press(Key::Space);
    window.watch_for("Paused: “Kill ");
    assert_eq!((window.gauge("Cycle"), window.gauge("Stock")), (cycle, stock));

    rewind_to_start(&mut window);
    window.click("Present");
    assert_eq!(window.gauge("Cycle"), cycle);
    rewind_to_start(&mut window);
    window.click("Go on from here");
    assert!(!window.shows(": Attack "), "what came later is forgotten");
    window.watch_for("Paused: “Kill ");
    assert_eq!(window.gauge("Cycle"), cycle);
}

#[test]
fn a_step_is_broken_on_from_the_goal_tree() {
    let mut window = rehearsing();
    window.click("Run");
    window.press(Key::Space);
    window.click("Break at Gather one more resource");
    window.choose("Speed", "16×");
    window.press(Key::Space);
    window.watch_for("Paused: “Gather one resource” started for Worker 5");
    window.expect("Harvest Resource 1: running");
    window.click("Fold Win the game");
    assert!(!window.shows("Harvest Resource 1: running"));
}

#[test]
fn an_edit_applies_to_the_running_game_and_the_past_keeps_the_library_that_it_had() {
    let mut window = at_first_attack();
    let (cycle, library) =
        (window.gauge("Cycle"), files::load_library(&window.path(LIBRARY)).unwrap());
    let edited = script::text(&library)
        .replace("KillUnit(nearest entity where enemy)", "KillUnit(nearest Worker where enemy)");
    let mut library = library.clone();
    library.apply_script(&edited).unwrap();
    std::fs::write(window.path(LIBRARY), library.to_json()).unwrap();
    window.wait_for("Kill the nearest enemy Worker");
    assert_eq!(window.gauge("Cycle"), cycle);
    window.press(Key::Space);
    window.watch_for("Paused: “Kill Worker 6” started");
    window.click("Light 8: Attack Base 4*");
    window.expect("Each Light kills the nearest enemy, switching");
}

#[test]
fn the_moment_that_is_shown_is_pinned() {
    let mut window = at_first_attack();
    window.click("Worker 5: Build Barracks*");
    window.click("Pin what Worker 5 does");
    window.press(Key::Enter);
    let pins: Vec<_> =
        std::fs::read_dir(window.path("pins")).unwrap().map(|it| it.unwrap().path()).collect();
    let pin = files::read_text(&pins[0]).unwrap();
    assert!(pin.contains("Build") && !pin.contains("Attack"), "{pin}");
}

#[test]
fn a_goal_is_tried_on_one_actor() {
    let mut window = rehearsing();
    window.click("Try");
    window.click("Worker 5");
    window.choose("Goal", "GatherResources");
    window.click("Raise amount");
    window.click("Try it");
    window.watch_for("Paused: “Gather 2 resources” succeeded");
    window.expect("Worker 5 has met “Gather 2 resources”");
    assert!(!window.shows("Barracks 7"), "nothing else was pursued");
}

#[test]
fn a_rewound_stretch_that_was_taken_over_is_saved_annotated_and_learned() {
    let mut window = at_first_attack();
    let (cycle, before) =
        (window.gauge("Cycle"), files::load_library(&window.path(LIBRARY)).unwrap());
    window.click("Show it otherwise");
    assert_eq!(window.gauge("Cycle"), cycle - 1.0);
    window.right_click("Base 4");
    window.press(Key::Period);
    window.press(Key::Period);
    window.click("Hand back");

    let trace = window.trace(CORRECTION);
    let (correction, given) = (trace.header.correction.clone().unwrap(), actions(&trace));
    assert_eq!(correction.from, Some(cycle - 1.0));
    assert_eq!(trace.entries[0].tick.time, 0.0, "the run that led up to it is kept");
    let shown =
        given.iter().position(|it| *it == format!("{} Attack(4)", correction.actors[0])).unwrap();
    assert_eq!(goals(&trace, Status::Authored)[shown], ["WinGame()", "KillUnit(\"4\")"]);
    assert_eq!(given.iter().filter(|action| action.contains("Attack")).count(), 1);
    let after = files::load_library(&window.path(LIBRARY)).unwrap();
    assert!(after != before && after.states.contains_key("light-rush-correction"));

    window.click("Breakpoints");
    window.click("Remove breakpoint: KillUnit starts");
    window.choose("Speed", "16×");
    window.press(Key::Space);
    window.watch_for("Won at cycle");
}

#[test]
fn a_take_over_that_is_discarded_or_shows_nothing_leaves_no_trace() {
    let mut window = at_first_attack();
    window.click("Stop asking");
    window.press(Key::T);
    window.click("Base 3");
    window.press(Key::W);
    window.press(Key::Period);
    assert!(window.path(CORRECTION).exists(), "it is written as it goes");
    window.click("Discard");
    assert!(!window.path(CORRECTION).exists());
    window.click("Take over");
    window.click("Hand back");
    window.expect("Nothing was shown");
    assert!(!window.path(CORRECTION).exists());
}

#[test]
fn a_correction_is_kept_but_not_learned_when_a_teacher_is_missing() {
    let mut window = Window::on(|folder| {
        crate::ide::sample::unpack(folder).unwrap();
        std::fs::remove_file(folder.join(SAMPLE_TRACE)).unwrap();
    });
    let before = std::fs::read(window.path(LIBRARY)).unwrap();
    for control in ["Rehearse", "Run", "Take over", "Step", "Step", "Hand back"] {
        window.click(control);
    }
    window.expect("was learned from light-rush-canyon, which is not in the project");
    assert!(
        window.trace(CORRECTION).header.correction.unwrap().actors.is_empty(),
        "the whole side was taken"
    );
    assert_eq!(std::fs::read(window.path(LIBRARY)).unwrap(), before);
}

#[test]
fn goals_are_declared_while_demonstrating() {
    let mut window = Window::on_empty_project();
    window.click("Start recording");
    window.press(Key::Num1);
    window.expect("Declared “Win the game”");
    window.click("Worker 5");
    window.click("Declare GatherResources");
    window.press(Key::Enter);
    window.right_click("Resource 1");
    window.click("Base 3");
    window.press(Key::W);
    window.press(Key::Space);
    window.expect("End Gather one resource");
    window.watch_until(|window| !window.shows("End Gather one resource"));
    window.press(Key::Space);
    window.click("Worker 5");
    window.press(Key::S);
    window.press(Key::Period);
    window.press(Key::Num1);
    window.press(Key::S);
    window.click("Finish");
    let declared = goals(&window.trace("traces/demonstration.trace.jsonl"), Status::Authored);
    assert_eq!(
        declared,
        [&["WinGame()", "GatherResources(1)"][..], &["WinGame()"], &["WinGame()"], &[]]
    );
}

#[test]
fn the_running_path_is_lit_on_the_graph_and_the_run_plays_on_there() {
    let mut window = at_first_attack();
    window.click("“that unit”");
    window.expect("A part of “attack that unit”");
    window.click("Cancel");
    window.click("Hierarchy");
    window.expect("Node Each Light attacks that unit., under way");
    assert!(window.shows("behind the Worker.") && !window.shows("behind the Worker., under way"));
    let bar = |window: &Window| {
        window.words().into_iter().find(|it| it.starts_with("Under way in the run"))
    };
    let paused = bar(&window).unwrap();
    window.click("Play the run");
    assert_ne!(bar(&window), Some(paused));
}

#[test]
fn a_value_of_a_run_is_plotted_as_it_plays() {
    let mut window = rehearsing();
    window.click("Run");
    window.click("Plot a value");
    window.choose("Value", "the game's");
    window.click("gathered");
    window.click("Plot");
    window.choose("Speed", "16×");
    window.press(Key::Space);
    window.watch_until(|window| window.shows("gathered amount: ") && !window.shows("from 0 to 0"));
    window.expect(" now, from 0 to ");
}

#[test]
fn a_run_stops_beside_a_demonstration_at_their_first_difference() {
    let mut window = Window::on(|folder| {
        crate::ide::sample::unpack(folder).unwrap();
        let mut library = files::load_library(&folder.join(LIBRARY)).unwrap();
        library.apply_script(&script::text(&library).replace("\"Light\"", "\"Heavy\"")).unwrap();
        std::fs::write(folder.join(LIBRARY), library.to_json()).unwrap();
    });
    window.click("Rehearse");
    window.choose("Map", "meadow-8");
    window.choose("Compare with a demonstration", "light-rush-meadow");
    window.watch_for("First difference, at ");
    window.expect("to Train ");
    window.expect("Worker 5, as shown");
    assert!(!window.shows("begin differently"));
    let cycle = window.gauge("Cycle");
    window.harness.run_steps(5);
    assert!(cycle > 100.0 && window.gauge("Cycle") == cycle, "{cycle}");
    window.click("Stop comparing");
    assert!(!window.shows(", as shown"));
}
