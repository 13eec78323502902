//! Turns a step that was learned as an action back into a call of the wrapper goal that the action
//! served. `occurrences` explains wrapper goals.

use super::{
    StepOccurrence, TrainingSet,
    clusters::{GOOD_FIT, StepCluster},
    decisions::possible,
};
use crate::{
    game::{
        Expr, GoalType, Name, Param, ParamType, Value,
        expr::{Operator, Quantified},
    },
    learn::{
        commonest,
        corpus::DemoCase,
        describe::{Example, Hints, describe},
        sample_evenly, share,
    },
    library::{Step, Task},
};

/// A call of a wrapper goal, with its arguments in terms of the action's.
pub(super) struct WrapperCall<'a> {
    pub goal: &'a GoalType,
    args: Vec<WrapperArg>,
}

enum WrapperArg {
    /// The action's argument at this index.
    Own(usize),
    Other(Expr),
}

impl<'a> WrapperCall<'a> {
    /// The call of the wrapper goal that most of these occurrences serve. For a goal that counts
    /// something, a rule asks for one more than there is, unless the demonstrator clearly stopped
    /// at some number.
    pub fn of(training: &TrainingSet<'a>, occurrences: &[usize], as_rule: bool) -> Option<Self> {
        let corpus = training.corpus;
        let wrapped = occurrences
            .iter()
            .map(|occurrence| &training.occurrences[*occurrence])
            .filter_map(|it| Some((it, &corpus.cases[it.wrapper?])));
        let mut served: Vec<(&StepOccurrence, &DemoCase)> = wrapped.collect();
        let name = commonest(served.iter().map(|(_, it)| &it.goal.name))?;
        served.retain(|(_, it)| it.goal.name == *name);
        let goal = corpus.game.goal(name).filter(|_| 2 * served.len() >= occurrences.len())?;
        // If the goal was often pursued by other actions, calling it might not do this one.
        let (action, kind) = (&served[0].0.call.name, &served[0].0.kind);
        let firsts = corpus
            .cases
            .iter()
            .filter(|it| it.goal.name == *name)
            .map(|it| (it.demo, it.acts[it.acts.len() - 1]));
        let acts = firsts.map(|(demo, act)| (&corpus.demos[demo], &corpus.demos[demo].acts[act]));
        let by_its_kind = acts.filter(|(demo, act)| {
            demo.actor_at(act, act.start).map(|it| &it.kind) == kind.as_ref()
        });
        if share(by_its_kind, |(_, act)| act.call.name != *action) > 1.0 - GOOD_FIT {
            return None;
        }
        let constant = |index: usize| {
            let first = &served[0].1.goal.args[index];
            served
                .iter()
                .all(|(_, it)| it.goal.args[index] == *first)
                .then(|| Expr::Const(first.clone()))
        };
        let some_number_varies = (goal.params.iter().enumerate())
            .any(|(index, param)| goal.measure(&param.name).is_some() && constant(index).is_none());
        let stopped = served.iter().any(|(occurrence, it)| {
            let (demo, span) =
                (&corpus.demos[it.demo], training.span(training.cases[occurrence.case]));
            let afterwards = demo.time(span.end) - demo.time(it.entries.end);
            occurrence.finished
                && afterwards > 2.0 * (demo.time(it.entries.end) - demo.time(it.entries.start))
        });
        let wrapped = |(index, param): (usize, &Param)| {
            let passes_on = |own: &usize| {
                share(&served, |(occurrence, it)| occurrence.call.args[*own] == it.goal.args[index])
                    >= 0.9
            };
            let own = (0..served[0].0.call.args.len()).find(passes_on);
            let counted = goal.measure(&param.name).filter(|_| as_rule).and_then(|measure| {
                let now = with_constant_args(goal, measure.of, constant)?;
                let differs = |(occurrence, it): &(&StepOccurrence, &DemoCase)| {
                    corpus
                        .context(&occurrence.point)
                        .eval(&now)
                        .number()
                        .map(|now| now + measure.slack)
                        != it.goal.args[index].as_number()
                };
                let is_worked_on = !some_number_varies || constant(index).is_none();
                // If losses keep pace with the work, the goal's number was already met at the
                // start. A step that asked for that number would never run.
                let held = |(occurrence, it): &(&StepOccurrence, &DemoCase)| {
                    is_worked_on && corpus.context(&occurrence.point).is_met(&it.goal) == Some(true)
                };
                let ahead = share(&served, |it| differs(it) || held(it)) > 0.5;
                let is_cap = stopped && share(&served, |it| differs(it) && !held(it)) > 0.5;
                let step = measure.slack + if ahead { measure.further } else { 0.0 };
                let next =
                    if step == 0.0 { now } else { now.binary(Operator::Add, Expr::constant(step)) };
                Some(constant(index).filter(|_| is_cap).unwrap_or(next))
            });
            counted.map(WrapperArg::Other).or(own.map(WrapperArg::Own)).or_else(|| {
                let examples = served.iter().map(|(occurrence, it)| Example {
                    point: &occurrence.point,
                    value: &it.goal.args[index],
                });
                let described =
                    describe(corpus, param.kind, &examples.collect::<Vec<_>>(), &Hints::default());
                (described.fit() >= GOOD_FIT || !as_rule)
                    .then_some(WrapperArg::Other(described.expr))
            })
        };
        Some(Self {
            goal,
            args: goal.params.iter().enumerate().map(wrapped).collect::<Option<_>>()?,
        })
    }

    /// Whether it asks for a fixed number of something, so that it needs no guard to stop.
    pub fn is_capped(&self) -> bool {
        self.args.iter().any(|arg| matches!(arg, WrapperArg::Other(Expr::Const(Value::Number(_)))))
    }

    /// The goal and its arguments, if meeting it stops the step whatever the step would choose.
    pub fn limit(&self, own: &[Expr]) -> Option<(Task, Vec<Expr>)> {
        (self.is_capped() || self.args.is_empty())
            .then(|| (Task::Goal(self.goal.name.clone()), self.descriptions(own)))
    }

    pub fn passes_on_a_target(&self) -> bool {
        self.goal.params.iter().any(|param| param.kind == ParamType::Entity)
    }

    /// Whether a rule that calls the goal would still cover all the cluster's occurrences.
    pub fn suits_a_rule(
        &self,
        training: &TrainingSet<'_>,
        clusters: &[StepCluster],
        cluster: &StepCluster,
    ) -> bool {
        let label = |cluster: &StepCluster| &training.occurrences[cluster.occurrences[0]].label;
        // If the goal is not passed the target, its behavior picks one in a single way, which
        // cannot serve two clusters.
        let is_alone = clusters
            .iter()
            .all(|other| other.label == cluster.label || label(other) != label(cluster));
        let is_unmet = |occurrence: &usize| {
            let occurrence = &training.occurrences[*occurrence];
            let shown: Vec<Expr> = occurrence.call.args.iter().cloned().map(Expr::Const).collect();
            possible(
                &training.corpus.context(&occurrence.point),
                &Task::Goal(self.goal.name.clone()),
                &self.descriptions(&shown),
            )
            .is_some()
        };
        (is_alone || self.passes_on_a_target())
            && share(sample_evenly(&cluster.occurrences, 200), is_unmet) > 0.95
    }

    /// The goal's arguments, given the action's.
    pub fn descriptions(&self, own: &[Expr]) -> Vec<Expr> {
        let description = |arg: &WrapperArg| match arg {
            WrapperArg::Own(index) => own[*index].clone(),
            WrapperArg::Other(expr) => expr.clone(),
        };
        self.args.iter().map(description).collect()
    }

    /// Makes the step call the goal, unless that would lose the entity that its timing depends on.
    pub fn apply(&self, training: &TrainingSet<'_>, step: &mut Step) {
        let params = step.task.params(training.corpus.game).unwrap_or_default();
        let chosen = params
            .iter()
            .position(|param| matches!(param.kind, ParamType::Entity | ParamType::Position));
        let keeps_chosen =
            self.args.iter().any(|arg| matches!(arg, WrapperArg::Own(own) if Some(*own) == chosen));
        let needs_chosen = step.retarget
            || step.guard.iter().any(|guard| guard.contains(|part| *part == Expr::Chosen));
        if keeps_chosen || !needs_chosen {
            let own: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
            let mut args = Step::new(step.id, step.task.clone(), self.descriptions(&own)).args;
            for (arg, wrapped) in args.iter_mut().zip(&self.args) {
                if let WrapperArg::Own(index) = wrapped {
                    *arg = step.args[*index].clone();
                }
            }
            (step.task, step.args) = (Task::Goal(self.goal.name.clone()), args);
        }
    }
}

/// A part of a goal's condition with its parameters substituted. `None` unless those that it uses
/// are constant.
fn with_constant_args(
    goal: &GoalType,
    expr: &Expr,
    constant: impl Fn(usize) -> Option<Expr>,
) -> Option<Expr> {
    let index = |part: &Expr| {
        goal.params.iter().position(|param| matches!(part, Expr::Name(name) if *name == param.name))
    };
    let varies = expr.contains(|part| index(part).is_some_and(|index| constant(index).is_none()));
    (!varies).then(|| by_kind(&expr.rewritten(&|part| constant(index(part)?))))
}

/// `count(u in entity: u.mine and u.kind == "Light")` as `count(Light where mine)`.
fn by_kind(expr: &Expr) -> Expr {
    let Expr::Quantified(quantified) = expr else { return expr.clone() };
    let Quantified { quantifier, variable, kind, condition } = &**quantified;
    if condition.contains(|part| matches!(part, Expr::Quantified(_) | Expr::Pick(_))) {
        return expr.clone();
    }
    let condition = condition.rewritten(&|part| match part {
        Expr::Name(name) if Some(name) == variable.as_ref() => Some(Expr::It),
        Expr::Name(name) if variable.is_none() => Some(Expr::It.dot(name)),
        _ => None,
    });
    let kind_in = |test: &Expr| -> Option<Name> {
        let Expr::Binary(Operator::Equal, left, right) = test else { return None };
        let Expr::Const(Value::Text(kind)) = &**right else { return None };
        (**left == Expr::It.dot("kind")).then(|| kind.clone())
    };
    let named = condition.conjuncts().into_iter().find_map(kind_in).filter(|_| kind.is_none());
    let rest = condition
        .conjuncts()
        .into_iter()
        .filter(|test| named.is_none() || kind_in(test) != named)
        .cloned();
    Expr::quantified(*quantifier, named.clone().or(kind.clone()), Expr::all(rest))
}
