//! Keys that a person holds for long: the way onward, a key to run, or one that is pressed early.

use playact::{
    Action, Entity, State,
    internal::{game::controls::Vector, library::script},
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::table::{Hand, Toy, assert_plays, is_down, key, level, played, statements, taught};

const AXES: [[&str; 2]; 2] = [["Left", "Right"], ["Up", "Down"]];

/// The kinds of [`Meadow`].
const TRAIL: u8 = 0;
const TRAIL_BY_STICK: u8 = 1;
const RUNNING: u8 = 2;
const MOWING: u8 = 3;
const TOO_LARGE: u8 = 4;

/// A walker gathers flowers. On a trail they all lie to the right. A runner always holds `Use` to go
/// faster, and a mower holds it while coming up to a flower.
struct Meadow<const KIND: u8> {
    walker: Vector,
    flowers: Vec<Vector>,
}

impl<const KIND: u8> Meadow<KIND> {
    fn scattered(random: &mut ChaCha8Rng, flowers: usize) -> Self {
        let mut at = |_| Vector::from([(); 2].map(|()| random.random_range(-20.0..20.0)));
        Self { walker: Vector::ZERO, flowers: (0..flowers).map(&mut at).collect() }
    }
}

impl<const KIND: u8> Toy for Meadow<KIND> {
    const GAME: &str = r#""actions": [{"name": "Left"}, {"name": "Right"}, {"name": "Up"}, {"name": "Down"}, {"name": "Use"},
        {"name": "Move", "params": [{"name": "x", "type": "number"}, {"name": "y", "type": "number"}]}],
        "goals": [{"name": "Gather", "ongoing": true}]"#;
    const TICKS: u32 = 900;
    const CHANNELS: &[&[&str]] = &[&AXES[0], &AXES[1], &["Use"], &["Move"]];

    fn new(random: &mut ChaCha8Rng) -> Self {
        if KIND > TRAIL_BY_STICK {
            return Self::scattered(random, if KIND == TOO_LARGE { 50 } else { 10 });
        }
        let mut at = Vector::ZERO;
        let next = |_| {
            at = at + Vector { x: 6.0, y: random.random_range(-2.5..2.5) };
            at
        };
        Self { walker: Vector::ZERO, flowers: (0..12).map(next).collect() }
    }

    fn state(&self) -> State {
        let flowers = self
            .flowers
            .iter()
            .map(|at| Entity::new(format!("f{}", at.x), "flower").at(at.x, at.y));
        State::new(flowers.chain([Entity::new("me", "walker").at(self.walker.x, self.walker.y)]))
    }

    fn wish(&self) -> Vec<Action> {
        let ways = self.flowers.iter().map(|flower| *flower - self.walker);
        let way = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
        let signs = [way.x, way.y].map(|it| if it.abs() > 0.7 { it.signum() } else { 0.0 });
        if KIND == TRAIL_BY_STICK {
            let Vector { x, y } = Vector::from(signs).unit();
            return vec![key("Move").with("x", x).with("y", y)];
        }
        let moves = signs.into_iter().zip(AXES).filter(|(sign, _)| *sign != 0.0);
        let uses = KIND == RUNNING || (KIND == MOWING && way.length() < 3.5);
        let moves = moves.map(|(sign, keys)| key(keys[usize::from(sign > 0.0)]));
        moves.chain(uses.then(|| key("Use"))).collect()
    }

    fn step(&mut self, down: &[Action]) {
        let stick = down.iter().find(|it| it.name == "Move");
        let way = stick.map_or(
            AXES.map(|[less, more]| {
                f64::from(is_down(down, more)) - f64::from(is_down(down, less))
            }),
            |stick| ["x", "y"].map(|axis| stick.args.get(axis).unwrap().as_number().unwrap()),
        );
        let uses = is_down(down, "Use");
        let speed = if KIND == RUNNING && !uses { 0.02 } else { 0.2 };
        self.walker = self.walker + Vector::from(way).unit() * speed;
        let reach = if KIND == MOWING && !uses { 0.0 } else { 1.4 };
        self.flowers.retain(|flower| (*flower - self.walker).length() >= reach);
    }

    fn is_over(&self) -> bool {
        self.flowers.is_empty()
    }
}

fn assert_goes_all_ways<const KIND: u8>() {
    let library = taught::<Meadow<KIND>>(Hand::Late);
    let flowers = Meadow::<MOWING>::scattered(&mut rand::SeedableRng::seed_from_u64(1), 6).flowers;
    assert!(flowers.iter().any(|it| it.x < -5.0));
    let meadow = Meadow::<KIND> { flowers, ..level(1) };
    assert!(played(&library, meadow, Hand::Late).is_over(), "{}", script::text(&library));
}

#[test]
fn a_direction_that_is_always_held_is_a_move_and_not_a_drift() {
    assert_goes_all_ways::<TRAIL>();
}

#[test]
fn a_stick_that_only_went_right_can_also_go_left() {
    assert_goes_all_ways::<TRAIL_BY_STICK>();
}

#[test]
fn a_key_to_run_stays_down_and_is_no_direction() {
    let library = taught::<Meadow<RUNNING>>(Hand::Late);
    assert!(statements(&library).contains(&"repeat Use()".into()), "{}", script::text(&library));
    assert_plays(&library, Hand::Late, Meadow::<RUNNING>::is_over);
}

#[test]
fn a_key_that_is_pressed_on_the_way_is_given_from_where_it_worked() {
    assert_plays(&taught::<Meadow<MOWING>>(Hand::Late), Hand::Late, Meadow::<MOWING>::is_over);
}

#[test]
fn a_recording_that_stops_in_the_middle_of_a_walk_teaches_no_wait() {
    assert_eq!(
        statements(&taught::<Meadow<TOO_LARGE>>(Hand::Late)),
        ["repeat GoTo(nearest flower)"]
    );
}

/// A hurdler holds `Right` from start to finish, or is carried along, and jumps.
struct Hurdles<const IS_CARRIED: bool> {
    at: Vector,
    rise: f64,
    hurdles: Vec<f64>,
}

impl<const IS_CARRIED: bool> Toy for Hurdles<IS_CARRIED> {
    const GAME: &str = r#""actions": [{"name": "Left"}, {"name": "Right"}, {"name": "Jump"}],
        "goals": [{"name": "Run", "ongoing": true}]"#;
    const TICKS: u32 = 500;
    const CHANNELS: &[&[&str]] = &[&AXES[0], &["Jump"]];

    fn new(random: &mut ChaCha8Rng) -> Self {
        let hurdles = (1..14).map(|it| 9.0 * f64::from(it) + random.random_range(0.0..2.0));
        Self { at: Vector::ZERO, rise: 0.0, hurdles: hurdles.collect() }
    }

    fn state(&self) -> State {
        let seen = self.hurdles.iter().filter(|x| (-1.0..12.0).contains(&(**x - self.at.x)));
        let hurdles = seen.map(|x| Entity::new(format!("h{x}"), "hurdle").at(*x, 0.0));
        State::new(hurdles.chain([Entity::new("me", "hurdler").at(self.at.x, self.at.y)]))
    }

    fn wish(&self) -> Vec<Action> {
        let jumps = self.hurdles.iter().any(|x| (1.4..3.0).contains(&(x - self.at.x)));
        let keys = [(!IS_CARRIED, "Right"), (jumps, "Jump")];
        keys.into_iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, name)| key(name)).collect()
    }

    fn step(&mut self, down: &[Action]) {
        self.at.x += 0.2 * f64::from(IS_CARRIED || is_down(down, "Right"));
        if self.at.y == 0.0 {
            self.rise = 0.33 * f64::from(is_down(down, "Jump"));
        }
        self.at.y = (self.at.y + self.rise).max(0.0);
        self.rise -= 0.028;
    }

    fn is_over(&self) -> bool {
        self.at.y < 0.6 && self.hurdles.iter().any(|x| (x - self.at.x).abs() < 0.4)
    }
}

#[test]
fn a_key_that_is_never_released_stays_down_through_the_others() {
    let library = taught::<Hurdles<false>>(Hand::Late);
    assert_ne!(library.game.channel_of(&"Right".into()), library.game.channel_of(&"Jump".into()));
    assert_plays(&library, Hand::Late, |it: &Hurdles<false>| it.at.x > 95.0);
}

#[test]
fn a_game_with_one_key_is_played_with_keys() {
    let library = taught::<Hurdles<true>>(Hand::Late);
    assert_plays(&library, Hand::Late, |it: &Hurdles<true>| it.at.x > 95.0);
}
