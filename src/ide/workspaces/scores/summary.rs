//! The total above the results: the score, its interval, and the change since last time.

use egui::{Color32, RichText, Ui};

use super::{ScoresState, rehearsing};
use crate::ide::{
    context::ViewContext,
    theme::{Tokens, font},
    widgets,
};

pub(super) struct Summary {
    pub mean: String,
    /// The games and the interval, in a sentence or two.
    pub spread: String,
    /// The gain, and the same in words.
    pub change: Option<(f64, String)>,
    /// Shown while there is nothing to compare with.
    pub hint: &'static str,
}

impl Summary {
    pub fn show(self, ui: &mut Ui, cx: ViewContext<'_, ScoresState>, library: &str) {
        let (Self { mean, spread, change, hint }, tokens) = (self, Tokens::of(ui));
        ui.horizontal(|ui| {
            let large = RichText::new(&mean).font(font::bold(30.0)).color(tokens.strong);
            ui.label(large).accessible_name(format!("Score {mean}"));
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(spread);
                match change {
                    Some((gain, words)) => ui.colored_label(
                        tint(tokens, gain),
                        format!("Since the last rehearsal, {words}"),
                    ),
                    None => widgets::aside(ui, hint),
                };
            });
        });
        if cx.state.results_table.as_ref().is_some_and(|table| table.is_stale) {
            let again = rehearsing::command_name(cx.model);
            widgets::warning(
                ui,
                &format!(
                    "{library} has changed since these games. {again} again to see the difference."
                ),
            );
        }
    }
}

pub(super) fn unplayed(ui: &mut Ui, library: &str, advice: &str) {
    widgets::title(ui, format!("{library} has not been rehearsed"));
    widgets::note(ui, advice);
}

pub(super) fn tint(tokens: &Tokens, gain: f64) -> Color32 {
    match gain {
        ..0.0 => tokens.bad,
        0.0 => tokens.weak,
        _ => tokens.good,
    }
}

/// Warns of the levels that gave no score, each given by its name and the reason.
pub(super) fn lost_levels(ui: &mut Ui, mut lost: impl ExactSizeIterator<Item = (String, String)>) {
    let levels = widgets::count(lost.len(), "level");
    if let Some((name, problem)) = lost.next() {
        widgets::warning(ui, &format!("{levels} gave no score. In {name}, {problem}."));
    }
}
