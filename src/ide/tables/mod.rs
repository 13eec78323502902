//! Tables in the window: a trace from a table, and annotations out to one and back.

mod forms;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use self::forms::{AnnotationsForm, FileForm, TableForm};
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
pub enum TableCommand {
    Ask(TableTask),
    /// Reads a table of either kind, and goes on as its kind requires.
    Open(PathBuf),
    OpenAnnotations(PathBuf),
    Export(PathBuf),
    Import {
        path: PathBuf,
        table: Arc<Table>,
        choices: Choices,
        target: TargetGame,
    },
    Return {
        path: PathBuf,
        table: Arc<Annotations>,
        dash: Option<Dash>,
    },
}

/// The game that a table's trace is to be of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetGame {
    Project,
    /// The project's, with the actions and goals that it lacks.
    Enlarged,
    New,
}

/// What a file is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableTask {
    ImportTrace,
    ExportAnnotations,
    ImportAnnotations,
}

impl TableTask {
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
    let tasks = [
        (TableTask::ImportTrace, model.is_some()),
        (TableTask::ExportAnnotations, has_trace),
        (TableTask::ImportAnnotations, has_trace),
    ];
    tasks
        .map(|(task, enabled)| Binding::new(task.label(), TableCommand::Ask(task)).when(enabled))
        .into()
}

impl TableCommand {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        match self {
            Self::Ask(task) => {
                let form = FileForm::new(cx.model, task);
                cx.open_dialog(Box::new(form));
            }
            Self::Open(path) => open(cx, path, false)?,
            Self::OpenAnnotations(path) => open(cx, path, true)?,
            Self::Export(path) => {
                let trace = cx
                    .model
                    .trace()
                    .ok_or_else(|| Error::new("no trace is selected"))?
                    .content
                    .clone();
                let job = format!("Exporting the annotations of {}", trace.name);
                cx.write_file(job, path, move |path| {
                    tables::annotations_output(path, &[])?.write(Annotations::export(&trace))
                });
            }
            Self::Import { path, table, choices, target } => {
                import(cx, path, table, choices, target)?
            }
            Self::Return { path, table, dash } => {
                let (candidates, job) =
                    (CandidateTraces::of(cx.model), format!("Importing {}", files::stem(&path)));
                let take = move |_: &Progress| {
                    candidates
                        .take(&path, &table, dash)
                        .map_err(|error| error.in_file(path.display()))
                };
                cx.in_background(job, take, revise);
            }
        }
        Ok(())
    }
}

enum OpenedTable {
    Actions(Box<TableForm>),
    Dashes(AnnotationsForm),
    Returned(ImportedAnnotations),
}

fn open(
    cx: &mut CommandContext<'_>,
    path: PathBuf,
    must_be_annotations: bool,
) -> Result<(), Error> {
    let (candidates, job) =
        (CandidateTraces::of(cx.model), format!("Reading {}", files::stem(&path)));
    let read = move |path: &Path| {
        let text = tables::text_of(path, files::read_bytes(path)?)?;
        if !must_be_annotations && !Annotations::are_in(&text) {
            return Ok(OpenedTable::Actions(
                TableForm::new(path.into(), Table::read(&text)?, &candidates.game).into(),
            ));
        }
        match Annotations::read(&text)? {
            table if table.dash.is_some() => {
                Ok(OpenedTable::Dashes(AnnotationsForm::new(path.into(), table.into())))
            }
            table => candidates.take(path, &table, None).map(OpenedTable::Returned),
        }
    };
    let read = move |_: &Progress| read(&path).map_err(|error| error.in_file(path.display()));
    cx.in_background(job, read, |cx, opened| {
        match opened {
            OpenedTable::Actions(form) => cx.open_dialog(form),
            OpenedTable::Dashes(form) => cx.open_dialog(Box::new(form)),
            OpenedTable::Returned(returned) => revise(cx, returned)?,
        }
        Ok(())
    });
    Ok(())
}

fn import(
    cx: &mut CommandContext<'_>,
    path: PathBuf,
    table: Arc<Table>,
    choices: Choices,
    target: TargetGame,
) -> Result<(), Error> {
    let project = &cx.model.project;
    let name = if target == TargetGame::New {
        project.new_game_name(&files::stem(&path))
    } else {
        files::stem(&path)
    };
    let (job, game) = (format!("Importing {name}"), project.game().clone());
    let import = move || match target {
        TargetGame::New => Ok((table.import(&name, None, &choices)?, None)),
        TargetGame::Project => Ok((table.import(&name, Some(&game), &choices)?, None)),
        TargetGame::Enlarged => {
            let (new, mut enlarged) = (table.missing_from(&game, &choices)?, Game::clone(&game));
            enlarged.actions.extend(new.actions);
            enlarged.goals.extend(new.goals);
            enlarged.problems().into_iter().next().map_or(Ok(()), Err)?;
            Ok((table.import(&name, Some(&enlarged), &choices)?, Some(enlarged)))
        }
    };
    cx.in_background(
        job,
        move |_: &Progress| import().map_err(|it: Error| it.in_file(path.display())),
        receive,
    );
    Ok(())
}

fn receive(
    cx: &mut CommandContext<'_>,
    (Imported { trace, game, warnings }, enlarged): (Imported, Option<Game>),
) -> Result<(), Error> {
    if game.is_some() {
        cx.close_recording()?;
    }
    let added = cx.model.add_trace(trace, game.or(enlarged))?;
    *cx.status = warnings.iter().fold(added, |status, warning| format!("{status}; {warning}"));
    Ok(())
}

/// The traces that annotations may have come from. Among copies of one, the selected one is meant.
struct CandidateTraces {
    traces: Vec<(PathBuf, Arc<Trace>)>,
    game: Arc<Game>,
}

/// What a table changes, and in which trace.
struct ImportedAnnotations {
    table: PathBuf,
    trace: PathBuf,
    revision: Revision,
    warning: Option<Error>,
    /// The annotations that are newer than the table, and which it takes back.
    undone: Vec<Error>,
}

impl CandidateTraces {
    fn of(model: &Model) -> Self {
        let traces = model.trace().into_iter().chain(model.project.traces());
        Self {
            traces: traces.map(|it| (it.path.clone(), it.content.clone())).collect(),
            game: model.project.game().clone(),
        }
    }

    fn take(
        self,
        path: &Path,
        table: &Annotations,
        dash: Option<Dash>,
    ) -> Result<ImportedAnnotations, Error> {
        let foreign = || {
            Error::new(
                "these are the annotations of no trace here, or of one that has been cut since",
            )
        };
        let (trace, content) =
            self.traces.into_iter().find(|(_, trace)| table.is_of(trace)).ok_or_else(foreign)?;
        let revision = table.revision(&content, Some(&self.game), dash)?;
        let undone = table.undone(&content, &revision);
        Ok(ImportedAnnotations {
            table: path.into(),
            trace,
            revision,
            warning: table.warning.clone(),
            undone,
        })
    }
}

fn revise(
    cx: &mut CommandContext<'_>,
    ImportedAnnotations { table, trace, revision, warning, undone }: ImportedAnnotations,
) -> Result<(), Error> {
    let status = format!(
        "The goals of {} changed in {}",
        count(revision.annotated(), "action"),
        files::stem(&trace)
    );
    let model = &mut *cx.model;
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
    *cx.status = warning.iter().fold(status, |status, warning| format!("{status}; {warning}"));
    if !undone.is_empty() {
        cx.report(undone_notice(&undone).in_file(files::stem(&table)));
    }
    cx.carry_out(WorkspaceId::ANNOTATE)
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
