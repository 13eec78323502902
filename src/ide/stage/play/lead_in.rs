//! The ticks before a take that starts late, which are played in the background while it is being set up.

use std::{any::Any, sync::Arc};

use super::StageSetup;
use crate::{
    ide::{
        App,
        live::{Purpose, Setup},
    },
    project::{Progress, Project},
    sandbox::stage::Ensemble,
};

#[derive(Clone, Debug, Default)]
pub struct LeadIn {
    /// That of the project which it is played from.
    revision: Option<u64>,
    played: Option<Ensemble>,
}

impl LeadIn {
    /// `None` until it has been played with the project as it now is.
    pub fn played(&self, project: &Project) -> Option<Ensemble> {
        self.played.as_ref().filter(|_| self.revision == Some(project.revision())).cloned()
    }
}

fn of_stage(setup: &Arc<dyn Setup>) -> Option<&StageSetup> {
    (&**setup as &dyn Any).downcast_ref()
}

pub fn advance(app: &mut App) {
    let Some(model) = app.model.as_ref().filter(|model| model.workspace.shows_game()) else {
        return;
    };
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
        if let Some(setup) = of_stage(app.model()?.renew_setup(purpose)) {
            let mut lead_in = setup.lead_in.borrow_mut();
            lead_in.played = Some(ensemble).filter(|_| lead_in.revision == revision);
        }
        Ok(())
    });
}
