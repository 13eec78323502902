//! The open scene, playing.

use std::collections::VecDeque;

use super::{CastState, CastWorkspace};
use crate::{
    cast::Happening,
    editing::cast::OpenCast,
    game::Error,
    ide::{context::CommandContext, workspace::Request},
    sandbox::{
        casting::CastPerformance,
        stage::{Stage, TICKS_PER_SECOND},
    },
};

pub const SPEEDS: [u32; 3] = [1, 4, 16];
const LONGEST_LOG: usize = 2000;
/// The next happening is looked for within one frame, and so no further ahead than this many ticks.
const FARTHEST: u32 = 600;

pub struct SceneRun {
    pub stage: Stage,
    pub performance: CastPerformance,
    pub log: VecDeque<Happening>,
    /// How far the picture is on its way to the next tick.
    pub share: f32,
}

pub struct PlaybackSettings {
    pub playing: bool,
    pub speed: u32,
    pub seed: u64,
}

impl Default for PlaybackSettings {
    fn default() -> Self {
        Self { playing: false, speed: SPEEDS[0], seed: 0 }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Playback {
    Toggle,
    /// On to the next happening of the selected character, or of anyone.
    Next,
    Restart,
    /// Restarts with the next seed.
    Reseed,
    Speed(u32),
}

impl SceneRun {
    /// `None` without a scene that can be played. The characters have made their first choices.
    pub fn new(cast: &OpenCast, seed: u64) -> Option<Self> {
        let scene = cast.scene.as_ref()?;
        let (stage, mut performance) =
            (Stage::new(scene).ok()?, CastPerformance::new(scene, cast.library.clone(), seed));
        performance.troupe_mut().keep_choices();
        let mut run = Self { stage, performance, log: VecDeque::new(), share: 1.0 };
        run.decide();
        Some(run)
    }

    fn decide(&mut self) {
        self.performance.play(&mut self.stage);
        self.log.extend(self.performance.happenings().iter().cloned());
        self.log.drain(..self.log.len().saturating_sub(LONGEST_LOG));
    }

    fn step(&mut self) {
        self.stage.step();
        self.decide();
    }
}

pub fn advance(state: &mut CastState, seconds: f32) {
    let playback = &state.playback;
    if let Some(run) = state.run.as_mut().filter(|_| playback.playing) {
        run.share += seconds * (TICKS_PER_SECOND * playback.speed) as f32;
        while run.share > 1.0 {
            run.share -= 1.0;
            run.step();
        }
    }
}

impl Request for Playback {
    type Workspace = CastWorkspace;

    fn carry_out(
        self,
        workspace: &mut CastWorkspace,
        _: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let state = &mut workspace.state;
        match self {
            Self::Toggle => state.playback.playing ^= state.run.is_some(),
            Self::Speed(speed) => state.playback.speed = speed,
            Self::Restart | Self::Reseed => {
                state.playback.seed += u64::from(matches!(self, Self::Reseed));
                state.run = state.cast().and_then(|cast| SceneRun::new(cast, state.playback.seed));
            }
            Self::Next => {
                let actor = state
                    .actor()
                    .filter(|it| state.cast().is_some_and(|cast| cast.casting.part(it).is_some()));
                let actor = actor.cloned();
                let Some(run) = &mut state.run else { return Ok(()) };
                (state.playback.playing, run.share) = (false, 1.0);
                for _ in 0..FARTHEST {
                    run.step();
                    if run
                        .performance
                        .happenings()
                        .iter()
                        .any(|it| actor.as_ref().is_none_or(|actor| it.actor == *actor))
                    {
                        break;
                    }
                }
            }
        }
        Ok(())
    }
}
