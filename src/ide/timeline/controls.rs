//! The row of buttons above a stored trace.

use egui::{Rect, Ui, vec2};
use lucide_icons::Icon;

use super::{TimelineCommand, commands::SPEEDS};
use crate::{
    editing::bars::Edge,
    ide::{
        annotation::AnnotationCommand,
        command::{Command, Select},
        context::ViewContext,
        theme::{GAP, Tokens},
        widgets,
        workspace::WorkspaceId,
    },
    index::TraceIndex,
};

pub const HEIGHT: f32 = 32.0;

fn tool(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    enabled: bool,
    (icon, name, key): (Icon, &str, &str),
    command: impl Into<Command>,
) {
    let tip = format!("{name} ({key})");
    let response = match enabled {
        true => widgets::tool_with_tip(ui, icon, name, &tip),
        false => ui
            .add_enabled_ui(false, |ui| widgets::tool(ui, icon, name))
            .inner
            .on_disabled_hover_text(tip),
    };
    cx.out.on(response, command);
}

pub fn show(
    ui: &mut Ui,
    rect: Rect,
    cx: ViewContext<'_>,
    trace_index: &TraceIndex,
    shows_all: bool,
) {
    ui.painter().hline(rect.x_range(), rect.bottom(), Tokens::of(ui).line());
    widgets::within(ui, rect.shrink2(vec2(6.0, 0.0)), |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let leading = |ui: &mut Ui| {
            playback(ui, cx);
            ui.separator();
            edits(ui, cx, trace_index);
            ui.add_space(GAP);
            widgets::aside(ui, advice(cx, trace_index));
        };
        widgets::ends(ui, leading, |ui| {
            tool(
                ui,
                cx,
                !shows_all,
                (Icon::Maximize2, "Show the whole trace", "0"),
                Command::ZoomTimeline(f64::MIN_POSITIVE),
            );
            tool(
                ui,
                cx,
                true,
                (Icon::ZoomIn, "Zoom the timeline in", "+"),
                Command::ZoomTimeline(2.0),
            );
            tool(
                ui,
                cx,
                !shows_all,
                (Icon::ZoomOut, "Zoom the timeline out", "-"),
                Command::ZoomTimeline(0.5),
            );
            cx.out.on(widgets::tool(ui, Icon::ChartLine, "Plot a value"), TimelineCommand::AskPlot);
            if !trace_index.orders.is_empty() {
                raw_keys(ui, cx);
            }
        });
    });
}

fn raw_keys(ui: &mut Ui, cx: ViewContext<'_>) {
    let shown = cx.model.annotation.shows_keys;
    ui.separator();
    let button = widgets::tab(ui, Icon::Keyboard, "Raw keys", shown);
    cx.out.on(
        button.on_hover_text("Show each key as it was recorded (K)"),
        AnnotationCommand::ShowKeys(!shown),
    );
}

fn playback(ui: &mut Ui, cx: ViewContext<'_>) {
    let state = &cx.model.timeline;
    let play = if state.is_playing() {
        (Icon::Pause, "Pause the trace", "Space")
    } else {
        (Icon::Play, "Play the trace", "Space")
    };
    tool(ui, cx, true, (Icon::SkipBack, "To the start", "Home"), Select::Time(f64::NEG_INFINITY));
    tool(ui, cx, true, play, TimelineCommand::TogglePlay);
    let speeds = SPEEDS.iter().enumerate().map(|(index, speed)| (index, format!("{speed}×")));
    let chosen =
        widgets::menu(ui, "Playback speed", &format!("{}×", SPEEDS[state.speed]), 66.0, speeds);
    if let Some(index) = chosen {
        cx.out.send(TimelineCommand::Faster(index as isize - state.speed as isize));
    }
    ui.add_space(GAP / 2.0);
}

fn edits(ui: &mut Ui, cx: ViewContext<'_>, trace_index: &TraceIndex) {
    use AnnotationCommand::{Accept, Delete, Merge, Reject, Split, Trim};
    let (selection, bar) = (&cx.model.selection, cx.model.selected_interval());
    let removal = if bar.is_some() { "Remove the bar" } else { "Drop the selected actions" };
    let (has_before, has_after) =
        (selection.entry > 0, selection.entry + 1 < trace_index.trace.entries.len());
    tool(
        ui,
        cx,
        bar.is_some_and(|it| it.actions.len() > 1),
        (Icon::Scissors, "Split the bar at the playhead", "S"),
        Split(None),
    );
    tool(ui, cx, bar.is_some(), (Icon::Merge, "Merge the bar with the next", "M"), Merge);
    tool(ui, cx, !selection.actions.is_empty(), (Icon::Trash, removal, "Delete"), Delete);
    ui.separator();
    tool(
        ui,
        cx,
        has_before,
        (Icon::ArrowRightToLine, "Trim all before the playhead", "Shift+I"),
        Trim(Edge::Start),
    );
    tool(
        ui,
        cx,
        has_after,
        (Icon::ArrowLeftToLine, "Trim all after the playhead", "Shift+O"),
        Trim(Edge::End),
    );
    if !trace_index.suggested_intervals.is_empty() {
        ui.separator();
        tool(ui, cx, true, (Icon::Check, "Accept the suggestion", "A"), Accept);
        tool(ui, cx, true, (Icon::X, "Reject the suggestion", "X"), Reject);
    }
}

fn advice(ViewContext { model, .. }: ViewContext<'_>, trace_index: &TraceIndex) -> String {
    match trace_index.suggested_intervals.len() {
        _ if !model.timeline.held.is_empty() => "Press the goal's key again where it ends.".into(),
        _ if model.timeline.is_playing() => "Press a goal's key where it begins.".into(),
        _ if model.workspace != WorkspaceId::ANNOTATE => {
            "Drag along the ruler to see any moment.".into()
        }
        0 if model.selection.interval.is_some() => {
            "Drag the bar's edges to change what it covers.".into()
        }
        0 => "Drag along the lanes to give a stretch its goal.".into(),
        count => {
            format!("{count} dashed to review: A accepts, X rejects, N skips.")
        }
    }
}
