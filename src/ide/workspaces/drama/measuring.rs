//! The work that is done in the background: the histogram that follows each edit, and the leverage
//! experiment.

use std::{path::PathBuf, sync::Arc, time::Duration};

use super::{
    DramaState, DramaWorkspace, ID, files::FOLDER, forms::ExportMeasuresForm, state::DramaPage,
};
use crate::{
    drama::{
        Cancelled, Drama, EndingShare, Policy, Search, Simulation, Subtask,
        leverage::{Experiment, Leverage, Qualities, Summary, Sweep},
        tree::OutlineLine,
    },
    export::leverage::exports,
    game::Error,
    ide::{
        context::{CommandContext, ViewContext},
        threads::for_job,
        workspace::Request,
    },
    load::drama::POLICY_ENDING,
    project::{Edit, Progress, output},
};

/// A third of the usual, so that an edit shows its effect in a second or so.
pub(super) const QUICK_BUDGET: u64 = 10_000;
const QUICK_STORIES: u64 = 400;
const PLAYING: &str = "Playing stories";
/// The work waits this long first, so that a further edit, as in a drag, cancels it before it has
/// begun.
const DEBOUNCE: Duration = Duration::from_millis(150);

#[derive(Default)]
pub(super) struct Preview {
    /// The version that the last job was started for, and that job.
    asked: Option<(Arc<Drama>, u64)>,
    pub found: Option<PreviewResult>,
    /// The result for the version before, to show what an edit changed.
    pub earlier: Option<PreviewResult>,
}

impl Preview {
    /// Whether its job has ended. If there is no result, the author cancelled it.
    pub fn was_cancelled(&self, cx: ViewContext<'_, DramaState>) -> bool {
        self.asked.as_ref().is_some_and(|(_, asked)| cx.jobs.iter().all(|job| job.id != *asked))
    }
}

pub(super) struct PreviewResult {
    pub drama: Arc<Drama>,
    pub none: Summary,
    pub search: Summary,
    /// Each feature's mean over the managed stories.
    pub parts: Vec<f64>,
    /// With no manager, and with the search.
    pub endings: [Vec<EndingShare>; 2],
}

/// What the experiment is to do.
#[derive(Clone, Default, PartialEq)]
pub(super) struct ExperimentSetup {
    /// At the paper's sizes.
    pub is_full: bool,
    pub baseline: Baseline,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Baseline {
    #[default]
    Nothing,
    Original,
    Other(PathBuf),
}

pub(super) struct Measurement {
    pub drama: Arc<Drama>,
    pub leverage: Leverage,
    /// For each tree, its outline and its triggers.
    pub texts: Vec<[Vec<OutlineLine>; 2]>,
}

/// Starts on the histogram of a version that has none, while the author can see it.
pub(super) fn keep_preview(state: &mut DramaState, cx: &mut CommandContext<'_>) {
    if cx.model.workspace != ID || !state.page.edits() {
        return;
    }
    let Some((open, drama)) =
        state.open.as_ref().and_then(|open| Some((open, open.drama.clone()?)))
    else {
        return;
    };
    if open.preview.asked.as_ref().is_some_and(|(asked, _)| Arc::ptr_eq(asked, &drama)) {
        return;
    }
    cx.cancel_named(PLAYING);
    let asked = drama.clone();
    let work = move |progress: &Progress| {
        std::thread::sleep(DEBOUNCE);
        for_job(progress, |workers| {
            // The same stories for both, so that their means differ only by what the manager does.
            let stories = Simulation::new(&drama, QUICK_STORIES, 0);
            let none = stories.play(Policy::None, workers)?;
            let (unmanaged, search) = (
                Qualities::of(&none),
                Search::new(&drama, QUICK_BUDGET, &Subtask::nth(workers, 0, 2))?,
            );
            let managed = stories.play(Policy::Search(&search), &Subtask::nth(workers, 1, 2))?;
            Ok(PreviewResult {
                none: Summary::of(&none, &unmanaged),
                search: Summary::of(&managed, &unmanaged),
                parts: drama.mean_scores(&managed),
                endings: [&none, &managed].map(|stories| drama.ending_shares(stories)),
                drama,
            })
        })
        .map_err(|cancelled: Cancelled| Error::new(cancelled))
    };
    let job = cx.in_background_for(PLAYING, work, |DramaWorkspace { state, .. }, _, found| {
        if state.is_current(&found.drama)
            && let Some(open) = &mut state.open
        {
            open.preview.earlier = open.preview.found.replace(found);
        }
        Ok(())
    });
    if let Some(open) = &mut state.open {
        open.preview.asked = Some((asked.clone(), job));
    }
}

#[derive(Clone)]
pub(super) enum MeasureCommand {
    /// Has the histogram played again, after its job was cancelled.
    Preview,
    Set(ExperimentSetup),
    Run,
    /// Adds one of the measured trees to the project, as a policy.
    Keep(usize),
    AskWhere,
    Export(PathBuf),
}

pub(super) const MEASURING: &str = "Measuring the leverage";

impl Request for MeasureCommand {
    type Workspace = DramaWorkspace;

    fn carry_out(
        self,
        workspace: &mut DramaWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let (model, state) = (&mut *cx.model, &mut workspace.state);
        let measured =
            state.measured().cloned().ok_or_else(|| Error::new("measure the leverage first"));
        match self {
            Self::Preview => {
                if let Some(open) = &mut state.open {
                    open.preview.asked = None;
                }
            }
            Self::Set(setup) => state.setup = setup,
            Self::Run => return run(state, cx),
            Self::Keep(tree) => {
                let Measurement { drama, leverage, .. } = &*measured?;
                let Some(learned) = leverage.complexity.trees.get(tree) else { return Ok(()) };
                let path = model.project.free_path(
                    FOLDER,
                    &format!("{} {}", drama.file().name, learned.name()),
                    POLICY_ENDING,
                );
                let status = format!("Saved {}", model.project.shorten(&path));
                model.project.edit("keep a policy", Edit::text(path, learned.tree.to_json(drama)));
                *cx.status = status;
            }
            Self::AskWhere => {
                let form = ExportMeasuresForm::new(&model.project, &measured?.drama.file().name);
                cx.open_dialog(Box::new(form));
            }
            Self::Export(folder) => {
                let measured = measured?;
                let work = move |_: &Progress| {
                    let all = exports(&measured.drama, &measured.leverage);
                    output::write_all(&folder, &all, &[])?;
                    Ok(format!("Wrote {} files to {}", all.len(), folder.display()))
                };
                cx.in_background("Exporting the measures", work, |cx, status| {
                    *cx.status = status;
                    Ok(())
                });
            }
        }
        Ok(())
    }
}

fn run(state: &mut DramaState, cx: &mut CommandContext<'_>) -> Result<(), Error> {
    let model = &mut *cx.model;
    state.page = DramaPage::Leverage;
    let drama = state.drama()?;
    let path = state.open.as_ref().map(|open| open.path.clone());
    let other = match &state.setup.baseline {
        Baseline::Nothing => None,
        Baseline::Original => {
            state.open.as_ref().and_then(|open| open.original.as_ref()).map(|original| {
                let mut file = original.file().clone();
                file.name += " as opened";
                Drama::new(file)
            })
        }
        Baseline::Other(path) => (model.project.text(path)).map(|text| {
            Drama::from_json(text).map_err(|error| error.in_file(model.project.shorten(path)))
        }),
    };
    let others = Vec::from_iter(other.transpose()?.map(|other| (0, other)));
    let sweep =
        Sweep { stories: 500, leaf_sizes: vec![2, 5, 10, 20, 50, 100, 200], ..Sweep::default() };
    let quick = Experiment { sweep, budget: QUICK_BUDGET, change_stories: 500, variety_runs: 2500 };
    let experiment = if state.setup.is_full { Experiment::default() } else { quick };
    let work = move |progress: &Progress| {
        let leverage = for_job(progress, |workers| experiment.run(&drama, &others, workers))
            .map_err(Error::new)?;
        let texts = leverage.complexity.trees.iter().map(|learned| {
            let triggers: Vec<String> =
                learned.tree.triggers(&drama).iter().map(ToString::to_string).collect();
            let line = |text: &str| OutlineLine {
                depth: usize::from(text.starts_with(' ')),
                text: text.trim().into(),
                is_leaf: text.starts_with("  do "),
            };
            [
                learned.tree.outline(&drama),
                triggers.iter().flat_map(|trigger| trigger.lines()).map(line).collect(),
            ]
        });
        Ok(Measurement { texts: texts.collect(), leverage, drama })
    };
    cx.cancel_named(MEASURING);
    cx.in_background_for(MEASURING, work, move |DramaWorkspace { state, .. }, _, measured| {
        if let Some(open) = state.open.as_mut().filter(|open| Some(&open.path) == path.as_ref()) {
            open.measured = Some(Arc::new(measured));
        }
        Ok(())
    });
    Ok(())
}
