//! Nothing becomes a promise without a frozen program that uses it.

use std::{fs, path::Path};

use super::{files_in, programs};
use crate::program::run;

fn text_of(ending: &str) -> String {
    programs(ending).iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// The command and those under it, each with its flags, as `--help` lists them.
fn commands(command: &str) -> Vec<(String, Vec<String>)> {
    let help = run(Path::new("."), &format!("{command}-h")).output;
    let section = |title: &'static str| {
        help.lines()
            .skip_while(move |line| *line != title)
            .skip(1)
            .take_while(|line| !line.is_empty())
    };
    let names = section("Commands:")
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help");
    let below: Vec<_> = names.flat_map(|name| commands(&format!("{command}{name} "))).collect();
    if !below.is_empty() {
        return below;
    }
    let flags = section("Options:")
        .flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
    let flags = flags
        .map(|flag| flag.trim_end_matches(','))
        .filter(|flag| !["-h", "--help"].contains(flag));
    vec![(command.into(), flags.map(Into::into).collect())]
}

#[test]
fn every_command_and_flag_is_in_a_transcript() {
    let (transcripts, commands, mut missing) = (text_of("transcript"), commands(""), Vec::new());
    assert!(
        commands
            .iter()
            .any(|(command, flags)| command == "story plan " && flags.contains(&"--json".into()))
    );
    for (command, flags) in commands {
        let start = format!("$ {command}");
        let calls: Vec<&str> =
            transcripts.lines().filter(|line| format!("{line} ").starts_with(&start)).collect();
        let is_used =
            |flag: &String| calls.iter().any(|call| call.split(' ').any(|word| word == flag));
        missing.extend(
            flags.iter().filter(|flag| !is_used(flag)).map(|flag| format!("{command}{flag}")),
        );
        missing.extend(calls.is_empty().then_some(command));
    }
    assert!(missing.is_empty(), "add a transcript that uses {missing:#?}");
}

#[test]
fn every_public_function_of_the_runtime_is_in_a_program() {
    let (program, mut missing, mut count) = (text_of("rs"), Vec::new(), 0);
    let imports = program.split("use playact::").skip(1).filter_map(|rest| rest.split(';').next());
    let imported: Vec<&str> =
        imports.flat_map(|list| list.split(|it: char| !it.is_alphanumeric())).collect();
    let of_game = ["action", "entity", "error", "name", "point", "state", "tick", "value"];
    let mut sources = files_in("src/game");
    sources.retain(|path| {
        of_game.iter().any(|name| path.file_stem().is_some_and(|stem| stem == *name))
    });
    for path in sources.into_iter().chain(files_in("src/embed")) {
        let (source, mut is_public, mut is_hidden) =
            (fs::read_to_string(&path).unwrap(), false, false);
        for line in source.lines() {
            if let Some(name) =
                line.strip_prefix("impl").and_then(|rest| rest.split_whitespace().rev().nth(1))
            {
                let name = name.split('<').next().unwrap();
                is_public = imported.contains(&name);
            }
            if let Some(name) =
                line.strip_prefix("    pub fn ").and_then(|rest| rest.split(['(', '<']).next())
                && is_public
                && !is_hidden
            {
                count += 1;
                let is_used = [format!(".{name}("), format!("::{name}(")]
                    .iter()
                    .any(|call| program.contains(call));
                missing.extend((!is_used).then(|| format!("{name} of {}", path.display())));
            }
            is_hidden = line.contains("#[doc(hidden)]")
                || (is_hidden && line.trim_start().starts_with("#["));
        }
    }
    assert!(count > 80 && missing.is_empty(), "of {count}, hide or add to a program {missing:#?}");
}
