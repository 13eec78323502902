//! The search field above the table of actions.

use egui::Ui;
use lucide_icons::Icon;

use super::{AnnotateWorkspace, Sheet};
use crate::{
    ide::{annotation::Command, theme::GAP, widgets},
    index::{ActionFilter, Filter},
};

impl AnnotateWorkspace {
    pub(super) fn search_bar(&mut self, ui: &mut Ui, Sheet { desk, study, .. }: Sheet<'_>) {
        const MENU: f32 = 132.0;
        let old = &desk.model.annotate.search.filter;
        let (mut new, mut cleared) = (old.clone(), false);
        ui.spacing_mut().item_spacing.x = GAP / 2.0;
        let fields = |ui: &mut Ui| {
            let hint = old
                .actor
                .as_ref()
                .map_or("Search".into(), |it| format!("Search {}", study.roster.label(it)));
            let width = ui.available_width() - MENU - GAP / 2.0;
            let field = widgets::text_field(ui, "Search actions", &mut new.words, &hint, width);
            if std::mem::take(&mut self.wants_search) {
                field.request_focus();
            }
            let current = ActionFilter::ALL
                .iter()
                .find(|(sort, _)| *sort == old.sort)
                .map_or("", |(_, label)| label);
            let sorts = ActionFilter::ALL.map(|(sort, label)| (sort, label.to_owned()));
            new.sort = widgets::menu(ui, "Show", current, MENU, sorts).unwrap_or(old.sort);
        };
        widgets::ends(ui, fields, |ui| {
            cleared = *old != Filter::default()
                && widgets::tool(ui, Icon::X, "Clear the filter").clicked();
        });
        if cleared || new != *old {
            desk.out.send(Command::Filter(if cleared { Filter::default() } else { new }));
        }
    }
}
