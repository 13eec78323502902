//! Fits a step to the state at hand, just before it starts.

use smallvec::SmallVec;

use super::{act::Turn, playbook::Callee, tree::Node, world::World};
use crate::game::{ActionType, Call, Context, Entity, Expr, Param, ParamType, Value, expr::Datum};

/// Most steps that are adapted do not start, so their arguments stay off the heap.
pub(super) type Arguments = SmallVec<[Value; 3]>;

pub(super) struct Adapted<'a> {
    pub callee: Callee<'a>,
    pub args: Arguments,
    /// From the actor to what it acts on.
    pub distance: f64,
}

impl Adapted<'_> {
    pub fn into_call(self) -> Call {
        Call::new(self.callee.name(), self.args.into_vec())
    }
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
    pub fn params(&self, turn: Turn<'_>) -> &'a [Param] {
        self.playbook.callee(turn.play, turn.place).map_or(&[], Callee::params)
    }

    #[inline]
    pub fn step_context<'b>(&'b self, node: &'b Node, actor: Option<&'b Entity>) -> Context<'b> {
        if actor.is_some() { self.context(node, actor) } else { self.own_context(node) }
    }

    /// Whether a step's guard holds, or could with some arguments and some luck.
    pub fn may_be_wanted(&self, node: &Node, turn: Turn<'a>, actor: Option<&'a Entity>) -> bool {
        turn.play.guards_choice[turn.place]
            || turn.play.guards_luck[turn.place]
            || turn.step.guard.iter().all(|guard| self.step_context(node, actor).holds(guard))
    }

    pub fn adapt(
        &self,
        node: &Node,
        turn: Turn<'_>,
        actor: Option<&'a Entity>,
        luck: u64,
    ) -> Result<Adapted<'a>, Hindrance> {
        let step = turn.step;
        let context = Context { luck, ..self.step_context(node, actor) };
        let guards_choice = turn.play.guards_choice[turn.place];
        let wanted =
            |context: &Context<'_>| step.guard.as_ref().is_none_or(|guard| context.holds(guard));
        if !guards_choice && !wanted(&context) {
            return Err(Hindrance::Unwanted);
        }
        let callee = self.playbook.callee(turn.play, turn.place).ok_or(Hindrance::Lacking)?;
        let (params, mut args) = (callee.params(), Arguments::new());
        if self.find_arguments(&context, turn, actor, &mut args).is_none() {
            return Err(if guards_choice && !wanted(&context) {
                Hindrance::Unwanted
            } else {
                Hindrance::Lacking
            });
        }
        let context = Context { chosen: Param::chosen(params, &args), ..context };
        if step.unless.as_ref().is_some_and(|purpose| context.holds(purpose))
            || is_met(&context, callee, &args)
        {
            return Err(Hindrance::Needless);
        }
        if guards_choice && !wanted(&context) {
            return Err(Hindrance::Unwanted);
        }
        let is_barred =
            |action| !(context.allows_with(action, &args) && self.can_pay(&context, action, &args));
        if matches!(callee, Callee::Action(action) if is_barred(action))
            || self.shunned.keeps_failing(actor.map(|actor| &actor.id), &step.task, &args)
        {
            return Err(Hindrance::Hindered);
        }
        let there = context.chosen.and_then(|chosen| context.position(&chosen.into()));
        let ends = there.and_then(|there| Some((context.position_of(actor?)?, there)));
        let distance = ends.map_or(0.0, |(here, there)| context.metric.between(here, there));
        Ok(Adapted { callee, args, distance })
    }

    /// Whether a step's descriptions now pick out something else than they did for a running job.
    pub fn has_other_target(
        &self,
        node: &Node,
        turn: Turn<'a>,
        actor: &'a Entity,
        call: &Call,
    ) -> bool {
        let mut args = Arguments::new();
        self.may_be_wanted(node, turn, Some(actor))
            && self
                .find_arguments(&self.context(node, Some(actor)), turn, Some(actor), &mut args)
                .is_some()
            && args.iter().zip(&call.args).any(|(new, old)| new != old && new.as_number().is_none())
    }

    /// Whether a step's guard holds for a running job.
    pub fn guard_holds(
        &self,
        node: &Node,
        turn: Turn<'a>,
        actor: Option<&'a Entity>,
        call: &Call,
    ) -> bool {
        let context = Context {
            chosen: Param::chosen(self.params(turn), &call.args),
            ..self.step_context(node, actor)
        };
        turn.step.guard.iter().all(|guard| context.holds(guard))
    }

    /// Whether the reasons for which a running job was started still hold.
    pub fn still_wanted(
        &self,
        node: &Node,
        turn: Turn<'a>,
        actor: &'a Entity,
        call: &Call,
    ) -> bool {
        let params = self.params(turn);
        let context = Context {
            chosen: Param::chosen(params, &call.args),
            ..self.context(node, Some(actor))
        };
        let still_fits = |description: &Expr, value: &Value| match (
            description,
            context.entity(&value.into()),
        ) {
            (Expr::Pick(pick), Some(entity)) => {
                pick.filter.iter().all(|it| context.eval_on(it, entity).holds())
            }
            (Expr::Pick(_), None) => false,
            _ => true,
        };
        self.guard_holds(node, turn, Some(actor), call)
            && turn
                .step
                .args
                .iter()
                .zip(&call.args)
                .all(|(arg, value)| still_fits(&arg.description, value))
    }

    /// Adds a step's arguments in order, and gives `None` at the first that cannot be found.
    pub fn find_arguments(
        &self,
        context: &Context<'_>,
        turn: Turn<'_>,
        actor: Option<&Entity>,
        args: &mut Arguments,
    ) -> Option<()> {
        let callee = self.playbook.callee(turn.play, turn.place)?;
        let params = callee.params();
        for (arg, param) in turn.step.args.iter().zip(params) {
            let context = &Context { chosen: Param::chosen(params, args), ..*context };
            let datum = match &arg.description {
                Expr::Pick(pick) if param.kind == ParamType::Entity => {
                    // With one parameter, a candidate is the whole call, and one that would come to nothing is passed over.
                    let useful = |entity: &Entity| {
                        let only = || [Value::from(entity.id.clone())];
                        match callee {
                            _ if params.len() > 1 => true,
                            Callee::Action(action) => context.allows_with(action, &only()),
                            _ => !is_met(context, callee, &only()),
                        }
                    };
                    let lately =
                        || self.shunned.lately(actor.map(|actor| &actor.id), &turn.step.task);
                    let failed = |entity: &Entity| lately().any(|it| it.mentions(&entity.id));
                    let as_a_last_resort = || {
                        lately().next().and_then(|_| {
                            context.pick(pick, |entity| failed(entity) && useful(entity))
                        })
                    };
                    Datum::Entity(
                        context
                            .pick(pick, |entity| useful(entity) && !failed(entity))
                            .or_else(as_a_last_resort)?,
                    )
                }
                description => context.eval(description),
            };
            let value = match (context.argument(param.kind, &datum)?, param.range) {
                (Value::Number(number), Some([least, most])) => number.min(most).max(least).into(),
                (value, _) => value,
            };
            drop(datum);
            args.push(value);
        }
        Some(())
    }

    fn can_pay(&self, context: &Context<'_>, action: &ActionType, args: &[Value]) -> bool {
        let Some((stock, amount)) = context.cost_with(action, args) else { return true };
        let spent: f64 =
            self.spent.iter().filter(|(name, _)| name == stock).map(|(_, amount)| amount).sum();
        let left = context.global(stock).and_then(Value::as_number).unwrap_or(0.0) - spent;
        amount <= left
            || context
                .actor
                .is_some_and(|actor| self.shared.crew.is_under_way(&actor.id, &action.name, args))
    }
}

fn is_met(context: &Context<'_>, callee: Callee<'_>, args: &[Value]) -> bool {
    matches!(callee, Callee::Goal(goal) if !goal.ongoing && context.is_met_with(goal, args) == Some(true))
}
