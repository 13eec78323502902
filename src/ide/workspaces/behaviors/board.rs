//! A moment that taught a step, with what its parts pick out there. A place can be dragged in it.

use std::sync::Arc;

use egui::{CursorIcon, Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::commands::{LibraryCommand, Target};
use crate::{
    editing::places,
    game::{Expr, Tick},
    ide::{
        context::{Version, ViewContext},
        model::Model,
        picture::{Drawing, MomentPicture, Projection, to_pos2},
        theme::Tokens,
        widgets,
    },
    index::{EntityLabels, LibraryIndex, Mark, StepMoment},
    library::{Behavior, Id, Library, Step},
    trace::{Entry, Trace},
    wording::spaced,
};

/// Around what is marked, in widths of an entity. It leaves room to drag a place.
const MARGIN: f32 = 3.5;

/// A moment, ready to be drawn.
pub(super) struct PicturedMoment {
    pub moment: StepMoment,
    picture: MomentPicture,
}

impl PicturedMoment {
    pub fn new(model: &Model, moment: StepMoment) -> Self {
        let mut labels = EntityLabels::of(&[Entry {
            tick: Tick::new(0, moment.state.clone()),
            ..Entry::default()
        }]);
        let actor = moment.actor.as_ref().and_then(|actor| moment.state.entity(actor));
        labels.acting_kinds.extend(actor.map(|actor| actor.kind.clone()));
        let (game, labels, state) =
            (model.game_with_skills(), Arc::new(labels), moment.state.clone());
        Self {
            moment,
            picture: MomentPicture { game, labels, state, action: None, screenshot: None },
        }
    }

    pub fn marks(&self, library: &Library, expr: &Expr) -> Vec<Mark> {
        Mark::all(&self.moment.context(library), expr)
    }

    /// The drawing with its marks, and the positions that a view of it must include.
    pub fn drawing(&self, marks: &[Mark], tokens: &Tokens) -> (Drawing, Vec<Pos2>) {
        let mut scene = self.picture.scene(tokens);
        let actor = self.moment.actor.as_ref().and_then(|actor| scene.anchor_of(actor));
        scene.mark(marks, actor, tokens);
        actor.inspect(|actor| scene.ring(*actor, tokens.strong));
        (scene, marks.iter().map(|mark| to_pos2(mark.point())).chain(actor).collect())
    }

    /// Where the moment is from, or how it was made up.
    pub fn origin(&self) -> String {
        let StepMoment { trace, time, swapped, .. } = &self.moment;
        match swapped {
            Some((pair, attribute)) => {
                let [a, b] = pair.each_ref().map(|id| self.picture.labels.label(id));
                format!("Suppose that {a} and {b} swapped their {}.", spaced(attribute))
            }
            None => format!("They differ in {trace} at {}.", widgets::time(*time)),
        }
    }

    /// What the marks show, for those who cannot see them.
    pub fn describe(&self, library: &Library, expr: &Expr) -> String {
        self.picture.labels.value(&self.moment.value(library, expr), true)
    }
}

/// The library, the step and the source that a moment is of.
type MomentKey = (Version<Library>, Id, usize);

#[derive(Default)]
pub(super) struct StepBoard {
    shown: Option<(MomentKey, Option<PicturedMoment>)>,
    /// The view when a drag began, which must not follow the place as it moves.
    held: Option<Projection>,
}

impl StepBoard {
    /// Finds the moment to show. Without one, the step was never demonstrated.
    pub fn moment(
        &mut self,
        model: &Model,
        library_index: &LibraryIndex,
        of: (&Behavior, &Step),
        source: usize,
    ) -> Option<&StepMoment> {
        let key = (Version::of(&library_index.library), of.1.id, source);
        self.shown.take_if(|(old, _)| *old != key);
        let (_, shown) = self.shown.get_or_insert_with(|| {
            let traces: Vec<&Trace> = model.project.traces().map(|trace| &*trace.content).collect();
            let moment = StepMoment::taught(&library_index.library, of, source, &traces);
            (key, moment.map(|moment| PicturedMoment::new(model, moment)))
        });
        shown.as_ref().map(|shown| &shown.moment)
    }

    /// Marks `pointed`, or else the step's target.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        rect: Rect,
        (behavior, step): (&Behavior, &Step),
        pointed: Option<&Expr>,
    ) {
        let (Some((_, Some(shown))), Some(library_index)) = (&self.shown, &cx.model.library_index)
        else {
            return;
        };
        let (tokens, library) = (Tokens::of(ui), &*library_index.library);
        let expr = pointed.or(step.chosen(&library.game).map(|(_, description)| description));
        let marks = expr.map(|expr| shown.marks(library, expr)).unwrap_or_default();
        let (mut scene, positions) = shown.drawing(&marks, tokens);
        let view = self.held.unwrap_or_else(|| scene.view_of(&positions, MARGIN, rect));
        let response = ui.interact(rect, ui.scope_id().with("board"), Sense::hover());
        response.widget_info(|| {
            let value = expr.map(|expr| format!(", which gives {}", shown.describe(library, expr)));
            WidgetInfo::labeled(
                Role::Image,
                true,
                format!("The part on the board{}", value.unwrap_or_default()),
            )
        });
        let place = places::own_place(&library.game, step)
            .filter(|index| expr == Some(&step.args[*index].description));
        let at = marks.last().filter(|mark| matches!(mark, Mark::Place(_) | Mark::Target(_)));
        self.held = None;
        if let Some((index, at)) = place.zip(at) {
            let handle = view.rect(scene.room_at(to_pos2(at.point())));
            let handle =
                Rect::from_center_size(handle.center(), handle.size().max(vec2(20.0, 20.0)));
            let handle =
                ui.interact(handle.intersect(rect), response.id.with("place"), Sense::DRAG);
            handle.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Drag the place"));
            let pointer = handle
                .interact_pointer_pos()
                .map(|it| scene.bounds.shrink(scene.unit / 2.0).clamp(view.back(rect.clamp(it))));
            let to = pointer.map(|pointer| scene.position(pointer)).filter(|to| *to != at.point());
            if handle.dragged() {
                self.held = Some(view);
                scene.mark(&Vec::from_iter(to.map(Mark::Place)), None, tokens);
            }
            let context = shown.moment.context(library);
            let moved = to
                .filter(|_| handle.drag_stopped())
                .and_then(|to| places::moved(&context, &step.args[index].description, to));
            if let Some(moved) = moved {
                let target = Target { behavior: behavior.id, step: Some(step.id) };
                cx.out.send(LibraryCommand::MovePlace(target, index, moved));
            }
            handle.on_hover_cursor(CursorIcon::Grab).on_hover_text("Drag it to another place");
        }
        scene.paint_in(ui, rect, view);
    }
}
