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
        context::{CommandContext, Desk},
        model::Model,
        play::Play,
        widgets::count,
        workspace::{PINS, Place, Request, Workspace, WorkspaceId, WorkspaceTab},
    },
    library::Library,
    live::rts::RtsSetup,
    project::{Edit, Progress},
    sandbox::rts::{Comparison, Played, Player, Score},
    scores::{
        self, Sheet,
        files::{Grid, Scores},
    },
};

const ID: WorkspaceId = WorkspaceId::new("Scores");

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<ScoresWorkspace>::default()
}

#[derive(Default)]
struct ScoresWorkspace {
    state: State,
}

impl Workspace for ScoresWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab {
            is_available: |game| !game.opponents().is_empty(),
            ..WorkspaceTab::new(ID, Icon::LayoutGrid)
        }
    }

    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        grid::show(ui, desk.with_state(&self.state));
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        inspector::show(ui, desk.with_state(&self.state));
    }

    fn panels(&self) -> &'static [(&'static str, Place)] {
        &[(PINS, Place::Below)]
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
pub struct State {
    grid: Grid,
    grid_text: Option<Arc<String>>,
    /// The selected library's results.
    sheet: Option<Sheet>,
    sheet_of: Option<(Arc<Library>, Arc<String>)>,
    /// Why either file could not be read.
    faults: [Option<Error>; 2],
    job: Option<u64>,
}

#[derive(Clone)]
enum Rehearse {
    /// `label` completes "Undo ...".
    Choose {
        grid: Grid,
        label: String,
    },
    Seeds(u64),
    Start,
    Watch(Played),
}

impl Request for Rehearse {
    type Workspace = ScoresWorkspace;

    fn carry_out(
        self,
        workspace: &mut ScoresWorkspace,
        app: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let project = &mut app.model.project;
        match self {
            Self::Choose { grid, label } => {
                project.edit(label, Edit::text(Grid::path(project), grid.to_json()))
            }
            Self::Seeds(seeds) => {
                let grid = Grid { seeds, ..workspace.state.grid.clone() };
                project
                    .edit_on("change the seeds", Edit::text(Grid::path(project), grid.to_json()));
            }
            Self::Start => start(&mut workspace.state, app)?,
            Self::Watch(Played { map, opponent, side, seed, .. }) => {
                let (map, opponent) = (
                    scores::files::map(project, &map)?,
                    scores::files::opponent(project, &opponent)?,
                );
                app.carry_out(Play::Watch(Arc::new(RtsSetup { map, opponent, side, seed })))?;
            }
        }
        Ok(())
    }
}

fn start(state: &mut State, app: &mut CommandContext<'_>) -> Result<(), Error> {
    let model = &mut *app.model;
    let (name, library) =
        model.library().map(|reading| (reading.name.clone(), reading.library.clone()))?;
    let (rehearsal, earlier) = (state.grid.rehearsal(&model.project)?, state.job.take());
    if rehearsal.games() == 0 {
        return Err(Error::new("choose at least one map and one opponent"));
    }
    model.workspace = ID;
    if let Some(job) = earlier {
        app.cancel(job);
    }
    let work = move |progress: &Progress| {
        progress.set_total(rehearsal.games());
        let go_on = || {
            progress.add(1);
            !progress.is_cancelled()
        };
        // A pool of its own, with a core to spare, so that the window and its other jobs never wait behind the games.
        let threads = std::thread::available_parallelism()
            .map_or(1, |cores| cores.get().saturating_sub(1).max(1));
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::new)?;
        let results =
            pool.install(|| rehearsal.run_counting(&Player::Library(library.clone()), go_on))?;
        Ok(Scores {
            fingerprint: scores::files::fingerprint(&library),
            results,
            earlier: Vec::new(),
        })
    };
    let job = app.in_background(format!("Rehearsing {name}"), work, move |app, scores| {
        keep(app, &name, scores)
    });
    state.job = Some(job);
    Ok(())
}

fn keep(app: &mut CommandContext<'_>, library: &str, mut scores: Scores) -> Result<(), Error> {
    scores.store(&mut app.model.project, library);
    let games = &scores.results.games;
    let change = Comparison::of(games, &scores.earlier)
        .map(|change| format!(" ({change})"))
        .unwrap_or_default();
    let score = Score::of(games).map_or(0.0, |score| score.mean);
    *app.status = format!("{library} scored {score:.2} in {}{change}", count(games.len(), "game"));
    Ok(())
}

fn bindings(model: &Model) -> Vec<Binding> {
    let rehearse = Binding::new("Play the grid", Rehearse::Start)
        .keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
    model.offers(ID).then(|| rehearse.when(model.reading.is_some())).into_iter().collect()
}

fn refresh(state: &mut State, Model { project, reading, .. }: &Model) {
    let (path, [grid_fault, scores_fault]) = (Grid::path(project), &mut state.faults);
    let text = project.text(&path);
    if text.map(Arc::as_ptr) != state.grid_text.as_ref().map(Arc::as_ptr) {
        let grid = text.map(|text| Grid::from_json(text)).transpose();
        *grid_fault = grid.as_ref().err().map(|error| error.clone().in_file(path.display()));
        (state.grid, state.grid_text) = (grid.ok().flatten().unwrap_or_default(), text.cloned());
    }
    let path = Scores::path(project, reading.as_ref().map_or("", |reading| &reading.name));
    let of =
        reading.as_ref().map(|reading| reading.library.clone()).zip(project.text(&path).cloned());
    let identity = |of: &(Arc<Library>, Arc<String>)| (Arc::as_ptr(&of.0), Arc::as_ptr(&of.1));
    if of.as_ref().map(identity) != state.sheet_of.as_ref().map(identity) {
        let sheet = of
            .as_ref()
            .map(|(library, text)| Scores::from_json(text).map(|it| Sheet::of(&it, library)))
            .transpose();
        *scores_fault = sheet.as_ref().err().map(|error| error.clone().in_file(path.display()));
        (state.sheet, state.sheet_of) = (sheet.ok().flatten(), of);
    }
}
