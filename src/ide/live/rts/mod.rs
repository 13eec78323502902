//! The RTS in the window.

mod cards;
mod orders;
mod pointer;
mod setup;

use std::collections::BTreeSet;

use egui::{Pos2, Ui};
use lucide_icons::Icon;

pub(super) use setup::on_map;
pub use setup::{Opponent, RtsSetup};

use self::orders::Aim;
use super::{Controls, Ending, Gauge, Live, LiveGame, Pilot};
use crate::{
    game::{Action, Error, Name, State},
    ide::{
        command::Desk,
        picture::{self, Board, Scene},
        theme::Tokens,
        widgets,
    },
    sandbox::rts::{Finish, Guide, Match, Order, Side, Unit, UnitId, World},
};

/// At the usual speed a worker crosses a cell in just under a second, which a person can keep up with.
const CYCLES_A_SECOND: f32 = 12.0;

#[derive(Clone)]
pub struct Rts {
    game: Match,
    side: Side,
    /// The units a cycle ago.
    earlier: Vec<Unit>,
}

impl Rts {
    fn world(&self) -> &World {
        self.game.world()
    }

    fn unit(&self, id: &Name) -> Option<&Unit> {
        self.world().unit(id.parse().ok()?)
    }

    fn owns(&self, unit: &Unit) -> bool {
        unit.owner == Some(self.side)
    }

    fn order_of(&self, unit: UnitId, pilot: &Pilot) -> Option<Order> {
        Order::from_action(pilot.doing(&name_of(unit))?, self.world())
    }

    /// What can still be spent, counting the orders that the next cycle gives.
    fn stock(&self, pilot: &Pilot) -> i32 {
        let mut ahead = self.game.seat(self.side).clone();
        for action in pilot.orders() {
            if let Some((unit, order)) =
                self.unit(&action.actor).zip(Order::from_action(action, self.world()))
            {
                ahead.order(self.world(), unit.id, order).ok();
            }
        }
        ahead.stock(self.world())
    }

    fn action(&self, unit: &Unit, order: Order) -> Action {
        order.to_action(unit.id, self.world().table())
    }
}

fn name_of(unit: UnitId) -> Name {
    unit.to_string().into()
}

impl From<Finish> for Ending {
    fn from(finish: Finish) -> Self {
        match finish {
            Finish::Win => Self::Won,
            Finish::Draw => Self::Drawn,
            Finish::Loss => Self::Lost,
        }
    }
}

impl LiveGame for Rts {
    fn time(&self) -> f64 {
        self.world().time().into()
    }

    fn rate(&self) -> f32 {
        CYCLES_A_SECOND
    }

    fn step(&mut self, pilot: &mut Pilot) -> Result<bool, Error> {
        self.earlier.clear();
        self.earlier.extend(self.game.world().units());
        let eager = pilot.has_orders() || pilot.is_due(self.time());
        self.game.step_guided(self.side, Guide { eager, decide: &mut |tick| pilot.decide(tick) });
        Ok(true)
    }

    fn state(&self) -> State {
        self.game.state(self.side)
    }

    fn actors(&self) -> Vec<Name> {
        self.world().units_of(self.side).map(|unit| name_of(unit.id)).collect()
    }

    fn snapshot(&self) -> Box<dyn LiveGame> {
        Box::new(self.clone())
    }

    fn scene(&self, share: f32, tokens: &Tokens) -> Option<Scene> {
        picture::rts::from_world(self.world(), &self.earlier, share, self.side, tokens)
    }

    fn check(&self, action: &Action) -> Result<(), Error> {
        let known = self.unit(&action.actor).zip(Order::from_action(action, self.world()));
        let (unit, order) =
            known.ok_or_else(|| Error::new(format!("{action} is no order of this game")))?;
        order.check(self.world(), self.side, unit.id)
    }

    fn ending(&self) -> Option<Ending> {
        Some(Finish::of(self.game.verdict()?, self.side).into())
    }

    fn controls(&self) -> Box<dyn Controls> {
        Box::new(RtsControls::default())
    }

    fn gauges(&self, pilot: &Pilot) -> Vec<Gauge> {
        let cycle = Gauge { icon: Icon::Clock, name: "Cycle", value: self.time() };
        vec![cycle, Gauge { icon: Icon::Gem, name: "Stock", value: self.stock(pilot).into() }]
    }
}

#[derive(Default)]
struct RtsControls {
    selected: BTreeSet<UnitId>,
    /// An order that waits for its place or its target.
    aim: Option<Aim>,
    /// The corner at which a selection box was begun.
    box_from: Option<Pos2>,
}

impl RtsControls {
    /// The selected units that still live.
    fn units<'a>(&self, game: &'a Rts) -> Vec<&'a Unit> {
        self.selected.iter().filter_map(|id| game.world().unit(*id)).collect()
    }
}

impl Controls for RtsControls {
    fn point(&mut self, ui: &Ui, desk: Desk<'_>, live: &Live, board: &Board, scene: &mut Scene) {
        live.game_as().inspect(|game| self.follow_pointer(ui, desk, live, game, board, scene));
    }

    fn panel(&mut self, ui: &mut Ui, desk: Desk<'_>, live: &Live) {
        let Some(game) = live.game_as() else { return };
        self.orders(ui, desk, game, live.pilot());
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

    fn prompt(&self, live: &Live) -> String {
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
