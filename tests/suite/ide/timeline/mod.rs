//! The timeline, on a small game that Playact knows only by its files.

mod bars;
mod cutting;
mod playback;
mod script;
mod yard;
