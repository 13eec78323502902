//! A sentence in the window, with a chip for each of its parts that can be changed.

use egui::{
    Color32, CursorIcon, FontId, Galley, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind,
    TextFormat, Ui, WidgetInfo,
    text::{CCursor, LayoutJob},
    vec2,
};

use super::theme::Tokens;
use crate::{
    library::ExpressionSlot,
    wording::{PartKind, Sentence},
};

/// How far a chip reaches beyond its text, to the left and to the right.
const PADDING: f32 = 3.0;

pub struct SentenceView<'a> {
    sentence: &'a Sentence,
    font: FontId,
    /// The colour of the verb, if that is a goal's.
    pub verb: Option<Color32>,
    /// The part whose alternatives are open.
    pub open: Option<ExpressionSlot>,
    has_chips: bool,
}

impl<'a> SentenceView<'a> {
    pub fn new(sentence: &'a Sentence, font: FontId) -> Self {
        Self { sentence, font, verb: None, open: None, has_chips: true }
    }

    /// For a side panel.
    pub fn small(sentence: &'a Sentence) -> Self {
        Self::new(sentence, FontId::proportional(12.5))
    }

    pub fn read_only(self) -> Self {
        Self { has_chips: false, ..self }
    }

    fn is_chip(&self, kind: PartKind) -> bool {
        self.has_chips && matches!(kind, PartKind::Slot(_) | PartKind::Setting)
    }

    fn layout(&self, tokens: &Tokens, width: f32) -> LayoutJob {
        let (mut job, mut follows_chip) = (LayoutJob::default(), false);
        job.wrap.max_width = width;
        for part in &self.sentence.parts {
            let colour = match part.kind {
                PartKind::Task => self.verb.unwrap_or(tokens.strong),
                PartKind::Slot(ExpressionSlot::Description(_) | ExpressionSlot::Actor) => {
                    tokens.strong
                }
                PartKind::Slot(_) => tokens.keyword,
                PartKind::Setting | PartKind::Plain => tokens.text,
            };
            let format = TextFormat {
                line_height: Some(
                    (self.font.size * if self.has_chips { 1.7 } else { 1.35 }).round(),
                ),
                ..TextFormat::simple(self.font.clone(), colour)
            };
            let is_chip = self.is_chip(part.kind);
            let has_gap =
                std::mem::replace(&mut follows_chip, is_chip) || is_chip && !job.is_empty();
            job.append(&part.text, if has_gap { PADDING } else { 0.0 }, format);
        }
        job
    }

    /// Gives a response for each line of each part that is not plain.
    pub fn show(self, ui: &mut Ui) -> Vec<(PartKind, Response)> {
        let tokens = Tokens::of(ui);
        let galley =
            ui.painter().layout_job(self.layout(tokens, ui.available_width() - 2.0 * PADDING));
        let (rect, whole) =
            ui.allocate_exact_size(galley.size() + vec2(2.0 * PADDING, 0.0), Sense::hover());
        whole.widget_info(|| WidgetInfo::labeled(Role::Label, true, galley.text()));
        if !ui.is_rect_visible(rect) {
            return Vec::new();
        }
        let text_height = ui.fonts_mut(|fonts| fonts.row_height(&self.font));
        let corner = rect.min + vec2(PADDING, 0.0);
        let (mut start, mut responses) = (0, Vec::new());
        for (index, part) in self.sentence.parts.iter().enumerate() {
            let letters = start..start + part.text.chars().count();
            start = letters.end;
            if part.kind == PartKind::Plain || !self.has_chips {
                continue;
            }
            let has_gap = self.is_chip(part.kind) && index + 1 < self.sentence.parts.len();
            let (first, pieces) = (responses.len(), pieces(&galley, letters, has_gap));
            for (line, piece) in pieces.iter().enumerate() {
                let piece = Rect::from_center_size(
                    corner + piece.center().to_vec2(),
                    vec2(piece.width(), text_height),
                );
                let sense = if line == 0 { Sense::click() } else { Sense::CLICK };
                let response = ui.interact(
                    piece.expand2(vec2(PADDING, 2.0)),
                    whole.id.with((index, line)),
                    sense,
                );
                response.widget_info(|| {
                    WidgetInfo::labeled(Role::Button, true, format!("“{}”", part.text))
                });
                responses.push((part.kind, response.on_hover_cursor(CursorIcon::PointingHand)));
            }
            let own = &responses[first..];
            let is_pointed = own.iter().any(|(_, it)| it.hovered() || it.has_focus());
            let is_open = self.open.is_some_and(|slot| part.kind == PartKind::Slot(slot));
            let fill = match part.kind {
                PartKind::Slot(ExpressionSlot::Description(_) | ExpressionSlot::Actor) => {
                    tokens.text.gamma_multiply(0.12)
                }
                PartKind::Slot(_) => tokens.keyword.gamma_multiply(0.14),
                _ => Color32::TRANSPARENT,
            };
            let edge = match part.kind {
                _ if is_open || is_pointed => tokens.keyword,
                PartKind::Setting => tokens.weak.gamma_multiply(0.35),
                _ => Color32::TRANSPARENT,
            };
            for (_, response) in own {
                ui.painter().rect(
                    response.rect,
                    4,
                    fill,
                    Stroke::new(1.0, edge),
                    StrokeKind::Inside,
                );
            }
        }
        ui.painter().add(Shape::galley(corner, galley, tokens.text));
        responses
    }
}

/// The rectangles that some letters take up, one for each row that they are on.
fn pieces(galley: &Galley, letters: std::ops::Range<usize>, has_gap: bool) -> Vec<Rect> {
    let caret = |index, prefer_next_row| {
        galley.pos_from_cursor(CCursor { prefer_next_row, ..CCursor::new(index) })
    };
    let (from, to) = (caret(letters.start, true), caret(letters.end, false));
    // The caret after a chip stands beyond the gap that the next part begins with.
    let end = to.left() - if has_gap { PADDING } else { 0.0 };
    let rows = galley.rows.iter().map(|row| row.rect());
    let own = rows.filter(|row| row.bottom() > from.center().y && row.top() < to.center().y);
    let piece = |row: Rect| {
        let left = if row.y_range().contains(from.center().y) { from.left() } else { row.left() };
        let right = if row.y_range().contains(to.center().y) { end } else { row.right() };
        Rect::from_x_y_ranges(left..=right, row.y_range())
    };
    own.map(piece).collect()
}
