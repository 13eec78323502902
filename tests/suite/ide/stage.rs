//! Journeys on the stage: playing a character, and editing a scene.

use egui::{Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::{
    Node,
    kittest::{NodeT, Queryable},
};
use playact::internal::{
    project::files,
    sandbox::stage::{Kind, Scene, mystery},
    trace::Status,
};

use super::window::{Window, actions, goals};

const SCENE: &str = "scenes/mystery.scene.json";

pub fn on_mystery(workspace: &str) -> Window {
    let mut window = Window::on(|folder| {
        for (path, text) in mystery::sample_files().unwrap() {
            crate::program::put(&folder.join(path), text);
        }
    });
    window.click(workspace);
    window
}

impl Window {
    pub fn scene(&self, path: &str) -> Scene {
        Scene::draft(&std::fs::read_to_string(self.path(path)).unwrap()).unwrap()
    }

    /// As `choose`, where a thing on the board has the item's name too.
    pub fn pick(&mut self, menu: &str, item: &str) {
        self.click(menu);
        let is_item = |node: &Node<'_>| node.accesskit_node().toggled().is_some();
        let item = self
            .harness
            .query_all_by_label(item)
            .rfind(is_item)
            .unwrap_or_else(|| panic!("{menu} has no {item}"));
        item.click();
        self.settle();
    }

    pub fn on_board<'a>(&'a self, name: &'a str) -> Node<'a> {
        let board = self.control("Game").rect();
        let mut all = self.harness.query_all_by_label(name);
        all.find(|node| {
            node.accesskit_node().role() == Role::Button && board.contains_rect(node.rect())
        })
        .unwrap()
    }

    pub fn reveal(&mut self, control: &str) {
        self.control(control).scroll_to_me();
        self.harness.run_steps(4);
    }

    pub fn say(&mut self, line: &str) {
        self.fill("Line", line);
        self.press(Key::Enter);
    }

    pub fn record_as(&mut self, name: &str, character: &str) {
        self.fill("Trace name", name);
        self.pick("Play as", character);
        self.click("Start recording");
    }

    /// Plays until the author's character has nothing more to do.
    pub fn play_out(&mut self) {
        self.play_until("Idle");
    }

    /// Where a cell of the mansion is in the editor, found from two of its doors.
    fn mansion_cell(&self, x: f32, y: f32) -> Pos2 {
        let [west, east] = ["door library door", "door kitchen door"]
            .map(|door| self.control(door).rect().center());
        west + egui::vec2(x - 8.0, y - 11.0) * (east.x - west.x) / 11.0
    }
}

#[test]
fn all_nine_actions_are_given_and_recorded() {
    let mut window = on_mystery("Demonstrate");
    window.record_as("nine", "Finch");
    for (menu, choice) in [
        ("Take", "cake"),
        ("Use", "dresser"),
        ("Walk", "hall"),
        ("Turn", "clock"),
        ("Give", "Julian"),
        ("Sit", "bench"),
        ("Strike", "Julian"),
    ] {
        window.pick(menu, choice);
        window.play_out();
    }
    window.click("Animate bow");
    window.play_out();
    window.say("Your cake, sir.");
    window.play_until("Finch, to Julian: “Your cake, sir.”");
    window.click("Finish");
    let expected = [
        "finch Take(iced_cake)",
        "finch Use(dresser)",
        "finch Walk([13, 11])",
        "finch Turn([16, 8])",
        "finch Give(iced_cake, julian)",
        "finch Sit(hall_bench)",
        "finch Strike(julian)",
        "finch Animate(bow)",
        "finch Speak(julian, Your cake, sir.)",
    ];
    assert_eq!(actions(&window.trace("traces/nine.trace.jsonl")), expected);
}

#[test]
fn clicks_on_the_board_take_use_give_and_sit() {
    let mut window = on_mystery("Demonstrate");
    window.record_as("clicks", "Julian");
    window.on_board("desk_chair").click();
    window.settle();
    window.expect("Julian has not seen or heard of desk chair");
    for (thing, other_button) in
        [("diary", true), ("diary", false), ("Ambrose", true), ("library chair", false)]
    {
        let thing = window.on_board(thing);
        if other_button {
            thing.click_secondary()
        } else {
            thing.click()
        }
        window.settle();
        window.play_out();
    }
    window.expect("Beatrice loves Edmund");
    window.click("Finish");
    let expected = [
        "Use(green_diary)",
        "Take(green_diary)",
        "Give(green_diary, ambrose)",
        "Sit(library_chair)",
    ];
    assert_eq!(
        actions(&window.trace("traces/clicks.trace.jsonl")),
        expected.map(|it| format!("julian {it}"))
    );
}

#[test]
fn a_take_plays_under_the_next_and_a_paused_moment_starts_another() {
    let mut window = on_mystery("Demonstrate");
    window.record_as("first", "Julian");
    window.say("What a bore you are.");
    window.play_out();
    window.click("Finish");

    window.click("Demonstrate");
    window.pick("Play as", "Beatrice");
    window.pick("Part of Julian", "Take: first");
    window.pick("Part of Finch", "Goal: Greet");
    window.pick("Part of Finch who", "Beatrice");
    window.record_as("second", "Beatrice");
    window.play_until("Finch, to Beatrice: “Good evening, Beatrice.”");
    window.expect("Julian, to Beatrice: “What a bore you are.”");
    window.click("Animate cry");
    window.play_out();
    window.pick("New take as", "Finch");
    window.expect("Playing Finch");
    window.pick("Strike", "Julian");
    window.play_out();
    window.click("Finish");

    let second = window.trace("traces/second.trace.jsonl");
    let third = std::fs::read_dir(window.path("traces"))
        .unwrap()
        .map(|it| files::load_trace(&it.unwrap().path()).unwrap());
    let third = third.into_iter().find(|trace| actions(trace) == ["finch Strike(julian)"]).unwrap();
    assert_eq!(actions(&second), ["beatrice Animate(cry)"]);
    assert_eq!(third.entries[0].tick.time, second.entries.last().unwrap().tick.time);
}

#[test]
fn the_ticks_before_a_late_take_are_played_in_the_background() {
    let mut window = on_mystery("Demonstrate");
    window.fill("From tick", "400");
    window.harness.key_press(Key::Enter);
    window.watch_until(|window| window.harness.state().is_busy());
    window.expect("Playing up to the take");
    window.settle();
    window.record_as("late", "Julian");
    window.click("Animate cry");
    window.play_out();
    window.click("Finish");
    assert_eq!(window.trace("traces/late.trace.jsonl").entries[0].tick.time, 400.0);
}

#[test]
fn a_learned_goal_is_rehearsed_explained_and_taken_over() {
    let mut window = on_mystery("Rehearse");
    window.pick("Play as", "Edmund");
    window.pick("Part of Edmund", "Goal: Hurt");
    window.pick("Part of Edmund who", "Finch");
    window.click("Run");
    window.press(Key::Space);
    window.on_board("Edmund").click();
    window.settle();
    window.expect("[that person's name]");
    window.click("Take over");
    window.expect("Playing Edmund");
    window.click("Animate shrug");
    window.click("Step");
    window.click("Hand back");
    let traces = std::fs::read_dir(window.path("traces"))
        .unwrap()
        .map(|it| files::load_trace(&it.unwrap().path()).unwrap());
    let correction = traces.into_iter().find(|trace| trace.header.correction.is_some()).unwrap();
    assert_eq!(actions(&correction).last().unwrap(), "edmund Animate(shrug)");
    assert!(goals(&correction, Status::Authored).last().unwrap().contains(&"Hurt(finch)".into()));
}

#[test]
fn at_the_party_a_typed_question_uncovers_a_secret() {
    let mut window = on_mystery("Scenes");
    window.click("Play the scene");
    window.pick("Speak to", "Beatrice");
    window.say("And whom do you love?");
    window.watch_until(|window| window.shows("1 of 10 uncovered"));
    window.expect("Beatrice loves Edmund");
}

#[test]
fn things_are_placed_moved_and_edited_with_undo() {
    let mut window = on_mystery("Scenes");
    let (before, left) = (window.scene(SCENE), PointerButton::Primary);
    window.click("Place gem prop");
    window.gesture(left, window.mansion_cell(23.0, 8.0), window.mansion_cell(23.0, 8.0));
    assert_eq!(window.scene(SCENE).piece("gem_1").unwrap().inside.as_deref(), Some("dresser"));
    window.fill("Name", "sapphire");
    window.pick("Add attribute", "Yes or no");
    window.gesture(left, window.mansion_cell(17.0, 13.0), window.mansion_cell(11.0, 14.0));
    window.click("character Clara");
    window.fill("Id", "bride");
    window.press(Key::Enter);
    window.reveal("Add a line");
    window.pick("Add a line", "Sit");
    window.reveal("Line 1 seat");
    window.pick("Line 1 seat", "bench");
    window.reveal("Condition of Line 1");
    window.click("Condition of Line 1");
    window.click("Edit Condition as text");
    window.fill("Condition", "actor.health < 3");
    window.click("Save");
    window.click("door study door");
    window.reveal("Open");
    window.click("Open");

    let scene = window.scene(SCENE);
    let piece = |id| scene.piece(id).unwrap();
    assert_eq!(
        (piece("gem_1").title(), piece("gem_1").attributes.get("new_1")),
        ("sapphire", Some(&true.into()))
    );
    assert_eq!((piece("hall_bench").at, piece("study_door").open), (Some([11, 14]), true));
    assert_eq!(piece("bride").script[0].call.to_string(), "Sit(hall_bench)");
    assert_eq!(piece("bride").script[0].when, "actor.health < 3".parse().ok());
    assert!(piece("edmund").feelings.contains_key(&"bride".into()) && scene.problems().is_empty());
    for _ in 0..9 {
        window.press_with(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(window.scene(SCENE), before);
}

#[test]
fn a_new_scene_gets_a_room_and_a_door_and_shows_its_problems() {
    let mut window = on_mystery("Scenes");
    window.pick("Open scene", "Add an empty scene");
    let cell = |window: &Window, x: f32, y: f32| {
        let ada = window.control("character Ada").rect();
        ada.center() + egui::vec2(x - 5.0, y - 3.85) * ada.width() / 0.8
    };
    window.click("Place door");
    window.gesture(PointerButton::Primary, cell(&window, 10.0, 3.0), cell(&window, 10.0, 3.0));
    window.expect("[10, 3] is not in a wall");
    window.click("Place stone room");
    window.gesture(PointerButton::Primary, cell(&window, 11.0, 2.0), cell(&window, 15.0, 5.0));
    let scene = window.scene("scenes/scene.scene.json");
    assert_eq!(
        scene.of_kind(Kind::Room).last().map(|room| (room.at, room.size)),
        Some((Some([11, 2]), Some([5, 4])))
    );
    assert!(scene.problems().is_empty() && !window.shows("problem"));
    window.press(Key::Delete);
    window.expect("1 problem");
}
