//! Finds what was renamed between two learnings: traces, goals, parameters and actions.
//!
//! A trace is known by the actions that it showed, and a goal or an action by the moments at which
//! it was shown. A case's id is made from the names of its trace and goal, so it changes with them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    Change, best_pairs,
    rename::{Names, Renames, is_mere_rename, rename},
};
use crate::{
    game::{Action, Name, Param},
    library::{Case, CaseTask, Id, Library, Moment},
};

impl Library {
    /// A copy with the names that a library which was learned later has for the same things, and
    /// its ids for the cases.
    pub(super) fn in_terms_of(&self, later: &Self) -> Self {
        let mut copy = Self { states: BTreeMap::new(), ..self.clone() };
        let traces = renamed_traces(self, later);
        for moment in copy.moments_mut() {
            rename(&traces, &mut moment.trace);
        }
        copy.rename(&renames(&copy, later));
        copy.take_case_ids(later);
        copy
    }

    /// The cases that are off, by the ids that they have in a library which was learned later.
    pub fn cases_off_in(&self, later: &Self) -> BTreeSet<Id> {
        if self.cases_off().is_empty() {
            BTreeSet::new()
        } else {
            self.in_terms_of(later).cases_off()
        }
    }

    /// Follows a trace whose name has changed.
    pub fn rename_trace(&mut self, old: &str, new: &str) {
        let names = Names::from([(old.into(), new.into())]);
        for moment in self.moments_mut() {
            rename(&names, &mut moment.trace);
        }
        for fit in &mut self.report.traces {
            rename(&names, &mut fit.trace);
            if let Some(divergence) = &mut fit.divergence {
                rename(&names, &mut divergence.moment.trace);
            }
        }
        if let Some(states) = self.states.remove(old) {
            self.states.insert(new.into(), states);
        }
    }

    fn moments_mut(&mut self) -> impl Iterator<Item = &mut Moment> {
        let steps = self
            .behaviors
            .iter_mut()
            .chain(&mut self.edits.lost)
            .flat_map(|behavior| &mut behavior.steps);
        let of_cases = self.cases.iter_mut().flat_map(|Case { start, steps, .. }| {
            steps.iter_mut().map(|step| &mut step.moment).chain([start])
        });
        steps.flat_map(|step| &mut step.sources).chain(of_cases)
    }

    fn actions_shown(&self) -> impl Iterator<Item = (&Moment, &Action)> {
        self.cases.iter().flat_map(|case| &case.steps).filter_map(|step| match &step.deed {
            CaseTask::Action(action) => Some((&step.moment, action)),
            CaseTask::Subgoal { .. } => None,
        })
    }

    fn take_case_ids(&mut self, later: &Self) {
        let key =
            |case: &Case| (case.start.trace.clone(), case.start.action, case.goal.to_string());
        let theirs: HashMap<_, &Case> = later.cases.iter().map(|case| (key(case), case)).collect();
        let successors: BTreeMap<Id, &Case> =
            self.cases.iter().filter_map(|it| Some((it.id, *theirs.get(&key(it))?))).collect();
        // The id of a case that is gone may now be that of another, whose trace has taken its
        // trace's name.
        let mut taken: BTreeSet<Id> = successors.values().map(|successor| successor.id).collect();
        let displaced = self
            .cases
            .iter()
            .filter(|it| !successors.contains_key(&it.id) && taken.contains(&it.id));
        let displaced: Vec<Id> = displaced.map(|case| case.id).collect();
        let mut ids: BTreeMap<Id, Id> =
            successors.iter().map(|(old, successor)| (*old, successor.id)).collect();
        ids.extend(displaced.into_iter().map(|id| (id, Id::fresh(&mut taken))));
        let follow = |id: &mut Id| *id = ids.get(id).copied().unwrap_or(*id);
        self.behaviors
            .iter_mut()
            .chain(&mut self.edits.lost)
            .flat_map(|it| &mut it.cases)
            .for_each(follow);
        for edit in &mut self.edits.changes {
            if let Change::CaseOff { case, shown } = &mut edit.change {
                if let Some(successor) = successors.get(case) {
                    *shown = successor.to_string();
                }
                follow(case);
            }
        }
    }
}

/// The moments that a library has of one trace and their actions, by the action's id and time.
type Contents<'a> = BTreeMap<(u32, u64), (&'a Moment, Option<&'a Action>)>;

fn contents(library: &Library) -> Vec<(&Name, Contents<'_>)> {
    let mut traces: BTreeMap<_, Contents<'_>> = BTreeMap::new();
    // A correction in which the author only waited has no action.
    let waits =
        library.cases.iter().filter(|case| case.steps.is_empty()).map(|case| (&case.start, None));
    for (moment, action) in
        library.actions_shown().map(|(moment, action)| (moment, Some(action))).chain(waits)
    {
        traces
            .entry(&moment.trace)
            .or_default()
            .insert((moment.action, moment.time.to_bits()), (moment, action));
    }
    traces.into_iter().collect()
}

fn renamed_traces(earlier: &Library, later: &Library) -> Names {
    let (mut old, mut new) = (contents(earlier), contents(later));
    let may_be = |was: Option<&Action>, is: Option<&Action>| match (was, is) {
        (Some(was), Some(is)) => {
            was.actor == is.actor && (was.name == is.name || later.game.action(&was.name).is_none())
        }
        _ => was == is,
    };
    let is_same = |was: &Contents<'_>, is: &Contents<'_>| {
        let pairs = was.iter().filter_map(|(key, was)| Some((was, is.get(key)?)));
        let mut shared = pairs.filter(|(was, is)| may_be(was.1, is.1)).peekable();
        let begins_alike =
            shared.peek().is_some_and(|(was, is)| earlier.state_at(was.0) == later.state_at(is.0));
        begins_alike.then(|| shared.count()).filter(|shared| 2 * shared > was.len().min(is.len()))
    };
    // Nearly all traces are as they were, and need not be compared with every other.
    let is_unchanged = |(name, was): &&(&Name, _)| {
        let namesake =
            new.binary_search_by_key(name, |(name, _)| name).ok().map(|index| &new[index].1);
        namesake.is_some_and(|is| is_same(was, is) == Some(was.len().max(is.len())))
    };
    let unchanged: BTreeSet<&Name> =
        old.iter().filter(is_unchanged).map(|(name, _)| *name).collect();
    old.retain(|(name, _)| !unchanged.contains(name));
    new.retain(|(name, _)| !unchanged.contains(name));
    let pairs = best_pairs(&old, &new, |(_, (old, was)), (_, (new, is))| {
        Some((is_same(was, is)?, old == new))
    });
    let mut names: Names = old
        .iter()
        .zip(pairs)
        .filter_map(|((old, _), at)| Some(((*old).clone(), new[at?].0.clone())))
        .collect();
    // One that is gone must not be taken for another that now has its name.
    let displaced = old
        .iter()
        .filter(|(name, _)| !names.contains_key(*name) && names.values().any(|new| new == *name));
    let displaced: Vec<_> =
        displaced.map(|(name, _)| ((*name).clone(), format!("{name} (gone)").into())).collect();
    names.extend(displaced);
    names
}

/// The moments at which each goal or action was shown, as trace and action id.
type Uses<'a> = BTreeMap<&'a Name, BTreeSet<(&'a Name, u32)>>;

fn uses<'a>(shown: impl Iterator<Item = (&'a Name, &'a Moment)>) -> Uses<'a> {
    let mut uses = Uses::new();
    for (name, moment) in shown {
        uses.entry(name).or_default().insert((&moment.trace, moment.action));
    }
    uses
}

fn renames(earlier: &Library, later: &Library) -> Renames {
    let (mut renames, libraries) = (Renames::default(), [earlier, later]);
    for (old, new) in
        earlier.game.goals.iter().filter_map(|old| Some((old, later.game.goal(&old.name)?)))
    {
        renames.add_goal(old, new);
    }
    let shown =
        libraries.map(|it| uses(it.cases.iter().map(|case| (&case.goal.name, &case.start))));
    let goals = libraries.map(|it| &it.game.goals[..]);
    for (old, new) in replaced(goals, |goal| (&goal.name, &goal.params), &shown, is_mere_rename) {
        renames.add_goal(old, new);
    }
    let shown =
        libraries.map(|it| uses(it.actions_shown().map(|(moment, action)| (&action.name, moment))));
    let actions = libraries.map(|it| &it.game.actions[..]);
    let is_unshown = |name| !shown[0].contains_key(name);
    let actions = replaced(
        actions,
        |action| (&action.name, &action.params),
        &shown,
        |old, _| is_unshown(&old.name),
    );
    renames
        .actions
        .extend(actions.into_iter().map(|(old, new)| (old.name.clone(), new.name.clone())));
    renames
}

/// Pairs the goals or actions that are gone with new ones whose parameters have the same types. A
/// pair was shown at the same moments, or else has the same index in the game and `is_alike`.
fn replaced<'a, T>(
    lists: [&'a [T]; 2],
    signature: fn(&T) -> (&Name, &Vec<Param>),
    [was_shown, is_shown]: &[Uses<'_>; 2],
    is_alike: impl Fn(&'a T, &'a T) -> bool,
) -> Vec<(&'a T, &'a T)> {
    let names = lists.map(|list| list.iter().map(|it| signature(it).0).collect::<BTreeSet<_>>());
    let only_in = |side: usize| -> Vec<(usize, &T)> {
        lists[side]
            .iter()
            .enumerate()
            .filter(|(_, it)| !names[1 - side].contains(signature(it).0))
            .collect()
    };
    let (gone, new) = (only_in(0), only_in(1));
    let pairs = best_pairs(&gone, &new, |(_, (old_index, old)), (_, (new_index, new))| {
        let ((was, old_params), (is, new_params)) = (signature(old), signature(new));
        let shared =
            was_shown.get(was).zip(is_shown.get(is)).map_or(0, |(a, b)| a.intersection(b).count());
        let stands_in = old_index == new_index && is_alike(old, new);
        let fits = old_params.iter().map(|it| it.kind).eq(new_params.iter().map(|it| it.kind));
        (fits && (shared > 0 || stands_in)).then_some((shared, stands_in))
    });
    gone.iter().zip(pairs).filter_map(|((_, old), index)| Some((*old, new[index?].1))).collect()
}
