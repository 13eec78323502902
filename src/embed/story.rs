//! The mediator.
