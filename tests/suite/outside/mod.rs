//! How Playact meets other programs: the line protocol, recording, checking, exports and embedding.

mod check;
mod embed;
mod export;
pub mod fixture;
mod market;

mod protocol;
mod record;
mod serve;
