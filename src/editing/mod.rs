//! The rules by which documents are edited. Each function works out a change and gives it back. The
//! caller applies it with `Project::edit`, which makes it a step to undo.

pub mod bars;
pub mod cast;
pub mod drama;
pub mod file_names;
pub mod goal_arguments;
pub mod new_step;
pub mod places;
pub mod plot_events;
pub mod pursuits;
pub mod renamed_things;
pub mod role_from_take;
pub mod staging;
pub mod story;
