//! The shapes of a drawing, and the pen that makes them.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use lucide_icons::Icon;

use crate::ide::theme::font;

/// One shape of a drawing.
#[derive(Clone, Debug)]
pub enum Figure {
    Slab {
        rect: Rect,
        radius: f32,
        fill: Color32,
    },
    Disc {
        centre: Pos2,
        radius: f32,
        fill: Color32,
    },
    Ring {
        centre: Pos2,
        radius: f32,
        width: f32,
        colour: Color32,
    },
    /// Convex.
    Polygon {
        points: Vec<Pos2>,
        fill: Color32,
    },
    Line {
        points: Vec<Pos2>,
        width: f32,
        colour: Color32,
    },
    Text {
        centre: Pos2,
        text: String,
        size: f32,
        icon: bool,
        colour: Color32,
    },
}

/// From a drawing's coordinates to points or pixels.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    pub scale: f32,
    offset: Vec2,
}

impl Projection {
    /// Shows all of `part`, as large as it can be, in the middle of `frame`.
    pub fn fitting(part: Rect, frame: Rect) -> Self {
        Self::centred(part.center(), (frame.size() / part.size()).min_elem(), frame)
    }

    pub fn centred(centre: Pos2, scale: f32, frame: Rect) -> Self {
        let scale = scale.max(f32::MIN_POSITIVE);
        Self { scale, offset: frame.center().to_vec2() - centre.to_vec2() * scale }
    }

    pub fn point(self, at: Pos2) -> Pos2 {
        at * self.scale + self.offset
    }

    pub fn rect(self, rect: Rect) -> Rect {
        Rect::from_min_max(self.point(rect.min), self.point(rect.max))
    }

    pub fn back(self, on_screen: Pos2) -> Pos2 {
        (on_screen - self.offset) / self.scale
    }

    /// The font of a [`Figure::Text`]; `None` where it would be too small to read. Sizes are whole,
    /// so that zooming does not fill the font atlas.
    pub fn font(self, size: f32, icon: bool) -> Option<FontId> {
        let size = (size * self.scale).round();
        match icon {
            true => (size >= 4.0).then(|| font::icon(size.min(96.0))),
            false => (size >= 7.0).then(|| FontId::proportional(size.clamp(9.0, 18.0))),
        }
    }

    pub fn paint(self, painter: &Painter, figures: &[Figure]) {
        let (scale, all) =
            (self.scale, |points: &[Pos2]| points.iter().map(|at| self.point(*at)).collect());
        for figure in figures {
            painter.add(match figure {
                Figure::Slab { rect, radius, fill } => {
                    Shape::rect_filled(self.rect(*rect), radius * scale, *fill)
                }
                Figure::Disc { centre, radius, fill } => {
                    Shape::circle_filled(self.point(*centre), radius * scale, *fill)
                }
                Figure::Ring { centre, radius, width, colour } => {
                    let stroke = Stroke::new((width * scale).max(1.0), *colour);
                    Shape::circle_stroke(
                        self.point(*centre),
                        radius * scale - stroke.width / 2.0,
                        stroke,
                    )
                }
                Figure::Polygon { points, fill } => {
                    Shape::convex_polygon(all(points), *fill, Stroke::NONE)
                }
                Figure::Line { points, width, colour } => {
                    Shape::line(all(points), Stroke::new((width * scale).max(1.0), *colour))
                }
                Figure::Text { centre, text, size, icon, colour } => {
                    if let Some(font) = self.font(*size, *icon) {
                        painter.text(
                            self.point(*centre),
                            Align2::CENTER_CENTER,
                            text,
                            font,
                            *colour,
                        );
                    }
                    continue;
                }
            });
        }
    }
}

/// Draws in a square from -0.5 to 0.5 around a position, with y down.
pub struct Pen<'a> {
    figures: &'a mut Vec<Figure>,
    origin: Pos2,
    scale: f32,
    /// -1 draws a mirror image.
    facing: f32,
}

impl<'a> Pen<'a> {
    pub fn new(figures: &'a mut Vec<Figure>, origin: Pos2, scale: f32) -> Self {
        Self { figures, origin, scale, facing: 1.0 }
    }

    #[must_use]
    pub fn facing_left(self, left: bool) -> Self {
        Self { facing: if left { -1.0 } else { 1.0 }, ..self }
    }

    fn at(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.origin + vec2(x * self.facing, y) * self.scale
    }

    /// A rectangle by its left, top, right and bottom.
    pub fn slab(&mut self, [left, top, right, bottom]: [f32; 4], radius: f32, fill: Color32) {
        let rect = Rect::from_two_pos(self.at([left, top]), self.at([right, bottom]));
        self.figures.push(Figure::Slab { rect, radius: radius * self.scale, fill });
    }

    pub fn disc(&mut self, x: f32, y: f32, radius: f32, fill: Color32) {
        self.figures.push(Figure::Disc {
            centre: self.at([x, y]),
            radius: radius * self.scale,
            fill,
        });
    }

    pub fn ring(&mut self, x: f32, y: f32, radius: f32, width: f32, colour: Color32) {
        let (radius, width) = (radius * self.scale, width * self.scale);
        self.figures.push(Figure::Ring { centre: self.at([x, y]), radius, width, colour });
    }

    pub fn polygon(&mut self, points: &[[f32; 2]], fill: Color32) {
        let mut points: Vec<Pos2> = points.iter().map(|point| self.at(*point)).collect();
        // egui smooths the edge outwards only if the points go clockwise.
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        if edges.map(|(a, b)| a.x * b.y - b.x * a.y).sum::<f32>() < 0.0 {
            points.reverse();
        }
        self.figures.push(Figure::Polygon { points, fill });
    }

    pub fn line(&mut self, points: &[[f32; 2]], width: f32, colour: Color32) {
        let points = points.iter().map(|point| self.at(*point)).collect();
        self.figures.push(Figure::Line { points, width: width * self.scale, colour });
    }

    pub fn text(&mut self, x: f32, y: f32, text: impl ToString, size: f32, colour: Color32) {
        let (centre, size) = (self.at([x, y]), size * self.scale);
        self.figures.push(Figure::Text {
            centre,
            text: text.to_string(),
            size,
            icon: false,
            colour,
        });
    }

    pub fn icon(&mut self, icon: Icon, size: f32, colour: Color32) {
        let (text, size) = (icon.unicode().to_string(), size * self.scale);
        self.figures.push(Figure::Text { centre: self.origin, text, size, icon: true, colour });
    }
}

/// Points along an ellipse, between two angles given in turns. Zero is to the right, and a quarter
/// is down.
pub fn arc([x, y]: [f32; 2], [across, down]: [f32; 2], from: f32, to: f32) -> Vec<[f32; 2]> {
    let steps = ((to - from).abs() * 24.0).ceil().max(2.0);
    let point = |step: u8| {
        let (sin, cos) =
            ((from + (to - from) * f32::from(step) / steps) * std::f32::consts::TAU).sin_cos();
        [x + across * cos, y + down * sin]
    };
    (0..=steps as u8).map(point).collect()
}
