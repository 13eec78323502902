//! `practice` and `rehearse`, with an outside game.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    thread,
};

use playact::internal::{library::Library, project::files};
use serde_json::{Value as Json, json};

use super::fixture::{Lesson, limit, play};
use crate::{
    formats::fixture::validator,
    program::{assert_mentions, command},
};

const PRACTICE: &str = "practice it.library.json 1.trace.jsonl 2.trace.jsonl 3.trace.jsonl";

/// The game's end of a connection.
struct Line<R, W>(BufReader<R>, W);

impl<R: Read, W: Write> Line<R, W> {
    fn ask(&mut self, request: impl std::fmt::Display) -> Json {
        self.1.write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line.parse().unwrap()
    }

    fn next_level(&mut self) -> Option<u64> {
        let answer = self.ask(r#"{"next": {}}"#);
        assert!(answer == json!({"done": true}) || answer["level"].is_u64(), "{answer}");
        answer["level"].as_u64()
    }

    /// Plays at most so many levels, and returns how many there were.
    fn play_levels(&mut self, most: usize) -> usize {
        let mut played = 0;
        while let Some(level) = (played < most).then(|| self.next_level()).flatten() {
            let score = play(level, 11.5, |line| self.ask(line));
            assert_eq!(self.ask(json!({"result": {"score": score}})), json!({}));
            played += 1;
        }
        played
    }
}

#[test]
fn the_lines_of_a_level_have_schemas() {
    let (request, reply) = (validator("level-request"), validator("level-reply"));
    for line in [json!({"next": {}}), json!({"result": {}}), json!({"result": {"score": 12.5}})] {
        assert!(request.is_valid(&line), "{line}");
    }
    for line in [json!({}), json!({"result": 3}), json!({"result": {"score": null}})] {
        assert!(!request.is_valid(&line), "{line}");
    }
    for line in [json!({"level": 7}), json!({"done": true}), json!({})] {
        assert!(reply.is_valid(&line), "{line}");
    }
}

fn start(lesson: &Lesson, arguments: &str) -> Child {
    let mut command = command(lesson.folder.path());
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

fn pipe(child: &mut Child) -> Line<impl Read + use<>, impl Write + use<>> {
    Line(BufReader::new(child.stdout.take().unwrap()), child.stdin.take().unwrap())
}

/// Reads the port that it listens on, and returns a way to connect.
fn port(child: &mut Child) -> impl Fn() -> Line<TcpStream, TcpStream> + Sync + use<> {
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    move || {
        let stream =
            TcpStream::connect(line.trim().strip_prefix("listening on ").unwrap()).unwrap();
        stream.set_nodelay(true).unwrap();
        Line(BufReader::new(stream.try_clone().unwrap()), stream)
    }
}

/// Holds that it exits with 0, and gives what it printed.
fn finish(child: Child) -> String {
    let done = child.wait_with_output().unwrap();
    let printed = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
    assert!(done.status.success(), "{printed}");
    printed
}

fn written(lesson: &Lesson, name: &str) -> Library {
    files::load_library(&lesson.folder.file(name)).unwrap()
}

#[test]
fn one_game_on_a_pipe_and_three_on_a_port_give_the_same_library() {
    let lesson = Lesson::new();
    let mut child =
        start(&lesson, &format!("{PRACTICE} --games 200 --stdio -o piped.library.json"));
    assert!((150..=200).contains(&pipe(&mut child).play_levels(999)));
    assert_mentions(&finish(child), &["1. Gains", "fresh levels", "- repeat if", "+ repeat if"]);
    assert!((9..=11).contains(&limit(&written(&lesson, "piped.library.json"))));

    let mut child = start(&lesson, &format!("{PRACTICE} --games 200 --port 0 -o it.library.json"));
    let connect = port(&mut child);
    thread::scope(|scope| {
        for mut line in [connect(), connect(), connect()] {
            scope.spawn(move || line.play_levels(999));
        }
    });
    finish(child);
    assert_eq!(written(&lesson, "it.library.json"), written(&lesson, "piped.library.json"));
}

#[test]
fn a_bad_score_a_crash_and_a_hang_each_cost_one_level() {
    let lesson = Lesson::new();
    let mut child =
        start(&lesson, &format!("{PRACTICE} --port 0 --patience 3 -o new.library.json"));
    let connect = port(&mut child);
    let (mut hanging, mut game) = (connect(), connect());
    game.play_levels(20);
    for score in ["NaN", "-Infinity", "\"high\""] {
        game.next_level().unwrap();
        assert_eq!(game.ask(format!(r#"{{"result": {{"score": {score}}}}}"#)), json!({}));
    }
    connect().next_level().unwrap();
    hanging.next_level().unwrap();
    game.play_levels(999);
    drop((game, hanging));
    let printed = finish(child);
    assert_mentions(
        &printed,
        &["is no number", "\"high\"", "went away", "silent for 3 s", "1. Gains"],
    );
    assert_eq!(printed.matches("does not count").count(), 5, "{printed}");
}

#[test]
fn a_game_that_leaves_early_changes_nothing() {
    let lesson = Lesson::new();
    let mut child = start(&lesson, &format!("{PRACTICE} --stdio -o it.library.json"));
    let mut game = pipe(&mut child);
    assert_mentions(
        &game.ask(r#"{"result": {"score": 1}}"#).to_string(),
        &["no level is being played"],
    );
    game.play_levels(120);
    drop(game);
    assert_mentions(&finish(child), &["unchanged", "gone away after 120 games"]);
    assert_eq!(written(&lesson, "it.library.json"), lesson.library);
}

#[test]
fn rehearse_scores_an_outside_game_and_compares_two_libraries() {
    let lesson = Lesson::new();
    lesson.folder.write("new.library.json", lesson.practised(11.5, 0.5).to_json());
    let mut child =
        start(&lesson, "rehearse new.library.json --against it.library.json --levels 12 --stdio");
    assert_eq!(pipe(&mut child).play_levels(999), 24);
    let parts =
        ["on 12 levels", "Change: +", "more than chance", "Worst:", "Every behavior and step ran"];
    assert_mentions(&finish(child), &parts);
}

#[test]
fn mistakes_are_refused_before_any_game() {
    let lesson = Lesson::new();
    for (options, cause) in [
        ("-o new.library.json", "with --stdio or --port"),
        ("--stdio -o 1.trace.jsonl", "write elsewhere"),
        ("--stdio --faithfulness 2 -o new.library.json", "from 0 to 1"),
        ("--stdio --maps meadow-8 -o new.library.json", "only for the built-in RTS"),
    ] {
        assert_mentions(
            &lesson.folder.run(&format!("{PRACTICE} {options}")).printed_with(2),
            &[cause],
        );
    }
    let refusal = lesson.folder.run("rehearse it.library.json").printed_with(2);
    assert_mentions(&refusal, &["it.library.json", "with --stdio or --port"]);
}
