//! Rehearsing a library on a grid of maps by opponents.

mod grid;
mod inspector;
pub(super) mod record;
mod sheet;

use std::sync::Arc;

use egui::{Key, Modifiers, Ui};

use self::{
    record::{Grid, Scores},
    sheet::Sheet,
};
use super::{
    App,
    command::{Binding, Desk, Request},
    live::{Play, RtsSetup},
    model::{Model, Workspace},
    parts::Part,
    view::View,
    widgets::count,
};
use crate::{
    game::Error,
    library::Library,
    project::{Edit, Progress},
    sandbox::rts::{Comparison, Played, Player, Score},
};

pub const PART: Part = Part { bindings, refresh, ..Part::NONE };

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

#[derive(Default)]
pub struct ScoresView {}

impl View for ScoresView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        grid::show(ui, desk);
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        inspector::show(ui, desk);
    }
}

impl Request for Rehearse {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let project = &mut app.model()?.project;
        match self {
            Self::Choose { grid, label } => {
                project.edit(label, Edit::text(Grid::path(project), grid.to_json()))
            }
            Self::Seeds(seeds) => {
                let Model { project, scores, .. } = app.model()?;
                let grid = Grid { seeds, ..scores.grid.clone() };
                project
                    .edit_on("change the seeds", Edit::text(Grid::path(project), grid.to_json()));
            }
            Self::Start => start(app)?,
            Self::Watch(Played { map, opponent, side, seed, .. }) => {
                let (map, opponent) =
                    (record::map(project, &map)?, record::opponent(project, &opponent)?);
                Play::Watch(Arc::new(RtsSetup { map, opponent, side, seed })).carry_out(app)?;
            }
        }
        Ok(())
    }
}

fn start(app: &mut App) -> Result<(), Error> {
    let model = app.model()?;
    let (name, library) =
        model.library().map(|reading| (reading.name.clone(), reading.library.clone()))?;
    let (rehearsal, earlier) =
        (model.scores.grid.rehearsal(&model.project)?, model.scores.job.take());
    if rehearsal.games() == 0 {
        return Err(Error::new("choose at least one map and one opponent"));
    }
    model.workspace = Workspace::Scores;
    if let Some(job) = earlier {
        app.jobs.cancel(job);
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
        Ok(Scores { fingerprint: record::fingerprint(&library), results, earlier: Vec::new() })
    };
    let job = app.in_background(format!("Rehearsing {name}"), work, move |app, scores| {
        keep(app, &name, scores)
    });
    app.model()?.scores.job = Some(job);
    Ok(())
}

fn keep(app: &mut App, library: &str, mut scores: Scores) -> Result<(), Error> {
    let project = &mut app.model()?.project;
    let path = Scores::path(project, library);
    if let Some(last) = project.text(&path).and_then(|text| Scores::from_json(text).ok()) {
        // Playing more games with the same behaviors does not lose sight of those before them.
        let is_again = last.fingerprint == scores.fingerprint && !last.earlier.is_empty();
        scores.earlier = if is_again { last.earlier } else { last.results.games };
    }
    project.derive(Edit::text(path, scores.to_json()));
    let games = &scores.results.games;
    let change = Comparison::of(games, &scores.earlier)
        .map(|change| format!(" ({change})"))
        .unwrap_or_default();
    let score = Score::of(games).map_or(0.0, |score| score.mean);
    app.status = format!("{library} scored {score:.2} in {}{change}", count(games.len(), "game"));
    Ok(())
}

fn bindings(model: &Model) -> Vec<Binding> {
    let rehearse = Binding::new("Play the grid", Rehearse::Start)
        .keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::R);
    model.project.is_rts().then(|| rehearse.when(model.reading.is_some())).into_iter().collect()
}

fn refresh(Model { project, reading, scores: state, .. }: &mut Model) {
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
