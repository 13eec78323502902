//! Rehearsing a library on a grid of maps by opponents.

mod grid;
mod inspector;

use std::sync::Arc;

use egui::{Key, Modifiers, Ui};
use lucide_icons::Icon;

use crate::{
    game::Error,
    ide::{
        command::Binding,
        context::{CommandContext, ViewContext},
        model::Model,
        play::PlayCommand,
        widgets::count,
        workspace::{PINS, PanelLocation, Request, Workspace, WorkspaceId, WorkspaceTab},
    },
    library::Library,
    live::rts::RtsSetup,
    project::{Edit, Progress},
    sandbox::rts::{Comparison, Played, Player, Score},
    scores::{
        self, ScoreTable,
        files::{Grid, Scores},
    },
};

const ID: WorkspaceId = WorkspaceId::new("Scores");

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<ScoresWorkspace>::default()
}

#[derive(Default)]
struct ScoresWorkspace {
    state: ScoresState,
}

impl Workspace for ScoresWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab {
            is_available: |game| !game.opponents().is_empty(),
            ..WorkspaceTab::new(ID, Icon::LayoutGrid)
        }
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        grid::show(ui, cx.with_state(&self.state));
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        inspector::show(ui, cx.with_state(&self.state));
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[(PINS, PanelLocation::Below)]
    }

    fn bindings(&self, model: &Model) -> Vec<Binding> {
        bindings(model)
    }

    fn refresh(&mut self, model: &Model) {
        refresh(&mut self.state, model);
    }
}

/// What is worked out from the files, each with what it was worked out from.
#[derive(Default)]
pub struct ScoresState {
    grid: Grid,
    grid_text: Option<Arc<String>>,
    /// The selected library's results.
    results_table: Option<ScoreTable>,
    table_source: Option<(Arc<Library>, Arc<String>)>,
    /// Why either file could not be read.
    errors: [Option<Error>; 2],
    job: Option<u64>,
}

#[derive(Clone)]
enum ScoresCommand {
    /// `label` completes "Undo ...".
    Choose {
        grid: Grid,
        label: String,
    },
    Seeds(u64),
    Start,
    Watch(Played),
}

impl Request for ScoresCommand {
    type Workspace = ScoresWorkspace;

    fn carry_out(
        self,
        workspace: &mut ScoresWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let project = &mut cx.model.project;
        match self {
            Self::Choose { grid, label } => {
                project.edit(label, Edit::text(Grid::path(project), grid.to_json()))
            }
            Self::Seeds(seeds) => {
                let grid = Grid { seeds, ..workspace.state.grid.clone() };
                project
                    .edit_on("change the seeds", Edit::text(Grid::path(project), grid.to_json()));
            }
            Self::Start => start(&mut workspace.state, cx)?,
            Self::Watch(Played { map, opponent, side, seed, .. }) => {
                let (map, opponent) = (
                    scores::files::map(project, &map)?,
                    scores::files::opponent(project, &opponent)?,
                );
                cx.carry_out(PlayCommand::Watch(Arc::new(RtsSetup { map, opponent, side, seed })))?;
            }
        }
        Ok(())
    }
}

fn start(state: &mut ScoresState, cx: &mut CommandContext<'_>) -> Result<(), Error> {
    let model = &mut *cx.model;
    let (name, library) =
        model.library().map(|index| (index.name.clone(), index.library.clone()))?;
    let (rehearsal, earlier) = (state.grid.rehearsal(&model.project)?, state.job.take());
    if rehearsal.games() == 0 {
        return Err(Error::new("choose at least one map and one opponent"));
    }
    model.workspace = ID;
    if let Some(job) = earlier {
        cx.cancel(job);
    }
    let work = move |progress: &Progress| {
        progress.set_total(rehearsal.games());
        let check_cancelled = || {
            progress.add(1);
            !progress.is_cancelled()
        };
        // A pool of its own, with a core to spare, so that the window and its other jobs never wait
        // behind the games.
        let threads = std::thread::available_parallelism()
            .map_or(1, |cores| cores.get().saturating_sub(1).max(1));
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::new)?;
        let results = pool.install(|| {
            rehearsal.run_counting(&Player::Library(library.clone()), check_cancelled)
        })?;
        Ok(Scores {
            fingerprint: scores::files::fingerprint(&library),
            results,
            earlier: Vec::new(),
        })
    };
    let job = cx.in_background(format!("Rehearsing {name}"), work, move |cx, scores| {
        keep(cx, &name, scores)
    });
    state.job = Some(job);
    Ok(())
}

fn keep(cx: &mut CommandContext<'_>, library: &str, mut scores: Scores) -> Result<(), Error> {
    scores.store(&mut cx.model.project, library);
    let games = &scores.results.games;
    let change = Comparison::of(games, &scores.earlier)
        .map(|change| format!(" ({change})"))
        .unwrap_or_default();
    let score = Score::of(games).map_or(0.0, |score| score.mean);
    *cx.status = format!("{library} scored {score:.2} in {}{change}", count(games.len(), "game"));
    Ok(())
}

fn bindings(model: &Model) -> Vec<Binding> {
    let rehearse = Binding::new("Play the grid", ScoresCommand::Start)
        .keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
    model.offers(ID).then(|| rehearse.when(model.library_index.is_some())).into_iter().collect()
}

fn refresh(state: &mut ScoresState, Model { project, library_index, .. }: &Model) {
    let (path, [grid_error, scores_error]) = (Grid::path(project), &mut state.errors);
    let text = project.text(&path);
    if text.map(Arc::as_ptr) != state.grid_text.as_ref().map(Arc::as_ptr) {
        let grid = text.map(|text| Grid::from_json(text)).transpose();
        *grid_error = grid.as_ref().err().map(|error| error.clone().in_file(path.display()));
        (state.grid, state.grid_text) = (grid.ok().flatten().unwrap_or_default(), text.cloned());
    }
    let path = Scores::path(project, library_index.as_ref().map_or("", |index| &index.name));
    let of =
        library_index.as_ref().map(|index| index.library.clone()).zip(project.text(&path).cloned());
    let identity = |of: &(Arc<Library>, Arc<String>)| (Arc::as_ptr(&of.0), Arc::as_ptr(&of.1));
    if of.as_ref().map(identity) != state.table_source.as_ref().map(identity) {
        let results_table = of
            .as_ref()
            .map(|(library, text)| Scores::from_json(text).map(|it| ScoreTable::of(&it, library)))
            .transpose();
        *scores_error =
            results_table.as_ref().err().map(|error| error.clone().in_file(path.display()));
        (state.results_table, state.table_source) = (results_table.ok().flatten(), of);
    }
}
