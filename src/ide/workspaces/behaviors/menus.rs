//! The menus that the graph, the script and the inspector share.

use egui::{Response, ScrollArea, Ui};

use super::commands::{LibraryCommand, Target};
use crate::{
    ide::{context::ViewContext, play::DebugCommand, widgets},
    index::LibraryIndex,
    library::ExpressionSlot,
    library::{Change, Task},
    live::Breakpoint,
};

pub(super) fn on_right_click(
    response: &Response,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    target: Target,
) {
    if response.secondary_clicked() {
        cx.out.send(target.select());
    }
    response.context_menu(|ui| items(ui, cx, library_index, target));
}

/// All that can be done to a step or a heading.
pub(super) fn items(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    target: Target,
) {
    let Some(behavior) = library_index.behavior(target.behavior) else { return };
    let step = target.step.and_then(|id| behavior.step(id));
    for slot in ExpressionSlot::all_of(step) {
        let label = format!("Change the {}…", slot.name(step, &library_index.library.game));
        cx.out.on(ui.button(label), LibraryCommand::Choose(target, slot));
    }
    ui.separator();
    let adding = if step.is_some() { "Add a step below" } else { "Add a step" };
    ui.menu_button(adding, |ui| tasks(ui, cx, target)).response.accessible_name(adding);
    for (label, by) in [("Move up", -1), ("Move down", 1)] {
        if let Some(command) = target.shifted(behavior, by) {
            cx.out.on(ui.button(label), command);
        }
    }
    cx.out.on(ui.button("Remove"), LibraryCommand::Make(target, Change::Remove));
    ui.separator();
    let breakpoint =
        target.step.map_or_else(|| Breakpoint::Goal(behavior.goal.clone()), Breakpoint::Step);
    let is_set = cx.model.games.breakpoints.contains(&breakpoint);
    cx.out.on(
        ui.checkbox(&mut { is_set }, "Pause a rehearsal here"),
        DebugCommand::Break(breakpoint),
    );
}

/// The items of a menu that adds a step.
pub(super) fn tasks(ui: &mut Ui, cx: ViewContext<'_>, target: Target) {
    let game = cx.model.game();
    let learned = cx.model.library_index.iter().flat_map(|index| &index.library.game.actions);
    let skills =
        learned.filter(|action| action.skill.is_some() && game.action(&action.name).is_none());
    let actions: Vec<Task> =
        skills.chain(&game.actions).map(|action| Task::Action(action.name.clone())).collect();
    let goals = game.goals.iter().map(|goal| Task::Goal(goal.name.clone())).collect();
    list(ui, |ui| {
        for (heading, sort, tasks) in [
            ("Actions", "action", actions),
            ("Goals", "goal", goals),
            ("Pause", "pause", vec![Task::Wait(10.0)]),
        ] {
            widgets::aside(ui, heading);
            for task in tasks {
                let button = ui
                    .button(task.name())
                    .accessible_name(format!("Add the {sort} {}", task.name()));
                cx.out.on(button, LibraryCommand::Add(target, task));
            }
        }
    });
}

/// The items of a menu that begins a behavior.
pub(super) fn goals(ui: &mut Ui, cx: ViewContext<'_>) {
    let game = cx.model.game();
    let top =
        cx.model.library_index.iter().flat_map(|index| &index.library.top).map(|top| &top.name);
    list(ui, |ui| {
        widgets::aside(ui, "For the goal");
        for goal in top
            .filter(|top| game.goal(top).is_none())
            .chain(game.goals.iter().map(|goal| &goal.name))
        {
            cx.out.on(
                ui.button(goal.as_str()).accessible_name(format!("Write {goal}")),
                LibraryCommand::Write(goal.clone()),
            );
        }
    });
}

fn list(ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
    ui.set_min_width(150.0);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 22.0);
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.7).show(ui, items);
}
