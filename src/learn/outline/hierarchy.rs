use std::cmp::Reverse;

use super::{Interval, IntervalLink, Outline};
use crate::{
    game::Call,
    learn::demo::Demo,
    trace::{ActionId, Link, Override},
};

impl Outline {
    /// Makes each interval a subgoal of the smallest that has all its actions, which then also
    /// contains it in time. Between two with the same actions, the one listed first is the outer.
    pub(super) fn nest(&mut self, served: &[Vec<usize>]) {
        for inner in 0..self.intervals.len() {
            let acts = &self.intervals[inner].acts;
            let listed = &served[acts[0]];
            let size = |interval: usize| {
                (
                    self.intervals[interval].acts.len(),
                    Reverse(listed.iter().position(|other| *other == interval)),
                )
            };
            let outers = listed.iter().copied().filter(|outer| size(*outer) > size(inner));
            let parent = outers
                .filter(|outer| acts.iter().all(|act| served[*act].contains(outer)))
                .min_by_key(|it| size(*it));
            self.intervals[inner].parent = parent;
        }
    }

    /// Applies one of the author's overrides. It is ignored if its goals are no longer on those
    /// actions, or if both are the same interval.
    pub(super) fn apply(&mut self, demo: &Demo<'_>, link_override: &Override) {
        let find = |(goal, action): &(Call, ActionId)| {
            let goal = demo.game.conform_goal(goal).ok()?;
            self.intervals
                .iter()
                .position(|interval| interval.goal == goal && interval.actions.contains(action))
        };
        let Some((first, second)) =
            find(&link_override.first).zip(find(&link_override.second)).filter(|(a, b)| a != b)
        else {
            return;
        };
        for (inner, outer) in [(second, first), (first, second)] {
            if self.is_within(inner, outer)
                && (link_override.link != Link::Subgoal || inner == second)
            {
                self.intervals[inner].parent = self.intervals[outer].parent;
            }
        }
        if link_override.link == Link::Subgoal {
            self.adopt(demo, second, &[first]);
        }
        self.overrides.push(IntervalLink {
            link: link_override.link,
            first,
            second,
            overridden: true,
        });
    }

    fn adopt(&mut self, demo: &Demo<'_>, parent: usize, children: &[usize]) {
        let mut acts = Vec::new();
        for child in children {
            self.intervals[*child].parent = Some(parent);
            acts.extend(&self.intervals[*child].acts);
        }
        for outer in [parent].into_iter().chain(self.ancestors(parent)).collect::<Vec<_>>() {
            let outer = &mut self.intervals[outer];
            outer.acts.extend(&acts);
            outer.acts.sort_unstable();
            outer.acts.dedup();
            outer.measure(demo);
        }
    }

    /// The intervals that are no one's subgoal.
    pub fn outermost(&self) -> Vec<usize> {
        (0..self.intervals.len())
            .filter(|interval| self.intervals[*interval].parent.is_none())
            .collect()
    }

    /// Puts every outermost interval under the top goal, so that one behavior calls the rest.
    pub(in crate::learn) fn nest_under_top(&mut self, demo: &Demo<'_>, top: &Call) {
        let outermost = self.outermost();
        let (tops, others): (Vec<usize>, Vec<usize>) =
            outermost.iter().partition(|it| self.intervals[**it].goal == *top);
        if others.is_empty() {
            return;
        }
        let parent = tops.first().copied().unwrap_or_else(|| {
            self.intervals.push(Interval::new(top.clone()));
            self.intervals.len() - 1
        });
        self.adopt(demo, parent, &others);
    }
}
