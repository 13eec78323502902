use serde_json::{Value as Json, json};

use super::fixture::{self, assert_mentions, entry, game, header, library_json, lines};

/// Checks `files` beside the fixture's own, and expects this exit code and a line for each list of parts.
#[track_caller]
fn check(files: &[(&str, String)], arguments: &str, code: i32, findings: &[&[&str]]) {
    let folder = fixture::folder();
    for (name, contents) in files {
        folder.write(name, contents);
    }
    let done = folder.run(&format!("check {arguments}"));
    // On purpose, Dither calls itself, and it and Sow are started only by name. Both things are rightly told of.
    let expected = ["it calls its own goal", "nothing under Harvest calls"];
    let is_finding =
        |line: &&str| line.contains(": ") && !expected.iter().any(|it| line.contains(it));
    let lines: Vec<&str> = done.output.lines().filter(is_finding).collect();
    assert_eq!((done.code, lines.len()), (code, findings.len()), "{}{}", done.output, done.errors);
    for (line, parts) in lines.iter().zip(findings) {
        assert_mentions(line, parts);
    }
}

fn trace(entries: &[Json]) -> (&'static str, String) {
    ("day.trace.jsonl", lines(&[header()]) + &lines(entries))
}

#[test]
fn sound_files_pass_in_silence() {
    check(&[trace(&[entry(0)])], "farm.game.json day.trace.jsonl farm.library.json", 0, &[]);
}

#[test]
fn every_fault_of_a_game_file_is_named() {
    let mut game = game();
    game["actions"][0]["params"][0]["type"] = json!("thing");
    game["actions"][1]["name"] = json!("Water");
    game["goals"][0]["success"] = json!("all(p in plant");
    game["goals"][1]["success"] = json!("crap.picked");
    game["goals"][2] = json!({"sucess": "true"});
    let findings: [&[&str]; 6] = [
        &["error: bad.json: action Water, parameter plant, \"type\"", "thing"],
        &["error", "goal Harvest, \"success\""],
        &["error", "goal 3: it needs \"name\""],
        &["warning", "\"sucess\" means nothing"],
        &["error", "two actions of this name"],
        &["error", "goal Tend", "crap"],
    ];
    check(&[("bad.json", game.to_string())], "bad.json", 2, &findings);
}

#[test]
fn every_fault_of_a_trace_is_named_with_its_line() {
    let (mut misfit, mut stray) = (entry(6), entry(7));
    misfit["actions"][0]["goals"] = json!(["Nap()"]);
    stray["actions"][0]["args"]["plant"] = json!("weed");
    stray["ended"] = json!([{"actor": "ghost"}]);
    let text =
        format!("{}\n{}\n\n{{\"time\n{}", header(), entry(5), lines(&[entry(4), misfit, stray]));
    let findings: [&[&str]; 5] = [
        &["day.trace.jsonl: line 4", "cut short"],
        &["line 5", "time runs backwards"],
        &["line 6", "no goal called Nap"],
        &["line 7", "ghost"],
        &["line 7", "Water(weed)"],
    ];
    for line_end in ["\n", "\r\n", "\r"] {
        check(
            &[("day.trace.jsonl", text.replace('\n', line_end))],
            "day.trace.jsonl --game farm.game.json",
            2,
            &findings,
        );
    }
}

#[test]
fn every_fault_of_a_library_is_named() {
    let mut library = library_json();
    library["behaviors"][1]["steps"][0]["guard"] = json!("crop.");
    library["behaviors"][1]["steps"][1]["task"] = json!({"action": "Prune"});
    library["behaviors"][3]["steps"][0]["task"] = json!({"goal": "Sow"});
    library["behaviors"].as_array_mut().unwrap().remove(2);
    let findings: [&[&str]; 3] = [
        &["error", "behavior Tend, step 1, \"guard\""],
        &["error", "step 2", "no action called Prune"],
        &["warning", "behavior Dither", "the goal Sow has no behavior"],
    ];
    check(&[("bad.json", library.to_string())], "bad.json", 2, &findings);
}

#[test]
fn files_that_cannot_be_read_do_not_hide_one_another() {
    let files = [
        ("empty.game.json", String::new()),
        ("foreign.json", "{\"hello\": 1}".into()),
        ("newer.json", "{\"format\": \"playact-library/7\"}".into()),
        ("cut.json", game().to_string()[..80].into()),
    ];
    let findings: [&[&str]; 5] =
        [&["empty"], &["no Playact"], &["newer than"], &["cut short"], &["no such file"]];
    check(&files, "empty.game.json foreign.json newer.json cut.json absent.json", 2, &findings);
}

#[test]
fn a_changed_game_touches_some_behaviors_and_spoils_no_trace() {
    let mut game = game();
    game["actions"][0]["name"] = json!("Sprinkle");
    game["actions"][1]["precondition"] = json!("not plant.dry");
    let files = [("new.json", game.to_string()), trace(&[entry(0)])];
    check(
        &files,
        "new.json day.trace.jsonl",
        0,
        &[&["warning", "line 2", "no action called Water", "passes over"]],
    );
    let findings: [&[&str]; 3] = [
        &["error", "behavior Tend", "step 1", "no action called Water"],
        &["warning", "behavior Tend", "step 2", "the action Pick has changed"],
        &["note", "Sprinkle is new"],
    ];
    check(&files, "farm.library.json --game new.json", 2, &findings);
}

#[test]
fn a_renamed_attribute_is_traced_to_the_steps_that_read_it() {
    let mut library = library_json();
    library["states"] = json!([["old", [[0, entry(0)["state"]]]]]);
    let (name, old) = trace(&[entry(0)]);
    let files = [
        ("l.json", library.to_string()),
        ("new.jsonl", old.replace("dry", "thirsty")),
        (name, old),
    ];
    let note: &[&str] = &["note", "the attribute thirsty is new"];
    let step = ["warning", "behavior Tend", "step 1, Water(crop)", "the attribute dry"];
    check(&files, "l.json new.jsonl", 0, &[&step, note]);
    check(
        &files,
        "l.json day.trace.jsonl new.jsonl",
        0,
        &[&["the attribute dry, which is not in new"], note],
    );
}

#[test]
fn a_condition_about_what_no_trace_has_is_a_warning() {
    let mut game = game();
    game["goals"][0]["success"] = json!("all(p in plants: p.ripe)");
    let findings: [&[&str]; 2] =
        [&["goal Harvest", "the kind plants"], &["goal Harvest", "the attribute ripe"]];
    check(
        &[("new.json", game.to_string()), trace(&[entry(0)])],
        "new.json day.trace.jsonl",
        0,
        &findings,
    );
}
