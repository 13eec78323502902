//! What the author can ask for in Scores.

use std::sync::Arc;

use super::{Page, ScoresWorkspace, practising, rehearsing};
use crate::{
    game::Error,
    ide::{
        context::CommandContext,
        play::PlayCommand,
        workspace::{Request, WorkspaceId},
    },
    library::Moment,
    live::rts::RtsSetup,
    practice::Settings,
    project::Edit,
    sandbox::rts::Played,
    scores::{self, Grid},
};

#[derive(Clone)]
pub(super) enum ScoresCommand {
    Show(Page),
    /// `label` completes "Undo ...".
    Choose {
        grid: Grid,
        label: String,
    },
    Seeds(u64),
    Levels(u64),
    Rehearse,
    Watch(Played),
    WatchLevel(u64),
    CloseReplay,
    /// The moment that the recording shows.
    RunToMoment,
    Settings(Settings),
    Practise,
    /// The findings with these indices.
    Accept(Vec<usize>),
    ShowMoment(Moment),
    FindQuestion,
    OpenQuestion,
}

impl Request for ScoresCommand {
    type Workspace = ScoresWorkspace;

    fn carry_out(
        self,
        workspace: &mut ScoresWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (project, state) = (&mut cx.model.project, &mut workspace.state);
        match self {
            Self::Show(page) => state.page = page,
            Self::Choose { grid, label } => {
                project.edit(label, Edit::text(Grid::path(project), grid.to_json()))
            }
            Self::Seeds(seeds) => {
                let grid = Grid { seeds, ..state.grid.clone() };
                project
                    .edit_on("change the seeds", Edit::text(Grid::path(project), grid.to_json()));
            }
            Self::Levels(count) => state.level_count = Some(count),
            Self::Rehearse => rehearsing::start(workspace, cx)?,
            Self::Watch(Played { map, opponent, side, seed, .. }) => {
                let (map, opponent) = (
                    scores::files::map(project, &map)?,
                    scores::files::opponent(project, &opponent)?,
                );
                cx.carry_out(PlayCommand::Watch(Arc::new(RtsSetup { map, opponent, side, seed })))?;
            }
            Self::WatchLevel(level) => rehearsing::watch(workspace, cx, level)?,
            Self::CloseReplay => workspace.replay = None,
            Self::RunToMoment => rehearsing::run_to_moment(workspace, cx)?,
            Self::Settings(settings) => state.settings = settings,
            Self::Practise => practising::start(workspace, cx)?,
            Self::Accept(findings) => practising::accept(workspace, cx, findings)?,
            Self::ShowMoment(moment) => {
                cx.model.select_moment(&moment)?;
                cx.carry_out(WorkspaceId::ANNOTATE)?;
            }
            Self::FindQuestion => practising::find_question(workspace, cx)?,
            Self::OpenQuestion => practising::open_question(workspace, cx)?,
        }
        Ok(())
    }
}
