//! Traces and annotations as tables.
