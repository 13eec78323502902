//! The ticks before a take that starts late, which are played in the background while it is being set up.

use super::setup::of_stage;
use crate::{
    ide::context::CommandContext,
    live::{
        Purpose,
        stage::{LeadIn, StageSetup},
    },
    project::Progress,
};

pub fn advance(app: &mut CommandContext<'_>) {
    let model = &*app.model;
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
    let name = if purpose == Purpose::Rehearse {
        "Playing up to the run"
    } else {
        "Playing up to the take"
    };
    app.cancel_named(name);
    app.in_background(name, work, move |app, ensemble| {
        // A set-up that has taken its place has asked for no lead-in yet, or it would have cancelled this one.
        if let Some(setup) = of_stage(app.model.renew_setup(purpose)) {
            let mut lead_in = setup.lead_in.borrow_mut();
            lead_in.played = Some(ensemble).filter(|_| lead_in.revision == revision);
        }
        Ok(())
    });
}
