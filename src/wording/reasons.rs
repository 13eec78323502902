//! Why a step does not start, down to the clause that fails.

use super::{Glossary, Wording, english::listed};
use crate::{
    game::{Expr, Value, capitalised, expr::Operator},
    library::{Behavior, Step},
    planner::{ConditionKind, EvaluatedExpr, Shortfall, StepObstacle, UnstartedStep},
};

/// A step that is not starting, in words.
#[derive(Clone, Debug, PartialEq)]
pub struct StepReason {
    /// As "Attack the nearest enemy".
    pub deed: String,
    /// As "there is no enemy".
    pub cause: String,
}

impl std::fmt::Display for StepReason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.deed, self.cause)
    }
}

/// Gives a value in words, with an entity's label for its id.
type Labeller<'a> = &'a dyn Fn(&Value) -> String;

impl Glossary {
    /// `behaviors` are those that run.
    pub fn reason(
        &self,
        behaviors: &[Behavior],
        unstarted: &UnstartedStep,
        label: Labeller<'_>,
    ) -> StepReason {
        let behavior = behaviors.iter().find(|behavior| behavior.id == unstarted.behavior);
        let Some((behavior, step)) = behavior.and_then(|it| Some((it, it.step(unstarted.step)?)))
        else {
            return StepReason {
                deed: unstarted.statement.clone(),
                cause: unstarted.obstacle.to_string(),
            };
        };
        let cause = match &unstarted.obstacle {
            StepObstacle::NothingToDo if !unstarted.within.is_empty() => {
                let is_past = |it: &&UnstartedStep| {
                    matches!(
                        it.obstacle,
                        StepObstacle::Done | StepObstacle::Skipped | StepObstacle::Replaced
                    )
                };
                let inner = unstarted.within.iter().find(|it| !is_past(it));
                inner.map(|inner| self.reason(behaviors, inner, label).cause)
            }
            StepObstacle::Follows(earlier) => {
                let earlier = earlier.iter().filter_map(|id| behavior.step(*id));
                let deeds: Vec<String> =
                    earlier.map(|it| format!("“{}”", self.deed(behavior, it))).collect();
                Some(format!("it comes after {}", listed(&deeds, "and")))
            }
            _ => self.within(behavior, Some(step)).cause(step, unstarted, label),
        };
        StepReason {
            deed: capitalised(&self.deed(behavior, step)),
            cause: cause.unwrap_or_else(|| unstarted.obstacle.to_string()),
        }
    }
}

impl Wording<'_> {
    /// `None` where the obstacle's own words say it all.
    fn cause(&self, step: &Step, unstarted: &UnstartedStep, label: Labeller<'_>) -> Option<String> {
        let failed = |kind| {
            let check = unstarted.checks.iter().find(|it| it.kind == kind && !it.passed);
            check.map(|check| &check.evaluated)
        };
        let of_game = self.for_task(step);
        Some(match &unstarted.obstacle {
            StepObstacle::GivenTo(other) => format!("{} is doing it", label(&other.clone().into())),
            StepObstacle::Guard => match failed(ConditionKind::Guard) {
                Some(guard) => format!("only if {}", self.unmet(guard, label)),
                None => failed(ConditionKind::Strongest)
                    .map(|_| "another rule has a stronger urge")?
                    .into(),
            },
            StepObstacle::Needless => match failed(ConditionKind::Unless) {
                Some(purpose) => format!("not needed, as {}", self.condition(&purpose.expr)),
                None => "its goal is met already".into(),
            },
            StepObstacle::NotAllowed => {
                format!(
                    "the game allows it only if {}",
                    of_game.unmet(failed(ConditionKind::Allowed)?, label)
                )
            }
            StepObstacle::CannotPay => {
                let cost = failed(ConditionKind::Affordable)?;
                let Expr::Binary(_, _, price) = &cost.expr else { return None };
                let price = match &**price {
                    Expr::Const(price) => price,
                    _ => &cost.parts.last()?.value,
                };
                let stock = &self.game.action(&step.task.name().into())?.cost.as_ref()?.global;
                let left = label(&cost.parts.first()?.value);
                format!("it costs {}, and the {} is {left}", label(price), super::spaced(stock))
            }
            StepObstacle::NothingFits(_) => {
                self.shortfall(step, unstarted.shortfall.as_ref()?, label)
            }
            _ => return None,
        })
    }

    /// For the game's own conditions on a step's action, which speak of the action's parameters.
    #[must_use]
    pub fn for_task(&self, step: &Step) -> Self {
        let params = step.task.params(self.game).unwrap_or_default().to_vec();
        Self { params, ..self.clone() }
    }

    /// The clauses of a condition that do not hold, each with the values that it saw.
    pub fn unmet(&self, condition: &EvaluatedExpr, label: Labeller<'_>) -> String {
        let Expr::Binary(joint @ (Operator::And | Operator::Or), ..) = condition.expr else {
            return self.reading(condition, label);
        };
        let failing = condition.parts.iter().filter(|part| !part.holds);
        let clauses: Vec<String> = failing.map(|part| self.unmet(part, label)).collect();
        if clauses.is_empty() {
            self.condition(&condition.expr)
        } else {
            listed(&clauses, joint.symbol())
        }
    }

    /// One clause, with the values that it compared.
    pub fn reading(&self, clause: &EvaluatedExpr, label: Labeller<'_>) -> String {
        let words = self.condition(&clause.expr);
        let compared = match (&clause.expr, &clause.parts[..]) {
            (Expr::Not(_), [inner]) => inner,
            _ => clause,
        };
        let is_comparison =
            matches!(&compared.expr, Expr::Binary(it, ..) if Operator::COMPARISONS.contains(it));
        let values: Vec<String> = compared.parts.iter().map(|part| label(&part.value)).collect();
        if is_comparison && !values.is_empty() {
            format!("{words}; it is {}", listed(&values, "against"))
        } else {
            words
        }
    }

    fn shortfall(&self, step: &Step, shortfall: &Shortfall, label: Labeller<'_>) -> String {
        match shortfall {
            Shortfall::NoneOfKind(kind) => {
                format!("there is no {}", self.group(kind, None).single())
            }
            Shortfall::NonePasses { kind, passed, candidates, test } => {
                let filter = Expr::all(passed.iter().cloned());
                let (group, clause) = (self.group(kind, filter.as_ref()), self.clause(test, false));
                let all = group.all();
                match candidates {
                    1 => format!("there is just {}, and {clause}", group.one("one")),
                    _ => format!(
                        "for each of {}{all} ({candidates}), {clause}",
                        if group.is_ours { "" } else { "the " }
                    ),
                }
            }
            Shortfall::NoneOfUse { kind, refusal: Some(refusal) } => {
                let noun = self.group(kind, None).single();
                format!(
                    "the game allows it for no {noun}: only if {}",
                    self.for_task(step).unmet(refusal, label)
                )
            }
            Shortfall::NoneOfUse { kind, refusal: None } => {
                format!("it is done already for {} that fits", self.group(kind, None).one("every"))
            }
            Shortfall::Missing(part) => match self.as_attribute(part) {
                Some((owner, name)) => {
                    format!("{} has no {}", self.value(owner), self.noun_of(name))
                }
                None => format!("{} cannot be found", self.value(part)),
            },
        }
    }
}
