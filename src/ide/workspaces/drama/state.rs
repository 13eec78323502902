//! The drama that is open, and what is selected in it.

use std::{path::PathBuf, sync::Arc};

use lucide_icons::Icon;

use super::{
    DramaWorkspace, ID,
    measuring::{ExperimentSetup, Measurement, Preview},
    play::PlayState,
};
use crate::{
    drama::{Drama, DramaFile, DramaFinding, Subject, check},
    editing::{drama::DramaEdit, staging::StagedScene},
    game::Error,
    ide::{command::Command, context::CommandContext, model::Model, workspace::Request},
    load::drama::DRAMA_ENDING,
};

#[derive(Default)]
pub struct DramaState {
    pub(super) open: Option<OpenDrama>,
    pub(super) page: DramaPage,
    pub(super) subject: Subject,
    pub(super) setup: ExperimentSetup,
    pub(super) playing: PlayState,
    /// The scene that stages the drama, while this workspace is shown.
    pub(super) staged: Option<StagedScene>,
}

/// The drama that is shown, and all that has been worked out from it.
pub(super) struct OpenDrama {
    pub path: PathBuf,
    text: Arc<String>,
    pub file: Result<DramaFile, Error>,
    pub findings: Vec<DramaFinding>,
    /// `None` while it has errors.
    pub drama: Option<Arc<Drama>>,
    /// As it was when it was opened, to measure a change against.
    pub original: Option<Arc<Drama>>,
    pub preview: Preview,
    pub measured: Option<Arc<Measurement>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DramaPage {
    #[default]
    Plot,
    Map,
    Leverage,
    Play,
}

impl DramaPage {
    pub const ALL: [Self; 4] = [Self::Plot, Self::Map, Self::Leverage, Self::Play];

    pub fn label(self) -> (Icon, &'static str) {
        match self {
            Self::Plot => (Icon::Workflow, "Plot"),
            Self::Map => (Icon::Map, "Rooms"),
            Self::Leverage => (Icon::ChartLine, "Leverage"),
            Self::Play => (Icon::Gamepad2, "On stage"),
        }
    }

    pub fn edits(self) -> bool {
        matches!(self, Self::Plot | Self::Map)
    }
}

impl DramaState {
    pub(super) fn drama(&self) -> Result<Arc<Drama>, Error> {
        let drama = self.open.as_ref().and_then(|open| open.drama.clone());
        drama.ok_or_else(|| Error::new("open a drama that has no errors first"))
    }

    pub(super) fn measured(&self) -> Option<&Arc<Measurement>> {
        self.open.as_ref()?.measured.as_ref()
    }

    /// Whether this is the drama that is shown, as it now stands.
    pub(super) fn is_current(&self, drama: &Arc<Drama>) -> bool {
        self.open
            .as_ref()
            .and_then(|open| open.drama.as_ref())
            .is_some_and(|open| Arc::ptr_eq(open, drama))
    }

    fn read(&mut self, path: PathBuf, text: Arc<String>) {
        let file = DramaFile::from_json(&text);
        let findings = file.as_ref().map(check).unwrap_or_default();
        let drama = file.clone().and_then(Drama::new).ok().map(Arc::new);
        let (original, preview, measured) = match self.open.take().filter(|open| open.path == path)
        {
            Some(open) => (open.original.or_else(|| drama.clone()), open.preview, open.measured),
            None => {
                (self.subject, self.playing, self.setup.baseline) = Default::default();
                (drama.clone(), Preview::default(), None)
            }
        };
        self.open =
            Some(OpenDrama { path, text, file, findings, drama, original, preview, measured });
    }
}

impl OpenDrama {
    /// The worst finding about a part: whether it is an error.
    pub fn fault(&self, subject: Subject) -> Option<bool> {
        self.findings
            .iter()
            .find(|finding| finding.subject == subject)
            .map(|finding| finding.is_error)
    }
}

pub(super) fn refresh(state: &mut DramaState, Model { project, workspace, .. }: &Model) {
    let same = state.open.as_ref().and_then(|open| Some((&open.path, project.text(&open.path)?)));
    match same
        .or_else(|| project.texts(DRAMA_ENDING).next().map(|first| (&first.path, &first.content)))
    {
        Some((_, text))
            if state.open.as_ref().is_some_and(|open| Arc::ptr_eq(&open.text, text)) => {}
        Some((path, text)) => state.read(path.clone(), text.clone()),
        None => state.open = None,
    }
    let file = state.open.as_ref().and_then(|open| open.file.as_ref().ok());
    state.staged =
        file.filter(|_| *workspace == ID).and_then(|file| StagedScene::find(project, &file.name));
    let exists = file.is_some_and(|file| match state.subject {
        Subject::Point(index) => index < file.points.len(),
        Subject::Action(index) => index < file.actions.len(),
        Subject::Room(index) => index < file.rooms.len(),
        Subject::Whole | Subject::Feature(_) => false,
    });
    if !exists {
        state.subject = Subject::Whole;
    }
}

#[derive(Clone)]
pub(super) enum Navigate {
    Drama(PathBuf),
    DramaPage(DramaPage),
    Subject(Subject),
}

impl Request for Navigate {
    type Workspace = DramaWorkspace;

    fn carry_out(
        self,
        workspace: &mut DramaWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        cx.carry_out(ID)?;
        let (project, state) = (&cx.model.project, &mut workspace.state);
        match self {
            Self::Drama(path) if state.open.as_ref().is_some_and(|open| open.path == path) => {}
            Self::Drama(path) => {
                if let Some(text) = project.text(&path) {
                    state.read(path.clone(), text.clone());
                }
            }
            Self::DramaPage(page) => state.page = page,
            Self::Subject(subject) => state.subject = subject,
        }
        Ok(())
    }
}

impl From<DramaEdit> for Command {
    fn from(revise: DramaEdit) -> Self {
        Self::to_workspace(move |DramaWorkspace { state, .. }, cx| {
            let Some(open) = &state.open else { return Ok(()) };
            let (old, staged) = (open.file.as_ref().ok(), state.staged.as_ref());
            if revise.clone().apply(&mut cx.model.project, &open.path, old, staged)? {
                state.subject = revise.select.unwrap_or(state.subject);
            }
            Ok(())
        })
    }
}
