//! Games that are played with keys: their traces, their controls, and the sums in their scripts.

mod controls;
pub mod games;
mod sums;
mod timeline;
