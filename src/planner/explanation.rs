//! Why an actor does what it does, or nothing, as plain data.
//! [`Planner::explain`](super::Planner::explain) makes it.

use std::fmt;

use super::{Forced, Shortfall};
use crate::{
    game::{Call, Expr, Name, Point, Value},
    library::{Id, Moment},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    pub actor: Name,
    pub activity: ActorActivity,
    /// From the agent's goal down to the actor's action. For an idle actor, down to the goal that
    /// keeps it, if any.
    pub chain: Vec<GoalLevel>,
    /// The steps that it carries out at the same time, on other channels.
    pub alongside: Vec<GoalLevel>,
    /// The keys that are down, where the actor is played with keys.
    pub inputs: Option<Vec<Call>>,
    /// The route that it will take. Empty unless Playact does the walking.
    pub route: Vec<Point>,
    /// The steps of the live goals that this actor could do and is not doing, most urgent first.
    pub unstarted: Vec<UnstartedStep>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActorActivity {
    Acting(Call),
    /// It goes on with an action whose goal is over, or that it was given while it was taken over.
    Lingering(Call),
    Pausing {
        until: f64,
    },
    Idle,
    TakenOver,
    /// No running agent has this actor.
    Unassigned,
}

/// A goal, the behavior that was retrieved for it, and the step that leads on.
#[derive(Clone, Debug, PartialEq)]
pub struct GoalLevel {
    pub goal: Call,
    pub behavior: Id,
    /// Every behavior for the goal, as retrieval saw it. The chosen one is first.
    pub considered: Vec<ConsideredBehavior>,
    pub step: Id,
    /// The step as the script has it.
    pub statement: String,
    /// What the step became here.
    pub adapted: Call,
    /// Why the step was started as a fall-back, if it was.
    pub forced: Option<Forced>,
    /// When the parameters and checks were read: at the step's start if the planner was watched
    /// then, or else now. A key or steering is decided in every tick, and so is always read now.
    pub time: f64,
    pub parameters: Vec<ExplainedParameter>,
    /// For steering, each term of the sum that gives its direction.
    pub pulls: Vec<EvaluatedExpr>,
    /// The arguments that are numbers and are worked out, each with its parameter.
    pub formulas: Vec<(Name, EvaluatedExpr)>,
    pub checks: Vec<ConditionCheck>,
    /// `None` for a step that the author wrote, or in a library without its demonstrations.
    pub nearest_moment: Option<NearestMoment>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConsideredBehavior {
    pub behavior: Id,
    pub result: RetrievalResult,
    /// How like its nearest case the situation was, from 0 to 1.
    pub similarity: f64,
    /// How it has fared in like situations, from 0 to 1. A half if it has no record.
    pub success_rate: f64,
    /// The product of those two.
    pub score: f64,
    /// Its precondition, preference and alive condition.
    pub checks: Vec<ConditionCheck>,
    /// Its cases with their similarities, most alike first.
    pub cases: Vec<(Id, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RetrievalResult {
    Chosen,
    /// Another scored more, or won the random choice among near ties.
    Outscored,
    /// Another is preferred in this situation.
    LessSuited,
    /// It was tried for this goal, and failed.
    Failed,
    /// Its precondition did not hold.
    Barred,
    /// It has no step for this kind of actor.
    OtherActor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExplainedParameter {
    pub name: Name,
    pub description: Expr,
    /// Its value at the moment of a demonstration that is most like the present.
    pub taught: Option<Value>,
    /// Its value here. `None` if the description picks out nothing.
    pub adapted: Option<Value>,
}

/// A condition that helped to decide whether a step or a behavior starts.
#[derive(Clone, Debug, PartialEq)]
pub struct ConditionCheck {
    pub kind: ConditionKind,
    /// Whether it speaks for going ahead. An `unless` does when it does not hold.
    pub passed: bool,
    pub evaluated: EvaluatedExpr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConditionKind {
    Guard,
    /// That no rule below it has a greater value of `strongest`.
    Strongest,
    Unless,
    /// The game's own precondition for an action.
    Allowed,
    /// That the stock covers an action's cost.
    Affordable,
    Precondition,
    Preference,
    Alive,
}

/// An expression with its value, and those of its parts that are not constants. A sum's parts are
/// all its terms.
#[derive(Clone, Debug, PartialEq)]
pub struct EvaluatedExpr {
    pub expr: Expr,
    pub value: Value,
    pub holds: bool,
    pub parts: Vec<EvaluatedExpr>,
}

/// Of the moments that taught a step, the one most like the present.
#[derive(Clone, Debug, PartialEq)]
pub struct NearestMoment {
    pub moment: Moment,
    /// From 0 to 1.
    pub similarity: f64,
    /// Who acted there, and what the step was there.
    pub actor: Option<Name>,
    pub call: Option<Call>,
}

/// A step that is not starting for an actor.
#[derive(Clone, Debug, PartialEq)]
pub struct UnstartedStep {
    pub goal: Call,
    pub behavior: Id,
    pub step: Id,
    pub statement: String,
    pub obstacle: StepObstacle,
    /// For [`StepObstacle::NothingFits`], the part of the description that is to blame.
    pub shortfall: Option<Shortfall>,
    pub parameters: Vec<ExplainedParameter>,
    pub checks: Vec<ConditionCheck>,
    pub nearest_moment: Option<NearestMoment>,
    /// For [`StepObstacle::NothingToDo`], the steps of the subgoal.
    pub within: Vec<UnstartedStep>,
}

/// Prints as a clause for the author, such as "its guard does not hold".
#[derive(Clone, Debug, PartialEq)]
pub enum StepObstacle {
    Done,
    Skipped,
    /// It follows these steps, which are not over.
    Follows(Vec<Id>),
    /// It runs once, and this actor has it.
    GivenTo(Name),
    Guard,
    /// The description of this parameter picks out nothing.
    NothingFits(Name),
    Needless,
    NotAllowed,
    CannotPay,
    FailedLately,
    /// The actor is at something that this step may not interrupt.
    Busy,
    /// It is an `otherwise`, and the step before it was carried out.
    Replaced,
    /// The actor is new to a rule that starts for `size` newcomers at once, and only `ready` could
    /// start it.
    Gathering {
        size: u32,
        ready: usize,
    },
    /// It is taken only some of the time.
    Chance,
    NoBehavior,
    /// Its subgoal has no step that the actor can start.
    NothingToDo,
    /// Nothing is in its way, and it starts with the next decision.
    Ready,
}

impl fmt::Display for StepObstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Done => "it is done",
            Self::Skipped => "it was skipped when its turn came",
            Self::Follows(_) => "an earlier step is not over",
            Self::GivenTo(other) => return write!(f, "{other} is doing it"),
            Self::Guard => "its guard does not hold",
            Self::NothingFits(parameter) => return write!(f, "nothing here fits its {parameter}"),
            Self::Needless => "what it is for already holds",
            Self::NotAllowed => "the game does not allow it now",
            Self::CannotPay => "it costs more than there is",
            Self::FailedLately => "it has just failed more than once",
            Self::Busy => "the actor is at something that it may not interrupt",
            Self::Replaced => "another step was taken in its place",
            Self::Gathering { size, ready } => {
                let verb = if *ready == 1 { "is" } else { "are" };
                return write!(f, "it waits for a group of {size}, and {ready} {verb} ready");
            }
            Self::Chance => "it is taken only some of the time",
            Self::NoBehavior => "no behavior fits its goal",
            Self::NothingToDo => "its goal has no step that can start",
            Self::Ready => "it is about to start",
        })
    }
}
