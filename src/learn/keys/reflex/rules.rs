//! The rules for one kind of actor: which key on each channel, which value for each parameter, and
//! whether the keys that move it are better read as steering.

use super::{
    ReflexFrame,
    features::{FeatureBuilder, ReflexFeature},
    search::ChoiceRow,
};
use crate::{
    game::{
        ActionType, Call, Expr, Game, Name, Value,
        controls::{Movement, Vector},
        workers::{DynWorkers, Workers},
    },
    learn::{
        commonest, distinct, grouped,
        keys::controls::{amount_in, few_values},
        share,
    },
};

/// Giving no input is an option only if it has this share of the frames. Less is put down to late
/// or slipped presses.
const IDLE: f64 = 0.04;
pub(super) const AHEAD: Vector = Vector { x: 1.0, y: 0.0 };

/// A standing rule. Steering has the name of the action whose other parameters it passes on, if
/// there is one.
pub(super) struct ReflexRule {
    pub action: Option<Name>,
    pub steers: bool,
    pub guard: Option<Expr>,
    pub args: Vec<Expr>,
}

/// One output of a controller, which is chosen in every frame and learned separately.
#[derive(Clone, PartialEq)]
enum ControlOutput<'a> {
    /// One of these keys of a channel, or none of them.
    Key(Vec<&'a ActionType>),
    Argument(&'a ActionType, usize),
    Direction,
}

/// What was learned for one output, with its total cost in bits.
pub(super) struct LearnedOutput {
    pub bits: f64,
    /// For keys, the name of each that is ever given, with its guard, most urgent first.
    pub keys: Vec<(Name, Option<Expr>)>,
    /// For anything else, its value.
    pub value: Option<Expr>,
}

/// Learns the outputs of one kind of actor from its frames and their features.
pub(super) struct ReflexLearner<'a> {
    pub workers: &'a DynWorkers<'a>,
    pub game: &'a Game,
    pub frames: &'a [ReflexFrame<'a>],
    pub numbers: Vec<ReflexFeature>,
    pub gates: Vec<ReflexFeature>,
    pub steering_terms: Vec<ReflexFeature>,
}

pub(super) fn learn(
    game: &Game,
    frames: &[ReflexFrame<'_>],
    workers: &DynWorkers<'_>,
) -> Vec<ReflexRule> {
    let is_shown = |action: &&ActionType| {
        action.is_key() && frames.iter().any(|it| it.call(&action.name).is_some())
    };
    let keys: Vec<&ActionType> = game.actions.iter().filter(is_shown).collect();
    let (plain, steered) = (outputs(&keys, &[]), steering(game, &keys, frames));
    let features = FeatureBuilder::new(game, frames);
    let numbers = features.numbers();
    let steering_terms = if steered.is_some() { features.steering_terms() } else { Vec::new() };
    let learner = ReflexLearner {
        workers,
        game,
        frames,
        gates: features.gates(&numbers),
        numbers,
        steering_terms,
    };

    let all = distinct(plain.iter().chain(steered.iter().flatten()));
    let learned = workers.map(all.len(), |index| learner.learn_output(all[index]));
    let of = |output: &ControlOutput<'_>| {
        all.iter().position(|it| *it == output).map(|index| &learned[index])
    };
    let bits = |outputs: &[ControlOutput<'_>]| {
        outputs.iter().filter_map(of).map(|it| it.bits).sum::<f64>()
    };
    let outputs = steered.as_ref().filter(|steered| bits(steered) < bits(&plain)).unwrap_or(&plain);

    let args = |action: &ActionType| -> Vec<Expr> {
        let own = (0..action.params.len())
            .map(|index| ControlOutput::Argument(action, index))
            .filter(|it| outputs.contains(it));
        own.filter_map(|output| of(&output)?.value.clone()).collect()
    };
    let given = outputs.iter().filter_map(of).flat_map(|learned| &learned.keys);
    let rule = |(name, guard): &(Name, Option<Expr>)| {
        Some(ReflexRule {
            action: Some(name.clone()),
            steers: false,
            guard: guard.clone(),
            args: args(game.action(name)?),
        })
    };
    let mut rules: Vec<ReflexRule> = given.filter_map(rule).collect();
    if let Some(pull) = of(&ControlOutput::Direction)
        .and_then(|it| it.value.clone())
        .filter(|_| outputs.contains(&ControlOutput::Direction))
    {
        let host = keys.iter().find(|key| is_moving(game, key) && !args(key).is_empty());
        let args = [pull].into_iter().chain(host.into_iter().flat_map(|key| args(key))).collect();
        rules.push(ReflexRule {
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

/// The outputs for these keys, except those that the `steered` moves cover.
fn outputs<'a>(keys: &[&'a ActionType], steered: &[Movement]) -> Vec<ControlOutput<'a>> {
    let unsteered = keys.iter().filter(|key| steered.iter().all(|it| it.action != key.name));
    let channels = grouped(unsteered.map(|key| (&key.channel, *key)))
        .into_iter()
        .map(|(_, own)| ControlOutput::Key(own));
    let arguments = keys.iter().flat_map(|key| {
        let is_steered = |name: &Name| {
            steered.iter().any(|it| it.action == key.name && it.param.as_ref() == Some(name))
        };
        (0..key.params.len())
            .filter(move |it| !is_steered(&key.params[*it].name))
            .map(|index| ControlOutput::Argument(key, index))
    });
    channels.chain(arguments).collect()
}

/// The outputs if movement is learned as steering. `None` unless the demonstrator went in all
/// directions, in the world's frame. Along one line, always onward, or by turning, a sum of numbers
/// does as well.
fn steering<'a>(
    game: &Game,
    keys: &[&'a ActionType],
    frames: &[ReflexFrame<'_>],
) -> Option<Vec<ControlOutput<'a>>> {
    let moves = &game.controls.moves;
    let mut ways: Vec<Vector> = frames.iter().map(|frame| frame.way(moves)).collect();
    ways.retain(|way| *way != Vector::ZERO);
    ways.dedup();
    let is_flat = ways.iter().any(|a| ways.iter().any(|b| a.cross(*b).abs() > 0.5))
        && ways.iter().all(|a| ways.iter().any(|b| a.dot(*b) < 0.0));
    let is_mixed = moves.iter().any(Movement::is_axis) && !moves.iter().all(Movement::is_axis);
    (is_flat && !is_mixed && moves.iter().all(|it| !it.relative && it.turn == 0.0))
        .then(|| outputs(keys, moves).into_iter().chain([ControlOutput::Direction]).collect())
}

impl ReflexFrame<'_> {
    /// The direction in which its inputs push, as a unit vector or zero.
    pub fn way(&self, moves: &[Movement]) -> Vector {
        let push = |it: &Movement| Vector::from(it.by) * amount_in(it, self.track, self.entry);
        moves.iter().map(push).sum::<Vector>().unit()
    }

    pub fn call(&self, action: &Name) -> Option<&Call> {
        self.track.held(self.entry).map(|press| &press.call).find(|call| call.name == *action)
    }
}

impl<'a> ReflexLearner<'a> {
    fn learn_output(&'a self, output: &ControlOutput<'_>) -> LearnedOutput {
        match output {
            ControlOutput::Key(keys) => self.key(keys),
            ControlOutput::Direction if self.game.controls.moves.iter().any(Movement::is_axis) => {
                self.stick()
            }
            ControlOutput::Direction => self.direction(),
            ControlOutput::Argument(action, index) => {
                let values: Vec<Option<&Value>> = self
                    .frames
                    .iter()
                    .map(|it| Some(&it.call(&action.name)?.args[*index]))
                    .collect();
                let shown = || values.iter().flatten().copied();
                match few_values(shown()) {
                    None if shown().all(|value| value.as_number().is_some()) => {
                        self.number(action, *index)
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
    pub fn rows(&self, chosen: impl Fn(usize) -> Option<usize>) -> Vec<ChoiceRow> {
        let chosen =
            |frame: usize| if self.frames[frame].weight > 0.0 { chosen(frame) } else { None };
        let chosen: Vec<Option<usize>> = (0..self.frames.len()).map(chosen).collect();
        let previous =
            |frame: usize| chosen[frame.checked_sub(1)?].filter(|_| self.frames[frame].before > 0);
        (0..chosen.len())
            .filter_map(|frame| {
                Some(ChoiceRow {
                    frame,
                    chosen: chosen[frame]?,
                    previous: previous(frame),
                    axis: AHEAD,
                })
            })
            .collect()
    }
}
