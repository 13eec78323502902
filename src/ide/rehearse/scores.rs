//! How the library fares on every map. Any of the games can be watched.

use egui::{Button, RichText, Ui};
use lucide_icons::Icon;

use crate::{
    ide::{
        arena,
        command::{Desk, Play, Work},
        model::Reading,
        theme::Tokens,
        widgets,
    },
    sandbox::rts::{Finish, Played},
};

pub fn show(ui: &mut Ui, desk: Desk<'_>, reading: &Reading) {
    let Desk { model, out, .. } = desk;
    let scores = model.scores.as_ref();
    let scores = scores
        .filter(|it| std::sync::Arc::ptr_eq(&it.library, &reading.library) && it.opponent == model.setup().opponent);
    widgets::section(ui, "Every map", |ui| {
        let Some(scores) = scores else {
            widgets::note(ui, "Play this opponent on all maps and from both sides, without watching.");
            return out.on(widgets::button(ui, Icon::LayoutGrid, "Play every map"), Work::Rehearse);
        };
        let won = scores.games.iter().filter(|game| game.result == Finish::Win).count();
        widgets::note(
            ui,
            format!("Won {won} of {}, as player 0 and as player 1. Click a game to watch it.", scores.games.len()),
        );
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
        ui.spacing_mut().interact_size.y = 22.0;
        for sides in scores.games.chunk_by(|a, b| a.map == b.map) {
            let name = |ui: &mut Ui| ui.add(egui::Label::new(arena::map_name(&sides[0].map)).truncate());
            widgets::line(ui, name, |ui| sides.iter().rev().for_each(|game| cell(ui, desk, game)));
        }
    });
}

fn cell(ui: &mut Ui, Desk { out, .. }: Desk<'_>, game: &Played) {
    let (_, colour, word) = arena::outcome(game.result, Tokens::of(ui));
    let name = format!("{word} on {} as player {}, at cycle {}", arena::map_name(&game.map), game.side, game.cycles);
    let button = Button::new(RichText::new(word).small().color(colour)).fill(Tokens::of(ui).wash(colour));
    if ui.add(button.min_size(egui::vec2(56.0, 0.0))).accessible_name(&name).on_hover_text(name).clicked() {
        for play in [Play::Map(game.map.clone().into()), Play::Side(game.side), Play::Run] {
            out.send(play);
        }
    }
}
