//! Playing the grid or the levels, keeping the scores, and opening a level to be watched.

use std::sync::Arc;

use super::{
    Page, ScoresWorkspace,
    job::{GamesJob, JobKind},
    replay::Replay,
};
use crate::{
    environment::{LevelScore, play_levels},
    game::Error,
    ide::{
        context::CommandContext, games, model::Model, play::PlayCommand, threads, widgets::count,
    },
    live::{PauseReason, outside::OutsideSetup},
    project::Progress,
    sandbox::rts::{Comparison, Player, Score},
    scores::{LevelSource, LevelStart, Scores, StagePart},
};

pub(super) const MOST_LEVELS: u64 = 1000;

pub(super) fn command_name(model: &Model) -> &'static str {
    if model.project.adapter().has_maps() { "Play the grid" } else { "Play the levels" }
}

pub(super) fn start(
    workspace: &mut ScoresWorkspace,
    cx: &mut CommandContext<'_>,
) -> Result<(), Error> {
    workspace.prepare_job(cx, Page::Results)?;
    let start = if cx.model.project.adapter().has_maps() { start_grid } else { start_levels };
    workspace.state.job = Some(start(workspace, cx)?);
    Ok(())
}

fn start_grid(workspace: &ScoresWorkspace, cx: &mut CommandContext<'_>) -> Result<GamesJob, Error> {
    let (name, library) = cx.model.library().map(|it| (it.name.clone(), it.library.clone()))?;
    let rehearsal = workspace.state.grid.rehearsal(&cx.model.project)?;
    if rehearsal.games() == 0 {
        return Err(Error::new("choose at least one map and one opponent"));
    }
    let work = move |progress: &Progress| {
        progress.set_total(rehearsal.games());
        let goes_on = || {
            progress.add(1);
            !progress.is_cancelled()
        };
        let player = Player::Library(library.clone());
        let results = threads::for_games(progress, |_| rehearsal.run_counting(&player, goes_on))?;
        Ok(Scores::of_games(&library, results))
    };
    let id = cx.in_background(format!("Rehearsing {name}"), work, move |cx, mut scores| {
        scores.store(&mut cx.model.project, &name);
        let games = &scores.results.games;
        let change = Comparison::of(games, &scores.earlier)
            .map(|change| format!(" ({change})"))
            .unwrap_or_default();
        let score = Score::of(games).map_or(0.0, |score| score.mean);
        *cx.status = format!("{name} scored {score:.2} in {}{change}", count(games.len(), "game"));
        Ok(())
    });
    Ok(GamesJob { id, kind: JobKind::Rehearsal, address: None })
}

fn start_levels(
    workspace: &ScoresWorkspace,
    cx: &mut CommandContext<'_>,
) -> Result<GamesJob, Error> {
    let (name, library) = cx.model.library().map(|it| (it.name.clone(), it.library.clone()))?;
    let part = StagePart::of(cx.model.run_setup(), &cx.model.project, &library)?;
    let (source, levels) = (workspace.open_levels(cx)?, workspace.state.levels());
    let address = source.address();
    let work = move |progress: &Progress| {
        progress.set_total(levels as usize);
        threads::for_games(progress, move |workers| {
            let on_game = || progress.add(1);
            let results = play_levels(source.environment(), &library, 0..levels, workers, &on_game)
                .map_err(|why| Error::new(format!("the levels were not all played: {why}")))?;
            // An outside game leaves after the last level, so its worst is recorded now.
            let worst = LevelScore::worst_first(&results.levels).first().map(|(it, _)| it.level);
            let worst = worst.filter(|_| address.is_some()).and_then(|level| {
                Some((library.clone(), level, source.start(level, &library, workers).ok()?))
            });
            Ok((Scores::of_levels(&library, results, part), worst))
        })
    };
    let title = format!("Rehearsing {name}");
    let id = cx.in_background_for(
        title,
        work,
        move |workspace: &mut ScoresWorkspace, cx, (mut scores, worst)| {
            scores.store(&mut cx.model.project, &name);
            workspace.state.worst = worst;
            *cx.status = match LevelScore::mean(&scores.levels) {
                Some(score) => format!("{name} scored {score} on {}", count(score.count, "level")),
                None => format!("No level gave {name} a score"),
            };
            Ok(())
        },
    );
    Ok(GamesJob { id, kind: JobKind::Rehearsal, address })
}

/// Plays one of the levels that were scored, with the library as it is now.
pub(super) fn watch(
    workspace: &mut ScoresWorkspace,
    cx: &mut CommandContext<'_>,
    level: u64,
) -> Result<(), Error> {
    let (library, title) = (cx.model.library()?.library.clone(), format!("Level {level}"));
    if let Some((player, worst, start)) = workspace.state.worst.clone()
        && worst == level
        && Arc::ptr_eq(&player, &library)
    {
        return open(workspace, cx, start, title);
    }
    workspace.prepare_job(cx, Page::Results)?;
    let source = match workspace.state.level_table().and_then(|table| table.part.as_ref()) {
        Some(part) => LevelSource::on_stage(&cx.model.project, &library, part)?,
        None => workspace.open_levels(cx)?,
    };
    let (address, path) = (source.address(), cx.model.selection.library.clone());
    let work = move |progress: &Progress| {
        threads::for_games(progress, move |workers| source.start(level, &library, workers))
    };
    let name = format!("Opening level {level}");
    let id = cx.in_background_for(name, work, move |workspace: &mut ScoresWorkspace, cx, start| {
        if cx.model.selection.library == path { open(workspace, cx, start, title) } else { Ok(()) }
    });
    workspace.state.job = Some(GamesJob { id, kind: JobKind::Other, address });
    Ok(())
}

/// A built-in game's level runs in Rehearse, and a recording is shown here under `title`.
pub(super) fn open(
    workspace: &mut ScoresWorkspace,
    cx: &mut CommandContext<'_>,
    start: LevelStart,
    title: String,
) -> Result<(), Error> {
    match start {
        LevelStart::Rts(setup) => cx.carry_out(PlayCommand::Watch(Arc::new(*setup))),
        LevelStart::Stage(setup) => cx.carry_out(PlayCommand::Watch(games::stage::shared(*setup))),
        LevelStart::Recorded(level, recording) => {
            let game = cx.model.project.game().clone();
            workspace.replay = Some(Replay::new(title, game, level, recording));
            Ok(())
        }
    }
}

/// Has the outside game play the recording's level again in Rehearse, up to the moment shown.
pub(super) fn run_to_moment(
    workspace: &ScoresWorkspace,
    cx: &mut CommandContext<'_>,
) -> Result<(), Error> {
    let Some((level, time, reason)) = workspace.replay.as_ref().and_then(Replay::moment) else {
        return Ok(());
    };
    let usual = OutsideSetup::of(cx.model.run_setup());
    let setup = OutsideSetup { level: Some(level), ..usual };
    let started = cx.carry_out(PlayCommand::Watch(Arc::new(setup)));
    // Later runs and recordings take the game as it comes.
    cx.model.set_setup(Arc::new(usual));
    started.map(|()| pause_at(cx, time, reason))
}

/// Pauses the run that has just begun, for the author to take over.
pub(super) fn pause_at(cx: &mut CommandContext<'_>, time: f64, reason: PauseReason) {
    if let Some(run) = &mut cx.model.games.run {
        run.skip_to(time, reason);
        *cx.status = "At the pause, press Take over, and show what should be done".into();
    }
}
