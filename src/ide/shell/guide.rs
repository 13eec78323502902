//! The first-run guide: one line at a time, each until the author has done what it says.

use egui::Ui;
use lucide_icons::Icon;

use super::notices::strip;
use crate::{
    game::Error,
    ide::{
        App,
        command::{Command, Outbox, Play, Request},
        model::{Model, Workspace},
        theme::Tokens,
        widgets,
    },
    project::folder,
    trace::Status,
};

/// What to do, and how to tell that it is done.
type Step = (&'static str, fn(&Model) -> bool);

const STEPS: [Step; 6] = [
    ("You will teach a worker to win a fight by playing one yourself. Press Start recording, at the right.", |model| {
        model.games.recording().is_some() || has_played(model)
    }),
    (
        "Click your blue worker, right-click the red worker, and press Space. When it falls, right-click the red base, \
         and press Space again.",
        has_played,
    ),
    ("Say what that was for. In Annotate, press Ctrl+A to select your actions, and add the goal WinGame.", |model| {
        let mut actions = model.project.traces().flat_map(|trace| trace.content.actions());
        actions.any(|(_, shown)| shown.with_status(Status::Authored).next().is_some())
    }),
    ("Press Learn, and confirm. Playact works out whom you attacked and why, and writes it as a script.", |model| {
        model.reading.is_some() && model.workspace != Workspace::Annotate
    }),
    (
        "That script is your behavior. Now go to Rehearse, choose a map that it has never seen, and press Run.",
        |model| model.games.run.is_some(),
    ),
    ("Pause with Space, and click your worker to see why it does what it does, and which moment taught it.", |model| {
        model.games.run.as_ref().is_some_and(|run| run.asked_actor().is_some())
    }),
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
    step: usize,
}

#[derive(Clone)]
pub enum Guidance {
    Start,
    End,
}

impl Request for Guidance {
    fn carry_out(self, app: &mut App) -> Result<(), Error> {
        (app.guide, app.settings.has_seen_guide) = (Guide::default(), true);
        if matches!(self, Self::Start) {
            let folder = folder::free_path(&app.home, "first-steps", "", |_| false);
            app.carry_out(Command::NewProject { folder: folder.clone(), game: folder::Start::Rts })?;
            app.guide.project = Some(folder);
        }
        Ok(())
    }
}

impl Guide {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, is_first_run: bool, out: &Outbox) {
        let badge = (Icon::GraduationCap, Tokens::of(ui).keyword);
        if self.project.as_deref() != Some(model.project.folder()) {
            if is_first_run {
                strip(ui, "guide", badge, "New to Playact? Teach your first behavior in five minutes.", |ui| {
                    out.on(widgets::primary(ui, Icon::Play, "Start the guide"), Guidance::Start);
                    out.on(ui.button("No thanks").on_hover_text("It stays in the Help menu"), Guidance::End);
                });
            }
            return;
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            out.send(Play::AwaitOrders(true));
        }
        // A recording that was ended with no order in it has left nothing to go on with.
        self.step = if has_played(model) { self.step } else { 0 };
        self.step += STEPS[self.step..].iter().take_while(|(_, is_done)| is_done(model)).count();
        let last =
            "You have taught a behavior. Where it goes wrong, pause and press Take over to show it the right thing.";
        let text = widgets::with_keys(ui, STEPS.get(self.step).map_or(last, |(text, _)| text));
        strip(ui, "guide", badge, &text, |ui| {
            out.on(widgets::tool(ui, Icon::X, "Close the guide"), Guidance::End);
            if self.step < STEPS.len() {
                widgets::aside(ui, format!("Step {} of {}", self.step + 1, STEPS.len()));
            }
        });
    }
}
