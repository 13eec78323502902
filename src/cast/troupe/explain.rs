//! A character as plain data, and why it does what it does.

use std::fmt;

use super::{
    BehaviorChoice, StartCause, Troupe,
    character::{Character, Presence, StackFrame},
};
use crate::{
    cast::compiled::{CompiledRole, CueResponse},
    game::{Call, Error, Name},
    library::script,
    planner::{Planner, Reason},
};

/// How a character stands.
#[derive(Clone, Debug, PartialEq)]
pub struct CharacterSnapshot {
    pub actor: Name,
    pub role: Name,
    pub on_stage: bool,
    pub taken_over: bool,
    pub motives: Vec<MotiveLevel>,
    /// Topmost first.
    pub stack: Vec<StackEntry>,
    /// The behaviors and roles whose cues have fired, and that wait their turn.
    pub waiting: Vec<Name>,
    pub action: Option<Call>,
    /// Only where choices are kept.
    pub choice: Option<BehaviorChoice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MotiveLevel {
    pub name: Name,
    pub level: f64,
}

/// One behavior on a stack.
#[derive(Clone, Debug, PartialEq)]
pub struct StackEntry {
    pub behavior: Name,
    /// Latent or ambient, and so on.
    pub classification: String,
    pub status: BehaviorStatus,
    pub partner: Option<Name>,
    pub goal: Option<Call>,
    pub cause: StartCause,
    /// The cause as a clause.
    pub because: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BehaviorStatus {
    Running,
    /// Its partner has the turn.
    Attending,
    Interrupted,
}

impl fmt::Display for BehaviorStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Running => "running",
            Self::Attending => "waiting for its turn",
            Self::Interrupted => "interrupted",
        })
    }
}

impl Troupe {
    pub fn snapshot(&self, actor: &Name) -> Result<CharacterSnapshot, Error> {
        let character = &self.characters[self.index_of(actor)?];
        let role = &self.compiled.roles[character.role as usize];
        let now = self
            .time
            .filter(|_| character.presence != Presence::Awaited)
            .unwrap_or(character.motives_at);
        let motive_level = |(index, motive): (usize, &crate::cast::Motive)| MotiveLevel {
            name: motive.name.clone(),
            level: character.motive(role, index, now),
        };
        let awaited = |cue: u32| match role.cues[cue as usize].response {
            CueResponse::Behavior(behavior) => role.behaviors[behavior].written.name.clone(),
            CueResponse::Change(change) => {
                self.compiled.roles[role.changes[change].role].written.name.clone()
            }
        };
        Ok(CharacterSnapshot {
            actor: actor.clone(),
            role: role.written.name.clone(),
            on_stage: character.presence == Presence::Here,
            taken_over: character.taken_over,
            motives: role.written.motives.iter().enumerate().map(motive_level).collect(),
            stack: character.stack.iter().rev().map(|frame| stack_entry(role, frame)).collect(),
            waiting: character.pending.iter().map(|pending| awaited(pending.cue)).collect(),
            action: character.told.clone(),
            choice: character.choice.as_deref().cloned(),
        })
    }

    /// A planner whose one agent, named after the actor, is the goal of the actor's top behavior.
    pub fn planner_of(&self, actor: &Name) -> Option<Planner> {
        let Character { stack, .. } = &self.characters[self.index_of(actor).ok()?];
        Some(self.planner.planner_of(stack.last()?.goal_run.as_ref()?, actor))
    }

    /// From the top behavior's goal down to the action, each with the step that leads on as the
    /// script has it.
    pub fn reasons(&self, actor: &Name) -> Vec<(Reason, String)> {
        let behaviors = self.library.edited_behaviors();
        let worded = |reason: Reason| {
            let step = behaviors
                .iter()
                .find(|it| it.id == reason.behavior)
                .and_then(|it| it.step(reason.step));
            (reason, step.map(script::statement).unwrap_or_default())
        };
        self.planner_of(actor).iter().flat_map(|planner| planner.why(actor)).map(worded).collect()
    }

    /// From the role down to the action, in lines for people.
    pub fn why(&self, actor: &Name) -> Result<String, Error> {
        let portrait = self.snapshot(actor)?;
        let motives: Vec<String> =
            portrait.motives.iter().map(|it| format!(", {} {:.0}", it.name, it.level)).collect();
        let mut lines = vec![format!("{actor} plays {}{}", portrait.role, motives.concat())];
        lines.extend((!portrait.on_stage).then(|| "It is not on stage".into()));
        lines.extend(portrait.taken_over.then(|| "It has been taken over".into()));
        for StackEntry { behavior, classification: sort, status: standing, because, .. } in
            &portrait.stack
        {
            lines.push(format!("{behavior} ({sort}) is {standing}. It began because {because}"));
        }
        lines
            .extend(portrait.waiting.iter().map(|name| format!("{name} has been cued, and waits")));
        let by_motives = portrait
            .stack
            .last()
            .is_none_or(|stack_entry| stack_entry.cause == StartCause::Motives);
        if let Some(BehaviorChoice { time, chosen, weighings }) =
            portrait.choice.as_ref().filter(|_| by_motives)
        {
            lines.push(format!("At {time} it chose {}:", chosen.as_deref().unwrap_or("nothing")));
            lines.extend(
                weighings.iter().map(|weighing| format!("  {}: {weighing}", weighing.behavior)),
            );
        }
        let steps = self.reasons(actor).into_iter();
        lines.extend(steps.map(|(reason, step)| {
            format!("{} needs {}, from: {step}", reason.goal, reason.adapted)
        }));
        Ok(lines.join("\n") + "\n")
    }
}

impl super::Weighing {
    /// Its appeal, what made that, and anything that stood in its way.
    pub fn grounds(&self) -> String {
        let urges: Vec<String> =
            self.urges.iter().map(|(motive, added)| format!("{motive} {added:+.0}")).collect();
        let urges =
            if urges.is_empty() { String::new() } else { format!(" ({})", urges.join(", ")) };
        let obstacle =
            self.obstacle.as_ref().map(|obstacle| format!(", but {obstacle}")).unwrap_or_default();
        format!("appeal {:.0}{urges}{obstacle}", self.appeal)
    }
}

impl fmt::Display for super::Weighing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.grounds())?;
        if self.obstacle.is_none() {
            write!(f, ", a chance of {:.0}%", 100.0 * self.chance)
        } else {
            Ok(())
        }
    }
}

fn stack_entry(role: &CompiledRole, frame: &StackFrame) -> StackEntry {
    let behavior = &role.behaviors[frame.behavior as usize].written;
    let who = frame.circumstances.as_ref().and_then(|it| it.who.as_text());
    let because = match frame.cause {
        StartCause::Motives => "its motives chose it".into(),
        StartCause::Cue(cue) => {
            let by = who.map(|who| format!(", set off by {who}")).unwrap_or_default();
            format!("it is cued when {}{by}", role.cues[cue as usize].written)
        }
        StartCause::Partner => {
            let [partner, topic] = [frame.partner(), behavior.topic.as_ref()]
                .map(|it| it.cloned().unwrap_or_default());
            format!("{partner} made eye contact on the topic \"{topic}\"")
        }
    };
    StackEntry {
        behavior: behavior.name.clone(),
        classification: behavior.classification(),
        status: match (frame.interrupted_at, &frame.goal_run, frame.partnership) {
            (Some(_), ..) => BehaviorStatus::Interrupted,
            (None, None, Some(_)) => BehaviorStatus::Attending,
            _ => BehaviorStatus::Running,
        },
        partner: frame.partner().cloned(),
        goal: frame.goal_run.as_ref().map(|goal_run| goal_run.goal().clone()),
        cause: frame.cause,
        because,
    }
}
