//! Why an actor does what it does, or nothing: from its action up to the agent's goal.

use egui::{CollapsingHeader, Label, RichText, Ui};
use lucide_icons::Icon;

use super::{
    evidence::{WhyContext, sums},
    lesson, motion,
};
use crate::{
    game::{Call, capitalised},
    ide::{
        context::ViewContext,
        pins::PinCommand,
        play::{DebugCommand, LiveView, board},
        theme::{Tokens, font},
        widgets,
    },
    planner::{ActorActivity, Explanation, GoalLevel, StepObstacle, UnstartedStep},
    trace::Status,
};

pub fn show(ui: &mut Ui, cx: ViewContext<'_>, run: &LiveView) {
    let Some(explanation) = &run.summary.explanation else {
        let advice = match &run.asked {
            Some((actor, _)) => {
                format!("{} is not in the game at this moment.", run.labels.label(actor))
            }
            None => {
                "Click an actor on the board, a row of the goal tree, or an action in the timeline."
                    .into()
            }
        };
        return widgets::section(ui, "Why", |ui| widgets::note(ui, advice));
    };
    let Some(planner) = run.controller().planner_of(&explanation.actor) else { return };
    let why = WhyContext { cx, run, actor: &explanation.actor, library: planner.library() };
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
    widgets::section_with(ui, &format!("For {}", why.call(&level.goal)), tools, |ui| {
        why.statement(ui, &level.statement);
        if let Some(forced) = &level.forced {
            widgets::warning(ui, &(capitalised(&forced.to_string()) + "."));
        }
        motion::pulls(ui, level);
        why.parameters(
            ui,
            level.parameters.get(usize::from(!level.pulls.is_empty())..).unwrap_or_default(),
        );
        for (name, formula) in &level.formulas {
            ui.indent(name, |ui| sums(ui, formula));
        }
        why.checks(ui, &level.checks);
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
    let task = why
        .library
        .behaviors
        .iter()
        .find_map(|behavior| behavior.step(step.step))
        .map(|it| it.task.name());
    let task = task.unwrap_or(&step.statement);
    let cause = match &step.obstacle {
        StepObstacle::GivenTo(other) => format!("{} is doing it", why.run.labels.label(other)),
        other => other.to_string(),
    };
    let heading = format!("{task}: {cause}");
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
        why.statement(ui, &step.statement);
        why.checks(ui, &step.checks);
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
