//! The behavior before and after a correction was learned.

use egui::Ui;
use lucide_icons::Icon;

use crate::{
    ide::{context::Version, model::Model, theme::Tokens, widgets},
    library::Library,
    wording::{StepChange, changes},
};

#[derive(Default)]
pub struct CorrectionReport {
    /// The library from before the last correction that was reported on.
    before: Option<Version<Library>>,
    /// `None` once the author has closed it.
    changes: Option<Vec<StepChange>>,
}

impl CorrectionReport {
    pub fn refresh(&mut self, model: &Model) {
        let Some((before, now)) =
            model.games.before_correction.as_ref().zip(model.library_index.as_ref())
        else {
            return *self = Self::default();
        };
        let version = Some(Version::of(before));
        if self.before != version && !model.annotation.relearning.stale {
            *self = Self { before: version, changes: Some(changes(before, &now.library)) };
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let Some(changes) = &self.changes else { return };
        let (tokens, mut is_closed) = (Tokens::of(ui), false);
        let close =
            |ui: &mut Ui| is_closed = widgets::tool(ui, Icon::X, "Close what changed").clicked();
        widgets::section_with(ui, "What your correction changed", close, |ui| {
            if changes.is_empty() {
                widgets::note(
                    ui,
                    "No step reads differently. If the library still errs, show it once more.",
                );
            }
            for own in changes.chunk_by(|a, b| a.heading == b.heading) {
                widgets::note(ui, &own[0].heading);
                for StepChange { before, after, .. } in own {
                    let (old, new) = if before.is_some() && after.is_some() {
                        ("Before", "After")
                    } else {
                        ("Removed", "New")
                    };
                    if let Some(before) = before {
                        widgets::callout(ui, Icon::Minus, tokens.bad, &format!("{old}: {before}"));
                    }
                    if let Some(after) = after {
                        widgets::callout(ui, Icon::Plus, tokens.good, &format!("{new}: {after}"));
                    }
                }
            }
        });
        self.changes.take_if(|_| is_closed);
    }
}
