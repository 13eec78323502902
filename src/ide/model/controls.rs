//! The project's game with what its traces show of its controls.

use std::{path::PathBuf, sync::Arc};

use super::Model;
use crate::{
    game::Game,
    ide::context::{CommandContext, DerivedJob, Version},
    learn::with_controls,
    project::{Progress, Project},
    trace::Trace,
};

/// With more entries than this in all, the controls are learned in a job.
const MOST_ENTRIES_IN_A_FRAME: usize = 1000;

/// The game, and each trace with its length. Annotating changes neither.
type ControlsKey = (Version<Game>, Vec<(PathBuf, usize)>);

#[derive(Default)]
pub struct LearnedControls {
    inputs: Option<ControlsKey>,
    /// `None` where the traces add nothing to the game.
    game: Option<Arc<Game>>,
    is_due: bool,
    derived_job: DerivedJob<ControlsKey>,
}

fn inputs(project: &Project) -> ControlsKey {
    let traces = project.traces().map(|trace| (trace.path.clone(), trace.content.entries.len()));
    (Version::of(project.game()), traces.collect())
}

fn work(project: &Project) -> impl FnOnce() -> Option<Game> + Send + use<> {
    let stated = project.game().clone();
    let traces: Vec<Arc<Trace>> = project.traces().map(|trace| trace.content.clone()).collect();
    move || {
        let traces: Vec<&Trace> = traces.iter().map(|trace| &**trace).collect();
        Some(with_controls(&stated, &traces)).filter(|game| *game != *stated)
    }
}

impl LearnedControls {
    /// An equal game is kept, so that no trace has to be indexed again.
    fn take(&mut self, game: Option<Game>) {
        if self.game.as_deref() != game.as_ref() {
            self.game = game.map(Arc::new);
        }
    }
}

impl Model {
    /// The game with its learned controls, and with the skills to which its traces' walking is
    /// lifted.
    pub fn game_with_controls(&self) -> &Arc<Game> {
        self.controls.game.as_ref().unwrap_or(self.project.game())
    }

    /// The game with all the skills that the traces or the selected library have.
    pub fn game_with_skills(&self) -> Arc<Game> {
        let game = self.game_with_controls();
        let learned = self
            .library_index
            .as_ref()
            .map(|index| &index.library.game)
            .filter(|it| it.has_controls());
        learned.map_or_else(|| game.clone(), |learned| Arc::new(game.with_controls_of(learned)))
    }

    pub(super) fn refresh_controls(&mut self) {
        let Self { project, controls, .. } = self;
        let now = Some(inputs(project));
        if controls.inputs == now {
            return;
        }
        let entries: usize = project.traces().map(|trace| trace.content.entries.len()).sum();
        controls.inputs = now;
        controls.is_due = entries > MOST_ENTRIES_IN_A_FRAME
            || project.traces().any(|trace| trace.content.is_long());
        if controls.is_due {
            // Until the job is done, what was learned before will do.
            let earlier =
                controls.game.as_ref().filter(|earlier| earlier.name == project.game().name);
            controls.take(earlier.map(|earlier| project.game().with_controls_of(earlier)));
        } else {
            controls.take(work(project)());
        }
    }
}

impl CommandContext<'_> {
    pub fn learn_controls(&mut self) {
        let key = self.model.controls.is_due.then(|| inputs(&self.model.project));
        let prepare = |model: &Model| {
            let work = work(&model.project);
            Some(("Looking for keys".into(), move |_: &Progress| work()))
        };
        self.keep_derived(
            |model| &mut model.controls.derived_job,
            key,
            prepare,
            |model, game| {
                model.controls.take(game);
                model.controls.is_due = false;
            },
        );
    }
}
