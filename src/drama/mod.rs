//! The drama manager.
