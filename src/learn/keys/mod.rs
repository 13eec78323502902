//! Learning from keys and sticks.
//!
//! `controls` finds what each input does. If the movement led to things, `lift` turns it into
//! orders, which the rest of the learner treats like any others. Otherwise each goal's keys are
//! `folded` into one placeholder order, which `reflex` later replaces by rules that give the keys.

mod controls;
mod folded;
mod lift;
mod linear;
mod reflex;
mod track;

use std::borrow::Cow;

pub use controls::rounded;
pub use lift::{Lifted, lift};
pub(super) use reflex::Reflexes;

use self::track::{Track, is_plain};
use crate::{
    game::{ActionType, Game, Name, controls::Skill},
    trace::Trace,
};

/// The game with the controls that these traces show, and with the skills to which their walking is
/// lifted. Controls that the game declares are kept. A game that was played with orders is returned
/// unchanged.
pub fn with_controls(game: &Game, traces: &[&Trace]) -> Game {
    let Some(mut game) = controls::learned(game, traces) else { return game.clone() };
    let mut tracks: Vec<Track<'_>> =
        traces.iter().flat_map(|trace| Track::all(&game, trace)).collect();
    // In a game that also has orders, an action is a key only if it is pressed as briefly as one.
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

/// Presents a game with controls, and its traces, as if it were played with orders.
pub(super) struct OrderView {
    pub game: Game,
    /// The placeholder action that stands for a stretch of keys.
    pub placeholder: Option<Name>,
}

impl OrderView {
    pub fn of(game: &Game) -> Self {
        let mut game = game.clone();
        let placeholder = needs_reflexes(&game).then(|| {
            unused_name("Keys", |name| game.action(name).is_some() || game.goal(name).is_some())
        });
        game.actions.extend(
            placeholder
                .iter()
                .map(|name| ActionType { name: name.clone(), ..ActionType::default() }),
        );
        Self { game, placeholder }
    }

    pub fn trace<'a>(&self, trace: &'a Trace) -> Cow<'a, Trace> {
        self.lifted(trace)
            .map_or(Cow::Borrowed(trace), |it| Cow::Owned(it.into_lesson(&self.game, trace)))
    }

    pub fn lifted(&self, trace: &Trace) -> Option<Lifted> {
        match &self.placeholder {
            Some(placeholder) => folded::folded(&self.game, placeholder, trace),
            None => lift(&self.game, trace),
        }
    }
}

/// Whether the game has a skill that walks an actor to something.
fn can_walk(game: &Game) -> bool {
    game.actions.iter().any(|action| matches!(action.skill, Some(Skill::Go { .. })))
}

/// Whether the game has keys and no walking skill, so that its keys are learned as reflexes.
pub(super) fn needs_reflexes(game: &Game) -> bool {
    !can_walk(game) && game.actions.iter().any(ActionType::is_key)
}

/// `wanted`, or if that is taken, `wanted` with the first free number after it.
fn unused_name(wanted: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let mut names = std::iter::once(wanted.into())
        .chain((2..).map(|number| format!("{wanted}{number}").into()));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
