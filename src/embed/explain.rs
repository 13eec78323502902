//! The planner's explanations as text, for a debug overlay or a log.

use std::fmt::Write;

use super::{Runtime, runtime::no_agent};
use crate::{
    game::Error,
    library::script,
    planner::{Branch, BranchStatus, StepObstacle},
};

impl Runtime {
    /// Why an actor is doing what it does: a line for each goal from the agent's down, with the
    /// step that leads on. It also says if a step was forced as a fall-back, and if the actor waits
    /// for a group. The wording is for people, and may change.
    pub fn why(&self, actor: &str) -> String {
        let reasons = self.planner.why(&actor.into());
        if reasons.is_empty() {
            return format!("{actor} has been given nothing to do\n{}", self.gathering(actor));
        }
        let behaviors = self.planner.library().edited_behaviors();
        let mut text = String::new();
        for reason in reasons {
            let behavior = behaviors.iter().find(|behavior| behavior.id == reason.behavior);
            let step =
                behavior.and_then(|behavior| behavior.step(reason.step)).map(script::statement);
            let _ = writeln!(
                text,
                "{} needs {}, from: {}",
                reason.goal,
                reason.adapted,
                step.unwrap_or_default()
            );
            if let Some(forced) = reason.forced {
                let _ = writeln!(text, "  {forced}");
            }
        }
        text + &self.gathering(actor)
    }

    /// A line for each rule for which the actor waits for others.
    fn gathering(&self, actor: &str) -> String {
        // A whole explanation is costly, and a game may ask in every frame.
        let Some(level) = self.level.as_ref().filter(|_| self.planner.has_groups()) else {
            return String::new();
        };
        let mut steps = self.planner.explain(&actor.into(), level.state()).unstarted;
        let mut text = String::new();
        while let Some(step) = steps.pop() {
            if matches!(step.obstacle, StepObstacle::Gathering { .. }) {
                text.insert_str(0, &format!("{}: {}\n", step.statement, step.obstacle));
            }
            steps.extend(step.within);
        }
        text
    }

    /// An agent's live goal tree, a line for each goal and step with how it stands. The wording may
    /// change.
    ///
    /// # Errors
    /// If there is no such agent.
    pub fn goal_tree(&self, agent: &str) -> Result<String, Error> {
        let mut text = String::new();
        write_branch(&mut text, &self.planner.tree(agent).ok_or_else(|| no_agent(agent))?, 0);
        Ok(text)
    }
}

fn write_branch(text: &mut String, branch: &Branch, indent: usize) {
    let progress = match branch.status {
        BranchStatus::Waiting => "waiting",
        BranchStatus::Running => "running",
        BranchStatus::Interrupted => "interrupted",
        BranchStatus::Succeeded => "succeeded",
        BranchStatus::Skipped => "skipped",
        BranchStatus::Failed => "failed",
    };
    let actor = branch.actor.as_ref().map(|actor| format!(" by {actor}")).unwrap_or_default();
    let note = branch.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
    let _ = writeln!(text, "{:indent$}{}{actor} [{progress}{note}]", "", branch.label);
    for child in &branch.children {
        write_branch(text, child, indent + 2);
    }
}
