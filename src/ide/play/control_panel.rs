//! The author in control of a game, whether demonstrating or taking over: its controls, and
//! declaring goals.

use egui::{Key, Modifiers, Ui};
use lucide_icons::Icon;

use super::{CallForm, LiveView, keyboard::Keyboard};
use crate::{
    game::{GoalType, Name},
    ide::{
        command::PlayCommand,
        context::ViewContext,
        goal_search::GoalSearch,
        picture::{Board, Drawing},
        theme::{ROW, Tokens},
        timeline::GOAL_KEYS,
        widgets,
    },
    live::DeclaredGoal,
    trace::Status,
};

#[derive(Default)]
pub struct ControlPanel {
    /// A goal that is being declared, and for whom.
    declaring: Option<(CallForm, Vec<Name>)>,
    keyboard: Keyboard,
    goal_search: GoalSearch,
}

impl ControlPanel {
    pub fn prompt(&self, live: &LiveView) -> String {
        self.declaring.as_ref().and_then(|(form, _)| form.prompt()).unwrap_or_else(|| {
            let keys = if live.walker().is_some() { "The arrow keys or WASD walk. " } else { "" };
            format!("{keys}{}", live.controls.borrow().prompt(live))
        })
    }

    pub fn point(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        board: &Board,
        scene: &mut Drawing,
    ) {
        self.keyboard.read(ui, cx, live);
        let pressed =
            |key| cx.has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        for (goal, _) in cx
            .model
            .project
            .listed_goals()
            .into_iter()
            .zip(GOAL_KEYS)
            .filter(|(_, key)| pressed(*key))
        {
            self.toggle(cx, live, goal);
            ui.ctx().request_repaint();
        }
        self.declaring.take_if(|_| pressed(Key::Escape));
        match &mut self.declaring {
            Some((form, _)) if form.prompt().is_some() => {
                if form.point(ui, board, scene) && form.needs_only_clicks() {
                    self.declare(cx);
                }
            }
            Some(_) if pressed(Key::Enter) => self.declare(cx),
            _ => live.controls.borrow_mut().point(ui, cx, live, board, scene),
        }
    }

    pub fn panel(&mut self, ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView) {
        // A form that a hotkey has opened must not be out of sight.
        let goals_first = self.declaring.is_some();
        if !goals_first {
            live.controls.borrow_mut().panel(ui, cx, live);
        }
        widgets::section(ui, "Declare a goal", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for declared in live.declared() {
                self::declared(ui, cx, live, declared);
            }
            if live.declared().is_empty() {
                widgets::note(ui, "What you do next serves it, until it is met or you end it.");
            }
            ui.add_space(4.0);
            for (goal, key) in self.goal_search.show(ui, cx.model) {
                self.goal(ui, cx, live, goal, key);
            }
        });
        widgets::section(ui, "Time to think", |ui| {
            let mut awaits_orders = cx.model.games.awaits_orders;
            if ui.checkbox(&mut awaits_orders, "Pause when an action ends").changed() {
                cx.out.send(PlayCommand::AwaitOrders(awaits_orders));
            }
            widgets::note(ui, "An actor that stands idle while time runs is taught to wait.");
        });
    }

    fn goal(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        goal: &GoalType,
        key: Option<Key>,
    ) {
        let is_open = self.declaring.as_ref().is_some_and(|(form, _)| form.name == goal.name);
        let colour = Tokens::of(ui).goal(cx.model.game(), &goal.name);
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
            self.toggle(cx, live, goal);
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
                self.declare(cx);
            }
        }
    }

    /// Declares a goal for the selected actors, or ends it if it is declared for them.
    fn toggle(&mut self, cx: ViewContext<'_>, live: &LiveView, goal: &GoalType) {
        let (own, mut actors) = (live.game().actors(), live.controls.borrow().selected());
        actors.retain(|actor| own.contains(actor));
        let covers = |it: &&DeclaredGoal| {
            it.actors.is_empty()
                || (!actors.is_empty() && actors.iter().all(|actor| it.actors.contains(actor)))
        };
        if self.declaring.take().is_some_and(|(form, _)| form.name == goal.name) {
            return;
        }
        match live.declared().iter().filter(covers).find(|declared| declared.goal.name == goal.name)
        {
            Some(declared) => cx.out.send(PlayCommand::EndGoal(declared.clone())),
            None => {
                self.declaring = Some((CallForm::new(&goal.name, &goal.params), actors));
                if goal.params.is_empty() {
                    self.declare(cx);
                }
            }
        }
    }

    fn declare(&mut self, cx: ViewContext<'_>) {
        if let Some((goal, actors)) =
            self.declaring.as_ref().and_then(|(form, actors)| Some((form.call()?, actors.clone())))
        {
            cx.out.send(PlayCommand::Declare(DeclaredGoal { goal, actors }));
            self.declaring = None;
        }
    }
}

fn declared(ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView, declared: &DeclaredGoal) {
    let (game, label) = (cx.model.game(), live.labels.call(cx.model.game(), &declared.goal));
    let whom = match &declared.actors[..] {
        [] => "everyone".into(),
        [one] => live.labels.label(one),
        several => widgets::count(several.len(), "actor"),
    };
    let words = |ui: &mut Ui| {
        widgets::chip(ui, &label, Tokens::of(ui).goal(game, &declared.goal.name), Status::Authored);
        widgets::aside(ui, format!("for {whom}"));
    };
    widgets::line(ui, words, |ui| {
        cx.out.on(
            widgets::tool(ui, Icon::X, &format!("End {label}")),
            PlayCommand::EndGoal(declared.clone()),
        )
    });
}
