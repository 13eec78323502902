//! Seats a demonstrator or a library at a small game with one actor, `me`.

use std::sync::Arc;

use playact::{
    Action, Ended, State, Tick,
    internal::{
        game::Game,
        library::{Library, script},
        planner::{Actors, Planner},
        trace::{ActionId, Entry, ShownAction, Status, Trace},
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::teach::fixture::learned_with;

pub trait Toy {
    /// The actions and goals of its game file.
    const GAME: &str;
    const TICKS: u32;
    /// The keys that act once, however they are reported.
    const TAPS: &[&str] = &[];
    /// The keys that can be down together with those on another list.
    const CHANNELS: &[&[&str]] = &[];
    /// A late hand lets go in time, as one does who walks from cell to cell.
    const STOPS_IN_TIME: bool = false;

    fn new(random: &mut ChaCha8Rng) -> Self;
    fn state(&self) -> State;
    fn wish(&self) -> Vec<Action>;
    fn step(&mut self, down: &[Action]);

    fn is_over(&self) -> bool {
        false
    }
}

/// How the keys are pressed and reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hand {
    /// At once, and again in each frame.
    Tidy,
    /// One to three ticks late, and only as they change.
    Late,
}

pub const HANDS: [Hand; 2] = [Hand::Tidy, Hand::Late];

pub fn key(name: &str) -> Action {
    Action::new("me", name)
}

pub fn is_down(down: &[Action], name: &str) -> bool {
    down.iter().any(|action| action.name == name)
}

pub fn game<T: Toy>() -> Game {
    Game::from_json(&format!(r#"{{"format": "playact-game/1", "name": "toy", {}}}"#, T::GAME))
        .unwrap()
}

pub fn level<T: Toy>(seed: u64) -> T {
    T::new(&mut ChaCha8Rng::seed_from_u64(seed))
}

pub fn tick(time: u32, state: State, ended: Vec<Ended>) -> Tick {
    let mut tick = Tick::new(time, state);
    tick.ended = ended;
    tick
}

fn channel<T: Toy>(action: &Action) -> Option<usize> {
    T::CHANNELS.iter().position(|keys| keys.contains(&action.name.as_str()))
}

fn end_of<T: Toy>(action: &Action) -> Ended {
    let mut ended = Ended::new("me", true);
    ended.only = (!T::CHANNELS.is_empty()).then(|| action.name.clone());
    ended
}

/// Takes out of `down` the keys that last only one tick.
fn ended<T: Toy>(down: &mut Vec<Action>, hand: Hand) -> Vec<Ended> {
    let is_over =
        |action: &mut Action| hand == Hand::Tidy || T::TAPS.contains(&action.name.as_str());
    down.extract_if(.., is_over).map(|action| end_of::<T>(&action)).collect()
}

/// Under the root goal alone.
pub fn recorded<T: Toy>(mut toy: T, seed: u64, hand: Hand) -> Trace {
    let (mut trace, mut random) =
        (Trace::new(format!("level{seed}"), "toy"), ChaCha8Rng::seed_from_u64(seed));
    let (mut down, mut wait, mut ids) = (Vec::new(), None, (0..).map(ActionId));
    for time in 0..=T::TICKS {
        let mut tick = tick(time, toy.state(), ended::<T>(&mut down, hand));
        let is_over = toy.is_over() || time == T::TICKS;
        let wish = if is_over { Vec::new() } else { toy.wish() };
        wait = (hand == Hand::Late && wish != down)
            .then(|| wait.map_or_else(|| random.random_range(1..=3), |left| left - 1));
        let next = match wait.take_if(|left| *left == 0).is_none() && wait.is_some() {
            true if T::STOPS_IN_TIME => Vec::new(),
            true => down.clone(),
            false => wish,
        };
        let released =
            down.iter().filter(|old| next.iter().all(|new| channel::<T>(new) != channel::<T>(old)));
        tick.ended.extend(released.map(end_of::<T>));
        let mut actions: Vec<ShownAction> = next
            .iter()
            .filter(|it| !down.contains(it))
            .zip(&mut ids)
            .map(|(it, id)| ShownAction::new(id, it.clone()))
            .collect();
        for shown in &mut actions {
            shown.annotate(game::<T>().root_goal().unwrap(), Status::Authored);
        }
        trace.entries.push(Entry { tick, actions, ..Entry::default() });
        if is_over {
            break;
        }
        down = next;
        toy.step(&down);
    }
    trace
}

pub fn demonstrations<T: Toy>(hand: Hand) -> Vec<Trace> {
    (1..=3).map(|seed| recorded(level::<T>(seed), seed, hand)).collect()
}

pub fn taught<T: Toy>(hand: Hand) -> Library {
    learned_with(&game::<T>(), &demonstrations::<T>(hand), false)
}

/// The level as the library leaves it.
pub fn played<T: Toy>(library: &Library, mut toy: T, hand: Hand) -> T {
    let (mut planner, mut down) = (Planner::new(Arc::new(library.clone()), 0), Vec::new());
    planner.start("", library.top.as_ref().unwrap(), Actors::These(vec!["me".into()])).unwrap();
    for time in 0..T::TICKS {
        let decision = planner.tick(&tick(time, toy.state(), ended::<T>(&mut down, hand))).unwrap();
        assert!(
            decision.actions.iter().all(|action| game::<T>().conform_action(action).is_ok()),
            "{decision:?}"
        );
        down.retain(|old| {
            let is_replaced =
                decision.actions.iter().any(|new| channel::<T>(new) == channel::<T>(old));
            decision.cancel.is_empty()
                && !is_replaced
                && decision.release.iter().all(|it| it.name != old.name)
        });
        down.extend(decision.actions);
        toy.step(&down);
        if toy.is_over() {
            break;
        }
    }
    toy
}

/// Asserts that ten levels that were not shown end well.
pub fn assert_plays<T: Toy>(library: &Library, hand: Hand, is_good: impl Fn(&T) -> bool) {
    for seed in 100..110 {
        assert!(
            is_good(&played(library, level::<T>(seed), hand)),
            "level {seed}, {hand:?}\n{}",
            script::text(library)
        );
    }
}

pub fn statements(library: &Library) -> Vec<String> {
    library.behaviors.iter().flat_map(|it| &it.steps).map(script::statement).collect()
}
