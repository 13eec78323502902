//! Chooses the inputs whose effect agrees best with a direction.

use super::Inputs;
use crate::{
    game::{
        Call, Context, Name, ParamType, Value,
        controls::{Combination, Movement, Vector},
    },
    planner::compiled::CompiledLibrary,
};

/// A pull that is weaker than this along every input is nearer to standing still than to full
/// speed.
const LEAST_PULL: f64 = 0.5;
/// A heading that is off by less than this many degrees is not worth a turn.
const STRAIGHT_ENOUGH: f64 = 4.0;
/// A stick is not moved by less than this.
const LEAST_STICK_MOVE: f64 = 0.01;

/// `order` has the arguments that are passed on as they are.
pub(super) fn inputs(
    library: &CompiledLibrary,
    context: &Context<'_>,
    pull: Vector,
    order: Option<&Call>,
) -> Inputs {
    let controls = &context.game.controls;
    let heading = context.actor.and_then(|actor| controls.heading_of(actor));
    let is_relative = controls.moves.iter().any(|it| it.relative);
    let own_pull = if is_relative {
        heading.map_or(Vector::ZERO, |heading| pull.rotated(-heading))
    } else {
        pull
    };
    let score = |it: &Combination| {
        if it.direction == Vector::ZERO { LEAST_PULL } else { it.direction.dot(own_pull) }
    };
    let best = library.combinations.iter().rev().max_by(|a, b| score(a).total_cmp(&score(b)));

    let mut builder = InputBuilder { library, order, inputs: Inputs::new() };
    for input in best.iter().flat_map(|best| &best.moves).map(|index| &controls.moves[*index]) {
        builder.add(input, input.value.clone());
    }
    let off = if pull.length() < LEAST_PULL { 0.0 } else { own_pull.degrees() };
    for axis in controls.moves.iter().filter(|it| it.is_axis()) {
        let along = axis.direction(heading);
        let value = match axis.turn {
            0.0 => along.dot(pull) / (along.dot(along) * pull.length().max(1.0)),
            turn => off / turn,
        };
        builder.add(
            axis,
            Some(if value.is_finite() { (value * 1e3).round() / 1e3 } else { 0.0 }.into()),
        );
    }
    let helps = |it: &&Movement| {
        !it.is_axis()
            && it.turn * off > 0.0
            && off.abs() > (0.6 * it.turn.abs()).max(STRAIGHT_ENOUGH)
    };
    if let Some(turn) = controls.moves.iter().find(helps).filter(|_| is_relative) {
        builder.add(turn, turn.value.clone());
    }
    builder.inputs
}

/// Keeps the inputs that the game has been `told`, where the new ones hardly differ. On a straight
/// course the stick would otherwise be given again in most ticks, to mend its own rounding.
pub(super) fn hold_steady(inputs: &mut Inputs, told: &[Call]) {
    let is_near = |(a, b): (&Value, &Value)| match a.as_number().zip(b.as_number()) {
        Some((a, b)) => (a - b).abs() < LEAST_STICK_MOVE,
        None => a == b,
    };
    for new in inputs {
        let old = told.iter().find(|old| old.name == new.name);
        if let Some(old) = old.filter(|old| old.args.iter().zip(&new.args).all(is_near)) {
            new.args.clone_from(&old.args);
        }
    }
}

/// The call that gives one move by itself.
pub(super) fn call_for(library: &CompiledLibrary, input: &Movement) -> Inputs {
    let mut builder = InputBuilder { library, order: None, inputs: Inputs::new() };
    builder.add(input, input.value.clone());
    builder.inputs
}

struct InputBuilder<'a> {
    library: &'a CompiledLibrary,
    order: Option<&'a Call>,
    inputs: Inputs,
}

impl InputBuilder<'_> {
    fn add(&mut self, input: &Movement, value: Option<Value>) {
        let Some(action) = self.library.action(&input.action) else { return };
        if self.inputs.iter().all(|call| call.name != action.name) {
            let args = action
                .params
                .iter()
                .map(|param| self.default_argument(&action.name, &param.name, param.kind))
                .collect();
            self.inputs.push(Call::new(&action.name, args));
        }
        let index =
            action.params.iter().position(|param| Some(&param.name) == input.param.as_ref());
        let call = self.inputs.iter_mut().find(|call| call.name == action.name);
        if let (Some(index), Some(call), Some(value)) = (index, call, value) {
            let [least, most] = action.params[index].range.unwrap_or([-1.0, 1.0]);
            let within = value
                .as_number()
                .filter(|_| input.is_axis())
                .map(|it| it.max(least).min(most).into());
            call.args[index] = within.unwrap_or(value);
        }
    }

    /// A parameter's value where no move sets it: the order's own, or else one that does nothing.
    fn default_argument(&self, action: &Name, param: &Name, kind: ParamType) -> Value {
        let passed_on = self.order.and_then(|order| {
            let params = &self.library.action(&order.name)?.params;
            order.args.get(params.iter().skip(1).position(|own| own.name == *param)? + 1).cloned()
        });
        let is_idle = |it: &&Movement| {
            (&it.action, it.param.as_ref()) == (action, Some(param))
                && it.by == [0.0; 2]
                && it.turn == 0.0
        };
        let idle = || self.library.source.game.controls.moves.iter().find(is_idle)?.value.clone();
        passed_on.or_else(idle).unwrap_or_else(|| match kind {
            ParamType::Boolean => false.into(),
            ParamType::Number => 0.into(),
            _ => "".into(),
        })
    }
}
