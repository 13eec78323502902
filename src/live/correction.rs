//! Taking over a run to show what should be done, and handing it back to the library.

use super::{LiveSession, SessionInput, Take, author_goals::top_goal};
use crate::{
    game::{Error, Name},
    project::Project,
    trace::{Correction, Trace},
};

impl LiveSession {
    /// Takes one actor, or all, at the moment that is shown, and starts to record a correction.
    /// `name` and `about` are for its trace.
    pub fn take_over(
        &mut self,
        project: &Project,
        actor: Option<Name>,
        name: &str,
        about: String,
    ) -> Result<(), Error> {
        self.branch()?;
        if let Some(actor) = actor.as_ref().filter(|actor| !self.game().actors().contains(actor)) {
            return Err(Error::new(format!(
                "{} is not yours to command",
                self.labels.label(actor)
            )));
        }
        // What was decided at this very time was still the library's doing.
        let decided = self.controller().last().is_some_and(|last| last.time >= self.time());
        let (planner, first) = (
            self.controller().planner(),
            actor.clone().or_else(|| self.game().actors().first().cloned()),
        );
        let goal = planner.zip(first).and_then(|(planner, actor)| top_goal(planner, &actor));
        let correction = Correction {
            order: Trace::next_correction(project.traces().map(|trace| &*trace.content)),
            from: Some(if decided { self.time().next_up() } else { self.time() }),
            actors: actor.iter().cloned().collect(),
            goal: goal
                .filter(|goal| planner.is_some_and(|it| it.library().top.as_ref() != Some(goal))),
            ..Correction::default()
        };
        self.lead_up_to(Take::start(project, name, about, Some(correction))?);
        self.marks.push((self.time()..f64::INFINITY, "Taken over".into()));
        (self.paused, self.pause_reason, self.speed) = (true, None, self.speed.min(1));
        self.input(SessionInput::TakeControl(actor))
    }

    /// Gives the run back to its library, paused. Returns the correction, if one was being
    /// recorded.
    pub fn hand_back(&mut self) -> Result<Option<Take>, Error> {
        let Some(take) = self.end_take() else { return Ok(None) };
        let now = self.head();
        if let Some((stretch, _)) = self.marks.last_mut() {
            stretch.end = now.max(stretch.start);
        }
        (self.paused, self.next_level) = (true, None);
        self.input(SessionInput::HandBack)?;
        Ok(Some(take))
    }
}
