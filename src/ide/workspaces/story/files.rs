//! Stories in the project panel: making, taking in and removing them.

use std::path::{Path, PathBuf};

use egui::Ui;
use lucide_icons::Icon;

use super::{ID, StoryState, StoryWorkspace, inspector::optional, requests::StoryCommand};
use crate::{
    editing::story::{StoryDraft, adding},
    game::Error,
    ide::{
        context::{CommandContext, ViewContext},
        dialogs::{Buttons, Form},
        file_list,
        model::Model,
        widgets,
        workspace::Request,
    },
    load::{
        sample_stories::SAMPLES,
        story::{self, pddl_paths},
    },
    project::{
        Edit, PathScope, files, folder,
        scenes::{SCENE_ENDING, named_scene},
    },
    story::{ENDING, StoryFile},
};

#[derive(Clone)]
pub(super) enum StoryFileCommand {
    /// Copies in a story file with its PDDL, or a PDDL problem with the domain in its folder.
    Import(PathBuf),
    /// With its name, and the name of the scene that it is made from, if any.
    Blank(String, Option<String>),
    Sample(usize),
    Remove(PathBuf),
}

impl Request for StoryFileCommand {
    type Workspace = StoryWorkspace;

    fn carry_out(self, _: &mut StoryWorkspace, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        match self {
            Self::Blank(name, scene) => {
                let mut draft = StoryDraft::blank(scene.is_none())?;
                if let Some(scene) = scene {
                    draft.fill_from(&named_scene(&cx.model.project, &scene)?)?;
                    draft.file.scene = Some(scene);
                }
                add_story(cx, &name, draft.file.clone(), draft.pddl(), Vec::new())
            }
            Self::Import(path) => {
                let (file, sources) = match folder::has_ending(&path, ENDING) {
                    true => story::load(&path)?,
                    false => (StoryFile::new("", ""), story::load_problem(&path)?),
                };
                add_story(
                    cx,
                    &files::stem(&path),
                    file,
                    [&sources.texts[0], &sources.texts[1]],
                    Vec::new(),
                )
            }
            Self::Sample(index) => {
                let (sample, project) = (&SAMPLES[index], &cx.model.project);
                let path = project.folder().join(format!("scenes/{}.scene.json", sample.name));
                let scene = sample
                    .scene
                    .filter(|_| project.text(&path).is_none())
                    .map(|text| Edit::text(path, text));
                let [domain, problem, story] = sample.texts;
                add_story(
                    cx,
                    sample.name,
                    StoryFile::from_json(story)?,
                    [domain, problem],
                    Vec::from_iter(scene),
                )
            }
            Self::Remove(path) => {
                let project = &mut cx.model.project;
                let pddl = |path: &Path| {
                    let file = project.text(path).and_then(|text| StoryFile::from_json(text).ok());
                    file.and_then(|file| {
                        pddl_paths(&file, &PathScope::within(project.folder(), path)).ok()
                    })
                    .into_iter()
                    .flatten()
                };
                let others = project.texts(ENDING).filter(|other| other.path != path);
                let shared: Vec<PathBuf> = others.flat_map(|other| pddl(&other.path)).collect();
                let own = pddl(&path)
                    .filter(|it| !shared.contains(it) && project.text(it).is_some())
                    .chain([path.clone()]);
                let edits = own.map(|path| Edit::Text { path, text: None }).collect();
                project.edit(format!("remove the story {}", files::stem(&path)), Edit::All(edits));
                Ok(())
            }
        }
    }
}

pub fn list(ui: &mut Ui, cx: ViewContext<'_, StoryState>) {
    let ViewContext { model, state, .. } = cx;
    let (open, is_shown) = (state.open.as_ref(), model.workspace == ID);
    if open.is_none() && !is_shown {
        return;
    }
    let listing = file_list::Listing {
        heading: "Stories",
        noun: "Story",
        icon: Icon::BookOpen,
        ending: ENDING,
        advice: "Make one, or drop a PDDL problem here.",
        new: ("Add a story", StoryCommand::NewStory.into()),
        open: |path| StoryCommand::Open(path).into(),
        remove: |path| StoryFileCommand::Remove(path).into(),
    };
    listing.show(ui, cx, open.filter(|_| is_shown).map(|open| open.path()));
}

pub struct NewStory {
    name: String,
    sample: Option<usize>,
    scene: Option<String>,
    scenes: Vec<String>,
    grabs_focus: bool,
}

impl NewStory {
    pub fn new(model: &Model) -> Self {
        let open = model.scene().filter(|_| model.project.adapter().has_scenes());
        Self {
            name: String::new(),
            sample: None,
            grabs_focus: true,
            scene: open.map(|open| files::stem(&open.path)),
            scenes: model.project.texts(SCENE_ENDING).map(|scene| scene.name()).collect(),
        }
    }
}

impl Form for NewStory {
    fn title(&self) -> String {
        "New story".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let samples =
            SAMPLES.iter().enumerate().map(|(index, sample)| (Some(index), sample.name.to_owned()));
        let choices = [(None, "blank".to_owned())].into_iter().chain(samples);
        self.sample =
            widgets::field(ui, "Start from", |ui, _| widgets::segments(ui, &self.sample, choices))
                .unwrap_or(self.sample);
        if self.sample.is_none() {
            widgets::field(ui, "Name", |ui, width| {
                let hint = "For example: heist";
                let field = widgets::text_field(ui, "Story name", &mut self.name, hint, width);
                if !ui.is_sizing_pass() && std::mem::take(&mut self.grabs_focus) {
                    field.request_focus();
                }
            });
            if !self.scenes.is_empty() {
                let chosen =
                    optional(ui, "Scene", self.scene.as_ref(), self.scenes.iter().cloned());
                self.scene = chosen.unwrap_or(self.scene.take());
                widgets::note(
                    ui,
                    "The scene gives the story its people, places and things, and where they start.",
                );
            }
        }
        let blank = Some(self.name.trim())
            .filter(|name| !name.is_empty())
            .map(|name| StoryFileCommand::Blank(name.into(), self.scene.clone()));
        Buttons::confirm(Icon::Plus, "Create", self.sample.map(StoryFileCommand::Sample).or(blank))
    }
}

/// Gives a story a folder of its own.
fn add_story(
    cx: &mut CommandContext<'_>,
    name: &str,
    file: StoryFile,
    pddl: [&str; 2],
    mut edits: Vec<Edit>,
) -> Result<(), Error> {
    let project = &mut cx.model.project;
    let (path, own) = adding(project, name, file, pddl);
    edits.extend(own);
    project.edit(format!("add the story {}", files::stem(&path)), Edit::All(edits));
    cx.send(StoryCommand::Open(path));
    Ok(())
}
