use std::{
    path::{Path, PathBuf},
    sync::{Arc, atomic::AtomicBool},
};

use playact::internal::{
    load::sample_stories::SAMPLES,
    story::{Budget, Diagnosed, Mediator, Sources, Story, StoryFile, Task},
};
use serde_json::{Value as Json, json};

pub static NEVER: AtomicBool = AtomicBool::new(false);

pub fn budget() -> Budget<'static> {
    Budget::new(Budget::DEFAULT_STEPS, &NEVER)
}

pub fn sources(domain: &str, problem: &str, story: &str) -> Sources {
    Sources {
        names: ["domain", "problem", "story"].map(String::from),
        texts: [domain, problem, story].map(|text| Arc::new(text.into())),
    }
}

/// Puts sections in their `define`.
pub fn defined(domain: &str, problem: &str) -> Sources {
    sources(
        &format!("(define (domain d)\n{domain})"),
        &format!("(define (problem p) (:domain d)\n{problem})"),
        "",
    )
}

pub fn notes<T>(reading: &Diagnosed<T>, sources: &Sources) -> Vec<String> {
    let kind = |is_error| if is_error { "error" } else { "warning" };
    reading
        .notes
        .iter()
        .map(|note| format!("{}: {}", kind(note.is_error), sources.locate(note)))
        .collect()
}

#[track_caller]
fn accepted<T>(reading: Diagnosed<T>, sources: &Sources) -> T {
    let notes = notes(&reading, sources);
    reading.value.unwrap_or_else(|| panic!("{notes:#?}"))
}

#[track_caller]
pub fn task(sources: &Sources) -> Task {
    accepted(Task::read(sources, &NEVER), sources)
}

/// The plan on one line, or why there is none.
pub fn plan(task: &Task) -> String {
    task.solve(|_| true, &mut budget())
        .unwrap()
        .map_or_else(|why| why.to_string(), |it| task.act_texts(&it).join(" "))
}

/// The file of a story with these further fields, and its sources.
pub fn with_fields(mut sources: Sources, fields: Json) -> (StoryFile, Sources) {
    let mut file =
        json!({"format": "playact-story/1", "domain": "domain.pddl", "problem": "problem.pddl"});
    file.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    sources.texts[2] = Arc::new(serde_json::to_string_pretty(&file).unwrap());
    (StoryFile::from_json(&sources.texts[2]).unwrap(), sources)
}

#[track_caller]
pub fn story(sources: Sources, fields: Json) -> Arc<Story> {
    let (file, sources) = with_fields(sources, fields);
    Arc::new(accepted(Story::read(file, &sources, &NEVER), &sources))
}

pub fn shipped_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assets/stories/{name}/{name}.story.json"))
}

pub fn shipped_sources(name: &str) -> Sources {
    let [domain, problem, story] = SAMPLES.iter().find(|sample| sample.name == name).unwrap().texts;
    sources(domain, problem, story)
}

pub fn shipped(name: &str) -> Arc<Story> {
    let sources = shipped_sources(name);
    let file = StoryFile::from_json(&sources.texts[2]).unwrap();
    let reading = Story::read(file, &sources, &NEVER);
    assert_eq!(notes(&reading, &sources), [""; 0]);
    Arc::new(reading.value.unwrap())
}

/// With its first plan.
pub fn mediator(story: &Arc<Story>) -> Mediator {
    let mut mediator = Mediator::new(story.clone());
    mediator.settle(&NEVER).unwrap();
    mediator
}
