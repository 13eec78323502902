//! Resolves the paths that a file names. A file may come from anyone, so they must not lead out of
//! its project.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use super::{folder, naming};
use crate::game::Error;

/// The folders that one file may refer to: its project, and its own folder, which may be linked in
/// from elsewhere.
pub struct PathScope {
    file: PathBuf,
    project: PathBuf,
    /// Those folders, with links resolved.
    bounds: Vec<PathBuf>,
}

impl PathScope {
    pub fn within(project: &Path, file: &Path) -> Self {
        let bounds = [project, folder_of(file)].into_iter().filter_map(real).collect();
        Self { file: file.into(), project: project.into(), bounds }
    }

    /// For a file that a command is given by itself.
    pub fn of(file: &Path) -> Self {
        let folder = folder_of(file);
        Self::within(
            &real(folder).map_or_else(|| folder.into(), |folder| folder::project_around(&folder)),
            file,
        )
    }

    /// Where the named file is, or would be. A name means the same on every system: `\` parts
    /// folders as `/` does, and what is a drive or a device on Windows is refused everywhere.
    pub fn find(&self, name: &str) -> Result<PathBuf, Error> {
        let refuse = |cause: &str| {
            let shown: String = name
                .chars()
                .take(200)
                .map(|it| if it.is_control() { '\u{fffd}' } else { it })
                .collect();
            Err(Error::new(format!("the path \"{shown}\" {cause}")).in_file(self.file.display()))
        };
        let parts = || name.split(['/', '\\']);
        let is_drive =
            |part: &str| matches!(part.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':', ..]);
        if name.starts_with(['/', '\\']) || parts().any(is_drive) {
            return refuse(
                "is absolute, and so may lead outside the project; give it from this file's folder",
            );
        }
        // Windows drops dots and spaces from the end of a name.
        let is_odd = |part: &str| {
            !matches!(part, "" | "." | "..") && part.trim_end_matches(['.', ' ']).is_empty()
        };
        if name.contains(char::is_control)
            || parts().any(|part| is_odd(part) || naming::is_device(part))
        {
            return refuse(
                "names no file on Windows, where it may lead outside the project; rename the file",
            );
        }
        let path = parts().fold(folder_of(&self.file).to_path_buf(), step);
        if !real(&path)
            .is_some_and(|target| self.bounds.iter().any(|bound| target.starts_with(bound)))
        {
            let project = self.project.display();
            return refuse(&format!(
                "leads outside the project, which is {project}; move the file into it"
            ));
        }
        Ok(path)
    }
}

/// Whether a path is that of a file in the project, by whichever name the project was opened.
pub(super) fn belongs_to(project: &Path, path: &Path) -> bool {
    let climbs = path.components().any(|part| part == Component::ParentDir);
    path.starts_with(project) && !climbs
        || real(path).zip(real(project)).is_some_and(|(path, project)| path.starts_with(project))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// `..` is worked out here where it can be, so that one file has one path.
fn step(mut path: PathBuf, part: &str) -> PathBuf {
    match part {
        "" | "." => {}
        ".." if path.file_name().is_some() && !path.is_symlink() => drop(path.pop()),
        _ => path.push(part),
    }
    path
}

/// The path from the root, and without links as far as it exists. `None` if the system cannot say
/// where they lead.
fn real(path: &Path) -> Option<PathBuf> {
    let path = Path::new(".").join(path);
    let start = path.ancestors().find(|start| start.exists())?;
    Some(fs::canonicalize(start).ok()?.join(path.strip_prefix(start).ok()?).components().collect())
}
