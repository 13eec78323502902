//! Fits a step to the state at hand, just before it starts.

use super::{act::Turn, tree::Node, world::World};
use crate::{
    game::{Call, Context, Entity, Expr, Param, ParamType, Value, expr::Datum},
    library::{Step, Task},
};

pub(super) struct Adapted {
    pub call: Call,
    /// From the actor to what it acts on.
    pub distance: f64,
}

/// Why a step does not start. Where actors differ, the last of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hindrance {
    /// Its guard does not hold.
    Unwanted,
    /// Its descriptions pick out nothing.
    Lacking,
    /// The game does not allow it just now.
    Hindered,
    /// Its purpose already holds.
    Needless,
}

impl<'a> World<'a> {
    pub fn adapt(
        &self,
        node: &Node,
        turn: Turn<'a>,
        actor: Option<&'a Entity>,
        luck: u64,
    ) -> Result<Adapted, Hindrance> {
        let step = turn.step;
        let context =
            Context { luck, ..if actor.is_some() { self.context(node, actor) } else { self.own_context(node) } };
        let guards_choice = turn.play.guards_choice[turn.place];
        let wanted = |context: &Context<'_>| step.guard.as_ref().is_none_or(|guard| context.holds(guard));
        if !guards_choice && !wanted(&context) {
            return Err(Hindrance::Unwanted);
        }
        let params = step.task.params(self.game).ok_or(Hindrance::Lacking)?;
        let lack = || if guards_choice && !wanted(&context) { Hindrance::Unwanted } else { Hindrance::Lacking };
        let call = self.arguments(&context, step, params, actor).ok_or_else(lack)?;
        let context = Context { chosen: Param::chosen(params, &call.args), ..context };
        if step.unless.as_ref().is_some_and(|purpose| context.holds(purpose)) || is_met(&context, step, &call) {
            return Err(Hindrance::Needless);
        }
        if guards_choice && !wanted(&context) {
            return Err(Hindrance::Unwanted);
        }
        let id = actor.map(|actor| &actor.id);
        let barred = matches!(step.task, Task::Action(_)) && !(context.allows(&call) && self.can_pay(&context, &call));
        if barred || self.shunned.keeps_failing(id, &call) {
            return Err(Hindrance::Hindered);
        }
        let there = context.chosen.and_then(|chosen| context.position(&chosen.into()));
        let distance =
            actor.and_then(|actor| actor.position).zip(there).map_or(0.0, |(a, b)| context.metric.between(a, b));
        Ok(Adapted { call, distance })
    }

    /// Whether the reasons for which a running job was started still hold.
    pub fn still_wanted(&self, node: &Node, turn: Turn<'a>, actor: &'a Entity, call: &Call) -> bool {
        let params = turn.step.task.params(self.game).unwrap_or_default();
        let context = Context { chosen: Param::chosen(params, &call.args), ..self.context(node, Some(actor)) };
        let still_fits = |description: &Expr, value: &Value| match (description, context.entity(&value.into())) {
            (Expr::Pick(pick), Some(entity)) => pick.filter.iter().all(|it| context.eval_on(it, entity).holds()),
            (Expr::Pick(_), None) => false,
            _ => true,
        };
        turn.step.guard.iter().all(|guard| context.holds(guard))
            && turn.step.args.iter().zip(&call.args).all(|(arg, value)| still_fits(&arg.description, value))
    }

    pub fn arguments(
        &self,
        context: &Context<'_>,
        step: &Step,
        params: &[Param],
        actor: Option<&Entity>,
    ) -> Option<Call> {
        let name = match &step.task {
            Task::Action(name) | Task::Goal(name) => name.clone(),
            Task::Wait(_) => step.task.name().into(),
        };
        let mut call = Call::new(name, Vec::with_capacity(params.len()));
        for (arg, param) in step.args.iter().zip(params) {
            let context = &Context { chosen: Param::chosen(params, &call.args), ..*context };
            let datum = match &arg.description {
                Expr::Pick(pick) if param.kind == ParamType::Entity => {
                    // With one parameter, a candidate is the whole call, and one that would come to nothing is passed over.
                    let useful = |entity: &Entity| {
                        let call = Call::new(&call.name, vec![entity.id.clone().into()]);
                        params.len() > 1
                            || if step.task.goal().is_some() {
                                !is_met(context, step, &call)
                            } else {
                                context.allows(&call)
                            }
                    };
                    let id = actor.map(|actor| &actor.id);
                    let failed =
                        |entity: &Entity| self.shunned.lately(id, &call.name).any(|it| it.mentions(&entity.id));
                    let best = context.pick(pick, |entity| useful(entity) && !failed(entity));
                    Datum::Entity(best.or_else(|| context.pick(pick, |entity| failed(entity) && useful(entity)))?)
                }
                description => context.eval(description),
            };
            let value = context.argument(param.kind, &datum)?;
            call.args.push(value);
        }
        Some(call)
    }

    fn can_pay(&self, context: &Context<'_>, action: &Call) -> bool {
        let Some((stock, amount)) = context.cost(action) else { return true };
        let spent: f64 = self.spent.iter().filter(|(name, _)| name == stock).map(|(_, amount)| amount).sum();
        let left = self.state.globals().value(stock).and_then(Value::as_number).unwrap_or(0.0) - spent;
        amount <= left || context.actor.is_some_and(|actor| self.shared.crew.is_under_way(&actor.id, action))
    }
}

fn is_met(context: &Context<'_>, step: &Step, call: &Call) -> bool {
    let goal = step.task.goal().and_then(|goal| context.game.goal(goal));
    goal.is_some_and(|goal| !goal.ongoing) && context.is_met(call) == Some(true)
}
