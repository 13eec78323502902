//! Several different plans for one ending. Each comes from leaving out something that an earlier
//! one has. Of those that are found, the ones that differ most are kept.

use std::collections::{BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{ActId, Budget, Facts, Halt, Plot, Plotter, Task, pddl::ObjectId};

/// What finding one plan may spend, and what shortening it may.
const SEARCH_STEPS: [u64; 2] = [Budget::DEFAULT_STEPS / 15, 50_000];
/// How many plans are found for each that is kept, and how many searches may be made for each.
const PLANS_FOUND: usize = 3;
const SEARCHES: usize = 20;

/// Who does what: an action and its actor.
type ActorAction = (usize, Option<ObjectId>);

fn actor_action(task: &Task, act: ActId) -> ActorAction {
    (task.act(act).action, task.act(act).actor())
}

/// The share of the items of either set that the other lacks.
fn distance<T: Ord>(one: &BTreeSet<T>, other: &BTreeSet<T>) -> f64 {
    one.symmetric_difference(other).count() as f64 / one.union(other).count().max(1) as f64
}

struct Found {
    plot: Plot,
    acts: BTreeSet<ActId>,
    actions: BTreeSet<ActorAction>,
}

impl Found {
    fn new(task: &Task, plot: Plot) -> Self {
        let actions = plot.steps.iter().map(|act| actor_action(task, *act)).collect();
        Self { acts: plot.steps.iter().copied().collect(), actions, plot }
    }

    /// Whether it only adds steps to another plan, or takes longer with nobody doing anything else.
    fn is_detour_of(&self, other: &Self) -> bool {
        other.acts.is_subset(&self.acts)
            || other.actions == self.actions && other.plot.steps.len() < self.plot.steps.len()
    }

    /// Who does what counts for more than where or with what.
    fn distance(&self, other: &Self) -> f64 {
        2.0 * distance(&self.actions, &other.actions) + distance(&self.acts, &other.acts)
    }
}

impl Plotter<'_> {
    /// `first`, and then up to `count - 1` others. None is a detour of one that was found
    /// before it. It returns fewer if the budget runs out.
    pub fn alternatives(
        self,
        start: &Facts,
        first: Plot,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Vec<Plot>, Halt> {
        let mut found = vec![Found::new(self.task, first)];
        let wanted = count.saturating_sub(1);
        budget.with_limit(u64::MAX, |budget| self.collect(start, &mut found, wanted, budget))?;
        let mut kept = vec![found.remove(0)];
        while kept.len() < count && !found.is_empty() {
            // Dividing by the length keeps a plan from winning by its detours.
            let merit = |it: &Found| {
                let nearest = kept.iter().map(|kept| it.distance(kept)).fold(f64::MAX, f64::min);
                nearest / it.plot.steps.len().max(kept[0].plot.steps.len()) as f64
            };
            let merits = found.iter().map(merit).enumerate().rev();
            let best = merits.max_by(|one, other| one.1.total_cmp(&other.1));
            kept.extend(best.map(|(index, _)| found.remove(index)));
        }
        Ok(kept.into_iter().map(|it| it.plot).collect())
    }

    fn collect(
        self,
        start: &Facts,
        found: &mut Vec<Found>,
        wanted: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (task, mut tried) = (self.task, FxHashSet::default());
        // Each entry has the acts that were left out, and the steps that were then found.
        let none = FixedBitSet::with_capacity(task.acts.len());
        let mut open = VecDeque::from([(none, found[0].plot.steps.clone())]);
        while let Some((avoided, steps)) = open.pop_front() {
            let whole = steps.iter().rev().map(|step| (*step, true));
            for (step, is_whole) in whole.chain(steps.iter().rev().map(|it| (*it, false))) {
                if found.len() > wanted.saturating_mul(PLANS_FOUND)
                    || tried.len() >= wanted.saturating_mul(SEARCHES)
                {
                    return Ok(());
                }
                budget.spend(1 + task.acts.len() / 16)?;
                let is_like = |act: &ActId| {
                    *act == step || is_whole && actor_action(task, *act) == actor_action(task, step)
                };
                let mut avoided = avoided.clone();
                avoided.extend(task.act_ids().filter(is_like).map(|act| act as usize));
                if !tried.insert(avoided.clone()) {
                    continue;
                }
                let find = |budget: &mut Budget| self.find(start, &avoided, SEARCH_STEPS, budget);
                let Some(Some(plot)) = budget.with_limit(u64::MAX, find)? else { continue };
                open.push_back((avoided, plot.steps.clone()));
                let new = Found::new(task, plot);
                if !found.iter().any(|old| new.is_detour_of(old)) {
                    found.push(new);
                }
            }
        }
        Ok(())
    }
}
