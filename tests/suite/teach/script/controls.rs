//! The controls in the script: printing, reading, and edits that outlast learning.

use playact::internal::{
    game::Game,
    library::{Edits, Library, script},
};

use crate::{program::assert_mentions, written::library_from_script};

const PRINTED: &str = r#"script 2 for maze
keys: Forward, Turn, Pad
channels: legs (Forward), neck (Turn)
moves: Forward [1, 0] relative, Turn(rate) turns -7.5, Pad(way: "up") [0, -1] facing,
    Pad(way: "none")
motion: grid 2, speed 0.5, inertia 0.25
heading: facing (`0`: 0, north: 270)
obstacles: door passable if open, guard moving clearance 3
skill UseAt(thing, tool: entity): face it, then Use for up to 3
skill Near(place: position): go within 1.5 of it
skill Steer(way): steer

behavior Escape()
  UseAt(any door, any key)
"#;

/// As if its controls and its behavior were learned.
fn learned() -> Library {
    let game = Game::from_json(include_str!("../../../frozen/files/game-2.json")).unwrap();
    let written =
        library_from_script("behavior Escape()\n  UseAt(any door, any key)", &game).unwrap();
    Library { behaviors: written.edited_behaviors(), edits: Edits::default(), ..written }
}

fn edited(old: &str, new: &str) -> Library {
    let mut library = learned();
    library.apply_script(&PRINTED.replace(old, new)).unwrap();
    library
}

fn edits(library: &Library) -> Vec<String> {
    library.edits.changes.iter().map(|edit| library.describe_edit(edit)).collect()
}

#[test]
fn printing_and_reading_change_nothing() {
    assert_eq!(script::text(&learned()), PRINTED);
    for columns in [40, 55, 100] {
        let mut library = learned();
        library.apply_script(&script::text_within(&learned(), columns)).unwrap();
        assert_eq!(library, learned());
    }
}

#[test]
fn a_script_gives_its_controls_to_a_game_that_states_none() {
    let mut bare = Game { controls: Default::default(), ..learned().game };
    bare.actions.retain(|action| action.skill.is_none());
    for action in &mut bare.actions {
        (action.held, action.channel) = (None, None);
    }
    let library = library_from_script(PRINTED, &bare).unwrap();
    assert_eq!(library.game.controls, learned().game.controls);
    assert!(
        script::text(&library)
            .split_whitespace()
            .filter(|it| !["#", "edited", "written"].contains(it))
            .eq(PRINTED.split_whitespace())
    );
}

#[test]
fn each_edit_is_listed_outlasts_learning_and_can_be_taken_back() {
    for (old, new, listed) in [
        ("Turn, Pad\n", "Turn\n", "drop keys: Pad"),
        ("neck (Turn)", "neck (Turn, Use)", "set channels: neck (Use)"),
        ("turns -7.5", "turns 5", "set moves: Turn(rate) turns 5"),
        ("grid 2, ", "", "drop motion: grid 2"),
        (
            "facing (`0`: 0, north: 270)",
            "yaw times -57.3 plus 90",
            "set heading: yaw times -57.3 plus 90",
        ),
        ("clearance 3", "clearance 4", "set obstacles: guard moving clearance 4"),
        ("clearance 3", "clearance 3, rug passable", "set obstacles: rug passable"),
        (
            "face it, then Use for up to 3",
            "go to it, then Use",
            "set skill UseAt(thing, tool: entity): go to it, then Use",
        ),
        ("skill Steer(way): steer\n", "", "drop skill Steer(way): steer"),
        (
            ": steer\n",
            ": steer\nskill Lean(): face a wall, then Forward\n",
            "set skill Lean(): face a wall, then Forward",
        ),
    ] {
        let earlier = Library::from_json(&edited(old, new).to_json()).unwrap();
        assert_eq!(edits(&earlier), [listed]);
        let (mut again, mut expected) = (learned(), earlier.game.clone());
        (again.game.controls.speed, expected.controls.speed) = (0.75, 0.75);
        let fresh = again.game.clone();
        again.inherit(&earlier);
        assert_eq!((&again.game, again.revision().unapplied), (&expected, Vec::new()), "{listed}");
        let mut reread = again.clone();
        reread.apply_script(&script::text(&again)).unwrap();
        assert_eq!(reread, again, "{listed}");
        again.revert(0);
        assert_eq!(again.game, fresh, "{listed}");
    }
}

#[test]
fn a_script_without_controls_leaves_them_and_typing_the_learned_ones_takes_an_edit_back() {
    let mut library = edited("speed 0.5", "speed 2");
    library.apply_script(&PRINTED[PRINTED.find("behavior").unwrap()..]).unwrap();
    assert_eq!(edits(&library), ["set motion: speed 2"]);
    library.apply_script(PRINTED).unwrap();
    assert_eq!(library, learned());
}

#[test]
fn an_edit_of_an_action_that_is_gone_is_kept_and_not_made() {
    let mut again = learned();
    again.game.actions.retain(|action| action.name != "Turn");
    again.game.controls.moves.retain(|own| own.action != "Turn");
    again.inherit(&edited("turns -7.5", "turns 5"));
    assert_eq!(again.problems(), []);
    assert_mentions(&again.revision().unapplied[0].1, &["no action called Turn"]);
}

#[test]
fn a_fault_is_named_with_its_place_and_changes_nothing() {
    for (old, new, expected) in [
        ("keys: Forward", "keys: Forwards", "line 2, column 7: maze has no action called Forwards"),
        ("neck (Turn)", "neck (Forward)", "line 3, column 33: the controls say this twice"),
        ("Turn(rate)", "Turn(speed)", "line 4, column 33: Turn has no parameter called speed"),
        ("relative", "ahead", "line 4, column 23: expected a direction such as [1, 0]"),
        ("inertia 0.25", "inertia 2", "line 6, column 28: the inertia must be from 0 to 1"),
        ("clearance 3", "clearance -3", "line 8, column 58: expected a number of 0 or more"),
        ("tool: entity", "tool", "line 9, column 20: give its type"),
        ("skill Steer", "skill Pad", "line 11, column 7: Pad is an action of the game"),
        ("skill UseAt", "skill Open", "line 14, column 3"),
        ("UseAt", "Open", "learned steps use the skill UseAt"),
    ] {
        let mut library = learned();
        let errors = library.apply_script(&PRINTED.replace(old, new)).unwrap_err();
        assert_eq!((errors.len(), &library), (1, &learned()), "{errors:?}");
        assert_mentions(&errors[0].to_string(), &[expected]);
    }
}

#[test]
fn a_long_sum_is_broken_between_its_terms() {
    let sum = "0.1 * actor.angle - 0.25 * actor.spin - 0.7 * (nearest landing).bearing + 0.64 * abs(actor.x)";
    let library = edited("UseAt(any door, any key)", &format!("repeat Turn({sum} - {sum})"));
    let text = script::text(&library);
    let further: Vec<&str> =
        text.lines().skip_while(|line| !line.contains("repeat")).skip(1).collect();
    assert!(
        further.len() == 2 && further.iter().all(|line| line.trim().starts_with(['+', '-'])),
        "{text}"
    );
}
