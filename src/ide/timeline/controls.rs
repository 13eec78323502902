//! The row of buttons above a stored trace.

use egui::{Rect, Ui, vec2};
use lucide_icons::Icon;

use super::Command;
use crate::{
    editing::bars::Edge,
    ide::{
        annotation,
        command::{self, Select},
        context::Desk,
        theme::{GAP, Tokens},
        widgets,
        workspace::WorkspaceId,
    },
    index::Study,
    live::SPEEDS,
};

pub const HEIGHT: f32 = 32.0;

fn tool(
    ui: &mut Ui,
    desk: Desk<'_>,
    enabled: bool,
    (icon, name, key): (Icon, &str, &str),
    command: impl Into<command::Command>,
) {
    let tip = format!("{name} ({key})");
    let response = match enabled {
        true => widgets::tool_with_tip(ui, icon, name, &tip),
        false => ui
            .add_enabled_ui(false, |ui| widgets::tool(ui, icon, name))
            .inner
            .on_disabled_hover_text(tip),
    };
    desk.out.on(response, command);
}

pub fn show(ui: &mut Ui, rect: Rect, desk: Desk<'_>, study: &Study, shows_all: bool) {
    ui.painter().hline(rect.x_range(), rect.bottom(), Tokens::of(ui).line());
    widgets::within(ui, rect.shrink2(vec2(6.0, 0.0)), |ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        let leading = |ui: &mut Ui| {
            playback(ui, desk);
            ui.separator();
            edits(ui, desk, study);
            ui.add_space(GAP);
            widgets::aside(ui, advice(desk, study));
        };
        widgets::ends(ui, leading, |ui| {
            tool(
                ui,
                desk,
                !shows_all,
                (Icon::Maximize2, "Show the whole trace", "0"),
                command::Command::ZoomTimeline(f64::MIN_POSITIVE),
            );
            tool(
                ui,
                desk,
                true,
                (Icon::ZoomIn, "Zoom the timeline in", "+"),
                command::Command::ZoomTimeline(2.0),
            );
            tool(
                ui,
                desk,
                !shows_all,
                (Icon::ZoomOut, "Zoom the timeline out", "-"),
                command::Command::ZoomTimeline(0.5),
            );
            if !study.orders.is_empty() {
                raw_keys(ui, desk);
            }
        });
    });
}

fn raw_keys(ui: &mut Ui, desk: Desk<'_>) {
    let shown = desk.model.annotate.shows_keys;
    ui.separator();
    let button = widgets::tab(ui, Icon::Keyboard, "Raw keys", shown);
    desk.out.on(
        button.on_hover_text("Show each key as it was recorded (K)"),
        annotation::Command::ShowKeys(!shown),
    );
}

fn playback(ui: &mut Ui, desk: Desk<'_>) {
    let state = &desk.model.timeline;
    let play = if state.is_playing() {
        (Icon::Pause, "Pause the trace", "Space")
    } else {
        (Icon::Play, "Play the trace", "Space")
    };
    tool(ui, desk, true, (Icon::SkipBack, "To the start", "Home"), Select::Time(f64::NEG_INFINITY));
    tool(ui, desk, true, play, Command::TogglePlay);
    let speeds = SPEEDS.iter().enumerate().map(|(place, speed)| (place, format!("{speed}×")));
    let chosen =
        widgets::menu(ui, "Playback speed", &format!("{}×", SPEEDS[state.speed]), 66.0, speeds);
    if let Some(place) = chosen {
        desk.out.send(Command::Faster(place as isize - state.speed as isize));
    }
    ui.add_space(GAP / 2.0);
}

fn edits(ui: &mut Ui, desk: Desk<'_>, study: &Study) {
    use annotation::Command::{Accept, Delete, Merge, Reject, Split, Trim};
    let (selection, bar) = (&desk.model.selection, desk.model.selected_interval());
    let removal = if bar.is_some() { "Remove the bar" } else { "Drop the selected actions" };
    let (has_before, has_after) =
        (selection.entry > 0, selection.entry + 1 < study.trace.entries.len());
    tool(
        ui,
        desk,
        bar.is_some_and(|it| it.actions.len() > 1),
        (Icon::Scissors, "Split the bar at the playhead", "S"),
        Split(None),
    );
    tool(ui, desk, bar.is_some(), (Icon::Merge, "Merge the bar with the next", "M"), Merge);
    tool(ui, desk, !selection.actions.is_empty(), (Icon::Trash, removal, "Delete"), Delete);
    ui.separator();
    tool(
        ui,
        desk,
        has_before,
        (Icon::ArrowRightToLine, "Trim all before the playhead", "Shift+I"),
        Trim(Edge::Start),
    );
    tool(
        ui,
        desk,
        has_after,
        (Icon::ArrowLeftToLine, "Trim all after the playhead", "Shift+O"),
        Trim(Edge::End),
    );
    if !study.ghosts.is_empty() {
        ui.separator();
        tool(ui, desk, true, (Icon::Check, "Accept the suggestion", "A"), Accept);
        tool(ui, desk, true, (Icon::X, "Reject the suggestion", "X"), Reject);
    }
}

fn advice(Desk { model, .. }: Desk<'_>, study: &Study) -> String {
    match study.ghosts.len() {
        _ if !model.timeline.held.is_empty() => "Press the goal's key again where it ends.".into(),
        _ if model.timeline.is_playing() => "Press a goal's key where it begins.".into(),
        _ if model.workspace != WorkspaceId::ANNOTATE => {
            "Drag along the ruler to see any moment.".into()
        }
        0 if model.selection.interval.is_some() => {
            "Drag the bar's edges to change what it covers.".into()
        }
        0 => "Drag along the lanes to give a stretch its goal.".into(),
        ghosts => format!("{ghosts} dashed to review: A accepts, X rejects, N skips."),
    }
}
