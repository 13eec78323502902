//! How things stood at a decision. Keeping that is cheap, and the conditions are read from it only
//! when someone asks.

use std::sync::Arc;

use super::{
    ConditionCheck, ConditionKind, EvaluatedExpr, ExplainedParameter, NearestMoment, WatchLevel,
    assignments::TeamActions, strongest, tree::GoalNode, visitor::TreeVisitor,
};
use crate::{
    game::{
        Call, Context, Entity, Expr, History, Name, Param, State, Value,
        expr::{Bound, Operator, Term},
    },
    library::{Case, CaseStep, CaseTask, Library, Moment, Situation, Step, Task},
};

/// All that the conditions of a step or a goal could read at one moment.
#[derive(Debug)]
pub(super) struct DecisionSnapshot {
    state: State,
    pub now: f64,
    params: Vec<Bound>,
    actor: Option<Name>,
    team: TeamActions,
    history: History,
    /// What the tick's earlier actions had taken from each stock.
    spent: Vec<(Name, f64)>,
}

impl TreeVisitor<'_> {
    /// `None` unless the planner is watched with [`WatchLevel::Everything`].
    #[inline]
    pub fn snapshot_if_watched(
        &self,
        node: &GoalNode,
        actor: Option<&Entity>,
    ) -> Option<Arc<DecisionSnapshot>> {
        (self.shared.log.watch == WatchLevel::Everything).then(|| self.take_snapshot(node, actor))
    }

    /// With no actor, as the goal's own conditions see it.
    pub fn take_snapshot(&self, node: &GoalNode, actor: Option<&Entity>) -> Arc<DecisionSnapshot> {
        Arc::new(DecisionSnapshot {
            state: self.state.clone(),
            now: self.now,
            params: node.params.clone(),
            actor: actor.or(self.own_context(node).actor).map(|actor| actor.id.clone()),
            team: self.shared.assignments.team().clone(),
            history: self.shared.history.clone(),
            spent: self.spent.clone(),
        })
    }
}

impl DecisionSnapshot {
    pub fn context<'a>(&'a self, library: &'a Library) -> Context<'a> {
        Context {
            params: &self.params,
            actor: self.actor.as_ref().and_then(|actor| self.state.entity(actor)),
            team: &self.team,
            history: Some(&self.history),
            now: self.now,
            metric: library.nearest,
            ..Context::new(&library.game, &self.state)
        }
    }

    /// A step's conditions, given the arguments that it has or would have.
    pub fn checks(&self, library: &Library, step: &Step, args: &[Value]) -> Vec<ConditionCheck> {
        let params = step.task.params(&library.game).unwrap_or_default();
        let context = Context { chosen: Param::chosen(params, args), ..self.context(library) };
        let (guard, rivals) = strongest::split_guard(step);
        let own = [
            (ConditionKind::Guard, &guard),
            (ConditionKind::Strongest, &rivals),
            (ConditionKind::Unless, &step.unless),
        ];
        let mut checks = ConditionCheck::all(&context, own);
        let Task::Action(name) = &step.task else { return checks };
        let Some(action) = library.game.action(name).filter(|_| args.len() == params.len()) else {
            return checks;
        };
        let context = Context { params: &Bound::all(params, args), ..context };
        let affordable = action.cost.as_ref().map(|cost| {
            let spent: f64 = self
                .spent
                .iter()
                .filter(|(stock, _)| *stock == cost.global)
                .map(|(_, it)| it)
                .sum();
            let stock = Expr::Global(cost.global.clone());
            let left = if spent > 0.0 {
                stock.binary(Operator::Subtract, Expr::constant(spent))
            } else {
                stock
            };
            left.binary(Operator::AtLeast, cost.amount.clone())
        });
        checks.extend(ConditionCheck::all(
            &context,
            [
                (ConditionKind::Allowed, &action.precondition),
                (ConditionKind::Affordable, &affordable),
            ],
        ));
        checks
    }

    /// Of the moments that taught a step, the one most like this.
    pub fn lesson(&self, library: &Library, step: &Step, goal: &Call) -> Option<NearestMoment> {
        let context = self.context(library);
        let own = &self.params[..goal.args.len().min(self.params.len())];
        let present = Situation::of(&Context { params: own, ..context });
        let lesson = |moment: &Moment| {
            let shown = || steps_at(library, moment);
            let action = shown().find_map(|(_, it)| {
                if let CaseTask::Action(action) = &it.deed { Some(action) } else { None }
            });
            let actor = action.map(|action| action.actor.clone());
            let call = match &step.task {
                Task::Goal(name) => {
                    shown().map(|(case, _)| &case.goal).find(|goal| goal.name == *name).cloned()
                }
                _ => action.and_then(|action| library.game.conform_action(action).ok()),
            };
            let pursued =
                shown().map(|(case, _)| &case.goal).find(|pursued| pursued.name == goal.name);
            let there = situation_at(
                library,
                moment,
                pursued,
                actor.as_ref().filter(|_| context.actor.is_some()),
            );
            let similarity = there.map_or(0.0, |there| there.similarity(&present));
            NearestMoment { moment: moment.clone(), similarity, actor, call }
        };
        step.sources.iter().rev().map(lesson).max_by(|a, b| a.similarity.total_cmp(&b.similarity))
    }
}

/// The steps of cases that began with the action at a moment.
fn steps_at<'a>(
    library: &'a Library,
    moment: &'a Moment,
) -> impl Iterator<Item = (&'a Case, &'a CaseStep)> {
    let cases = library.cases.iter().filter(|case| case.start.trace == moment.trace);
    let steps = cases.flat_map(|case| case.steps.iter().map(move |step| (case, step)));
    steps.filter(|(_, step)| step.moment.action == moment.action)
}

pub(super) fn situation_at(
    library: &Library,
    moment: &Moment,
    goal: Option<&Call>,
    actor: Option<&Name>,
) -> Option<Situation> {
    let state = library.state_at(moment)?;
    let params =
        goal.and_then(|goal| Some(Bound::all(&library.game.goal(&goal.name)?.params, &goal.args)));
    let actor = actor.and_then(|actor| state.entity(actor));
    Some(Situation::of(&Context {
        params: &params.unwrap_or_default(),
        actor,
        ..Context::new(&library.game, state)
    }))
}

impl ExplainedParameter {
    pub(super) fn all(
        library: &Library,
        step: &Step,
        args: &[Value],
        lesson: Option<&NearestMoment>,
    ) -> Vec<Self> {
        let taught = lesson.and_then(|lesson| lesson.call.as_ref());
        let params = step.task.params(&library.game).unwrap_or_default().iter().zip(&step.args);
        params
            .enumerate()
            .map(|(index, (param, arg))| Self {
                name: param.name.clone(),
                description: arg.description.clone(),
                taught: taught.and_then(|call| call.args.get(index)).cloned(),
                adapted: args.get(index).cloned(),
            })
            .collect()
    }
}

impl ConditionCheck {
    pub(super) fn all<const N: usize>(
        context: &Context<'_>,
        conditions: [(ConditionKind, &Option<Expr>); N],
    ) -> Vec<Self> {
        let check = |(kind, condition): (ConditionKind, &Option<Expr>)| {
            let reading = EvaluatedExpr::of(context, condition.as_ref()?);
            Some(Self {
                kind,
                passed: reading.holds != (kind == ConditionKind::Unless),
                evaluated: reading,
            })
        };
        conditions.into_iter().filter_map(check).collect()
    }
}

impl EvaluatedExpr {
    pub(super) fn of_terms(context: &Context<'_>, sum: &Expr) -> Vec<Self> {
        sum.terms().iter().map(Term::to_expr).map(|term| Self::of(context, &term)).collect()
    }

    pub fn of(context: &Context<'_>, expr: &Expr) -> Self {
        let datum = context.eval(expr);
        if expr.is_sum() && datum.number().is_some() {
            return Self {
                expr: expr.clone(),
                value: datum.to_value(),
                holds: datum.holds(),
                parts: Self::of_terms(context, expr),
            };
        }
        let parts = match expr {
            // Their parts have a value for each entity, and none of their own.
            Expr::Quantified(_) | Expr::Pick(_) => Vec::new(),
            Expr::Binary(operator @ (Operator::And | Operator::Or), ..) => {
                joined_by(*operator, expr)
            }
            other => other.children(),
        };
        let variable =
            parts.into_iter().filter(|part| !matches!(part, Expr::Const(_) | Expr::Actor));
        let parts = variable.map(|part| Self::of(context, part)).collect();
        Self { expr: expr.clone(), value: datum.to_value(), holds: datum.holds(), parts }
    }
}

fn joined_by(operator: Operator, expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(own, left, right) if *own == operator => {
            [joined_by(operator, left), joined_by(operator, right)].concat()
        }
        other => vec![other],
    }
}
