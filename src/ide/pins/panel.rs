//! The list of pins, broken ones first, each with what happened instead.

use std::sync::Arc;

use egui::{Frame, Label, Margin, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;

use super::{PinCommand, can_pin, name_of};
use crate::{
    game::{Action, Game},
    ide::{
        command::Select,
        context::ViewContext,
        model::error_text,
        picture::MomentPicture,
        theme::{GAP, Tokens},
        widgets,
        workspace::WorkspaceId,
    },
    index::{
        EntityLabels,
        pin_reports::{LibraryCheck, PinReport},
    },
    pins::{Expected, Pin, PinFailure},
    project::files,
};

const PICTURE: [f32; 2] = [72.0, 48.0];

pub fn show_panel(ui: &mut Ui, cx: ViewContext<'_>) {
    let pins = &cx.model.pins;
    let checking = pins.due || cx.jobs.iter().any(|job| Some(job.id) == pins.job);
    widgets::toolbar(ui, "pins", |ui| {
        let button = ui.add_enabled_ui(can_pin(cx.model), |ui| {
            widgets::button(ui, Icon::Pin, "Pin this moment")
        });
        cx.out.on(button.inner, PinCommand::Ask);
        let held = pins.reports.iter().filter(|report| report.holds()).count();
        match pins.reports.len() {
            _ if checking => widgets::aside(ui, "Checking…"),
            _ if pins.job.is_some() => {
                widgets::aside(ui, "The last check was cancelled, so these may be out of date.")
            }
            0 => widgets::aside(ui, "No pins yet"),
            all => widgets::aside(ui, format!("Holding: {held} of {}", widgets::count(all, "pin"))),
        };
    });
    widgets::scrolled(ui, "pins", |ui| {
        Frame::new().inner_margin(Margin::symmetric(10, 8)).show(ui, |ui| {
                if pins.reports.is_empty() {
                    let advice = "Go to a moment of a trace or a run, and pin what an actor should do there. Pins are \
                                  checked after every learning and every edit, and by “playact test”.";
                    widgets::note(ui, advice);
                }
                let (holding, broken): (Vec<_>, Vec<_>) = pins.reports.iter().partition(|report| report.holds());
                for report in broken.into_iter().chain(holding) {
                    ui.push_id(&report.path, |ui| ui.horizontal_top(|ui| row(ui, cx, report)));
                    ui.separator();
                }
            });
    });
}

fn row(ui: &mut Ui, cx: ViewContext<'_>, report: &PinReport) {
    let (name, tokens) = (name_of(&report.path), Tokens::of(ui));
    let (rect, picture) = ui.allocate_exact_size(vec2(PICTURE[0], PICTURE[1]), Sense::hover());
    if let Some((pin, labels)) = report.pin.as_ref().ok().filter(|_| ui.is_rect_visible(rect)) {
        picture.accessible_name(format!("The moment of {name}"));
        cx.thumbnails.paint(ui, rect, (&report.path, Arc::as_ptr(pin).addr()), || MomentPicture {
            game: cx.model.game_with_controls().clone(),
            labels: labels.clone(),
            state: pin.moment.state.clone(),
            action: Some(expected_action(pin).unwrap_or_else(|| Action::new(&pin.terms.actor, ""))),
            screenshot: None,
        });
    }
    let is_broken = report.checks.iter().any(|checked| matches!(checked.breach, Ok(Some(_))));
    let (icon, colour, standing) = match (report.holds(), is_broken) {
        (true, _) => (Icon::CircleCheck, tokens.good, "holds"),
        (_, true) => (Icon::CircleX, tokens.bad, "is broken"),
        _ => (Icon::TriangleAlert, tokens.warning, "cannot be checked"),
    };
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let heading = |ui: &mut Ui| {
            widgets::icon(ui, icon, colour);
            widgets::title(ui, &name).accessible_name(format!("Pin {name} {standing}"));
        };
        widgets::line(ui, heading, |ui| {
            cx.out.on(
                widgets::tool(ui, Icon::Trash, &format!("Remove the pin {name}")),
                PinCommand::Remove(report.path.clone()),
            );
            if report.pin.is_ok() {
                cx.out.on(
                    widgets::tool(ui, Icon::Pencil, &format!("Change the pin {name}")),
                    PinCommand::Change(report.path.clone()),
                );
            }
        });
        match &report.pin {
            Ok((pin, labels)) => details(ui, cx, report, pin, labels),
            Err(error) => drop(widgets::note(ui, error_text(Some(cx.model), error))),
        }
    });
}

fn details(ui: &mut Ui, cx: ViewContext<'_>, report: &PinReport, pin: &Pin, labels: &EntityLabels) {
    let game = cx.model.game_with_controls();
    let action_text =
        expected_action(pin).map_or("do nothing".into(), |action| labels.action(game, &action));
    let source =
        if pin.terms.from.is_empty() { String::new() } else { format!(" of {}", pin.terms.from) };
    let (time, actor) = (widgets::time(pin.moment.time), labels.label(&pin.terms.actor));
    ui.add(Label::new(format!("At {time}{source}, {actor} is to {action_text}.")).truncate());
    if report.checks.is_empty() {
        widgets::note(ui, format!("Not checked: {}.", pin.orphaned()));
    }
    for checked in &report.checks {
        match &checked.breach {
            Ok(None) => {}
            Ok(Some(breach)) => instead(ui, cx, checked, breach, (game, labels, pin)),
            Err(error) => drop(widgets::note(
                ui,
                format!("{}: {}", files::stem(&checked.path), error.cause()),
            )),
        }
    }
}

fn instead(
    ui: &mut Ui,
    ViewContext { out, .. }: ViewContext<'_>,
    checked: &LibraryCheck,
    breach: &PinFailure,
    (game, labels, pin): (&Game, &EntityLabels, &Pin),
) {
    let action = breach.instead.as_ref().map(|call| game.action_for(&pin.terms.actor, call));
    let action_text = action.map_or("nothing".into(), |action| labels.action(game, &action));
    let how_often = if breach.held > 0 { "sometimes " } else { "" };
    let words =
        format!("With {}, it {how_often}does {action_text} instead.", files::stem(&checked.path));
    ui.add(Label::new(RichText::new(words).color(Tokens::of(ui).bad)).truncate());
    ui.add_space(GAP / 4.0);
    for cause in &breach.causes {
        let words = cause.to_string();
        let link = widgets::row(ui, &words, false, 20.0, |ui| {
            widgets::icon(
                ui,
                if cause.obstacle.is_some() { Icon::CircleSlash } else { Icon::CornerDownRight },
                Tokens::of(ui).weak,
            );
            widgets::aside(ui, &words);
        });
        if link.on_hover_text("Show this step").clicked() {
            out.send(Select::Library(checked.path.clone()));
            out.send(Select::Step(cause.step));
            out.send(WorkspaceId::BEHAVIORS);
        }
    }
}

fn expected_action(pin: &Pin) -> Option<Action> {
    let Expected::Action { name, args } = &pin.terms.expect else { return None };
    Some(Action { args: args.clone(), ..Action::new(&pin.terms.actor, name) })
}
