//! From a replay's primitive actions to orders.

use playact::internal::{
    game::Value,
    microrts::{Replay, built_in_map, import},
    sandbox::rts::{Cell, Direction, Entrant, Player, Primitive, Script, UnitId, demonstrate},
    trace::{ActionEnding, Trace},
};

use super::fixtures::{kind, orders_of, replay_xml, scripted_replay, world};

/// `^>v<` are moves and `.` a wait of 10. Before a direction, `h` harvests, `r` returns, `a` attacks, and `W` or `K`
/// makes a worker or a barracks.
fn primitive(word: &str, from: Cell) -> Primitive {
    let Some(way) = "^>v<".find(&word[word.len() - 1..]).map(|place| Direction::ALL[place]) else {
        return Primitive::Wait(10);
    };
    match &word[..1] {
        "h" => Primitive::Harvest(way),
        "r" => Primitive::Return(way),
        "a" => Primitive::Attack(from.toward(way)),
        "W" => Primitive::Produce(way, kind("Worker")),
        "K" => Primitive::Produce(way, kind("Barracks")),
        _ => Primitive::Move(way),
    }
}

/// Has each unit go through its words and then wait, and compares player 0's lifted orders.
#[track_caller]
fn check(rows: &[&str], stock: i32, plays: &[(UnitId, &str)], orders: &[&str]) -> Trace {
    let mut plays: Vec<_> = plays.iter().map(|(id, words)| (*id, words.split(' '))).collect();
    let xml = replay_xml(world(rows, stock), 300, |world, actions| {
        for (id, words) in &mut plays {
            if let Some(unit) = world.unit(*id).filter(|unit| unit.pending.is_none()) {
                actions.push((*id, primitive(words.next().unwrap_or("."), unit.cell)));
            }
        }
    });
    let trace = import(&Replay::from_bytes(xml.into()).unwrap(), 0, "test").unwrap().trace;
    assert_eq!(orders_of(&trace.entries), orders);
    trace
}

fn endings(trace: &Trace) -> Vec<ActionEnding> {
    trace.spans().iter().map(|span| span.ending).collect()
}

#[test]
fn a_harvest_loop_is_one_order_that_ends_with_the_last_delivery() {
    let trace =
        check(&["$.W.B", "....b"], 0, &[(2, "< h< > > r> < < h< > > r>")], &["0 2 Harvest(1)"]);
    assert_eq!(trace.entries[trace.spans()[0].end].tick.time, 130.0);
    assert_eq!(
        trace.entries.last().unwrap().tick.state.globals().get("gathered"),
        Some(&Value::from(2))
    );
}

#[test]
fn a_walk_that_ends_in_a_produce_is_a_build_and_promises_its_cost_from_the_start() {
    let trace = check(&["W....", "B...b"], 6, &[(1, "> > K>")], &["0 1 Build(Barracks, [3, 0])"]);
    assert!(
        trace.entries[1..]
            .iter()
            .all(|entry| entry.tick.state.globals().get("stock") == Some(&Value::from(1)))
    );
    assert_eq!(endings(&trace), [ActionEnding::Finished]);
}

#[test]
fn a_unit_that_dies_on_the_way_was_attacking() {
    let trace = check(&["W...l", "B...."], 0, &[(1, "> > >"), (2, ". . . a<")], &["0 1 Attack(2)"]);
    assert_eq!(endings(&trace), [ActionEnding::Vanished]);
}

#[test]
fn the_target_changes_when_another_enemy_becomes_the_nearest() {
    let rows = ["H.......b", ".........", ".........", ".........", ".....w..."];
    check(&rows, 0, &[(1, "> > > > > v a>"), (3, "> ^ ^ ^")], &["0 1 Attack(2)", "40 1 Attack(3)"]);
}

#[test]
fn a_unit_that_breaks_off_is_stopped_and_one_that_is_blocked_is_not() {
    check(&["L.......b"], 0, &[(1, "> > > >")], &["0 1 Attack(2)", "32 1 Stop()"]);
    check(&["L....W..b"], 0, &[(1, "> > > >")], &["0 1 Attack(3)"]);
}

#[test]
fn one_wait_on_the_way_does_not_end_an_order() {
    check(&["L....w", ".....b"], 0, &[(1, "> > . > > a>")], &["0 1 Attack(2)"]);
}

#[test]
fn a_retreat_is_a_move_to_where_it_ended() {
    let trace = check(&["...Lb"], 0, &[(1, "a> < < <")], &["0 1 Attack(2)", "5 1 Move([0, 0])"]);
    assert_eq!(endings(&trace), [ActionEnding::Replaced(1), ActionEnding::Finished]);
}

#[test]
fn holding_ground_is_an_attack_from_the_first_blow() {
    check(&["L...w", "....b"], 0, &[(1, ". . . a>"), (2, "< < <")], &["30 1 Attack(2)"]);
}

#[test]
fn refused_and_cancelled_produces_are_not_orders() {
    check(&["B.w", "..."], 1, &[(1, "W> Wv W>"), (2, "<")], &["10 1 Train(Worker)"]);
}

#[test]
fn a_train_that_had_to_sit_out_a_wait_starts_when_the_stock_arrived() {
    check(
        &["$WB.", ".l.b"],
        0,
        &[(2, "av h< r>"), (3, ". . . . W>")],
        &["0 2 Attack(4)", "5 2 Harvest(1)", "35 2 Stop()", "35 3 Train(Worker)"],
    );
}

#[test]
fn a_script_is_lifted_to_the_orders_that_it_gave() {
    let games = [
        ("meadow-8", [Script::LightRush, Script::RangedRush]),
        ("plains-16", [Script::HeavyRush, Script::Passive]),
        ("canyon-24", [Script::LightRush, Script::WorkerRush]),
        ("crossing-12", [Script::WorkerRush, Script::LightRush]),
    ];
    for (map, scripts) in games {
        let (xml, recorded) = scripted_replay(built_in_map(map).unwrap().world, scripts);
        let imported = import(&Replay::from_bytes(xml.into()).unwrap(), 0, "test").unwrap();
        let (given, lifted) = (orders_of(&recorded), orders_of(&imported.trace.entries));
        let found = given.iter().filter(|order| lifted.contains(order)).count();
        assert!(
            found * 10 >= given.len().max(lifted.len()) * 9,
            "{map}: {given:#?} became {lifted:#?}"
        );
        assert_eq!(imported.explained, imported.primitives, "{map}");
    }
}

#[test]
fn an_imported_trace_has_the_moments_of_a_recorded_one() {
    let map = built_in_map("plains-16").unwrap();
    let opponent = Entrant { name: String::new(), player: Player::Script(Script::Passive) };
    let (recorded, _) = demonstrate(Script::LightRush, &map, &opponent, 0, 0).unwrap();
    let (xml, _) = scripted_replay(map.world, [Script::LightRush, Script::Passive]);
    let mut imported = import(&Replay::from_bytes(xml.into()).unwrap(), 0, "test").unwrap().trace;
    imported.header = recorded.header.clone();
    assert_eq!(imported.to_jsonl(), recorded.to_jsonl());
}
