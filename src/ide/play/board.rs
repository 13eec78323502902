//! What Demonstrate and Rehearse have in common, whatever the game: its clock, its board and its
//! timeline.

use egui::{Align2, Color32, Key, Pos2, Rect, RichText, Sense, Ui, Vec2};
use lucide_icons::Icon;

use super::{DebugCommand, LiveView};
use crate::{
    game::{Entity, Name},
    ide::{
        command::PlayCommand,
        context::ViewContext,
        games::Gauge,
        model::error_text,
        picture::{self, Board, Camera, Drawing, Pen, sprites},
        theme::{GAP, ROW, Tokens, font},
        timeline::{Timeline, TimelineData, TimelinePick},
        widgets,
        workspace::WorkspaceId,
    },
    live::{GameEnding, SPEEDS},
};

/// Pause, step and speed, and then the time and the game's own figures.
pub fn clock(ui: &mut Ui, ViewContext { model, out, .. }: ViewContext<'_>, live: &LiveView) {
    let (tokens, gap) =
        (Tokens::of(ui), std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0));
    if model.workspace == WorkspaceId::REHEARSE && live.take.is_none() {
        out.on(
            widgets::tool_with_tip(ui, Icon::StepBack, "Step back", "Step back (,)"),
            DebugCommand::StepBack,
        );
    }
    if live.take.is_some() {
        ui.add_enabled_ui(live.can_undo_order(), |ui| {
            let tip = "Undo the last order (Ctrl+Z)";
            out.on(
                widgets::tool_with_tip(ui, Icon::Undo2, "Undo the last order", tip),
                PlayCommand::UndoOrder,
            );
        });
        if live.records_undoably() && live.is_rewindable_demonstration() {
            let button =
                widgets::tool_with_tip(ui, Icon::Rewind, "Rewind a second", "Rewind a second (,)");
            out.on(button, live.rewinding_a_second());
        }
    }
    let gauges = live.gauges();
    // Beside the goal tree, or in a narrow window, the speeds give way to the figures.
    let roomy = model.workspace != WorkspaceId::REHEARSE
        && ui.available_width() > 235.0 + 62.0 * gauges.len() as f32;
    ui.add_enabled_ui(live.ending().is_none(), |ui| {
        let (icon, name) = if live.paused { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
        out.on(
            widgets::tool_with_tip(ui, icon, name, &format!("{name} (Space)")),
            PlayCommand::TogglePause,
        );
        out.on(
            widgets::tool_with_tip(ui, Icon::StepForward, "Step", "Step (.)"),
            PlayCommand::Step,
        );
        ui.add_space(4.0);
        let speeds = SPEEDS.iter().enumerate().map(|(index, speed)| (index, format!("{speed}×")));
        let chosen = match roomy {
            true => widgets::segments(ui, &live.speed, speeds),
            false => widgets::menu(ui, "Speed", &format!("{}×", SPEEDS[live.speed]), 62.0, speeds),
        };
        if let Some(speed) = chosen {
            out.send(PlayCommand::Speed(speed));
        }
    });
    ui.add_space(6.0);
    for (index, Gauge { icon, name, value }) in gauges.into_iter().enumerate() {
        let (number, colour) =
            (widgets::time(value), if index == 0 { tokens.weak } else { tokens.good });
        widgets::icon(ui, icon, colour).on_hover_text(name);
        let width = (number.len() as f32 * 8.5).max(if index == 0 { 36.0 } else { 20.0 }) + 6.0;
        let (rect, response) = ui.allocate_exact_size(Vec2::new(width, ROW), Sense::hover());
        widgets::paint_line(
            ui.painter(),
            rect.with_min_x(rect.left() + 2.0),
            &number,
            font::bold(13.0),
            tokens.strong,
        );
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name} {number}"))
        });
        response.on_hover_text(name);
    }
    ui.spacing_mut().item_spacing.x = gap;
}

fn ending(ending: GameEnding, tokens: &Tokens) -> (Icon, Color32, &'static str) {
    match ending {
        GameEnding::Won => (Icon::Trophy, tokens.good, "Won"),
        GameEnding::Drawn => (Icon::Scale, tokens.warning, "Drawn"),
        GameEnding::Lost => (Icon::Skull, tokens.bad, "Lost"),
        GameEnding::Over => (Icon::Flag, tokens.weak, "Ended"),
    }
}

/// How the game ended, over its board, with what can be done next.
pub fn result(ui: &Ui, over: Rect, live: &LiveView, buttons: impl FnOnce(&mut Ui)) {
    let (tokens, Some(how)) = (Tokens::of(ui), live.ending()) else { return };
    let (icon, colour, word) = ending(how, tokens);
    let unit = live.gauges().first().map_or("time".into(), |gauge| gauge.name.to_lowercase());
    widgets::overlay(ui, "result", over, Align2::CENTER_TOP, |ui| {
        widgets::icon(ui, icon, colour);
        let text = format!("{word} at {unit} {}", widgets::time(live.time()));
        ui.label(RichText::new(text).font(font::bold(13.0)).color(tokens.strong));
        ui.add_space(GAP);
        buttons(ui);
    });
}

/// A row beneath the board. Its height is fixed, so that the board stays where it is.
pub fn footer(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(12, 0));
    let panel =
        egui::Panel::bottom("footer").show_separator_line(false).resizable(false).frame(frame);
    panel.exact_size(34.0).show(ui, |ui| ui.horizontal_centered(contents));
}

/// What the author can do just now.
pub fn prompt(ui: &mut Ui, text: &str) {
    let centred = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
    footer(ui, |ui| drop(ui.with_layout(centred, |ui| widgets::aside(ui, text))));
}

/// The game under way, or else its beginning as it is set up. The scene is still to be painted.
pub fn board<'a>(
    ui: &mut Ui,
    cx: ViewContext<'a>,
    camera: &mut Camera,
) -> Option<(&'a LiveView, Board, Drawing)> {
    let live = match cx.model.live().map(Ok).or(cx.model.preview()) {
        Some(Ok(live)) => live,
        Some(Err(error)) => {
            widgets::empty(
                ui,
                Icon::CircleAlert,
                "This game cannot start",
                &error_text(Some(cx.model), error),
                |_| {},
            );
            return None;
        }
        None => {
            let advice = "Start in the inspector, and then let your game connect. It speaks the same lines as to playact serve.";
            widgets::empty(ui, Icon::Plug, "Your game connects to this window", advice, |_| {});
            return None;
        }
    };
    let notice = live.game().remote().map(|remote| remote.notice());
    if let Some(notice) = notice.as_ref().filter(|_| live.controller().last().is_none()) {
        let advice = notice.as_deref().unwrap_or("Its first tick will be shown here.");
        let heading =
            if live.ending().is_some() { "Your game has left" } else { "No tick has come yet" };
        widgets::empty(ui, Icon::Plug, heading, advice, |_| {});
        return None;
    }
    let scene = live.scene(Tokens::of(ui));
    let board = Board::sense(ui, "Game", &scene, camera, |id| live.labels.label(id));
    // While orders are given, a tooltip would hide what they are aimed at; but a schematic says
    // little without it.
    let hovered = board.hovered.clone().filter(|_| live.take.is_none() || notice.is_some());
    if let Some((entity, response)) =
        hovered.and_then(|(id, response)| Some((live.summary.state.entity(&id)?, response)))
    {
        response.on_hover_ui(|ui| {
            widgets::title(ui, live.labels.label(&entity.id));
            attributes(ui, live, entity);
        });
    }
    if let Some(notice) = notice.flatten() {
        let warn = |ui: &mut Ui| drop(ui.vertical(|ui| widgets::warning(ui, &notice)));
        widgets::overlay(ui, "notice", board.response.rect, Align2::CENTER_BOTTOM, warn);
    }
    if cx.has_keys {
        camera.follow_keys(ui, board.view, !live.takes_arrows());
        if ui.input(|input| input.key_pressed(Key::Home)) {
            *camera = Camera::default();
            ui.ctx().request_repaint();
        }
    }
    Some((live, board, scene))
}

pub fn attributes(ui: &mut Ui, live: &LiveView, entity: &Entity) {
    let (width, height) = (
        ui.available_width().min(230.0),
        std::mem::replace(&mut ui.spacing_mut().interact_size.y, 12.0),
    );
    for (name, value) in entity.attributes.iter() {
        ui.allocate_ui(Vec2::new(width, 14.0), |ui| {
            ui.horizontal(|ui| widgets::entry(ui, name, &live.labels.value(value, true)))
        });
    }
    ui.spacing_mut().interact_size.y = height;
}

/// Where an entity is, and then the entities and positions that it acts on.
pub fn positions(scene: &Drawing, live: &LiveView, actor: &Name) -> Vec<Pos2> {
    let Some(at) = scene.anchor_of(actor) else { return Vec::new() };
    let aims = live
        .controller()
        .doing(actor)
        .map(|action| scene.targets(live.controller().definition(), action));
    [at].into_iter().chain(aims.unwrap_or_default()).collect()
}

/// Rings an entity, and points to what it acts on.
pub fn mark(scene: &mut Drawing, live: &LiveView, actor: &Name, tokens: &Tokens) {
    let [at, aims @ ..] = &positions(scene, live, actor)[..] else { return };
    for aim in aims {
        scene.arrow(*at, *aim, tokens.warning);
        scene.brackets(*aim, tokens.warning);
    }
    scene.ring(*at, tokens.strong);
}

/// What an actor is doing, in a few words.
pub fn doing(live: &LiveView, actor: &Name) -> String {
    live.controller()
        .doing(actor)
        .map_or("Idle".into(), |action| live.labels.action(live.controller().definition(), action))
}

/// The drawing of a unit of the RTS, as part of a row.
pub fn portrait(ui: &mut Ui, kind: &str, mine: bool, side: f32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    paint_unit(ui, rect, kind, mine);
}

pub fn paint_unit(ui: &Ui, rect: Rect, kind: &str, mine: bool) {
    let mut figures = Vec::new();
    let pose =
        sprites::UnitPose { load: if kind == "Resource" { 20 } else { 0 }, ..Default::default() };
    sprites::draw(
        &mut Pen::new(&mut figures, Pos2::ZERO, 1.0),
        kind,
        picture::rts::team(mine),
        pose,
    );
    picture::Projection::centred(Pos2::ZERO, rect.width(), rect).paint(ui.painter(), &figures);
}

/// The game's actions along time. The ruler rewinds, and in a run an action can be asked about.
pub fn timeline(timeline: &mut Timeline, ui: &mut Ui, cx: ViewContext<'_>) {
    let (nothing, live) = (Default::default(), cx.model.live());
    let rehearses = cx.model.workspace == WorkspaceId::REHEARSE;
    let data = TimelineData {
        lanes: live.map_or(&nothing, |live| &live.lanes),
        now: live.map_or(0.0, |live| live.time()),
        head: live.map_or(0.0, |live| live.head()),
        selected: live.and_then(|live| live.asked.as_ref()?.1),
        marks: live.map_or(&[][..], |live| &live.marks),
        film: live
            .filter(|_| !rehearses)
            .and_then(|live| Some((&live.take.as_ref()?.trace, &live.labels))),
    };
    match (timeline.show_live(ui, cx, data), rehearses) {
        (Some(TimelinePick::Time(time)), true) => cx.out.send(DebugCommand::Seek(time)),
        (Some(TimelinePick::Time(time)), false) => cx.out.send(PlayCommand::Rewind(time)),
        (Some(TimelinePick::Action(id)), true) => cx.out.send(DebugCommand::AskAction(id)),
        _ => {}
    }
}
