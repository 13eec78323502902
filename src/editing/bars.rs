//! What adding, dragging, splitting and merging a goal's bar does to the goals of its actions.

use std::collections::BTreeSet;

use crate::{
    game::{Call, Error, Game},
    index::{Bar, TraceIndex},
    learn::Interval,
    project::{Project, annotate::AnnotationChange},
    trace::{ActionId, Seam},
};

pub type Changes = Vec<(AnnotationChange, BTreeSet<ActionId>)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

fn all(actions: &[ActionId]) -> BTreeSet<ActionId> {
    actions.iter().copied().collect()
}

/// Gives a goal to some actions. One of the author's own goes above the built-in goals that it
/// covers.
pub fn add(
    project: &Project,
    trace_index: &TraceIndex,
    goal: Call,
    actions: BTreeSet<ActionId>,
) -> Changes {
    let game = project.game();

    let mut changes = vec![(AnnotationChange::Add(goal.clone()), actions.clone())];
    if Some(&goal) == game.root_goal().as_ref() {
        return changes;
    }
    // Without a success condition, nothing but the selection says where the goal begins anew.
    if game.goal(&goal.name).is_some_and(|it| it.success.is_none() && !it.ongoing) {
        let first = actions.iter().min_by_key(|id| trace_index.row_of(**id));
        let rest = actions.iter().filter(|id| Some(*id) != first).copied().collect();
        changes.push((AnnotationChange::Seam(goal.clone(), Seam::Continues), rest));
    }
    for inner in trace_index.outline.intervals.iter().filter(|_| project.owns_goal(&goal.name)) {
        if !project.owns_goal(&inner.goal.name)
            && inner.actions.iter().all(|id| actions.contains(id))
        {
            changes.push((
                AnnotationChange::Above(goal.clone(), inner.goal.clone()),
                all(&inner.actions),
            ));
        }
    }
    changes
}

pub fn accept(interval: &Interval) -> Changes {
    vec![(AnnotationChange::Accept(interval.goal.clone()), all(&interval.actions))]
}

pub fn reject(interval: &Interval) -> Changes {
    vec![(AnnotationChange::Reject(interval.goal.clone()), all(&interval.actions))]
}

/// What was only suggested is rejected, or it would be proposed again.
fn take_off(trace_index: &TraceIndex, interval: &Interval, actions: &[ActionId]) -> Changes {
    let is_authored = |id: &ActionId| {
        trace_index.shown(*id).is_some_and(|it| it.goals().any(|goal| *goal == interval.goal))
    };
    let (authored, suggested) = actions.iter().copied().partition(is_authored);
    vec![
        (AnnotationChange::Remove(interval.goal.clone()), authored),
        (AnnotationChange::Reject(interval.goal.clone()), suggested),
    ]
}

pub fn remove(trace_index: &TraceIndex, interval: &Interval) -> Changes {
    take_off(trace_index, interval, &interval.actions)
}

/// Moves an edge to a time. An action belongs to the bar when its middle does. Growing takes in the
/// actions of the bar's own actors; if they have none there, or with `anyone`, those of all.
pub fn resize(
    trace_index: &TraceIndex,
    interval: &Interval,
    edge: Edge,
    time: f64,
    anyone: bool,
) -> Changes {
    let (lanes, members) = (&trace_index.lanes, all(&interval.actions));
    let middle = |bar: &Bar| (bar.time.start + bar.time.end.min(lanes.time.end)) / 2.0;
    let old = if edge == Edge::Start { interval.time.start } else { interval.time.end };
    let swept = old.min(time)..old.max(time);
    let swept_in = |lane: usize| {
        let bars = lanes.actors[lane].within(&swept).iter();
        bars.filter(|bar| (swept.start..=swept.end).contains(&middle(bar))).filter_map(Bar::action)
    };
    let shown = interval.actions.iter().filter_map(|id| trace_index.shown(*id));
    let actors = shown.flat_map(|shown| lanes.of_actor(&shown.action.actor)).copied();
    let own: Vec<_> = actors.collect::<BTreeSet<_>>().into_iter().flat_map(swept_in).collect();
    let (mut kept, mut dropped) = (interval.actions.clone(), Vec::new());
    if (edge == Edge::Start) == (time < old) {
        let is_new = |id: &ActionId| !members.contains(id);
        let everyone = anyone || !own.iter().any(is_new);
        let added =
            if everyone { (0..lanes.actors.len()).flat_map(swept_in).collect() } else { own };
        kept.extend(added.into_iter().filter(is_new));
        kept.sort_by_key(|id| trace_index.row_of(*id));
    } else {
        let own = all(&own);
        (dropped, kept) = interval.actions.iter().copied().partition(|id| own.contains(id));
        // A bar cannot be dragged away altogether.
        if kept.is_empty() {
            kept.extend(if edge == Edge::Start { dropped.pop() } else { Some(dropped.remove(0)) });
        }
    }
    if kept == interval.actions {
        return Vec::new();
    }
    let mut changes = take_off(trace_index, interval, &dropped);
    changes.extend(as_one(trace_index, interval, &kept));
    changes
}

/// Makes these actions, in order, one bar of the interval's goal, apart from the bars of that goal
/// around it.
fn as_one(trace_index: &TraceIndex, interval: &Interval, actions: &[ActionId]) -> Changes {
    let (goal, members) = (&interval.goal, all(actions));
    let (Some((first, rest)), Some(last)) = (actions.split_first(), actions.last()) else {
        return Vec::new();
    };
    let others = trace_index
        .outline
        .intervals
        .iter()
        .filter(|other| other.goal == *goal && !std::ptr::eq(*other, interval));
    let later = others
        .flat_map(|other| &other.actions)
        .find(|id| trace_index.row_of(**id) > trace_index.row_of(*last));
    let begin = [*first].into_iter().chain(later.copied()).collect();
    vec![
        (AnnotationChange::Add(goal.clone()), members),
        (AnnotationChange::Seam(goal.clone(), Seam::Continues), all(rest)),
        (AnnotationChange::Seam(goal.clone(), Seam::Begins), begin),
    ]
}

/// Splits at the start of whichever of its actions begins nearest to a time.
pub fn split(
    game: &Game,
    trace_index: &TraceIndex,
    interval: &Interval,
    time: f64,
) -> Result<Changes, Error> {
    if game.root_goal().as_ref() == Some(&interval.goal) {
        return Err(Error::new(format!(
            "{} is the whole game's goal, and so is always one bar",
            interval.goal.name
        )));
    }
    let start = |id: &ActionId| {
        trace_index
            .row(*id)
            .map_or(f64::INFINITY, |row| trace_index.trace.entries[row.entry].tick.time)
    };
    let nearest = interval
        .actions
        .iter()
        .skip(1)
        .min_by(|a, b| (start(a) - time).abs().total_cmp(&(start(b) - time).abs()));
    let nearest =
        nearest.ok_or_else(|| Error::new("this bar has one action, and so cannot be split"))?;
    let mut changes = accept(interval);
    changes.push((AnnotationChange::Seam(interval.goal.clone(), Seam::Begins), [*nearest].into()));
    Ok(changes)
}

/// The bar that an interval would be merged with: the next of the same goal, whatever its
/// arguments.
pub fn next_like(trace_index: &TraceIndex, index: usize) -> Option<&Interval> {
    let interval = trace_index.outline.intervals.get(index)?;
    let later = (index + 1..trace_index.outline.intervals.len())
        .map(|other| (other, &trace_index.outline.intervals[other]));
    let mut alike = later.filter(|(_, other)| other.goal.name == interval.goal.name);
    alike.find(|(other, _)| !trace_index.outline.is_within(*other, index)).map(|(_, other)| other)
}

pub fn merge(trace_index: &TraceIndex, index: usize) -> Result<Changes, Error> {
    let none = || Error::new("no later bar has this goal, so there is nothing to merge it with");
    let (interval, next) = trace_index
        .outline
        .intervals
        .get(index)
        .zip(next_like(trace_index, index))
        .ok_or_else(none)?;
    let mut actions = [&interval.actions[..], &next.actions].concat();
    actions.sort_by_key(|id| trace_index.row_of(*id));
    actions.dedup();
    let mut changes =
        if next.goal == interval.goal { Vec::new() } else { remove(trace_index, next) };
    changes.extend(as_one(trace_index, interval, &actions));
    Ok(changes)
}
