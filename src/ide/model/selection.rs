//! The one selection that all views share. Picking a step picks the moment that taught it, and the reverse.

use std::{collections::BTreeSet, path::PathBuf};

use egui::Modifiers;

use super::{Model, Study};
use crate::{
    game::Name,
    ide::picture::{Moment, Screenshot},
    library::Id,
    trace::{ActionId, Shown},
};

#[derive(Clone, Debug)]
pub enum Select {
    Game(Name),
    Trace(PathBuf),
    Library(PathBuf),
    Action(ActionId, Reach),
    /// The action so many rows on.
    NextAction(isize, Reach),
    Actions(Vec<ActionId>),
    AllActions,
    Interval(usize),
    /// The moment of the trace at a time.
    Time(f64),
    Behavior(Id),
    Step(Id),
    /// A step, and one of the moments that taught it.
    Source {
        step: Id,
        source: usize,
    },
}

/// What a click does to the actions that were selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Only,
    Toggle,
    Range,
}

impl Reach {
    pub fn of(modifiers: Modifiers) -> Self {
        match modifiers {
            Modifiers { shift: true, .. } => Self::Range,
            Modifiers { command: true, .. } => Self::Toggle,
            _ => Self::Only,
        }
    }
}

#[derive(Debug, Default)]
pub struct Selection {
    pub trace: Option<PathBuf>,
    pub actions: BTreeSet<ActionId>,
    /// The action that was picked last.
    pub focus: Option<ActionId>,
    /// The action from which Shift selects.
    anchor: Option<ActionId>,
    /// The entry of the trace that is pictured.
    pub entry: usize,
    pub interval: Option<usize>,
    pub library: Option<PathBuf>,
    pub behavior: Option<Id>,
    pub step: Option<Id>,
    /// Which of the moments that taught the step.
    pub source: usize,
    /// Rises with every choice, so that a view can bring what was chosen into sight.
    pub changes: u64,
}

impl Selection {
    /// Turns to a trace, at its first action.
    pub(super) fn start_on(&mut self, study: Option<&Study>) {
        self.trace = study.map(|study| study.path.clone());
        (self.actions, self.focus, self.anchor, self.entry, self.interval) = Default::default();
        if let Some(study) = study {
            self.take(study, study.rows.iter().take(1).map(|row| row.id).collect());
        }
        self.changes += 1;
    }

    /// Selects these actions, and pictures the first.
    fn take(&mut self, study: &Study, actions: Vec<ActionId>) {
        (self.anchor, self.interval) = (actions.first().copied(), None);
        self.actions = actions.into_iter().filter(|id| study.place(*id).is_some()).collect();
        self.picture(study, self.anchor);
    }

    fn picture(&mut self, study: &Study, action: Option<ActionId>) {
        let row = action.and_then(|id| study.row(id));
        (self.focus, self.entry) = (row.map(|row| row.id), row.map_or(self.entry, |row| row.entry));
    }

    fn reach(&mut self, study: &Study, id: ActionId, reach: Reach) {
        let ends = self.anchor.and_then(|anchor| study.place(anchor)).zip(study.place(id));
        match (reach, ends) {
            (Reach::Range, Some((from, to))) => {
                self.actions = study.rows[from.min(to)..=from.max(to)].iter().map(|row| row.id).collect();
            }
            (Reach::Toggle, _) => {
                self.anchor = Some(id);
                if !self.actions.remove(&id) {
                    self.actions.insert(id);
                }
            }
            _ => self.take(study, vec![id]),
        }
        self.interval = None;
        self.picture(study, Some(id));
    }
}

impl Model {
    /// The selected action that is pictured.
    pub fn focused(&self) -> Option<&Shown> {
        Some(self.study.as_ref()?.row(self.selection.focus?)?.shown(&self.trace()?.content))
    }

    /// The picture of an entry of the selected trace, with an action of that entry highlighted.
    pub fn moment(&self, entry: usize, shown: Option<&Shown>) -> Option<Moment> {
        let (trace, study) = (self.trace()?, self.study.as_ref()?);
        let entry = trace.content.entries.get(entry)?;
        let screenshot = |image| Screenshot { project: self.project.folder().into(), trace: trace.path.clone(), image };
        Some(Moment {
            game: self.project.game().clone(),
            roster: study.roster.clone(),
            state: entry.tick.state.clone(),
            action: shown.filter(|shown| entry.actions.contains(shown)).map(|shown| shown.action.clone()),
            screenshot: entry.image.clone().map(screenshot),
        })
    }

    pub fn selected_moment(&self) -> Option<Moment> {
        self.moment(self.selection.entry, self.focused())
    }

    pub(super) fn refresh_study(&mut self) {
        let Self { project, selection, .. } = self;
        let trace = selection.trace.as_ref().and_then(|path| project.trace(path)).or_else(|| project.traces().next());
        let same_trace = self.study.as_ref().map(|study| &study.path) == trace.map(|trace| &trace.path);
        let earlier = self.study.take().filter(|_| same_trace);
        self.study = trace.map(|trace| match earlier {
            Some(study) if study.revision == project.revision() => study,
            earlier => Study::of(project, trace, earlier),
        });
        if !same_trace {
            selection.start_on(self.study.as_ref());
        }
        // An edit can renumber the intervals.
        let intervals = self.study.as_ref().map_or(&[][..], |study| &study.outline.intervals);
        selection
            .interval
            .take_if(|place| intervals.get(*place).is_none_or(|it| it.actions.first() != selection.focus.as_ref()));
    }

    pub fn select(&mut self, select: Select) {
        self.selection.changes += 1;
        match select {
            Select::Game(name) => self.project.choose_game(&name),
            Select::Trace(path) => self.selection.trace = Some(path),
            Select::Library(path) => self.selection.library = Some(path),
            Select::Behavior(id) => (self.selection.behavior, self.selection.step) = (Some(id), None),
            Select::Step(step) => {
                self.select_step(step, None);
            }
            Select::Source { step, source } => {
                self.select_step(step, Some(source));
            }
            in_trace => {
                let interval = matches!(in_trace, Select::Interval(_));
                self.select_in_trace(in_trace);
                self.select_what_was_taught(interval);
            }
        }
    }

    fn select_in_trace(&mut self, select: Select) -> Option<()> {
        let (study, selection) = (self.study.as_ref()?, &mut self.selection);
        match select {
            Select::Action(id, reach) => selection.reach(study, id, reach),
            Select::NextAction(rows, reach) => {
                let place = selection.focus.and_then(|id| study.place(id));
                let place = place.map_or(0, |place| place.saturating_add_signed(rows));
                selection.reach(study, study.rows.get(place)?.id, reach);
            }
            Select::Actions(actions) => selection.take(study, actions),
            Select::AllActions => selection.actions = study.rows.iter().map(|row| row.id).collect(),
            Select::Interval(place) => {
                selection.take(study, study.outline.intervals.get(place)?.actions.clone());
                selection.interval = Some(place);
            }
            Select::Time(time) => {
                let entries = &self.project.trace(&study.path)?.content.entries;
                selection.entry = entries.partition_point(|entry| entry.tick.time <= time).saturating_sub(1);
            }
            _ => {}
        }
        Some(())
    }

    /// An action stands for the step that does it, and an interval for the step that calls its goal.
    fn select_what_was_taught(&mut self, interval: bool) -> Option<()> {
        let (reading, trace) = (self.reading.as_ref()?, &self.trace()?.content.name);
        let goal = self.selection.interval.filter(|_| interval).zip(self.study.as_ref());
        let goal = goal.and_then(|(place, study)| study.outline.intervals.get(place)).map(|it| &it.goal.name);
        let taught = reading.taught_by(trace, self.selection.focus?).find(|(_, step, _)| step.task.goal() == goal);
        let (behavior, step, source) = match taught {
            Some((behavior, step, source)) => (Some(behavior.id), Some(step.id), source),
            None => (reading.behaviors.iter().find(|it| Some(&it.goal) == goal).map(|it| it.id), None, 0),
        };
        (self.selection.behavior, self.selection.step, self.selection.source) = (behavior, step, source);
        Some(())
    }

    /// Unless told which, it takes a moment of the trace that is shown already.
    fn select_step(&mut self, id: Id, source: Option<usize>) -> Option<()> {
        let (behavior, step) = self.reading.as_ref()?.step(id)?;
        let shown = self.trace().map(|trace| trace.content.name.as_str());
        let source =
            source.or_else(|| step.sources.iter().position(|it| Some(it.trace.as_str()) == shown)).unwrap_or(0);
        (self.selection.behavior, self.selection.step, self.selection.source) = (Some(behavior.id), Some(id), source);
        let moment = step.sources.get(source)?.clone();
        let others = step.sources.iter().filter(|other| other.trace == moment.trace);
        let actions = [&moment].into_iter().chain(others).map(|moment| ActionId(moment.action)).collect();
        let trace = self.project.traces().find(|trace| moment.trace == trace.content.name.as_str())?;
        self.selection.trace = Some(trace.path.clone());
        self.refresh();
        self.selection.take(self.study.as_ref()?, actions);
        Some(())
    }
}
