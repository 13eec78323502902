//! A trace as the timeline draws it: whole, or growing an entry at a time. It holds no state but
//! the last.

use std::{collections::HashMap, ops::Range};

use super::EntityLabels;
use crate::{
    game::{Action, ActionType, Game, Name, State},
    learn::Outline,
    trace::{ActionId, Entry, ShownAction, Status, Trace},
};

/// In a running game, where there is no outline to nest them by, goals beyond so many at once get
/// no bar.
const MOST_GROWING_GOALS: usize = 6;

#[derive(Default)]
pub struct Lanes {
    pub time: Range<f64>,
    /// Outermost first.
    pub goals: Vec<Lane>,
    /// One for each channel of each actor, in the order in which they are first used.
    pub actors: Vec<Lane>,
    /// For each interval of the outline, its lane among the goals.
    pub lane_of: Vec<usize>,
    indices: HashMap<Name, Vec<usize>>,
    /// The actors' lanes whose last bar has no end yet.
    busy: Vec<usize>,
    last: Option<State>,
}

#[derive(Default)]
pub struct Lane {
    pub label: String,
    pub actor: Option<Name>,
    pub channel: Option<Name>,

    /// In order, and never overlapping.
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub subject: BarSubject,
    /// What is still under way ends at infinity.
    pub time: Range<f64>,
    pub label: String,
    /// The goal whose colour it has.
    pub goal: Option<Name>,
    /// A goal that is only suggested, for some of its actions at least.
    pub is_suggested: bool,
    pub failed: bool,
    /// For an action of a running game, a bit for each goal lane whose bar it keeps open.
    serves: u8,
    /// A goal of a running game has finished, so the same goal later gets a bar of its own.
    is_finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BarSubject {
    Interval(usize),
    Action(ActionId),
    /// A goal of a running game, by its first action.
    Pursuit(ActionId),
}

impl Bar {
    fn new(subject: BarSubject, time: Range<f64>, label: String, goal: Option<Name>) -> Self {
        Self {
            subject,
            time,
            label,
            goal,
            is_suggested: false,
            failed: false,
            serves: 0,
            is_finished: false,
        }
    }

    pub fn action(&self) -> Option<ActionId> {
        if let BarSubject::Action(id) = self.subject { Some(id) } else { None }
    }

    /// Whether marking a stretch, in a trace that ends at `end`, means this bar: most of the bar is
    /// in it, or the bar begins in it and fills most of it. A mark that is a little early or late
    /// then means the same.
    pub fn is_marked_by(&self, stretch: &Range<f64>, end: f64) -> bool {
        let (start, end) = (self.time.start, self.time.end.min(end));
        let twice_shared = 2.0 * (end.min(stretch.end) - start.max(stretch.start));
        twice_shared >= end - start
            || (stretch.contains(&start) && twice_shared >= stretch.end - stretch.start)
    }
}

impl Lane {
    /// The bars that touch a stretch of time.
    pub fn within(&self, time: &Range<f64>) -> &[Bar] {
        let from = &self.bars[self.bars.partition_point(|bar| bar.time.end < time.start)..];
        &from[..from.partition_point(|bar| bar.time.start <= time.end)]
    }

    /// Makes the last bar part of the one before it, if it is the same key pressed again at once.
    fn join_repeat(&mut self) {
        if let [.., before, last] = &mut self.bars[..]
            && before.time.end == last.time.start
            && !before.failed
            && (&before.label, &before.goal) == (&last.label, &last.goal)
        {
            (before.time.end, before.serves) = (last.time.end, last.serves);
            self.bars.pop();
        }
    }

    fn open_bar(&mut self) -> Option<&mut Bar> {
        self.bars.last_mut().filter(|bar| bar.time.end.is_infinite())
    }
}

impl Lanes {
    /// The actors' lanes of a whole trace. [`Self::with_goals`] adds those of the goals.
    pub fn of(game: &Game, trace: &Trace, labels: &EntityLabels) -> Self {
        let mut lanes = Self::default();
        for entry in &trace.entries {
            lanes.end_actions(game, entry);
            for shown in &entry.actions {
                lanes.begin(game, shown, labels, 0);
            }
        }
        lanes
    }

    /// Adds the next entry of a running game, with bars for the goals on its actions.
    pub fn push(&mut self, game: &Game, entry: &Entry, labels: &EntityLabels) {
        self.end_actions(game, entry);
        for shown in &entry.actions {
            if let Some(lane) = self.lane_for(game, &shown.action) {
                self.end(lane, false);
            }
        }
        self.end_unserved_goals();
        for shown in &entry.actions {
            let serves = self.extend_goal_bars(game, shown, labels);
            self.begin(game, shown, labels, serves);
            if game.action(&shown.action.name).is_some_and(ActionType::is_key)
                && let Some(lane) = self.lane_for(game, &shown.action)
            {
                self.actors[lane].join_repeat();
            }
        }
    }

    /// Ends the bar of a goal that has finished for one actor, or with `None` for the team. Its
    /// actions may outlast it, as hauling does.
    pub fn finish_goal(&mut self, label: &str, actor: Option<&Name>, time: f64, failed: bool) {
        let is_it = |lane: &Lane| {
            lane.bars.last().is_some_and(|bar| bar.label == label && !bar.is_finished)
        };
        let Some(goal) = self.goals.iter().position(is_it) else { return };
        let mut is_still_served = false;
        for index in &self.busy {
            let lane = &mut self.actors[*index];
            let is_theirs = actor.is_none() || lane.actor.as_ref() == actor;
            if let Some(bar) = lane.bars.last_mut() {
                bar.serves &= !(u8::from(is_theirs) << goal);
                is_still_served |= bar.serves & (1 << goal) != 0;
            }
        }
        if let Some(bar) = self.goals[goal].bars.last_mut().filter(|_| !is_still_served) {
            (bar.time.end, bar.failed, bar.is_finished) = (bar.time.end.min(time), failed, true);
        }
    }

    /// Drops everything from this time on, after a rewind.
    pub fn cut(&mut self, time: f64) {
        for lanes in [&mut self.goals, &mut self.actors] {
            for Lane { bars, .. } in lanes.iter_mut() {
                bars.truncate(bars.partition_point(|bar| bar.time.start < time));
                if let Some(bar) = bars.last_mut().filter(|bar| bar.time.end >= time) {
                    (bar.time.end, bar.failed, bar.is_finished) = (f64::INFINITY, false, false);
                }
            }
            lanes.truncate(
                lanes.iter().rposition(|lane| !lane.bars.is_empty()).map_or(0, |last| last + 1),
            );
        }
        for own in self.indices.values_mut() {
            own.retain(|index| *index < self.actors.len());
        }
        self.busy = (0..self.actors.len())
            .filter(|index| self.actors[*index].open_bar().is_some())
            .collect();
        self.time.end = self.time.end.min(time).max(self.time.start);
    }

    pub fn of_actor(&self, actor: &Name) -> &[usize] {
        self.indices.get(actor).map_or(&[], Vec::as_slice)
    }

    /// The lane of an action's actor and channel.
    pub fn lane_for(&self, game: &Game, action: &Action) -> Option<usize> {
        self.on_channel(&action.actor, game.channel_of(&action.name))
    }

    fn on_channel(&self, actor: &Name, channel: Option<&Name>) -> Option<usize> {
        self.of_actor(actor)
            .iter()
            .copied()
            .find(|lane| self.actors[*lane].channel.as_ref() == channel)
    }

    /// The actions that marking a stretch on some actors' lanes means, or failing those, all that
    /// it touches.
    pub fn marked(&self, actors: &[usize], stretch: &Range<f64>) -> Vec<ActionId> {
        let touched = || {
            actors
                .iter()
                .filter_map(|lane| self.actors.get(*lane))
                .flat_map(|lane| lane.within(stretch))
        };
        let marked: Vec<_> =
            touched().filter(|bar| bar.is_marked_by(stretch, self.time.end)).collect();
        if marked.is_empty() {
            touched().filter_map(Bar::action).collect()
        } else {
            marked.into_iter().filter_map(Bar::action).collect()
        }
    }

    fn end_actions(&mut self, game: &Game, Entry { tick, .. }: &Entry) {
        self.time = if self.last.is_some() { self.time.start } else { tick.time }..tick.time;
        for ended in &tick.ended {
            let named = ended
                .only
                .as_ref()
                .map(|name| self.on_channel(&ended.actor, game.channel_of(name)));
            for lane in named.map_or_else(|| self.of_actor(&ended.actor).to_vec(), Vec::from_iter) {
                self.end(lane, !ended.ok);
            }
        }
        if self
            .last
            .replace(tick.state.clone())
            .is_none_or(|last| !last.has_same_members_as(&tick.state))
        {
            let is_gone = |lane: &usize| {
                self.actors[*lane].actor.as_ref().is_some_and(|it| tick.state.entity(it).is_none())
            };
            for lane in self.busy.iter().copied().filter(is_gone).collect::<Vec<_>>() {
                self.end(lane, false);
            }
        }
    }

    fn end(&mut self, index: usize, failed: bool) {
        if let Some(bar) = self.actors[index].open_bar() {
            (bar.time.end, bar.failed) = (self.time.end, failed);
            self.busy.retain(|other| *other != index);
        }
    }

    fn begin(
        &mut self,
        game: &Game,
        ShownAction { id, action, annotations, .. }: &ShownAction,
        labels: &EntityLabels,
        serves: u8,
    ) {
        let index = self.lane_for(game, action).unwrap_or_else(|| {
            let (label, actor) = (labels.label(&action.actor), Some(action.actor.clone()));
            self.indices.entry(action.actor.clone()).or_default().push(self.actors.len());
            self.actors.push(Lane {
                label,
                actor,
                channel: game.channel_of(&action.name).cloned(),
                bars: Vec::new(),
            });
            self.actors.len() - 1
        });
        self.end(index, false);
        let goal = annotations
            .iter()
            .rfind(|it| it.status != Status::Rejected)
            .map(|it| it.goal.name.clone());
        let bar = Bar::new(
            BarSubject::Action(*id),
            self.time.end..f64::INFINITY,
            labels.action(game, action),
            goal,
        );
        self.actors[index].bars.push(Bar { serves, ..bar });
        self.busy.push(index);
    }

    fn end_unserved_goals(&mut self) {
        let running = self.busy.iter().filter_map(|index| self.actors[*index].bars.last());
        let served = running.fold(0, |served, bar| served | bar.serves);
        for (_, lane) in
            self.goals.iter_mut().enumerate().filter(|(index, _)| served & (1 << index) == 0)
        {
            if let Some(bar) = lane.open_bar() {
                bar.time.end = self.time.end;
            }
        }
    }

    /// Goes on with the bars of an action's goals where they are the last of their lanes, and
    /// otherwise opens new ones.
    fn extend_goal_bars(&mut self, game: &Game, shown: &ShownAction, labels: &EntityLabels) -> u8 {
        let (mut serves, mut highest) = (0, 0);
        for goal in shown.goals() {
            let label = labels.call(game, goal);
            let last = |lane: usize| self.goals.get(lane).and_then(|lane| lane.bars.last());
            let same = (0..self.goals.len())
                .find(|lane| last(*lane).is_some_and(|bar| bar.label == label && !bar.is_finished));
            let free = (highest..MOST_GROWING_GOALS)
                .find(|lane| last(*lane).is_none_or(|bar| bar.time.end.is_finite()));
            let Some(lane) = same.or(free) else { continue };
            self.goals.resize_with(self.goals.len().max(lane + 1), Lane::default);
            let bars = &mut self.goals[lane].bars;
            match bars.last_mut().filter(|_| same.is_some()) {
                Some(bar) => bar.time.end = f64::INFINITY,
                None => {
                    let time = self.time.end..f64::INFINITY;
                    bars.push(Bar::new(
                        BarSubject::Pursuit(shown.id),
                        time,
                        label,
                        Some(goal.name.clone()),
                    ));
                }
            }
            (serves, highest) = (serves | (1 << lane), lane + 1);
        }
        serves
    }

    /// Puts each interval in the first lane below its parent's that has room for it. `tree` has
    /// parents first.
    #[must_use]
    pub fn with_goals(
        mut self,
        game: &Game,
        outline: &Outline,
        tree: &[(usize, usize)],
        labels: &EntityLabels,
        suggested_intervals: &[usize],
    ) -> Self {
        self.lane_of = vec![0; outline.intervals.len()];
        for (index, _) in tree {
            let interval = &outline.intervals[*index];
            let slot =
                |lane: &Lane| lane.bars.partition_point(|bar| bar.time.end <= interval.time.start);
            let has_room = |lane: &Lane| {
                lane.bars.get(slot(lane)).is_none_or(|next| next.time.start >= interval.time.end)
            };
            let highest = interval.parent.map_or(0, |parent| self.lane_of[parent] + 1);
            let lane = (highest..self.goals.len())
                .find(|lane| has_room(&self.goals[*lane]))
                .unwrap_or_else(|| {
                    self.goals.push(Lane::default());
                    self.goals.len() - 1
                });
            self.lane_of[*index] = lane;
            let (label, goal) =
                (labels.call(game, &interval.goal), Some(interval.goal.name.clone()));
            let bar = Bar::new(BarSubject::Interval(*index), interval.time.clone(), label, goal);
            let slot = slot(&self.goals[lane]);
            self.goals[lane].bars.insert(
                slot,
                Bar { is_suggested: suggested_intervals.binary_search(index).is_ok(), ..bar },
            );
        }
        self
    }
}
