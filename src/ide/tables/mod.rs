//! Tables in the window: a trace from a table, and annotations out to one and back.

mod forms;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use self::forms::{FileForm, ReturnForm, TableForm};
use super::{
    command::{Binding, Select},
    context::CommandContext,
    model::Model,
    workspace::WorkspaceId,
};
use crate::{
    game::{Error, Game, count},
    project::{Progress, files},
    tables::{self, Annotations, Choices, Dash, Imported, Table},
    trace::{Revision, Trace},
};

#[derive(Clone)]
pub enum Command {
    Ask(Errand),
    /// Reads a table of either kind, and goes on as its kind requires.
    Open(PathBuf),
    OpenAnnotations(PathBuf),
    Export(PathBuf),
    Import {
        path: PathBuf,
        table: Arc<Table>,
        choices: Choices,
        home: Home,
    },
    Return {
        path: PathBuf,
        table: Arc<Annotations>,
        dash: Option<Dash>,
    },
}

/// The game that a table's trace is to be of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Project,
    /// The project's, with the actions and goals that it lacks.
    Enlarged,
    New,
}

/// What a file is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    ImportTrace,
    ExportAnnotations,
    ImportAnnotations,
}

impl Errand {
    pub fn label(self) -> &'static str {
        match self {
            Self::ImportTrace => "Import a table",
            Self::ExportAnnotations => "Export annotations to a table",
            Self::ImportAnnotations => "Import annotations from a table",
        }
    }
}

pub fn bindings(model: Option<&Model>) -> Vec<Binding> {
    let has_trace = model.is_some_and(|model| model.trace().is_some());
    let errands = [
        (Errand::ImportTrace, model.is_some()),
        (Errand::ExportAnnotations, has_trace),
        (Errand::ImportAnnotations, has_trace),
    ];
    errands
        .map(|(errand, enabled)| Binding::new(errand.label(), Command::Ask(errand)).when(enabled))
        .into()
}

impl Command {
    pub fn carry_out(self, app: &mut CommandContext<'_>) -> Result<(), Error> {
        match self {
            Self::Ask(errand) => {
                let form = FileForm::new(app.model, errand);
                app.ask(Box::new(form));
            }
            Self::Open(path) => open(app, path, false)?,
            Self::OpenAnnotations(path) => open(app, path, true)?,
            Self::Export(path) => {
                let trace = app
                    .model
                    .trace()
                    .ok_or_else(|| Error::new("no trace is selected"))?
                    .content
                    .clone();
                let job = format!("Exporting the annotations of {}", trace.name);
                app.write_file(job, path, move |path| {
                    tables::annotations_output(path, &[])?.write(Annotations::export(&trace))
                });
            }
            Self::Import { path, table, choices, home } => import(app, path, table, choices, home)?,
            Self::Return { path, table, dash } => {
                let (origins, job) =
                    (Origins::of(app.model), format!("Importing {}", files::stem(&path)));
                let take = move |_: &Progress| {
                    origins.take(&path, &table, dash).map_err(|error| error.in_file(path.display()))
                };
                app.in_background(job, take, revise);
            }
        }
        Ok(())
    }
}

enum Opened {
    Actions(Box<TableForm>),
    Dashes(ReturnForm),
    Returned(Returned),
}

fn open(
    app: &mut CommandContext<'_>,
    path: PathBuf,
    must_be_annotations: bool,
) -> Result<(), Error> {
    let (origins, job) = (Origins::of(app.model), format!("Reading {}", files::stem(&path)));
    let read = move |path: &Path| {
        let text = tables::text_of(path, files::read_bytes(path)?)?;
        if !must_be_annotations && !Annotations::are_in(&text) {
            return Ok(Opened::Actions(
                TableForm::new(path.into(), Table::read(&text)?, &origins.game).into(),
            ));
        }
        match Annotations::read(&text)? {
            table if table.dash.is_some() => {
                Ok(Opened::Dashes(ReturnForm::new(path.into(), table.into())))
            }
            table => origins.take(path, &table, None).map(Opened::Returned),
        }
    };
    let read = move |_: &Progress| read(&path).map_err(|error| error.in_file(path.display()));
    app.in_background(job, read, |app, opened| {
        match opened {
            Opened::Actions(form) => app.ask(form),
            Opened::Dashes(form) => app.ask(Box::new(form)),
            Opened::Returned(returned) => revise(app, returned)?,
        }
        Ok(())
    });
    Ok(())
}

fn import(
    app: &mut CommandContext<'_>,
    path: PathBuf,
    table: Arc<Table>,
    choices: Choices,
    home: Home,
) -> Result<(), Error> {
    let project = &app.model.project;
    let name = if home == Home::New {
        project.new_game_name(&files::stem(&path))
    } else {
        files::stem(&path)
    };
    let (job, game) = (format!("Importing {name}"), project.game().clone());
    let import = move || match home {
        Home::New => Ok((table.import(&name, None, &choices)?, None)),
        Home::Project => Ok((table.import(&name, Some(&game), &choices)?, None)),
        Home::Enlarged => {
            let (new, mut enlarged) = (table.novelties(&game, &choices)?, Game::clone(&game));
            enlarged.actions.extend(new.actions);
            enlarged.goals.extend(new.goals);
            enlarged.problems().into_iter().next().map_or(Ok(()), Err)?;
            Ok((table.import(&name, Some(&enlarged), &choices)?, Some(enlarged)))
        }
    };
    app.in_background(
        job,
        move |_: &Progress| import().map_err(|it: Error| it.in_file(path.display())),
        receive,
    );
    Ok(())
}

fn receive(
    app: &mut CommandContext<'_>,
    (Imported { trace, game, warnings }, enlarged): (Imported, Option<Game>),
) -> Result<(), Error> {
    if let Some(game) = game {
        let name = game.name.clone();
        app.model.project.add_game(game);
        app.carry_out(Select::Game(name))?;
    }
    let added = app.model.add_trace(trace, enlarged)?;
    *app.status = warnings.iter().fold(added, |status, warning| format!("{status}; {warning}"));
    Ok(())
}

/// The traces that annotations may have come from. Among copies of one, the selected one is meant.
struct Origins {
    traces: Vec<(PathBuf, Arc<Trace>)>,
    game: Arc<Game>,
}

/// What a table changes, and in which trace.
struct Returned {
    table: PathBuf,
    trace: PathBuf,
    revision: Revision,
    warning: Option<Error>,
    /// The annotations that are newer than the table, and which it takes back.
    undone: Vec<Error>,
}

impl Origins {
    fn of(model: &Model) -> Self {
        let traces = model.trace().into_iter().chain(model.project.traces());
        Self {
            traces: traces.map(|it| (it.path.clone(), it.content.clone())).collect(),
            game: model.project.game().clone(),
        }
    }

    fn take(self, path: &Path, table: &Annotations, dash: Option<Dash>) -> Result<Returned, Error> {
        let foreign = || {
            Error::new(
                "these are the annotations of no trace here, or of one that has been cut since",
            )
        };
        let (trace, content) =
            self.traces.into_iter().find(|(_, trace)| table.is_of(trace)).ok_or_else(foreign)?;
        let revision = table.revision(&content, Some(&self.game), dash)?;
        let undone = table.undone(&content, &revision);
        Ok(Returned { table: path.into(), trace, revision, warning: table.warning.clone(), undone })
    }
}

fn revise(
    app: &mut CommandContext<'_>,
    Returned { table, trace, revision, warning, undone }: Returned,
) -> Result<(), Error> {
    let status = format!(
        "The goals of {} changed in {}",
        count(revision.annotated(), "action"),
        files::stem(&trace)
    );
    let model = &mut *app.model;
    if model.project.trace(&trace).is_none() {
        return Err(Error::new("the trace was removed meanwhile").in_file(trace.display()));
    }
    if !undone.is_empty() {
        model.project.back_up_before_saving(&trace);
    }
    model.select(Select::Trace(trace));
    model.revise(format!("import annotations from {}", files::stem(&table)), move |_| {
        revision.clone()
    })?;
    *app.status = warning.iter().fold(status, |status, warning| format!("{status}; {warning}"));
    if !undone.is_empty() {
        app.report(undone_notice(&undone).in_file(files::stem(&table)));
    }
    app.carry_out(WorkspaceId::ANNOTATE)
}

fn undone_notice(undone: &[Error]) -> Error {
    const MOST_LISTED: usize = 5;
    let listed: Vec<String> = undone.iter().take(MOST_LISTED).map(Error::to_string).collect();
    Error::new(format!(
        "it undid newer annotations of {}, which Undo brings back and a backup of the trace keeps: {}",
        count(undone.len(), "action"),
        listed.join("; ")
    ))
}
