//! Other ways to the same ending, to choose from.

use egui::{Label, RichText, Ui};
use lucide_icons::Icon;

use super::{
    StoryState,
    forms::FormContext,
    open::{OpenStory, StoryAnalysis},
    requests::StoryCommand,
};
use crate::{
    ide::{context::ViewContext, theme::Tokens, widgets},
    story::{Facts, Plot},
};

pub const JOB: &str = "Finding other stories";
pub const COUNT: usize = 5;

/// The plans that were found, and the facts from which they start.
pub struct Alternatives {
    pub from: Facts,
    pub plots: Vec<Plot>,
}

pub fn show(
    ui: &mut Ui,
    cx: ViewContext<'_, StoryState>,
    open: &OpenStory,
    analysis: &StoryAnalysis,
) {
    let (mediator, is_running) =
        (&analysis.session.mediator, cx.jobs.iter().any(|job| job.name == JOB));
    let found = analysis.alternatives.as_ref().filter(|it| it.from == *mediator.facts());
    let plots = found.map_or(&[][..], |found| &found.plots);
    let summary = match plots.len() {
        _ if is_running => "Looking for other ways to the ending".into(),
        0 => "Find other ways from here to the ending".into(),
        1 => "No other way to the ending was found".into(),
        count => format!("{count} ways to the ending. What differs from the plan stands out."),
    };
    let button = |ui: &mut Ui| {
        let is_ready = !is_running && !mediator.course().steps().is_empty();
        let button = ui
            .add_enabled_ui(is_ready, |ui| widgets::button(ui, Icon::Split, "Find other stories"));
        cx.out.on(button.inner, StoryCommand::FindAlternatives);
    };
    widgets::scrolled(ui, "alternatives", |ui| {
        egui::Frame::new().inner_margin(12).show(ui, |ui| {
            widgets::line(ui, |ui| ui.add(Label::new(summary).truncate()), button);
            for (number, plot) in (1..).zip(plots) {
                ui.separator();
                ui.push_id(number, |ui| entry(ui, cx, open, analysis, number, plot));
            }
        });
    });
}

fn entry(
    ui: &mut Ui,
    cx: ViewContext<'_, StoryState>,
    open: &OpenStory,
    StoryAnalysis { story, session, .. }: &StoryAnalysis,
    number: usize,
    plot: &Plot,
) {
    let (tokens, planned) = (Tokens::of(ui), session.mediator.course().steps());
    let buttons = |ui: &mut Ui| {
        // A telling runs from the story's start.
        if let Some(forms) = FormContext::of(cx, open).filter(|_| session.log.is_empty()) {
            let events = story.task.act_texts(&plot.steps);
            let is_told = forms.file.suspense.plot == events;
            let label = format!("Tell story {number}");
            let button =
                ui.add_enabled_ui(!is_told, |ui| widgets::button(ui, Icon::BookOpen, &label));
            if button
                .inner
                .on_hover_text("Keep it in the story file, as the plot to tell.")
                .clicked()
            {
                forms.revise("choose the plot", |file| {
                    (file.suspense.plot, file.suspense.point) = (events, None);
                });
            }
        }
        let label = format!("Follow story {number}");
        let follow = ui.add_enabled_ui(plot.steps != planned, |ui| {
            widgets::button(ui, Icon::Workflow, &label)
        });
        let follow = follow.inner.on_hover_text("Make it the plan, until you start over.");
        cx.out.on(follow, StoryCommand::Follow(plot.clone()));
    };
    let title = format!("Story {number}, {}", widgets::count(plot.steps.len(), "step"));
    widgets::line(ui, |ui| ui.strong(title), buttons);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for act in &plot.steps {
            let colour = if planned.contains(act) { tokens.weak } else { tokens.strong };
            ui.label(RichText::new(story.sentence(*act)).size(12.0).color(colour));
        }
    });
}
