//! The stated limits, and damaged input to every parser.
