//! Beside the map: the brush, the map's size and stock, and what keeps it from being played.

use std::ops::RangeInclusive;

use egui::{Align2, DragValue, Rect, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{
    LevelsState, LevelsView, OpenMap,
    canvas::{Brush, Tool},
    commands::MapCommand,
};
use crate::{
    ide::{
        context::ViewContext,
        play::board,
        theme::{RADIUS, ROW, Tokens, font},
        widgets,
    },
    microrts::{Level, SIDE_NAMES},
};

/// The sides that a map can be given. One from a file may be larger.
pub const SIDES: RangeInclusive<i32> = 2..=256;
const AMOUNTS: RangeInclusive<i32> = 0..=100_000;

impl LevelsView {
    pub(super) fn sections(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_, LevelsState>,
        open_map: &OpenMap,
    ) {
        widgets::section(ui, "Brush", |ui| self.brush(ui, cx, &open_map.level));
        widgets::section(ui, "Map", |ui| self.settings(ui, cx, &open_map.level));
        let heading = match open_map.flaws.first() {
            None => "Ready to play",
            Some(flaw) if flaw.fatal => "Not playable yet",
            Some(_) => "Playable, with doubts",
        };
        let pointed = std::mem::take(&mut self.pointed);
        widgets::section(ui, heading, |ui| {
            if open_map.flaws.is_empty() {
                widgets::callout(
                    ui,
                    Icon::CircleCheck,
                    Tokens::of(ui).good,
                    "Both sides can fight, and can get to each other.",
                );
            }
            for flaw in &open_map.flaws {
                let shown = ui.scope(|ui| {
                    if flaw.fatal {
                        widgets::failure(ui, &flaw.text)
                    } else {
                        widgets::warning(ui, &flaw.text)
                    }
                });
                if ui.rect_contains_pointer(shown.response.rect) {
                    self.pointed.clone_from(&flaw.cells);
                }
            }
        });
        if self.pointed != pointed {
            ui.ctx().request_repaint();
        }
    }

    fn brush(
        &mut self,
        ui: &mut Ui,
        ViewContext { state, out, .. }: ViewContext<'_, LevelsState>,
        level: &Level,
    ) {
        const ACROSS: usize = 4;
        let (brush, tools) = (state.brush, Tool::all(Some(level)));
        let size = vec2((ui.available_width() - 4.0 * (ACROSS - 1) as f32) / ACROSS as f32, 52.0);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(4.0);
            for row in tools.chunks(ACROSS) {
                ui.horizontal(|ui| {
                    for (tool, name, key) in row {
                        let response = tile(ui, size, *tool, name, brush);
                        let tip =
                            key.map_or(name.clone(), |key| format!("{name} ({})", key.name()));
                        out.on(
                            response.on_hover_text(tip),
                            MapCommand::Brush(Brush { tool: *tool, ..brush }),
                        );
                    }
                });
            }
        });
        let chosen = match brush.tool {
            Tool::Resource => {
                let amount = widgets::field(ui, "Holds", |ui, _| {
                    self.number(ui, "Resource amount", brush.amount, 1..=*AMOUNTS.end())
                });
                amount.map(|amount| Brush { amount, ..brush })
            }
            _ => {
                let sides = SIDE_NAMES.into_iter().map(String::from).enumerate();
                widgets::field(ui, "Units for", |ui, _| widgets::segments(ui, &brush.side, sides))
                    .map(|side| Brush { side, ..brush })
            }
        };
        if let Some(brush) = chosen {
            out.send(MapCommand::Brush(brush));
        }
    }

    fn settings(
        &mut self,
        ui: &mut Ui,
        ViewContext { out, .. }: ViewContext<'_, LevelsState>,
        level: &Level,
    ) {
        widgets::field(ui, "Size", |ui, _| {
            for (axis, name) in ["Width", "Height"].into_iter().enumerate() {
                let mut size = level.size();
                if let Some(side) = self.number(ui, name, size[axis], SIDES) {
                    size[axis] = side;
                    if let Ok(it) = level.resized(size[0], size[1]) {
                        out.send(MapCommand::Save("resize the map".into(), it));
                    }
                }
            }
        });
        for (side, name) in ["Blue stock", "Red stock"].into_iter().enumerate() {
            if let Some(stock) =
                widgets::field(ui, name, |ui, _| self.number(ui, name, level.stock[side], AMOUNTS))
            {
                let mut level = level.clone();
                level.stock[side] = stock;
                out.send(MapCommand::Save("change the stock".into(), level));
            }
        }
    }

    /// Gives the new number once it is let go, so that a map is not cut down by the first digit of
    /// a larger size.
    fn number(
        &mut self,
        ui: &mut Ui,
        name: &'static str,
        old: i32,
        range: RangeInclusive<i32>,
    ) -> Option<i32> {
        let mut number =
            self.entering.filter(|(field, _)| *field == name).map_or(old, |(_, number)| number);
        let field =
            DragValue::new(&mut number).range(range).clamp_existing_to_range(false).speed(0.2);
        let response = ui.add_sized([64.0, ROW], field).accessible_name(name);
        if response.dragged() || response.has_focus() {
            self.entering = Some((name, number));
            return None;
        }
        self.entering.take_if(|(field, _)| *field == name);
        (number != old).then_some(number)
    }
}

fn tile(ui: &mut Ui, size: Vec2, tool: Tool, name: &str, brush: Brush) -> egui::Response {
    let (tokens, selected) = (Tokens::of(ui), tool == brush.tool);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, selected, format!("{name} brush"))
    });
    let lit = response.hovered() || response.has_focus();
    let fill = if selected {
        tokens.selected()
    } else if lit {
        tokens.hover
    } else {
        tokens.raised
    };
    let edge = egui::Stroke::new(1.0, if selected { tokens.keyword } else { fill });
    ui.painter().rect(rect, RADIUS, fill, edge, StrokeKind::Inside);
    let picture = Rect::from_center_size(rect.center() - vec2(0.0, 7.0), Vec2::splat(30.0));
    let icon = |icon: Icon| {
        ui.painter().text(
            picture.center(),
            Align2::CENTER_CENTER,
            icon.unicode(),
            font::icon(19.0),
            tokens.text,
        );
    };
    match tool {
        Tool::Move => icon(Icon::Move),
        Tool::Erase => icon(Icon::Eraser),
        Tool::Wall => icon(Icon::BrickWall),
        Tool::Resource | Tool::Unit(_) => board::paint_unit(ui, picture, name, brush.side == 0),
    }
    let ink = if selected { tokens.strong } else { tokens.weak };
    ui.painter().text(
        rect.center_bottom() - vec2(0.0, 3.0),
        Align2::CENTER_BOTTOM,
        name,
        font::small(),
        ink,
    );
    response
}
