//! Why a character that plays by itself does what it does, in words.

use super::{Glossary, Sentence, StepReason, labelled_call};
use crate::{
    cast::Troupe,
    game::{Call, Name, State, Value},
    library::Task,
    planner::{Planner, StepObstacle},
    sandbox::stage::{Pursuits, Stage},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conduct {
    /// Its role, and the role's behaviors that are under way or waiting.
    pub role: Vec<String>,
    /// From its goal down to its action: what each goal needs, and the step that says so.
    pub steps: Vec<(String, Sentence)>,
    /// The steps that something other than their order keeps from starting.
    pub hindered: Vec<StepReason>,
}

impl Conduct {
    /// `state` is what the character knows.
    pub fn of(planner: &Planner, actor: &Name, state: &State) -> Self {
        let (glossary, behaviors) =
            (Glossary::of(planner.library()), planner.library().edited_behaviors());
        let label = |value: &Value| {
            let entity = value.as_text().and_then(|id| state.entity(id));
            let name = entity
                .map(|it| it.attributes.get("name").and_then(Value::as_text).unwrap_or(&it.id));
            name.map_or_else(|| super::values::constant(value), Name::to_string)
        };
        let said = |task: &Task, call: &Call| {
            let words = labelled_call(&glossary.game, task, &call.args, &|_, value| label(value));
            words.unwrap_or_else(|| call.to_string())
        };
        let explanation = planner.explain(actor, state);
        let steps = explanation.chain.iter().filter_map(|level| {
            let behavior = behaviors.iter().find(|it| it.id == level.behavior)?;
            let step = behavior.step(level.step)?;
            let goal = said(&Task::Goal(level.goal.name.clone()), &level.goal);
            let need = format!("To {goal}: {}", said(&step.task, &level.adapted));
            Some((need, glossary.step(behavior, step)))
        });
        let hindered = explanation.unstarted.iter().filter(|step| {
            !matches!(
                step.obstacle,
                StepObstacle::Done | StepObstacle::Follows(_) | StepObstacle::Ready
            )
        });
        Self {
            role: Vec::new(),
            steps: steps.collect(),
            hindered: hindered.map(|step| glossary.reason(&behaviors, step, &label)).collect(),
        }
    }

    /// Of a character to whom a story or a drama gives goals, for this reason.
    pub fn on_stage(stage: &Stage, pursuits: &Pursuits, actor: &Name, reason: String) -> Self {
        let own = stage
            .who(actor)
            .and_then(|who| Some(Self::of(pursuits.planner(who)?, actor, &stage.knowledge(who))));
        Self { role: vec![reason], ..own.unwrap_or_default() }
    }

    /// Of a character that pursues nothing, for this reason.
    pub fn idle(reason: impl Into<String>) -> Self {
        Self { role: vec![reason.into()], ..Self::default() }
    }

    /// `None` if the actor has no part in the cast.
    pub fn in_cast(troupe: &Troupe, actor: &Name, state: &State) -> Option<Self> {
        let snapshot = troupe.snapshot(actor).ok()?;
        let mut role = vec![format!("It plays {}.", snapshot.role)];
        role.extend(snapshot.stack.iter().map(|it| {
            format!("{} is {}. It began because {}.", it.behavior, it.status, it.because)
        }));
        role.extend(snapshot.stack.is_empty().then(|| "No behavior is under way.".into()));
        role.extend(
            snapshot.waiting.iter().map(|name| format!("{name} has been cued, and waits.")),
        );
        let own = troupe.planner_of(actor).map(|planner| Self::of(&planner, actor, state));
        Some(Self { role, ..own.unwrap_or_default() })
    }
}
