//! A drawing in the window: it can be panned and zoomed, and its entities and positions can be
//! clicked.

use egui::{Key, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::{Drawing, Projection};
use crate::{game::Name, ide::theme::GAP};

/// How a board departs from showing all of its drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    zoom: f32,
    /// From the drawing's middle, in the drawing's coordinates.
    pan: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, pan: Vec2::ZERO }
    }
}

impl Camera {
    /// Follows the wheel, the middle button and a drag with Alt held. At rest, `bounds` is shown at
    /// the scale `rest`.
    pub fn follow(&mut self, ui: &Ui, response: &Response, bounds: Rect, rest: f32) -> Projection {
        let view = |camera: &Self| {
            Projection::centred(bounds.center() + camera.pan, rest * camera.zoom, response.rect)
        };
        if let Some(pointer) =
            ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(response.rect))
        {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            let held = view(self).back(pointer);
            self.zoom = (self.zoom * factor).clamp(0.5, 24.0);
            if factor != 1.0 {
                self.pan += held - view(self).back(pointer);
            }
        }
        if response.dragged_by(PointerButton::Middle)
            || (response.dragged() && ui.input(|input| input.modifiers.alt))
        {
            self.slide(response.drag_delta(), view(self));
        }
        self.pan = self.pan.max(-bounds.size() / 2.0).min(bounds.size() / 2.0);
        view(self)
    }

    /// The camera for a board of this size: all of the drawing, unless that would make its entities
    /// too small to make out, and then the surroundings of some positions.
    pub fn showing(scene: &Drawing, positions: &[Pos2], room: Vec2) -> Self {
        const TOO_SMALL: f32 = 10.0;
        const COMFORTABLE: f32 = 24.0;
        let fit = |part: Rect| (room / part.size()).min_elem();
        if positions.is_empty() || fit(scene.bounds) * scene.unit >= TOO_SMALL {
            return Self::default();
        }
        let part = Rect::from_points(positions).expand(scene.unit * 2.0);
        let scale = fit(part).min(COMFORTABLE / scene.unit).max(fit(scene.bounds));
        Self {
            zoom: scale / fit(scene.bounds),
            pan: scene.framing(part.center(), room / scale).center() - scene.bounds.center(),
        }
    }

    /// Moves the picture by a distance on the screen.
    pub fn slide(&mut self, distance: Vec2, view: Projection) {
        self.pan -= distance / view.scale;
    }

    /// Zooms with plus and minus, and if it `pans`, does so while an arrow key is held.
    pub fn follow_keys(&mut self, ui: &Ui, view: Projection, pans: bool) {
        const POINTS_A_SECOND: f32 = 600.0;
        let (way, steps, time) = ui.input(|input| {
            let axis = |less, more| {
                f32::from(i8::from(input.key_down(less)) - i8::from(input.key_down(more)))
            };
            let presses =
                |key| if input.modifiers.command { 0 } else { input.num_presses(key) as i32 };
            let way =
                vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown));
            let way = if pans { way } else { Vec2::ZERO };
            (
                way,
                presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus),
                input.stable_dt.min(0.1),
            )
        });
        if way != Vec2::ZERO || steps != 0 {
            self.slide(way * POINTS_A_SECOND * time, view);
            self.zoom *= 1.25_f32.powi(steps);
            ui.ctx().request_repaint();
        }
    }
}

pub struct Click {
    pub button: PointerButton,
    pub double: bool,
    pub entity: Option<Name>,
    /// In the drawing's coordinates.
    pub at: Pos2,
}

/// What happened on a board in this frame.
pub struct Board {
    pub response: Response,
    pub view: Projection,
    pub click: Option<Click>,
    /// The entity under the pointer.
    pub hovered: Option<(Name, Response)>,
    /// The pointer, in the drawing's coordinates.
    pub pointer: Option<Pos2>,
}

impl Board {
    /// Takes the rest of the `ui`. The drawing is painted later, so that what the pointer does can
    /// still be added to it.
    pub fn sense(
        ui: &mut Ui,
        name: &str,
        scene: &Drawing,
        camera: &mut Camera,
        label: impl Fn(&Name) -> String,
    ) -> Self {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
        let rest = Projection::fitting(scene.bounds, rect.shrink(GAP * 1.5)).scale;
        let view = camera.follow(ui, &response, scene.bounds, rest);
        let pointer = ui.ctx().pointer_interact_pos().map(|pointer| view.back(pointer));
        let click_on = |response: &Response, entity: Option<&Name>| {
            let buttons = [PointerButton::Primary, PointerButton::Secondary];
            let button = buttons.into_iter().find(|button| response.clicked_by(*button));
            // A screen reader clicks without a pointer.
            let at =
                pointer.filter(|_| button.is_some()).unwrap_or(view.back(response.rect.center()));
            let button = button.or(response.clicked().then_some(PointerButton::Primary))?;
            Some(Click { button, double: response.double_clicked(), entity: entity.cloned(), at })
        };
        let (mut click, mut hovered) = (click_on(&response, None), None);
        for spot in &scene.anchors {
            let room = view.rect(scene.room_at(spot.at).shrink(scene.unit * 0.1)).intersect(rect);
            if room.is_positive() {
                let entity = ui.interact(room, response.id.with(&spot.id), Sense::CLICK);
                entity.widget_info(|| WidgetInfo::labeled(Role::Button, true, label(&spot.id)));
                click = click_on(&entity, Some(&spot.id)).or(click);
                hovered = entity.hovered().then(|| (spot.id.clone(), entity)).or(hovered);
            }
        }
        Self {
            pointer: pointer.filter(|_| ui.rect_contains_pointer(rect)),
            response,
            view,
            click,
            hovered,
        }
    }

    pub fn paint(&self, ui: &Ui, scene: &Drawing) {
        self.view.paint(&ui.painter_at(self.response.rect), &scene.figures);
    }
}
