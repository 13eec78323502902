//! The script, highlighted. Each line can be selected.

use egui::{Color32, Rect, Role, ScrollArea, Sense, TextFormat, Ui, WidgetInfo, pos2, text::LayoutJob, vec2};

use crate::{
    game::Game,
    ide::{
        command::{Desk, Select},
        model::Reading,
        theme::{GAP, Tokens, font},
    },
    library::script::{Line, WIDTH},
};

const LINE: f32 = 21.0;
const GUTTER: f32 = 44.0;
const KEYWORDS: &str = "behavior repeat interrupt urgently if when while unless by each one the team and or not as \
    after preferred where with nearest farthest any all count greatest least random retargeting in";

/// Script text in its colours: each goal in its own, as everywhere.
pub fn highlighted(code: &str, game: &Game, tokens: &Tokens) -> LayoutJob {
    let (mut job, mut rest) = (LayoutJob::default(), code);
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '`' => rest[1..].find(first).map(|end| end + 2),
            _ => rest.find(|letter| in_word(letter) != in_word(first) || matches!(letter, '"' | '`')),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        let name = token.trim_matches('`').into();
        let colour = match first {
            _ if game.goal(&name).is_some() => tokens.goal(game, &name),
            _ if game.action(&name).is_some() => tokens.strong,
            _ if KEYWORDS.split(' ').any(|keyword| keyword == token) => tokens.keyword,
            '"' | '0'..='9' => tokens.good,
            _ if in_word(first) || first == '`' => tokens.text,
            _ => tokens.weak,
        };
        job.append(token, 0.0, TextFormat::simple(font::code(), colour));
        rest = after;
    }
    job
}

pub fn show(ui: &mut Ui, desk: Desk<'_>, reading: &Reading, reveal: bool) {
    let selection = &desk.model.selection;
    let is_selected =
        |line: &Line| line.behavior.is_some() && (line.behavior, line.step) == (selection.behavior, selection.step);
    let columns = ui.painter().layout_no_wrap("0".repeat(WIDTH), font::code(), Color32::WHITE).size().x;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(GAP);
    ScrollArea::both().id_salt(&reading.name).auto_shrink(false).show_rows(
        ui,
        LINE,
        reading.lines.len(),
        |ui, rows| {
            let corner = ui.cursor().min - vec2(0.0, rows.start as f32 * LINE);
            if let Some(place) = reading.lines.iter().position(|line| reveal && is_selected(line)) {
                ui.scroll_to_rect(Rect::from_min_size(corner + vec2(0.0, place as f32 * LINE), vec2(0.0, LINE)), None);
            }
            let width = ui.available_width().max(GUTTER + columns + GAP);
            for (number, line) in (rows.start + 1..).zip(&reading.lines[rows]) {
                let select = line.step.map(Select::Step).or(line.behavior.map(Select::Behavior));
                let (rect, response) = ui.allocate_exact_size(
                    vec2(width, LINE),
                    if select.is_some() { Sense::click() } else { Sense::hover() },
                );
                let (tokens, selected) = (Tokens::of(ui), is_selected(line));
                if selected || (select.is_some() && response.hovered()) {
                    ui.painter().rect_filled(rect, 0, if selected { tokens.selected() } else { tokens.panel });
                }
                paint(ui, reading, line, number, rect);
                let name = || format!("Line {number}: {}", line.to_string().trim());
                response.widget_info(|| WidgetInfo::selected(Role::Button, select.is_some(), selected, name()));
                select.into_iter().for_each(|select| desk.out.on(response.clone(), select));
            }
        },
    );
}

fn paint(ui: &Ui, reading: &Reading, line: &Line, number: usize, rect: Rect) {
    let (tokens, game, painter) = (Tokens::of(ui), &reading.library.game, ui.painter());
    let at = |x: f32| pos2(rect.left() + x, rect.center().y);
    painter.text(at(GUTTER - 18.0), egui::Align2::RIGHT_CENTER, number, font::small(), tokens.weak.gamma_multiply(0.6));
    let behavior = line.behavior.and_then(|id| reading.behavior(id));
    if let Some(behavior) = behavior {
        let stripe = Rect::from_x_y_ranges(at(GUTTER - 11.0).x..=at(GUTTER - 9.0).x, rect.y_range());
        painter.rect_filled(stripe, 0, tokens.goal(game, &behavior.goal).gamma_multiply(0.7));
    }
    let is_evidence = line.comment.starts_with(|first: char| first.is_ascii_digit());
    let is_question = line.step.is_some() && line.code.trim().is_empty() && !is_evidence;
    let mut job = highlighted(&line.code, game, tokens);
    let colour = if is_question { tokens.warning.lerp_to_gamma(tokens.weak, 0.55) } else { tokens.weak };
    job.append(&line.to_string()[line.code.len()..], 0.0, TextFormat::simple(font::code(), colour));
    let galley = painter.layout_job(job);
    painter.galley(at(GUTTER) - vec2(0.0, galley.size().y / 2.0), galley, tokens.text);
}
