//! The results of a game that has no grid: its levels, the worst first.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use super::{
    ScoresCommand, ScoresState,
    summary::{self, Summary, tint},
};
use crate::{
    ide::{
        command::Outbox,
        context::ViewContext,
        theme::{GAP, ROW, Tokens},
        widgets::{self, count},
    },
    learn::rounded,
    scores::LevelRow,
};

const MOST_LISTED: usize = 50;
const COLUMN: f32 = 96.0;

pub fn show(ui: &mut Ui, cx: ViewContext<'_, ScoresState>, library: &str) {
    let Some(table) = cx.state.level_table() else {
        return summary::unplayed(
            ui,
            library,
            "Check the set-up at the right, and play the levels.",
        );
    };
    if let Some(score) = table.score {
        let levels = count(score.count, "level");
        let summary = Summary {
            mean: score.to_string(),
            spread: format!("The mean of {levels}. The 95% interval is {}.", score.interval()),
            change: table.change.map(|change| (change.mean, change.as_change())),
            hint: "More is better. Click a level to watch it.",
        };
        summary.show(ui, cx, library);
    }
    if let Some(part) = &table.part {
        widgets::note(ui, format!("It played {part}."));
    }
    let lost = table.lost.iter().map(|(level, why)| (format!("level {level}"), why.clone()));
    summary::lost_levels(ui, lost);
    let Some(worst) = table.rows.first() else { return };
    ui.add_space(GAP);
    let watch = widgets::button(ui, Icon::Eye, "Watch the worst level");
    cx.out.on(watch, ScoresCommand::WatchLevel(worst.level));
    ui.add_space(GAP);
    ui.horizontal(|ui| {
        ui.add_space(6.0);
        for heading in ["Worst first", "Score", "Time", "Change"] {
            widgets::cell(ui, COLUMN, RichText::new(heading).small().weak());
        }
    });
    ui.spacing_mut().item_spacing.y = 1.0;
    for level in table.rows.iter().take(MOST_LISTED) {
        row(ui, cx.out, level);
    }
    if table.rows.len() > MOST_LISTED {
        widgets::note(ui, format!("and {} more", table.rows.len() - MOST_LISTED));
    }
}

fn row(ui: &mut Ui, out: &Outbox, &LevelRow { level, score, time, gain }: &LevelRow) {
    let (tokens, score) = (Tokens::of(ui), rounded(score, 3));
    let response = widgets::row(ui, &format!("Level {level}: {score}"), false, ROW, |ui| {
        widgets::cell(ui, COLUMN, format!("Level {level}"));
        widgets::cell(ui, COLUMN, RichText::new(score.to_string()).color(tokens.strong));
        widgets::cell(ui, COLUMN, RichText::new(widgets::time(time)).weak());
        if let Some(gain) = gain.filter(|gain| *gain != 0.0) {
            let text = RichText::new(format!("{:+}", rounded(gain, 3)));
            widgets::cell(ui, COLUMN, text.color(tint(tokens, gain)));
        }
    });
    let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
    out.on(response, ScoresCommand::WatchLevel(level));
}
