//! Taking over a run, and learning from what was shown.

use std::path::Path;

use crate::{
    game::{Error, Name},
    ide::{context::CommandContext, model::Model},
    project::files,
};

impl Model {
    /// Takes one actor, or all, at the moment that is shown.
    pub(super) fn take_over(&mut self, actor: Option<Name>) -> Result<(), Error> {
        let (Self { project, games, .. }, no_run) = (self, || Error::new("run a library first"));
        let run = games.run.as_mut().filter(|run| run.take.is_none()).ok_or_else(no_run)?;
        let library = games.library.as_deref().map(files::stem).unwrap_or_default();
        let about = format!(
            "A correction of {library}, played in the IDE {}.",
            games.setups[1].setup.about()
        );
        run.take_over(project, actor.clone(), &format!("{library}-correction"), about)?;
        if let Some(actor) = &actor {
            run.controls.get_mut().select(actor);
        }
        Ok(())
    }

    /// Learns the run's library again, from its source traces and a correction.
    fn learn_correction(&mut self, correction: &Path) -> Result<String, Error> {
        let taught = files::stem(correction);
        let unlearned =
            |cause: String| Error::new(format!("{taught} is saved, but was not learned: {cause}"));
        let library_index =
            self.library_index.as_ref().filter(|_| self.selection.library == self.games.library);
        let library_index = library_index
            .ok_or_else(|| unlearned("the library that it corrects is no longer open".into()))?;
        let (name, source_traces) = (library_index.name.clone(), &library_index.library.states);
        // Learning without them would lose what they taught.
        if let Some(missing) =
            source_traces.keys().find(|it| self.project.traces().all(|trace| trace.name() != **it))
        {
            return Err(unlearned(format!(
                "{name} was learned from {missing}, which is not in the project"
            )));
        }
        if source_traces.is_empty() && !library_index.library.behaviors.is_empty() {
            return Err(unlearned(format!("{name} does not say which traces taught it")));
        }
        self.games.before_correction = Some(library_index.library.clone());
        self.learn_from(taught.as_str().into());
        Ok(format!("Recorded {taught}, which {name} learns from"))
    }
}

impl CommandContext<'_> {
    /// Gives the run back to its library. A correction that is kept is saved, and then learned.
    pub(super) fn hand_back(&mut self, keep: bool) -> Result<(), Error> {
        let Model { project, games, .. } = &mut *self.model;
        let Some(run) = &mut games.run else { return Ok(()) };
        let Some(take) = run.hand_back()? else { return Ok(()) };
        let kept = if keep { take.close(project)? } else { take.discard().map(|()| None)? };
        *self.status = match kept {
            Some(trace) => self.model.learn_correction(&trace)?,
            None if keep => "Nothing was shown, so nothing was learned".into(),
            None => "Discarded the correction".into(),
        };
        Ok(())
    }
}
