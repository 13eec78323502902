//! Taking over a run, and learning from what was shown.

use std::path::Path;

use super::{Take, history::Input, intent::top_goal};
use crate::{
    game::{Error, Name},
    ide::{App, model::Model},
    project::files,
    trace::{Correction, Trace},
};

impl Model {
    /// Takes one actor, or all, at the moment that is shown.
    pub(super) fn take_over(&mut self, actor: Option<Name>) -> Result<(), Error> {
        let (Self { project, games, .. }, no_run) = (self, || Error::new("run a library first"));
        let run = games.run.as_mut().filter(|run| run.take.is_none()).ok_or_else(no_run)?;
        run.branch()?;
        if let Some(actor) = actor.as_ref().filter(|actor| !run.game().actors().contains(actor)) {
            return Err(Error::new(format!("{} is not yours to command", run.roster.label(actor))));
        }
        // What was decided at this very time was still the library's doing.
        let decided = run.pilot().last().is_some_and(|last| last.time >= run.time());
        let (planner, first) =
            (run.pilot().planner(), actor.clone().or_else(|| run.game().actors().first().cloned()));
        let goal = planner.zip(first).and_then(|(planner, actor)| top_goal(planner, &actor));
        let correction = Correction {
            order: Trace::next_correction(project.traces().map(|trace| &*trace.content)),
            from: Some(if decided { run.time().next_up() } else { run.time() }),
            actors: actor.iter().cloned().collect(),
            goal: goal
                .filter(|goal| planner.is_some_and(|it| it.library().top.as_ref() != Some(goal))),
            ..Correction::default()
        };
        let library = games.library.as_deref().map(files::stem).unwrap_or_default();
        let about = format!(
            "A correction of {library}, played in the IDE {}.",
            games.setups[1].setup.about()
        );
        run.lead_up_to(Take::start(
            project,
            &format!("{library}-correction"),
            about,
            Some(correction),
        )?);
        if let Some(actor) = &actor {
            run.controls.get_mut().select(actor);
        }
        run.marks.push((run.time()..f64::INFINITY, "Taken over".into()));
        (run.paused, run.halt, run.speed) = (true, None, run.speed.min(1));
        run.input(Input::TakeControl(actor))
    }

    /// Learns the run's library again, from its teachers and a correction.
    fn learn_correction(&mut self, correction: &Path) -> Result<String, Error> {
        let taught = files::stem(correction);
        let unlearned =
            |cause: String| Error::new(format!("{taught} is saved, but was not learned: {cause}"));
        let reading =
            self.reading.as_ref().filter(|_| self.selection.library == self.games.library);
        let reading = reading
            .ok_or_else(|| unlearned("the library that it corrects is no longer open".into()))?;
        let (name, teachers) = (reading.name.clone(), &reading.library.states);
        // Learning without them would lose what they taught.
        if let Some(missing) =
            teachers.keys().find(|it| self.project.traces().all(|trace| trace.name() != **it))
        {
            return Err(unlearned(format!(
                "{name} was learned from {missing}, which is not in the project"
            )));
        }
        if teachers.is_empty() && !reading.library.behaviors.is_empty() {
            return Err(unlearned(format!("{name} does not say which traces taught it")));
        }
        self.learn_from(taught.as_str().into());
        Ok(format!("Recorded {taught}, which {name} learns from"))
    }
}

impl App {
    /// Gives the run back to its library. A correction that is kept is saved, and then learned.
    pub(super) fn hand_back(&mut self, keep: bool) -> Result<(), Error> {
        let Model { project, games, .. } = self.model()?;
        let Some((take, run)) = games.run.as_mut().and_then(|run| Some((run.end_take()?, run)))
        else {
            return Ok(());
        };
        let now = run.head();
        if let Some((stretch, _)) = run.marks.last_mut() {
            stretch.end = now.max(stretch.start);
        }
        (run.paused, run.next_level) = (true, None);
        run.input(Input::HandBack)?;
        let kept = if keep { take.close(project)? } else { take.discard().map(|()| None)? };
        self.status = match kept {
            Some(trace) => self.model()?.learn_correction(&trace)?,
            None if keep => "Nothing was shown, so nothing was learned".into(),
            None => "Discarded the correction".into(),
        };
        Ok(())
    }
}
