//! The drawings of the RTS's units. Each faces right, and stands at the bottom of its cell.

use egui::{Color32, Vec2, vec2};

use super::{Pen, figure::arc};
use crate::ide::theme::rgb;

pub const MINE: Color32 = rgb(0x4a8cff);
pub const ENEMY: Color32 = rgb(0xf0594f);
pub const CRYSTAL: Color32 = rgb(0x45d9b0);
const SKIN: Color32 = rgb(0xf2c9a0);
const STEEL: Color32 = rgb(0xbcc6d4);
const WOOD: Color32 = rgb(0xa9744a);
const STONE: Color32 = rgb(0xb4b9c4);
const GOLD: Color32 = rgb(0xf5c242);
const INK: Color32 = rgb(0x232833);

/// How a figure stands at one instant.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnitPose {
    /// From -1 to 1: which foot is ahead.
    pub stride: f32,
    /// From 0 to 1: how far the tool is swung.
    pub swing: f32,
    /// What a worker carries, or what a resource has left.
    pub load: i32,
}

fn shade(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(INK, 0.36)
}

fn gleam(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(Color32::WHITE, 0.45)
}

/// A kind that only some custom unit table has is drawn as a soldier.
pub fn draw(pen: &mut Pen<'_>, kind: &str, team: Color32, pose: UnitPose) {
    let building = matches!(kind, "Base" | "Barracks" | "Resource");
    let shadow = arc([0.0, 0.39], [if building { 0.48 } else { 0.28 }, 0.075], 0.0, 0.96);
    pen.polygon(&shadow, Color32::from_black_alpha(60));
    match kind {
        "Resource" => crystals(pen, pose.load),
        "Base" => keep(pen, team),
        "Barracks" => hall(pen, team),
        "Worker" => worker(pen, team, pose),
        "Heavy" => knight(pen, team, pose),
        "Ranged" => archer(pen, team, pose),
        _ => swordsman(pen, team, pose),
    }
}

fn crystals(pen: &mut Pen<'_>, left: i32) {
    let growth = 0.62 + 0.38 * (left as f32 / 20.0).clamp(0.0, 1.0);
    for (foot, lean, height, width) in
        [(-0.16, -0.38, 0.56, 0.12), (0.17, 0.36, 0.62, 0.12), (0.0, 0.0, 0.82, 0.16)]
    {
        let at = |across: f32, up: f32| {
            [foot + across * width + lean * up * height * growth, 0.38 - up * height * growth]
        };
        pen.polygon(
            &[at(-0.7, 0.0), at(-1.0, 0.7), at(0.0, 1.0), at(1.0, 0.7), at(0.7, 0.0)],
            shade(CRYSTAL),
        );
        pen.polygon(
            &[at(-0.7, 0.0), at(-1.0, 0.7), at(0.0, 1.0), at(0.15, 0.66), at(0.1, 0.0)],
            CRYSTAL,
        );
        pen.polygon(&[at(-1.0, 0.7), at(0.0, 1.0), at(0.15, 0.66)], gleam(CRYSTAL));
    }
    // The rock that they grow from, on which the amount is written.
    pen.slab([-0.28, 0.23, 0.28, 0.47], 0.1, CRYSTAL.lerp_to_gamma(INK, 0.76));
}

fn keep(pen: &mut Pen<'_>, team: Color32) {
    pen.line(&[[0.0, -0.16], [0.0, -0.48]], 0.03, shade(STONE));
    pen.polygon(&[[0.01, -0.48], [0.22, -0.41], [0.01, -0.33]], team);
    pen.slab([-0.26, -0.1, 0.26, 0.4], 0.0, shade(STONE));
    for left in [-0.19, -0.05, 0.09] {
        pen.slab([left, -0.18, left + 0.1, -0.08], 0.0, shade(STONE));
    }
    for x in [-0.32, 0.32] {
        pen.slab([x - 0.12, -0.1, x + 0.12, 0.41], 0.02, STONE);
        pen.polygon(&[[x - 0.165, -0.08], [x, -0.38], [x + 0.165, -0.08]], team);
        pen.polygon(&[[x, -0.08], [x, -0.38], [x + 0.165, -0.08]], shade(team));
        pen.slab([x - 0.03, 0.03, x + 0.03, 0.16], 0.03, INK);
    }
    pen.slab([-0.2, -0.02, 0.2, 0.05], 0.0, team);
    pen.polygon(
        &[arc([0.0, 0.23], [0.11, 0.11], 0.5, 1.0), vec![[0.11, 0.4], [-0.11, 0.4]]].concat(),
        INK,
    );
}

fn hall(pen: &mut Pen<'_>, team: Color32) {
    pen.slab([-0.37, -0.02, 0.37, 0.4], 0.02, WOOD);
    for y in [0.14, 0.27] {
        pen.line(&[[-0.37, y], [0.37, y]], 0.015, shade(WOOD));
    }
    pen.slab([-0.11, 0.12, 0.11, 0.4], 0.02, INK);
    pen.polygon(&[[-0.46, 0.04], [-0.3, -0.38], [0.3, -0.38], [0.46, 0.04]], team);
    pen.slab([-0.46, 0.0, 0.46, 0.06], 0.02, shade(team));
    for side in [-1.0, 1.0] {
        pen.line(&[[-0.13 * side, -0.06], [0.13 * side, -0.32]], 0.04, Color32::WHITE);
        pen.line(&[[-0.125 * side, -0.16], [-0.03 * side, -0.065]], 0.03, GOLD);
    }
}

/// Legs, a body of this half-width, and a face.
fn person(pen: &mut Pen<'_>, team: Color32, pose: UnitPose, girth: f32) {
    for side in [-1.0, 1.0] {
        let (x, lift) =
            (side * (girth * 0.5 + pose.stride * 0.05), (pose.stride * side).max(0.0) * 0.05);
        pen.slab([x - 0.055, 0.18, x + 0.055, 0.4 - lift], 0.04, shade(shade(team)));
    }
    pen.slab([-girth, -0.07, girth, 0.27], 0.1, team);
    pen.slab([-girth, 0.15, girth, 0.2], 0.0, shade(team));
    pen.disc(0.0, -0.18, 0.15, SKIN);
    for x in [0.01, 0.09] {
        pen.disc(x, -0.155, 0.02, INK);
    }
}

/// From distances along and across a tool that is held in the right hand, to the cell.
fn grip(hand: Vec2, swing: f32) -> impl Fn(f32, f32) -> [f32; 2] {
    let way = Vec2::angled(-1.3 + 1.5 * swing);
    move |along, across| (hand + way * along - way.rot90() * across).into()
}

fn worker(pen: &mut Pen<'_>, team: Color32, pose: UnitPose) {
    if pose.load > 0 {
        pen.polygon(&[[-0.38, -0.04], [-0.27, -0.24], [-0.14, -0.04], [-0.25, 0.14]], CRYSTAL);
        pen.slab([-0.37, 0.0, -0.12, 0.22], 0.06, WOOD);
    }
    person(pen, team, pose, 0.15);
    pen.polygon(&arc([0.0, -0.22], [0.16, 0.16], 0.5, 1.0), GOLD);
    pen.slab([-0.18, -0.245, 0.22, -0.2], 0.02, GOLD.lerp_to_gamma(WOOD, 0.4));
    let at = grip(vec2(0.21, 0.13), pose.swing);
    pen.line(&[at(-0.1, 0.0), at(0.33, 0.0)], 0.045, WOOD);
    pen.polygon(&[at(0.24, -0.15), at(0.35, -0.04), at(0.35, 0.04), at(0.24, 0.17)], STEEL);
    pen.disc(0.21, 0.13, 0.05, SKIN);
}

fn swordsman(pen: &mut Pen<'_>, team: Color32, pose: UnitPose) {
    pen.polygon(&[[-0.1, -0.06], [-0.33, 0.28], [-0.08, 0.25]], shade(team));
    person(pen, team, pose, 0.15);
    pen.polygon(&[[0.02, -0.36], [-0.06, -0.48], [-0.22, -0.42], [-0.12, -0.32]], team);
    pen.polygon(&arc([0.0, -0.205], [0.165, 0.17], 0.5, 1.0), STEEL);
    pen.slab([-0.165, -0.22, -0.07, -0.07], 0.03, STEEL);
    let at = grip(vec2(0.22, 0.12), pose.swing);
    pen.polygon(
        &[at(0.05, -0.04), at(0.44, -0.04), at(0.53, 0.0), at(0.44, 0.04), at(0.05, 0.04)],
        STEEL,
    );
    pen.line(&[at(0.06, -0.1), at(0.06, 0.1)], 0.045, GOLD);
    pen.disc(0.22, 0.12, 0.05, SKIN);
}

fn knight(pen: &mut Pen<'_>, team: Color32, pose: UnitPose) {
    person(pen, shade(STEEL), pose, 0.23);
    pen.slab([-0.05, -0.47, 0.05, -0.34], 0.04, team);
    pen.slab([-0.17, -0.38, 0.18, -0.03], 0.09, STEEL);
    pen.slab([-0.04, -0.23, 0.18, -0.17], 0.0, INK);
    pen.disc(0.21, -0.01, 0.1, team);
    let at = grip(vec2(0.27, 0.16), pose.swing);
    pen.line(&[at(-0.1, 0.0), at(0.36, 0.0)], 0.055, WOOD);
    pen.polygon(&[at(0.27, -0.12), at(0.45, -0.12), at(0.45, 0.12), at(0.27, 0.12)], STEEL);
    let shield = |edge: f32| {
        [
            [-0.4 + edge, -0.07 + edge],
            [0.04 - edge, -0.07 + edge],
            [0.04 - edge, 0.2],
            [-0.18, 0.4 - edge],
            [-0.4 + edge, 0.2],
        ]
    };
    pen.polygon(&shield(0.0), gleam(STEEL));
    pen.polygon(&shield(0.04), team);
    pen.disc(-0.18, 0.11, 0.055, GOLD);
}

fn archer(pen: &mut Pen<'_>, team: Color32, pose: UnitPose) {
    pen.line(&[[-0.14, 0.16], [-0.27, -0.12]], 0.1, WOOD);
    pen.line(&[[-0.27, -0.12], [-0.31, -0.21]], 0.08, Color32::WHITE);
    pen.polygon(&[[-0.2, -0.1], [-0.15, -0.47], [0.13, -0.3], [0.1, -0.05]], shade(team));
    person(pen, team, pose, 0.13);
    pen.polygon(&arc([0.0, -0.2], [0.175, 0.175], 0.38, 0.94), shade(team));
    let pull = 0.2 - 0.14 * pose.swing;
    pen.line(&[[0.22, -0.27], [pull, 0.04], [0.22, 0.35]], 0.015, STEEL);
    pen.line(
        &arc([0.2, 0.04], [0.19, 0.31], -0.24, 0.24),
        0.05,
        gleam(WOOD).lerp_to_gamma(WOOD, 0.6),
    );
    pen.line(&[[pull - 0.06, 0.04], [pull + 0.24, 0.04]], 0.025, STEEL);
    pen.polygon(&[[pull + 0.22, -0.005], [pull + 0.3, 0.04], [pull + 0.22, 0.085]], STEEL);
}
