use std::collections::HashMap;

use super::Interval;
use crate::{
    game::{Call, Name},
    learn::demo::{Act, Demo},
    trace::{ActionEnding, Annotation, Seam, Status},
};

/// The intervals, and for each act those that it serves, outermost first.
pub(super) fn find(demo: &Demo<'_>, with_suggested: bool) -> (Vec<Interval>, Vec<Vec<usize>>) {
    let (mut intervals, mut served) = (Vec::<Interval>::new(), Vec::new());
    let mut open: HashMap<String, usize> = HashMap::new();
    let mut last_of_actor: HashMap<&Name, usize> = HashMap::new();
    let root = demo.game.root_goal();
    for (index, act) in demo.acts.iter().enumerate() {
        let before = last_of_actor.insert(act.actor(), index);
        let mut own = Vec::new();
        for Annotation { goal, status, seam } in goals_of(demo, act, with_suggested) {
            let going_on = open.get(&goal.to_string()).copied().filter(|known| {
                let interval = &intervals[*known];
                interval.acts.last() == Some(&index)
                    || Some(&goal) == root.as_ref()
                    || seam == Seam::Continues
                    || (seam == Seam::Inferred && !is_fresh(demo, interval, act, before))
            });
            let interval_index = going_on.unwrap_or_else(|| {
                open.insert(goal.to_string(), intervals.len());
                intervals.push(Interval::new(goal));
                intervals.len() - 1
            });
            intervals[interval_index].authored |= status == Status::Authored;
            if !own.contains(&interval_index) {
                intervals[interval_index].acts.push(index);
                own.push(interval_index);
            }
        }
        served.push(own);
    }
    for interval in &mut intervals {
        interval.measure(demo);
    }
    (intervals, served)
}

fn goals_of(demo: &Demo<'_>, act: &Act<'_>, with_suggested: bool) -> Vec<Annotation> {
    let counts = |it: &&Annotation| {
        it.status == Status::Authored || (with_suggested && it.status == Status::Suggested)
    };
    let known =
        |it: &Annotation| Some(Annotation { goal: demo.game.conform_goal(&it.goal).ok()?, ..*it });
    act.shown.annotations.iter().filter(counts).filter_map(known).collect()
}

/// Whether an act starts a new pursuit of a goal that was met, rather than continuing the interval.
fn is_fresh(
    demo: &Demo<'_>,
    interval: &Interval,
    act: &Act<'_>,
    actors_last: Option<usize>,
) -> bool {
    let (Some(first), Some(last)) = (interval.acts.first(), interval.acts.last()) else {
        return false;
    };
    let (first, latest) = (&demo.acts[*first], &demo.acts[*last]);
    match demo.game.goal(&interval.goal.name) {
        Some(goal) if goal.ongoing => false,
        Some(goal) if goal.success.is_some() => {
            let is_met = |entry| demo.is_met(&interval.goal, entry, latest.actor());
            let unmet_now = !demo.is_met(&interval.goal, act.start, act.actor());
            unmet_now && (latest.start + 1..=act.start).any(is_met)
        }
        // Without a success condition: the last action finished, and the first action is repeated
        // after other work.
        _ => {
            let did_other_things =
                actors_last.is_some_and(|act| interval.acts.binary_search(&act).is_err());

            latest.ending == ActionEnding::Finished
                && latest.end <= act.start
                && act.call.name == first.call.name
                && act.actor() == first.actor()
                && did_other_things
        }
    }
}

impl Interval {
    pub(super) fn new(goal: Call) -> Self {
        let (entries, time) = (0..0, 0.0..0.0);
        Self {
            goal,
            entries,
            time,
            actions: Vec::new(),
            parent: None,
            authored: false,
            met: false,
            acts: Vec::new(),
        }
    }

    /// Recomputes the fields that are derived from `acts`.
    pub(super) fn measure(&mut self, demo: &Demo<'_>) {
        let acts = || self.acts.iter().map(|act| &demo.acts[*act]);
        let Some(last) = acts().max_by_key(|act| act.end) else { return };
        self.entries = acts().map(|act| act.start).min().unwrap_or(0)..last.end;
        let start = demo.time(self.entries.start);
        let end = demo.time(last.end);
        self.time = start..if end > start { end } else { start + 1.0 };
        self.actions = acts().map(|act| act.shown.id).collect();
        self.met = match demo.game.goal(&self.goal.name).and_then(|goal| goal.success.as_ref()) {
            Some(_) => (self.entries.start + 1..=last.end)
                .rev()
                .any(|entry| demo.is_met(&self.goal, entry, last.actor())),
            None => last.ending == ActionEnding::Finished,
        };
    }
}
