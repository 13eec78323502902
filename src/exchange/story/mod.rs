//! A story's files on disk, the lines of `story play --stdio`, and playing a story on the stage.

pub mod samples;
mod session;
mod show;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

use serde_json::{Value as Json, json};
pub use session::{Happening, Session};
pub use show::Show;

use crate::{
    game::Error,
    project::{files, folder},
    story::{
        Mediator, Outcome, Part, Ruling, Sources, StoryFile,
        pddl::{self, tree::MOST_BYTES},
    },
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

/// A problem, with the only domain in its folder.
pub fn load_problem(problem: &Path) -> Result<Sources, Error> {
    let is_domain =
        |path: &Path| read_pddl(path).is_ok_and(|text| pddl::define(&text, Part::Domain, &mut vec![]).is_ok());
    let folder = std::fs::read_dir(beside(problem, ".")).map_err(|error| files::io_error(problem, "read", &error))?;
    let paths = folder.flatten().map(|entry| entry.path());
    let refuse = |cause: &str| Err(Error::new(cause).in_file(problem.display()));
    match &paths.filter(|path| folder::has_ending(path, ".pddl") && is_domain(path)).collect::<Vec<_>>()[..] {
        _ if is_domain(problem) => refuse("this is a domain; give a problem, and the domain beside it is taken too"),
        [domain] => load_pddl(domain, problem),
        [] => refuse("its folder has no PDDL domain that can be read"),
        _ => refuse("its folder has several PDDL domains; put it in a folder with just its own"),
    }
}

/// Where a file is that a story file names.
pub fn beside(story: &Path, name: &str) -> PathBuf {
    story.with_file_name("").join(name.replace('\\', "/"))
}

pub fn load(path: &Path) -> Result<(StoryFile, Sources), Error> {
    let text = files::read_text(path)?;
    let file = StoryFile::from_json(&text).map_err(|error| error.in_file(path.display()))?;
    let mut sources = load_pddl(&beside(path, &file.domain), &beside(path, &file.problem))?;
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
