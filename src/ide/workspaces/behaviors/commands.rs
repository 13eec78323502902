//! All that the author can do to a library. Each change is one step to undo.

use std::sync::Arc;

use egui::{Key, Modifiers};

use super::{BehaviorsWorkspace, Tab, chooser::Chooser, question::QuestionPane};
use crate::{
    editing::new_step::new_step,
    game::{Error, Expr, Name},
    ide::{
        command::{Binding, Select},
        context::CommandContext,
        model::Model,
        timeline::TimelineCommand,
        workspace::{Request, WorkspaceId},
    },
    learn::alternatives,
    library::ExpressionSlot,
    library::{Behavior, Change, Edit, Id, Library, Moment, Named, Question, Task},
    project,
};

/// What an edit is made to: a behavior's heading, or one of its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub behavior: Id,
    pub step: Option<Id>,
}

#[derive(Clone, Debug)]
pub(super) enum LibraryCommand {
    Make(Target, Change),
    /// Moves a step to this index in its behavior.
    Move(Target, usize),
    /// Below the step, or else at the end of the behavior.
    Add(Target, Task),
    /// Begins a behavior of the author's for a goal, in a new library if there is none.
    Write(Name),
    /// Reverts the library's edit at this index.
    Revert(usize),
    SwitchCase {
        case: Id,
        on: bool,
    },
    /// Opens the alternatives and the menus for one part of a step or heading.
    Choose(Target, ExpressionSlot),
    /// Opens a question of a behavior's.
    Ask(Id, Question),
    /// Takes a question's other reading, or with `false` keeps the one in use.
    Answer(Id, Question, bool),
    Name(Named),
    /// Sets the place at this index among a step's arguments. A named one moves wherever it is used.
    MovePlace(Target, usize, Expr),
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
        let (library_index, selection) = (model.library_index.as_ref()?, &model.selection);
        match selection.step.and_then(|step| library_index.step(step)) {
            Some((behavior, step)) => Some(Self { behavior: behavior.id, step: Some(step.id) }),
            None => {
                Some(Self { behavior: library_index.behavior(selection.behavior?)?.id, step: None })
            }
        }
    }

    pub fn select(self) -> Select {
        self.step.map_or(Select::Behavior(self.behavior), Select::Step)
    }

    fn edit(self, change: Change) -> Edit {
        Edit::new(self.behavior, self.step, change)
    }

    /// The command that moves its step down by this many rows, if there is room.
    pub(super) fn shifted(self, behavior: &Behavior, by: isize) -> Option<LibraryCommand> {
        let index = behavior.steps.iter().position(|step| Some(step.id) == self.step)?;
        index
            .checked_add_signed(by)
            .filter(|index| *index < behavior.steps.len())
            .map(|to| LibraryCommand::Move(self, to))
    }
}

pub(super) fn bindings(model: &Model, has_draft: bool) -> Vec<Binding> {
    let tabs = Tab::ALL.map(|tab| {
        Binding::new(
            format!("Show the {}", tab.label().1.to_lowercase()),
            LibraryCommand::Show(tab),
        )
    });
    let mut all = Vec::from(tabs);
    if has_draft {
        all.push(
            Binding::new("Apply the script", LibraryCommand::ApplyScript)
                .keys(Modifiers::COMMAND, Key::Enter),
        );
        all.push(Binding::new("Discard the changes to the script", LibraryCommand::DiscardScript));
    }
    if let Some(target) = Target::selected(model)
        && let Some(behavior) =
            model.library_index.as_ref().and_then(|index| index.behavior(target.behavior))
    {
        let (what, condition) = if target.step.is_some() {
            ("step", ExpressionSlot::Guard)
        } else {
            ("behavior", ExpressionSlot::Precondition)
        };
        all.push(
            Binding::new(
                format!("Remove the {what}"),
                LibraryCommand::Make(target, Change::Remove),
            )
            .key(Key::Delete),
        );
        all.push(
            Binding::new(
                format!("Change the {}", condition.noun()),
                LibraryCommand::Choose(target, condition),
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
    all.into_iter().map(|binding| binding.within(&[WorkspaceId::BEHAVIORS])).collect()
}

/// Up and down go through the headings and steps in the script's order.
fn neighbours(model: &Model) -> Vec<Binding> {
    let of_behavior = |behavior: &'_ Behavior| {
        let steps = [None].into_iter().chain(behavior.steps.iter().map(|step| Some(step.id)));
        steps.map(|step| Target { behavior: behavior.id, step }).collect::<Vec<_>>()
    };
    let all: Vec<Target> = model
        .library_index
        .iter()
        .flat_map(|index| &index.behaviors)
        .flat_map(of_behavior)
        .collect();
    let index = all.iter().position(|target| Some(*target) == Target::selected(model));
    let ways = [("Previous step", -1, Key::ArrowUp), ("Next step", 1, Key::ArrowDown)].into_iter();
    let binding = |(label, by, key): (&str, isize, Key)| {
        let next = all.get(index.map_or(Some(0), |index| index.checked_add_signed(by))?)?;
        Some(Binding::new(label, next.select()).key(key))
    };
    ways.filter_map(binding).collect()
}

impl Request for LibraryCommand {
    type Workspace = BehaviorsWorkspace;

    fn carry_out(
        self,
        workspace: &mut BehaviorsWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let model = &mut *cx.model;
        if !matches!(
            self,
            Self::Type(_) | Self::DiscardScript | Self::Show(_) | Self::ShowFindings(_)
        ) {
            // A draft's errors are shown in the script itself, so only the status bar mentions them
            // here.
            if let Some(refusal) =
                workspace.drafts.current(model).and_then(super::draft::ScriptDraft::refusal)
            {
                *cx.status = refusal;
                return Ok(());
            }
            workspace.drafts.apply(model)?;
        }
        match self {
            Self::Make(target, change) => {
                make_edit(model, &target.edit(change))?;
                workspace.chooser = None;
            }
            Self::Move(target, index) => {
                let behavior = behavior_of(model, target)?;
                let mut steps: Vec<Id> = behavior
                    .steps
                    .iter()
                    .map(|it| it.id)
                    .filter(|id| Some(*id) != target.step)
                    .collect();
                steps.insert(index.min(steps.len()), target.step.unwrap_or_default());
                let name = target
                    .step
                    .and_then(|id| behavior.step(id))
                    .map_or("a step", |step| step.task.name());
                let edit = Target { step: None, ..target }
                    .edit(Change::Order { steps, in_sequence: false });
                edit_library(model, format!("move {name}"), |library| library.make(&edit))?;
            }
            Self::Add(target, task) => {
                let (step, change) = new_step(
                    &library_to_edit(model)?,
                    behavior_of(model, target)?,
                    target.step,
                    task,
                );
                make_edit(model, &Target { step: Some(step), ..target }.edit(change))?;
                model.select(Select::Step(step));
            }
            Self::Write(goal) => write_behavior(model, goal)?,
            Self::Revert(index) => {
                let library = model.library()?.library.clone();
                let Some(edit) = library.edits.changes.get(index) else { return Ok(()) };
                edit_library(
                    model,
                    format!("revert: {}", model.library()?.describe_edit(edit)),
                    |library| {
                        library.revert(index);
                        Ok(())
                    },
                )?;
                if matches!(edit.change, Change::CaseOff { .. }) {
                    cx.carry_out(TimelineCommand::Relearn)?;
                }
            }
            Self::SwitchCase { case, on } => {
                let label = format!("switch a case {}", if on { "on" } else { "off" });
                edit_library(model, label, |library| {
                    library.switch_case(case, on).map_err(|error| vec![error])
                })?;
                cx.carry_out(TimelineCommand::Relearn)?;
            }
            Self::Choose(target, slot) => {
                if Target::selected(model) != Some(target) {
                    model.select(target.select());
                }
                (workspace.chooser, workspace.question) =
                    (Some(Chooser::new(model, target, slot)?), None);
                target
                    .step
                    .filter(|_| slot.has_alternatives())
                    .map_or(Ok(()), |step| seek_alternatives(workspace, cx, step))?;
            }
            Self::Ask(behavior, question) => {
                model.select(Select::Step(question.step));
                (workspace.chooser, workspace.question) =
                    (None, Some(QuestionPane::open(cx, behavior, question)?));
            }
            Self::Answer(behavior, question, takes_other) => {
                let answer =
                    |library: &mut Library| library.answer(behavior, &question, takes_other);
                edit_library(model, "answer a question".into(), answer)?;
                workspace.question = None;
            }
            Self::Name(named) => {
                let label = format!("name a {} \"{}\"", named.kind.noun(), named.name);
                edit_library(model, label, |library| {
                    library.give_name(named).map_err(|error| vec![error])
                })?;
            }
            Self::MovePlace(target, index, to) => {
                move_place(model, target, index, to)?;
                workspace.chooser = None;
            }
            Self::Type(text) => workspace.drafts.set_text(model, text)?,
            Self::ApplyScript => {}
            Self::DiscardScript => workspace.drafts.discard(model),
            Self::Show(tab) => workspace.show(tab),
            Self::ShowFindings(shown) => {
                workspace.hides_findings = !shown;
                workspace.chooser.take_if(|_| shown);
            }
            Self::ShowMoment(moment, blamed) => {
                model.select_moment(&moment)?;
                (model.selection.behavior, model.selection.step) =
                    (blamed.map(|it| it.behavior), blamed.and_then(|it| it.step));
                cx.carry_out(WorkspaceId::ANNOTATE)?;
            }
        }
        Ok(())
    }
}

fn seek_alternatives(
    workspace: &mut BehaviorsWorkspace,
    cx: &mut CommandContext<'_>,
    step: Id,
) -> Result<(), Error> {
    let model = &mut *cx.model;
    let library = model.library()?.library.clone();
    let traces: Vec<_> = model.project.traces().map(|trace| trace.content.clone()).collect();
    let work = move |_: &_| {
        alternatives(&library, &traces.iter().map(|trace| &**trace).collect::<Vec<_>>(), step)
    };
    let job = cx.in_background_for(
        "Looking for alternatives",
        work,
        move |workspace: &mut BehaviorsWorkspace, _, found| {
            let asking =
                workspace.chooser.as_mut().filter(|chooser| chooser.target.step == Some(step));
            if let Some(chooser) = asking {
                chooser.offer(&found);
            }
            Ok(())
        },
    );
    if let Some(chooser) = &mut workspace.chooser {
        chooser.job = Some(job);
    }
    Ok(())
}

pub(super) fn behavior_of(model: &Model, target: Target) -> Result<&Behavior, Error> {
    model
        .library()?
        .behavior(target.behavior)
        .ok_or_else(|| Error::new("that behavior is no longer in the library"))
}

/// A copy of the open library that knows the goals and actions added to the game since it was
/// learned.
pub(super) fn library_to_edit(model: &Model) -> Result<Library, Error> {
    let (mut library, game) = (Library::clone(&model.library()?.library), model.game());
    let known = library.game.clone();
    library
        .game
        .goals
        .extend(game.goals.iter().filter(|goal| known.goal(&goal.name).is_none()).cloned());
    library
        .game
        .actions
        .extend(game.actions.iter().filter(|action| known.action(&action.name).is_none()).cloned());
    Ok(library)
}

fn move_place(model: &mut Model, target: Target, index: usize, to: Expr) -> Result<(), Error> {
    let behavior = behavior_of(model, target)?;
    let place = ExpressionSlot::Description(index)
        .expr(behavior, target.step.and_then(|id| behavior.step(id)));
    let names = model.library()?.library.names();
    match names.iter().find(|named| place.is_some_and(|place| named.is(place))) {
        Some(named) => edit_library(model, format!("move {}", named.name), |library| {
            library.redefine(named, &to)
        }),
        None => make_edit(model, &target.edit(Change::Description { index, to })),
    }
}

fn make_edit(model: &mut Model, edit: &Edit) -> Result<(), Error> {
    let label = model.library()?.describe_edit(edit);
    edit_library(model, label, |library| library.make(edit))
}

/// Changes the open library. `label` completes "Undo ...".
pub(super) fn edit_library(
    model: &mut Model,
    label: String,
    change: impl FnOnce(&mut Library) -> Result<(), Vec<Error>>,
) -> Result<(), Error> {
    let mut library = library_to_edit(model)?;
    let refuse = |errors: Vec<Error>| {
        let causes: Vec<String> = errors.iter().map(Error::to_string).collect();
        Error::new(format!("cannot {label}: {}", causes.join("; ")))
    };
    change(&mut library).map_err(refuse)?;
    if library.edits != model.library()?.library.edits
        && let Some(path) = model.selection.library.clone()
    {
        model
            .project
            .edit(label, project::Edit::Library { path, library: Some(Arc::new(library)) });
        model.refresh();
    }
    Ok(())
}

fn write_behavior(model: &mut Model, goal: Name) -> Result<(), Error> {
    let empty = || Library::empty(Library::with_top(model.game()).0);
    let mut library = library_to_edit(model).unwrap_or_else(|_| empty());
    let behavior = Behavior { id: Id::fresh(&mut library.ids()), goal, ..Behavior::default() };
    let target = Target { behavior: behavior.id, step: None };
    let edit = target.edit(Change::Write { behavior: behavior.into(), below: Vec::new() });
    if model.library_index.is_some() {
        make_edit(model, &edit)?;
    } else {
        library.make(&edit).map_err(|mut errors| errors.remove(0))?;
        let (label, path) =
            (library.describe_edit(&edit), model.project.new_library_path(&library.game.name));
        model
            .project
            .edit(label, project::Edit::Library { path, library: Some(Arc::new(library)) });
        model.refresh();
    }
    model.select(target.select());
    Ok(())
}
