//! What all searches for reasons in one story share.

use std::sync::{Arc, OnceLock, atomic::AtomicBool};

use super::relevance::{Breadth, Relevance};
use crate::{
    game::limits,
    story::{
        ActId, Budget, Condition, Diagnostic, Facts, Halt, Intention, Literal, Solver, Task,
        pddl::ObjectId,
    },
};

/// The analysis of a task's intentions, for one set of players.
#[derive(Debug)]
pub struct Motives {
    /// For each of [`Breadth::ANALYSED`].
    relevance: Arc<[Relevance; 2]>,
    /// They need no reasons.
    players: Vec<ObjectId>,
    heuristics: [OnceLock<Heuristics>; 2],
}

/// The relaxed tasks that guide the searches. Each is made when it is first needed.
#[derive(Debug)]
struct Heuristics {
    /// The task in which an act also needs each agent to have an unmet goal that it can serve.
    motivated: Task,
    ending: OnceLock<Options>,
    /// For each intention, by its agent's own acts and by anyone's.
    goals: Vec<[OnceLock<Options>; 2]>,
}

/// The acts that one search may take, and its heuristic.
#[derive(Debug)]
pub struct Options {
    pub acts: Vec<ActId>,
    pub solver: Solver,
}

impl Options {
    fn new(task: &Task, goal: Condition, acts: Vec<ActId>) -> Self {
        Self { solver: Solver::new(task, goal, |act| acts.binary_search(&act).is_ok()), acts }
    }
}

impl Intention {
    /// Whether its agent has it, and its goal is not met.
    pub fn is_open(&self, facts: &Facts) -> bool {
        facts.has(Literal::new(self.fact, true)) && !self.goal.holds(facts)
    }

    /// The condition of [`Self::is_open`].
    pub fn openness(&self) -> Condition {
        Condition::all([Condition::Is(Literal::new(self.fact, true)), self.goal.negated()])
    }
}

impl Motives {
    /// `None` for a task whose characters need no reasons.
    pub fn new(
        task: &Task,
        may_use: impl Fn(ActId) -> bool,
        cancel: &AtomicBool,
    ) -> Result<Option<Self>, Diagnostic> {
        let intends = task.pddl.predicates.iter().find(|predicate| predicate.modal.is_some());
        let Some(intends) = intends.filter(|_| task.pddl.is_intentional()) else { return Ok(None) };
        let budget = &mut Budget::new(limits::GROUNDING.max as u64, cancel);
        let [narrow, wide] = Breadth::ANALYSED.map(|it| Relevance::new(task, it, &may_use, budget));
        let relevance = narrow.and_then(|narrow| Ok(Arc::new([narrow, wide?])));
        let relevance = relevance.map_err(|halt| match halt {
            Halt::Cancelled => intends.span.error("the reading was cancelled"),
            Halt::GaveUp => intends.span.error(format!(
                "matching {} intentions with {} actions takes the story over the limit of {}",
                task.intentions.len(),
                task.acts.len(),
                limits::GROUNDING
            )),
        })?;
        Ok(Some(Self { relevance, players: Vec::new(), heuristics: Default::default() }))
    }

    #[must_use]
    pub fn with_players(&self, players: &[ObjectId]) -> Self {
        let relevance = self.relevance.clone();
        Self { relevance, players: players.into(), heuristics: Default::default() }
    }

    /// The same, where one more character needs no reasons.
    pub(super) fn also_excusing(&self, character: ObjectId) -> Self {
        self.with_players(&[&self.players[..], &[character]].concat())
    }

    pub(super) fn view<'a>(&'a self, task: &'a Task, breadth: Breadth) -> MotiveView<'a> {
        let relevance = &self.relevance[breadth.analysis()];
        MotiveView { task, breadth, relevance, motives: self }
    }
}

/// The analysis at one breadth, together with its task.
#[derive(Clone, Copy)]
pub struct MotiveView<'a> {
    pub task: &'a Task,
    pub breadth: Breadth,
    pub relevance: &'a Relevance,
    motives: &'a Motives,
}

impl<'a> MotiveView<'a> {
    /// The agents of an act who are not players.
    pub fn reasoners(self, act: ActId) -> impl Iterator<Item = ObjectId> + 'a {
        let agents = self.task.act(act).agents.iter().copied();
        agents.filter(move |agent| !self.motives.players.contains(agent))
    }

    /// The agent's open intentions that the act may serve.
    pub fn open_intentions(
        self,
        facts: &Facts,
        act: ActId,
        agent: ObjectId,
    ) -> impl Iterator<Item = usize> {
        let served = self.relevance.served(act, agent).iter().copied();
        served.filter(move |id| self.task.intentions[*id].is_open(facts))
    }

    /// Whether it is possible, and each agent has an open intention that it may serve.
    pub fn may_happen(self, facts: &Facts, act: ActId) -> bool {
        let has_motive = |agent| self.open_intentions(facts, act, agent).next().is_some();
        self.task.act(act).precondition.holds(facts) && self.reasoners(act).all(has_motive)
    }

    fn heuristics(self) -> &'a Heuristics {
        self.motives.heuristics[self.breadth.analysis()].get_or_init(|| {
            let (task, mut motivated) = (self.task, self.task.clone());
            for (act, id) in motivated.acts.iter_mut().zip(0..) {
                let motives = self.reasoners(id).map(|agent| {
                    let served = self.relevance.served(id, agent).iter();
                    Condition::any(served.map(|it| task.intentions[*it].openness()))
                });
                let own = act.precondition.clone();
                act.precondition = Condition::all([own].into_iter().chain(motives));
            }
            let goals = task.intentions.iter().map(|_| Default::default()).collect();
            Heuristics { motivated, ending: OnceLock::new(), goals }
        })
    }

    /// The task whose preconditions are those of [`Self::may_happen`].
    pub fn motivated(self) -> &'a Task {
        &self.heuristics().motivated
    }

    pub fn toward_ending(self) -> &'a Options {
        self.heuristics().ending.get_or_init(|| {
            let acts = self.relevance.ending.acts.ones().map(|act| act as ActId);
            Options::new(self.motivated(), self.task.goal(), acts.collect())
        })
    }

    /// With `is_alone`, only the acts of which the intention's own character is an agent.
    pub fn toward_goal(self, id: usize, is_alone: bool) -> &'a Options {
        self.heuristics().goals[id][usize::from(is_alone)].get_or_init(|| {
            let Intention { agent, goal, .. } = &self.task.intentions[id];
            let acts = self.relevance.intentions[id].acts.ones().map(|act| act as ActId);
            let acts = acts.filter(|act| !is_alone || self.task.act(*act).agents.contains(agent));
            let task = if is_alone { self.task } else { self.motivated() };
            Options::new(task, goal.clone(), acts.collect())
        })
    }
}
