//! Dramas in the project panel.

use std::path::{Path, PathBuf};

use egui::Ui;
use lucide_icons::Icon;

use super::state::Show;
use crate::{
    drama::DramaFile,
    exchange::drama::{BUILT_IN_DRAMAS, DRAMA_ENDING},
    game::Error,
    ide::{
        App,
        command::{Desk, Request},
        model::Workspace,
        shell,
        stage::SCENE_ENDING,
        theme::Tokens,
        widgets,
    },
    project::{Edit, files, folder},
    sandbox::drama::DUNGEON_SCENE,
};

pub(super) const FOLDER: &str = "dramas";

#[derive(Clone)]
pub(super) enum Files {
    New,
    Samples,
    Copy(PathBuf),
    Remove(PathBuf),
}

impl Request for Files {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let project = &mut app.model()?.project;
        let shown = match self {
            Self::New => {
                let path = project.free_path(FOLDER, "drama", DRAMA_ENDING);
                project.edit("add a drama", Edit::text(path.clone(), DramaFile::new(&files::stem(&path)).to_json()));
                path
            }
            Self::Samples => {
                let place = |folder: &str, name, ending| project.folder().join(folder).join(format!("{name}{ending}"));
                let dramas = BUILT_IN_DRAMAS.map(|(name, text)| (place(FOLDER, name, DRAMA_ENDING), text));
                let (first, scene) = (dramas[0].0.clone(), place("scenes", BUILT_IN_DRAMAS[0].0, SCENE_ENDING));
                // One that is there already is the author's by now.
                let new =
                    dramas.into_iter().chain([(scene, DUNGEON_SCENE)]).filter(|(path, _)| project.text(path).is_none());
                let edits: Vec<Edit> = new.map(|(path, text)| Edit::text(path, text)).collect();
                if !edits.is_empty() {
                    project.edit("add the sample dungeons", Edit::All(edits));
                }
                first
            }
            Self::Copy(source) if project.text(&source).is_some() => source,
            Self::Copy(source) => {
                let text = files::read_text(&source)?;
                DramaFile::from_json(&text).map_err(|error| error.in_file(source.display()))?;
                let path = project.free_path(FOLDER, &files::stem(&source), DRAMA_ENDING);
                project.edit(format!("add {}", files::stem(&path)), Edit::text(path.clone(), text));
                path
            }
            Self::Remove(path) => {
                project.edit(format!("remove {}", files::stem(&path)), Edit::Text { path, text: None });
                return Ok(());
            }
        };
        app.carry_out(Show::Drama(shown))
    }
}

pub(super) fn take_in(app: &mut App, path: &Path) -> Option<Result<(), Error>> {
    folder::has_ending(path, DRAMA_ENDING).then(|| app.carry_out(Files::Copy(path.into())))
}

pub(super) fn list(ui: &mut Ui, desk: Desk<'_>) {
    let (Desk { model, out, .. }, tokens) = (desk, Tokens::of(ui));
    let (is_shown, is_empty) = (model.workspace == Workspace::Drama, model.drama.open.is_none());
    if is_empty && !is_shown {
        return;
    }
    shell::list(
        ui,
        "Dramas",
        |ui| out.on(widgets::tool(ui, Icon::Plus, "New drama"), Files::New),
        |ui| {
            for drama in model.project.texts(DRAMA_ENDING) {
                let selected = is_shown && model.drama.open.as_ref().is_some_and(|open| open.path == drama.path);
                let response = shell::file(ui, "Drama", &drama.name(), (Icon::Drama, tokens.weak), selected);
                shell::offer_removal(&response, desk, Files::Remove(drama.path.clone()));
                out.on(response, Show::Drama(drama.path.clone()));
            }
            if is_empty {
                shell::advise(ui, "Start one with +, or drop a drama file on the window.");
            }
        },
    );
}
