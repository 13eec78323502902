//! Drawings of the RTS: from a trace's state, or with movement from a running game.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Pos2, Rect, Vec2, pos2};

use super::{
    Drawing, EntityAnchor, Figure, Pen,
    sprites::{self, ENEMY, MINE, UnitPose},
    to_pos2,
};
use crate::{
    game::{Name, State, Terrain, Value},
    ide::theme::Tokens,
    sandbox::rts::{Cell, Primitive, Side, Unit, UnitTable, World},
};

/// One unit as it is drawn.
struct DrawnUnit {
    id: Name,
    kind: Name,
    at: Pos2,
    mine: bool,
    /// From 0 to 1.
    health: f32,
    pose: UnitPose,
    faces_left: bool,
}

pub fn centre(cell: Cell) -> Pos2 {
    pos2(cell.x as f32, cell.y as f32)
}

pub fn team(mine: bool) -> Color32 {
    if mine { MINE } else { ENEMY }
}

/// `None` if the state does not say how large its map is.
pub fn from_state(state: &State, tokens: &Tokens) -> Option<Drawing> {
    let mut scene = ground(state.terrain(), tokens)?;
    let table = UnitTable::standard();
    let pieces = state.entities().iter().filter_map(|entity| {
        let number = |name| entity.attributes.get(name).and_then(Value::as_number);
        let full = table.kind(&entity.kind).ok().map(|kind| f64::from(table[kind].hp));
        let at = to_pos2(entity.position?);
        Some(DrawnUnit {
            id: entity.id.clone(),
            kind: entity.kind.clone(),
            mine: entity.attributes.get("mine") == Some(&Value::Bool(true)),
            health: number("hp").zip(full).map_or(1.0, |(hp, full)| (hp / full) as f32),
            pose: UnitPose {
                load: number("resources").or(number("carrying")).unwrap_or(0.0) as i32,
                ..UnitPose::default()
            },
            faces_left: at.x > scene.bounds.center().x,
            at,
        })
    });
    let pieces = pieces.collect();
    draw_units(&mut scene, pieces, tokens);
    Some(scene)
}

/// The world as `side` sees it, a `share` of the way from the last cycle, whose units are
/// `earlier`, to this one.
pub fn from_world(
    world: &World,
    earlier: &[Unit],
    share: f32,
    side: Side,
    tokens: &Tokens,
) -> Option<Drawing> {
    let mut scene = ground(&world.ground().terrain(), tokens)?;
    let now = world.time() as f32;
    let time = now - 1.0 + share;
    let pieces = world.units().iter().map(|unit| {
        let before = earlier
            .binary_search_by_key(&unit.id, |other| other.id)
            .map_or(unit, |index| &earlier[index]);
        let at =
            Pos2::from(before.position_at(now - 1.0)).lerp(unit.position_at(now).into(), share);
        piece(world, unit, at, side, time)
    });
    let pieces = pieces.collect();
    draw_units(&mut scene, pieces, tokens);
    for unit in world.units() {
        work(&mut scene, world, unit, team(unit.owner == Some(side)), time);
    }
    Some(scene)
}

fn piece(world: &World, unit: &Unit, at: Pos2, side: Side, time: f32) -> DrawnUnit {
    let mut pose = UnitPose { load: unit.resources, ..UnitPose::default() };
    let mut faces_left = unit.cell.x * 2 >= world.ground().width();
    if let Some(pending) = unit.pending {
        let progress = pending.progress(time);
        match pending.primitive {
            Primitive::Move(_) => pose.stride = (progress * TAU).sin(),
            Primitive::Attack(_) => pose.swing = (progress * PI).sin(),
            Primitive::Harvest(_) | Primitive::Produce(..) => {
                pose.swing = ((time - pending.start as f32) * PI / 10.0).sin().abs()
            }
            Primitive::Wait(_) | Primitive::Return(_) => {}
        }
        let aim = pending.primitive.aim(unit.cell).filter(|aim| aim.x != unit.cell.x);
        faces_left = aim.map_or(faces_left, |aim| aim.x < unit.cell.x);
    }
    let own = world.type_of(unit);
    DrawnUnit {
        id: unit.id.to_string().into(),
        kind: own.name.clone(),
        at,
        mine: unit.owner == Some(side),
        health: unit.hp as f32 / own.hp.max(1) as f32,
        pose,
        faces_left: faces_left && own.moves,
    }
}

/// What a unit is making, and the arrows in flight.
fn work(scene: &mut Drawing, world: &World, unit: &Unit, team: Color32, time: f32) {
    let Some(pending) = unit.pending else { return };
    let progress = pending.progress(time);
    match pending.primitive {
        Primitive::Produce(way, kind) => {
            let at = centre(unit.cell.toward(way));
            let mut pen = scene.pen(at);
            pen.ring(0.0, 0.0, 0.42, 0.06, team.gamma_multiply(0.25));
            pen.line(
                &super::figure::arc([0.0, 0.0], [0.42, 0.42], -0.25, progress.max(0.02) - 0.25),
                0.06,
                team,
            );
            let mut small = Pen::new(&mut scene.figures, at, 0.35 + 0.25 * progress);
            sprites::draw(&mut small, &world.table()[kind].name, team, UnitPose::default());
        }
        Primitive::Attack(cell) if unit.cell.steps_to(cell) > 1 => {
            let (from, to) = (centre(unit.cell), centre(cell));
            let tail = (from - to).normalized() * 0.35;
            scene.pen(from.lerp(to, progress)).line(&[[0.0, 0.0], tail.into()], 0.05, team);
        }
        _ => {}
    }
}

fn ground(terrain: &Terrain, tokens: &Tokens) -> Option<Drawing> {
    /// Past this many, single cells are too small to see.
    const MOST_CHEQUERED: i64 = 64 * 64;
    let [width, height] = terrain.size.filter(|[width, height]| *width > 0 && *height > 0)?;
    let bounds = Rect::from_min_size(pos2(-0.5, -0.5), Vec2::new(width as f32, height as f32));
    let figures =
        vec![Figure::Slab { rect: bounds.expand(0.12), radius: 0.2, fill: tokens.ground[0] }];
    let mut scene = Drawing {
        bounds: bounds.expand(0.2),
        figures,
        anchors: Vec::new(),
        unit: 1.0,
        gridded: true,
    };
    if i64::from(width) * i64::from(height) <= MOST_CHEQUERED {
        for (x, y) in (0..height).flat_map(|y| (y % 2..width).step_by(2).map(move |x| (x, y))) {
            scene.pen(pos2(x as f32, y as f32)).slab(
                [-0.5, -0.5, 0.5, 0.5],
                0.08,
                tokens.ground[1],
            );
        }
    }
    walls(&mut scene, terrain, tokens);
    Some(scene)
}

pub(super) fn walls(scene: &mut Drawing, terrain: &Terrain, tokens: &Tokens) {
    for [x, y] in &terrain.blocked {
        let mut pen = Pen::new(&mut scene.figures, pos2(*x as f32, *y as f32), 1.0);
        pen.slab([-0.48, -0.48, 0.48, 0.48], 0.1, tokens.wall[1]);
        pen.slab([-0.48, -0.48, 0.48, 0.28], 0.1, tokens.wall[0]);
    }
}

fn draw_units(scene: &mut Drawing, mut pieces: Vec<DrawnUnit>, tokens: &Tokens) {
    pieces.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
    for DrawnUnit { id, kind, at, mine, health, pose, faces_left } in pieces {
        let mirrored = faces_left && !matches!(kind.as_str(), "Resource" | "Base" | "Barracks");
        sprites::draw(&mut scene.pen(at).facing_left(mirrored), &kind, team(mine), pose);
        let mut pen = scene.pen(at);
        if kind == "Resource" {
            pen.text(0.0, 0.35, pose.load, 0.23, Color32::WHITE);
        } else if health < 1.0 {
            pen.slab([-0.36, 0.42, 0.36, 0.5], 0.04, tokens.canvas);
            let colour = if health > 0.5 { tokens.good } else { tokens.warning };
            pen.slab([-0.36, 0.42, -0.36 + 0.72 * health.max(0.0), 0.5], 0.04, colour);
        }
        scene.anchors.push(EntityAnchor { id, at });
    }
}
