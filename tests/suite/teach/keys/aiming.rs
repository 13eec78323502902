//! An actor that stays in its place and turns to aim.

use playact::{
    Action, Entity, State,
    internal::{game::controls::Vector, library::script},
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::table::{HANDS, Toy, assert_plays, is_down, key, taught};

/// A cannon shoots at one target after another. It states its direction as a compass does.
struct Cannon {
    degrees: f64,
    /// The last is in sight.
    targets: Vec<Vector>,
}

impl Cannon {
    fn bearing(&self) -> f64 {
        self.targets[self.targets.len() - 1].rotated(-self.degrees).degrees()
    }
}

impl Toy for Cannon {
    const GAME: &str = r#""actions": [{"name": "Left"}, {"name": "Right"}, {"name": "Fire"}],
        "goals": [{"name": "Clear", "success": "count(target) == 0"}]"#;
    const TICKS: u32 = 700;
    const CHANNELS: &[&[&str]] = &[&["Left", "Right"], &["Fire"]];

    fn new(random: &mut ChaCha8Rng) -> Self {
        let at = |_| Vector::at(random.random_range(0.0..360.0)) * 9.0;
        Self { degrees: 0.0, targets: (0..15).map(at).collect() }
    }

    fn state(&self) -> State {
        let compass = (90.0 - self.degrees).rem_euclid(360.0);
        let cannon = Entity::new("me", "cannon").at(0.0, 0.0).with("compass", compass);
        let id = format!("t{}", self.targets.len());
        let target = self.targets.last().map(|at| Entity::new(id, "target").at(at.x, at.y));
        State::new([cannon].into_iter().chain(target))
    }

    fn wish(&self) -> Vec<Action> {
        let off = self.bearing();
        let keys = [(off > 12.0, "Left"), (off < -12.0, "Right"), (off.abs() < 25.0, "Fire")];
        keys.into_iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, name)| key(name)).collect()
    }

    fn step(&mut self, down: &[Action]) {
        self.degrees +=
            4.0 * (f64::from(is_down(down, "Left")) - f64::from(is_down(down, "Right")));
        if is_down(down, "Fire") && self.bearing().abs() < 16.0 {
            self.targets.pop();
        }
    }

    fn is_over(&self) -> bool {
        self.targets.is_empty()
    }
}

#[test]
fn the_heading_of_an_actor_that_never_moves_is_found_from_what_it_turns_to() {
    for hand in HANDS {
        let library = taught::<Cannon>(hand);
        let heading = library.game.controls.heading.as_ref().map(|it| (it.scale, it.offset));
        assert_eq!(heading, Some((-1.0, 90.0)), "{}", script::text(&library));
        assert_plays(&library, hand, Cannon::is_over);
    }
}
