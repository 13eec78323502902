//! Finds pairs of facts that never hold together (Haslum and Geffner's h²), and from them the acts
//! that no plan can have.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{Problem, adds, certain, needed_facts};
use crate::story::{Act, ActId, Budget, Condition, FactId, Halt, Literal};

pub struct Mutexes {
    /// For each fact, those that may hold together with it. It is among them if it may hold at all.
    companions: Vec<FixedBitSet>,
}

/// The facts that an act certainly needs and removes, and those that it may add.
struct Outline {
    needs: SmallVec<[FactId; 4]>,
    removes: SmallVec<[FactId; 4]>,
    adds: SmallVec<[FactId; 4]>,
}

impl Outline {
    fn of(act: &Act) -> Self {
        Self {
            needs: needed_facts(&act.precondition).collect(),
            removes: certain(act).filter(|it| !it.holds()).map(Literal::fact).collect(),
            adds: adds(act).collect(),
        }
    }
}

impl Mutexes {
    /// Takes a condition to ask only for the facts that it certainly needs, so it may miss a pair.
    pub fn new(problem: Problem, budget: &mut Budget) -> Result<Self, Halt> {
        let (task, count) = (problem.task, problem.task.fact_count());
        let words = count.div_ceil(64);
        budget.spend(count * words / 16)?;
        let mut reached = FixedBitSet::with_capacity(count);
        let mut pairs = Self { companions: vec![reached.clone(); count] };
        reached.extend(problem.start.iter().map(|fact| fact as usize));
        for fact in reached.ones() {
            pairs.companions[fact].clone_from(&reached);
        }
        let acts: Vec<Outline> = problem.acts().map(|act| Outline::of(task.act(act))).collect();
        // An act is looked at again only if one of its needs has gained a companion since.
        let (mut changed_at, mut tried_at) = (vec![1; count], vec![0; acts.len()]);
        let (mut after, mut gained, mut time) = (reached.clone(), reached.clone(), 1_u64);
        loop {
            let before = time;
            for (Outline { needs, removes, adds }, tried_at) in acts.iter().zip(&mut tried_at) {
                budget.work(2 + needs.len())?;
                let latest = needs.iter().map(|need| changed_at[*need as usize]).max();
                if latest.unwrap_or(time) <= std::mem::replace(tried_at, time)
                    || !needs.iter().all(|need| pairs.allows(*need, needs.iter().copied()))
                {
                    continue;
                }
                budget.work(20 + needs.len().pow(2) + words * (needs.len() + adds.len()) / 4)?;
                after.clone_from(&reached);
                for need in needs {
                    after.intersect_with(&pairs.companions[*need as usize]);
                }
                for fact in removes {
                    after.remove(*fact as usize);
                }
                for fact in adds {
                    after.insert(*fact as usize);
                }
                for added in adds.iter().map(|fact| *fact as usize) {
                    reached.insert(added);
                    if after.is_subset(&pairs.companions[added]) {
                        continue;
                    }
                    gained.clone_from(&after);
                    gained.difference_with(&pairs.companions[added]);
                    budget.work(words + 2 * gained.count_ones(..))?;
                    time += 1;
                    pairs.companions[added].union_with(&gained);
                    for other in gained.ones() {
                        pairs.companions[other].insert(added);
                        (changed_at[added], changed_at[other]) = (time, time);
                    }
                }
            }
            if time == before {
                return Ok(pairs);
            }
        }
    }

    /// Whether `fact` may hold together with each of the `others`.
    pub fn allows(&self, fact: FactId, others: impl IntoIterator<Item = FactId>) -> bool {
        others.into_iter().all(|other| self.companions[fact as usize].contains(other as usize))
    }

    pub fn may_hold(&self, condition: &Condition) -> bool {
        needed_facts(condition).all(|fact| self.allows(fact, needed_facts(condition)))
    }

    /// Whether `fact` is false just before or just after an act.
    pub fn interferes(&self, act: &Act, fact: FactId) -> bool {
        !self.allows(fact, needed_facts(&act.precondition))
            || certain(act).any(|literal| match literal.holds() {
                true => !self.allows(fact, [literal.fact()]),
                false => literal.fact() == fact && adds(act).all(|added| added != fact),
            })
    }

    /// The acts that are ever possible, and do not put the goal out of reach for good.
    pub fn useful_acts(&self, problem: Problem, budget: &mut Budget) -> Result<FixedBitSet, Halt> {
        let task = problem.task;
        let mut useful = FixedBitSet::with_capacity(task.acts.len());
        let mut is_permanent = vec![true; task.fact_count()];
        for id in problem.acts().filter(|act| self.may_hold(&task.act(*act).precondition)) {
            useful.insert(id as usize);
            for literal in task.act(id).literals().filter(|literal| !literal.holds()) {
                is_permanent[literal.fact() as usize] = false;
            }
        }
        let mut goals: Vec<FactId> = needed_facts(&problem.solver.goal).collect();
        let permanent = |id: ActId| {
            let added = certain(task.act(id)).filter(|it| it.holds()).map(Literal::fact);
            added.filter(|fact| is_permanent[*fact as usize])
        };
        for id in problem.acts() {
            budget.work(30 + permanent(id).count() * goals.len())?;
            if permanent(id).any(|fact| !self.allows(fact, goals.iter().copied())) {
                useful.remove(id as usize);
            }
        }
        goals.retain(|goal| {
            is_permanent[*goal as usize] && !problem.start.has(Literal::new(*goal, true))
        });
        // If one permanent goal keeps another from being made, the other comes first. An act that
        // makes the later one, and cannot follow the earlier, is then of no use.
        let precludes = |fact, act| !self.allows(fact, needed_facts(&task.act(act).precondition));
        loop {
            let count = useful.count_ones(..);
            for early in &goals {
                let mut makers = problem.solver.makers[*early].to_vec();
                makers.retain(|act| useful.contains(*act as usize));
                budget.work(8 * goals.len() + makers.len())?;
                for late in goals.iter().filter(|late| *late != early) {
                    let is_blocked = |act: &ActId| {
                        precludes(*late, *act) && adds(task.act(*act)).all(|it| it != *late)
                    };
                    if makers.iter().all(is_blocked) {
                        budget.work(8 * (makers.len() + problem.solver.makers[*late].len()))?;
                        for act in &problem.solver.makers[*late] {
                            if precludes(*early, *act) && permanent(*act).any(|it| it == *late) {
                                useful.remove(*act as usize);
                            }
                        }
                    }
                }
            }
            if useful.count_ones(..) == count {
                return Ok(useful);
            }
        }
    }
}
