//! A strip of the timeline that plots any value, for a stored trace or a running game.

use egui::{Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::{TimelineCommand, TimelineFrame};
use crate::{
    game::{Context, Expr, Game, Name, ParamType, expr::Datum},
    ide::{
        condition::{ConditionEditor, MenuVocabulary},
        context::{CommandContext, DerivedJob, Version},
        dialogs::{Buttons, Form},
        model::Model,
        theme::{Tokens, font},
        widgets,
    },
    learn::Outline,
    project::Progress,
    trace::Trace,
};

pub const HEIGHT: f32 = 46.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    label: String,
    value: Expr,
    /// Whom `actor` stands for.
    actor: Option<Name>,
}

#[derive(Default)]
pub struct PlotState {
    plot: Option<Plot>,
    of_trace: Series,
    /// Indexed by the mode of play.
    of_games: [Series; 2],
    derived_job: DerivedJob<(Version<Trace>, Version<Game>, Plot)>,
}

/// Times that rise, each with the value from then on.
#[derive(Default)]
struct Series {
    samples: Vec<(f64, Option<f64>)>,
    /// The least and the greatest value.
    range: Option<[f64; 2]>,
}

impl Series {
    fn set(&mut self, time: f64, datum: &Datum<'_>) {
        let value =
            if let Datum::Bool(truth) = datum { Some(f64::from(*truth)) } else { datum.number() };
        let value = value.filter(|value| value.is_finite());
        match self.samples.binary_search_by(|(other, _)| other.total_cmp(&time)) {
            Ok(index) => self.samples[index].1 = value,
            Err(index) => self.samples.insert(index, (time, value)),
        }
        if let Some(value) = value {
            let [least, most] = self.range.unwrap_or([value; 2]);
            self.range = Some([least.min(value), most.max(value)]);
        }
    }

    fn at(&self, time: f64) -> Option<f64> {
        self.samples[..self.samples.partition_point(|(other, _)| *other <= time)].last()?.1
    }
}

impl PlotState {
    pub fn set(&mut self, plot: Option<Plot>) {
        (self.plot, self.of_trace, self.of_games) = (plot, Series::default(), Default::default());
        self.derived_job.redo();
    }

    pub fn is_shown(&self) -> bool {
        self.plot.is_some()
    }
}

pub fn advance(cx: &mut CommandContext<'_>) {
    sample_game(cx.model);
    let model = &*cx.model;
    let asked = model.trace_index.as_ref().zip(model.timeline.plotting.plot.as_ref());
    let key = asked
        .map(|(index, plot)| (Version::of(&index.trace), Version::of(&index.game), plot.clone()));
    let work = |model: &Model| {
        let (index, plot) = (model.trace_index.as_ref()?, model.timeline.plotting.plot.clone()?);
        let (trace, game) = (index.trace.clone(), index.game.clone());
        let work = move |progress: &Progress| {
            let mut series = Series::default();
            Outline::visit_moments(&game, &trace, plot.actor.as_ref(), |_, context| {
                series.set(context.now, &context.eval(&plot.value));
                !progress.is_cancelled()
            });
            series
        };
        Some(("Plotting the value".into(), work))
    };
    cx.keep_derived(
        |model| &mut model.timeline.plotting.derived_job,
        key,
        work,
        |model, series| model.timeline.plotting.of_trace = series,
    );
}

/// A running game keeps no states, so its values are noted as they are shown.
fn sample_game(model: &mut Model) {
    let mode = model.purpose() as usize;
    if !model.workspace.shows_game() || !model.timeline.plotting.is_shown() {
        return;
    }
    let mut series = std::mem::take(&mut model.timeline.plotting.of_games[mode]);
    if let Some((live, plot)) = model.live().zip(model.timeline.plotting.plot.as_ref()) {
        let (controller, state) = (live.controller(), &live.summary.state);
        let context =
            controller.context().unwrap_or_else(|| Context::new(controller.definition(), state));
        let actor = plot.actor.as_ref().and_then(|actor| state.entity(actor));
        series.samples.truncate(series.samples.partition_point(|(time, _)| *time <= live.head()));
        series.range.take_if(|_| series.samples.len() <= 1);
        series.set(
            live.time(),
            &Context { state, actor, now: live.time(), ..context }.eval(&plot.value),
        );
        model.timeline.plotting.of_games[mode] = series;
    }
}

pub(super) fn strip(ui: &mut Ui, frame: &TimelineFrame<'_>, rect: Rect) {
    let (TimelineFrame { cx, axis, data, .. }, tokens) = (frame, Tokens::of(ui));
    let state = &cx.model.timeline.plotting;
    let Some(plot) = &state.plot else { return };
    let series = if frame.trace_index.is_some() {
        &state.of_trace
    } else {
        &state.of_games[cx.model.purpose() as usize]
    };
    frame.label(ui, rect.y_range(), "Value", false);
    let close = Rect::from_center_size(pos2(axis.x.min - 17.0, rect.center().y), vec2(26.0, 26.0));
    widgets::within(ui, close, |ui| {
        cx.out.on(widgets::tool(ui, Icon::X, "Hide the value"), TimelineCommand::Plot(None))
    });

    let track = Rect::from_x_y_ranges(axis.x, rect.y_range().shrink(2.0));
    let (words, chart) = track.split_top_bottom_at_y(track.top() + 15.0);
    let [least, most] = series.range.unwrap_or_default();
    let height =
        |value: f64| if most > least { ((value - least) / (most - least)) as f32 } else { 0.5 };
    let columns = (0..chart.width() as usize).map(|column| chart.left() + column as f32);
    let points = columns.map(|x| {
        let value = series.at(axis.time(x)).filter(|_| axis.time(x) <= data.head)?;
        Some(pos2(x, chart.bottom() - height(value) * chart.height()))
    });
    for run in points.collect::<Vec<_>>().split(Option::is_none).filter(|run| run.len() > 1) {
        ui.painter()
            .line(run.iter().flatten().copied().collect(), Stroke::new(1.5, tokens.keyword));
    }
    let now = series.at(data.now).map_or("nothing".into(), widgets::time);
    let summary = match series.range.map(|range| range.map(widgets::time)) {
        Some([least, most]) => format!("{}: {now} now, from {least} to {most}", plot.label),
        None => format!("{}: no value so far", plot.label),
    };
    widgets::paint_line(
        ui.painter(),
        words.shrink2(vec2(6.0, 0.0)),
        &summary,
        font::small(),
        tokens.text,
    );
    let response = ui.interact(track, ui.make_persistent_id("plot"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &summary));
    if let Some(value) = response.hover_pos().and_then(|pointer| series.at(axis.time(pointer.x))) {
        response.on_hover_text_at_pointer(widgets::time(value));
    }
}

/// Asks for the value to plot.
pub struct PlotForm {
    editor: ConditionEditor,
    /// With its label.
    actor: Option<(Name, String)>,
}

impl PlotForm {
    pub fn new(model: &Model) -> Self {
        let mut vocabulary = MenuVocabulary::of(model);
        let actor = match (model.live(), &model.trace_index) {
            (Some(live), _) => {
                vocabulary.note(&live.summary.state);
                let actor = live.asked_actor().cloned().or(live.game().actors().into_iter().next());
                actor.map(|actor| (actor, &live.labels))
            }
            (None, index) => model
                .focused()
                .zip(index.as_ref())
                .map(|(shown, index)| (shown.action.actor.clone(), &index.labels)),
        };
        let old = model.timeline.plotting.plot.as_ref().map(|plot| &plot.value);
        Self {
            editor: ConditionEditor::description("Value", vocabulary, ParamType::Number, old)
                .starting_empty(),
            actor: actor.map(|(actor, labels)| (actor.clone(), labels.label(&actor))),
        }
    }
}

impl Form for PlotForm {
    fn title(&self) -> String {
        "Plot a value".into()
    }

    fn width(&self) -> f32 {
        640.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let actor = self.actor.as_ref().map(|(_, label)| format!(" The actor is {label}."));
        widgets::note(
            ui,
            format!("Any number, or anything that is yes or no.{}", actor.unwrap_or_default()),
        );
        let plot = self.editor.show(ui, &[]).map(|value| Plot {
            label: crate::game::capitalised(&self.editor.words(&value, &[])),
            actor: self.actor.as_ref().map(|(actor, _)| actor.clone()),
            value,
        });
        Buttons::confirm(
            Icon::ChartLine,
            "Plot",
            plot.map(|plot| TimelineCommand::Plot(Some(plot))),
        )
    }
}
