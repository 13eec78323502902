//! Why a character does what it does, from its motives down to its action.

use egui::Ui;

use super::{characters, run::SceneRun};
use crate::{
    cast::{BehaviorChoice, CharacterSnapshot},
    editing::cast::OpenCast,
    ide::{conduct, theme::Tokens, widgets},
    wording::Conduct,
};

pub fn show(ui: &mut Ui, cast: &OpenCast, run: &SceneRun, portrait: &CharacterSnapshot) {
    let title = cast.title(&portrait.actor);
    widgets::section(ui, &format!("Now: {}", portrait.role), |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for gauge in &portrait.motives {
            characters::motive_bar(ui, &title, gauge);
        }
        for layer in &portrait.stack {
            ui.add_space(2.0);
            characters::behavior_tag(ui, &title, layer);
            let with = layer
                .partner
                .as_ref()
                .map(|partner| format!(", with {}", cast.title(partner)))
                .unwrap_or_default();
            widgets::note(
                ui,
                format!(
                    "It is {}{with}. It began because {}.",
                    layer.classification, layer.because
                ),
            );
        }
        if portrait.stack.is_empty() {
            widgets::note(
                ui,
                if portrait.on_stage { "No behavior is under way." } else { "Down or offstage." },
            );
        }
        for name in &portrait.waiting {
            drop(widgets::note(ui, format!("{name} has been cued, and waits.")));
        }
    });
    for choice in portrait.choice.iter().filter(|choice| !choice.weighings.is_empty()) {
        weighing(ui, choice);
    }
    let (actor, stage) = (&portrait.actor, &run.stage);
    let conduct = stage
        .who(actor)
        .and_then(|who| Conduct::in_cast(run.performance.troupe(), actor, &stage.knowledge(who)));
    if let Some(conduct) = conduct.filter(|it| !it.steps.is_empty() || !it.hindered.is_empty()) {
        widgets::section(ui, "Why this action", |ui| conduct::steps(ui, &conduct));
    }
}

fn weighing(ui: &mut Ui, BehaviorChoice { time, chosen, weighings }: &BehaviorChoice) {
    let tokens = Tokens::of(ui);
    widgets::section(ui, &format!("Why {}", chosen.as_deref().unwrap_or("nothing")), |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        widgets::note(ui, format!("Its last draw, at tick {}.", widgets::time(*time)));
        for weighing in weighings {
            let colour =
                if chosen.as_ref() == Some(&weighing.behavior) { tokens.good } else { tokens.weak };
            let chance = format!("{:.0}%", 100.0 * weighing.chance);
            ui.add_space(2.0);
            let name = format!("Chance of {}: {chance}", weighing.behavior);
            characters::bar(ui, name, [&weighing.behavior, &chance], weighing.chance, colour);
            widgets::note(ui, weighing.grounds());
        }
    });
}
