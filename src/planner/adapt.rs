//! Fits a step to the state at hand, just before it starts.

use smallvec::SmallVec;

use super::{act::StepRef, compiled::Callee, tree::GoalNode, visitor::TreeVisitor};
use crate::game::{ActionType, Call, Context, Entity, Expr, Param, ParamType, Value, expr::Datum};

/// Most steps that are adapted do not start, so their arguments stay off the heap.
pub(super) type StepArgs = SmallVec<[Value; 3]>;

/// A step with the arguments that its descriptions pick out now.
pub(super) struct Adapted<'a> {
    pub callee: Callee<'a>,
    pub args: StepArgs,
    /// From the actor to what it acts on.
    pub distance: f64,
}

impl Adapted<'_> {
    pub fn into_call(self) -> Call {
        Call::new(self.callee.name(), self.args.into_vec())
    }
}

/// Why a step does not start. Where its actors have different reasons, the last in this list
/// counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blocker {
    /// Its guard does not hold.
    GuardFails,
    /// Its descriptions pick out nothing.
    NothingFits,
    /// The game does not allow it just now.
    NotAllowed,
    /// Its purpose already holds.
    AlreadyMet,
}

impl<'a> TreeVisitor<'a> {
    pub fn params(&self, step_ref: StepRef<'_>) -> &'a [Param] {
        self.library.callee(step_ref.behavior, step_ref.index).map_or(&[], Callee::params)
    }

    #[inline]
    pub fn step_context<'b>(
        &'b self,
        node: &'b GoalNode,
        actor: Option<&'b Entity>,
    ) -> Context<'b> {
        if actor.is_some() { self.context(node, actor) } else { self.own_context(node) }
    }

    /// Whether a step's guard holds, or might once the arguments or a random entity are chosen.
    pub fn may_be_wanted(
        &self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        actor: Option<&'a Entity>,
    ) -> bool {
        step_ref.behavior.guard_needs_args[step_ref.index]
            || step_ref.behavior.guard_is_random[step_ref.index]
            || step_ref.step.guard.iter().all(|guard| self.step_context(node, actor).holds(guard))
    }

    /// Finds a step's arguments for one actor, and checks that it may start. `seed` decides any
    /// `random` in it.
    pub fn adapt(
        &self,
        node: &GoalNode,
        step_ref: StepRef<'_>,
        actor: Option<&'a Entity>,
        seed: u64,
    ) -> Result<Adapted<'a>, Blocker> {
        let step = step_ref.step;
        let context = Context { seed, ..self.step_context(node, actor) };
        let guard_needs_args = step_ref.behavior.guard_needs_args[step_ref.index];
        let wanted =
            |context: &Context<'_>| step.guard.as_ref().is_none_or(|guard| context.holds(guard));
        if !guard_needs_args && !wanted(&context) {
            return Err(Blocker::GuardFails);
        }
        let callee =
            self.library.callee(step_ref.behavior, step_ref.index).ok_or(Blocker::NothingFits)?;
        let (params, mut args) = (callee.params(), StepArgs::new());
        if self.find_arguments(&context, step_ref, actor, &mut args).is_none() {
            return Err(if guard_needs_args && !wanted(&context) {
                Blocker::GuardFails
            } else {
                Blocker::NothingFits
            });
        }
        let context = Context { chosen: Param::chosen(params, &args), ..context };
        if step.unless.as_ref().is_some_and(|purpose| context.holds(purpose))
            || is_met(&context, callee, &args)
        {
            return Err(Blocker::AlreadyMet);
        }
        if guard_needs_args && !wanted(&context) {
            return Err(Blocker::GuardFails);
        }
        let is_barred =
            |action| !(context.allows_with(action, &args) && self.can_pay(&context, action, &args));
        if matches!(callee, Callee::Action(action) if is_barred(action))
            || self.backoff.keeps_failing(actor.map(|actor| &actor.id), &step.task, &args)
        {
            return Err(Blocker::NotAllowed);
        }
        let there = context.chosen.and_then(|chosen| context.position(&chosen.into()));
        let ends = there.and_then(|there| Some((context.position_of(actor?)?, there)));
        let distance = ends.map_or(0.0, |(here, there)| context.metric.between(here, there));
        Ok(Adapted { callee, args, distance })
    }

    /// Whether a step's descriptions now pick out something else than they did for a running job.
    pub fn has_other_target(
        &self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        actor: &'a Entity,
        call: &Call,
    ) -> bool {
        let mut args = StepArgs::new();
        self.may_be_wanted(node, step_ref, Some(actor))
            && self
                .find_arguments(&self.context(node, Some(actor)), step_ref, Some(actor), &mut args)
                .is_some()
            && args.iter().zip(&call.args).any(|(new, old)| new != old && new.as_number().is_none())
    }

    /// Whether a step's guard holds for a running job.
    pub fn guard_holds(
        &self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        actor: Option<&'a Entity>,
        call: &Call,
    ) -> bool {
        let context = Context {
            chosen: Param::chosen(self.params(step_ref), &call.args),
            ..self.step_context(node, actor)
        };
        step_ref.step.guard.iter().all(|guard| context.holds(guard))
    }

    /// Whether the reasons for which a running job was started still hold.
    pub fn still_wanted(
        &self,
        node: &GoalNode,
        step_ref: StepRef<'a>,
        actor: &'a Entity,
        call: &Call,
    ) -> bool {
        let params = self.params(step_ref);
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
        self.guard_holds(node, step_ref, Some(actor), call)
            && step_ref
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
        step_ref: StepRef<'_>,
        actor: Option<&Entity>,
        args: &mut StepArgs,
    ) -> Option<()> {
        let callee = self.library.callee(step_ref.behavior, step_ref.index)?;
        let params = callee.params();
        for (arg, param) in step_ref.step.args.iter().zip(params) {
            let context = &Context { chosen: Param::chosen(params, args), ..*context };
            let datum = match &arg.description {
                Expr::Pick(pick) if param.kind == ParamType::Entity => {
                    // With one parameter, a candidate is the whole call, and one that would come to
                    // nothing is passed over.
                    let useful = |entity: &Entity| {
                        let only = || [Value::from(entity.id.clone())];
                        match callee {
                            _ if params.len() > 1 => true,
                            Callee::Action(action) => context.allows_with(action, &only()),
                            _ => !is_met(context, callee, &only()),
                        }
                    };
                    let recent_failures = || {
                        self.backoff
                            .recent_failures(actor.map(|actor| &actor.id), &step_ref.step.task)
                    };
                    let failed =
                        |entity: &Entity| recent_failures().any(|it| it.mentions(&entity.id));
                    let as_a_last_resort = || {
                        recent_failures().next().and_then(|_| {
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
            || context.actor.is_some_and(|actor| {
                self.shared.assignments.is_under_way(&actor.id, &action.name, args)
            })
    }
}

fn is_met(context: &Context<'_>, callee: Callee<'_>, args: &[Value]) -> bool {
    matches!(callee, Callee::Goal(goal) if !goal.ongoing && context.is_met_with(goal, args) == Some(true))
}
