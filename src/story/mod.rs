//! Stories: reading PDDL, plans with causal links, mediation and suspense.
//!
//! [`pddl`] reads the texts, and a [`Task`] is their problem without variables. A [`Solver`] finds
//! a sequence of acts, and a [`Plan`] keeps only the order that it needs. A [`Story`] adds what the
//! author says of the player and of the telling, for the [`Mediator`] and the [`Teller`].

mod binding;
mod budget;
mod diagnostic;
mod facts;
mod file;
mod ground;
mod mediate;
pub mod pddl;
mod plan;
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
pub use mediate::{
    Choice, ChoiceKind, Mediator, PlanStatus, Ruling, RulingOutcome, Speculation, Survey,
};
pub use plan::{Link, Plan};
pub use resolve::{Sources, Story};
pub use search::{Solver, Unreachable};
pub use suspense::{PlanCount, ReaderModel, Teller, Telling};
pub use task::{Act, ActId, ConditionalEffect, Intention, Task};
