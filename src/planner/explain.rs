//! Makes an [`Explanation`]. It works on copies, so asking changes no decision.

use std::collections::BTreeSet;

use super::{
    Activity, Check, CheckKind, Considered, Explanation, Level, Parameter, Planner, Reading,
    Standing, Status,
    crew::Link,
    sight::{self, Sight},
    tree::{Attempt, Job, Node, Work},
    urges,
    world::World,
};
use crate::{
    game::{Call, Context, Expr, Name, ParamType, State, Tick, controls::Skill},
    library::{Behavior, Case, Deed, Id, Library, Situation, Task},
};

impl Planner {
    /// `state` is that of the last tick.
    pub fn explain(&self, actor: &Name, state: &State) -> Explanation {
        let mut explanation = Explanation {
            actor: actor.clone(),
            activity: Activity::Unassigned,
            chain: Vec::new(),
            alongside: Vec::new(),
            inputs: self.playbook.has_controls.then(|| self.inputs(actor).to_vec()),
            course: self.course(actor).to_vec(),
            unstarted: Vec::new(),
        };
        let (tick, crew) =
            (Tick::new(self.shared.time.unwrap_or(0.0), state.clone()), &self.shared.crew);
        let channels =
            (1..).map(|channel| crew.on(channel)).take_while(|part| !std::ptr::eq(*part, crew));
        let chains: Vec<&[Link]> =
            [crew].into_iter().chain(channels).map(|part| part.chain(actor)).collect();
        for agent in self.agents.iter().filter(|agent| agent.root.status == Status::Running) {
            let actors = agent.actors.among(&Context::new(&self.library().game, state));
            let Some(entity) = actors.iter().copied().find(|entity| entity.id == *actor) else {
                continue;
            };
            let (mut shared, mut shunned, mut spent) =
                (self.shared.clone(), agent.shunned.clone(), Vec::new());
            let mut world =
                World::new(&self.playbook, &tick, &actors, &mut shared, &mut shunned, &mut spent);
            if explanation.activity == Activity::Unassigned {
                explanation.activity = crew
                    .doing(actor)
                    .map_or(Activity::Idle, |doing| Activity::Lingering(doing.action.clone()));
            }
            for links in chains
                .iter()
                .filter(|links| links.first().is_some_and(|link| link.ticket == agent.ticket))
            {
                let jobs = agent.root.along(&links[1..]);
                if matches!(explanation.activity, Activity::Acting(_)) {
                    explanation.alongside.extend(
                        jobs.last().and_then(|(node, place, job)| world.level(node, place, job)),
                    );
                    continue;
                }
                explanation.chain.clear();
                for (node, place, job) in jobs {
                    explanation.chain.extend(world.level(node, place, job));
                    match job.work {
                        Work::Action => explanation.activity = Activity::Acting(job.call.clone()),
                        Work::Wait { until } => explanation.activity = Activity::Pausing { until },
                        Work::Goal(_) | Work::Stored => {}
                    }
                }
            }
            if !crew.is_reserved(actor) {
                let link = Link { ticket: agent.ticket, ..Link::default() };
                explanation.unstarted.extend(world.unstarted(link, &agent.root, entity));
            }
        }
        if crew.is_reserved(actor) {
            explanation.activity = Activity::TakenOver;
        }
        explanation
    }
}

impl Node {
    /// The jobs that these links lead down through, each with its goal and the place of its step.
    pub(super) fn along<'a>(
        &'a self,
        links: &'a [Link],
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

impl World<'_> {
    fn level(&self, node: &Node, place: usize, job: &Job) -> Option<Level> {
        let (library, attempt) = (&*self.playbook.library, node.attempt.as_ref()?);
        let behavior = &self.playbook.plays[attempt.play].behavior;
        let step = behavior.steps.get(place)?;
        let actor = job.actor.as_ref().and_then(|actor| self.actor(actor));
        let at_start =
            job.sight.clone().filter(|_| !self.playbook.plays[attempt.play].continuous[place]);
        let sight = at_start.unwrap_or_else(|| self.present(node, actor));
        let (context, params) =
            (sight.context(library), step.task.params(&library.game).unwrap_or_default());
        let action =
            if let Task::Action(name) = &step.task { library.game.action(name) } else { None };
        let pull = step
            .args
            .first()
            .filter(|_| action.is_some_and(|action| action.skill == Some(Skill::Steer)));
        let numbers =
            params.iter().zip(&step.args).filter(|(param, _)| param.kind == ParamType::Number);
        let formulas = numbers.filter(|(_, arg)| arg.description.contains(Expr::is_sum));
        let lesson = sight.lesson(library, step, &node.goal);
        let retrieval = attempt.sight.clone().unwrap_or_else(|| self.present(node, None));
        Some(Level {
            goal: Call::clone(&node.goal),
            behavior: behavior.id,
            considered: self.considered(node, attempt, &retrieval),
            step: step.id,
            statement: urges::statement(step),
            adapted: job.call.clone(),
            forced: job.forced.as_deref().cloned(),
            time: sight.now,
            parameters: Parameter::all(library, step, &job.call.args, lesson.as_ref()),
            pulls: pull
                .map(|pull| Reading::of_terms(&context, &pull.description))
                .unwrap_or_default(),
            formulas: formulas
                .map(|(param, arg)| (param.name.clone(), Reading::of(&context, &arg.description)))
                .collect(),
            checks: sight.checks(library, step, &job.call.args),
            lesson,
        })
    }

    fn considered(&self, node: &Node, attempt: &Attempt, sight: &Sight) -> Vec<Considered> {
        let (context, plays) = (sight.context(&self.playbook.library), &self.playbook.plays);
        let situation = Situation::of(&context);
        let consider = |place: &usize| {
            let (play, behavior) = (&plays[*place], &plays[*place].behavior);
            let standing = match play.entry.as_ref() {
                _ if *place == attempt.play => Standing::Chosen,
                _ if node.tried.contains(place) => Standing::Failed,
                _ if !play.is_for(context.actor.filter(|_| node.actor.is_some())) => {
                    Standing::OtherActor
                }
                Some(condition) if !context.holds(condition) => Standing::Barred,
                _ if play.preference(&context) < plays[attempt.play].preference(&context) => {
                    Standing::LessSuited
                }
                _ => Standing::Outscored,
            };
            let conditions = [
                (CheckKind::Precondition, &behavior.precondition),
                (CheckKind::Preference, &behavior.suits),
                (CheckKind::Alive, &behavior.alive),
            ];
            let likeness = |case: &Id| {
                Some((*case, self.case_situation(behavior, *case)?.similarity(&situation)))
            };
            let mut cases: Vec<(Id, f64)> = behavior.cases.iter().filter_map(likeness).collect();
            cases.sort_by(|a, b| b.1.total_cmp(&a.1));
            let experience = play.experience(&situation);
            let (similarity, record) = (experience.similarity, experience.success_rate());
            let checks = Check::all(&context, conditions);
            Considered {
                behavior: behavior.id,
                standing,
                similarity,
                record,
                score: similarity * record,
                checks,
                cases,
            }
        };
        let mut considered: Vec<Considered> =
            self.playbook.ways_to(&node.goal.name).iter().map(consider).collect();
        considered.sort_by(|a, b| a.standing.cmp(&b.standing).then(b.score.total_cmp(&a.score)));
        considered
    }

    /// Where a case began, as the learner noted it for retrieval: with its actor, if it had only one.
    fn case_situation(&self, behavior: &Behavior, case: Id) -> Option<Situation> {
        let library = &*self.playbook.library;
        let case = library.case(case)?;
        let mut actors = actors_of(library, case);
        let actor =
            actors.next().filter(|first| !behavior.team || actors.all(|other| other == *first));
        sight::situation_at(library, &case.start, Some(&case.goal), actor)
    }
}

/// The actor of each action in a case and its subgoals.
fn actors_of<'a>(library: &'a Library, case: &'a Case) -> impl Iterator<Item = &'a Name> {
    // An edited file could make a case part of itself.
    let (mut deeds, mut seen): (Vec<_>, _) =
        (case.steps.iter().map(|step| &step.deed).collect(), BTreeSet::new());
    std::iter::from_fn(move || {
        loop {
            match deeds.pop()? {
                Deed::Action(action) => return Some(&action.actor),
                Deed::Subgoal { case, .. } => {
                    let part = library.case(*case).filter(|part| seen.insert(part.id));
                    deeds.extend(
                        part.into_iter().flat_map(|part| &part.steps).map(|step| &step.deed),
                    );
                }
            }
        }
    })
}
