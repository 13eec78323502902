//! Something is demonstrated and learned, and then run on a level that was not shown.

mod arguments;
mod corrections;
mod holding_back;
mod people;
mod reach;
mod rehearsing;
mod replacing;
mod rts;
mod strategies;
mod structure;
mod timing;
