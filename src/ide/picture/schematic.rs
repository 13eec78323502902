//! A drawing of a game that Playact knows nothing about, drawn from its entities alone.

use egui::{Color32, Pos2, Rect, Vec2, pos2, vec2};
use lucide_icons::Icon;

use super::{Drawing, EntityAnchor, Figure, Pen, rts, to_pos2};
use crate::{
    game::{Entity, Game, State, Value},
    ide::theme::{Tokens, rgb},
    index::EntityLabels,
};

/// For kinds that have no icon of their name.
const SHAPES: [Icon; 6] =
    [Icon::Box, Icon::Hexagon, Icon::Triangle, Icon::Diamond, Icon::Star, Icon::Pentagon];

pub fn scene(game: &Game, state: &State, labels: &EntityLabels, tokens: &Tokens) -> Drawing {
    let extent = labels.extent.map(|[low, high]| Rect::from_min_max(low.into(), high.into()));
    let field = extent.unwrap_or(Rect::from_min_size(Pos2::ZERO, vec2(7.0, 0.0)));
    // On a small grid or among walls an entity fills a cell; in any other world it is as large as
    // can be told apart.
    let span = field.size().max_elem();
    let unit = match span {
        _ if labels.gridded || span == 0.0 => (span / 20.0).max(1.0),
        _ if !state.terrain().blocked.is_empty() => (span / 40.0).max(1.0),
        _ => span / 14.0,
    };
    let mut floor = field.expand(unit * 1.2);
    let mut positions = spread(state, unit);
    let unplaced = state.entities().iter().filter(|entity| entity.position.is_none());
    let across = (field.width() / (unit * 1.8)) as usize + 1;
    let shelf = pos2(field.left(), extent.map_or(0.0, |field| field.bottom() + unit * 2.0));
    for (number, entity) in unplaced.enumerate() {
        let at = shelf + vec2((number % across) as f32, (number / across) as f32) * unit * 1.8;
        floor = floor.union(Rect::from_center_size(at, Vec2::splat(unit * 2.0)));
        positions.push((entity, at, 1.0));
    }

    let figures = vec![Figure::Slab { rect: floor, radius: unit * 0.25, fill: tokens.floor }];
    let mut scene =
        Drawing { bounds: floor, figures, anchors: Vec::new(), unit, gridded: labels.gridded };
    if extent.is_some() {
        grid(&mut scene, field, tokens);
    }
    rts::walls(&mut scene, state.terrain(), tokens);
    for (entity, at, size) in positions {
        token(&mut Pen::new(&mut scene.figures, at, unit * size), game, entity, labels, tokens);

        scene.anchors.push(EntityAnchor { id: entity.id.clone(), at });
    }
    name_entities(&mut scene, labels, tokens);
    scene
}

/// Writes each name on the first side of its entity where it covers nothing. One without room is
/// left to the tooltip.
fn name_entities(scene: &mut Drawing, labels: &EntityLabels, tokens: &Tokens) {
    /// Past this many, names would hide more than they tell.
    const MOST: usize = 120;
    const SIZE: f32 = 0.32;
    if scene.anchors.len() > MOST {
        return;
    }
    let mut taken: Vec<Rect> =
        scene.anchors.iter().map(|spot| scene.room_at(spot.at).shrink(scene.unit * 0.05)).collect();
    for EntityAnchor { id, at } in scene.anchors.clone() {
        let label = labels.label(&id);
        let size = vec2(label.chars().count() as f32 * SIZE * 0.56, SIZE * 1.1);
        let beside = size.x / 2.0 + 0.66;
        let room = |side: &Vec2| Rect::from_center_size(at + *side * scene.unit, size * scene.unit);
        let is_free = |room: Rect| {
            scene.bounds.contains_rect(room) && !taken.iter().any(|other| other.intersects(room))
        };
        let sides = [vec2(0.0, 0.78), vec2(0.0, -0.78), vec2(beside, 0.0), vec2(-beside, 0.0)];
        if let Some(side) = sides.into_iter().find(|side| is_free(room(side))) {
            taken.push(room(&side));
            scene.pen(at).text(side.x, side.y, label, SIZE, tokens.text);
        }
    }
}

/// Where each placed entity is drawn and how large. Those on one spot stand in a ring around it, so
/// that each can be seen and clicked.
fn spread(state: &State, unit: f32) -> Vec<(&Entity, Pos2, f32)> {
    let mut placed: Vec<(&Entity, Pos2)> = state
        .entities()
        .iter()
        .filter_map(|entity| Some((&**entity, to_pos2(entity.position?))))
        .collect();
    placed.sort_by(|(_, a), (_, b)| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
    let rings = placed.chunk_by(|(_, a), (_, b)| a == b).flat_map(|group| {
        let count = group.len() as f32;
        let (reach, size) =
            if group.len() == 1 { (0.0, 1.0) } else { (0.28 + 0.02 * count.min(12.0), 0.68) };
        let around = move |number: usize| {
            Vec2::angled(std::f32::consts::TAU * number as f32 / count) * reach * unit
        };
        group
            .iter()
            .enumerate()
            .map(move |(number, (entity, at))| (*entity, *at - around(number), size))
    });
    rings.collect()
}

fn grid(scene: &mut Drawing, field: Rect, tokens: &Tokens) {
    let pitch = if scene.gridded { scene.unit.ceil() } else { scene.unit };
    let (columns, rows) = ((field.width() / pitch) as u8, (field.height() / pitch) as u8);
    for (column, row) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
        scene.pen(field.min + vec2(column.into(), row.into()) * pitch).disc(
            0.0,
            0.0,
            0.04,
            tokens.wall[0].gamma_multiply(0.6),
        );
    }
}

fn token(pen: &mut Pen<'_>, game: &Game, entity: &Entity, labels: &EntityLabels, tokens: &Tokens) {
    let number = labels.kinds.iter().position(|kind| *kind == entity.kind).unwrap_or(0);
    let styled =
        game.kinds.get(&entity.kind).and_then(|style| colour_named(style.colour.as_deref()?));
    let colour = styled.unwrap_or(tokens.hue(number));
    let named = icon_named(&entity.kind.to_lowercase());
    if let Some(degrees) = heading(game, entity) {
        let ahead = Vec2::angled(degrees.to_radians() as f32);
        let corners = [
            ahead * 0.76,
            ahead * 0.48 + ahead.rot90() * 0.18,
            ahead * 0.48 - ahead.rot90() * 0.18,
        ];
        pen.polygon(&corners.map(Into::into), colour);
    }
    if labels.acting_kinds.contains(&entity.kind) {
        pen.disc(0.0, 0.0, 0.44, colour);
        pen.icon(named.unwrap_or(Icon::UserRound), 0.56, tokens.canvas);
    } else {
        pen.slab([-0.4, -0.4, 0.4, 0.4], 0.16, tokens.floor.lerp_to_gamma(colour, 0.2));
        pen.icon(named.unwrap_or(SHAPES[number % SHAPES.len()]), 0.56, colour);
    }
    let own = ["colour", "color"]
        .iter()
        .find_map(|name| entity.attributes.get(name).and_then(Value::as_text));
    if let Some(own) = own.and_then(|name| colour_named(name)) {
        pen.disc(0.34, -0.34, 0.16, tokens.floor);
        pen.disc(0.34, -0.34, 0.12, own);
    }
}

/// In degrees from the x axis toward the y axis. Where the controls do not say, it is a `heading`
/// in degrees, or a word for a direction in one of the usual attributes.
fn heading(game: &Game, entity: &Entity) -> Option<f64> {
    let of_word = |name: &str| match &*entity.attributes.get(name)?.as_text()?.to_lowercase() {
        "east" | "right" => Some(0.0),
        "south" | "down" => Some(90.0),
        "west" | "left" => Some(180.0),
        "north" | "up" => Some(270.0),
        _ => None,
    };
    let usual = || entity.attributes.get("heading")?.as_number();
    let named = || ["heading", "facing", "direction"].into_iter().find_map(of_word);
    game.controls.heading_of(entity).or_else(usual).or_else(named)
}

/// Lucide has icons named for many things that games hold, and a few common words mean the same as
/// one of those.
fn icon_named(kind: &str) -> Option<Icon> {
    match kind {
        "parcel" | "crate" => Some(Icon::Package),
        "depot" | "storehouse" => Some(Icon::Warehouse),
        "chest" => Some(Icon::Archive),
        "door" | "gate" => Some(Icon::DoorClosed),
        "tree" => Some(Icon::TreePine),
        "coin" | "gold" => Some(Icon::Coins),
        "shop" => Some(Icon::Store),
        "enemy" | "monster" => Some(Icon::Skull),
        "customer" | "stranger" | "player" | "person" => Some(Icon::UserRound),
        _ => Icon::try_from(kind).ok(),
    }
}

fn colour_named(name: &str) -> Option<Color32> {
    const NAMED: [(&str, u32); 10] = [
        ("red", 0xe5484d),
        ("orange", 0xf08c3a),
        ("yellow", 0xf0cf3d),
        ("green", 0x46b55f),
        ("blue", 0x3e7bf0),
        ("purple", 0x9b5de0),
        ("pink", 0xee7fb8),
        ("brown", 0x96653f),
        ("white", 0xe8e8e8),
        ("black", 0x3a3a3a),
    ];
    let named =
        NAMED.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|(_, hex)| rgb(*hex));
    named.or_else(|| Color32::from_hex(name).ok())
}
