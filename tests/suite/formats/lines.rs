//! The protocols' schemas, against the sessions themselves.

use std::sync::{Arc, atomic::AtomicBool};

use jsonschema::Validator;
use playact::{
    Cast, Drama, DramaManager, Error,
    internal::{
        drama::Sequential,
        library::Library,
        messages::{AgentsSession, CastSession, DramaSession, StorySession, TraceSession},
    },
};
use serde_json::{Value as Json, json};

use super::{
    agreement::{disagreement, spoilt},
    fixture::{assert_valid, conversation, frozen, frozen_folder, schema, validator, values},
    rewriting::story,
};
use crate::program::{Folder, feed};

/// A reply's schema lets a later release add fields. This one does not, so that it notices a field that is not listed.
fn closed(name: &str) -> Validator {
    fn close(part: &mut Json) {
        if part.get("properties").is_some() && part.get("additionalProperties").is_none() {
            part["additionalProperties"] = json!(false);
        }
        match part {
            Json::Object(fields) => fields.values_mut().for_each(close),
            Json::Array(items) => items.iter_mut().for_each(close),
            _ => {}
        }
    }

    let mut schema = schema(name);
    // Fields beside the alternatives are the window's own, and each alternative lists the others.
    if schema.get("anyOf").is_some() {
        schema.as_object_mut().unwrap().remove("properties");
    }
    close(&mut schema);
    jsonschema::validator_for(&schema).unwrap()
}

/// The requests that go on from a frozen save, and then some more.
fn after(save: &str, further: Json) -> Vec<Json> {
    let mut lines = vec![json!({"restore": frozen(&format!("{save}.json"))})];
    lines.extend(conversation(&format!("{save}.lines")).into_iter().map(|(request, _)| request));
    lines.extend(further.as_array().unwrap().iter().cloned());
    lines
}

/// Sends each line, and to a copy of the session each way of spoiling it.
fn check<S: Clone>(
    prefix: &str,
    mut session: S,
    answer: fn(&mut S, &str) -> Result<String, Error>,
    lines: Vec<Json>,
) {
    let (requests, replies) =
        (validator(&format!("{prefix}request")), closed(&format!("{prefix}reply")));
    let mut found = Vec::new();
    for line in lines {
        for (how, spoilt) in spoilt(&line) {
            let reply = answer(&mut session.clone(), &spoilt.to_string());
            if let Ok(reply) = &reply {
                assert_valid(&replies, &values(reply)[0], &spoilt);
            }
            found.extend(
                disagreement(reply, requests.is_valid(&spoilt))
                    .map(|fault| format!("{how} {fault}")),
            );
        }
        assert_valid(&requests, &line, "a request");
        assert_valid(
            &replies,
            &values(&answer(&mut session, &line.to_string()).unwrap())[0],
            &line,
        );
    }
    assert!(found.is_empty(), "{found:#?}");
    for wrong in [json!({}), json!({"save": {}, "restore": ""}), json!({"saev": {}})] {
        assert!(
            !requests.is_valid(&wrong) && answer(&mut session, &wrong.to_string()).is_err(),
            "{wrong}"
        );
    }
    assert_valid(&replies, &json!({"error": "why"}), "a refusal");
    assert!(!replies.is_valid(&json!({"actions": []})));
}

#[test]
fn a_library_speaks_as_its_schemas_say() {
    let session =
        AgentsSession::new(&Arc::new(Library::from_json(&frozen("library-1.json")).unwrap()), 0);
    let further = json!([
        {"why": {"actor": "ann"}},
        {"why": {"name": "main"}},
        {"inspect": {}},
        {"save": {}},
        {"change": {"name": "main", "actors": "host"}},
        {"time": 14, "state": {"changes": true}, "events": [{"name": "Rain"}]},
        {"start": {"name": "main", "goal": "Tend(cy)", "actors": ["ann"]}},
        {"time": 15, "state": {"changes": true}},
    ]);
    check("", session, AgentsSession::answer, after("save-1", further));
    for wrong in [json!({"start": {"goal": "Idle()"}}), json!({"change": {}}), json!({"state": {}})]
    {
        assert!(!validator("request").is_valid(&wrong), "{wrong}");
    }
}

#[test]
fn a_cast_speaks_as_its_schemas_say() {
    let session = CastSession::new(&Cast::from_json(&frozen("cast-1.json")).unwrap(), 0);
    let view = json!({"state": {"entities": [{"id": "ann", "kind": "farmer"}]}, "events": [{"name": "Rain"}]});
    let further = json!([
        {"why": {"actor": "ann"}},
        {"save": {}},
        {"inspect": {"actor": "ann"}},
        {"cast": {"actor": "bo", "role": "Farmer", "options": {"crop": "pea"}, "motives": {"worry": 5}}},
        {"time": 51, "state": {"changes": true}, "views": {"ann": view}},
        {"dismiss": {"actor": "bo"}},
        {"time": 52, "state": {"changes": true}},
        {"start": {}},
    ]);
    check("cast-", session, CastSession::answer, after("troupe-1", further));
}

#[test]
fn a_drama_speaks_as_its_schemas_say() {
    let drama = Drama::from_json(&frozen("drama-1.json")).unwrap();
    let session =
        DramaSession::new(DramaManager::with_policy(&drama, &frozen("policy-1.json")).unwrap());
    let state = json!({"entities": [{"id": "bean", "kind": "plant", "picked": true}]});
    let further = json!([{"save": true}, {"inspect": {}}, {"restart": true}, {"state": state}, {"relent": true}]);
    check(
        "drama-",
        session,
        |session, line| session.answer(line, &Sequential),
        after("drama-save-1", further),
    );
}

#[test]
fn a_mediator_speaks_as_its_schemas_say() {
    // A session cannot be cloned, so this one is the lines that it has taken.
    let answer = |taken: &mut Vec<String>, line: &str| {
        let (mut session, cancel) = (StorySession::new(&story()), AtomicBool::new(false));
        taken.iter().try_for_each(|line| session.answer(line, &cancel).map(drop))?;
        session.answer(line, &cancel).inspect(|_| taken.push(line.into()))
    };
    let lines = vec![
        json!({"inspect": {}}),
        json!({"replan": {}}),
        json!({"restore": frozen("mediator-1.json")}),
        json!({"join": "bo"}),
        json!({"alternatives": 2}),
        json!({"follow": ["(show ann marrow)", "(award bo marrow)"]}),
        json!({"together": ["(award bo marrow)"]}),
        json!({"leave": "bo"}),
        json!({"attempt": {"action": "(show ann marrow)", "now": 0}}),
        json!({"decide": "(eat ann marrow)"}),
        json!({"observe_fact": {"fact": "(shown marrow)", "holds": true}}),
        json!({"observe": "(award bo marrow)"}),
        json!({"state": {"entities": []}}),
        json!({"save": {}}),
    ];
    check("story-", Vec::new(), answer, lines);
}

#[test]
fn story_play_and_a_recorder_answer_as_their_schemas_say() {
    let lines = "(show ann marrow)\n(pick ann marrow)\n(eat ann marrow)\nnonsense\n";
    let verdicts = feed(&frozen_folder(), "story play story-1.json --stdio", lines).answers();
    let receipts =
        Folder::new().feed("record --stdio -o day.trace.jsonl", frozen("trace-1.jsonl")).answers();
    assert_eq!([verdicts.len(), receipts.len()], [4, 8]);
    for verdict in &verdicts {
        assert_valid(&closed("ruling"), verdict, "a verdict");
    }
    let appended = TraceSession::new("farm").answer(r#"{"time": 0, "state": {}}"#).unwrap();
    assert_valid(&closed("reply"), &values(&appended)[0], "an entry's text");
    for receipt in &receipts {
        assert_valid(&closed("reply"), receipt, "a recorder's answer");
    }
}
