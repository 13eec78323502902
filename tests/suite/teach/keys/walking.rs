//! Walking that is lifted to the things that it was for.

use std::collections::{BTreeSet, VecDeque};

use playact::{
    Action, Entity, State,
    internal::{
        game::controls::Cell,
        learn::{lift, suggest},
        library::script,
    },
};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::table::{
    HANDS, Hand, Toy, assert_plays, demonstrations, game, is_down, key, level, played, recorded,
    statements, taught,
};
use crate::teach::fixture::learned_with;

const WAYS: [(&str, Cell); 4] =
    [("east", [1, 0]), ("south", [0, 1]), ("west", [-1, 0]), ("north", [0, -1])];
const SIZE: i32 = 9;

/// A robot that turns and goes ahead must pull a lever, which opens the gate in a wall, and then reach the mat beyond it.
/// It must not step into a pit.
#[derive(Clone)]
struct Yard {
    at: Cell,
    way: usize,
    lever: Cell,
    gate: Cell,
    mat: Cell,
    pits: Vec<Cell>,
    is_open: bool,
    /// The state leaves out the wall.
    is_dark: bool,
}

impl Yard {
    fn ahead(&self) -> Cell {
        [0, 1].map(|axis| self.at[axis] + WAYS[self.way].1[axis])
    }

    fn wall(&self) -> impl Iterator<Item = Cell> {
        (0..SIZE).map(|y| [4, y]).filter(|cell| *cell != self.gate)
    }

    fn is_won(&self) -> bool {
        self.at == self.mat
    }
}

impl Toy for Yard {
    const GAME: &str = r#""actions": [{"name": "TurnLeft"}, {"name": "TurnRight"}, {"name": "Go"}, {"name": "Use"}],
        "goals": [{"name": "Leave", "success": "any(m in mat: distance(actor, m) == 0)"}]"#;
    const TICKS: u32 = 200;
    const TAPS: &[&str] = &["Use"];
    const STOPS_IN_TIME: bool = true;

    fn new(random: &mut ChaCha8Rng) -> Self {
        let (way, mut y) = (random.random_range(0..4), || random.random_range(0..SIZE));
        let (at, lever, gate, mat) = ([2, y()], [0, y()], [4, y()], [8, y()]);
        let pits = BTreeSet::from([(); 6].map(|()| [6, y()])).into_iter().collect();
        Self { at, way, lever, gate, mat, pits, is_open: false, is_dark: false }
    }

    fn state(&self) -> State {
        let thing = |id: &str, kind: &str, [x, y]: Cell| Entity::new(id, kind).at(x, y);
        let pits = self.pits.iter().map(|cell| thing(&format!("p{}", cell[1]), "pit", *cell));
        let things = [
            thing("me", "robot", self.at).with("facing", WAYS[self.way].0),
            thing("l", "lever", self.lever).with("pulled", self.is_open),
            thing("g", "gate", self.gate).with("open", self.is_open),
            thing("m", "mat", self.mat),
        ];
        State::new(things.into_iter().chain(pits))
            .with_size(SIZE, SIZE)
            .with_blocked(self.wall().filter(|_| !self.is_dark))
    }

    fn wish(&self) -> Vec<Action> {
        let (mut open, mut seen) = (VecDeque::from([(self.clone(), None)]), BTreeSet::new());
        while let Some((yard, first)) = open.pop_front() {
            if if self.is_open { yard.is_won() } else { yard.ahead() == self.lever } {
                return vec![key(first.unwrap_or("Use"))];
            }
            for name in ["Go", "TurnRight", "TurnLeft"] {
                let mut next = yard.clone();
                next.step(&[key(name)]);
                if !self.pits.contains(&next.at) && seen.insert((next.at, next.way)) {
                    open.push_back((next, first.or(Some(name))));
                }
            }
        }
        Vec::new()
    }

    fn step(&mut self, down: &[Action]) {
        let ahead = self.ahead();
        let is_blocked = self.wall().any(|it| it == ahead)
            || ahead == self.lever
            || (ahead == self.gate && !self.is_open);
        if is_down(down, "Go") && !is_blocked && ahead.iter().all(|it| (0..SIZE).contains(it)) {
            self.at = ahead;
        }
        self.is_open |= is_down(down, "Use") && ahead == self.lever;
        self.way = (self.way
            + usize::from(is_down(down, "TurnRight"))
            + 3 * usize::from(is_down(down, "TurnLeft")))
            % 4;
    }

    fn is_over(&self) -> bool {
        self.is_won() || self.pits.contains(&self.at)
    }
}

#[test]
fn walking_becomes_orders_and_is_played_round_what_was_never_entered() {
    for hand in HANDS {
        let library = taught::<Yard>(hand);
        let steps = statements(&library);
        assert!(
            steps.len() == 2
                && steps[0].starts_with("UseAt(any lever)")
                && steps[1] == "GoTo(any mat)",
            "{steps:?}"
        );
        assert_plays(&library, hand, Yard::is_won);
    }
}

#[test]
fn the_controls_say_what_each_key_does_and_what_can_be_entered() {
    let controls = taught::<Yard>(Hand::Tidy).game.controls;
    let effects: Vec<_> =
        controls.moves.iter().map(|it| (it.action.as_str(), it.by, it.relative, it.turn)).collect();
    let still = [0.0; 2];
    assert_eq!(
        effects,
        [
            ("TurnLeft", still, false, -90.0),
            ("TurnRight", still, false, 90.0),
            ("Go", [1.0, 0.0], true, 0.0)
        ]
    );
    let entered = controls
        .obstacles
        .iter()
        .filter_map(|it| Some(format!("{} {}", it.kind, it.passable.as_ref()?)));
    assert_eq!(Vec::from_iter(entered), ["gate open", "mat true"]);
}

#[test]
fn each_order_stands_for_its_keys() {
    let (library, trace) = (taught::<Yard>(Hand::Late), recorded(level::<Yard>(9), 9, Hand::Late));
    let lifted = lift(&library.game, &trace).unwrap();
    let orders: Vec<_> = lifted
        .trace
        .actions()
        .map(|(_, it)| library.game.conform_action(&it.action).unwrap().to_string())
        .collect();
    assert_eq!(orders, ["UseAt(l)", "GoTo(m)"]);
    assert!(lifted.keys.into_values().flatten().eq(trace.actions().map(|(_, shown)| shown.id)));
}

#[test]
fn walls_that_the_state_leaves_out_are_found_by_walking_into_them() {
    let library = taught::<Yard>(Hand::Tidy);
    assert!(
        (100..110).all(
            |seed| played(&library, Yard { is_dark: true, ..level(seed) }, Hand::Tidy).is_won()
        )
    );
}

#[test]
fn a_turn_and_a_heading_that_were_never_shown_are_guessed_from_their_opposites() {
    let only_east_and_south = |y: i32| {
        let yard = Yard {
            at: [0, 0],
            way: 0,
            lever: [2, 0],
            gate: [4, 0],
            mat: [8, y],
            pits: vec![],
            ..level(1)
        };
        recorded(Yard { lever: [0, 8], is_open: true, ..yard }, y as u64, Hand::Tidy)
    };
    let library = learned_with(&game::<Yard>(), &[3, 5, 7].map(only_east_and_south), false);
    let controls = &library.game.controls;
    assert_eq!((controls.moves[0].action.as_str(), controls.moves[0].turn), ("TurnLeft", -90.0));
    assert!(
        played(
            &library,
            Yard { at: [3, 8], gate: [4, 2], mat: [5, 0], pits: vec![], is_open: true, ..level(1) },
            Hand::Tidy
        )
        .is_won()
    );
}

#[test]
fn suggestions_reach_every_key() {
    let mut traces = demonstrations::<Yard>(Hand::Late);
    for trace in &mut traces {
        for shown in trace.actions_mut() {
            shown.annotations.clear();
        }
        assert_eq!(suggest(&game::<Yard>(), trace), trace.actions().count());
    }
    let library = learned_with(&game::<Yard>(), &traces, true);
    assert_eq!(
        statements(&library),
        statements(&taught::<Yard>(Hand::Late)),
        "{}",
        script::text(&library)
    );
}
