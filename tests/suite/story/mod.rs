//! Stories: reading, planning, mediation and suspense.

mod commands;
mod embedding;
mod fixture;
mod limits;
mod mediation;
mod planning;
mod random;
mod reading;
mod staging;
mod suspense;
