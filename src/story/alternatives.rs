//! Several different plans for one ending. Each comes from leaving out something that an earlier
//! one has. Of those that are found, the ones that differ most are kept.

use std::collections::{BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{ActId, Budget, Facts, Halt, Plot, Plotter, Task, pddl::ObjectId};

/// What finding one plan may spend at first, and what shortening it may.
const SEARCH_STEPS: u64 = Budget::DEFAULT_STEPS / 60;
const SHORTENING_STEPS: u64 = 50_000;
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

    /// Adds to `found` until there are enough to choose from. A search that gives up is made again
    /// with more, once the others are done.
    fn collect(
        self,
        start: &Facts,
        found: &mut Vec<Found>,
        wanted: usize,
        budget: &mut Budget,
    ) -> Result<(), Halt> {
        let (task, mut tried) = (self.task, FxHashSet::default());
        let none = FixedBitSet::with_capacity(task.acts.len());
        let mut open = VecDeque::from_iter(omissions(task, &none, &found[0].plot.steps));
        let mut retries = VecDeque::new();
        while found.len() <= wanted.saturating_mul(PLANS_FOUND) {
            let has_turns = tried.len() < wanted.saturating_mul(SEARCHES);
            let fresh = open.pop_front().filter(|_| has_turns).map(|it| (it, SEARCH_STEPS));
            // The retries are long, so they are made only while plans are missing.
            let retry = || retries.pop_front().filter(|_| found.len() <= wanted);
            let Some((omission, most)) = fresh.or_else(retry) else { break };
            budget.spend(1 + task.acts.len() / 16)?;
            if most == SEARCH_STEPS && !tried.insert(omission.avoided.clone()) {
                continue;
            }
            match self.find_without(start, &omission, most, budget) {
                Ok(Some(plot)) => {
                    open.extend(omissions(task, &omission.avoided, &plot.steps));
                    let new = Found::new(task, plot);
                    if !found.iter().any(|old| new.is_detour_of(old)) {
                        found.push(new);
                    }
                }
                Ok(None) => {}
                Err(Halt::GaveUp) if most < budget.left() => {
                    retries.push_back((omission, most.saturating_mul(4)))
                }
                Err(Halt::GaveUp) => {}
                Err(cancelled) => return Err(cancelled),
            }
        }
        Ok(())
    }

    /// Plans afresh. If that gives up, it keeps the steps before the omitted one, which leaves less
    /// to find.
    fn find_without(
        self,
        start: &Facts,
        Omission { avoided, before }: &Omission,
        most: u64,
        budget: &mut Budget,
    ) -> Result<Option<Plot>, Halt> {
        let limits = [most, SHORTENING_STEPS];
        let afresh = self.find(start, avoided, limits, budget);
        let Some(facts) = self.task.run(start, before).filter(|_| afresh == Err(Halt::GaveUp))
        else {
            return afresh;
        };
        let rest = self.find(&facts, avoided, limits, budget)?.ok_or(Halt::GaveUp)?;
        let steps = [&before[..], &rest.steps].concat();
        let known = self.explain(start, &steps, budget)?.known;
        self.keep(start, &steps, &known, budget)?.map(Some).ok_or(Halt::GaveUp)
    }
}

/// Something that an earlier plan has, and a new one is to do without.
struct Omission {
    /// Also has what that plan did without.
    avoided: FixedBitSet,
    /// That plan's steps before the first that is avoided.
    before: Vec<ActId>,
}

/// From the last step back: first all that one character does with one action, and then single acts.
fn omissions(task: &Task, avoided: &FixedBitSet, steps: &[ActId]) -> Vec<Omission> {
    let omit = |(step, is_whole): (ActId, bool)| {
        let is_like = |act: &ActId| {
            *act == step || is_whole && actor_action(task, *act) == actor_action(task, step)
        };
        let mut avoided = avoided.clone();
        avoided.extend(task.act_ids().filter(is_like).map(|act| act as usize));
        let before = steps.iter().copied().take_while(|act| !is_like(act)).collect();
        Omission { avoided, before }
    };
    let each = |is_whole| steps.iter().rev().map(move |step| (*step, is_whole));
    each(true).chain(each(false)).map(omit).collect()
}
