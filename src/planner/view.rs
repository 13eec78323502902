//! The goal tree as plain data. Nothing here costs anything until it is asked for.

use super::{
    Forced, Planner, Status, strongest,
    tree::{GoalNode, Job, Phase, StepRun, Work},
};
use crate::{
    game::{Call, Name},
    library::{Id, Step},
};

/// A node of the live goal tree. A goal's children are its behavior's steps; a step that is under
/// way is shown as the goal or action that it became, and a standing rule has one child for each
/// actor that it has set to work.
#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub kind: BranchKind,
    /// A call with its adapted arguments, or a step as the script has it.
    pub label: String,
    /// The goal that it is or calls.
    pub goal: Option<Name>,
    pub actor: Option<Name>,
    pub status: BranchStatus,
    /// The behavior that was retrieved for a goal.
    pub behavior: Option<Id>,
    /// The step that it comes from.
    pub step: Option<Id>,
    /// Why it failed, why the behavior before this one did, or that it was forced.
    pub note: Option<String>,
    pub children: Vec<Branch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchKind {
    Goal,
    Action,
    Rule,
    /// A step that is not under way.
    Step,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchStatus {
    Waiting,
    Running,
    /// Its actor was called away, and will come back to it.
    Interrupted,
    Succeeded,
    Skipped,
    Failed,
}

/// One level of why an actor is doing what it does: a goal, and the step of its behavior that leads
/// on.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub goal: Call,
    pub behavior: Id,
    pub step: Id,
    /// What the step became here.
    pub adapted: Call,
    /// Why the step was started as a fall-back, if it was.
    pub forced: Option<Forced>,
}

impl Planner {
    pub fn tree(&self, agent: &str) -> Option<Branch> {
        self.agent(agent).map(|agent| self.goal_branch(&agent.root))
    }

    /// From the agent's goal down to the actor's action. Empty if the actor is idle.
    pub fn why(&self, actor: &Name) -> Vec<Reason> {
        let mut chain = self.shared.assignments.chain(actor).iter();
        let agent = chain
            .next()
            .and_then(|link| self.agents.iter().find(|agent| agent.ticket == link.ticket));
        let reason = |(node, index, job): (&GoalNode, usize, &Job)| {
            let behavior = &self.library.behaviors[node.attempt.as_ref()?.behavior_index].source;
            let step = behavior.steps.get(index)?.id;
            let (adapted, forced) = (job.call.clone(), job.forced.as_deref().cloned());
            Some(Reason {
                goal: Call::clone(&node.goal),
                behavior: behavior.id,
                step,
                adapted,
                forced,
            })
        };
        agent
            .into_iter()
            .flat_map(|agent| agent.root.along(chain.as_slice()))
            .map_while(reason)
            .collect()
    }

    fn goal_branch(&self, node: &GoalNode) -> Branch {
        let progress = match node.status {
            Status::Running => BranchStatus::Running,
            Status::Succeeded => BranchStatus::Succeeded,
            Status::Failed => BranchStatus::Failed,
        };
        let mut branch = Branch::new(BranchKind::Goal, node.goal.to_string(), progress);
        (branch.goal, branch.actor) = (Some(node.goal.name.clone()), node.actor.clone());
        branch.note = node.failure.as_ref().map(|failure| failure.why.clone());
        if let Some(attempt) = &node.attempt {
            let behavior = &self.library.behaviors[attempt.behavior_index].source;
            let over = node.status != Status::Running;
            branch.behavior = Some(behavior.id);
            branch.children = behavior
                .steps
                .iter()
                .zip(&attempt.steps)
                .map(|(step, run)| self.step_branch(step, run, over))
                .collect();
        }
        branch
    }

    fn step_branch(&self, step: &Step, run: &StepRun, over: bool) -> Branch {
        let mut jobs: Vec<Branch> =
            run.jobs.iter().filter(|_| !over).map(|job| self.job_branch(step, job)).collect();
        if !step.repeats()
            && let Some(only) = jobs.pop()
        {
            return only;
        }
        let progress = match run.phase {
            Phase::Done => BranchStatus::Succeeded,
            Phase::Replaced => BranchStatus::Skipped,
            _ if over && (step.repeats() || !run.jobs.is_empty()) => BranchStatus::Succeeded,
            _ if over => BranchStatus::Skipped,
            Phase::Skipped => BranchStatus::Skipped,
            _ if jobs.is_empty() => BranchStatus::Waiting,
            _ => BranchStatus::Running,
        };
        let kind = if step.repeats() { BranchKind::Rule } else { BranchKind::Step };
        let note = (run.phase == Phase::Lacking && !over)
            .then(|| "nothing here fits its description".into());
        let branch = Branch::new(kind, strongest::statement(step), progress);
        Branch {
            goal: step.task.goal().cloned(),
            step: Some(step.id),
            note,
            children: jobs,
            ..branch
        }
    }

    fn job_branch(&self, step: &Step, job: &Job) -> Branch {
        let mut branch = match &job.work {
            Work::Goal(node) => self.goal_branch(node),
            _ => Branch::new(BranchKind::Action, job.call.to_string(), BranchStatus::Running),
        };
        if job.actor.as_ref().is_some_and(|actor| !self.shared.assignments.holds(actor, job.ticket))
        {
            branch.status = BranchStatus::Interrupted;
        }
        if job.forced.is_some() {
            branch.note.get_or_insert_with(|| "forced as a fall-back".into());
        }
        Branch { actor: job.actor.clone(), step: Some(step.id), ..branch }
    }
}

impl Branch {
    /// The steps that are under way in it and beneath it.
    pub fn running_steps(&self) -> Vec<Id> {
        let own = self.step.filter(|_| self.status == BranchStatus::Running);
        own.into_iter().chain(self.children.iter().flat_map(Self::running_steps)).collect()
    }

    fn new(kind: BranchKind, label: String, progress: BranchStatus) -> Self {
        Self {
            kind,
            label,
            goal: None,
            actor: None,
            status: progress,
            behavior: None,
            step: None,
            note: None,
            children: Vec::new(),
        }
    }
}
