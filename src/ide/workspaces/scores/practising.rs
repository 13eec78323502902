//! Running practice, accepting what it found, and looking for the moment that is worth showing.

use std::sync::{Arc, Mutex, PoisonError};

use super::{
    Page, ScoresWorkspace,
    job::{GamesJob, JobKind},
    rehearsing,
};
use crate::{
    environment::Stopped,
    game::{Error, capitalised, stable_hash},
    ide::{context::CommandContext, model::Model, threads, widgets::count},
    live::PauseReason,
    practice::{self, Practised, Settings},
    project::{Edit, Progress, files},
    scores::{PinFiles, PracticeSubject, Proposal, Question, files::fingerprint},
};

/// The score against the games played, which the job writes and the plot reads.
#[derive(Clone, Default)]
pub(super) struct ScoreCurve(Arc<Mutex<Vec<[f64; 2]>>>);

impl ScoreCurve {
    pub fn points(&self) -> Vec<[f64; 2]> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn add(&self, practice::Progress { played, score }: practice::Progress) {
        let mut points = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The score stays the same through a batch of games, whose reports come in any order.
        if let Some(score) = score.filter(|new| points.last().is_none_or(|last| last[1] != *new)) {
            points.push([played as f64, score]);
        }
    }
}

fn subject(model: &Model) -> Result<PracticeSubject, Error> {
    let document = model.selection.library.as_ref().and_then(|path| model.project.library(path));
    let none = || Error::new("there is no library yet; learn one first");
    PracticeSubject::of(&model.project, document.ok_or_else(none)?)
}

pub(super) fn start(
    workspace: &mut ScoresWorkspace,
    cx: &mut CommandContext<'_>,
) -> Result<(), Error> {
    workspace.prepare_job(cx, Page::Practice)?;
    let (subject, source) = (subject(cx.model)?, workspace.open_levels(cx)?);
    let (state, name, address) =
        (&mut workspace.state, files::stem(&subject.path), source.address());
    (state.curve, state.proposal) = Default::default();
    let (curve, settings) = (state.curve.clone(), state.settings);
    let work = move |progress: &Progress| {
        progress.set_total(settings.games);
        // A library that practice has changed is practised on other levels than those that chose it.
        let seed = stable_hash(&fingerprint(&subject.library).to_string());
        threads::for_games(progress, move |workers| {
            let on_progress = |report: practice::Progress| {
                progress.add(1);
                curve.add(report);
            };
            let (environment, settings) = (source.environment(), Settings { seed, ..settings });
            let practised = subject
                .with(|it| practice::practise(it, environment, settings, workers, &on_progress));
            let practised = match practised {
                // It was still reading the demonstrations.
                Err(_) if progress.is_cancelled() => {
                    Practised { stopped: Some(Stopped::Cancelled), ..Practised::default() }
                }
                practised => practised?,
            };
            Ok(Proposal::new(subject.path, subject.library, practised))
        })
    };
    let title = format!("Practising {name}");
    let id = cx.in_background_for(title, work, |workspace: &mut ScoresWorkspace, cx, proposal| {
        *cx.status = outcome(&proposal.practised);
        workspace.state.proposal = Some(proposal);
        Ok(())
    });
    cx.keep_result_if_cancelled(id);
    state.job = Some(GamesJob { id, kind: JobKind::Practice, address });
    Ok(())
}

/// How practice ended, in a sentence.
pub(super) fn outcome(Practised { findings, played, stopped, .. }: &Practised) -> String {
    let (games, changes) = (count(*played, "game"), count(findings.len(), "change"));
    let ending = |why| match why {
        Stopped::Cancelled => format!("Stopped after {games}"),
        Stopped::GameGone => format!("The game went away after {games}"),
    };
    match (stopped.map(ending), findings.is_empty()) {
        (None, true) => format!("Nothing was better beyond chance in {games}, so nothing changes"),
        (None, false) => format!("Practice found {changes} in {games}"),
        (Some(ending), true) => format!("{ending}, with no change to propose"),
        (Some(ending), false) => format!("{ending}, with {changes} as the best so far"),
    }
}

/// In a job, since it checks the pins.
pub(super) fn accept(
    workspace: &mut ScoresWorkspace,
    cx: &mut CommandContext<'_>,
    findings: Vec<usize>,
) -> Result<(), Error> {
    workspace.prepare_job(cx, Page::Practice)?;
    let mut proposal = workspace.state.proposal(cx.model).ok_or_else(Proposal::outdated)?.clone();
    let (library, pins) = (cx.model.library()?.library.clone(), PinFiles::of(&cx.model.project));
    let (before, changes) = (library.clone(), count(findings.len(), "change"));
    let work = move |_: &Progress| {
        proposal.accept(&library, &findings, &pins).map(|changed| (proposal, changed))
    };
    let id = cx.in_background_for(
        format!("Accepting {changes}"),
        work,
        move |workspace: &mut ScoresWorkspace, cx, (proposal, changed)| {
            let (project, path) = (&mut cx.model.project, proposal.path.clone());
            if project.library(&path).is_none_or(|now| !Arc::ptr_eq(&now.content, &before)) {
                return Err(Proposal::outdated());
            }
            let edit = Edit::Library { path, library: Some(changed) };
            project.edit(format!("accept {changes} from practice"), edit);
            *cx.status = format!("Accepted {changes}");
            workspace.state.proposal = Some(proposal);
            Ok(())
        },
    );
    workspace.state.job = Some(GamesJob { id, kind: JobKind::Other, address: None });
    Ok(())
}

pub(super) fn find_question(
    workspace: &mut ScoresWorkspace,
    cx: &mut CommandContext<'_>,
) -> Result<(), Error> {
    workspace.prepare_job(cx, Page::Practice)?;
    let (subject, source) = (subject(cx.model)?, workspace.open_levels(cx)?);
    let address = source.address();
    let work = move |progress: &Progress| {
        threads::for_games(progress, move |workers| Question::find(&subject, &source, workers))
    };
    let name = "Looking for what to show";
    let id = cx.in_background_for(name, work, |workspace: &mut ScoresWorkspace, cx, question| {
        *cx.status = match question {
            Some(_) => "Found a moment that your demonstrations leave open",
            None => "All readings of your demonstrations played alike, so there is nothing to ask",
        }
        .into();
        workspace.state.question = question;
        Ok(())
    });
    workspace.state.job = Some(GamesJob { id, kind: JobKind::Other, address });
    Ok(())
}

/// Opens the question's level, paused just before the library decides.
pub(super) fn open_question(
    workspace: &mut ScoresWorkspace,
    cx: &mut CommandContext<'_>,
) -> Result<(), Error> {
    let Some(question) = workspace.state.question(cx.model).cloned() else { return Ok(()) };
    let Question { level, start, time, actor, words, .. } = question;
    rehearsing::open(workspace, cx, start, capitalised(&level))?;
    match &mut workspace.replay {
        Some(replay) => replay.point_out(time, actor, words),
        None => rehearsing::pause_at(cx, time, PauseReason { words, actor: Some(actor) }),
    }
    Ok(())
}
