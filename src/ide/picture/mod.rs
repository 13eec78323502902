//! Pictures of a game. A [`Drawing`] is a list of shapes in the game's own coordinates, which is
//! painted in the window or drawn on the CPU for thumbnails and PNG files.

mod board;
mod figure;
mod marks;
mod moment;
mod raster;
pub mod rts;
pub mod schematic;
pub mod sprites;
mod thumbnails;

use egui::{Color32, Pos2, Rect, Vec2, pos2};

pub use board::{Board, Camera, Click};
pub use figure::{Figure, Pen, Projection, arc};
pub use moment::{MomentPicture, Screenshot, picture_of_entry, picture_of_stored_entry};
pub use raster::Rasterizer;
pub use thumbnails::ThumbnailCache;

use crate::game::{Action, Game, Name, Param, ParamType, Point};

#[derive(Clone, Debug)]
pub struct Drawing {
    /// All that there is to see.
    pub bounds: Rect,
    /// Back to front.
    pub figures: Vec<Figure>,
    pub anchors: Vec<EntityAnchor>,
    /// The width of one entity's drawing.
    pub unit: f32,
    /// Whether positions are whole cells.
    pub gridded: bool,
}

/// Where an entity is drawn.
#[derive(Clone, Debug)]
pub struct EntityAnchor {
    pub id: Name,
    pub at: Pos2,
}

pub fn to_pos2(point: Point) -> Pos2 {
    pos2(point.x as f32, point.y as f32)
}

impl Drawing {
    pub fn anchor_of(&self, id: &Name) -> Option<Pos2> {
        self.anchors.iter().find(|spot| spot.id == *id).map(|spot| spot.at)
    }

    /// Where the entities and positions are that an action acts on.
    pub fn targets(&self, game: &Game, action: &Action) -> Vec<Pos2> {
        let params = game.action(&action.name).map_or(&[][..], |known| &known.params);
        let target = |param: &Param| match (param.kind, action.args.value(&param.name)?) {
            (ParamType::Entity, value) => self.anchor_of(&value.as_id()?),
            (ParamType::Position, value) => value.as_point().map(to_pos2),
            _ => None,
        };
        params.iter().filter_map(target).collect()
    }

    /// The room that an entity at this position takes up.
    pub fn room_at(&self, at: Pos2) -> Rect {
        Rect::from_center_size(at, Vec2::splat(self.unit))
    }

    /// A view of this size around a position, slid back from the edge of the world so that it is
    /// filled where it can be.
    pub fn framing(&self, centre: Pos2, size: Vec2) -> Rect {
        let slack = ((self.bounds.size() - size) / 2.0).max(Vec2::ZERO);
        Rect::from_center_size(
            self.bounds.center() + (centre - self.bounds.center()).max(-slack).min(slack),
            size,
        )
    }

    /// The game's position for a point of the picture.
    pub fn position(&self, at: Pos2) -> Point {
        let steps = if self.gridded { 1.0 } else { 100.0 };
        let snap = |coordinate: f32| (f64::from(coordinate) * steps).round() / steps + 0.0;
        Point::new(snap(at.x), snap(at.y))
    }

    /// A pen that draws one entity's width around a position.
    pub fn pen(&mut self, at: Pos2) -> Pen<'_> {
        Pen::new(&mut self.figures, at, self.unit)
    }

    pub fn ring(&mut self, at: Pos2, colour: Color32) {
        self.pen(at).ring(0.0, 0.0, 0.6, 0.05, colour);
    }

    /// Four corners around a position, as in a viewfinder.
    pub fn brackets(&mut self, at: Pos2, colour: Color32) {
        let mut pen = self.pen(at);
        for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]] {
            pen.line(
                &[[0.52 * x, 0.24 * y], [0.52 * x, 0.52 * y], [0.24 * x, 0.52 * y]],
                0.07,
                colour,
            );
        }
    }

    /// A dashed arrow between the edges of two entities.
    pub fn arrow(&mut self, from: Pos2, to: Pos2, colour: Color32) {
        let (length, way) = ((to - from).length() / self.unit - 0.66, (to - from).normalized());
        if length < 0.9 {
            return;
        }
        let at = |along: f32, across: f32| (way * along + way.rot90() * across).into();
        let mut pen = self.pen(from);
        let dashes = ((length - 0.9) / 0.34).ceil().min(400.0);
        for dash in 0..dashes as usize {
            let (start, pitch) = (0.7, (length - 0.9) / dashes);
            pen.line(
                &[
                    at(start + dash as f32 * pitch, 0.0),
                    at(start + (dash as f32 + 0.6) * pitch, 0.0),
                ],
                0.055,
                colour,
            );
        }
        pen.polygon(&[at(length, 0.0), at(length - 0.26, 0.15), at(length - 0.26, -0.15)], colour);
    }
}
