use serde::{Deserialize, Serialize};

use super::{GuardEnd, Id, Moment, Recurrence, Situation};
use crate::game::{Expr, Game, Name, Param, ParamType, expr::Rank, json};

/// One line of a behavior.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Step {
    pub id: Id,
    pub task: Task,
    /// One for each parameter of the task.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Argument>,
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub by: Performer,
    /// A step that repeats starts whenever this holds. Any other is skipped if it does not hold when its turn comes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guard: Option<Expr>,
    /// The step's purpose. While this holds, there is no need for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unless: Option<Expr>,
    /// A step that does not repeat waits for its guard to hold, and is not skipped.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub waits: bool,
    #[serde(flatten)]
    pub recurrence: Recurrence,
    /// It is passed over if the one that it follows was carried out, or was itself passed over
    /// for that reason.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub otherwise: bool,
    /// It takes its actor from a less urgent step.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub interrupt: bool,
    /// While it runs, it changes over whenever its descriptions pick out another entity.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub retarget: bool,
    #[serde(flatten)]
    pub guard_end: GuardEnd,
    /// How often it is taken when it could be. Otherwise the turn passes to the next step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// A rule starts for actors that are new to it only when this many of them are ready at once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<u32>,
    /// A pause lasts for a drawn time, from its own to this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub longest: Option<f64>,
    /// Some of the situations in which it was shown, for a behavior that has stalled. Without any, it is never forced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub precedents: Vec<Situation>,
    /// The steps that must be over before it starts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<Id>,
    /// The author's comment.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// Of the moments at which it would start, how many the demonstrator agreed with.
    #[serde(default)]
    pub evidence: Evidence,
    /// The moments that taught it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Moment>,
    /// The corrections that made or changed it, by their traces' names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrections: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Action(Name),
    Goal(Name),
    /// A pause, in the game's unit of time.
    Wait(f64),
}

/// How a step finds one of its arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Argument {
    pub description: Expr,
    /// What later steps call the value that it was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub alias: Option<Name>,
    /// How many of the demonstrated arguments the description picks out.
    #[serde(default)]
    pub evidence: Evidence,
}

/// Who carries out a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Performer {
    /// The actor that pursues the goal, or for a team's goal, whichever is free.
    #[default]
    Anyone,
    /// An actor of one of these kinds.
    Kinds(Vec<Name>),
    /// The actor that a description picks out.
    Described(Expr),
    /// No one actor: a subgoal whose own steps choose theirs.
    Team,
}

/// One of a step's switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Flag {
    Repeat,
    Interrupt,
    Waits,
    Yields,
    Tentative,
    Otherwise,
    Retarget,
    Stops,
}

impl Flag {
    pub const ALL: [Self; 8] = [
        Self::Repeat,
        Self::Interrupt,
        Self::Waits,
        Self::Stops,
        Self::Yields,
        Self::Tentative,
        Self::Otherwise,
        Self::Retarget,
    ];

    /// Completes "The step ...".
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Repeat => "repeats",
            Self::Interrupt => "interrupts other steps",
            Self::Waits => "waits for its guard",
            Self::Yields => "gives way when its guard ends",
            Self::Stops => "stops when its guard ends",
            Self::Tentative => "may fail",
            Self::Otherwise => "stands in for the step before",
            Self::Retarget => "changes to a better target",
        }
    }
}

/// Moments of the demonstrations that agree and disagree with something learned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Evidence {
    pub support: usize,
    pub against: usize,
}

impl Step {
    /// A step that runs once, for anyone, with no guard.
    pub fn new(id: Id, task: Task, descriptions: impl IntoIterator<Item = Expr>) -> Self {
        let argument =
            |description| Argument { description, alias: None, evidence: Evidence::default() };
        Self {
            id,
            task,
            args: descriptions.into_iter().map(argument).collect(),
            by: Performer::Anyone,
            guard: None,
            unless: None,
            waits: false,
            recurrence: Recurrence::Once,
            otherwise: false,
            interrupt: false,
            retarget: false,
            guard_end: GuardEnd::Continues,
            chance: None,
            group: None,
            longest: None,
            precedents: Vec::new(),
            after: Vec::new(),
            note: String::new(),
            evidence: Evidence::default(),
            sources: Vec::new(),
            corrections: Vec::new(),
        }
    }

    /// Whether it is a standing rule.
    pub fn repeats(&self) -> bool {
        self.recurrence == Recurrence::Rule
    }

    pub fn is_tentative(&self) -> bool {
        self.recurrence == Recurrence::Tentative
    }

    pub fn yields(&self) -> bool {
        self.guard_end == GuardEnd::Yields
    }

    pub fn stops(&self) -> bool {
        self.guard_end == GuardEnd::Stops
    }

    pub fn flag(&self, flag: Flag) -> bool {
        match flag {
            Flag::Repeat => self.repeats(),
            Flag::Interrupt => self.interrupt,
            Flag::Waits => self.waits,
            Flag::Yields => self.yields(),
            Flag::Stops => self.stops(),
            Flag::Tentative => self.is_tentative(),
            Flag::Otherwise => self.otherwise,
            Flag::Retarget => self.retarget,
        }
    }

    /// Whether a flag means anything for this step as it is. A rule has no next step to go on
    /// to, and a step that stops has no need to yield.
    pub fn can_have(&self, flag: Flag) -> bool {
        match flag {
            Flag::Tentative => !self.repeats(),
            Flag::Yields => !self.stops(),
            _ => true,
        }
    }

    /// Does nothing for a flag that the step [cannot have](Self::can_have).
    pub fn set_flag(&mut self, flag: Flag, on: bool) {
        if self.flag(flag) == on || !self.can_have(flag) {
            return;
        }

        match flag {
            Flag::Repeat if on => self.recurrence = Recurrence::Rule,
            Flag::Repeat => (self.recurrence, self.group) = (Recurrence::Once, None),
            Flag::Tentative if on => self.recurrence = Recurrence::Tentative,
            Flag::Tentative => self.recurrence = Recurrence::Once,
            Flag::Waits => self.waits = on,
            Flag::Yields if on => self.guard_end = GuardEnd::Yields,
            Flag::Stops if on => self.guard_end = GuardEnd::Stops,
            Flag::Yields | Flag::Stops => self.guard_end = GuardEnd::Continues,
            Flag::Interrupt => self.interrupt = on,
            Flag::Otherwise => self.otherwise = on,
            Flag::Retarget => self.retarget = on,
        }
    }

    /// The index and the description of the argument that `chosen` stands for.
    pub fn chosen(&self, game: &Game) -> Option<(usize, &Expr)> {
        let has_position =
            |param: &Param| matches!(param.kind, ParamType::Entity | ParamType::Position);
        let index = self.task.params(game)?.iter().position(has_position)?;
        Some((index, &self.args.get(index)?.description))
    }

    pub fn is_random(&self) -> bool {
        self.args
            .iter()
            .any(|arg| matches!(&arg.description, Expr::Pick(pick) if pick.rank == Rank::Random))
    }

    /// Its descriptions and conditions.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let actor = if let Performer::Described(actor) = &self.by { Some(actor) } else { None };
        self.args
            .iter()
            .map(|arg| &arg.description)
            .chain(&self.guard)
            .chain(&self.unless)
            .chain(actor)
    }
}

impl Task {
    pub fn name(&self) -> &str {
        match self {
            Self::Action(name) | Self::Goal(name) => name,
            Self::Wait(_) => "Wait",
        }
    }

    pub fn goal(&self) -> Option<&Name> {
        if let Self::Goal(goal) = self { Some(goal) } else { None }
    }

    /// `None` if the game has no such action or goal.
    pub fn params<'a>(&self, game: &'a Game) -> Option<&'a [Param]> {
        match self {
            Self::Action(name) => game.action(name).map(|action| &*action.params),
            Self::Goal(name) => game.goal(name).map(|goal| &*goal.params),
            Self::Wait(_) => Some(&[]),
        }
    }
}
