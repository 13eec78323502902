//! A run's past. It is kept as a bounded number of snapshots and what the author did, and the rest is played again.

use std::{any::Any, ops::RangeInclusive, rc::Rc, sync::Arc};

use super::{Declared, LiveGame, Pilot, pilot::Report};
use crate::{
    game::{Action, Call, Error, Game, Name},
    library::Library,
};

const SNAPSHOTS: RangeInclusive<usize> = 4..=160;
/// Within those bounds, there are as many as fit in this, going by [`Frame::weight`].
const MOST_BYTES: usize = 300 << 20;
/// The steps between two snapshots, before any is dropped.
const SPACING: usize = 16;

/// A game and its pilot, after so many steps.
pub struct Frame {
    pub game: Box<dyn LiveGame>,
    pub pilot: Pilot,
    pub step: usize,
}

/// What changes a frame between two steps.
#[derive(Clone)]
pub enum Input {
    Give(Action),
    Queue(Action),
    Press(Action),
    /// The key that this actor has down.
    Release(Name),
    Declare(Declared),
    EndGoal(Declared),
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
    Alter(Alter),
}

/// A change that only one game knows how to make.
#[derive(Clone)]
pub struct Alter(Rc<Change>);

type Change = dyn Fn(&mut dyn LiveGame);

impl Alter {
    pub fn of<G: LiveGame>(change: impl Fn(&mut G) + 'static) -> Self {
        Self(Rc::new(move |game| {
            (game as &mut dyn Any).downcast_mut().into_iter().for_each(&change)
        }))
    }
}

impl Clone for Frame {
    fn clone(&self) -> Self {
        Self { game: self.game.snapshot(), pilot: self.pilot.clone(), step: self.step }
    }
}

impl Frame {
    /// `None` if there was no step to play.
    pub fn advance(&mut self) -> Result<Option<Report>, Error> {
        if self.game.ending().is_some() || !self.game.step(&mut self.pilot)? {
            return Ok(None);
        }
        self.step += 1;
        Ok(Some(self.pilot.take_report()))
    }

    /// Roughly the most bytes that a snapshot keeps alive. For Why, the planner holds the state in which each action
    /// was begun, and for each of its goals what the team was doing, so this grows with the square of the team.
    fn weight(&self) -> usize {
        let Some(state) = self.pilot.last().map(|tick| &tick.state) else { return 0 };
        let state_bytes: usize =
            state.entities().iter().map(|it| 150 + 32 * it.attributes.values().len()).sum();
        let busy = self.pilot.under_way().count();
        let goals: usize = self.pilot.under_way().map(|shown| shown.annotations.len()).sum();
        (busy + 4) * state_bytes + goals * busy * 300
    }

    pub fn apply(&mut self, input: Input) -> Result<(), Error> {
        let pilot = &mut self.pilot;
        match input {
            Input::Give(action) => pilot.give(action),
            Input::Queue(action) => pilot.queue(action)?,
            Input::Press(key) => pilot.press(key),
            Input::Release(actor) => pilot.release(&actor),
            Input::Declare(declared) => pilot.intent.declared.push(declared),
            Input::EndGoal(declared) => pilot.intent.declared.retain(|other| *other != declared),
            Input::TakeControl(actor) => pilot.take_control(actor.as_ref()),
            Input::HandBack => pilot.hand_back(),
            Input::Library(library) => pilot.set_library(&library)?,
            Input::Definition(game) => pilot.game = game,
            Input::Try { actor, goal } => pilot.begin_trial(&actor, &goal)?,
            Input::EndTrial => pilot.end_trial(),
            Input::Alter(Alter(change)) => change(&mut *self.game),
        }
        Ok(())
    }
}

pub struct History {
    /// Never empty. Each is as its step left it, before any input.
    snapshots: Vec<Frame>,
    inputs: Vec<(usize, Input)>,
    /// The game's time after each step, from the first snapshot's on.
    times: Vec<f64>,
}

impl History {
    pub fn from(frame: &Frame) -> Self {
        Self { snapshots: vec![frame.clone()], inputs: Vec::new(), times: vec![frame.game.time()] }
    }

    pub fn first_step(&self) -> usize {
        self.snapshots.first().map_or(0, |first| first.step)
    }

    pub fn note_input(&mut self, step: usize, input: Input) {
        self.inputs.push((step, input));
    }

    pub fn note_step(&mut self, frame: &Frame) {
        self.times.push(frame.game.time());
        self.offer(frame);
    }

    /// Keeps a snapshot of a frame that is being played, if one is due. Those far from it make way, so that the moments
    /// around the one that the author is looking at are quick to reach.
    pub fn offer(&mut self, frame: &Frame) {
        let place = self.snapshots.binary_search_by_key(&frame.step, |snapshot| snapshot.step);
        let Some(place) = place.err().filter(|_| frame.step.is_multiple_of(SPACING)) else {
            return;
        };
        self.snapshots.insert(place, frame.clone());
        let mut bytes: usize = self.snapshots.iter().map(Frame::weight).sum();
        while self.snapshots.len() > *SNAPSHOTS.end()
            || (bytes > MOST_BYTES && self.snapshots.len() > *SNAPSHOTS.start())
        {
            let loss = |place: &usize| {
                let [before, own, after] =
                    [place - 1, *place, place + 1].map(|place| self.snapshots[place].step);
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
    pub fn before(&self, step: usize) -> &Frame {
        &self.snapshots
            [self.snapshots.partition_point(|snapshot| snapshot.step <= step).saturating_sub(1)]
    }

    /// Takes a frame of the past one step on, as it went before.
    pub fn replay(&self, frame: &mut Frame) -> Result<Report, Error> {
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
