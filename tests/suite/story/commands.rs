use std::{fs, path::Path};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::fixture::shipped_path;
use crate::program;

/// The exit code, the output and the errors.
fn run(folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let done = program::feed(folder, &format!("story {arguments}"), input);
    (done.code, done.output, done.errors)
}

fn run_shipped(name: &str, arguments: &str, input: &str) -> (i32, String, String) {
    run(shipped_path(name).parent().unwrap(), arguments, input)
}

/// A copy of the island, with one text replaced by another.
fn island_with(old: &str, new: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in ["island.story.json", "domain.pddl", "problem.pddl"] {
        let text = fs::read_to_string(shipped_path("island").with_file_name(name)).unwrap();
        fs::write(folder.path().join(name), text.replace(old, new)).unwrap();
    }
    folder
}

#[test]
fn plan_tells_its_four_answers_apart() {
    let plan = |old, new, flags: &str| {
        run(island_with(old, new).path(), &format!("plan domain.pddl problem.pddl{flags}"), "")
    };
    let steps = "(go bob beach drawbridge)\n(open-bridge bob coin drawbridge)\n(leave-island bob drawbridge)\n";
    let warning = "warning: problem.pddl: line 1, column 9: the problem names no :domain; it is read with island\n";
    assert_eq!(plan("(:domain island)", "", ""), (0, steps.into(), warning.into()));
    assert_eq!(
        plan("(has bob coin)", "", ""),
        (1, "".into(), "no plan exists: (not (stranded bob)) cannot be reached\n".into())
    );
    let unclosed = "error: problem.pddl: line 10, column 3: this bracket is never closed\n";
    assert_eq!(plan("(has bob coin)", "(has bob coin", ""), (2, "".into(), unclosed.into()));
    let (code, output, errors) = plan("bob", "bob", " --limit 5");
    assert!(
        code == 3 && output.is_empty() && errors.starts_with("gave up after 5 steps"),
        "{errors}"
    );
}

#[test]
fn plan_prints_the_links_and_orderings_of_a_story() {
    let plan: Json =
        serde_json::from_str(&run_shipped("island", "plan island.story.json --json", "").1)
            .unwrap();
    assert_eq!(plan["orderings"], json!([[0, 1], [1, 2]]));
    assert!(
        plan["links"]
            .as_array()
            .unwrap()
            .contains(&json!({"from": null, "to": 1, "fact": "(has bob coin)"}))
    );
}

#[test]
fn play_answers_each_line_and_goes_on_after_one_that_it_cannot_read() {
    let input = "(go bob beach vending)\r\n\n(dance bob)\nnext\n(buy bob chips coin vending)";
    let (code, output, _) = run_shipped("island", "play island.story.json --stdio", input);
    let replies: Vec<Json> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let rulings: Vec<_> = replies.iter().map(|reply| &reply["ruling"]).collect();
    assert_eq!(
        (code, json!(rulings)),
        (0, json!(["accommodate", "impossible", "impossible", "intervene"]))
    );
    assert!(replies[1]["error"].as_str().unwrap().starts_with("there is no action dance"));
    let plan = [
        "(go bob vending drawbridge)",
        "(open-bridge bob coin drawbridge)",
        "(leave-island bob drawbridge)",
    ];
    assert_eq!(
        replies[3],
        json!({"ruling": "intervene", "happened": "(refund bob chips coin vending)", "plan": plan})
    );
}

#[test]
fn play_at_a_terminal_offers_numbered_choices() {
    let (code, output, _) = run_shipped("island", "play island.story.json", "1\n3\n3\n");
    assert!(
        output.contains(
            "*  1  Bob walks to the drawbridge.\n   2  Bob walks to the vending machine."
        ),
        "{output}"
    );
    assert!(
        code == 0 && output.ends_with("Bob crosses the drawbridge to the mainland.\nThe end.\n"),
        "{output}"
    );
    assert!(
        run_shipped("spy", "play spy.story.json", "")
            .2
            .contains("\"player\": the story has no player")
    );
}

#[test]
fn check_warns_of_what_no_failure_mode_stops() {
    let (code, output, _) = run_shipped("island", "check island.story.json", "");
    assert!(code == 0 && output.starts_with("no way to break the story in all"), "{output}");
    let (code, output, _) =
        run(island_with(r#"["go"]"#, r#"["buy"]"#).path(), "check island.story.json", "");
    let expected = "(buy bob chips coin vending) breaks the story: (not (stranded bob)) cannot be reached\n  \
        1. (go bob beach vending)\n  2. (buy bob chips coin vending)\n1 way to break";
    assert!(code == 1 && output.starts_with(expected), "{output}");
    assert_eq!(run_shipped("mystery", "check mystery.story.json --limit 100000", "").0, 3);
}

#[test]
fn tell_marks_what_it_withholds() {
    let (code, output, _) = run_shipped("spy", "tell spy.story.json", "");
    assert!(
        code == 0 && output.starts_with("[withheld: Vera sews a steel hairpin into her hem.]\n"),
        "{output}"
    );
    assert!(
        output.contains(
            "locks the door.\n\n[suspense 1.00: the reader sees 1 way to succeed]\n\nVera tears"
        ),
        "{output}"
    );
    let telling: Json = serde_json::from_str(
        &run_shipped("spy", "tell spy.story.json --point 6 --events 2 --json", "").1,
    )
    .unwrap();
    assert_eq!(
        telling["events"].as_array().unwrap().iter().filter(|event| event["told"] == false).count(),
        4
    );
    let (code, _, errors) = run_shipped("spy", "tell spy.story.json --events 13", "");
    assert!(
        code == 2 && errors.contains("13 events cannot be told, since only 12 happen"),
        "{errors}"
    );
}

#[test]
fn plan_gives_reasons_and_several_stories_or_names_the_step_without_a_reason() {
    let (_, why, _) = run_shipped("spy", "plan spy.story.json --why", "");
    assert!(why.contains("(arrest drask vera) ; drask intends (caught vera)\n"), "{why}");
    assert!(why.contains("(photograph-codebook vera) ; vera intends (and (has-codebook vera) (safe vera)), and does not get to (slip"), "{why}");
    let (_, lines, _) = run_shipped("spy", "plan spy.story.json --stories 3 --json", "");
    let plans: Vec<Json> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((plans.len(), &plans[2]["reasons"][0]["agent"]), (3, &json!("vera")));

    let content = island_with("(intends bob (not (stranded bob)))", "");
    let plan =
        |flags: &str| run(content.path(), &format!("plan domain.pddl problem.pddl{flags}"), "");
    let (code, _, why) = plan("");
    assert!(code == 1 && why.starts_with("no believable plan: bob has no reason for ("), "{why}");
    assert_eq!(plan(" --ignore-intentions").1.lines().count(), 3);
}

#[test]
fn further_players_are_named_on_the_command_line() {
    let (code, report, _) =
        run_shipped("princess", "check princess.story.json --join princess", "");
    assert!(code == 0 && report.starts_with("no way to break"), "{report}");
    let (code, _, why) = run_shipped("island", "play island.story.json --join coin", "");
    assert!(code == 2 && why.contains("--join: coin cannot be played"), "{why}");
}

#[test]
fn a_file_that_is_no_story_file_is_called_what_it_is() {
    let folder = TempDir::new().unwrap();
    for (text, expected) in [
        ("type place;\nentity Inn : place;", "this is the language of the Sabre"),
        ("; a tale\n(define (domain d))", "takes a domain and then a problem"),
    ] {
        fs::write(folder.path().join("tale.txt"), text).unwrap();
        for command in ["plan tale.txt", "tell tale.txt"] {
            let (code, _, errors) = run(folder.path(), command, "");
            assert!(code == 2 && errors.contains(expected), "{errors}");
        }
    }
}
