//! Looking back through a run, and going on from there.

use super::{
    LiveSession, SessionInput, Take,
    breakpoint::PauseReason,
    controller::StepReport,
    history::{GameFrame, RunHistory},
    lead_up::LeadUp,
    session::StepBudget,
};
use crate::{
    game::{Error, Name},
    trace::{ActionId, Trace},
};

/// Bounds the run that is saved with a correction, as its steps times its entities.
const MOST_LEAD_UP: usize = 200_000;
/// A rewind over more steps than this shows its progress.
const SLOW_REWIND: usize = 100;

pub struct Rewind {
    pub history: RunHistory,
    /// The moment that is shown in place of the present.
    pub shown: Option<GameFrame>,
    /// A frame that is being replayed towards a step. A long replay is spread over several frames
    /// of the window.
    seeking: Option<(GameFrame, SeekRange)>,
    /// The part of the run that is still to be copied into a correction, ahead of what the author
    /// does.
    lead_up: Option<LeadUp>,
    /// The run up to the moment that is shown, while it is being collected into a trace.
    collected: Option<(LeadUp, Trace)>,
    /// A time to which the present is being played at full speed, and why it will pause there.
    skipping: Option<(f64, PauseReason)>,

    /// Every action, with the step that gave it and its actor.
    actions: Vec<(ActionId, usize, Name)>,
}

/// The step at which a replay began, and the step that it is to reach.
#[derive(Clone, Copy)]
struct SeekRange {
    from: usize,
    to: usize,
}

impl Rewind {
    pub fn new(history: RunHistory) -> Self {
        Self {
            history,
            shown: None,
            seeking: None,
            lead_up: None,
            collected: None,
            skipping: None,

            actions: Vec::new(),
        }
    }

    pub fn note_actions(&mut self, step: usize, report: &StepReport) {
        let actions = report.entries.iter().flat_map(|entry| &entry.actions);
        self.actions.extend(actions.map(|shown| (shown.id, step, shown.action.actor.clone())));
    }
}

impl LiveSession {
    pub fn is_in_past(&self) -> bool {
        self.past.as_ref().is_some_and(|past| past.shown.is_some())
    }

    pub fn is_seeking(&self) -> bool {
        let Some(past) = &self.past else { return false };
        let is_gathering = past
            .collected
            .as_ref()
            .is_some_and(|(lead_up, _)| lead_up.frame.step < self.shown().step);
        past.seeking.is_some() || past.lead_up.is_some() || past.skipping.is_some() || is_gathering
    }

    /// How far a rewind that is not done at once has got, from 0 to 1.
    pub fn rewinding(&self) -> Option<f32> {
        let (frame, SeekRange { from, to }) = self.past.as_ref()?.seeking.as_ref()?;
        (to - from > SLOW_REWIND).then(|| (frame.step - from) as f32 / (to - from) as f32)
    }

    /// Whether the game can go on from the moment that is shown.
    pub fn can_go_on(&self) -> bool {
        self.ending().is_none()
            && !self.is_awaited()
            && !(self.is_in_past() && self.game().remote().is_some())
    }

    /// The step that is shown, or soon will be.
    fn target_step(&self) -> usize {
        self.past
            .as_ref()
            .and_then(|past| past.seeking.as_ref())
            .map_or(self.shown().step, |(_, way)| way.to)
    }

    pub fn seek(&mut self, step: usize) {
        if self.settle_remote().is_err() {
            return;
        }
        let may_seek = self.take.is_none() || self.is_rewindable_demonstration();
        let Some(past) = self.past.as_mut().filter(|_| may_seek) else { return };
        let step = step.max(past.history.first_step());
        (self.paused, self.pause_reason, self.share) = (true, None, 1.0);
        // It was being collected for another moment.
        (past.collected, past.skipping) = (None, None);
        if step >= self.present.step {
            (past.shown, past.seeking) = (None, None);
            return self.refresh_summary();
        }
        let snapshot = past.history.before(step);
        let is_nearer = |frame: &GameFrame| (snapshot.step..=step).contains(&frame.step);
        let under_way = past.seeking.take().map(|(frame, _)| frame).filter(is_nearer);
        let from = under_way.unwrap_or_else(|| {
            past.shown.as_ref().filter(|it| is_nearer(it)).unwrap_or(snapshot).clone()
        });
        let way = SeekRange { from: from.step, to: step };
        past.seeking = Some((from, way));
    }

    pub fn seek_time(&mut self, time: f64) {
        self.seek(self.past.as_ref().map_or(0, |past| past.history.step_at(time)));
    }

    /// Plays on at full speed, and pauses before the decision at a time to come.
    pub fn skip_to(&mut self, time: f64, reason: PauseReason) {
        if let Some(remote) = self.present.game.remote() {
            remote.stop_before(Some(time));
            self.awaited_pause = Some(reason);
            return;
        }
        self.seek(usize::MAX);
        if let Some(past) = &mut self.past {
            past.skipping = Some((time, reason));
        }
    }

    fn continue_skipping(&mut self, budget: &mut StepBudget) -> Result<(), Error> {
        let skipping = self.past.as_mut().and_then(|past| past.skipping.take());
        let Some((time, reason)) = skipping else { return Ok(()) };
        while self.head() < time && self.play_one(&[])? {
            if let Some(past) = self.past.as_mut().filter(|_| !budget.spend()) {
                past.skipping = Some((time, reason));
                return Ok(());
            }
        }
        self.pause_for(reason);
        self.refresh_summary();
        Ok(())
    }

    pub fn step_back(&mut self) {
        self.seek(self.target_step().saturating_sub(1));
    }

    /// Seeks the moment at which an action was given, and asks about its actor.
    pub fn seek_action(&mut self, id: ActionId) -> Option<()> {
        let actions = &self.past.as_ref()?.actions;
        let (_, step, actor) =
            actions[actions.binary_search_by_key(&id, |(id, ..)| *id).ok()?].clone();
        self.asked = Some((actor, Some(id)));
        self.seek(step);
        self.refresh_summary();
        Some(())
    }

    /// Seeks the last moment before the action that the author is asking about.
    pub fn seek_before_action(&mut self) -> Option<()> {
        let (actions, (actor, _)) = (&self.past.as_ref()?.actions, self.asked.as_ref()?);
        let (_, step, _) = actions
            .iter()
            .rfind(|(_, step, other)| other == actor && *step <= self.target_step())?;
        self.seek(step - 1);
        Some(())
    }

    /// Goes on towards the step that is sought.
    pub(super) fn continue_seeking(&mut self, budget: &mut StepBudget) -> Result<(), Error> {
        self.continue_skipping(budget)?;
        let shown = self.shown().step;
        let Some(past) = &mut self.past else { return Ok(()) };
        if let Some((mut lead_up, mut trace)) = past.collected.take() {
            while lead_up.frame.step < shown && budget.spend() {
                trace.entries.extend(lead_up.next(&past.history)?);
            }
            past.collected = Some((lead_up, trace));
        }
        if let Some((mut lead_up, take)) = past.lead_up.take().zip(self.take.as_mut()) {
            while lead_up.frame.step < self.present.step && budget.spend() {
                take.add(StepReport {
                    entries: lead_up.next(&past.history)?,
                    ..StepReport::default()
                });
            }
            past.lead_up = (lead_up.frame.step < self.present.step).then_some(lead_up);
        }
        let Some((mut frame, way)) = past.seeking.take() else { return Ok(()) };
        while frame.step < way.to && budget.spend() {
            past.history.replay(&mut frame)?;
            past.history.offer(&frame);
        }
        if frame.step < way.to {
            past.seeking = Some((frame, way))
        } else {
            past.shown = Some(frame)
        }
        Ok(())
    }

    pub(super) fn finish_seeking(&mut self) -> Result<(), Error> {
        while self.is_seeking() {
            self.continue_seeking(&mut StepBudget::new())?;
        }
        Ok(())
    }

    /// The run that is kept with the moment shown: all of it, unless its start is too long ago.
    fn lead_up(&self) -> Option<LeadUp> {
        let steps = MOST_LEAD_UP / self.summary.state.entities().len().max(1);
        let first = self.shown().step.saturating_sub(steps);
        Some(LeadUp::new(&self.past.as_ref()?.history, first))
    }

    /// Begins a take with the run that led up to it.
    pub(super) fn lead_up_to(&mut self, take: Take) {
        self.take = Some(take);
        let lead_up = self.lead_up();
        for (past, lead_up) in self.past.iter_mut().zip(lead_up) {
            past.lead_up = Some(lead_up);
        }
    }

    /// The game up to the moment that is shown, as a trace. The first call pauses it and starts on
    /// that; ask again when it is not seeking.
    pub fn trace_so_far(&mut self) -> Option<Trace> {
        self.settle_remote().ok();
        let empty = Trace::new("the run", &self.controller().game.name);
        if self.controller().planner().is_none() {
            return Some(self.take.as_ref().map_or(empty, |take| take.trace.clone()));
        }
        if !self.is_seeking() && self.past.as_ref()?.collected.is_none() {
            (self.paused, self.share) = (true, 1.0);
            self.past.as_mut()?.collected = Some((self.lead_up()?, empty));
        }
        let is_done = !self.is_seeking();
        self.past.as_mut()?.collected.take_if(|_| is_done).map(|(_, trace)| trace)
    }

    /// Plays a step of the past again, if the past is shown.
    pub(super) fn replay_one(&mut self) -> Result<Option<StepReport>, Error> {
        let Some(Rewind { history, shown, .. }) = &mut self.past else { return Ok(None) };
        let report = shown.as_mut().map(|frame| history.replay(frame)).transpose()?;
        for frame in shown.iter() {
            history.offer(frame);
        }
        shown.take_if(|frame| frame.step >= self.present.step);
        Ok(report)
    }

    /// Makes a frame of the past the present, and forgets the steps and inputs since.
    pub(super) fn make_present(&mut self, frame: GameFrame) {
        if let Some(past) = &mut self.past {
            past.history.cut(frame.step);
            past.actions.retain(|(_, step, _)| *step <= frame.step);
            (past.shown, past.seeking) = (None, None);
        }
        self.lanes.cut(frame.game.time());
        self.present = frame;
    }

    /// Makes the moment that is shown the present, and forgets what came after it.
    pub fn branch(&mut self) -> Result<(), Error> {
        self.settle_remote()?;
        self.finish_seeking()?;
        if !self.can_go_on() {
            return Err(Error::new(match self.game().remote() {
                None => "the game is over; rewind it first",
                Some(_) if self.is_in_past() => {
                    "a game in its own program cannot be rewound; return to the present"
                }
                Some(_) => "your game is not playing",
            }));
        }
        // The game takes another course from here, so the moment would not come.
        self.present.game.remote().inspect(|remote| remote.stop_before(None));
        self.awaited_pause = None;
        if let Some(frame) = self.past.as_mut().and_then(|past| past.shown.take()) {
            let time = frame.game.time();
            self.make_present(frame);
            self.marks.retain(|(stretch, _)| stretch.start < time);
            for (stretch, _) in &mut self.marks {
                stretch.end = stretch.end.min(time);
            }
            // That moment may lie within a stretch that was taken over.
            if self.present.controller.is_in_control() {
                self.input(SessionInput::HandBack)?;
            }
        }
        self.refresh_summary();
        Ok(())
    }
}
