use playact::{
    Value,
    internal::sandbox::stage::{self, Destination, Line},
};

use super::fixture::{Play, action, cottage, lines};

#[test]
fn the_game_file_has_the_nine_actions_and_the_gestures() {
    let game = playact::internal::game::Game::from_json(stage::GAME_FILE).unwrap();
    let names: Vec<&str> = game.actions.iter().map(|action| action.name.as_str()).collect();
    assert_eq!(
        names[..9],
        ["Walk", "Turn", "Speak", "Animate", "Take", "Give", "Use", "Sit", "Strike"]
    );
    assert_eq!(names[9..], ["Up", "Down", "Left", "Right"]);
    // Otherwise a library that was taught with clicks would be played as one of keys.
    assert!(!game.has_controls());
    assert_eq!(game.actions[3].params[0].choices, stage::GESTURES);
}

#[test]
fn a_walk_opens_doors_and_stops_beside_a_cell_that_is_taken() {
    let mut stage = cottage();
    assert!(stage.does("ann", "Walk([20, 4])"));
    let [x, y] = stage.entity("ann").unwrap().position.unwrap().cell();
    assert_eq!((x - 20).abs().max((y - 4).abs()), 1, "Cy stands there");
    assert_eq!(
        [stage.truth("ann", "room"), stage.truth("east", "open")],
        ["pantry".into(), true.into()]
    );
}

#[test]
fn a_walk_is_drawn_without_jumps() {
    let mut stage = cottage();
    let ann = stage.the("ann");
    stage.act(&action("ann", "Walk([15, 1])")).unwrap();
    let mut last = stage.drawn_position(ann, 1.0).unwrap();
    while stage.is_busy(ann) {
        stage.step();
        for share in [0.0, 0.5, 1.0] {
            let spot = stage.drawn_position(ann, share).unwrap();
            assert!((spot[0] - last[0]).hypot(spot[1] - last[1]) < 0.2, "{last:?} to {spot:?}");
            last = spot;
        }
    }
    assert_eq!(last, [15.0, 1.0]);
}

#[test]
fn a_locked_door_needs_its_key() {
    let mut stage = cottage();
    assert!(!stage.does("ann", "Walk([2, 8])") && !stage.does("ann", "Use(hatch)"));
    assert!(
        stage.does("ann", "Take(latchkey)")
            && stage.does("ann", "Use(hatch)")
            && stage.does("ann", "Walk([2, 8])")
    );
    assert!(stage.does("ann", "Use(hatch)"));
    assert_eq!(
        [stage.truth("hatch", "locked"), stage.truth("ann", "room")],
        [true.into(), "cellar".into()]
    );
}

#[test]
fn turning_and_gestures_show() {
    let mut stage = cottage();
    assert!(stage.does("ann", "Turn([2, 1])"));
    assert_eq!(stage.truth("ann", "facing"), "north".into());
    stage.act(&action("ann", "Animate(wave)")).unwrap();
    stage.step();
    assert_eq!(stage.belief("bob", "ann", "gesture"), Some("wave".into()));
    for _ in 0..20 {
        stage.step();
    }
    assert_eq!(
        (stage.truth("ann", "gesture"), stage.heard("bob")),
        (Value::Null, vec!["Gestured".into()])
    );
}

#[test]
fn props_pass_between_floor_hands_and_containers() {
    let mut stage = cottage();
    assert!(stage.does("ann", "Take(poker)") && stage.does("ann", "Give(poker, bob)"));
    assert_eq!(
        [stage.truth("bob", "holding"), stage.truth("ann", "holding")],
        ["poker".into(), Value::Null]
    );
    assert!(stage.does("bob", "Give(poker, box)"));
    assert_eq!(
        [stage.truth("poker", "inside"), stage.truth("poker", "holder")],
        ["box".into(), Value::Null]
    );
    assert!(
        stage.does("bob", "Take(gem)")
            && stage.does("ann", "Take(gem)")
            && stage.does("ann", "Give(gem, parlour)")
    );
    assert_eq!(stage.entity("gem").unwrap().position, stage.entity("ann").unwrap().position);
    assert_eq!(
        stage.feeling(stage.the("bob"), stage.the("ann")),
        5 - 15,
        "a gift, and then a theft"
    );
}

#[test]
fn a_seat_takes_one_sitter_until_they_walk_off() {
    let mut stage = cottage();
    assert!(stage.does("ann", "Sit(stool)") && !stage.does("bob", "Sit(stool)"));
    assert!(stage.does("ann", "Speak(bob, \"Mine.\")"));
    assert_eq!(stage.truth("stool", "sitter"), "ann".into());
    assert!(stage.does("ann", "Walk([2, 3])") && stage.does("bob", "Sit(stool)"));
    assert_eq!(
        [stage.truth("ann", "seat"), stage.truth("bob", "seat")],
        [Value::Null, "stool".into()]
    );
}

#[test]
fn using_does_what_the_scene_says() {
    let mut stage = cottage();
    assert!(stage.does("ann", "Use(lamp)") && !stage.does("ann", "Use(tap)"));
    assert!(stage.does("ann", "Take(latchkey)") && stage.does("ann", "Use(tap)"));
    assert_eq!(
        [stage.truth("lamp", "lit"), stage.truth("ann", "holding")],
        [true.into(), "ale-1".into()]
    );
    assert!(stage.does("ann", "Use(ale-1)"));
    assert_eq!(
        [stage.truth("ann", "merry"), stage.truth("ann", "holding")],
        [true.into(), "latchkey".into()]
    );
    assert_eq!(stage.belief("bob", "ale-1", "name"), None);
}

#[test]
fn blows_fell_a_character_and_end_its_action() {
    let mut stage = cottage();
    assert!(stage.does("ann", "Strike(bob)"));
    assert_eq!(
        (stage.truth("bob", "health"), stage.feeling(stage.the("bob"), stage.the("ann"))),
        (2.into(), -40)
    );
    assert!(stage.does("ann", "Take(poker)"));
    stage.act(&action("bob", &format!("Speak(ann, \"{}\")", "Wait! ".repeat(30)))).unwrap();
    assert!(stage.does("ann", "Strike(bob)"));
    assert!(!stage.tick_for(stage.the("bob")).ended[0].ok);
    assert_eq!(stage.act(&action("bob", "Animate(wave)")).unwrap_err().cause(), "Bob is down");
    stage.set("bob", "health", 1).unwrap();
    assert!(stage.does("bob", "Animate(wave)"));
}

#[test]
fn a_replaced_action_is_not_reported_and_its_line_is_not_heard() {
    let mut stage = cottage();
    stage.act(&action("ann", "Speak(bob, \"I hate you.\")")).unwrap();
    stage.step();
    assert!(stage.does("ann", "Animate(smile)"));
    assert_eq!(stage.heard("bob"), ["Gestured"]);
}

#[test]
fn a_refusal_says_why_and_is_reported_as_a_failure() {
    for (call, why) in [
        ("Take(cheese)", "Ann has not seen or heard of cheese"),
        ("Take(moon)", "the scene has no moon"),
        ("Take(stool)", "Take's \"item\" must be a prop, and \"stool\" is not"),
        ("Give(poker, bob)", "Ann does not have poker"),
        ("Strike(ann)", "Ann can do that only to someone else"),
        ("Speak(bob, \" \")", "Speak's \"text\" must be some words, and \" \" is not"),
        ("Speak(bob)", "Speak lacks its argument \"text\""),
        ("Walk([1e30, 0])", "must be a position on the stage"),
        ("walk([1, 1])", "did you mean Walk?"),
    ] {
        let mut stage = cottage();
        let error = stage.act(&action("ann", call)).unwrap_err();
        assert!(error.cause().contains(why), "{call}: {error}");
        assert!(!stage.tick_for(stage.the("ann")).ended[0].ok);
    }
}

#[test]
fn a_script_waits_for_its_time_its_pause_and_its_condition() {
    let mut stage = cottage();
    let mut script = lines(&["Animate(bow)", "Animate(nod)", "Animate(wave)"]);
    script[0].at = 10;
    script[1].wait = 5;
    script[2] = Line {
        when: Some("any(c in container: c.id == \"box\" and c.open)".parse().unwrap()),
        ..script[2].clone()
    };
    stage.set_script(stage.the("ann"), script);
    let mut ends = Vec::new();
    for time in 0..200 {
        if time == 100 {
            stage.set("box", "open", true).unwrap();
        }
        stage.step();
        ends.extend(stage.events().iter().map(|event| event.time));
    }
    assert_eq!(ends, [10 + 12, 23 + 5 + 12, 100 + 12]);
}

#[test]
fn a_director_moves_things_and_is_refused_what_makes_no_sense() {
    let mut stage = cottage();
    stage.put("cy", Destination::Inside("parlour".into())).unwrap();
    stage.put("ale", Destination::Inside("cy".into())).unwrap();

    assert_eq!(stage.belief("ann", "ale", "holder"), Some("cy".into()));
    assert_eq!(stage.heard("ann"), ["Entered"]);
    stage.put("cy", Destination::Offstage).unwrap();
    assert_eq!(stage.belief("ann", "cy", "missing"), Some(true.into()));
    assert!(!stage.is_able(stage.the("cy")) && stage.world().find("ale").is_none());
    assert!(
        stage.put("stool", Destination::At([2, 2])).is_err()
            && stage.put("ann", Destination::Inside("box".into())).is_err()
    );
    assert!(
        stage.put("ann", Destination::At([0, 0])).is_err()
            && stage.set("ann", "room", "cellar").is_err()
    );
}
