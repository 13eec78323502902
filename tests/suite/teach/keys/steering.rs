//! Keys that move an actor about in the open, several at once.

use playact::{
    Action, Entity, State,
    internal::{
        game::controls::Vector,
        library::script,
        trace::{ActionEnding, Correction},
    },
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::table::{
    HANDS, Hand, Toy, assert_plays, demonstrations, game, is_down, key, level, played, recorded,
    statements, taught,
};
use crate::teach::fixture::learned_with;

/// A dog runs after a ball that bounces about a field, and barks when it is near. Some fields have a goose.
struct Field {
    dog: Vector,
    ball: Vector,
    roll: Vector,
    goose: Option<Vector>,
    /// The ticks in which the dog was near the ball, barked when near, barked when far, and was near the goose.
    counts: [u32; 4],
}

const AXES: [[&str; 2]; 2] = [["A", "D"], ["S", "W"]];

impl Toy for Field {
    const GAME: &str = r#""actions": [{"name": "A"}, {"name": "D"}, {"name": "S"}, {"name": "W"}, {"name": "Bark"}],
        "goals": [{"name": "Play", "ongoing": true}]"#;
    const TICKS: u32 = 250;
    const CHANNELS: &[&[&str]] = &[&AXES[0], &AXES[1], &["Bark"]];

    fn new(random: &mut ChaCha8Rng) -> Self {
        let mut at = |length: f64| Vector::at(random.random_range(0.0..360.0)) * length;
        Self { dog: at(9.0), ball: at(6.0), roll: at(0.27), goose: None, counts: [0; 4] }
    }

    fn state(&self) -> State {
        let things = [
            ("me", "dog", Some(self.dog)),
            ("b", "ball", Some(self.ball)),
            ("g", "goose", self.goose),
        ];
        State::new(
            things
                .into_iter()
                .filter_map(|(id, kind, at)| Some(Entity::new(id, kind).at(at?.x, at?.y))),
        )
    }

    fn wish(&self) -> Vec<Action> {
        let fear = self.goose.map_or(Vector::ZERO, |goose| {
            (self.dog - goose).unit() * (5.0 - (self.dog - goose).length()).max(0.0)
        });
        let way = ((self.ball - self.dog).unit() + fear).unit();
        let moves = [way.x, way.y].into_iter().zip(AXES).filter(|(along, _)| along.abs() > 0.383);
        let bark = ((self.ball - self.dog).length() < 3.0).then(|| key("Bark"));
        moves.map(|(along, keys)| key(keys[usize::from(along > 0.0)])).chain(bark).collect()
    }

    fn step(&mut self, down: &[Action]) {
        let (apart, barks) = ((self.ball - self.dog).length(), is_down(down, "Bark"));
        let is_pecked = self.goose.is_some_and(|goose| (goose - self.dog).length() < 2.0);
        for (count, holds) in self.counts.iter_mut().zip([
            apart < 2.0,
            barks && apart < 2.0,
            barks && apart > 4.5,
            is_pecked,
        ]) {
            *count += u32::from(holds);
        }
        let way = AXES
            .map(|[less, more]| f64::from(is_down(down, more)) - f64::from(is_down(down, less)));
        self.dog = self.dog + Vector::from(way).unit() * 0.3;
        self.ball = self.ball + self.roll;
        self.roll.x *= if self.ball.x.abs() > 10.0 { -1.0 } else { 1.0 };
        self.roll.y *= if self.ball.y.abs() > 10.0 { -1.0 } else { 1.0 };
        // It is thrown across when it has been caught.
        if apart < 0.7 {
            self.ball = self.ball.rotated(150.0).unit() * 8.0;
        }
    }
}

#[test]
fn one_actor_walks_two_ways_and_barks_at_once() {
    for hand in HANDS {
        let library = taught::<Field>(hand);
        let channel = |name: &str| library.game.channel_of(&name.into()).map(|it| it.to_string());
        assert_eq!(
            ["A", "D", "S", "W", "Bark"].map(|it| channel(it).unwrap()),
            ["A", "A", "S", "S", "Bark"]
        );
        let ways: Vec<[f64; 2]> = library.game.controls.moves.iter().map(|it| it.by).collect();
        assert_eq!(ways, [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]]);
        assert!(script::text(&library).lines().count() <= 15, "{}", script::text(&library));
        assert_plays(&library, hand, |Field { counts: [near, barks, false_alarms, _], .. }| {
            *near > 10 && 10 * barks >= 9 * near && *false_alarms <= 5
        });
    }
}

#[test]
fn a_chase_is_one_pull() {
    assert_eq!(statements(&taught::<Field>(Hand::Tidy))[1], "repeat Steer(toward(nearest ball))");
}

#[test]
fn taking_over_adds_a_pull_away_from_what_the_demonstrations_never_had() {
    let with_a_goose = |seed| Field { goose: Some(Vector::ZERO), ..level(seed) };
    let mut correction = recorded(with_a_goose(7), 7, Hand::Tidy);
    correction.header.correction = Some(Correction { order: 1, ..Correction::default() });
    let mended = learned_with(
        &game::<Field>(),
        &[demonstrations::<Field>(Hand::Tidy), vec![correction]].concat(),
        false,
    );
    let pecks = |library| {
        (100..110)
            .map(|seed| played(library, with_a_goose(seed), Hand::Tidy).counts[3])
            .sum::<u32>()
    };
    let before = taught::<Field>(Hand::Tidy);
    assert!(
        pecks(&before) > 50 && pecks(&mended) == 0,
        "{} {}\n{}",
        pecks(&before),
        pecks(&mended),
        script::text(&mended)
    );
    assert!(script::text(&mended).contains("corrected in level7"));
    assert_plays(&mended, Hand::Tidy, |field: &Field| field.counts[0] > 10);
}

#[test]
fn trimming_keeps_every_key_that_is_down() {
    let mut trace = recorded(level::<Field>(1), 1, Hand::Late);
    let spans = trace.spans_in(&taught::<Field>(Hand::Late).game);
    let down_at = |entry: usize| {
        spans.iter().filter(move |it| {
            it.start < entry && entry < it.end && it.ending == ActionEnding::Finished
        })
    };
    let start = (0..trace.entries.len()).find(|entry| down_at(*entry).count() >= 2).unwrap();
    let down: Vec<_> = down_at(start).map(|span| span.shown.id).collect();
    trace.trimming(start..trace.entries.len()).swap_with(&mut trace);
    assert!(down.iter().all(|id| trace.entries[0].actions.iter().any(|shown| shown.id == *id)));
}
