//! The rules for one kind of actor: which key on each channel, which value for each parameter, and whether the keys that
//! move it are better read as steering.

use super::{
    Frame,
    features::{Feature, Features},
    search::Row,
};
use crate::{
    game::{
        ActionType, Call, Expr, Game, Name, Value,
        controls::{Movement, Vector},
        workers::{Shared, Workers},
    },
    learn::{commonest, distinct, grouped, keys::controls::few_values, share},
};

/// To give no input is an option only where it was taken this often. Less is a hand that was late or slipped.
const IDLE: f64 = 0.04;
pub(super) const AHEAD: Vector = Vector { x: 1.0, y: 0.0 };

/// A standing rule. Steering has the name of the action whose other parameters it passes on, if there is one.
pub(super) struct Rule {
    pub action: Option<Name>,
    pub steers: bool,
    pub guard: Option<Expr>,
    pub args: Vec<Expr>,
}

/// What is chosen in each frame.
#[derive(Clone, PartialEq)]
enum Matter<'a> {
    /// One of these keys of a channel, or none of them.
    Key(Vec<&'a ActionType>),
    Argument(&'a ActionType, usize),
    Direction,
}

/// A matter as it was settled.
pub(super) struct Settled {
    pub bits: f64,
    /// For keys, the name of each that is ever given, with its guard, most urgent first.
    pub keys: Vec<(Name, Option<Expr>)>,
    /// For anything else, its value.
    pub value: Option<Expr>,
}

/// One kind of actor's frames, with their features.
pub(super) struct Lesson<'a> {
    pub workers: &'a Shared<'a>,
    pub game: &'a Game,
    pub frames: &'a [Frame<'a>],
    pub numbers: Vec<Feature>,
    pub gates: Vec<Feature>,
    pub pulls: Vec<Feature>,
}

pub(super) fn learn(game: &Game, frames: &[Frame<'_>], workers: &Shared<'_>) -> Vec<Rule> {
    let is_shown = |action: &&ActionType| {
        action.is_key() && frames.iter().any(|it| it.call(&action.name).is_some())
    };
    let keys: Vec<&ActionType> = game.actions.iter().filter(is_shown).collect();
    let (plain, steered) = (matters(&keys, &[]), steering(game, &keys));
    let features = Features::new(game, frames);
    let numbers = features.numbers();
    let pulls = if steered.is_some() { features.pulls() } else { Vec::new() };
    let lesson = Lesson { workers, game, frames, gates: features.gates(&numbers), numbers, pulls };

    let all = distinct(plain.iter().chain(steered.iter().flatten()));
    let settled = workers.map(all.len(), |place| lesson.settle(all[place]));
    let of =
        |matter: &Matter<'_>| all.iter().position(|it| *it == matter).map(|place| &settled[place]);
    let bits =
        |matters: &[Matter<'_>]| matters.iter().filter_map(of).map(|it| it.bits).sum::<f64>();
    let matters = steered.as_ref().filter(|steered| bits(steered) < bits(&plain)).unwrap_or(&plain);

    let args = |action: &ActionType| -> Vec<Expr> {
        let own = (0..action.params.len())
            .map(|place| Matter::Argument(action, place))
            .filter(|it| matters.contains(it));
        own.filter_map(|matter| of(&matter)?.value.clone()).collect()
    };
    let given = matters.iter().filter_map(of).flat_map(|settled| &settled.keys);
    let rule = |(name, guard): &(Name, Option<Expr>)| {
        Some(Rule {
            action: Some(name.clone()),
            steers: false,
            guard: guard.clone(),
            args: args(game.action(name)?),
        })
    };
    let mut rules: Vec<Rule> = given.filter_map(rule).collect();
    if let Some(pull) = of(&Matter::Direction)
        .and_then(|it| it.value.clone())
        .filter(|_| matters.contains(&Matter::Direction))
    {
        let host = keys.iter().find(|key| is_moving(game, key) && !args(key).is_empty());
        let args = [pull].into_iter().chain(host.into_iter().flat_map(|key| args(key))).collect();
        rules.push(Rule {
            action: host.map(|key| key.name.clone()),
            steers: true,
            guard: None,
            args,
        });
    }
    rules
}

fn is_moving(game: &Game, action: &ActionType) -> bool {
    game.controls.moves.iter().any(|it| it.action == action.name)
}

/// All that is chosen about these keys, but for what these moves settle.
fn matters<'a>(keys: &[&'a ActionType], steered: &[Movement]) -> Vec<Matter<'a>> {
    let unsteered = keys.iter().filter(|key| steered.iter().all(|it| it.action != key.name));
    let channels = grouped(unsteered.map(|key| (&key.channel, *key)))
        .into_iter()
        .map(|(_, own)| Matter::Key(own));
    let arguments = keys.iter().flat_map(|key| {
        let is_steered = |name: &Name| {
            steered.iter().any(|it| it.action == key.name && it.param.as_ref() == Some(name))
        };
        (0..key.params.len())
            .filter(move |it| !is_steered(&key.params[*it].name))
            .map(|place| Matter::Argument(key, place))
    });
    channels.chain(arguments).collect()
}

/// `None` unless the moves go all ways, in the world's frame. Along one line, or by turning, a sum of numbers says as much.
fn steering<'a>(game: &Game, keys: &[&'a ActionType]) -> Option<Vec<Matter<'a>>> {
    let moves = &game.controls.moves;
    let ways = || {
        moves
            .iter()
            .filter(|it| keys.iter().any(|key| key.name == it.action))
            .map(|it| Vector::from(it.by))
    };
    let is_flat = ways().any(|a| ways().any(|b| a.cross(b).abs() > 0.5));
    let is_mixed = moves.iter().any(Movement::is_axis) && !moves.iter().all(Movement::is_axis);
    (is_flat && !is_mixed && moves.iter().all(|it| !it.relative && it.turn == 0.0))
        .then(|| matters(keys, moves).into_iter().chain([Matter::Direction]).collect())
}

impl Frame<'_> {
    pub fn call(&self, action: &Name) -> Option<&Call> {
        self.track.held(self.entry).map(|press| &press.call).find(|call| call.name == *action)
    }
}

impl<'a> Lesson<'a> {
    fn settle(&'a self, matter: &Matter<'_>) -> Settled {
        match matter {
            Matter::Key(keys) => self.key(keys),
            Matter::Direction if self.game.controls.moves.iter().any(Movement::is_axis) => {
                self.stick()
            }
            Matter::Direction => self.direction(),
            Matter::Argument(action, place) => {
                let values: Vec<Option<&Value>> = self
                    .frames
                    .iter()
                    .map(|it| Some(&it.call(&action.name)?.args[*place]))
                    .collect();
                let shown = || values.iter().flatten().copied();
                match few_values(shown()) {
                    None if shown().all(|value| value.as_number().is_some()) => {
                        self.number(action, *place)
                    }
                    few => self.value(
                        &values,
                        few.unwrap_or_else(|| {
                            commonest(shown().take(500)).into_iter().cloned().collect()
                        }),
                    ),
                }
            }
        }
    }

    pub fn is_usual(&self, is_idle: impl Fn(usize) -> bool) -> bool {
        share((0..self.frames.len()).filter(|frame| self.frames[*frame].weight > 0.0), is_idle)
            >= IDLE
    }

    /// A row for each frame in which one of the options was chosen.
    pub fn rows(&self, chosen: impl Fn(usize) -> Option<usize>) -> Vec<Row> {
        let chosen =
            |frame: usize| if self.frames[frame].weight > 0.0 { chosen(frame) } else { None };
        let chosen: Vec<Option<usize>> = (0..self.frames.len()).map(chosen).collect();
        let previous =
            |frame: usize| chosen[frame.checked_sub(1)?].filter(|_| self.frames[frame].before > 0);
        (0..chosen.len())
            .filter_map(|frame| {
                Some(Row { frame, chosen: chosen[frame]?, previous: previous(frame), axis: AHEAD })
            })
            .collect()
    }
}
