//! A walker who looks round before setting out, and picks things up without stopping.

use playact::{
    Action, Entity, Point, State,
    internal::{
        environment::{Attempt, Environment, Playthrough, Recording, Stopped},
        game::{Call, Error, controls::Vector, workers::DynWorkers},
        planner::Actors,
        practice::{Subject, disagreement},
        project::Threads,
    },
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::table::{
    Hand, Toy, assert_plays, game, is_down, key, level, recorded, statements, taught,
};
use crate::teach::fixture::learned_with;

const AXES: [[&str; 2]; 2] = [["A", "D"], ["W", "S"]];
const SPEED: f64 = 0.1;
const REACH: f64 = 0.5;

/// A keeper drops onto the floor, and takes a can of oil to each lamp.
struct Yard {
    time: u32,
    keeper: Vector,
    has_oil: bool,
    cans: Vec<(usize, Vector)>,
    lamps: Vec<(Vector, bool)>,
}

impl Yard {
    fn is_near(&self, at: Vector) -> bool {
        (at - self.keeper).length() < REACH
    }
}

impl Toy for Yard {
    const GAME: &str = r#""actions": [{"name": "A"}, {"name": "D"}, {"name": "W"}, {"name": "S"}, {"name": "Light"}],
        "goals": [{"name": "LightUp", "success": "all(l in lamp: l.lit)"}]"#;
    const TICKS: u32 = 1500;
    const TAPS: &[&str] = &["Light"];
    const CHANNELS: &[&[&str]] = &[&AXES[0], &AXES[1], &["Light"]];

    fn new(random: &mut ChaCha8Rng) -> Self {
        let mut at = || Vector::from([(); 2].map(|()| random.random_range(0.0..14.0)));
        let (cans, lamps) =
            ((0..4).map(|id| (id, at())).collect(), [(); 4].map(|()| (at(), false)));
        Self { time: 0, keeper: at(), has_oil: false, cans, lamps: lamps.into() }
    }

    fn state(&self) -> State {
        let mut keeper = Entity::new("me", "keeper").with("has_oil", self.has_oil);
        let height = f64::from(12_u32.saturating_sub(self.time)) / 50.0;
        keeper.position = Some(Point { z: height, ..self.keeper.into() });
        let cans =
            self.cans.iter().map(|(id, at)| Entity::new(format!("c{id}"), "can").at(at.x, at.y));
        let lamps = self.lamps.iter().enumerate().map(|(id, (at, is_lit))| {
            Entity::new(format!("l{id}"), "lamp").at(at.x, at.y).with("lit", *is_lit)
        });
        State::new([keeper].into_iter().chain(cans).chain(lamps))
    }

    fn wish(&self) -> Vec<Action> {
        let targets: Vec<Vector> = match self.has_oil {
            true => self.lamps.iter().filter(|it| !it.1).map(|it| it.0).collect(),
            false => self.cans.iter().map(|it| it.1).collect(),
        };
        let ways = targets.into_iter().map(|at| at - self.keeper).filter(|_| self.time >= 20);
        let Some(way) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) else {
            return Vec::new();
        };
        let moves = [way.x, way.y].into_iter().zip(AXES).filter(|(along, _)| along.abs() >= SPEED);
        let light = (self.has_oil && way.length() < REACH).then(|| key("Light"));
        moves.map(|(along, keys)| key(keys[usize::from(along > 0.0)])).chain(light).collect()
    }

    fn step(&mut self, down: &[Action]) {
        let lamp = self.lamps.iter().position(|(at, is_lit)| !is_lit && self.is_near(*at));
        if let Some(lamp) = lamp.filter(|_| self.has_oil && is_down(down, "Light")) {
            (self.lamps[lamp].1, self.has_oil) = (true, false);
        }
        let way = AXES
            .map(|[less, more]| f64::from(is_down(down, more)) - f64::from(is_down(down, less)));
        (self.keeper, self.time) = (self.keeper + Vector::from(way) * SPEED, self.time + 1);
        let can = self.cans.iter().position(|(_, at)| self.is_near(*at));
        if let Some(can) = can.filter(|_| !self.has_oil) {
            self.cans.remove(can);
            self.has_oil = true;
        }
    }

    fn is_over(&self) -> bool {
        self.lamps.iter().all(|(_, is_lit)| *is_lit)
    }
}

#[test]
fn the_first_pause_needs_no_reason_and_what_is_in_hand_is_the_walkers_own() {
    let library = taught::<Yard>(Hand::Tidy);
    assert_eq!(
        statements(&library),
        [
            "repeat if actor.has_oil: LightAt(nearest lamp where not lit)",
            "repeat GoTo(nearest can)"
        ]
    );
    assert_plays(&library, Hand::Tidy, Yard::is_over);
    let fits = &library.report.traces;
    assert!(fits.len() == 3 && fits.iter().all(|it| it.matched == it.decisions), "{fits:#?}");
}

/// Levels that always go as the demonstrator would play them.
struct Shown(Call);

impl Environment for Shown {
    fn play(
        &self,
        attempts: &[Attempt],
        _: &DynWorkers<'_>,
        _: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Playthrough, Error>>, Stopped> {
        let play = |attempt: &Attempt| {
            let entries = recorded(level::<Yard>(100 + attempt.level), 0, Hand::Tidy).entries;
            let (goal, actors) = (self.0.clone(), Actors::These(vec!["me".into()]));
            let recording = Some(Recording { goal, actors, entries });
            Ok(Playthrough { recording, ..Playthrough::default() })
        };
        Ok(attempts.iter().map(play).collect())
    }
}

#[test]
fn a_question_about_a_walker_names_walks_and_not_keys() {
    // With two of each, much is left open about which to go to.
    let traces = [1, 2].map(|seed| {
        let mut yard = level::<Yard>(seed);
        yard.cans.truncate(2);
        yard.lamps.truncate(2);
        recorded(yard, seed, Hand::Tidy)
    });
    let library = learned_with(&game::<Yard>(), &traces, false);
    let subject = Subject { library: &library, traces: &traces.each_ref(), pins: &[] };
    let (levels, workers) =
        (Shown(library.top.clone().unwrap()), DynWorkers::new(&Threads::UNWATCHED));
    let found = disagreement(subject, &levels, &workers).unwrap().unwrap();
    let orders: Vec<_> = found.others.iter().chain([&found.own]).flatten().collect();
    let is_walk = |order: &&Call| ["GoTo", "LightAt"].contains(&order.name.as_str());
    assert!(!orders.is_empty() && orders.iter().all(is_walk), "{orders:?}");
}
