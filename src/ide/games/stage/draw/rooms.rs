//! Walls, floors and doors.

use egui::{Color32, Rect, pos2};

use super::{GOLD, INK, PAPER, StageEntity, WOOD, bubble::width_of, darker, dim, lighter, rect_of};
use crate::{
    ide::{
        picture::{Drawing, EntityAnchor, Figure, Pen},
        theme::rgb,
    },
    sandbox::stage::Area,
};

/// Behind a thing that is shown by itself. Dark coats and pale gowns both stand out from it.
pub const BACKDROP: Color32 = rgb(0xa89c88);
const WALL: Color32 = rgb(0x332c30);
const SILL: Color32 = rgb(0x9a8161);
/// A floor with more cells than this is left plain.
const MOST_PATTERNED: f32 = 2500.0;
const NAME_SIZE: f32 = 0.42;

/// A room's floor, and its wallpaper.
fn colours(look: &str) -> [Color32; 2] {
    match look {
        "carpet" => [0x5d7a68, 0x4a3b35],
        "stone" => [0x8f8c86, 0x5c5a5c],
        "tile" => [0xb9b09e, 0x4d5a6b],
        "grass" => [0x6f9657, 0x5c5a5c],
        _ => [0xb58a5a, 0x6a4648],
    }
    .map(rgb)
}

pub fn draw(picture: &mut Drawing, rooms: &[(StageEntity<'_>, Area)], fittings: &[Area]) {
    for (_, area) in rooms {
        let rect = rect_of(*area).expand(0.52);
        picture.figures.push(Figure::Slab {
            rect: rect.with_min_y(rect.top() - 0.48),
            radius: 0.15,
            fill: WALL,
        });
    }
    // Floors go over all wallpaper, so that rooms which touch have no wall between them.
    for pass in [wallpaper, ground] {
        for (room, area) in rooms {
            let first = picture.figures.len();
            pass(picture, *room, *area, fittings);
            if room.is_remembered() {
                dim(&mut picture.figures[first..]);
            }
        }
    }
}

fn wallpaper(picture: &mut Drawing, room: StageEntity<'_>, area: Area, fittings: &[Area]) {
    let (rect, [_, paper]) = (rect_of(area), colours(room.look()));
    let mut pen = picture.pen(rect.left_top());
    pen.slab([0.0, -0.78, rect.width(), 0.0], 0.0, paper);
    pen.slab([0.0, -0.1, rect.width(), 0.0], 0.0, darker(paper, 0.3));
    // The name stands on the wall, where the fewest doors and tall things are in its way.
    let half = width_of(room.name()) * NAME_SIZE / 2.0 + 0.25;
    let is_in_way = |it: &Area, x: f32| {
        (area.at[1] - 1..=area.at[1]).contains(&it.at[1])
            && rect_of(*it).x_range().intersects((x - half + 0.3..=x + half - 0.3).into())
    };
    let positions = [rect.left() + half, rect.right() - half, rect.center().x];
    let x = positions
        .into_iter()
        .min_by_key(|x| fittings.iter().filter(|it| is_in_way(it, *x)).count())
        .unwrap_or(positions[0]);
    pen.text(x - rect.left(), -0.45, room.name(), NAME_SIZE, lighter(paper, 0.75));
    picture.anchors.push(EntityAnchor { id: room.0.id.clone(), at: pos2(x, rect.top() - 0.5) });
}

fn ground(picture: &mut Drawing, room: StageEntity<'_>, area: Area, _: &[Area]) {
    floor(&mut picture.figures, rect_of(area), room.look());
}

pub fn floor(figures: &mut Vec<Figure>, rect: Rect, look: &str) {
    let ([base, _], [width, height]) = (colours(look), rect.size().into());
    let mut pen = Pen::new(figures, rect.min, 1.0);
    pen.slab([0.0, 0.0, width, height], 0.0, base);
    if rect.area() > MOST_PATTERNED {
        return;
    }
    for [column, row] in (Area { at: [0, 0], size: [width as i32, height as i32] }).cells() {
        let (x, y, grain) = (column as f32, row as f32, (column * 7 + row * 13 + column * row) % 5);
        match look {
            "tile" if (column + row) % 2 == 0 => {
                pen.slab([x, y, x + 1.0, y + 1.0], 0.0, darker(base, 0.13))
            }
            "tile" => {}
            "stone" => pen.slab(
                [x + 0.04, y + 0.04, x + 0.96, y + 0.96],
                0.12,
                lighter(base, 0.04 + grain as f32 * 0.02),
            ),
            "carpet" => {
                let diamond = [[0.5, 0.38], [0.62, 0.5], [0.5, 0.62], [0.38, 0.5]]
                    .map(|[dx, dy]| [x + dx, y + dy]);
                pen.polygon(&diamond, lighter(base, 0.1));
            }
            "grass" if grain < 2 => {
                let tuft = [[0.3, 0.45], [0.4, 0.65], [0.5, 0.4], [0.56, 0.65], [0.68, 0.5]];
                pen.line(&tuft.map(|[dx, dy]| [x + dx, y + dy]), 0.04, darker(base, 0.15));
            }
            "grass" => {}
            _ => {
                for (half, start) in [(0.0, row % 3), (0.5, (row + 2) % 3)]
                    .into_iter()
                    .filter(|(_, start)| column % 3 == *start || column == 0)
                {
                    let end = if column % 3 == start { x + 3.0 } else { start as f32 }.min(width);
                    let shade = lighter(base, 0.03 + ((grain + start) % 3) as f32 * 0.025);
                    pen.slab([x + 0.02, y + half + 0.02, end - 0.02, y + half + 0.48], 0.0, shade);
                }
            }
        }
    }
}

/// `sideways` is for a door in a wall that runs up and down the picture.
pub fn door(pen: &mut Pen<'_>, door: StageEntity<'_>, sideways: bool) {
    pen.slab([-0.5, -0.52, 0.5, 0.52], 0.0, SILL);
    match (door.is("open"), sideways) {
        (true, true) => pen.slab([-0.45, -0.5, 0.45, -0.34], 0.03, WOOD),
        (true, false) => pen.slab([-0.5, -0.45, -0.34, 0.45], 0.03, WOOD),
        (false, true) => {
            pen.slab([-0.2, -0.52, 0.2, 0.52], 0.03, WOOD);
            pen.slab([-0.06, -0.42, 0.06, 0.42], 0.0, darker(WOOD, 0.22));
            for x in [-0.26, 0.26] {
                pen.disc(x, 0.15, 0.07, GOLD);
            }
        }
        (false, false) => {
            pen.slab([-0.5, -0.52, 0.5, 0.5], 0.03, WOOD);
            for x in [-0.36, 0.06] {
                pen.slab([x, -0.38, x + 0.3, 0.0], 0.03, darker(WOOD, 0.22));
            }
            pen.disc(0.3, 0.18, 0.07, GOLD);
        }
    }
    if door.is("locked") {
        padlock(pen, 0.0, 0.12);
    }
}

pub fn padlock(pen: &mut Pen<'_>, x: f32, y: f32) {
    pen.ring(x, y - 0.12, 0.15, 0.05, PAPER);
    pen.slab([x - 0.18, y - 0.1, x + 0.18, y + 0.18], 0.05, GOLD);
    pen.disc(x, y + 0.03, 0.05, INK);
}
