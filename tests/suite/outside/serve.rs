//! `playact serve` over its two streams.

use playact::internal::game::limits;
use serde_json::json;

use super::fixture::{self, action, assert_mentions, lines, start, tick};

const STDIO: &str = "serve farm.library.json --stdio";

#[test]
fn every_line_gets_one_answer_and_the_session_outlives_the_bad_ones() {
    let long = format!("{{\"padding\": \"{}\"}}", "x".repeat(limits::LINE.max));
    let bad: [(&[u8], &str); 5] = [
        (b"{\"time\": 0, \"sta", "cut short"),
        (b"hello", "not a JSON object"),
        (b"{\"\xff\": 1}", "byte 3: this is not UTF-8"),
        (b"", "empty"),
        (long.as_bytes(), "over the limit of 16 MiB"),
    ];
    let (first, last) =
        (format!("\u{feff}{}\r", start("Harvest()", &["ann"])), tick(0).to_string());
    let input: Vec<&[u8]> = [first.as_bytes()]
        .into_iter()
        .chain(bad.map(|(line, _)| line))
        .chain([last.as_bytes()])
        .collect();
    let done = fixture::folder().feed(STDIO, input.join(&b'\n'));
    let answers = done.answers();
    assert_eq!((done.code, answers.len()), (0, input.len()));
    for (answer, (_, cause)) in answers[1..].iter().zip(bad) {
        assert_mentions(answer["error"].as_str().unwrap(), &[cause]);
    }
    assert_eq!(answers[6]["actions"], json!([action("ann", "Water", "bean")]));
}

#[test]
fn a_save_goes_on_in_another_process() {
    let (folder, mut next) = (fixture::folder(), json!({"time": 1, "state": {"changes": true}}));
    next["ended"] = json!([{"actor": "ann", "ok": true}]);
    let first = folder
        .feed(
            STDIO,
            lines(&[start("Harvest()", &["ann"]), tick(0), json!({"save": {}}), next.clone()]),
        )
        .answers();
    let second =
        folder.feed(STDIO, lines(&[json!({"restore": first[2]["saved"]}), next])).answers();
    assert_eq!(second[1]["actions"], json!([action("ann", "Pick", "bean")]));
    assert_eq!(second[1], first[3]);
}

#[test]
fn connections_are_apart_and_a_dropped_one_ends_only_itself() {
    let folder = fixture::folder();
    let server = folder.listen("serve farm.library.json");
    let [mut west, mut east, mut broken] = [(); 3].map(|()| server.connect());
    broken.send("{\"start\": {\"go");
    west.ask(&start("Harvest()", &["ann"]));
    assert!(east.ask(&tick(0))["error"].is_string());
    east.ask(&start("Harvest()", &["bob"]));
    drop(broken);
    assert_eq!(west.ask(&tick(100))["actions"], json!([action("ann", "Water", "bean")]));
    drop(west);
    assert_eq!(east.ask(&tick(0))["actions"], json!([action("bob", "Pick", "leek")]));
    assert_eq!(server.connect().ask(&start("Harvest()", &["ann"]))["status"], "running");
}

#[test]
fn what_cannot_be_served_is_bad_input() {
    let folder = fixture::folder();
    let server = folder.listen("serve farm.library.json");
    for (arguments, cause) in [
        (format!("farm.library.json --port {}", server.port), "cannot listen on 127.0.0.1"),
        ("farm.library.json".into(), "--stdio"),
        ("farm.game.json --stdio".into(), "farm.game.json: \"format\": this is a Playact game"),
        ("farm.library.json --microrts --port 0".into(), "this is a library for farm"),
    ] {
        let done = folder.run(&format!("serve {arguments}"));
        assert_eq!(done.code, 2);
        assert_mentions(&done.errors, &[cause]);
    }
}
