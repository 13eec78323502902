//! The C interface to the runtime.
