//! The lines of the protocols.
//!
//! Requests are described by the types that read them. A reply is put together field by field, with ids in the form
//! in which the game gave them, so the types here only describe it, and a test holds them to real replies.
#![allow(dead_code, reason = "the replies' types are never made")]

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value as Json, json};

use super::Subject;
use crate::{
    cast::Happening,
    embed::DramaDirection,
    game::{Action, Name},
    messages::{CastSession, DramaSession, Session, StorySession},
    planner::Status,
    story::Ruling,
};

pub const LINES: &[Subject] = &[
    Subject::new("request", "A line that a game sends to a library", request),
    Subject::new("reply", "What a library or a recorder answers", Reply::<Answer>::json_schema),
    Subject::new("cast-request", "A line that a game sends to a cast", cast_request),
    Subject::new("cast-reply", "What a cast answers", Reply::<CastAnswer>::json_schema),
    Subject::new("drama-request", "A line that a game sends to a drama manager", drama_request),
    Subject::new("drama-reply", "What a drama manager answers", Reply::<Direction>::json_schema),
    Subject::new(
        "story-request",
        "What a game sends to a story's mediator through the C interface",
        story_request,
    ),
    Subject::new(
        "story-reply",
        "What a story's mediator answers through the C interface",
        Reply::<Course>::json_schema,
    ),
    Subject::new("ruling", "A line that playact story play --stdio answers", Verdict::json_schema),
];

/// A field that is null counts as left out.
fn has(field: &str) -> Json {
    json!({"required": [field], "properties": {field: {"not": {"type": "null"}}}})
}

fn just_one(mut line: Schema, requests: impl Iterator<Item = Json>) -> Schema {
    line.insert("oneOf".into(), requests.collect());
    line
}

fn request(generator: &mut SchemaGenerator) -> Schema {
    let (goal, actors) = (has("goal"), has("actors"));
    let orders =
        |name: &str, needs: Json| json!({"allOf": [has(name), {"properties": {name: needs}}]});
    let requests = [
        json!({"allOf": [has("state"), has("time")]}),
        orders("start", json!({"allOf": [goal, actors]})),
        orders("change", json!({"anyOf": [goal, actors]})),
    ];
    let others = ["stop", "why", "inspect", "save", "restore"].map(has);
    just_one(Session::request_schema(generator), requests.into_iter().chain(others))
}

fn cast_request(generator: &mut SchemaGenerator) -> Schema {
    let tick = json!({"allOf": [has("time"), {"anyOf": [has("state"), has("views")]}]});
    let others =
        ["start", "cast", "dismiss", "take_over", "hand_back", "why", "inspect", "save", "restore"]
            .map(has);
    just_one(CastSession::request_schema(generator), [tick].into_iter().chain(others))
}

fn drama_request(generator: &mut SchemaGenerator) -> Schema {
    let requests =
        ["happened", "state", "relent", "restart", "inspect", "save", "restore"].map(has);
    just_one(DramaSession::request_schema(generator), requests.into_iter())
}

fn story_request(generator: &mut SchemaGenerator) -> Schema {
    let requests = [
        "attempt",
        "decide",
        "replan",
        "observe",
        "observe_fact",
        "state",
        "inspect",
        "save",
        "restore",
    ];
    just_one(StorySession::request_schema(generator), requests.map(has).into_iter())
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum Reply<Usual> {
    Usual(Usual),
    /// The answer to `why`, where there is such a request.
    Explained {
        why: String,
    },
    /// The answer to `save`: text to keep, and to give back to `restore`.
    Saved {
        saved: String,
    },
    /// The request was refused, and changed nothing.
    Refused {
        error: String,
    },
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum Answer {
    Decided(Decision),
    /// The answer to `inspect`.
    Inspected {
        status: Status,
        agents: BTreeMap<String, Standing>,
    },
    /// The answer to an entry that is recorded through the C interface: text to add to the trace.
    Recorded {
        append: String,
    },
}

/// The answer to a tick. That to any other order has no actions.
#[derive(JsonSchema)]
struct Decision {
    actions: Vec<Action>,
    /// Running while any agent is, and then failed if any has.
    status: Status,
    /// The actors that are to stop what they are doing.
    cancel: Option<Vec<Name>>,
    /// The actions that are to stop, of actors who go on with others on other channels.
    release: Option<Vec<crate::planner::Release>>,
    /// The steps that were forced in this tick, because their behaviors had stalled.
    fallback: Option<Vec<Fallback>>,
    /// Why the status is failed.
    failure: Option<String>,
    /// By name, if the game has named any.
    agents: Option<BTreeMap<String, Standing>>,
    /// When recording: the file that the entry went to.
    trace: Option<String>,
    /// When recording: how many entries that file now has.
    entries: Option<usize>,
}

/// A step that was started without its learned guard.
#[derive(JsonSchema)]
struct Fallback {
    /// Null for a subgoal that was given to the team.
    actor: Option<Name>,
    /// The goal whose behavior has the step.
    goal: String,
    /// The step as the script has it.
    step: String,
}

/// How one agent stands.
#[derive(JsonSchema)]
struct Standing {
    status: Status,
    failure: Option<String>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum CastAnswer {
    Decided(CastDecision),
    /// The answer to `inspect`.
    Inspected {
        characters: Vec<Character>,
    },
}

#[derive(JsonSchema)]
struct Character {
    actor: Name,
    role: Name,
    /// Those that have begun and not finished.
    behaviors: Vec<Name>,
    motives: BTreeMap<String, f64>,
}

/// The answer to a tick. That to any other order has no actions.
#[derive(JsonSchema)]
struct CastDecision {
    actions: Vec<Action>,
    /// A cast is always running.
    status: Status,
    /// The actors that are to stop what they are doing.
    cancel: Option<Vec<Name>>,
    /// The actions that are to stop, of actors who go on with others on other channels.
    release: Option<Vec<crate::planner::Release>>,
    /// The steps that were forced in this tick, because their behaviors had stalled.
    fallback: Option<Vec<Fallback>>,
    happenings: Option<Vec<Happening>>,
}

#[derive(JsonSchema)]
struct Direction {
    #[serde(flatten)]
    direction: DramaDirection,
    /// The plot points that the player can bring about now.
    available: Vec<String>,
    /// The plot points that the game is to keep from happening.
    denied: Vec<String>,
    status: Progress,
    /// From 0 to 1, once the story has ended.
    quality: Option<f64>,
    /// In answer to `inspect`: every plot point that has happened.
    story: Option<Vec<String>>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Running,
    Ended,
}

#[derive(JsonSchema)]
struct Course {
    /// Null unless an action of the player has been ruled on.
    ruling: Option<Ruling>,
    /// The action that took place, if any did.
    happened: Option<String>,
    /// All that remains to be done, or null while there is no plan.
    plan: Option<Vec<String>>,
    /// The steps that other characters can start.
    cues: Vec<String>,
    /// What the player can do.
    choices: Vec<String>,
    /// Why there is no plan.
    failure: Option<String>,
}

#[derive(JsonSchema)]
struct Verdict {
    ruling: Ruling,
    /// The action that took place, if any did.
    happened: Option<String>,
    /// All that remains to be done after it.
    plan: Vec<String>,
    /// Why the ending is out of reach.
    lost: Option<String>,
    /// Why the line could not be read.
    error: Option<String>,
}
