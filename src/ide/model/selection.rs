//! The one selection that all views share. Picking a step picks the moment that taught it, and the reverse.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use egui::Modifiers;

use super::Model;
use crate::{
    game::{Error, Name},
    ide::picture::{Moment, stored_moment},
    index::{Found, Reading, Study},
    learn::Interval,
    library::{self, Id},
    project::Document,
    trace::{ActionId, Shown, Trace},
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
    /// The playhead, which is at that entry or between it and the next.
    pub time: f64,
    /// What to select once the trace has been studied.
    wanted: Vec<ActionId>,
    /// Where to put the playhead then.
    wanted_time: Option<f64>,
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
    /// Selects these actions, and pictures the first.
    fn take(&mut self, study: &Study, actions: Vec<ActionId>) {
        (self.anchor, self.interval) = (actions.first().and_then(|id| study.shown_for(*id)), None);
        self.actions = actions.into_iter().filter_map(|id| study.shown_for(id)).collect();
        self.picture(study, self.anchor);
    }

    fn picture(&mut self, study: &Study, action: Option<ActionId>) {
        let row = action.and_then(|id| study.row(id));
        self.focus = row.map(|row| row.id);
        if let Some(row) = row {
            (self.entry, self.time) = (row.entry, study.trace.entries[row.entry].tick.time);
        }
    }

    fn reach(&mut self, study: &Study, found: Option<&Found>, id: ActionId, reach: Reach) {
        let ends = self.anchor.and_then(|anchor| study.place(anchor)).zip(study.place(id));
        match (reach, ends) {
            (Reach::Range, Some((from, to))) => {
                let run = study.rows[from.min(to)..=from.max(to)].iter().map(|row| row.id);
                self.actions = run.filter(|id| found.is_none_or(|found| found.has(*id))).collect();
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

    fn seek(&mut self, study: &Study, time: f64) {
        self.time = time.min(study.lanes.time.end).max(study.lanes.time.start);
        self.entry = study.trace.entry_at(self.time);
    }

    /// Follows an edit, which can renumber the intervals, change their actions, and take actions and entries away.
    fn carry_over(&mut self, old: &Study, new: &Study) {
        if old.shows_orders() || new.shows_orders() {
            let keys = if old.shows_orders() && !new.shows_orders() {
                old.orders.stored(&self.actions)
            } else {
                std::mem::take(&mut self.actions)
            };
            self.actions = keys.into_iter().filter_map(|id| new.shown_for(id)).collect();
            // An order's picture is that of its first key.
            let first_key = |id| if new.shows_orders() { id } else { old.orders.keys_of(&id)[0] };
            [self.focus, self.anchor] =
                [self.focus, self.anchor].map(|id| new.shown_for(first_key(id?)));
        }
        self.interval =
            self.interval.and_then(|place| old.outline.intervals.get(place)).and_then(|was| {
                let anchors = [was.actions.first(), self.focus.as_ref(), was.actions.last()];
                anchors.into_iter().flatten().find_map(|action| new.interval_at(&was.goal, *action))
            });
        let interval = self.interval.map(|place| &new.outline.intervals[place]);
        if let Some(Interval { actions, .. }) =
            interval.filter(|it| it.actions.len() != self.actions.len())
        {
            self.actions = actions.iter().copied().collect();
        }
        if new.rows.len() < old.rows.len() {
            self.actions.retain(|id| new.place(*id).is_some());
            self.focus =
                self.focus.filter(|id| new.place(*id).is_some()).or(self.actions.first().copied());
        }
        if new.identity != old.identity {
            self.seek(new, self.time);
        }
    }
}

impl Model {
    /// The selected action that is pictured.
    pub fn focused(&self) -> Option<&Shown> {
        self.study.as_ref()?.shown(self.selection.focus?)
    }

    pub fn selected_interval(&self) -> Option<&Interval> {
        self.study.as_ref()?.outline.intervals.get(self.selection.interval?)
    }

    /// The picture of an entry of the selected trace, with an action of that entry highlighted.
    pub fn moment(&self, entry: usize, shown: Option<&Shown>) -> Option<Moment> {
        let study = self.study.as_ref()?;
        let own = &study.trace.entries.get(entry)?.actions;
        stored_moment(
            study,
            entry,
            shown.filter(|shown| own.iter().any(|other| other.id == shown.id)),
        )
    }

    pub fn selected_moment(&self) -> Option<Moment> {
        self.moment(self.selection.entry, self.focused())
    }

    /// Whether the selected trace is still to be studied as it now is.
    pub fn awaits_study(&self) -> bool {
        self.trace().is_some_and(|trace| {
            self.study.as_ref().is_none_or(|study| {
                !study.is_of(trace, self.game_with_controls(), self.annotate.shows_keys)
            })
        })
    }

    /// A short trace is studied at once. A long one is left to a job, which ends in [`Self::take_study`].
    pub(super) fn refresh_study(&mut self) {
        let Self { project, selection, study, .. } = self;
        let trace = selection
            .trace
            .as_ref()
            .and_then(|path| project.trace(path))
            .or_else(|| project.traces().next());
        selection.trace = trace.map(|trace| trace.path.clone());
        if let Some(other) = study.take_if(|study| Some(&study.path) != selection.trace.as_ref()) {
            other.discard();
            (selection.actions, selection.focus, selection.anchor, selection.interval) =
                Default::default();
        }
        if let Some(trace) =
            self.trace().filter(|trace| self.awaits_study() && !trace.content.is_long())
        {
            self.take_study(self.study_work(trace)());
        }
    }

    /// The work of indexing a trace, which can be done on any thread.
    pub fn study_work(&self, trace: &Document<Trace>) -> impl FnOnce() -> Study + Send + use<> {
        let game = self.game_with_controls().clone();
        Study::work(&self.project, trace, game, self.annotate.shows_keys, self.study.as_ref())
    }

    pub fn take_study(&mut self, new: Study) {
        let selection = &mut self.selection;
        if Some(&new.path) != selection.trace.as_ref() {
            return new.discard();
        }
        if let Some(old) = self.study.take() {
            selection.carry_over(&old, &new);
            old.discard();
        } else {
            let mut wanted = std::mem::take(&mut selection.wanted);
            wanted.extend(new.rows.first().filter(|_| wanted.is_empty()).map(|row| row.id));
            selection.seek(&new, f64::NEG_INFINITY);
            selection.take(&new, wanted);
            if let Some(time) = selection.wanted_time.take() {
                selection.seek(&new, time);
            }
            selection.changes += 1;
        }
        self.study = Some(new);
    }

    /// Moves the playhead as playback does: the action begun last is selected.
    pub fn play_to(&mut self, time: f64) {
        /// How far back to look for one that passes the filter.
        const MOST_PASSED_OVER: usize = 256;
        let (Some(study), selection, found) =
            (&self.study, &mut self.selection, self.annotate.found())
        else {
            return;
        };
        selection.seek(study, time);
        let begun =
            study.rows_until(selection.entry).iter().rev().take(MOST_PASSED_OVER).map(|row| row.id);
        let latest = begun.into_iter().find(|id| found.is_none_or(|found| found.has(*id)));
        if latest.is_some() && latest != selection.focus {
            (selection.actions, selection.interval) = (latest.into_iter().collect(), None);
            (selection.focus, selection.anchor) = (latest, latest);
            selection.changes += 1;
        }
    }

    pub fn select(&mut self, select: Select) {
        self.selection.changes += 1;
        match select {
            Select::Game(name) => self.project.choose_game(&name),
            Select::Trace(path) => self.selection.trace = Some(path),
            Select::Library(path) => self.selection.library = Some(path),
            Select::Behavior(id) => {
                (self.selection.behavior, self.selection.step) = (Some(id), None)
            }
            Select::Step(step) => {
                self.select_step(step, None);
            }
            Select::Source { step, source } => {
                self.select_step(step, Some(source));
            }
            Select::Time(_) => {
                self.select_in_trace(select);
            }
            in_trace => {
                let interval = matches!(in_trace, Select::Interval(_));
                self.select_in_trace(in_trace);
                self.select_what_was_taught(interval);
            }
        }
    }

    /// Selects a moment's trace and the action that started there, if any did, and puts the playhead there.
    pub fn select_moment(&mut self, moment: &library::Moment) -> Result<(), Error> {
        let trace = self.project.traces().find(|trace| moment.trace == trace.content.name.as_str());
        let trace = trace.ok_or_else(|| {
            Error::new(format!("the project has no trace called {}", moment.trace))
        })?;
        let shown =
            trace.content.entries.get(moment.entry).into_iter().flat_map(|entry| &entry.actions);
        // A lifted order has the id of its last key, which is in a later entry.
        let started = self.game_with_controls().has_controls()
            || shown.into_iter().any(|shown| shown.id.0 == moment.action);
        let actions = Vec::from_iter(started.then_some(ActionId(moment.action)));
        self.select(Select::Trace(trace.path.clone()));
        self.refresh();
        self.select_in_trace(Select::Actions(actions));
        match &self.study {
            Some(study) => self.selection.seek(study, moment.time),
            None => self.selection.wanted_time = Some(moment.time),
        }
        Ok(())
    }

    fn select_in_trace(&mut self, select: Select) -> Option<()> {
        let (selection, found) = (&mut self.selection, self.annotate.found());
        let Some(study) = &self.study else {
            selection.wanted_time = None;
            selection.wanted = match select {
                Select::Action(id, _) => vec![id],
                Select::Actions(actions) => actions,
                _ => Vec::new(),
            };
            return None;
        };
        let passes = |id: &ActionId| found.is_none_or(|found| found.has(*id));
        match select {
            Select::Action(id, reach) => selection.reach(study, found, id, reach),
            Select::NextAction(rows, reach) => {
                let place = selection.focus.and_then(|id| study.place(id));
                let (before, after) = place.map_or((&[][..], &study.rows[..]), |at| {
                    (&study.rows[..at], &study.rows[at + 1..])
                });
                let skipped = rows.unsigned_abs().saturating_sub(1);
                let next = match rows < 0 {
                    true => before.iter().rev().map(|row| row.id).filter(passes).nth(skipped),
                    false => after.iter().map(|row| row.id).filter(passes).nth(skipped),
                };
                selection.reach(study, found, next?, reach);
            }
            Select::Actions(actions) => selection.take(study, actions),
            Select::AllActions => {
                (selection.actions, selection.interval) =
                    (study.rows.iter().map(|row| row.id).filter(passes).collect(), None);
            }
            Select::Interval(place) => {
                selection.take(study, study.outline.intervals.get(place)?.actions.clone());
                selection.interval = Some(place);
            }
            Select::Time(time) => selection.seek(study, time),
            _ => {}
        }
        Some(())
    }

    /// An action stands for the step that does it, and an interval for the step that calls its goal.
    fn select_what_was_taught(&mut self, interval: bool) -> Option<()> {
        let (reading, trace) = (self.reading.as_ref()?, &self.trace()?.content.name);
        let goal = self.selection.interval.filter(|_| interval).zip(self.study.as_ref());
        let goal = goal
            .and_then(|(place, study)| study.outline.intervals.get(place))
            .map(|it| &it.goal.name);
        let order = self.study.as_ref()?.orders.order_of(self.selection.focus?);
        let taught = reading.taught_by(trace, order).find(|(_, step, _)| step.task.goal() == goal);
        let (behavior, step, source) = match taught {
            Some((behavior, step, source)) => (Some(behavior.id), Some(step.id), source),
            None => (
                reading.behaviors.iter().find(|it| Some(&it.goal) == goal).map(|it| it.id),
                None,
                0,
            ),
        };
        (self.selection.behavior, self.selection.step, self.selection.source) =
            (behavior, step, source);
        Some(())
    }

    /// Unless told which, it takes a moment of the trace that is shown already.
    fn select_step(&mut self, id: Id, source: Option<usize>) -> Option<()> {
        let (behavior, step) = self.reading.as_ref()?.step(id)?;
        let shown = self.trace().map(|trace| trace.content.name.as_str());
        let source = source
            .or_else(|| step.sources.iter().position(|it| Some(it.trace.as_str()) == shown))
            .unwrap_or(0);
        (self.selection.behavior, self.selection.step, self.selection.source) =
            (Some(behavior.id), Some(id), source);
        let moment = step.sources.get(source)?.clone();
        let others = step.sources.iter().filter(|other| other.trace == moment.trace);
        let actions =
            [&moment].into_iter().chain(others).map(|moment| ActionId(moment.action)).collect();
        let trace =
            self.project.traces().find(|trace| moment.trace == trace.content.name.as_str())?;
        self.selection.trace = Some(trace.path.clone());
        self.refresh();
        self.select_in_trace(Select::Actions(actions))
    }
}

impl Model {
    pub(super) fn refresh_reading(&mut self) {
        let Self { project, selection, .. } = self;
        let library = selection.library.as_ref().and_then(|path| project.library(path));
        let library = library.or_else(|| project.libraries().next());
        selection.library = library.map(|library| library.path.clone());
        let kept = self
            .reading
            .take()
            .filter(|reading| library.is_some_and(|library| reading.is_of(library)));
        self.reading = kept.or_else(|| library.map(Reading::of));
        let reading = self.reading.as_ref();
        let now = reading.map(|reading| (reading.name.clone(), reading.library.clone()));
        let earlier = std::mem::replace(&mut self.selected_in, now);
        // Learning again can give what is selected another id.
        if let Some((reading, (name, earlier))) = reading.zip(earlier)
            && reading.name == name
            && !Arc::ptr_eq(&reading.library, &earlier)
        {
            for id in selection.behavior.iter_mut().chain(&mut selection.step) {
                *id = reading.library.heir(&earlier, *id).unwrap_or(*id);
            }
        }
        selection.step.take_if(|step| reading.is_none_or(|reading| reading.step(*step).is_none()));
        selection.behavior.take_if(|behavior| {
            reading.is_none_or(|reading| reading.behavior(*behavior).is_none())
        });
        let sources = selection
            .step
            .and_then(|step| reading?.step(step))
            .map_or(0, |(_, step)| step.sources.len());
        selection.source = selection.source.min(sources.saturating_sub(1));
    }
}
