//! The behaviors that the annotations give, as sentences beside them.

use egui::{Frame, Margin, Role, Sense, Shape, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, TraceView};
use crate::{
    game::Name,
    ide::{
        command::{DialogKind, Select},
        context::ViewContext,
        model::error_text,
        sentence::SentenceView,
        theme::{GAP, Tokens},
        timeline::TimelineCommand,
        widgets,
        workspace::WorkspaceId,
    },
    index::LibraryIndex,
    library::Id,
    wording::Sentence,
};

/// Once so many sentences are shown, the other behaviors are left for Behaviors.
const MOST_SENTENCES: usize = 40;

impl AnnotateWorkspace {
    pub(super) fn preview(ui: &mut Ui, TraceView { cx, trace, .. }: TraceView<'_>) {
        let (ViewContext { model, out, .. }, own) = (cx, &cx.model.annotation.relearning);
        let tools = |ui: &mut Ui| {
            if model.library_index.is_some() {
                let mut follows = !own.is_off;
                let tip = "Learn the library again whenever the goals on its traces change.";
                if ui
                    .checkbox(&mut follows, "Follow")
                    .accessible_name("Follow the annotations")
                    .on_hover_text(tip)
                    .changed()
                {
                    out.send(TimelineCommand::Follow(follows));
                }
            }
        };
        let heading = model
            .library_index
            .as_ref()
            .map_or("What would be learned".into(), |it| format!("What {} does", it.name));
        widgets::section_with(ui, &heading, tools, |ui| {
            if let Some(relearn_error) = model.relearn_error() {
                widgets::warning(
                    ui,
                    &format!("It stays as it is: {}", error_text(Some(model), &relearn_error)),
                );
            } else if model.library_index.is_some()
                && !own.sources.contains(&trace.name.as_str().into())
            {
                widgets::note(ui, "It does not learn from this trace.");
                let button = widgets::button(ui, Icon::Plus, "Learn from this trace too");
                out.on(button, TimelineCommand::LearnFrom(trace.name.as_str().into()));
            } else if model.library_index.is_some() && own.stale && !own.derived_job.is_running(cx)
            {
                out.on(
                    widgets::button(ui, Icon::RefreshCw, "Learn again"),
                    TimelineCommand::Relearn,
                );
            }
            let paragraphs =
                model.library_index.as_ref().map_or(&own.preview[..], LibraryIndex::paragraphs);
            if paragraphs.is_empty() {
                widgets::note(
                    ui,
                    "Give some actions a goal, and what would be learned from them appears here.",
                );
                return;
            }
            let (mut rest, mut shown) = (paragraphs.iter(), 0);
            widgets::code_frame(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                while shown < MOST_SENTENCES
                    && let Some(paragraph) = rest.next()
                {
                    ui.add_space(if shown > 0 { GAP } else { 0.0 });
                    line(ui, cx, &paragraph.heading, Row::Heading(&paragraph.goal));
                    for step in paragraph.steps.iter().take(MOST_SENTENCES) {
                        line(ui, cx, &step.sentence, Row::Step(step.step));
                    }
                    shown += 1 + paragraph.steps.len();
                }
            });
            if model.library_index.is_none() {
                out.on(
                    widgets::button(ui, Icon::GraduationCap, "Keep as a library…"),
                    DialogKind::Learn,
                );
            } else if rest.next().is_some() || shown > MOST_SENTENCES {
                out.on(
                    widgets::button(ui, Icon::Workflow, "Read the rest"),
                    WorkspaceId::BEHAVIORS,
                );
            }
        });
    }
}

#[derive(Clone, Copy)]
enum Row<'a> {
    /// With its goal.
    Heading(&'a Name),
    Step(Id),
}

/// A click on a step shows the actions that taught it.
fn line(ui: &mut Ui, cx: ViewContext<'_>, sentence: &Sentence, row: Row<'_>) {
    let (ViewContext { model, out, .. }, tokens) = (cx, Tokens::of(ui));
    let (ground, text) = (ui.painter().add(Shape::Noop), sentence.to_string());
    let mut view = SentenceView::small(sentence).read_only();
    let (step, indent) = match row {
        Row::Heading(goal) => {
            view.verb = Some(tokens.goal(model.game(), goal));
            (None, 0)
        }
        Row::Step(id) => (model.library_index.is_some().then_some(id), 8),
    };
    let sense = if step.is_some() { Sense::click() } else { Sense::hover() };
    let shown = ui.scope_builder(UiBuilder::new().sense(sense), |ui| {
        ui.take_available_width();
        let margin = Margin { left: indent, ..Margin::ZERO };
        Frame::new().inner_margin(margin).show(ui, |ui| view.show(ui));
    });
    let (response, is_new) =
        (shown.response, model.annotation.relearning.new_lines.contains(&text));
    let is_selected = step.is_some() && step == model.selection.step;
    let name = || format!("{}: {text}", if is_new { "Newly learned" } else { "Learned" });
    response
        .widget_info(|| WidgetInfo::selected(Role::Button, step.is_some(), is_selected, name()));
    let rect = response.rect.expand2(vec2(3.0, 1.0));
    if is_selected || (step.is_some() && response.contains_pointer()) {
        let fill = if is_selected { tokens.selected() } else { tokens.panel };
        ui.painter().set(ground, Shape::rect_filled(rect, 3, fill));
    }
    if is_new {
        let stripe = rect.translate(vec2(-3.0, 0.0)).with_max_x(rect.left() - 1.0);
        ui.painter().rect_filled(stripe, 1, tokens.good);
    }
    if let Some(step) = step {
        out.on(response, Select::Step(step));
    }
}
