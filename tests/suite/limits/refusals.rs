//! The real binary, with little memory, on input at and over each limit.

use std::{collections::BTreeSet, fs::File, process::Command};

use playact::internal::{
    game::{
        Game,
        limits::{self, Limit},
    },
    library::Library,
};

use super::{
    inputs::{Input, SMALL_FILES, USABLE, VAST},
    parsers::zipped,
};
use crate::program::{self, Finished, Folder, assert_mentions};

const MEMORY_MIB: usize = 512;

fn folder() -> Folder {
    let folder = Folder::new();
    for (name, text) in &SMALL_FILES {
        folder.write(name, text);
    }
    folder
}

/// Of the systems that have `ulimit -v`, only Linux holds a process to it.
pub fn capped(folder: &Folder, arguments: &str, input: impl Into<Vec<u8>>) -> Finished {
    let mut command = program::command(folder.path());
    if cfg!(target_os = "linux") {
        let (binary, script) = (
            command.get_program().to_owned(),
            format!("ulimit -v {}; exec \"$@\"", MEMORY_MIB << 10),
        );
        command = Command::new("sh");
        command.current_dir(folder.path()).args(["-ec", &script, "sh"]).arg(binary);
    }
    command.args(arguments.split(' '));
    Finished::of(command, input)
}

#[track_caller]
pub fn assert_refused(folder: &Folder, command: &str, file: &str, limit: Limit) {
    let printed = capped(folder, command, "").printed_with(2);
    assert_mentions(&printed, &[file, &format!("over the limit of {limit}")]);
}

fn check(input: &Input, usable: usize) {
    let (folder, file) =
        (folder(), input.command.split(' ').find(|word| word.starts_with("big")).unwrap());
    println!("{}", input.limit.cause());
    assert!(input.limit.max >= input.promised);
    folder.write(file, (input.make)(usable));
    let used = capped(&folder, input.command, "");
    assert!(used.code < 2, "{}{}", used.output, used.errors);
    folder.write(file, (input.make)(input.limit.max + 1));
    assert_refused(&folder, input.command, file, input.limit);
}

#[test]
fn input_at_a_limit_is_used_and_one_more_is_refused() {
    for input in USABLE {
        check(input, input.limit.max);
    }
}

#[test]
fn vast_input_is_refused() {
    for input in VAST {
        check(input, input.limit.max / 100);
    }
}

#[test]
fn endless_nesting_and_endless_chains_are_refused_within_the_stack() {
    let deep =
        [limits::JSON_DEPTH, limits::XML_DEPTH, limits::EXPRESSION_DEPTH, limits::LIST_DEPTH];
    let others =
        [limits::EXPRESSION_LENGTH, limits::PDDL_DEPTH, limits::POLICY_DEPTH, limits::XML_ENTITIES];
    for input in
        USABLE.iter().filter(|input| deep.contains(&input.limit) || others.contains(&input.limit))
    {
        let (folder, file) =
            (folder(), input.command.split(' ').find(|word| word.starts_with("big")).unwrap());
        folder.write(file, (input.make)(100_000));
        assert_mentions(
            &capped(&folder, input.command, "").printed_with(2),
            &[file, "over the limit of"],
        );
    }
}

#[test]
fn a_file_that_is_too_large_is_refused_unread() {
    let folder = folder();
    const { assert!(limits::FILE.max >= 1 << 30) };
    // It is all one hole, and takes no room on the disk.
    File::create(folder.file("big")).unwrap().set_len(limits::FILE.max as u64 + 1).unwrap();
    for command in [
        "show big",
        "verify big",
        "check big",
        "learn big -o out",
        "serve big --stdio",
        "story check big",
    ] {
        assert_refused(&folder, command, "big", limits::FILE);
    }
    File::create(folder.file("big.trace.jsonl"))
        .unwrap()
        .set_len(limits::TRACE_FILE.max as u64 + 1)
        .unwrap();
    for command in ["check big.trace.jsonl", "learn big.trace.jsonl -o out"] {
        assert_refused(&folder, command, "big", limits::TRACE_FILE);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_within_the_limit_and_beyond_the_memory_is_refused() {
    let folder = folder();
    File::create(folder.file("big")).unwrap().set_len(limits::FILE.max as u64).unwrap();
    assert_mentions(&capped(&folder, "show big", "").printed_with(2), &["big", "memory"]);
}

#[test]
#[cfg(unix)]
fn a_pipe_is_read_and_a_device_that_never_ends_is_refused() {
    let folder = folder();
    const { assert!(limits::STREAM.max >= 256 << 20) };
    let game = SMALL_FILES[0].1.to_string() + &" ".repeat(1 << 20);
    capped(&folder, "check /dev/stdin", game).printed_with(0);
    for command in ["show /dev/zero", "verify /dev/zero", "learn /dev/zero -o out"] {
        assert_refused(&folder, command, "/dev/zero", limits::STREAM);
    }
    assert_refused(&folder, "story plan /dev/zero small.pddl", "/dev/zero", limits::PDDL_SIZE);
}

#[test]
fn a_zip_is_held_to_the_limit_and_to_the_size_that_it_states() {
    let (folder, zip) = (folder(), zipped(&vec![b' '; 1 << 20]));
    const { assert!(limits::UNZIPPED.max >= 512 << 20) };
    let state = |size: usize| {
        let (mut zip, directory) =
            (zip.clone(), zip.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap());
        for at in &[22, directory + 24] {
            zip[*at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
        }
        std::fs::write(folder.file("big.zip"), zip).unwrap();
    };
    state(limits::UNZIPPED.max + 1);
    assert_refused(&folder, "verify big.zip", "big.zip", limits::UNZIPPED);
    state(1000);
    assert_mentions(
        &capped(&folder, "verify big.zip", "").printed_with(2),
        &["big.zip", "damaged"],
    );
}

#[test]
fn the_line_protocol_refuses_what_is_over_a_limit_and_goes_on() {
    let folder = folder();
    folder.write(
        "small.library.json",
        Library::empty(Game::from_json(SMALL_FILES[0].1).unwrap()).to_json(),
    );
    let start = r#"{"start": {"goal": "G()", "actors": []}}"#;
    let crowd = format!(
        r#"{{"time": 0, "state": {{"entities": [{}0]}}}}"#,
        "0,".repeat(limits::ENTITIES.max)
    );
    let lines = [start, &" ".repeat(limits::LINE.max + 1), &crowd, r#"{"time": 0, "state": {}}"#]
        .join("\n");
    let answers = capped(&folder, "serve small.library.json --stdio", lines).answers();
    let errors: Vec<_> =
        answers.iter().map(|answer| answer["error"].as_str().map(String::from)).collect();
    assert_eq!(
        errors,
        [
            None,
            Some(limits::LINE.cause()),
            Some(format!("\"state\": {}", limits::ENTITIES.cause())),
            None
        ]
    );
}

#[test]
fn every_limit_is_tried() {
    let files = [limits::FILE, limits::TRACE_FILE, limits::STREAM, limits::UNZIPPED];
    let others = [
        limits::HELD,
        limits::LEARNED_ENTRIES,
        limits::LEARNED_ACTIONS,
        limits::WORKBOOK,
        limits::ODS_CELLS,
    ];
    let apart = files.into_iter().chain(others);
    let tried: Vec<Limit> =
        USABLE.iter().chain(VAST).map(|input| input.limit).chain(apart).collect();
    assert_eq!(
        limits::ALL.iter().filter(|limit| !tried.contains(limit)).collect::<Vec<_>>(),
        [] as [&Limit; 0]
    );
}

#[test]
fn the_manual_states_every_limit_and_no_other() {
    let rows = include_str!("../../../docs/reference/limits.md").lines().filter_map(|row| {
        let [_, subject, amount, _, _] = row.split('|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        amount
            .starts_with(|first: char| first.is_ascii_digit())
            .then(|| (subject.to_lowercase(), amount.to_string()))
    });
    let stated = limits::ALL.iter().map(|limit| {
        (limit.subject.to_lowercase().trim_start_matches("the ").into(), limit.to_string())
    });
    assert_eq!(rows.collect::<BTreeSet<_>>(), stated.collect());
}
