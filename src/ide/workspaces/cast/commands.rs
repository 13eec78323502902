//! What the author can do to a cast, and the commands that open its forms.

use std::path::{Path, PathBuf};

use super::{CAST_ENDING, CastState, CastWorkspace, FOLDER, PATTERN_ENDING, Selected, forms};
use crate::{
    cast::{CastWithLibrary, Casting, Role},
    editing::cast::OpenCast,
    game::{Error, Name},
    ide::{
        context::CommandContext,
        dialogs::Form,
        model::Model,
        scenes::SceneCommand,
        workspace::{Request, WorkspaceId},
    },
    project::{Edit, FileKind, Output, files, scenes::SCENE_ENDING, unused},
    sandbox::casting::patterns,
};

#[derive(Clone)]
pub(super) enum CastEdit {
    /// A cast in a file of its own.
    New,
    Open(PathBuf),
    /// Copies a cast's or a pattern's file into the project.
    Import(PathBuf),
    OpenGuardPost,
    Select(Selected),
    /// Replaces the open cast, as one step to undo.
    Replace {
        label: String,
        casting: Box<Casting>,
        then: Option<Selected>,
    },
    /// Replaces the open cast with one that has this new role, and has its scene name a library.
    AddRole {
        role: Name,
        casting: Box<Casting>,
        library: Option<String>,
    },
    /// Gives a character a copy of its role.
    Adapt(Name),
    SavePattern {
        role: Name,
        name: Name,
    },
    Export(PathBuf),
}

/// Opens a form. `None` stands for something new.
#[derive(Clone)]
pub(super) enum CastDialog {
    /// For this character, in this role.
    Part(Option<Name>, Option<Name>),
    Role(Option<Name>),
    RoleFromTake,
    /// A behavior of this role, by its index.
    Behavior(Name, Option<usize>),
    Change(Name, Option<usize>),
    PatternName(Name),
    Settings,
    Export,
}

impl Request for CastEdit {
    type Workspace = CastWorkspace;

    fn carry_out(
        self,
        workspace: &mut CastWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (model, state) = (&mut *cx.model, &mut workspace.state);
        match self {
            Self::New => {
                let path = model.project.free_path(FOLDER, &model.game().name, CAST_ENDING);
                model
                    .project
                    .edit("make a cast", Edit::text(path.clone(), Casting::default().to_json()));
                Self::Open(path).carry_out(workspace, cx)?;
            }
            Self::Open(path) => {
                state.chosen = Some(path);
                cx.carry_out(WorkspaceId::CAST)?;
            }
            Self::Import(path) => {
                import(state, model, &path)?;
                cx.carry_out(WorkspaceId::CAST)?;
            }
            Self::OpenGuardPost => {
                let known = model
                    .project
                    .texts(SCENE_ENDING)
                    .find(|scene| scene.name() == patterns::GUARD_POST);
                let sample =
                    SceneCommand::AddSample(patterns::GUARD_POST, patterns::GUARD_POST_FILE);
                let opening = known.map_or(sample, |scene| SceneCommand::Open(scene.path.clone()));
                cx.carry_out(opening)?;
                cx.carry_out(WorkspaceId::CAST)?;
            }

            Self::Select(selected) => state.selected = Some(selected),
            Self::Replace { label, casting, then } => {
                replace_cast(model, state.open_cast()?, label, *casting);
                state.selected = then.or(state.selected.take());
            }
            Self::AddRole { role, casting, library } => {
                let (cast, label) = (state.open_cast()?, format!("make the role {role}"));
                match library {
                    Some(library) => model.change_scene(label, false, |scene| {
                        (scene.cast, scene.library) = (cast.completed(*casting), Some(library));
                    }),
                    None => replace_cast(model, cast, label, *casting),
                }
                state.selected = Some(Selected::Role(role));
            }
            Self::Adapt(actor) => {
                let cast = state.open_cast()?;
                let (mut casting, label) =
                    (cast.casting.clone(), format!("adapt the role of {}", cast.title(&actor)));
                let role = casting
                    .adapt(&actor, &cast.built_in)
                    .ok_or_else(|| Error::new("it has no role to adapt"))?;
                replace_cast(model, cast, label, casting);
                state.selected = Some(Selected::Role(role));
            }
            Self::SavePattern { role, name } => {
                save_pattern(model, state.open_cast()?, &role, name.clone());
                *cx.status = format!("Saved the pattern {name}");
            }
            Self::Export(path) => {
                if model.project.text(&path).is_some() || model.project.library(&path).is_some() {
                    let cause = "this is a file of the project, which the export would replace; choose another";
                    return Err(Error::new(cause).in_file(path.display()));
                }
                let (cast, done) = (
                    state.open_cast()?.clone(),
                    format!("Exported the cast to {}", path.display()),
                );
                let write = move |_: &_| {
                    Output::new(&path, &FileKind::tagged("cast"), &[])?
                        .write(cast.for_shipping().to_json())
                };
                cx.in_background("Exporting the cast", write, |cx, _| {
                    *cx.status = done;
                    Ok(())
                });
            }
        }
        Ok(())
    }
}

impl Request for CastDialog {
    type Workspace = CastWorkspace;

    fn carry_out(
        self,
        workspace: &mut CastWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (model, state) = (&mut *cx.model, &mut workspace.state);
        let draft = forms::CastDraft::new(model, state.open_cast()?);
        let gone = || Error::new("that role is no longer there");
        let form: Box<dyn Form> = match self {
            Self::Part(actor, role) => Box::new(forms::PartForm::new(draft, actor, role)),
            Self::Role(role) => Box::new(forms::RoleForm::new(draft, role).ok_or_else(gone)?),
            Self::RoleFromTake => Box::new(forms::RoleFromTakeForm::new(draft, model)?),
            Self::Behavior(role, index) => {
                Box::new(forms::BehaviorForm::new(draft, &role, index).ok_or_else(gone)?)
            }
            Self::Change(role, index) => {
                Box::new(forms::ChangeForm::new(draft, &role, index).ok_or_else(gone)?)
            }
            Self::PatternName(role) => Box::new(forms::PatternForm::new(draft, role)),
            Self::Settings => Box::new(forms::SettingsForm::new(draft)),
            Self::Export => Box::new(forms::ExportCastForm::new(model, &draft)),
        };
        cx.open_dialog(form);
        Ok(())
    }
}

fn replace_cast(model: &mut Model, cast: &OpenCast, label: String, casting: Casting) {
    let (casting, path) = (cast.completed(casting), cast.path.clone());
    if cast.scene.is_some() {
        model.change_scene(label, false, |scene| scene.cast = casting);
    } else if casting != cast.casting {
        // An exported cast that was copied into the project holds a library too.
        let text =
            match model.project.text(&path).and_then(|text| CastWithLibrary::parts(text).ok()?.1) {
                Some(library) => CastWithLibrary { casting, library: library.into() }.to_json(),
                None => casting.to_json(),
            };
        model.project.edit(label, Edit::text(path, text));
    }
}

/// Saves a role as a pattern. The cast's own roles that it can change to are saved too, unless the
/// catalogue has patterns of their names.
fn save_pattern(model: &mut Model, cast: &OpenCast, role: &Name, name: Name) {
    let catalogue = cast.catalogue();
    let mut edits = Vec::new();
    for (index, reached) in cast.casting.reached_from([role], &catalogue).into_iter().enumerate() {
        let mut pattern = Role {
            name: if index == 0 { name.clone() } else { reached.name.clone() },
            ..reached.clone()
        };
        for change in pattern.changes.iter_mut().filter(|change| change.role == *role) {
            change.role = name.clone();
        }
        if index == 0 || catalogue.pattern(&pattern.name).is_none() {
            let saved = cast
                .saved
                .iter()
                .find(|(_, saved)| saved.as_ref().is_ok_and(|it| it.name == pattern.name));
            let free = || model.project.free_path(FOLDER, &pattern.name, PATTERN_ENDING);
            edits.push(Edit::text(
                saved.map_or_else(free, |(path, _)| path.clone()),
                pattern.to_json(),
            ));
        }
    }
    model.project.edit(format!("save the pattern {name}"), Edit::All(edits));
}

/// Of an exported cast, only the roles and parts are taken: its library has no demonstrations to go
/// on from.
fn import(state: &mut CastState, model: &mut Model, path: &Path) -> Result<(), Error> {
    let is_cast = path.to_string_lossy().ends_with(CAST_ENDING);
    let text = files::read_text(path)?;
    let (ending, read) = match is_cast {
        true => (CAST_ENDING, CastWithLibrary::parts(&text).map(|(casting, _)| casting.to_json())),
        false => (PATTERN_ENDING, Role::from_json(&text).map(|pattern| pattern.to_json())),
    };
    let read = read.map_err(|error| error.in_file(path.display()))?;
    let copy = model.project.free_path(FOLDER, &files::stem(path), ending);
    if is_cast {
        state.chosen = Some(copy.clone());
    }
    model.project.edit(
        format!("add {}", files::stem(&copy)),
        Edit::text(copy, unused::carry(&text, &read).text),
    );
    Ok(())
}
