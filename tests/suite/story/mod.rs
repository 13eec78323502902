//! Stories: reading, planning, mediation and suspense.

mod believable;
mod commands;
mod embedding;
mod fixture;
mod intentions;
mod limits;
mod mediation;
mod planning;
mod players;
mod random;
mod reading;
mod staging;
mod suspense;
