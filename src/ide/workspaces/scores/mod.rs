//! Playing many games with a library: to score it, and to practise it.

mod centre;
mod commands;
mod grid;
mod inspector;
mod job;
mod levels;
mod practice;
mod practising;
mod rehearsing;
mod replay;
mod summary;

use std::{collections::BTreeSet, sync::Arc};

use egui::{Key, Modifiers, Ui};
use lucide_icons::Icon;

use self::{commands::ScoresCommand, job::GamesJob, practising::ScoreCurve, replay::Replay};
use crate::{
    game::Error,
    ide::{
        command::Binding,
        context::ViewContext,
        model::Model,
        workspace::{PINS, PanelLocation, Workspace, WorkspaceId, WorkspaceTab},
    },
    library::Library,
    practice::Settings,
    scores::{
        LevelStart, LevelTable, Proposal, Question, ScoreTable, StagePart,
        files::{Grid, Scores},
    },
};

const ID: WorkspaceId = WorkspaceId::new("Scores");
const USUAL_LEVELS: u64 = 20;

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<ScoresWorkspace>::default()
}

#[derive(Default)]
struct ScoresWorkspace {
    state: ScoresState,
    /// It is shown in place of the page.
    replay: Option<Replay>,
}

impl Workspace for ScoresWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(ID, Icon::LayoutGrid)
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        match &mut self.replay {
            Some(replay) => replay.show(ui, cx),
            None => centre::show(ui, cx.with_state(&self.state)),
        }
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        inspector::show(ui, cx.with_state(&self.state));
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[(PINS, PanelLocation::Below)]
    }

    fn bindings(&self, model: &Model) -> Vec<Binding> {
        let bindings = [
            Binding::new(rehearsing::command_name(model), ScoresCommand::Rehearse)
                .keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::R),
            Binding::new("Practise", ScoresCommand::Practise),
            Binding::new("Find what to show", ScoresCommand::FindQuestion),
        ];
        bindings.map(|binding| binding.when(model.library_index.is_some())).into()
    }

    fn refresh(&mut self, model: &Model) {
        self.replay.take_if(|replay| replay.game.name != model.game().name);
        self.state.read_files(model);
        if model.workspace == ID {
            self.state.follow_library(model);
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Results,
    Practice,
}

#[derive(Default)]
pub struct ScoresState {
    page: Page,
    grid: Grid,
    /// What `grid` was read from.
    grid_text: Option<Arc<String>>,
    /// The selected library's results.
    results_table: Option<ScoreTable>,
    /// What `results_table` was worked out from.
    table_source: Option<(Arc<Library>, Arc<String>)>,
    /// Why either file could not be read.
    errors: [Option<Error>; 2],
    /// The last one that was started.
    job: Option<GamesJob>,
    /// `None` until the author chooses a number.
    level_count: Option<u64>,
    /// For the stage, what the selected library would play.
    part: Option<Result<StagePart, Error>>,
    /// An outside game's worst level, recorded while the game was still there, and who played it.
    worst: Option<(Arc<Library>, u64, LevelStart)>,
    settings: Settings,
    /// Of the last practice.
    curve: ScoreCurve,
    proposal: Option<Proposal>,
    /// As [`Proposal::accepted_in`], for the selected library.
    accepted: Option<BTreeSet<usize>>,
    question: Option<Question>,
}

impl ScoresState {
    fn level_table(&self) -> Option<&LevelTable> {
        self.results_table.as_ref()?.levels.as_ref()
    }

    /// How many levels to play: as many as last time, unless the author says otherwise.
    fn levels(&self) -> u64 {
        let last = self.level_table().map(|table| table.played() as u64);
        self.level_count.or(last).unwrap_or(USUAL_LEVELS)
    }

    /// The selected library's, if it was the last to be practised.
    fn proposal(&self, model: &Model) -> Option<&Proposal> {
        self.proposal.as_ref().filter(|it| Some(&it.path) == model.selection.library.as_ref())
    }

    fn question(&self, model: &Model) -> Option<&Question> {
        let library = &model.library_index.as_ref()?.library;
        self.question.as_ref().filter(|it| Arc::ptr_eq(&it.library, library))
    }

    fn follow_library(&mut self, model: &Model) {
        let library = model.library_index.as_ref().map(|index| &index.library);
        self.part =
            library.and_then(|it| StagePart::of(model.run_setup(), &model.project, it).transpose());
        let proposal = self.proposal(model).zip(library);
        self.accepted = proposal.and_then(|(it, library)| it.accepted_in(library).cloned());
    }

    fn read_files(&mut self, Model { project, library_index, .. }: &Model) {
        let (path, [grid_error, scores_error]) = (Grid::path(project), &mut self.errors);
        let text = project.text(&path);
        if text.map(Arc::as_ptr) != self.grid_text.as_ref().map(Arc::as_ptr) {
            let grid = text.map(|text| Grid::from_json(text)).transpose();
            *grid_error = grid.as_ref().err().map(|error| error.clone().in_file(path.display()));
            (self.grid, self.grid_text) = (grid.ok().flatten().unwrap_or_default(), text.cloned());
        }
        let path = Scores::path(project, library_index.as_ref().map_or("", |index| &index.name));
        let library = library_index.as_ref().map(|index| index.library.clone());
        let of = library.zip(project.text(&path).cloned());
        let identity = |of: &(Arc<Library>, Arc<String>)| (Arc::as_ptr(&of.0), Arc::as_ptr(&of.1));
        if of.as_ref().map(identity) != self.table_source.as_ref().map(identity) {
            let results_table = of
                .as_ref()
                .map(|(library, text)| {
                    Scores::from_json(text).map(|it| ScoreTable::of(&it, library))
                })
                .transpose();
            *scores_error =
                results_table.as_ref().err().map(|error| error.clone().in_file(path.display()));
            (self.results_table, self.table_source) = (results_table.ok().flatten(), of);
        }
    }
}
