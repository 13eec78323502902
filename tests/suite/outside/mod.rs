//! How Playact meets other programs: the line protocol, recording, checking, exports and embedding.

mod check;
mod conditions;
mod embed;
mod export;
pub mod fixture;
mod fog;
mod ids;
mod keys;
mod market;

mod protocol;
mod record;
mod serve;
