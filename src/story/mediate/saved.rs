//! Saves and restores a mediator. A save refers to facts and acts by name, so it survives changes
//! to the story that keep those names.

use std::sync::{Arc, atomic::AtomicBool};

use serde::{Deserialize, Serialize};

use super::{Mediator, PlanStatus, decider::Decider, moment::Moment};
use crate::{
    game::{
        Error,
        json::{self, Format},
    },
    story::{ActId, Budget, Facts, KnownPlans, Literal, Reason, Task},
};

const FORMAT: Format = Format { kind: "mediator", version: 2 };
/// What it may take to find reasons that a save lacks: some hundredths of a second.
const EXPLAINING_STEPS: u64 = 200_000;

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Saved {
    format: String,
    facts: Vec<String>,
    plan: Vec<String>,
    history: Vec<String>,
    failures: Vec<Failure>,
    /// In the order in which they joined. Version 1 has none, and means the story's own player.
    players: Option<Vec<String>>,
    /// What characters mean to do, beyond what the plan has them do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<SavedReason>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct SavedReason {
    intention: String,
    plan: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Failure {
    action: String,
    object: String,
    mode: String,
}

impl Mediator {
    #[cfg(feature = "cli")]
    pub(crate) fn save_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Saved>(generator)
    }

    pub fn save(&self) -> String {
        let (task, pddl) = (&self.story().task, &self.story().task.pddl);
        let failures = self.moment.seen.iter().map(|((action, object), mode)| Failure {
            action: pddl.actions[*action].name.clone(),
            object: pddl.objects[*object as usize].name.clone(),
            mode: pddl.actions[*mode].name.clone(),
        });
        let known = self.course().known();
        let reasons = known.iter().map(|reason| SavedReason {
            intention: task.literal_text(Literal::new(reason.intention(task).fact, true)),
            plan: task.act_texts(&reason.plan),
        });
        let players =
            self.players().objects().iter().map(|it| pddl.objects[*it as usize].name.clone());
        json::line(&Saved {
            players: Some(players.collect()),
            reasons: reasons.collect(),
            format: FORMAT.tag(),
            facts: self
                .facts()
                .iter()
                .map(|fact| task.literal_text(Literal::new(fact, true)))
                .collect(),
            plan: task.act_texts(self.course().steps()),
            history: task.act_texts(&self.history),
            failures: failures.collect(),
        })
    }

    /// If the saved plan does not reach the ending, or is not believable, the course is pending.
    pub fn restore(&mut self, text: &str) -> Result<(), Error> {
        let saved: Saved = FORMAT.parse(text)?;
        let story = self.story().clone();
        let (task, pddl) = (&story.task, &story.task.pddl);
        let foreign = |key: &str, cause: String| {
            Error::new(format!("this was saved from another story: {cause}"))
                .at(format!("\"{key}\""))
        };
        let acts = |key: &str, texts: &[String]| -> Result<Vec<ActId>, Error> {
            let read = |text: &String| {
                task.read_act(text)?.ok_or_else(|| format!("{text} can never happen"))
            };
            texts.iter().map(|text| read(text).map_err(|cause| foreign(key, cause))).collect()
        };
        let mut facts = Facts::none(task.fact_count());
        for text in &saved.facts {
            facts.set(Literal::new(
                task.read_fact(text).map_err(|cause| foreign("facts", cause))?,
                true,
            ));
        }
        let (plan, history) = (acts("plan", &saved.plan)?, acts("history", &saved.history)?);
        let seen = saved.failures.iter().map(|Failure { action, object, mode }| {
            let ids = pddl.action(action).zip(pddl.object(object)).zip(pddl.action(mode));
            ids.filter(|((action, _), mode)| story.rules[*action].failure_modes.contains(mode))
                .ok_or_else(|| {
                    foreign("failures", format!("{action} of {object} cannot fail as {mode}"))
                })
        });
        let seen = seen.collect::<Result<_, _>>()?;
        let players = match &saved.players {
            Some(names) => {
                let mut objects = Vec::new();
                for name in names {
                    let player = story.playable(name).map_err(|cause| foreign("players", cause))?;
                    objects.extend((!objects.contains(&player)).then_some(player));
                }
                let is_usual = objects == story.players.objects();
                if is_usual {
                    story.players.clone()
                } else {
                    Arc::new(story.players.replaced(objects))
                }
            }
            None => {
                add_intentions(task, &history, &mut facts);
                story.players.clone()
            }
        };
        let mut known = KnownPlans::default();
        for SavedReason { intention, plan } in &saved.reasons {
            let fact = task.read_fact(intention).map_err(|cause| foreign("reasons", cause))?;
            let intention = task
                .intentions
                .binary_search_by_key(&fact, |it| it.fact)
                .map_err(|_| foreign("reasons", format!("{intention} is no intention")))?;
            known.add(&Reason { intention, plan: acts("reasons", plan)?.into() });
        }
        let is_plain = !plan.iter().any(|act| story.rules_of(*act).is_failure_mode);
        let course = PlanStatus::of(&story, &players, &facts, &plan, &known).filter(|_| is_plain);
        let course = course.or_else(|| {
            let never = AtomicBool::new(false);
            let budget = &mut Budget::new(EXPLAINING_STEPS, &never);
            let plot = Decider::new(&story, &players).explain(&facts, &plan, budget).ok()?.ok()?;
            Some(PlanStatus::planned(&story, &facts, plot))
        });
        self.enter(Moment::new(
            story.clone(),
            players,
            facts,
            seen,
            course.unwrap_or(PlanStatus::Pending),
        ));
        (self.history, self.waiting) = (history, Vec::new());
        Ok(())
    }
}

/// Version 1 did not store intentions, so they are worked out from all that has happened.
fn add_intentions(task: &Task, history: &[ActId], facts: &mut Facts) {
    let end = history.iter().fold(task.start.clone(), |facts, act| task.act(*act).apply(&facts));
    for intention in task.intentions.iter().chain(&task.delegations) {
        facts.set(end.literal(intention.fact));
    }
}
