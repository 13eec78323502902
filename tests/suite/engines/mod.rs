//! The C interface, called as C calls it. `.ci/engines` runs the programs in C, C# and Python.

#![allow(unsafe_code)]

mod boundary;
mod fixture;
mod header;
mod sessions;
