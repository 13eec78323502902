//! The story that is open, and what is worked out from it in the background.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    ID, StoryState, StoryWorkspace, alternatives::Alternatives, play, suspense::SuspenseCurves,
};
use crate::{
    game::Error,
    ide::{context::CommandContext, model::Model},
    load::story::pddl_paths,
    project::{PathScope, Progress, Project, scenes::named_scene},
    sandbox::{stage::Scene, story::Session},
    story::{
        Diagnosed, Diagnostic, ENDING, SourceKind, Sources, Story, StoryFile, Survey,
        pddl::outline::Outline,
    },
};

pub struct OpenStory {
    /// In the order of [`SourceKind`].
    pub paths: [PathBuf; 3],
    pub sources: Sources,
    /// An error also if the project lacks a file that it names.
    pub file: Result<StoryFile, Error>,
    pub outline: Option<Outline>,
    /// Its scene as the project had it at a revision, if it has one that can be read.
    pub scene: (Option<u64>, Option<Scene>),
    /// The errors and warnings of the last texts that were read. Those are the current texts once
    /// `is_read` is set.
    pub notes: Vec<Diagnostic>,
    pub is_read: bool,
    /// The analysis of the last texts that had no errors, so that the plan stays in view while the
    /// author types.
    pub analysis: Option<StoryAnalysis>,
    /// The jobs that were started for these texts. If it is empty, the texts have yet to be read.
    pub jobs: Vec<u64>,
}

pub struct StoryAnalysis {
    pub story: Arc<Story>,
    pub session: Session,
    pub suspense: Option<Result<SuspenseCurves, String>>,
    pub survey: Option<Survey>,
    pub alternatives: Option<Alternatives>,
}

impl OpenStory {
    fn read(project: &Project, path: &Path, text: &Arc<String>) -> Self {
        let file = StoryFile::from_json(text).map_err(|error| error.in_file(path.display()));
        let named = file
            .clone()
            .and_then(|file| pddl_paths(&file, &PathScope::within(project.folder(), path)));
        let [domain, problem] = named.clone().unwrap_or_default();
        let paths = [domain, problem, path.into()];
        let missing = paths.iter().find(|path| project.text(path).is_none());
        let refusal = |path: &PathBuf| {
            Error::new("the story names this file, and the project has none such")
                .in_file(path.display())
        };
        let file = named.and(file).and_then(|file| missing.map(refusal).map_or(Ok(file), Err));
        let sources = Sources {
            names: paths.each_ref().map(|path| project.shorten(path)),
            texts: paths.each_ref().map(|path| project.text(path).cloned().unwrap_or_default()),
        };
        let outline = Outline::read(&sources);
        Self {
            paths,
            sources,
            file,
            scene: (None, None),
            outline,
            notes: Vec::new(),
            is_read: false,
            analysis: None,
            jobs: Vec::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.paths[SourceKind::Story as usize]
    }

    fn is_current(&self, project: &Project) -> bool {
        let is_same = |(path, own): (&PathBuf, &Arc<String>)| {
            project.text(path).map_or(own.is_empty(), |it| Arc::ptr_eq(it, own))
        };
        self.paths.iter().zip(&self.sources.texts).all(is_same)
    }

    pub fn has_errors(&self) -> bool {
        self.file.is_err() || self.notes.iter().any(|note| note.is_error)
    }
}

pub fn refresh(state: &mut StoryState, Model { project, workspace, .. }: &Model) {
    let chosen = project.texts(ENDING).find(|text| Some(&text.path) == state.chosen.as_ref());
    let Some(document) = chosen.or_else(|| project.texts(ENDING).next()) else {
        state.open = None;
        return;
    };
    let old = state.open.take().filter(|open| open.path() == document.path);
    state.open = Some(match old {
        Some(old) if old.is_current(project) => old,
        old => {
            let (notes, analysis) = old.map(|old| (old.notes, old.analysis)).unwrap_or_default();
            state.is_running = false;
            OpenStory {
                notes,
                analysis,
                ..OpenStory::read(project, &document.path, &document.content)
            }
        }
    });
    let revision = Some(project.revision());
    if let Some(open) = state.open.as_mut().filter(|it| *workspace == ID && it.scene.0 != revision)
    {
        let name = open.file.as_ref().ok().and_then(|file| file.scene.as_ref());
        open.scene = (revision, name.and_then(|name| named_scene(project, name).ok()));
    }
}

impl StoryState {
    pub(super) fn open_story(&mut self) -> Result<&mut OpenStory, Error> {
        self.open.as_mut().ok_or_else(|| Error::new("there is no story yet; make one first"))
    }

    /// Starts a job whose result is dropped if the texts change meanwhile.
    pub(super) fn work_on_story<T: Send + 'static>(
        &mut self,
        cx: &mut CommandContext<'_>,
        name: &str,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, &mut CommandContext<'_>, T) -> Result<(), Error> + Send + 'static,
    ) -> Result<(), Error> {
        let texts = self.open_story()?.sources.texts.clone();
        let job = cx.in_background_for(
            name,
            |progress| Ok(work(progress)),
            move |StoryWorkspace { state, .. }, cx, result| {
                let is_same = |open: &OpenStory| {
                    open.sources.texts.iter().zip(&texts).all(|(now, then)| Arc::ptr_eq(now, then))
                };
                if state.open.as_ref().is_some_and(is_same) {
                    then(state, cx, result)
                } else {
                    Ok(())
                }
            },
        );
        self.jobs.push(job);
        self.open_story().map(|open| open.jobs.push(job))
    }

    fn read_story(&mut self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        let open = self.open_story()?;
        let (Ok(file), true) = (&open.file, open.jobs.is_empty()) else { return Ok(()) };
        let (file, sources) = (file.clone(), open.sources.clone());
        for job in std::mem::take(&mut self.jobs) {
            cx.cancel(job);
        }
        let read = move |progress: &Progress| Story::read(file, &sources, &progress.cancelled);
        self.work_on_story(
            cx,
            "Reading the story",
            read,
            |state, cx, Diagnosed { value, notes }| {
                let open = state.open_story()?;
                (open.notes, open.is_read) = (notes, true);
                let Some(story) = value.map(Arc::new) else { return Ok(()) };
                open.analysis = Some(StoryAnalysis {
                    story: story.clone(),
                    session: Session::new(story.clone()),
                    suspense: None,
                    survey: None,
                    alternatives: None,
                });
                let weigh =
                    move |progress: &Progress| SuspenseCurves::of(&story, &progress.cancelled);
                state.work_on_story(cx, "Measuring suspense", weigh, |state, _, suspense| {
                    if let Some(analysis) = state.analysis() {
                        analysis.suspense = Some(suspense);
                    }
                    Ok(())
                })
            },
        )
    }

    pub(super) fn advance(&mut self, cx: &mut CommandContext<'_>, seconds: f32) {
        if cx.model.workspace == ID && self.open.is_some() {
            match self.read_story(cx) {
                Ok(()) => play::advance(self, cx, seconds),
                Err(error) => cx.show_error(error),
            }
        }
    }

    pub(super) fn analysis(&mut self) -> Option<&mut StoryAnalysis> {
        self.open.as_mut()?.analysis.as_mut()
    }
}

impl OpenStory {
    /// The analysis of the current texts, or why there is none.
    pub fn valid_analysis(&self) -> Result<&StoryAnalysis, Error> {
        let analysis = self.analysis.as_ref().filter(|_| self.is_read && !self.has_errors());
        analysis.ok_or_else(|| {
            Error::new(if self.has_errors() {
                "the story has errors; mend them first"
            } else {
                "the story is still being read"
            })
        })
    }
}
