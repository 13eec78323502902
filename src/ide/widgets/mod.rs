//! The controls that every view is made of. Each has an accessible name.

mod controls;
mod layout;
mod text;

pub use crate::game::count;
pub use controls::*;
pub use layout::*;
pub use text::*;
