//! What can be carried, each drawn in a square.

use super::{GOLD, INK, PAPER, STEEL, StageEntity, WOOD, darker, lighter};
use crate::ide::{picture::Pen, theme::rgb};

pub fn draw(pen: &mut Pen<'_>, prop: StageEntity<'_>) {
    let (red, blue, green) = (rgb(0xc8323f), rgb(0x4fc3e8), rgb(0x2f7a49));
    match prop.look() {
        "key" => {
            pen.ring(-0.22, 0.0, 0.2, 0.09, GOLD);
            pen.line(&[[-0.05, 0.0], [0.4, 0.0], [0.4, 0.2]], 0.09, GOLD);
            pen.line(&[[0.23, 0.0], [0.23, 0.16]], 0.08, GOLD);
        }
        "glass" => {
            let glass = rgb(0xdfeef2);
            pen.polygon(
                &[[-0.22, -0.42], [0.22, -0.42], [0.15, -0.05], [0.0, 0.06], [-0.15, -0.05]],
                glass,
            );
            if !prop.is("empty") {
                pen.polygon(
                    &[[-0.17, -0.28], [0.17, -0.28], [0.12, -0.07], [0.0, 0.01], [-0.12, -0.07]],
                    rgb(0xc9702a),
                );
            }
            pen.line(&[[0.0, 0.0], [0.0, 0.34]], 0.06, glass);
            pen.slab([-0.17, 0.3, 0.17, 0.38], 0.04, glass);
        }
        "mug" => {
            pen.ring(0.22, 0.06, 0.2, 0.07, STEEL);
            pen.slab([-0.28, -0.24, 0.18, 0.36], 0.06, rgb(0xd9952f));
            pen.slab([-0.32, -0.38, 0.22, -0.16], 0.11, PAPER);
        }
        "bottle" => {
            pen.slab([-0.07, -0.48, 0.07, -0.1], 0.02, darker(green, 0.2));
            pen.slab([-0.18, -0.2, 0.18, 0.42], 0.12, green);
            pen.slab([-0.18, 0.02, 0.18, 0.26], 0.0, PAPER);
        }
        "letter" => {
            pen.slab([-0.38, -0.25, 0.38, 0.27], 0.03, PAPER);
            pen.line(&[[-0.36, -0.23], [0.0, 0.06], [0.36, -0.23]], 0.04, darker(PAPER, 0.35));
            pen.disc(0.0, 0.06, 0.09, red);
        }
        "book" => {
            pen.slab([-0.27, -0.3, 0.3, 0.38], 0.04, PAPER);
            pen.slab([-0.3, -0.38, 0.3, 0.28], 0.04, green);
            pen.slab([-0.12, -0.22, 0.18, -0.08], 0.0, GOLD);
        }
        "knife" => {
            pen.polygon(&[[-0.14, 0.08], [0.4, -0.42], [0.28, -0.06], [0.02, 0.22]], STEEL);
            pen.line(&[[-0.1, 0.12], [-0.36, 0.38]], 0.14, INK);
        }
        "sword" => {
            pen.polygon(
                &[[-0.2, 0.1], [0.33, -0.44], [0.5, -0.5], [0.44, -0.33], [-0.1, 0.2]],
                STEEL,
            );
            pen.line(&[[-0.15, 0.15], [-0.4, 0.4]], 0.11, INK);
            pen.line(&[[-0.33, -0.01], [0.01, 0.33]], 0.1, GOLD);
        }
        "candlestick" => {
            pen.slab([-0.06, -0.3, 0.06, 0.02], 0.0, PAPER);
            pen.disc(0.0, -0.4, 0.09, rgb(0xffb23e));
            pen.slab([-0.15, -0.02, 0.15, 0.07], 0.04, GOLD);
            pen.polygon(&[[-0.04, 0.05], [0.04, 0.05], [0.22, 0.42], [-0.22, 0.42]], GOLD);
        }
        "lantern" => {
            pen.ring(0.0, -0.33, 0.13, 0.05, INK);
            pen.slab([-0.22, -0.26, 0.22, 0.38], 0.07, INK);
            pen.slab([-0.15, -0.14, 0.15, 0.28], 0.04, rgb(0xffd964));
            pen.disc(0.0, 0.12, 0.08, rgb(0xf08a2e));
        }
        "gem" => {
            pen.polygon(
                &[[-0.2, -0.28], [0.2, -0.28], [0.36, -0.06], [0.0, 0.36], [-0.36, -0.06]],
                blue,
            );
            pen.polygon(
                &[[0.0, -0.28], [0.14, -0.06], [0.0, 0.34], [-0.14, -0.06]],
                lighter(blue, 0.55),
            );
        }
        "coin" => {
            pen.disc(0.0, 0.0, 0.27, GOLD);
            pen.ring(0.0, 0.0, 0.18, 0.05, darker(GOLD, 0.25));
        }
        "ring" => {
            pen.ring(0.0, 0.08, 0.24, 0.09, GOLD);
            pen.polygon(
                &[[0.0, -0.36], [0.14, -0.22], [0.0, -0.08], [-0.14, -0.22]],
                lighter(blue, 0.5),
            );
        }
        "rose" => {
            pen.line(&[[0.05, -0.1], [-0.12, 0.44]], 0.07, lighter(green, 0.15));
            pen.polygon(
                &[[-0.05, 0.22], [0.1, 0.05], [0.26, 0.08], [0.12, 0.24]],
                lighter(green, 0.15),
            );
            pen.disc(0.07, -0.22, 0.2, red);
            pen.ring(0.07, -0.22, 0.11, 0.04, darker(red, 0.35));
        }
        "cake" => {
            pen.slab([-0.44, 0.26, 0.44, 0.36], 0.05, STEEL);
            pen.slab([-0.35, -0.02, 0.35, 0.28], 0.06, rgb(0xf2b6c4));
            pen.slab([-0.22, -0.27, 0.22, 0.02], 0.06, PAPER);
            pen.disc(0.0, -0.32, 0.08, red);
        }
        _ => {
            pen.slab([-0.32, -0.26, 0.32, 0.32], 0.05, lighter(WOOD, 0.12));
            pen.slab([-0.04, -0.26, 0.04, 0.32], 0.0, PAPER);
            pen.slab([-0.32, -0.01, 0.32, 0.07], 0.0, PAPER);
        }
    }
}
