//! A story's files on disk, and the lines of `story play --stdio`.

use std::{
    fs::File,
    io::Read,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use serde_json::{Value as Json, json};

use crate::{
    game::Error,
    project::files,
    story::{Mediator, Outcome, Ruling, Sources, StoryFile, pddl::tree::MOST_BYTES},
};

/// Reads no more than it takes to know that a file is too long. Old PDDL often has Latin-1 in its comments.
fn read_pddl(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(2 * MOST_BYTES as u64 + 4).read_to_end(&mut bytes));
    read.map_err(|error| files::io_error(path, "read", &error))?;
    files::decode(bytes.clone()).or_else(|error| match bytes.contains(&0) {
        true => Err(error.in_file(path.display())),
        false => Ok(bytes.into_iter().map(char::from).collect()),
    })
}

/// A domain and a problem that have no story file.
pub fn load_pddl(domain: &Path, problem: &Path) -> Result<Sources, Error> {
    Ok(Sources {
        names: [domain.display().to_string(), problem.display().to_string(), String::new()],
        texts: [read_pddl(domain)?, read_pddl(problem)?, String::new()].map(Arc::new),
    })
}

pub fn load(path: &Path) -> Result<(StoryFile, Sources), Error> {
    let text = files::read_text(path)?;
    let file = StoryFile::from_json(&text).map_err(|error| error.in_file(path.display()))?;
    let beside = |name: &str| path.with_file_name("").join(name.replace('\\', "/"));
    let mut sources = load_pddl(&beside(&file.domain), &beside(&file.problem))?;
    (sources.names[2], sources.texts[2]) = (path.display().to_string(), Arc::new(text));
    Ok((file, sources))
}

/// What came of one line from the player.
pub struct Turn {
    pub outcome: Outcome,
    /// Why the line could not be read.
    pub error: Option<String>,
}

/// Takes an action of the player, or `next`, and waits for the decision.
pub fn take_turn(mediator: &mut Mediator, line: &str) -> Turn {
    let never = AtomicBool::new(false);
    let outcome = if line.eq_ignore_ascii_case("next") {
        let step = mediator.cues().first().copied().filter(|act| mediator.observe(*act));
        Ok(step.map(|act| Outcome { ruling: Ruling::Allow, happened: Some(act) }))
    } else {
        mediator.find(line).map(|choice| choice.and_then(|choice| mediator.rule(choice, &never).ok()))
    };
    // Only cancelling could fail it.
    let _ = mediator.settle(&never);
    Turn { outcome: outcome.clone().ok().flatten().unwrap_or(Outcome::IMPOSSIBLE), error: outcome.err() }
}

pub fn reply(mediator: &Mediator, turn: Turn) -> Json {
    let task = &mediator.story().task;
    let mut reply = json!({
        "ruling": turn.outcome.ruling,
        "happened": turn.outcome.happened.map(|act| task.act_text(act)),
        "plan": task.act_texts(mediator.course().steps()),
    });
    for (key, text) in [("lost", mediator.course().trouble()), ("error", turn.error)] {
        if let Some(text) = text {
            reply[key] = text.into();
        }
    }
    reply
}
