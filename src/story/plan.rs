//! A partial-order plan, made by taking from a sequence all the order that it does not need.

use std::{collections::BTreeSet, sync::Arc};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::{ActId, Condition, Facts, KnownPlans, Literal, Plot, Reason, Task};

/// A step brings about a literal that a later one needs, and nothing may undo it between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// `None` is the present.
    pub from: Option<usize>,
    /// `None` is the ending.
    pub to: Option<usize>,
    pub literal: Literal,
}

/// A partial-order plan: steps, the causal links between them, and the orderings that protect the
/// links.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// In one of the orders that are allowed.
    pub steps: Vec<ActId>,
    pub links: Vec<Link>,
    /// Pairs of an earlier and a later step. None follows from the others.
    pub orderings: Vec<(usize, usize)>,
    /// As in [`Plot`].
    pub reasons: Vec<Vec<Reason>>,
    pub known: Arc<KnownPlans>,
}

impl Plan {
    /// The steps must lead from `start` to the goal.
    pub fn new(task: &Task, start: &Facts, goal: &Condition, plot: impl Into<Plot>) -> Self {
        let Plot { steps, reasons, known } = plot.into();
        let mut states = vec![start.clone()];
        let mut makers: FxHashMap<Literal, Vec<(usize, &Condition)>> = FxHashMap::default();
        for (step, act) in steps.iter().map(|act| task.act(*act)).enumerate() {
            states.push(act.apply(&states[step]));
            for change in &act.changes {
                for it in &change.literals {
                    makers.entry(*it).or_default().push((step, &change.when));
                }
            }
        }
        let mut linker = Linker {
            states,
            makers,
            needs: BTreeSet::new(),
            open: Vec::new(),
            before: BTreeSet::new(),
        };
        linker.need(goal, steps.len());
        for (step, act) in steps.iter().enumerate() {
            linker.need(&task.act(*act).precondition, step);
        }
        let each_reason = || {
            reasons.iter().enumerate().flat_map(|(step, it)| it.iter().map(move |it| (step, it)))
        };
        // A step that gives an intention is linked to the steps that serve it.
        for (step, reason) in each_reason() {
            let intends = Literal::new(reason.intention(task).fact, true);
            if linker.since(intends, step) > 0 {
                linker.need(&Condition::Is(intends), step);
            }
        }
        let mut links = Vec::new();
        while let Some((step, literal)) = linker.open.pop() {
            let from = linker.link(step, literal);
            links.push(Link { from, to: (step < steps.len()).then_some(step), literal });
        }
        links.sort_unstable();
        // All else that a reason rests on only orders the steps.
        for (step, reason) in each_reason() {
            linker.need(&reason.intention(task).openness(), step);
            if !reason.undone(&steps[step..]).is_empty() {
                let premises = reason.premises(task, &linker.states[step]);
                linker.need(&Condition::all(premises.into_iter().map(Condition::Is)), step);
            }
        }
        while let Some((step, literal)) = linker.open.pop() {
            linker.link(step, literal);
        }
        Self { orderings: reduced(steps.len(), &linker.before), steps, links, reasons, known }
    }

    pub fn plot(&self) -> Plot {
        Plot { steps: self.steps.clone(), reasons: self.reasons.clone(), known: self.known.clone() }
    }

    /// The characters' plans that are not carried out: the last step that each takes, its reason, and
    /// the steps that then never happen.
    pub fn thwarted(&self) -> Vec<(usize, &Reason, Vec<ActId>)> {
        let mut thwarted = Vec::new();
        for (step, reasons) in self.reasons.iter().enumerate() {
            for reason in reasons {
                let goes_on = (step + 1..self.steps.len()).any(|later| {
                    reason.plan.contains(&self.steps[later])
                        && self.reasons[later].iter().any(|it| {
                            it.intention == reason.intention
                                && !it.undone(&self.steps[later..]).is_empty()
                        })
                });
                let undone = reason.undone(&self.steps[step..]);
                thwarted.extend((!goes_on && !undone.is_empty()).then_some((step, reason, undone)));
            }
        }
        thwarted
    }

    pub fn reasons_for(&self, step: usize) -> &[Reason] {
        self.reasons.get(step).map_or(&[], Vec::as_slice)
    }

    /// The steps that wait for no other.
    pub fn ready(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|step| self.orderings.iter().all(|(_, later)| later != step))
    }

    /// The links that span the present.
    pub fn spanning(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().take_while(|link| link.from.is_none())
    }

    /// For each step, the length of the longest chain of steps that must come before it.
    pub fn depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.steps.len()];
        for (earlier, later) in &self.orderings {
            depths[*later] = depths[*later].max(depths[*earlier] + 1);
        }
        depths
    }
}

/// Finds the causal links and orderings of a sequence of steps.
struct Linker<'a> {
    /// Before each step, and at the end.
    states: Vec<Facts>,
    /// For each literal, the steps that may bring it about, and when they do.
    makers: FxHashMap<Literal, Vec<(usize, &'a Condition)>>,
    needs: BTreeSet<(usize, Literal)>,
    /// The needs that have no link yet.
    open: Vec<(usize, Literal)>,
    before: BTreeSet<(usize, usize)>,
}

impl<'a> Linker<'a> {
    fn makers(&self, literal: Literal) -> &[(usize, &'a Condition)] {
        self.makers.get(&literal).map_or(&[], Vec::as_slice)
    }

    /// The first state from which a literal holds without a break until `step`.
    fn since(&self, literal: Literal, step: usize) -> usize {
        self.states[..step].iter().rposition(|facts| !facts.has(literal)).map_or(0, |last| last + 1)
    }

    fn reasons(&self, condition: &Condition, step: usize) -> Vec<Literal> {
        let orderings = |literal: Literal| {
            usize::from(self.since(literal, step) > 0) + self.makers(!literal).len()
        };
        condition.reasons(&self.states[step], &orderings)
    }

    /// Makes sure that a condition comes out at `step` as it does in the sequence.
    fn need(&mut self, condition: &Condition, step: usize) {
        for literal in self.reasons(condition, step) {
            if self.needs.insert((step, literal)) {
                self.open.push((step, literal));
            }
        }
    }

    /// Keeps the change by which `step` brings about a literal, and says whether there is one.
    fn keep_making(&mut self, literal: Literal, step: usize) -> bool {
        let facts = &self.states[step];
        let when = self
            .makers(literal)
            .iter()
            .find(|(maker, when)| *maker == step && when.holds(facts))
            .copied();
        when.map(|(_, when)| self.need(when, step)).is_some()
    }

    /// Finds the step that supplies a need, and keeps every step that could undo it out of the way.
    fn link(&mut self, user: usize, literal: Literal) -> Option<usize> {
        let first = self.since(literal, user);
        let maker = first.checked_sub(1);
        if let Some(maker) = maker {
            self.keep_making(literal, maker);
            self.before.insert((maker, user));
        }
        for (threat, when) in
            self.makers(!literal).to_vec().into_iter().filter(|(threat, _)| *threat != user)
        {
            let happens = when.holds(&self.states[threat]);
            let is_sure =
                |reason: &Literal| self.states[0].has(*reason) && self.makers(!*reason).is_empty();
            let never_happens = !happens && self.reasons(when, threat).iter().all(is_sure);
            if Some(threat) == maker && literal.holds() {
                // A step that both adds and removes a fact leaves it true, so it is no threat.
            } else if never_happens || (first.saturating_sub(1)..user).contains(&threat) {
                if happens {
                    self.keep_making(literal, threat);
                } else {
                    self.need(when, threat);
                }
            } else if threat > user {
                self.before.insert((user, threat));
            } else if let Some(maker) = maker {
                self.before.insert((threat, maker));
            }
        }
        maker
    }
}

/// The orderings between steps that do not follow from others, in ascending order.
fn reduced(count: usize, before: &BTreeSet<(usize, usize)>) -> Vec<(usize, usize)> {
    let mut after = vec![FixedBitSet::new(); count];
    let mut kept = Vec::new();
    for earlier in (0..count).rev() {
        let mut reached = FixedBitSet::with_capacity(count);
        for (_, later) in before.range((earlier, 0)..(earlier, count)) {
            if !reached.put(*later) {
                reached.union_with(&after[*later]);
                kept.push((earlier, *later));
            }
        }
        after[earlier] = reached;
    }
    kept.sort_unstable();
    kept
}
