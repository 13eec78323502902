//! The part of the sample project that is for the RTS, as a fixture.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use playact::internal::project::{files, folder, sample};

/// Each file's path in the project, and its contents.
static RTS_FILES: LazyLock<Vec<(PathBuf, Vec<u8>)>> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap();
    let project = sample::in_home(home.path()).unwrap();
    folder::files(&project)
        .iter()
        .filter(|path| files::stem(path).starts_with("light-rush"))
        .map(|path| (path.strip_prefix(&project).unwrap().into(), fs::read(path).unwrap()))
        .collect()
});

pub fn unpack(project: &Path) -> io::Result<()> {
    for (path, contents) in &*RTS_FILES {
        let path = project.join(path);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, contents)?;
    }
    Ok(())
}
