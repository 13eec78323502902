//! Checks a library against a pin.

use std::{fmt, sync::Arc};

use super::{Expected, Pin, Terms};
use crate::{
    game::{Action, Call, Error, Game, Value, did_you_mean},
    learn::leads_to,
    library::{Id, Library},
    planner::{ActorActivity, Explanation, Planner, StepObstacle, UnstartedStep},
};

/// A library may choose at random, so a pin must hold with each of this many seeds.
const SEEDS: u64 = 4;

/// How a library broke a pin: what it did instead, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct PinFailure {
    pub instead: Option<Call>,
    /// The steps that gave that action, and those that could have given the expected one.
    pub causes: Vec<Cause>,
    /// With how many of the seeds the pin did hold.
    pub held: u64,
}

/// A step that gave the wrong action, or that could have given the expected one.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub behavior: Id,
    pub step: Id,
    pub statement: String,
    /// Why it did not start. `None` for a step that did.
    pub obstacle: Option<StepObstacle>,
}

impl Pin {
    /// `None` if the pin holds. It is an error for the pin to make no sense in the library's game.
    pub fn check(&self, library: &Arc<Library>) -> Result<Option<PinFailure>, Error> {
        let (game, Terms { expect, .. }) = (&library.game, &self.terms);
        if self.terms.game != game.name {
            return Err(Error::new(format!(
                "this is a pin of {}, and the library plays {}",
                self.terms.game, game.name
            )));
        }
        let wanted = wanted_arguments(expect, game).map_err(|error| error.at("\"expect\""))?;
        let mut breaches = Vec::new();
        for seed in 0..SEEDS {
            let (action, explanation) = self.decide(library, seed)?;
            // An order that is carried out with keys may be pinned by either.
            let keys = explanation.inputs.as_ref();
            let holds = match expect {
                Expected::Action { name, .. } => {
                    let fits = |(wanted, arg): (&Option<Value>, &Value)| {
                        wanted.as_ref().is_none_or(|it| it == arg)
                    };
                    let mut done = action.iter().chain(keys.into_iter().flatten());
                    done.any(|call| call.name == *name && wanted.iter().zip(&call.args).all(fits))
                }
                Expected::Nothing => action.is_none() || keys.is_some_and(Vec::is_empty),
            };
            breaches.extend((!holds).then_some((action, explanation)));
        }
        let held = SEEDS - breaches.len() as u64;
        let first = breaches.into_iter().next();
        Ok(first.map(|(instead, explanation)| PinFailure {
            instead,
            causes: causes(library, expect, &explanation),
            held,
        }))
    }

    /// What the library has the actor do at the pinned moment.
    fn decide(
        &self,
        library: &Arc<Library>,
        seed: u64,
    ) -> Result<(Option<Call>, Explanation), Error> {
        let Terms { goal, actors, actor, .. } = &self.terms;
        let goal =
            goal.clone().or_else(|| library.top.clone()).or_else(|| library.game.root_goal());
        let goal =
            goal.ok_or_else(|| Error::new("the library has no top goal, and the pin names none"))?;
        let mut planner = Planner::new(library.clone(), seed);
        planner.start("pin", &goal, actors.clone()).map_err(|error| error.at("\"goal\""))?;
        for (index, entry) in self.lead_up.iter().enumerate() {
            let shown: Vec<Action> =
                entry.actions.iter().map(|shown| shown.action.clone()).collect();
            if index == 0 {
                planner.catch_up(&entry.tick, &shown);
            }
            planner.follow(&entry.tick, &shown)?;
        }
        // An action that the library would not have begun does not count as the library's.
        let is_astray = planner.taken_over().contains(actor);
        for actor in self.moment.ended.iter().map(|ended| &ended.actor).chain([actor]) {
            planner.hand_back(actor);
        }
        planner.tick_after_following(&self.moment)?;
        let explanation = planner.explain(actor, &self.moment.state);
        let action = match &explanation.activity {
            ActorActivity::Acting(action) => Some(action.clone()),
            ActorActivity::Lingering(action) if !is_astray => Some(action.clone()),
            _ => None,
        };
        Ok((action, explanation))
    }
}

/// In the order of the action's parameters, in the form that the planner gives them.
fn wanted_arguments(expect: &Expected, game: &Game) -> Result<Vec<Option<Value>>, Error> {
    let Expected::Action { name, args } = expect else { return Ok(Vec::new()) };
    let action = game.action(name).ok_or_else(|| {
        let hint = did_you_mean(name, game.actions.iter().map(|action| action.name.as_str()));
        Error::new(format!("{} has no action called {name}; {hint}", game.name))
    })?;
    if let Some((unknown, _)) =
        args.iter().find(|(arg, _)| action.params.iter().all(|param| param.name != **arg))
    {
        let hint = did_you_mean(unknown, action.params.iter().map(|param| param.name.as_str()));
        return Err(Error::new(format!("{name} has no parameter called {unknown}; {hint}")));
    }
    let wanted = action.params.iter().map(|param| {
        let misfit =
            |value: &Value| Error::new(format!("{value} cannot be the {} of {name}", param.name));
        args.value(&param.name)
            .map(|value| param.kind.conform(value).ok_or_else(|| misfit(value)))
            .transpose()
    });
    wanted.collect()
}

fn causes(library: &Library, expect: &Expected, explanation: &Explanation) -> Vec<Cause> {
    let behaviors = library.edited_behaviors();
    let taken = explanation.chain.iter().map(|level| Cause {
        behavior: level.behavior,
        step: level.step,
        statement: level.statement.clone(),
        obstacle: None,
    });
    let is_wanted = |it: &&UnstartedStep| {
        let step = behaviors
            .iter()
            .find(|behavior| behavior.id == it.behavior)
            .and_then(|own| own.step(it.step));
        matches!((expect, step), (Expected::Action { name, .. }, Some(step)) if leads_to(&behaviors, step, name))
    };
    let held_back = explanation.unstarted.iter().filter(is_wanted).map(|it| {
        let it = it.within.iter().find(is_wanted).unwrap_or(it);
        Cause {
            behavior: it.behavior,
            step: it.step,
            statement: it.statement.clone(),
            obstacle: Some(it.obstacle.clone()),
        }
    });
    taken.chain(held_back).collect()
}

/// As `does Attack(7)`.
impl fmt::Display for PinFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.instead {
            Some(action) => write!(f, "does {action}")?,
            None => f.write_str("does nothing")?,
        }
        if self.held > 0 {
            write!(f, " with {} of {SEEDS} seeds", SEEDS - self.held)
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.obstacle {
            Some(obstacle) => write!(f, "not started, as {obstacle}: {}", self.statement),
            None => write!(f, "from: {}", self.statement),
        }
    }
}
