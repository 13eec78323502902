//! The form that makes an action from a goal that was demonstrated.

use egui::Ui;
use lucide_icons::Icon;

use super::{open::OpenStory, requests::StoryCommand};
use crate::{
    editing::story::{Clause, ProposedAction, StoryDraft, demonstrated_goals},
    game::{Error, Name},
    ide::{
        dialogs::{Buttons, Form},
        widgets,
    },
    project::{Project, scenes::named_scene},
    trace::Trace,
};

pub struct ActionFromTakesForm {
    /// Never empty.
    proposals: Vec<(Name, ProposedAction)>,
    chosen: usize,
}

impl ActionFromTakesForm {
    pub fn new(open: &OpenStory, project: &Project) -> Result<Self, Error> {
        let story = StoryDraft::new(open.file.clone()?, &open.sources)?;
        let no_scene =
            || Error::new("the story has no scene; choose one in the inspector of its plan");
        let scene = named_scene(project, story.file.scene.as_ref().ok_or_else(no_scene)?)?;
        let (game, takes): (_, Vec<&Trace>) =
            (project.game(), project.traces().map(|it| &*it.content).collect());
        let mut goals = demonstrated_goals(game, &scene, &takes);
        if goals.is_empty() {
            return Err(Error::new(format!(
                "no take of {} shows a goal in this scene; record one, and give its actions goals",
                game.name
            )));
        }
        // The first to be offered is one that the story does not have yet.
        let is_used = |goal: &Name| {
            story.file.goals.values().flatten().any(|it| it.split('(').next() == Some(goal))
        };
        goals.sort_by_key(is_used);
        let proposals = goals
            .into_iter()
            .map(|goal| story.propose(game, &scene, &takes, &goal).map(|it| (goal, it)));
        Ok(Self { proposals: proposals.collect::<Result<_, _>>()?, chosen: 0 })
    }
}

fn clauses(ui: &mut Ui, heading: &str, clauses: &mut [Clause]) {
    widgets::title(ui, heading);
    ui.push_id(heading, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for Clause { is_wanted, words, .. } in clauses {
            ui.checkbox(is_wanted, words.as_str());
        }
    });
}

impl Form for ActionFromTakesForm {
    fn title(&self) -> String {
        "An action from a demonstrated goal".into()
    }

    fn width(&self) -> f32 {
        560.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        let goals = self.proposals.iter().map(|(goal, _)| goal.to_string()).enumerate();
        let current = &self.proposals[self.chosen].0;
        let chosen = widgets::field(ui, "Goal", |ui, width| {
            widgets::menu(ui, "Demonstrated goal", current, width, goals)
        });
        self.chosen = chosen.unwrap_or(self.chosen);
        let action = &mut self.proposals[self.chosen].1;
        widgets::field(ui, "Sentence", |ui, width| {
            widgets::text_field(ui, "Sentence of the action", &mut action.sentence, "", width)
        });
        let shown = widgets::count(action.shown, "time");
        widgets::note(
            ui,
            format!(
                "It was shown {shown}. These held each time, so untick any that was mere chance."
            ),
        );
        clauses(ui, "It needs", &mut action.needs);
        clauses(ui, "Its effects", &mut action.effects);
        Buttons::confirm(
            Icon::Plus,
            "Add the action",
            Some(StoryCommand::AddAction(action.clone().into())),
        )
    }
}
