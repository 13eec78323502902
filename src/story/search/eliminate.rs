//! Shortens a plan without searching: leaves out a step, and sees whether the rest can be made to
//! work.

use rustc_hash::FxHashMap;

use super::{Problem, adds};
use crate::story::{ActId, Budget, Condition, FactId, Facts, Halt, Literal};

/// With more steps than this put off, an attempt is unlikely to work out.
const MAX_POSTPONED: usize = 8;

/// For each step, a literal of the goal that no later step can bring about.
fn last_chances(problem: Problem, acts: &[ActId]) -> Vec<Option<Literal>> {
    let mut is_open = FxHashMap::default();
    for part in problem.solver.goal.conjuncts() {
        if let Condition::Is(literal) = part {
            is_open.insert(*literal, true);
        }
    }
    let mut chances = vec![None; acts.len()];
    for (act, chance) in acts.iter().zip(&mut chances).rev() {
        let literals = problem.task.act(*act).literals();
        *chance = literals.filter(|literal| is_open.remove(literal).is_some()).last();
    }
    chances
}

/// Drops each step, with the later ones that then become impossible, if the goal is still reached.
/// `acts` is a plan throughout, also when the budget runs out.
pub fn drop_needless(
    problem: Problem,
    acts: &mut Vec<ActId>,
    budget: &mut Budget,
) -> Result<(), Halt> {
    let task = problem.task;
    loop {
        let (length, mut before, mut at) = (acts.len(), problem.start.clone(), 0);
        let mut chances = last_chances(problem, acts);
        while at < acts.len() {
            let (mut facts, mut rest) = (before.clone(), Vec::new());
            for (step, id) in acts.iter().enumerate().skip(at) {
                budget.work(8)?;
                if step > at && task.act(*id).precondition.holds(&facts) {
                    budget.work(problem.state_work() / 4)?;
                    facts = task.act(*id).apply(&facts);
                    rest.push(*id);
                } else if chances[step].is_some_and(|goal| !facts.has(goal)) {
                    break;
                }
            }
            if problem.solver.goal.holds(&facts) {
                acts.splice(at.., rest);
                chances = last_chances(problem, acts);
            } else {
                before = task.act(acts[at]).apply(&before);
                at += 1;
            }
        }
        if acts.len() == length {
            return Ok(());
        }
    }
}

/// Drops each step if the others can make up for it, by coming later or earlier or by giving way to
/// another act with the same purpose. That removes detours, and joins two visits to one place.
pub fn drop_detours(
    problem: Problem,
    acts: &mut Vec<ActId>,
    budget: &mut Budget,
) -> Result<(), Halt> {
    let costs = &problem.solver.costs;
    // It goes round the plan, until a whole round has gained nothing.
    let (mut at, mut failures) = (0, 0);
    while failures < acts.len() {
        let (steps, chances) = (Step::all(problem, acts), last_chances(problem, acts));
        let mut states = vec![problem.first_state()];
        for (step, act) in acts.iter().enumerate() {
            budget.work(problem.state_work())?;
            states.push(problem.after(&states[step], *act));
        }
        let plan = Original { problem, steps: &steps, states: &states };
        while failures < acts.len() {
            at = (at + acts.len() - 1) % acts.len();
            failures += 1;
            if chances[at].is_some_and(|goal| !states[at].has(goal)) {
                continue;
            }
            let is_cheaper = |other: &Vec<ActId>| costs.total(other) < costs.total(acts);
            if let Some(cheaper) = plan.without(at, budget)?.filter(is_cheaper) {
                (*acts, failures) = (cheaper, 0);
                break;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Step {
    act: ActId,
    /// Of the facts that it adds, the one that the fewest acts do.
    purpose: Option<FactId>,
}

impl Step {
    fn all(problem: Problem, acts: &[ActId]) -> Vec<Self> {
        let makers = |fact: &FactId| problem.solver.makers[*fact].len();
        let purpose = |act| {
            let added = adds(problem.task.act(act)).filter(|fact| makers(fact) > 0);
            added.min_by_key(makers)
        };
        acts.iter().map(|act| Self { act: *act, purpose: purpose(*act) }).collect()
    }
}

/// The plan that is being shortened.
struct Original<'a> {
    problem: Problem<'a>,
    steps: &'a [Step],
    /// Before each step, and at the end.
    states: &'a [Facts],
}

impl Original<'_> {
    /// First lets the steps that needed the dropped one wait, and then moves them forward instead.
    fn without(&self, dropped: usize, budget: &mut Budget) -> Result<Option<Vec<ActId>>, Halt> {
        let mut stranded = Vec::new();
        if let Some(acts) = self.replay(dropped, dropped, &[], &mut stranded, budget)? {
            return Ok(Some(acts));
        } else if stranded.is_empty() {
            return Ok(None);
        }
        // The latest earlier state in which the first of them is possible.
        let mut first = None;
        for at in (0..dropped).rev() {
            if self.act_for(self.steps[stranded[0]], &self.states[at], budget)?.is_some() {
                first = Some(at);
                break;
            }
        }
        let Some(first) = first else { return Ok(None) };
        self.replay(dropped, first, &stranded, &mut Vec::new(), budget)
    }

    /// Plays the plan from the step `first` on, without `dropped`. The `early` steps, and any that
    /// is impossible in its turn, happen as soon as they can. `stranded` gets the first run of steps
    /// that had to wait.
    fn replay(
        &self,
        dropped: usize,
        first: usize,
        early: &[usize],
        stranded: &mut Vec<usize>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<ActId>>, Halt> {
        let originals = |steps: &[Step]| steps.iter().map(|step| step.act).collect::<Vec<_>>();
        let (mut facts, mut done) = (self.states[first].clone(), Vec::new());
        let (mut waiting, mut is_first_run) = (early.to_vec(), true);
        let last_moved = early.last().copied().unwrap_or(dropped);
        for at in first..=self.steps.len() {
            let mut index = 0;
            while let Some(step) = waiting.get(index) {
                index += 1;
                if let Some(act) = self.act_for(self.steps[*step], &facts, budget)? {
                    facts = self.problem.after(&facts, act);
                    done.push(act);
                    waiting.remove(index - 1);
                    index = 0;
                }
            }
            let is_rejoined = at > last_moved && facts == self.states[at];
            if is_rejoined || (at == self.steps.len() && self.problem.solver.goal.holds(&facts)) {
                let (before, after) =
                    (originals(&self.steps[..first]), originals(&self.steps[at..]));
                return Ok(Some([before, done, after].concat()));
            } else if waiting.len() > MAX_POSTPONED {
                break;
            }
            let Some(step) = self.steps.get(at).filter(|_| at != dropped && !early.contains(&at))
            else {
                continue;
            };
            budget.work(self.problem.state_work() / 3)?;
            let act = self.problem.task.act(step.act);
            let is_served = step.purpose.is_some_and(|fact| facts.has(Literal::new(fact, true)));
            if is_served && !act.precondition.holds(&facts) {
                is_first_run = false;
            } else if let Some(act) = self.act_for(*step, &facts, budget)? {
                facts = self.problem.after(&facts, act);
                done.push(act);
                is_first_run &= act == step.act;
            } else {
                waiting.push(at);
                stranded.extend(is_first_run.then_some(at));
            }
        }
        Ok(None)
    }

    /// The step's own act if it is possible, or else the cheapest possible one with its purpose.
    fn act_for(
        &self,
        step: Step,
        facts: &Facts,
        budget: &mut Budget,
    ) -> Result<Option<ActId>, Halt> {
        let Problem { solver, task, banned, .. } = self.problem;
        let is_possible = |act: &ActId| task.act(*act).precondition.holds(facts);
        if is_possible(&step.act) {
            return Ok(Some(step.act));
        }
        let makers = step.purpose.map_or(&[][..], |fact| &solver.makers[fact]);
        budget.work(4 + 3 * makers.len())?;
        let possible = makers.iter().copied().filter(is_possible);
        Ok(possible
            .filter(|act| !banned.contains(*act as usize))
            .min_by_key(|act| solver.costs.of(*act)))
    }
}
