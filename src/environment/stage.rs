//! A scene of the stage as levels. The library plays one character, who begins a little later in
//! each level, and so finds the others at other points of their scripts and roles.

use std::sync::Arc;

use super::{
    Attempt, Environment, Keep, Playthrough, Recording, Stopped, play_on_workers, score_by_goal,
};
use crate::{
    game::{Call, Error, Name, workers::DynWorkers},
    library::Library,
    planner::{Actors, Status},
    sandbox::stage::{Ensemble, Kind, Layer, Pursuits, Scene, SceneOutcome, Stage},
};

/// A level is given up after so many ticks.
const MAX_TICKS: u32 = 3000;
/// Levels begin within so many ticks of the scene's start. The number is prime, so that they all
/// differ until it is reached.
const START_TIMES: u64 = 601;
const START_STRIDE: u64 = 37;

#[derive(Clone, Debug)]
pub struct StageLevels {
    /// The scene at its first tick.
    ensemble: Ensemble,
    pub actor: Name,
    pub goal: Call,
}

impl StageLevels {
    /// `actor` is the first playable character by default, and `goal` the library's top goal. The
    /// others play their roles, by `library` as it is now, or else their scripts.
    pub fn new(
        scene: &Scene,
        library: &Library,
        actor: Option<Name>,
        goal: Option<Call>,
    ) -> Result<Self, Error> {
        let characters = scene.of_kind(Kind::Character).filter(|piece| piece.at.is_some());
        let actor = actor.or_else(|| Some(characters.min_by_key(|it| !it.playable)?.id.clone()));
        let actor = actor.ok_or_else(|| Error::new("this scene has no character on stage"))?;
        let goal = goal.or_else(|| library.top.clone());
        let goal = goal.ok_or_else(|| Error::new("the library has no top goal; name a goal"))?;
        let library = Arc::new(library.for_shipping());
        let has_role = |id: &Name| *id != actor && scene.cast.part(id).is_some();
        let layer = |id: &Name| if has_role(id) { Layer::Role } else { Layer::Script };
        let mut ensemble = Ensemble::new(scene, library.clone(), 0, layer)?;
        let who = ensemble.stage.require_character(&actor)?;
        ensemble.hand_to_player(who)?;
        // A goal that cannot be pursued is refused here, and not in every level.
        Pursuits::new(library, 0).pursue(&mut Stage::new(scene)?, who, &goal)?;
        Ok(Self { ensemble, actor, goal })
    }

    /// The tick at which the character begins. Level 0 is the scene as it was made.
    pub fn start_time(level: u64) -> u32 {
        (level % START_TIMES * START_STRIDE % START_TIMES) as u32
    }

    /// The scene at that tick.
    pub fn start(&self, level: u64) -> Ensemble {
        let mut ensemble = self.ensemble.clone();
        for _ in 0..Self::start_time(level) {
            ensemble.step();
        }
        ensemble
    }

    fn play_one(&self, attempt: &Attempt) -> Result<Playthrough, Error> {
        let (mut ensemble, start) = (self.start(attempt.level), Self::start_time(attempt.level));
        let who = ensemble.stage.require_character(&self.actor)?;
        let mut pursuits = Pursuits::new(attempt.library.clone(), attempt.level);
        pursuits.watch(attempt.keeps.watch_level());
        pursuits.pursue(&mut ensemble.stage, who, &self.goal)?;
        if attempt.keeps == Keep::Recording {
            ensemble.stage.record(who);
        }
        let is_met = loop {
            pursuits.play(&mut ensemble.stage);
            ensemble.step();
            match (ensemble.stage.outcome(who), pursuits.status(who)) {
                (Some(outcome), _) => break outcome == SceneOutcome::Reached,
                (_, Some(Status::Running)) if ensemble.stage.time() - start < MAX_TICKS => {}
                (_, status) => break status == Some(Status::Succeeded),
            }
        };
        let time = f64::from(ensemble.stage.time() - start);
        let recording = (attempt.keeps == Keep::Recording).then(|| Recording {
            goal: self.goal.clone(),
            actors: Actors::These(vec![self.actor.clone()]),
            entries: ensemble.stage.take_entries(who),
        });
        let counts = pursuits.planner(who).map(|it| it.run_counts().clone()).unwrap_or_default();
        Ok(Playthrough { score: score_by_goal(is_met.then_some(time)), time, counts, recording })
    }
}

impl Environment for StageLevels {
    fn play(
        &self,
        attempts: &[Attempt],
        workers: &DynWorkers<'_>,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<Vec<Result<Playthrough, Error>>, Stopped> {
        play_on_workers(attempts, workers, on_game, &|attempt| self.play_one(attempt))
    }

    fn level_name(&self, level: u64) -> String {
        format!("level {level} (from tick {})", Self::start_time(level))
    }
}
