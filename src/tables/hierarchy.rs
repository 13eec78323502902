//! Which of the goals in a cell is the outer one.
//!
//! Learning tells that from the actions that each goal covers, and where they cover the same it
//! takes the first. But some authors list the outermost goal first, and some last.

use std::{cmp::Ordering, collections::HashMap};

use crate::game::{Call, Error};

/// The goals of the actions that are imported.
#[derive(Default)]
pub struct Goals {
    all: Vec<Call>,
    indices: HashMap<String, usize>,
    /// For each action and each of its cells, indices into `all`.
    pub of_actions: Vec<Vec<Vec<usize>>>,
}

impl Goals {
    pub fn index_of(&mut self, goal: Call) -> usize {
        let index = *self.indices.entry(goal.to_string()).or_insert(self.all.len());
        self.all.extend((index == self.all.len()).then_some(goal));
        index
    }

    /// Each goal once.
    fn indices_of(&self, action: usize) -> Vec<usize> {
        let all = self.of_actions[action].concat();
        all.iter()
            .enumerate()
            .filter(|(at, goal)| !all[..*at].contains(goal))
            .map(|(_, goal)| *goal)
            .collect()
    }

    pub fn of_action(&self, action: usize) -> impl Iterator<Item = &Call> {
        self.indices_of(action).into_iter().map(|index| &self.all[index])
    }

    /// How many actions serve each goal.
    fn widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.all.len()];
        for goal in (0..self.of_actions.len()).flat_map(|action| self.indices_of(action)) {
            widths[goal] += 1;
        }
        widths
    }

    /// Reverses every cell if most have their wider goal, or the game's root, last. If no cell
    /// shows that, the goal with fewer arguments is taken as the outer, and a warning says so.
    pub fn put_outermost_first(&mut self, root: Option<&Call>) -> Option<Error> {
        let widths = self.widths();
        let ends = self
            .of_actions
            .iter()
            .flatten()
            .filter_map(|cell| Some((*cell.first()?, *cell.last()?)));
        let mut ends = ends.filter(|(first, last)| first != last);
        let vote = |outerness: &dyn Fn(usize) -> (bool, isize)| {
            let votes =
                ends.clone().map(|(first, last)| outerness(first).cmp(&outerness(last)) as isize);
            votes.sum::<isize>().cmp(&0)
        };
        let by_width = vote(&|goal| (Some(&self.all[goal]) == root, widths[goal] as isize));
        let by_arguments = vote(&|goal| (false, -(self.all[goal].args.len() as isize)));
        let is_backwards = by_width.then(by_arguments) == Ordering::Less;
        let warning =
            ends.find(|(first, last)| by_width.is_eq() && widths[*first] == widths[*last]).map(|(first, last)| {
                let (outer, inner) = if is_backwards { (last, first) } else { (first, last) };
                let (outer, inner) = (&self.all[outer], &self.all[inner]);
                Error::new(format!(
                    "the rows do not show whether {outer} or {inner} is the outer goal, and {outer} was taken; \
                 columns headed Goal and Subgoal would say"
                ))
            });
        if is_backwards {
            for cell in self.of_actions.iter_mut().flatten() {
                cell.reverse();
            }
        }
        warning
    }

    /// The goal that all others lie within. A lone goal with arguments is a single task, and not
    /// the root.
    pub fn root(&self) -> Option<&Call> {
        let mut served = (0..self.of_actions.len())
            .map(|it| self.indices_of(it))
            .filter(|goals| !goals.is_empty());
        let (annotated, widths) = (served.clone().count(), self.widths());
        let root = &self.all[served.next()?.into_iter().find(|goal| widths[*goal] == annotated)?];
        (root.args.is_empty() || self.all.len() > 1).then_some(root)
    }
}
