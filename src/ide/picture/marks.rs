//! Draws the places, ranges and targets that a part of a step is about.

use egui::{Pos2, Rect, Ui, vec2};

use super::{Drawing, Figure, Projection, arc, to_pos2};
use crate::{
    game::Metric,
    ide::theme::{RADIUS, Tokens},
    index::Mark,
};

impl Drawing {
    /// An arrow leads from the `actor` to a target or a place.
    pub fn mark(&mut self, marks: &[Mark], actor: Option<Pos2>, tokens: &Tokens) {
        for mark in marks {
            let at = to_pos2(mark.point());
            match *mark {
                Mark::Member(_) => self.pen(at).ring(0.0, 0.0, 0.55, 0.05, tokens.keyword),
                Mark::Landmark(_) => self.brackets(at, tokens.keyword),
                Mark::Range { radius, metric, .. } => self.range(at, radius as f32, metric, tokens),
                Mark::Target(_) => self.brackets(at, tokens.warning),
                Mark::Place(_) => {
                    let mut pen = self.pen(at);
                    pen.disc(0.0, 0.0, 0.46, tokens.warning.gamma_multiply(0.35));
                    pen.line(&[[-0.14, 0.32], [-0.14, -0.34]], 0.07, tokens.strong);
                    pen.polygon(&[[-0.14, -0.36], [0.32, -0.17], [-0.14, 0.02]], tokens.warning);
                }
            }
            if let Some(actor) = actor.filter(|_| matches!(mark, Mark::Target(_) | Mark::Place(_)))
            {
                self.arrow(actor, at, tokens.warning);
            }
        }
    }

    /// A circle, or a diamond where distance is counted in steps.
    fn range(&mut self, centre: Pos2, radius: f32, metric: Metric, tokens: &Tokens) {
        let edge = match metric {
            Metric::Straight => arc([0.0; 2], [1.0; 2], 0.0, 1.0),
            Metric::Steps => vec![[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 0.0]],
        };
        let points: Vec<Pos2> = edge.iter().map(|[x, y]| centre + vec2(*x, *y) * radius).collect();
        let fill = tokens.keyword.gamma_multiply(0.16);
        self.figures.push(Figure::Polygon { points: points[1..].to_vec(), fill });
        self.figures.push(Figure::Line { points, width: 0.05 * self.unit, colour: tokens.keyword });
    }

    /// The view that shows some positions in a rectangle, with `margin` entities' widths around
    /// them. Without positions it shows everything.
    pub fn view_of(&self, positions: &[Pos2], margin: f32, rect: Rect) -> Projection {
        let wanted = match positions {
            [] => self.bounds,
            _ => Rect::from_points(positions).expand(self.unit * margin),
        };
        let scale = (wanted.size() / rect.size())
            .max_elem()
            .min((self.bounds.size() / rect.size()).max_elem());
        Projection::fitting(self.framing(wanted.center(), rect.size() * scale), rect)
    }

    /// Paints it as a picture that fills a rectangle.
    pub fn paint_in(&self, ui: &Ui, rect: Rect, view: Projection) {
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, RADIUS, Tokens::of(ui).canvas);
        view.paint(&painter, &self.figures);
    }
}
