//! Conditions, games, traces, libraries and what runs them.

use std::sync::{Arc, LazyLock, atomic::AtomicBool};

use playact::{
    Actors, Runtime, State, Tick,
    internal::{
        check,
        check::Severity,
        export,
        export::Format,
        game::{Call, Context, Error, Expr, Game},
        learn::{Options, learn},
        library::{Library, script},
        messages::AgentsSession,
        pins::Pin,
        project, sandbox,
        server::RecordingSession,
        trace::{Amendment, Loader, Trace},
    },
};

use super::{Parser, converse, of_text, reads_back, shipped};
use crate::written::library_from_script;

pub const PARSERS: &[Parser] = &[
    of_text!(expression, EXPRESSIONS),
    of_text!(call, ["Go()", r#"Say(ann, "Hi \"you\"", [1, [2.5, null]], -1e-5, true, 12e4)"#]),
    of_text!(game, [GAME, shipped!("assets/games/rts.game.json")]),
    of_text!(
        trace,
        [
            TRACE.into(),
            TRACE.to_owned() + NESTED,
            opening(shipped!("traces/light-rush-crossing.trace.jsonl"))
        ]
    ),
    of_text!(journal, [AMENDMENTS]),
    of_text!(
        library,
        LIBRARIES.iter().map(Library::for_shipping).chain([farm()]).map(|it| it.to_json())
    ),
    of_text!(script, LIBRARIES.iter().chain([&farm()]).map(script::text)),
    of_text!(save, [2, 5].map(|ticks| play(runtime(&LIBRARIES[0]), &LIBRARIES[0], ticks).save())),
    of_text!(pin, [Pin::at(&day(), 2, &"ann".into()).unwrap().to_json()]),
    of_text!(protocol, [format!("{START}\n{}{REQUESTS}", TRACE.split_once('\n').unwrap().1)]),
    of_text!(recording, [format!("{TRACE}{START}\n{TRACE}")]),
    of_text!(check, [GAME.into(), TRACE.into(), farm().to_json(), script::text(&farm())]),
];

const EXPRESSIONS: [&str; 6] = [
    "all(p in plant: p.picked or not p.dry) and count(entity where kind == 'plant') >= -2 * (1 + globals.gold) / 3",
    "nearest plant to (farthest farmer from actor) where has(tags, \"a\\n\\u00e9\") and `odd name`.x != null",
    "plant most like (dry: true, tags: [1, [2.5e3, \"x\"]]) where ripe",
    "free(inward(between(actor, plant with the greatest age, 0.5), 1, -2), 3)",
    "distance(offset([4, 2], 1, 1), random entity) < min(abs(since(\"Pick\", it)), round(latest(\"Rain\").size))",
    "\"Hi \" + lookup(chosen.tags, 1) + doing(the farmer where claimed(it) > underway(\"Pick\", first plant))",
];

const GAME: &str = r##"{"format": "playact-game/1", "name": "farm", "root": "Harvest()", "nearest": "steps",
"actions": [{"name": "Pick", "params": [{"name": "plant", "type": "entity"}], "precondition": "not plant.picked",
  "cost": {"global": "gold", "amount": "1"}},
  {"name": "Sow", "params": [{"name": "at", "type": "position"}, {"name": "seeds", "type": "number"}]},
  {"name": "Say", "params": [{"name": "words", "type": "text", "choices": ["Hi"]}, {"name": "loud", "type": "boolean"}]}],
"goals": [{"name": "Harvest", "success": "all(p in plant: p.picked)"}, {"name": "Watch", "ongoing": true},
  {"name": "Tend", "params": [{"name": "crop", "type": "entity"}], "success": "crop.picked"}],
"derived": [{"name": "ripe", "kind": "plant", "value": "it.age > 3"}], "kinds": {"plant": {"colour": "#4a9d4a"}}}"##;

const NESTED: &str = r#"{"time": 7, "state": {"changes": true, "entities": [{"id": "ox", "kind": "ox", "position": {"x": 1, "y": NaN}, "load": [{"hay": Infinity}, 2]}], "updates": [{"id": "ann", "pos": [1, 2], "bag": {"beans": 1}}], "camera": 1}, "note": {}}
"#;
pub const TRACE: &str = r#"{"format": "playact-trace/1", "game": "farm", "about": "A day"}
{"time": 0, "state": {"entities": [{"id": "ann", "kind": "farmer", "x": 0, "y": 0, "mine": true}, {"id": "bean", "kind": "plant", "x": 3, "y": 1, "age": 4, "tags": [1, "a"]}, {"id": 7, "kind": "plant", "x": 2.5, "y": 2, "z": 1, "age": 1, "by": "bean"}], "globals": {"gold": 5}, "size": [6, 4], "blocked": [[1, 1]]}, "actions": [{"id": 0, "actor": "ann", "name": "Pick", "args": {"plant": "bean"}, "goals": ["Harvest()", "Tend(bean)"]}]}
{"time": 2, "state": {"changes": true, "entities": [{"id": "bean", "kind": "plant", "x": 3, "y": 1, "picked": true}]}, "ended": [{"actor": "ann", "ok": true}], "events": [{"name": "Rain", "size": 2}], "actions": [{"actor": "ann", "name": "Sow", "args": {"at": [4, 2], "seeds": 3}, "goals": ["Harvest()"], "rejected": ["Watch()"]}]}
{"time": 5, "state": {"changes": true, "gone": ["bean"], "globals": {"gold": 3}}, "ended": [{"actor": "ann", "ok": false}], "actions": [{"actor": "ann", "name": "Pick", "args": {"plant": 7}, "goals": ["Harvest()"], "suggested": ["Tend(7)"], "begins": ["Tend(7)"]}], "image": "5.png"}
{"time": 6, "state": {"changes": true, "entities": [{"id": 7, "kind": "plant", "picked": true}]}, "actions": [{"actor": "ann", "name": "Say", "args": {"words": "Hi 7", "loud": true}, "goals": ["Watch()"]}]}
"#;

/// What a journal notes of each change to a trace.
const AMENDMENTS: &str = r#"{"annotations": [[0, [{"goal": "Tend(bean)", "status": "authored", "seam": "begins"}]]]}
{"overrides": [{"first": ["Harvest()", 0], "second": ["Tend(7)", 2], "link": "parallel"}]}
{"drop": [1, 3]}
{"trim": [2, 6]}"#;

const START: &str = r#"{"start": {"name": "main", "goal": "Harvest()", "actors": ["ann"]}}"#;
const REQUESTS: &str = r#"{"why": {"actor": "ann"}}
{"change": {"goal": "Tend(7)", "actors": "mine and x < 9"}}
{"time": 7, "state": {"changes": true}, "ended": [{"actor": "ann"}]}
{"why": {"name": "main"}}
{"save": {}}
{"stop": {"name": "main"}}"#;

static LIBRARIES: LazyLock<[Library; 4]> = LazyLock::new(|| {
    let files = [
        shipped!("examples/market/squad.library.json"),
        shipped!("examples/market/shop.library.json"),
        shipped!("behaviors/light-rush.library.json"),
        shipped!("assets/patterns/patterns.library.json"),
    ];
    files.map(|file| Library::from_json(file).unwrap())
});
pub static FARM: LazyLock<Arc<Library>> =
    LazyLock::new(|| taught(&Game::from_json(GAME).unwrap(), &day()).unwrap().into());

fn farm() -> Library {
    Library::clone(&FARM)
}

pub fn day() -> Trace {
    Trace::from_jsonl("day", TRACE).unwrap()
}

fn opening(trace: &str) -> String {
    trace.split_inclusive('\n').take(8).collect()
}

fn taught(game: &Game, trace: &Trace) -> Result<Library, Error> {
    learn(game, &[trace], Options { suggest: true }, &AtomicBool::new(false))
}

fn known(game: &str) -> &'static Library {
    LIBRARIES.iter().find(|library| library.game.name == game).unwrap_or(&FARM)
}

fn runtime(library: &Library) -> Runtime {
    let mut runtime =
        Runtime::new(&playact::Library::from_json(&library.for_shipping().to_json()).unwrap());
    let top = library.top.as_ref().map_or(String::new(), Call::to_string);
    // A library need have no top goal.
    let _ = runtime.start("main", &top, Actors::matching("mine").unwrap());
    runtime
}

/// Shows it the states that the game's own library was taught in, and has its actions work and fail by turns.
fn play(mut runtime: Runtime, library: &Library, ticks: u32) -> Runtime {
    let states =
        known(&library.game.name).states.values().flatten().map(|snapshot| &snapshot.state);
    let mut busy = Vec::new();
    for (time, state) in (100..100 + ticks).zip(states) {
        let tick = Tick::new(time, state.clone());
        let tick = busy.drain(..).fold(tick, |tick, actor| tick.with_ended(actor, time % 3 > 0));
        let actions = runtime.tick(&tick).map(|decision| decision.actions).unwrap_or_default();
        busy.extend(actions.into_iter().map(|action| action.actor));
        for actor in &busy {
            drop(runtime.why(actor));
        }
    }
    runtime
}

fn expression(text: &str) -> Result<(), Error> {
    static STATE: LazyLock<State> = LazyLock::new(|| day().entries[0].tick.state.clone());
    let expr: Expr = text.parse()?;
    assert_eq!(expr.to_string().parse().as_ref(), Ok(&expr));
    let context = Context { actor: STATE.find("ann"), ..Context::new(&FARM.game, &STATE) };
    assert_ne!(context.holds(&expr), context.holds(&expr.clone().negated()));
    Ok(())
}

fn call(text: &str) -> Result<(), Error> {
    let call: Call = text.parse()?;
    assert_eq!(call.to_string().parse(), Ok(call));
    Ok(())
}

fn game(text: &str) -> Result<(), Error> {
    let game = Game::from_json(text)?;
    reads_back(&game, Game::to_json, Game::from_json);
    taught(&game, &day()).iter().for_each(use_library);
    Ok(())
}

fn trace(text: &str) -> Result<(), Error> {
    use_trace(&Loader { skips_bad_lines: true, ..Loader::default() }.load_text("day", text)?.trace);
    Trace::from_jsonl("day", text).map(drop)
}

fn use_trace(trace: &Trace) {
    reads_back(trace, Trace::to_jsonl, |text| Trace::from_jsonl("day", text));
    let game = sandbox::built_in_game(&trace.header.game).unwrap_or_else(|| FARM.game.clone());
    if let Ok(library) = &taught(&game, trace) {
        reads_back(library, Library::to_json, Library::from_json);
    }
}

fn journal(text: &str) -> Result<(), Error> {
    let mut trace = day();
    for line in text.lines() {
        serde_json::from_str::<Amendment>(line).map_err(Error::new)?.make(&mut trace);
    }
    use_trace(&trace);
    Ok(())
}

fn library(text: &str) -> Result<(), Error> {
    Library::from_json(text).map(|library| use_library(&library))
}

fn use_library(library: &Library) {
    reads_back(library, Library::to_json, Library::from_json);
    for format in [Format::Script, Format::Dot, Format::Svg] {
        export::render(library, format);
    }
    library.warnings();
    let mut runtime = play(runtime(library), library, 4);
    runtime.restore(&runtime.save()).unwrap();
}

fn script(text: &str) -> Result<(), Error> {
    let known = known(&script::game_of(text).unwrap_or_default());
    let read =
        |text: &str| library_from_script(text, &known.game).map_err(|mut errors| errors.remove(0));
    let library = read(text)?;
    reads_back(&library, script::text, read);
    let mut edited = known.for_shipping();
    edited.apply_script(text).unwrap();
    use_library(&edited);
    Ok(())
}

fn save(text: &str) -> Result<(), Error> {
    static FRESH: LazyLock<Runtime> = LazyLock::new(|| runtime(&LIBRARIES[0]));
    let restored = |text: &str| {
        let mut runtime = FRESH.clone();
        runtime.restore(text).map(|()| runtime)
    };
    let runtime = restored(text)?;
    reads_back(&runtime, Runtime::save, restored);
    let _ = play(runtime, &LIBRARIES[0], 8).goal_tree("main");
    Ok(())
}

fn pin(text: &str) -> Result<(), Error> {
    let pin = Pin::from_json(text)?;
    reads_back(&pin, Pin::to_json, Pin::from_json);
    pin.check(&FARM).map(|breach| drop(breach.map(|breach| breach.to_string())))
}

fn protocol(text: &str) -> Result<(), Error> {
    let mut session = AgentsSession::new(&FARM, 0);
    let first_refusal = converse(text, |line| session.answer(line));
    let saved = session.answer(r#"{"save": {}}"#).unwrap();
    session.answer(&saved.replacen("saved", "restore", 1)).unwrap();
    first_refusal
}

fn recording(text: &str) -> Result<(), Error> {
    let (folder, mut paths) = (tempfile::tempdir().unwrap(), Vec::new());
    let mut recording = RecordingSession::new(Some(FARM.game.clone()), |header: &_| {
        let path = folder.path().join(paths.len().to_string());
        paths.push(path.clone());
        project::Recording::start(path, header)
    });
    let first_refusal = converse(text, |line| recording.answer(Ok(line)));
    drop(recording);
    for path in paths {
        Trace::from_jsonl("recorded", &std::fs::read_to_string(path).unwrap()).unwrap();
    }
    first_refusal
}

/// `playact check` reads field by field, in ways of its own.
fn check(text: &str) -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("farm.game.json", GAME), ("other", text)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let mut findings = check::check(&paths, &[]).findings.into_iter();
    findings
        .find(|finding| finding.severity == Severity::Error)
        .map_or(Ok(()), |finding| Err(finding.what))
}
