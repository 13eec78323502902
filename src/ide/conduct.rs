//! Why a character that the author does not play does what it does.

use egui::{RichText, Ui};

use super::{play::LiveView, sentence::SentenceView, widgets};
use crate::{game::Name, wording::Conduct};

/// Its steps, and what holds others back.
pub fn steps(ui: &mut Ui, conduct: &Conduct) {
    for (index, (need, sentence)) in conduct.steps.iter().enumerate() {
        widgets::note(ui, need);
        ui.push_id(index, |ui| SentenceView::small(sentence).read_only().show(ui));
    }
    for reason in &conduct.hindered {
        ui.add(egui::Label::new(RichText::new(reason.to_string()).size(12.0)).wrap());
    }
}

pub fn show(ui: &mut Ui, conduct: &Conduct) {
    for line in &conduct.role {
        ui.add(egui::Label::new(RichText::new(line).size(12.0)).wrap());
    }
    steps(ui, conduct);
}

/// A section in which to ask about any of the others while a game is played.
pub fn of_others(ui: &mut Ui, live: &LiveView) {
    ask(ui, live.game().others(), |actor| live.game().conduct_of(actor));
}

/// `others` have their ids and their titles.
pub fn ask(
    ui: &mut Ui,
    others: Vec<(Name, String)>,
    conduct_of: impl Fn(&Name) -> Option<Conduct>,
) {
    if others.is_empty() {
        return;
    }
    widgets::section(ui, "Why the others act", |ui| {
        let id = ui.scope_id().with("asked");
        let asked = ui.data(|data| data.get_temp::<Name>(id));
        let asked = others.iter().find(|(actor, _)| Some(actor) == asked.as_ref());
        let current = asked.map_or("Choose a character…", |(_, title)| title);
        if let Some(actor) =
            widgets::menu(ui, "Ask why", current, ui.available_width(), others.clone())
        {
            ui.data_mut(|data| data.insert_temp(id, actor));
        }
        if let Some(conduct) = asked.and_then(|(actor, _)| conduct_of(actor)) {
            show(ui, &conduct);
        }
    });
}
