//! What is known of the selected step: its evidence, its open questions, and the moments that taught it.

use egui::{Sense, Ui, vec2};
use lucide_icons::Icon;

use super::highlighted;
use crate::{
    ide::{
        command::{Desk, Select},
        model::{Reading, Workspace},
        theme::{ROW, Tokens},
        widgets,
    },
    library::{Behavior, Evidence, Step, script},
    trace::Status,
};

pub fn show(ui: &mut Ui, desk: Desk<'_>) {
    let (Some(reading), selection) = (&desk.model.reading, &desk.model.selection) else {
        return widgets::section(ui, "Library", |ui| {
            widgets::note(ui, "Once you have learned, each step shows its evidence here.")
        });
    };
    match (selection.step.and_then(|id| reading.step(id)), selection.behavior.and_then(|id| reading.behavior(id))) {
        (Some((behavior, step)), _) => {
            self::step(ui, reading, behavior, step);
            source(ui, desk, step);
        }
        (None, Some(behavior)) => self::behavior(ui, reading, behavior),
        (None, None) => {}
    }
    if selection.step.is_none() {
        library(ui, desk, reading);
    }
}

fn code(ui: &mut Ui, reading: &Reading, text: &str) {
    widgets::code_block(ui, highlighted(text, &reading.library.game, Tokens::of(ui)));
}

fn goal_chip(ui: &mut Ui, reading: &Reading, behavior: &Behavior) {
    let game = &reading.library.game;
    widgets::chip(ui, &script::heading(game, behavior), Tokens::of(ui).goal(game, &behavior.goal), Status::Authored);
}

fn library(ui: &mut Ui, desk: Desk<'_>, reading: &Reading) {
    widgets::section(ui, &reading.name, |ui| {
        let (behaviors, steps) = (reading.behaviors.len(), reading.steps().count());
        ui.label(format!("{} with {}", widgets::count(behaviors, "behavior"), widgets::count(steps, "step")));
        let traces: Vec<&str> = reading.library.states.keys().map(String::as_str).collect();
        if !traces.is_empty() {
            widgets::note(ui, format!("Learned from {}.", traces.join(", ")));
        }
        widgets::note(ui, "Select a step to see the moments that taught it.");
    });
    let questions: Vec<_> = reading.behaviors.iter().flat_map(|behavior| &behavior.questions).collect();
    if !questions.is_empty() {
        widgets::section(ui, &widgets::count(questions.len(), "open question"), |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for question in questions {
                let task = reading.step(question.step).map_or("", |(_, step)| step.task.name());
                let text = format!("{task}: {}, or {}?", question.taken, question.other);
                let response = widgets::row(ui, &text, false, ROW, |ui| {
                    widgets::icon(ui, Icon::CircleQuestionMark, Tokens::of(ui).warning);
                    ui.add(egui::Label::new(&text).truncate());
                });
                desk.out.on(response, Select::Step(question.step));
            }
        });
    }
}

fn behavior(ui: &mut Ui, reading: &Reading, behavior: &Behavior) {
    widgets::section(ui, "Behavior", |ui| {
        goal_chip(ui, reading, behavior);
        let shown = widgets::count(behavior.demonstrations, "time");
        ui.label(format!("{}, shown {shown}", widgets::count(behavior.steps.len(), "step")));
        let success = reading.library.game.goal(&behavior.goal).and_then(|goal| goal.success.as_ref());
        for (words, condition) in [
            ("Its goal is met when", success),
            ("It is tried only if", behavior.precondition.as_ref()),
            ("It is preferred if", behavior.suits.as_ref()),
            ("It fails unless", behavior.alive.as_ref()),
        ] {
            if let Some(condition) = condition {
                widgets::note(ui, words);
                code(ui, reading, &condition.to_string());
            }
        }
    });
}

fn step(ui: &mut Ui, reading: &Reading, behavior: &Behavior, step: &Step) {
    let heading = if step.repeat { "Standing rule" } else { "Step" };
    widgets::section_with(
        ui,
        heading,
        |ui| ui.allocate_ui(vec2(150.0, 20.0), |ui| goal_chip(ui, reading, behavior)),
        |ui| {
            code(ui, reading, &script::statement(step));
            let params = step.task.params(&reading.library.game).unwrap_or_default();
            let choices = params.iter().zip(&step.args).map(|(param, arg)| (param.name.as_str(), arg.evidence));
            for (what, evidence) in [("when", step.evidence)].into_iter().chain(choices) {
                self::evidence(ui, what, evidence);
            }
            for question in behavior.questions.iter().filter(|question| question.step == step.id) {
                let text = format!("Or {}? {}", question.other, question.advice);
                widgets::callout(ui, Icon::CircleQuestionMark, Tokens::of(ui).warning, &text);
            }
        },
    );
}

/// The share of the demonstrated moments that agree, as a bar.
fn evidence(ui: &mut Ui, what: &str, Evidence { support, against }: Evidence) {
    if support + against == 0 {
        return;
    }
    let tokens = Tokens::of(ui);
    ui.add_space(-6.0);
    widgets::field(ui, what, |ui, width| {
        let (bar, _) = ui.allocate_exact_size(vec2((width - 112.0).max(20.0), 6.0), Sense::hover());
        let agreeing = bar.with_max_x(bar.left() + bar.width() * support as f32 / (support + against) as f32);
        ui.painter().rect_filled(bar, 3, if against > 0 { tokens.bad } else { tokens.good });
        ui.painter().rect_filled(agreeing, 3, tokens.good);
        let tip = "The demonstrated moments that agree with what was learned, and those that do not";
        widgets::aside(ui, format!("{support} for, {against} against")).on_hover_text(tip);
    });
}

fn source(ui: &mut Ui, Desk { model, gallery, out, .. }: Desk<'_>, step: &Step) {
    let (place, total) = (model.selection.source, step.sources.len());
    let Some(source) = step.sources.get(place) else { return };
    let paging = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let turn = |by: usize| Select::Source { step: step.id, source: (place + by) % total };
        ui.add_enabled_ui(total > 1, |ui| {
            out.on(widgets::tool(ui, Icon::ChevronRight, "Next moment"), turn(1));
            widgets::aside(ui, format!("{} of {total}", place + 1));
            out.on(widgets::tool(ui, Icon::ChevronLeft, "Previous moment"), turn(total - 1));
        });
    };
    widgets::section_with(ui, "Taught by", paging, |ui| {
        let study =
            model.study.as_ref().filter(|_| model.trace().is_some_and(|it| source.trace == it.content.name.as_str()));
        let shown = study.and_then(|study| Some((study, study.row(crate::trace::ActionId(source.action))?)));
        let pictured = shown.zip(model.trace()).and_then(|((study, row), trace)| {
            Some((study, row, model.moment(row.entry, Some(row.shown(&trace.content)))?))
        });
        let place = format!("{}, at time {}", source.trace, widgets::time(source.time));
        let Some((study, row, moment)) = pictured else {
            widgets::note(ui, format!("{place}. That moment is no longer in the project."));
            return;
        };
        if let Some(action) = &moment.action {
            ui.label(format!("{}: {}", study.roster.label(&action.actor), study.roster.action(model.game(), action)));
        }
        let width = ui.available_width().floor();
        let (rect, _) = ui.allocate_exact_size(vec2(width, (width * 0.66).floor()), Sense::hover());
        gallery.paint(ui, rect, (&study.identity, row.id), || moment);
        widgets::note(ui, place);
        out.on(widgets::button(ui, Icon::Tags, "Show in the trace"), Workspace::Annotate);
    });
}
