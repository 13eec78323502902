//! Turns a step that was learned as an action back into a call of the thin goal that the action served.

use super::{
    Lesson, Piece,
    decisions::possible,
    sorts::{GOOD_FIT, Sort},
};
use crate::{
    game::{
        Expr, GoalType, Name, Param, ParamType, Value,
        expr::{Operator, Quantified},
    },
    learn::{
        commonest,
        corpus::Pursuit,
        describe::{Example, Hints, describe},
        share, spread,
    },
    library::{Step, Task},
};

pub(super) struct Wrapping<'a> {
    pub goal: &'a GoalType,
    args: Vec<Wrapped>,
}

enum Wrapped {
    /// The action's own argument at this place.
    Own(usize),
    Other(Expr),
}

impl<'a> Wrapping<'a> {
    /// The thin goal that most of these pieces serve. A rule asks for one more than there is, unless the demonstrator
    /// plainly stopped at a number.
    pub fn of(lesson: &Lesson<'a>, pieces: &[usize], as_rule: bool) -> Option<Self> {
        let corpus = lesson.corpus;
        let wrapped = pieces
            .iter()
            .map(|piece| &lesson.pieces[*piece])
            .filter_map(|it| Some((it, &corpus.pursuits[it.wrapping?])));
        let mut served: Vec<(&Piece, &Pursuit)> = wrapped.collect();
        let name = commonest(served.iter().map(|(_, it)| &it.goal.name))?;
        served.retain(|(_, it)| it.goal.name == *name);
        let goal = corpus.game.goal(name).filter(|_| 2 * served.len() >= pieces.len())?;
        // The goal's own behavior would choose among all that was done for it.
        let (action, kind) = (&served[0].0.call.name, &served[0].0.kind);
        let firsts = corpus
            .pursuits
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
        let constant = |place: usize| {
            let first = &served[0].1.goal.args[place];
            served
                .iter()
                .all(|(_, it)| it.goal.args[place] == *first)
                .then(|| Expr::Const(first.clone()))
        };
        let some_number_varies = (goal.params.iter().enumerate())
            .any(|(place, param)| goal.measure(&param.name).is_some() && constant(place).is_none());
        let stopped = served.iter().any(|(piece, it)| {
            let (demo, span) = (&corpus.demos[it.demo], lesson.span(lesson.cases[piece.case]));
            let afterwards = demo.time(span.end) - demo.time(it.entries.end);
            piece.finished
                && afterwards > 2.0 * (demo.time(it.entries.end) - demo.time(it.entries.start))
        });
        let wrapped = |(place, param): (usize, &Param)| {
            let passes_on = |own: &usize| {
                share(&served, |(piece, it)| piece.call.args[*own] == it.goal.args[place]) >= 0.9
            };
            let own = (0..served[0].0.call.args.len()).find(passes_on);
            let counted = goal.measure(&param.name).filter(|_| as_rule).and_then(|measure| {
                let now = as_said_by_caller(goal, measure.of, constant)?;
                let differs = |(piece, it): &(&Piece, &Pursuit)| {
                    corpus.context(&piece.spot).eval(&now).number().map(|now| now + measure.slack)
                        != it.goal.args[place].as_number()
                };
                let is_worked_on = !some_number_varies || constant(place).is_none();
                // Where losses keep pace with the work, the number reached is one that held at its start. A step that
                // asked for that would never run.
                let held = |(piece, it): &(&Piece, &Pursuit)| {
                    is_worked_on && corpus.context(&piece.spot).is_met(&it.goal) == Some(true)
                };
                let ahead = share(&served, |it| differs(it) || held(it)) > 0.5;
                let is_cap = stopped && share(&served, |it| differs(it) && !held(it)) > 0.5;
                let step = measure.slack + if ahead { measure.further } else { 0.0 };
                let next =
                    if step == 0.0 { now } else { now.binary(Operator::Add, Expr::constant(step)) };
                Some(constant(place).filter(|_| is_cap).unwrap_or(next))
            });
            counted.map(Wrapped::Other).or(own.map(Wrapped::Own)).or_else(|| {
                let examples = served
                    .iter()
                    .map(|(piece, it)| Example { spot: &piece.spot, value: &it.goal.args[place] });
                let described =
                    describe(corpus, param.kind, &examples.collect::<Vec<_>>(), &Hints::default());
                (described.fit() >= GOOD_FIT || !as_rule).then_some(Wrapped::Other(described.expr))
            })
        };
        Some(Self {
            goal,
            args: goal.params.iter().enumerate().map(wrapped).collect::<Option<_>>()?,
        })
    }

    /// Whether it asks for a fixed number of something, so that it needs no guard to stop.
    pub fn is_capped(&self) -> bool {
        self.args.iter().any(|arg| matches!(arg, Wrapped::Other(Expr::Const(Value::Number(_)))))
    }

    /// The goal and its arguments, if meeting it stops the step whatever the step would choose.
    pub fn limit(&self, own: &[Expr]) -> Option<(Task, Vec<Expr>)> {
        (self.is_capped() || self.args.is_empty())
            .then(|| (Task::Goal(self.goal.name.clone()), self.descriptions(own)))
    }

    pub fn passes_on_a_target(&self) -> bool {
        self.goal.params.iter().any(|param| param.kind == ParamType::Entity)
    }

    /// Whether a rule that calls the goal would still do all that the sort did.
    pub fn suits_a_rule(&self, lesson: &Lesson<'_>, sorts: &[Sort], sort: &Sort) -> bool {
        let label = |sort: &Sort| &lesson.pieces[sort.pieces[0]].label;
        // The goal's own behavior picks the entities that the goal is not told, and has one way to do so.
        let is_alone =
            sorts.iter().all(|other| other.label == sort.label || label(other) != label(sort));
        let is_unmet = |piece: &usize| {
            let piece = &lesson.pieces[*piece];
            let shown: Vec<Expr> = piece.call.args.iter().cloned().map(Expr::Const).collect();
            possible(
                &lesson.corpus.context(&piece.spot),
                &Task::Goal(self.goal.name.clone()),
                &self.descriptions(&shown),
            )
            .is_some()
        };
        (is_alone || self.passes_on_a_target()) && share(spread(&sort.pieces, 200), is_unmet) > 0.95
    }

    /// The goal's arguments, given the action's.
    pub fn descriptions(&self, own: &[Expr]) -> Vec<Expr> {
        let description = |arg: &Wrapped| match arg {
            Wrapped::Own(place) => own[*place].clone(),
            Wrapped::Other(expr) => expr.clone(),
        };
        self.args.iter().map(description).collect()
    }

    /// Makes the step call the goal, unless that would lose the entity that its timing depends on.
    pub fn apply(&self, lesson: &Lesson<'_>, step: &mut Step) {
        let params = step.task.params(lesson.corpus.game).unwrap_or_default();
        let chosen = params
            .iter()
            .position(|param| matches!(param.kind, ParamType::Entity | ParamType::Position));
        let keeps_chosen =
            self.args.iter().any(|arg| matches!(arg, Wrapped::Own(own) if Some(*own) == chosen));
        let needs_chosen = step.retarget
            || step.guard.iter().any(|guard| guard.contains(|part| *part == Expr::Chosen));
        if keeps_chosen || !needs_chosen {
            let own: Vec<Expr> = step.args.iter().map(|arg| arg.description.clone()).collect();
            let mut args = Step::new(step.id, step.task.clone(), self.descriptions(&own)).args;
            for (arg, wrapped) in args.iter_mut().zip(&self.args) {
                if let Wrapped::Own(place) = wrapped {
                    *arg = step.args[*place].clone();
                }
            }
            (step.task, step.args) = (Task::Goal(self.goal.name.clone()), args);
        }
    }
}

/// A part of a goal's condition with its parameters filled in, if those that it speaks of are constant.
fn as_said_by_caller(
    goal: &GoalType,
    expr: &Expr,
    constant: impl Fn(usize) -> Option<Expr>,
) -> Option<Expr> {
    let place = |part: &Expr| {
        goal.params.iter().position(|param| matches!(part, Expr::Name(name) if *name == param.name))
    };
    let varies = expr.contains(|part| place(part).is_some_and(|place| constant(place).is_none()));
    (!varies).then(|| by_kind(&expr.rewritten(&|part| constant(place(part)?))))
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
