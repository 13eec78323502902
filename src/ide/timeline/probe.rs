//! A band along the timeline, where a condition holds.

use std::ops::Range;

use egui::{Mesh, Rect, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{TimelineCommand, TimelineFrame};
use crate::{
    game::{Expr, Game, Name},
    ide::{
        command::Select,
        context::{CommandContext, DerivedJob, Version},
        model::Model,
        theme::{Tokens, font},
        widgets,
    },
    learn::Outline,
    project::Progress,
    trace::Trace,
};

pub const HEIGHT: f32 = 27.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub label: String,
    pub condition: Expr,
    /// The goal whose parameters the condition may speak of.
    pub goal: Option<Name>,
    /// The description whose value `chosen` stands for.
    pub chosen: Option<Expr>,
}

impl Probe {
    pub fn new(label: impl Into<String>, condition: Expr) -> Self {
        Self { label: label.into(), condition, goal: None, chosen: None }
    }
}

#[derive(Default)]
pub struct ProbeState {
    pub probe: Option<Probe>,
    /// `None` until it is worked out.
    band: Option<Band>,
    derived_job: DerivedJob<(Version<Trace>, Version<Game>, Probe)>,
}

struct Band {
    /// In order.
    stretches: Vec<Range<f64>>,
    /// At how many of the trace's entries.
    entries: usize,
}

impl Model {
    /// The condition that the timeline shows.
    pub fn probe(&self) -> Option<&Probe> {
        self.timeline.probing.probe.as_ref()
    }
}

pub fn advance(cx: &mut CommandContext<'_>) {
    let model = &*cx.model;
    let asked = model.trace_index.as_ref().zip(model.probe());
    let key = asked.map(|(trace_index, probe)| {
        (Version::of(&trace_index.trace), Version::of(&trace_index.game), probe.clone())
    });
    let mut begun = false;
    let work = |model: &Model| {
        begun = true;
        let (trace, Probe { condition, goal, chosen, .. }) =
            (model.trace_index.as_ref()?.trace.clone(), model.probe()?.clone());
        let (game, nearest) = (
            model.game_with_controls().clone(),
            model.library_index.as_ref().map(|it| it.library.nearest),
        );
        let work = move |progress: &Progress| {
            let game = Game { nearest: game.nearest.or(nearest), ..Game::clone(&game) };
            let runs = Outline::where_holds(
                &game,
                &trace,
                &condition,
                goal.as_ref(),
                chosen.as_ref(),
                &progress.cancelled,
            );
            let time = |entry: usize| trace.entries[entry.min(trace.entries.len() - 1)].tick.time;
            let stretches = runs.iter().map(|run| time(run.start)..time(run.end)).collect();
            Band { stretches, entries: runs.iter().map(Range::len).sum() }
        };
        Some(("Testing the condition".into(), work))
    };
    cx.keep_derived(
        |model| &mut model.timeline.probing.derived_job,
        key,
        work,
        |model, band| model.timeline.probing.band = Some(band),
    );
    if begun {
        cx.model.timeline.probing.band = None;
    }
}

/// A click on the band goes to where the condition next begins to hold.
pub(super) fn band(ui: &mut Ui, frame: &TimelineFrame<'_>, rect: Rect) {
    let (TimelineFrame { cx, axis, .. }, tokens) = (frame, Tokens::of(ui));
    let Some((probe, trace_index)) = cx.model.probe().zip(frame.trace_index) else { return };
    let rect = rect.with_min_y(rect.top() + 2.0);
    let (track, band) = (
        Rect::from_x_y_ranges(axis.x, rect.y_range().shrink(1.5)),
        &cx.model.timeline.probing.band,
    );
    let close = Rect::from_min_size(
        rect.left_top() + vec2(super::LABELS - 28.0, 0.0),
        vec2(22.0, rect.height()),
    );
    frame.label(ui, rect.y_range(), "Holds", false);
    let response = ui.interact(close, ui.make_persistent_id("hide probe"), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Hide the condition"));
    let ink = if response.hovered() { tokens.strong } else { tokens.weak };
    ui.painter().text(
        close.center(),
        egui::Align2::CENTER_CENTER,
        Icon::X.unicode(),
        font::icon(12.0),
        ink,
    );
    cx.out.on(response.on_hover_text("Hide the condition"), TimelineCommand::Probe(None));

    let (words, line) = track.split_top_bottom_at_y(track.bottom() - 7.0);
    ui.painter().rect_filled(line, 2, tokens.raised);
    let stretches = band.as_ref().map_or(&[][..], |band| &band.stretches);
    let (mut rest, mut mesh) =
        (&stretches[stretches.partition_point(|it| it.end < axis.time.start)..], Mesh::default());
    while let Some((stretch, later)) =
        rest.split_first().filter(|(stretch, _)| stretch.start <= axis.time.end)
    {
        let stretch_rect = axis.clipped(stretch, line.y_range());
        mesh.add_colored_rect(stretch_rect, tokens.good);
        let hidden = axis.time(stretch_rect.right());
        rest = &later[later.partition_point(|it| it.end <= hidden)..];
    }
    ui.painter().add(mesh);
    let summary = match band {
        None => probe.label.clone(),
        Some(Band { entries: 0, .. }) => format!("{}: holds nowhere in this trace", probe.label),
        Some(band) => format!(
            "{}: holds at {} of {} moments",
            probe.label,
            band.entries,
            trace_index.trace.entries.len()
        ),
    };
    widgets::paint_line(
        ui.painter(),
        words.shrink2(vec2(6.0, 0.0)),
        &summary,
        font::small(),
        tokens.text,
    );
    let response = ui.interact(track, ui.make_persistent_id("band"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &summary));
    if response.clicked() {
        let from = response
            .interact_pointer_pos()
            .map_or(frame.data.now, |pointer| axis.time(pointer.x - 3.0));
        let next =
            stretches.get(stretches.partition_point(|it| it.end < from)).or(stretches.last());
        if let Some(stretch) = next {
            cx.out.send(Select::Time(stretch.start));
        }
    }
    response.on_hover_ui_at_pointer(|ui| {
        widgets::code_block(ui, egui::RichText::new(probe.condition.to_string()).monospace())
    });
}
