//! The RTS in the window.

mod cards;
mod orders;
mod pointer;
mod setup;

use std::{collections::BTreeSet, sync::Arc};

use egui::{Pos2, Ui};
use lucide_icons::Icon;

pub use setup::on_map;

use self::orders::Aim;
use super::{Controls, Gauge, SetupForm, WindowAdapter};
use crate::{
    adapter::RtsAdapter,
    game::{Error, Name, State},
    ide::{
        context::ViewContext,
        picture::{self, Board, Drawing},
        play::LiveView,
        theme::Tokens,
        widgets,
    },
    live::{
        LiveSession, PlayMode,
        rts::{RtsGame, RtsSetup, name_of},
    },
    project::Project,
    sandbox::rts::{Unit, UnitId},
};

impl WindowAdapter for RtsAdapter {
    fn default_setup(&self, _: &Project, purpose: PlayMode) -> Result<Arc<dyn SetupForm>, Error> {
        Ok(Arc::new(RtsSetup::first(purpose)?))
    }

    fn draw_state(&self, state: &State, tokens: &Tokens) -> Option<Drawing> {
        picture::rts::from_state(state, tokens)
    }

    fn draw_live(&self, live: &LiveSession, tokens: &Tokens) -> Option<Drawing> {
        let game = live.game_as::<RtsGame>()?;
        let mut scene = picture::rts::from_world(
            game.world(),
            &game.earlier,
            live.step_progress(),
            game.side,
            tokens,
        )?;
        for cell in game.hidden_cells() {
            scene.pen(picture::rts::centre(cell)).slab([-0.5, -0.5, 0.5, 0.5], 0.0, tokens.scrim);
        }
        Some(scene)
    }

    fn controls(&self) -> Box<dyn Controls> {
        Box::new(RtsControls::default())
    }

    fn gauges(&self, live: &LiveSession) -> Vec<Gauge> {
        let cycle = Gauge { icon: Icon::Clock, name: "Cycle", value: live.time() };
        let stock = live.game_as::<RtsGame>().map(|game| Gauge {
            icon: Icon::Gem,
            name: "Stock",
            value: game.stock(live.controller()).into(),
        });
        [cycle].into_iter().chain(stock).collect()
    }
}

#[derive(Default)]
struct RtsControls {
    selected: BTreeSet<UnitId>,
    /// An order that waits for its cell or its target.
    aim: Option<Aim>,
    /// The corner at which a selection box was begun.
    box_from: Option<Pos2>,
}

impl RtsControls {
    /// The selected units that still live.
    fn units<'a>(&self, game: &'a RtsGame) -> Vec<&'a Unit> {
        self.selected.iter().filter_map(|id| game.world().unit(*id)).collect()
    }
}

impl Controls for RtsControls {
    fn point(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        board: &Board,
        scene: &mut Drawing,
    ) {
        live.game_as().inspect(|game| self.follow_pointer(ui, cx, live, game, board, scene));
    }

    fn panel(&mut self, ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView) {
        let Some(game) = live.game_as() else { return };
        self.orders(ui, cx, game, live.controller());
        if self.selected.is_empty() {
            widgets::section(ui, "Controls", |ui| {
                ui.spacing_mut().interact_size.y = 20.0;
                for (gesture, meaning) in [
                    ("Click", "Select; drag for a box"),
                    ("Right-click", "Move, harvest or attack"),
                    ("Space", "Pause; orders still work"),
                    ("Wheel", "Zoom"),
                    ("Arrows", "Pan; or drag the wheel"),
                ] {
                    widgets::line(
                        ui,
                        |ui| widgets::aside(ui, meaning),
                        |ui| widgets::keycap(ui, gesture),
                    );
                }
            });
        }
    }

    fn prompt(&self, live: &LiveView) -> String {
        let prompt = match self.aim {
            Some(aim) => aim.prompt(),
            None if live.paused => "Paused. You can give orders now. Space plays.",
            None if self.selected.is_empty() => "Click a blue unit, or drag a box around several.",
            None => "Right-click a cell to move, crystals to harvest, or an enemy to attack.",
        };
        prompt.into()
    }

    fn selected(&self) -> Vec<Name> {
        self.selected.iter().copied().map(name_of).collect()
    }

    fn select(&mut self, actor: &Name) {
        self.selected = actor.parse().into_iter().collect();
    }
}
