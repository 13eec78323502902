//! The story between two acts, with its bad list, and the background planning that fills the list
//! in.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{
    ChoiceKind, Mediation, PlanStatus,
    decider::{Decider, SeenFailures},
};
use crate::story::{ActId, Budget, Facts, Halt, Link, NoPlan, Players, Story};

const NO_CHOICE: usize = usize::MAX;

/// Locks a slot, ignoring poisoning. A slot is only ever assigned whole, so a panic cannot leave it
/// inconsistent.
pub fn locked<T>(slot: &Mutex<T>) -> MutexGuard<'_, T> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Something that a player can do now.
#[derive(Debug)]
pub struct Choice {
    pub act: ActId,
    pub kind: ChoiceKind,
    /// The causal links that it would break.
    pub threatens: Vec<Link>,
    /// Whether it is on the bad list, and so needs a decision.
    pub is_listed: bool,
    /// Whether it would be listed even if its other agents were sure to agree.
    is_harmful: bool,
    /// Whether it has an agent who is no player, and whose reason is not known.
    needs_consent: bool,
    decision: Mutex<Option<Arc<Mediation>>>,
}

impl Choice {
    pub fn decision(&self) -> Option<Arc<Mediation>> {
        locked(&self.decision).clone()
    }

    pub fn is_undecided(&self) -> bool {
        self.is_listed && locked(&self.decision).is_none()
    }
}

/// The facts, the plan and the player's choices between two acts. It is shared with the thread that
/// speculates.
#[derive(Debug)]
pub struct Moment {
    pub story: Arc<Story>,
    pub players: Arc<Players>,
    pub facts: Facts,
    pub seen: SeenFailures,
    pub course: PlanStatus,
    pub choices: Vec<Choice>,
    /// The steps that are ready, and are no player's.
    pub cues: Vec<ActId>,
    /// The steps of a budget that checking the plan's reasons took.
    pub work: usize,
    /// The index of each choice, by its text.
    pub index: FxHashMap<String, usize>,
    /// The result of planning, when `course` is pending.
    pub replanned: Mutex<Option<PlanStatus>>,
    /// The choice that the player is waiting on.
    urgent: AtomicUsize,
    in_progress: AtomicUsize,
    is_past: AtomicBool,
    /// Stops the current search, because the moment is past or another choice is more urgent.
    interrupt: AtomicBool,
}

impl Moment {
    pub fn new(
        story: Arc<Story>,
        players: Arc<Players>,
        facts: Facts,
        seen: SeenFailures,
        course: PlanStatus,
    ) -> Self {
        let (task, none, never) = (&story.task, FixedBitSet::new(), AtomicBool::new(false));
        let (plotter, mut budget) = (players.plotter(&story, &none), Budget::new(u64::MAX, &never));
        let ready = course.ready();
        // An act that breaks no link may still take away someone's reason for a step.
        let mut keeps_reasons = |act: ActId| {
            let Some(plan) = course.plan().filter(|_| plotter.motives.is_some()) else {
                return true;
            };
            let done = plan.ready().find(|step| plan.steps[*step] == act);
            let mut rest = plan.steps.clone();
            rest.drain(done.map_or(0..0, |step| step..step + 1));
            // A step that is taken early also needs its own reason then.
            let believed = match done {
                Some(_) => plotter.believes(
                    &facts,
                    &[&[act], &rest[..]].concat(),
                    &plan.known,
                    &mut budget,
                ),
                None => {
                    plotter.believes(&task.act(act).apply(&facts), &rest, &plan.known, &mut budget)
                }
            };
            believed == Ok(true)
        };
        let cues =
            ready.iter().copied().filter(|act| !players.own(&story, *act) && keeps_reasons(*act));
        let cues = cues.collect();
        let choose = |act: ActId| {
            let after = task.act(act).apply(&facts);
            let spanning = course.plan().into_iter().flat_map(|plan| plan.spanning());
            let mut threatens: Vec<Link> =
                spanning.filter(|link| !after.has(link.literal)).copied().collect();
            let kind = match course {
                _ if ready.contains(&act) && keeps_reasons(act) => ChoiceKind::Constituent,
                // Without a plan there is no telling what is safe.
                PlanStatus::Pending | PlanStatus::GaveUp => ChoiceKind::Threatening,
                _ if threatens.is_empty() && !ready.contains(&act) && keeps_reasons(act) => {
                    ChoiceKind::Consistent
                }
                _ => ChoiceKind::Threatening,
            };
            threatens.retain(|_| kind == ChoiceKind::Threatening);
            let fails = kind == ChoiceKind::Consistent
                && story.keeps_failing(&seen, act)
                && course.plan().is_some();
            let is_harmful = kind == ChoiceKind::Threatening || fails;
            let needs_consent = kind != ChoiceKind::Constituent
                && plotter.motives.is_some()
                && !story.rules_of(act).observed
                && task.act(act).agents.iter().any(|agent| !players.objects().contains(agent));
            Choice {
                act,
                kind,
                threatens,
                is_listed: is_harmful || needs_consent,
                is_harmful,
                needs_consent,
                decision: Mutex::new(None),
            }
        };
        let possible = task
            .act_ids()
            .filter(|act| players.own(&story, *act) && task.act(*act).precondition.holds(&facts));
        let choices: Vec<Choice> = possible.map(choose).collect();
        let index = choices
            .iter()
            .enumerate()
            .map(|(index, choice)| (task.act_text(choice.act), index))
            .collect();
        let [urgent, in_progress] = [NO_CHOICE; 2].map(AtomicUsize::new);
        let (replanned, is_past, interrupt) = Default::default();
        Self {
            work: (u64::MAX - budget.left()) as usize,
            cues,
            story,
            players,
            facts,
            seen,
            course,
            choices,
            index,
            replanned,
            urgent,
            in_progress,
            is_past,
            interrupt,
        }
    }

    /// The decision on a choice, made now unless it is there already.
    pub fn decide(
        &self,
        choice: &Choice,
        decider: &mut Decider,
        budget: &mut Budget,
    ) -> Result<Arc<Mediation>, Halt> {
        if let Some(known) = choice.decision() {
            return Ok(known);
        } else if !choice.is_listed {
            return Ok(Arc::new(self.let_happen(choice.act)));
        }
        let Self { facts, seen, course, .. } = self;
        let is_refused = choice.needs_consent && !decider.all_agree(facts, choice.act, budget)?;
        let decision = Arc::new(match (is_refused, choice.is_harmful) {
            (true, _) => decider.refuse(facts, seen, course, choice.act, budget)?,
            (false, true) => decider.decide(facts, seen, course, choice.act, budget)?,
            (false, false) => self.let_happen(choice.act),
        });
        *locked(&choice.decision) = Some(decision.clone());
        Ok(decision)
    }

    /// What follows from an act without any search.
    pub fn let_happen(&self, act: ActId) -> Mediation {
        let after = self.story.task.act(act).apply(&self.facts);
        let course = match &self.course {
            // An act without a reason can still open the way to a believable plan.
            PlanStatus::Lost(NoPlan::Unreachable(_))
                if !self.story.rules_of(act).is_failure_mode =>
            {
                self.course.clone()
            }
            course => course.kept(&self.story, &self.players, &after, Some(act)),
        };
        Mediation { happened: Some(act), course }
    }

    pub fn revised(&self, facts: Facts, course: PlanStatus) -> Self {
        Self::new(self.story.clone(), self.players.clone(), facts, self.seen.clone(), course)
    }

    /// The moment after a decision on what was `tried`.
    pub fn after(&self, tried: ActId, happened: ActId, course: PlanStatus) -> Self {
        let facts = self.story.task.act(happened).apply(&self.facts);
        let seen = self.story.remember(&self.seen, tried, happened);
        Self::new(self.story.clone(), self.players.clone(), facts, seen, course)
    }

    /// Makes the speculation decide this choice next.
    pub fn prioritise(&self, choice: usize) {
        if self.urgent.swap(choice, SeqCst) != choice && self.in_progress.load(SeqCst) != choice {
            self.interrupt.store(true, SeqCst);
        }
    }

    pub fn end(&self) {
        self.is_past.store(true, SeqCst);
        self.interrupt.store(true, SeqCst);
    }
}

/// The planning that fills in the bad list of one moment. It can be sent to another thread.
#[derive(Clone, Debug)]
pub struct Speculation(pub(super) Arc<Moment>);

impl Speculation {
    /// Works until all is decided, the story has moved on or `cancel` is set.
    pub fn run(&self, cancel: &AtomicBool) {
        let mut decider = Decider::new(&self.0.story, &self.0.players);
        while self.work(&mut decider, cancel) {}
    }

    /// Makes one decision, and says whether there was one to make.
    pub fn step(&self, cancel: &AtomicBool) -> bool {
        self.work(&mut Decider::new(&self.0.story, &self.0.players), cancel)
    }

    fn work(&self, decider: &mut Decider, cancel: &AtomicBool) -> bool {
        let moment = &self.0;
        moment.interrupt.store(false, SeqCst);
        if moment.is_past.load(SeqCst) || cancel.load(SeqCst) {
            return false;
        }
        let mut budget = Budget::new(u64::MAX, cancel).or_until(&moment.interrupt);
        let is_open = |index: &usize| moment.choices.get(*index).is_some_and(Choice::is_undecided);
        let urgent = Some(moment.urgent.load(SeqCst)).filter(is_open);
        if urgent.is_none() && moment.course == PlanStatus::Pending {
            // The other choices are weighed in the next moment, against the plan that this finds.
            let is_wanted = locked(&moment.replanned).is_none();
            if is_wanted
                && let Ok(course) = decider.replan(&moment.facts, &moment.seen, &mut budget)
            {
                *locked(&moment.replanned) = Some(course);
            }
            return is_wanted;
        }
        let Some(index) = urgent.or_else(|| (0..moment.choices.len()).find(is_open)) else {
            return false;
        };
        moment.in_progress.store(index, SeqCst);
        // A decision that was interrupted is taken up again.
        let _ = moment.decide(&moment.choices[index], decider, &mut budget);
        true
    }
}
