//! What every game has in common: states, actions, goals, and the language that speaks of them.

mod action;
mod activity;
mod call;
mod definition;
mod entity;
mod entity_reader;
mod error;
pub mod expr;
mod extent;
pub mod json;
pub mod limits;
mod name;
mod point;
mod population;
mod position;
mod record_reader;
mod repeats;
#[cfg(feature = "cli")]
pub(crate) mod schema;
mod state;
mod state_reader;
mod state_writer;
mod tick;
mod value;
mod vanished;
mod words;
pub mod workers;

pub use action::Action;
pub use activity::{Doing, History};
pub use call::Call;
pub use definition::{ActionType, Cost, Derived, Game, GoalType, KindStyle, Param, ParamType};
pub use entity::{Entity, Record};
pub(crate) use entity_reader::Records;
pub use error::{Error, did_you_mean};
pub use expr::{Context, Expr};
pub use name::{Name, stable_hash};
pub use point::{Metric, Point};
pub(crate) use position::{arguments, names_position};
pub use repeats::Repeats;
pub use state::{State, Terrain};
pub use state_reader::{RawState, StateReader};
pub use state_writer::Detail;
pub(crate) use state_writer::{Difference, Update};
pub use tick::{Ended, Tick};
pub use value::Value;
pub use words::{capitalised, count};
