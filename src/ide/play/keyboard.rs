//! Walking an actor with the arrow keys or WASD, in any game whose moves are known.

use egui::{Event, Key, Ui};

use super::{LiveView, PlayCommand};
use crate::{
    game::{Action, Call, Game, Name, Param, ParamType, Value, controls::Movement},
    ide::context::ViewContext,
};

/// A direction on the board.
type Direction = [f64; 2];

const WAYS: [([Key; 2], Direction); 4] = [
    ([Key::ArrowUp, Key::W], [0.0, -1.0]),
    ([Key::ArrowDown, Key::S], [0.0, 1.0]),
    ([Key::ArrowLeft, Key::A], [-1.0, 0.0]),
    ([Key::ArrowRight, Key::D], [1.0, 0.0]),
];

#[derive(Default)]
pub struct Keyboard {
    /// The latest counts, and comes last.
    down: Vec<Key>,
    /// What the game was last told is down.
    pressed: Option<Action>,
}

impl Keyboard {
    /// Sends the presses and releases of this frame.
    pub fn read(&mut self, ui: &Ui, cx: ViewContext<'_>, live: &LiveView) {
        let actor = live.walker().filter(|_| cx.has_keys);
        let action = |key: Key| {
            let (_, way) = WAYS.iter().find(|(keys, _)| keys.contains(&key))?;
            live.key_toward(actor.as_ref()?, *way)
        };
        ui.input(|input| {
            // In their order, since a tap may begin and end within one frame.
            for event in &input.events {
                let Event::Key { key, pressed, repeat: false, modifiers, .. } = event else {
                    continue;
                };
                self.down.retain(|down| down != key);
                let is_plain = !modifiers.command && !modifiers.alt;
                self.down.extend((*pressed && is_plain && action(*key).is_some()).then_some(*key));
                self.send(cx, self.down.last().and_then(|key| action(*key)));
            }
            // A release is missed while another window or workspace has the keyboard.
            self.down.retain(|key| input.key_down(*key));
        });
        self.send(cx, self.down.last().and_then(|key| action(*key)));
    }

    fn send(&mut self, cx: ViewContext<'_>, key: Option<Action>) {
        if key == self.pressed {
            return;
        }
        let before = std::mem::replace(&mut self.pressed, key.clone());
        if let Some(before) = before {
            cx.out.send(PlayCommand::Release(before.actor));
        }
        if let Some(key) = key {
            cx.out.send(PlayCommand::Press(key));
        }
    }
}

impl LiveView {
    /// The actor that the keys walk just now, if they walk any.
    pub fn walker(&self) -> Option<Name> {
        if self.take.is_none() || self.moves().next().is_none() {
            return None;
        }
        let (own, selected) = (self.game().actors(), self.controls.borrow().selected());
        let only = own.first().filter(|_| own.len() == 1);
        selected.iter().find(|actor| own.contains(actor)).or(only).cloned()
    }

    /// Whether the arrow keys are for walking. One is often still down when the game ends.
    pub fn takes_arrows(&self) -> bool {
        self.walker().is_some() || (self.ending().is_some() && self.moves().next().is_some())
    }

    /// Those that the game states, and then those that the library has learned.
    fn moves(&self) -> impl Iterator<Item = &Movement> {
        let game = self.controller().definition();
        let learned = self
            .controller()
            .planner()
            .into_iter()
            .flat_map(|planner| &planner.library().game.controls.moves);
        game.controls.moves.iter().chain(learned).filter(|it| game.action(&it.action).is_some())
    }

    fn key_toward(&self, actor: &Name, way: Direction) -> Option<Action> {
        let fits = |input: &Movement| {
            let agreement = agreement(input, way);
            (agreement > 0.9 || (input.is_axis() && agreement < -0.9)).then_some(agreement.signum())
        };
        let (input, sign) = self.moves().find_map(|input| Some((input, fits(input)?)))?;
        action_for(self.controller().definition(), actor, input, sign)
    }
}

/// How far a move goes one way, from -1 to 1. In the actor's own frame, up is ahead, and left and
/// right turn.
fn agreement(input: &Movement, [across, down]: Direction) -> f64 {
    let ([x, y], length) = (input.by, input.by[0].hypot(input.by[1]));
    match input.relative {
        _ if input.turn != 0.0 => across * input.turn.signum(),
        _ if length == 0.0 => 0.0,
        true => (y * across - x * down) / length,
        false => (x * across + y * down) / length,
    }
}

/// An axis is pushed all the way, and the action's other parameters are at rest. `None` if one has
/// no such value.
fn action_for(game: &Game, actor: &Name, input: &Movement, sign: f64) -> Option<Action> {
    let value = |param: &Param| -> Option<Value> {
        let farthest =
            param.range.map_or(sign, |[least, most]| if sign < 0.0 { least } else { most });
        match param.kind {
            _ if input.param.as_ref() == Some(&param.name) => {
                input.value.clone().or(Some(farthest.into()))
            }
            ParamType::Number => Some(0.into()),
            ParamType::Boolean => Some(false.into()),
            _ => param.choices.first().cloned().map(Value::Text),
        }
    };
    let args = game.action(&input.action)?.params.iter().map(value).collect::<Option<_>>()?;
    Some(game.action_for(actor, &Call::new(&input.action, args)))
}
