//! A trace as the timeline draws it.

use std::{collections::HashMap, ops::Range};

use crate::{
    game::{Game, Name},
    ide::roster::Roster,
    learn::Outline,
    trace::{ActionId, Status, Trace},
};

#[derive(Default)]
pub struct Lanes {
    pub time: Range<f64>,
    /// The goals, outermost first, and then the actors.
    pub lanes: Vec<Lane>,
}

pub struct Lane {
    pub label: String,
    /// In order, and never overlapping.
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub subject: Subject,
    /// An action that is still under way has no end.
    pub time: Range<f64>,
    pub label: String,
    /// The goal whose colour it has.
    pub goal: Option<Name>,
    pub authored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Interval(usize),
    Action(ActionId),
}

impl Lanes {
    /// A lane for each actor.
    pub fn of(game: &Game, trace: &Trace, roster: &Roster) -> Self {
        let time_at = |entry: usize| trace.entries.get(entry).map_or(f64::INFINITY, |entry| entry.tick.time);
        let (mut lanes, mut places) = (Vec::<Lane>::new(), HashMap::new());
        for span in trace.spans() {
            let action = &span.shown.action;
            let place = *places.entry(&action.actor).or_insert_with(|| {
                lanes.push(Lane { label: roster.label(&action.actor), bars: Vec::new() });
                lanes.len() - 1
            });
            lanes[place].bars.push(Bar {
                subject: Subject::Action(span.shown.id),
                time: time_at(span.start)..time_at(span.end),
                label: roster.action(game, action),
                goal: span
                    .shown
                    .annotations
                    .iter()
                    .rfind(|it| it.status != Status::Rejected)
                    .map(|it| it.goal.name.clone()),
                authored: true,
            });
        }
        let time = trace.entries.first().zip(trace.entries.last()).map(|(first, last)| first.tick.time..last.tick.time);
        Self { time: time.unwrap_or_default(), lanes }
    }

    /// Puts the goals above the actors, each in the first lane below its parent's that has room for it.
    #[must_use]
    pub fn with_goals(mut self, game: &Game, outline: &Outline, tree: &[(usize, usize)], roster: &Roster) -> Self {
        let (mut lanes, mut lane_of) = (Vec::<Lane>::new(), vec![0; outline.intervals.len()]);
        for (place, _) in tree {
            let interval = &outline.intervals[*place];
            let slot = |lane: &Lane| lane.bars.partition_point(|bar| bar.time.end <= interval.time.start);
            let has_room =
                |lane: &Lane| lane.bars.get(slot(lane)).is_none_or(|next| next.time.start >= interval.time.end);
            let highest = interval.parent.map_or(0, |parent| lane_of[parent] + 1);
            let lane = (highest..lanes.len()).find(|lane| has_room(&lanes[*lane])).unwrap_or_else(|| {
                lanes.push(Lane {
                    label: if lanes.is_empty() { "Goals".into() } else { String::new() },
                    bars: Vec::new(),
                });
                lanes.len() - 1
            });
            lane_of[*place] = lane;
            let bar = Bar {
                subject: Subject::Interval(*place),
                time: interval.time.clone(),
                label: roster.call(game, &interval.goal),
                goal: Some(interval.goal.name.clone()),
                authored: interval.authored,
            };
            let slot = slot(&lanes[lane]);
            lanes[lane].bars.insert(slot, bar);
        }
        self.lanes.splice(..0, lanes);
        self
    }
}
