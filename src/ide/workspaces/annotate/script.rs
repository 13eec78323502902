//! The script that the annotations give, beside them.

use egui::{Label, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, TraceView};
use crate::{
    ide::{
        command::{DialogKind, Select},
        context::ViewContext,
        highlight::highlighted,
        model::error_text,
        theme::{GAP, Tokens},
        timeline::TimelineCommand,
        widgets,
        workspace::WorkspaceId,
    },
    library::script::Line,
};

/// A longer script is read in Behaviors.
const MOST_LINES: usize = 80;

/// How much further in the rest of a wrapped line stands.
const HANG: i8 = 12;

impl AnnotateWorkspace {
    pub(super) fn script(ui: &mut Ui, TraceView { cx, trace, .. }: TraceView<'_>) {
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
            .map_or("Script (preview)".into(), |it| format!("Script of {}", it.name));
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
            let lines = model.library_index.as_ref().map_or(&own.preview, |index| &index.lines);
            let mut code = lines
                .iter()
                .filter(|line| line.behavior.is_some() && !line.code.trim().is_empty())
                .peekable();
            if code.peek().is_none() {
                widgets::note(
                    ui,
                    "Give some actions a goal, and what would be learned from them appears here.",
                );
                return;
            }
            widgets::code_frame(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                for (index, line) in code.by_ref().take(MOST_LINES).enumerate() {
                    ui.add_space(if index > 0 && !line.code.starts_with(' ') { GAP } else { 0.0 });
                    self::line(ui, cx, line, own.new_lines.contains(&line.code));
                }
            });
            if model.library_index.is_none() {
                out.on(
                    widgets::button(ui, Icon::GraduationCap, "Keep as a library…"),
                    DialogKind::Learn,
                );
            } else if code.next().is_some() {
                out.on(
                    widgets::button(ui, Icon::Workflow, "Read the rest"),
                    WorkspaceId::BEHAVIORS,
                );
            }
        });
    }
}

/// A line that wraps beneath its own indentation. A click shows the actions that taught it.
fn line(ui: &mut Ui, ViewContext { model, out, .. }: ViewContext<'_>, line: &Line, fresh: bool) {
    let (tokens, code) = (Tokens::of(ui), line.code.trim_start());
    let (ground, left) = (ui.painter().add(egui::Shape::Noop), ui.cursor().left());
    let step = line.step.filter(|_| model.library_index.is_some());
    let mut job = highlighted(
        code,
        model.library_index.as_ref().map_or(model.game_with_controls(), |it| &it.library.game),
        tokens,
    );
    for section in &mut job.sections {
        section.format.font_id.size -= 1.0;
    }
    for section in job.sections.iter_mut().take(1) {
        section.leading_space = -f32::from(HANG);
    }
    let label = Label::new(job).wrap();
    let indent = egui::Margin {
        left: ((line.code.len() - code.len()).min(20) * 5) as i8 + HANG,
        ..Default::default()
    };
    let sense = if step.is_some() { Sense::click() } else { Sense::hover() };
    let response =
        egui::Frame::new().inner_margin(indent).show(ui, |ui| ui.add(label.sense(sense))).inner;
    let selected = step.is_some() && step == model.selection.step;
    let name = || format!("{}: {code}", if fresh { "New in the script" } else { "In the script" });
    response.widget_info(|| WidgetInfo::selected(Role::Button, step.is_some(), selected, name()));
    let row = Rect::from_x_y_ranges(left..=ui.max_rect().right(), response.rect.y_range())
        .expand2(vec2(3.0, 1.0));
    if selected || (step.is_some() && response.hovered()) {
        ui.painter().set(
            ground,
            egui::Shape::rect_filled(
                row,
                3,
                if selected { tokens.selected() } else { tokens.panel },
            ),
        );
    }
    if fresh {
        ui.painter().rect_filled(
            row.translate(vec2(-3.0, 0.0)).with_max_x(row.left() - 1.0),
            1,
            tokens.good,
        );
    }
    if let Some(step) = step {
        out.on(response.clone(), Select::Step(step));
    }
}
