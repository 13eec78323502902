//! The author in control of a game, whether demonstrating or taking over: its controls, and declaring goals.

use egui::{Key, Modifiers, Ui};
use lucide_icons::Icon;

use super::{CallForm, Live, keyboard::Keyboard};
use crate::{
    game::{GoalType, Name},
    ide::{
        command::Play,
        context::Desk,
        picture::{Board, Scene},
        theme::{ROW, Tokens},
        timeline::GOAL_KEYS,
        widgets,
    },
    live::Declared,
    trace::Status,
};

#[derive(Default)]
pub struct Console {
    /// A goal that is being declared, and for whom.
    declaring: Option<(CallForm, Vec<Name>)>,
    keyboard: Keyboard,
}

impl Console {
    pub fn prompt(&self, live: &Live) -> String {
        self.declaring.as_ref().and_then(|(form, _)| form.prompt()).unwrap_or_else(|| {
            let keys = if live.walker().is_some() { "The arrow keys or WASD walk. " } else { "" };
            format!("{keys}{}", live.controls.borrow().prompt(live))
        })
    }

    pub fn point(
        &mut self,
        ui: &Ui,
        desk: Desk<'_>,
        live: &Live,
        board: &Board,
        scene: &mut Scene,
    ) {
        self.keyboard.read(ui, desk, live);
        let pressed =
            |key| desk.has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        for (goal, _) in
            desk.model.game().goals.iter().zip(GOAL_KEYS).filter(|(_, key)| pressed(*key))
        {
            self.toggle(desk, live, goal);
            ui.ctx().request_repaint();
        }
        self.declaring.take_if(|_| pressed(Key::Escape));
        match &mut self.declaring {
            Some((form, _)) if form.prompt().is_some() => {
                if form.point(ui, board, scene) && form.needs_only_clicks() {
                    self.declare(desk);
                }
            }
            Some(_) if pressed(Key::Enter) => self.declare(desk),
            _ => live.controls.borrow_mut().point(ui, desk, live, board, scene),
        }
    }

    pub fn panel(&mut self, ui: &mut Ui, desk: Desk<'_>, live: &Live) {
        // A form that a hotkey has opened must not be out of sight.
        let goals_first = self.declaring.is_some();
        if !goals_first {
            live.controls.borrow_mut().panel(ui, desk, live);
        }
        widgets::section(ui, "Declare a goal", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for declared in live.declared() {
                self::declared(ui, desk, live, declared);
            }
            if live.declared().is_empty() {
                widgets::note(ui, "What you do next serves it, until it is met or you end it.");
            }
            ui.add_space(4.0);
            for (place, goal) in desk.model.game().goals.iter().enumerate() {
                self.goal(ui, desk, live, goal, GOAL_KEYS.get(place));
            }
        });
        widgets::section(ui, "Time to think", |ui| {
            let mut awaits_orders = desk.model.games.awaits_orders;
            if ui.checkbox(&mut awaits_orders, "Pause when an action ends").changed() {
                desk.out.send(Play::AwaitOrders(awaits_orders));
            }
            widgets::note(ui, "An actor that stands idle while time runs is taught to wait.");
        });
    }

    fn goal(
        &mut self,
        ui: &mut Ui,
        desk: Desk<'_>,
        live: &Live,
        goal: &GoalType,
        key: Option<&Key>,
    ) {
        let is_open = self.declaring.as_ref().is_some_and(|(form, _)| form.name == goal.name);
        let colour = Tokens::of(ui).goal(desk.model.game(), &goal.name);
        let name = |ui: &mut Ui| {
            widgets::icon(ui, Icon::Flag, colour);
            ui.add(egui::Label::new(goal.name.as_str()).truncate());
        };
        let hotkey = |ui: &mut Ui| key.into_iter().for_each(|key| widgets::keycap(ui, key.name()));
        if widgets::row(ui, &format!("Declare {}", goal.name), is_open, ROW, |ui| {
            widgets::ends(ui, name, hotkey)
        })
        .clicked()
        {
            self.toggle(desk, live, goal);
            ui.ctx().request_repaint();
        }
        if let Some((form, _)) = self.declaring.as_mut().filter(|_| is_open) {
            ui.add_space(4.0);
            form.fields(ui, live);
            let button = ui.add_enabled_ui(form.call().is_some(), |ui| {
                widgets::primary(ui, Icon::Check, "Declare")
            });
            ui.add_space(4.0);
            if button.inner.clicked() {
                self.declare(desk);
            }
        }
    }

    /// Declares a goal for the actors in hand, or ends it if it is declared for them.
    fn toggle(&mut self, desk: Desk<'_>, live: &Live, goal: &GoalType) {
        let (own, mut actors) = (live.game().actors(), live.controls.borrow().selected());
        actors.retain(|actor| own.contains(actor));
        let covers = |it: &&Declared| {
            it.actors.is_empty()
                || (!actors.is_empty() && actors.iter().all(|actor| it.actors.contains(actor)))
        };
        if self.declaring.take().is_some_and(|(form, _)| form.name == goal.name) {
            return;
        }
        match live.declared().iter().filter(covers).find(|declared| declared.goal.name == goal.name)
        {
            Some(declared) => desk.out.send(Play::EndGoal(declared.clone())),
            None => {
                self.declaring = Some((CallForm::new(&goal.name, &goal.params), actors));
                if goal.params.is_empty() {
                    self.declare(desk);
                }
            }
        }
    }

    fn declare(&mut self, desk: Desk<'_>) {
        if let Some((goal, actors)) =
            self.declaring.as_ref().and_then(|(form, actors)| Some((form.call()?, actors.clone())))
        {
            desk.out.send(Play::Declare(Declared { goal, actors }));
            self.declaring = None;
        }
    }
}

fn declared(ui: &mut Ui, desk: Desk<'_>, live: &Live, declared: &Declared) {
    let (game, label) = (desk.model.game(), live.roster.call(desk.model.game(), &declared.goal));
    let whom = match &declared.actors[..] {
        [] => "everyone".into(),
        [one] => live.roster.label(one),
        several => widgets::count(several.len(), "actor"),
    };
    let words = |ui: &mut Ui| {
        widgets::chip(ui, &label, Tokens::of(ui).goal(game, &declared.goal.name), Status::Authored);
        widgets::aside(ui, format!("for {whom}"));
    };
    widgets::line(ui, words, |ui| {
        desk.out.on(
            widgets::tool(ui, Icon::X, &format!("End {label}")),
            Play::EndGoal(declared.clone()),
        )
    });
}
