//! The project's files and goals, at the left of the window.

use egui::{Sense, Ui, vec2};
use lucide_icons::Icon;

use crate::{
    game::GoalType,
    ide::{
        command::{Command, DialogKind, ProjectCommand, Select},
        context::ViewContext,
        file_list::{advise, file, list, offer_changes},
        model::error_text,
        tables::{TableCommand, TableTask},
        theme::{ROW, Tokens},
        widgets,
        workspace::{Workspace, WorkspaceId},
    },
};

pub fn files(ui: &mut Ui, cx: ViewContext<'_>, workspaces: &[Box<dyn Workspace>]) {
    widgets::scrolled(ui, "files", |ui| {
        games(ui, cx);
        damaged(ui, cx);
        traces(ui, cx);
        libraries(ui, cx);
        for workspace in workspaces {
            workspace.list_files(ui, cx);
        }
        goals(ui, cx);
        controls(ui, cx);
    });
}

fn games(ui: &mut Ui, ViewContext { model, out, .. }: ViewContext<'_>) {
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

fn traces(ui: &mut Ui, cx: ViewContext<'_>) {
    let (ViewContext { model, out, .. }, tokens) = (cx, Tokens::of(ui));
    let tools = |ui: &mut Ui| {
        out.on(widgets::tool(ui, Icon::Plus, "Record a trace"), WorkspaceId::DEMONSTRATE);
        out.on(
            widgets::tool(ui, Icon::Table, "Import a table of actions"),
            TableCommand::Ask(TableTask::ImportTrace),
        );
        if model.project.adapter().is_microrts_compatible() {
            out.on(
                widgets::tool(ui, Icon::Import, "Import a microRTS replay"),
                DialogKind::Import(None),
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
            offer_changes(
                &response,
                cx.out,
                &trace.path,
                ProjectCommand::RemoveTrace(trace.path.clone()),
            );
            if response.clicked() {
                out.send(Select::Trace(trace.path.clone()));
                if !shown || selected {
                    out.send(WorkspaceId::ANNOTATE);
                }
            }
        }
        if let Some(name) = model.games.recording() {
            let selected = model.workspace == WorkspaceId::DEMONSTRATE;
            out.on(
                file(ui, "Recording", name, (Icon::CircleDot, tokens.bad), selected),
                WorkspaceId::DEMONSTRATE,
            );
        } else if model.trace_index.is_none() {
            let advice = if model.project.adapter().is_microrts_compatible() {
                "Record one, or import a replay."
            } else {
                "Record one, or drop one here."
            };
            advise(ui, advice);
        }
    });
}

fn libraries(ui: &mut Ui, cx: ViewContext<'_>) {
    let ViewContext { model, out, .. } = cx;
    let tools =
        |ui: &mut Ui| out.on(widgets::tool(ui, Icon::Plus, "Learn a library"), DialogKind::Learn);
    list(ui, "Libraries", tools, |ui| {
        let shown = matches!(model.workspace, WorkspaceId::BEHAVIORS | WorkspaceId::REHEARSE);
        for library in model.project.libraries() {
            let selected = shown && model.selection.library.as_ref() == Some(&library.path);
            let response = file(
                ui,
                "Library",
                &library.name(),
                (Icon::Workflow, Tokens::of(ui).weak),
                selected,
            );
            offer_changes(
                &response,
                cx.out,
                &library.path,
                ProjectCommand::RemoveLibrary(library.path.clone()),
            );
            if response.clicked() {
                out.send(Select::Library(library.path.clone()));
                if !shown || selected {
                    out.send(WorkspaceId::BEHAVIORS);
                }
            }
        }
        if model.library_index.is_none() {
            advise(ui, "Learn one from your traces.");
        }
    });
}

fn goals(ui: &mut Ui, cx: ViewContext<'_>) {
    let ViewContext { model, out, .. } = cx;
    let tools =
        |ui: &mut Ui| out.on(widgets::tool(ui, Icon::Plus, "New goal"), DialogKind::Goal(None));
    list(ui, "Goals", tools, |ui| {
        for goal in model.project.listed_goals() {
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
            let command = Command::Ask(DialogKind::Goal(Some(goal.name.clone())));
            response.context_menu(|ui| {
                if model.project.owns_goal(&goal.name) {
                    out.on(widgets::button(ui, Icon::Pencil, "Rename…"), command.clone());
                }
                out.on(
                    widgets::button(ui, Icon::Copy, "Duplicate"),
                    ProjectCommand::DuplicateGoal(goal.name.clone()),
                );
            });
            out.on(response.on_hover_ui(|ui| describe(ui, goal)), command);
        }
        if model.game().goals.is_empty() {
            advise(ui, "Make a goal, to say what actions are for.");
        }
    });
}

fn controls(ui: &mut Ui, ViewContext { model, out, .. }: ViewContext<'_>) {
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
                out.on(row, DialogKind::Controls);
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

fn damaged(ui: &mut Ui, ViewContext { model, .. }: ViewContext<'_>) {
    if !model.project.damaged().is_empty() {
        widgets::section(ui, "Damaged files", |ui| {
            for file in model.project.damaged() {
                widgets::failure(ui, &error_text(Some(model), &file.error));
            }
        });
    }
}
