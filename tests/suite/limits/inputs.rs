//! For each limit, input that has any amount of what is limited.

use playact::internal::game::limits::{self, Limit};
use serde_json::{Value as Json, json};

pub struct Input {
    pub limit: Limit,
    /// The amount that was promised. It is written again here, so that a limit cannot fall unnoticed.
    pub promised: usize,
    /// Its word that starts with `big` is the file.
    pub command: &'static str,
    pub make: fn(usize) -> String,
}

const MIB: usize = 1 << 20;

const CHECK_GAME: &str = "check big.game.json";
const CHECK_TRACE: &str = "check small.game.json big.trace.jsonl";
const LEARN: &str = "learn --game small.game.json big.trace.jsonl -o out";
const IMPORT: &str = "import big.csv --all-players --dash continue -o out.trace.jsonl";
const SHOW: &str = "show big.library.json";
const APPLY: &str = "check small.game.json big.script";
const REHEARSE: &str = "rehearse passive --threads 1 --opponents passive --maps big.xml";
const VERIFY: &str = "verify big.xml";
const SIMULATE: &str = "cast simulate --ticks 0 big.scene.json";
const PLAN: &str = "story plan big.pddl small.pddl";
const CHECK_DRAMA: &str = "check big.drama.json";

/// What the commands need beside the large file.
pub const SMALL_FILES: [(&str, &str); 3] = [
    (
        "small.game.json",
        r#"{"format": "playact-game/1", "name": "g", "actions": [{"name": "A"}], "goals": [{"name": "G"}]}"#,
    ),
    ("small.pddl", "(define (problem p) (:domain d) (:goal (and)))"),
    (
        "small.drama.json",
        r#"{"format": "playact-drama/1", "name": "d", "points": [{"name": "p", "ending": true}]}"#,
    ),
];

macro_rules! inputs {
    ($($limit:ident, $promised:expr, $command:expr, $make:expr;)*) => {
        &[$(Input { limit: limits::$limit, promised: $promised, command: $command, make: $make }),*]
    };
}

/// Quick enough to be used at the limit itself.
pub const USABLE: &[Input] = inputs! {
    DOCUMENT, 16 * MIB, CHECK_GAME, |size| padded(game(json!({})), size);
    DOCUMENT, 16 * MIB, APPLY, |size| padded("script 1 for g\n".into(), size);
    JSON_DEPTH, 127, CHECK_GAME, |depth| game(json!({"more": 0})).replace('0', &nested("[", "", "]", depth - 1));
    XML_DEPTH, 32, VERIFY, |depth| replay(&nested("<a>", "", "</a>", depth - 1), entry(0, "1", "A", ""));
    XML_TAG, 10_000, VERIFY, |size| replay(&format!("<{}/>", "é".repeat(size)), entry(0, "1", "A", ""));
    XML_ENTITIES, 0, VERIFY, |count| {
        let entity = |number| format!("<!ENTITY e{} '{}'>", number + 1, format!("&e{number};").repeat(10));
        format!("<!DOCTYPE a [{}]>{}", each(count, entity), replay("", entry(0, "1", "A", "")))
    };

    LINE, 16 * MIB, CHECK_TRACE, |size| trace(padded(moment(json!({})).trim_end().into(), size));
    ATTRIBUTES, 10_000, CHECK_TRACE, |count| trace(moment(json!({"globals": named_values(count)})));
    ATTRIBUTES, 10_000, CHECK_TRACE, |count| {
        let mut entity = named_values(count);
        (entity["id"], entity["kind"]) = (1.into(), "k".into());
        trace(moment(json!({"entities": [entity]})))
    };
    LIST_DEPTH, 32, CHECK_TRACE, |depth| trace(moment(json!({"globals": {"a": 7}})).replace('7', &nested("[", "", "]", depth)));
    NESTED_NAME, 500, CHECK_TRACE, |length| trace(moment(json!({"globals": {"a": {"b".repeat(length - 2): 1}}})));
    ENTITIES, 100_000, CHECK_TRACE, |count| trace(crowd(0..count));

    EXPRESSION_SIZE, MIB, CHECK_GAME, |size| condition(format!("'{}'", "x".repeat(size - 2)));
    EXPRESSION_LENGTH, 1000, CHECK_GAME, |length| condition("- ".repeat(1 - length % 2) + "actor" + &".a".repeat((length - 1) / 2));
    EXPRESSION_LENGTH, 1000, CHECK_GAME, |length| condition("not ".repeat(1 - length % 2) + "1" + &" or 1".repeat((length - 1) / 2));
    EXPRESSION_DEPTH, 32, CHECK_GAME, |depth| condition(nested("abs(", "1", ")", depth));
    LIST_DEPTH, 32, CHECK_GAME, |depth| condition(nested("[", "1", "]", depth));
    SEARCHES, 6, CHECK_GAME, |depth| condition(nested("any(entity where ", "x", ")", depth));
    DEFINITIONS, 10_000, CHECK_GAME, |count| game(json!({"derived": list(count, |it| json!({"name": it, "value": "1"}))}));
    DERIVING, 8, CHECK_GAME, |depth| {
        let value = |level: usize| if level == 0 { "1".into() } else { format!("it.d{} + 1", level - 1) };
        game(json!({"derived": list(depth, |it| json!({"name": format!("d{it}"), "value": value(it)}))}))
    };
    DERIVING_CHAIN, 1000, CHECK_GAME, |parts| {
        let last = ["a", "it.a"][parts % 2].to_owned() + &" + 1".repeat(parts / 2 - 250);
        game(json!({"derived": [{"name": "a", "value": format!("1{}", " + 1".repeat(249))}, {"name": "b", "value": last}]}))
    };
    PARAMETERS, 100, CHECK_GAME, |count| {
        game(json!({"actions": [{"name": "A", "params": list(count, |it| json!({"name": it, "type": "text"}))}]}))
    };
    COMBINATIONS, 256, APPLY, |count| format!("script 2 for g\nmoves: {}", vec!["A [1, 0]"; count].join(", "));
    SETTINGS, 2000, APPLY, |count| format!("script 2 for g\nobstacles: {}", &each(count, |it| format!(", kind{it}"))[2..]);
    STEPS, 1000, SHOW, |count| library(1, count);

    TABLE_COLUMNS, 16_384, IMPORT, |cells| format!("Time,Actor,Action\n1,ann,Go(){}\n", ",".repeat(cells - 3));
    TABLE_GOALS, 100, IMPORT, |count| format!("Time,Actor,Action,Goals\n1,ann,Go(),{}\n", each(count, |it| format!("G{it}() ")));

    MAP_SIDE, 1024, REHEARSE, |side| state(&side.to_string(), &format!("A{side}"), "");
    UNIT_TYPES, 256, VERIFY, |count| replay("", entry(0, "1", "A", "")).replace(&unit_type(0), &each(count, unit_type));
    AMOUNT, 100_000_000, VERIFY, |time| replay("", entry(0, "1", "A", "") + &entry(time, "1", "A", ""));
    TERRAINS, 16, VERIFY, |count| replay("", each(count + 1, |time| entry(time, "1", ["A", "B"][time % 2], "")));
    SCENE_SIDE, 4096, SIMULATE, |side| scene(vec![room(side, 1)]);
    SPEECH, 500, SIMULATE, |length| {
        let line = json!({"do": format!("Speak(ann, \"{}\")", "é".repeat(length))});
        scene(vec![room(2, 2), json!({"kind": "character", "id": "ann", "at": [1, 1], "script": [line]})])
    };

    PDDL_SIZE, 4 * MIB, PLAN, |size| padded(domain(String::new()), size);
    PDDL_DEPTH, 100, PLAN, |depth| domain(format!("(:action a :effect {})", nested("(and ", "(p)", ")", depth - 3)));
    PDDL_VARIABLES, 32, PLAN, |count| domain(format!("(:action a :parameters ({}))", each(count, |it| format!("?v{it} "))));
    PDDL_EITHER, 32, PLAN, |count| domain(format!("(:constants c - (either {}))", each(count, |it| format!("t{it} "))));
    PDDL_ARITY, 100, PLAN, |count| domain(format!("(:constants c) (:action a :effect (p {}))", "c ".repeat(count)));
    PDDL_DERIVING, 8, PLAN, |count| domain(each(count, |it| format!("(:derived (p{it}) (p{}))", it + 1)));
    PDDL_ACTIONS, 10_000, PLAN, |count| domain(each(count, |it| format!("(:action a{it})")));

    PLOT_POINTS, 64, CHECK_DRAMA, |count| drama("points", list(count, |it| json!({"name": format!("p{it}"), "ending": true})));
    DRAMA_ACTIONS, 255, CHECK_DRAMA, |count| {
        drama("actions", list(count, |it| json!({"name": format!("a{it}"), "does": "hint", "point": "p"})))
    };
    ROOMS, 2048, CHECK_DRAMA, |count| drama("rooms", list(count, |it| json!({"name": format!("r{it}")})));
    POLICY_DEPTH, 1000, "drama simulate small.drama.json --stories 1 --threads 1 --policy big.policy.json", |depth| {
        let nodes = list(2 * depth + 1, |it| if it < depth { json!({"if": {"last": "p"}}) } else { json!({"do": []}) });
        json!({"format": "playact-policy/1", "drama": "d", "nodes": nodes}).to_string()
    };
};

/// Too slow to use at the limit, or made in steps too coarse to meet it. These are used at a hundredth of it.
pub const VAST: &[Input] = inputs! {
    MICRORTS_PARTS, 1_000_000, VERIFY, |count| replay(&"<a/>".repeat(count), entry(0, "1", "A", ""));
    ENTITIES, 100_000, LEARN, |count| trace(crowd(0..count - 1) + &crowd(count - 1..count));
    ENTRIES, 5_000_000, LEARN, |count| trace("\n".repeat(count));
    SIGHTINGS, 2_000_000_000, LEARN, |sum| {
        let step = |x| moment(json!({"changes": true, "entities": [{"id": 0, "kind": "k", "x": x}]}));
        trace(crowd(0..10_000) + &each(sum / 10_000, step))
    };
    BLOCKED, 20_000_000, LEARN, |sum| {
        let walls = moment(json!({"blocked": list(20_000, |x| json!([x, 0]))}));
        trace(walls + &each(sum / 20_000, |height| moment(json!({"size": [20_000, height]}))))
    };
    TABLE_REPEATS, 256 * MIB, IMPORT, |size| {
        let dashes = each(size / 100_000 + 1, |time| format!("{},ann,Go(),-\n", time + 1));
        format!("Time,Actor,Action,Goals\n0,ann,Go(),G({})\n{dashes}", "x".repeat(100_000))
    };
    DERIVATION, 100_000, CHECK_GAME, |parts| {
        let sum = |part: &str, times: usize| vec![part; times].join(" + ");
        game(json!({"derived": [{"name": "a", "value": sum("1", 250)}, {"name": "b", "value": sum("a", parts / 499)}]}))
    };
    BEHAVIORS, 100_000, SHOW, |count| library(count, 0);
    ENTITIES, 100_000, VERIFY, |count| {
        let unit = |id| {
            let (x, y) = (id % 1000, id / 1000);
            format!(r#"<u type="t0" ID="{id}" player="0" x="{x}" y="{y}" resources="0" hitpoints="1"/>"#)
        };
        replay("", entry(0, "1000", "A200000", &each(count, unit)).replace("height=\"1\"", "height=\"200\""))
    };
    SCENE_CELLS, 20_000_000, SIMULATE, |cells| {
        let rug = |it| json!({"kind": "fixture", "id": it, "flat": true, "at": [0, 0], "size": [100, 100]});
        scene([room(100, 100)].into_iter().chain((0..cells / 10_000).map(rug)).collect())
    };
    THINGS, 100_000, SIMULATE, |count| scene(list(count, |it| json!({"kind": "prop", "id": it})));
    ACQUAINTANCES, 5_000_000, SIMULATE, |known| {
        let guest = |it| json!({"kind": "character", "id": it, "at": [it % 100, it / 100]});
        scene([room(100, 100)].into_iter().chain((0..=known.isqrt()).map(guest)).collect())
    };
    EXCLUSIONS, 20_000, CHECK_DRAMA, |count| {
        let pairs = count.ilog2() as usize + 1;
        let mut points = list(2 * pairs, |it| json!({"name": format!("p{it}"), "excludes": [format!("p{}", it ^ 1)]}));
        let choices = list(pairs, |it| json!({"any": [format!("p{}", 2 * it), format!("p{}", 2 * it + 1)]}));
        points.push(json!({"name": "end", "ending": true, "after": choices}));
        drama("points", points)
    };
    ACTS, 300_000, PLAN, |count| domain(constants(count.isqrt() + 1) + "(:action a :parameters (?x ?y))");
    FACTS, 300_000, PLAN, |count| domain(constants(count.isqrt() + 1) + "(:action a :effect (forall (?x ?y) (p ?x ?y)))");
    GROUNDING, 20_000_000, PLAN, |parts| {
        domain(constants(parts.isqrt() + 1) + "(:action a :precondition (forall (?x ?y) (= ?x ?x)))")
    };
};

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn list(count: usize, item: impl Fn(usize) -> Json) -> Vec<Json> {
    (0..count).map(item).collect()
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

fn padded(text: String, size: usize) -> String {
    let padding = " ".repeat(size - text.len());
    text + &padding
}

fn game(mut fields: Json) -> String {
    (fields["format"], fields["name"]) = ("playact-game/1".into(), "g".into());
    fields.to_string()
}

fn condition(text: String) -> String {
    game(json!({"goals": [{"name": "G", "success": text}]}))
}

fn trace(entries: String) -> String {
    format!("{}\n{entries}", json!({"format": "playact-trace/1", "game": "g"}))
}

fn moment(state: Json) -> String {
    format!("{{\"time\": 0, \"state\": {state}}}\n")
}

/// A moment at which these come.
fn crowd(ids: std::ops::Range<usize>) -> String {
    let entities: Vec<String> = ids.map(|id| format!(r#"{{"id": {id}, "kind": "k"}}"#)).collect();
    moment(json!({"changes": true, "entities": [7]})).replace('7', &entities.join(","))
}

fn named_values(count: usize) -> Json {
    (0..count).map(|it| (format!("a{it}"), 0)).collect()
}

fn library(behaviors: usize, steps: usize) -> String {
    let steps = json!(list(
        steps,
        |id| json!({"id": format!("{id:012x}"), "task": {"action": "A"}, "repeat": true})
    ));
    let behavior = |id| {
        format!(r#",{{"id": "{id:012x}", "goal": "G", "demonstrations": 1, "steps": {steps}}}"#)
    };
    let (game, behaviors) = (SMALL_FILES[0].1, &each(behaviors, behavior)[1..]);
    format!(
        r#"{{"format": "playact-library/1", "game": {game}, "nearest": "steps", "behaviors": [{behaviors}]}}"#
    )
}

fn unit_type(number: usize) -> String {
    let amounts = [
        "cost",
        "hp",
        "damage",
        "attackRange",
        "produceTime",
        "moveTime",
        "attackTime",
        "harvestTime",
    ];
    format!("<type name=\"t{number}\"{}/>", amounts.map(|name| format!(" {name}=\"1\"")).concat())
}

fn state(width: &str, terrain: &str, units: &str) -> String {
    let parts = format!("<terrain>{terrain}</terrain><players/><units>{units}</units>");
    format!("<rts.PhysicalGameState width=\"{width}\" height=\"1\">{parts}</rts.PhysicalGameState>")
}

fn entry(time: usize, width: &str, terrain: &str, units: &str) -> String {
    format!("<entry time=\"{time}\">{}<actions/></entry>", state(width, terrain, units))
}

fn replay(more: &str, entries: String) -> String {
    let table = format!("<rts.units.UnitTypeTable>{}</rts.units.UnitTypeTable>", unit_type(0));
    format!("<rts.Trace>{more}{table}<entries>{entries}</entries></rts.Trace>")
}

fn room(width: usize, height: usize) -> Json {
    json!({"kind": "room", "id": "room", "at": [0, 0], "size": [width, height]})
}

fn scene(things: Vec<Json>) -> String {
    json!({"format": "playact-scene/1", "things": things}).to_string()
}

fn domain(sections: String) -> String {
    format!("(define (domain d) {sections})")
}

fn constants(count: usize) -> String {
    format!("(:constants {})", each(count, |it| format!("c{it} ")))
}

fn drama(field: &str, items: Vec<Json>) -> String {
    let mut file: Json = SMALL_FILES[2].1.parse().unwrap();
    file[field] = items.into();
    file.to_string()
}
