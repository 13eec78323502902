//! The search field above the table of actions.

use egui::Ui;
use lucide_icons::Icon;

use super::{AnnotateWorkspace, TraceView};
use crate::{
    ide::{annotation::AnnotationCommand, theme::GAP, widgets},
    index::{ActionCategory, TraceFilter},
};

impl AnnotateWorkspace {
    pub(super) fn search_bar(
        &mut self,
        ui: &mut Ui,
        TraceView { cx, trace_index, .. }: TraceView<'_>,
    ) {
        const MENU: f32 = 132.0;
        let old = &cx.model.annotation.search.filter;
        let (mut new, mut cleared) = (old.clone(), false);
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        let fields = |ui: &mut Ui| {
            let hint = old
                .actor
                .as_ref()
                .map_or("Search".into(), |it| format!("Search {}", trace_index.labels.label(it)));
            let width = ui.available_width() - MENU - GAP / 2.0;
            let field = widgets::text_field(ui, "Search actions", &mut new.words, &hint, width);
            if std::mem::take(&mut self.wants_search) {
                field.request_focus();
            }
            let current = ActionCategory::ALL
                .iter()
                .find(|(category, _)| *category == old.category)
                .map_or("", |(_, label)| label);
            let categories =
                ActionCategory::ALL.map(|(category, label)| (category, label.to_owned()));
            new.category =
                widgets::menu(ui, "Show", current, MENU, categories).unwrap_or(old.category);
        };
        widgets::ends(ui, fields, |ui| {
            cleared = *old != TraceFilter::default()
                && widgets::tool(ui, Icon::X, "Clear the filter").clicked();
        });
        if cleared || new != *old {
            cx.out.send(AnnotationCommand::Filter(if cleared {
                TraceFilter::default()
            } else {
                new
            }));
        }
    }
}
