//! Placing, selecting, moving and resizing things with the pointer.

use egui::{Color32, CursorIcon, Key, PointerButton, Pos2, Ui, Vec2};

use super::commands::SceneEdit;
use crate::{
    game::Name,
    ide::{
        context::ViewContext,
        games::stage::{call_fields, draw},
        picture::{self, Board, Camera},
        play,
        scenes::OpenScene,
        theme::Tokens,
        widgets,
    },
    sandbox::stage::{Area, Cell, Kind, LONGEST_SIDE, Piece, Scene},
};

/// The least that the board shows, and how many empty cells it leaves to build in.
const SMALLEST: Area = Area { at: [0, 0], size: [22, 13] };
const MARGIN: f32 = 1.5;

#[derive(Default)]
pub struct EditBoard {
    /// What a click places.
    pub brush: Option<Piece>,
    /// The brush is being dragged from the palette, and is placed where it is let go.
    pub is_carried: bool,
    camera: Camera,
    drag: Option<(PieceDrag, Cell)>,
}

enum PieceDrag {
    /// Draws the brush out to a size.
    Draw,
    Move(Name),
    Resize(Name),
}

fn cell_at(at: Pos2) -> Cell {
    [at.x, at.y].map(|at| (at.round() as i32).clamp(0, LONGEST_SIDE - 1))
}

fn between(a: Cell, b: Cell) -> Area {
    Area {
        at: [0, 1].map(|axis| a[axis].min(b[axis])),
        size: [0, 1].map(|axis| (a[axis] - b[axis]).abs() + 1),
    }
}

fn outline(picture: &mut picture::Drawing, area: Area, colour: Color32) {
    let rect = draw::rect_of(area);
    let corners = [
        rect.left_top(),
        rect.right_top(),
        rect.right_bottom(),
        rect.left_bottom(),
        rect.left_top(),
    ];
    picture.pen(Pos2::ZERO).line(&corners.map(Into::into), 0.09, colour);
}

/// Where a thing is, or the thing that holds it.
fn area_of(scene: &Scene, piece: &Piece) -> Option<Area> {
    piece
        .area()
        .or_else(|| scene.piece(piece.inside.as_ref()?)?.area())
        .filter(|area| area.is_valid())
}

impl EditBoard {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        open: &OpenScene,
        scene: &Scene,
        selected: Option<&Piece>,
    ) {
        let tokens = Tokens::of(ui);
        play::board::prompt(
            ui,
            match &self.brush {
                Some(brush) if brush.kind == Kind::Door => {
                    "Click a wall between two rooms. Escape cancels."
                }
                Some(brush) if brush.kind == Kind::Room => {
                    "Drag out a room, a cell away from the next to leave a wall. Escape cancels."
                }
                Some(_) if self.is_carried => "Let go to place it.",
                Some(_) => "Click to place it. Hold Shift to place several. Escape cancels.",
                None => {
                    "Click a thing to edit it, and drag to move it. Drag or pick something below to place it."
                }
            },
        );
        let mut picture = draw::picture_of(&open.sketch, None, tokens);
        let bounds = picture
            .bounds
            .with_max_x(picture.bounds.right() + MARGIN)
            .with_max_y(picture.bounds.bottom() + MARGIN);
        picture.bounds = bounds.union(draw::rect_of(SMALLEST));
        let label = |id: &Name| {
            format!(
                "{} {}",
                scene.piece(id).map_or(Kind::Prop, |it| it.kind),
                call_fields::label_of(scene, id)
            )
        };
        let board = Board::sense(ui, "Scene", &picture, &mut self.camera, label);
        if cx.has_keys
            && ui.input(|input| input.key_pressed(Key::Escape))
            && self.drag.take().is_none()
            && self.brush.take().is_none()
        {
            cx.out.send(SceneEdit::Select(None));
        }
        if cx.has_keys && ui.input(|input| input.key_pressed(Key::Home)) {
            self.camera = Camera::default();
        }
        let handle =
            selected.filter(|piece| piece.kind.has_size()).and_then(|piece| area_of(scene, piece));
        let handle = handle.map(|area| draw::rect_of(area).right_bottom());
        self.press(ui, selected, &board, scene, &picture, handle);
        let pointer = ui.ctx().pointer_interact_pos().map(|at| cell_at(board.view.back(at)));
        let is_carried_here = self.is_carried && board.response.contains_pointer();
        let trial = pointer
            .filter(|_| self.drag.is_some() || board.pointer.is_some() || is_carried_here)
            .and_then(|to| self.trial(scene, to));
        if let Some((changed, piece)) = &trial {
            picture.figures = draw::picture_of(&changed.sketch(), None, tokens).figures;
            let fits =
                changed.problems().iter().all(|problem| problem.thing.as_ref() != Some(&piece.id));
            area_of(changed, piece).inspect(|area| {
                outline(&mut picture, *area, if fits { tokens.good } else { tokens.bad })
            });
        } else {
            let faulty = open
                .problems
                .iter()
                .filter_map(|problem| area_of(scene, scene.piece(problem.thing.as_ref()?)?));
            for area in faulty {
                outline(&mut picture, area, tokens.bad);
            }
            selected
                .and_then(|piece| area_of(scene, piece))
                .inspect(|area| outline(&mut picture, *area, tokens.accent));
            handle.inspect(|at| picture.pen(*at).slab([-0.2, -0.2, 0.2, 0.2], 0.06, tokens.accent));
        }
        self.release(ui, cx, &board, scene, trial);
        grid(ui, &board, &picture, tokens);
        board.paint(ui, &picture);
        if scene.things.is_empty() && self.brush.is_none() {
            let advice =
                |ui: &mut Ui| drop(widgets::aside(ui, "Pick a room below, and drag it out here."));
            widgets::overlay(
                ui,
                "empty scene",
                board.response.rect,
                egui::Align2::CENTER_CENTER,
                advice,
            );
        }
    }

    fn press(
        &mut self,
        ui: &Ui,
        selected: Option<&Piece>,
        board: &Board,
        scene: &Scene,
        picture: &picture::Drawing,
        handle: Option<Pos2>,
    ) {
        let is_on_handle = |at: Pos2| handle.is_some_and(|handle| handle.distance(at) < 0.5);
        if self.brush.is_none() && board.pointer.is_some_and(is_on_handle) {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeNwSe);
        }
        let began = board.response.drag_started_by(PointerButton::Primary)
            && !ui.input(|input| input.modifiers.alt);
        let Some(at) = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| began)
            .map(|at| board.view.back(at))
        else {
            return;
        };
        let spot = picture
            .anchors
            .iter()
            .rfind(|spot| picture.room_at(spot.at).shrink(0.1).contains(at))
            .map(|spot| &spot.id);
        let drag = match (&self.brush, selected) {
            (Some(_), _) => Some(PieceDrag::Draw),
            (None, Some(piece)) if is_on_handle(at) => Some(PieceDrag::Resize(piece.id.clone())),
            _ => spot
                .or(scene.piece_at(cell_at(at)).map(|piece| &piece.id))
                .cloned()
                .map(PieceDrag::Move),
        };
        self.drag = drag.map(|drag| (drag, cell_at(at)));
    }

    /// The scene as it would be if the button were let go at this cell, and the thing concerned.
    fn trial(&self, scene: &Scene, to: Cell) -> Option<(Scene, Piece)> {
        let mut changed = (self.drag.is_some() || self.brush.is_some()).then(|| scene.clone())?;
        let id = match (&self.drag, &self.brush) {
            (Some((PieceDrag::Move(id), from)), _) => {
                let corner = scene.piece(id)?.at.unwrap_or(*from);
                changed.shift(
                    id,
                    [0, 1].map(|axis| {
                        corner[axis].saturating_add(to[axis] - from[axis]).clamp(0, LONGEST_SIDE)
                    }),
                );
                id.clone()
            }
            (Some((PieceDrag::Resize(id), _)), _) => {
                let piece = changed.piece_mut(id)?;
                piece.size = piece.at.map(|at| [0, 1].map(|axis| (to[axis] - at[axis] + 1).max(1)));
                id.clone()
            }
            (drag, brush) => {
                let brush = brush.as_ref()?;
                let drawn = drag
                    .as_ref()
                    .filter(|_| brush.kind.has_size())
                    .map(|(_, from)| between(*from, to));
                let (id, size) =
                    (scene.free_id(&brush.id), drawn.map(|area| area.size).or(brush.size));
                changed.things.push(Piece { id: id.clone(), size, ..brush.clone() });
                changed.shift(&id, drawn.map_or(to, |area| area.at));
                id
            }
        };
        let piece = changed.piece(&id)?.clone();
        Some((changed, piece))
    }

    fn release(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        board: &Board,
        scene: &Scene,
        trial: Option<(Scene, Piece)>,
    ) {
        if self.is_carried && !ui.input(|input| input.pointer.any_down()) {
            (self.brush, self.is_carried) = (None, false);
            if let Some((_, piece)) = trial {
                cx.out.send(SceneEdit::Add(piece.into()));
            }
            return ui.ctx().request_repaint();
        }
        let dropped = self.drag.take_if(|_| !board.response.dragged()).map(|(drag, _)| drag);
        match (dropped, &board.click, trial) {
            (None, Some(click), _) if click.button == PointerButton::Secondary => self.brush = None,
            (Some(PieceDrag::Draw), _, Some((_, piece))) | (None, Some(_), Some((_, piece))) => {
                cx.out.send(SceneEdit::Add(piece.into()));
                self.brush.take_if(|_| !ui.input(|input| input.modifiers.shift));
            }
            (Some(drag), _, Some((changed, piece))) => {
                let label = format!(
                    "{} {}",
                    if matches!(drag, PieceDrag::Move(_)) { "move" } else { "resize" },
                    piece.title()
                );
                cx.out.send(SceneEdit::Change {
                    label,
                    scene: changed.into(),
                    joins_last_edit: false,
                });
                cx.out.send(SceneEdit::Select(Some(piece.id)));
            }
            (None, Some(click), None) => {
                let covering = || scene.piece_at(cell_at(click.at)).map(|piece| piece.id.clone());
                cx.out.send(SceneEdit::Select(click.entity.clone().or_else(covering)));
            }
            _ => {}
        }
    }
}

/// A dot for each empty cell, where they are far enough apart to be told.
fn grid(ui: &Ui, board: &Board, picture: &picture::Drawing, tokens: &Tokens) {
    if board.view.scale >= 10.0 {
        let (rect, painter) = (board.response.rect, ui.painter_at(board.response.rect));
        let shown = between(
            cell_at(board.view.back(rect.min).max(picture.bounds.min)),
            cell_at(board.view.back(rect.max)),
        );
        for [x, y] in shown.cells() {
            let dot = egui::Rect::from_center_size(
                board.view.point(Pos2::new(x as f32, y as f32)),
                Vec2::splat(2.0),
            );
            painter.rect_filled(dot, 0, tokens.hover);
        }
    }
}
