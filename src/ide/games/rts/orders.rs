//! The selected units, and a button with a key for each order that they can take.

use egui::{Key, Modifiers, Ui};
use lucide_icons::Icon;

use super::{RtsControls, cards};
use crate::{
    ide::{command::PlayCommand, context::ViewContext, play::board, theme::Tokens, widgets},
    live::{Controller, rts::RtsGame},
    sandbox::rts::{Order, Unit, UnitKind, World},
};

/// An order that still needs a click on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Move,
    Harvest,
    Attack,
    Build(UnitKind),
}

impl Aim {
    pub fn prompt(self) -> &'static str {
        match self {
            Self::Move => "Click where to go. Escape cancels.",
            Self::Harvest => "Click the crystals to harvest. Escape cancels.",
            Self::Attack => "Click the enemy to attack. Escape cancels.",
            Self::Build(_) => "Click where to build. Escape cancels.",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ability {
    Aimed(Aim),
    Train(UnitKind),
    Stop,
}

impl Ability {
    fn of(world: &World, unit: &Unit) -> Vec<Self> {
        let own = world.type_of(unit);
        let aimed =
            [(own.moves, Aim::Move), (own.harvests, Aim::Harvest), (own.attacks, Aim::Attack)];
        let aimed = aimed.into_iter().filter(|(able, _)| *able).map(|(_, aim)| Self::Aimed(aim));
        let made = own.makes.iter().map(|kind| {
            if own.moves { Self::Aimed(Aim::Build(*kind)) } else { Self::Train(*kind) }
        });
        aimed.chain(made).chain([Self::Stop]).collect()
    }

    fn product(self) -> Option<UnitKind> {
        if let Self::Train(kind) | Self::Aimed(Aim::Build(kind)) = self { Some(kind) } else { None }
    }

    fn label(self, world: &World) -> (String, Option<Key>, Icon) {
        let making = |verb: &str, kind: UnitKind| {
            let name = &world.table()[kind].name;
            // Barracks has the B.
            (
                format!("{verb} {name}"),
                if *name == "Base" { Some(Key::N) } else { name.get(..1).and_then(Key::from_name) },
                Icon::Hammer,
            )
        };
        match self {
            Self::Aimed(Aim::Move) => ("Move".into(), Some(Key::M), Icon::Footprints),
            Self::Aimed(Aim::Harvest) => ("Harvest".into(), Some(Key::G), Icon::Pickaxe),
            Self::Aimed(Aim::Attack) => ("Attack".into(), Some(Key::A), Icon::Swords),
            Self::Aimed(Aim::Build(kind)) => making("Build", kind),
            Self::Train(kind) => making("Train", kind),
            Self::Stop => ("Stop".into(), Some(Key::S), Icon::Hand),
        }
    }
}

impl RtsControls {
    pub(super) fn orders(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        game: &RtsGame,
        controller: &Controller,
    ) {
        let (units, world) = (self.units(game), game.world());
        let mine: Vec<&Unit> = units.iter().copied().filter(|unit| game.owns(unit)).collect();
        let mut abilities = Vec::new();
        for ability in mine.iter().flat_map(|unit| Ability::of(world, unit)) {
            if !abilities.contains(&ability) {
                abilities.push(ability);
            }
        }
        abilities.sort_by_key(|ability| *ability == Ability::Stop);
        self.aim = self.aim.filter(|aim| abilities.contains(&Ability::Aimed(*aim)));
        widgets::section(ui, "Selection", |ui| cards::selection(ui, game, controller, &units));
        if !abilities.is_empty() {
            widgets::section(ui, "Orders", |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for ability in abilities {
                    for _ in 0..self.button(ui, cx, game, controller, ability) {
                        let able =
                            mine.iter().filter(|unit| Ability::of(world, unit).contains(&ability));
                        self.use_ability(cx, game, ability, able.copied());
                        ui.ctx().request_repaint();
                    }
                }
            });
        }
    }

    /// Says how many times it was clicked, or its key pressed.
    fn button(
        &self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        game: &RtsGame,
        controller: &Controller,
        ability: Ability,
    ) -> usize {
        let (tokens, world) = (Tokens::of(ui), game.world());
        let (label, key, icon) = ability.label(world);
        let product = ability.product().map(|kind| &world.table()[kind]);
        let leading = |ui: &mut Ui| {
            match product {
                Some(product) => board::portrait(ui, &product.name, true, 26.0),
                None => {
                    ui.add_sized(
                        [26.0, 26.0],
                        egui::Label::new(widgets::glyph(icon).color(tokens.weak)),
                    );
                }
            }
            ui.label(&label);
        };
        let trailing = |ui: &mut Ui| {
            key.inspect(|key| widgets::keycap(ui, key.name()));
            if let Some(product) = product {
                let colour =
                    if product.cost <= game.stock(controller) { tokens.good } else { tokens.bad };
                ui.colored_label(colour, product.cost.to_string());
                ui.add_space(-5.0);
                widgets::icon(ui, Icon::Gem, colour)
                    .on_hover_text("Its cost. If the stock is short, the order waits.");
            }
        };
        let armed = self.aim.map(Ability::Aimed) == Some(ability);
        let clicked =
            widgets::row(ui, &label, armed, 32.0, |ui| widgets::ends(ui, leading, trailing))
                .clicked();
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        usize::from(clicked) + key.filter(|_| cx.has_keys).map_or(0, presses)
    }

    fn use_ability<'a>(
        &mut self,
        cx: ViewContext<'_>,
        game: &RtsGame,
        ability: Ability,
        units: impl Iterator<Item = &'a Unit>,
    ) {
        let order = match ability {
            Ability::Aimed(aim) => return self.aim = Some(aim),
            Ability::Train(kind) => Order::Train(kind),
            Ability::Stop => Order::Stop,
        };
        self.aim = None;
        for unit in units {
            // A new order would replace the training that is under way.
            let send = if matches!(order, Order::Train(_)) {
                PlayCommand::Queue
            } else {
                PlayCommand::Give
            };
            cx.out.send(send(game.action(unit, order)));
        }
    }
}
