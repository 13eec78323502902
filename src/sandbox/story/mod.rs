//! Playing a story: step by step, or on the stage.

mod show;

use std::sync::Arc;

pub use show::StagedStory;

use crate::{
    game::Error,
    library::Library,
    sandbox::stage::{Cell, Scene},
    story::{ActId, Mediator, Ruling, RulingOutcome, Story},
};

/// An act that has happened, as the session's log lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedAct {
    pub act: ActId,
    /// `None` for a step of someone other than the player.
    pub ruling: Option<Ruling>,
}

/// One run through a story: step by step at the author's word, or on the stage. It never searches,
/// so its owner must run the mediator's speculation.
pub struct Session {
    pub mediator: Mediator,
    pub log: Vec<LoggedAct>,
    /// What the player has asked to do, and has had no ruling on.
    pub requested_act: Option<ActId>,
    pub show: Option<StagedStory>,
}

impl Session {
    pub fn new(story: Arc<Story>) -> Self {
        Self { mediator: Mediator::new(story), log: Vec::new(), requested_act: None, show: None }
    }

    pub fn on_stage(
        story: Arc<Story>,
        scene: &Scene,
        library: Arc<Library>,
    ) -> Result<Self, Error> {
        let show = StagedStory::new(&story, scene, library)?;
        Ok(Self { show: Some(show), ..Self::new(story) })
    }

    /// Has another character take a step whose turn has come. On the stage they do so by
    /// themselves.
    pub fn cue(&mut self, act: ActId) {
        if self.show.is_none() && self.mediator.cues().contains(&act) && self.mediator.observe(act)
        {
            self.log.push(LoggedAct { act, ruling: None });
        }
    }

    /// Sends the player to a cell, unless they are in the middle of an act.
    pub fn walk(&mut self, to: Cell) {
        self.requested_act = None;
        if let Some(show) = &mut self.show {
            show.walk(to);
        }
    }

    /// Rules on the player's wish if it can, and on the stage plays one tick.
    pub fn step(&mut self) {
        self.mediator.take_new_plan();
        if let Some(wish) = self
            .requested_act
            .filter(|_| self.show.as_ref().is_none_or(StagedStory::is_player_free))
        {
            // Off the stage no time passes, so the wish waits for its decision.
            let (choice, now) = (
                self.mediator.choice_of(wish),
                self.show.as_ref().map_or(0.0, StagedStory::seconds),
            );
            let outcome = choice.map_or(Some(RulingOutcome::IMPOSSIBLE), |choice| {
                self.mediator.attempt(choice, now)
            });
            self.requested_act = self.requested_act.filter(|_| outcome.is_none());
            if let Some(RulingOutcome { ruling, happened: Some(act) }) = outcome {
                self.log.push(LoggedAct { act, ruling: Some(ruling) });
                if let Some(show) = &mut self.show {
                    show.begin(self.mediator.story(), act, true);
                }
            }
        }
        if let Some(show) = &mut self.show {
            show.step(&mut self.mediator, &mut self.log);
        }
    }

    pub fn is_over(&self) -> bool {
        self.mediator.course().is_over() && self.show.as_ref().is_none_or(StagedStory::is_still)
    }
}
