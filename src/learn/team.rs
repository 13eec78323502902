//! What the team is doing at each moment of a demonstration, as one of its actors sees it.

use std::{
    ops::{Deref, Range},
    sync::{Arc, Mutex, PoisonError, Weak},
};

use super::{
    corpus::Pursuit,
    demo::{Act, Demo},
};
use crate::{
    game::{Doing, Name},
    trace::Ending,
};

/// A stretch of a list that all who act at one entry share. Each with its own would take the square of their number.
#[derive(Clone)]
pub(super) struct Team {
    all: Arc<[Doing]>,
    seen: Range<usize>,
}

impl From<Arc<[Doing]>> for Team {
    fn from(all: Arc<[Doing]>) -> Self {
        Self { seen: 0..all.len(), all }
    }
}

impl Deref for Team {
    type Target = [Doing];

    fn deref(&self) -> &[Doing] {
        &self.all[self.seen.clone()]
    }
}

pub(super) struct Activity {
    /// Each act as team-mates see it.
    doings: Vec<Doing>,
    moments: Vec<Moment>,
}

#[derive(Default)]
struct Moment {
    /// The acts that give way to others here, each after the act that replaces it, in that order.
    replaced: Vec<(usize, usize)>,
    /// The acts under way once the entry is over, rising.
    active: Vec<usize>,
    /// Both, one after the other, while any spot holds them.
    all: Mutex<Option<Weak<[Doing]>>>,
}

impl Activity {
    pub fn of(demo: &Demo<'_>, pursuits: &[Pursuit]) -> Self {
        let doing = |act: &Act<'_>| Doing {
            actor: act.actor().clone(),
            action: act.call.clone(),
            goals: Vec::new(),
        };
        let mut doings: Vec<Doing> = demo.acts.iter().map(doing).collect();
        for pursuit in
            pursuits.iter().filter(|pursuit| pursuit.actors.len() == 1 && !pursuit.outermost)
        {
            for act in &pursuit.acts {
                doings[*act].goals.push(pursuit.goal.clone());
            }
        }
        let mut moments: Vec<Moment> = (0..demo.len()).map(|_| Moment::default()).collect();
        for (place, act) in demo.acts.iter().enumerate() {
            for moment in &mut moments[act.start..act.end] {
                moment.active.push(place);
            }
            if let (Ending::Replaced(next), Some(moment)) = (act.ending, moments.get_mut(act.end)) {
                moment.replaced.push((next, place));
            }
        }
        for moment in &mut moments {
            moment.replaced.sort_unstable();
        }
        Self { doings, moments }
    }

    /// The team as an act is chosen: those issued later at the entry have not begun, nor has any of the actor's own.
    pub fn before(&self, demo: &Demo<'_>, entry: usize, actor: Option<&Name>, act: usize) -> Team {
        let Moment { replaced, active, all } = &self.moments[entry];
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
        Team { all: shared, seen: over.len()..replaced.len() + begun.len() }
    }
}
