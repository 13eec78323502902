//! What can be done to a marked stretch, or to what was right-clicked.

use std::ops::Range;

use egui::{
    Align, Button, Layout, Modifiers, Popup, PopupAnchor, PopupCloseBehavior, Pos2, ScrollArea, Ui,
};
use lucide_icons::Icon;

use super::{GOAL_KEYS, Probe, TimelineCommand};
use crate::{
    editing::bars::{Edge, next_like},
    ide::{
        annotation::AnnotationCommand,
        command::{Command, Select},
        context::ViewContext,
        theme::Tokens,
        widgets,
    },
    index::TraceIndex,
    learn::Interval,
};

pub struct ContextMenu {
    pub at: Pos2,
    /// The time at which it was opened.
    pub time: f64,
    pub stretch: Option<Range<f64>>,
}

impl ContextMenu {
    /// Shows the menu. Returns it while it is open, and `None` once it is closed.
    pub fn show(self, ui: &Ui, cx: ViewContext<'_>, trace_index: &TraceIndex) -> Option<Self> {
        let mut open = true;
        let popup = Popup::new(
            ui.make_persistent_id("menu"),
            ui.ctx().clone(),
            PopupAnchor::Position(self.at),
            ui.layer_id(),
        );
        let popup = popup
            .layout(Layout::top_down_justified(Align::Min))
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.open_bool(&mut open).width(250.0).show(|ui| {
            ui.set_max_width(250.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().button_padding.x = 7.0;
            match cx.model.selection.interval.zip(cx.model.selected_interval()) {
                Some((index, interval)) => self.of_bar(ui, cx, trace_index, index, interval),
                None => self.of_actions(ui, cx),
            }
        });
        open.then_some(self)
    }

    fn of_bar(
        &self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        trace_index: &TraceIndex,
        index: usize,
        interval: &Interval,
    ) {
        use AnnotationCommand::{Accept, ChangeBar, Delete, Merge, Reject, Split};
        let game = cx.model.game();
        heading(ui, trace_index.labels.call(game, &interval.goal));
        if trace_index.suggested_intervals.binary_search(&index).is_ok() {
            item(ui, cx, Icon::Check, "Accept", "A", Accept);
            item(ui, cx, Icon::X, "Reject", "X", Reject);
        } else {
            item(ui, cx, Icon::X, "Remove", "Delete", Delete);
        }
        item(ui, cx, Icon::Pencil, "Change…", "", ChangeBar);
        if interval.actions.len() > 1 && game.root_goal().as_ref() != Some(&interval.goal) {
            item(ui, cx, Icon::Scissors, "Split here", "S", Split(Some(self.time)));
        }
        if let Some(next) = next_like(trace_index, index) {
            item(
                ui,
                cx,
                Icon::Merge,
                &format!("Merge with {}", trace_index.labels.call(game, &next.goal)),
                "M",
                Merge,
            );
        }
        if let Some(success) = game.goal(&interval.goal.name).and_then(|goal| goal.success.clone())
        {
            let probe = Probe::new(format!("{} is met", interval.goal.name), success);
            let probe = Probe { goal: Some(interval.goal.name.clone()), ..probe };
            item(
                ui,
                cx,
                Icon::ScanSearch,
                "Show where it is met",
                "",
                TimelineCommand::Probe(Some(probe)),
            );
        }
    }

    fn of_actions(&self, ui: &mut Ui, cx: ViewContext<'_>) {
        use AnnotationCommand::{DropActions, Give, Keep, Trim};
        let (game, chosen) = (cx.model.game(), cx.model.selection.actions.len());
        if chosen > 0 {
            let actions = widgets::count(chosen, "action");
            heading(ui, format!("The goal of {actions}"));
            ScrollArea::vertical().max_height(270.0).show(ui, |ui| {
                for (index, goal) in cx.model.project.listed_goals().into_iter().enumerate() {
                    let (key, name) =
                        (GOAL_KEYS.get(index), format!("Annotate with {}", goal.name));
                    let mark =
                        widgets::mark(Icon::Tag).color(Tokens::of(ui).goal(game, &goal.name));
                    let button = Button::new((mark, goal.name.as_str()))
                        .shortcut_text(key.map_or("", |key| key.name()));
                    let clicked = ui
                        .add(button.frame_when_inactive(false).truncate())
                        .accessible_name(name)
                        .clicked();
                    // While a menu is open, the window's own keys are not read.
                    if clicked
                        || key.is_some_and(|key| {
                            ui.input_mut(|input| input.consume_key(Modifiers::NONE, *key))
                        })
                    {
                        cx.out.send(Give(goal.name.clone()));
                        ui.close();
                    }
                }
            });
            ui.separator();
            item(ui, cx, Icon::Trash, &format!("Drop {actions}"), "Delete", DropActions);
        }
        if let Some(stretch) = &self.stretch {
            item(ui, cx, Icon::Crop, "Trim to this stretch", "", Keep(stretch.clone()));
            return;
        }
        for (icon, label, edge) in [
            (Icon::ArrowRightToLine, "Trim all before here", Edge::Start),
            (Icon::ArrowLeftToLine, "Trim all after here", Edge::End),
        ] {
            if item(ui, cx, icon, label, "", Select::Time(self.time)) {
                cx.out.send(Trim(edge));
            }
        }
    }
}

fn heading(ui: &mut Ui, text: String) {
    egui::Frame::new()
        .inner_margin(egui::Margin::symmetric(7, 3))
        .show(ui, |ui| widgets::aside(ui, text));
}

fn item(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    icon: Icon,
    label: &str,
    key: &str,
    command: impl Into<Command>,
) -> bool {
    let button = Button::new((widgets::mark(icon), label))
        .shortcut_text(key)
        .frame_when_inactive(false)
        .truncate();
    let pressed = egui::Key::from_name(key)
        .is_some_and(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    let chosen = ui.add(button).accessible_name(label).clicked() || pressed;
    if chosen {
        cx.out.send(command);
        ui.close();
    }
    chosen
}
