//! The balance of endings: its weight, each ending's wanted share, and the shares that stories get.

use egui::Ui;

use super::{DramaState, measuring::PreviewResult};
use crate::{
    drama::{DramaFile, balance},
    editing::drama::DramaEdit,
    ide::{context::ViewContext, widgets},
};

/// Shows nothing for a drama with only one ending. `played` may be of an earlier version.
pub(super) fn show(
    ui: &mut Ui,
    cx: ViewContext<'_, DramaState>,
    file: &DramaFile,
    played: Option<&PreviewResult>,
) {
    let endings = || file.points.iter().enumerate().filter(|(_, point)| point.ending);
    if endings().count() < 2 {
        return;
    }
    widgets::section(ui, "Balance of endings", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let slider = |ui: &mut Ui, shown: &str, label: &str, value: f64| {
            let row = ui.horizontal(|ui| {
                widgets::cell(ui, 92.0, shown);
                widgets::slider(ui, label, value, 0.0..=10.0, 0.5)
            });
            row.inner
        };
        let weight = file.weights.ending_balance;
        if let Some(moved) = slider(ui, "Weight", "Weight of the balance of endings", weight) {
            let change = |file: &mut DramaFile| file.weights.ending_balance = moved;
            cx.out.send(DramaEdit::new("weigh the endings", file, change).joining_last_edit());
        }
        widgets::note(ui, "With a weight, the manager keeps the endings in the ratio below.");
        for (index, point) in endings() {
            let (name, label) = (&point.name, format!("Share of {}", point.name));
            if let Some(moved) = slider(ui, name, &label, point.wanted_share()) {
                let change = |file: &mut DramaFile| file.points[index].share = Some(moved);
                let edit = DramaEdit::new(format!("set the share of {name}"), file, change);
                cx.out.send(edit.joining_last_edit());
            }
            let Some(PreviewResult { drama, endings: [none, managed], .. }) = played else {
                continue;
            };
            let mut pairs = none.iter().zip(managed);
            if let Some((none, managed)) = pairs.find(|(it, _)| drama.point_name(it.point) == name)
            {
                let [wanted, none, managed] =
                    [none.wanted, none.found, managed.found].map(|share| 100.0 * share);
                let words =
                    format!("{wanted:.0}% wanted, {managed:.0}% managed, {none:.0}% without");
                widgets::note(ui, words);
            }
        }
        if let Some(PreviewResult { endings: [none, managed], .. }) = played {
            let (none, managed) = (balance(none), balance(managed));
            ui.label(format!("Balance {managed:.2}, or {none:.2} with no manager"));
        }
    });
}
