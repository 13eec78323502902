//! The ticks before a take that starts late, which are played in the background while it is being
//! set up.

use super::setup::of_stage;
use crate::{
    ide::context::CommandContext,
    live::{
        PlayMode,
        stage::{LeadIn, StageSetup},
    },
    project::Progress,
};

pub fn advance(cx: &mut CommandContext<'_>) {
    let model = &*cx.model;
    if !model.workspace.shows_game() {
        return;
    }
    let (purpose, revision) = (model.purpose(), Some(model.project.revision()));
    let is_due = |setup: &&StageSetup| {
        setup.leading_ticks() > 0 && setup.lead_in.borrow().revision != revision
    };
    let Some(setup) = of_stage(model.setup()).filter(is_due) else { return };
    setup.lead_in.replace(LeadIn { revision, played: None });
    // The preview says why a scene cannot start.
    let (Ok(mut ensemble), ticks) =
        (setup.ensemble(&model.project, purpose), setup.leading_ticks())
    else {
        return;
    };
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
        if let Some(setup) = of_stage(cx.model.renew_setup(purpose)) {
            let mut lead_in = setup.lead_in.borrow_mut();
            lead_in.played = Some(ensemble).filter(|_| lead_in.revision == revision);
        }
        Ok(())
    });
}
