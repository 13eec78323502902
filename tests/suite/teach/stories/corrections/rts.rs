//! Corrections in the RTS, each given on one map and judged on others.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use playact::internal::{
    game::{Action, Name, Tick},
    library::{Library, script},
    microrts::built_in_map,
    project::files,
    sandbox::{
        rts,
        rts::{Match, Order, Player, Script, Unit, World},
    },
    trace::{Correction, Trace},
};

use crate::teach::fixture::learned_with;

static SAMPLES: LazyLock<[Trace; 2]> = LazyLock::new(|| {
    let path = |map| {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("traces/light-rush-{map}.trace.jsonl"))
    };
    ["meadow", "crossing"].map(|map| files::load_trace(&path(map)).unwrap())
});

static FLAWED: LazyLock<Arc<Library>> =
    LazyLock::new(|| learned_with(&rts::game(), &*SAMPLES, true).into());

fn game(library: &Arc<Library>, map: &str, opponent: Script) -> Match {
    let player = Player::Library(library.clone());
    let mut game =
        Match::between(&built_in_map(map).unwrap(), &player, 0, &Player::Script(opponent), 0)
            .unwrap();
    game.record(0);
    game
}

fn first<'a>(world: &'a World, side: usize, kind: &str) -> Option<&'a Unit> {
    world.units_of(side).find(|unit| world.type_of(unit).name == kind)
}

fn kind(world: &World, name: &str) -> rts::UnitKind {
    world.table().kind(name).unwrap()
}

/// Plays until `cue` names a unit, takes that over, and gives it the order as soon as there is one. It is handed back
/// some cycles later.
fn corrected(
    opponent: Script,
    cycles: i32,
    cue: impl Fn(&World) -> Option<(u64, Option<Order>)>,
) -> Arc<Library> {
    let mut game = game(&FLAWED, "crossing-12", opponent);
    let play_until = |game: &mut Match, wanted: &dyn Fn(&World) -> bool| {
        while !wanted(game.world()) {
            assert_eq!(game.result(), None, "the moment never came");
            game.step();
        }
    };
    play_until(&mut game, &|world| cue(world).is_some());
    let (unit, from) = (cue(game.world()).unwrap().0, game.world().time());
    let (actor, order) = (Name::from(unit.to_string()), |world: &World| cue(world)?.1);
    game.seat_mut(0).planner_mut().unwrap().take_over(&actor);
    play_until(&mut game, &|world| order(world).is_some());
    game.order(0, unit, order(game.world()).unwrap()).unwrap();
    let end = game.world().time() + cycles;
    let mut game = game.with_limit(end);
    game.run();
    let mut trace = Trace { entries: game.take_entries(0), ..Trace::new("fix", rts::NAME) };
    trace.header.correction = Some(Correction {
        order: 1,
        from: Some(from.into()),
        actors: vec![actor],
        ..Correction::default()
    });
    let library = learned_with(&rts::game(), &[&SAMPLES[..], &[trace]].concat(), true);
    println!("{}", script::text(&library));
    library.into()
}

/// The orders that one kind of unit is given in a game, each with its moment.
fn orders(library: &Arc<Library>, map: &str, opponent: Script, kind: &str) -> Vec<(Tick, Action)> {
    let mut game = game(library, map, opponent).with_limit(1200);
    game.run();
    let entries = game.take_entries(0).into_iter();
    let orders = entries
        .flat_map(|entry| entry.actions.into_iter().map(move |it| (entry.tick.clone(), it.action)));
    orders.filter(|(tick, action)| tick.state.entity(&action.actor).unwrap().kind == kind).collect()
}

fn names(orders: &[(Tick, Action)]) -> Vec<String> {
    orders.iter().map(|(_, action)| action.to_string()).collect()
}

#[test]
fn a_worker_learns_to_fight_back_and_still_works_in_peace() {
    let mended = corrected(Script::WorkerRush, 30, |world| {
        let worker = first(world, 0, "Worker")?;
        let foe = world
            .nearest(worker.cell, |it| it.is_enemy_of(0) && it.cell.steps_to(worker.cell) <= 3)?;
        Some((worker.id, Some(Order::Attack(foe.id))))
    });
    let fights = |library, map| {
        orders(library, map, Script::WorkerRush, "Worker").iter().any(|(_, it)| it.name == "Attack")
    };
    for map in ["orchard-10", "plains-16"] {
        assert!(!fights(&FLAWED, map) && fights(&mended, map), "on {map}");
        let in_peace = |library| names(&orders(library, map, Script::Passive, "Worker"));
        assert_eq!(in_peace(&mended), in_peace(&FLAWED));
    }
}

#[test]
fn an_idle_base_learns_to_train_a_worker_and_not_without_end() {
    let mended = corrected(Script::Passive, 260, |world| {
        let base = first(world, 0, "Base")
            .filter(|_| first(world, 0, "Barracks").is_some() && world.stock(0) == 1)?;
        Some((base.id, Some(Order::Train(kind(world, "Worker")))))
    });
    assert!(orders(&FLAWED, "plains-16", Script::Passive, "Base").is_empty());
    let trained = names(&orders(&mended, "plains-16", Script::Passive, "Base"));
    assert!((1..=3).contains(&trained.len()), "{trained:?}");
    assert!(!orders(&mended, "plains-16", Script::Passive, "Barracks").is_empty());
}

#[test]
fn the_barracks_learns_to_train_another_kind() {
    let mended = corrected(Script::Passive, 40, |world| {
        Some((first(world, 0, "Barracks")?.id, Some(Order::Train(kind(world, "Ranged")))))
    });
    assert_eq!(
        names(&orders(&mended, "ridge-16", Script::Passive, "Barracks"))[0],
        "Train(Ranged)"
    );
}

#[test]
fn a_soldier_learns_another_target() {
    let mended = corrected(Script::Passive, 40, |world| {
        Some((first(world, 0, "Light")?.id, Some(Order::Attack(first(world, 1, "Worker")?.id))))
    });
    let targets = |library, map| -> Vec<Name> {
        let kind = |(tick, action): (Tick, Action)| {
            let call = rts::game().conform_action(&action).unwrap();
            tick.state.entity(call.args[0].as_text().unwrap()).unwrap().kind.clone()
        };
        orders(library, map, Script::Passive, "Light").into_iter().map(kind).collect()
    };
    let maps = ["orchard-10", "ridge-16", "twin-forts-20"];
    assert!(maps.iter().any(|map| targets(&FLAWED, map)[0] == "Base"));
    for targets in maps.map(|map| targets(&mended, map)) {
        assert!(targets[0] == "Worker" && targets.contains(&"Base".into()), "{targets:?}");
    }
}

#[test]
fn a_lone_soldier_learns_to_wait_for_company() {
    let mended = corrected(Script::Passive, 5, |world| {
        let (own, foe) = (first(world, 0, "Light")?, first(world, 1, "Base")?);
        let company = world.units_of(0).filter(|unit| unit.kind == own.kind).count();
        Some((own.id, (company >= 2).then_some(Order::Attack(foe.id))))
    });
    let company = |library| {
        let (tick, _) =
            orders(library, "plains-16", Script::Passive, "Light").into_iter().next()?;
        Some(tick.state.of_kind(Some(&"Light".into())).count())
    };
    assert_eq!((company(&FLAWED), company(&mended)), (Some(1), Some(2)));
}
