//! Pinned moments. They are checked in the background whenever one of them or a library changes.

mod form;
mod panel;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::Key;

pub use panel::show_panel;

use self::form::PinForm;
use super::{
    command::{Binding, Command},
    context::CommandContext,
    model::Model,
    widgets::count,
    workspace::{PINS, WorkspaceId},
};
use crate::{
    game::Error,
    index::pin_reports::{PinInputs, PinReport},
    pins::{ENDING, FOLDER, Pin},
    project::{Edit, files, folder, unused},
    trace::Trace,
};

#[derive(Default)]
pub struct State {
    reports: Vec<Arc<PinReport>>,
    /// The inputs of the check that is due, or else of the last one.
    inputs: PinInputs,
    due: bool,
    job: Option<u64>,
}

#[derive(Clone)]
pub enum PinCommand {
    /// Asks what is expected at the moment that is shown, of a run or of a trace.
    Ask,
    Change(PathBuf),
    /// `replaces` is the pin's file, if it has one already.
    Save {
        name: String,
        pin: Arc<Pin>,
        replaces: Option<PathBuf>,
    },
    Remove(PathBuf),
    /// Copies a pin's file into the project.
    Import(PathBuf),
}

impl PinCommand {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        let model = &mut *cx.model;
        match self {
            Self::Ask => {
                let mut trace_so_far = None;
                if let Some(run) =
                    model.games.run.as_mut().filter(|_| model.workspace == WorkspaceId::REHEARSE)
                {
                    trace_so_far = run.trace_so_far();
                    if run.defer(Self::Ask) {
                        return Ok(());
                    }
                }
                let form = ask(model, trace_so_far)?;

                cx.open_dialog(Box::new(form));
            }
            Self::Change(path) => {
                let text = model
                    .project
                    .text(&path)
                    .ok_or_else(|| Error::new("that pin is no longer in the project"))?;
                let pin = Pin::from_json(text).map_err(|error| error.in_file(path.display()))?;
                let form = PinForm::changing(model, pin, path);
                cx.open_dialog(Box::new(form));
            }
            Self::Save { name, pin, replaces } => {
                let same =
                    replaces.clone().filter(|path| name_of(path) == folder::file_name(&name));
                let path = same.unwrap_or_else(|| model.project.free_path(FOLDER, &name, ENDING));
                let label = format!(
                    "{} {}",
                    if replaces.is_some() { "change the pin" } else { "pin" },
                    name_of(&path)
                );
                let old = replaces.as_ref().and_then(|old| model.project.text(old));
                let text =
                    unused::carry(old.map_or("", |old| old), &pin.to_json()).text.into_owned();
                let renamed =
                    replaces.filter(|old| *old != path).map(|path| Edit::Text { path, text: None });
                let status = format!("Pinned {}", name_of(&path));
                model.project.edit(
                    label,
                    Edit::All(renamed.into_iter().chain([Edit::text(path, text)]).collect()),
                );
                *cx.status = status;
                cx.send(Command::ShowPanel(PINS));
            }
            Self::Import(path) => import(cx, &path)?,
            Self::Remove(path) => model.project.edit(
                format!("remove the pin {}", name_of(&path)),
                Edit::Text { path, text: None },
            ),
        }
        Ok(())
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().trim_end_matches(ENDING).into()
}

fn can_pin(model: &Model) -> bool {
    match model.workspace {
        WorkspaceId::REHEARSE => model.games.run.is_some(),
        workspace => {
            workspace.shows_trace()
                && model.trace_index.as_ref().is_some_and(|index| !index.trace.entries.is_empty())
        }
    }
}

/// The form for a pin in the run, if its trace so far is given, and otherwise in the selected
/// trace.
fn ask(model: &Model, trace_so_far: Option<Trace>) -> Result<PinForm, Error> {
    if let Some((run, trace)) = model.games.run.as_ref().zip(trace_so_far.map(Arc::new)) {
        let planner = run.controller().planner();
        let agent = planner.and_then(|planner| {
            let (name, _) = planner.agents().next()?;
            let goal = planner
                .goal(name)
                .filter(|goal| planner.library().top.as_ref() != Some(goal))
                .cloned();
            Some((goal, planner.actors(name)?.clone()))
        });
        let (entry, side) = (trace.entries.len().saturating_sub(1), run.game().actors());
        return PinForm::new(
            model,
            trace,
            entry,
            run.asked_actor().into_iter().chain(&side).cloned().collect(),
            agent,
        );
    }
    let trace_index = model
        .trace_index
        .as_ref()
        .ok_or_else(|| Error::new("open a trace or run a library, and choose a moment"))?;
    let focused = model
        .selection
        .focus
        .and_then(|action| trace_index.shown(action))
        .map(|shown| &shown.action.actor);
    let actors = focused
        .into_iter()
        .chain(trace_index.trace.actions().map(|(_, shown)| &shown.action.actor));
    PinForm::new(
        model,
        trace_index.trace.clone(),
        model.selection.entry,
        actors.cloned().collect(),
        None,
    )
}

pub fn bindings(model: &Model) -> Vec<Binding> {
    let pinning = Binding::new("Pin this moment", PinCommand::Ask).key(Key::P).when(can_pin(model));
    vec![pinning.within(&[WorkspaceId::ANNOTATE, WorkspaceId::BEHAVIORS, WorkspaceId::REHEARSE])]
}

pub fn refresh(model: &mut Model) {
    let inputs = PinInputs::of(&model.project);
    if !inputs.is_same(&model.pins.inputs) {
        model.pins.reports.retain(|report| model.project.text(&report.path).is_some());
        (model.pins.due, model.pins.inputs) = (inputs.has_pins(), inputs);
    }
}

pub fn advance(cx: &mut CommandContext<'_>, _: f32) {
    let pins = &mut cx.model.pins;
    if !pins.due {
        return;
    }
    let (inputs, known, stale) = (pins.inputs.clone(), pins.reports.clone(), pins.job.take());
    pins.due = false;
    if let Some(job) = stale {
        cx.cancel(job);
    }
    let job = cx.in_background(
        "Checking pins",
        move |progress| Ok(inputs.check(&known, progress)),
        |cx, mut reports| {
            let Model { pins, project, .. } = &mut *cx.model;
            reports.retain(|report| project.text(&report.path).is_some());
            let held = |report: &PinReport| {
                pins.reports.iter().any(|was| was.path == report.path && was.holds())
            };
            let broke = reports.iter().filter(|report| !report.holds() && held(report)).count();
            (pins.reports, pins.job) = (reports, None);
            if broke > 0 {
                *cx.status = format!("{}. That broke {}", cx.status, count(broke, "pin"))
                    .trim_start_matches(". ")
                    .into();
            }
            Ok(())
        },
    );
    cx.model.pins.job = Some(job);
}

fn import(cx: &mut CommandContext<'_>, path: &Path) -> Result<(), Error> {
    let (text, project) = (files::read_text(path)?, &mut cx.model.project);
    Pin::from_json(&text).map_err(|error| error.in_file(path.display()))?;
    let copy = project.free_path(FOLDER, &name_of(path), ENDING);
    let name = name_of(&copy);
    project.edit(format!("pin {name}"), Edit::text(copy, text));
    *cx.status = format!("Pinned {name}");
    cx.send(Command::ShowPanel(PINS));
    Ok(())
}
