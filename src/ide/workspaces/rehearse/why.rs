//! Why an actor does what it does, or nothing: from its action up to the agent's goal.

use std::{borrow::Cow, cell::RefCell, sync::Arc};

use egui::{CollapsingHeader, Label, RichText, Ui};
use lucide_icons::Icon;

use super::{
    evidence::{WhyContext, sums},
    lesson, motion,
};
use crate::{
    game::{Call, capitalised},
    ide::{
        conduct,
        context::ViewContext,
        pins::PinCommand,
        play::{DebugCommand, LiveView, board},
        theme::{Tokens, font},
        widgets,
    },
    index::{LibraryIndex, Mark},
    planner::{ActorActivity, Explanation, GoalLevel, StepObstacle, UnstartedStep},
    trace::Status,
};

/// Gives the marks for the part that is pointed at.
pub fn show(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    run: &LiveView,
    library_index: &LibraryIndex,
) -> Vec<Mark> {
    let asked = run.asked.as_ref().map(|(actor, _)| actor);
    if let Some((actor, conduct)) = asked.and_then(|it| Some((it, run.game().conduct_of(it)?))) {
        widgets::section(ui, &run.labels.label(actor), |ui| conduct::show(ui, &conduct));
        return Vec::new();
    }
    let Some(explanation) = &run.summary.explanation else {
        let advice = match asked {
            Some(actor) => {
                format!("{} is not in the game at this moment.", run.labels.label(actor))
            }
            None => {
                "Click an actor on the board, a row of the goal tree, or an action in the timeline."
                    .into()
            }
        };
        widgets::section(ui, "Why", |ui| widgets::note(ui, advice));
        conduct::of_others(ui, run);
        return Vec::new();
    };
    let Some(planner) = run.controller().planner_of(&explanation.actor) else { return Vec::new() };
    // In the past, the run may have had an earlier version of the library.
    let (library, marks) = (planner.library(), RefCell::default());
    let behaviors = match Arc::ptr_eq(library, &library_index.library) {
        true => Cow::Borrowed(&library_index.behaviors),
        false => Cow::Owned(library.edited_behaviors()),
    };
    let (actor, glossary) = (&explanation.actor, library_index.glossary());
    explain(
        ui,
        WhyContext { cx, run, actor, library, behaviors: &behaviors, glossary, marks: &marks },
        explanation,
    );
    marks.into_inner()
}

fn explain(
    ui: &mut Ui,
    why @ WhyContext { cx, run, .. }: WhyContext<'_>,
    explanation: &Explanation,
) {
    let name = run.labels.label(&explanation.actor);
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        cx.out.on(widgets::tool(ui, Icon::X, "Stop asking"), DebugCommand::Ask(None));
        if run.asked_actor().is_some() {
            cx.out.on(
                widgets::tool(ui, Icon::Pin, &format!("Pin what {name} does")),
                PinCommand::Ask,
            );
        }
    };
    widgets::section_with(ui, &name, tools, |ui| summary(ui, why, explanation));
    // The innermost is the one most often asked about.
    for (depth, level) in explanation.chain.iter().enumerate().rev() {
        ui.push_id(depth, |ui| self::level(ui, why, level, depth + 1 == explanation.chain.len()));
    }
    for other in &explanation.alongside {
        ui.push_id(other.step, |ui| level(ui, why, other, false));
    }
    if !explanation.unstarted.is_empty() {
        let idle = !matches!(explanation.activity, ActorActivity::Acting(_));
        widgets::section(ui, if idle { "What it could do" } else { "What it does not do" }, |ui| {
            for step in &explanation.unstarted {
                unstarted(ui, why, step, idle);
            }
        });
    }
}

fn summary(ui: &mut Ui, why: WhyContext<'_>, explanation: &Explanation) {
    let WhyContext { cx, run, actor, .. } = why;
    let words = match &explanation.activity {
        ActorActivity::Acting(call) if explanation.inputs.is_some() => {
            let calls =
                [call].into_iter().chain(explanation.alongside.iter().map(|level| &level.adapted));
            calls.map(|call| why.call(call)).collect::<Vec<_>>().join(" and ")
        }
        ActorActivity::Acting(_) => board::doing(run, actor),
        ActorActivity::Lingering(call) => {
            format!("Goes on with {}, though no live goal asks for it", why.call(call))
        }
        ActorActivity::Pausing { until } => {
            format!("Waits until {}, as was shown", widgets::time(*until))
        }
        ActorActivity::Idle if explanation.unstarted.is_empty() => {
            "Idle: no live goal has a step for it".into()
        }
        ActorActivity::Idle => "Idle: none of its steps can start".into(),
        ActorActivity::TakenOver => format!("{}, under your control", board::doing(run, actor)),
        ActorActivity::Unassigned => "No running agent commands it".into(),
    };
    ui.add(Label::new(RichText::new(words).color(Tokens::of(ui).strong)).wrap());
    if !explanation.chain.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
            ui.spacing_mut().interact_size.y = 20.0;
            for (depth, level) in explanation.chain.iter().enumerate() {
                if ui.available_size_before_wrap().x
                    < widgets::chip_width(ui, &why.call(&level.goal)) + 20.0
                    && depth > 0
                {
                    ui.end_row();
                }
                widgets::icon(
                    ui,
                    if depth == 0 { Icon::Flag } else { Icon::ChevronRight },
                    Tokens::of(ui).weak,
                );
                chip(ui, why, &level.goal);
            }
        });
    }
    motion::keys(ui, why, explanation);
    if explanation.activity == ActorActivity::Unassigned {
        run.summary.state.entity(actor).inspect(|entity| board::attributes(ui, run, entity));
    } else if run.controller().doing(actor).is_some() && run.game().remote().is_none() {
        let tip = "Rewind to just before this action was given, and show what should be done";
        cx.out.on(
            widgets::button(ui, Icon::Gamepad2, "Show it otherwise").on_hover_text(tip),
            DebugCommand::TakeOverBefore,
        );
    }
}

fn chip(ui: &mut Ui, why: WhyContext<'_>, goal: &Call) {
    widgets::chip(
        ui,
        &why.call(goal),
        Tokens::of(ui).goal(why.cx.model.game(), &goal.name),
        Status::Authored,
    );
}

fn level(ui: &mut Ui, why: WhyContext<'_>, level: &GoalLevel, innermost: bool) {
    let tools = |ui: &mut Ui| why.step_tools(ui, level.step, &level.adapted.name);
    widgets::section_with(ui, &format!("For “{}”", why.call(&level.goal)), tools, |ui| {
        why.sentence(ui, level.step, &level.goal, &level.statement);
        let wording = why.wording(level.step);
        if let Some(forced) = &level.forced {
            widgets::warning(ui, &(capitalised(&forced.to_string()) + "."));
        }
        motion::pulls(ui, &wording, level);
        why.parameters(
            ui,
            level.parameters.get(usize::from(!level.pulls.is_empty())..).unwrap_or_default(),
        );
        for (name, formula) in &level.formulas {
            ui.indent(name, |ui| sums(ui, &wording, formula));
        }
        why.checks(ui, level.step, &level.checks);
        if level.time < why.run.time() - 1.0 {
            widgets::note(
                ui,
                format!("As things stood when it started, at {}.", widgets::time(level.time)),
            );
        }
        if let Some(taught) = &level.nearest_moment {
            lesson::show(ui, why, level.step, taught, innermost);
        }
        why.considered(ui, &level.considered);
    });
}

fn unstarted(ui: &mut Ui, why: WhyContext<'_>, step: &UnstartedStep, idle: bool) {
    let task = why.step(step.step).map_or(step.statement.as_str(), |(_, it)| it.task.name());
    let heading = why
        .glossary
        .reason(why.behaviors, step, &|value| why.run.labels.value(value, true))
        .to_string();
    let open = idle && !matches!(step.obstacle, StepObstacle::Done | StepObstacle::Follows(_));
    let mut job =
        egui::text::LayoutJob::simple_singleline(heading, font::body(), Tokens::of(ui).text);
    job.wrap = egui::text::TextWrapping::wrap_at_width(ui.available_width() - 24.0);
    let header = CollapsingHeader::new(ui.painter().layout_job(job)).id_salt((
        step.step,
        &step.goal.to_string(),
        idle,
    ));
    header.default_open(open).show_unindented(ui, |ui| {
        widgets::line(ui, |ui| chip(ui, why, &step.goal), |ui| why.step_tools(ui, step.step, task));
        why.sentence(ui, step.step, &step.goal, &step.statement);
        why.checks(ui, step.step, &step.checks);
        why.parameters(ui, &step.parameters);
        if let Some(taught) = &step.nearest_moment {
            lesson::show(ui, why, step.step, taught, open && step.within.is_empty());
        }
        if !step.within.is_empty() {
            ui.indent("within", |ui| {
                step.within.iter().for_each(|inner| unstarted(ui, why, inner, idle))
            });
        }
        ui.add_space(4.0);
    });
}
