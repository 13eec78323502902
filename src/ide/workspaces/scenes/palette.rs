//! Every drawing, to be picked and placed.

use egui::{Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo};

use super::board::EditBoard;
use crate::{
    ide::{
        games::stage::draw,
        theme::{GAP, RADIUS, Tokens},
        widgets,
    },
    sandbox::stage::{Kind, Piece},
};

const TILE: f32 = 38.0;

/// A new thing of this look, as it is usually wanted.
fn template(kind: Kind, look: &str) -> Piece {
    let size = match look {
        _ if kind == Kind::Room => Some([6, 5]),
        "piano" => Some([2, 2]),
        "rug" => Some([3, 2]),
        "fireplace" | "bookshelf" | "stove" | "table" | "counter" | "desk" => Some([2, 1]),
        _ => None,
    };
    let (id, name) = match kind {
        Kind::Room => ("room", "room"),
        Kind::Character => ("character", ""),
        _ => (look, look),
    };
    let (flat, lidless) = (look == "rug", ["table", "counter"].contains(&look));
    Piece { name: name.into(), look: look.into(), size, flat, lidless, ..Piece::new(kind, id) }
}

fn tile(ui: &mut Ui, piece: Piece, EditBoard { brush, is_carried, .. }: &mut EditBoard) {
    let (tokens, chosen) = (Tokens::of(ui), brush.as_ref() == Some(&piece));
    let name = if piece.kind == Kind::Door {
        "door".into()
    } else {
        format!("{} {}", piece.look, piece.kind)
    };
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(TILE), Sense::click_and_drag());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, ui.is_enabled(), chosen, format!("Place {name}"))
    });
    let size = if piece.kind == Kind::Room { Some([3, 3]) } else { piece.size };
    draw::paint_tile(
        ui,
        rect,
        &Piece { size, id: piece.look.as_str().into(), ..piece.clone() }.at([0, 0]).to_entity(),
    );
    if chosen || response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(
            rect,
            RADIUS,
            Stroke::new(2.0, if chosen { tokens.accent } else { tokens.strong }),
            StrokeKind::Outside,
        );
    }
    if response.drag_started() {
        (*brush, *is_carried) = (Some(piece), true);
    } else if response.on_hover_text(name).clicked() {
        *brush = (!chosen).then_some(piece);
        ui.ctx().request_repaint();
    }
}

pub fn show(ui: &mut Ui, board: &mut EditBoard) {
    let kinds = [
        Kind::Room,
        Kind::Door,
        Kind::Character,
        Kind::Seat,
        Kind::Container,
        Kind::Fixture,
        Kind::Prop,
    ];
    let pieces = kinds
        .into_iter()
        .flat_map(|kind| draw::looks(kind).iter().map(move |look| template(kind, look)));
    widgets::scrolled(ui, "palette", |ui| {
        egui::Frame::new().inner_margin(GAP * 1.5).show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP / 2.0);
            ui.horizontal_wrapped(|ui| pieces.for_each(|piece| tile(ui, piece, board)));
        });
    });
}
