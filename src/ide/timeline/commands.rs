//! Playing a stored trace, and annotating it as it plays.

use egui::Key;

use super::probe::{self, Probe, Probing};
use crate::{
    game::{Error, Name},
    ide::{
        annotation,
        command::{self, Binding, Select},
        context::CommandContext,
        model::Model,
        workspace::WorkspaceId,
    },
};

/// For the game's goals, in their order.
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
/// A game's unit of time can be anything, so the usual speed is that at which a usual action takes this long.
const SECONDS_AN_ACTION: f64 = 1.5;

pub struct State {
    playing: bool,
    /// A place among [`SPEEDS`].
    pub(super) speed: usize,
    /// The goals whose keys were pressed once during playback, each with the time.
    pub(super) held: Vec<(Name, f64)>,
    pub(super) probing: Probing,
}

impl Default for State {
    fn default() -> Self {
        Self { playing: false, speed: 2, held: Vec::new(), probing: Probing::default() }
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

    /// For another trace.
    pub fn stop(&mut self) {
        (self.playing, self.held) = Default::default();
    }
}

#[derive(Clone, Debug)]
pub enum Command {
    TogglePlay,
    Faster(isize),
    /// So many entries on.
    Step(isize),

    /// While paused, gives the selected actions the goal. While playing, begins it, or ends it if it is begun.
    GoalKey(Name),
    /// Forgets the goals that are begun.
    Release,
    /// Shows where a condition holds.
    Probe(Option<Probe>),
    /// Learns the selected library again, as no step to undo.
    Relearn,
    /// The same, with one more of the project's traces.
    LearnFrom(Name),
    /// Whether the library is learned again whenever its traces change.
    Follow(bool),
}

pub fn bindings(model: &Model) -> Vec<Binding> {
    let mut all = vec![
        Binding::new("Play or pause the trace", Command::TogglePlay).key(Key::Space),
        Binding::new("Play slower", Command::Faster(-1)).key(Key::OpenBracket),
        Binding::new("Play faster", Command::Faster(1)).key(Key::CloseBracket),
        Binding::new("Previous moment", Command::Step(-1)).key(Key::ArrowLeft),
        Binding::new("Next moment", Command::Step(1)).key(Key::ArrowRight),
        Binding::new("To the start", Select::Time(f64::NEG_INFINITY)).key(Key::Home),
        Binding::new("To the end", Select::Time(f64::INFINITY)).key(Key::End),
        Binding::new("Zoom the timeline in", command::Command::ZoomTimeline(2.0)).key(Key::Plus),
        Binding::new("Zoom the timeline out", command::Command::ZoomTimeline(0.5)).key(Key::Minus),
        Binding::new("Show the whole trace", command::Command::ZoomTimeline(f64::MIN_POSITIVE))
            .key(Key::Num0),
        Binding::new("Forget the goals that are begun", Command::Release)
            .key(Key::Escape)
            .when(!model.timeline.held.is_empty()),
    ];
    let goals = model.game().goals.iter().zip(GOAL_KEYS);
    all.extend(goals.map(|(goal, key)| {
        Binding::new(format!("Annotate with {}", goal.name), Command::GoalKey(goal.name.clone()))
            .key(key)
    }));
    let own = all.into_iter().map(|it| Binding {
        enabled: it.enabled && model.study.is_some(),
        ..it.within(&[WorkspaceId::ANNOTATE])
    });
    let again = Binding::new("Learn again", Command::Relearn).when(model.reading.is_some());
    own.chain([again]).collect()
}

impl Command {
    pub fn carry_out(self, app: &mut CommandContext<'_>) -> Result<(), Error> {
        let model = &mut *app.model;
        match self {
            Self::TogglePlay if model.timeline.is_playing() => model.timeline.pause(),
            Self::TogglePlay => {
                if model
                    .study
                    .as_ref()
                    .is_some_and(|study| model.selection.time >= study.lanes.time.end)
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
                    .study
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
                    Some(place) => end_goal(app, place)?,
                    None if model.timeline.is_playing() => {
                        model.timeline.held.push((goal, model.selection.time))
                    }
                    None => app.carry_out(annotation::Command::Give(goal))?,
                }
            }
            Self::Release => model.timeline.held.clear(),
            Self::Probe(probe) => model.timeline.probing.probe = probe,
            Self::Relearn => model.learn_again()?,
            Self::LearnFrom(trace) => model.learn_from(trace),
            Self::Follow(follows) => {
                let own = &mut model.annotate.relearning;
                own.held = !follows;
                if follows && own.stale {
                    own.ask();
                }
            }
        }
        Ok(())
    }
}

/// Gives a held goal to the actions from where it was begun to the playhead.
fn end_goal(app: &mut CommandContext<'_>, place: usize) -> Result<(), Error> {
    let model = &mut *app.model;
    let ((goal, from), now) = (model.timeline.held.remove(place), model.selection.time);
    let (Some(study), found) = (&model.study, model.annotate.found()) else { return Ok(()) };
    let lanes: Vec<usize> =
        found.map_or_else(|| (0..study.lanes.actors.len()).collect(), |found| found.lanes.clone());
    let mut actions = study.lanes.marked(&lanes, &(from.min(now)..from.max(now)));
    actions.retain(|id| found.is_none_or(|found| found.has(*id)));
    actions.sort_by_key(|id| study.place(*id));
    if actions.is_empty() {
        *app.status = format!("Nothing was done there, so {goal} was not added");
        return Ok(());
    }
    model.select(Select::Actions(actions));
    app.carry_out(annotation::Command::Give(goal))?;
    app.carry_out(Select::Time(now))
}

pub fn advance(app: &mut CommandContext<'_>, seconds: f32) {
    probe::advance(app);
    let model = &mut *app.model;
    let Some(study) = model.study.as_ref().filter(|_| model.timeline.is_playing()) else { return };
    let pace = study.usual_duration / SECONDS_AN_ACTION * SPEEDS[model.timeline.speed];
    let (time, end) = (model.selection.time + pace * f64::from(seconds), study.lanes.time.end);
    model.play_to(time);
    if time >= end {
        model.timeline.pause();
        // The innermost first, as the author would have.
        for (goal, _) in model.timeline.held.clone().into_iter().rev() {
            app.send(Command::GoalKey(goal));
        }
    }
    app.egui.request_repaint();
}
