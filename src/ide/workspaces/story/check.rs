//! The ways in which the player can break the story.

use egui::Ui;
use lucide_icons::Icon;

use super::{StoryState, open::StoryAnalysis, requests::StoryCommand};
use crate::{
    ide::{context::ViewContext, widgets},
    wording::StoryWording,
};

pub const JOB: &str = "Checking the story";

pub fn show(
    ui: &mut Ui,
    cx: ViewContext<'_, StoryState>,
    StoryAnalysis { story, survey, .. }: &StoryAnalysis,
) {
    let is_running = cx.jobs.iter().any(|job| job.name == JOB);
    let summary = match survey {
        _ if is_running => "Trying what the player could do".into(),
        Some(survey) => survey.start.trouble().map_or_else(
            || format!("Result: {survey}"),
            |why| format!("No plan: {}", StoryWording::message(story, &why)),
        ),
        None => "Find what the player could do that no failure mode stops".into(),
    };
    let button = |ui: &mut Ui| {
        let button = ui.add_enabled_ui(!is_running, |ui| {
            widgets::button(ui, Icon::SearchCheck, "Check the story")
        });
        cx.out.on(button.inner, StoryCommand::Check);
    };
    widgets::scrolled(ui, "breaks", |ui| {
        egui::Frame::new().inner_margin(12).show(ui, |ui| {
            widgets::line(ui, |ui| ui.add(egui::Label::new(summary).truncate()), button);
            for breach in survey.iter().flat_map(|survey| &survey.breaches) {
                let steps: Vec<String> = (1..)
                    .zip(&breach.sequence)
                    .map(|(at, act)| format!("{at}. {}", story.sentence(*act)))
                    .collect();
                let doubt = if breach.is_shortest { "" } else { " A shorter way may exist." };
                widgets::warning(
                    ui,
                    &format!(
                        "{}\nThen {}.{doubt} Give the last action a failure mode.",
                        steps.join("  "),
                        StoryWording::message(story, &breach.lost.to_string())
                    ),
                );
            }
        });
    });
}
