//! A cast on the stage.
