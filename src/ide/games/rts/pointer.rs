//! What the pointer does on the board: selecting units, and giving them orders.

use egui::{CursorIcon, Key, PointerButton, Pos2, Rect, Ui};

use super::{RtsControls, orders::Aim};
use crate::{
    ide::{
        command::PlayCommand,
        context::ViewContext,
        picture::{Board, Click, Drawing, Figure, rts::centre, sprites},
        play::{LiveView, board},
        theme::Tokens,
    },
    live::rts::{RtsGame, name_of},
    sandbox::rts::{Cell, Order, Unit},
};

fn cell_at(at: Pos2) -> Cell {
    Cell::new(at.x.round() as i32, at.y.round() as i32)
}

impl RtsControls {
    pub(super) fn follow_pointer(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        game: &RtsGame,
        board: &Board,
        scene: &mut Drawing,
    ) {
        let (tokens, world) = (Tokens::of(ui), game.world());
        if cx.has_keys
            && ui.input(|input| input.key_pressed(Key::Escape))
            && self.aim.take().is_none()
        {
            self.selected.clear();
        }
        if let Some(click) = &board.click {
            self.click(cx, game, click, ui.input(|input| input.modifiers.shift));
            ui.ctx().request_repaint();
        }
        self.drag(ui, game, board, scene);
        self.selected.retain(|unit| world.unit(*unit).is_some());
        for unit in &self.selected {
            board::mark(scene, live, &name_of(*unit), tokens);
        }
        let cell = board.pointer.map(cell_at).filter(|cell| world.ground().contains(*cell));
        if let Some((aim, cell)) = self.aim.zip(cell) {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
            let mut colour = tokens.strong;
            if let Aim::Build(kind) = aim {
                colour = if world.is_built_up(cell) { tokens.bad } else { tokens.good };
                sprites::draw(
                    &mut scene.pen(centre(cell)),
                    &world.table()[kind].name,
                    colour,
                    Default::default(),
                );
            }
            scene.brackets(centre(cell), colour);
        }
    }

    fn click(&mut self, cx: ViewContext<'_>, game: &RtsGame, click: &Click, adding: bool) {
        let (world, side) = (game.world(), game.side);
        let target = click.entity.as_ref().and_then(|id| game.unit(id));
        let is_mine = |unit: &&Unit| unit.owner == Some(side);
        match (click.button, self.aim.take()) {
            (PointerButton::Secondary, Some(_)) => {}
            (PointerButton::Secondary, None) => {
                self.command(cx, game, None, target, cell_at(click.at))
            }
            (_, Some(aim)) => self.command(cx, game, Some(aim), target, cell_at(click.at)),
            (_, None) => match target {
                Some(unit)
                    if click.double && is_mine(&unit) && self.selected.contains(&unit.id) =>
                {
                    self.selected.extend(
                        world.units_of(side).filter(|it| it.kind == unit.kind).map(|it| it.id),
                    );
                }
                Some(unit) if adding && is_mine(&unit) => {
                    if !self.selected.remove(&unit.id) {
                        self.selected.insert(unit.id);
                    }
                }
                _ if adding => {}
                _ => self.selected = target.iter().map(|unit| unit.id).collect(),
            },
        }
    }

    /// Without an aim, the order is the one that suits what was clicked.
    fn command(
        &self,
        cx: ViewContext<'_>,
        game: &RtsGame,
        aim: Option<Aim>,
        target: Option<&Unit>,
        cell: Cell,
    ) {
        let (world, side) = (game.world(), game.side);
        let mut units: Vec<&Unit> =
            self.units(game).into_iter().filter(|unit| unit.owner == Some(side)).collect();
        let nearest = |fits: &dyn Fn(&Unit) -> bool| world.nearest(cell, fits).map(|unit| unit.id);
        let order = match (aim, target) {
            (None, Some(target)) if target.is_enemy_of(side) => Some(Order::Attack(target.id)),
            (None, Some(target)) if world.type_of(target).is_resource => {
                Some(Order::Harvest(target.id))
            }
            (None | Some(Aim::Move), _) => Some(Order::Move(world.ground().clamp(cell))),
            (Some(Aim::Attack), Some(target)) => Some(Order::Attack(target.id)),
            (Some(Aim::Harvest), Some(target)) => Some(Order::Harvest(target.id)),
            // A walking enemy is hard to hit with a click, so a miss means the nearest.
            (Some(Aim::Attack), None) => nearest(&|unit| unit.is_enemy_of(side)).map(Order::Attack),
            (Some(Aim::Harvest), None) => {
                nearest(&|unit| world.type_of(unit).is_resource).map(Order::Harvest)
            }
            (Some(Aim::Build(kind)), _) => Some(Order::Build(kind, cell)),
        };
        let Some(order) = order else { return };
        units.sort_by_key(|unit| {
            (order.check(world, side, unit.id).is_err(), unit.cell.steps_to(cell))
        });
        let able = units.iter().filter(|unit| order.check(world, side, unit.id).is_ok()).count();
        // One builder is enough. Where nobody is able, one is still asked, so that the author is
        // told why not.
        let asked = if order.product().is_some() { 1 } else { able.max(1) };
        for unit in units.iter().take(asked) {
            cx.out.send(PlayCommand::Give(game.action(unit, order)));
        }
    }

    fn drag(&mut self, ui: &Ui, game: &RtsGame, board: &Board, scene: &mut Drawing) {
        let (origin, pointer, modifiers) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.latest_pos(), input.modifiers)
        });
        if board.response.drag_started_by(PointerButton::Primary) && !modifiers.alt {
            (self.box_from, self.aim) = (origin.map(|origin| board.view.back(origin)), None);
        }
        let Some((from, pointer)) = self.box_from.zip(pointer) else { return };
        let rect = Rect::from_two_pos(from, board.view.back(pointer));
        if board.response.dragged() {
            let (colour, width) = (Tokens::of(ui).keyword, 1.0 / board.view.scale);
            let points = vec![
                rect.left_top(),
                rect.right_top(),
                rect.right_bottom(),
                rect.left_bottom(),
                rect.left_top(),
            ];
            scene.figures.push(Figure::Slab {
                rect,
                radius: 0.0,
                fill: colour.gamma_multiply(0.12),
            });
            return scene.figures.push(Figure::Line { points, width, colour });
        }
        let world = game.world();
        let inside = scene.anchors.iter().filter(|spot| rect.expand(0.3).contains(spot.at));
        let inside = inside.filter_map(|spot| game.unit(&spot.id));
        let mine: Vec<&Unit> = inside.filter(|unit| unit.owner == Some(game.side)).collect();
        // Buildings are left out of a box that holds anything that walks.
        let walkers = mine.iter().any(|unit| world.type_of(unit).moves);
        if !modifiers.shift {
            self.selected.clear();
        }
        self.selected.extend(
            mine.iter().filter(|unit| world.type_of(unit).moves == walkers).map(|unit| unit.id),
        );
        self.box_from = None;
        ui.ctx().request_repaint();
    }
}
