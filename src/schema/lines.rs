//! The lines of the protocols, described by the types that read and write them.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value as Json, json};

use super::SchemaEntry;
use crate::messages::{
    AgentsAnswer, AgentsSession, CastAnswer, CastSession, DramaAnswer, DramaSession, LevelReply,
    LevelRequest, Reply, StoryAnswer, StorySession, TurnAnswer,
};

pub const LINES: &[SchemaEntry] = &[
    SchemaEntry::new("request", "A line that a game sends to a library", request),
    SchemaEntry::new("reply", "What a library or a recorder answers", reply),
    SchemaEntry::new(
        "level-request",
        "A line with which a game asks for a level to score, or ends one",
        level_request,
    ),
    SchemaEntry::new("level-reply", "What such a line is answered", LevelReply::json_schema),
    SchemaEntry::new("cast-request", "A line that a game sends to a cast", cast_request),
    SchemaEntry::new("cast-reply", "What a cast answers", Reply::<CastAnswer>::json_schema),
    SchemaEntry::new("drama-request", "A line that a game sends to a drama manager", drama_request),
    SchemaEntry::new(
        "drama-reply",
        "What a drama manager answers",
        Reply::<DramaAnswer>::json_schema,
    ),
    SchemaEntry::new(
        "story-request",
        "What a game sends to a story's mediator, through playact serve or the C interface",
        story_request,
    ),
    SchemaEntry::new(
        "story-reply",
        "What a story's mediator answers, through playact serve or the C interface",
        Reply::<StoryAnswer>::json_schema,
    ),
    SchemaEntry::new(
        "ruling",
        "A line that playact story play --stdio answers",
        TurnAnswer::json_schema,
    ),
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
    just_one(AgentsSession::request_schema(generator), requests.into_iter().chain(others))
}

fn level_request(generator: &mut SchemaGenerator) -> Schema {
    just_one(LevelRequest::json_schema(generator), ["next", "result"].map(has).into_iter())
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
        "together",
        "join",
        "leave",
        "alternatives",
        "follow",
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

fn reply(generator: &mut SchemaGenerator) -> Schema {
    let mut schema = Reply::<AgentsAnswer>::json_schema(generator);
    let mode = json!({
        "description": "Only in the window's answers: what it is doing with the game.",
        "enum": ["recording", "running", "paused", "taken_over"],
    });
    schema.insert("properties".into(), json!({"mode": mode}));
    schema
}
