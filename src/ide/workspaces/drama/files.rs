//! Dramas in the project panel.

use std::path::PathBuf;

use egui::Ui;
use lucide_icons::Icon;

use super::{DramaState, DramaWorkspace, ID, state::Navigate};
use crate::{
    drama::DramaFile,
    game::Error,
    ide::{
        command,
        context::{CommandContext, ViewContext},
        file_list,
        workspace::Request,
    },
    load::drama::{BUILT_IN_DRAMAS, DRAMA_ENDING},
    project::{Edit, files, scenes::SCENE_ENDING},
    sandbox::drama::DUNGEON_SCENE,
};

pub(super) const FOLDER: &str = "dramas";

#[derive(Clone)]
pub(super) enum DramaFileCommand {
    New,
    Samples,
    Copy(PathBuf),
}

impl Request for DramaFileCommand {
    type Workspace = DramaWorkspace;

    fn carry_out(
        self,
        workspace: &mut DramaWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let project = &mut cx.model.project;
        let shown = match self {
            Self::New => {
                let path = project.free_path(FOLDER, "drama", DRAMA_ENDING);
                project.edit(
                    "add a drama",
                    Edit::text(path.clone(), DramaFile::new(&files::stem(&path)).to_json()),
                );
                path
            }
            Self::Samples => {
                let path_for = |folder: &str, name, ending| {
                    project.folder().join(folder).join(format!("{name}{ending}"))
                };
                let dramas = BUILT_IN_DRAMAS
                    .map(|(name, text)| (path_for(FOLDER, name, DRAMA_ENDING), text));
                let (first, scene) =
                    (dramas[0].0.clone(), path_for("scenes", BUILT_IN_DRAMAS[0].0, SCENE_ENDING));
                // A sample that the project already has is not replaced, since the author may have
                // edited it.
                let new = dramas
                    .into_iter()
                    .chain([(scene, DUNGEON_SCENE)])
                    .filter(|(path, _)| project.text(path).is_none());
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
        };
        Navigate::Drama(shown).carry_out(workspace, cx)
    }
}

pub(super) fn list(ui: &mut Ui, cx: ViewContext<'_, DramaState>) {
    let (open, is_shown) = (cx.state.open.as_ref(), cx.model.workspace == ID);
    if open.is_none() && !is_shown {
        return;
    }
    let listing = file_list::Listing {
        heading: "Dramas",
        noun: "Drama",
        icon: Icon::Drama,
        ending: DRAMA_ENDING,
        advice: "Start one with +, or drop a drama file on the window.",
        new: ("New drama", DramaFileCommand::New.into()),
        open: |path| Navigate::Drama(path).into(),
        remove: |path| command::ProjectCommand::RemoveText(path).into(),
    };
    listing.show(ui, cx, open.filter(|_| is_shown).map(|open| open.path.as_path()));
}
