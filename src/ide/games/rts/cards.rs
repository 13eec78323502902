//! What the inspector says of the selected units.

use egui::Ui;

use crate::{
    ide::{play::board::portrait, widgets},
    live::{
        Controller,
        rts::{RtsGame, name_of},
    },
    sandbox::rts::{Order, Unit, UnitKind, World},
};

pub fn selection(ui: &mut Ui, game: &RtsGame, controller: &Controller, units: &[&Unit]) {
    let world = game.world();
    let portraits = |ui: &mut Ui, kinds: Vec<UnitKind>| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for kind in kinds {
            portrait(ui, &world.table()[kind].name, true, 28.0);
        }
    };
    match units {
        [] => {
            widgets::note(ui, "Select a worker to harvest or build, or a building to train units.");
        }
        [unit] => {
            card(ui, game, controller, unit);
            let name = name_of(unit.id);
            let queue: Vec<_> = controller
                .queued(&name)
                .filter_map(|it| Order::from_action(it, world)?.product())
                .collect();
            if !queue.is_empty() {
                widgets::field(ui, "Next", |ui, _| portraits(ui, queue));
            }
        }
        _ => {
            widgets::aside(ui, widgets::count(units.len(), "unit"));
            ui.horizontal_wrapped(|ui| {
                portraits(ui, units.iter().take(24).map(|unit| unit.kind).collect())
            });
        }
    }
}

fn label(world: &World, unit: &Unit) -> String {
    format!("{} {}", world.type_of(unit).name, unit.id)
}

/// A unit's drawing, its name, and what it is doing.
fn card(ui: &mut Ui, game: &RtsGame, controller: &Controller, unit: &Unit) {
    let (world, mine) = (game.world(), game.owns(unit));
    let own = world.type_of(unit);
    let target = |id| world.unit(id).map(|unit| label(world, unit)).unwrap_or_default();
    let doing = match game.order_of(unit.id, controller) {
        _ if own.is_resource => format!("{} left", unit.resources),
        Some(order) if order.cost(world.table()) > world.stock(game.side) => {
            "Waiting for crystals".into()
        }
        Some(Order::Move(cell)) => format!("Moving to ({}, {})", cell.x, cell.y),
        Some(Order::Harvest(id)) => format!("Harvesting {}", target(id)),
        Some(Order::Attack(id)) => format!("Attacking {}", target(id)),
        Some(Order::Build(kind, _)) => format!("Building a {}", world.table()[kind].name),
        Some(Order::Train(kind)) => format!("Training a {}", world.table()[kind].name),
        _ if mine => "Idle".into(),
        _ => "Enemy".into(),
    };
    ui.horizontal(|ui| {
        portrait(ui, &own.name, mine, 40.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add_space(4.0);
            widgets::title(ui, label(world, unit));
            widgets::aside(
                ui,
                if own.is_resource {
                    doing
                } else {
                    format!("{doing}  ·  {} of {} HP", unit.hp, own.hp)
                },
            );
        });
    });
}
