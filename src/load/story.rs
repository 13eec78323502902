//! A story's files on disk.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    game::{Error, limits},
    project::{PathScope, files, folder},
    story::{SourceKind, Sources, StoryFile, pddl},
};

/// Reads no more than it takes to know that a file is too long, even in UTF-16.
pub(crate) fn read_pddl(path: &Path) -> Result<String, Error> {
    let (mut bytes, too_many) = (Vec::new(), 2 * limits::PDDL_SIZE.max + 4);
    let read = File::open(path).and_then(|file| file.take(too_many as u64).read_to_end(&mut bytes));
    if read.map_err(|error| files::io_error(path, "read", &error))? == too_many {
        return Err(limits::PDDL_SIZE.error().in_file(path.display()));
    }
    let text = files::decode(bytes.clone()).or_else(|_| files::decode(with_plain_comments(bytes)));
    text.map_err(|error| error.in_file(path.display()))
}

/// Published PDDL often has its authors' names in some old encoding, which does no harm in a
/// comment.
fn with_plain_comments(mut bytes: Vec<u8>) -> Vec<u8> {
    for line in bytes.split_mut(|byte| matches!(byte, b'\n' | b'\r')) {
        for byte in
            line.iter_mut().skip_while(|byte| **byte != b';').filter(|byte| !byte.is_ascii())
        {
            *byte = b'?';
        }
    }
    bytes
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
    let is_domain = |path: &Path| {
        read_pddl(path)
            .is_ok_and(|text| pddl::define(&text, SourceKind::Domain, &mut vec![]).is_ok())
    };
    let folder = std::fs::read_dir(problem.with_file_name("."))
        .map_err(|error| files::io_error(problem, "read", &error))?;
    let paths = folder.flatten().map(|entry| entry.path());
    let refuse = |cause: &str| Err(Error::new(cause).in_file(problem.display()));
    match &paths
        .filter(|path| folder::has_ending(path, ".pddl") && is_domain(path))
        .collect::<Vec<_>>()[..]
    {
        _ if is_domain(problem) => {
            refuse("this is a domain; give a problem, and the domain beside it is taken too")
        }
        [domain] => load_pddl(domain, problem),
        [] => refuse("its folder has no PDDL domain that can be read"),
        _ => refuse("its folder has several PDDL domains; put it in a folder with just its own"),
    }
}

/// Where the domain and the problem are that a story file names.
pub fn pddl_paths(file: &StoryFile, reach: &PathScope) -> Result<[PathBuf; 2], Error> {
    let find = |field: &str, name: &str| {
        reach.find(name).map_err(|error| error.at(format!("\"{field}\"")))
    };
    Ok([find("domain", &file.domain)?, find("problem", &file.problem)?])
}

pub fn load(path: &Path) -> Result<(StoryFile, Sources), Error> {
    let text = files::read_text(path)?;
    let file = StoryFile::from_json(&text).map_err(|error| {
        let is_pddl = text.to_lowercase().contains("(define");
        let cause = match pddl::foreign_language(&text) {
            _ if text.trim_start().starts_with('{') => None,
            _ if is_pddl => Some(
                "this is PDDL, and no story file; story plan takes a domain and then a problem"
                    .into(),
            ),
            cause => cause,
        };
        cause.map_or(error, Error::new).in_file(path.display())
    })?;
    let [domain, problem] = pddl_paths(&file, &PathScope::of(path))?;
    for (field, named) in [("domain", &domain), ("problem", &problem)] {
        if named.is_dir() || !named.exists() {
            let cause = format!("there is no such file as {}", named.display());
            return Err(Error::new(cause).at(format!("\"{field}\"")).in_file(path.display()));
        }
    }
    let mut sources = load_pddl(&domain, &problem)?;
    (sources.names[2], sources.texts[2]) = (path.display().to_string(), Arc::new(text));
    Ok((file, sources))
}
