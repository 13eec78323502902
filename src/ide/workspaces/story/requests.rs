//! What the author can ask of a story, apart from playing it.

use std::{path::PathBuf, sync::Arc};

use super::{
    ID, StoryWorkspace,
    alternatives::{self, Alternatives},
    binding::fact_form,
    files::NewStory,
    from_takes::ActionFromTakesForm,
    view::{ALTERNATIVES, CHECK},
};
use crate::{
    editing::story::{ProposedAction, StoryDraft},
    game::Error,
    ide::{command::Command, context::CommandContext, workspace::Request},
    project::{Edit, Progress, Project, scenes::named_scene},
    story::{Budget, Plot, SourceKind, StoryFile, Survey, pddl::outline::Splice},
};

#[derive(Clone)]
pub(super) enum StoryCommand {
    NewStory,
    Open(PathBuf),
    /// The dialog for the condition of a predicate.
    Bind(String),
    /// Plays the story in a scene, or in none. A story that is not yet bound is filled from it.
    ChooseScene(Option<String>),
    /// Adds the things of its scene that the story lacks.
    FillFromScene,
    /// The dialog that makes an action from a demonstrated goal.
    ProposeAction,
    AddAction(Box<ProposedAction>),
    Check,
    FindAlternatives,
    /// Makes one of the alternatives the plan.
    Follow(Plot),
}

impl Request for StoryCommand {
    type Workspace = StoryWorkspace;

    fn carry_out(
        self,
        workspace: &mut StoryWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        match self {
            Self::NewStory => cx.open_dialog(Box::new(NewStory::new(cx.model))),
            Self::Open(path) => {
                workspace.state.chosen = Some(path);
                cx.carry_out(ID)?;
            }
            Self::Bind(predicate) => {
                let form = fact_form(&workspace.state, cx.model, predicate)?;
                cx.open_dialog(Box::new(form));
            }
            Self::ChooseScene(scene) => {
                change(workspace, cx, "choose the scene", |draft, project| {
                    draft.file.scene.clone_from(&scene);
                    match scene
                        .filter(|_| draft.file.facts.is_empty() && draft.file.entities.is_empty())
                    {
                        Some(scene) => draft.fill_from(&named_scene(project, &scene)?),
                        None => Ok(()),
                    }
                })?
            }
            Self::FillFromScene => {
                change(workspace, cx, "add the scene's things", |draft, project| {
                    draft.fill_from(&named_scene(
                        project,
                        draft.file.scene.as_deref().unwrap_or_default(),
                    )?)
                })?
            }
            Self::ProposeAction => {
                let form =
                    ActionFromTakesForm::new(workspace.state.open_story()?, &cx.model.project)?;
                cx.open_dialog(Box::new(form));
            }
            Self::AddAction(action) => {
                change(workspace, cx, &format!("add the action {}", action.name), |draft, _| {
                    draft.add_action(&action);
                    Ok(())
                })?;
                workspace.view.show_action(action.name);
            }
            Self::Check => {
                let story = workspace.state.open_story()?.valid_analysis()?.story.clone();
                story.player.ok_or_else(|| {
                    Error::new("the story has no player to check; choose one first")
                })?;
                let survey = move |progress: &Progress| {
                    Survey::of(
                        &story,
                        &story.players,
                        &mut Budget::new(Budget::DEFAULT_STEPS, &progress.cancelled),
                    )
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
            Self::FindAlternatives => {
                let mediator = &workspace.state.open_story()?.valid_analysis()?.session.mediator;
                let (from, search) =
                    (mediator.facts().clone(), mediator.alternatives(alternatives::COUNT));
                let find = move |progress: &Progress| {
                    search(&mut Budget::new(Budget::DEFAULT_STEPS, &progress.cancelled))
                };
                workspace.state.work_on_story(cx, alternatives::JOB, find, |state, _, plots| {
                    if let Some(analysis) = state.analysis() {
                        analysis.alternatives =
                            plots.ok().map(|plots| Alternatives { from, plots });
                    }
                    Ok(())
                })?;
                cx.send(Command::ShowPanel(ALTERNATIVES));
            }
            Self::Follow(plot) => {
                if !workspace.state.analysis().is_some_and(|it| it.session.mediator.adopt(plot)) {
                    return Err(Error::new("the story has moved on; find other stories again"));
                }
            }
        }
        Ok(())
    }
}

/// Changes the open story's files, as one step to undo.
fn change(
    workspace: &mut StoryWorkspace,
    cx: &mut CommandContext<'_>,
    label: &str,
    change: impl FnOnce(&mut StoryDraft, &Project) -> Result<(), Error>,
) -> Result<(), Error> {
    let (open, project) = (workspace.state.open_story()?, &mut cx.model.project);
    let mut draft = StoryDraft::new(open.file.clone()?, &open.sources)?;
    change(&mut draft, project)?;
    let [domain, problem] = draft.pddl().map(String::from);
    let texts = open.paths.iter().zip([domain, problem, draft.file.to_json()]);
    project
        .edit(label, Edit::All(texts.map(|(path, text)| Edit::text(path.clone(), text)).collect()));
    Ok(())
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
