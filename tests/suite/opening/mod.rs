//! What the speed of opening, importing and learning rests on.

mod changes;
mod sharing;
