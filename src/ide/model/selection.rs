//! The one selection that all views share. Picking a step picks the moment that taught it, and the
//! reverse.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use egui::Modifiers;

use super::Model;
use crate::{
    game::{Error, Name},
    ide::picture::{MomentPicture, picture_of_stored_entry},
    index::{FilterMatches, LibraryIndex, TraceIndex},
    learn::Interval,
    library::{self, Id},
    project::Document,
    trace::{ActionId, ShownAction, Trace},
};

#[derive(Clone, Debug)]
pub enum Select {
    Game(Name),
    Trace(PathBuf),
    Library(PathBuf),
    Action(ActionId, SelectMode),
    /// The action this many rows after the focused one.
    NextAction(isize, SelectMode),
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
pub enum SelectMode {
    Only,
    Toggle,
    Range,
}

impl SelectMode {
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
    /// What to select once the trace has been indexed.
    wanted: Vec<ActionId>,
    /// Where to put the playhead then.
    wanted_time: Option<f64>,
    pub interval: Option<usize>,
    pub library: Option<PathBuf>,
    pub behavior: Option<Id>,
    pub step: Option<Id>,
    /// Which of the moments that taught the step.
    pub source: usize,
    /// Counts the changes of selection, so that a view can scroll to what was chosen.
    pub changes: u64,
}

impl Selection {
    /// Selects these actions, and pictures the first.
    fn take(&mut self, trace_index: &TraceIndex, actions: Vec<ActionId>) {
        (self.anchor, self.interval) =
            (actions.first().and_then(|id| trace_index.shown_for(*id)), None);
        self.actions = actions.into_iter().filter_map(|id| trace_index.shown_for(id)).collect();
        self.picture(trace_index, self.anchor);
    }

    fn picture(&mut self, trace_index: &TraceIndex, action: Option<ActionId>) {
        let row = action.and_then(|id| trace_index.row(id));
        self.focus = row.map(|row| row.id);
        if let Some(row) = row {
            (self.entry, self.time) = (row.entry, trace_index.trace.entries[row.entry].tick.time);
        }
    }

    fn pick(
        &mut self,
        trace_index: &TraceIndex,
        found: Option<&FilterMatches>,
        id: ActionId,
        mode: SelectMode,
    ) {
        let ends =
            self.anchor.and_then(|anchor| trace_index.row_of(anchor)).zip(trace_index.row_of(id));
        match (mode, ends) {
            (SelectMode::Range, Some((from, to))) => {
                let run = trace_index.rows[from.min(to)..=from.max(to)].iter().map(|row| row.id);
                self.actions = run.filter(|id| found.is_none_or(|found| found.has(*id))).collect();
            }
            (SelectMode::Toggle, _) => {
                self.anchor = Some(id);
                if !self.actions.remove(&id) {
                    self.actions.insert(id);
                }
            }
            _ => self.take(trace_index, vec![id]),
        }
        self.interval = None;
        self.picture(trace_index, Some(id));
    }

    fn seek(&mut self, trace_index: &TraceIndex, time: f64) {
        self.time = time.min(trace_index.lanes.time.end).max(trace_index.lanes.time.start);
        self.entry = trace_index.trace.entry_at(self.time);
    }

    /// Follows an edit, which can renumber the intervals, change their actions, and take actions
    /// and entries away.
    fn carry_over(&mut self, old: &TraceIndex, new: &TraceIndex) {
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
            self.interval.and_then(|index| old.outline.intervals.get(index)).and_then(|was| {
                let anchors = [was.actions.first(), self.focus.as_ref(), was.actions.last()];
                anchors.into_iter().flatten().find_map(|action| new.interval_at(&was.goal, *action))
            });
        let interval = self.interval.map(|index| &new.outline.intervals[index]);
        if let Some(Interval { actions, .. }) =
            interval.filter(|it| it.actions.len() != self.actions.len())
        {
            self.actions = actions.iter().copied().collect();
        }
        if new.rows.len() < old.rows.len() {
            self.actions.retain(|id| new.row_of(*id).is_some());
            self.focus =
                self.focus.filter(|id| new.row_of(*id).is_some()).or(self.actions.first().copied());
        }
        if new.identity != old.identity {
            self.seek(new, self.time);
        }
    }
}

impl Model {
    /// The selected action that is pictured.
    pub fn focused(&self) -> Option<&ShownAction> {
        self.trace_index.as_ref()?.shown(self.selection.focus?)
    }

    pub fn selected_interval(&self) -> Option<&Interval> {
        self.trace_index.as_ref()?.outline.intervals.get(self.selection.interval?)
    }

    /// The picture of an entry of the selected trace, with an action of that entry highlighted.
    pub fn moment(&self, entry: usize, shown: Option<&ShownAction>) -> Option<MomentPicture> {
        let trace_index = self.trace_index.as_ref()?;
        let own = &trace_index.trace.entries.get(entry)?.actions;
        picture_of_stored_entry(
            trace_index,
            entry,
            shown.filter(|shown| own.iter().any(|other| other.id == shown.id)),
        )
    }

    pub fn selected_moment(&self) -> Option<MomentPicture> {
        self.moment(self.selection.entry, self.focused())
    }

    /// Whether the index of the selected trace is missing or out of date.
    pub fn awaits_trace_index(&self) -> bool {
        self.trace().is_some_and(|trace| {
            self.trace_index.as_ref().is_none_or(|index| {
                !index.is_of(trace, self.game_with_controls(), self.annotation.shows_keys)
            })
        })
    }

    /// A short trace is indexed at once. A long one is left to a job, which ends in
    /// [`Self::set_trace_index`].
    pub(super) fn refresh_trace_index(&mut self) {
        let Self { project, selection, trace_index, .. } = self;
        let trace = selection
            .trace
            .as_ref()
            .and_then(|path| project.trace(path))
            .or_else(|| project.traces().next());
        selection.trace = trace.map(|trace| trace.path.clone());
        if let Some(other) =
            trace_index.take_if(|index| Some(&index.path) != selection.trace.as_ref())
        {
            other.discard();
            (selection.actions, selection.focus, selection.anchor, selection.interval) =
                Default::default();
        }
        if let Some(trace) =
            self.trace().filter(|trace| self.awaits_trace_index() && !trace.content.is_long())
        {
            self.set_trace_index(self.trace_index_work(trace)());
        }
    }

    /// The work of indexing a trace, which can be done on any thread.
    pub fn trace_index_work(
        &self,
        trace: &Document<Trace>,
    ) -> impl FnOnce() -> TraceIndex + Send + use<> {
        let game = self.game_with_controls().clone();
        TraceIndex::work(
            &self.project,
            trace,
            game,
            self.annotation.shows_keys,
            self.trace_index.as_ref(),
        )
    }

    pub fn set_trace_index(&mut self, new: TraceIndex) {
        let selection = &mut self.selection;
        if Some(&new.path) != selection.trace.as_ref() {
            return new.discard();
        }
        if let Some(old) = self.trace_index.take() {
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
        self.trace_index = Some(new);
    }

    /// Moves the playhead as playback does: the action begun last is selected.
    pub fn play_to(&mut self, time: f64) {
        /// How far back to look for one that passes the filter.
        const MOST_PASSED_OVER: usize = 256;
        let (Some(trace_index), selection, found) =
            (&self.trace_index, &mut self.selection, self.annotation.found())
        else {
            return;
        };
        selection.seek(trace_index, time);
        let begun = trace_index
            .rows_until(selection.entry)
            .iter()
            .rev()
            .take(MOST_PASSED_OVER)
            .map(|row| row.id);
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

    /// Selects a moment's trace and the action that started there, if any did, and puts the
    /// playhead there.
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
        match &self.trace_index {
            Some(trace_index) => self.selection.seek(trace_index, moment.time),
            None => self.selection.wanted_time = Some(moment.time),
        }
        Ok(())
    }

    fn select_in_trace(&mut self, select: Select) -> Option<()> {
        let (selection, found) = (&mut self.selection, self.annotation.found());
        let Some(trace_index) = &self.trace_index else {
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
            Select::Action(id, mode) => selection.pick(trace_index, found, id, mode),
            Select::NextAction(rows, mode) => {
                let index = selection.focus.and_then(|id| trace_index.row_of(id));
                let (before, after) = index.map_or((&[][..], &trace_index.rows[..]), |at| {
                    (&trace_index.rows[..at], &trace_index.rows[at + 1..])
                });
                let skipped = rows.unsigned_abs().saturating_sub(1);
                let next = match rows < 0 {
                    true => before.iter().rev().map(|row| row.id).filter(passes).nth(skipped),
                    false => after.iter().map(|row| row.id).filter(passes).nth(skipped),
                };
                selection.pick(trace_index, found, next?, mode);
            }
            Select::Actions(actions) => selection.take(trace_index, actions),
            Select::AllActions => {
                (selection.actions, selection.interval) =
                    (trace_index.rows.iter().map(|row| row.id).filter(passes).collect(), None);
            }
            Select::Interval(index) => {
                selection
                    .take(trace_index, trace_index.outline.intervals.get(index)?.actions.clone());
                selection.interval = Some(index);
            }
            Select::Time(time) => selection.seek(trace_index, time),
            _ => {}
        }
        Some(())
    }

    /// An action stands for the step that does it, and an interval for the step that calls its
    /// goal.
    fn select_what_was_taught(&mut self, interval: bool) -> Option<()> {
        let (library_index, trace) = (self.library_index.as_ref()?, &self.trace()?.content.name);
        let goal = self.selection.interval.filter(|_| interval).zip(self.trace_index.as_ref());
        let goal = goal
            .and_then(|(index, trace_index)| trace_index.outline.intervals.get(index))
            .map(|it| &it.goal.name);
        let order = self.trace_index.as_ref()?.orders.order_of(self.selection.focus?);
        let taught =
            library_index.taught_by(trace, order).find(|(_, step, _)| step.task.goal() == goal);
        let (behavior, step, source) = match taught {
            Some((behavior, step, source)) => (Some(behavior.id), Some(step.id), source),
            None => (
                library_index.behaviors.iter().find(|it| Some(&it.goal) == goal).map(|it| it.id),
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
        let (behavior, step) = self.library_index.as_ref()?.step(id)?;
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
    pub(super) fn refresh_library_index(&mut self) {
        let Self { project, selection, .. } = self;
        let library = selection.library.as_ref().and_then(|path| project.library(path));
        let library = library.or_else(|| project.libraries().next());
        selection.library = library.map(|library| library.path.clone());
        let kept = self
            .library_index
            .take()
            .filter(|index| library.is_some_and(|library| index.is_of(library)));
        self.library_index = kept.or_else(|| library.map(LibraryIndex::of));
        let library_index = self.library_index.as_ref();
        let now = library_index.map(|index| (index.name.clone(), index.library.clone()));
        let earlier = std::mem::replace(&mut self.selected_in, now);
        // Learning again can give what is selected another id.
        if let Some((library_index, (name, earlier))) = library_index.zip(earlier)
            && library_index.name == name
            && !Arc::ptr_eq(&library_index.library, &earlier)
        {
            for id in selection.behavior.iter_mut().chain(&mut selection.step) {
                *id = library_index.library.successor(&earlier, *id).unwrap_or(*id);
            }
        }
        selection
            .step
            .take_if(|step| library_index.is_none_or(|index| index.step(*step).is_none()));
        selection.behavior.take_if(|behavior| {
            library_index.is_none_or(|index| index.behavior(*behavior).is_none())
        });
        let sources = selection
            .step
            .and_then(|step| library_index?.step(step))
            .map_or(0, |(_, step)| step.sources.len());
        selection.source = selection.source.min(sources.saturating_sub(1));
    }
}
