//! The first-run guide: one line at a time, each until the author has done what it says.

use egui::Ui;
use lucide_icons::Icon;

use super::{App, notices::strip};
use crate::{
    game::Error,
    ide::{
        command::{Command, Lesson, Outbox, PlayCommand},
        model::Model,
        scenes::SceneCommand,
        theme::Tokens,
        widgets,
        workspace::WorkspaceId,
    },
    live::GameEnding,
    project::folder,
    sandbox::stage::heist,
    trace::Status,
};

/// What to do, and how to tell that it is done.
type GuideStep = (&'static str, fn(&Model) -> bool);

const FIRST_STEPS: [GuideStep; 6] = [
    (
        "You will teach a worker to win a fight by playing one yourself. Press Start recording, at the right.",
        |model| model.games.recording().is_some() || has_played(model),
    ),
    (
        "Click your blue worker, right-click the red worker, and press Space. When it falls, right-click the red base, \
         and press Space again.",
        has_played,
    ),
    (
        "Say what that was for. In Annotate, press Ctrl+A to select your actions, and add the goal WinGame.",
        |model| {
            let mut actions = model.project.traces().flat_map(|trace| trace.content.actions());
            actions.any(|(_, shown)| shown.with_status(Status::Authored).next().is_some())
        },
    ),
    (
        "Press Learn, and confirm. Playact works out whom you attacked and why, and writes it as sentences.",
        |model| model.library_index.is_some() && model.workspace != WorkspaceId::ANNOTATE,
    ),
    (
        "Those sentences are your behavior. Now go to Rehearse, choose a map that it has never seen, and press Run.",
        |model| model.games.run.is_some(),
    ),
    (
        "Pause with Space, and click your worker to see why it does what it does, and which moment taught it.",
        |model| model.games.run.as_ref().is_some_and(|run| run.asked_actor().is_some()),
    ),
];

const KEYS_STEPS: [GuideStep; 4] = [
    (
        "You will teach a thief to reach a chest by playing her with the keys. Press Start recording, at the right.",
        |model| model.games.recording().is_some() || has_played(model),
    ),
    (
        "Walk to the chest with the arrow keys or WASD, well clear of the guards' light. Win three times, and discard \
         a game in which you are caught.",
        |model| {
            model.project.traces().count() >= 3
                && model.live().is_none_or(|it| it.ending() != Some(GameEnding::Lost))
        },
    ),
    (
        "Press Annotate this game, then Learn, and confirm. Playact works out where your keys were taking her.",
        |model| model.library_index.is_some() && model.workspace != WorkspaceId::ANNOTATE,
    ),
    (
        "Those sentences are your behavior. Now go to Rehearse, change where she starts, and press Run.",
        |model| model.games.run.is_some(),
    ),
];

fn has_played(model: &Model) -> bool {
    model.project.traces().next().is_some()
}

#[derive(Default)]
pub struct Guide {
    /// The project that was made for it, while it is being followed.
    project: Option<std::path::PathBuf>,
    /// That project has opened.
    has_begun: bool,
    lesson: Lesson,
    step: usize,
}

impl App {
    /// Starts a lesson in a new project, or with `None` closes the guide.
    pub(super) fn start_guide(&mut self, lesson: Option<Lesson>) -> Result<(), Error> {
        (self.guide, self.settings.has_seen_guide) = (Guide::default(), true);
        if let Some(lesson) = lesson {
            let (name, game) = match lesson {
                Lesson::First => ("first-steps", folder::NewProjectGame::Rts),
                Lesson::Keys => (heist::NAME, folder::NewProjectGame::Stage),
            };
            let folder = folder::free_path(&self.home, name, "", |_| false);
            self.carry_out(Command::NewProject { folder: folder.clone(), game })?;
            (self.guide.project, self.guide.lesson) = (Some(folder), lesson);
        }
        Ok(())
    }
}

impl Guide {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, is_first_run: bool, out: &Outbox) {
        let badge = (Icon::GraduationCap, Tokens::of(ui).keyword);
        if self.project.as_deref() != Some(model.project.folder()) {
            if is_first_run {
                strip(
                    ui,
                    "guide",
                    badge,
                    "New to Playact? Teach your first behavior in five minutes.",
                    |ui| {
                        out.on(
                            widgets::primary(ui, Icon::Play, "Start the guide"),
                            Command::Guide(Some(Lesson::First)),
                        );
                        out.on(
                            ui.button("No thanks").on_hover_text("It stays in the Help menu"),
                            Command::Guide(None),
                        );
                    },
                );
            }
            return;
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            match self.lesson {
                Lesson::First => out.send(PlayCommand::AwaitOrders(true)),
                Lesson::Keys => {
                    out.send(SceneCommand::AddSample(heist::NAME, heist::SCENE_FILE));
                    out.send(WorkspaceId::DEMONSTRATE);
                }
            }
        }
        let steps: &[GuideStep] =
            if self.lesson == Lesson::First { &FIRST_STEPS } else { &KEYS_STEPS };
        // A recording that was ended with no order in it has left nothing to go on with.
        self.step = if has_played(model) { self.step } else { 0 };
        self.step += steps[self.step..].iter().take_while(|(_, is_done)| is_done(model)).count();
        let last = "You have taught a behavior. Where it goes wrong, pause and press Take over to show it the right thing.";
        let text = widgets::with_keys(ui, steps.get(self.step).map_or(last, |(text, _)| text));
        strip(ui, "guide", badge, &text, |ui| {
            out.on(widgets::tool(ui, Icon::X, "Close the guide"), Command::Guide(None));
            if self.step < steps.len() {
                widgets::aside(ui, format!("Step {} of {}", self.step + 1, steps.len()));
            }
        });
    }
}
