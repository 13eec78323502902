//! PDDL, story files and the mediator.

use std::sync::{Arc, LazyLock, atomic::AtomicBool};

use playact::internal::{
    game::Error,
    load::sample_stories::SAMPLES,
    messages::StorySession,
    server::story::{reply, take_turn},
    story::{Budget, Diagnosed, Mediator, Sources, Story, StoryFile, Task, Teller},
};

use super::{Parser, converse, of_text, reads_back};

pub const PARSERS: &[Parser] = &[
    of_text!(pddl, [EVERYTHING.into(), both(0), both(3)]),
    of_text!(story, [0, 2, 3].map(|sample| SAMPLES[sample].texts[2])),
    of_text!(
        story_lines,
        [THREAT.into(), ISLAND.task.act_texts(island().course().steps()).join("\nnext\n")]
    ),
    of_text!(story_protocol, [REQUESTS]),
    of_text!(mediator_save, [island().save(), after_a_threat().save()]),
];

const EVERYTHING: &str = "(define (domain d) (:requirements :adl) (:types key door - thing thing person)
(:constants ann - person) (:functions (total-cost))
(:predicates (has ?p - person ?t - (either key door)) (open ?d - door) (free) (armed ?p) (safe))
(:derived (armed ?p - person) (exists (?k - key) (has ?p ?k)))
(:axiom :vars () :context (and (not (safe)) (free)) :implies (safe))
(:axiom :vars () :context (and (safe) (not (free))) :implies (not (safe)))
(:action take :parameters (?p - person ?k - key) :precondition (not (has ?p ?k)) :agents (?p)
  :effect (and (has ?p ?k) (increase (total-cost) 1)))
(:action unlock :parameters (?p ?q - person) :precondition (and (armed ?p) (imply (free) (or (= ?p ?q) (armed ?q))))
  :effect (and (free) (forall (?d - door) (when (not (open ?d)) (open ?d))))))
(define (problem p) (:domain d) (:objects bob - person k - key d1 d2 - door) (:init (open d1) (= (total-cost) 0))
(:goal (and (safe) (forall (?d - door) (open ?d)))) (:metric minimize (total-cost)))";

const THREAT: &str = "(go bob beach vending)\n(buy bob chips coin vending)";

const REQUESTS: &str = r#"{"replan": {}}
{"decide": "(go bob beach vending)"}
{"attempt": {"action": "(buy bob chips coin vending)", "now": 0.5}}
{"observe": "(go bob vending beach)"}
{"observe_fact": {"fact": "(has bob coin)", "holds": false}}
{"state": {"entities": [{"id": "bob", "kind": "character"}, {"id": "coin", "kind": "prop", "holder": "bob"}]}}
{"save": {}}"#;

static NEVER: AtomicBool = AtomicBool::new(false);
static ISLAND: LazyLock<Arc<Story>> =
    LazyLock::new(|| told(0, SAMPLES[0].texts[2]).unwrap().into());

fn island() -> Mediator {
    let mut mediator = Mediator::new(ISLAND.clone());
    mediator.settle(&NEVER).unwrap();
    mediator
}

fn both(sample: usize) -> String {
    SAMPLES[sample].texts[..2].concat()
}

fn after_a_threat() -> Mediator {
    let mut mediator = island();
    for line in THREAT.lines() {
        drop(take_turn(&mut mediator, line));
    }
    mediator
}

fn sources(texts: [&str; 3]) -> Sources {
    Sources {
        names: ["domain", "problem", "story"].map(String::from),
        texts: texts.map(|text| Arc::new(text.into())),
    }
}

/// Holds that each note has a place in its text, and that there is an error just if nothing was read.
fn value<T>(reading: Diagnosed<T>, sources: &Sources) -> Result<T, Error> {
    assert!(
        reading
            .notes
            .iter()
            .all(|note| sources.text(note.span.part).get(note.span.range()).is_some())
    );
    let mut errors =
        reading.notes.iter().filter(|note| note.is_error).map(|note| sources.locate(note));
    assert_eq!(reading.value.is_none(), errors.clone().next().is_some());
    reading.value.ok_or_else(|| errors.next().unwrap())
}

fn budget() -> Budget<'static> {
    Budget::new(20_000, &NEVER)
}

fn pddl(text: &str) -> Result<(), Error> {
    let (domain, problem) = text.split_at(text.rfind("(define").unwrap_or(0));
    let sources = sources([domain, problem, ""]);
    let task = value(Task::read(&sources, &NEVER), &sources)?;
    if let Ok(Ok(plan)) = task.solve(|_| true, &mut budget()) {
        for act in plan {
            assert_eq!(task.read_act(&task.act_text(act)), Ok(Some(act)));
        }
    }
    Ok(())
}

fn told(sample: usize, text: &str) -> Result<Story, Error> {
    let file = StoryFile::from_json(text)?;
    reads_back(&file, StoryFile::to_json, StoryFile::from_json);
    let sources = sources([SAMPLES[sample].texts[0], SAMPLES[sample].texts[1], text]);
    value(Story::read(file, &sources, &NEVER), &sources)
}

fn story(text: &str) -> Result<(), Error> {
    let story = told(0, text).or_else(|_| told(3, text)).or_else(|_| told(2, text))?;
    if let Ok(Ok(events)) = story.events(&mut budget()) {
        for act in &events.steps {
            drop(story.sentence(*act));
        }
        let point = events.steps.len().min(3);
        let _ = Teller::new(&story, events).tell(point, point / 2, &mut budget());
    }
    Ok(())
}

fn story_lines(text: &str) -> Result<(), Error> {
    let (mut mediator, mut first) = (island(), None);
    for line in text.lines().take(12) {
        let turn = take_turn(&mut mediator, line.trim());
        first = first.or(turn.error.clone());
        reply(&mediator, turn);
    }
    first.map_or(Ok(()), |cause| Err(Error::new(cause)))
}

fn story_protocol(text: &str) -> Result<(), Error> {
    static STORY: LazyLock<playact::Story> = LazyLock::new(|| {
        let [domain, problem, story] = SAMPLES[0].texts;
        playact::Story::from_texts(story, domain, problem).unwrap()
    });
    let mut session = StorySession::new(&STORY);
    converse(text, |line| session.answer(line, &NEVER))
}

fn mediator_save(text: &str) -> Result<(), Error> {
    let restored = |text: &str| {
        let mut mediator = Mediator::new(ISLAND.clone());
        mediator.restore(text).map(|()| mediator)
    };
    let mut mediator = restored(text)?;
    reads_back(&mediator, Mediator::save, restored);
    take_turn(&mut mediator, "next");
    Ok(())
}
