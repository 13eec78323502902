//! The short cuts that make the planner fast: that they are taken, and that they change no
//! decision.

#[path = "../../../benches/planner/allocations.rs"]
pub mod allocations;

mod idle_ticks;
#[path = "../../../benches/planner/quiet.rs"]
mod quiet;
