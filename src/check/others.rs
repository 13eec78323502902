//! The files that are not checked against a game: scenes, casts, stories, dramas, maps, saves and
//! exports.

use std::{path::Path, sync::atomic::AtomicBool};

use serde::de::IgnoredAny;

use super::{FileSet, Report};
use crate::{
    cast::CastWithLibrary,
    drama,
    drama::{Drama, DramaFile, tree::Tree},
    export::leverage::arff,
    game::{Error, json},
    load::{
        cast::{LoadedCast, library_of},
        drama::read_drama,
        story,
    },
    microrts::read_map,
    project::{FileKind, files, folder},
    sandbox::{drama::Staging, stage::Scene},
    schema::SchemaEntry,
    story::{SourceKind, Story, pddl},
    tables,
    tables::Annotations,
};

/// Those that are not text, or not always in UTF-8. `None` for any other.
pub(super) fn by_name(path: &Path, report: &mut Report) -> Option<Result<(), Error>> {
    let is = |ending| folder::has_ending(path, ending);
    if is(".pddl") {
        Some(story::read_pddl(path).and_then(|text| pddl_file(&text)))
    } else if is(".png") {
        Some(files::read_bytes(path).map(|_| unread(&FileKind::Png, report)))
    } else if is(".csv") || tables::is_named_as_workbook(path) {
        Some(
            files::read_bytes(path)
                .and_then(|bytes| table_file(&tables::text_of(path, bytes)?, report)),
        )
    } else {
        None
    }
}

pub(super) fn check(
    kind: &FileKind,
    path: &Path,
    text: &str,
    subjects: &[&SchemaEntry],
    report: &mut Report,
) -> Result<(), Error> {
    match kind {
        FileKind::Tagged(name) => match name.as_str() {
            "scene" => scene(path, text, report),
            "cast" => cast(text, report),
            "story" => story_file(path, report),
            name => match subjects.iter().find(|subject| subject.name == name) {
                Some(subject) => {
                    subject.read.map_or_else(|| outline(subject, text, report), |read| read(text))
                }
                None => Err(Error::new(format!("this Playact knows no format called {name}"))),
            },
        },
        FileKind::Annotations => table_file(text, report),
        FileKind::Arff => arff::read(text).map(drop),
        FileKind::Other if text.trim().is_empty() => Err(Error::new("the file is empty")),
        FileKind::Other if folder::has_ending(path, folder::MAP_ENDING) => {
            read_map(&files::stem(path), text).map(drop)
        }
        FileKind::Other => Err(Error::new("this is no Playact file, nor a map, PDDL or an export")),
        FileKind::Script
        | FileKind::Schema
        | FileKind::Svg
        | FileKind::Dot
        | FileKind::Png
        | FileKind::Report => {
            unread(kind, report);
            Ok(())
        }
    }
}

fn unread(kind: &FileKind, report: &mut Report) {
    report
        .note(format!("this is {kind}, which Playact does not read, so nothing in it is checked"));
}

fn table_file(text: &str, report: &mut Report) -> Result<(), Error> {
    if Annotations::are_in(text) {
        return Annotations::read(text)
            .map(|table| table.warning.into_iter().for_each(|it| report.warn(it)));
    }
    report.note(
        "this is no table of annotations; a table of actions is checked when it is imported".into(),
    );
    Ok(())
}

/// For a format that can only be read together with what it was made from, as a save with its
/// library.
fn outline(subject: &SchemaEntry, text: &str, report: &mut Report) -> Result<(), Error> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.try_for_each(|value| value.map(drop).map_err(|error| json::located(&error, 1)))?;
    let first = text.lines().next().filter(|line| serde_json::from_str::<IgnoredAny>(line).is_ok());
    subject.format().parse::<IgnoredAny>(first.unwrap_or(text))?;
    report.note(format!("of a {}, only the version and the JSON are checked", subject.name));
    Ok(())
}

fn scene(path: &Path, text: &str, report: &mut Report) -> Result<(), Error> {
    let scene = Scene::draft(text)?;
    let problems = scene.problems();
    for warning in scene.warnings() {
        report.warn(warning.error);
    }
    report.errors(scene.other.contains_key("drama").then(|| Staging::of(&scene).err()).flatten());
    if problems.is_empty() {
        let library = library_of(&scene, path)?;
        faults(LoadedCast::of_scene(scene, &library), report);
    }
    report.errors(problems.into_iter().map(|problem| problem.error));
    Ok(())
}

fn cast(text: &str, report: &mut Report) -> Result<(), Error> {
    match CastWithLibrary::parts(text)? {
        (casting, Some(library)) => faults(LoadedCast::of_cast(casting, library), report),
        (_, None) => report.note(
            "it holds no library; `cast check --library` checks its roles against one".into(),
        ),
    }
    Ok(())
}

/// Reports a cast's faults as warnings, since it plays in spite of them.
fn faults(cast: LoadedCast, report: &mut Report) {
    for fault in cast.faults {
        report.warn(fault.into_error());
    }
}

fn story_file(path: &Path, report: &mut Report) -> Result<(), Error> {
    let (file, sources) = story::load(path)?;
    for note in Story::read(file, &sources, &AtomicBool::new(false)).notes {
        report.add(note.is_error, sources.locate(&note));
    }
    Ok(())
}

/// Its sense is checked with the story that names it.
fn pddl_file(text: &str) -> Result<(), Error> {
    let read = |part| pddl::define(text, part, &mut Vec::new()).map(drop);
    read(SourceKind::Problem)
        .or_else(|_| read(SourceKind::Domain))
        .map_err(|note| note.located(text))
}

pub(super) fn drama(path: &Path, report: &mut Report) -> Result<DramaFile, Error> {
    let file = read_drama(path)?;
    for finding in drama::check(&file) {
        report.add(finding.is_error, finding.error);
    }
    Ok(file)
}

impl FileSet<'_> {
    /// Against the drama of its name among the files, or else the built-in one.
    pub(super) fn check_policy(&self, text: &str, report: &mut Report) -> Result<(), Error> {
        let name = Tree::drama_of(text)?;
        let given = self
            .dramas
            .iter()
            .find(|drama| drama.name == name)
            .map(|drama| DramaFile::clone(drama));
        let built_in = || crate::load::drama::built_in_dramas().find(|drama| drama.name == name);
        match given.or_else(built_in).and_then(|file| Drama::new(file).ok()) {
            Some(drama) => drop(Tree::from_json(text, &drama)?),
            None => report.warn(Error::new(format!(
                "its nodes are not checked without a sound drama called {name}"
            ))),
        }
        Ok(())
    }
}
