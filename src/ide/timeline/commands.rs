//! Playing a stored trace, and annotating it as it plays.

use egui::Key;

use super::plot::{self, Plot, PlotForm, PlotState};
use super::probe::{self, Probe, ProbeState};
use crate::{
    game::{Error, Name},
    ide::{
        annotation::AnnotationCommand,
        command::{Binding, Command, Select},
        context::CommandContext,
        model::Model,
        workspace::WorkspaceId,
    },
};

/// For the first of the goals, in the order in which they are listed.
pub const GOAL_KEYS: [Key; 9] = [
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

pub const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0];
/// A game's unit of time can be anything, so the usual speed is that at which a usual action takes
/// this long.
const SECONDS_AN_ACTION: f64 = 1.5;

pub struct State {
    playing: bool,
    /// An index into [`SPEEDS`].
    pub(super) speed: usize,
    /// The goals that the author has begun with a key during playback and not yet ended, each with
    /// its start.
    pub(super) held: Vec<(Name, f64)>,
    pub(super) probing: ProbeState,
    pub(super) plotting: PlotState,
}

impl Default for State {
    fn default() -> Self {
        Self {
            playing: false,
            speed: 2,
            held: Vec::new(),
            probing: ProbeState::default(),
            plotting: PlotState::default(),
        }
    }
}

impl State {
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// A goal that is held stays so, and can be ended wherever the playhead is then moved.
    pub fn pause(&mut self) {
        self.playing = false;
    }

    /// Stops playback and forgets the goals that were begun, when another trace is selected.
    pub fn stop(&mut self) {
        (self.playing, self.held) = Default::default();
    }
}

#[derive(Clone, Debug)]
pub enum TimelineCommand {
    TogglePlay,
    Faster(isize),
    /// Moves the playhead by this many entries.
    Step(isize),

    /// While paused, gives the selected actions the goal. While playing, begins it, or ends it if
    /// it is begun.
    GoalKey(Name),
    /// Forgets the goals that are begun.
    Release,
    /// Shows where a condition holds.
    Probe(Option<Probe>),
    /// Opens the form that asks for a value to plot.
    AskPlot,
    Plot(Plot),
    HidePlot(Plot),
    /// Learns the selected library again, as no step to undo.
    Relearn,
    /// The same, with one more of the project's traces.
    LearnFrom(Name),
    /// Whether the library is learned again whenever its traces change.
    Follow(bool),
}

pub fn bindings(model: &Model) -> Vec<Binding> {
    let mut all = vec![
        Binding::new("Play or pause the trace", TimelineCommand::TogglePlay).key(Key::Space),
        Binding::new("Play slower", TimelineCommand::Faster(-1)).key(Key::OpenBracket),
        Binding::new("Play faster", TimelineCommand::Faster(1)).key(Key::CloseBracket),
        Binding::new("Previous moment", TimelineCommand::Step(-1)).key(Key::ArrowLeft),
        Binding::new("Next moment", TimelineCommand::Step(1)).key(Key::ArrowRight),
        Binding::new("To the start", Select::Time(f64::NEG_INFINITY)).key(Key::Home),
        Binding::new("To the end", Select::Time(f64::INFINITY)).key(Key::End),
        Binding::new("Zoom the timeline in", Command::ZoomTimeline(2.0)).key(Key::Plus),
        Binding::new("Zoom the timeline out", Command::ZoomTimeline(0.5)).key(Key::Minus),
        Binding::new("Show the whole trace", Command::ZoomTimeline(f64::MIN_POSITIVE))
            .key(Key::Num0),
        Binding::new("Forget the goals that are begun", TimelineCommand::Release)
            .key(Key::Escape)
            .when(!model.timeline.held.is_empty()),
    ];
    let goals = model.project.listed_goals().into_iter().zip(GOAL_KEYS);
    all.extend(goals.map(|(goal, key)| {
        Binding::new(
            format!("Annotate with {}", goal.name),
            TimelineCommand::GoalKey(goal.name.clone()),
        )
        .key(key)
    }));
    let own = all.into_iter().map(|it| Binding {
        enabled: it.enabled && model.trace_index.is_some(),
        ..it.within(&[WorkspaceId::ANNOTATE])
    });
    let again =
        Binding::new("Learn again", TimelineCommand::Relearn).when(model.library_index.is_some());
    let has_timeline = model.workspace.shows_trace() || model.workspace.shows_game();
    let plot = Binding::new("Plot a value…", TimelineCommand::AskPlot).when(has_timeline);
    own.chain([again, plot]).collect()
}

impl TimelineCommand {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        let model = &mut *cx.model;
        match self {
            Self::TogglePlay if model.timeline.is_playing() => model.timeline.pause(),
            Self::TogglePlay => {
                if model
                    .trace_index
                    .as_ref()
                    .is_some_and(|index| model.selection.time >= index.lanes.time.end)
                {
                    model.play_to(f64::NEG_INFINITY);
                }
                model.timeline.playing = true;
            }
            Self::Faster(steps) => {
                model.timeline.speed =
                    model.timeline.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1)
            }
            Self::Step(entries) => {
                model.timeline.pause();
                let entry = model.selection.entry.saturating_add_signed(entries);
                if let Some(time) = model
                    .trace_index
                    .as_ref()
                    .and_then(|it| it.trace.entries.get(entry))
                    .map(|it| it.tick.time)
                {
                    model.play_to(time);
                    // Entries can share a time.
                    model.selection.entry = entry;
                }
            }

            Self::GoalKey(goal) => {
                match model.timeline.held.iter().position(|(held, _)| *held == goal) {
                    Some(index) => end_goal(cx, index)?,
                    None if model.timeline.is_playing() => {
                        model.timeline.held.push((goal, model.selection.time))
                    }
                    None => cx.carry_out(AnnotationCommand::Give(goal))?,
                }
            }
            Self::Release => model.timeline.held.clear(),
            Self::Probe(probe) => model.timeline.probing.probe = probe,
            Self::AskPlot => {
                let form = PlotForm::new(model);
                cx.open_dialog(Box::new(form));
            }
            Self::Plot(plot) => model.timeline.plotting.add(plot)?,
            Self::HidePlot(plot) => model.timeline.plotting.remove(&plot),
            Self::Relearn => model.learn_again()?,
            Self::LearnFrom(trace) => model.learn_from(trace),
            Self::Follow(follows) => {
                let own = &mut model.annotation.relearning;
                own.is_off = !follows;
                if follows && own.stale {
                    own.ask();
                }
            }
        }
        Ok(())
    }
}

/// Gives a held goal to the actions from where it was begun to the playhead.
fn end_goal(cx: &mut CommandContext<'_>, index: usize) -> Result<(), Error> {
    let model = &mut *cx.model;
    let ((goal, from), now) = (model.timeline.held.remove(index), model.selection.time);
    let (Some(trace_index), found) = (&model.trace_index, model.annotation.found()) else {
        return Ok(());
    };
    let lanes: Vec<usize> = found
        .map_or_else(|| (0..trace_index.lanes.actors.len()).collect(), |found| found.lanes.clone());
    let mut actions = trace_index.lanes.marked(&lanes, &(from.min(now)..from.max(now)));
    actions.retain(|id| found.is_none_or(|found| found.has(*id)));
    actions.sort_by_key(|id| trace_index.row_of(*id));
    if actions.is_empty() {
        *cx.status = format!("Nothing was done there, so {goal} was not added");
        return Ok(());
    }
    model.select(Select::Actions(actions));
    cx.carry_out(AnnotationCommand::Give(goal))?;
    cx.carry_out(Select::Time(now))
}

pub fn advance(cx: &mut CommandContext<'_>, seconds: f32) {
    probe::advance(cx);
    plot::advance(cx);
    let model = &mut *cx.model;
    let Some(trace_index) = model.trace_index.as_ref().filter(|_| model.timeline.is_playing())
    else {
        return;
    };
    let pace = trace_index.usual_duration / SECONDS_AN_ACTION * SPEEDS[model.timeline.speed];
    let (time, end) =
        (model.selection.time + pace * f64::from(seconds), trace_index.lanes.time.end);
    model.play_to(time);
    if time >= end {
        model.timeline.pause();
        // Goals that are still begun end here, the innermost first.
        for (goal, _) in model.timeline.held.clone().into_iter().rev() {
            cx.send(TimelineCommand::GoalKey(goal));
        }
    }
    cx.egui.request_repaint();
}
