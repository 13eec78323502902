//! The named commands, which feed the keys, the menus and the palette.

use egui::{Context, Key, Modifiers};

use super::settings::Settings;
use crate::ide::{
    command::{Binding, Command, DialogKind, Lesson, Menu, Outbox, PlayCommand, ProjectCommand},
    model::Model,
    pins, play, tables, timeline,
    workspace::Workspace,
};

/// The bindings that work in the workspace that is shown.
pub fn bindings(
    model: Option<&Model>,
    workspaces: &[Box<dyn Workspace>],
    settings: &Settings,
) -> Vec<Binding> {
    let mut all = Vec::new();
    let parts = model
        .into_iter()
        .flat_map(|model| tool_groups(model, workspaces))
        .map(|group| (Menu::Tools, group));
    for (menu, mut group) in shell_groups(model, settings).into_iter().chain(parts) {
        group.retain(|it| {
            it.workspaces.is_empty()
                || model.is_some_and(|model| it.workspaces.contains(&model.workspace))
        });
        all.extend(group.into_iter().enumerate().map(|(index, it)| Binding {
            menu,
            starts_group: index == 0,
            ..it
        }));
    }
    all
}

/// The running game's and the shown workspace's come first, and then those of the shared panels.
fn tool_groups(model: &Model, workspaces: &[Box<dyn Workspace>]) -> Vec<Vec<Binding>> {
    let of_workspaces = |is_shown: bool| {
        let chosen =
            workspaces.iter().filter(move |it| (it.tab().id == model.workspace) == is_shown);
        chosen.map(|workspace| workspace.bindings(model))
    };
    let panels = [timeline::bindings(model), pins::bindings(model)];
    [play::bindings(model)]
        .into_iter()
        .chain(of_workspaces(true))
        .chain(panels)
        .chain(of_workspaces(false))
        .collect()
}

fn shell_groups(model: Option<&Model>, settings: &Settings) -> Vec<(Menu, Vec<Binding>)> {
    let (ctrl, project) = (Modifiers::COMMAND, model.map(|model| &model.project));
    let digits = [
        Key::Num1,
        Key::Num2,
        Key::Num3,
        Key::Num4,
        Key::Num5,
        Key::Num6,
        Key::Num7,
        Key::Num8,
        Key::Num9,
    ];
    let workspaces = model.into_iter().flat_map(Model::tabs);
    let workspaces = workspaces
        .zip(digits)
        .map(|(it, key)| Binding::new(format!("Go to {}", it.id.name), it.id).keys(ctrl, key));
    let recent = settings
        .recent
        .iter()
        .filter(|folder| project.is_none_or(|project| project.folder() != *folder));
    let recent = recent.map(|folder| {
        let name = folder.file_name().unwrap_or(folder.as_os_str()).display();
        Binding::new(format!("Open recent: {name}"), Command::OpenProject(folder.clone()))
    });
    let travel = |verb: &str, label: Option<&str>, edit| {
        Binding::new(label.map_or(verb.into(), |label| format!("{verb} {label}")), edit)
            .when(label.is_some())
    };
    let opening = vec![
        Binding::new("New project", DialogKind::NewProject).keys(ctrl, Key::N),
        Binding::new("Open project", DialogKind::OpenProject).keys(ctrl, Key::O),
        Binding::new("Open the sample project", Command::OpenSample),
    ];
    let work = vec![
        Binding::new("Import a replay", DialogKind::Import(None))
            .keys(ctrl, Key::I)
            .when(project.is_some_and(|it| it.adapter().is_microrts_compatible())),
        Binding::new("Learn", DialogKind::Learn)
            .keys(ctrl, Key::L)
            .when(model.is_some_and(|it| it.selection.trace.is_some())),
        Binding::new("Export", DialogKind::Export)
            .keys(ctrl, Key::E)
            .when(model.is_some_and(|it| it.library_index.is_some())),
    ];
    let disk = vec![
        Binding::new("Save now", ProjectCommand::SaveAgain)
            .keys(ctrl, Key::S)
            .when(model.is_some()),
        Binding::new("Reload from disk", Command::Reload).key(Key::F5).when(model.is_some()),
        Binding::new("Quit", Command::Quit).keys(ctrl, Key::Q),
    ];
    let undo = match model.and_then(Model::live).filter(|live| live.take.is_some()) {
        Some(live) => {
            Binding::new("Undo the last order", PlayCommand::UndoOrder).when(live.can_undo_order())
        }
        None => travel("Undo", project.and_then(|it| it.undo_label()), ProjectCommand::Undo),
    };
    let history = vec![
        undo.keys(ctrl, Key::Z),
        travel("Redo", project.and_then(|it| it.redo_label()), ProjectCommand::Redo)
            .keys(ctrl | Modifiers::SHIFT, Key::Z),
        Binding::new("History", DialogKind::History).when(model.is_some()),
    ];
    let looks = vec![
        Binding::new("Switch between dark and light", Command::ToggleTheme),
        Binding::new("Larger", Command::Rescale(1)).keys(ctrl, Key::Plus),
        Binding::new("Smaller", Command::Rescale(-1)).keys(ctrl, Key::Minus),
        Binding::new("Usual size", Command::Rescale(0)).keys(ctrl, Key::Num0),
        Binding::new("Put the panels back", Command::ResetPanels).when(model.is_some()),
    ];
    let help = vec![
        Binding::new("Find a command", Command::Palette).keys(ctrl, Key::P),
        Binding::new("Guide and reference", DialogKind::Manual).keys(Modifiers::SHIFT, Key::F1),
        Binding::new("Teach a first behavior", Command::Guide(Some(Lesson::First))),
        Binding::new("Teach with the keys", Command::Guide(Some(Lesson::Keys))),
        Binding::new("Keys", DialogKind::Keys).key(Key::F1),
    ];
    vec![
        (Menu::Project, opening),
        (Menu::Project, recent.collect()),
        (Menu::Project, work),
        (Menu::Project, tables::bindings(model)),
        (Menu::Project, disk),
        (Menu::Edit, history),
        (
            Menu::Edit,
            vec![
                Binding::new("Make a goal", DialogKind::Goal(None)).when(model.is_some()),
                Binding::new("Actions and controls", DialogKind::Controls).when(model.is_some()),
            ],
        ),
        (Menu::View, workspaces.collect()),
        (Menu::View, looks),
        (Menu::Help, help),
    ]
}

/// Sends the commands of the keys that were pressed.
pub fn read_keys(ctx: &Context, bindings: &dyn Fn() -> Vec<Binding>, out: &Outbox) {
    if ctx.input(|input| {
        input.events.iter().all(|event| !matches!(event, egui::Event::Key { pressed: true, .. }))
    }) {
        return;
    }
    // On many keyboards the plus is the equals key with Shift.
    if ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Equals)) {
        out.send(Command::Rescale(1));
    }
    // A text field has its own undo, and needs the letters.
    let is_typing = ctx.text_edit_focused();
    let mut keyed: Vec<_> = bindings()
        .into_iter()
        .filter(|it| it.enabled && !(is_typing && matches!(it.menu, Menu::Edit | Menu::Tools)))
        .filter_map(|it| Some((it.keys?, it.command)))
        .collect();
    // A shortcut also matches when Shift or Alt is held besides, so those that name them go first.
    keyed.sort_by_key(|(keys, _)| (!keys.modifiers.shift, !keys.modifiers.alt));
    for (keys, command) in keyed {
        let count = |key| ctx.input_mut(|input| input.count_and_consume_key(keys.modifiers, key));
        // The key that a Mac calls "delete" is Backspace.
        let is_delete = keys.logical_key == Key::Delete && ctx.os().is_mac() && !is_typing;
        let presses = count(keys.logical_key) + if is_delete { count(Key::Backspace) } else { 0 };
        for _ in 0..presses {
            out.send(command.clone());
        }
    }
}
