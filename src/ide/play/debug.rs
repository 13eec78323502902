//! The commands that debug a run: breakpoints, rewinding, taking over and trials.

use crate::{
    game::{Call, Error, Name},
    ide::{context::CommandContext, games},
    live::{Breakpoint, SessionInput},
    live::{Comparison, SPEEDS},
    trace::ActionId,
};

/// The commands for the run in Rehearse.
#[derive(Clone)]
pub enum DebugCommand {
    /// Sets a breakpoint, or clears it.
    Break(Breakpoint),
    Ask(Option<Name>),
    /// Seeks the moment at which an action was given.
    AskAction(ActionId),
    Seek(f64),
    StepBack,
    Present,
    /// Forgets what came after the moment that is shown, and goes on with the library as it now is.
    GoOnFromHere,
    /// One actor, or all.
    TakeOver(Option<Name>),
    /// The actor that is asked about, just before its action was given.
    TakeOverBefore,
    HandBack,
    Discard,
    Try {
        actor: Name,
        goal: Call,
    },
    EndTrial,
    /// Runs again beside this trace, up to their first difference. `None` puts the trace away.
    Compare(Option<std::path::PathBuf>),
}

impl DebugCommand {
    pub fn carry_out(self, cx: &mut CommandContext<'_>) -> Result<(), Error> {
        if matches!(self, Self::Try { .. }) && cx.model.games.run.is_none() {
            let again = self.clone();
            if games::of(&cx.model.game().name).defer_start(cx, Box::new(|| again.into())) {
                return Ok(());
            }
            cx.run(false)?;
        }
        if matches!(self, Self::Compare(Some(_))) {
            cx.run(true)?;
        }
        let model = &mut *cx.model;
        let games = &mut model.games;
        let needs_present = matches!(
            self,
            Self::GoOnFromHere
                | Self::TakeOver(_)
                | Self::HandBack
                | Self::Discard
                | Self::Try { .. }
        );
        if needs_present && games.run.as_mut().is_some_and(|run| run.defer(self.clone())) {
            return Ok(());
        }
        let seeks = matches!(
            self,
            Self::AskAction(_)
                | Self::Seek(_)
                | Self::StepBack
                | Self::Present
                | Self::TakeOverBefore
                | Self::EndTrial
        );
        if let Some(run) = games.run.as_mut().filter(|run| seeks && run.take.is_none()) {
            // They were meant for the moment that the author is leaving.
            run.deferred.clear();
        }
        match (self, &mut games.run) {
            (Self::Break(breakpoint), _) => {
                match games.breakpoints.iter().position(|other| *other == breakpoint) {
                    Some(index) => drop(games.breakpoints.remove(index)),
                    None => games.breakpoints.push(breakpoint),
                }
            }
            (_, None) => {}
            (Self::Ask(actor), Some(run)) => {
                run.asked = actor.map(|actor| (actor, None));
                run.refresh_summary();
            }
            (Self::AskAction(id), Some(run)) => run.seek_action(id).unwrap_or_default(),
            (Self::Seek(time), Some(run)) => run.seek_time(time),
            (Self::StepBack, Some(run)) => run.step_back(),
            (Self::Present, Some(run)) => run.seek(usize::MAX),
            (Self::GoOnFromHere, Some(run)) => run.branch().map(|()| run.set_paused(false))?,
            (Self::TakeOver(actor), _) => model.take_over(actor)?,
            (Self::TakeOverBefore, Some(run)) => {
                let actor = run.seek_before_action().and(run.asked.clone()).map(|(actor, _)| actor);
                cx.carry_out(Self::TakeOver(actor))?;
            }
            (Self::HandBack, _) => cx.hand_back(true)?,
            (Self::Discard, _) => cx.hand_back(false)?,
            (Self::Try { .. }, Some(run)) if run.take.is_some() => {
                return Err(Error::new("hand back first"));
            }
            (Self::Try { actor, goal }, Some(run)) => {
                run.branch()?;
                run.asked = Some((actor.clone(), None));
                run.input(SessionInput::Try { actor, goal })?;
                run.set_paused(false);
            }
            (Self::Compare(trace), Some(run)) => {
                let trace = trace.and_then(|path| model.project.trace(&path));
                run.comparison = trace.map(|trace| {
                    Comparison::new(model.project.game(), trace.content.clone(), &run.summary.state)
                });
                if run.comparison.is_some() {
                    run.speed = SPEEDS.len() - 1;
                }
            }
            (Self::EndTrial, Some(run)) => {
                run.seek(usize::MAX);
                run.input(SessionInput::EndTrial)?;
            }
        }
        Ok(())
    }
}
