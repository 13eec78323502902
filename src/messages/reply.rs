use serde_json::{Map, Value as Json, json};

use super::request::MAIN_AGENT;
use crate::{
    embed::Runtime,
    game::{Action, Game, Name, ParamType, State},
    planner::{Decision, Fallback, Release, Status},
};

/// The answer to a request that decides nothing.
pub(super) fn acknowledgement(runtime: &Runtime) -> Json {
    json!({"actions": [], "status": overall_status(runtime)})
}

/// The answer to a tick. A game with one agent and nothing to cancel sees only `actions` and `status`.
pub(super) fn decision(runtime: &Runtime, game: &Game, decision: &Decision) -> Json {
    let mut reply = acknowledgement(runtime);
    if let Some(state) = runtime.state() {
        reply["actions"] =
            decision.actions.iter().map(|chosen| action(game, state, chosen)).collect();
        if !decision.cancel.is_empty() {
            reply["cancel"] = decision.cancel.iter().map(|actor| id(state, actor)).collect();
        }
        if !decision.release.is_empty() {
            reply["release"] = decision.release.iter().map(|it| release(state, it)).collect();
        }
        if !decision.fallback.is_empty() {
            reply["fallback"] = decision
                .fallback
                .iter()
                .map(|forced| fallback(forced, |it| id(state, it)))
                .collect();
        }
    }
    if overall_status(runtime) == Status::Failed {
        reply["failure"] = json!(runtime.agents().find_map(|agent| runtime.failure(agent)));
    }
    if runtime.agents().any(|agent| agent != MAIN_AGENT) {
        reply["agents"] = agents(runtime);
    }
    reply
}

pub(super) fn inspection(runtime: &Runtime) -> Json {
    json!({"status": overall_status(runtime), "agents": agents(runtime)})
}

fn agents(runtime: &Runtime) -> Json {
    runtime.agents().map(|agent| (agent, standing(runtime, agent))).collect()
}

fn overall_status(runtime: &Runtime) -> Status {
    let some_agent_has =
        |status: &Status| runtime.agents().any(|agent| runtime.status(agent) == Some(*status));
    [Status::Running, Status::Failed].into_iter().find(some_agent_has).unwrap_or(Status::Succeeded)
}

fn standing(runtime: &Runtime, agent: &str) -> Json {
    match runtime.failure(agent) {
        Some(failure) => json!({"status": Status::Failed, "failure": failure}),
        None => json!({"status": runtime.status(agent)}),
    }
}

pub(super) fn action(game: &Game, state: &State, action: &Action) -> Json {
    let params = game.action(&action.name).map_or(&[][..], |known| &known.params);
    let is_entity = |name: &Name| {
        params.iter().any(|param| param.name == *name && param.kind == ParamType::Entity)
    };
    let args = action.args.iter().map(|(name, value)| {
        let entity = value.as_text().filter(|_| is_entity(name));
        (name.to_string(), entity.map_or_else(|| json!(value), |entity| id(state, entity)))
    });
    json!({"actor": id(state, &action.actor), "name": action.name, "args": args.collect::<Map<_, _>>()})
}

pub(super) fn release(state: &State, release: &Release) -> Json {
    json!({"actor": id(state, &release.actor), "name": release.name})
}

/// `id` gives an actor's id in the game's own form.
pub(super) fn fallback(forced: &Fallback, id: impl Fn(&Name) -> Json) -> Json {
    json!({"actor": forced.actor.as_ref().map(id), "goal": forced.goal, "step": forced.step})
}

/// An id in the form in which the game gave it.
pub(super) fn id(state: &State, id: &Name) -> Json {
    let numbered = state.entity(id).is_some_and(|entity| entity.numbered);
    numbered.then(|| id.parse().ok()).flatten().map_or_else(|| json!(id), Json::Number)
}
