//! A run's past. It is kept as a bounded number of snapshots and what the author did, and the rest
//! is played again.

use std::{any::Any, ops::RangeInclusive, rc::Rc, sync::Arc};

use super::{Controller, DeclaredGoal, LiveGame, controller::StepReport};
use crate::{
    game::{Action, Call, Error, Game, Name},
    library::Library,
};

const SNAPSHOTS: RangeInclusive<usize> = 4..=160;
/// Within those bounds, there are as many as fit in this, going by [`GameFrame::weight`].
const MOST_BYTES: usize = 300 << 20;
/// The steps between two snapshots, before any is dropped.
const SPACING: usize = 16;

/// A game and its controller, after some number of steps.
pub struct GameFrame {
    pub game: Box<dyn LiveGame>,
    pub controller: Controller,
    pub step: usize,
}

/// What changes a frame between two steps.
#[derive(Clone)]
pub enum SessionInput {
    Give(Action),
    Queue(Action),
    Press(Action),
    /// The key that this actor has down.
    Release(Name),
    Declare(DeclaredGoal),
    EndGoal(DeclaredGoal),
    /// Of one actor, or of all.
    TakeControl(Option<Name>),
    HandBack,
    Library(Arc<Library>),
    Definition(Arc<Game>),
    Try {
        actor: Name,
        goal: Call,
    },
    EndTrial,
    Alter(GameChange),
}

impl SessionInput {
    /// Whether it gives an action.
    pub fn is_order(&self) -> bool {
        matches!(self, Self::Give(_) | Self::Queue(_) | Self::Press(_))
    }
}

/// A change that only one game knows how to make.
#[derive(Clone)]
pub struct GameChange(Rc<ChangeFn>);

type ChangeFn = dyn Fn(&mut dyn LiveGame);

impl GameChange {
    pub fn of<G: LiveGame>(change: impl Fn(&mut G) + 'static) -> Self {
        Self(Rc::new(move |game| {
            (game as &mut dyn Any).downcast_mut().into_iter().for_each(&change)
        }))
    }
}

impl Clone for GameFrame {
    fn clone(&self) -> Self {
        Self { game: self.game.snapshot(), controller: self.controller.clone(), step: self.step }
    }
}

impl GameFrame {
    /// `None` if there was no step to play.
    pub fn advance(&mut self) -> Result<Option<StepReport>, Error> {
        if self.game.ending().is_some() || !self.game.step(&mut self.controller)? {
            return Ok(None);
        }
        self.step += 1;
        Ok(Some(self.controller.take_report()))
    }

    /// Roughly the most bytes that a snapshot keeps alive. For Why, the planner holds the state in
    /// which each action was begun, and for each of its goals what the team was doing, so this
    /// grows with the square of the team.
    fn weight(&self) -> usize {
        let Some(state) = self.controller.last().map(|tick| &tick.state) else { return 0 };
        let state_bytes: usize =
            state.entities().iter().map(|it| 150 + 32 * it.attributes.len()).sum();
        let busy = self.controller.under_way().count();
        let goals: usize = self.controller.under_way().map(|shown| shown.annotations.len()).sum();
        (busy + 4) * state_bytes + goals * busy * 300
    }

    pub fn apply(&mut self, input: SessionInput) -> Result<(), Error> {
        let controller = &mut self.controller;
        match input {
            SessionInput::Give(action) => controller.give(action),
            SessionInput::Queue(action) => controller.queue(action)?,
            SessionInput::Press(key) => controller.press(key),
            SessionInput::Release(actor) => controller.release(&actor),
            SessionInput::Declare(declared) => controller.author_goals.declared.push(declared),
            SessionInput::EndGoal(declared) => {
                controller.author_goals.declared.retain(|other| *other != declared)
            }
            SessionInput::TakeControl(actor) => controller.take_control(actor.as_ref()),
            SessionInput::HandBack => controller.hand_back(),
            SessionInput::Library(library) => controller.set_library(&library)?,
            SessionInput::Definition(game) => controller.game = game,
            SessionInput::Try { actor, goal } => controller.begin_trial(&actor, &goal)?,
            SessionInput::EndTrial => controller.end_trial(),
            SessionInput::Alter(GameChange(change)) => change(&mut *self.game),
        }
        Ok(())
    }
}

pub struct RunHistory {
    /// Never empty. Each is as its step left it, before any input.
    snapshots: Vec<GameFrame>,
    inputs: Vec<(usize, SessionInput)>,
    /// The game's time after each step, from the first snapshot's on.
    times: Vec<f64>,
}

impl RunHistory {
    pub fn from(frame: &GameFrame) -> Self {
        Self { snapshots: vec![frame.clone()], inputs: Vec::new(), times: vec![frame.game.time()] }
    }

    pub fn first_step(&self) -> usize {
        self.snapshots.first().map_or(0, |first| first.step)
    }

    pub fn note_input(&mut self, step: usize, input: SessionInput) {
        self.inputs.push((step, input));
    }

    /// Each with the step after which it was given, oldest first.
    pub fn inputs(&self) -> &[(usize, SessionInput)] {
        &self.inputs
    }

    pub fn note_step(&mut self, frame: &GameFrame) {
        self.times.push(frame.game.time());
        self.offer(frame);
    }

    /// Keeps a snapshot of a frame, if one is due. To stay within the limits it drops snapshots far
    /// from that frame, so that the moments near the one being viewed stay quick to reach.
    pub fn offer(&mut self, frame: &GameFrame) {
        let index = self.snapshots.binary_search_by_key(&frame.step, |snapshot| snapshot.step);
        let Some(index) = index.err().filter(|_| frame.step.is_multiple_of(SPACING)) else {
            return;
        };
        self.snapshots.insert(index, frame.clone());
        let mut bytes: usize = self.snapshots.iter().map(GameFrame::weight).sum();
        while self.snapshots.len() > *SNAPSHOTS.end()
            || (bytes > MOST_BYTES && self.snapshots.len() > *SNAPSHOTS.start())
        {
            let loss = |index: &usize| {
                let [before, own, after] =
                    [index - 1, *index, index + 1].map(|index| self.snapshots[index].step);
                (after - before) as f64 / ((own.abs_diff(frame.step) + 1) as f64).sqrt()
            };
            let Some(least) =
                (1..self.snapshots.len() - 1).min_by(|a, b| loss(a).total_cmp(&loss(b)))
            else {
                break;
            };
            bytes -= self.snapshots.remove(least).weight();
        }
    }

    /// The last step after which it was no later than `time`.
    pub fn step_at(&self, time: f64) -> usize {
        self.first_step() + self.times.partition_point(|then| *then <= time).saturating_sub(1)
    }

    /// The snapshot from which a step is reached soonest.
    pub fn before(&self, step: usize) -> &GameFrame {
        &self.snapshots
            [self.snapshots.partition_point(|snapshot| snapshot.step <= step).saturating_sub(1)]
    }

    /// Takes a frame of the past one step on, as it went before.
    pub fn replay(&self, frame: &mut GameFrame) -> Result<StepReport, Error> {
        let (step, first) =
            (frame.step, self.inputs.partition_point(|(step, _)| *step < frame.step));
        for (_, input) in self.inputs[first..].iter().take_while(|(given, _)| *given == step) {
            frame.apply(input.clone())?;
        }
        frame
            .advance()?
            .ok_or_else(|| Error::new("the game did not go the same way when it was played again"))
    }

    /// Forgets all that came after a step.
    pub fn cut(&mut self, step: usize) {
        self.times.truncate(step + 1 - self.first_step());
        self.snapshots.retain(|snapshot| snapshot.step <= step);
        self.inputs.retain(|(given, _)| *given < step);
    }
}
