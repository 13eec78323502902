//! What the team is doing at each moment of a demonstration, as one of its actors sees it.

use std::{
    ops::{Deref, Range},
    sync::{Arc, Mutex, PoisonError, Weak},
};

use super::{
    corpus::DemoCase,
    demo::{Act, Demo},
};
use crate::{
    game::{Doing, Name},
    trace::ActionEnding,
};

/// What an actor sees its team-mates doing. It is a range of a list that all the actors of one
/// entry share, since a copy for each would take quadratic memory.
#[derive(Clone)]
pub(super) struct TeamView {
    all: Arc<[Doing]>,
    seen: Range<usize>,
}

impl From<Arc<[Doing]>> for TeamView {
    fn from(all: Arc<[Doing]>) -> Self {
        Self { seen: 0..all.len(), all }
    }
}

impl Deref for TeamView {
    type Target = [Doing];

    fn deref(&self) -> &[Doing] {
        &self.all[self.seen.clone()]
    }
}

/// Which acts are under way at each entry of one demonstration.
pub(super) struct TeamActivity {
    /// Each act as team-mates see it.
    doings: Vec<Doing>,
    entries: Vec<EntryActivity>,
}

#[derive(Default)]
struct EntryActivity {
    /// The acts that are replaced at this entry, as sorted pairs of the replacement and the
    /// replaced act.
    replaced: Vec<(usize, usize)>,
    /// The acts under way once the entry is over, rising.
    active: Vec<usize>,
    /// A cache of `replaced` followed by `active`, which lives while any decision point holds it.
    all: Mutex<Option<Weak<[Doing]>>>,
}

impl TeamActivity {
    pub fn of(demo: &Demo<'_>, cases: &[DemoCase]) -> Self {
        let doing = |act: &Act<'_>| Doing {
            actor: act.actor().clone(),
            action: act.call.clone(),
            goals: Vec::new(),
        };
        let mut doings: Vec<Doing> = demo.acts.iter().map(doing).collect();
        for case in cases.iter().filter(|case| case.actors.len() == 1 && !case.outermost) {
            for act in &case.acts {
                doings[*act].goals.push(case.goal.clone());
            }
        }
        let mut entries: Vec<EntryActivity> =
            (0..demo.len()).map(|_| EntryActivity::default()).collect();
        for (index, act) in demo.acts.iter().enumerate() {
            for activity in &mut entries[act.start..act.end] {
                activity.active.push(index);
            }
            if let (ActionEnding::Replaced(next), Some(activity)) =
                (act.ending, entries.get_mut(act.end))
            {
                activity.replaced.push((next, index));
            }
        }
        for activity in &mut entries {
            activity.replaced.sort_unstable();
        }
        Self { doings, entries }
    }

    /// The team as an act is chosen: those issued later at the entry have not begun, nor has any of
    /// the actor's own.
    pub fn before(
        &self,
        demo: &Demo<'_>,
        entry: usize,
        actor: Option<&Name>,
        act: usize,
    ) -> TeamView {
        let EntryActivity { replaced, active, all } = &self.entries[entry];
        let (over, still) = replaced.split_at(replaced.partition_point(|(next, _)| *next < act));
        let begun = &active[..active.partition_point(|other| *other < act)];
        let (earlier, new) =
            begun.split_at(begun.partition_point(|other| demo.acts[*other].start < entry));
        let is_own = |other: &usize| Some(demo.acts[*other].actor()) == actor;
        let doing = |other: &usize| self.doings[*other].clone();
        let own_last = || over.iter().map(|(_, other)| other).filter(|other| is_own(other));
        if new.iter().any(is_own) || own_last().next().is_some() {
            let others = earlier.iter().chain(new.iter().filter(|other| !is_own(other)));
            let team: Arc<[Doing]> =
                others.chain(own_last()).chain(still.iter().map(|(_, it)| it)).map(doing).collect();
            return team.into();
        }
        let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all.as_ref().and_then(Weak::upgrade);
        let shared: Arc<[Doing]> = known.unwrap_or_else(|| {
            replaced.iter().map(|(_, other)| other).chain(active).map(doing).collect()
        });
        *all = Some(Arc::downgrade(&shared));
        TeamView { all: shared, seen: over.len()..replaced.len() + begun.len() }
    }
}
