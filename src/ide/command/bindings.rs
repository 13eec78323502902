//! The named commands, which feed the keys, the menus and the palette.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::{Command, Edit, Outbox, Topic};
use crate::ide::{
    model::{Model, Workspace},
    parts::PARTS,
};

pub struct Binding {
    pub label: String,
    pub command: Command,
    pub keys: Option<KeyboardShortcut>,
    /// Where it works; everywhere if empty.
    pub workspaces: &'static [Workspace],
    pub enabled: bool,
}

impl Binding {
    pub fn new(label: impl Into<String>, command: impl Into<Command>) -> Self {
        Self { label: label.into(), command: command.into(), keys: None, workspaces: &[], enabled: true }
    }

    #[must_use]
    pub fn key(self, key: Key) -> Self {
        self.keys(Modifiers::NONE, key)
    }

    #[must_use]
    pub fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { keys: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    #[must_use]
    pub fn within(self, workspaces: &'static [Workspace]) -> Self {
        Self { workspaces, ..self }
    }

    #[must_use]
    pub fn when(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }
}

/// Those that work in the workspace that is shown.
pub fn bindings(model: Option<&Model>) -> Vec<Binding> {
    let ctrl = Modifiers::COMMAND;
    let mut all = vec![
        Binding::new("New project", Topic::NewProject).keys(ctrl, Key::N),
        Binding::new("Open project", Topic::OpenProject).keys(ctrl, Key::O),
        Binding::new("Keys", Topic::Keys).key(Key::F1),
    ];
    let Some(model) = model else { return all };
    let digits = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
    let suiting = Workspace::ALL.into_iter().filter(|workspace| workspace.suits(&model.project));
    all.extend(suiting.zip(digits).map(|(it, digit)| Binding::new(it.label().1, it).keys(ctrl, digit)));
    all.extend([
        Binding::new("Reload from disk", Command::Reload).key(Key::F5),
        Binding::new("Import a replay", Topic::Import(None)).keys(ctrl, Key::I).when(model.project.is_rts()),
        Binding::new("Learn", Topic::Learn).keys(ctrl, Key::L),
        Binding::new("Export", Topic::Export).keys(ctrl, Key::E),
        Binding::new("Undo", Edit::Undo).keys(ctrl, Key::Z),
        Binding::new("Redo", Edit::Redo).keys(ctrl | Modifiers::SHIFT, Key::Z),
    ]);
    all.extend(PARTS.iter().flat_map(|part| (part.bindings)(model)));
    all.retain(|binding| binding.workspaces.is_empty() || binding.workspaces.contains(&model.workspace));
    all
}

/// Sends the commands of the keys that were pressed.
pub fn read_keys(ctx: &Context, model: Option<&Model>, out: &Outbox) {
    if ctx.input(|input| input.events.iter().all(|event| !matches!(event, egui::Event::Key { pressed: true, .. }))) {
        return;
    }
    let mut keyed: Vec<_> =
        bindings(model).into_iter().filter(|it| it.enabled).filter_map(|it| Some((it.keys?, it.command))).collect();
    // A shortcut also matches when Shift or Alt is held besides, so those that name them go first.
    keyed.sort_by_key(|(keys, _)| (!keys.modifiers.shift, !keys.modifiers.alt));
    for (keys, command) in keyed {
        let presses = ctx.input_mut(|input| input.count_and_consume_key(keys.modifiers, keys.logical_key));
        (0..presses).for_each(|_| out.send(command.clone()));
    }
}
