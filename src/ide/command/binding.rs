//! A command with a name, as the menus, the palette and the keys offer it.

use egui::{Context, Key, KeyboardShortcut, ModifierNames, Modifiers};

use super::Command;
use crate::ide::workspace::WorkspaceId;

pub struct Binding {
    pub label: String,
    pub command: Command,
    pub keys: Option<KeyboardShortcut>,
    /// Where it works; everywhere if empty.
    pub workspaces: &'static [WorkspaceId],
    pub enabled: bool,
    pub menu: Menu,
    /// A separator is drawn above it in the menu.
    pub starts_group: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    Project,
    Edit,
    View,
    /// What the workspace that is shown offers.
    Tools,
    Help,
}

impl Binding {
    pub fn new(label: impl Into<String>, command: impl Into<Command>) -> Self {
        let (label, command) = (label.into(), command.into());
        Self {
            label,
            command,
            keys: None,
            workspaces: &[],
            enabled: true,
            menu: Menu::Tools,
            starts_group: false,
        }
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
    pub fn within(self, workspaces: &'static [WorkspaceId]) -> Self {
        Self { workspaces, ..self }
    }

    #[must_use]
    pub fn when(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }
}

/// A binding's keys as they are printed on the keyboard, or nothing.
pub fn keys_text(ctx: &Context, binding: &Binding) -> String {
    let text = binding
        .keys
        .map(|keys| keys.format(&ModifierNames::NAMES, ctx.os().is_mac()))
        .unwrap_or_default();
    let symbols = [
        ("OpenBracket", "["),
        ("CloseBracket", "]"),
        ("Period", "."),
        ("Comma", ","),
        ("Minus", "-"),
        ("Plus", "+"),
    ];
    symbols.into_iter().fold(text, |text, (name, symbol)| text.replace(name, symbol))
}
