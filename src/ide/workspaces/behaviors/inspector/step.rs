//! A step's parts, each with the way to change it.

use egui::{Popup, Ui};
use lucide_icons::Icon;

use super::{part, settled_number, text_setting, warnings};
use crate::{
    ide::{
        context::ViewContext,
        sentence::SentenceView,
        widgets,
        workspaces::behaviors::{
            commands::{LibraryCommand, Target},
            menus,
        },
    },
    index::LibraryIndex,
    library::ExpressionSlot,
    library::{Behavior, Change, Flag, Performer, Step, Task},
};

pub(super) fn show(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    behavior: &Behavior,
    step: &Step,
) {
    let target = Target { behavior: behavior.id, step: Some(step.id) };
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        cx.out.on(
            widgets::tool(ui, Icon::Trash, "Remove the step"),
            LibraryCommand::Make(target, Change::Remove),
        );
        Popup::menu(&widgets::tool(ui, Icon::Plus, "Add a step below"))
            .show(|ui| menus::tasks(ui, cx, target));
        for (icon, name, by) in
            [(Icon::ArrowDown, "Move the step down", 1), (Icon::ArrowUp, "Move the step up", -1)]
        {
            let moved = target.shifted(behavior, by);
            let button =
                ui.add_enabled_ui(moved.is_some(), |ui| widgets::tool(ui, icon, name)).inner;
            if let Some(moved) = moved {
                cx.out.on(button.clone(), moved);
            }
        }
    };
    widgets::section_with(ui, if step.repeats() { "Standing rule" } else { "Step" }, tools, |ui| {
        SentenceView::small(&library_index.glossary().step(behavior, step)).read_only().show(ui);
        warnings(ui, cx, library_index, target);
        ui.spacing_mut().item_spacing.y = 2.0;
        for slot in ExpressionSlot::all_of(Some(step)) {
            part(ui, cx, library_index, target, slot);
        }
        for question in behavior.questions.iter().filter(|question| question.step == step.id) {
            ui.add_space(4.0);
            super::question(ui, cx, library_index, behavior, question);
        }
    });
}

/// How and when it runs.
pub fn run_options(ui: &mut Ui, cx: ViewContext<'_>, behavior: &Behavior, step: &Step) {
    let target = Target { behavior: behavior.id, step: Some(step.id) };
    let make = |change| cx.out.send(LibraryCommand::Make(target, change));
    widgets::section(ui, "How it runs", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let matters = |flag: &Flag| match flag {
            _ if !step.can_have(*flag) => false,
            Flag::Waits | Flag::Otherwise => !step.repeats() || step.flag(*flag),
            Flag::Stops => step.guard.is_some() || step.stops(),
            _ => true,
        };
        for flag in Flag::ALL.into_iter().filter(matters) {
            if ui.checkbox(&mut step.flag(flag), format!("It {}", flag.meaning())).changed() {
                make(Change::Flag(flag, !step.flag(flag)));
            }
        }
        widgets::field(ui, "Taken", |ui, _| {
            let percent =
                settled_number(ui, "Chance in percent", step.chance.unwrap_or(1.0) * 100.0, 100.0);
            if let Some(it) = percent {
                make(Change::Chance((it < 100.0).then(|| it.round() / 100.0)));
            }
            ui.weak("% of the time");
        });
        if step.repeats() && step.by != Performer::Team {
            group(ui, step).into_iter().for_each(make);
        }
        if let Task::Wait(time) = step.task {
            pause(ui, time, step.longest).into_iter().for_each(make);
        }
        order(ui, behavior, step).into_iter().for_each(make);
        if let Some(note) = text_setting(ui, "Comment", step.id, &step.note) {
            make(Change::Note(note));
        }
    });
}

/// A size of 1 is no group.
fn group(ui: &mut Ui, step: &Step) -> Option<Change> {
    let size = widgets::field(ui, "Starts for", |ui, _| {
        let size = settled_number(ui, "Size of the group", step.group.unwrap_or(1).into(), 1e6);
        ui.weak("at once").on_hover_text(
            "Actors that are new to this rule wait until this many of them are ready.",
        );
        size
    })?;
    Some(Change::Group(Some(size.round() as u32).filter(|size| *size > 1)))
}

/// With both ends the same, the pause has a fixed length.
fn pause(ui: &mut Ui, shortest: f64, longest: Option<f64>) -> Option<Change> {
    let (shortest, longest) = widgets::field(ui, "Lasts", |ui, _| {
        let from = settled_number(ui, "Length of the pause", shortest, 1e9);
        ui.weak("to");
        let to =
            settled_number(ui, "Longest length of the pause", longest.unwrap_or(shortest), 1e9);
        from.map(|from| (from, longest.unwrap_or(from))).or(to.map(|to| (shortest.min(to), to)))
    })?;
    Some(if longest > shortest {
        Change::PauseRange { shortest, longest }
    } else {
        Change::Pause(shortest)
    })
}

/// A menu of the other steps, in which each click adds or drops one that this must follow.
fn order(ui: &mut Ui, behavior: &Behavior, step: &Step) -> Option<Change> {
    let others = || (1..).zip(&behavior.steps).filter(|(_, other)| other.id != step.id);
    let follows = |other: &Step| step.after.contains(&other.id);
    let names: Vec<&str> =
        others().filter(|(_, other)| follows(other)).map(|(_, other)| other.task.name()).collect();
    let current = if names.is_empty() { "nothing".into() } else { names.join(", ") };
    let choice = |(number, other): (usize, &Step)| {
        let kept = step.after.iter().copied().filter(|id| *id != other.id);
        let after = kept.chain((!follows(other)).then_some(other.id)).collect();
        (
            Change::After(after),
            format!(
                "{} {number}. {}",
                if follows(other) { "Not after" } else { "After" },
                other.task.name()
            ),
        )
    };
    others().next()?;
    widgets::field(ui, "Follows", |ui, width| {
        widgets::menu(ui, "Follows", &current, width, others().map(choice))
    })
}
