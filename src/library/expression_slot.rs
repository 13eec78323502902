//! The parts of a step or a heading that the author can set to an expression.

use crate::{
    game::{Expr, Game, ParamType},
    library::{Behavior, Change, Performer, Step},
};

/// A part of a step or of a behavior's heading that holds an expression, or can hold one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExpressionSlot {
    Guard,
    Description(usize),
    Actor,
    Unless,
    Precondition,
    Alive,
    Suits,
}

impl ExpressionSlot {
    /// The slots of a step, or with `None` of a behavior's heading.
    pub fn all_of(step: Option<&Step>) -> Vec<Self> {
        match step {
            Some(step) => (0..step.args.len())
                .map(Self::Description)
                .chain([Self::Guard, Self::Actor, Self::Unless])
                .collect(),
            None => vec![Self::Precondition, Self::Alive, Self::Suits],
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Guard => "guard",
            Self::Description(_) => "description",
            Self::Actor => "actor",
            Self::Unless => "purpose",
            Self::Precondition => "precondition",
            Self::Alive => "alive condition",
            Self::Suits => "preference",
        }
    }

    /// Its noun, or for a description, the parameter's name.
    pub fn name<'a>(self, step: Option<&Step>, game: &'a Game) -> &'a str {
        let param = if let Self::Description(index) = self {
            step.and_then(|it| it.task.params(game)?.get(index))
        } else {
            None
        };
        match param {
            None => self.noun(),
            // A parameter such as `to` or `at` is no noun.
            Some(param)
                if !matches!(param.name.as_str(), "to" | "at" | "toward" | "from" | "on") =>
            {
                &param.name
            }
            Some(param) if param.kind == ParamType::Position => "place",
            Some(_) => "target",
        }
    }

    /// A heading for it, which the step or the goal follows.
    pub fn title(self) -> &'static str {
        match self {
            Self::Guard => "When to",
            Self::Description(_) => "A part of",
            Self::Actor => "Who is to",
            Self::Unless => "When there is no need to",
            Self::Precondition => "When to begin",
            Self::Alive => "How long to go on with",
            Self::Suits => "When to prefer this way to",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Guard => "The step starts only where this holds.",
            Self::Description(_) => "How the step finds this, just before it starts.",
            Self::Actor => "Who carries out the step.",
            Self::Unless => "The step is skipped where this already holds.",
            Self::Precondition => "The behavior is begun only where this holds.",
            Self::Alive => {
                "The behavior begins only where this holds, and fails as soon as it stops holding."
            }
            Self::Suits => "Where this holds, the behavior is tried before the goal's others.",
        }
    }

    /// The word that is shown when the slot is empty.
    pub fn absence(self) -> &'static str {
        match self {
            Self::Unless | Self::Suits => "none",
            _ => "always",
        }
    }

    pub fn has_alternatives(self) -> bool {
        matches!(self, Self::Guard | Self::Description(_) | Self::Actor)
    }

    pub fn expr<'a>(self, behavior: &'a Behavior, step: Option<&'a Step>) -> Option<&'a Expr> {
        match self {
            Self::Guard => step?.guard.as_ref(),
            Self::Description(index) => Some(&step?.args.get(index)?.description),
            Self::Actor => {
                if let Performer::Described(actor) = &step?.by {
                    Some(actor)
                } else {
                    None
                }
            }
            Self::Unless => step?.unless.as_ref(),
            Self::Precondition => behavior.precondition.as_ref(),
            Self::Alive => behavior.alive.as_ref(),
            Self::Suits => behavior.suits.as_ref(),
        }
    }

    /// What stands for this part of a step on a board: its expression, or for kinds of actor, the
    /// actor itself.
    pub fn marked(self, behavior: &Behavior, step: &Step) -> Option<Expr> {
        match (self, &step.by) {
            (Self::Actor, Performer::Kinds(_)) => Some(Expr::Actor),
            _ => self.expr(behavior, Some(step)).cloned(),
        }
    }

    pub fn change(self, expr: Option<Expr>) -> Option<Change> {
        Some(match self {
            Self::Guard => Change::Guard(expr),
            Self::Description(index) => Change::Description { index, to: expr? },
            Self::Actor => Change::Actor(Performer::Described(expr?)),
            Self::Unless => Change::Unless(expr),
            Self::Precondition => Change::Precondition(expr),
            Self::Alive => Change::Alive(expr),
            Self::Suits => Change::Suits(expr),
        })
    }
}
