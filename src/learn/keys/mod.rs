//! Learning from keys and sticks.
//!
//! `controls` finds what each input does. Where the movement led to things, `lift` turns it into orders, and the rest of
//! the learner treats those like any others. Elsewhere each goal's keys are `folded` into one order for the time being,
//! and `reflex` then writes the rules that give them.

mod controls;
mod folded;
mod lift;
mod linear;
mod reflex;
mod track;

use std::borrow::Cow;

pub use lift::{Lifted, lift};
pub(super) use reflex::Reflexes;

use self::track::{Track, is_plain};
use crate::{
    game::{ActionType, Game, Name, controls::Skill},
    trace::Trace,
};

/// The game with all that these traces show of its controls, and with the skills to which their walking is lifted. What
/// it says itself is kept. A game that was played with orders comes back as it is.
pub fn with_controls(game: &Game, traces: &[&Trace]) -> Game {
    let Some(mut game) = controls::learned(game, traces) else { return game.clone() };
    let mut tracks: Vec<Track<'_>> =
        traces.iter().flat_map(|trace| Track::all(&game, trace)).collect();
    // Beside orders, only what is pressed as briefly as a key is one.
    let has_orders = tracks
        .iter()
        .flat_map(|it| &it.presses)
        .any(|it| game.action(&it.call.name).is_some_and(|it| !is_plain(it)));
    let is_key = |it: &&ActionType| {
        !has_orders || it.channel.is_some() || controls::is_brief(&tracks, |name| *name == it.name)
    };
    let keys: Vec<Name> = game
        .actions
        .iter()
        .filter(|it| is_plain(it))
        .filter(is_key)
        .map(|it| it.name.clone())
        .collect();
    tracks.retain(|track| lift::is_walked(&game, track));
    if let Some(walking) = lift::with_skills(&game, &tracks) {
        return walking;
    }
    for action in game.actions.iter_mut().filter(|action| keys.contains(&action.name)) {
        action.held.get_or_insert(true);
    }
    game
}

/// How the learner of orders is to see a game that has its controls, and its traces.
pub(super) struct Orders {
    pub game: Game,
    /// The action that stands for a stretch of keys.
    pub stand_in: Option<Name>,
}

impl Orders {
    pub fn of(game: &Game) -> Self {
        let mut game = game.clone();
        let walks =
            game.actions.iter().any(|action| matches!(action.skill, Some(Skill::Go { .. })));
        let stand_in = (!walks && game.actions.iter().any(ActionType::is_key)).then(|| {
            unused_name("Keys", |name| game.action(name).is_some() || game.goal(name).is_some())
        });
        game.actions.extend(
            stand_in.iter().map(|name| ActionType { name: name.clone(), ..ActionType::default() }),
        );
        Self { game, stand_in }
    }

    pub fn trace<'a>(&self, trace: &'a Trace) -> Cow<'a, Trace> {
        self.lifted(trace).map_or(Cow::Borrowed(trace), |lifted| Cow::Owned(lifted.trace))
    }

    pub fn lifted(&self, trace: &Trace) -> Option<Lifted> {
        match &self.stand_in {
            Some(stand_in) => folded::folded(&self.game, stand_in, trace),
            None => lift(&self.game, trace),
        }
    }
}

fn unused_name(wanted: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let mut names = std::iter::once(wanted.into())
        .chain((2..).map(|number| format!("{wanted}{number}").into()));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
