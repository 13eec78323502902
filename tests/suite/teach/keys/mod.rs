//! Games that are played with keys and sticks: each is shown three times, and then played by what was learned.

mod aiming;
mod corners;
mod crowds;
mod errands;
mod held;
mod reflexes;
mod steering;
mod table;
mod walking;
