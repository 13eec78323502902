//! What was learned: the script, the hierarchy, and the intervals that they came from.

mod condition;
mod graph;
mod inspector;
mod intervals;
mod script;

use egui::{Panel, Ui};
use lucide_icons::Icon;

pub use condition::{ConditionEditor, Vocabulary};
pub use script::highlighted;

use super::{
    command::{Desk, Topic},
    model::Workspace,
    picture::Camera,
    theme::Tokens,
    view::View,
    widgets,
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Script,
    Hierarchy,
    Intervals,
}

pub const PART: super::parts::Part = super::parts::Part::NONE;

#[derive(Default)]
pub struct State {}

#[derive(Default)]
pub struct BehaviorsView {
    tab: Tab,
    camera: Camera,
    seen_changes: u64,
}

impl BehaviorsView {
    fn toolbar(&mut self, ui: &mut Ui, Desk { model, out, .. }: Desk<'_>) {
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (tab, icon, label) in [
                (Tab::Script, Icon::ScrollText, "Script"),
                (Tab::Hierarchy, Icon::Network, "Hierarchy"),
                (Tab::Intervals, Icon::ChartNoAxesGantt, "Intervals"),
            ] {
                if widgets::tab(ui, icon, label, self.tab == tab).clicked() {
                    (self.tab, self.camera, self.seen_changes) = (tab, Camera::default(), 0);
                }
            }
        };
        widgets::ends(ui, tabs, |ui| {
            if model.reading.is_some() {
                if model.project.is_rts() {
                    out.on(widgets::primary(ui, Icon::Play, "Try it"), Workspace::Rehearse);
                }
                out.on(widgets::button(ui, Icon::Share, "Export…"), Topic::Export);
                out.on(widgets::button(ui, Icon::GraduationCap, "Learn…"), Topic::Learn);
            }
        });
    }
}

impl View for BehaviorsView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        /// What the script's 100 columns take, and the least in which the hierarchy beside it can still be read.
        const WIDTHS: [f32; 2] = [780.0, 480.0];
        widgets::toolbar(ui, "behaviors", |ui| self.toolbar(ui, desk));
        let changes = desk.model.selection.changes;
        let reveal = std::mem::replace(&mut self.seen_changes, changes) != changes;
        widgets::canvas(ui, |ui| match (self.tab, &desk.model.reading) {
            (Tab::Intervals, _) => intervals::show(ui, desk, reveal),
            (_, None) => {
                let advice = "Annotate a trace with goals, or let Playact suggest them, and then learn.";
                widgets::empty(ui, Icon::Workflow, "Nothing learned yet", advice, |ui| match desk.model.study {
                    Some(_) => desk.out.on(widgets::primary(ui, Icon::GraduationCap, "Learn…"), Topic::Learn),
                    None => desk.out.on(widgets::primary(ui, Icon::Film, "Get a trace"), Workspace::Annotate),
                });
            }
            (Tab::Hierarchy, Some(reading)) => graph::show(ui, desk, reading, &mut self.camera),
            (Tab::Script, Some(reading)) => {
                let spare = ui.available_width() - WIDTHS[0];
                if spare >= WIDTHS[1] {
                    let beside = Panel::right(widgets::sized_id(ui, "hierarchy")).frame(Tokens::of(ui).canvas_frame());
                    beside.default_size(spare).show(ui, |ui| graph::show(ui, desk, reading, &mut self.camera));
                }
                script::show(ui, desk, reading, reveal);
            }
        });
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        match self.tab {
            Tab::Intervals => intervals::legend(ui, desk),
            _ => inspector::show(ui, desk),
        }
    }
}
