//! Scores a library on large levels that no demonstration used.

use std::{cell::OnceCell, ops::Range, sync::Arc};

use playact::internal::{
    game::Game,
    library::{Library, script},
    planner::{Actors, Planner},
};

use super::{
    demonstrator::{Style, demonstrate},
    rules::{Rules, Size},
    simulation::Simulation,
};

const SEEDS: Range<u64> = 1000..1006;

pub struct Exam {
    pub rules: &'static dyn Rules,
    pub game: Game,
    /// The total scores of doing nothing and of the teacher.
    range: OnceCell<Range<f64>>,
}

impl Exam {
    pub fn new(rules: &'static dyn Rules) -> Self {
        let game = Game::from_json(rules.definition()).expect("the game is sound");
        Self { rules, game, range: OnceCell::new() }
    }

    /// 0 is as good as doing nothing, and 1 as good as the teacher.
    pub fn score(&self, library: Library) -> f64 {
        let range = self.range.get_or_init(|| {
            let nothing = self.total_of(Library::empty(self.game.clone()));
            let teacher = self.total(|simulation| drop(demonstrate(simulation, &Style::TIDY)));
            assert!(
                teacher > nothing,
                "the teacher of {} is no better than doing nothing",
                self.game.name
            );
            nothing..teacher
        });
        (self.total_of(library) - range.start) / (range.end - range.start)
    }

    /// The score of the game's own script.
    pub fn written_score(&self) -> f64 {
        let mut library = Library::empty(self.game.clone());
        let mut script = script::read(self.rules.script(), &self.game);
        assert_eq!(script.problems, [], "the script of {} does not read", self.game.name);
        script.pair_with(&library);
        let behaviors: Vec<_> =
            script.behaviors.into_iter().map(|written| written.behavior).collect();
        library.revise(&behaviors).expect("the script can run");
        self.score(library)
    }

    fn total_of(&self, library: Library) -> f64 {
        let library = Arc::new(library);
        self.total(|simulation| play(simulation, &library))
    }

    fn total(&self, play: impl Fn(&mut Simulation<'_>)) -> f64 {
        let mut total = 0.0;
        for seed in SEEDS {
            let mut simulation = Simulation::new(self.rules, &self.game, seed, Size::Large);
            play(&mut simulation);
            total += self.rules.score(&simulation.world);
        }
        total
    }
}

fn play(simulation: &mut Simulation<'_>, library: &Arc<Library>) {
    let mut planner = Planner::new(library.clone(), simulation.world.seed);
    let top = library.top.as_ref().expect("the game has a root goal");
    let actors = Actors::Where("mine".parse().expect("the condition is valid"));
    planner.start("main", top, actors).expect("the library has its top goal");
    while !simulation.is_over() {
        let decision = planner.tick(&simulation.observe()).expect("time runs forwards");
        for actor in &decision.cancel {
            simulation.cancel(actor);
        }
        for action in &decision.actions {
            let order = simulation
                .game
                .conform_action(action)
                .expect("the planner gives the game's actions");
            simulation.issue(&action.actor, order);
        }
        simulation.advance();
    }
}
