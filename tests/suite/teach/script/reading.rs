//! What a script may look like, and what is said when it is wrong.

use playact::internal::{
    library::{Library, script},
    planner::Status::Succeeded,
};

use super::{code, edits, field, rules, watering};
use crate::{
    teach::fixture::{Run, assert_mentions},
    written::library_from_script,
};

fn written(text: &str) -> Library {
    library_from_script(text, &rules().game).unwrap()
}

/// Each problem as its place, the text that it marks, and the start of its cause.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let problems = script::read(text, &rules().game).problems;
    let found: Vec<String> = problems
        .iter()
        .map(|it| format!("{}:{} [{}] {}", it.line, it.column, &text[it.span.clone()], it.cause))
        .collect();
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(
        found.iter().zip(expected).all(|(found, expected)| found.starts_with(expected)),
        "{found:#?}"
    );
}

#[test]
fn a_script_alone_makes_a_library_that_plays() {
    let library = written(
        "behavior Harvest()\n  repeat Tend(nearest plant where not picked)\n\
         behavior Tend(crop)\n  if not crop.wet: Water(crop)\n  Pick(crop)\n",
    );
    Run::new(&library, "Harvest()", field())
        .pass(3)
        .check(&["0 ann: Water(bean)", "1 ann: Pick(bean)"], Succeeded);
}

#[test]
fn a_game_without_a_root_goal_can_be_given_its_top_behavior() {
    let mut game = rules().game;
    game.goals.retain(|goal| goal.name == "Tend");
    let library = library_from_script("behavior Main()\n  Pick(any plant)", &game).unwrap();
    Run::new(&library, "Main()", field()).pass(2).check(&["0 ann: Pick(bean)"], Succeeded);
}

#[test]
fn every_fault_is_named_at_once_with_its_place() {
    check(
        "script 1 for test\nbehavior Tend(crop)\n  water(crop)\n  if crop.wet Pick(crop)\n  Pick(corp)\n  Pick(crop, 2)\n\
         \x20 Say(\"hi)\n  140% of the time: Wave()\n  Wave() by the team\n  Wait(soon)\n\
         behavior Tnd()\n  Pick(\nbehavior Tend(plant)\n  do nothing\n",
        &[
            "3:3 [water] test has no action or goal called water; did you mean Water?",
            "4:15 [Pick] expected \":\"",
            "5:8 [corp] corp is not a parameter; the choices are crop, actor",
            "6:3 [Pick] write it as Pick(plant)",
            "7:7 [\"] this quote is never closed",
            "8:3 [140] a chance is from 0% to 100%",
            "9:10 [by] Wave is an action",
            "10:8 [soon] expected how long to wait",
            "11:10 [Tnd] test has no goal called Tnd",
            "12:8 [(] expected a value or a name",
            "13:10 [Tend] write it as Tend(crop)",
        ],
    );
}

#[test]
fn faults_of_order_and_layout_are_named() {
    check(
        "behavior Salute()\n  1. Wave(), after 2\n  2. Wave(), after 1",
        &["1:1 [behavior] its steps wait for one another"],
    );
    check(
        "behavior Salute()\n  1. Wave()\n  1. Wave(), after 7",
        &["3:3 [1] a step above has", "3:20 [7] no step here"],
    );
    check(
        "behavior Salute()\n  Wave()\n      Wave()",
        &["3:7 [Wave] expected the end of the line above"],
    );
    check(
        "Wave()\nbehavior Salute() if x\n  Wave()",
        &["1:1 [Wave] expected a behavior", "2:22 [x] x is not a parameter"],
    );
    check("script 3 for test", &["1:8 [3] version 3 is newer"]);
    check("script 1 for chess", &["1:14 [chess] this is a script for chess, and the game is test"]);
    check(
        "behavior Salute()\n  Pick(any plant as it_self) by\n  Water(it_self)",
        &["2:32 [y] expected \"one\""],
    );
}

#[test]
fn a_script_with_a_fault_changes_nothing() {
    let mut library = watering();
    let errors = library.apply_script("behavior Tend(crop)\n  Wave()\n  Fly()").unwrap_err();
    assert_mentions(&errors[0].to_string(), &["line 3, column 3: ", "Fly"]);
    assert_eq!(library, watering());
}

#[test]
fn it_is_read_however_an_editor_saved_it() {
    let text = script::text(&watering());
    let indented = |by: &str| text.replace("\n  ", &format!("\n{by}"));
    let spellings = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', "\u{a0}"),
        text.replace("\n  Pick", "\nPick").replace("\n  repeat Tend(", "\n  repeat Tend(\n   "),
        indented("\t"),
        indented("    "),
        indented(""),
        indented("\u{a0}\u{a0}"),
        text.replace('\n', "  \n\n").replace("behavior", "behaviour"),
        text.lines().skip(1).map(|line| format!("   {line}\n")).collect(),
    ];
    for spelling in spellings {
        let mut library = watering();
        assert_eq!(library.apply_script(&spelling), Ok(()), "{spelling}");
        assert_eq!(edits(&library), [""; 0], "{spelling}");
    }
}

#[test]
fn the_authors_comments_are_kept_and_the_printed_ones_are_not_taken_for_them() {
    let library = written(
        "# Manners\nbehavior Salute()  # 3 demonstrations\n  # twice is rude\n  Wave()  # 2 for, 0 against\n  Say(\"#1\") # 2 for, 0 against it's loud",
    );
    let behavior = &library.edited_behaviors()[0];
    assert_eq!(
        [&behavior.note, &behavior.steps[0].note, &behavior.steps[1].note],
        ["Manners", "twice is rude", "it's loud"]
    );
    assert_eq!(written(&script::text(&library)), library);
}

#[test]
fn a_name_that_is_both_an_action_and_a_goal_says_which() {
    let game = rules().goal("Wave()", "").action("Wait()", "").game;
    let errors = library_from_script("behavior Salute()\n  Wave()", &game).unwrap_err();
    assert_mentions(errors[0].cause(), &["both an action and a goal"]);
    let steps = ["goal Wave()", "action Wave()", "Wait()", "pause Wait(2)"];
    let library =
        library_from_script(&format!("behavior Salute()\n{}", steps.join("\n")), &game).unwrap();
    assert_eq!(code(&library)[1..], steps);
}
