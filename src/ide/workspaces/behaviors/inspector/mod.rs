//! What is known of the selected step or behavior, and the ways to change it.

mod behavior;
mod step;
pub(super) mod taught;

pub(super) use step::run_options;

use egui::{DragValue, Label, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::{
    changes,
    commands::{LibraryCommand, Target},
};
use crate::{
    game::capitalised,
    ide::{
        context::ViewContext,
        theme::{ROW, Tokens},
        widgets,
    },
    index::LibraryIndex,
    library::ExpressionSlot,
    library::{Behavior, Evidence, Id, Question},
};

pub fn show(ui: &mut Ui, cx: ViewContext<'_>) {
    let Some(library_index) = &cx.model.library_index else {
        return widgets::section(ui, "Library", |ui| {
            widgets::note(ui, "Once you have learned, each step shows its evidence here.")
        });
    };
    let Some((target, behavior)) =
        Target::selected(cx.model).and_then(|it| Some((it, library_index.behavior(it.behavior)?)))
    else {
        return library(ui, cx, library_index);
    };
    let edits = |ui: &mut Ui| {
        changes::edits(ui, cx, library_index, |it| {
            (it.behavior, it.step) == (Some(behavior.id), target.step)
        })
    };
    match target.step.and_then(|id| behavior.step(id)) {
        Some(step) => {
            step::show(ui, cx, library_index, behavior, step);
            edits(ui);
            step::run_options(ui, cx, behavior, step);
        }
        None => {
            behavior::show(ui, cx, library_index, behavior);
            edits(ui);
        }
    }
}

fn library<'a>(ui: &mut Ui, cx: ViewContext<'_>, library_index: &'a LibraryIndex) {
    widgets::section(ui, &library_index.name, |ui| {
        let (behaviors, steps) = (library_index.behaviors.len(), library_index.steps().count());
        ui.label(format!(
            "{} with {}",
            widgets::count(behaviors, "behavior"),
            widgets::count(steps, "step")
        ));
        let traces: Vec<&str> = library_index.library.states.keys().map(String::as_str).collect();
        if !traces.is_empty() {
            widgets::note(ui, format!("Learned from {}.", traces.join(", ")));
        }
        widgets::note(ui, "Select a step to change it, and to see the moments that taught it.");
    });
    changes::warnings(ui, cx, library_index);
    let asked = |behavior: &'a Behavior| {
        behavior.questions.iter().map(move |question| (behavior, question))
    };
    let questions: Vec<_> = library_index.behaviors.iter().flat_map(asked).collect();
    if !questions.is_empty() {
        widgets::section(ui, &widgets::count(questions.len(), "open question"), |ui| {
            for (behavior, question) in questions {
                self::question(ui, cx, library_index, behavior, question);
            }
        });
    }
}

/// A click opens it, to be answered.
fn question(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    behavior: &Behavior,
    question: &Question,
) {
    let [taken, other] = library_index.glossary().readings(behavior, question);
    let (text, colour) = (format!("{}, or {other}?", capitalised(&taken)), Tokens::of(ui).warning);
    let words =
        (widgets::mark(Icon::CircleQuestionMark).color(colour), RichText::new(&text).size(12.0));
    let button = ui.add(widgets::wrapping_button(words.0, words.1)).accessible_name(text);
    cx.out.on(button, LibraryCommand::Ask(behavior.id, question.clone()));
}

fn warnings(ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex, target: Target) {
    for warning in library_index
        .warnings_on(target.behavior, target.step)
        .filter(|warning| warning.edit.is_none())
    {
        widgets::warning(ui, &super::sentence(&warning.text));
        if let Some(goal) = &warning.unlearned {
            cx.out.on(
                widgets::button(ui, Icon::PenLine, &format!("Write a behavior for {goal}")),
                LibraryCommand::Write(goal.clone()),
            );
        }
    }
}

/// One part of a step or heading, with its evidence. A click opens the ways to change it.
fn part(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    target: Target,
    slot: ExpressionSlot,
) {
    let Some(behavior) = library_index.behavior(target.behavior) else { return };
    let (tokens, game, step) =
        (Tokens::of(ui), &library_index.library.game, target.step.and_then(|id| behavior.step(id)));
    let glossary = library_index.glossary();
    let (text, evidence) = match (
        slot,
        step,
        slot.expr(behavior, step).map(|it| glossary.slot(behavior, step, slot, it)),
    ) {
        (ExpressionSlot::Actor, Some(step), _) => {
            (Some(glossary.within(behavior, None).performer(&step.by, step.repeats())), None)
        }
        (ExpressionSlot::Description(index), Some(step), text) => {
            (text, step.args.get(index).map(|arg| arg.evidence))
        }
        (ExpressionSlot::Guard, Some(step), text) => (text, Some(step.evidence)),
        (.., text) => (text, None),
    };
    let (name, evidence) =
        (slot.name(step, game), evidence.filter(|it| *it != Evidence::default()));
    let value = match &text {
        Some(text) => RichText::new(text),
        None => RichText::new(slot.absence()).weak(),
    };
    let response = widgets::row(ui, &format!("Change the {name}"), false, 38.0, |ui| {
        let rect = ui.max_rect();
        let (upper, lower) = rect.shrink2(vec2(0.0, 2.0)).split_top_bottom_at_fraction(0.45);
        let small = |text: String, colour| {
            Label::new(RichText::new(text).small().color(colour)).truncate().selectable(false)
        };
        let tally = |ui: &mut Ui| {
            evidence.map(|it| {
                ui.add(small(
                    evidence_words(it),
                    if it.against == 0 { tokens.good } else { tokens.warning },
                ))
            })
        };
        ui.spacing_mut().interact_size.y = 0.0;
        widgets::within(ui, upper, |ui| {
            widgets::ends(ui, |ui| ui.add(small(name.into(), tokens.weak)), tally)
        });
        widgets::within(ui, lower, |ui| {
            let pencil =
                |ui: &mut Ui| widgets::icon(ui, Icon::Pencil, tokens.weak.gamma_multiply(0.7));
            widgets::ends(ui, |ui| ui.add(Label::new(value).truncate().selectable(false)), pencil);
        });
    });
    cx.out.on(response.on_hover_text(slot.meaning()), LibraryCommand::Choose(target, slot));
}

/// The demonstrated moments that agree, and those that do not.
pub(super) fn evidence_words(Evidence { support, against }: Evidence) -> String {
    format!("{support} for, {against} against")
}

/// Gives the text once the author has done typing, so that it is one edit.
fn text_setting(ui: &mut Ui, name: &str, owner: Id, current: &str) -> Option<String> {
    let id = ui.scope_id().with((name, owner));
    let mut text: String =
        ui.data(|data| data.get_temp(id)).unwrap_or_else(|| current.replace('\n', " "));
    let response = ui
        .push_id(owner, |ui| {
            widgets::field(ui, name, |ui, width| {
                widgets::text_field(ui, name, &mut text, "", width)
            })
        })
        .inner;
    if response.has_focus() {
        ui.data_mut(|data| {
            data.insert_temp(id, text);
        });
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !cancelled && text != current.replace('\n', " "))
        .then(|| text.trim().into())
}

/// Gives the number once the author has done dragging or typing.
fn settled_number(ui: &mut Ui, name: &str, current: f64, most: f64) -> Option<f64> {
    let id = ui.scope_id().with(name);
    let mut number = ui.data(|data| data.get_temp(id)).unwrap_or(current);
    let response = ui
        .add_sized([56.0, ROW], DragValue::new(&mut number).range(0.0..=most).max_decimals(2))
        .accessible_name(name);
    if response.dragged() || response.has_focus() {
        ui.data_mut(|data| {
            data.insert_temp(id, number);
        });
        return None;
    }
    ui.data_mut(|data| data.remove::<f64>(id));
    (number != current && (response.drag_stopped() || response.lost_focus() || response.changed()))
        .then_some(number)
}
