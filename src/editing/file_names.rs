//! Renames and duplicates a project's files. Whatever refers to a renamed file follows it.

use std::path::{Path, PathBuf};

use crate::{
    game::Error,
    library::Library,
    load::{drama::DRAMA_ENDING, story::pddl_paths},
    pins,
    project::{
        Edit, PathScope, Project, files,
        folder::{self, MAP_ENDING},
        json_edits::with_strings,
        learning::source_traces,
        naming,
        scenes::SCENE_ENDING,
    },
    story::{self, StoryFile},
    trace::Trace,
};

const SCORES_ENDING: &str = ".scores.json";

/// The file's new path, and the edit that moves it there. A name that is taken is refused.
pub fn renaming(project: &Project, path: &Path, name: &str) -> Result<(PathBuf, Edit), Error> {
    let (old, name) = (files::stem(path), folder::file_name(name));
    let new = free_path_beside(project, path, &name);
    if files::stem(&new) != name {
        let is_same = naming::key(Path::new(&old)) == naming::key(Path::new(&name));
        return Err(Error::new(match is_same {
            true => {
                format!("Windows and macOS take {old} and {name} for the same name; choose another")
            }
            false => format!("the project already has {name}; choose another name"),
        }));
    }
    let mut edits = vec![copying(project, path, &new)?];
    let mut follow = |ending: &str, field: &[&str], old: &str, new: &str| {
        edits.extend(with_field(project, ending, field, old, new));
    };
    if project.trace(path).is_some() {
        follow(pins::ENDING, &["from"], &old, &name);
        for library in project.libraries() {
            if source_traces(&library.content).contains(&old.as_str().into()) {
                let mut renamed = Library::clone(&library.content);
                renamed.rename_trace(&old, &name);
                edits.push(Edit::Library {
                    path: library.path.clone(),
                    library: Some(renamed.into()),
                });
            }
        }
        edits.push(Edit::Trace { path: path.into(), trace: None });
        return Ok((new, Edit::All(edits)));
    }
    if project.library(path).is_some() {
        follow(SCENE_ENDING, &["library"], &old, &name);
        follow(pins::ENDING, &["library"], &old, &name);
        // Its last scores and the draft of its script are in files of its name.
        for (folder, ending) in [("rehearsals", SCORES_ENDING), ("drafts", ".txt")] {
            let [from, to] =
                [&old, &name].map(|it| project.folder().join(folder).join(format!("{it}{ending}")));
            if let Some(text) = project.text(&from) {
                edits.push(Edit::Text { path: to, text: Some(text.clone()) });
                edits.push(Edit::Text { path: from, text: None });
            }
        }
        edits.push(Edit::Library { path: path.into(), library: None });
        return Ok((new, Edit::All(edits)));
    }
    if folder::has_ending(path, SCENE_ENDING) {
        follow(story::ENDING, &["scene"], &old, &name);
        follow(SCORES_ENDING, &["part", "scene"], &project.shorten(path), &project.shorten(&new));
    } else if folder::has_ending(path, DRAMA_ENDING) {
        follow(SCENE_ENDING, &["drama", "name"], &old, &name);
    } else if folder::has_ending(path, MAP_ENDING) {
        follow("grid.json", &["maps"], &old, &name);
    }
    edits.push(Edit::Text { path: path.into(), text: None });
    Ok((new, Edit::All(edits)))
}

/// The path of a copy of a file, and the edit that adds it.
pub fn duplicating(project: &Project, path: &Path) -> Result<(PathBuf, Edit), Error> {
    let name = format!("{} copy", files::stem(path));
    let story = project.text(path).filter(|_| folder::has_ending(path, story::ENDING));
    let Some(story) = story else {
        let copy = free_path_beside(project, path, &name);
        return copying(project, path, &copy).map(|edit| (copy, edit));
    };
    // The copy gets PDDL of its own, so that changing it leaves the original alone.
    let file = StoryFile::from_json(story).map_err(|error| error.in_file(path.display()))?;
    let pddl = pddl_paths(&file, &PathScope::within(project.folder(), path))?;
    let texts = pddl.each_ref().map(|path| project.text(path).map_or("", |text| text.as_str()));
    let (copy, edits) = super::story::adding(project, &name, file, texts);
    Ok((copy, Edit::All(edits)))
}

fn free_path_beside(project: &Project, path: &Path, name: &str) -> PathBuf {
    let whole = path.file_name().unwrap_or_default().to_string_lossy();
    let ending = whole.strip_prefix(&files::stem(path)).unwrap_or_default();
    let folder = path.parent().map(|folder| project.shorten(folder)).unwrap_or_default();
    project.free_path(&folder, name, ending)
}

/// The edit that adds the contents of one file as another.
fn copying(project: &Project, from: &Path, to: &Path) -> Result<Edit, Error> {
    let (old, name, path) = (files::stem(from), files::stem(to), to.to_owned());
    if let Some(trace) = project.trace(from) {
        let trace = Trace { name, ..Trace::clone(&trace.content) };
        return Ok(Edit::Trace { path, trace: Some(trace.into()) });
    }
    if let Some(library) = project.library(from) {
        project.note_copy_of_library(to, from);
        return Ok(Edit::Library { path, library: Some(library.content.clone()) });
    }
    let gone = || Error::new("this file is no longer in the project").in_file(from.display());
    let text = project.text(from).ok_or_else(gone)?;
    // A scene or a drama has its name inside it too.
    let renamed =
        with_strings(text, |keys, it| (keys == ["name"] && it == old).then(|| name.clone()));
    Ok(Edit::text(path, renamed.unwrap_or_else(|| text.to_string())))
}

/// The edits that replace a name in one field of all files with an ending.
fn with_field(project: &Project, ending: &str, field: &[&str], old: &str, new: &str) -> Vec<Edit> {
    // A scene may name its library by its file.
    let replace = |keys: &[&str], value: &str| {
        let is_old = value == old || keys == ["library"] && files::stem(Path::new(value)) == old;
        (keys == field && is_old)
            .then(|| value.rsplit_once(old).map(|(before, after)| [before, new, after].concat()))?
    };
    let edits = project
        .texts(ending)
        .filter_map(|it| Some(Edit::text(it.path.clone(), with_strings(&it.content, replace)?)));
    edits.collect()
}
