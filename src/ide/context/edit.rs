//! Commands that change the project, and can be undone.

use std::path::Path;

use super::CommandContext;
use crate::{
    editing::file_names,
    game::Error,
    ide::{
        command::{DialogKind, ProjectCommand, Select},
        model::Model,
        workspace::{Event, WorkspaceId},
    },
    index::TraceIndex,
    project::{self, files},
    trace::Link,
};

impl CommandContext<'_> {
    pub(super) fn edit(&mut self, edit: ProjectCommand) -> Result<(), Error> {
        let model = &mut *self.model;
        let (label, edit) = match edit {
            ProjectCommand::Undo => {
                *self.status = model
                    .project
                    .undo()
                    .map_or("Nothing to undo".into(), |label| format!("Undid: {label}"));
                return Ok(());
            }
            ProjectCommand::Redo => {
                *self.status = model
                    .project
                    .redo()
                    .map_or("Nothing to redo".into(), |label| format!("Redid: {label}"));
                return Ok(());
            }
            ProjectCommand::Travel(steps) => {
                let step = if steps < 0 { ProjectCommand::Undo } else { ProjectCommand::Redo };
                return (0..steps.unsigned_abs()).try_for_each(|_| self.edit(step.clone()));
            }
            ProjectCommand::SaveAgain => {
                model.project.save_again();
                return Ok(());
            }
            ProjectCommand::Recover => return self.recover(),
            ProjectCommand::DiscardRecovery => {
                model.project.forgo_recovery();
                return Ok(());
            }
            ProjectCommand::SettleConflict(path, keep) => {
                model.project.settle_conflict(&path, keep);
                *self.status = format!(
                    "The other version is kept beside {} as a backup",
                    model.project.shorten(&path)
                );
                return Ok(());
            }
            ProjectCommand::Rename(path, name) => return self.rename(&path, &name),
            ProjectCommand::Duplicate(path) => {
                let (copy, edit) = file_names::duplicating(&model.project, &path)?;
                model.project.edit(format!("duplicate {}", files::stem(&path)), edit);
                *self.status = format!("Added {}", files::stem(&copy));
                return Ok(());
            }
            ProjectCommand::DuplicateGoal(name) => {
                let goal = model
                    .game()
                    .goal(&name)
                    .ok_or_else(|| Error::new("that goal is no longer there"))?;
                let (copy, edit) = model.project.goal_copy(goal)?;
                model.project.edit(format!("duplicate the goal {name}"), edit);
                self.send(DialogKind::Goal(Some(copy)));
                return Ok(());
            }
            ProjectCommand::Link { first, second, link } => {
                ("change a relation".into(), relink(model, first, second, link))
            }
            ProjectCommand::Goal { old, new } => {
                let label = match (&old, &new) {
                    (_, Some(goal)) => {
                        format!(
                            "{} the goal {}",
                            if old.is_some() { "change" } else { "make" },
                            goal.name
                        )
                    }
                    _ => "delete a goal".into(),
                };
                (label, Some(model.project.goal_edit(old.as_ref(), new)?))
            }
            ProjectCommand::Controls(game) => {
                game.problems().into_iter().next().map_or(Ok(()), Err)?;
                (
                    "change the controls".into(),
                    (*game != *model.game()).then(|| model.project.game_edit(*game)),
                )
            }
            ProjectCommand::RemoveTrace(path) => (
                format!("remove {}", files::stem(&path)),
                Some(project::Edit::Trace { path, trace: None }),
            ),
            ProjectCommand::RemoveText(path) => (
                format!("remove {}", files::stem(&path)),
                Some(project::Edit::Text { path, text: None }),
            ),
            ProjectCommand::RemoveLibrary(path) => (
                format!("remove {}", files::stem(&path)),
                Some(project::Edit::Library { path, library: None }),
            ),
        };
        if let Some(edit) = edit {
            model.project.edit(&label, edit);
        }
        self.status.clear();
        Ok(())
    }

    fn rename(&mut self, old: &Path, name: &str) -> Result<(), Error> {
        let model = &mut *self.model;
        let (new, edit) = file_names::renaming(&model.project, old, name)?;
        model.project.edit(format!("rename {}", files::stem(old)), edit);
        let selection = &mut model.selection;
        for path in selection.trace.iter_mut().chain(&mut selection.library) {
            if path == old {
                path.clone_from(&new);
            }
        }
        model.follow_renamed_level(old, &new);
        model.follow_renamed_scene(old, &new);
        *self.status = format!("Renamed {} to {}", files::stem(old), files::stem(&new));
        self.send(Event::FileRenamed { old: old.into(), new });
        Ok(())
    }

    fn recover(&mut self) -> Result<(), Error> {
        let recording = self.model.project.recoverable().0.first().cloned();
        self.model.project.recover();
        *self.status = "Recovered".into();
        if let Some(path) = recording {
            self.carry_out(Select::Trace(path))?;
            self.carry_out(WorkspaceId::ANNOTATE)?;
        }
        Ok(())
    }
}

/// The edit that replaces whatever the author has said of two intervals.
fn relink(model: &Model, first: usize, second: usize, link: Option<Link>) -> Option<project::Edit> {
    let (trace, TraceIndex { outline, orders, .. }) = (model.trace()?, model.trace_index.as_ref()?);
    let pair = [outline.intervals.get(first)?, outline.intervals.get(second)?];
    let names = |index: usize, (goal, action): &(_, _)| {
        pair[index].goal == *goal && pair[index].actions.contains(action)
    };
    let mut overrides = trace.content.header.overrides.clone();
    overrides.retain(|old| {
        ![0, 1].into_iter().any(|index| names(index, &old.first) && names(1 - index, &old.second))
    });
    if let Some(mut new) = link.map(|link| outline.override_of(first, second, link)) {
        // The learner knows only the orders, even while the author sees the keys.
        (new.first.1, new.second.1) = (orders.order_of(new.first.1), orders.order_of(new.second.1));
        overrides.push(new);
    }
    Some(project::Edit::Overrides { trace: trace.path.clone(), overrides })
}
