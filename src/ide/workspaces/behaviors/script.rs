//! The script as an editor: highlighted, with the selection, errors and warnings in place.

use std::{ops::Range, sync::Arc};

use egui::{
    Align2, Color32, Frame, Galley, Key, Modifiers, Panel, Pos2, Rangef, Rect, Role, ScrollArea,
    Sense, Shape, Stroke, TextBuffer, TextEdit, Ui, WidgetInfo, pos2, text::CCursor, vec2,
};
use lucide_icons::Icon;

use super::{
    commands::{LibraryCommand, Target},
    draft::ScriptText,
    menus, warning_sign,
};
use crate::{
    ide::{
        context::ViewContext,
        highlight::script_job,
        theme::{GAP, Tokens, font},
        widgets,
    },
    index::LibraryIndex,
    library::{Library, script},
    wording::help,
};

const GUTTER: f32 = 52.0;

#[derive(Default)]
pub(super) struct ScriptView {
    /// The library's own script, at the width for which it was printed.
    printed: Option<(Arc<Library>, usize, ScriptText)>,
    /// Where the cursor was, in letters.
    cursor: Option<usize>,
    /// Of the part that could be seen in the last frame.
    height: f32,
}

/// The text as it lies in the window.
struct ScriptLayout<'a> {
    source: &'a ScriptText,
    galley: Arc<Galley>,
    corner: Pos2,
    /// What can be seen of a line.
    across: Rangef,
    /// It is the library's own script, and no draft.
    is_applied: bool,
}

impl ScriptView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        library_index: &LibraryIndex,
        draft: Option<&ScriptText>,
        reveal: bool,
    ) {
        let letter =
            ui.painter().layout_no_wrap("0".repeat(100), font::code(), Color32::WHITE).size().x
                / 100.0;
        let columns =
            (((ui.available_width() - GUTTER - 2.0 * GAP) / letter) as usize).min(script::WIDTH);
        self.printed.take_if(|(library, width, _)| {
            !Arc::ptr_eq(library, &library_index.library) || *width != columns
        });
        let (.., printed) = self.printed.get_or_insert_with(|| {
            let source = ScriptText::of(
                script::text_within(&library_index.library, columns),
                &library_index.library,
            );
            (library_index.library.clone(), columns, source)
        });

        let asked_for = draft.and_then(|draft| draft_bar(ui, cx, draft));
        let (source, cursor) = (draft.unwrap_or(printed), &mut self.cursor);
        let has_shrunk = std::mem::replace(&mut self.height, ui.available_height()) > self.height;
        ScrollArea::both().id_salt(("script", &library_index.name)).auto_shrink(false).show(
            ui,
            |ui| {
                let (ground, across) = (ui.painter().add(Shape::Noop), ui.clip_rect().x_range());
                let Some((page, typing)) = editor(ui, cx, library_index, source, across, cursor)
                else {
                    return;
                };
                let page = ScriptLayout { is_applied: draft.is_none(), ..page };
                let selected = source
                    .parts
                    .iter()
                    .find(|(_, target)| Some(*target) == Target::selected(cx.model));
                if let Some((span, _)) = selected {
                    ui.painter().set(
                        ground,
                        Shape::rect_filled(page.band(span), 0, Tokens::of(ui).selected()),
                    );
                }
                if let Some(span) = asked_for
                    .as_ref()
                    .or(selected.filter(|_| reveal && !typing).map(|(span, _)| span))
                {
                    ui.scroll_to_rect(page.band(span).with_max_x(across.min), None);
                }
                // The first letter that is typed brings up the draft's bar, which may cover its line.
                if let Some(letters) = cursor.filter(|_| typing && has_shrunk) {
                    let caret = page
                        .galley
                        .pos_from_cursor(CCursor::new(letters))
                        .translate(page.corner.to_vec2());
                    ui.scroll_to_rect(caret.expand(GAP), None);
                }
                page.gutter(ui, cx, library_index);
                page.problems(ui);
                page.help(ui, library_index);
            },
        );
    }
}

/// Gives the page, and whether it has the keyboard.
fn editor<'a>(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    source: &'a ScriptText,
    across: Rangef,
    cursor: &mut Option<usize>,
) -> Option<(ScriptLayout<'a>, bool)> {
    let (tokens, mut text, id) =
        (Tokens::of(ui), source.text.clone(), ui.make_persistent_id("text"));
    let applies = ui.memory(|memory| memory.has_focus(id))
        && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Enter));
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
        ui.painter().layout_job(script_job(text.as_str(), &library_index.library.game, tokens))
    };
    let frame = Frame::new().inner_margin(egui::Margin { left: 0, right: 8, top: 8, bottom: 8 });
    let room = ui.available_size() - vec2(GUTTER + GAP, 0.0);
    let field =
        TextEdit::multiline(&mut text).id(id).code_editor().frame(frame).layouter(&mut layouter);
    let shown = ui.horizontal_top(|ui| {
        ui.add_space(GUTTER);
        field.desired_width(room.x).min_size(room).show(ui)
    });
    let output = shown.inner;
    let response = output.response.response.clone().accessible_name("Script text");
    let changed = text != source.text;
    if changed {
        cx.out.send(LibraryCommand::Type(text));
    }
    if applies {
        if source.problems.is_empty() {
            response.surrender_focus();
        }
        cx.out.send(LibraryCommand::ApplyScript);
    }
    let now = output
        .cursor_range
        .filter(|_| response.has_focus())
        .map(|range| usize::from(range.primary.index));
    if !changed && std::mem::replace(cursor, now) != now {
        let offset = now.map(|now| {
            source.text.char_indices().nth(now).map_or(source.text.len(), |(offset, _)| offset)
        });
        let line = offset.map(|offset| line_around(&source.text, offset));
        let target = line
            .and_then(|line| source.target_in(&line))
            .filter(|it| library_index.has(it.behavior, it.step));
        if let Some(it) = target.filter(|it| Some(*it) != Target::selected(cx.model)) {
            cx.out.send(it.select());
        }
    }
    Some((
        ScriptLayout {
            source,
            galley: output.galley,
            corner: output.galley_pos,
            across,
            is_applied: false,
        },
        response.has_focus(),
    ))
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
        ..text[offset..].find('\n').map_or(text.len(), |end| offset + end)
}

impl ScriptText {
    fn target_in(&self, line: &Range<usize>) -> Option<Target> {
        self.parts
            .iter()
            .find(|(span, _)| span.start < line.end && line.start < span.end)
            .map(|(_, target)| *target)
    }
}

impl ScriptLayout<'_> {
    /// The cursor's rectangle, were it before this byte.
    fn caret(&self, offset: usize) -> Rect {
        let letters = self.source.text[..offset].chars().count();
        self.galley.pos_from_cursor(CCursor::new(letters)).translate(self.corner.to_vec2())
    }

    /// The whole of the lines that a span touches.
    fn band(&self, span: &Range<usize>) -> Rect {
        Rect::from_x_y_ranges(
            self.across,
            self.caret(span.start).top()..=self.caret(span.end).bottom(),
        )
    }

    fn gutter(&self, ui: &Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) {
        let (tokens, mut start) = (Tokens::of(ui), 0);
        for ((number, line), row) in (1..).zip(self.source.text.split('\n')).zip(&self.galley.rows)
        {
            let span = start..start + line.len();
            start = span.end + 1;
            let y = row.rect().translate(self.corner.to_vec2()).y_range();
            let rect = Rect::from_x_y_ranges(self.corner.x - GUTTER..=self.corner.x - 2.0, y);
            if !ui.clip_rect().y_range().intersects(y) {
                continue;
            }
            let faulty = self.source.problems.iter().any(|problem| problem.line == number);
            let colour = if faulty { tokens.bad } else { tokens.weak.gamma_multiply(0.6) };
            ui.painter().text(
                rect.right_center() - vec2(13.0, 0.0),
                Align2::RIGHT_CENTER,
                number,
                font::small(),
                colour,
            );
            let Some(target) =
                self.source.target_in(&span).filter(|it| library_index.has(it.behavior, it.step))
            else {
                continue;
            };
            if let Some(behavior) = library_index.behavior(target.behavior) {
                let stripe = Rect::from_x_y_ranges(rect.right() - 7.0..=rect.right() - 5.0, y);
                ui.painter().rect_filled(
                    stripe,
                    0,
                    tokens.goal(&library_index.library.game, &behavior.goal).gamma_multiply(0.7),
                );
            }
            let response = ui.interact(rect, ui.scope_id().with(("line", number)), Sense::click());
            let selected = Target::selected(cx.model) == Some(target);
            response.widget_info(|| {
                WidgetInfo::selected(
                    Role::Button,
                    true,
                    selected,
                    format!("Line {number}: {}", line.trim()),
                )
            });
            menus::on_right_click(&response, cx, library_index, target);
            cx.out.on(response, target.select());
            if self.source.parts.iter().any(|(part, _)| span.contains(&part.start)) {
                let id = ui.scope_id().with(("warning", number));
                warning_sign(
                    ui,
                    id,
                    pos2(rect.left() + 11.0, y.center()),
                    library_index.warnings_on(target.behavior, target.step),
                );
            }
        }
    }

    /// Explains the word under the pointer, and says how its step reads.
    fn help(&self, ui: &Ui, library_index: &LibraryIndex) -> Option<()> {
        let (text, pointer) =
            (&self.source.text, ui.ctx().pointer_hover_pos().filter(|_| ui.ui_contains_pointer())?);
        // The nearest cursor lies between two letters, so half a letter is taken off.
        let letters =
            usize::from(self.galley.cursor_from_pos(pointer - self.corner - vec2(3.5, 0.0)).index);
        let (offset, _) = text.char_indices().nth(letters)?;
        let line = line_around(text, offset);
        let word = help::word_at(&text[line.clone()], offset - line.start)?;
        let rect = self.caret(line.start + word.start).union(self.caret(line.start + word.end));
        let target = self.source.target_in(&line);
        let behavior = target.and_then(|it| library_index.behavior(it.behavior));
        let help = library_index.glossary().help(&text[line.clone()], word.clone(), behavior)?;
        let step = target.and_then(|it| library_index.step(it.step?)).filter(|_| self.is_applied);
        let response = ui.interact(
            rect,
            ui.scope_id().with(("help", line.start + word.start)),
            Sense::hover(),
        );
        response.on_hover_ui(|ui| {
            ui.set_max_width(380.0);
            ui.label(help);
            if let Some((behavior, step)) = step {
                widgets::note(
                    ui,
                    format!("This step: {}", library_index.glossary().step(behavior, step)),
                );
            }
        });
        Some(())
    }

    /// Each is underlined, and the first of a line is spelled out beside it where there is room.
    fn problems(&self, ui: &Ui) {
        let tokens = Tokens::of(ui);
        for (index, problem) in self.source.problems.iter().enumerate() {
            let (from, to) = (self.caret(problem.span.start), self.caret(problem.span.end));
            if !ui.clip_rect().y_range().intersects(from.y_range()) {
                continue;
            }
            let marked = Rect::from_x_y_ranges(
                from.left()..=to.left().max(from.left() + 6.0),
                from.y_range(),
            );
            let wave = (0..=(marked.width() / 2.0) as u16).map(|step| {
                marked.left_bottom() + vec2(2.0 * f32::from(step), -3.0 - 1.5 * f32::from(step % 2))
            });
            ui.painter().line(wave.collect(), Stroke::new(1.0, tokens.bad));
            let response =
                ui.interact(marked, ui.scope_id().with(("problem", index)), Sense::hover());
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Label, true, format!("Error: {}", problem.cause))
            });
            response.on_hover_text(&problem.cause);
            if self.source.problems[..index].iter().all(|other| other.line != problem.line) {
                let line = line_around(&self.source.text, problem.span.start);
                let code = self.source.text[line.clone()]
                    .split("  #")
                    .next()
                    .unwrap_or_default()
                    .trim_end();
                let left = self.caret(line.start + code.len()).left() + 2.0 * GAP;
                let rect = Rect::from_x_y_ranges(left..=self.across.max.max(left), from.y_range());
                ui.painter().rect_filled(rect, 0, tokens.canvas.lerp_to_gamma(tokens.bad, 0.12));
                widgets::paint_line(
                    ui.painter(),
                    rect.shrink2(vec2(GAP, 0.0)),
                    &problem.cause,
                    font::small(),
                    tokens.bad,
                );
            }
        }
    }
}

/// Shows whether the draft has errors, and gives the span of one that the author clicked.
fn draft_bar(ui: &mut Ui, cx: ViewContext<'_>, draft: &ScriptText) -> Option<Range<usize>> {
    let (tokens, mut asked_for) = (Tokens::of(ui), None);
    let state = |ui: &mut Ui| match draft.problems.first() {
        None => drop(widgets::aside(ui, widgets::with_keys(ui, "Changed. Ctrl+Enter applies it."))),
        Some(first) => {
            let text = format!(
                "{}. Line {}: {}",
                widgets::count(draft.problems.len(), "error"),
                first.line,
                first.cause
            );
            widgets::icon(ui, Icon::CircleAlert, tokens.bad);
            let button =
                egui::Button::new(egui::RichText::new(&text).small()).frame(false).truncate();
            asked_for = ui.add(button).clicked().then(|| first.span.clone());
        }
    };
    let buttons = |ui: &mut Ui| {
        let apply = ui.add_enabled_ui(draft.problems.is_empty(), |ui| {
            widgets::primary(ui, Icon::Check, "Apply the script")
        });
        cx.out.on(apply.inner, LibraryCommand::ApplyScript);
        cx.out.on(widgets::button(ui, Icon::Undo2, "Discard"), LibraryCommand::DiscardScript);
    };
    let bar = Panel::bottom("draft")
        .exact_size(40.0)
        .resizable(false)
        .frame(tokens.panel_frame(egui::Margin::symmetric(10, 0)));
    bar.show(ui, |ui| ui.horizontal_centered(|ui| widgets::ends(ui, state, buttons)));
    asked_for
}
