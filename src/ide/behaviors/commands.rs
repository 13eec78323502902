//! All that the author can do to a library. Each change is one step to undo.

use std::sync::Arc;

use egui::{Key, Modifiers};

use super::{Tab, chooser::Chooser, starting::new_step, subject::Subject};
use crate::{
    game::{Error, Name},
    ide::{
        App,
        command::{Binding, Request, Select},
        model::{Model, Workspace},
        timeline,
    },
    learn::alternatives,
    library::{Behavior, Change, Edit, Id, Library, Moment, Task},
    project,
};

/// What an edit is made to: a behavior's heading, or one of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub behavior: Id,
    pub step: Option<Id>,
}

#[derive(Clone, Debug)]
pub enum Command {
    Make(Target, Change),
    /// Puts a step at this place among its behavior's.
    Move(Target, usize),
    /// Below the step, or else at the end of the behavior.
    Add(Target, Task),
    /// Begins a behavior of the author's for a goal, in a new library if there is none.
    Write(Name),
    /// Takes back the edit at this place among the library's.
    Revert(usize),
    SwitchCase {
        case: Id,
        on: bool,
    },
    /// Opens the alternatives and the menus for one part of a step or heading.
    Choose(Target, Subject),
    /// The script as it now stands in the editor.
    Type(String),
    ApplyScript,
    DiscardScript,
    Show(Tab),
    /// Unfolds the report's findings, or folds them away.
    ShowFindings(bool),
    /// Goes to a moment of a trace, with the step that is to blame for it selected.
    ShowMoment(Moment, Option<Target>),
}

impl Target {
    pub fn selected(model: &Model) -> Option<Self> {
        let (reading, selection) = (model.reading.as_ref()?, &model.selection);
        match selection.step.and_then(|step| reading.step(step)) {
            Some((behavior, step)) => Some(Self { behavior: behavior.id, step: Some(step.id) }),
            None => Some(Self { behavior: reading.behavior(selection.behavior?)?.id, step: None }),
        }
    }

    pub fn select(self) -> Select {
        self.step.map_or(Select::Behavior(self.behavior), Select::Step)
    }

    fn edit(self, change: Change) -> Edit {
        Edit { behavior: Some(self.behavior), step: self.step, change }
    }

    /// The command that moves its step so many places down, if there is room.
    pub fn shifted(self, behavior: &Behavior, by: isize) -> Option<Command> {
        let place = behavior.steps.iter().position(|step| Some(step.id) == self.step)?;
        place
            .checked_add_signed(by)
            .filter(|place| *place < behavior.steps.len())
            .map(|to| Command::Move(self, to))
    }
}

pub(super) fn bindings(model: &Model) -> Vec<Binding> {
    let tabs = Tab::ALL.map(|tab| {
        Binding::new(format!("Show the {}", tab.label().1.to_lowercase()), Command::Show(tab))
    });
    let mut all = Vec::from(tabs);
    if model.script_draft().is_some() {
        all.push(
            Binding::new("Apply the script", Command::ApplyScript)
                .keys(Modifiers::COMMAND, Key::Enter),
        );
        all.push(Binding::new("Discard the changes to the script", Command::DiscardScript));
    }
    if let Some(target) = Target::selected(model)
        && let Some(behavior) =
            model.reading.as_ref().and_then(|reading| reading.behavior(target.behavior))
    {
        let (what, condition) = if target.step.is_some() {
            ("step", Subject::Guard)
        } else {
            ("behavior", Subject::Precondition)
        };
        all.push(
            Binding::new(format!("Remove the {what}"), Command::Make(target, Change::Remove))
                .key(Key::Delete),
        );
        all.push(
            Binding::new(
                format!("Change the {}", condition.noun()),
                Command::Choose(target, condition),
            )
            .key(Key::G),
        );
        for (way, by, key) in [("up", -1, Key::ArrowUp), ("down", 1, Key::ArrowDown)] {
            let moved = target
                .shifted(behavior, by)
                .map(|it| Binding::new(format!("Move the step {way}"), it));
            all.extend(moved.map(|it| it.keys(Modifiers::ALT, key)));
        }
    }
    all.extend(neighbours(model));
    all.into_iter().map(|binding| binding.within(&[Workspace::Behaviors])).collect()
}

/// Up and down go through the headings and steps in the script's order.
fn neighbours(model: &Model) -> Vec<Binding> {
    let of_behavior = |behavior: &'_ Behavior| {
        let steps = [None].into_iter().chain(behavior.steps.iter().map(|step| Some(step.id)));
        steps.map(|step| Target { behavior: behavior.id, step }).collect::<Vec<_>>()
    };
    let all: Vec<Target> =
        model.reading.iter().flat_map(|reading| &reading.behaviors).flat_map(of_behavior).collect();
    let place = all.iter().position(|target| Some(*target) == Target::selected(model));
    let ways = [("Previous step", -1, Key::ArrowUp), ("Next step", 1, Key::ArrowDown)].into_iter();
    let binding = |(label, by, key): (&str, isize, Key)| {
        let next = all.get(place.map_or(Some(0), |place| place.checked_add_signed(by))?)?;
        Some(Binding::new(label, next.select()).key(key))
    };
    ways.filter_map(binding).collect()
}

impl Request for Command {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        let model = app.model()?;
        if !matches!(
            self,
            Self::Type(_) | Self::DiscardScript | Self::Show(_) | Self::ShowFindings(_)
        ) {
            // Its errors stand in the script itself, and go as they are mended.
            if let Some(refusal) = model.script_draft().and_then(super::draft::Draft::refusal) {
                app.status = refusal;
                return Ok(());
            }
            model.apply_script_draft()?;
        }
        match self {
            Self::Make(target, change) => {
                model.make_edit(&target.edit(change))?;
                app.views.behaviors.chooser = None;
            }
            Self::Move(target, place) => {
                let behavior = model.behavior(target)?;
                let mut steps: Vec<Id> = behavior
                    .steps
                    .iter()
                    .map(|it| it.id)
                    .filter(|id| Some(*id) != target.step)
                    .collect();
                steps.insert(place.min(steps.len()), target.step.unwrap_or_default());
                let name = target
                    .step
                    .and_then(|id| behavior.step(id))
                    .map_or("a step", |step| step.task.name());
                let edit = Target { step: None, ..target }
                    .edit(Change::Order { steps, in_sequence: false });
                model.edit_library(format!("move {name}"), |library| library.make(&edit))?;
            }
            Self::Add(target, task) => {
                let (step, change) = new_step(model, target, task)?;
                model.make_edit(&Target { step: Some(step), ..target }.edit(change))?;
                model.select(Select::Step(step));
            }
            Self::Write(goal) => model.write_behavior(goal)?,
            Self::Revert(place) => {
                let library = model.library()?.library.clone();
                let Some(edit) = library.edits.changes.get(place) else { return Ok(()) };
                model.edit_library(
                    format!("revert \"{}\"", library.describe_edit(edit)),
                    |library| {
                        library.revert(place);
                        Ok(())
                    },
                )?;
                if matches!(edit.change, Change::CaseOff { .. }) {
                    app.carry_out(timeline::Command::Relearn)?;
                }
            }
            Self::SwitchCase { case, on } => {
                let label = format!("switch a case {}", if on { "on" } else { "off" });
                model.edit_library(label, |library| {
                    library.switch_case(case, on).map_err(|error| vec![error])
                })?;
                app.carry_out(timeline::Command::Relearn)?;
            }
            Self::Choose(target, subject) => {
                if Target::selected(model) != Some(target) {
                    model.select(target.select());
                }
                app.views.behaviors.chooser = Some(Chooser::new(model, target, subject)?);
                target
                    .step
                    .filter(|_| subject.has_alternatives())
                    .map_or(Ok(()), |step| seek_alternatives(app, step))?;
            }
            Self::Type(text) => model.type_script(text)?,
            Self::ApplyScript => {}
            Self::DiscardScript => model.drop_script_draft(),
            Self::Show(tab) => app.views.behaviors.show(tab),
            Self::ShowFindings(shown) => {
                app.views.behaviors.hides_findings = !shown;
                app.views.behaviors.chooser.take_if(|_| shown);
            }
            Self::ShowMoment(moment, blamed) => {
                model.select_moment(&moment)?;
                (model.selection.behavior, model.selection.step) =
                    (blamed.map(|it| it.behavior), blamed.and_then(|it| it.step));
                app.carry_out(Workspace::Annotate)?;
            }
        }
        Ok(())
    }
}

fn seek_alternatives(app: &mut App, step: Id) -> Result<(), Error> {
    let model = app.model()?;
    let library = model.library()?.library.clone();
    let traces: Vec<_> = model.project.traces().map(|trace| trace.content.clone()).collect();
    let work = move |_: &_| {
        alternatives(&library, &traces.iter().map(|trace| &**trace).collect::<Vec<_>>(), step)
    };
    let job = app.in_background("Looking for alternatives", work, move |app, found| {
        let asking = app
            .views
            .behaviors
            .chooser
            .as_mut()
            .filter(|chooser| chooser.target.step == Some(step));
        if let Some(chooser) = asking {
            chooser.offer(&found);
        }
        Ok(())
    });
    if let Some(chooser) = &mut app.views.behaviors.chooser {
        chooser.job = Some(job);
    }
    Ok(())
}

impl Model {
    pub(super) fn behavior(&self, target: Target) -> Result<&Behavior, Error> {
        self.library()?
            .behavior(target.behavior)
            .ok_or_else(|| Error::new("that behavior is no longer in the library"))
    }

    /// A copy of the open library that knows the goals and actions added to the game since it was learned.
    pub(super) fn library_to_edit(&self) -> Result<Library, Error> {
        let (mut library, game) = (Library::clone(&self.library()?.library), self.game());
        let known = library.game.clone();
        library
            .game
            .goals
            .extend(game.goals.iter().filter(|goal| known.goal(&goal.name).is_none()).cloned());
        library.game.actions.extend(
            game.actions.iter().filter(|action| known.action(&action.name).is_none()).cloned(),
        );
        Ok(library)
    }

    fn make_edit(&mut self, edit: &Edit) -> Result<(), Error> {
        let label = self.library()?.library.describe_edit(edit);
        self.edit_library(label, |library| library.make(edit))
    }

    /// Changes the open library. `label` completes "Undo ...".
    pub(super) fn edit_library(
        &mut self,
        label: String,
        change: impl FnOnce(&mut Library) -> Result<(), Vec<Error>>,
    ) -> Result<(), Error> {
        let mut library = self.library_to_edit()?;
        let refuse = |errors: Vec<Error>| {
            let causes: Vec<String> = errors.iter().map(Error::to_string).collect();
            Error::new(format!("cannot {label}: {}", causes.join("; ")))
        };
        change(&mut library).map_err(refuse)?;
        if library.edits != self.library()?.library.edits
            && let Some(path) = self.selection.library.clone()
        {
            self.project
                .edit(label, project::Edit::Library { path, library: Some(Arc::new(library)) });
            self.refresh();
        }
        Ok(())
    }

    fn write_behavior(&mut self, goal: Name) -> Result<(), Error> {
        let empty = || Library::empty(Library::with_top(self.game()).0);
        let mut library = self.library_to_edit().unwrap_or_else(|_| empty());
        let behavior = Behavior { id: Id::fresh(&mut library.ids()), goal, ..Behavior::default() };
        let target = Target { behavior: behavior.id, step: None };
        let edit = target.edit(Change::Write { behavior: behavior.into(), below: Vec::new() });
        if self.reading.is_some() {
            self.make_edit(&edit)?;
        } else {
            library.make(&edit).map_err(|mut errors| errors.remove(0))?;
            let (label, path) =
                (library.describe_edit(&edit), self.project.new_library_path(&library.game.name));
            self.project
                .edit(label, project::Edit::Library { path, library: Some(Arc::new(library)) });
            self.refresh();
        }
        self.select(target.select());
        Ok(())
    }
}
