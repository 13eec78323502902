//! The nine actions in the inspector, and starting a new take.

use egui::{Button, Event, Key, Modifiers, Ui};
use lucide_icons::Icon;

use super::{controls::StageControls, draw::StageEntity, journal, portrait, setup};
use crate::{
    game::{Action, Name, State, Value},
    ide::{
        command::PlayCommand,
        context::ViewContext,
        play::{LiveView, board},
        scenes::SceneCommand,
        theme::{GAP, ROW},
        widgets,
    },
    live::{GameChange, PlayMode, stage::StageGame},
    sandbox::stage::{GESTURES, Kind},
};

/// The things of some kinds that the character knows, those in sight first, each with its label.
fn known<'a>(
    state: &'a State,
    kinds: &[Kind],
    fits: impl Fn(StageEntity<'_>) -> bool,
) -> Vec<(StageEntity<'a>, String)> {
    let all = state.entities().iter().map(|entity| StageEntity(entity));
    let mut found: Vec<StageEntity<'_>> =
        all.filter(|it| it.kind().is_some_and(|kind| kinds.contains(&kind)) && fits(*it)).collect();
    found.sort_by_key(|it| (!it.is("visible"), it.name()));
    let is_shared =
        |it: &StageEntity<'_>| found.iter().filter(|other| other.name() == it.name()).count() > 1;
    found
        .iter()
        .map(|it| {
            (
                *it,
                if is_shared(it) {
                    format!("{} ({})", it.name(), it.0.id)
                } else {
                    it.name().into()
                },
            )
        })
        .collect()
}

impl StageControls {
    pub(super) fn sections(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        game: &StageGame,
    ) {
        let Some(actor) = live.summary.state.entity(game.actor()) else { return };
        let view = |ui: &mut Ui| {
            let (icon, name) = if game.shows_only_known {
                (Icon::EyeOff, "Show everything")
            } else {
                (Icon::Eye, "Show only what is known")
            };
            cx.out.on(
                widgets::tool(ui, icon, name),
                PlayCommand::Alter(GameChange::of(|game: &mut StageGame| {
                    game.shows_only_known ^= true
                })),
            );
        };
        widgets::section_with(ui, &format!("Playing {}", StageEntity(actor).name()), view, |ui| {
            ui.horizontal(|ui| {
                portrait(ui, actor, ROW + GAP);
                let doing = if StageEntity(actor).is("down") {
                    "Struck down".into()
                } else {
                    board::doing(live, game.actor())
                };
                widgets::aside(ui, doing);
            });
            if cx.model.game().controls.moves.is_empty() {
                let tip = "Add the four keys to this project's game file, to walk with the arrow keys or WASD";
                cx.out.on(
                    widgets::button(ui, Icon::Keyboard, "Add the keys").on_hover_text(tip),
                    SceneCommand::AddKeys,
                );
            }
            self.speech(ui, cx, live, game);
            self.action_menus(ui, cx, live, game);
        });
        journal::show(ui, game);
        crate::ide::conduct::of_others(ui, live);
        if cx.model.purpose() == PlayMode::Demonstrate {
            retake(ui, cx, game);
        }
    }

    fn speech(&mut self, ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView, game: &StageGame) {
        let (state, actor) = (&live.summary.state, game.actor());
        let current = match &self.listener {
            None => format!("{} (nearest)", game.stage().title(&self.listener(game))),
            Some(listener) if listener == actor => "Nobody: aloud".into(),
            Some(listener) => game.stage().title(listener),
        };
        widgets::field(ui, "Speak to", |ui, width| {
            let others = known(state, &[Kind::Character], |it| it.0.id != *actor).into_iter();
            let others = others.map(|(it, label)| (Some(it.0.id.clone()), label));
            let choices = others.chain([
                (None, "Whoever is nearest".into()),
                (Some(actor.clone()), "Nobody: aloud".into()),
            ]);
            if let Some(it) = widgets::menu(ui, "Speak to", &current, width, choices) {
                self.listener = it;
            }
        });
        let walks = self.is_typing && self.line.is_empty() && pass_keys_on(ui, cx);
        ui.horizontal(|ui| {
            let field = widgets::text_field(
                ui,
                "Line",
                &mut self.line,
                "Type a line, and press Enter",
                ui.available_width() - ROW - GAP * 1.5,
            );
            if std::mem::take(&mut self.addressed) {
                field.request_focus();
                field.scroll_to_me(None);
            }
            if walks {
                field.surrender_focus();
            }
            self.is_typing = field.has_focus();
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if (widgets::tool(ui, Icon::MessageCircle, "Speak").clicked() || entered)
                && !self.line.trim().is_empty()
            {
                let line = Action::new(actor, "Speak")
                    .with("to", self.listener(game))
                    .with("text", self.line.trim());
                // A line that is refused stays, to be corrected.
                if game.stage().check(&line).is_ok() {
                    self.line.clear();
                }
                // The letters of a next line would otherwise be taken for keys that walk.
                self.addressed = entered;
                ui.ctx().request_repaint();
                let is_speaking =
                    live.controller().doing(actor).is_some_and(|action| action.name == "Speak");
                cx.out.send(if is_speaking {
                    PlayCommand::Queue(line)
                } else {
                    PlayCommand::Give(line)
                });
            }
        });
    }

    fn action_menus(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        game: &StageGame,
    ) {
        let (state, actor) = (&live.summary.state, game.actor());
        let give = |name: &str, param: &str, value: Value| {
            cx.out.send(PlayCommand::Give(Action::new(actor, name).with(param, value)))
        };
        let is_held = |it: StageEntity<'_>| it.text("holder") == Some(actor);
        let is_there = |it: StageEntity<'_>| it.0.position.is_some() && it.0.id != *actor;
        let width = (ui.available_width() - GAP * 2.0) / 3.0;
        let menu =
            |ui: &mut Ui, name: &str, param: &str, things: Vec<(StageEntity<'_>, String)>| {
                let chosen = ui
                    .add_enabled_ui(!things.is_empty(), |ui| {
                        widgets::menu(ui, name, name, width, things)
                    })
                    .inner;
                let value = |it: StageEntity<'_>| {
                    if ["Walk", "Turn"].contains(&name) {
                        it.0.position.into()
                    } else {
                        it.0.id.clone().into()
                    }
                };
                if let Some(it) = chosen {
                    give(name, param, value(it));
                }
            };
        ui.horizontal(|ui| {
            menu(ui, "Walk", "to", known(state, &[Kind::Room, Kind::Character], is_there));
            menu(
                ui,
                "Turn",
                "toward",
                known(state, &Kind::ALL[1..], |it| {
                    is_there(it) && it.is("visible") && !is_held(it)
                }),
            );
            menu(ui, "Sit", "seat", known(state, &[Kind::Seat], |it| it.text("sitter").is_none()));
        });
        ui.horizontal(|ui| {
            menu(
                ui,
                "Take",
                "item",
                known(state, &[Kind::Prop], |it| is_there(it) && !is_held(it)),
            );
            menu(
                ui,
                "Use",
                "thing",
                known(state, &[Kind::Door, Kind::Container, Kind::Fixture, Kind::Prop], is_there),
            );
            menu(ui, "Strike", "target", known(state, &[Kind::Character], is_there));
        });
        if let Some(item) = self.gift(game, state) {
            ui.horizontal(|ui| {
                let width = (ui.available_width() - GAP) / 2.0;
                let held = known(state, &[Kind::Prop], is_held);
                widgets::menu(ui, "In hand", &game.stage().title(&item), width, held)
                    .inspect(|it| self.gift = Some(it.0.id.clone()));
                let here = state
                    .entity(actor)
                    .and_then(|it| StageEntity(it).text("room"))
                    .map(|room| (room.clone(), "the floor".into()));
                let takers =
                    known(state, &[Kind::Character, Kind::Container], is_there).into_iter();
                let takers =
                    here.into_iter().chain(takers.map(|(it, label)| (it.0.id.clone(), label)));
                if let Some(to) = widgets::menu(ui, "Give", "Give to", width, takers) {
                    cx.out.send(PlayCommand::Give(
                        Action::new(actor, "Give").with("item", item).with("to", to),
                    ));
                }
            });
        }
        ui.scope(|ui| {
            let spacing = ui.spacing_mut();
            (spacing.item_spacing, spacing.button_padding.x) = (egui::Vec2::splat(3.0), 2.0);
            let size = [(ui.available_width() - 12.0) / 5.0, ROW];
            for row in GESTURES.chunks(5) {
                ui.horizontal(|ui| {
                    for gesture in row {
                        let button = ui
                            .add_sized(size, Button::new(egui::RichText::new(*gesture).size(12.0)));
                        if button.accessible_name(format!("Animate {gesture}")).clicked() {
                            give("Animate", "gesture", (*gesture).into());
                        }
                    }
                });
            }
        });
    }
}

/// Has the game's own keys work while the empty field for a line has the keyboard. Says whether
/// the field is to give that up, since an arrow key was pressed.
fn pass_keys_on(ui: &Ui, cx: ViewContext<'_>) -> bool {
    ui.input_mut(|input| {
        if input.consume_key(Modifiers::COMMAND, Key::Z) {
            cx.out.send(PlayCommand::UndoOrder);
        }
        let is_text = |event: &Event| matches!(event, Event::Text(_));
        let is_only_space =
            input.events.iter().filter(|it| is_text(it)).all(|it| *it == Event::Text(" ".into()));
        if is_only_space && input.consume_key(Modifiers::NONE, Key::Space) {
            input.events.retain(|event| !is_text(event));
            cx.out.send(PlayCommand::TogglePause);
        }
        let arrows = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        arrows.into_iter().any(|key| input.key_pressed(key))
    })
}

fn retake(ui: &mut Ui, cx: ViewContext<'_>, game: &StageGame) {
    widgets::section(ui, "New take from this moment", |ui| {
        let stage = game.stage();
        let able = stage.characters().filter(|who| stage.is_able(*who)).map(|who| stage.id(who));
        let choices = able.map(|id: &Name| (id.clone(), stage.title(id)));
        if let Some(actor) = widgets::menu(
            ui,
            "New take as",
            "Keep this take, and go on as…",
            ui.available_width(),
            choices,
        ) {
            let before = setup::of_stage(cx.model.setup()).cloned().unwrap_or_default();
            let next = before.going_on_from(&cx.model.project, game, actor);
            cx.out.send(PlayCommand::Retake(setup::shared(next)));
        }
    });
}
