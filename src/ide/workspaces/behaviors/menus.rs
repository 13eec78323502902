//! The menus that the graph, the script and the inspector share.

use egui::{Response, ScrollArea, Ui};

use super::commands::{Command, Target};
use crate::{
    editing::expression_slot::Subject,
    ide::{context::Desk, play::Debug, widgets},
    index::Reading,
    library::{Change, Task},
    live::Breakpoint,
};

pub(super) fn on_right_click(
    response: &Response,
    desk: Desk<'_>,
    reading: &Reading,
    target: Target,
) {
    let Some(behavior) = reading.behavior(target.behavior) else { return };
    if response.secondary_clicked() {
        desk.out.send(target.select());
    }
    response.context_menu(|ui| {
        let step = target.step.and_then(|id| behavior.step(id));
        for subject in Subject::all_of(step) {
            let label = format!("Change the {}…", subject.name(step, &reading.library.game));
            desk.out.on(ui.button(label), Command::Choose(target, subject));
        }
        ui.separator();
        let adding = if step.is_some() { "Add a step below" } else { "Add a step" };
        ui.menu_button(adding, |ui| tasks(ui, desk, target)).response.accessible_name(adding);
        for (label, by) in [("Move up", -1), ("Move down", 1)] {
            if let Some(command) = target.shifted(behavior, by) {
                desk.out.on(ui.button(label), command);
            }
        }
        desk.out.on(ui.button("Remove"), Command::Make(target, Change::Remove));
        ui.separator();
        let breakpoint =
            target.step.map_or_else(|| Breakpoint::Goal(behavior.goal.clone()), Breakpoint::Step);
        let is_set = desk.model.games.breakpoints.contains(&breakpoint);
        desk.out
            .on(ui.checkbox(&mut { is_set }, "Pause a rehearsal here"), Debug::Break(breakpoint));
    });
}

/// The items of a menu that adds a step.
pub(super) fn tasks(ui: &mut Ui, desk: Desk<'_>, target: Target) {
    let game = desk.model.game();
    let learned = desk.model.reading.iter().flat_map(|reading| &reading.library.game.actions);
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
                desk.out.on(button, Command::Add(target, task));
            }
        }
    });
}

/// The items of a menu that begins a behavior.
pub(super) fn goals(ui: &mut Ui, desk: Desk<'_>) {
    let game = desk.model.game();
    let top =
        desk.model.reading.iter().flat_map(|reading| &reading.library.top).map(|top| &top.name);
    list(ui, |ui| {
        widgets::aside(ui, "For the goal");
        for goal in top
            .filter(|top| game.goal(top).is_none())
            .chain(game.goals.iter().map(|goal| &goal.name))
        {
            desk.out.on(
                ui.button(goal.as_str()).accessible_name(format!("Write {goal}")),
                Command::Write(goal.clone()),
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
