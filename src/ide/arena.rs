//! What Demonstrate and Rehearse have in common: setting up a game of the RTS, its clock, and its board.

use std::path::PathBuf;

use egui::{Key, Pos2, RichText, Sense, Ui, Vec2};
use lucide_icons::Icon;

use super::{
    command::{Command, Desk, Play, Topic},
    live::{Live, Opponent, SPEEDS},
    picture::{self, Board, Camera, Pen, Scene, rts::centre, sprites},
    theme::{ROW, Tokens, font},
    widgets,
};
use crate::{
    game::Name,
    project::files,
    sandbox::rts::{Finish, Order, Script, Unit, UnitId, World},
};

/// The fields for the map, the opponent and the side.
pub fn setup_form(ui: &mut Ui, Desk { model, out, .. }: Desk<'_>) {
    let setup = model.setup();
    widgets::field(ui, "Map", |ui, width| {
        let maps = model.maps().map(|path| (files::stem(&path), Command::from(Play::Map(path))));
        let maps =
            maps.chain([("Open a microRTS map…".into(), Topic::OpenMap.into())]).map(|(name, command)| (command, name));
        let chosen = widgets::menu(ui, "Map", &map_name(&setup.map.name), width, maps);
        chosen.into_iter().for_each(|command| out.send(command));
    });
    widgets::field(ui, "Side", |ui, _| {
        let chosen = widgets::segments(ui, &setup.side, [0, 1].map(|side| (side, format!("Player {side}"))));
        chosen.into_iter().for_each(|side| out.send(Play::Side(side)));
    });
    widgets::field(ui, "Opponent", |ui, width| {
        let libraries = model.project.libraries().map(|library| Opponent::Library(library.path.clone()));
        let opponents =
            Script::ALL.into_iter().map(Opponent::Script).chain(libraries).map(|it| (it.clone(), it.name()));
        let chosen = widgets::menu(ui, "Opponent", &setup.opponent.name(), width, opponents);
        chosen.into_iter().for_each(|opponent| out.send(Play::Opponent(opponent)));
    });
    if let Opponent::Script(script) = setup.opponent {
        widgets::field(ui, "", |ui, _| widgets::note(ui, script.about()));
    }
}

pub fn map_name(name: &str) -> String {
    files::stem(&PathBuf::from(name))
}

/// Pause, step and speed, and then the cycle and the stock.
pub fn clock(ui: &mut Ui, Desk { out, .. }: Desk<'_>, live: &Live) {
    let tokens = Tokens::of(ui);
    ui.add_enabled_ui(live.finish().is_none(), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (icon, name) = if live.paused { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
        out.on(widgets::tool_with_tip(ui, icon, name, &format!("{name} (Space)")), Play::TogglePause);
        out.on(widgets::tool_with_tip(ui, Icon::StepForward, "Step", "Step one cycle (.)"), Play::Step);
        ui.add_space(6.0);
        let speeds = SPEEDS.iter().enumerate().map(|(place, speed)| (place, format!("{speed}×")));
        widgets::segments(ui, &live.speed, speeds).into_iter().for_each(|speed| out.send(Play::Speed(speed)));
    });
    ui.add_space(4.0);
    let figure = |ui: &mut Ui, icon, colour, name: &str, number: i32, width| {
        widgets::icon(ui, icon, colour).on_hover_text(name);
        let (rect, response) = ui.allocate_exact_size(Vec2::new(width, ROW), Sense::hover());
        widgets::paint_line(ui.painter(), rect, &number.to_string(), font::bold(13.0), tokens.strong);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name} {number}")));
        response.on_hover_text(name);
    };
    figure(ui, Icon::Clock, tokens.weak, "Cycle", live.game.world().time(), 38.0);
    figure(ui, Icon::Gem, tokens.good, "Stock", live.game.stock(live.side), 30.0);
}

pub fn outcome(finish: Finish, tokens: &Tokens) -> (Icon, egui::Color32, &'static str) {
    match finish {
        Finish::Win => (Icon::Trophy, tokens.good, "Won"),
        Finish::Draw => (Icon::Scale, tokens.warning, "Drawn"),
        Finish::Loss => (Icon::Skull, tokens.bad, "Lost"),
    }
}

/// How a game ended, as the start of a row.
pub fn result(ui: &mut Ui, live: &Live, finish: Finish) {
    let tokens = Tokens::of(ui);
    let (icon, colour, word) = outcome(finish, tokens);
    widgets::icon(ui, icon, colour);
    let text = format!("{word} at cycle {}", live.game.world().time());
    ui.label(RichText::new(text).font(font::bold(13.0)).color(tokens.strong));
}

pub fn unit_label(world: &World, unit: &Unit) -> String {
    format!("{} {}", world.type_of(unit).name, unit.id)
}

pub fn unit_named<'a>(world: &'a World, id: &Name) -> Option<&'a Unit> {
    world.unit(id.parse().ok()?)
}

/// The game under way, or else the map as it is set up. The scene is still to be painted.
pub fn board(ui: &mut Ui, desk: Desk<'_>, camera: &mut Camera) -> Option<(Board, Scene)> {
    let (tokens, setup) = (Tokens::of(ui), desk.model.setup());
    let (world, scene) = match desk.model.live() {
        Some(live) => (live.game.world(), live.scene(tokens)?),
        None => (&setup.map.world, picture::rts::from_world(&setup.map.world, &[], 1.0, setup.side, tokens)?),
    };
    let label = |id: &Name| unit_named(world, id).map(|unit| unit_label(world, unit)).unwrap_or_default();
    let board = Board::sense(ui, "Game", &scene, camera, label);
    if desk.has_keys {
        camera.follow_keys(ui, board.view);
        if ui.input(|input| input.key_pressed(Key::Home)) {
            *camera = Camera::default();
            ui.ctx().request_repaint();
        }
    }
    Some((board, scene))
}

/// Rings a unit, and points to where its order takes it.
pub fn mark(scene: &mut Scene, live: &Live, unit: UnitId, tokens: &Tokens) {
    let spot = |scene: &Scene, unit: UnitId| scene.spot(&unit.to_string().into());
    let Some(at) = spot(scene, unit) else { return };
    let aim = match live.game.order_of(unit) {
        Some(Order::Move(cell) | Order::Build(_, cell)) => Some((centre(cell), tokens.weak)),
        Some(Order::Harvest(target)) => spot(scene, target).map(|at| (at, tokens.good)),
        Some(Order::Attack(target)) => spot(scene, target).map(|at| (at, tokens.bad)),
        _ => None,
    };
    if let Some((aim, colour)) = aim {
        scene.arrow(at, aim, colour);
        scene.brackets(aim, colour);
    }
    scene.ring(at, tokens.strong);
}

/// A unit's drawing as part of a row.
pub fn portrait(ui: &mut Ui, kind: &str, mine: bool, side: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    let mut figures = Vec::new();
    let pose = sprites::Pose { load: if kind == "Resource" { 20 } else { 0 }, ..Default::default() };
    sprites::draw(&mut Pen::new(&mut figures, Pos2::ZERO, 1.0), kind, picture::rts::team(mine), pose);
    picture::Projection::centred(Pos2::ZERO, side, rect).paint(ui.painter(), &figures);
}

/// A unit's drawing, its name, and what it is doing.
pub fn unit_card(ui: &mut Ui, live: &Live, unit: &Unit) {
    let (world, mine) = (live.game.world(), unit.owner == Some(live.side));
    let own = world.type_of(unit);
    let target = |id| world.unit(id).map(|unit| unit_label(world, unit)).unwrap_or_default();
    let doing = match live.game.order_of(unit.id).filter(|_| mine) {
        _ if own.is_resource => format!("{} left", unit.resources),
        Some(order) if order.cost(world.table()) > world.stock(live.side) => "Waiting for crystals".into(),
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
            widgets::title(ui, unit_label(world, unit));
            widgets::aside(
                ui,
                if own.is_resource { doing } else { format!("{doing}  ·  {} of {} HP", unit.hp, own.hp) },
            );
        });
    });
}
