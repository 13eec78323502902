//! The parts of a form that only a character has.

use egui::{Color32, Slider, Ui};
use lucide_icons::Icon;

use super::{fields, script};
use crate::{
    ide::{
        context::ViewContext,
        games::stage::draw,
        theme::{ROW, Tokens},
        widgets,
    },
    sandbox::stage::{Kind, Passion, Piece, Scene},
};

pub fn sections(ui: &mut Ui, cx: ViewContext<'_>, scene: &Scene, piece: &mut Piece) {
    widgets::section(ui, "Colours", |ui| colours(ui, piece));
    widgets::section(ui, "Feelings", |ui| feelings(ui, scene, piece));
    widgets::section(ui, "Known only to itself", |ui| {
        fields::record(ui, "private attribute", scene, &mut piece.private)
    });
    widgets::section(ui, "Knows of", |ui| {
        fields::references(ui, "Add to what it knows", scene, &mut piece.knows)
    });
    widgets::section(ui, "Script", |ui| script::lines(ui, cx, scene, piece));
}

fn colours(ui: &mut Ui, piece: &mut Piece) {
    let likeness = piece.to_entity();
    let before = draw::colours(draw::StageEntity(&likeness))
        .map(|colour: Color32| [colour.r(), colour.g(), colour.b()]);
    let mut colours = before;
    ui.horizontal(|ui| {
        draw::portrait(ui, &likeness, ROW * 2.0);
        for (name, colour) in ["Clothes", "Hair", "Skin"].into_iter().zip(&mut colours) {
            ui.vertical(|ui| {
                widgets::aside(ui, name);
                ui.color_edit_button_srgb(colour).accessible_name(format!("{name} colour"));
            });
        }
    });
    if colours != before {
        piece.colours = colours
            .iter()
            .map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"))
            .collect();
    }
}

fn feelings(ui: &mut Ui, scene: &Scene, piece: &mut Piece) {
    let tokens = Tokens::of(ui);
    if scene.of_kind(Kind::Character).nth(1).is_none() {
        widgets::note(ui, "Place another character to have feelings for.");
    }
    for other in scene.of_kind(Kind::Character).filter(|other| other.id != piece.id) {
        let (title, mut feeling) =
            (scene.label(other), piece.feelings.get(&other.id).copied().unwrap_or(0));
        let changed = widgets::field(ui, &title, |ui, width| {
            ui.spacing_mut().slider_width = (width - 82.0).max(30.0);
            let slider =
                Slider::new(&mut feeling, -100..=100).clamping(egui::SliderClamping::Edits);
            let changed =
                ui.add(slider).accessible_name(format!("Feeling toward {title}")).changed();
            match Passion::of(feeling) {
                Some(Passion::Loves) => {
                    drop(widgets::icon(ui, Icon::Heart, tokens.bad).on_hover_text("Loves"))
                }
                Some(Passion::Hates) => {
                    drop(widgets::icon(ui, Icon::HeartCrack, tokens.warning).on_hover_text("Hates"))
                }
                None => {}
            }
            changed
        });
        match (changed, feeling) {
            (true, 0) => drop(piece.feelings.remove(&other.id)),
            (true, _) => drop(piece.feelings.insert(other.id.clone(), feeling)),
            (false, _) => {}
        }
    }
}
