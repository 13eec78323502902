//! What conditions and descriptions come to in a state.

use playact::internal::game::{
    Call, Context, Doing, Expr, Game, History, ParamType, State, StateReader, Value, expr::Bound,
};
use serde_json::{Value as Json, json};

use super::fixture::assert_mentions;

fn game() -> Game {
    let derived = json!([
        {"name": "heavy", "kind": "parcel", "value": "weight > 2"},
        {"name": "awkward", "value": "heavy and not it.delivered"},
        {"name": "colour", "value": "'plain'"},
        {"name": "d1", "value": "1"}, {"name": "d2", "value": "d1 + 1"}, {"name": "d3", "value": "d2 + 1"},
        {"name": "d4", "value": "d3 + 1"}, {"name": "d5", "value": "d4 + 1"}, {"name": "d6", "value": "d5 + 1"},
        {"name": "d7", "value": "d6 + 1"}, {"name": "d8", "value": "d7 + 1"},
        {"name": "circular", "value": "circular + 1"},
    ]);
    Game::from_json(
        &json!({"format": "playact-game/1", "name": "post", "derived": derived}).to_string(),
    )
    .unwrap()
}

/// The last of a run of states.
fn read(states: &[Json]) -> State {
    let mut reader = StateReader::default();
    for state in states {
        reader.read(serde_json::from_str(&state.to_string()).unwrap()).unwrap();
    }
    reader.last().clone()
}

/// The van has left since the state before.
fn depot() -> State {
    let now = json!({
        "entities": [
            {"id": "ann", "kind": "courier", "x": 0, "y": 0, "name": "Ann", "holding": null, "rides": "van"},
            {"id": "bob", "kind": "courier", "x": 1, "y": 2, "z": 2, "watches": 7, "bag": ["p2", 3]},
            {"id": 7, "kind": "crate", "x": 3, "y": 4, "open": true},
            {"id": "p1", "kind": "parcel", "x": 2.5, "y": 0, "colour": "red", "weight": 3, "inside": "7"},
            {"id": "p2", "kind": "parcel", "x": 1, "y": 0, "colour": "blue", "weight": 1, "delivered": true},
            {"id": "sky", "kind": "weather", "rain fall": 2},
        ],
        "globals": {"gold": 5, "boss": "bob", "spare": "van", "prices": ["red", 4, "blue", 6]},
    });
    read(&[json!({"entities": [{"id": "van", "kind": "van"}]}), now])
}

/// With `ann` as the actor at time 10, while `bob` delivers `p1`.
#[track_caller]
fn check_in(state: &State, cases: &[(&str, Json)]) {
    let params = [
        ("item", ParamType::Entity, "p1"),
        ("lost", ParamType::Entity, "van"),
        ("word", ParamType::Text, "van"),
    ]
    .map(|(name, kind, value)| Bound::new(&name.into(), kind, &value.into()));
    let call = |text: &str| text.parse::<Call>().unwrap();
    let team = [Doing {
        actor: "bob".into(),
        action: call("Walk([9, 9])"),
        goals: vec![call("Deliver(p1)")],
    }];
    let mut history = History::default();
    history.completed(4.0, &"ann".into(), &call("Wrap(p2)"));
    history.happened(9.0, &[("name", "Knock"), ("by", "bob")].into_iter().collect());
    let game = game();
    let context = Context {
        params: &params,
        actor: state.find("ann"),
        team: &team,
        history: Some(&history),
        now: 10.0,
        ..Context::new(&game, state)
    };
    for (text, expected) in cases {
        let expr: Expr = text.parse().unwrap();
        assert_eq!(json!(context.eval(&expr).to_value()), *expected, "{text}");
    }
}

#[track_caller]
fn check(cases: &[(&str, Json)]) {
    check_in(&depot(), cases);
}

#[track_caller]
fn check_true(conditions: &[&str]) {
    check(&conditions.iter().map(|text| (*text, json!(true))).collect::<Vec<_>>());
}

#[track_caller]
fn check_null(expressions: &[&str]) {
    check(&expressions.iter().map(|text| (*text, Json::Null)).collect::<Vec<_>>());
}

#[test]
fn operators_bind_as_usual() {
    check(&[
        ("1 + 2 * 3", json!(7)),
        ("(1 + 2) * 3", json!(9)),
        ("8 - 2 - 1", json!(5)),
        ("6 / 4 / 3", json!(0.5)),
    ]);
    check(&[("-item.weight - -1", json!(-2)), ("not false and false", json!(false))]);
    check_true(&[
        "true or true and false",
        "not 1 == 2",
        "1 < 2",
        "2 <= 2",
        "3 > 2",
        "2 >= 2",
        "1 != 2",
    ]);
    check_true(&["not 2 < 2", "not 2 > 2", "item.colour == 'red'", "item.colour != \"blue\""]);
}

#[test]
fn paths_follow_references() {
    check_true(&[
        "item.inside.open",
        "globals.boss.kind == 'courier'",
        "globals.boss != actor",
        "actor.id == 'ann'",
    ]);
    check(&[("globals.gold", json!(5)), ("item.x", json!(2.5)), ("globals.boss.z", json!(2))]);
    check(&[("(any weather).`rain fall`", json!(2)), ("'Hi ' + actor.name + 1", json!("Hi Ann1"))]);
}

#[test]
fn what_is_missing_is_null_and_counts_as_false() {
    check_null(&[
        "item.smell",
        "globals.silver",
        "actor.holding.colour",
        "item.colour.shade",
        "(any weather).x",
    ]);
    check_null(&[
        "item.smell + 1",
        "item.smell < 1",
        "1 / 0",
        "distance(actor, any weather)",
        "'Hi ' + item.name",
    ]);
    check_true(&[
        "not item.smell",
        "item.smell == null",
        "item.smell != false",
        "item.smell or true",
        "item != null",
    ]);
}

#[test]
fn a_reference_to_what_has_vanished_is_null() {
    check_null(&["actor.rides", "globals.spare", "lost", "lost.kind"]);
    check_true(&["not exists(lost)", "not exists(actor.rides)", "exists(item)", "word == 'van'"]);
}

#[test]
fn an_entity_that_comes_back_is_referred_to_again() {
    let (ann, van) = (
        json!({"id": "ann", "kind": "courier", "rides": "van"}),
        json!({"id": "van", "kind": "van"}),
    );
    let state = read(&[
        json!({"entities": [ann, van]}),
        json!({"entities": [ann]}),
        json!({"entities": [ann, van]}),
    ]);
    check_in(&state, &[("actor.rides.kind", json!("van"))]);
}

#[test]
fn an_id_is_the_same_as_a_number_and_as_text() {
    check_true(&[
        "any(c in crate: c == 7 and c == '7' and c == item.inside)",
        "globals.boss.watches.open",
    ]);
    check_true(&["globals.boss.watches == item.inside", "not item.inside != globals.boss.watches"]);
    check_true(&["'3' != 3"]);
}

#[test]
fn quantifiers_range_over_a_kind() {
    check(&[("count(e in entity: true)", json!(6)), ("count(p in parcel: p.delivered)", json!(1))]);
    check_true(&[
        "any(p in parcel: p.delivered)",
        "not all(p in parcel: p.delivered)",
        "count(parcel) == 2",
    ]);
    check_true(&[
        "all(d in dragon: false)",
        "not any(d in dragon: true)",
        "any(parcel where colour == 'red')",
    ]);
    check_true(&[
        "any(p in parcel: all(q in parcel: p.weight >= q.weight))",
        "any(item in crate: item.open)",
    ]);
}

#[test]
fn distances_are_straight_and_steps_are_along_the_axes() {
    check(&[
        ("distance(actor, item.inside)", json!(5)),
        ("distance(actor, globals.boss)", json!(3)),
    ]);
    check(&[("steps(actor, item.inside)", json!(7)), ("distance([3, 0], item.inside)", json!(4))]);
}

#[test]
fn derived_attributes_fill_in_for_those_that_an_entity_lacks() {
    check_true(&["item.heavy", "item.awkward", "item.colour == 'red'", "actor.colour == 'plain'"]);
    check(&[("count(entity where awkward)", json!(1)), ("item.d8", json!(8))]);
    check_null(&["actor.heavy", "item.circular"]);
}

#[test]
fn descriptions_pick_out_one_entity() {
    let picks = [
        ("nearest parcel", "p2"),
        ("nearest parcel where not delivered", "p1"),
        ("nearest parcel to item.inside", "p1"),
        ("farthest entity", "7"),
        ("parcel with the greatest weight", "p1"),
        ("entity with the least weight", "p2"),
        ("the parcel where colour == item.colour", "p1"),
        ("any parcel", "p2"),
        ("first parcel", "p1"),
        ("last courier", "bob"),
        ("parcel most like (colour: 'red', weight: 2)", "p1"),
        ("nearest parcel where not claimed(it)", "p2"),
    ];
    check(&picks.map(|(description, id)| (description, json!(id))));
    check_null(&["nearest dragon", "nearest parcel where weight > 9"]);
}

#[test]
fn functions_work_on_numbers_and_lists() {
    check_true(&["abs(-2) == 2", "round(2.6) == 3", "min(1, 2) == 1", "max(1, 2) == 2"]);
    check_true(&["has(globals.boss.bag, nearest parcel)", "not has(globals.boss.bag, item)"]);
    check(&[
        ("lookup(globals.prices, item.colour)", json!(4)),
        ("lookup(globals.prices, 4)", Json::Null),
    ]);
}

#[test]
fn conditions_see_the_team_and_the_past() {
    check_true(&["claimed(item) == 1", "doing(globals.boss) == 'Walk'", "doing(actor) == null"]);
    check_true(&[
        "underway('Deliver', item) == 1",
        "underway('Deliver', nearest parcel) == 0",
        "underway('Walk') == 1",
    ]);
    check_true(&["since('Wrap') == 6", "since('Wrap', actor) == 6", "since('Wrap', item) > 1e9"]);
    check_true(&[
        "ever('Knock', globals.boss)",
        "not ever('Wrap', item)",
        "latest('Knock').by == globals.boss",
    ]);
}

#[test]
fn positions_are_made_from_entities() {
    check(&[
        ("offset(item.inside, 1, -2)", json!([4, 2])),
        ("between(actor, item.inside, 0.4)", json!([1, 2])),
    ]);
    check_in(&depot().with_size(5, 20), &[("inward(item.inside, 1, 1)", json!([2, 5]))]);
}

#[test]
fn a_free_cell_is_open_untaken_and_on_the_actors_side_of_the_walls() {
    let ann = json!({"id": "ann", "kind": "courier", "x": 0, "y": 0});
    let first = json!({"entities": [], "size": [7, 1], "blocked": [[3, 0]]});
    let corridor =
        read(&[first, json!({"entities": [ann, {"id": "box", "kind": "crate", "x": 2, "y": 0}]})]);
    let cases = ["free([1, 0])", "free([2, 0])", "free([3, 0])", "free([5, 0])", "free([1, -4])"];
    check_in(&corridor, &cases.map(|text| (text, json!([1, 0]))));
    check_in(
        &corridor.with_blocked([]),
        &[("free([5, 0])", json!([5, 0])), ("free([40, 0])", json!([6, 0]))],
    );
}

#[test]
fn a_free_cell_is_found_far_from_the_actor() {
    check_in(&depot().with_blocked([[5, 5]]), &[("free([300, 300])", json!([300, 300]))]);
}

#[test]
fn a_goals_arguments_are_json_values_or_bare_ids() {
    let goal: Call = r#"Go(e7, "a, b)", 2.5, 1e-05, 12e4, [1, 2], true)"#.parse().unwrap();
    let expected: Vec<Value> =
        serde_json::from_value(json!(["e7", "a, b)", 2.5, 0.00001, "12e4", [1, 2], true])).unwrap();
    assert_eq!(goal.args, expected);
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (text, parts) in [
        ("gold = 5", ["character 6", "=="]),
        ("a && b", ["character 3", "as words"]),
        ("名前 == 'x", ["character 7", "never closed"]),
        ("Exists(item)", ["character 1", "did you mean exists?"]),
        ("distance(item)", ["character 1", "distance(a, b)"]),
        ("all(p in parcel: p.done", ["character 24", "\")\""]),
    ] {
        assert_mentions(text.parse::<Expr>().unwrap_err().cause(), &parts);
    }
}
