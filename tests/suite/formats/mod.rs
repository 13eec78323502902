//! The schemas, and one frozen file of each format version.

mod agreement;
pub mod fixture;
mod journal;
mod lines;
mod opening;
pub mod rewriting;
mod saves;
mod schemas;
#[cfg(feature = "ide")]
mod window;
