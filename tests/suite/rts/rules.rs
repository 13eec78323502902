//! The engine, one rule at a time.

use playact::internal::sandbox::rts::{
    Cell, ClashRule,
    Direction::{self, Down, Left, Right, Up},
    Engine,
    Primitive::{self, Attack, Harvest, Move, Produce, Return, Wait},
    UnitId, UnitKind, UnitTable,
};
use proptest::prelude::*;

use super::fixtures::{kind, world, world_with};

fn engine(rows: &[&str], stock: i32) -> Engine {
    Engine::new(world(rows, stock), 0)
}

fn doing(engine: &Engine, id: UnitId) -> Primitive {
    engine.world().unit(id).unwrap().pending.unwrap().primitive
}

#[test]
fn a_move_takes_its_time_and_claims_its_cell() {
    let mut game = engine(&["L..b"], 0);
    game.issue(1, Move(Right));
    game.advance_to(7);
    assert_eq!(game.world().unit(1).unwrap().cell, Cell::new(0, 0));
    assert_eq!(game.world().unit(1).unwrap().position_at(4.0), [0.5, 0.0]);
    assert!(game.world().is_empty(Cell::new(1, 0)) && !game.world().is_free(Cell::new(1, 0)));
    assert!(game.advance());
    assert_eq!(game.world().unit(1).unwrap().cell, Cell::new(1, 0));
}

#[test]
fn an_illegal_action_is_a_wait_of_the_same_length() {
    let illegal = [
        (Move(Up), 10),
        (Move(Right), 10),
        (Harvest(Down), 20),
        (Return(Down), 10),
        (Produce(Down, kind("Barracks")), 100),
        (Produce(Down, kind("Light")), 80),
        (Attack(Cell::new(1, 1)), 5),
    ];
    for (action, length) in illegal {
        let mut game = engine(&["W#", ".w"], 4);
        game.issue(1, action);
        assert_eq!(doing(&game, 1), Wait(length), "{action:?}");
    }
}

#[test]
fn a_load_is_credited_on_return_and_an_empty_resource_vanishes() {
    let mut game = engine(&["$WB.b"], 0);
    for start in [0, 30] {
        game.issue(2, Harvest(Left));
        game.advance_to(start + 20);
        game.issue(2, Return(Right));
        game.advance_to(start + 30);
    }
    assert_eq!((game.world().stock(0), game.world().gathered(0)), (2, 2));
    assert!(game.world().unit(1).is_none());
}

#[test]
fn a_produce_is_paid_only_when_it_completes() {
    let mut game = engine(&["B..b"], 3);
    game.issue(1, Produce(Right, kind("Worker")));
    game.advance_to(49);
    assert_eq!((game.world().stock(0), game.world().owed(0)), (3, 1));
    game.advance();
    assert_eq!(game.world().stock(0), 2);
    assert_eq!(game.world().unit_at(Cell::new(1, 0)).unwrap().kind, kind("Worker"));
}

#[test]
fn costs_are_compared_in_pairs_so_a_third_produce_goes_unpaid() {
    let mut game = engine(&["BBBb", "...."], 2);
    for base in 1..=3 {
        game.issue(base, Produce(Down, kind("Worker")));
    }
    assert_eq!(doing(&game, 3), Produce(Down, kind("Worker")));
    game.advance_to(50);
    assert_eq!((game.world().stock(0), game.world().units_of(0).count()), (0, 5));
    assert!(game.world().is_free(Cell::new(2, 1)));
}

#[test]
fn two_produces_that_overspend_clash() {
    let mut game = engine(&["BKb", "..."], 2);
    game.issue(1, Produce(Down, kind("Worker")));
    game.issue(2, Produce(Down, kind("Light")));
    assert_eq!([doing(&game, 1), doing(&game, 2)], [Wait(50); 2]);
}

fn clash(rule: ClashRule, seed: u64) -> [Primitive; 4] {
    let table = UnitTable { clash_rule: rule, ..UnitTable::standard() };
    let mut game = Engine::new(world_with(&["W.l", "W.l"], 0, table), seed);
    for (id, way) in [(1, Right), (2, Left), (3, Right), (4, Left)] {
        game.issue(id, Move(way));
    }
    [1, 2, 3, 4].map(|id| doing(&game, id))
}

#[test]
fn each_rule_settles_a_clash_in_its_own_way() {
    assert_eq!(clash(ClashRule::Both, 0), [Wait(8); 4]);
    assert_eq!(clash(ClashRule::Alternating, 0), [Move(Right), Wait(8), Wait(8), Move(Left)]);
    let random: Vec<_> = (0..20).map(|seed| clash(ClashRule::Random, seed)[..2].to_vec()).collect();
    let possible = [vec![Move(Right), Wait(8)], vec![Wait(8), Move(Left)]];
    assert!(
        random.iter().all(|it| possible.contains(it))
            && possible.iter().all(|it| random.contains(it))
    );
}

#[test]
fn a_later_claim_loses_to_an_earlier_one() {
    let mut game = engine(&["W.l"], 0);
    game.issue(1, Move(Right));
    game.advance();
    game.issue(2, Move(Left));
    assert_eq!([doing(&game, 1), doing(&game, 2)], [Move(Right), Wait(-1)]);
}

#[test]
fn a_unit_killed_in_a_cycle_still_strikes_in_it() {
    let mut game = engine(&["Ww"], 0);
    game.issue(1, Attack(Cell::new(1, 0)));
    game.issue(2, Attack(Cell::new(0, 0)));
    game.advance_to(5);
    assert_eq!((game.world().units().len(), game.is_over(), game.winner()), (0, true, None));
}

#[test]
fn a_blow_misses_a_unit_that_has_left() {
    let mut game = engine(&["Lw."], 0);
    game.issue(2, Move(Right));
    game.advance_to(6);
    game.issue(1, Attack(Cell::new(1, 0)));
    game.advance_to(11);
    assert_eq!(game.world().unit(2).unwrap().hp, 1);
}

#[test]
fn damage_is_drawn_from_its_range_by_the_seed() {
    let left = |seed| {
        let mut table = UnitTable::standard();
        (table.types[kind("Light").0].min_damage, table.types[kind("Light").0].max_damage) = (1, 3);
        let mut game = Engine::new(world_with(&["Lb"], 0, table), seed);
        game.issue(1, Attack(Cell::new(1, 0)));
        game.advance_to(5);
        game.world().unit(2).unwrap().hp
    };
    let seen: std::collections::BTreeSet<i32> = (0..40).map(left).collect();
    assert_eq!(Vec::from_iter(seen), [7, 8, 9]);
    assert!((0..40).all(|seed| left(seed) == left(seed)));
}

fn any_primitive() -> impl Strategy<Value = Primitive> {
    (0..6, 0..4_usize, 0..7_usize, -1..5, -1..4).prop_map(|(code, way, kind, x, y)| {
        let way = Direction::ALL[way];
        [
            Wait(x),
            Move(way),
            Harvest(way),
            Return(way),
            Produce(way, UnitKind(kind)),
            Attack(Cell::new(x, y)),
        ][code as usize]
    })
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn whatever_is_issued_each_unit_has_a_cell_of_its_own(
        actions in prop::collection::vec((1..12_u64, any_primitive(), 0..6), 0..300),
    ) {
        let mut game = engine(&["$W.w$", "BL#rb", "..Hl."], 6);
        for (id, action, cycles) in actions {
            game.issue(id, action);
            game.advance_to(game.world().time() + cycles);
            let world = game.world();
            prop_assert!(world.stock(0) >= 0 && world.stock(1) >= 0);
            for unit in world.units() {
                prop_assert_eq!(world.unit_at(unit.cell), Some(unit));
                prop_assert!(unit.hp > 0 && !world.ground().is_wall(unit.cell));
            }
        }
    }
}
