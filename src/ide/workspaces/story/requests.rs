//! What the author can ask of a story, apart from playing it.

use std::{path::PathBuf, sync::Arc};

use super::{ID, StoryWorkspace, binding::fact_form, files::NewStory, view::CHECK};
use crate::{
    game::Error,
    ide::{command::Command, context::CommandContext, workspace::Request},
    project::{Edit, Progress},
    story::{Budget, SourceKind, StoryFile, Survey, pddl::outline::Splice},
};

#[derive(Clone)]
pub(super) enum StoryCommand {
    NewStory,
    Open(PathBuf),
    /// The dialog for the condition of a predicate.
    Bind(String),
    Check,
}

impl Request for StoryCommand {
    type Workspace = StoryWorkspace;

    fn carry_out(
        self,
        workspace: &mut StoryWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        match self {
            Self::NewStory => cx.open_dialog(Box::new(NewStory::default())),
            Self::Open(path) => {
                workspace.state.chosen = Some(path);
                cx.carry_out(ID)?;
            }
            Self::Bind(predicate) => {
                let form = fact_form(&workspace.state, cx.model, predicate)?;
                cx.open_dialog(Box::new(form));
            }
            Self::Check => {
                let story = workspace.state.open_story()?.valid_analysis()?.story.clone();
                story.player.ok_or_else(|| {
                    Error::new("the story has no player to check; choose one first")
                })?;
                let survey = move |progress: &Progress| {
                    Survey::of(&story, &mut Budget::new(Budget::DEFAULT_STEPS, &progress.cancelled))
                };
                workspace.state.work_on_story(
                    cx,
                    super::check::JOB,
                    survey,
                    |state, _, survey| {
                        if let Some(analysis) = state.analysis() {
                            analysis.survey = survey.ok();
                        }
                        Ok(())
                    },
                )?;
                cx.send(Command::ShowPanel(CHECK));
            }
        }
        Ok(())
    }
}

/// One step of undo.
#[derive(Clone, Default)]
pub(super) struct StoryEdit {
    pub label: String,
    /// The texts that the splices are for.
    pub base: [Arc<String>; 3],
    pub splices: Vec<Splice>,
    pub file: Option<StoryFile>,
    /// It joins the last step if that has the same label, as typing does.
    pub joins_last_edit: bool,
}

impl Request for StoryEdit {
    type Workspace = StoryWorkspace;

    fn carry_out(
        self,
        workspace: &mut StoryWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let open = workspace.state.open_story()?;
        let mut edits = Vec::new();
        for part in [SourceKind::Domain, SourceKind::Problem, SourceKind::Story] {
            let (splices, at) = (
                Vec::from_iter(self.splices.iter().filter(|it| it.span.part == part)),
                part as usize,
            );
            if splices.is_empty() {
                continue;
            } else if !Arc::ptr_eq(&self.base[at], &open.sources.texts[at]) {
                return Err(Error::new(
                    "the text changed at the same moment; make this change again",
                ));
            }
            edits.push(Edit::text(open.paths[at].clone(), Splice::apply(&self.base[at], splices)));
        }
        let file = self.file.filter(|file| open.file.as_ref() != Ok(file));
        edits.extend(file.map(|file| Edit::text(open.path().into(), file.to_json())));
        let (project, edit) = (&mut cx.model.project, Edit::All(edits));
        if self.joins_last_edit {
            project.edit_on(self.label, edit);
        } else {
            project.edit(self.label, edit);
        }
        Ok(())
    }
}
