//! The schemas, and one frozen file of each format version.

mod agreement;
mod fixture;
mod journal;
mod lines;
mod opening;
mod rewriting;
mod saves;
mod schemas;
#[cfg(feature = "ide")]
mod window;
