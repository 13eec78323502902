//! Taking back a part of a recording, so that a slip does not cost the whole game.

use super::{LiveSession, SessionInput, Take, controller::StepReport};
use crate::{game::Error, trace::Trace};

impl LiveSession {
    /// Whether it is a demonstration of a game that can be played again from an earlier moment.
    pub fn is_rewindable_demonstration(&self) -> bool {
        self.past.is_some() && self.present.controller.planner().is_none()
    }

    /// Whether the author is recording in a game that can be rewound.
    pub fn records_undoably(&self) -> bool {
        self.take.is_some() && self.past.is_some() && self.game().remote().is_none()
    }

    /// The index among the inputs of the last order since the author took control.
    fn last_order(&self) -> Option<usize> {
        let inputs = self.past.as_ref()?.history.inputs();
        let ends_search = |input: &SessionInput| {
            input.is_order() || matches!(input, SessionInput::TakeControl(_))
        };
        inputs.iter().rposition(|(_, it)| ends_search(it)).filter(|at| inputs[*at].1.is_order())
    }

    pub fn can_undo_order(&self) -> bool {
        match (self.game().remote(), &self.take) {
            (None, _) => self.last_order().is_some(),
            // An order that waits for the game's next tick is not in the take yet.
            (Some(_), Some(take)) => take.given() > 0 && self.controller().orders().is_empty(),
            (Some(_), None) => false,
        }
    }

    /// Goes back to the moment before the last order was given, and pauses there. A game in its own
    /// program cannot go back, so there the order is only left out of the trace.
    pub fn undo_order(&mut self) -> Result<(), Error> {
        if self.game().remote().is_some() {
            let time = self.take.as_mut().and_then(Take::withdraw_last);
            self.marks.extend(time.map(|time| (time..time, "Left out".into())));
            return Ok(());
        }
        self.finish_seeking()?;
        let Some((index, past)) = self.last_order().zip(self.past.as_ref()) else { return Ok(()) };
        let inputs = past.history.inputs();
        let step = inputs[index].0;
        let earlier = inputs[..index].iter().filter(|(given, _)| *given == step);
        self.record_from(step, earlier.map(|(_, input)| input.clone()).collect())
    }

    /// If an earlier moment of a demonstration is shown, drops what was recorded after it.
    pub fn record_from_here(&mut self) -> Result<(), Error> {
        if !self.is_rewindable_demonstration() {
            return Ok(());
        }
        self.finish_seeking()?;
        let Some(past) = self.past.as_ref().filter(|_| self.is_in_past()) else { return Ok(()) };
        let step = self.shown().step;
        let kept = past.history.inputs().iter().filter(|(at, it)| *at == step && !it.is_order());
        self.record_from(step, kept.map(|(_, input)| input.clone()).collect())
    }

    /// Records on in a new take, which begins as a copy of one that was closed at the game's end.
    pub fn reopen(&mut self, mut take: Take, recorded: &Trace) {
        let authored = recorded.actions().map(|(_, shown)| shown.id).collect();
        take.add(StepReport { entries: recorded.entries.clone(), authored, events: Vec::new() });
        self.take = Some(take);
    }

    /// `inputs` are those that were given after `step` and still stand.
    fn record_from(&mut self, step: usize, inputs: Vec<SessionInput>) -> Result<(), Error> {
        let Some(past) = &self.past else { return Ok(()) };
        let mut frame = past.history.before(step).clone();
        while frame.step < step {
            past.history.replay(&mut frame)?;
        }
        let last = frame.controller.last().map(|tick| tick.time);
        self.make_present(frame);
        (self.paused, self.pause_reason, self.share) = (true, None, 1.0);
        for input in inputs {
            self.input(input)?;
        }
        // A key that was down at that moment is not down now.
        for actor in self.present.controller.holding_keys() {
            self.input(SessionInput::Release(actor))?;
        }
        self.refresh_summary();
        self.take.as_mut().map_or(Ok(()), |take| take.cut_after(last))
    }
}
