//! What practice takes from a project, in a form that a job can own.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    game::Error,
    library::Library,
    pins::{ENDING, Pin},
    practice::Subject,
    project::{Document, Project, files, learning::source_traces},
    trace::Trace,
};

pub struct PracticeSubject {
    pub path: PathBuf,
    pub library: Arc<Library>,
    traces: Vec<Arc<Trace>>,
    pins: PinFiles,
}

/// A project's pins, which are read only in a job, since each holds a stretch of a game.
pub struct PinFiles(Vec<(PathBuf, Arc<String>)>);

impl PracticeSubject {
    /// Fails if a trace is missing, since practice could then contradict it unseen.
    pub fn of(project: &Project, library: &Document<Library>) -> Result<Self, Error> {
        let mut traces = Vec::new();
        for name in source_traces(&library.content) {
            let trace = project.traces().find(|trace| name == trace.content.name.as_str());
            let missing = || {
                let library = library.name();
                Error::new(format!(
                    "{library} was learned from {name}, which is not in the project"
                ))
            };
            traces.push(trace.ok_or_else(missing)?.content.clone());
        }
        let (path, library) = (library.path.clone(), library.content.clone());
        Ok(Self { path, library, traces, pins: PinFiles::of(project) })
    }

    pub fn with<T>(&self, work: impl FnOnce(Subject<'_>) -> Result<T, Error>) -> Result<T, Error> {
        let traces: Vec<&Trace> = self.traces.iter().map(|trace| &**trace).collect();
        let pins = self.pins.read(&self.path, &self.library)?;
        let pins: Vec<Pin> = pins.into_iter().map(|(_, pin)| pin).collect();
        work(Subject { library: &self.library, traces: &traces, pins: &pins })
    }
}

impl PinFiles {
    pub fn of(project: &Project) -> Self {
        Self(project.texts(ENDING).map(|it| (it.path.clone(), it.content.clone())).collect())
    }

    /// Those for the library at `path`, each with its name.
    pub fn read(&self, path: &Path, library: &Library) -> Result<Vec<(String, Pin)>, Error> {
        let mut pins = Vec::new();
        for (file, text) in &self.0 {
            let pin = Pin::from_json(text).map_err(|error| error.in_file(file.display()))?;
            if pin.is_for(&files::stem(path), library) {
                pins.push((files::stem(file), pin));
            }
        }
        Ok(pins)
    }
}
