//! A shop that is carried from its scene to a cast, a story and a drama, with no condition or id
//! typed.

use std::fs;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use playact::internal::{
    drama::DramaFile,
    project::folder::{self, NewProjectGame},
    trace::Status,
};

use super::{
    tutorial::screens,
    window::{Window, goals},
};

const SCENE: &str = "scenes/shop.scene.json";

impl Window {
    fn cell(&self, x: f32, y: f32) -> Pos2 {
        let ada = self.control("character Ada").rect();
        ada.center() + vec2(x - 5.0, y - 3.85) * ada.width() / 0.8
    }

    fn place(&mut self, thing: &str, [x, y]: [f32; 2]) {
        self.reveal(thing);
        self.click(thing);
        self.gesture(PointerButton::Primary, self.cell(x, y), self.cell(x, y));
    }

    fn name_it(&mut self, name: &str) {
        self.fill("Name", name);
        self.press(Key::Enter);
    }

    fn reach(&mut self, menu: &str, item: &str) {
        self.reveal(menu);
        self.pick(menu, item);
    }

    fn speak(&mut self, line: &str) {
        self.say(line);
        self.play_out();
    }

    /// Opens a goal's form for the selected actions.
    fn begin_goal(&mut self, goal: &str) {
        self.fill("Search the goals", goal);
        self.click(&format!("Add {goal}"));
    }
}

fn build_the_shop() -> Window {
    let mut window = Window::on(|it| folder::create(it, &NewProjectGame::Stage).unwrap());
    window.click("Scenes");
    window.click("Make a scene");
    window.right_click("Scene scene");
    window.click("Rename…");
    window.fill("New name", "shop");
    window.click("Rename");
    window.place("Place counter container", [2.0, 2.0]);
    window.place("Place cake prop", [2.0, 2.0]);
    window.place("Place bottle prop", [2.0, 2.0]);
    window.place("Place suit character", [8.0, 5.0]);
    window.name_it("Bob");
    window.click("Playable");
    window.reveal("Place coin prop");
    let coin = window.control("Place coin prop").rect().center();
    window.gesture(PointerButton::Primary, coin, window.cell(8.0, 5.0));
    window.place("Place door", [10.0, 3.0]);
    window.reveal("Place stone room");
    window.click("Place stone room");
    window.gesture(PointerButton::Primary, window.cell(11.0, 2.0), window.cell(14.0, 5.0));
    window.name_it("street");
    assert!(window.scene(SCENE).problems().is_empty());
    window
}

/// Bob asks, Ada sells, and Bob pays. Each take goes on from the one before.
fn teach_the_shop() -> Window {
    let mut window = build_the_shop();
    window.click("Demonstrate");
    window.record_as("sale", "Bob");
    window.speak("Good morning, Ada.");
    // The field still has the keyboard, so the next line is typed straight on.
    window.harness.event(Event::Text("May I have the cake, please?".into()));
    window.press(Key::Enter);
    window.play_out();
    window.reach("New take as", "Ada");
    window.reach("Take", "cake");
    window.play_out();
    window.pick("Give", "Bob");
    window.play_out();
    window.reach("New take as", "Bob");
    window.reach("In hand", "coin");
    window.pick("Give", "Ada");
    window.play_out();
    window.speak("Thank you kindly.");
    window.click("Finish");

    window.click("New goal");
    window.fill("Goal name", "Sell");
    for (number, name) in [(1, "customer"), (2, "item")] {
        window.click("Add a parameter");
        window.pick(&format!("Type of parameter {number}"), "an entity");
        window.fill(&format!("Name of parameter {number}"), name);
    }
    window.click("When its steps are done");
    window.click("Save goal");

    window.begin_goal("HandOver");
    window.click("Add to 1 action");
    window.press(Key::ArrowDown);
    window.begin_goal("Reply");
    window.click("Add to 1 action");
    window.click("Trace sale");
    window.begin_goal("Greet");
    window.click("Add to 1 action");
    window.press(Key::ArrowDown);
    window.begin_goal("AskForObject");
    window.click("Add to 1 action");
    window.click("Trace sale-2");
    window.press_with(Modifiers::COMMAND, Key::A);
    screens(&mut window, "goals");
    window.begin_goal("Sell");
    window.click("Add to 2 actions");
    let sale = goals(&window.trace("traces/sale-2.trace.jsonl"), Status::Authored);
    assert_eq!(
        sale,
        [["Sell(character_1, cake_1)"]; 2],
        "the customer and the item are told apart"
    );

    window.click("Learn…");
    window.fill("Library name", "trade");
    window.click("Learn");
    window
}

#[test]
fn the_keeper_is_cast_from_her_take_and_serves_a_customer_something_else() {
    let mut window = teach_the_shop();
    window.click("Cast");
    window.click("A role from a take");
    window.fill("Name", "Keeper");
    window.expect("When told something like \"May I have the cake, please?\": sell the thing named to whoever it was");
    screens(&mut window, "role");
    window.click("Make the role");
    assert!(!window.shows("fault"));
    screens(&mut window, "cast");

    window.click("Scenes");
    window.click("Play the scene");
    window.expect("Playing Bob");
    window.say("Could I have the bottle?");
    window.watch_until(|window| window.shows("Ada gave the bottle to Bob."));
    assert_eq!(window.scene(SCENE).library.as_deref(), Some("trade"));
}

#[test]
fn a_story_of_five_steps_is_made_from_the_takes_and_played() {
    let mut window = teach_the_shop();
    window.click("Story");
    window.click("New story");
    window.harness.event(Event::Text("errand".into()));
    window.settle();
    screens(&mut window, "new-story");
    window.click("Create");
    window.pick("Player", "Bob");
    window.click("Actions");
    for goal in ["Greet", "AskForObject", "Sell", "HandOver", "Reply"] {
        window.click("From a take…");
        window.pick("Demonstrated goal", goal);
        if goal == "Sell" {
            window.expect("“customer” has asked “actor” for “item”");
            window.expect("Now “customer” has “item”");
            window.fill("Sentence of the action", "{actor} sells {customer} {item}.");
            screens(&mut window, "proposed");
        }
        window.click("Add the action");
    }
    screens(&mut window, "action");
    window.click("World");
    window.reach("Add to Ending", "Bob has replied to Ada");
    window.reach("Ending 1 argument 1", "Ada");
    window.expect("“Ada has replied to Ada” cannot be reached");
    window.reach("Ending 1 argument 1", "Bob");
    window.reach("Add to Ending", "Bob has the cake");
    screens(&mut window, "world");
    window.click("Plan");
    for step in [
        "1: Bob greets Ada",
        "2: Bob asks Ada for the cake",
        "3: Ada sells Bob the cake",
        "4: Bob hands over the coin",
        "5: Bob replies",
    ] {
        window.expect(&format!("Step {step}"));
    }
    assert!(!window.shows("Step 6: ") && !window.shows("Problems"));
    screens(&mut window, "plan");

    window.click("Play");
    let act = |window: &mut Window, sentence: &str| {
        window.click("Ada");
        window.click(sentence);
        window.harness.run_steps(40);
        window.settle();
    };
    act(&mut window, "Bob greets Ada.");
    window.pick("Ask why", "Ada");
    window.expect("Its next step in the plan: Ada sells Bob the cake.");
    window.click("Ada");
    window.click("Bob asks Ada for the cake.");
    window.watch_until(|window| window.shows("To sell cake to Bob: take cake"));
    screens(&mut window, "story-why");
    window.watch_until(|window| window.shows("The plan has no step left for it."));
    window.harness.run_steps(20);
    act(&mut window, "Bob hands over the coin to Ada.");
    act(&mut window, "Bob replies to Ada: “Thank you kindly.”");
    window.watch_until(|window| window.words().iter().any(|words| words == "The end"));
    assert!(!window.shows("did not carry out"));
}

#[test]
fn a_drama_of_four_plot_points_is_chosen_from_the_scene_and_played() {
    let mut window = build_the_shop();
    window.click("Drama");
    window.click("Start a drama of your own");
    screens(&mut window, "new-drama");
    window.pick("Scene", "shop");
    window.pick("Played as", "Bob");
    for event in ["Bob meets Ada", "Bob takes the cake", "Bob takes the bottle"] {
        window.pick("Add from the scene", event);
    }
    window.click("On stage");
    window.click("Begin the story");
    window.expect("it has no condition");
    window.click("Plot");
    window.click("Plot point the_end");
    window.reach("the_end happens when", "Bob enters the street");
    screens(&mut window, "drama");

    // The drama's room follows the scene's, which it knows by name.
    window.click("Scenes");
    window.press(Key::Escape);
    window.reveal("Edit street");
    window.click("Edit street");
    window.name_it("lane");
    let file =
        DramaFile::from_json(&fs::read_to_string(window.path("dramas/drama.drama.json")).unwrap())
            .unwrap();
    let rooms: Vec<_> = file.rooms.iter().map(|it| (it.name.as_str(), it.doors.concat())).collect();
    assert_eq!(rooms, [("room", "lane".into()), ("lane", String::new())]);
    assert_eq!((file.points.len(), file.points[0].location.as_deref()), (4, Some("lane")));

    window.click("Drama");
    window.click("On stage");
    screens(&mut window, "staging");
    window.click("Begin the story");
    assert!(!window.shows("it has no condition"), "the error ends with its cause");
    screens(&mut window, "drama-played");
    for point in ["meet_ada", "take_cake", "take_bottle"] {
        let row = format!("Go for {point}");
        window.click(&row);
        window.watch_until(|window| !window.shows(&row));
    }
    window.expect("Bob enters the street");
    let door = window.control("door").rect();
    let outside = door.center() + vec2(door.width() * 3.0, 0.0);
    window.gesture(PointerButton::Primary, outside, outside);
    window.watch_until(|window| window.shows("This story's quality is"));
}

#[test]
fn an_attribute_refers_to_a_thing_by_its_name() {
    let mut window = build_the_shop();
    window.click("character Ada");
    window.reach("Add attribute", "A thing of the scene");
    window.reach("Value of attribute new_1", "bottle");
    screens(&mut window, "attribute");
    let attribute = |window: &Window| {
        window.scene(SCENE).piece("ada").unwrap().attributes.get("new_1").cloned()
    };
    assert_eq!(attribute(&window), Some("bottle_1".into()));

    // Text that passes through an id on its way can still be typed.
    window.reach("Value of attribute new_1", "(other text)");
    window.fill("Value of attribute new_1", "ada");
    window.harness.event(Event::Text("mant".into()));
    window.settle();
    assert_eq!(attribute(&window), Some("adamant".into()));
}
