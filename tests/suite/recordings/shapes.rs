//! States as games write them.

use playact::{
    Point, State, Value,
    internal::{
        game::{Context, Expr, Game, Metric},
        messages::AgentsSession,
        trace::Trace,
    },
};
use serde_json::json;

use super::{state, text};
use crate::outside::fixture::{self, assert_mentions, entry, start, tick};

fn with_ann(fields: &str) -> State {
    state(&format!(
        r#"{{"entities": [{{"id": "ann", "kind": "farmer", {fields}}}], "globals": {{"sky": {{"rain": 2}}}}}}"#
    ))
}

#[track_caller]
fn assert_hold(state: &State, conditions: &[&str]) {
    let game = Game::default();
    let context =
        Context { actor: state.find("ann"), metric: Metric::Steps, ..Context::new(&game, state) };
    for condition in conditions {
        assert!(context.holds(&condition.parse::<Expr>().unwrap()), "{condition}");
    }
}

#[test]
fn attributes_within_objects_are_read_by_their_paths() {
    let ann = with_ann(
        r#""bag": {"wood": 3, "tool": {"sharp": true}, "of": "ann", "nil": {}}, "pets": [{"age": 4}]"#,
    );
    assert_hold(
        &ann,
        &[
            "actor.bag.wood == 3",
            "actor.`bag.wood` == 3",
            "actor.bag.stone == null",
            "actor.bag.of.bag.tool.sharp",
            "count(farmer where bag.wood > 2) == 1",
            "all(f in farmer: f.bag.tool.sharp)",
            "actor.pets.`0`.age == 4",
            "globals.sky.rain == 2",
        ],
    );
    assert_eq!(state(&serde_json::to_string(&ann).unwrap()), ann);
}

#[test]
fn a_condition_on_a_nested_attribute_is_checked_and_watched() {
    let (folder, mut game, mut shown) = (fixture::folder(), fixture::game(), entry(0));
    game["goals"][1]["success"] = "crop.soil.wet".into();
    shown["state"]["entities"][2]["soil"] = json!({"wet": false});
    folder.write("farm.game.json", &game);
    folder.write("day.trace.jsonl", text(&[shown.clone()]));
    let findings = folder.run("check farm.game.json day.trace.jsonl").printed_with(0);
    assert!(!findings.contains("soil"), "{findings}");

    let mut library = fixture::library_json();
    library["game"] = game;
    let library = playact::internal::library::Library::from_json(&library.to_string()).unwrap();
    let mut session = AgentsSession::new(&library.into(), 0);
    let later = |time, wet| json!({"time": time, "state": {"changes": true, "updates": [{"id": "bean", "soil": {"wet": wet}}]}});
    for line in [start("Tend(bean)", &["ann"]), shown, later(1, false), later(2, false)] {
        assert_mentions(&session.answer(&line.to_string()).unwrap(), &["running"]);
    }
    assert_mentions(&session.answer(&later(3, true).to_string()).unwrap(), &["succeeded"]);
}

#[test]
fn a_position_may_have_any_of_its_usual_forms() {
    for fields in [
        r#""position": [1, 2, 3]"#,
        r#""Position": {"X": 1, "Y": 2, "Z": 3}"#,
        r#""pos": {"z": 3, "y": 2, "x": 1}"#,
        r#""location": [1, 2, 3]"#,
        r#""transform": {"position": {"x": 1, "y": 2, "z": 3}}"#,
        r#""X": 1, "Y": 2, "Z": 3"#,
    ] {
        assert_eq!(with_ann(fields), with_ann(r#""x": 1, "y": 2, "z": 3"#), "{fields}");
    }
    assert_hold(
        &with_ann(r#""X": 1, "Y": 2"#),
        &["actor.X == 1", "actor.position == [1, 2]", "actor.pos.y == 2"],
    );
    for fields in [r#""position": 3"#, r#""X": true, "Y": false"#, r#""X": 1"#] {
        assert_eq!(with_ann(fields).find("ann").unwrap().position, None);
    }
    assert_hold(
        &with_ann(r#""x": 1, "y": 2, "position": [7, 8]"#),
        &["actor.x == 1", "actor.position.x == 7"],
    );
}

#[test]
fn an_argument_and_an_update_may_give_a_position_as_an_object() {
    let mut line = json!({"time": 1, "state": {"changes": true, "updates": [{"id": "ann", "position": {"y": 5}}]}});
    line["actions"] = json!([{"actor": "ann", "name": "Dig", "args": {"at": {"x": 1, "y": 2}}}]);
    let last = Trace::from_jsonl("", &text(&[tick(0), line])).unwrap().entries.remove(1);
    assert_eq!(last.tick.state.find("ann").unwrap().position, Some(Point::new(0, 5)));
    assert_eq!(last.actions[0].action.args.get("at"), Some(&Value::from(vec![1, 2])));
}

#[test]
fn a_game_without_positions_is_told_so() {
    let (folder, whole) = (fixture::folder(), text(&[entry(0)]));
    for (trace, is_told) in
        [(whole.replace("\"x\"", "\"left\"").replace("\"y\"", "\"top\""), true), (whole, false)]
    {
        folder.write("day.trace.jsonl", trace);
        for command in
            ["learn day.trace.jsonl -o day.library.json", "check farm.game.json day.trace.jsonl"]
        {
            assert_eq!(
                folder.run(command).printed_with(0).contains("no entity has a position"),
                is_told
            );
        }
    }
}

#[test]
fn nan_is_null_and_infinity_is_beyond_any_number() {
    let fields = r#""aim": NaN, "far": [Infinity], "range": Infinity, "debt": -Infinity, "name": "NaN, Infinity""#;
    let ann = with_ann(fields);
    assert_hold(
        &ann,
        &[
            "actor.aim == null",
            "actor.range > 1e20",
            "actor.debt < -1e20",
            "actor.name == 'NaN, Infinity'",
        ],
    );
    assert_eq!(state(&serde_json::to_string(&ann).unwrap()), ann);

    let mut session = AgentsSession::new(&fixture::library(), 0);
    session.answer(&start("Tend(bean)", &["ann"]).to_string()).unwrap();
    let line = tick(0).to_string().replace("\"dry\":true", "\"dry\":Infinity,\"age\":NaN");
    assert_mentions(&session.answer(&line).unwrap(), &["Water"]);
}
