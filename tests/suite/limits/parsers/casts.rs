//! Scenes, casts and what they save.

use std::sync::{Arc, LazyLock};

use playact::{
    Cast,
    internal::{
        cast::{self, CastWithLibrary, Casting, Catalogue, Part, Role},
        game::Error,
        library::Library,
        messages::CastSession,
        sandbox::{
            casting::{self, CastPerformance, patterns},
            stage::{Lessons, Scene, Stage},
        },
    },
};

use super::{
    Parser, converse, of_text, reads_back, shipped,
    teaching::{FARM, TRACE},
};

pub const PARSERS: &[Parser] = &[
    of_text!(
        scene,
        [patterns::GUARD_POST_FILE, HALL, shipped!("assets/stories/island/island.scene.json")]
    ),
    of_text!(lessons, [LESSONS]),
    of_text!(pattern, patterns::catalogue().patterns.iter().map(Role::to_json)),
    of_text!(cast, [CAST]),
    of_text!(cast_protocol, [format!("{}{REQUESTS}", TRACE.split_once('\n').unwrap().1)]),
    of_text!(troupe_save, [3, 30].map(|ticks| performed(&SCENE, ticks).unwrap().1.troupe().save())),
];

const HALL: &str = r##"{"format": "playact-scene/1", "name": "hall", "known": ["hall"], "things": [
{"kind": "room", "id": "hall", "at": [1, 1], "size": [5, 4]},
{"kind": "room", "id": "yard", "at": [7, 1], "size": [3, 4]},
{"kind": "door", "id": "gate", "at": [6, 2], "locked": true, "key": "key"},
{"kind": "container", "id": "chest", "at": [1, 1]},
{"kind": "prop", "id": "key", "inside": "chest", "attributes": {"damage": 2}},
{"kind": "seat", "id": "bench", "at": [4, 1]},
{"kind": "fixture", "id": "well", "at": [8, 3], "size": [2, 1]},
{"kind": "character", "id": "ann", "at": [2, 2], "attributes": {"pace": 2, "health": 3}, "feelings": {"bob": 50}},
{"kind": "character", "id": "cy", "at": [4, 3], "colours": ["#8a3b52"]},
{"kind": "character", "id": "bob", "at": [2, 1], "script": [{"do": "Take(key)"}, {"wait": 2, "do": "Speak(ann, \"Any news?\")"},
  {"at": 20, "do": "Walk([8, 1])"}]}],
"cast": {"roles": [{"name": "Talker", "motives": [{"name": "boredom", "start": 20, "rate": 0.5}], "behaviors": [
  {"name": "Chat", "goals": ["Reply(partner, \"Fine day.\")"], "topic": "weather", "within": 5, "urges": {"boredom": 1}},
  {"name": "Listen", "goals": ["Reply(partner, \"It is.\")"], "topic": "weather", "reactive": true, "effects": {"boredom": -30}},
  {"name": "Answer", "goals": ["Reply(who, \"None.\")"], "cue": {"said": ["Any news?"]}, "priority": 1, "limit": 40, "cooldown": 9}],
  "changes": [{"cue": {"after": 25}, "role": "Flee"}]}],
"parts": [{"actor": "ann", "role": "Talker", "options": {"refuge": "yard"}}, {"actor": "cy", "role": "Talker", "options": {"refuge": "hall"}}]}}"##;

const LESSONS: &str = r#"{"format": "playact-lessons/1", "lessons": [{"name": "first", "actor": "ann", "moved": {"bob": [3, 3]},
"lines": [{"do": "Take(key)", "for": ["Check(chest)"]}, {"wait": 2, "do": "Give(key, bob)"}, {"at": 9, "do": "Sit(bench)"}],
"others": {"bob": [{"do": "Animate(nod)"}, {"do": "Turn([1, 2])"}]}}]}"#;

const CAST: &str = r#"{"format": "playact-cast/1", "cast": {"patience": 3, "hearing": 0.5, "synonyms": [["hi", "hello"]], "roles": [
{"name": "Farmer", "options": [{"name": "crop", "type": "entity"}, {"name": "pause", "type": "number", "default": 2}],
"motives": [{"name": "worry", "start": 20, "rate": 0.5}], "behaviors": [
  {"name": "Tend", "goals": ["Tend(crop)"], "urges": {"worry": 1}, "effects": {"worry": -60}, "if": "roll < 2"},
  {"name": "Shelter", "goals": ["Watch()"], "cue": {"event": "Rain", "if": "event.size > 1"}, "limit": 3, "once": true},
  {"name": "Reap", "goals": ["Harvest()", "Tend(nearest plant)"], "cue": {"every": "pause"}, "priority": 2},
  {"name": "Greet", "goals": ["Watch()"], "cue": {"near": "crop", "within": 9, "kind": "plant"}}],
"changes": [{"cue": {"finished": "Reap"}, "role": "Farmer"}]}],
"parts": [{"actor": "ann", "role": "Farmer", "options": {"crop": "bean"}, "motives": {"worry": 70}}]}}"#;

const REQUESTS: &str = r#"{"why": {"actor": "ann"}}
{"take_over": {"actor": "ann"}}
{"cast": {"actor": 7, "role": "Farmer", "options": {"crop": 7, "pause": 1}}}
{"time": 8, "views": {"7": {"state": {"entities": [{"id": 7, "kind": "plant"}]}, "events": [{"name": "Said", "text": "Hello"}]}}}
{"hand_back": {"actor": "ann"}}
{"dismiss": {"actor": 7}}
{"time": 9, "state": {"changes": true}}"#;

static SCENE: LazyLock<Scene> = LazyLock::new(|| Scene::from_json(HALL).unwrap());
static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| patterns::library().into());
static PERFORMANCE: LazyLock<CastPerformance> =
    LazyLock::new(|| CastPerformance::new(&SCENE, LIBRARY.clone(), 0));

fn performed(scene: &Scene, ticks: u32) -> Result<(Stage, CastPerformance), Error> {
    let (mut stage, mut performance) =
        (Stage::new(scene)?, CastPerformance::new(scene, LIBRARY.clone(), 0));
    perform(&mut stage, &mut performance, ticks);
    Ok((stage, performance))
}

fn perform(stage: &mut Stage, performance: &mut CastPerformance, ticks: u32) {
    for _ in 0..ticks {
        performance.play(stage);
        stage.step();
        for event in stage.events() {
            drop(stage.narrate(event));
        }
    }
    let _ = performance.troupe().why(&"ann".into());
}

fn scene(text: &str) -> Result<(), Error> {
    let scene = Scene::draft(text)?;
    reads_back(&scene, Scene::to_json, Scene::draft);
    casting::faults(&scene, &LIBRARY);
    let (_, mut performance) = performed(&scene, 30)?;
    let saved = performance.troupe().save();
    performance.troupe_mut().restore(&saved).unwrap();
    Ok(())
}

fn lessons(text: &str) -> Result<(), Error> {
    Lessons::from_json(text)?.record(&SCENE).map(drop)
}

fn pattern(text: &str) -> Result<(), Error> {
    let role = Role::from_json(text)?;
    reads_back(&role, Role::to_json, Role::from_json);
    let things = [
        ("item", "key"),
        ("container", "chest"),
        ("seat", "bench"),
        ("refuge", "yard"),
        ("tap", "well"),
    ];
    let part = Part { options: things.into_iter().collect(), ..Part::new("ann", &role.name) };
    let scene = Scene {
        cast: Casting { roles: vec![role], parts: vec![part], ..Casting::default() },
        ..SCENE.clone()
    };
    casting::faults(&scene, &LIBRARY);
    performed(&scene, 10).map(drop)
}

fn session(casting: &Casting) -> CastSession {
    let shipped = CastWithLibrary::for_shipping(casting, &Catalogue::default(), &FARM);
    CastSession::new(&Cast::from_json(&shipped.to_json()).unwrap(), 0)
}

fn cast(text: &str) -> Result<(), Error> {
    let (casting, _) = CastWithLibrary::parts(text)?;
    reads_back(&casting, Casting::to_json, |text| {
        CastWithLibrary::parts(text).map(|(casting, _)| casting)
    });
    cast::faults(&casting, &Catalogue::default(), &FARM, None);
    let _ = talk(session(&casting), &format!("{TRACE}{REQUESTS}"));
    Ok(())
}

fn cast_protocol(text: &str) -> Result<(), Error> {
    static FRESH: LazyLock<CastSession> =
        LazyLock::new(|| session(&CastWithLibrary::parts(CAST).unwrap().0));
    talk(FRESH.clone(), text)
}

fn talk(mut session: CastSession, lines: &str) -> Result<(), Error> {
    let first_refusal = converse(lines, |line| session.answer(line));
    let saved = session.answer(r#"{"save": {}}"#).unwrap();
    session.answer(&saved.replacen("saved", "restore", 1)).unwrap();
    first_refusal
}

fn troupe_save(text: &str) -> Result<(), Error> {
    static STAGE: LazyLock<Stage> = LazyLock::new(|| performed(&SCENE, 30).unwrap().0);
    let mut performance = PERFORMANCE.clone();
    performance.troupe_mut().restore(text)?;
    perform(&mut STAGE.clone(), &mut performance, 12);
    Ok(())
}
