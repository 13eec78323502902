//! Makes an [`Explanation`]. It works on copies, so asking changes no decision.

use std::collections::BTreeSet;

use super::{
    ActorActivity, ConditionCheck, ConditionKind, ConsideredBehavior, EvaluatedExpr,
    ExplainedParameter, Explanation, GoalLevel, Planner, RetrievalResult, Status,
    assignments::JobLink,
    snapshot::{self, DecisionSnapshot},
    strongest,
    tree::{Attempt, GoalNode, Job, Work},
    visitor::TreeVisitor,
};
use crate::{
    game::{Call, Context, Expr, Name, ParamType, State, Tick, controls::Skill},
    library::{Behavior, Case, CaseTask, Id, Library, Situation, Task},
};

impl Planner {
    /// `state` is that of the last tick.
    pub fn explain(&self, actor: &Name, state: &State) -> Explanation {
        let mut explanation = Explanation {
            actor: actor.clone(),
            activity: ActorActivity::Unassigned,
            chain: Vec::new(),
            alongside: Vec::new(),
            inputs: self.library.has_controls.then(|| self.inputs(actor).to_vec()),
            route: self.route(actor).to_vec(),
            unstarted: Vec::new(),
        };
        let (tick, assignments) =
            (Tick::new(self.shared.time.unwrap_or(0.0), state.clone()), &self.shared.assignments);
        let channels = (1..)
            .map(|channel| assignments.on(channel))
            .take_while(|part| !std::ptr::eq(*part, assignments));
        let chains: Vec<&[JobLink]> =
            [assignments].into_iter().chain(channels).map(|part| part.chain(actor)).collect();
        for agent in self.agents.iter().filter(|agent| agent.root.status == Status::Running) {
            let actors = agent.actors.among(&Context::new(&self.library().game, state));
            let Some(entity) = actors.iter().copied().find(|entity| entity.id == *actor) else {
                continue;
            };
            let (mut shared, mut backoff, mut spent) =
                (self.shared.clone(), agent.backoff.clone(), Vec::new());
            let mut visitor = TreeVisitor::new(
                &self.library,
                &tick,
                &actors,
                &mut shared,
                &mut backoff,
                &mut spent,
            );
            if explanation.activity == ActorActivity::Unassigned {
                explanation.activity =
                    assignments.doing(actor).map_or(ActorActivity::Idle, |doing| {
                        ActorActivity::Lingering(doing.action.clone())
                    });
            }
            for links in chains
                .iter()
                .filter(|links| links.first().is_some_and(|link| link.ticket == agent.ticket))
            {
                let jobs = agent.root.along(&links[1..]);
                if matches!(explanation.activity, ActorActivity::Acting(_)) {
                    explanation.alongside.extend(
                        jobs.last().and_then(|(node, index, job)| visitor.level(node, index, job)),
                    );
                    continue;
                }
                explanation.chain.clear();
                for (node, index, job) in jobs {
                    explanation.chain.extend(visitor.level(node, index, job));
                    match job.work {
                        Work::Action => {
                            explanation.activity = ActorActivity::Acting(job.call.clone())
                        }
                        Work::Wait { until } => {
                            explanation.activity = ActorActivity::Pausing { until }
                        }
                        Work::Goal(_) | Work::Stored => {}
                    }
                }
            }
            if !assignments.is_reserved(actor) {
                let link = JobLink { ticket: agent.ticket, ..JobLink::default() };
                explanation.unstarted.extend(visitor.unstarted(link, &agent.root, entity));
            }
        }
        if assignments.is_reserved(actor) {
            explanation.activity = ActorActivity::TakenOver;
        }
        explanation
    }
}

impl GoalNode {
    /// The jobs that these links lead down through, each with its goal and the index of its step.
    pub(super) fn along<'a>(
        &'a self,
        links: &'a [JobLink],
    ) -> impl Iterator<Item = (&'a Self, usize, &'a Job)> {
        let mut next = Some(self);
        links.iter().map_while(move |link| {
            let node = next?;
            let job = node.jobs().find(|job| job.ticket == link.ticket)?;
            next = job.node();
            Some((node, link.step, job))
        })
    }
}

impl TreeVisitor<'_> {
    fn level(&self, node: &GoalNode, index: usize, job: &Job) -> Option<GoalLevel> {
        let (library, attempt) = (&*self.library.source, node.attempt.as_ref()?);
        let behavior = &self.library.behaviors[attempt.behavior_index].source;
        let step = behavior.steps.get(index)?;
        let actor = job.actor.as_ref().and_then(|actor| self.actor(actor));
        let at_start = job
            .snapshot
            .clone()
            .filter(|_| !self.library.behaviors[attempt.behavior_index].continuous[index]);
        let snapshot = at_start.unwrap_or_else(|| self.take_snapshot(node, actor));
        let (context, params) =
            (snapshot.context(library), step.task.params(&library.game).unwrap_or_default());
        let action =
            if let Task::Action(name) = &step.task { library.game.action(name) } else { None };
        let pull = step
            .args
            .first()
            .filter(|_| action.is_some_and(|action| action.skill == Some(Skill::Steer)));
        let numbers =
            params.iter().zip(&step.args).filter(|(param, _)| param.kind == ParamType::Number);
        let formulas = numbers.filter(|(_, arg)| arg.description.contains(Expr::is_sum));
        let lesson = snapshot.lesson(library, step, &node.goal);
        let retrieval = attempt.snapshot.clone().unwrap_or_else(|| self.take_snapshot(node, None));
        Some(GoalLevel {
            goal: Call::clone(&node.goal),
            behavior: behavior.id,
            considered: self.considered(node, attempt, &retrieval),
            step: step.id,
            statement: strongest::statement(step),
            adapted: job.call.clone(),
            forced: job.forced.as_deref().cloned(),
            time: snapshot.now,
            parameters: ExplainedParameter::all(library, step, &job.call.args, lesson.as_ref()),
            pulls: pull
                .map(|pull| EvaluatedExpr::of_terms(&context, &pull.description))
                .unwrap_or_default(),
            formulas: formulas
                .map(|(param, arg)| {
                    (param.name.clone(), EvaluatedExpr::of(&context, &arg.description))
                })
                .collect(),
            checks: snapshot.checks(library, step, &job.call.args),
            nearest_moment: lesson,
        })
    }

    fn considered(
        &self,
        node: &GoalNode,
        attempt: &Attempt,
        snapshot: &DecisionSnapshot,
    ) -> Vec<ConsideredBehavior> {
        let (context, behaviors) =
            (snapshot.context(&self.library.source), &self.library.behaviors);
        let situation = Situation::of(&context);
        let consider = |index: &usize| {
            let behavior = &behaviors[*index];
            let source = &behavior.source;
            let standing = match behavior.entry.as_ref() {
                _ if *index == attempt.behavior_index => RetrievalResult::Chosen,
                _ if node.tried.contains(index) => RetrievalResult::Failed,
                _ if !behavior.is_for(context.actor.filter(|_| node.actor.is_some())) => {
                    RetrievalResult::OtherActor
                }
                Some(condition) if !context.holds(condition) => RetrievalResult::Barred,
                _ if behavior.preference(&context)
                    < behaviors[attempt.behavior_index].preference(&context) =>
                {
                    RetrievalResult::LessSuited
                }
                _ => RetrievalResult::Outscored,
            };
            let conditions = [
                (ConditionKind::Precondition, &source.precondition),
                (ConditionKind::Preference, &source.suits),
                (ConditionKind::Alive, &source.alive),
            ];
            let likeness = |case: &Id| {
                Some((*case, self.case_situation(source, *case)?.similarity(&situation)))
            };
            let mut cases: Vec<(Id, f64)> = source.cases.iter().filter_map(likeness).collect();
            cases.sort_by(|a, b| b.1.total_cmp(&a.1));
            let experience = behavior.experience(&situation);
            let (similarity, record) = (experience.similarity, experience.success_rate());
            let checks = ConditionCheck::all(&context, conditions);
            ConsideredBehavior {
                behavior: source.id,
                result: standing,
                similarity,
                success_rate: record,
                score: similarity * record,
                checks,
                cases,
            }
        };
        let mut considered: Vec<ConsideredBehavior> =
            self.library.behaviors_for(&node.goal.name).iter().map(consider).collect();
        considered.sort_by(|a, b| a.result.cmp(&b.result).then(b.score.total_cmp(&a.score)));
        considered
    }

    /// Where a case began, as the learner noted it for retrieval: with its actor, if it had only
    /// one.
    fn case_situation(&self, behavior: &Behavior, case: Id) -> Option<Situation> {
        let library = &*self.library.source;
        let case = library.case(case)?;
        let mut actors = actors_of(library, case);
        let actor =
            actors.next().filter(|first| !behavior.team || actors.all(|other| other == *first));
        snapshot::situation_at(library, &case.start, Some(&case.goal), actor)
    }
}

/// The actor of each action in a case and its subgoals.
fn actors_of<'a>(library: &'a Library, case: &'a Case) -> impl Iterator<Item = &'a Name> {
    // An edited file could make a case part of itself.
    let (mut pending, mut seen): (Vec<_>, _) =
        (case.steps.iter().map(|step| &step.deed).collect(), BTreeSet::new());
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                CaseTask::Action(action) => return Some(&action.actor),
                CaseTask::Subgoal { case, .. } => {
                    let part = library.case(*case).filter(|part| seen.insert(part.id));
                    pending.extend(
                        part.into_iter().flat_map(|part| &part.steps).map(|step| &step.deed),
                    );
                }
            }
        }
    })
}
