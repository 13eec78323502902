//! A slow and wide body among walls, whose diagonals are no faster than its straight lines.

use playact::{
    Action, Entity, State,
    internal::{game::controls::Vector, library::script},
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::table::{Hand, Toy, assert_plays, is_down, key, taught};

const AXES: [[&str; 2]; 2] = [["A", "D"], ["W", "S"]];
const SPEED: f64 = 0.08;
const HALF_WIDTH: f64 = 0.375;
const WALL_X: i32 = 5;
const HEIGHT: i32 = 9;

/// A porter goes through the one gap in a wall, to lift a crate that appears on each side in turn.
struct Depot {
    porter: Vector,
    gap: i32,
    /// The last is in sight.
    crates: Vec<Vector>,
}

impl Depot {
    fn wall(&self) -> impl Iterator<Item = [i32; 2]> {
        (0..HEIGHT).filter(|y| *y != self.gap).map(|y| [WALL_X, y])
    }

    fn fits(&self, at: Vector) -> bool {
        let is_apart = |a: f64, b: i32| (a - f64::from(b)).abs() >= 0.5 + HALF_WIDTH;
        self.wall().all(|[x, y]| is_apart(at.x, x) || is_apart(at.y, y))
    }

    fn can_lift(&self) -> bool {
        self.crates.last().is_some_and(|at| (*at - self.porter).length() < 0.6)
    }
}

impl Toy for Depot {
    const GAME: &str = r#""actions": [{"name": "A"}, {"name": "D"}, {"name": "W"}, {"name": "S"}, {"name": "Lift"}],
        "goals": [{"name": "Clear", "success": "count(crate) == 0"}]"#;
    const TICKS: u32 = 1500;
    const TAPS: &[&str] = &["Lift"];
    const CHANNELS: &[&[&str]] = &[&AXES[0], &AXES[1], &["Lift"]];

    fn new(random: &mut ChaCha8Rng) -> Self {
        let mut at = |x| Vector { x, y: f64::from(random.random_range(0..HEIGHT)) };
        Self {
            porter: at(0.0),
            crates: [0.0, 10.0, 1.0, 9.0].map(at).to_vec(),
            gap: random.random_range(1..HEIGHT - 1),
        }
    }

    fn state(&self) -> State {
        let porter = Entity::new("me", "porter").at(self.porter.x, self.porter.y);
        let load = self
            .crates
            .last()
            .map(|at| Entity::new(format!("c{}", self.crates.len()), "crate").at(at.x, at.y));
        State::new([porter].into_iter().chain(load)).with_size(11, HEIGHT).with_blocked(self.wall())
    }

    fn wish(&self) -> Vec<Action> {
        if self.can_lift() {
            return vec![key("Lift")];
        }
        let (x, y) = (f64::from(WALL_X), f64::from(self.gap));
        let load = self.crates[self.crates.len() - 1];
        let side = (load.x - x).signum();
        let target = if (self.porter.x - x) * side > 0.9 {
            load
        } else if (self.porter.y - y).abs() < SPEED {
            Vector { x: x + side, y }
        } else {
            Vector { x: x - side, y }
        };
        let way = target - self.porter;
        let moves = [way.x, way.y].into_iter().zip(AXES).filter(|(along, _)| along.abs() >= SPEED);
        moves.map(|(along, keys)| key(keys[usize::from(along > 0.0)])).collect()
    }

    fn step(&mut self, down: &[Action]) {
        let way = AXES
            .map(|[less, more]| f64::from(is_down(down, more)) - f64::from(is_down(down, less)));
        let by = Vector::from(way).unit() * SPEED;
        for along in [Vector { y: 0.0, ..by }, Vector { x: 0.0, ..by }] {
            if self.fits(self.porter + along) {
                self.porter = self.porter + along;
            }
        }
        if is_down(down, "Lift") && self.can_lift() {
            self.crates.pop();
        }
    }

    fn is_over(&self) -> bool {
        self.crates.is_empty()
    }
}

#[test]
fn keys_that_share_one_speed_are_learned_and_take_a_wide_body_round_corners() {
    let library = taught::<Depot>(Hand::Tidy);
    let ways: Vec<[f64; 2]> = library.game.controls.moves.iter().map(|it| it.by).collect();
    assert_eq!(
        ways,
        [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]],
        "{}",
        script::text(&library)
    );
    assert_plays(&library, Hand::Tidy, Depot::is_over);
}
