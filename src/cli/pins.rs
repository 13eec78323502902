//! The `test` command.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Answer, print, tell};
use crate::{
    game::Error,
    library::Library,
    pins::{ENDING, FOLDER, Pin},
    project::{files, folder},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Check that libraries do what is expected at pinned moments
    Test(Test),
}

#[derive(clap::Args)]
pub(super) struct Test {
    /// Project folders, or pin files
    #[arg(default_value = ".", value_name = "PROJECT_OR_PIN")]
    paths: Vec<PathBuf>,
    /// Hold this library to every pin [default: the one that each pin names, from its project]
    #[arg(long, value_name = "LIBRARY")]
    library: Option<PathBuf>,
}

type Named = (String, Arc<Library>);

/// How many checks ended in each way.
#[derive(Default)]
struct PinCounts {
    held: usize,
    broken: usize,
    unchecked: usize,
}

impl Command {
    pub(super) fn run(self) -> Result<Answer, Error> {
        let Self::Test(test) = self;
        let given = test.library.as_deref().map(load).transpose()?;
        let mut count = PinCounts::default();
        for path in &test.paths {
            let (project, pins) = pins_at(path)?;
            let own = if given.is_some() { Vec::new() } else { libraries_of(&project) };
            for path in pins {
                // One bad file does not hide how the others stand.
                if let Err(error) = check(&path, given.as_ref(), &own, &mut count) {
                    tell(format_args!("error: {}", error.in_file(path.display())));
                    count.unchecked += 1;
                }
            }
        }
        print(format_args!("{} held, {} broken\n", count.held, count.broken))?;
        match count {
            PinCounts { unchecked: 0, broken: 0, .. } => Ok(Answer::Yes),
            PinCounts { unchecked: 0, .. } => Ok(Answer::No),
            PinCounts { unchecked, .. } => {
                Err(Error::new(format!("{unchecked} of the pins could not be checked")))
            }
        }
    }
}

/// The pins that a path stands for, and their project.
fn pins_at(path: &Path) -> Result<(PathBuf, Vec<PathBuf>), Error> {
    let whole = std::path::absolute(path).map_err(|error| files::io_error(path, "open", &error))?;
    let folder = if path.is_dir() { &whole } else { whole.parent().unwrap_or(&whole) };
    // A project may itself be called "pins".
    let own =
        folder.ancestors().take(2).find(|it| it.ends_with(FOLDER) && !it.join(FOLDER).is_dir());
    let project = own.and_then(Path::parent).unwrap_or(folder);
    if !path.is_dir() {
        return Ok((project.into(), vec![path.into()]));
    }
    let mut pins = folder::files(project);
    pins.retain(|pin| pin.starts_with(folder) && folder::has_ending(pin, ENDING));
    if pins.is_empty() {
        let cause = format!("this project has no pins in {FOLDER}/; pin a moment in the IDE first");
        return Err(Error::new(cause).in_file(path.display()));
    }
    Ok((project.into(), pins))
}

fn load(path: &Path) -> Result<Named, Error> {
    Ok((files::stem(path), Arc::new(files::load_library(path)?)))
}

/// Each by its name, or why it cannot be read.
fn libraries_of(project: &Path) -> Vec<(String, Result<Named, Error>)> {
    let paths = folder::files(project)
        .into_iter()
        .filter(|path| folder::has_ending(path, files::LIBRARY_ENDING));
    paths.map(|path| (files::stem(&path), load(&path))).collect()
}

fn check(
    path: &Path,
    given: Option<&Named>,
    own: &[(String, Result<Named, Error>)],
    count: &mut PinCounts,
) -> Result<(), Error> {
    let pin = Pin::from_json(&files::read_text(path)?)?;
    let named = own
        .iter()
        .filter(|(name, _)| pin.terms.library.as_ref().is_none_or(|wanted| wanted == name));
    let mut libraries = named
        .map(|(_, library)| library.as_ref().map_err(Error::new))
        .collect::<Result<Vec<_>, _>>()?;
    libraries.retain(|(name, library)| pin.is_for(name, library));
    libraries.extend(given);
    if libraries.is_empty() {
        return Err(pin.orphaned());
    }
    let file = files::stem(path);
    for (name, library) in libraries {
        let (breach, expected) = (pin.check(library)?, pin.terms.expect.in_words(&library.game));
        let (actor, time) = (&pin.terms.actor, pin.moment.time);
        let heading = format!("{file} ({name}): at {time}, {actor} is to do {expected}");
        let Some(breach) = breach else {
            count.held += 1;
            print(format_args!("held    {heading}\n"))?;
            continue;
        };
        count.broken += 1;
        let causes: String =
            breach.causes.iter().map(|cause| format!("          {cause}\n")).collect();
        print(format_args!("BROKEN  {heading}, and {breach}\n{causes}"))?;
    }
    Ok(())
}
