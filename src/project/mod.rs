//! The project folder on disk.

pub mod files;
