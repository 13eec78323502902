use egui::{Key, Modifiers, PointerButton};
use playact::internal::{
    library::{Library, Situation},
    project::files,
    trace::Status,
};
use serde_json::{Value as Json, json};

use super::farm::{Farm, write_game};
use crate::{
    ide::window::{Window, actions, goals},
    written::library_from_script,
};

const TRACE: &str = "traces/demonstration.trace.jsonl";

fn told(name: &str, plant: &str) -> Json {
    json!([{"actor": 1, "name": name, "args": {"plant": plant}}])
}

/// Listens on a free port, and not on the usual one, which some other program may have.
pub fn listen(window: &mut Window, button: &str) {
    window.fill("Port", "0");
    window.press(Key::Enter);
    assert_eq!(window.control("Port").value().as_deref(), Some("0"));
    window.click(button);
}

fn recording(dry: &[bool]) -> (Window, Farm) {
    let mut window = Window::on(write_game);
    listen(&mut window, "Start recording");
    let farm = Farm::connect(&window, dry);
    (window, farm)
}

/// Records a player who picks three plants in the game itself, learns that, and runs it where a plant is dry.
fn running() -> (Window, Farm) {
    let (mut window, mut farm) = recording(&[false; 3]);
    for plant in ["p0", "p1", "p2"] {
        let mut entry = farm.tick();
        entry["actions"] = told("Pick", plant);
        entry["actions"][0]["goals"] = json!(["Harvest()", format!("Tend({plant})")]);
        assert_eq!(
            farm.ask(&mut window, &entry)["actions"],
            json!([]),
            "the game's own actions are not sent back"
        );
        farm.carry_out(&entry["actions"][0]);
    }
    farm.play(&mut window);
    window.click("Finish");
    window.click("Learn…");
    window.click("Learn");
    window.click("Rehearse");
    listen(&mut window, "Run");
    let mut farm = Farm::connect(&window, &[false, true, false]);
    assert_eq!(
        farm.ask(&mut window, &json!({"start": {"goal": "Harvest()", "actors": [1]}}))["status"],
        "running"
    );
    (window, farm)
}

#[test]
fn any_of_its_actions_is_given_by_clicks_and_forms_and_recorded() {
    let (mut window, mut farm) = recording(&[true, false]);
    farm.play(&mut window);
    window.click("farmer 1");
    window.press(Key::Num2);
    window.click("plant p0");
    window.click("Water");
    window.click("plant p0");
    assert_eq!(farm.play(&mut window), told("Water", "p0"));
    window.click("Pick");
    window.click("plant p0");
    assert_eq!(farm.play(&mut window), told("Pick", "p0"));
    window.click("Dig");
    let between = window
        .control("plant p0")
        .rect()
        .center()
        .lerp(window.control("plant p1").rect().center(), 0.5);
    window.gesture(PointerButton::Primary, between, between);
    assert_eq!(farm.play(&mut window)[0]["args"], json!({"at": [3, 4]}));
    window.click("Sing");
    window.fill("song", "Oats");
    window.click("Raise verses");
    window.click("No");
    window.click("Give Sing");
    assert_eq!(
        farm.play(&mut window)[0]["args"],
        json!({"song": "Oats", "verses": 2, "loud": false})
    );

    drop(farm);
    window.watch_for("Ended at time 5");
    let trace = window.trace(TRACE);
    assert_eq!(
        actions(&trace),
        ["1 Water(p0)", "1 Pick(p0)", "1 Dig([3, 4])", "1 Sing(Oats, 2, false)"]
    );
    assert_eq!(goals(&trace, Status::Authored), [&["Tend(p0)"][..], &["Tend(p0)"], &[], &[]]);
}

#[test]
fn an_order_that_is_undone_is_left_out_of_the_trace() {
    let (mut window, mut farm) = recording(&[true, false]);
    farm.play(&mut window);
    window.click("farmer 1");
    for (action, plant) in [("Water", "p0"), ("Water", "p1"), ("Pick", "p0")] {
        window.click(action);
        window.click(&format!("plant {plant}"));
        assert_eq!(farm.play(&mut window), told(action, plant));
        if plant == "p1" {
            window.press_with(Modifiers::COMMAND, Key::Z);
            window.expect("Left out, since 3");
        }
    }
    window.expect("2 orders");
    window.click("Finish");
    assert_eq!(actions(&window.trace(TRACE)), ["1 Water(p0)", "1 Pick(p0)"]);
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(actions(&window.trace(TRACE)).len(), 3);
}

#[test]
fn its_stated_moves_are_given_with_the_keys_however_it_reports_them() {
    let mut window = Window::on(|folder| {
        let axes = ["x", "y"].map(|name| json!({"name": name, "type": "number"}));
        let moves = [("x", [1, 0]), ("y", [0, 1])]
            .map(|(axis, by)| json!({"action": "Push", "param": axis, "by": by}));
        let game = json!({
            "format": "playact-game/2", "name": "farm",
            "actions": [{"name": "Push", "params": axes}], "controls": {"moves": moves},
        });
        crate::program::put(&folder.join("farm.game.json"), game.to_string());
    });
    listen(&mut window, "Start recording");
    let mut farm = Farm::connect(&window, &[false]);
    farm.play(&mut window);
    window.click("farmer 1");
    window.key(Key::A, true);
    window.settle();
    let left = json!([{"actor": 1, "name": "Push", "args": {"x": -1, "y": 0}}]);
    assert_eq!(farm.play(&mut window), left);
    assert_eq!(farm.play(&mut window), left, "a key that the game has ended is given again");
    let mut unended = |window: &mut Window| {
        let mut tick = farm.tick();
        tick["ended"] = json!([]);
        farm.ask(window, &tick)
    };
    assert_eq!(unended(&mut window)["actions"], json!([]), "one that it keeps down is not");
    window.key(Key::A, false);
    window.settle();
    assert_eq!(unended(&mut window)["cancel"], json!([1]));
}

#[test]
fn a_bad_line_is_refused_and_shown_and_each_level_is_a_trace() {
    let (mut window, mut farm) = recording(&[false]);
    let mut entry = farm.tick();
    entry["actions"] = told("Pik", "p0");
    assert!(
        farm.ask(&mut window, &entry)["error"].as_str().unwrap().contains("no action called Pik")
    );
    window.expect("The game's last line was refused");
    let header = |game: &str| json!({"format": "playact-trace/1", "game": game});
    assert!(
        farm.ask(&mut window, &header("mine"))["error"]
            .as_str()
            .unwrap()
            .contains("the game is farm")
    );

    for (time, name) in [(7, "Water"), (0, "Pick")] {
        farm.ask(&mut window, &header("farm"));
        (entry["time"], entry["actions"]) = (json!(time), told(name, "p0"));
        assert_eq!(farm.ask(&mut window, &entry)["status"], "running");
    }
    window.click("Finish");
    assert_eq!(actions(&window.trace(TRACE)), ["1 Water(p0)"]);
    assert_eq!(actions(&window.trace("traces/demonstration-2.trace.jsonl")), ["1 Pick(p0)"]);
}

#[test]
fn a_port_that_is_taken_is_reported() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut window, port) = (Window::on(write_game), taken.local_addr().unwrap().port());
    window.fill("Port", port.to_string());
    window.press(Key::Enter);
    window.click("Start recording");
    window.expect(&format!("port {port} is in use"));
    assert!(!window.path(TRACE).exists());
}

#[test]
fn it_is_held_at_a_failure_looked_back_on_taken_over_and_learned_from() {
    let (mut window, mut farm) = running();
    window.click("Breakpoints");
    window.click("On any failure");
    assert_eq!(farm.play(&mut window), told("Pick", "p0"));
    assert_eq!(farm.play(&mut window), told("Pick", "p1"));
    farm.play(&mut window);
    window.expect("Paused: “Pick plant p1” failed for farmer 1");
    let tick = farm.tick();
    farm.send(&tick);
    assert_eq!(farm.receive(&mut window, 10), None, "a paused game waits for its answer");

    window.click("farmer 1: Pick plant p0*");
    assert_eq!(window.gauge("Time"), 1.0);
    window.expect("For “Tend plant p0”");
    window.expect("Taught in demonstration");
    assert!(!window.shows("Go on from here"));
    window.click("Present");

    window.click("Take over");
    window.click("Water");
    window.click("plant p1");
    window.click("Step");
    assert_eq!(farm.obey(&mut window)["actions"], told("Water", "p1"));
    window.click("Pick");
    window.click("plant p1");
    window.press(Key::Space);
    assert_eq!(farm.play(&mut window), told("Pick", "p1"));
    assert_eq!(farm.play(&mut window), json!([]), "the library leaves the farmer to the author");
    window.press_with(Modifiers::COMMAND, Key::Enter);

    let trace = window.trace("traces/demonstration-correction.trace.jsonl");
    assert!(trace.header.correction.as_ref().unwrap().from.unwrap() > 3.0);
    assert_eq!(actions(&trace)[..2], ["1 Pick(p0)", "1 Pick(p1)"]);
    assert_eq!(goals(&trace, Status::Authored).last().unwrap(), &["Harvest()", "Tend(p1)"]);
    let library =
        files::load_library(&window.path("behaviors/demonstration.library.json")).unwrap();
    assert!(
        library.behaviors.iter().flat_map(|it| &it.steps).any(|step| step.task.name() == "Water")
    );

    window.press(Key::Space);
    for _ in 0..4 {
        drop(farm.play(&mut window));
    }
    assert_eq!(farm.picked, [true; 3]);
}

#[test]
fn it_is_answered_between_frames_up_to_a_breakpoint() {
    let (mut window, mut farm) = running();
    window.click("Breakpoints");
    window.click("On any failure");
    window.settle();
    assert_eq!(farm.play_unseen()["actions"], told("Pick", "p0"));
    assert_eq!(farm.play_unseen()["actions"], told("Pick", "p1"));
    farm.play_unseen();
    let tick = farm.tick();
    farm.send(&tick);
    assert_eq!(farm.receive(&mut window, 10), None);
    window.expect("Paused: “Pick plant p1” failed for farmer 1");
    assert_eq!(window.gauge("Time"), 3.0);
}

#[test]
fn what_was_answered_between_frames_is_recorded() {
    let (mut window, mut farm) = recording(&[false]);
    let mut entry = farm.tick();
    entry["actions"] = told("Pick", "p0");
    farm.ask(&mut window, &entry);
    for _ in 0..200 {
        assert_eq!(farm.play_unseen()["mode"], "recording");
    }
    window.click("Finish");
    assert_eq!(window.trace(TRACE).entries.len(), 201);
}

#[test]
fn every_answer_names_the_mode() {
    let (mut window, mut farm) = running();
    let tick = farm.tick();
    assert_eq!(farm.ask(&mut window, &tick)["mode"], "running");
    assert_eq!(farm.ask(&mut window, &json!([]))["mode"], "running", "a refusal too");
    window.press(Key::Space);
    window.click("Step");
    let tick = farm.tick();
    assert_eq!(farm.ask(&mut window, &tick)["mode"], "paused");
    window.click("Take over");
    window.press(Key::Space);
    let tick = farm.tick();
    assert_eq!(farm.ask(&mut window, &tick)["mode"], "taken_over");
}

#[test]
fn each_launch_of_it_is_recorded_and_run_with_no_click() {
    let mut window = Window::on(write_game);
    listen(&mut window, "Start recording");
    let address = Farm::address(&window);
    for (plant, trace) in [("p0", TRACE), ("p1", "traces/demonstration-2.trace.jsonl")] {
        let mut farm = Farm::connect(&window, &[false; 2]);
        let mut entry = farm.tick();
        entry["actions"] = told("Pick", plant);
        assert_eq!(farm.ask(&mut window, &entry)["mode"], "recording");
        drop(farm);
        window.watch_for("Waiting for your game");
        window.settle();
        assert_eq!(Farm::address(&window), address);
        assert_eq!(actions(&window.trace(trace)), [format!("1 Pick({plant})")]);
    }

    let (mut window, farm) = running();
    drop(farm);
    window.watch_for("Waiting for your game");
    let mut farm = Farm::connect(&window, &[false]);
    farm.ask(&mut window, &json!({"start": {"goal": "Harvest()", "actors": [1]}}));
    assert_eq!(farm.play(&mut window), told("Pick", "p0"));
}

#[test]
fn a_recording_takes_the_port_from_a_run() {
    let (mut window, _) = running();
    window.watch_for("Waiting for your game");
    let address = Farm::address(&window);
    window.fill("Port", address.rsplit(':').next().unwrap());
    window.press(Key::Enter);
    window.click("Run");
    assert_eq!(Farm::address(&window), address);
    window.click("Demonstrate");
    window.click("Start recording");
    assert_eq!(Farm::address(&window), address);
    assert_eq!(
        Farm::connect(&window, &[false]).ask(&mut window, &json!({"inspect": {}}))["mode"],
        "recording"
    );
}

#[test]
fn a_condition_pauses_it_once_as_it_comes_true() {
    let (mut window, mut farm) = running();
    window.click("Breakpoints");
    window.click("On a condition…");
    window.click("Edit Condition as text");
    window.fill("Condition", "any(p in plant: p.picked) and since(\"Pick\") < 100");
    window.click("Add breakpoint");
    window.press(Key::Space);
    farm.play(&mut window);
    assert!(!window.shows("Paused: "));
    farm.play(&mut window);
    window.expect("came true");
    window.press(Key::Space);
    farm.play(&mut window);
    assert!(!window.shows("Paused: "));
}

#[test]
fn a_goal_is_tried_in_it() {
    let (mut window, mut farm) = running();
    farm.play(&mut window);
    window.click("Try");
    window.choose("Goal", "Tend");
    window.click("plant p2");
    window.click("Try it");
    assert_eq!(farm.play(&mut window), told("Pick", "p2"));
    farm.play(&mut window);
    window.expect("Paused: “Tend plant p2” succeeded");
    window.click("End the trial");
    window.press(Key::Space);
    assert_eq!(farm.play(&mut window), told("Pick", "p1"));
}

#[test]
fn why_tells_of_a_group_that_gathers_and_of_a_step_that_was_forced() {
    let mut window = Window::on(|folder| {
        write_game(folder);
        let game = files::load_game(&folder.join("farm.game.json")).unwrap();
        let script = "behavior Harvest()\n  repeat Pick(nearest plant), in groups of 3";
        let mut behaviors = library_from_script(script, &game).unwrap().edited_behaviors();
        (behaviors[0].patience, behaviors[0].steps[0].precedents) =
            (Some(1.0), vec![Situation::default()]);
        std::fs::create_dir(folder.join("behaviors")).unwrap();
        let library = Library { behaviors, ..Library::empty(game) };
        crate::program::put(&folder.join("behaviors/farm.library.json"), library.to_json());
    });
    window.click("Rehearse");
    listen(&mut window, "Run");
    let mut farm = Farm::connect(&window, &[false]);
    farm.ask(&mut window, &json!({"start": {"goal": "Harvest()", "actors": [1]}}));
    farm.play(&mut window);
    window.click("farmer 1");
    window.expect("it waits for a group of 3, and 1 is ready");
    farm.play(&mut window);
    let tick = farm.tick();
    assert_eq!(farm.ask(&mut window, &tick)["fallback"][0]["actor"], 1);
    window.expect("It was forced as a fall-back, because no step could start for a time of 2");
}

#[test]
fn a_web_request_is_dropped_and_the_window_goes_on_listening() {
    use std::io::Write;

    let mut window = Window::on(write_game);
    listen(&mut window, "Start recording");
    let mut page = std::net::TcpStream::connect(Farm::address(&window)).unwrap();
    let tick = json!({"time": 0, "state": {"entities": [{"id": "intruder", "kind": "farmer"}]}});
    page.write_all(format!("POST / HTTP/1.1\r\nHost: localhost\r\n\r\n{tick}\n").as_bytes())
        .unwrap();
    assert_eq!(std::io::read_to_string(page).unwrap_or_default(), "");
    window.wait_for("Waiting for your game");
    Farm::connect(&window, &[true]).play(&mut window);
    assert!(window.shows("farmer 1") && !window.shows("intruder"));
}

#[test]
fn a_recording_that_outgrows_its_memory_is_saved_with_every_change() {
    const TICKS: usize = 900;
    let (mut window, mut farm) = recording(&[false]);
    let mut first = farm.tick();
    first["actions"] = told("Pick", "p0");
    // Each new version of it takes over 200 KB.
    let mut well = json!({"id": "well", "kind": "well", "sign": "none"});
    for number in 0..9000 {
        well[format!("a{number}")] = json!(0);
    }
    first["state"]["entities"].as_array_mut().unwrap().push(well);
    farm.ask(&mut window, &first);
    for time in 2..TICKS {
        let updates = json!([{"id": "well", "sign": format!("day {time}")}]);
        farm.send(&json!({"time": time, "state": {"changes": true, "updates": updates}}));
    }
    (2..TICKS).for_each(|_| _ = farm.receive(&mut window, 5000).unwrap());
    window.click("Finish");
    let text = std::fs::read_to_string(window.path(TRACE)).unwrap();
    assert_eq!(text.lines().count(), TICKS);
    assert!(
        text.lines().zip(0..).skip(2).all(|(line, time)| line.contains(&format!("\"day {time}\"")))
    );
}
