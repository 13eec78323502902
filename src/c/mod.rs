//! The C interface. The comments on what is public here become the header,
//! `assets/bindings/playact.h`.
//!
//! Programs that follow the header must keep working, so it has few functions: a session answers
//! the requests of [`crate::messages`], and grows by new requests and fields.

#![allow(unsafe_code)]
#![allow(
    clippy::missing_safety_doc,
    reason = "all functions have the same rules, which are at the top of the header"
)]

mod answer;
mod boundary;
mod content;
mod handler;
mod session;

use std::ffi::c_char;

pub use answer::*;
pub use boundary::*;
pub use content::*;
pub use handler::RequestHandler;
pub use session::*;

/// The library's version, such as "1.2.0". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn playact_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
