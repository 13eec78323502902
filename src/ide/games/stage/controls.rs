//! What clicks on the stage do.

use egui::{Key, Modifiers, PointerButton, Pos2, Ui};

use super::draw::StageEntity;
use crate::{
    game::{Action, Name, State},
    ide::{
        command::PlayCommand,
        context::ViewContext,
        games::Controls,
        picture::{Board, Drawing, to_pos2},
        play::{LiveView, board},
        theme::Tokens,
    },
    live::stage::StageGame,
    sandbox::stage::Kind,
};

#[derive(Default)]
pub struct StageControls {
    /// With `None`, whoever is nearest.
    pub(super) listener: Option<Name>,
    pub(super) line: String,
    /// The field for the line is to get the keyboard.
    pub(super) addressed: bool,
    /// That field had the keyboard in the last frame.
    pub(super) is_typing: bool,
    /// The prop to give. With `None`, the one in hand.
    pub(super) gift: Option<Name>,
    /// What a click would do where the pointer is.
    hint: Option<String>,
}

/// What a click means.
enum ClickAction {
    Act(Action),
    Address(Name),
}

impl StageControls {
    /// The chosen listener, or else the nearest character in the room, or else the actor itself.
    pub(super) fn listener(&self, game: &StageGame) -> Name {
        let stage = game.stage();
        let spot = |who| stage.drawn_position(who, 1.0).map_or(Pos2::ZERO, Pos2::from);
        let nearest = stage
            .company(game.who)
            .min_by_key(|other| (spot(*other) - spot(game.who)).length_sq() as u32);
        self.listener.clone().unwrap_or_else(|| stage.id(nearest.unwrap_or(game.who)).clone())
    }

    pub(super) fn gift(&self, game: &StageGame, state: &State) -> Option<Name> {
        let is_held = |id: &&Name| {
            state.entity(id).and_then(|it| StageEntity(it).text("holder")) == Some(game.actor())
        };
        self.gift
            .as_ref()
            .filter(is_held)
            .or(state.entity(game.actor()).and_then(|it| StageEntity(it).text("holding")))
            .cloned()
    }

    /// The left button does the plain thing, and the right one gives or turns.
    fn intent(
        &self,
        game: &StageGame,
        live: &LiveView,
        scene: &Drawing,
        aim: (Option<&Name>, Pos2),
        other: bool,
    ) -> ClickAction {
        let (stage, position, act) =
            (game.stage(), scene.position(aim.1), |name| Action::new(game.actor(), name));
        // Large furniture has a spot only at its middle.
        let covering = stage
            .scene()
            .piece_at(position.cell())
            .filter(|piece| piece.is_solid())
            .map(|piece| &piece.id);
        let thing = aim
            .0
            .or(covering)
            .and_then(|id| stage.entity(id))
            .map(|it| (it.id.clone(), StageEntity(it).kind()));
        let is_usable = |id: &Name| {
            stage
                .scene()
                .piece(id)
                .is_some_and(|it| it.purpose.is_some() || (it.kind.shuts() && !it.lidless))
        };
        ClickAction::Act(match (thing, other, self.gift(game, &live.summary.state)) {
            (Some((to, Some(Kind::Character | Kind::Container))), true, Some(item))
                if to != *game.actor() =>
            {
                act("Give").with("item", item).with("to", to)
            }
            (Some((id, Some(Kind::Prop))), true, _) => act("Use").with("thing", id),
            (_, true, _) => act("Turn").with("toward", position),
            (Some((id, Some(Kind::Character))), ..) => return ClickAction::Address(id),
            (Some((id, Some(Kind::Prop))), ..) => act("Take").with("item", id),
            (Some((id, Some(Kind::Seat))), ..) => act("Sit").with("seat", id),
            (Some((id, _)), ..) if is_usable(&id) => act("Use").with("thing", id),
            (Some((id, _)), ..) if aim.0.is_some() => {
                act("Walk").with("to", stage.entity(&id).and_then(|it| it.position))
            }
            _ => act("Walk").with("to", position),
        })
    }
}

impl ClickAction {
    fn words(&self, game: &StageGame) -> String {
        let called = |value: &crate::game::Value| value.as_text().map(|id| game.stage().called(id));
        match self {
            Self::Address(id) if id == game.actor() => "speak aloud".into(),
            Self::Address(id) => format!("speak to {}", game.stage().called(id)),
            Self::Act(action) => {
                let things: Vec<String> = action.args.values().iter().filter_map(called).collect();
                let verb =
                    if action.name == "Sit" { "sit on".into() } else { action.name.to_lowercase() };
                format!(
                    "{verb} {}",
                    if things.is_empty() { "there".into() } else { things.join(" to ") }
                )
            }
        }
    }
}

impl Controls for StageControls {
    fn point(
        &mut self,
        ui: &Ui,
        cx: ViewContext<'_>,
        live: &LiveView,
        board: &Board,
        scene: &mut Drawing,
    ) {
        let (Some(game), tokens) = (live.game_as::<StageGame>(), Tokens::of(ui)) else { return };
        if cx.has_keys && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)) {
            self.addressed = true;
            ui.ctx().request_repaint();
        }
        if let Some(click) = &board.click {
            match self.intent(
                game,
                live,
                scene,
                (click.entity.as_ref(), click.at),
                click.button == PointerButton::Secondary,
            ) {
                ClickAction::Act(action) if ui.input(|input| input.modifiers.shift) => {
                    cx.out.send(PlayCommand::Queue(action))
                }
                ClickAction::Act(action) => cx.out.send(PlayCommand::Give(action)),
                ClickAction::Address(id) => (self.listener, self.addressed) = (Some(id), true),
            }
            ui.ctx().request_repaint();
        }
        let hovered = board.hovered.as_ref().map(|(id, _)| id);
        let pointer = board.pointer.filter(|pointer| scene.bounds.contains(*pointer));
        let hint = pointer.map(|pointer| {
            let [left, right] = [false, true]
                .map(|other| self.intent(game, live, scene, (hovered, pointer), other).words(game));
            scene.brackets(
                hovered
                    .and_then(|id| scene.anchor_of(id))
                    .unwrap_or(to_pos2(scene.position(pointer))),
                tokens.keyword,
            );
            format!("Click to {left}. Right-click to {right}.")
        });
        if std::mem::replace(&mut self.hint, hint) != self.hint {
            ui.ctx().request_repaint();
        }
        // These marks would lie over the bubble.
        let is_silent = live
            .summary
            .state
            .entity(game.actor())
            .is_some_and(|it| StageEntity(it).text("saying").is_none());
        if let ([at, aims @ ..], true) =
            (&board::positions(scene, live, game.actor())[..], is_silent)
        {
            for aim in aims {
                scene.brackets(*aim, tokens.warning);
            }
            scene.pen(*at).polygon(
                &[[-0.2, -0.12], [0.2, -0.12], [0.0, 0.12]].map(|[x, y]| [x, y - 1.12]),
                tokens.accent,
            );
        }
    }

    fn panel(&mut self, ui: &mut Ui, cx: ViewContext<'_>, live: &LiveView) {
        if let Some(game) = live.game_as::<StageGame>() {
            self.sections(ui, cx, live, game);
        }
    }

    fn prompt(&self, live: &LiveView) -> String {
        let hint = self
            .hint
            .as_deref()
            .unwrap_or("Click a place to go there, a thing to use it, or someone to speak.");
        if live.paused { format!("Paused: Space plays. {hint}") } else { hint.into() }
    }
}
