use std::path::PathBuf;

use super::{CAST_ENDING, FOLDER, PATTERN_ENDING, Selected, forms, open::OpenCast};
use crate::{
    cast::{Casting, Production, Role},
    game::{Error, Name},
    ide::{
        App,
        command::Request,
        dialogs::Form,
        model::{Model, Workspace},
        stage::{SCENE_ENDING, SceneEdit},
    },
    project::{Edit, Kind, Output},
    sandbox::casting::patterns,
};

#[derive(Clone)]
pub enum CastEdit {
    /// A cast in a file of its own.
    New,
    Open(PathBuf),
    OpenGuardPost,
    Select(Selected),
    /// Replaces the open cast, as one step to undo.
    Replace {
        label: String,
        casting: Box<Casting>,
        then: Option<Selected>,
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
pub enum Ask {
    /// For this character, in this role.
    Part(Option<Name>, Option<Name>),
    Role(Option<Name>),
    /// Of this role, by its place.
    Behavior(Name, Option<usize>),
    Change(Name, Option<usize>),
    PatternName(Name),
    Settings,
    Export,
}

impl Model {
    fn open_cast(&self) -> Result<&OpenCast, Error> {
        self.cast.cast().ok_or_else(|| Error::new("no cast is open"))
    }

    fn replace_cast(&mut self, label: String, casting: Casting) -> Result<(), Error> {
        let cast = self.open_cast()?;
        let (casting, path) = (cast.completed(casting), cast.path.clone());
        if cast.scene.is_some() {
            self.change_scene(label, false, |scene| scene.cast = casting);
        } else if casting != cast.casting {
            // An exported cast that was copied into the project holds a library too.
            let text =
                match self.project.text(&path).and_then(|text| Production::parts(text).ok()?.1) {
                    Some(library) => Production { casting, library: library.into() }.to_json(),
                    None => casting.to_json(),
                };
            self.project.edit(label, Edit::text(path, text));
        }
        Ok(())
    }

    /// With it go the cast's own roles that it can change to, unless the catalogue has patterns of their names.
    fn save_pattern(&mut self, role: &Name, name: Name) -> Result<(), Error> {
        let cast = self.open_cast()?;
        let catalogue = cast.catalogue();
        let mut edits = Vec::new();
        for (place, reached) in
            cast.casting.reached_from([role], &catalogue).into_iter().enumerate()
        {
            let mut pattern = Role {
                name: if place == 0 { name.clone() } else { reached.name.clone() },
                ..reached.clone()
            };
            for change in pattern.changes.iter_mut().filter(|change| change.role == *role) {
                change.role = name.clone();
            }
            if place == 0 || catalogue.pattern(&pattern.name).is_none() {
                let saved = cast
                    .saved
                    .iter()
                    .find(|(_, saved)| saved.as_ref().is_ok_and(|it| it.name == pattern.name));
                let free = || self.project.free_path(FOLDER, &pattern.name, PATTERN_ENDING);
                edits.push(Edit::text(
                    saved.map_or_else(free, |(path, _)| path.clone()),
                    pattern.to_json(),
                ));
            }
        }
        self.project.edit(format!("save the pattern {name}"), Edit::All(edits));
        Ok(())
    }
}

impl Request for CastEdit {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let model = app.model()?;
        match self {
            Self::New => {
                let path = model.project.free_path(FOLDER, &model.game().name, CAST_ENDING);
                model
                    .project
                    .edit("make a cast", Edit::text(path.clone(), Casting::default().to_json()));
                app.carry_out(Self::Open(path))?;
            }
            Self::Open(path) => {
                model.cast.chosen = Some(path);
                app.carry_out(Workspace::Cast)?;
            }
            Self::OpenGuardPost => {
                let known = model
                    .project
                    .texts(SCENE_ENDING)
                    .find(|scene| scene.name() == patterns::GUARD_POST);
                let sample = SceneEdit::AddSample(patterns::GUARD_POST, patterns::GUARD_POST_FILE);
                let opening = known.map_or(sample, |scene| SceneEdit::Open(scene.path.clone()));
                app.carry_out(opening)?;
                app.carry_out(Workspace::Cast)?;
            }

            Self::Select(selected) => model.cast.selected = Some(selected),
            Self::Replace { label, casting, then } => {
                model.replace_cast(label, *casting)?;
                model.cast.selected = then.or(model.cast.selected.take());
            }
            Self::Adapt(actor) => {
                let cast = model.open_cast()?;
                let (mut casting, label) =
                    (cast.casting.clone(), format!("adapt the role of {}", cast.title(&actor)));
                let role = casting
                    .adapt(&actor, &cast.built_in)
                    .ok_or_else(|| Error::new("it has no role to adapt"))?;
                model.replace_cast(label, casting)?;
                model.cast.selected = Some(Selected::Role(role));
            }
            Self::SavePattern { role, name } => {
                model.save_pattern(&role, name.clone())?;
                app.status = format!("Saved the pattern {name}");
            }
            Self::Export(path) => {
                if model.project.text(&path).is_some() || model.project.library(&path).is_some() {
                    let cause = "this is a file of the project, which the export would replace; choose another";
                    return Err(Error::new(cause).in_file(path.display()));
                }
                let (cast, done) = (
                    model.open_cast()?.clone(),
                    format!("Exported the cast to {}", path.display()),
                );
                let write = move |_: &_| {
                    Output::new(&path, &Kind::tagged("cast"), &[])?
                        .write(cast.for_shipping().to_json())
                };
                app.in_background("Exporting the cast", write, |app, _| {
                    app.status = done;
                    Ok(())
                });
            }
        }
        Ok(())
    }
}

impl Request for Ask {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let model = app.model()?;
        let draft = forms::Draft::new(model, model.open_cast()?);
        let gone = || Error::new("that role is no longer there");
        let form: Box<dyn Form> = match self {
            Self::Part(actor, role) => Box::new(forms::PartForm::new(draft, actor, role)),
            Self::Role(role) => Box::new(forms::RoleForm::new(draft, role).ok_or_else(gone)?),
            Self::Behavior(role, place) => {
                Box::new(forms::BehaviorForm::new(draft, &role, place).ok_or_else(gone)?)
            }
            Self::Change(role, place) => {
                Box::new(forms::ChangeForm::new(draft, &role, place).ok_or_else(gone)?)
            }
            Self::PatternName(role) => Box::new(forms::PatternForm::new(draft, role)),
            Self::Settings => Box::new(forms::SettingsForm::new(draft)),
            Self::Export => Box::new(forms::ExportForm::new(model, &draft)),
        };
        app.ask(form);
        Ok(())
    }
}
