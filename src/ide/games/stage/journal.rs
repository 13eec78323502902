//! What the played character has heard, and the secrets that it has uncovered.

use egui::{Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use crate::{
    ide::{theme::Tokens, widgets},
    live::stage::StageGame,
    sandbox::stage::Passion,
};

pub fn show(ui: &mut Ui, game: &StageGame) {
    widgets::section(ui, "Seen and heard", |ui| {
        if game.journal.is_empty() {
            let about = &game.stage().scene().about;
            widgets::note(ui, format!("{about} Click someone to speak to them.").trim());
        }
        ScrollArea::vertical()
            .id_salt("journal")
            .max_height(96.0)
            .auto_shrink([false, true])
            .stick_to_bottom(true)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                for line in &game.journal {
                    drop(ui.add(Label::new(RichText::new(&**line).size(12.0)).wrap()));
                }
            });
    });
    let (stage, tokens) = (game.stage(), Tokens::of(ui));
    let (found, all) = stage.secrets(game.who);
    let claims = stage.claims(game.who);
    if !claims.is_empty() {
        let tally = |ui: &mut Ui| widgets::aside(ui, format!("{found} of {all} uncovered"));
        widgets::section_with(ui, "Secrets", tally, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for claim in claims {
                let (icon, colour) = if claim.passion == Passion::Loves {
                    (Icon::Heart, tokens.bad)
                } else {
                    (Icon::HeartCrack, tokens.warning)
                };
                let words = |ui: &mut Ui| {
                    widgets::icon(ui, icon, colour);
                    let text = format!(
                        "{} {} {}",
                        stage.title(&claim.who),
                        claim.passion.as_str(),
                        stage.title(&claim.toward)
                    );
                    ui.add(Label::new(text).truncate())
                };
                let source = if claim.source == claim.who {
                    "confessed".into()
                } else {
                    format!("from {}", stage.called(&claim.source))
                };
                widgets::line(ui, words, |ui| widgets::aside(ui, source));
            }
        });
    }
}
