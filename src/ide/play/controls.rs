//! Giving any action of any game: choose an actor and an action, and then click or fill in its
//! arguments.

use egui::{Key, Ui};
use lucide_icons::Icon;

use super::{CallForm, LiveView, PlayCommand, board};
use crate::{
    game::{ActionType, Name},
    ide::{
        context::ViewContext,
        games::Controls,
        picture::{Board, Drawing},
        theme::{ROW, Tokens},
        widgets,
    },
};

#[derive(Default)]
pub struct GeneralControls {
    actor: Option<Name>,
    form: Option<CallForm>,
}

impl GeneralControls {
    fn give(&mut self, cx: ViewContext<'_>) {
        if let Some((actor, call)) =
            self.actor.as_ref().zip(self.form.as_ref().and_then(CallForm::call))
        {
            cx.out.send(PlayCommand::Give(cx.model.game().action_for(actor, &call)));
            self.form = None;
        }
    }

    fn action(&mut self, ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView, action: &ActionType) {
        let is_open = self.form.as_ref().is_some_and(|form| form.name == action.name);
        let params =
            action.params.iter().map(|param| param.name.as_str()).collect::<Vec<_>>().join(", ");
        let mut row = widgets::row(ui, &action.name, is_open, ROW, |ui| {
            widgets::entry(ui, &action.name, &params)
        });
        if !action.about.is_empty() {
            row = row.on_hover_text(&action.about);
        }
        if row.clicked() {
            self.form = (!is_open).then(|| CallForm::new(&action.name, &action.params));
            ui.ctx().request_repaint();
            if action.params.is_empty() {
                self.give(cx);
            }
        }
        if let Some(form) = self.form.as_mut().filter(|_| is_open) {
            ui.add_space(4.0);
            form.fields(ui, live);
            let label = format!("Give {}", action.name);
            let button = ui.add_enabled_ui(form.call().is_some(), |ui| {
                widgets::primary(ui, Icon::Check, &label)
            });
            ui.add_space(4.0);
            if button.inner.clicked() {
                self.give(cx);
            }
        }
    }
}

impl Controls for GeneralControls {
    fn point(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        board: &Board,
        scene: &mut Drawing,
    ) {
        if cx.has_keys
            && ui.input(|input| input.key_pressed(Key::Escape))
            && self.form.take().is_none()
        {
            self.actor = None;
        }
        match &mut self.form {
            Some(form) if form.prompt().is_some() => {
                if form.point(ui, board, scene) && form.needs_only_clicks() {
                    self.give(cx);
                }
            }
            _ => {
                let clicked = board.click.as_ref().and_then(|click| click.entity.as_ref());
                if let Some(actor) = clicked.filter(|id| live.game().actors().contains(id)) {
                    self.select(actor);
                    ui.ctx().request_repaint();
                }
            }
        }
        if let Some(actor) = &self.actor {
            board::mark(scene, live, actor, Tokens::of(ui));
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView) {
        let actors = live.game().actors();
        self.actor.take_if(|actor| !actors.contains(actor));
        if let [only] = &actors[..] {
            self.actor = Some(only.clone());
        }
        widgets::section(ui, "Actor", |ui| {
            let current =
                self.actor.as_ref().map_or("Choose…".into(), |actor| live.labels.label(actor));
            let choices = actors.iter().map(|actor| (actor, live.labels.label(actor)));
            widgets::menu(ui, "Actor", &current, ui.available_width(), choices)
                .inspect(|actor| self.select(actor));
            widgets::note(
                ui,
                self.actor
                    .as_ref()
                    .map_or("Choose who is to act, here or on the board.".into(), |it| {
                        board::doing(live, it)
                    }),
            );
        });
        if self.actor.is_some() {
            widgets::section(ui, "Actions", |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for action in &cx.model.game().actions {
                    self.action(ui, cx, live, action);
                }
            });
        }
    }

    fn prompt(&self, live: &LiveView) -> String {
        let otherwise = match (&self.actor, &self.form) {
            (None, _) => "Click the one who is to act.",
            (_, Some(_)) => "Fill in the action, and give it.",
            _ if live.paused => "Paused. Choose an action in the inspector. Space plays.",
            _ => "Choose an action in the inspector.",
        };
        self.form.as_ref().and_then(CallForm::prompt).unwrap_or(otherwise.into())
    }

    fn selected(&self) -> Vec<Name> {
        self.actor.iter().cloned().collect()
    }

    fn select(&mut self, actor: &Name) {
        (self.actor, self.form) = (Some(actor.clone()), None);
    }
}
