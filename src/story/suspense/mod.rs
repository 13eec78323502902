//! Cheong's model of suspense: the fewer ways to succeed that the reader can see, the more suspense
//! there is. A [`Teller`] chooses which events to tell.

mod reader;

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
pub use reader::{PlanCount, ReaderModel};

use super::{Budget, Condition, Facts, Halt, Plan, Plot, Story, Suspense};

/// With more possible tellings than this, local search replaces trying them all.
const MAX_TELLINGS: f64 = 50_000.0;

/// A choice of events to tell, and the suspense that it gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Telling {
    /// How many events have happened where suspense is measured.
    pub point: usize,
    /// Those among them that are told, in order.
    pub told: Vec<usize>,
    /// The events that must be told.
    pub backbone: Vec<usize>,
    pub count: PlanCount,
    /// Whether every telling was tried.
    pub is_best: bool,
}

/// More suspense is better, and then less that the reader has to fill in.
type TellingScore = (bool, Reverse<usize>, Reverse<usize>);

/// Chooses which events of a story to tell, so that suspense is greatest.
pub struct Teller<'a> {
    story: &'a Story,
    pub plan: Plan,
    /// For each event, itself and all that lead to it by causal links.
    causes: Vec<FixedBitSet>,
    reader: ReaderModel<'a>,
}

impl<'a> Teller<'a> {
    /// The events must be possible one after another from the story's start.
    pub fn new(story: &'a Story, events: impl Into<Plot>) -> Self {
        let events: Plot = events.into();
        let (task, count) = (&story.task, events.steps.len());
        let is_met = task.run(&task.start, &events.steps).is_some_and(|end| story.hope.holds(&end));
        let ending = if is_met { story.hope.clone() } else { Condition::TRUE };
        let plan = Plan::new(task, &task.start, &ending, events);
        let mut causes: Vec<FixedBitSet> =
            (0..count).map(|event| FixedBitSet::from_iter([event])).collect();
        for (from, to) in plan.links.iter().filter_map(|link| link.from.zip(link.to)) {
            let (earlier, later) = causes.split_at_mut(to);
            later[0].union_with(&earlier[from]);
        }
        let depth = story.file.suspense.depth.unwrap_or(Suspense::usual_depth(count));
        Self { story, plan, causes, reader: ReaderModel::new(story, depth) }
    }

    /// The point and the number of events: those asked for, or else the story's own, or else two
    /// thirds and half.
    pub fn choose(
        &self,
        point: Option<usize>,
        events: Option<usize>,
    ) -> Result<(usize, usize), String> {
        let (own, count) = (&self.story.file.suspense, self.plan.steps.len());
        let point = point.or(own.point).unwrap_or((2 * count).div_ceil(3));
        let events =
            events.or(own.events.map(|events| events.min(point))).unwrap_or(point.div_ceil(2));
        if point > count {
            Err(format!("the point is after event {point}, and the story has only {count}"))
        } else if events > point {
            Err(format!(
                "{events} events cannot be told, since only {point} happen before the point"
            ))
        } else {
            Ok((point, events))
        }
    }

    /// Half of a telling, rounded up: the last event before the point, and those with the most
    /// causal links to others.
    pub fn backbone(&self, point: usize, events: usize) -> Vec<usize> {
        let mut links: Vec<_> = self
            .plan
            .links
            .iter()
            .filter(|it| it.from.is_some())
            .map(|it| [it.from, it.to])
            .collect();
        links.dedup();
        let degree = |event: usize| links.iter().filter(|ends| ends.contains(&Some(event))).count();
        let mut ranked: Vec<usize> = (0..point).collect();
        ranked.sort_by_cached_key(|event| Reverse((*event + 1 == point, degree(*event), *event)));
        ranked.truncate(events.div_ceil(2));
        ranked.sort_unstable();
        ranked
    }

    /// The events that the reader knows of: those told, and those that they needed.
    fn known(&self, told: &[usize]) -> FixedBitSet {
        told.iter().fold(FixedBitSet::new(), |known, event| &known | &self.causes[*event])
    }

    /// The world as the reader takes it to be.
    pub fn believed(&self, told: &[usize]) -> Facts {
        let task = &self.story.task;
        self.known(told)
            .ones()
            .fold(task.start.clone(), |facts, event| task.act(self.plan.steps[event]).apply(&facts))
    }

    pub fn count(&mut self, told: &[usize], budget: &mut Budget) -> Result<PlanCount, Halt> {
        budget.spend(4 + self.plan.steps.len())?;
        self.reader.count(&self.believed(told), budget)
    }

    /// The count before any event and after each, of which only those that are `told` reach the
    /// reader.
    pub fn curve(
        &mut self,
        is_told: impl Fn(usize) -> bool,
        budget: &mut Budget,
    ) -> Result<Vec<PlanCount>, Halt> {
        let told = |point: usize| (0..point).filter(|event| is_told(*event)).collect::<Vec<_>>();
        (0..=self.plan.steps.len()).map(|point| self.count(&told(point), budget)).collect()
    }

    fn score(&mut self, told: &[usize], budget: &mut Budget) -> Result<TellingScore, Halt> {
        let plans = self.count(told, budget)?.plans;
        Ok((plans > 0, Reverse(plans), Reverse(self.known(told).count_ones(..))))
    }

    /// The most suspenseful way to tell so many of the events before a point.
    pub fn tell(
        &mut self,
        point: usize,
        events: usize,
        budget: &mut Budget,
    ) -> Result<Telling, Halt> {
        let backbone = self.backbone(point, events);
        let free: Vec<usize> = (0..point).filter(|event| !backbone.contains(event)).collect();
        let room = (events - backbone.len()).min(free.len());
        let tellings: f64 =
            (0..room).map(|taken| (free.len() - taken) as f64 / (taken + 1) as f64).product();
        let is_best = tellings <= MAX_TELLINGS;
        let told = |picks: &[usize]| {
            picks.iter().map(|pick| free[*pick]).chain(backbone.clone()).collect::<Vec<_>>()
        };
        let mut picks: Vec<usize> = (0..room).collect();
        let mut best = (self.score(&told(&picks), budget)?, picks.clone());
        let mut offer = |picks: &[usize], best: &mut (TellingScore, Vec<usize>)| {
            let score = self.score(&told(picks), budget)?;
            Ok((score > best.0).then(|| *best = (score, picks.to_vec())).is_some())
        };
        while is_best && advance(&mut picks, free.len()) {
            offer(&picks, &mut best)?;
        }
        let mut has_improved = !is_best;
        while std::mem::take(&mut has_improved) {
            for (slot, other) in
                (0..room).flat_map(|slot| (0..free.len()).map(move |other| (slot, other)))
            {
                if !best.1.contains(&other) {
                    picks.clone_from(&best.1);
                    picks[slot] = other;
                    has_improved |= offer(&picks, &mut best)?;
                }
            }
        }
        let mut told = told(&best.1);
        told.sort_unstable();
        Ok(Telling { point, count: self.count(&told, budget)?, told, backbone, is_best })
    }
}

impl Telling {
    pub fn tells(&self, event: usize) -> bool {
        event >= self.point || self.told.contains(&event)
    }
}

/// Moves on to the next ascending choice of numbers below `count`, if there is one.
fn advance(picks: &mut [usize], count: usize) -> bool {
    let Some(slot) = (0..picks.len()).rfind(|slot| picks[*slot] + picks.len() - slot < count)
    else {
        return false;
    };
    let first = picks[slot] + 1;
    for (pick, value) in picks[slot..].iter_mut().zip(first..) {
        *pick = value;
    }
    true
}
