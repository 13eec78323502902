//! Dramas.
