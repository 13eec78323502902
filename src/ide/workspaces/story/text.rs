//! The PDDL as text, with its errors and warnings in place.

use egui::{
    Align, Align2, Color32, Frame, Margin, Rect, ScrollArea, Sense, Stroke, TextBuffer, TextEdit,
    TextFormat, Ui, pos2,
    text::{CCursor, LayoutJob},
    text_edit::TextEditOutput,
    vec2,
};

use super::{StoryState, open::OpenStory, requests::StoryEdit};
use crate::{
    ide::{
        context::ViewContext,
        theme::{Tokens, font},
        widgets,
    },
    story::{SourceKind, SourceSpan, pddl::outline::Splice},
};

const GUTTER: f32 = 44.0;
const CONNECTIVES: [&str; 9] =
    ["define", "and", "or", "not", "imply", "when", "forall", "exists", "either"];

#[derive(Default)]
pub struct TextView {
    part: SourceKind,
    /// The span to scroll to in the next frame.
    wanted: Option<SourceSpan>,
}

fn highlighted(mut rest: &str, tokens: &Tokens) -> LayoutJob {
    let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
    let format = |colour: Color32| TextFormat {
        line_height: Some(18.0),
        ..TextFormat::simple(font::code(), colour)
    };
    let is_frame = |letter: char| letter.is_whitespace() || "()".contains(letter);
    job.append("", 0.0, format(tokens.text));
    while let Some(first) = rest.chars().next() {
        let end = if first == ';' {
            rest.find('\n')
        } else {
            rest.find(|it| it == ';' || is_frame(it) != is_frame(first))
        };
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        let colour = match first {
            _ if first == ';' || is_frame(first) => tokens.weak,
            '?' => tokens.hue(1),
            _ if first == ':' || CONNECTIVES.contains(&word) => tokens.keyword,
            _ => tokens.text,
        };
        job.append(word, 0.0, format(colour));
        rest = after;
    }
    job
}

impl TextView {
    pub fn go_to(&mut self, span: SourceSpan) {
        (self.part, self.wanted) = (span.part, Some(span));
    }

    pub fn show(&mut self, ui: &mut Ui, cx: ViewContext<'_, StoryState>, open: &OpenStory) {
        widgets::toolbar(ui, "story texts", |ui| {
            let parts = [
                (SourceKind::Domain, "Domain"),
                (SourceKind::Problem, "Problem"),
                (SourceKind::Story, "Story file"),
            ];
            self.part =
                widgets::segments(ui, &self.part, parts.map(|(part, name)| (part, name.into())))
                    .unwrap_or(self.part);
            widgets::aside(ui, &open.sources.names[self.part as usize]);
        });
        if open.file.is_err() {
            self.part = SourceKind::Story;
        }
        widgets::canvas(ui, |ui| {
            let room = ui.available_size() - vec2(GUTTER + 10.0, 1.0);
            ScrollArea::both()
                .id_salt(self.part)
                .auto_shrink(false)
                .show(ui, |ui| self.page(ui, cx, open, room));
        });
    }

    fn page(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_, StoryState>,
        open: &OpenStory,
        room: egui::Vec2,
    ) {
        let (tokens, part, source) = (Tokens::of(ui), self.part, open.sources.text(self.part));
        let name = ["domain", "problem", "story file"][part as usize];
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            ui.painter().layout_job(highlighted(text.as_str(), tokens))
        };
        let (mut text, frame) =
            (source.to_owned(), Frame::new().inner_margin(Margin::symmetric(0, 8)));
        let field =
            TextEdit::multiline(&mut text).id_salt((open.path(), part)).code_editor().frame(frame);
        let shown = ui.horizontal_top(|ui| {
            ui.add_space(GUTTER);
            field.layouter(&mut layouter).desired_width(room.x).min_size(room).show(ui)
        });
        let output = shown.inner;
        output.response.response.clone().accessible_name(format!("Text of the {name}"));
        for (number, row) in (1..).zip(&output.galley.rows) {
            let at = pos2(output.galley_pos.x - 12.0, output.galley_pos.y + row.rect().center().y);
            if ui.clip_rect().y_range().expand(12.0).contains(at.y) {
                ui.painter().text(
                    at,
                    Align2::RIGHT_CENTER,
                    number,
                    font::small(),
                    tokens.weak.gamma_multiply(0.6),
                );
            }
        }
        if text != source {
            let splices =
                vec![Splice::replace(SourceSpan { part, start: 0, end: source.len() }, text)];
            let (label, base) = (format!("type in the {name}"), open.sources.texts.clone());
            return cx.out.send(StoryEdit {
                label,
                base,
                splices,
                file: None,
                joins_last_edit: true,
            });
        }
        if let Some(rect) = self.wanted.take().and_then(|span| first_row(&output, source, span)) {
            ui.scroll_to_rect(rect, Some(Align::Center));
        }
        for (index, note) in
            open.notes.iter().enumerate().filter(|(_, note)| open.is_read && note.span.part == part)
        {
            let Some(rect) = first_row(&output, source, note.span) else { continue };
            let colour = if note.is_error { tokens.bad } else { tokens.warning };
            ui.painter().rect_filled(rect, 2, colour.gamma_multiply(0.16));
            ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(1.5, colour));
            ui.painter().circle_filled(
                pos2(output.galley_pos.x - GUTTER + 8.0, rect.center().y),
                3.0,
                colour,
            );
            ui.interact(rect, ui.scope_id().with(index), Sense::hover())
                .on_hover_text(&note.message);
        }
    }
}

/// Where a span is on the screen, as far as its first line goes.
fn first_row(output: &TextEditOutput, source: &str, span: SourceSpan) -> Option<Rect> {
    let start = source.get(..span.start)?.chars().count();
    let length = source.get(span.range())?.chars().take_while(|letter| *letter != '\n').count();
    let [from, to] =
        [start, start + length].map(|at| output.galley.pos_from_cursor(CCursor::new(at)));
    Some(from.with_max_x(to.left().max(from.left() + 6.0)).translate(output.galley_pos.to_vec2()))
}
