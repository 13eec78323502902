//! The dialogs of tables. Each asks only what its table leaves open.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Frame, Grid, Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{TableCommand, TableTask, TargetGame};
use crate::{
    game::{Error, Game, Name, count},
    ide::{
        dialogs::{
            Buttons, Form,
            path_field::{PathField, PathKind},
        },
        model::Model,
        theme::{GAP, RADIUS, Tokens, font},
        widgets,
    },
    project::naming,
    sandbox::built_in_game,
    tables::{Annotations, Choices, Dash, Decimal, Players, Preview, Table},
};

const FOLDER: &str = "tables";
const ENDING: &str = ".csv";
const WIDTH: f32 = 680.0;
/// More than this are not players to choose among.
const MOST_PLAYERS: usize = 200;

/// Asks for the file.
pub struct FileForm {
    task: TableTask,
    file: PathField,
}

impl FileForm {
    pub fn new(model: &Model, task: TableTask) -> Self {
        let (project, name) =
            (&model.project, model.trace().map(|trace| trace.name()).unwrap_or_default());
        let file = match task {
            TableTask::ImportTrace => PathField::new(PathKind::File, project.folder(), ""),
            TableTask::ExportAnnotations => {
                PathField::for_new(PathKind::FileToWrite, project, FOLDER, &name, ENDING)
            }
            TableTask::ImportAnnotations => {
                let last = naming::last_path(&project.folder().join(FOLDER), &name, ENDING);
                PathField::new(PathKind::File, project.folder(), project.shorten(&last))
            }
        };
        Self { task, file }
    }
}

impl Form for FileForm {
    fn title(&self) -> String {
        self.task.label().into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        self.file.show(ui, "Table");
        let path = self.file.path();
        match self.task {
            TableTask::ImportTrace => {
                widgets::note(
                    ui,
                    "A spreadsheet saved as CSV, with a row for each action under headings such as Time, Actor, Action and Goals.",
                );
                Buttons::confirm(Icon::ArrowRight, "Next", path.map(TableCommand::Open))
            }
            TableTask::ExportAnnotations => {
                widgets::note(
                    ui,
                    "Change the goals in a spreadsheet, save it as CSV, and drop it on this window.",
                );
                self.file.warn_of_replacing(ui);
                Buttons::confirm(Icon::Share, "Export", path.map(TableCommand::Export))
            }
            TableTask::ImportAnnotations => {
                widgets::note(
                    ui,
                    "The table goes back onto the trace that it was exported from. Undo takes all of it back.",
                );
                Buttons::confirm(Icon::Import, "Import", path.map(TableCommand::OpenAnnotations))
            }
        }
    }

    fn take_dropped(&mut self, path: PathBuf) {
        self.file.set(&path);
    }
}

/// Makes a trace of a table of actions.
pub struct TableForm {
    path: PathBuf,
    table: Arc<Table>,
    choices: Choices,
    /// The project's.
    game: Name,
    /// What it takes to import into that.
    in_project: TargetGame,
    target: TargetGame,
    /// The number that could be read in two ways: in the project's game, and in one of the table's
    /// own.
    ambiguities: [Option<Error>; 2],
}

impl TableForm {
    /// It goes through the whole table, so it is made in a job.
    pub fn new(path: PathBuf, table: Table, game: &Game) -> Self {
        let (overlap, ambiguities) =
            (table.overlap(game), [true, false].map(|has_game| table.doubtful_number(has_game)));
        let must_grow =
            !(overlap.all_actions && overlap.all_goals) && built_in_game(&game.name).is_none();
        let in_project = if must_grow { TargetGame::Enlarged } else { TargetGame::Project };
        let target = if overlap.all_actions || (must_grow && overlap.some_actions) {
            in_project
        } else {
            TargetGame::New
        };
        let (choices, game) = (Choices::default(), game.name.clone());
        Self { path, table: table.into(), choices, game, in_project, target, ambiguities }
    }

    fn player(&mut self, ui: &mut Ui) {
        let each = self.table.players.iter().take(MOST_PLAYERS).map(|player| {
            (
                Players::These(vec![player.name.to_string()]),
                format!("{} ({})", player.name, count(player.actions, "action")),
            )
        });
        let all: Vec<_> = each.chain([(Players::All, "All, as one side".into())]).collect();
        let current = all.iter().find(|(players, _)| *players == self.choices.players);
        let current =
            current.map_or("Choose whose actions to learn".into(), |(_, label)| label.clone());
        if let Some(players) = widgets::field(ui, "Player", |ui, _| {
            widgets::menu(ui, "Player to learn", &current, 260.0, all)
        }) {
            self.choices.players = players;
        }
    }
}

impl Form for TableForm {
    fn title(&self) -> String {
        title(&self.path)
    }

    fn width(&self) -> f32 {
        WIDTH
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        preview(
            ui,
            &self.table.preview,
            self.table.players.iter().map(|player| player.actions).sum(),
        );
        for warning in &self.table.warnings {
            widgets::warning(ui, &warning.to_string());
        }
        let games = [
            (self.in_project, format!("This project's: {}", self.game)),
            (TargetGame::New, "A new one, from the table".into()),
        ];
        choose(ui, "Game", &mut self.target, games);
        if self.target == TargetGame::Enlarged {
            widgets::note(
                ui,
                format!(
                    "The table has actions or goals that {} lacks. They are added to it.",
                    self.game
                ),
            );
        }
        if self.table.players.len() > 1 {
            self.player(ui);
        }
        let chosen = self.table.chosen(&self.choices.players).ok();
        let first_dash = chosen.as_ref().and_then(|chosen| self.table.first_dash(chosen));
        let knows_dash = dash(ui, first_dash, &mut self.choices.dash);
        let ambiguity = &self.ambiguities[usize::from(self.target != TargetGame::Project)];
        if let Some(ambiguity) = ambiguity {
            let marks =
                [(Decimal::Point, "A point: 1,234.5"), (Decimal::Comma, "A comma: 1.234,5")];
            choose(
                ui,
                "Decimals",
                &mut self.choices.decimal,
                marks.map(|(mark, label)| (Some(mark), label.into())),
            );
            widgets::note(ui, format!("On {ambiguity}."));
        }
        widgets::note(
            ui,
            "A table teaches each goal's steps and their order. Further columns are state, and teach when a step is called for.",
        );
        let is_complete = chosen.is_some()
            && knows_dash
            && (ambiguity.is_none() || self.choices.decimal.is_some());
        let import = is_complete.then(|| TableCommand::Import {
            path: self.path.clone(),
            table: self.table.clone(),
            choices: self.choices.clone(),
            target: self.target,
        });
        Buttons::confirm(Icon::Import, "Import", import)
    }
}

/// Takes back annotations that have dashes among them.
pub struct AnnotationsForm {
    path: PathBuf,
    table: Arc<Annotations>,
    dash: Option<Dash>,
}

impl AnnotationsForm {
    pub fn new(path: PathBuf, table: Arc<Annotations>) -> Self {
        Self { path, table, dash: None }
    }
}

impl Form for AnnotationsForm {
    fn title(&self) -> String {
        title(&self.path)
    }

    fn width(&self) -> f32 {
        WIDTH
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        preview(ui, &self.table.preview, self.table.actions());
        let is_complete = dash(ui, self.table.dash, &mut self.dash);
        let command = TableCommand::Return {
            path: self.path.clone(),
            table: self.table.clone(),
            dash: self.dash,
        };
        Buttons::confirm(Icon::Import, "Import", is_complete.then_some(command))
    }
}

fn title(path: &Path) -> String {
    format!("Import {}", path.file_name().unwrap_or_default().display())
}

fn choose<T: PartialEq>(ui: &mut Ui, label: &str, value: &mut T, choices: [(T, String); 2]) {
    if let Some(choice) = widgets::field(ui, label, |ui, _| widgets::segments(ui, &*value, choices))
    {
        *value = choice;
    }
}

/// Asks what "-" means if it matters on some line, and says whether that is settled.
fn dash(ui: &mut Ui, line: Option<usize>, dash: &mut Option<Dash>) -> bool {
    let Some(line) = line else { return true };
    let meanings = [(Dash::Continue, "The goal above goes on"), (Dash::None, "No goal")];
    choose(ui, "“-” means", dash, meanings.map(|(meaning, label)| (Some(meaning), label.into())));
    widgets::note(ui, format!("Line {line} has a dash below a goal."));
    dash.is_some()
}

fn preview(ui: &mut Ui, Preview { headings, rows }: &Preview, actions: usize) {
    let tokens = Tokens::of(ui);
    let cells = |ui: &mut Ui| {
        for heading in headings {
            ui.add(
                Label::new(RichText::new(heading).font(font::bold(12.0)).color(tokens.strong))
                    .extend(),
            );
        }
        ui.end_row();
        for row in rows {
            for cell in row {
                ui.add(Label::new(RichText::new(cell).size(12.0)).extend());
            }
            ui.end_row();
        }
    };
    Frame::new().fill(tokens.canvas).corner_radius(RADIUS).inner_margin(GAP).show(ui, |ui| {
        ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| {
            Grid::new("preview")
                .min_col_width(0.0)
                .min_row_height(18.0)
                .spacing([GAP * 2.0, 2.0])
                .show(ui, cells);
        });
    });
    widgets::note(ui, format!("The table has {}.", count(actions, "action")));
}
