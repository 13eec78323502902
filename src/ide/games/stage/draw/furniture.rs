//! Fixtures, containers and seats, each drawn around the middle of the cells that it covers.

use egui::{Color32, Vec2};

use super::{GOLD, INK, PAPER, SHADOW, STEEL, StageEntity, WOOD, darker, lighter, rooms::padlock};
use crate::{
    ide::{picture::Pen, theme::rgb},
    sandbox::stage::Kind,
};

const LEAF: Color32 = rgb(0x3e7d48);
const VELVET: Color32 = rgb(0x9c3d45);
const STONE: Color32 = rgb(0xa9a59d);
const FLAME: Color32 = rgb(0xf08a2e);

/// `half` is half its width and height, and `clock` is in ticks.
pub fn draw(pen: &mut Pen<'_>, it: StageEntity<'_>, half: Vec2, clock: f32) {
    if it.look() != "rug" {
        pen.slab([0.08 - half.x, half.y - 0.3, half.x - 0.04, half.y], 0.15, SHADOW);
    }
    let half = half - Vec2::splat(0.06);
    match it.kind() {
        Some(Kind::Seat) => seat(pen, it.look()),
        Some(Kind::Container) => container(pen, it, half),
        _ => fixture(pen, it, half, clock),
    }
}

fn legs(pen: &mut Pen<'_>, x: f32, bottom: f32) {
    for x in [-x, x - 0.12] {
        pen.slab([x, bottom - 0.35, x + 0.12, bottom], 0.02, darker(WOOD, 0.35));
    }
}

fn seat(pen: &mut Pen<'_>, look: &str) {
    match look {
        "armchair" => {
            pen.slab([-0.4, -0.62, 0.4, 0.2], 0.22, VELVET);
            pen.slab([-0.32, -0.05, 0.32, 0.38], 0.08, lighter(VELVET, 0.16));
            for x in [-0.48, 0.27] {
                pen.slab([x, -0.2, x + 0.21, 0.42], 0.1, darker(VELVET, 0.2));
            }
        }
        "bench" => {
            legs(pen, 0.44, 0.44);
            for y in [-0.42, -0.22] {
                pen.slab([-0.5, y, 0.5, y + 0.15], 0.04, WOOD);
            }
            pen.slab([-0.5, -0.02, 0.5, 0.26], 0.05, lighter(WOOD, 0.14));
        }
        "stool" => {
            legs(pen, 0.24, 0.42);
            pen.slab([-0.3, -0.14, 0.3, 0.22], 0.18, lighter(WOOD, 0.1));
        }
        _ => {
            legs(pen, 0.3, 0.44);
            pen.slab([-0.3, -0.56, 0.3, 0.1], 0.12, WOOD);
            pen.slab([-0.17, -0.44, 0.17, -0.12], 0.06, darker(WOOD, 0.25));
            pen.slab([-0.32, -0.06, 0.32, 0.26], 0.07, VELVET);
        }
    }
}

fn container(pen: &mut Pen<'_>, it: StageEntity<'_>, Vec2 { x, y }: Vec2) {
    let open = it.is("open");
    match it.look() {
        "table" | "counter" | "desk" => {
            let top = match it.look() {
                "table" => WOOD,
                "counter" => rgb(0x9a7248),
                _ => rgb(0x5d3823),
            };
            legs(pen, x - 0.05, y);
            pen.slab(
                [-x, -y, x, y - if it.look() == "table" { 0.18 } else { 0.05 }],
                0.08,
                darker(top, 0.28),
            );
            pen.slab([-x, -y - 0.12, x, y - 0.32], 0.08, top);
            let cloth = if it.look() == "desk" { rgb(0x3f6b52) } else { lighter(top, 0.1) };
            pen.slab([0.14 - x, 0.02 - y, x - 0.14, y - 0.45], 0.05, cloth);
            if it.look() == "desk" {
                pen.slab(
                    [-0.3, y - 0.28, 0.3, y - if open { -0.08 } else { 0.1 }],
                    0.03,
                    lighter(top, 0.15),
                );
                pen.disc(0.0, y - 0.19, 0.05, GOLD);
            }
        }
        "cabinet" => {
            pen.slab([-x, -y - 0.4, x, y], 0.06, darker(WOOD, 0.15));
            pen.slab(
                [0.08 - x, -y - 0.3, x - 0.08, y - 0.1],
                0.03,
                if open { INK } else { lighter(WOOD, 0.1) },
            );
            if !open {
                pen.line(&[[0.0, -y - 0.3], [0.0, y - 0.1]], 0.04, darker(WOOD, 0.35));
                for knob in [-0.1, 0.1] {
                    pen.disc(knob, -0.15, 0.045, GOLD);
                }
            }
        }
        _ => {
            pen.slab(
                [-x, -y - if open { 0.3 } else { -0.1 }, x, 0.1],
                0.2,
                if open { darker(WOOD, 0.4) } else { lighter(WOOD, 0.12) },
            );
            if open {
                pen.slab([0.06 - x, 0.08 - y, x - 0.06, 0.1], 0.02, INK);
            }
            pen.slab([-x, 0.0, x, y], 0.05, WOOD);
            let top = if open { 0.0 } else { 0.12 - y };
            for band in [0.12 - x, x - 0.22] {
                pen.slab([band, top, band + 0.1, y], 0.0, darker(GOLD, 0.2));
            }
            pen.slab([-0.07, -0.04, 0.07, 0.16], 0.03, GOLD);
        }
    }
    if it.is("locked") {
        padlock(pen, 0.0, y - 0.28);
    }
}

fn fixture(pen: &mut Pen<'_>, it: StageEntity<'_>, Vec2 { x, y }: Vec2, clock: f32) {
    match it.look() {
        "rug" => {
            let red = rgb(0x8c3b3f);
            for (inset, colour) in [(0.0, darker(red, 0.15)), (0.16, rgb(0xc9a464)), (0.22, red)] {
                pen.slab([inset - x, inset - y, x - inset, y - inset], 0.06, colour);
            }
            for (share, colour) in [(0.6, darker(red, 0.18)), (0.25, rgb(0xb08455))] {
                pen.polygon(
                    &[[0.0, -y * share], [x * share, 0.0], [0.0, y * share], [-x * share, 0.0]],
                    colour,
                );
            }
        }
        "piano" => {
            let black = rgb(0x1d1c22);
            legs(pen, x - 0.05, y);
            pen.polygon(
                &[
                    [-x, -y],
                    [-0.1 * x, -y],
                    [0.3 * x, -0.5 * y],
                    [x, -0.1 * y],
                    [x, y - 0.2],
                    [-x, y - 0.2],
                ],
                black,
            );
            pen.line(
                &[[-0.75 * x, -0.75 * y], [-0.2 * x, -0.75 * y], [0.15 * x, -0.3 * y]],
                0.05,
                lighter(black, 0.25),
            );
            pen.slab([0.1 - x, y - 0.58, x - 0.1, y - 0.28], 0.02, PAPER);
            for key in (1..14).filter(|key| ![3, 0].contains(&(key % 7))) {
                let at = (x - 0.1) * (key as f32 / 7.0 - 1.0);
                pen.slab([at - 0.03, y - 0.58, at + 0.03, y - 0.4], 0.0, black);
            }
        }
        "fireplace" => {
            pen.slab([-x, -y - 0.45, x, y - 0.1], 0.04, STONE);
            pen.slab([-x - 0.05, -y - 0.55, x + 0.05, -y - 0.35], 0.04, lighter(STONE, 0.35));
            pen.slab([-0.6 * x, -y - 0.2, 0.6 * x, y - 0.1], 0.15, INK);
            for (index, at) in [-0.3, 0.3, 0.0].into_iter().enumerate() {
                let (at, base) = (at * x.min(1.2), y - 0.2);
                let tall =
                    0.5 + 0.1 * index as f32 + 0.08 * (clock * 0.9 + index as f32 * 2.0).sin();
                pen.polygon(&[[at - 0.22, base], [at, base - tall], [at + 0.22, base]], FLAME);
                pen.polygon(
                    &[[at - 0.1, base], [at, base - tall * 0.55], [at + 0.1, base]],
                    rgb(0xffd964),
                );
            }
            pen.slab([-0.45 * x, y - 0.24, 0.45 * x, y - 0.12], 0.06, WOOD);
        }
        "bookshelf" => {
            pen.slab([-x, -y - 0.1, x, y], 0.04, darker(WOOD, 0.35));
            let spines = [0xa8474b, 0x3f6b8f, 0xcfa554, 0x4f7d59, 0xd8cdb4].map(rgb);
            for book in 0..(((2.0 * x - 0.16) / 0.16) as usize).min(200) {
                let left = 0.09 - x + book as f32 * 0.16;
                for (shelf, base) in [-0.1, y - 0.08].into_iter().enumerate() {
                    let tall = 0.28 + ((book * 5 + shelf) % 3) as f32 * 0.04;
                    pen.slab(
                        [left, base - tall, left + 0.13, base],
                        0.01,
                        spines[(book * 3 + shelf * 2 + book / 4) % 5],
                    );
                }
            }
        }
        "plant" => {
            for (tip, shade) in [
                ([-0.45, -0.3], 0.0),
                ([0.45, -0.3], 0.0),
                ([-0.27, -0.65], 0.12),
                ([0.27, -0.65], 0.12),
                ([0.0, -0.8], 0.2),
            ] {
                let [across, up] = tip;
                pen.polygon(
                    &[
                        [0.0, 0.15],
                        [across * 0.5 - 0.14, up * 0.55],
                        tip,
                        [across * 0.5 + 0.14, up * 0.45],
                    ],
                    lighter(LEAF, shade),
                );
            }
            pen.polygon(&[[-0.25, 0.05], [0.25, 0.05], [0.17, 0.44], [-0.17, 0.44]], rgb(0xb5623c));
        }
        "tree" => {
            pen.slab([-0.11, -0.2, 0.11, 0.44], 0.04, darker(WOOD, 0.15));
            for (across, up, shade) in [(-0.25, -0.3, 0.0), (0.25, -0.3, 0.0), (0.0, -0.62, 0.1)] {
                pen.disc(across, up, 0.4, lighter(darker(LEAF, 0.15), shade));
            }
        }
        "barrel" => {
            pen.slab([-0.38, -0.45, 0.38, 0.44], 0.24, lighter(WOOD, 0.08));
            for hoop in [-0.14, 0.2] {
                pen.slab([-0.38, hoop, 0.38, hoop + 0.07], 0.0, darker(STEEL, 0.6));
            }
            pen.slab([-0.3, -0.45, 0.3, -0.23], 0.12, darker(WOOD, 0.2));
            pen.disc(0.0, 0.07, 0.06, GOLD);
        }
        "stove" => {
            pen.slab([-x, -y - 0.1, x, y], 0.06, rgb(0x2b2c31));
            pen.slab([-x, -y - 0.1, x, -0.05], 0.06, rgb(0x494b53));
            for plate in [-0.5, 0.5] {
                pen.ring(plate * x, -0.3, 0.17, 0.05, INK);
            }
            pen.slab([-0.4 * x, 0.08, 0.4 * x, y - 0.1], 0.04, FLAME);
        }
        "lamp" => {
            if it.is("lit") {
                pen.disc(0.0, -0.5, 0.8, Color32::from_rgba_unmultiplied(255, 220, 130, 45));
            }
            pen.line(&[[0.0, -0.4], [0.0, 0.35]], 0.07, darker(GOLD, 0.3));
            pen.slab([-0.2, 0.28, 0.2, 0.4], 0.06, darker(GOLD, 0.3));
            let shade = rgb(if it.is("lit") { 0xffe7a3 } else { 0xa39474 });
            pen.polygon(&[[-0.16, -0.8], [0.16, -0.8], [0.32, -0.35], [-0.32, -0.35]], shade);
        }
        "clock" => {
            pen.slab([-0.24, -0.5, 0.24, 0.44], 0.04, WOOD);
            pen.slab([-0.32, -0.95, 0.32, -0.3], 0.14, darker(WOOD, 0.15));
            pen.disc(0.0, -0.62, 0.22, PAPER);
            pen.line(&[[0.0, -0.78], [0.0, -0.62], [0.11, -0.56]], 0.04, INK);
            pen.slab([-0.14, -0.22, 0.14, 0.3], 0.05, INK);
            pen.disc(0.06 * (clock * 0.3).sin(), 0.16, 0.07, GOLD);
        }
        "well" => {
            pen.slab([-0.44, -0.15, 0.44, 0.44], 0.22, STONE);
            pen.slab([-0.3, -0.07, 0.3, 0.17], 0.12, rgb(0x2f5370));
            for post in [-0.4, 0.32] {
                pen.slab([post, -0.6, post + 0.08, 0.05], 0.0, WOOD);
            }
            pen.polygon(&[[-0.52, -0.5], [0.0, -0.9], [0.52, -0.5]], VELVET);
        }
        _ => {
            let marble = rgb(0xe9e6df);
            pen.slab([-0.22, -0.1, 0.22, 0.4], 0.0, darker(STONE, 0.1));
            pen.slab([-0.3, 0.3, 0.3, 0.44], 0.03, STONE);
            pen.polygon(
                &[[-0.3, -0.36], [0.3, -0.36], [0.16, -0.08], [-0.16, -0.08]],
                darker(marble, 0.08),
            );
            pen.disc(0.0, -0.53, 0.19, marble);
        }
    }
}
