//! Strips of the timeline that plot any values, for a stored trace or a running game.

use egui::{Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;

use super::{TimelineCommand, TimelineFrame};
use crate::{
    game::{Context, Error, Expr, Game, Name, ParamType, expr::Datum},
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

/// A strip's height, from the least that can be read to the most that is of use.
const HEIGHTS: [f32; 2] = [28.0, 46.0];
const MOST_PLOTS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    label: String,
    value: Expr,
    /// Whom `actor` stands for.
    actor: Option<Name>,
}

#[derive(Default)]
pub struct PlotState {
    plotted: Vec<Plotted>,
    derived_job: DerivedJob<(Version<Trace>, Version<Game>, Vec<Plot>)>,
}

struct Plotted {
    plot: Plot,
    of_trace: Series,
    /// Indexed by the mode of play.
    of_games: [Series; 2],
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
    pub fn add(&mut self, plot: Plot) -> Result<(), Error> {
        if self.plotted.iter().any(|it| it.plot == plot) {
            return Ok(());
        }
        if self.plotted.len() >= MOST_PLOTS {
            return Err(Error::new(format!(
                "{MOST_PLOTS} values are plotted already; hide one first"
            )));
        }
        self.plotted.push(Plotted {
            plot,
            of_trace: Series::default(),
            of_games: Default::default(),
        });
        self.derived_job.redo();
        Ok(())
    }

    pub fn remove(&mut self, plot: &Plot) {
        self.plotted.retain(|it| it.plot != *plot);
    }

    /// The height of all the strips, which take no more than half of the room if they can.
    pub fn height(&self, room: f32) -> f32 {
        let [least, most] = HEIGHTS.map(|height| height * self.plotted.len() as f32);
        (room / 2.0).clamp(least, most)
    }

    fn plots(&self) -> Vec<Plot> {
        self.plotted.iter().map(|it| it.plot.clone()).collect()
    }
}

pub fn advance(cx: &mut CommandContext<'_>) {
    sample_game(cx.model);
    let (model, plots) = (&*cx.model, cx.model.timeline.plotting.plots());
    let asked = model.trace_index.as_ref().filter(|_| !plots.is_empty());
    let key =
        asked.map(|index| (Version::of(&index.trace), Version::of(&index.game), plots.clone()));
    let work = |model: &Model| {
        let index = model.trace_index.as_ref()?;
        let (trace, game) = (index.trace.clone(), index.game.clone());
        let work = move |progress: &Progress| {
            let sample = |plot: Plot| {
                let mut series = Series::default();
                Outline::visit_moments(&game, &trace, plot.actor.as_ref(), |_, context| {
                    series.set(context.now, &context.eval(&plot.value));
                    !progress.is_cancelled()
                });
                (plot, series)
            };
            plots.into_iter().map(sample).collect::<Vec<_>>()
        };
        Some(("Plotting the values".into(), work))
    };
    cx.keep_derived(
        |model| &mut model.timeline.plotting.derived_job,
        key,
        work,
        |model, sampled| {
            for (plot, series) in sampled {
                if let Some(own) =
                    model.timeline.plotting.plotted.iter_mut().find(|it| it.plot == plot)
                {
                    own.of_trace = series;
                }
            }
        },
    );
}

/// A running game keeps no states, so its values are noted as they are shown.
fn sample_game(model: &mut Model) {
    let (mode, mut plotted) =
        (model.purpose() as usize, std::mem::take(&mut model.timeline.plotting.plotted));
    for Plotted { plot, of_games, .. } in
        plotted.iter_mut().filter(|_| model.workspace.shows_game())
    {
        let series = &mut of_games[mode];
        let Some(live) = model.live() else {
            *series = Series::default();
            continue;
        };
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
    }
    model.timeline.plotting.plotted = plotted;
}

pub(super) fn strips(ui: &mut Ui, frame: &TimelineFrame<'_>, rect: Rect) {
    let all = &frame.cx.model.timeline.plotting.plotted;
    let size = vec2(rect.width(), rect.height() / all.len() as f32);
    for (index, plotted) in all.iter().enumerate() {
        let own = Rect::from_min_size(rect.min + vec2(0.0, size.y * index as f32), size);
        strip(ui, frame, own, plotted, index);
    }
}

fn strip(ui: &mut Ui, frame: &TimelineFrame<'_>, rect: Rect, plotted: &Plotted, index: usize) {
    let (TimelineFrame { cx, axis, data, .. }, tokens) = (frame, Tokens::of(ui));
    let Plotted { plot, of_trace, of_games } = plotted;
    let series =
        if frame.trace_index.is_some() { of_trace } else { &of_games[cx.model.purpose() as usize] };
    frame.label(ui, rect.y_range(), "Value", false);
    let close = Rect::from_center_size(pos2(axis.x.min - 17.0, rect.center().y), vec2(26.0, 26.0));
    widgets::within(ui, close, |ui| {
        let name = format!("Hide the value: {}", plot.label);
        let button = widgets::tool_with_tip(ui, Icon::X, &name, "Hide the value");
        cx.out.on(button, TimelineCommand::HidePlot(plot.clone()))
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
    let response = ui.interact(track, ui.make_persistent_id(("plot", index)), Sense::hover());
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
        Self {
            editor: ConditionEditor::description("Value", vocabulary, ParamType::Number, None)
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
        Buttons::confirm(Icon::ChartLine, "Plot", plot.map(TimelineCommand::Plot))
    }
}
