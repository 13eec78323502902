//! The sample library against the light rush, on a large map with two whole armies on it.

use std::{sync::Arc, time::Instant};

use playact::internal::{
    game::Tick,
    library::Library,
    planner::Planner,
    sandbox::rts::{
        AGENT, Cell, Ground, Guide, Map, Match, Player, Script, Unit, UnitTable, World, own_units,
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SIDE: i32 = 128;
/// What each player starts with, and the resources in its half. That makes 200 units.
const FORCES: [(&str, usize); 5] =
    [("Base", 3), ("Barracks", 3), ("Worker", 24), ("Light", 60), ("Resource", 10)];
/// A game is followed until the fighting has left fewer.
const FEWEST_UNITS: usize = 150;
const GAMES: u64 = 8;
/// Each game is played so often, and a tick's least time counts, since the machine's other work
/// only adds to it.
const REPEATS: usize = 3;

/// With walls, the map is rooms of 16 by 16 cells that have a door in each side.
fn map(walls: bool, seed: u64) -> Map {
    let is_wall = |x: i32, y: i32| {
        walls && [(x, y), (y, x)].iter().any(|(a, b)| a % 16 == 15 && !(6..9).contains(&(b % 16)))
    };
    let cells = (0..SIDE * SIDE).map(|cell| is_wall(cell % SIDE, cell / SIDE));
    let ground = Ground::new(SIDE, SIDE, cells.collect()).expect("the size is allowed");
    let (table, mut random, mut units) =
        (UnitTable::standard(), ChaCha8Rng::seed_from_u64(seed), Vec::<Unit>::new());
    for side in [0, 1] {
        // In every other game the library has to build its barracks.
        let forces = FORCES.map(|(name, count)| {
            (if name == "Barracks" && seed % 2 == 1 { "Worker" } else { name }, count)
        });
        for (name, count) in forces {
            let kind = table.kind(name).expect("the table has the kind");
            let (owner, resources) =
                if table[kind].is_resource { (None, 40) } else { (Some(side), 0) };
            let wanted = units.len() + count;
            while units.len() < wanted {
                let cell = Cell::new(
                    random.random_range(0..40) + side as i32 * (SIDE - 40),
                    random.random_range(0..SIDE),
                );
                if !ground.is_wall(cell) && units.iter().all(|unit| unit.cell != cell) {
                    let (id, hp) = (units.len() as u64, table[kind].hp);
                    units.push(Unit { id, kind, owner, cell, hp, resources, pending: None });
                }
            }
        }
    }
    let world = World::new(Arc::new(ground), Arc::new(table), 0, [10; 2], units)
        .expect("no two share a cell");
    Map { name: "battle".into(), world }
}

/// The planner's seconds for each tick that issues an order.
fn play(library: &Arc<Library>, map: &Map) -> Vec<f64> {
    let mut game = Match::new(map, [&Player::Human, &Player::Script(Script::LightRush)], 0)
        .expect("both can play");
    let (mut planner, mut seconds) = (Planner::new(library.clone(), 0), Vec::new());
    planner
        .start(AGENT, library.top.as_ref().expect("it has a top goal"), own_units())
        .expect("it is the game's");
    let mut decide = |tick: &Tick| {
        let start = Instant::now();
        let decision = planner.tick(tick).expect("time runs forwards");
        seconds.extend((!decision.actions.is_empty()).then(|| start.elapsed().as_secs_f64()));
        decision
    };
    while game.result().is_none() && game.world().units().len() >= FEWEST_UNITS {
        game.step_guided(0, Guide { eager: false, decide: &mut decide });
    }
    seconds
}

pub fn sample_library() -> Arc<Library> {
    let library = Library::from_json(include_str!("../../behaviors/light-rush.library.json"));
    Arc::new(library.expect("the sample library reads"))
}

pub fn ticks_with_orders(walls: bool) -> Vec<f64> {
    let library = sample_library();
    let least = |a: Vec<f64>, b: Vec<f64>| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect();
    let game =
        |map: Map| (0..REPEATS).map(|_| play(&library, &map)).reduce(least).unwrap_or_default();
    (0..GAMES).flat_map(|seed| game(map(walls, seed))).collect()
}
