//! Stories: reading PDDL, plans with causal links, mediation and suspense.
//!
//! [`pddl`] reads the texts, and a [`Task`] is their problem without variables. A [`Solver`] finds
//! a sequence of acts, or an [`IntentPlanner`] does where characters need reasons. A [`Plotter`]
//! chooses between the two, and a [`Plan`] keeps only the order that the acts need. A [`Story`] adds
//! what the author says of the player and of the telling, for the [`Mediator`] and the [`Teller`].

mod alternatives;
mod binding;
mod budget;
mod diagnostic;
mod facts;
mod file;
mod ground;
mod intent;
mod mediate;
pub mod pddl;
mod plan;
mod players;
mod plotter;
mod prose;
mod resolve;
mod search;
mod suspense;
mod task;

pub use binding::AttributeChange;
pub use budget::{Budget, Halt};
pub use diagnostic::{Diagnosed, Diagnostic, SourceKind, SourceSpan};
pub use facts::{Condition, FactId, Facts, Literal};
pub use file::{ENDING, StoryFile, Suspense};
pub use intent::{IntentPlanner, KnownPlans, Motives, Plot, Reason};
pub use mediate::{
    Choice, ChoiceKind, Mediator, PlanStatus, Ruling, RulingOutcome, Speculation, Survey,
};
pub use plan::{Link, Plan};
pub use players::Players;
pub use plotter::{NoPlan, Plotter};
pub use resolve::{Sources, Story};
pub use search::{Solver, Unreachable};
pub use suspense::{PlanCount, ReaderModel, Teller, Telling};
pub use task::{Act, ActId, ConditionalEffect, Intention, Task};
