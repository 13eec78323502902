//! Every integration test, in one binary so that it links once.

#[cfg(feature = "ide")]
mod ide;
mod outside;
mod rts;
mod teach;
