//! What holds for any input.

mod allen;
mod files;
mod learning;
mod syntax;
pub mod values;
