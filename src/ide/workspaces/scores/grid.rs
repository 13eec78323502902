//! The grid: a row for each map, a column for each opponent, and their totals.

use egui::{Align2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::{
    ScoresCommand, ScoresState,
    summary::{self, Summary, tint},
};
use crate::{
    ide::{
        context::ViewContext,
        theme::{GAP, RADIUS, Tokens, font},
        widgets,
    },
    sandbox::rts::{Finish, Score},
    scores::ScoreCell,
};

const NAMES_WIDTH: f32 = 104.0;
const HEADING_HEIGHT: f32 = 22.0;
const CELL_HEIGHT: f32 = 62.0;
const CELL_WIDTHS: [f32; 2] = [92.0, 190.0];
const GUTTER: f32 = 4.0;
/// How many of a cell's games its menu offers.
const MOST_OFFERED: usize = 16;

pub fn show(ui: &mut Ui, cx: ViewContext<'_, ScoresState>, library: &str) {
    let total = cx.state.results_table.as_ref().and_then(|table| table.cell(None, None));
    let summary = total.map(|ScoreCell { score, change, .. }| Summary {
        mean: format!("{:.2}", score.mean),
        spread: format!("{}. The 95% interval is {}.", tally(score), score.interval()),
        change: change.map(|change| (change.gain, change.to_string())),
        hint: "A win counts 1 and a draw a half. Click a cell to watch its worst game.",
    });
    match summary {
        Some(summary) => summary.show(ui, cx, library),
        None => summary::unplayed(
            ui,
            library,
            "Choose maps and opponents at the right, and play the grid.",
        ),
    }
    ui.add_space(GAP);
    table(ui, cx);
}

fn table(ui: &mut Ui, cx: ViewContext<'_, ScoresState>) {
    let (state, tokens) = (cx.state, Tokens::of(ui));
    if state.grid.games() == 0 {
        widgets::note(ui, "Choose at least one map and one opponent.");
        return;
    }
    fn with_total(names: &[String]) -> Vec<Option<&str>> {
        names
            .iter()
            .map(|name| Some(name.as_str()))
            .chain((names.len() > 1).then_some(None))
            .collect()
    }
    let (maps, opponents) = (with_total(&state.grid.maps), with_total(&state.grid.opponents));
    let width = ((ui.available_width() - NAMES_WIDTH) / opponents.len() as f32)
        .clamp(CELL_WIDTHS[0], CELL_WIDTHS[1])
        .floor();
    let size = vec2(
        NAMES_WIDTH + width * opponents.len() as f32,
        HEADING_HEIGHT + CELL_HEIGHT * maps.len() as f32,
    );
    let corner =
        ui.allocate_exact_size(size, Sense::hover()).0.min + vec2(NAMES_WIDTH, HEADING_HEIGHT);
    let index =
        |row: usize, column: usize| corner + vec2(column as f32 * width, row as f32 * CELL_HEIGHT);
    let heading = |ui: &mut Ui, rect: Rect, name: Option<&str>| {
        let text = egui::RichText::new(name.unwrap_or("All")).color(if name.is_some() {
            tokens.text
        } else {
            tokens.weak
        });
        widgets::within(ui, rect, |ui| ui.add(egui::Label::new(text).truncate()));
    };
    for (column, opponent) in opponents.iter().enumerate() {
        let at = index(0, column) + vec2(GAP, -HEADING_HEIGHT);
        heading(
            ui,
            Rect::from_min_size(at, vec2(width - GAP * 1.5, HEADING_HEIGHT - GUTTER)),
            *opponent,
        );
    }
    for (row, map) in maps.iter().enumerate() {
        let at = index(row, 0) - vec2(NAMES_WIDTH, 0.0);
        heading(ui, Rect::from_min_size(at, vec2(NAMES_WIDTH - GAP, CELL_HEIGHT - GUTTER)), *map);
        for (column, opponent) in opponents.iter().enumerate() {
            let rect = Rect::from_min_size(
                index(row, column),
                vec2(width, CELL_HEIGHT) - Vec2::splat(GUTTER),
            );
            let name =
                format!("{} against {}", map.unwrap_or("All maps"), opponent.unwrap_or("all"));
            cell(
                ui,
                cx,
                rect,
                &name,
                state
                    .results_table
                    .as_ref()
                    .and_then(|results_table| results_table.cell(*map, *opponent)),
            );
        }
    }
}

fn cell(
    ui: &mut Ui,
    ViewContext { out, .. }: ViewContext<'_, ScoresState>,
    rect: Rect,
    name: &str,
    cell: Option<&ScoreCell>,
) {
    let (tokens, worst) = (Tokens::of(ui), cell.and_then(|cell| cell.games.first()));
    let response = ui.interact(
        rect,
        ui.make_persistent_id(name),
        if worst.is_some() { Sense::click() } else { Sense::hover() },
    );
    let words = cell.map_or("not played".into(), |ScoreCell { score, change, .. }| {
        let change = change
            .filter(|it| it.better + it.worse > 0)
            .map(|it| format!(", {it}"))
            .unwrap_or_default();
        format!("{:.2}, from {}, {}{change}", score.mean, score.interval(), tally(score))
    });
    let role = if worst.is_some() { Role::Button } else { Role::Label };
    response.widget_info(|| WidgetInfo::labeled(role, true, format!("{name}: {words}")));
    let Some(cell) = cell else {
        ui.painter().rect_stroke(rect, RADIUS, tokens.line(), egui::StrokeKind::Inside);
        ui.painter().text(
            rect.center(),
            Align2::CENTER_CENTER,
            "not played",
            font::small(),
            tokens.weak,
        );
        return;
    };
    paint(ui, &response, cell);
    let Some(worst) = worst else { return drop(response.on_hover_text(words)) };
    response.context_menu(|ui| {
        for game in cell.games.iter().take(MOST_OFFERED) {
            let result = match game.result {
                Finish::Win => "won",
                Finish::Draw => "drawn",
                Finish::Loss => "lost",
            };
            let label = format!(
                "Watch as player {}, seed {}: {result} at {}",
                game.side, game.seed, game.cycles
            );
            out.on(widgets::button(ui, Icon::Eye, &label), ScoresCommand::Watch(game.clone()));
        }
    });
    let tip = format!("{words}\nClick to watch the worst game, or right-click to choose one.");
    out.on(
        response.on_hover_text(tip).on_hover_cursor(egui::CursorIcon::PointingHand),
        ScoresCommand::Watch(worst.clone()),
    );
}

/// The score, its change, its games, and its interval on a scale from 0 to 1.
fn paint(ui: &Ui, response: &Response, ScoreCell { score, change, games, .. }: &ScoreCell) {
    let (tokens, painter, inner) =
        (Tokens::of(ui), ui.painter(), response.rect.shrink2(vec2(GAP, 6.0)));
    let end = if score.mean < 0.5 { tokens.bad } else { tokens.good };
    let colour = tokens.warning.lerp_to_gamma(end, (2.0 * score.mean as f32 - 1.0).abs());
    painter.rect_filled(
        response.rect,
        RADIUS,
        if games.is_empty() { tokens.raised } else { tokens.wash(colour) },
    );
    if !games.is_empty() && (response.hovered() || response.has_focus()) {
        painter.rect_stroke(response.rect, RADIUS, (1.0, colour), egui::StrokeKind::Inside);
    }
    painter.text(
        inner.left_top(),
        Align2::LEFT_TOP,
        format!("{:.2}", score.mean),
        font::bold(15.0),
        tokens.strong,
    );
    if let Some(gain) = change.map(|change| change.gain).filter(|gain| gain.abs() >= 0.005) {
        painter.text(
            inner.right_top() + vec2(0.0, 2.0),
            Align2::RIGHT_TOP,
            format!("{gain:+.2}"),
            font::bold(11.5),
            tint(tokens, gain),
        );
    }
    let line = Rect::from_min_size(inner.left_top() + vec2(0.0, 20.0), vec2(inner.width(), 14.0));
    let counts = format!("{}W  {}D  {}L", score.won, score.drawn, score.lost);
    widgets::paint_line(painter, line, &counts, font::small(), tokens.weak);
    let at = |share: f64| pos2(inner.left() + inner.width() * share as f32, inner.bottom() - 3.0);
    painter.line_segment([at(0.0), at(1.0)], (1.0, tokens.weak.gamma_multiply(0.35)));
    painter.line_segment([at(score.low), at(score.high)], (3.0, colour.gamma_multiply(0.6)));
    painter.circle_filled(at(score.mean), 3.0, colour);
}

fn tally(score: &Score) -> String {
    format!("{} won, {} drawn, {} lost", score.won, score.drawn, score.lost)
}
