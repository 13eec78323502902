//! The map, and the strokes that are painted on it. A stroke shows as it is made, and is one edit
//! when it is let go.

use egui::{Align2, Key, PointerButton, Pos2, Rect, Role, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;

use super::{LevelsState, LevelsView, OpenMap, commands::MapCommand};
use crate::{
    ide::{
        context::ViewContext,
        picture::{Camera, Drawing, Projection, rts},
        theme::{GAP, Tokens, font},
        widgets,
        workspace::WorkspaceId,
    },
    microrts::{Level, Paint, SIDE_NAMES, Symmetry},
    sandbox::rts::{Cell, Side, UnitKind, UnitTable},
};

/// On a map with more units than this, they are not listed for screen readers one by one.
const MOST_NAMED: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Move,
    Erase,
    Wall,
    Resource,
    Unit(UnitKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    pub tool: Tool,
    pub side: Side,
    /// What a new resource holds.
    pub amount: i32,
    pub symmetry: Symmetry,
}

pub struct Stroke {
    /// `None` moves what is on the first cell.
    paint: Option<Paint>,
    /// Those that the pointer has been on, in order.
    cells: Vec<Cell>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { tool: Tool::Wall, side: 0, amount: 20, symmetry: Symmetry::default() }
    }
}

impl Tool {
    /// Each with its name and its key.
    pub fn all(level: Option<&Level>) -> Vec<(Self, String, Option<Key>)> {
        let own = [
            (Self::Move, "Move", Key::V),
            (Self::Erase, "Erase", Key::E),
            (Self::Wall, "Wall", Key::W),
            (Self::Resource, "Resource", Key::R),
        ];
        let kinds = level
            .iter()
            .flat_map(|level| level.table.types.iter().enumerate())
            .filter(|(_, kind)| !kind.is_resource);
        let keys =
            crate::ide::timeline::GOAL_KEYS.map(Some).into_iter().chain(std::iter::repeat(None));
        let units = kinds
            .zip(keys)
            .map(|((index, kind), key)| (Self::Unit(UnitKind(index)), kind.name.to_string(), key));
        own.into_iter()
            .map(|(tool, name, key)| (tool, name.into(), Some(key)))
            .chain(units)
            .collect()
    }
}

impl Brush {
    fn paint(self) -> Option<Paint> {
        match self.tool {
            Tool::Move => None,
            Tool::Erase => Some(Paint::Floor),
            Tool::Wall => Some(Paint::Wall),
            Tool::Resource => Some(Paint::Resource(self.amount)),
            Tool::Unit(kind) => Some(Paint::Unit(kind, self.side)),
        }
    }
}

impl Stroke {
    /// Goes on to a cell, through those between, so that a quick stroke leaves no gaps.
    fn reach(&mut self, to: Cell) {
        let Some(&from) = self.cells.last() else { return self.cells.push(to) };
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
        let along = |from: i32, to: i32, step: i32| {
            from + (f64::from((to - from) * step) / f64::from(steps)).round() as i32
        };
        self.cells.extend(
            (1..=steps).map(|step| Cell::new(along(from.x, to.x, step), along(from.y, to.y, step))),
        );
    }

    /// The map with the stroke on it. `boxed`, it fills the rectangle between its ends.
    fn on(&self, level: &Level, symmetry: Symmetry, boxed: bool) -> Level {
        let mut level = level.clone();
        let (Some(&from), Some(&to)) = (self.cells.first(), self.cells.last()) else {
            return level;
        };
        let span = |a: i32, b: i32| a.min(b)..=a.max(b);
        match self.paint {
            None => level.shift(from, to, symmetry),
            Some(paint) if boxed => {
                let cells = span(from.y, to.y)
                    .flat_map(|y| span(from.x, to.x).map(move |x| Cell::new(x, y)));
                level.paint_all(cells, paint, symmetry);
            }
            Some(paint) => level.paint_all(self.cells.iter().copied(), paint, symmetry),
        }
        level
    }

    fn label(&self, table: &UnitTable) -> String {
        match self.paint {
            None => "move on the map".into(),
            Some(Paint::Floor) => "erase".into(),
            Some(Paint::Wall) => "paint walls".into(),
            Some(Paint::Resource(_)) => "place resources".into(),
            Some(Paint::Unit(kind, _)) => format!("place a {}", table[kind].name),
        }
    }
}

fn describe(level: &Level, cell: Cell) -> Option<String> {
    let what = match level.at(cell)? {
        Paint::Floor => "Floor".into(),
        Paint::Wall => "Wall".into(),
        Paint::Resource(amount) => format!("Resource of {amount}"),
        Paint::Unit(kind, side) => format!("{} {}", SIDE_NAMES[side], level.table[kind].name),
    };
    Some(format!("{what} at {cell}"))
}

impl LevelsView {
    pub(super) fn toolbar(
        &mut self,
        ui: &mut Ui,
        ViewContext { state, out, .. }: ViewContext<'_, LevelsState>,
        open_map: &OpenMap,
    ) {
        let brush = state.brush;
        let symmetry = |ui: &mut Ui| {
            widgets::aside(ui, "Symmetry");
            let all = [
                (Symmetry::None, "Off"),
                (Symmetry::Turned, "Turned"),
                (Symmetry::LeftRight, "Left-right"),
                (Symmetry::TopBottom, "Top-bottom"),
            ];
            let chosen = widgets::segments(
                ui,
                &brush.symmetry,
                all.map(|(symmetry, label)| (symmetry, label.into())),
            );
            if let Some(symmetry) = chosen {
                out.send(MapCommand::Brush(Brush { symmetry, ..brush }));
            }
        };
        widgets::ends(ui, symmetry, |ui| {
            ui.add_enabled_ui(open_map.flaws.iter().all(|flaw| !flaw.fatal), |ui| {
                out.on(
                    widgets::primary(ui, Icon::Gamepad2, "Demonstrate here"),
                    MapCommand::PlayIn(WorkspaceId::DEMONSTRATE),
                );
                out.on(
                    widgets::button(ui, Icon::CirclePlay, "Rehearse here"),
                    MapCommand::PlayIn(WorkspaceId::REHEARSE),
                );
            });
            if self.camera != Camera::default()
                && widgets::tool(ui, Icon::Scan, "Show all").clicked()
            {
                self.camera = Camera::default();
            }
        });
    }

    pub(super) fn canvas(
        &mut self,
        ui: &mut Ui,
        ViewContext { state, out, .. }: ViewContext<'_, LevelsState>,
        open_map: &OpenMap,
    ) {
        const CAPTION: f32 = 26.0;
        let (tokens, brush, room) = (Tokens::of(ui), state.brush, ui.available_rect_before_wrap());
        let (rect, caption) = room.split_top_bottom_at_y(room.bottom() - CAPTION);
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        let [width, height] = open_map.level.size();
        let bounds =
            Rect::from_min_size(Pos2::new(-0.5, -0.5), egui::vec2(width as f32, height as f32));
        let view = self.camera.follow(
            ui,
            &response,
            bounds,
            Projection::fitting(bounds.expand(0.2), rect.shrink(GAP * 1.5)).scale,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Map canvas"));
        let cell_at = |pointer: Pos2| {
            Cell::new(view.back(pointer).x.round() as i32, view.back(pointer).y.round() as i32)
        };

        let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        let held = response.interact_pointer_pos().filter(|_| !modifiers.alt);
        let used = |button| ui.input(|input| input.pointer.button_pressed(button));
        let paint = if used(PointerButton::Secondary) {
            Some(Some(Paint::Floor))
        } else {
            used(PointerButton::Primary).then(|| brush.paint())
        };
        if let Some((paint, first)) = paint.zip(held.map(|held| cell_at(origin.unwrap_or(held)))) {
            self.stroke = open_map.level.at(first).map(|_| Stroke { paint, cells: vec![first] });
        }
        self.stroke.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        if let Some((stroke, pointer)) = self.stroke.as_mut().zip(held) {
            stroke.reach(open_map.world.ground().clamp(cell_at(pointer)));
        }
        let painted = self
            .stroke
            .as_ref()
            .map(|stroke| stroke.on(&open_map.level, brush.symmetry, modifiers.shift));
        let world = painted.as_ref().and_then(|level| level.world().ok());
        let Some(mut scene) =
            rts::from_world(world.as_ref().unwrap_or(&open_map.world), &[], 1.0, 0, tokens)
        else {
            return;
        };
        let hovered =
            response.hover_pos().map(cell_at).filter(|cell| open_map.level.at(*cell).is_some());
        self.mark(&mut scene, open_map, hovered, brush, tokens);
        view.paint(&ui.painter_at(rect), &scene.figures);
        name_things(ui, open_map, view, rect);
        let words =
            hovered.and_then(|cell| describe(painted.as_ref().unwrap_or(&open_map.level), cell));
        let advice = "Drag to paint. Shift fills a box, and the right button erases. The wheel zooms, and Alt pans.";
        ui.painter_at(caption).text(
            caption.center_top(),
            Align2::CENTER_TOP,
            words.as_deref().unwrap_or(advice),
            font::small(),
            tokens.weak,
        );
        if let Some((stroke, level)) =
            self.stroke.take_if(|_| !response.is_pointer_button_down_on()).zip(painted)
        {
            out.send(MapCommand::Save(stroke.label(&level.table), level));
        }
    }

    fn mark(
        &self,
        scene: &mut Drawing,
        open_map: &OpenMap,
        hovered: Option<Cell>,
        brush: Brush,
        tokens: &Tokens,
    ) {
        for cell in &self.pointed {
            scene.ring(rts::centre(*cell), tokens.warning);
        }
        if let Some(cell) = hovered {
            scene.brackets(rts::centre(cell), tokens.strong);
            open_map
                .level
                .twin(cell, brush.symmetry)
                .inspect(|twin| scene.brackets(rts::centre(*twin), tokens.weak));
        }
    }
}

/// For screen readers: the ground, and what stands on it.
fn name_things(ui: &Ui, OpenMap { level, world, .. }: &OpenMap, view: Projection, room: Rect) {
    let [width, height] = level.size();
    let cells = |from: Cell, to: Cell| {
        view.rect(Rect::from_min_max(rts::centre(from), rts::centre(to)).expand(0.5))
    };
    let ground = (
        cells(Cell::new(0, 0), Cell::new(width - 1, height - 1)),
        Some(format!("Ground, {width} by {height}")),
    );
    let units = world
        .units()
        .iter()
        .take(MOST_NAMED)
        .map(|unit| (cells(unit.cell, unit.cell), describe(level, unit.cell)));
    for (index, (rect, name)) in
        [ground].into_iter().chain(units).enumerate().filter(|(_, (rect, _))| rect.intersects(room))
    {
        let response = ui.interact(rect, ui.make_persistent_id(("thing", index)), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Image, true, name.as_deref().unwrap_or_default())
        });
    }
}
