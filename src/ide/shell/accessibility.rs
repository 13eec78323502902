//! Fixes what egui_dock offers to screen readers and to the keyboard. Its dividers have no name.
//! Beside a hidden tab bar it keeps controls for showing that bar, which here have no size and no
//! use.

use egui::{Context, Event, FocusDirection, Key, Role};

pub struct DockNames;

impl egui::Plugin for DockNames {
    fn debug_name(&self) -> &'static str {
        "dock names"
    }

    fn output_hook(&mut self, _: &Context, output: &mut egui::FullOutput) {
        for (_, node) in
            output.platform_output.accesskit_update.iter_mut().flat_map(|update| &mut update.nodes)
        {
            if node.role() == Role::Splitter && node.label().is_none() {
                node.set_label("Divider between panels");
            } else if node.role() == Role::Button
                && node
                    .bounds()
                    .is_some_and(|bounds| bounds.width() == 0.0 && bounds.height() == 0.0)
            {
                node.set_role(Role::GenericContainer);
                node.clear_label();
                node.set_hidden();
            }
        }
    }
}

#[derive(Default)]
pub struct FocusSkipper {
    /// The last Tab was with Shift.
    goes_back: bool,
}

impl FocusSkipper {
    /// Moves the keyboard on from a control that has no size. Call it before the dock is laid out.
    pub fn skip_empty_controls(&mut self, ctx: &Context) {
        let tab = |event: &Event| match event {
            Event::Key { key: Key::Tab, pressed: true, modifiers, .. } => Some(modifiers.shift),
            _ => None,
        };
        self.goes_back =
            ctx.input(|input| input.events.iter().find_map(tab)).unwrap_or(self.goes_back);
        let focused = ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id));
        if focused.is_some_and(|control| control.rect.height() == 0.0) {
            let onward =
                if self.goes_back { FocusDirection::Previous } else { FocusDirection::Next };
            ctx.memory_mut(|memory| memory.move_focus(onward));
            ctx.request_repaint();
        }
    }
}
