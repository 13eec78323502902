//! What a cast costs: the built-in Guard pattern on its learned behaviors, against the same role
//! written by hand as a bonsai-bt tree, over one world.
//!
//! Run it with `cargo bench --bench cast`. It exits with 1 if a target is missed.

#[path = "cast/clock.rs"]
mod clock;
#[path = "learning/heap.rs"]
mod heap;
#[path = "cast/tree.rs"]
mod tree;
#[path = "cast/world.rs"]
mod world;

use std::{process::ExitCode, sync::Arc};

use playact::internal::{
    cast::{Casting, Part, Troupe},
    game::{Action, Name, Tick, Value},
    sandbox::casting::patterns,
};

use self::world::{GUARDS_A_POST, World};

const FEW: usize = 1_000;
const MANY: usize = 10_000;
/// The time that the cast takes to decide, as a share of the tree's, at either size.
const MOST_SHARE_OF_THE_TREE: f64 = 0.8;
const MOST_BYTES: f64 = 2_000.0;
/// Ticks that are played first, so that the guards are no longer all at the same step.
const WARM_UP: u32 = 200;
/// The contestants take turns at so many stretches of so many ticks, so that a busy machine slows
/// all alike.
const STRETCHES: u32 = 25;
const STRETCH: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
enum Contender {
    /// Each guard knows only its own post.
    CastWithViews,
    /// All guards read one state of the whole world.
    CastWithOneState,
    Tree,
}

enum Controller {
    Cast(Box<Troupe>),
    Trees(Vec<tree::Guard>),
}

struct Contestant {
    contender: Contender,
    world: World,
    controller: Controller,
    /// For each stretch, the seconds spent deciding, and in all.
    stretches: Vec<[f64; 2]>,
    actions: usize,
}

impl Contestant {
    fn new(contender: Contender, guards: usize) -> Self {
        let world = World::new(guards, contender == Contender::CastWithOneState);
        let part = |guard: usize| {
            let post = world.names(guard / GUARDS_A_POST);
            let things = [
                ("item", &post.item),
                ("container", &post.container),
                ("seat", &post.seats[guard % GUARDS_A_POST]),
            ];
            let places = [("refuge", &post.room), ("tavern", &post.room)];
            // Names of its own, as if read from a file, so that they count toward the character's
            // memory.
            let options = things
                .into_iter()
                .chain(places)
                .map(|(option, id)| (option, Value::from(id.as_str())));
            let options = options.chain([("shift", 1e6.into())]).collect();
            Part { options, ..Part::new(post.guards[guard % GUARDS_A_POST].as_str(), "Guard") }
        };
        let controller = if contender == Contender::Tree {
            Controller::Trees(
                (0..guards)
                    .map(|guard| tree::Guard::new(guard, world.names(guard / GUARDS_A_POST)))
                    .collect(),
            )
        } else {
            let casting = Casting { parts: (0..guards).map(part).collect(), ..Casting::default() };
            Controller::Cast(
                Troupe::new(Arc::new(patterns::library()), &casting, &patterns::catalogue(), 0)
                    .into(),
            )
        };
        Self { contender, world, controller, stretches: Vec::new(), actions: 0 }
    }

    fn decide(&mut self) -> (Vec<Action>, Vec<Name>) {
        let (common, posts): (&Tick, &[Tick]) = self.world.ticks();
        match &mut self.controller {
            Controller::Cast(troupe) => {
                let decision = troupe
                    .tick_with(common, &|guard, _| posts.get(guard / GUARDS_A_POST))
                    .unwrap_or_default();
                (decision.actions, decision.cancel)
            }
            Controller::Trees(guards) => (tree::decide(guards, posts), Vec::new()),
        }
    }

    fn play(&mut self, ticks: u32) -> [f64; 2] {
        let (start, mut deciding) = (clock::seconds(), 0.0);
        for _ in 0..ticks {
            let before = clock::seconds();
            let (actions, cancel) = self.decide();
            deciding += clock::seconds() - before;
            self.actions += actions.len();
            self.world.step(&actions, &cancel);
        }
        [deciding, clock::seconds() - start]
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median over the stretches, of which each is the same ticks for both.
fn ratio(a: &Contestant, b: &Contestant, column: usize) -> f64 {
    median(a.stretches.iter().zip(&b.stretches).map(|(a, b)| a[column] / b[column]))
}

/// The bytes that dropping it frees.
fn bytes_held(controller: Controller) -> f64 {
    let before = heap::in_use();
    drop(controller);
    before.wrapping_sub(heap::in_use()) as f64
}

fn report(what: &str, figure: f64, most: f64) -> bool {
    println!(
        "{what:58}{figure:8.2}   target {most}{}",
        if figure <= most { "" } else { ", missed" }
    );
    figure <= most
}

fn main() -> ExitCode {
    let contenders = [Contender::CastWithViews, Contender::CastWithOneState, Contender::Tree];
    let mut all =
        contenders.map(|contender| [FEW, MANY].map(|guards| Contestant::new(contender, guards)));
    for contestant in all.iter_mut().flatten() {
        contestant.play(WARM_UP);
    }
    for _ in 0..STRETCHES {
        for contestant in all.iter_mut().flatten() {
            let seconds = heap::uncounted(|| contestant.play(STRETCH));
            contestant.stretches.push(seconds);
        }
    }
    println!(
        "{:20}{:>8}{:>16}{:>18}{:>18}",
        "", "guards", "deciding, ms", "with the world", "actions a guard"
    );
    for (contestant, guards) in all.iter().flat_map(|pair| pair.iter().zip([FEW, MANY])) {
        let name =
            ["cast, own views", "cast, one state", "bonsai-bt"][contestant.contender as usize];
        let [deciding, whole] = [0, 1].map(|at| {
            median(contestant.stretches.iter().map(|it| it[at])) * 1e3 / f64::from(STRETCH)
        });
        println!(
            "{name:20}{guards:8}{deciding:16.3}{whole:18.3}{:18.1}",
            contestant.actions as f64 / guards as f64
        );
    }
    let [views, shared, trees] = all;
    println!();
    let mut met = true;
    for (size, guards) in [FEW, MANY].into_iter().enumerate() {
        // The tree reads each post's own view, so only a cast that does the same has a target.
        for (what, figure) in [
            ("one state, deciding", ratio(&shared[size], &trees[size], 0)),
            ("own views, with the world", ratio(&views[size], &trees[size], 1)),
        ] {
            println!("{:58}{figure:8.2}", format!("cast over bonsai-bt at {guards}, {what}"));
        }
        met &= report(
            &format!("cast over bonsai-bt at {guards}, own views, deciding"),
            ratio(&views[size], &trees[size], 0),
            MOST_SHARE_OF_THE_TREE,
        );
    }
    let [few, many] = views.map(|contestant| bytes_held(contestant.controller));
    met &= report("bytes that a character adds", (many - few) / (MANY - FEW) as f64, MOST_BYTES);
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
