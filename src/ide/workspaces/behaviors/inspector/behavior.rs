//! A behavior's name, its conditions, and the cases that it is drawn from.

use egui::{Popup, ScrollArea, Ui};
use lucide_icons::Icon;

use super::{part, text_setting, warnings};
use crate::{
    ide::{
        command::Select,
        context::ViewContext,
        theme::{ROW, Tokens},
        widgets,
        workspace::WorkspaceId,
        workspaces::behaviors::{
            commands::{LibraryCommand, Target},
            menus,
        },
    },
    index::LibraryIndex,
    library::ExpressionSlot,
    library::{Behavior, Case, Change},
    trace::{ActionId, Status},
};

pub(super) fn show(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    behavior: &Behavior,
) {
    let (target, game) =
        (Target { behavior: behavior.id, step: None }, &library_index.library.game);
    let make = |change| cx.out.send(LibraryCommand::Make(target, change));
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        cx.out.on(
            widgets::tool(ui, Icon::Trash, "Remove the behavior"),
            LibraryCommand::Make(target, Change::Remove),
        );
        Popup::menu(&widgets::tool(ui, Icon::Plus, "Add a step"))
            .show(|ui| menus::tasks(ui, cx, target));
    };
    widgets::section_with(ui, "Behavior", tools, |ui| {
        widgets::chip(
            ui,
            &crate::game::capitalised(&library_index.glossary().goal(&behavior.goal)),
            Tokens::of(ui).goal(game, &behavior.goal),
            Status::Authored,
        );
        if let Some(success) = game.goal(&behavior.goal).and_then(|goal| goal.success.as_ref()) {
            let success = library_index.glossary().within(behavior, None).condition(success);
            widgets::note(ui, format!("Its goal is met when {success}."));
        }
        warnings(ui, cx, library_index, target);
        ui.spacing_mut().item_spacing.y = 2.0;
        if let Some(name) = text_setting(ui, "Name", behavior.id, &behavior.name) {
            make(Change::Name(name));
        }
        if let Some(note) = text_setting(ui, "Comment", behavior.id, &behavior.note) {
            make(Change::Note(note));
        }
        for slot in ExpressionSlot::all_of(None) {
            part(ui, cx, library_index, target, slot);
        }
        let has_rules = behavior.steps.iter().any(|step| step.repeats());
        if !has_rules
            && ui.checkbox(&mut { behavior.team }, "Any actor may take any step").changed()
        {
            make(Change::Team(!behavior.team));
        }
        if ui.checkbox(&mut { behavior.ends_early }, "It is over when its steps are").changed() {
            make(Change::EndsEarly(!behavior.ends_early));
        }
    });
    cases(ui, cx, library_index, behavior);
}

/// Its own, and those of its goal that no behavior has.
fn cases(ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex, behavior: &Behavior) {
    let (library, off) = (&library_index.library, library_index.library.cases_off());
    let cases = library_index.cases_of(behavior);
    if cases.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(cases.len(), "case"), |ui| {
        widgets::note(ui, "Untick one that was badly shown, and it is learned again without it.");
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().max_height(ROW * 8.0).min_scrolled_height(ROW * 8.0);
        list.show_rows(ui, ROW, cases.len(), |ui, rows| {
            for case in cases[rows].iter().map(|index| &library.cases[*index]) {
                let on = !off.contains(&case.id);
                let switch = |ui: &mut Ui| {
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                    let label =
                        format!("{} at {}", case.start.trace, widgets::time(case.start.time));
                    let ticked =
                        ui.checkbox(&mut { on }, label).accessible_name(format!("Case {case}"));
                    cx.out.on(
                        ticked.on_hover_text(case.to_string()),
                        LibraryCommand::SwitchCase { case: case.id, on: !on },
                    );
                };
                widgets::line(ui, switch, |ui| show_case(ui, cx, case));
            }
        });
    });
}

fn show_case(ui: &mut Ui, cx: ViewContext<'_>, case: &Case) {
    let trace =
        cx.model.project.traces().find(|trace| case.start.trace == trace.content.name.as_str());
    if let Some(trace) = trace
        && widgets::tool_with_tip(ui, Icon::Eye, &format!("Show {case}"), "Show it in its trace")
            .clicked()
    {
        cx.out.send(Select::Trace(trace.path.clone()));
        cx.out.send(Select::Actions(
            case.steps.iter().map(|step| ActionId(step.moment.action)).collect(),
        ));
        cx.out.send(WorkspaceId::ANNOTATE);
    }
}
