use std::sync::Arc;

use super::{Lanes, Setup};
use crate::{
    game::{Error, Game},
    ide::{
        picture::{self, Scene},
        roster::Roster,
        theme::Tokens,
    },
    project::Project,
    sandbox::rts::{Finish, Match, NAME, Player, Side, Unit},
    trace::{Status, Trace},
};

/// As multiples of the usual speed.
pub const SPEEDS: [f32; 5] = [0.5, 1.0, 2.0, 4.0, 16.0];
/// At the usual speed a worker crosses a cell in just under a second, which a person can keep up with.
const CYCLES_A_SECOND: f32 = 12.0;

/// A game of the RTS that is played against the clock, and what its side has done so far.
pub struct Live {
    pub game: Match,
    pub side: Side,
    pub paused: bool,
    /// A place among [`SPEEDS`].
    pub speed: usize,
    pub trace: Trace,
    pub roster: Roster,
    pub lanes: Lanes,
    definition: Arc<Game>,
    /// The units a cycle ago, and how far the picture has come from them; past 1, a cycle is due.
    earlier: Vec<Unit>,
    share: f32,
}

impl Live {
    pub fn new(project: &Project, setup: &Setup, player: &Player) -> Result<Self, Error> {
        let Setup { map, opponent, side } = setup;
        let mut game = Match::between(map, player, *side, &opponent.entrant(project)?.player, 0)?;
        game.record(*side);
        Ok(Self {
            game,
            side: *side,
            paused: false,
            speed: 1,
            trace: Trace::new("", NAME),
            roster: Roster::default(),
            lanes: Lanes::default(),
            definition: project.game().clone(),
            earlier: Vec::new(),
            share: 1.0,
        })
    }

    /// `None` while the game goes on.
    pub fn finish(&self) -> Option<Finish> {
        self.game.verdict().map(|verdict| Finish::of(verdict, self.side))
    }

    pub fn is_running(&self) -> bool {
        !self.paused && self.finish().is_none()
    }

    /// Lets real time pass.
    pub fn elapse(&mut self, seconds: f32) {
        if self.is_running() {
            self.share += seconds * CYCLES_A_SECOND * SPEEDS[self.speed];
        }
    }

    /// Pauses, and makes one cycle due.
    pub fn step(&mut self) {
        (self.paused, self.share) = (true, self.share.ceil().max(1.0) + 1.0);
    }

    /// Plays the cycles that are due. `before` is called ahead of each.
    pub fn catch_up(&mut self, mut before: impl FnMut(&mut Match)) {
        while self.share > 1.0 {
            self.share -= 1.0;
            self.earlier.clear();
            self.earlier.extend(self.game.world().units());
            before(&mut self.game);
            self.game.step();
        }
        let mut entries = self.game.take_entries(self.side);
        if let Some(planner) = self.game.seat(self.side).planner() {
            for shown in entries.iter_mut().flat_map(|entry| &mut entry.actions) {
                let reasons = planner.why(&shown.action.actor);
                if reasons.last().is_some_and(|reason| reason.adapted.name == shown.action.name) {
                    reasons.into_iter().for_each(|reason| shown.annotate(reason.goal, Status::Authored));
                }
            }
        }
        self.roster.extend(&entries);
        let changes = entries.iter().any(|entry| !entry.actions.is_empty() || !entry.tick.ended.is_empty());
        self.trace.entries.extend(entries);
        if changes {
            self.lanes = Lanes::of(&self.definition, &self.trace, &self.roster);
        }
    }

    pub fn scene(&self, tokens: &Tokens) -> Option<Scene> {
        let share = if self.finish().is_some() { 1.0 } else { self.share.min(1.0) };
        picture::rts::from_world(self.game.world(), &self.earlier, share, self.side, tokens)
    }
}
