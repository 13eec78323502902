//! The ticks before a take that starts late, which are played in the background while it is being
//! set up.

use super::setup::of_stage;
use crate::{
    ide::{context::CommandContext, games::DeferredStart},
    live::{
        PlayMode,
        stage::{LeadIn, StageSetup},
    },
    project::Progress,
};

pub fn advance(cx: &mut CommandContext<'_>) {
    let revision = Some(cx.model.project.revision());
    let is_due = |setup: &StageSetup| setup.lead_in.borrow().revision != revision;
    if cx.model.workspace.shows_game() && of_stage(cx.model.setup()).is_some_and(is_due) {
        play(cx, None);
    }
}

/// Whether the game has to wait for its lead-in. If so, it is started once that has been played.
pub fn defer_start(cx: &mut CommandContext<'_>, again: DeferredStart) -> bool {
    let is_lacking =
        |setup: &StageSetup| setup.lead_in.borrow().played(&cx.model.project).is_none();
    of_stage(cx.model.setup()).is_some_and(is_lacking) && play(cx, Some(again))
}

/// Starts the job, if the set-up has a lead-in that can be played. Says whether it did.
fn play(cx: &mut CommandContext<'_>, start: Option<DeferredStart>) -> bool {
    let model = &*cx.model;
    let (purpose, revision) = (model.purpose(), Some(model.project.revision()));
    let Some(setup) = of_stage(model.setup()).filter(|it| it.leading_ticks() > 0) else {
        return false;
    };
    setup.lead_in.replace(LeadIn { revision, played: None });
    // The preview says why a scene cannot start.
    let (Ok(mut ensemble), ticks) =
        (setup.ensemble(&model.project, purpose), setup.leading_ticks())
    else {
        return false;
    };
    let workspace = model.workspace;
    let work = move |progress: &Progress| {
        progress.set_total(ticks as usize);
        for _ in (0..ticks).take_while(|_| !progress.is_cancelled()) {
            ensemble.step();
            progress.add(1);
        }
        Ok(ensemble)
    };
    let name = if purpose == PlayMode::Rehearse {
        "Playing up to the run"
    } else {
        "Playing up to the take"
    };
    cx.cancel_named(name);
    cx.in_background(name, work, move |cx, ensemble| {
        // If the set-up was replaced meanwhile, the new one has not asked for a lead-in yet.
        // Otherwise it would have cancelled this job.
        let Some(setup) = of_stage(cx.model.renew_setup(purpose)) else { return Ok(()) };
        let is_current = setup.lead_in.borrow().revision == revision;
        setup.lead_in.borrow_mut().played = is_current.then_some(ensemble);
        if let Some(start) = start.filter(|_| is_current && cx.model.workspace == workspace) {
            cx.send(start());
        }
        Ok(())
    });
    true
}
