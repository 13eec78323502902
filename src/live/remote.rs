//! Keeps a session in step with a remote game, whose lines may be answered before they are played.

use std::time::{Duration, Instant};

use super::{Breakpoint, LiveSession, Remote, RemoteMode, StartedGame};
use crate::game::Error;

/// The most of a frame that goes to answered lines. It is long, since a window that falls far
/// behind holds the game up.
const CATCHING_UP: Duration = Duration::from_millis(100);

impl LiveSession {
    fn remote(&self) -> Option<&dyn Remote> {
        self.present.game.remote()
    }

    /// Whether the game has had answers to lines that are still to be played here.
    pub(super) fn is_behind(&self) -> bool {
        self.remote().is_some_and(Remote::is_ahead)
    }

    /// Makes a remote game's further lines wait for this session.
    pub fn hold_remote(&self) {
        self.remote().inspect(|remote| remote.withdraw());
    }

    /// The game that has connected since this one left.
    pub fn relaunched(&self) -> Option<StartedGame> {
        self.remote().filter(|_| self.take.is_none())?.relaunched()
    }

    /// Pauses if the game has just come to the moment that it was running to.
    pub(super) fn pause_if_stopped(&mut self) -> bool {
        let is_stopped = self.remote().is_some_and(Remote::is_stopped);
        let Some(reason) = self.awaited_pause.take_if(|_| is_stopped) else { return false };
        self.pause_for(reason);
        self.refresh_summary();
        true
    }

    /// Whether nothing but a breakpoint or the author can pause the game.
    fn runs_freely(&self, awaits_orders: bool) -> bool {
        self.is_running()
            && !self.is_in_past()
            && !self.is_seeking()
            && self.next_level.is_none()
            && self.comparison.is_none()
            && self.controller().trial().is_none()
            && !(awaits_orders && self.take.is_some())
    }

    /// Plays the lines that have been answered, and says which mode further answers are to name.
    pub(super) fn follow_remote(
        &mut self,
        breakpoints: &[Breakpoint],
        awaits_orders: bool,
    ) -> Result<(), Error> {
        let began = Instant::now();
        while self.is_behind() && self.runs_freely(awaits_orders) && began.elapsed() < CATCHING_UP {
            self.play_one(breakpoints)?;
        }
        if !self.runs_freely(awaits_orders) {
            self.settle_remote()?;
        }
        let controller = &self.present.controller;
        let mode = match controller.planner() {
            _ if self.paused => RemoteMode::Paused,
            None => RemoteMode::Recording,
            Some(_) if controller.is_in_control() => RemoteMode::TakenOver,
            Some(_) => RemoteMode::Running,
        };
        self.remote().inspect(|remote| remote.set_mode(mode));
        Ok(())
    }

    pub(super) fn delegate_remote(&self, breakpoints: &[Breakpoint], awaits_orders: bool) {
        match self.remote().filter(|_| self.runs_freely(awaits_orders)) {
            Some(remote) => remote.delegate(&self.present.controller, breakpoints),
            None => self.hold_remote(),
        }
    }

    /// Brings the present up to the game's last answer, and keeps it there. Every change to the
    /// present must wait for this, or it would apply at an earlier line here than in the game.
    pub(super) fn settle_remote(&mut self) -> Result<(), Error> {
        self.hold_remote();
        if self.is_behind() {
            while self.is_behind() && self.play_one(&[])? {}
            self.refresh_summary();
        }
        Ok(())
    }
}
