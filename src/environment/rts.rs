//! The RTS as levels: consecutive seeds go round the maps, the opponents and the sides.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{Attempt, Environment, Keep, Playthrough, Recording, Stopped, play_on_workers};
use crate::{
    game::{Error, workers::DynWorkers},
    library::Library,
    microrts::{BUILT_IN_MAPS, built_in_map},
    sandbox::rts::{
        AGENT, Entrant, Finish, Map, Match, Player, Script, Side, Unit, World, own_units,
    },
};

/// The most that time moves a score: a win is worth a little more the sooner it comes, and a loss
/// the later.
const TIME_SHARE: f64 = 0.1;
/// The cycle at which time has had all its effect.
const LONG_GAME: f64 = 5000.0;
/// The most stock that a level adds to its map's, for both sides.
const EXTRA_STOCK: i32 = 2;

#[derive(Clone, Debug)]
pub struct RtsLevels {
    maps: Vec<Map>,
    opponents: Vec<Entrant>,
}

/// What a seed stands for.
#[derive(Clone, Debug)]
pub struct RtsLevel<'a> {
    pub map: Map,
    pub opponent: &'a Entrant,
    pub side: Side,
}

impl RtsLevels {
    pub fn new(maps: Vec<Map>, opponents: Vec<Entrant>) -> Result<Self, Error> {
        if maps.is_empty() || opponents.is_empty() {
            return Err(Error::new("choose at least one map and one opponent"));
        }
        Ok(Self { maps, opponents })
    }

    pub fn built_in_maps() -> Vec<Map> {
        BUILT_IN_MAPS.iter().filter_map(|(name, _)| built_in_map(name)).collect()
    }

    /// The scripts that fight back, and the library as it is now. A player that does nothing is
    /// left out, since against it every defender would learn to attack.
    pub fn usual_opponents(library: &Library) -> Vec<Entrant> {
        let scripts =
            Script::ALL.into_iter().filter(|it| !matches!(it, Script::Passive | Script::Random));
        let itself = Player::Library(library.for_shipping().into());
        scripts
            .map(|script| Entrant { name: script.name().into(), player: Player::Script(script) })
            .chain([Entrant { name: "itself".into(), player: itself }])
            .collect()
    }

    pub fn level(&self, level: u64) -> Result<RtsLevel<'_>, Error> {
        let (map, opponent, side) = self.pairing(level);
        let world = varied(&map.world, &mut ChaCha8Rng::seed_from_u64(level))?;
        Ok(RtsLevel {
            map: Map { name: map.name.clone(), world }.with_fog(map.has_fog()),
            opponent,
            side,
        })
    }

    /// The opponent moves on with each map too, so that a short run of levels meets them all.
    fn pairing(&self, level: u64) -> (&Map, &Entrant, Side) {
        let (maps, opponents) = (self.maps.len() as u64, self.opponents.len() as u64);
        let (map, round) = (level % maps, level / maps);
        let (opponent, side) = ((round + map) % opponents, (round / opponents + map) % 2);
        (&self.maps[map as usize], &self.opponents[opponent as usize], side as Side)
    }

    fn play_one(&self, attempt: &Attempt) -> Result<Playthrough, Error> {
        let RtsLevel { map, opponent, side } = self.level(attempt.level)?;
        let player = Player::Library(attempt.library.clone());
        let mut game = Match::between(&map, &player, side, &opponent.player, attempt.level)?;
        if let Some(planner) = game.seat_mut(side).planner_mut() {
            planner.watch(attempt.keeps.watch_level());
        }
        if attempt.keeps == Keep::Recording {
            game.record(side);
        }
        let (finish, time) = (Finish::of(game.run(), side), f64::from(game.world().time()));
        let lateness = TIME_SHARE * (time / LONG_GAME).min(1.0);
        let score = finish.score() + (1.0 - 2.0 * finish.score()) * lateness;
        let (entries, planner) = (game.take_entries(side), game.seat(side).planner());
        let goal = planner.and_then(|it| it.goal(AGENT)).filter(|_| !entries.is_empty());
        Ok(Playthrough {
            score,
            time,
            counts: planner.map(|it| it.run_counts().clone()).unwrap_or_default(),
            recording: goal.map(|goal| Recording {
                goal: goal.clone(),
                actors: own_units(),
                entries,
            }),
        })
    }
}

impl Environment for RtsLevels {
    fn play(
        &self,
        attempts: &[Attempt],
        workers: &DynWorkers<'_>,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Playthrough, Error>>, Stopped> {
        play_on_workers(attempts, workers, on_game, &|attempt| self.play_one(attempt))
    }

    fn level_name(&self, level: u64) -> String {
        let (map, opponent, side) = self.pairing(level);
        format!("level {level} ({} against {}, as player {side})", map.name, opponent.name)
    }
}

/// The world with a little more stock, and each unit that walks moved by up to two steps. The RTS
/// leaves nothing to luck, so without this a fresh level would be an old game again.
fn varied(world: &World, random: &mut ChaCha8Rng) -> Result<World, Error> {
    let mut units: Vec<Unit> = world.units().to_vec();
    for index in (0..units.len()).chain(0..units.len()) {
        let mut cells = units[index].cell.neighbours().to_vec();
        cells.retain(|cell| world.is_empty(*cell) && units.iter().all(|it| it.cell != *cell));
        cells.push(units[index].cell);
        if let Some(cell) = cells.choose(random).filter(|_| world.type_of(&units[index]).moves) {
            units[index].cell = *cell;
        }
    }
    let extra = random.random_range(0..=EXTRA_STOCK);
    let stock = [0, 1].map(|side| world.stock(side).saturating_add(extra));
    World::new(world.ground().clone(), world.table().clone(), 0, stock, units)
}
