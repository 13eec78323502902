//! Keys and numbers that follow from a short sum.

use playact::{
    Action, Entity, State,
    internal::{learn::with_controls, library::script},
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::table::{
    HANDS, Hand, Toy, assert_plays, demonstrations, game, is_down, key, level, recorded,
    statements, taught,
};
use crate::teach::fixture::{Rules, learned_with};

/// A broom on a fingertip, which gusts push about.
struct Broom {
    lean: f64,
    swing: f64,
    /// The key that was down last, which the state gives away.
    last: f64,
    random: ChaCha8Rng,
}

impl Toy for Broom {
    const GAME: &str = r#""actions": [{"name": "Push"}, {"name": "Pull"}], "goals": [{"name": "Balance", "ongoing": true}]"#;
    const TICKS: u32 = 300;

    fn new(random: &mut ChaCha8Rng) -> Self {
        Self { lean: random.random_range(-0.2..0.2), swing: 0.0, last: 0.0, random: random.clone() }
    }

    fn state(&self) -> State {
        State::new([Entity::new("me", "broom")
            .with("lean", self.lean)
            .with("swing", self.swing)
            .with("last", self.last)])
    }

    fn wish(&self) -> Vec<Action> {
        vec![key(if self.lean + 0.5 * self.swing > 0.0 { "Pull" } else { "Push" })]
    }

    fn step(&mut self, down: &[Action]) {
        self.last = f64::from(is_down(down, "Push")) - f64::from(is_down(down, "Pull"));
        self.swing += 0.05 * (self.lean + self.last) + self.random.random_range(-0.08..0.08);
        self.lean += 0.1 * self.swing;
    }

    fn is_over(&self) -> bool {
        self.lean.abs() > 1.0
    }
}

#[test]
fn a_threshold_on_a_sum_comes_back_with_its_weight() {
    assert_eq!(
        statements(&taught::<Broom>(Hand::Tidy)),
        ["repeat if actor.swing + 2 * actor.lean > 0: Pull()", "repeat Push()"]
    );
}

#[test]
fn a_late_hand_that_holds_its_keys_teaches_the_cause_and_not_the_last_key() {
    for hand in HANDS {
        let library = taught::<Broom>(hand);
        assert!(!script::text(&library).contains("last"), "{}", script::text(&library));
        assert_plays(&library, hand, |broom: &Broom| !broom.is_over());
    }
}

#[test]
fn a_key_is_one_decision_for_as_long_as_it_is_down() {
    let (library, shown) = (taught::<Broom>(Hand::Tidy), demonstrations::<Broom>(Hand::Tidy));
    for (fit, trace) in library.report.traces.iter().zip(&shown) {
        let mut keys: Vec<_> = trace.actions().map(|(_, shown)| &shown.action.name).collect();
        keys.dedup();
        assert!(
            fit.decisions.abs_diff(keys.len()) <= 2 && fit.matched == fit.decisions,
            "{fit:?}, {}",
            keys.len()
        );
    }
    let mut sources = library.behaviors[0].steps.iter().flat_map(|step| &step.sources).peekable();
    assert!(sources.peek().is_some() && sources.all(|moment| library.state_at(moment).is_some()));
    assert_eq!(library.problems(), []);
}

#[test]
fn the_order_of_the_traces_changes_nothing() {
    let mut traces = demonstrations::<Broom>(Hand::Late);
    traces.reverse();
    assert_eq!(learned_with(&game::<Broom>(), &traces, false), taught::<Broom>(Hand::Late));
}

/// A balloon that is to stay level with a flag, which is moved now and then.
struct Balloon {
    height: f64,
    climb: f64,
    flag: f64,
    time: u32,
    random: ChaCha8Rng,
}

impl Toy for Balloon {
    const GAME: &str = r#""actions": [{"name": "Burn", "params": [{"name": "gas", "type": "number"}]}],
        "goals": [{"name": "Hover", "ongoing": true}]"#;
    const TICKS: u32 = 239;

    fn new(random: &mut ChaCha8Rng) -> Self {
        Self {
            height: 5.0,
            climb: 0.0,
            flag: random.random_range(2.0..8.0),
            time: 0,
            random: random.clone(),
        }
    }

    fn state(&self) -> State {
        State::new([
            Entity::new("me", "balloon").at(0, self.height).with("climb", self.climb),
            Entity::new("f", "flag").at(0, self.flag),
        ])
    }

    fn wish(&self) -> Vec<Action> {
        vec![key("Burn").with(
            "gas",
            (50.0 + 20.0 * (self.flag - self.height) - 40.0 * self.climb).clamp(0.0, 100.0),
        )]
    }

    fn step(&mut self, down: &[Action]) {
        let gas = down.first().and_then(|burn| burn.args.get("gas")?.as_number()).unwrap_or(0.0);
        self.climb += (gas.clamp(0.0, 100.0) - 50.0) / 400.0;
        self.height += 0.2 * self.climb;
        self.time += 1;
        if self.time.is_multiple_of(60) {
            self.flag = self.random.random_range(2.0..8.0);
        }
    }
}

#[test]
fn a_stick_is_a_sum_within_limits() {
    for hand in HANDS {
        let library = taught::<Balloon>(hand);
        let [statement] = &statements(&library)[..] else { panic!("{}", script::text(&library)) };
        assert!(
            statement.starts_with("repeat Burn(limit(")
                && statement.contains("(nearest flag).y - actor.y"),
            "{statement}"
        );
        assert_plays(&library, hand, |it: &Balloon| (it.height - it.flag).abs() < 0.3);
    }
}

#[test]
fn orders_that_name_nothing_are_not_taken_for_keys() {
    let rules = Rules::new().action("Bow()", "").action("Smile()", "").goal("Visit()", "");
    let mut world = rules.world("ann guest mine @0,0");
    for action in ["Bow", "Smile"].repeat(20) {
        world.perform(&format!("ann: {action}()"), &["Visit()"]);
    }
    assert_eq!(with_controls(&rules.game, &[&world.trace("manners")]), rules.game);
}

/// A sledge is rocked to and fro until it gets out of a hollow. One of its two keys is always down.
struct Hollow {
    x: f64,
    speed: f64,
}

impl Toy for Hollow {
    const GAME: &str = r#""actions": [{"name": "Left"}, {"name": "Right"}],
        "goals": [{"name": "Leave", "success": "all(it in post: actor.x >= it.x)"}]"#;
    const TICKS: u32 = 200;

    fn new(random: &mut ChaCha8Rng) -> Self {
        Self { x: random.random_range(-0.6..-0.4), speed: 0.0 }
    }

    fn state(&self) -> State {
        let sledge = Entity::new("me", "sledge").at(self.x, 0.0).with("speed", self.speed);
        State::new([sledge, Entity::new("top", "post").at(0.5, 0.0)])
    }

    fn wish(&self) -> Vec<Action> {
        vec![key(if self.speed >= 0.0 { "Right" } else { "Left" })]
    }

    fn step(&mut self, down: &[Action]) {
        let push = f64::from(is_down(down, "Right")) - f64::from(is_down(down, "Left"));
        self.speed += 0.001 * push - 0.0025 * (3.0 * self.x).cos();
        self.x += self.speed;
        if self.x < -1.2 {
            (self.x, self.speed) = (-1.2, 0.0);
        }
    }

    fn is_over(&self) -> bool {
        self.x >= 0.5
    }
}

#[test]
fn a_slope_hides_neither_of_two_keys_that_replace_each_other() {
    for first in (1..30).step_by(3) {
        let shown =
            (first..first + 3).map(|seed| recorded(level::<Hollow>(seed), seed, Hand::Tidy));
        let library = learned_with(&game::<Hollow>(), &shown.collect::<Vec<_>>(), false);
        assert_plays(&library, Hand::Tidy, Hollow::is_over);
    }
}
