//! Saves and restores a mediator. A save refers to facts and acts by name, so it survives changes
//! to the story that keep those names.

use serde::{Deserialize, Serialize};

use super::{Mediator, PlanStatus, decider::Decider, moment::Moment};
use crate::{
    game::{
        Error,
        json::{self, Format},
    },
    story::{ActId, Facts, Literal},
};

const FORMAT: Format = Format { kind: "mediator", version: 1 };

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Saved {
    format: String,
    facts: Vec<String>,
    plan: Vec<String>,
    history: Vec<String>,
    failures: Vec<Failure>,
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
        json::line(&Saved {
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

    /// If the saved plan does not reach the ending, the course is pending.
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
        let serves = story.solver.solves(task, &facts, &plan)
            && !plan.iter().any(|it| story.rules_of(*it).is_failure_mode);
        let course =
            if serves { Decider::new(&story).planned(&facts, plan) } else { PlanStatus::Pending };
        self.enter(Moment::new(story.clone(), facts, seen, course));
        (self.history, self.waiting) = (history, None);
        Ok(())
    }
}
