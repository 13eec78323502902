//! The moment that taught a step, beside the present.

use std::sync::Arc;

use egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::evidence::WhyContext;
use crate::{
    game::Tick,
    ide::{
        command::Select,
        picture::{MomentPicture, Screenshot},
        play::board,
        theme::{GAP, Tokens, font},
        widgets,
        workspace::WorkspaceId,
    },
    index::EntityLabels,
    library::Id,
    planner::NearestMoment,
    trace::{ActionId, Entry},
};

const CAPTION: f32 = 17.0;

pub fn show(ui: &mut Ui, why: WhyContext<'_>, step: Id, lesson: &NearestMoment, pictured: bool) {
    let (model, moment) = (why.cx.model, &lesson.moment);
    if pictured {
        pictures(ui, why, lesson, ui.available_width()).on_hover_ui(|ui| {
            ui.set_max_width(640.0);
            pictures(ui, why, lesson, 640.0);
        });
    }
    let sources = model
        .library_index
        .as_ref()
        .and_then(|index| index.step(step))
        .map(|(_, step)| &step.sources);
    let source = sources.and_then(|sources| {
        sources.iter().position(|it| it.trace == moment.trace && it.action == moment.action)
    });
    let source = source.filter(|_| {
        model.project.traces().any(|trace| moment.trace == trace.content.name.as_str())
    });
    let words = format!("Taught in {}, at {}", moment.trace, widgets::time(moment.time));
    let tip = format!("{words}. That moment is {:.0}% like this one.", lesson.similarity * 100.0);
    widgets::line(
        ui,
        |ui| widgets::aside(ui, words).on_hover_text(tip),
        |ui| {
            let button = ui
                .add_enabled_ui(source.is_some(), |ui| {
                    widgets::tool(ui, Icon::Tags, "Go to the teaching moment")
                })
                .inner;
            if let Some(source) = source.filter(|_| button.clicked()) {
                why.cx.out.send(Select::Source { step, source });
                why.cx.out.send(WorkspaceId::ANNOTATE);
            }
        },
    );
}

fn pictures(
    ui: &mut Ui,
    why: WhyContext<'_>,
    lesson: &NearestMoment,
    width: f32,
) -> egui::Response {
    let size = vec2(((width - GAP / 2.0) / 2.0).floor(), (width * 0.4).floor());
    let (rect, response) = ui.allocate_exact_size(vec2(width, size.y + CAPTION), Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Image, true, "The teaching moment beside the present")
    });
    let [then, now] = [rect.left(), rect.right() - size.x]
        .map(|left| Rect::from_min_size(egui::pos2(left, rect.top() + CAPTION), size));
    if ui.is_rect_visible(rect) {
        let identity =
            (&lesson.moment.trace, lesson.moment.action, why.cx.model.project.revision());
        why.cx.thumbnails.paint(ui, then, identity, || taught(why, lesson));
        present(ui, why, now);
        for (rect, name) in [(then, "Taught"), (now, "Now")] {
            caption(ui, rect, name);
        }
    }
    response
}

/// From its trace, which may have a screenshot, or else from the library's own copy of the state.
fn taught(WhyContext { cx, library, .. }: WhyContext<'_>, lesson: &NearestMoment) -> MomentPicture {
    let (project, id) = (&cx.model.project, ActionId(lesson.moment.action));
    let trace = project.traces().find(|trace| lesson.moment.trace == trace.content.name.as_str());
    let is_skill = lesson
        .call
        .as_ref()
        .and_then(|call| library.game.action(&call.name))
        .is_some_and(|it| it.skill.is_some());
    let found = trace.and_then(|trace| {
        let (index, shown) = trace.content.actions().find(|(_, shown)| shown.id == id)?;
        // A lifted order has the id of its last key, and began before that.
        let index = if is_skill { trace.content.entry_at(lesson.moment.time) } else { index };
        Some((trace, &trace.content.entries[index], shown))
    });
    let state = found
        .map(|(_, entry, _)| &entry.tick.state)
        .or(library.state_at(&lesson.moment))
        .cloned()
        .unwrap_or_default();
    let action = found.filter(|_| !is_skill).map(|(.., shown)| shown.action.clone());
    let action = action
        .or_else(|| Some(library.game.action_for(lesson.actor.as_ref()?, lesson.call.as_ref()?)));
    let screenshot = found.and_then(|(trace, entry, _)| {
        Some(Screenshot {
            project: project.folder().into(),
            trace: trace.path.clone(),
            image: entry.image.clone()?,
        })
    });
    let mut labels =
        EntityLabels::of(&[Entry { tick: Tick::new(0, state.clone()), ..Entry::default() }]);
    labels.acting_kinds.extend(
        action.iter().filter_map(|it| state.entity(&it.actor)).map(|actor| actor.kind.clone()),
    );
    MomentPicture {
        game: cx.model.game_with_skills(),
        labels: Arc::new(labels),
        state,
        action,
        screenshot,
    }
}

/// Painted straight into the window, since it changes with every step.
fn present(ui: &Ui, WhyContext { run, actor, .. }: WhyContext<'_>, rect: Rect) {
    let tokens = Tokens::of(ui);
    let mut scene = run.scene(tokens);
    let mut positions = board::positions(&scene, run, actor);
    positions.extend(super::motion::extent(&scene, run));
    super::motion::mark(&mut scene, run, tokens);
    scene.paint_in(ui, rect, scene.view_of(&positions, 1.3, rect));
}

fn caption(ui: &Ui, picture: Rect, name: &str) {
    let above =
        Rect::from_min_size(picture.min - vec2(0.0, CAPTION), vec2(picture.width(), CAPTION - 2.0));
    widgets::paint_line(ui.painter(), above, name, font::small(), Tokens::of(ui).text);
}
