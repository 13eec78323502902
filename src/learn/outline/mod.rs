//! The shape of an annotated trace: an interval for each time that a goal was pursued, and how the
//! intervals relate.

mod allen;
mod hierarchy;
mod intervals;
mod probe;

use std::ops::Range;

pub use allen::Allen;

use super::demo::Demo;
use crate::{
    game::{Call, Game},
    trace::{ActionId, Link, Override, Trace},
};

/// A goal, from its first action's start to its last action's end.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub goal: Call,
    /// The trace's entries, half-open and never empty. Relations are between these.
    pub entries: Range<usize>,
    /// The same in the game's time.
    pub time: Range<f64>,
    pub actions: Vec<ActionId>,
    /// The interval that this is a direct subgoal of.
    pub parent: Option<usize>,
    /// The author wrote or accepted it on at least one action.
    pub authored: bool,
    /// Its goal's success condition came to hold.
    pub met: bool,
    /// The same actions as sorted indices into the demonstration's acts.
    pub(super) acts: Vec<usize>,
}

/// How two intervals relate in a behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntervalLink {
    pub link: Link,
    /// The earlier of a sequence, or the subgoal.
    pub first: usize,
    pub second: usize,
    pub overridden: bool,
}

/// The goal intervals of one trace, nested into a hierarchy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// In the order in which they start, outermost first.
    pub intervals: Vec<Interval>,
    overrides: Vec<IntervalLink>,
    /// For each act, the intervals that it is annotated with.
    served: Vec<Vec<usize>>,
}

impl Outline {
    /// Suggested goals count only `with_suggested`, and then as if all were accepted.
    pub fn of(game: &Game, trace: &Trace, with_suggested: bool) -> Self {
        Self::of_demo(&Demo::new(game, trace), with_suggested)
    }

    pub(super) fn of_demo(demo: &Demo<'_>, with_suggested: bool) -> Self {
        let (intervals, served) = intervals::find(demo, with_suggested);
        let mut outline = Self { intervals, ..Self::default() };
        outline.nest(&served);
        outline.served = served;
        for link_override in &demo.trace.header.overrides {
            outline.apply(demo, link_override);
        }
        outline
    }

    pub fn relation(&self, a: usize, b: usize) -> Allen {
        Allen::between(&self.intervals[a].entries, &self.intervals[b].entries)
    }

    /// The relation reduced to sequence, parallel or subgoal.
    pub fn link(&self, a: usize, b: usize) -> IntervalLink {
        let reduced = |link, first, second| IntervalLink { link, first, second, overridden: false };
        match (self.overridden(a, b), self.relation(a, b)) {
            (Some(link_override), _) => link_override,
            _ if self.is_within(a, b) => reduced(Link::Subgoal, a, b),
            _ if self.is_within(b, a) => reduced(Link::Subgoal, b, a),
            (_, Allen::Before | Allen::Meets) => reduced(Link::Sequence, a, b),
            (_, Allen::After | Allen::MetBy) => reduced(Link::Sequence, b, a),
            _ => reduced(Link::Parallel, a, b),
        }
    }

    pub(super) fn overridden(&self, a: usize, b: usize) -> Option<IntervalLink> {
        self.overrides
            .iter()
            .rev()
            .find(|link_override| {
                [(a, b), (b, a)].contains(&(link_override.first, link_override.second))
            })
            .copied()
    }

    /// The first earlier interval whose link with this one the author has set.
    pub fn overridden_before(&self, interval: usize) -> Option<usize> {
        let pairs = self.overrides.iter().map(|link_override| {
            (
                link_override.first.min(link_override.second),
                link_override.first.max(link_override.second),
            )
        });
        pairs.filter(|(_, later)| *later == interval).map(|(earlier, _)| earlier).min()
    }

    pub(super) fn served(&self, act: usize) -> &[usize] {
        &self.served[act]
    }

    pub(super) fn overrides(&self) -> &[IntervalLink] {
        &self.overrides
    }

    /// What to store in the trace's header to set the link from `first` to `second`.
    pub fn override_of(&self, first: usize, second: usize, link: Link) -> Override {
        let name =
            |index: usize| (self.intervals[index].goal.clone(), self.intervals[index].actions[0]);
        Override { first: name(first), second: name(second), link, other: Default::default() }
    }

    /// An interval's parent, that one's parent, and so on.
    pub fn ancestors(&self, interval: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.intervals[interval].parent, |parent| {
            self.intervals[*parent].parent
        })
    }

    pub fn is_within(&self, inner: usize, outer: usize) -> bool {
        self.ancestors(inner).any(|ancestor| ancestor == outer)
    }
}
