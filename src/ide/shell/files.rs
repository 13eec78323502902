//! The project's files and goals, at the left of the window.

use egui::{Color32, Response, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::worded;
use crate::{
    game::GoalType,
    ide::{
        command::{Command, Desk, Edit, Select, Topic},
        model::Workspace,
        parts::PARTS,
        tables::{self, Errand},
        theme::{ROW, Tokens},
        widgets,
    },
};

pub fn files(ui: &mut Ui, desk: Desk<'_>) {
    widgets::scrolled(ui, "files", |ui| {
        games(ui, desk);
        damaged(ui, desk);
        traces(ui, desk);
        libraries(ui, desk);
        for part in &PARTS {
            (part.files)(ui, desk);
        }
        goals(ui, desk);
        controls(ui, desk);
    });
}

fn games(ui: &mut Ui, Desk { model, out, .. }: Desk<'_>) {
    if model.project.game_names().count() > 1 {
        widgets::section(ui, "Game", |ui| {
            let games = model.project.game_names().map(|name| (name.clone(), name.to_string()));
            let chosen = widgets::menu(ui, "Game", &model.game().name, ui.available_width(), games);
            if let Some(name) = chosen {
                out.send(Select::Game(name));
            }
        });
    }
}

/// A section whose rows lie close together, and reach a little into its margins.
pub fn list(ui: &mut Ui, heading: &str, tools: impl FnOnce(&mut Ui), rows: impl FnOnce(&mut Ui)) {
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        tools(ui);
    };
    widgets::section_with(ui, heading, tools, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        egui::Frame::new().outer_margin(egui::Margin::symmetric(-6, -3)).show(ui, rows);
    });
}

pub fn advise(ui: &mut Ui, advice: &str) {
    egui::Frame::new()
        .inner_margin(egui::Margin::symmetric(6, 3))
        .show(ui, |ui| widgets::note(ui, advice));
}

pub fn file(
    ui: &mut Ui,
    what: &str,
    name: &str,
    (icon, colour): (Icon, Color32),
    selected: bool,
) -> Response {
    widgets::row(ui, &format!("{what} {name}"), selected, ROW, |ui| {
        widgets::icon(ui, icon, colour);
        ui.add(egui::Label::new(name).truncate());
    })
}

pub fn offer_removal(response: &Response, desk: Desk<'_>, removal: impl Into<Command>) {
    response.context_menu(|ui| {
        desk.out.on(widgets::button(ui, Icon::Trash, "Remove from the project"), removal)
    });
}

fn traces(ui: &mut Ui, desk: Desk<'_>) {
    let (Desk { model, out, .. }, tokens) = (desk, Tokens::of(ui));
    let tools = |ui: &mut Ui| {
        out.on(widgets::tool(ui, Icon::Plus, "Record a trace"), Workspace::Demonstrate);
        out.on(
            widgets::tool(ui, Icon::Table, "Import a table of actions"),
            tables::Command::Ask(Errand::ImportTrace),
        );
        if model.project.is_rts() {
            out.on(
                widgets::tool(ui, Icon::Import, "Import a microRTS replay"),
                Topic::Import(None),
            );
        }
    };
    list(ui, "Traces", tools, |ui| {
        let shown = model.workspace.shows_trace();
        for trace in model.project.traces() {
            let selected = shown && model.selection.trace.as_ref() == Some(&trace.path);
            let icon = if trace.unread.is_empty() {
                (Icon::Film, tokens.weak)
            } else {
                (Icon::TriangleAlert, tokens.warning)
            };
            let response = file(ui, "Trace", &trace.name(), icon, selected);
            offer_removal(&response, desk, Edit::RemoveTrace(trace.path.clone()));
            if response.clicked() {
                out.send(Select::Trace(trace.path.clone()));
                if !shown || selected {
                    out.send(Workspace::Annotate);
                }
            }
        }
        if let Some(name) = model.games.recording() {
            let selected = model.workspace == Workspace::Demonstrate;
            out.on(
                file(ui, "Recording", name, (Icon::CircleDot, tokens.bad), selected),
                Workspace::Demonstrate,
            );
        } else if model.study.is_none() {
            let advice = if model.project.is_rts() {
                "Record one, or import a replay."
            } else {
                "Record one, or drop one here."
            };
            advise(ui, advice);
        }
    });
}

fn libraries(ui: &mut Ui, desk: Desk<'_>) {
    let Desk { model, out, .. } = desk;
    let tools =
        |ui: &mut Ui| out.on(widgets::tool(ui, Icon::Plus, "Learn a library"), Topic::Learn);
    list(ui, "Libraries", tools, |ui| {
        let shown = matches!(model.workspace, Workspace::Behaviors | Workspace::Rehearse);
        for library in model.project.libraries() {
            let selected = shown && model.selection.library.as_ref() == Some(&library.path);
            let response = file(
                ui,
                "Library",
                &library.name(),
                (Icon::Workflow, Tokens::of(ui).weak),
                selected,
            );
            offer_removal(&response, desk, Edit::RemoveLibrary(library.path.clone()));
            if response.clicked() {
                out.send(Select::Library(library.path.clone()));
                if !shown || selected {
                    out.send(Workspace::Behaviors);
                }
            }
        }
        if model.reading.is_none() {
            advise(ui, "Learn one from your traces.");
        }
    });
}

fn goals(ui: &mut Ui, desk: Desk<'_>) {
    let Desk { model, out, .. } = desk;
    let tools = |ui: &mut Ui| out.on(widgets::tool(ui, Icon::Plus, "New goal"), Topic::Goal(None));
    list(ui, "Goals", tools, |ui| {
        for goal in &model.game().goals {
            let response = widgets::row(ui, &format!("Goal {}", goal.name), false, ROW, |ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(15.0, 15.0), Sense::hover());
                ui.painter().rect_filled(
                    rect.shrink(3.0),
                    3,
                    Tokens::of(ui).goal(model.game(), &goal.name),
                );
                ui.add(
                    egui::Label::new(goal.name.as_str()).truncate().show_tooltip_when_elided(false),
                );
            });
            let command = Command::Ask(Topic::Goal(Some(goal.name.clone())));
            out.on(response.on_hover_ui(|ui| describe(ui, goal)), command);
        }
        if model.game().goals.is_empty() {
            advise(ui, "Make a goal, to say what actions are for.");
        }
    });
}

fn controls(ui: &mut Ui, Desk { model, out, .. }: Desk<'_>) {
    let keys = model.game_with_controls().actions.iter().filter(|action| action.is_key()).count();
    if keys > 0 {
        list(
            ui,
            "Controls",
            |_| {},
            |ui| {
                let row = file(
                    ui,
                    "Controls:",
                    &widgets::count(keys, "key"),
                    (Icon::Keyboard, Tokens::of(ui).weak),
                    false,
                );
                out.on(row, Topic::Controls);
            },
        );
    }
}

fn describe(ui: &mut Ui, goal: &GoalType) {
    let params: Vec<&str> = goal.params.iter().map(|param| param.name.as_str()).collect();
    ui.strong(format!("{}({})", goal.name, params.join(", ")));
    if !goal.about.is_empty() {
        ui.label(&goal.about);
    }
}

fn damaged(ui: &mut Ui, Desk { model, .. }: Desk<'_>) {
    if !model.project.damaged().is_empty() {
        widgets::section(ui, "Damaged files", |ui| {
            for file in model.project.damaged() {
                widgets::failure(ui, &worded(Some(model), &file.error));
            }
        });
    }
}
