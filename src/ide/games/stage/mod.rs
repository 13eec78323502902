//! The stage in the window: its pictures, its set-up form, and playing a character on it.

pub mod call_fields;
mod controls;
pub mod draw;
mod journal;
mod lead_in;
mod panel;
mod setup;

use std::sync::Arc;

use lucide_icons::Icon;

pub use call_fields::label_of;
pub use draw::{paint, portrait};
pub use setup::shared;

use super::{Controls, DeferredStart, Gauge, SetupForm, WindowAdapter};
use crate::{
    adapter::StageAdapter,
    game::{Error, State},
    ide::{context::CommandContext, picture::Drawing, theme::Tokens},
    live::{
        LiveSession, PlayMode,
        stage::{StageGame, StageSetup},
    },
    project::{Project, scenes::first_scene},
};

impl WindowAdapter for StageAdapter {
    fn default_setup(&self, project: &Project, _: PlayMode) -> Result<Arc<dyn SetupForm>, Error> {
        let setup = StageSetup { scene: first_scene(project), ..StageSetup::default() };
        Ok(shared(setup.finished(project)))
    }

    fn draw_state(&self, state: &State, tokens: &Tokens) -> Option<Drawing> {
        draw::from_state(state, tokens)
    }

    fn draw_live(&self, live: &LiveSession, tokens: &Tokens) -> Option<Drawing> {
        let (game, share) = (live.game_as::<StageGame>()?, live.step_progress());
        Some(if game.shows_only_known {
            draw::paint_for(game.stage(), game.who, share, tokens)
        } else {
            paint(game.stage(), share, tokens)
        })
    }

    fn controls(&self) -> Box<dyn Controls> {
        Box::new(controls::StageControls::default())
    }

    fn gauges(&self, live: &LiveSession) -> Vec<Gauge> {
        vec![Gauge { icon: Icon::Clock, name: "Tick", value: live.time() }]
    }

    fn prepare(&self, cx: &mut CommandContext<'_>) {
        lead_in::advance(cx);
    }

    fn defer_start(&self, cx: &mut CommandContext<'_>, again: DeferredStart) -> bool {
        lead_in::defer_start(cx, again)
    }
}
