//! Trying one goal on one actor.

use egui::{Key, Ui};
use lucide_icons::Icon;

use crate::{
    game::Name,
    ide::{
        context::ViewContext,
        picture::{Board, Drawing},
        play::{CallForm, DebugCommand, LiveView, board},
        theme::{GAP, Tokens},
        widgets,
    },
    index::LibraryIndex,
    planner::Status,
};

#[derive(Default)]
pub struct TrialForm {
    actor: Option<Name>,
    goal: Option<CallForm>,
}

impl TrialForm {
    pub fn prompt(&self) -> String {
        self.goal
            .as_ref()
            .and_then(CallForm::prompt)
            .unwrap_or("Click the actor that is to try the goal.".into())
    }

    pub fn point(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        board: &Board,
        scene: &mut Drawing,
    ) {
        let picking = self.goal.as_ref().is_some_and(|goal| goal.prompt().is_some());
        self.goal.take_if(|_| {
            picking && cx.has_keys && ui.input(|input| input.key_pressed(Key::Escape))
        });
        if let Some(goal) = &mut self.goal {
            goal.point(ui, board, scene);
        }
        let clicked =
            board.click.as_ref().and_then(|click| click.entity.clone()).filter(|_| !picking);
        if let Some(actor) = clicked.filter(|id| live.game().actors().contains(id)) {
            self.actor = Some(actor);
            ui.ctx().request_repaint();
        }
        if let Some(actor) = &self.actor {
            board::mark(scene, live, actor, Tokens::of(ui));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) {
        let live = cx.model.live().or_else(|| cx.model.preview()?.ok());
        widgets::section(ui, "Try a goal", |ui| match live {
            Some(live) => self.fields(ui, cx, library_index, live),
            None => {
                drop(widgets::note(ui, "Press Run under Set-up, and let your game connect first."))
            }
        });
        let Some((live, trial)) = live.and_then(|live| Some((live, live.controller().trial()?)))
        else {
            return;
        };
        widgets::section(ui, "Trial", |ui| {
            let tokens = Tokens::of(ui);
            let (icon, colour, verb) = match trial.status() {
                Status::Succeeded => (Icon::CircleCheck, tokens.good, "has met"),
                Status::Failed => (Icon::CircleX, tokens.bad, "could not meet"),
                _ => (Icon::CirclePlay, tokens.keyword, "is trying"),
            };
            let (actor, goal) =
                (live.labels.label(&trial.actor), live.labels.call(cx.model.game(), &trial.goal));
            widgets::callout(ui, icon, colour, &format!("{actor} {verb} “{goal}”."));
            cx.out.on(widgets::button(ui, Icon::Square, "End the trial"), DebugCommand::EndTrial);
        });
    }

    fn fields(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        library_index: &LibraryIndex,
        live: &LiveView,
    ) {
        let actors = live.game().actors();
        self.actor = self
            .actor
            .take()
            .filter(|it| actors.contains(it))
            .or(live.asked_actor().or(actors.first()).cloned());
        widgets::field(ui, "Actor", |ui, width| {
            let current =
                self.actor.as_ref().map_or("Nobody".into(), |actor| live.labels.label(actor));
            let choices = actors.iter().map(|actor| (actor.clone(), live.labels.label(actor)));
            self.actor = widgets::menu(ui, "Actor", &current, width, choices).or(self.actor.take());
        });
        widgets::field(ui, "Goal", |ui, width| {
            let known = library_index
                .library
                .game
                .goals
                .iter()
                .filter(|goal| library_index.behaviors.iter().any(|it| it.goal == goal.name));
            let current =
                self.goal.as_ref().map_or("Choose…".into(), |goal| goal.name.to_string());
            let chosen = widgets::menu(
                ui,
                "Goal",
                &current,
                width,
                known.map(|goal| (goal, goal.name.to_string())),
            );
            self.goal =
                chosen.map(|goal| CallForm::new(&goal.name, &goal.params)).or(self.goal.take());
        });
        if let Some(goal) = &mut self.goal {
            goal.fields(ui, live);
        }
        ui.add_space(GAP / 2.0);
        let ready = self
            .actor
            .clone()
            .zip(self.goal.as_ref().and_then(CallForm::call))
            .filter(|_| live.can_go_on());
        let button = ui
            .add_enabled_ui(ready.is_some(), |ui| {
                widgets::primary(ui, Icon::FlaskConical, "Try it")
            })
            .inner;
        if let Some((actor, goal)) = ready {
            cx.out.on(button.clone(), DebugCommand::Try { actor, goal });
        }
        let others = if cx.model.games.run.is_some() {
            "The others go on as they were."
        } else {
            "The others stand by."
        };
        widgets::note(
            ui,
            format!(
                "The actor pursues this goal alone, and the game pauses when that is over. {others}"
            ),
        );
    }
}
