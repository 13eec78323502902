//! Draws drawings on the CPU, so that thumbnails and PNG files need no graphics card.

use egui::{
    Color32, FontId, Pos2, Rect,
    epaint::{Fonts, TextOptions},
    pos2,
};
use image::RgbaImage;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::{Figure, Projection};
use crate::ide::theme;

pub struct Rasterizer {
    fonts: Fonts,
}

impl Rasterizer {
    pub fn new() -> Self {
        Self { fonts: Fonts::new(TextOptions::default(), theme::fonts()) }
    }

    /// Draws `part` of a drawing, as large as fits. `None` if the size is zero.
    pub fn draw(
        &mut self,
        figures: &[Figure],
        part: Rect,
        [width, height]: [u32; 2],
        behind: Color32,
    ) -> Option<RgbaImage> {
        let mut pixmap = Pixmap::new(width, height)?;
        pixmap.fill(tiny_skia::Color::from_rgba8(behind.r(), behind.g(), behind.b(), behind.a()));
        let view = Projection::fitting(
            part,
            Rect::from_min_max(Pos2::ZERO, pos2(width as f32, height as f32)),
        );
        for figure in figures {
            if let Figure::Text { centre, text, size, icon, colour } = figure {
                if let Some(font) = view.font(*size, *icon) {
                    self.write(&mut pixmap, view.point(*centre), text, font, *colour);
                }
            } else if let Some((path, colour, width)) = outline(figure, view) {
                let (mut paint, [r, g, b, a]) = (Paint::default(), colour.to_srgba_unmultiplied());
                paint.set_color_rgba8(r, g, b, a);
                match width {
                    None => pixmap.fill_path(
                        &path,
                        &paint,
                        FillRule::Winding,
                        Transform::identity(),
                        None,
                    ),
                    Some(width) => {
                        let width = (width * view.scale).max(1.0);
                        let stroke = Stroke {
                            width,
                            line_cap: LineCap::Round,
                            line_join: LineJoin::Round,
                            ..Stroke::default()
                        };
                        pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
                    }
                }
            }
        }
        RgbaImage::from_raw(width, height, pixmap.take())
    }

    /// tiny-skia has no text, so the letters are copied from egui's font atlas.
    fn write(
        &mut self,
        pixmap: &mut Pixmap,
        centre: Pos2,
        text: &str,
        font: FontId,
        colour: Color32,
    ) {
        let galley =
            self.fonts.with_pixels_per_point(1.0).layout_no_wrap(text.into(), font, colour);
        let (atlas, corner) = (self.fonts.texture_atlas().image(), centre - galley.size() / 2.0);
        let (width, height) = (i64::from(pixmap.width()), i64::from(pixmap.height()));
        let pixels = pixmap.data_mut();
        for (row, glyph) in
            galley.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph)))
        {
            let (cut, at) = (
                glyph.uv_rect,
                (corner + row.pos.to_vec2() + glyph.pos.to_vec2() + glyph.uv_rect.offset).round(),
            );
            for (u, v) in
                (cut.min[1]..cut.max[1]).flat_map(|v| (cut.min[0]..cut.max[0]).map(move |u| (u, v)))
            {
                let (x, y) = (at.x + f32::from(u - cut.min[0]), at.y + f32::from(v - cut.min[1]));
                let (x, y) = (x as i64, y as i64);
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    let pixel = &mut pixels[(y * width + x) as usize * 4..][..4];
                    let ink = colour.gamma_multiply_u8(atlas[(u.into(), v.into())].a());
                    let mixed = Color32::from_rgb(pixel[0], pixel[1], pixel[2]).blend(ink);
                    pixel[..3].copy_from_slice(&mixed.to_array()[..3]);
                }
            }
        }
    }
}

/// A figure's path and colour, and the width of its line if it is not filled.
fn outline(figure: &Figure, view: Projection) -> Option<(Path, Color32, Option<f32>)> {
    let circle = |centre: Pos2, radius: f32| {
        PathBuilder::from_circle(view.point(centre).x, view.point(centre).y, radius * view.scale)
    };
    let through = |points: &[Pos2]| {
        let (mut path, first) = (PathBuilder::new(), view.point(*points.first()?));
        path.move_to(first.x, first.y);
        for at in points[1..].iter().map(|at| view.point(*at)) {
            path.line_to(at.x, at.y);
        }
        path.finish()
    };
    Some(match figure {
        Figure::Slab { rect, radius, fill } => {
            (rounded(view.rect(*rect), radius * view.scale)?, *fill, None)
        }
        Figure::Disc { centre, radius, fill } => (circle(*centre, *radius)?, *fill, None),
        Figure::Ring { centre, radius, width, colour } => {
            (circle(*centre, *radius)?, *colour, Some(*width))
        }
        Figure::Polygon { points, fill } => (through(points)?, *fill, None),
        Figure::Line { points, width, colour } => (through(points)?, *colour, Some(*width)),
        Figure::Text { .. } => return None,
    })
}

fn rounded(rect: Rect, radius: f32) -> Option<Path> {
    let radius = radius.min(rect.size().min_elem() / 2.0);
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
    let mut path = PathBuilder::new();
    path.move_to(rect.left(), rect.center().y);
    for (index, corner) in corners.iter().enumerate() {
        let toward = |other: usize| *corner + (corners[other % 4] - *corner).normalized() * radius;
        let (before, after) = (toward(index + 3), toward(index + 1));
        path.line_to(before.x, before.y);
        path.quad_to(corner.x, corner.y, after.x, after.y);
    }
    path.finish()
}
