//! Orders as a person gives them.

use playact::internal::{
    game::Value,
    sandbox::rts::{Cell, Map, Match, Order, Player, UnitId},
};

use super::fixtures::{kind, orders_of, world};

fn start(rows: &[&str], stock: i32) -> Match {
    let map = Map { name: "test".into(), world: world(rows, stock) };
    let mut game = Match::new(&map, [&Player::Human; 2], 0).unwrap().with_limit(600);
    game.record(0);
    game
}

/// Gives player 0's orders, plays on, and compares when each unit's order ended and whether it worked.
#[track_caller]
fn check(
    rows: &[&str],
    stock: i32,
    orders: &[(UnitId, Order)],
    endings: &[(i32, UnitId, bool)],
) -> Match {
    let mut game = start(rows, stock);
    for (unit, order) in orders {
        game.order(0, *unit, *order).unwrap();
    }
    game.run();
    let entries = game.take_entries(0);
    let ticks = entries.iter().map(|entry| &entry.tick);
    let ended = ticks.flat_map(|tick| {
        tick.ended.iter().map(|it| (tick.time as i32, it.actor.parse().unwrap(), it.ok))
    });
    assert_eq!(ended.collect::<Vec<(i32, UnitId, bool)>>(), endings);
    game
}

#[test]
fn move_takes_a_shortest_way_round_walls() {
    let game =
        check(&["W#..", ".#.#", "...b"], 0, &[(1, Order::Move(Cell::new(3, 0)))], &[(70, 1, true)]);
    assert_eq!(game.world().unit(1).unwrap().cell, Cell::new(3, 0));
}

#[test]
fn units_sent_to_one_cell_gather_round_it() {
    let to = Order::Move(Cell::new(3, 0));
    check(&["W....", "W...b"], 0, &[(1, to), (2, to)], &[(30, 1, true), (30, 2, true)]);
}

#[test]
fn a_move_that_walls_forbid_fails_as_near_as_it_gets() {
    check(&["W.#..b"], 0, &[(1, Order::Move(Cell::new(4, 0)))], &[(11, 1, false)]);
}

#[test]
fn harvest_hauls_until_the_last_load_is_delivered() {
    let game = check(&["$W.B.b"], 0, &[(2, Order::Harvest(1))], &[(90, 2, true)]);
    assert_eq!(game.world().gathered(0), 2);
}

#[test]
fn harvest_fails_without_a_stockpile() {
    check(&["$W..b"], 0, &[(2, Order::Harvest(1))], &[(20, 2, false)]);
}

#[test]
fn build_walks_to_the_site_or_off_it() {
    for (x, done) in [(3, 120), (0, 110)] {
        let game = check(
            &["W....b"],
            5,
            &[(1, Order::Build(kind("Barracks"), Cell::new(x, 0)))],
            &[(done, 1, true)],
        );
        assert_eq!(game.world().unit_at(Cell::new(x, 0)).unwrap().kind, kind("Barracks"));
    }
}

#[test]
fn build_fails_where_it_cannot_reach_or_someone_stays() {
    let build = [(1, Order::Build(kind("Barracks"), Cell::new(2, 0)))];
    check(&["W#.b"], 5, &build, &[(1, 1, false)]);
    check(&["W.Lb"], 5, &build, &[(51, 1, false)]);
}

#[test]
fn the_earlier_order_has_the_first_call_on_the_stock() {
    let orders =
        [(1, Order::Build(kind("Barracks"), Cell::new(4, 0))), (2, Order::Train(kind("Worker")))];
    check(&["W....", "B...b"], 5, &orders, &[(130, 1, true), (201, 2, false)]);
}

#[test]
fn a_worker_comes_out_toward_the_resources_and_a_soldier_toward_the_enemy() {
    let orders = [(2, Order::Train(kind("Worker"))), (3, Order::Train(kind("Light")))];
    let game = check(&["$..B...", "...K..b"], 3, &orders, &[(50, 2, true), (80, 3, true)]);
    assert!(
        [Cell::new(2, 0), Cell::new(4, 1)].iter().all(|cell| game.world().unit_at(*cell).is_some())
    );
}

#[test]
fn attack_closes_to_its_range_and_strikes_until_the_target_is_dead() {
    let game = check(&["R....k", ".....b"], 0, &[(1, Order::Attack(2))], &[(40, 1, true)]);
    assert_eq!(game.world().unit(1).unwrap().cell, Cell::new(2, 0));
}

/// Unit 2 of player 1 steps to a cell, and so many cycles later unit 1 is told to attack it. Returns
/// when it died, and where the attacker then stood.
fn attack_on_a_walker(rows: &[&str], to: Cell, after: i32) -> (i32, Cell) {
    let mut game = start(rows, 0);
    game.order(1, 2, Order::Move(to)).unwrap();
    while game.world().unit(2).is_some() && game.result().is_none() {
        if game.world().time() == after {
            game.order(0, 1, Order::Attack(2)).unwrap();
        }
        game.step();
    }
    (game.world().time(), game.world().unit(1).unwrap().cell)
}

#[test]
fn attack_waits_for_a_target_that_is_stepping_into_range() {
    assert_eq!(attack_on_a_walker(&["L.w", "..b"], Cell::new(1, 0), 1), (15, Cell::new(0, 0)));
}

#[test]
fn attack_strikes_a_leaving_target_only_if_the_blow_would_land() {
    let (rows, to) = (["Hw..", "...b"], Cell::new(2, 0));
    assert_eq!(attack_on_a_walker(&rows, to, 4), (9, Cell::new(0, 0)));
    assert_eq!(attack_on_a_walker(&rows, to, 8), (25, Cell::new(1, 0)));
}

#[test]
fn attack_queues_behind_units_in_the_way_and_in_the_end_gives_up() {
    let game = check(&["L...Wb"], 0, &[(1, Order::Attack(3))], &[(225, 1, false)]);
    assert_eq!(game.world().unit(1).unwrap().cell, Cell::new(3, 0));
}

#[test]
fn attack_walks_round_a_bystander_to_a_target_that_is_closed_in() {
    let game = check(&["LW....Wb", ".......W"], 0, &[(1, Order::Attack(4))], &[(257, 1, false)]);
    assert_eq!(game.world().unit(1).unwrap().cell.steps_to(Cell::new(7, 0)), 2);
}

#[test]
fn several_workers_share_a_resource_that_has_one_way_in() {
    let mut game = start(&["$.....", "#.W.WB", "#..W.b"], 0);
    for worker in [2, 3, 5] {
        game.order(0, worker, Order::Harvest(1)).unwrap();
    }
    game.run();
    assert_eq!(game.world().gathered(0), 2);
}

#[test]
fn enemies_who_want_one_cell_do_not_cancel_each_other_for_good() {
    let mut game = start(&["L.l"], 0);
    game.order(0, 1, Order::Attack(2)).unwrap();
    game.order(1, 2, Order::Attack(1)).unwrap();
    game.run();
    assert!(game.world().time() < 60, "{}", game.world().time());
}

#[test]
fn stop_replaces_an_order_and_the_step_under_way_completes() {
    let mut game = start(&["W....b"], 0);
    game.order(0, 1, Order::Move(Cell::new(4, 0))).unwrap();
    for _ in 0..15 {
        game.step();
    }
    game.order(0, 1, Order::Stop).unwrap();
    game.run();
    assert_eq!((game.world().unit(1).unwrap().cell, game.order_of(1)), (Cell::new(2, 0), None));
    assert_eq!(orders_of(&game.take_entries(0)), ["0 1 Move([4, 0])", "15 1 Stop()"]);
}

#[test]
fn an_order_given_while_paused_shows_at_once_and_only_the_last_is_recorded() {
    let mut game = start(&["K..b"], 5);
    game.order(0, 1, Order::Train(kind("Light"))).unwrap();
    game.order(0, 1, Order::Train(kind("Heavy"))).unwrap();
    assert_eq!((game.order_of(1), game.stock(0)), (Some(Order::Train(kind("Heavy"))), 2));
    game.step();
    let entries = game.take_entries(0);
    assert_eq!(orders_of(&entries), ["0 1 Train(Heavy)"]);
    assert_eq!(entries[0].tick.state.globals().get("stock"), Some(&Value::from(5)));
    assert_eq!(game.state(0).globals().get("stock"), Some(&Value::from(2)));
}

#[test]
fn an_order_that_cannot_be_is_refused_with_the_reason() {
    let mut game = start(&["BL$b"], 9);
    let refusals = [
        (1, Order::Move(Cell::new(1, 0)), "a Base cannot move"),
        (1, Order::Train(kind("Light")), "a Base cannot make a Light"),
        (2, Order::Harvest(3), "a Light cannot harvest"),
        (2, Order::Attack(1), "a Light cannot attack what is not an enemy"),
        (2, Order::Move(Cell::new(9, 0)), "(9, 0) is off the map"),
        (4, Order::Stop, "player 0 has no unit 4"),
    ];
    for (unit, order, reason) in refusals {
        assert_eq!(game.order(0, unit, order).unwrap_err().to_string(), reason);
    }
}
